//! Adding to a report. Sums round by their order, so a fork holds its numbers back until its turn.

use std::sync::Arc;

use psm_geometry::memory::{self, Need};

use super::Machine;
use crate::failure::{Failure, Result};

const MAX_PENDING: usize = 1 << 16;
/// So small a number cannot be the one that makes a total overflow, which must be told at its own place.
const LARGEST_PENDING: f64 = 1e100;

impl Machine<'_> {
    pub fn report(&mut self, name: &Arc<str>, number: f64) -> Result<()> {
        if self.forking.is_fork && number.abs() <= LARGEST_PENDING && self.pending_reports.len() < MAX_PENDING {
            self.pending_reports.push((name.clone(), number));
            return Ok(());
        }
        self.needs_order()?;
        memory::claim(name.len(), Need::Text);
        let name = self.model.names.intern(name);
        self.model.report(name, number);
        if self.model.reported(name).is_some_and(|report| !report.sum.value().is_finite()) {
            return Err(Failure::new("the total of this report is too large to be a finite number"));
        }
        Ok(())
    }
}
