//! Laying out a site: packing plots into it and cutting streets through it.

use glam::{DVec2, DVec3};
use psm_geometry::planar::overlay;
use psm_geometry::{BooleanOp, Frame, Number, Primitive, Shape};
use psm_site::{Alignment, Cuts, Division, Limits, PackOptions, Packing, PartKind, Rect, Site, Sizes};
use psm_syntax::Diagnostic;

use super::agents::SharedAgent;
use super::declare::{Accepts, Angle, Context, FromValue, Literal, NewArray, Parts, Seeded, Shapes};
use super::declare::{builtins, coordinates, object, psm_type};
use super::site_pieces::{SitePieces, subject_as_site};
use super::uneven_blocks::oversized_block;
use crate::failure::{Failure, Result};
use crate::types::{Base, Type};
use crate::value::{ShapeRef, Value};

builtins!(
    /// A rectangle in plan.
    #[example("rect({0, 0}, 30, 14).area => 420")]
    fn rect(centre: DVec2, width: f64, depth: f64, #[default(Angle(0.0))] angle: Angle) -> Result<Rect> {
        Ok(Rect::new(centre, width, depth, angle.0)?)
    }

    /// Its middle.
    #[example("rect({1, 2}, 30, 14).centre => {1, 2}")]
    #[property]
    fn centre(this: Footprint) -> DVec2 {
        this.0.centre
    }

    /// Its side along its angle.
    #[example("rect({1, 2}, 30, 14).width => 30")]
    #[property]
    fn width(this: Footprint) -> f64 {
        this.0.width
    }

    /// Its other side.
    #[example("rect({1, 2}, 30, 14).depth => 14")]
    #[property]
    fn depth(this: Footprint) -> f64 {
        this.0.depth
    }

    /// The plan angle of its width.
    #[example("rect({0, 0}, 3, 1, 20deg).angle / 1deg => 20")]
    #[property]
    fn angle(this: Footprint) -> f64 {
        this.0.angle
    }

    /// Width times depth.
    #[example("rect({0, 0}, 3, 2).area => 6")]
    #[property]
    fn area(this: Footprint) -> f64 {
        this.0.area()
    }

    /// It as a shape at height 0.
    #[example("rect({1, 2}, 30, 14).sheet().z => -2")]
    fn sheet(this: Footprint) -> Result<Shape> {
        sheet_at(&this.0, 0.0)
    }

    /// Equal rectangles at random points of the site, and at random angles.
    #[example(r#"randomRects(shape { I("rect", {90, 90}) }, 5, 30, 14).length => 5"#)]
    fn randomRects(
        context: &mut Seeded,
        site: &ShapeRef,
        count: usize,
        width: f64,
        depth: f64,
    ) -> Result<NewArray<Rect>> {
        scatter(context, site, count, Sizes::Equal { width, depth })
    }

    /// The same with areas within 25% of `area`, and width over depth in the range `aspect`.
    #[example("abs(randomRects(myShape, 1, area: 400)[0].area - 400) <= 100 => true")]
    fn randomRects(
        context: &mut Seeded,
        site: &ShapeRef,
        count: usize,
        area: f64,
        #[default(Aspect([0.5, 2.0]))] aspect: Aspect,
    ) -> Result<NewArray<Rect>> {
        scatter(context, site, count, Sizes::Varied { area, aspect: aspect.0 })
    }

    /// The rectangles laid out: inside the site by `setback`, apart by `gap`, and turned to the field or all to one
    /// angle. Those that find no place are left out, with a warning. They also keep the gap from the plans of the
    /// shapes in `avoid`. With `turn: false` each has its width on the angle, or on the field's first arm, and never
    /// across it. With `spread: true` they share the site evenly, however small the gap.
    #[example(
        r#"Shape site = shape { I("rect", {100, 60}) };"#,
        "packRects(site, 0, randomRects(site, 4, 30, 14)).length => 4"
    )]
    fn packRects(
        context: &mut Seeded,
        site: &ShapeRef,
        field: Alignment,
        rects: Vec<Rect>,
        #[default(4.0)] gap: f64,
        #[default(2.0)] setback: f64,
        #[default(1000)] iterations: usize,
        #[default(Shapes::none())] avoid: Shapes,
        #[default(true)] turn: bool,
        #[default(false)] spread: bool,
    ) -> Result<NewArray<Rect>> {
        let site = context.site(site)?;
        packed(context, &site, field, &rects, Settings { gap, setback, iterations, avoid, turn, spread })
            .map(NewArray::of)
    }

    /// Packs the rectangles into the current sheet, as `packRects` does. The first successor gets each plot, with x
    /// along its width; an optional second gets the remaining ground.
    #[example(
        r#"rules { site :: I("rect", {100, 60}) pack(0, randomRects(piece, 4, 30, 14)) { plot., garden. }; }"#,
        r#"terminals("garden").area() => 4320"#
    )]
    #[operation(Parts)]
    fn pack(
        context: &mut Seeded,
        field: Alignment,
        rects: Vec<Rect>,
        #[default(4.0)] gap: f64,
        #[default(2.0)] setback: f64,
        #[default(1000)] iterations: usize,
        #[default(Shapes::none())] avoid: Shapes,
        #[default(true)] turn: bool,
        #[default(false)] spread: bool,
    ) -> Result<Parts> {
        let site = subject_as_site(context, "pack")?;
        let placed = packed(context, &site, field, &rects, Settings { gap, setback, iterations, avoid, turn, spread })?;
        plots(context.subject, &placed)
    }

    /// The same for rectangles that are already laid out.
    #[example(
        r#"rules { site :: I("rect", {20, 10}) place({rect({0, 0}, 4, 5)}) { plot., garden. }; }"#,
        r#"terminals("garden").area() => 180"#
    )]
    #[operation(Parts)]
    fn place(context: &mut Context, rects: Vec<Rect>) -> Result<Parts> {
        subject_as_site(context, "place")?;
        plots(context.subject, &rects)
    }

    /// Cuts the current sheet in two along the field, again and again. The first successor gets each block, whose new
    /// edges are tagged `street`; an optional second gets the strips of width `street`. No cut leaves a block below
    /// `minArea`, or with short over long side below `minElongation`. `ratio` is the share on the first side. `code`
    /// gives the tree instead, in pre-order: 0 cuts along the field's first arm, 1 along the other, 2 is a block.
    #[example(
        r#"rules { site :: I("rect", {210, 100}) bsp(0, depth: 1, street: 10) { block., street. }; }"#,
        r#"round(terminals("block")[0].area()) => 10000"#
    )]
    #[operation(Parts)]
    fn bsp(
        context: &mut Context,
        field: Alignment,
        #[default(3)] depth: usize,
        #[default(0.0)] minArea: f64,
        #[default(0.28)] minElongation: f64,
        #[default(0.5)] ratio: f64,
        #[default(0.0)] street: f64,
        code: Option<&str>,
    ) -> Result<Parts> {
        let site = subject_as_site(context, "bsp")?;
        let limits = Limits { depth, min_area: minArea, min_elongation: minElongation };
        let division = Division { cuts: code.map_or(Cuts::Adaptive(limits), Cuts::Code), ratio, street };
        let parts = psm_site::divide(&site, field, &division)?;
        if let Some(warning) = oversized_block(site.area(), &division, &parts) {
            context.warn(|| warning);
        }
        context.spend(100 * parts.len())?;
        Ok(blocks_and_streets(context, &site, parts))
    }
);

