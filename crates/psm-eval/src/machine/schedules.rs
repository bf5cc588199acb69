//! Filling in the columns of a schedule.

use psm_model::{Schedule, ScheduleColumn};

use super::ir::Columns;
use super::{Here, Machine};
use crate::failure::{Failure, Located, Result};
use crate::value::{Value, with_capacity};

/// What `schedule` gives.
#[derive(Debug)]
pub struct Listing {
    /// Its number in the model. `shape { }` schedules nothing.
    pub number: Option<usize>,
    pub members: Vec<Value>,
}

impl<'a> Machine<'a> {
    pub(super) fn add_columns(&mut self, call: &'a Columns, here: &Here) -> Result<Value> {
        let schedule = self.value(&call.schedule, here)?;
        let Some(Listing { number, members }) = schedule.object() else { return Err(self.no_value_yet(call.span)) };
        for (column, expression, span) in &call.columns {
            let mut values = with_capacity(members.len());
            for member in members {
                let value = self.for_member(member, expression, *span, here)?;
                self.spend_on(&value, *span)?;
                values.push(value.to_attribute().at(*span)?);
            }
            if number.is_some_and(|number| !self.model.add_schedule_column(number, column.clone(), values)) {
                return Err(repeated(column).at(*span));
            }
        }
        Ok(schedule)
    }
}

fn repeated(column: &ScheduleColumn) -> Failure {
    let failure = Failure::new(format!("this schedule already has a column `{}`", column.name));
    failure.hint(if &*column.name == Schedule::COUNT { "every schedule counts its members" } else { "rename one" })
}
