//! Schedules: the tables that a program asks for, of windows or of flats.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use psm_geometry::memory::{self, Need};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::{AttributeValue, Model, Sum, tenths_of_a_millimetre};

const UNITS: [(i32, &str); 3] = [(1, "m"), (2, "m²"), (3, "m³")];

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
        let unit = UNITS.into_iter().find(|(power, _)| Some(*power) == metres_to_the);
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
        self.schedule_tallies().map(|(name, tally)| tally.schedule(name)).collect()
    }

    pub(crate) fn schedule_tallies(&self) -> impl Iterator<Item = (&Arc<str>, ScheduleTally)> {
        let mut by_name = IndexMap::<&Arc<str>, Vec<&Listing>, FxBuildHasher>::default();
        self.listings.iter().for_each(|listing| by_name.entry(&listing.name).or_default().push(listing));
        by_name.into_iter().map(|(name, listings)| (name, ScheduleTally::of(&listings)))
    }
}

/// A schedule that can still be added to. Its columns go by their positions, in the order of first use.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ScheduleTally {
    columns: IndexMap<Arc<str>, Heading, FxBuildHasher>,
    /// By their rounded cells.
    rows: IndexMap<Cells, Row, FxBuildHasher>,
}

type Cells = Vec<(usize, AttributeValue)>;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Heading {
    metres_to_the: Option<i32>,
    is_sum: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Row {
    /// As its first member has them.
    cells: Cells,
    count: u64,
    sums: BTreeMap<usize, Sum>,
}

impl ScheduleTally {
    fn of(listings: &[&Listing]) -> ScheduleTally {
        let mut tally = ScheduleTally::default();
        let mut position = |column: &ScheduleColumn| {
            let metres_to_the = UNITS.into_iter().find(|(_, unit)| Some(*unit) == column.unit).map(|(power, _)| power);
            tally.add_column(&column.name, Heading { metres_to_the, is_sum: column.is_sum })
        };
        let positions: Vec<Vec<_>> =
            listings.iter().map(|one| one.columns.iter().map(|(column, _)| position(column)).collect()).collect();
        for (listing, positions) in listings.iter().zip(positions) {
            let columns = positions.into_iter().zip(listing.columns.iter().map(|(_, values)| values));
            let (sums, keys): (Vec<_>, Vec<_>) = columns.partition(|&(at, _)| tally.columns[at].is_sum);
            for member in 0..listing.members {
                let row = tally.row(keys.iter().map(|&(at, values)| (at, values[member].clone())).collect());
                row.count += 1;
                for &(at, values) in &sums {
                    values[member]
                        .as_number()
                        .into_iter()
                        .for_each(|amount| row.sums.entry(at).or_default().add(amount));
                }
            }
        }
        tally
    }

    /// Gives its position.
    fn add_column(&mut self, name: &Arc<str>, heading: Heading) -> usize {
        let entry = self.columns.entry(name.clone());
        let (position, known) = (entry.index(), entry.or_insert(heading));
        // What one call groups by cannot be added up for another.
        if known.is_sum && !heading.is_sum {
            *known = heading;
        }
        position
    }

    fn row(&mut self, mut cells: Cells) -> &mut Row {
        cells.sort_unstable_by_key(|&(at, _)| at);
        let key = cells.iter().map(|(at, value)| (*at, rounded(value))).collect();
        self.rows.entry(key).or_insert_with(|| Row { cells, ..Row::default() })
    }

    pub fn merge(&mut self, later: ScheduleTally) {
        let positions: Vec<_> = later.columns.iter().map(|(name, &heading)| self.add_column(name, heading)).collect();
        for Row { cells, count, sums } in later.rows.into_values() {
            let row = self.row(cells.into_iter().map(|(at, value)| (positions[at], value)).collect());
            row.count += count;
            sums.into_iter().for_each(|(at, sum)| row.sums.entry(positions[at]).or_default().merge(sum));
        }
    }

    pub fn schedule(&self, name: &Arc<str>) -> Schedule {
        let (sums, keys): (Vec<_>, Vec<_>) = (0..self.columns.len()).partition(|&at| self.columns[at].is_sum);
        let column = |&at: &usize| {
            let (name, heading) = self.columns.get_index(at)?;
            Some(ScheduleColumn::new(name, heading.metres_to_the, heading.is_sum))
        };
        let count = ScheduleColumn::new(Schedule::COUNT, None, true);
        let columns = keys.iter().filter_map(column).chain([count]).chain(sums.iter().filter_map(column)).collect();
        let cells = |row: &Row| {
            let sum = |at: &usize, among: f64| Some(AttributeValue::Number(row.sums.get(at)?.value() / among));
            // Where one site has added up what another groups by, only the mean of its members is left.
            let key = |at: &usize| match row.cells.iter().find(|(own, _)| own == at) {
                Some((_, value)) => Some(value.clone()),
                None => sum(at, row.count as f64),
            };
            let count = Some(AttributeValue::Number(row.count as f64));
            keys.iter().map(key).chain([count]).chain(sums.iter().map(|at| sum(at, 1.0))).collect()
        };
        Schedule { name: name.clone(), columns, rows: self.rows.values().map(cells).collect() }
    }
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
