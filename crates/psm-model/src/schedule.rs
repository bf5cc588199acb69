//! Schedules: the tables that a program asks for, of windows or of flats.

use std::sync::Arc;

use indexmap::IndexMap;
use psm_geometry::memory::{self, Need};
use rustc_hash::FxBuildHasher;

use crate::{AttributeValue, Model, Sum, tenths_of_a_millimetre};

/// A column of a schedule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScheduleColumn {
    /// Its heading.
    pub name: Arc<str>,
    /// `m`, `m²` or `m³`, if that is known.
    pub unit: Option<&'static str>,
    /// Whether the members of a row are added up in it. Otherwise they agree in it.
    pub is_sum: bool,
}

impl ScheduleColumn {
    /// The unit is metres to this power, if it is one of those that are known.
    pub fn new(name: &str, metres_to_the: Option<i32>, is_sum: bool) -> ScheduleColumn {
        let unit = [(1, "m"), (2, "m²"), (3, "m³")].into_iter().find(|(power, _)| Some(*power) == metres_to_the);
        ScheduleColumn { name: name.into(), unit: unit.map(|(_, unit)| unit), is_sum }
    }

    /// Its name, with its unit after it.
    pub fn heading(&self) -> String {
        self.unit.map_or_else(|| self.name.to_string(), |unit| format!("{} {unit}", self.name))
    }
}

/// All members that were scheduled under one name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Schedule {
    /// As the program gave it.
    pub name: Arc<str>,
    /// Those that members agree in, then [`Schedule::COUNT`], then the other sums.
    pub columns: Vec<ScheduleColumn>,
    /// In the order of first appearance. A cell is empty if its members were scheduled without that column.
    pub rows: Vec<Vec<Option<AttributeValue>>>,
}

impl Schedule {
    /// The name of the column that counts the members of a row.
    pub const COUNT: &str = "count";

    /// Missing unless the column is a sum.
    pub fn total(&self, column: usize) -> Option<f64> {
        let numbers = self.rows.iter().filter_map(|row| row[column].as_ref()?.as_number());
        self.columns[column].is_sum.then(|| Sum::of(numbers))
    }
}

/// One call of `schedule`, with a value for each member in each column.
#[derive(Clone, Debug)]
pub(crate) struct Listing {
    name: Arc<str>,
    members: usize,
    columns: Vec<(ScheduleColumn, Vec<AttributeValue>)>,
}

impl Model {
    /// Adds this many members to the schedule of this name, and gives a number for [`Model::add_schedule_column`].
    pub fn add_to_schedule(&mut self, name: Arc<str>, members: usize) -> usize {
        memory::grow(&mut self.listings, 1, Need::Values);
        self.listings.push(Listing { name, members, columns: Vec::new() });
        self.listings.len() - 1
    }

    /// Gives those members a value each. It is false, and does nothing, if they have a column of that name.
    pub fn add_schedule_column(&mut self, listing: usize, column: ScheduleColumn, values: Vec<AttributeValue>) -> bool {
        let columns = &mut self.listings[listing].columns;
        let is_new = &*column.name != Schedule::COUNT && columns.iter().all(|(own, _)| own.name != column.name);
        columns.extend(is_new.then_some((column, values)));
        is_new
    }

    /// In the order in which they were begun.
    pub fn schedules(&self) -> Vec<Schedule> {
        let mut by_name = IndexMap::<&Arc<str>, Vec<&Listing>, FxBuildHasher>::default();
        self.listings.iter().for_each(|listing| by_name.entry(&listing.name).or_default().push(listing));
        by_name.into_iter().map(|(name, listings)| tabulate(name, &listings)).collect()
    }
}

fn tabulate(name: &Arc<str>, listings: &[&Listing]) -> Schedule {
    let count = ScheduleColumn::new(Schedule::COUNT, None, true);
    let mut columns = IndexMap::<&str, &ScheduleColumn, FxBuildHasher>::from_iter([(Schedule::COUNT, &count)]);
    for (column, _) in listings.iter().flat_map(|listing| &listing.columns) {
        // What one call groups by cannot be added up for another.
        let known = columns.entry(&column.name).or_insert(column);
        *known = if known.is_sum && !column.is_sum { column } else { known };
    }
    columns.sort_by_cached_key(|_, column| column.is_sum);
    let keys = columns.values().filter(|column| !column.is_sum).count();

    let mut rows = IndexMap::<Vec<_>, (Vec<Option<AttributeValue>>, Vec<Option<Sum>>), FxBuildHasher>::default();
    for listing in listings {
        let mut values = vec![None; columns.len()];
        for (column, own) in &listing.columns {
            columns.get_index_of(&*column.name).into_iter().for_each(|at| values[at] = Some(own));
        }
        for member in 0..listing.members {
            let cells = || values[..keys].iter().map(|column| column.map(|column| &column[member]));
            let new_row = || (cells().map(Option::<&_>::cloned).collect(), vec![None; columns.len() - keys]);
            let (_, sums) = rows.entry(cells().map(|cell| cell.map(rounded)).collect()).or_insert_with(new_row);
            let amounts = values[keys + 1..].iter().map(|column| (*column)?[member].as_number());
            for (sum, amount) in sums.iter_mut().zip([Some(1.0)].into_iter().chain(amounts)) {
                amount.into_iter().for_each(|amount| sum.get_or_insert_default().add(amount));
            }
        }
    }
    let row = |(mut cells, sums): (Vec<_>, Vec<Option<Sum>>)| {
        cells.extend(sums.into_iter().map(|sum| sum.map(|sum| AttributeValue::Number(sum.value()))));
        cells
    };
    let columns = columns.into_values().cloned().collect();
    Schedule { name: name.clone(), columns, rows: rows.into_values().map(row).collect() }
}

/// Equal for values that make one row.
fn rounded(value: &AttributeValue) -> AttributeValue {
    match value {
        AttributeValue::Number(number) if number.abs() < 1e11 => {
            AttributeValue::Number(tenths_of_a_millimetre(*number) as f64 / 1e4)
        }
        AttributeValue::List(items) => AttributeValue::List(items.iter().map(rounded).collect()),
        other => other.clone(),
    }
}
