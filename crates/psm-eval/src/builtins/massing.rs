//! The heavy part of `std.Site`. No other grammar can call it, and the reference does not list it.

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_geometry::{Shape, Tags};
use psm_site::{Brief, BuildingType, ParkingSizes};

use super::declare::{Context, NewArray, Seeded, builtins, words};
use super::layout::{sheet_at, tagged_edges};
use crate::failure::Result;
use crate::value::{FreeShape, ShapeRef};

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
        footprint: f64,
        floorArea: f64,
        storeys: usize,
        floorHeight: f64,
        gap: f64,
        setback: f64,
        spacing: f64,
    ) -> Result<NewArray<FreeShape>> {
        let kind = match layout {
            Layout::Slabs => BuildingType::Slabs { depth: size, length, facing: facing.first().copied() },
            Layout::Towers => BuildingType::Towers { side: size, count: (count > 0).then_some(count) },
            Layout::Perimeter => BuildingType::Perimeter { depth: size },
        };
        let mut brief = Brief::new(footprint, floorArea, storeys);
        (brief.floor_height, brief.gap, brief.setback, brief.spacing) = (floorHeight, gap, setback, spacing);
        brief.seed = context.draw_seed();
        let (ground, level) = (context.site(site)?, context.geometry(site).frame.origin.y);
        let masses = psm_site::masses(&ground, kind, &brief, &|| context.is_cancelled())?;
        context.check_cancelled()?;
        context.spend(1000 * (masses.len() + 1))?;
        let solids = masses.into_iter().map(|mass| {
            let solid = sheet(mass.footprint, level, mass.angle).extrude(mass.storeys as f64 * floorHeight)?;
            Ok(context.free_shape(solid, site))
        });
        solids.collect::<Result<Vec<_>>>().map(NewArray::of)
    }

    /// The storeys of buildings with these footprints.
    #[example("")]
    fn shareStoreys(footprints: Vec<f64>, floorArea: f64, limit: usize) -> NewArray<f64> {
        NewArray::of(psm_site::share_storeys(&footprints, floorArea, limit).into_iter().map(|storeys| storeys as f64))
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
        let (ground, level) = (context.site(site)?, context.geometry(site).frame.origin.y);
        let edges = tagged_edges(&context.geometry(site), context.segments());
        let streets: Vec<_> = edges.into_iter().filter(|(_, tags)| tags.contains("street")).map(|it| it.0).collect();
        let park = psm_site::car_park(&ground, ParkingSizes::new(DVec2::new(width, depth), aisle, setback), &streets)?;
        context.spend(1000 + 10 * park.bays.len())?;
        let bays = park.bays.iter().map(|bay| sheet_at(bay, level)).collect::<Result<_>>()?;
        let [aisles, verges] =
            [park.aisles, park.verges].map(|plans| plans.into_iter().map(|plan| sheet(plan, level, 0.0)).collect());
        let freed = |sheets: Vec<Shape>| NewArray::of(sheets.into_iter().map(|sheet| context.free_shape(sheet, site)));
        Ok(NewArray::of([bays, aisles, verges].map(freed)))
    }
);

fn sheet(plan: Polygon, level: f64, angle: f64) -> Shape {
    Shape::from_plan(&[plan], level, angle, |_| Tags::NONE)
}