object!(Rect, Rect, |rect| {
    let [east, north, width, depth, angle] =
        [rect.centre.x, rect.centre.y, rect.width, rect.depth, rect.angle.to_degrees()].map(Number);
    format!("rect({{{east}, {north}}}, {width}, {depth}, {angle}deg)")
}, alike if Rect::eq);

impl FromValue<'_> for Rect {
    fn from_value(value: &Value) -> Result<Rect> {
        <&Rect>::from_value(value).copied()
    }
}

/// A rectangle, or that of an agent.
struct Footprint(Rect);

psm_type!(Footprint => Accepts::one_of(&[Type::of(Base::Rect), Type::of(Base::Agent)]));

impl FromValue<'_> for Footprint {
    fn from_value(value: &Value) -> Result<Footprint> {
        value
            .object::<SharedAgent>()
            .map_or_else(|| Rect::from_value(value), |agent| Ok(agent.lock().body.agent.rect))
            .map(Footprint)
    }
}

/// The least and the greatest width over depth.
struct Aspect([f64; 2]);

psm_type!(Aspect => f64::ACCEPTS.array());

impl FromValue<'_> for Aspect {
    fn from_value(value: &Value) -> Result<Aspect> {
        coordinates(value, "an aspect is {least, greatest}").map(Aspect)
    }
}

