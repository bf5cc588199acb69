//! Bodies, their colours and their placements.

use std::f64::consts::{PI, TAU};
use std::io;

use glam::{DMat3, DVec2, DVec3};
use psm_draw::ExportSpec;
use psm_draw::mesh::{MeshKey, Prototype, Surface};
use psm_draw::palette::{FinishKey, Palette};
use psm_draw::text::rounded;
use psm_geometry::{Form, Frame, Interval, Shape};
use psm_model::Terminal;
use rustc_hash::{FxHashMap, FxHashSet};

use super::extrusion::{Extrusion, Profile, extrusions};
use super::project::Project;
use super::step::{Entity, List, Real, Step, Text, add, pair, triple};

pub struct Geometry<'a> {
    project: &'a Project,
    segments: u32,
    palette: Palette<'a>,
    styles: Vec<Entity>,
    bodies: FxHashMap<(MeshKey, [u64; 3], FinishKey), Entity>,
    directions: FxHashMap<[u64; 3], Entity>,
}

/// A placement in the file, and where that is in the world. It is never mirrored.
#[derive(Clone, Copy)]
pub struct Placement {
    pub entity: Entity,
    pub frame: Frame,
}

impl Placement {
    /// The shape in these coordinates.
    pub fn localise(&self, shape: Shape) -> Shape {
        Shape { frame: shape.frame.relative_to(&self.frame), ..shape }
    }
}

impl<'a> Geometry<'a> {
    pub fn new(export: &ExportSpec<'a>, project: &'a Project) -> Self {
        let (segments, palette) = (export.segments, Palette::new(export.model));
        let (bodies, directions) = Default::default();
        Geometry { project, segments, palette, styles: Vec::new(), bodies, directions }
    }

    pub fn place(&mut self, step: &mut Step, frame: Frame, within: Placement) -> io::Result<Placement> {
        let axes = self.axes(step, frame.relative_to(&within.frame))?;
        Ok(Placement { entity: add!(step, "IFCLOCALPLACEMENT({},{axes})", within.entity), frame })
    }

    /// Places a terminal, and gives the map of its body, which is the same for all of one form, size and finish.
    pub fn share(
        &mut self,
        step: &mut Step,
        terminal: &Terminal,
        within: Placement,
    ) -> io::Result<(Placement, Entity)> {
        let (shape, finish) = (terminal.shape(), FinishKey::new(terminal, terminal.kind()));
        let origin = shape.frame.origin;
        let prototype = Prototype::of(shape, self.segments);
        let key = (prototype.key(), bits(prototype.scale), finish);
        let map = match self.bodies.get(&key) {
            Some(&map) => map,
            None => {
                let representation = if let Form::Box { .. } = prototype.shape.form {
                    self.body(step, &[(Shape::cuboid(Frame::WORLD, prototype.scale), Some(finish))])?
                } else {
                    let item = self.triangles(step, Surface::of(&prototype.shape, self.segments), prototype.scale)?;
                    self.paint(step, item, finish)?;
                    self.representation(step, "Tessellation", &[item])?
                };
                let map = self.map(step, representation)?;
                *self.bodies.entry(key).or_insert(map)
            }
        };
        Ok((self.place(step, Frame { origin, axes: prototype.rotation }, within)?, map))
    }

    /// The representation of some solids: extrusions if they all are, and else triangles.
    pub fn body(&mut self, step: &mut Step, solids: &[(Shape, Option<FinishKey>)]) -> io::Result<Entity> {
        let mut swept: Option<Vec<_>> = solids.iter().map(|(solid, _)| extrusions(solid, self.segments)).collect();
        let mut items = Vec::new();
        for (at, (solid, finish)) in solids.iter().enumerate() {
            let first = items.len();
            match &mut swept {
                Some(swept) => {
                    swept[at].iter().try_for_each(|one| self.extruded(step, one).map(|item| items.push(item)))?
                }
                None => items.push(self.triangles(step, Surface::of(solid, self.segments), DVec3::ONE)?),
            }
            for (&item, &finish) in items[first..].iter().zip(finish.iter().cycle()) {
                self.paint(step, item, finish)?;
            }
        }
        self.representation(step, if swept.is_some() { "SweptSolid" } else { "Tessellation" }, &items)
    }

