//! The products: one for each element, with its openings, and one for each terminal that is a part of none.

use glam::DVec3;
use psm_draw::palette::FinishKey;
use psm_geometry::{BooleanOp, Form, Operands, Shape};
use psm_import::Result;
use psm_model::{Element, ElementKind, Kind, Terminal, Trimmed};

use super::classes::Class;
use super::extrusion::extrusions;
use super::geometry::Placement;
use super::step::{Entity, GlobalId, List, Real, Text, add};
use super::{Writer, is_in_marked_building, properties, quantities};

impl<'a> Writer<'a, '_> {
    /// `whole` is the class of the element that it is written as a part of.
    pub fn terminal(
        &mut self,
        terminal: Terminal<'a>,
        within: Placement,
        whole: Option<Class>,
    ) -> Result<(Entity, Class)> {
        let (chosen, id) = (Class::chosen_for(&terminal)?, self.ids.of_terminal(terminal));
        let class = whole.map_or(chosen.unwrap_or(Class::PROXY), |whole| whole.of_part(chosen));
        let (step, segments) = (&mut self.step, self.export.segments);
        let is_marked = whole.is_some() || is_in_marked_building(&terminal);
        let measure = || quantities::of_terminal(class, &terminal.shape(), is_marked, segments);
        let (placement, shape, measures) = if class == Class::SPACE {
            // The standard lets no space share its body.
            let placement = self.geometry.place(step, terminal.shape().frame.unmirrored(), within)?;
            let solid = (placement.localise(terminal.shape()), Some(FinishKey::new(&terminal, Kind::Void)));
            let body = self.geometry.body(step, &[solid])?;
            (placement, self.geometry.shape(step, body)?, &self.definitions.define(measure(), id))
        } else {
            let (placement, map) = self.geometry.share(step, &terminal, within)?;
            let measures =
                self.measures.entry((map, class, is_marked)).or_insert_with(|| self.definitions.define(measure(), id));
            (placement, self.geometry.mapped_shape(step, map)?, &*measures)
        };
        let (label, path, rest) = (Text::label(terminal.label()), terminal.path(), class.unset_after(0));
        let product =
            add!(step, "{}({id},$,{label},{},$,{},{shape}{rest})", class.entity(), Text(&path), placement.entity);
        self.definitions.assign(measures, product);
        let define = || self.definitions.define(properties::sets(None, &terminal.exported_attributes()), id);
        let attributes = self.attributes.entry(terminal.style()).or_insert_with(define);
        self.definitions.assign(attributes, product);
        let material = terminal.appearance().material.as_deref().filter(|_| class != Class::SPACE);
        self.definitions.add_materials(Vec::from_iter(material), product, id);
        if class == Class::SPACE {
            self.add_to_zone(terminal.element(), product);
        }
        Ok((product, class))
    }

    pub fn element(&mut self, element: Element<'a>, within: Placement) -> Result<(Entity, Class)> {
        let (elements, class, id) = (self.elements, Class(element.kind()), self.ids.of_element(element));
        let foot = element.frame().moved_to(DVec3::NEG_Y * element.marking().shape.size().y / 2.0);
        let placement = self.geometry.place(&mut self.step, foot, within)?;
        let (trimmed, materials) = (elements.trimmed(element)?, element.materials());
        let (shape, map, holes) = if element.has_body() {
            let (solid, holes) = self.solid_and_holes(element, &trimmed);
            let solid = self.fitted_to_holes(element, solid, holes);
            let is_chief =
                |part: &Terminal| part.appearance().material.as_deref() == materials.first().map(|(name, _)| *name);
            let chief =
                element.parts().filter(|part| part.whole().is_some()).find(|part| part.is_void() || is_chief(part));
            let finish = chief.map(|part| FinishKey::new(&part, part.kind()));
            let body = self.geometry.body(&mut self.step, &[(placement.localise(solid), finish)])?;
            (Some(self.geometry.shape(&mut self.step, body)?), None, holes)
        } else {
            let map = self.map_of_parts(element, placement)?;
            (map.map(|map| self.geometry.mapped_shape(&mut self.step, map)).transpose()?, map, &[][..])
        };
        let product = self.product(element, id, placement, shape)?;

        let body = elements.without_openings(element, &trimmed)?;
        self.definitions.add_sets(quantities::of_element(elements, element, &body, self.export.segments), product, id);
        self.add_attributes(element, product, id);
        if class == Class::SPACE {
            self.add_to_zone(Some(element), product);
        } else {
            self.definitions.add_materials(materials.into_iter().map(|(name, _)| name).collect(), product, id);
        }
        if !elements.type_name(element).is_empty() {
            self.types.entry((class, elements.type_name(element))).or_default().push((product, map));
        }
        self.products.insert(element.id(), product);
        for opening in elements.openings(element).filter(|_| element.kind().has_openings()) {
            self.opening(opening, element, (product, placement))?;
        }
        for (number, hole) in holes.iter().enumerate() {
            self.void(hole, "cut", id.child(&format!("cut {number}")), (product, placement))?;
        }
        if self.export.parts && element.kind().is_built() {
            let parts = Vec::from_iter(element.solids().filter(|part| self.ids.has(*part)));
            let parts = parts.into_iter().map(|part| Ok(self.terminal(part, placement, Some(class))?.0));
            let parts = parts.collect::<Result<Vec<_>>>()?;
            self.aggregate(id, product, &parts)?;
        }
        Ok((product, class))
    }

    fn product(
        &mut self,
        element: Element<'a>,
        id: GlobalId,
        placement: Placement,
        shape: Option<Entity>,
    ) -> Result<Entity> {
        let (class, designation) = (Class(element.kind()), self.elements.designation(element));
        let (given, path) = (&element.marking().name, self.export.model.path(element.marking().node));
        let rest = match element.kind() {
            ElementKind::Space => format!(",{},.ELEMENT.,$,$", Text::label(element.title())),
            ElementKind::Door | ElementKind::Window => {
                let size = self.elements.dimensions(element);
                let [height, width] = [size.height, size.length].map(|length| match psm_draw::text::rounded(length) {
                    length if length > 0.0 => Real(length).to_string(),
                    _ => "$".into(),
                });
                format!(",{},{height},{width}{}", Text(&designation), class.unset_after(3))
            }
            _ => format!(",{}{}", Text(&designation), class.unset_after(1)),
        };
        let name = Text::label(if given.is_empty() { &designation } else { given });
        let shape = shape.map_or("$".into(), |shape| shape.to_string());
        Ok(add!(self.step, "{}({id},$,{name},{},$,{},{shape}{rest})", class.entity(), Text(&path), placement.entity))
    }

    /// What a cut has taken is written as openings, if the body stays an upright extrusion only that way.
    fn solid_and_holes<'t>(&self, element: Element<'a>, trimmed: &'t Trimmed) -> (&'t Shape, &'t [Shape])
    where
        'a: 't,
    {
        let (marked, segments) = (&element.marking().shape, self.export.segments);
        let is_upright = |shape: &Shape| {
            extrusions(shape, segments)
                .is_some_and(|parts| parts[0].frame.axes.y_axis.dot(marked.frame.axes.y_axis) > 0.999)
        };
        let keeps_holes = element.kind().is_built() && !trimmed.holes.is_empty() && !is_upright(&trimmed.shape);
        if keeps_holes && is_upright(marked) { (marked, &trimmed.holes) } else { (&trimmed.shape, &[]) }
    }

    /// A hole that a boolean has made is flush with the facets of a round wall. True arcs would leave a skin over it.
    fn fitted_to_holes(&self, element: Element<'a>, solid: &Shape, holes: &[Shape]) -> Shape {
        let openings = self.elements.openings(element).map(|opening| &opening.marking().shape);
        let has_facets = holes.iter().chain(openings).any(|hole| matches!(hole.form, Form::Mesh(_) | Form::Prism(_)));
        if has_facets && matches!(solid.form, Form::Cylindrical(_)) {
            Shape::from_mesh(solid.frame, solid.to_mesh(self.export.segments))
        } else {
            solid.clone()
        }
    }

    /// The same for all elements that are alike. Missing if it has no solid part.
    fn map_of_parts(&mut self, element: Element<'a>, placement: Placement) -> Result<Option<Entity>> {
        let first = self.elements.first_alike(element).id();
        if let Some(&known) = self.maps.get(&first) {
            return Ok(known);
        }
        let solid = |part: Terminal| (placement.localise(part.shape()), Some(FinishKey::new(&part, Kind::Solid)));
        let solids: Vec<_> = element.solids().map(solid).collect();
        let body = (!solids.is_empty()).then(|| self.geometry.body(&mut self.step, &solids)).transpose()?;
        let map = body.map(|body| self.geometry.map(&mut self.step, body)).transpose()?;
        Ok(*self.maps.entry(first).or_insert(map))
    }

    /// A door or window that overlaps several walls fills the opening in the first.
    fn opening(&mut self, opening: Element<'a>, host: Element<'a>, written: (Entity, Placement)) -> Result<()> {
        let (id, shape) =
            (self.ids.of_element(host).child(&self.ids.of_element(opening).to_string()), &opening.marking().shape);
        let (given, designation) = (&opening.marking().name, self.elements.designation(opening));
        let name = match opening.kind() {
            ElementKind::Opening if !given.is_empty() => given.to_string(),
            ElementKind::Opening => designation,
            _ if self.elements.contains(opening.id()) => format!("opening for {designation}"),
            _ => "opening".into(),
        };
        let entity = self.void(shape, &name, id, written)?;
        let hole = Operands::new(vec![host.marking().shape.clone()], self.export.segments).apply(
            shape,
            BooleanOp::Intersect,
            None,
        )?;
        let measures = quantities::of_opening(self.elements.dimensions(opening), hole.as_ref().unwrap_or(shape));
        self.definitions.add_sets([measures], entity, id);
        if opening.kind() == ElementKind::Opening {
            self.add_attributes(opening, entity, id);
        } else {
            self.fillings.entry(opening.id()).or_insert((entity, id));
            if self.elements.hosts(opening).next().is_some_and(|first| first.id() == host.id()) {
                self.fillings.insert(opening.id(), (entity, id));
            }
        }
        Ok(())
    }

    fn void(&mut self, shape: &Shape, name: &str, id: GlobalId, (host, within): (Entity, Placement)) -> Result<Entity> {
        let step = &mut self.step;
        let placement = self.geometry.place(step, shape.frame.unmirrored(), within)?;
        let body = self.geometry.body(step, &[(placement.localise(shape.clone()), None)])?;
        let (shape, name) = (self.geometry.shape(step, body)?, Text::label(name));
        let opening = add!(step, "IFCOPENINGELEMENT({id},$,{name},$,$,{},{shape},$,.OPENING.)", placement.entity);
        add!(step, "IFCRELVOIDSELEMENT({},$,$,$,{host},{opening})", id.child("voids"));
        Ok(opening)
    }

    pub fn add_attributes(&mut self, element: Element, product: Entity, id: GlobalId) {
        let names = &self.export.model.names;
        let attributes: Vec<_> =
            element.attributes().into_iter().map(|(name, value)| (names.text(name), value)).collect();
        self.definitions.add_sets(properties::sets(Some(Class(element.kind())), &attributes), product, id);
    }

    fn add_to_zone(&mut self, within: Option<Element>, product: Entity) {
        if let Some(zone) = within.and_then(|element| element.enclosing(ElementKind::Zone)) {
            self.zones.entry(zone.id()).or_default().push(product);
        }
    }

    /// What refers to products, once they are all there: fillings, types and zones.
    pub fn relations(&mut self, project: GlobalId) -> Result<()> {
        for (filling, (opening, id)) in &self.fillings {
            if let Some(product) = self.products.get(filling) {
                add!(self.step, "IFCRELFILLSELEMENT({},$,$,$,{opening},{product})", id.child("fills"));
            }
        }
        for ((class, name), uses) in &self.types {
            let Some(rest) = class.rest_of_type() else { continue };
            let (id, products) =
                (project.child(&format!("{}Type/{name}", class.stem())), uses.iter().map(|(product, _)| product));
            let shared = uses[0].1.filter(|_| uses.iter().all(|(_, map)| *map == uses[0].1));
            let maps = shared.map_or("$".into(), |map| format!("({map})"));
            let ty = add!(self.step, "{}TYPE({id},$,{},$,$,$,{maps},$,${rest})", class.entity(), Text::label(name));
            add!(self.step, "IFCRELDEFINESBYTYPE({},$,$,$,{},{ty})", id.child("use"), List(products));
        }
        // Inner zones first, since they are members of the outer.
        let zones: Vec<_> = self.elements.iter().filter(|element| element.kind() == ElementKind::Zone).collect();
        for zone in zones.into_iter().rev() {
            let (id, marking, designation) =
                (self.ids.of_element(zone), zone.marking(), self.elements.designation(zone));
            let name = Text::label(if marking.name.is_empty() { &designation } else { &marking.name });
            let ty =
                if marking.type_name.is_empty() { "$".into() } else { Text::label(&marking.type_name).to_string() };
            let entity = add!(self.step, "IFCZONE({id},$,{name},$,{ty},$)");
            if let Some(members) = self.zones.get(&zone.id()) {
                add!(self.step, "IFCRELASSIGNSTOGROUP({},$,$,$,{},$,{entity})", id.child("members"), List(members));
            }
            self.add_attributes(zone, entity, id);
            self.add_to_zone(zone.parent(), entity);
        }
        Ok(())
    }
}
