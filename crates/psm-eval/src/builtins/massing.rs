//! The heavy part of `std.Site`. No other grammar can call it, and the reference does not list it.

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_geometry::{Shape, Tags};
use psm_site::{Brief, BuildingType, Mass, ParkingSizes};

use super::declare::{Context, FromValue, NewArray, Seeded};
use super::declare::{builtins, coordinates, psm_type, words};
use super::layout::sheet_at;
use super::site_pieces::SitePieces;
use crate::failure::Result;
use crate::value::{FreeShape, ShapeRef, Value};

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Slabs,
    Towers,
    Perimeter,
}

words!(Layout { "slabs" => Layout::Slabs, "towers" => Layout::Towers, "perimeter" => Layout::Perimeter });

builtins!(
    /// The masses of one type of building. `size` is their depth or side, and `facing` holds one angle or none.
    #[example("")]
    fn layBuildings(
        context: &mut Seeded,
        site: &ShapeRef,
        layout: Layout,
        size: f64,
        length: f64,
        facing: Vec<f64>,
        count: usize,
        brief: Brief,
    ) -> Result<NewArray<FreeShape>> {
        let kind = match layout {
            Layout::Slabs => BuildingType::Slabs { depth: size, length, facing: facing.first().copied() },
            Layout::Towers => BuildingType::Towers { side: size, count: (count > 0).then_some(count) },
            Layout::Perimeter => BuildingType::Perimeter { depth: size },
        };
        let (ground, mut brief) = (context.site(site)?, brief);
        brief.seed = context.draw_seed();
        let masses = psm_site::masses(&ground, kind, &brief, &|| context.is_cancelled())?;
        context.check_cancelled()?;
        context.spend(1000 * (masses.len() + 1))?;
        solids(context, site, masses.into_iter().map(Some), &brief)
    }

    /// The mass of a house for each lot, or an empty shape.
    #[example("")]
    fn layHouses(
        context: &mut Context,
        site: &ShapeRef,
        lots: Vec<ShapeRef>,
        yard: f64,
        depth: f64,
        brief: Brief,
    ) -> Result<NewArray<FreeShape>> {
        context.spend(100 * lots.len())?;
        let ground = context.site(site)?;
        let plan = |lot: &ShapeRef| {
            let lot = context.geometry(lot);
            (lot.plan_polygons(context.segments()).into_iter().next().unwrap_or_default(), lot.frame.plan_angle())
        };
        let houses = psm_site::houses(&ground, &lots.iter().map(plan).collect::<Vec<_>>(), yard, depth, &brief)?;
        solids(context, site, houses, &brief)
    }

    /// The bays, the aisles and the verges of a car park.
    #[example("")]
    fn layParking(
        context: &mut Context,
        site: &ShapeRef,
        width: f64,
        depth: f64,
        aisle: f64,
        setback: f64,
    ) -> Result<NewArray<NewArray<FreeShape>>> {
        let (ground, sheet) = (context.site(site)?, context.geometry(site).into_owned());
        let pieces = SitePieces::new(&sheet, context.segments());
        let sizes = ParkingSizes::new(DVec2::new(width, depth), aisle, setback);
        let park = psm_site::car_park(&ground, sizes, &pieces.street_edges())?;
        context.spend(1000 + 10 * park.bays.len())?;
        let bays = park.bays.iter().map(|bay| sheet_at(bay, sheet.frame.origin.y)).collect::<Result<_>>()?;
        let piece = |plan: Polygon| pieces.sheet(plan, sheet.frame.plan_angle(), |_| false);
        let [aisles, verges] = [park.aisles, park.verges].map(|plans| plans.into_iter().map(piece).collect());
        let freed = |sheets: Vec<Shape>| NewArray::of(sheets.into_iter().map(|sheet| context.free_shape(sheet, site)));
        Ok(NewArray::of([bays, aisles, verges].map(freed)))
    }
);

psm_type!(Brief => Vec::<f64>::ACCEPTS);

impl FromValue<'_> for Brief {
    fn from_value(value: &Value) -> Result<Brief> {
        let [footprint, floor_area, storeys, floor_height, gap, setback, spacing] = coordinates(value, "brief")?;
        let mut brief = Brief::new(footprint, floor_area, storeys as usize);
        (brief.floor_height, brief.gap, brief.setback, brief.spacing) = (floor_height, gap, setback, spacing);
        Ok(brief)
    }
}

/// They stand on the site, and have its attributes.
fn solids(
    context: &Context,
    site: &ShapeRef,
    masses: impl IntoIterator<Item = Option<Mass>>,
    brief: &Brief,
) -> Result<NewArray<FreeShape>> {
    let level = context.geometry(site).frame.origin.y;
    let solid = |Mass { footprint, angle, storeys, .. }| {
        Shape::from_plan(&[footprint], level, angle, |_| Tags::NONE).extrude(storeys as f64 * brief.floor_height)
    };
    let solids = masses.into_iter().map(|mass| Ok(context.free_shape(mass.map_or(Ok(Shape::EMPTY), solid)?, site)));
    solids.collect::<Result<Vec<_>>>().map(NewArray::of)
}