    pub fn map(&self, step: &mut Step, representation: Entity) -> io::Result<Entity> {
        step.add(format_args!("IFCREPRESENTATIONMAP({},{representation})", self.project.world))
    }

    /// What a product refers to for its own body.
    pub fn shape(&self, step: &mut Step, representation: Entity) -> io::Result<Entity> {
        step.add(format_args!("IFCPRODUCTDEFINITIONSHAPE($,$,({representation}))"))
    }

    /// What a product refers to for a body that it shares.
    pub fn mapped_shape(&self, step: &mut Step, map: Entity) -> io::Result<Entity> {
        let item = add!(step, "IFCMAPPEDITEM({map},{})", self.project.identity);
        let representation = self.representation(step, "MappedRepresentation", &[item])?;
        self.shape(step, representation)
    }

    fn representation(&self, step: &mut Step, kind: &str, items: &[Entity]) -> io::Result<Entity> {
        step.add(format_args!("IFCSHAPEREPRESENTATION({},'Body','{kind}',{})", self.project.body, List(items)))
    }

    fn axes(&mut self, step: &mut Step, Frame { origin, axes }: Frame) -> io::Result<Entity> {
        let point = add!(step, "IFCCARTESIANPOINT({})", triple(origin));
        if axes.abs_diff_eq(DMat3::IDENTITY, 1e-14) {
            return step.add(format_args!("IFCAXIS2PLACEMENT3D({point},$,$)"));
        }
        let (up, along) = (self.direction(step, axes.y_axis)?, self.direction(step, axes.x_axis)?);
        step.add(format_args!("IFCAXIS2PLACEMENT3D({point},{up},{along})"))
    }

    fn direction(&mut self, step: &mut Step, unit: DVec3) -> io::Result<Entity> {
        if let Some(&known) = self.directions.get(&bits(unit)) {
            return Ok(known);
        }
        let direction = add!(step, "IFCDIRECTION({})", triple(unit));
        Ok(*self.directions.entry(bits(unit)).or_insert(direction))
    }

    fn extruded(&mut self, step: &mut Step, extrusion: &Extrusion) -> io::Result<Entity> {
        let length = |length: f64| Real(rounded(length));
        let profile = match &extrusion.profile {
            Profile::Rectangle(size) => {
                add!(step, "IFCRECTANGLEPROFILEDEF(.AREA.,$,$,{},{})", length(size.x), length(size.y))
            }
            Profile::Round { radii, angles } if angles.length() > TAU - 1e-9 => match radii.from > 0.0 {
                true => {
                    add!(step, "IFCCIRCLEHOLLOWPROFILEDEF(.AREA.,$,$,{},{})", length(radii.to), length(radii.length()))
                }
                false => add!(step, "IFCCIRCLEPROFILEDEF(.AREA.,$,$,{})", length(radii.to)),
            },
            Profile::Round { radii, angles } => {
                let outline = sector(step, *radii, *angles)?;
                add!(step, "IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{outline})")
            }
            Profile::Polygon(rings) => {
                let mut curves = Vec::new();
                for ring in rings {
                    let line = format!("IFCLINEINDEX({})", List((1..=ring.len()).chain([1])));
                    curves.push(curve(step, ring, &[line])?);
                }
                match &curves[1..] {
                    [] => add!(step, "IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{})", curves[0]),
                    holes => add!(step, "IFCARBITRARYPROFILEDEFWITHVOIDS(.AREA.,$,{},{})", curves[0], List(holes)),
                }
            }
        };
        let base = self.axes(step, extrusion.frame)?;
        step.add(format_args!("IFCEXTRUDEDAREASOLID({profile},{base},{},{})", self.project.up, length(extrusion.depth)))
    }