impl Literal for Aspect {
    fn literal(&self) -> String {
        DVec2::from_array(self.0).literal()
    }
}

pub(super) fn sheet_at(rect: &Rect, height: f64) -> Result<Shape> {
    let frame = Frame::WORLD.moved_to(DVec3::new(rect.centre.x, height, -rect.centre.y)).rotated(DVec3::Y * rect.angle);
    Ok(Primitive::Rect.build(frame, &[rect.width, rect.depth])?)
}

fn scatter(context: &mut Seeded, site: &ShapeRef, count: usize, sizes: Sizes) -> Result<NewArray<Rect>> {
    let site = context.site(site)?;
    let rects = psm_site::random_rects(&site, count, sizes, context.draw_seed())?;
    context.spend(count)?;
    Ok(NewArray::of(rects))
}

/// The arguments that `pack` and `packRects` share.
struct Settings<'v> {
    gap: f64,
    setback: f64,
    iterations: usize,
    avoid: Shapes<'v>,
    turn: bool,
    spread: bool,
}

/// What the shapes cover in plan, unless they are all empty.
fn ground_under(context: &mut Context, shapes: Shapes) -> Result<Option<Site>> {
    context.spend(10 * shapes.len())?;
    let mut plans = Vec::new();
    for shape in shapes.to_vec().iter().filter(|shape| !context.shapes().is_empty(shape)) {
        let plan = context.geometry(shape).plan_polygons(context.segments());
        if plan.is_empty() {
            return Err(Failure::new("a shape to avoid covers no ground, seen from above")
                .hint("give a point, a line or an upright sheet some width first"));
        }
        plans.extend(plan);
    }
    let covered = overlay(&plans, &[], BooleanOp::Union);
    Ok(if covered.is_empty() { None } else { Some(Site::new(covered)?) })
}

fn packed(
    context: &mut Seeded,
    site: &Site,
    alignment: Alignment,
    asked: &[Rect],
    settings: Settings,
) -> Result<Vec<Rect>> {
    let Settings { gap, setback, iterations, avoid, turn, spread } = settings;
    let (taken, mut options) = (ground_under(context, avoid)?, PackOptions::default());
    (options.avoid, options.turn, options.spread) = (taken.as_ref(), turn, spread);
    let seed = context.draw_seed();
    let packing = Packing { gap, setback, iterations, seed, should_stop: &|| context.is_cancelled() };
    let placed = psm_site::pack_with(site, alignment, asked, &packing, options)?;
    context.check_cancelled()?;
    context.spend(100 * asked.len())?;
    if placed.len() < asked.len() {
        let message =
            format!("{} of {} rectangles found no place, and are left out", asked.len() - placed.len(), asked.len());
        context.warn(|| {
            Diagnostic::warning(None, message).with_hint("ask for fewer or smaller ones, or less gap or setback")
        });
    }
    Ok(placed)
}

fn plots(ground: &Shape, rects: &[Rect]) -> Result<Parts> {
    rects.iter().map(|rect| sheet_at(rect, ground.frame.origin.y)).collect::<Result<_>>().map(Parts::AndRemainder)
}

fn blocks_and_streets(context: &Context, site: &Site, parts: Vec<psm_site::Part>) -> Parts {
    let pieces = SitePieces::new(context.subject, context.segments());
    let mut kinds = [Vec::new(), Vec::new()];
    for part in parts {
        let shape = pieces.sheet(part.polygon, part.angle, |edge| !site.is_on_boundary(edge));
        kinds[usize::from(part.kind == PartKind::Street)].push(shape);
    }
    Parts::Both(kinds)
}
