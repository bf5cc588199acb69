//! IFC4: an element for each solid and a space for each void, in storeys of buildings on one site.

mod classes;
mod geometry;
mod project;
mod properties;
mod step;
mod storeys;

use std::io::Write;

use glam::{DMat3, DVec3};
use psm_draw::ExportSpec;
use psm_import::Result;
use psm_model::{Kind, Model, Terminal, TerminalId};
use rustc_hash::FxHashMap;

use classes::{Class, SPACE};
use geometry::{Geometry, Placed};
use properties::Properties;
use step::{Entity, GlobalId, List, Real, Step, Text, add};

pub(crate) fn write(export: &ExportSpec, out: &mut dyn Write) -> Result<()> {
    // The format asks for a time, and outputs hold none.
    writeln!(
        out,
        "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION(('ViewDefinition [ReferenceView_V1.2]'),'2;1');\n\
         FILE_NAME({},'1970-01-01T00:00:00',(''),(''),'psm','psm','');\nFILE_SCHEMA(('IFC4'));\nENDSEC;\nDATA;",
        Text::label(export.title())
    )?;
    drop(psm_geometry::memory::Work::Ifc.reserve(export.terminals.len()));
    let mut step = Step::new(out);
    let project = project::write(&mut step, export)?;
    let terminals = export.terminals.iter().map(|&id| export.model.terminal(id));
    let terminals: Vec<_> = terminals.filter(|terminal| terminal.kind() != Kind::Sheet).collect();
    let mut writer = Writer {
        model: export.model,
        step,
        geometry: Geometry::new(export, &project),
        properties: Properties::default(),
        ids: element_ids(export.model, project.id),
    };
    let mut buildings = Vec::new();
    for (number, (node, storeys)) in (1..).zip(storeys::sort(export, &terminals)) {
        let name = format!("{} {number}", export.model.name(node));
        let (id, name) = (project.id.child(&name), Text::label(&name));
        let placement = add!(writer.step, "IFCLOCALPLACEMENT({},{})", project.site_placement, project.world);
        let building = add!(writer.step, "IFCBUILDING({id},$,{name},$,$,{placement},$,$,.ELEMENT.,$,$,$)");
        let mut parts = Vec::new();
        for (number, (millimetres, terminals)) in storeys.iter().enumerate() {
            parts.push(writer.storey(
                &format!("Storey {number}"),
                *millimetres as f64 / 1e3,
                terminals,
                (id, placement),
            )?);
        }
        writer.aggregate(id, building, &parts)?;
        buildings.push(building);
    }
    writer.aggregate(project.id, project.site, &buildings)?;
    writer.properties.write(&mut writer.step, export.segments)?;
    Ok(writeln!(out, "ENDSEC;\nEND-ISO-10303-21;")?)
}

/// From each terminal's path and its place among those with that path, so that a change elsewhere keeps its id.
fn element_ids(model: &Model, project: GlobalId) -> FxHashMap<TerminalId, GlobalId> {
    let mut counts = FxHashMap::<String, u32>::default();
    let with_id = |terminal: Terminal| {
        let path = terminal.path();
        let count = counts.entry(path.clone()).and_modify(|count| *count += 1).or_default();
        (terminal.id(), project.child(&format!("{path}#{count}")))
    };
    model.terminals().map(with_id).collect()
}

struct Writer<'a, 'o> {
    model: &'a Model,
    step: Step<'o>,
    geometry: Geometry<'a>,
    properties: Properties<'a>,
    ids: FxHashMap<TerminalId, GlobalId>,
}

impl Writer<'_, '_> {
    /// The building is given by its id and its placement.
    fn storey(
        &mut self,
        name: &str,
        elevation: f64,
        terminals: &[TerminalId],
        building: (GlobalId, Entity),
    ) -> Result<Entity> {
        let id = building.0.child(name);
        let axes = self.geometry.axes(&mut self.step, DVec3::Y * elevation, DMat3::IDENTITY)?;
        let level = add!(self.step, "IFCLOCALPLACEMENT({},{axes})", building.1);
        let storey =
            add!(self.step, "IFCBUILDINGSTOREY({id},$,'{name}',$,$,{level},$,$,.ELEMENT.,{})", Real(elevation));
        let (mut elements, mut spaces) = (Vec::new(), Vec::new());
        for terminal in terminals.iter().map(|&id| self.model.terminal(id)) {
            let (class, id, path) = (Class::of(&terminal, terminal.kind())?, self.ids[&terminal.id()], terminal.path());
            let Placed { placement, shape, body } =
                self.geometry.place(&mut self.step, &terminal, (level, elevation))?;
            let (entity, rest) = (class.name.to_uppercase(), ",$".repeat(class.further_attributes));
            let (label, path) = (Text::label(terminal.label()), Text(&path));
            let element = add!(self.step, "{entity}({id},$,{label},{path},$,{placement},{shape}{rest})");
            self.properties.note(terminal, id, element, class, body);
            if *class == SPACE { &mut spaces } else { &mut elements }.push(element);
        }
        if !elements.is_empty() {
            let (id, elements) = (id.child("elements"), List(&elements));
            add!(self.step, "IFCRELCONTAINEDINSPATIALSTRUCTURE({id},$,$,$,{elements},{storey})");
        }
        self.aggregate(id, storey, &spaces)?;
        Ok(storey)
    }

    fn aggregate(&mut self, id: GlobalId, whole: Entity, parts: &[Entity]) -> Result<()> {
        if !parts.is_empty() {
            add!(self.step, "IFCRELAGGREGATES({},$,$,$,{whole},{})", id.child("parts"), List(parts));
        }
        Ok(())
    }
}
