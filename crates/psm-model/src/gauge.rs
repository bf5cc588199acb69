//! Measuring terminals one after another. Neighbours mostly differ only in their place, and are measured once.

use glam::DVec3;
use psm_geometry::{Bounds, Measures, Shape};

use crate::Terminal;
use crate::packed::{Packed, Templates};
use crate::terminal::Stored;

pub(crate) struct Gauge<'a> {
    templates: &'a Templates,
    last: Option<&'a Packed>,
    /// Of the last shape; if that is packed, with the bounds taken from its centre.
    measures: Measures,
}

impl<'a> Gauge<'a> {
    pub fn new(templates: &'a Templates) -> Self {
        Gauge { templates, last: None, measures: Shape::EMPTY.measures() }
    }

    #[inline(always)]
    pub fn measure(&mut self, terminal: &Terminal<'a>) -> Measures {
        let centre = match terminal.stored() {
            Stored::Packed(packed) => {
                if !self.last.replace(packed).is_some_and(|last| last.differs_only_in_place(packed)) {
                    self.measures = self.templates.measures(packed);
                }
                packed.centre
            }
            Stored::Whole(shape) => {
                (self.last, self.measures) = (None, shape.measures());
                DVec3::ZERO
            }
        };
        let Bounds { min, max } = self.measures.bounds;
        Measures { bounds: Bounds { min: min + centre, max: max + centre }, ..self.measures }
    }
}
