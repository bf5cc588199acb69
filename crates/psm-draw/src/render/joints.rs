//! Which objects have no line between them. A key is worked out only for those that are seen to meet.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use indexmap::IndexSet;
use psm_model::Model;
use rustc_hash::FxBuildHasher;

use super::objects::Object;
use super::ray_scene::RayScene;
use crate::seams::{SeamKey, Seams};
use crate::spec::ExportSpec;

const UNKNOWN: u32 = 0;
const OUTLINED: u32 = 1;

pub struct Joints<'a> {
    model: &'a Model,
    objects: &'a [Object],
    seams: Seams<'a>,
    /// For each object. The numbers depend on the order of the threads, but not which of them are equal.
    numbers: Vec<AtomicU32>,
    keys: Mutex<IndexSet<SeamKey, FxBuildHasher>>,
}

impl<'a> Joints<'a> {
    pub fn new(export: &ExportSpec<'a>, scene: &'a RayScene) -> Self {
        let (model, objects, start) = (export.model, &scene.objects, if export.parts { OUTLINED } else { UNKNOWN });
        let numbers = objects.iter().map(|_| AtomicU32::new(start)).collect();
        Joints { model, objects, seams: Seams::new(model), numbers, keys: Mutex::default() }
    }

    /// For two objects whose surfaces run on into each other.
    #[inline]
    pub fn is_hidden(&self, one: u32, other: u32) -> bool {
        let number = self.number(one as usize);
        number != OUTLINED && number == self.number(other as usize)
    }

    #[inline]
    fn number(&self, object: usize) -> u32 {
        match self.numbers[object].load(Ordering::Relaxed) {
            UNKNOWN => self.learn(object),
            known => known,
        }
    }

    #[cold]
    fn learn(&self, object: usize) -> u32 {
        let key = self.seams.key(&self.model.terminal(self.objects[object].instance.terminal));
        let position = |key| self.keys.lock().unwrap_or_else(PoisonError::into_inner).insert_full(key).0 as u32;
        let number = key.map_or(OUTLINED, |key| OUTLINED + 1 + position(key));
        self.numbers[object].store(number, Ordering::Relaxed);
        number
    }
}
