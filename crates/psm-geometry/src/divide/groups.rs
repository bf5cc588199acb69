//! A split in which some runs of sizes repeat.

use std::ops::Range;

use super::Size;
use super::extent::Extent;
use super::layout::{Layout, fitting_count, totals, zero_pattern};
use crate::Result;
use crate::memory::{self, Need};

/// How a run of sizes is laid.
struct Run {
    slots: Range<usize>,
    fixed: f64,
    weight: f64,
    repetitions: f64,
    /// Of all the repetitions.
    length: f64,
}

impl Run {
    fn nominal(&self) -> f64 {
        self.fixed + self.weight
    }
}

impl Layout {
    /// `groups` are ranges of `sizes`, in order. With more than `most` pieces, they are only counted.
    pub fn split_with_groups(
        &mut self,
        extent: &Extent,
        sizes: &[Size],
        groups: &[Range<usize>],
        most: u64,
    ) -> Result<()> {
        let runs = fitted(extent, sizes, groups)?;
        let count: f64 = runs.iter().map(|run| run.repetitions * run.slots.len() as f64).sum();
        if count > most as f64 {
            self.count = count as u64;
            return Ok(());
        }
        drop(memory::reserve(count as usize, 2 * Layout::BYTES_PER_PART, Need::Shapes));
        let mut start = 0.0;
        for run in runs.iter().filter(|run| run.length > 0.0) {
            let (mut pattern, period) = (Layout::empty(), run.length / run.repetitions);
            pattern.fill(extent, &sizes[run.slots.clone()], run.weight, period - run.fixed)?;
            for cycle in 0..run.repetitions as u32 {
                let from = start + f64::from(cycle) * period;
                self.append(&pattern, from..from + period, run.slots.start as u32, cycle, extent.tolerance);
            }
            start += run.length;
        }
        self.end_split_at(start, extent);
        Ok(())
    }
}

/// The groups and the runs between them, in order.
fn fitted(extent: &Extent, sizes: &[Size], groups: &[Range<usize>]) -> Result<Vec<Run>> {
    totals(extent, sizes)?;
    let run = |slots: Range<usize>| {
        let (fixed, weight) = totals(extent, &sizes[slots.clone()])?;
        Ok(Run { slots, fixed, weight, repetitions: 1.0, length: fixed })
    };
    let starts = std::iter::once(0).chain(groups.iter().map(|group| group.end));
    let ends = groups.iter().map(|group| group.start).chain([sizes.len()]);
    let mut plain = starts.zip(ends).map(|(start, end)| run(start..end)).collect::<Result<Vec<_>>>()?;
    let mut groups = groups.iter().cloned().map(run).collect::<Result<Vec<_>>>()?;
    if groups.iter().any(|group| group.nominal() <= extent.tolerance) {
        return Err(zero_pattern(extent));
    }
    let sum = |runs: &[Run], measure: fn(&Run) -> f64| runs.iter().map(measure).sum::<f64>();

    // Several groups share the room by their nominal lengths. Those that stretch also take what the others leave.
    let room = (extent.length - sum(&plain, Run::nominal)).max(0.0);
    let (per_nominal, mut left) = (room / sum(&groups, Run::nominal), room);
    for group in groups.iter_mut().filter(|group| group.weight == 0.0) {
        group.repetitions = (per_nominal + extent.tolerance / group.fixed).floor();
        group.length = group.repetitions * group.fixed;
        left -= group.length;
    }
    let stretching = sum(&groups, |group| if group.weight > 0.0 { group.nominal() } else { 0.0 });
    for group in groups.iter_mut().filter(|group| group.weight > 0.0) {
        let length = left * group.nominal() / stretching;
        (group.repetitions, group.length) = match length > extent.tolerance {
            true => (fitting_count(&Extent { length, ..*extent }, group.fixed, group.weight), length),
            false => (0.0, 0.0),
        };
    }
    let spare = (extent.length - sum(&groups, |run| run.length) - sum(&plain, |run| run.fixed)).max(0.0);
    let weight = sum(&plain, |run| run.weight);
    plain.iter_mut().filter(|run| run.weight > 0.0).for_each(|run| run.length += spare * run.weight / weight);

    plain.append(&mut groups);
    plain.sort_by_key(|run| (run.slots.start, run.slots.end));
    Ok(plain)
}
