//! Materials, quantities and attributes, each written once for all the elements that share it.

use std::io;

use indexmap::IndexMap;
use psm_model::{AttributeValue, StyleId, Terminal};
use rustc_hash::FxBuildHasher;

use super::classes::{Class, SPACE};
use super::step::{Entity, GlobalId, List, Real, Step, Text, add};

/// Elements that share something, with the first as their example.
struct ElementGroup<'a> {
    first: Terminal<'a>,
    id: GlobalId,
    elements: Vec<Entity>,
}

#[derive(Default)]
pub struct Properties<'a> {
    materials: IndexMap<&'a str, ElementGroup<'a>, FxBuildHasher>,
    quantities: IndexMap<(Entity, &'static Class), ElementGroup<'a>, FxBuildHasher>,
    attributes: IndexMap<StyleId, ElementGroup<'a>, FxBuildHasher>,
}

impl<'a> Properties<'a> {
    pub fn note(&mut self, terminal: Terminal<'a>, id: GlobalId, element: Entity, class: &'static Class, body: Entity) {
        let new = || ElementGroup { first: terminal, id, elements: Vec::new() };
        if let Some(material) = terminal.appearance().material.as_deref().filter(|_| *class != SPACE) {
            self.materials.entry(material).or_insert_with(new).elements.push(element);
        }
        self.quantities.entry((body, class)).or_insert_with(new).elements.push(element);
        self.attributes.entry(terminal.style()).or_insert_with(new).elements.push(element);
    }

    pub fn write(&self, step: &mut Step, segments: u32) -> io::Result<()> {
        for (name, ElementGroup { id, elements, .. }) in &self.materials {
            let material = add!(step, "IFCMATERIAL({},$,$)", Text::label(name));
            add!(step, "IFCRELASSOCIATESMATERIAL({},$,$,$,{},{material})", id.child("material"), List(elements));
        }
        for ((_, class), group) in &self.quantities {
            let shape = group.first.shape();
            let mut list = vec![add!(step, "IFCQUANTITYVOLUME('NetVolume',$,$,{},$)", Real(shape.volume()))];
            if **class == SPACE {
                list.push(add!(step, "IFCQUANTITYAREA('NetFloorArea',$,$,{},$)", Real(shape.plan_area(segments))));
                list.push(add!(step, "IFCQUANTITYLENGTH('Height',$,$,{},$)", Real(shape.world_bounds().size().y)));
            } else {
                list.push(add!(step, "IFCQUANTITYAREA('NetSurfaceArea',$,$,{},$)", Real(shape.area())));
            }
            let id = group.id.child("quantities");
            let set = add!(step, "IFCELEMENTQUANTITY({id},$,'{}',$,$,{})", class.quantity_set(), List(&list));
            define(step, id, set, group)?;
        }
        for group in self.attributes.values() {
            let mut list = Vec::new();
            for (name, value) in group.first.exported_attributes().into_iter().filter(|(name, _)| *name != "ifc") {
                list.push(add!(step, "IFCPROPERTYSINGLEVALUE({},$,{},$)", Text::label(name), typed(value)));
            }
            if !list.is_empty() {
                let id = group.id.child("attributes");
                let set = add!(step, "IFCPROPERTYSET({id},$,'psm_Attributes',$,{})", List(&list));
                define(step, id, set, group)?;
            }
        }
        Ok(())
    }
}

fn define(step: &mut Step, id: GlobalId, set: Entity, group: &ElementGroup) -> io::Result<Entity> {
    step.add(format_args!("IFCRELDEFINESBYPROPERTIES({},$,$,$,{},{set})", id.child("use"), List(&group.elements)))
}

fn typed(value: &AttributeValue) -> String {
    match value {
        AttributeValue::Number(number) => format!("IFCREAL({})", Real(*number)),
        AttributeValue::Boolean(truth) => format!("IFCBOOLEAN(.{}.)", if *truth { 'T' } else { 'F' }),
        AttributeValue::Text(text) => format!("IFCTEXT({})", Text(text)),
        AttributeValue::List(_) => format!("IFCTEXT({})", Text(&crate::attribute::to_json(value).to_string())),
    }
}
