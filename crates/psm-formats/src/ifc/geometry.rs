//! Bodies, their colours and their placements, each written once.

use std::io;

use glam::{DMat3, DVec3};
use psm_draw::ExportSpec;
use psm_draw::mesh::{MeshKey, Prototype, Surface};
use psm_draw::palette::{FinishKey, Palette};
use psm_draw::text::rounded;
use psm_geometry::Form;
use psm_model::Terminal;
use rustc_hash::FxHashMap;

use super::project::Project;
use super::step::{Entity, List, Real, Step, Text, add, triple};

pub struct Geometry<'a> {
    project: &'a Project,
    segments: u32,
    palette: Palette<'a>,
    styles: Vec<Entity>,
    bodies: FxHashMap<(MeshKey, [u64; 3], usize), Entity>,
    directions: FxHashMap<[u64; 3], Entity>,
}

pub struct Placed {
    pub placement: Entity,
    pub shape: Entity,
    /// The same for all of one form, size and finish.
    pub body: Entity,
}

impl<'a> Geometry<'a> {
    pub fn new(export: &ExportSpec<'a>, project: &'a Project) -> Self {
        let (segments, palette) = (export.segments, Palette::new(export.model));
        let (bodies, directions) = Default::default();
        Geometry { project, segments, palette, styles: Vec::new(), bodies, directions }
    }

    /// Relative to a storey's placement and elevation.
    pub fn place(&mut self, step: &mut Step, terminal: &Terminal, storey: (Entity, f64)) -> io::Result<Placed> {
        let shape = terminal.shape();
        let centre = shape.frame.origin - DVec3::Y * storey.1;
        let prototype = Prototype::of(shape, self.segments);
        let finish = self.palette.number(FinishKey::new(terminal, terminal.kind()));
        let key = (prototype.key(), bits(prototype.scale), finish);
        let body = match self.bodies.get(&key) {
            Some(&body) => body,
            None => {
                let body = self.body(step, &prototype, finish)?;
                *self.bodies.entry(key).or_insert(body)
            }
        };
        let axes = self.axes(step, centre, prototype.rotation)?;
        let placement = add!(step, "IFCLOCALPLACEMENT({},{axes})", storey.0);
        let item = add!(step, "IFCMAPPEDITEM({body},{})", self.project.identity);
        let mapped = add!(step, "IFCSHAPEREPRESENTATION({},'Body','MappedRepresentation',({item}))", self.project.body);
        Ok(Placed { placement, shape: add!(step, "IFCPRODUCTDEFINITIONSHAPE($,$,({mapped}))"), body })
    }

    pub fn axes(&mut self, step: &mut Step, origin: DVec3, rotation: DMat3) -> io::Result<Entity> {
        let point = add!(step, "IFCCARTESIANPOINT({})", triple(origin));
        if rotation == DMat3::IDENTITY {
            return step.add(format_args!("IFCAXIS2PLACEMENT3D({point},$,$)"));
        }
        let (up, along) = (self.direction(step, rotation.y_axis)?, self.direction(step, rotation.x_axis)?);
        step.add(format_args!("IFCAXIS2PLACEMENT3D({point},{up},{along})"))
    }

    fn direction(&mut self, step: &mut Step, unit: DVec3) -> io::Result<Entity> {
        if let Some(&known) = self.directions.get(&bits(unit)) {
            return Ok(known);
        }
        let direction = add!(step, "IFCDIRECTION({})", triple(unit));
        Ok(*self.directions.entry(bits(unit)).or_insert(direction))
    }

    fn body(&mut self, step: &mut Step, prototype: &Prototype, finish: usize) -> io::Result<Entity> {
        let size = prototype.scale;
        let (kind, item) = if let Form::Box { .. } = prototype.shape.form {
            let [width, height, depth] = size.to_array().map(|length| Real(rounded(length)));
            let profile = add!(step, "IFCRECTANGLEPROFILEDEF(.AREA.,$,$,{width},{depth})");
            let base = self.axes(step, DVec3::NEG_Y * size.y / 2.0, DMat3::IDENTITY)?;
            ("SweptSolid", add!(step, "IFCEXTRUDEDAREASOLID({profile},{base},{},{height})", self.project.up))
        } else {
            let surface = Surface::of(&prototype.shape, self.segments);
            let points = List(surface.points.iter().map(|point| triple(point * size)));
            let points = add!(step, "IFCCARTESIANPOINTLIST3D({points})");
            let triangles: Vec<_> = surface.triangles().map(|corners| List(corners.map(|at| at + 1))).collect();
            ("Tessellation", add!(step, "IFCTRIANGULATEDFACESET({points},$,.T.,{},$)", List(&triangles)))
        };
        let style = self.style(step, finish)?;
        add!(step, "IFCSTYLEDITEM({item},({style}),$)");
        let representation = add!(step, "IFCSHAPEREPRESENTATION({},'Body','{kind}',({item}))", self.project.body);
        step.add(format_args!("IFCREPRESENTATIONMAP({},{representation})", self.project.world))
    }

    fn style(&mut self, step: &mut Step, number: usize) -> io::Result<Entity> {
        if number == self.styles.len() {
            let finish = self.palette.get(number);
            let share = |part: f32| Real((f64::from(part) * 1e4).round() / 1e4);
            let [red, green, blue] = finish.look.color.0.map(share);
            let colour = add!(step, "IFCCOLOURRGB($,{red},{green},{blue})");
            let shading = add!(step, "IFCSURFACESTYLESHADING({colour},{})", share(1.0 - finish.look.alpha));
            self.styles.push(add!(step, "IFCSURFACESTYLE({},.BOTH.,({shading}))", Text::label(&finish.name)));
        }
        Ok(self.styles[number])
    }
}

fn bits(vector: DVec3) -> [u64; 3] {
    vector.to_array().map(|number| (rounded(number) + 0.0).to_bits())
}
