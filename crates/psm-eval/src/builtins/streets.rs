//! Street networks, and the lots along them.

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_geometry::{Curve, Number, Tags, in_plan};
use psm_model::{AttributeValue, StyleId};
use psm_site::{Alignment, EdgeIndex, MIN_FRONTAGE, ParcelRules, Street, StreetRules};
use psm_syntax::Diagnostic;

use super::declare::{Accepts, Context, FromValue, Literal, Parts, builtins, coordinates, psm_type};
use super::site_pieces::{SitePieces, subject_as_site};
use crate::failure::{Result, counted};
use crate::types::Type;
use crate::value::Value;

/// In metres. A block with longer sides was probably meant in another unit.
const IMPLAUSIBLE_SIDE: f64 = 1000.0;

builtins!(
    /// Lays a connected network of streets along the field, so that blocks are about `block` wide and long. The first
    /// successor gets each block, with its edges on a street tagged `street`. An optional second gets each stretch of
    /// street, with x along it and its edges on a block tagged `frontage`, and each junction; these have `@junction`,
    /// `@main`, `@deadEnd` and `@width`. The streets that carry most through routes are `main` wide. `radius` rounds the
    /// corners of the blocks. Roads in `connect` that end at the site are carried in, and those that run beside it are
    /// joined. A site too small for two blocks stays whole.
    #[example(
        r#"rules { site :: I("rect", {230, 120}) streets(0, block: {55, 110}, width: 10) { block., street. }; }"#,
        r#"terminals("block").map(round(piece.area())) => {6050, 6050, 6050, 6050}"#
    )]
    #[operation(Parts)]
    fn streets(
        context: &mut Context,
        field: Alignment,
        #[default(BlockSize([55.0, 110.0]))] block: BlockSize,
        #[default(10.0)] width: f64,
        main: Option<f64>,
        #[default(0.0)] radius: f64,
        connect: Option<Roads>,
    ) -> Result<Parts> {
        let site = subject_as_site(context, "streets")?;
        let rules = StreetRules::new(block.0, width, main.unwrap_or(width), radius, context.segments())?;
        let centre_line = |road: &Curve| road.points(context.segments()).into_iter().map(in_plan).collect::<Vec<_>>();
        let mut roads = Vec::new();
        for road in connect.iter().flat_map(|roads| &roads.0) {
            let road = <&Curve>::from_value(road)?;
            let mut line = centre_line(road);
            line.extend(line.first().copied().filter(|_| road.is_closed()));
            roads.push(line);
        }
        let pieces = SitePieces::new(context.subject, context.segments());
        let on_street = pieces.street_edges();
        let plan = psm_site::streets(&site, field, &rules, &roads, &on_street, &|| context.is_cancelled())?;
        context.check_cancelled()?;
        context.spend(1000 * plan.blocks.len() + roads.iter().map(Vec::len).sum::<usize>())?;
        if plan.stranded_roads > 0 {
            let roads = counted(plan.stranded_roads, "road");
            context.warn(|| {
                Diagnostic::warning(
                    None,
                    format!("{roads} in `connect` cannot be carried in and joined to the streets"),
                )
                .with_hint("the site is too narrow there for a street of this `width`")
            });
        }
        if block.0.iter().all(|&side| side > IMPLAUSIBLE_SIDE) && plan.streets.is_empty() {
            let [width, length] = block.0.map(Number);
            context.warn(|| {
                Diagnostic::warning(
                    None,
                    format!("the site is too small for blocks of {width} by {length} m, and stays whole"),
                )
                .with_hint("lengths are in metres, unless you write a unit, as in 55000mm")
            });
        }
        if plan.misses_roads {
            context.warn(|| {
                Diagnostic::warning(None, "no line in `connect` ends at the site or runs beside it")
                    .with_hint("a road counts if its centre line comes within 15 m of the site")
            });
        }

        let styles = plan.streets.iter().map(|street| street_style(context, street)).collect();
        let frontage = Tags::one("frontage");
        let kerbs =
            plan.blocks.iter().flat_map(|block| block.polygon.edges()).filter(|&edge| !site.is_on_boundary(edge));
        let fronts = EdgeIndex::new(kerbs.chain(plan.roadside));
        let block =
            |block: psm_site::Block| pieces.sheet(block.polygon, block.angle, |edge| fronts.under(edge).is_some());
        let street =
            |street: Street| {
                let is_kerb = |edge| fronts.under(edge).is_some() && !site.is_on_boundary(edge);
                pieces.sheet_tagged(street.polygon, street.angle, |edge| {
                    if is_kerb(edge) { frontage.clone() } else { Tags::NONE }
                })
            };
        let shapes = [plan.blocks.into_iter().map(block).collect(), plan.streets.into_iter().map(street).collect()];
        Ok(Parts::Styled(shapes, styles))
    }

    /// Lines the edges tagged `street`, or all edges if none is, with lots about `frontage` wide and at most `depth`
    /// deep. Each has at least `minArea` and 4 m on a street, and its front, +z, faces that street. The first successor
    /// gets each lot; an optional second gets each piece of the ground that is left.
    #[example(
        r#"rules { block :: I("rect", {70, 50}) parcels(frontage: 7, depth: 25) { lot., court. }; }"#,
        r#"terminals("lot").length => 20"#
    )]
    #[operation(Parts)]
    fn parcels(
        context: &mut Context,
        #[default(7.0)] frontage: f64,
        #[default(25.0)] depth: f64,
        #[default(0.0)] minArea: f64,
    ) -> Result<Parts> {
        let site = subject_as_site(context, "parcels")?;
        let rules = ParcelRules::new(frontage, depth, minArea)?;
        if frontage < MIN_FRONTAGE {
            context.warn(|| {
                let frontage = Number(frontage);
                Diagnostic::warning(
                    None,
                    format!("a frontage of {frontage} m is raised to {MIN_FRONTAGE} m, the least for a lot"),
                )
                .with_hint("for narrower strips, use `setback` and `repeat`")
            });
        }
        let pieces = SitePieces::new(context.subject, context.segments());
        let mut on_street = pieces.street_edges();
        if on_street.is_empty() {
            on_street = site.parts().iter().flat_map(Polygon::edges).collect();
        }
        let made = psm_site::parcels(&site, &on_street, &rules, &|| context.is_cancelled())?;
        context.check_cancelled()?;
        context.spend(100 * made.lots.len() + on_street.len())?;

        let street = EdgeIndex::new(on_street);
        let sheet = |polygon, angle| pieces.sheet(polygon, angle, |edge| street.under(edge).is_some());
        let lots = made.lots.into_iter().map(|lot| sheet(lot.polygon, lot.angle));
        let rest = made.rest.into_iter().map(|polygon| sheet(polygon, context.subject.frame.plan_angle()));
        Ok(Parts::Both([lots.collect(), rest.collect()]))
    }
);

