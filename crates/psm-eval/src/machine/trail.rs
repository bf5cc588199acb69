//! The chain of rules that led to a mistake.

use psm_model::NodeId;

use super::Machine;
use crate::failure::{Cause, Failure};

const LONGEST_SHOWN: usize = 14;
const LONGEST_CYCLE: usize = 100;

impl Machine<'_> {
    /// Fills in the trail of a failure that happened at `node`, unless a deeper node has.
    #[cold]
    pub(super) fn traced(&self, mut failure: Failure, node: NodeId) -> Failure {
        let details = &mut *failure.0;
        if std::mem::replace(&mut details.is_traced, true) {
            return failure;
        }
        if let Some(cell) = details.stray_text.as_ref().and_then(|text| self.job.resources.cell_with(text)) {
            details.diagnostic.hint = Some(cell);
        }
        let mut names = self.names_down_to(node);
        names.extend(details.functions.iter().rev().map(|name| &**name));
        if let Some(cycle) = cycle(&names).filter(|_| details.cause == Cause::TooDeep) {
            details.diagnostic.message += &format!(": {} > {} goes round and round", cycle.join(" > "), cycle[0]);
        }
        details.diagnostic.trail = shortened(&names);
        failure
    }

    pub(super) fn trail(&self, node: NodeId) -> Vec<String> {
        shortened(&self.names_down_to(node))
    }

    fn names_down_to(&self, node: NodeId) -> Vec<&str> {
        let mut names: Vec<_> = self.model.ancestry(node).map(|node| self.model.name(node)).collect();
        names.pop();
        names.reverse();
        names
    }
}

/// The shortest run of names that the trail ends by repeating, from where it was first entered.
fn cycle<'n>(names: &'n [&'n str]) -> Option<&'n [&'n str]> {
    let tail = &names[names.len().saturating_sub(4 * LONGEST_CYCLE)..];
    let repeats = |period: &usize| tail.iter().zip(&tail[*period..]).all(|(earlier, later)| earlier == later);
    let period = (1..=LONGEST_CYCLE.min(tail.len() / 2)).find(repeats)?;
    let entry = (0..names.len() - period).rfind(|&at| names[at] != names[at + period]).map_or(0, |at| at + 1);
    Some(&names[entry..entry + period])
}

fn shortened(names: &[&str]) -> Vec<String> {
    let owned = |names: &[&str]| names.iter().map(|name| name.to_string()).collect::<Vec<_>>();
    if names.len() <= LONGEST_SHOWN {
        return owned(names);
    }
    let (first, last) = (&names[..4], &names[names.len() - 6..]);
    [owned(first), vec![format!("… {} more …", names.len() - 10)], owned(last)].concat()
}
