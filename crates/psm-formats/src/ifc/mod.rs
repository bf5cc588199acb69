//! IFC4: a product for each element and for each solid that is a part of none, in storeys of buildings on one site.
//!
//! `storeys` sorts them and `products` writes each, with its `geometry`, `quantities` and `properties`. What products
//! share waits in `definitions` until they are all there.

mod classes;
mod definitions;
mod extrusion;
mod geometry;
mod ids;
mod products;
mod project;
mod properties;
mod quantities;
mod step;
mod storeys;

use std::io::Write;

use glam::DVec3;
use indexmap::IndexMap;
use psm_draw::ExportSpec;
use psm_geometry::Frame;
use psm_import::Result;
use psm_model::{Element, ElementId, ElementKind, Elements, Kind, StyleId, Terminal};
use rustc_hash::{FxBuildHasher, FxHashMap};

use classes::Class;
use definitions::Definitions;
use geometry::{Geometry, Placement};
use ids::Ids;
use step::{Entity, GlobalId, List, Real, Step, Text, add};
use storeys::{Product, Storey, Structure};

pub(crate) fn write(export: &ExportSpec, out: &mut dyn Write) -> Result<()> {
    drop(psm_geometry::memory::Work::Ifc.reserve(export.terminals.len()));
    let (model, elements) = (export.model, &Elements::new(export.model, export.terminals, export.segments));
    // In the reference view, openings are not taken out of their walls.
    let has_hosts = elements.iter().any(|element| element.has_body() && element.kind().is_built());
    let view = if has_hosts { "DesignTransferView_V1.0" } else { "ReferenceView_V1.2" };
    // The format asks for a time, and outputs hold none.
    writeln!(
        out,
        "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION(('ViewDefinition [{view}]'),'2;1');\n\
         FILE_NAME({},'1970-01-01T00:00:00',(''),(''),'psm','psm','');\nFILE_SCHEMA(('IFC4'));\nENDSEC;\nDATA;",
        Text::label(export.title())
    )?;
    let mut step = Step::new(out);
    let project = project::write(&mut step, export)?;
    let whole =
        elements.iter().filter(|one| one.kind().is_built() || one.kind() == ElementKind::Space && one.has_body());
    let loose = export.terminals.iter().map(|&id| model.terminal(id)).filter(stands_alone);
    let products: Vec<_> = whole.map(Product::Element).chain(loose.map(Product::Terminal)).collect();
    let Structure { buildings, on_site } = Structure::new(model, elements, &products);

    let ids = Ids::new(export, project.id, |terminal| export.parts || stands_alone(terminal));
    let (definitions, measures, attributes, maps, products, fillings, types, zones) = Default::default();
    let geometry = Geometry::new(export, &project);
    let mut writer = Writer {
        export,
        elements,
        step,
        geometry,
        ids,
        definitions,
        measures,
        attributes,
        maps,
        products,
        fillings,
        types,
        zones,
    };
    let site = Placement { entity: project.site_placement, frame: Frame::WORLD };
    let mut on_the_site = Vec::new();
    for (number, (&(node, mark), storeys)) in (1..).zip(&buildings) {
        let (mark, counted) = (mark.map(|mark| model.element(mark)), format!("{} {number}", model.name(node)));
        let id = mark.map_or_else(|| project.id.child(&counted), |mark| writer.ids.of_element(mark));
        let name =
            Text::label(mark.map(|mark| &*mark.marking().name).filter(|name| !name.is_empty()).unwrap_or(&counted));
        let placement = writer.geometry.place(&mut writer.step, Frame::WORLD, site)?;
        let building = add!(writer.step, "IFCBUILDING({id},$,{name},$,$,{},$,$,.ELEMENT.,$,$,$)", placement.entity);
        writer.describe(&Vec::from_iter(mark), building, id);
        let storeys = storeys
            .iter()
            .enumerate()
            .map(|(number, (&level, storey))| writer.storey(number, level, storey, (id, placement)));
        let storeys = storeys.collect::<Result<Vec<_>>>()?;
        writer.aggregate(id, building, &storeys)?;
        on_the_site.push(building);
    }
    on_the_site.extend(writer.contain(&on_site, (project.id, project.site), site)?);
    writer.aggregate(project.id, project.site, &on_the_site)?;
    writer.relations(project.id)?;
    writer.definitions.write(&mut writer.step)?;
    Ok(writeln!(out, "ENDSEC;\nEND-ISO-10303-21;")?)
}

