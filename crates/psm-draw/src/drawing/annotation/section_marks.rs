//! Where the sections cut a plan.

use glam::{DVec2, DVec3};
use psm_geometry::in_plan;

use super::Annotator;
use super::labels::Label;
use crate::drawing::legend::{Entry, Swatch};
use crate::drawing::view::View;
use crate::page::{INK, Mark, Pen, Purpose, Text};

/// Millimetres of paper.
const LENGTH: f64 = 6.0;

/// A stroke that ends at a point, with an arrowhead there.
pub fn section_mark(end: DVec2, outward: DVec2, looking: DVec2) -> [Mark; 2] {
    let mut head = [end, end - outward * 3.0, end - outward * 1.5 + looking * 2.2];
    if psm_geometry::planar::signed_area(&head) < 0.0 {
        head.reverse();
    }
    [Pen::HEAVY.line([end - outward * LENGTH, end]), Mark::filled(head, INK, Purpose::Solid)]
}

impl Annotator<'_, '_> {
    /// At both ends, beyond the dimensions.
    pub(super) fn mark_sections(&mut self, set: &[View]) {
        let (low, high) = self.layout.area();
        let (min, max) = ((self.reach.0 - LENGTH - 2.0).max(low), (self.reach.1 + LENGTH + 2.0).min(high));
        for (section, letter, cut) in set.iter().filter_map(|view| Some((view, view.letter.as_ref()?, view.cut?))) {
            let [start, right, ahead] = [DVec3::ZERO, DVec3::X, DVec3::NEG_Z]
                .map(|way| self.place(in_plan(section.frame.to_world(way + DVec3::Z * cut))));
            let (along, looking) = ((right - start).normalize(), (ahead - start).normalize());
            let (to_min, to_max) = ((min - start) / along, (max - start) / along);
            let (enters, leaves) = (to_min.min(to_max).max_element(), to_min.max(to_max).min_element());
            for (end, outward) in [(start + along * enters, -along), (start + along * leaves, along)]
                .into_iter()
                .filter(|_| enters < leaves)
            {
                let label = Label::single(Text::new(letter, DVec2::ZERO, 3.5).bold());
                let beside = |reach: f64| label.at(end - outward * 1.5 + looking * reach, DVec2::X);
                let Some(label) = self.labels.place([4.8, -3.0].map(beside)) else { continue };
                self.labels.take_line(end - outward * LENGTH, end, 1.0);
                self.symbols.extend(section_mark(end, outward, looking).into_iter().chain(label.marks()));
                self.list(Entry::new(Swatch::Section, "Section, and its direction"));
            }
        }
    }
}
