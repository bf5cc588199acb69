//! Materials, quantity sets and property sets, each written once for all the products that share it.

use std::io;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::step::{Entity, GlobalId, List, Step, Text, add};

/// A set of quantities or of properties, with the entity of each of its members.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Set {
    pub name: String,
    pub has_quantities: bool,
    pub members: Vec<String>,
}

/// The products that share something. Its ids come from that of the first.
struct Users {
    id: GlobalId,
    products: Vec<Entity>,
}

#[derive(Default)]
pub struct Definitions<'a> {
    materials: IndexMap<Vec<&'a str>, Users, FxBuildHasher>,
    sets: IndexMap<Set, Users, FxBuildHasher>,
}

impl<'a> Definitions<'a> {
    pub fn add_materials(&mut self, materials: Vec<&'a str>, product: Entity, id: GlobalId) {
        if !materials.is_empty() {
            self.materials.entry(materials).or_insert(Users { id, products: Vec::new() }).products.push(product);
        }
    }

    /// Gives numbers for [`Definitions::assign`]. `id` is that of a product that will have them.
    pub fn define(&mut self, sets: impl IntoIterator<Item = Set>, id: GlobalId) -> Vec<usize> {
        let number = |set| {
            let entry = self.sets.entry(set);
            let number = entry.index();
            entry.or_insert(Users { id, products: Vec::new() });
            number
        };
        sets.into_iter().filter(|set| !set.members.is_empty()).map(number).collect()
    }

    pub fn assign(&mut self, sets: &[usize], product: Entity) {
        sets.iter().for_each(|&set| self.sets[set].products.push(product));
    }

    pub fn add_sets(&mut self, sets: impl IntoIterator<Item = Set>, product: Entity, id: GlobalId) {
        let sets = self.define(sets, id);
        self.assign(&sets, product);
    }

    pub fn write(&self, step: &mut Step) -> io::Result<()> {
        let mut known = FxHashMap::<&str, Entity>::default();
        for (names, Users { id, products }) in &self.materials {
            let mut constituents = Vec::new();
            for name in names {
                if !known.contains_key(name) {
                    known.insert(name, add!(step, "IFCMATERIAL({},$,$)", Text::label(name)));
                }
                if names.len() > 1 {
                    constituents.push(add!(
                        step,
                        "IFCMATERIALCONSTITUENT({},$,{},$,$)",
                        Text::label(name),
                        known[name]
                    ));
                }
            }
            let material = match names[..] {
                [only] => known[only],
                _ => add!(
                    step,
                    "IFCMATERIALCONSTITUENTSET({},$,{})",
                    Text::label(&names.join(", ")),
                    List(&constituents)
                ),
            };
            add!(step, "IFCRELASSOCIATESMATERIAL({},$,$,$,{},{material})", id.child("material"), List(products));
        }
        for (set, Users { id, products }) in &self.sets {
            let members =
                set.members.iter().map(|member| step.add(format_args!("{member}"))).collect::<io::Result<Vec<_>>>()?;
            let (id, name, members) = (id.child(&set.name), Text(&set.name), List(&members));
            let set = match set.has_quantities {
                true => add!(step, "IFCELEMENTQUANTITY({id},$,{name},$,'BaseQuantities',{members})"),
                false => add!(step, "IFCPROPERTYSET({id},$,{name},$,{members})"),
            };
            add!(step, "IFCRELDEFINESBYPROPERTIES({},$,$,$,{},{set})", id.child("use"), List(products));
        }
        Ok(())
    }
}
