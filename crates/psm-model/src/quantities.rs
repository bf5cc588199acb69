//! All that is counted in a model.

use psm_geometry::Result;

use crate::{ElementTotals, Elements, Model, Schedule, Summary, TerminalId};

/// The elements, the pieces and the schedules, in the order in which they are shown.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quantities {
    /// A row for each kind and type.
    pub elements: Vec<ElementTotals>,
    /// The terminals, by label and by material, and the reports.
    pub pieces: Summary,
    /// Those of the whole run, whichever terminals are counted.
    pub schedules: Vec<Schedule>,
}

impl Quantities {
    /// Of some of a model's terminals, and the elements that they are parts of. It fails if a body cannot be worked out.
    pub fn new(model: &Model, terminals: &[TerminalId], segments: u32) -> Result<Quantities> {
        Quantities::with_elements(model, terminals, &Elements::new(model, terminals, segments))
    }

    /// The same for a caller that has the elements of these terminals, so that openings and types are found once.
    pub fn with_elements(model: &Model, terminals: &[TerminalId], elements: &Elements) -> Result<Quantities> {
        let elements = elements.totals()?;
        Ok(Quantities { elements, pieces: Summary::new(model, terminals), schedules: model.schedules() })
    }
}