fn street_style(context: &mut Context, street: &Street) -> StyleId {
    let attributes = [
        ("junction", AttributeValue::Boolean(street.is_junction)),
        ("main", AttributeValue::Boolean(street.is_main)),
        ("deadEnd", AttributeValue::Boolean(street.is_dead_end)),
        ("width", AttributeValue::Number(street.width)),
    ];
    attributes.into_iter().fold(context.here.style, |style, (name, value)| {
        let name = context.intern(name);
        context.styles_mut().with_attribute(style, name, value, true)
    })
}

/// The width and the length of a block.
struct BlockSize([f64; 2]);

psm_type!(BlockSize => f64::ACCEPTS.array());

impl FromValue<'_> for BlockSize {
    fn from_value(value: &Value) -> Result<BlockSize> {
        coordinates(value, "a block is {width, length}").map(BlockSize)
    }
}

impl Literal for BlockSize {
    fn literal(&self) -> String {
        DVec2::from_array(self.0).literal()
    }
}

/// One curve, or an array of them.
struct Roads(Vec<Value>);

psm_type!(Roads => Accepts::one_of(&[Type::CURVE, Type::CURVE.array()]));

impl FromValue<'_> for Roads {
    fn from_value(value: &Value) -> Result<Roads> {
        Ok(Roads(value.members(Value::clone)))
    }
}