/// A marked storey will do.
fn is_in_marked_building(terminal: &Terminal) -> bool {
    let mut around = terminal.element().into_iter().flat_map(|element| element.ancestry());
    around.any(|one| matches!(one.kind(), ElementKind::Building | ElementKind::Storey))
}

/// Within a marked building or storey, a void is a space only if it is marked as one.
fn stands_alone(terminal: &Terminal) -> bool {
    match terminal.kind() {
        _ if terminal.is_context() => false,
        Kind::Solid => terminal.whole().is_none(),
        Kind::Void => terminal.whole().is_none() && !is_in_marked_building(terminal),
        Kind::Sheet => false,
    }
}

struct Writer<'a, 'o> {
    export: &'a ExportSpec<'a>,
    elements: &'a Elements<'a>,
    step: Step<'o>,
    geometry: Geometry<'a>,
    ids: Ids,
    definitions: Definitions<'a>,
    /// The quantity sets of terminals, by their body.
    measures: FxHashMap<(Entity, Class, bool), Vec<usize>>,
    /// The property sets of terminals.
    attributes: FxHashMap<StyleId, Vec<usize>>,
    /// The geometry of elements that are alike, by the first of them.
    maps: FxHashMap<ElementId, Option<Entity>>,
    products: FxHashMap<ElementId, Entity>,
    /// The opening that each door or window fills.
    fillings: IndexMap<ElementId, (Entity, GlobalId), FxBuildHasher>,
    types: IndexMap<(Class, &'a str), Vec<Occurrence>, FxBuildHasher>,
    /// The members of each.
    zones: FxHashMap<ElementId, Vec<Entity>>,
}

/// A product of some type, and the map of its geometry.
type Occurrence = (Entity, Option<Entity>);

impl<'a> Writer<'a, '_> {
    fn storey(
        &mut self,
        number: usize,
        (millimetres, name): (i64, &str),
        storey: &Storey<'a>,
        (building, within): (GlobalId, Placement),
    ) -> Result<Entity> {
        let (counted, elevation) = (format!("Storey {number}"), millimetres as f64 / 1e3);
        let marks = Vec::from_iter(storey.marks.values().copied());
        let id = building.child(&marks.first().map_or(counted.clone(), |&mark| self.ids.of_element(mark).to_string()));
        let name = Text::label(if name.is_empty() { &counted } else { name });
        let level = self.geometry.place(&mut self.step, Frame::WORLD.moved_to(DVec3::Y * elevation), within)?;
        let entity =
            add!(self.step, "IFCBUILDINGSTOREY({id},$,{name},$,$,{},$,$,.ELEMENT.,{})", level.entity, Real(elevation));
        self.describe(&marks, entity, id);
        let spaces = self.contain(&storey.products, (id, entity), level)?;
        self.aggregate(id, entity, &spaces)?;
        Ok(entity)
    }

    /// Gives a building or a storey the quantities and the attributes of its marks.
    fn describe(&mut self, marks: &[Element], entity: Entity, id: GlobalId) {
        if let Some(&first) = marks.first() {
            let shapes: Vec<_> = marks.iter().map(|mark| &mark.marking().shape).collect();
            self.definitions.add_sets(
                [quantities::of_container(first.kind(), &shapes, self.export.segments)],
                entity,
                id,
            );
            self.add_attributes(first, entity, id);
        }
    }

    /// Writes the products of a storey or of the site. It gives the spaces, which are its parts rather than its contents.
    fn contain(
        &mut self,
        products: &[Product<'a>],
        (id, container): (GlobalId, Entity),
        within: Placement,
    ) -> Result<Vec<Entity>> {
        let (mut contents, mut spaces) = (Vec::new(), Vec::new());
        for product in products {
            let (entity, class) = match *product {
                Product::Element(element) => self.element(element, within)?,
                Product::Terminal(terminal) => self.terminal(terminal, within, None)?,
            };
            if class == Class::SPACE { &mut spaces } else { &mut contents }.push(entity);
        }
        if !contents.is_empty() {
            add!(
                self.step,
                "IFCRELCONTAINEDINSPATIALSTRUCTURE({},$,$,$,{},{container})",
                id.child("elements"),
                List(&contents)
            );
        }
        Ok(spaces)
    }

    fn aggregate(&mut self, id: GlobalId, whole: Entity, parts: &[Entity]) -> Result<()> {
        if !parts.is_empty() {
            add!(self.step, "IFCRELAGGREGATES({},$,$,$,{whole},{})", id.child("parts"), List(parts));
        }
        Ok(())
    }
}
