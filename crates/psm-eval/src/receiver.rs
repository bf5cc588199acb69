//! Handing sites over as they finish, so that a run need not hold them all.

use std::ops::ControlFlow;

use psm_model::Model;

/// Takes the models of a run one by one: that of `before`, of each site, and of `after`.
pub trait Receiver: Sync {
    /// Is called on the thread that has derived the model, in any order. `site` is its position among the sites.
    fn receive(&self, model: Model, site: Option<usize>) -> Delivery<'_>;
}

/// What is left to do for one model. These are called in order, one at a time. A break cancels the run.
pub type Delivery<'a> = Box<dyn FnOnce() -> ControlFlow<()> + Send + 'a>;

/// The sites that one of several runs derives, by their positions among all.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Share {
    /// Ascending.
    pub own: Vec<usize>,
    /// These go through all stages but the last, for scenes to see. Nothing else of them is kept or told.
    pub around: Vec<usize>,
}

impl Share {
    /// All of them, in order.
    pub(crate) fn positions(&self) -> Vec<usize> {
        let mut all = [&self.own[..], &self.around].concat();
        all.sort_unstable();
        all
    }

    pub(crate) fn owns(&self, site: usize) -> bool {
        self.own.binary_search(&site).is_ok()
    }
}