    fn triangles(&self, step: &mut Step, surface: Surface, scale: DVec3) -> io::Result<Entity> {
        let points =
            add!(step, "IFCCARTESIANPOINTLIST3D({})", List(surface.points.iter().map(|point| triple(point * scale))));
        // A solid that touches itself along an edge is not what the standard calls closed.
        let mut edges = FxHashSet::default();
        let mut sides =
            surface.triangles().map(|corners| surface.positions(corners).map(|corner| bits(corner * scale)));
        let is_closed = sides
            .all(|[a, b, c]| [[a, b], [b, c], [c, a]].into_iter().all(|edge| edge[0] != edge[1] && edges.insert(edge)));
        let triangles: Vec<_> = surface.triangles().map(|corners| List(corners.map(|at| at + 1))).collect();
        let closed = if is_closed { ".T." } else { "$" };
        step.add(format_args!("IFCTRIANGULATEDFACESET({points},$,{closed},{},$)", List(&triangles)))
    }

    fn paint(&mut self, step: &mut Step, item: Entity, finish: FinishKey) -> io::Result<()> {
        let number = self.palette.number(finish);
        if number == self.styles.len() {
            let finish = self.palette.get(number);
            let share = |part: f32| Real((f64::from(part) * 1e4).round() / 1e4);
            let [red, green, blue] = finish.look.color.0.map(share);
            let colour = add!(step, "IFCCOLOURRGB($,{red},{green},{blue})");
            let shading = add!(step, "IFCSURFACESTYLESHADING({colour},{})", share(1.0 - finish.look.alpha));
            self.styles.push(add!(step, "IFCSURFACESTYLE({},.BOTH.,({shading}))", Text::label(&finish.name)));
        }
        step.add(format_args!("IFCSTYLEDITEM({item},({}),$)", self.styles[number])).map(drop)
    }
}

/// With true arcs. One of more than half a turn is written as two, which readers get right more often.
fn sector(step: &mut Step, radii: Interval, angles: Interval) -> io::Result<Entity> {
    let steps: usize = if angles.length() > PI { 4 } else { 2 };
    let arc = |radius: f64| {
        (0..=steps).map(move |at| DVec2::from_angle(angles.from + angles.length() * at as f64 / steps as f64) * radius)
    };
    let points: Vec<_> =
        arc(radii.to).chain(arc(radii.from).rev().take(if radii.from > 0.0 { steps + 1 } else { 1 })).collect();
    let line = |from: usize, to: usize| format!("IFCLINEINDEX(({from},{to}))");
    let arcs = |first: usize, radius: f64| {
        // Three points that are in line to within the file's precision make no arc.
        let is_flat = radius * (angles.length() / steps as f64).powi(2) / 2.0 < 2e-6;
        let segment = move |at| if is_flat { line(at, at + 2) } else { format!("IFCARCINDEX({})", List(at..=at + 2)) };
        (first..first + steps).step_by(2).map(segment)
    };
    let inner = arcs(steps + 2, radii.from).filter(|_| radii.from > 0.0);
    let segments = arcs(1, radii.to).chain([line(steps + 1, steps + 2)]).chain(inner).chain([line(points.len(), 1)]);
    curve(step, &points, &Vec::from_iter(segments))
}

fn curve(step: &mut Step, points: &[DVec2], segments: &[String]) -> io::Result<Entity> {
    let points = add!(step, "IFCCARTESIANPOINTLIST2D({})", List(points.iter().map(|&point| pair(point))));
    step.add(format_args!("IFCINDEXEDPOLYCURVE({points},{},.F.)", List(segments)))
}

fn bits(vector: DVec3) -> [u64; 3] {
    vector.to_array().map(|number| (rounded(number) + 0.0).to_bits())
}
