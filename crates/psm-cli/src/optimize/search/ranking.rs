//! Which runs are the best to breed from.

use super::score::{Score, bounds, dominates};

/// Positions in `scores`, the best first: the front, with its loneliest members first; the other feasible runs, by how
/// many beat them; and then the rest, by how far they miss. Of equal runs the last counts, so that a search can cross a
/// plateau.
pub fn ranked(scores: &[&Score]) -> Vec<usize> {
    let (feasible, mut infeasible): (Vec<_>, Vec<_>) =
        (0..scores.len()).rev().partition(|&at| scores[at].is_feasible());
    infeasible.sort_by(|&a, &b| scores[a].violation().total_cmp(&scores[b].violation()));
    let objectives = |at: usize| &scores[at].objectives[..];
    let beaten_by = |at: usize| {
        let others = feasible.iter().filter(|&&other| dominates(objectives(other), objectives(at))).count();
        let is_repeat = feasible.iter().any(|&other| other > at && objectives(other) == objectives(at));
        (is_repeat, others)
    };
    let mut counted: Vec<_> = feasible.iter().map(|&at| (beaten_by(at), at)).collect();
    counted.sort_by_key(|&(count, _)| count);
    let (front, beaten) = counted.split_at(counted.partition_point(|&(count, _)| count == (false, 0)));
    let points: Vec<_> = front.iter().map(|&(_, at)| objectives(at)).collect();
    let front = loneliest_first(&points).into_iter().map(|at| front[at].1);
    front.chain(beaten.iter().map(|&(_, at)| at)).chain(infeasible).collect()
}

/// What makes each objective span 1 among these points.
pub fn weights<'a>(points: impl IntoIterator<Item = &'a [f64]>) -> Vec<f64> {
    let (least, greatest) = bounds(points);
    least
        .iter()
        .zip(greatest)
        .map(|(least, greatest)| 1.0 / (greatest - least).max(1e-12 * least.abs()).max(1e-100))
        .collect()
}

/// Takes away the most crowded point again and again. A distance counts only the objectives in which the neighbour is
/// worse (shift-based density), so a point that barely beats its neighbours goes early, however far away it lies.
fn loneliest_first(points: &[&[f64]]) -> Vec<usize> {
    let weights = weights(points.iter().copied());
    let lead = |own: &[f64], other: &[f64]| {
        let gaps = own.iter().zip(other).zip(&weights).map(|((own, other), weight)| (other - own).max(0.0) * weight);
        gaps.map(|gap| gap * gap).sum::<f64>()
    };
    let leads: Vec<Vec<_>> = points.iter().map(|own| points.iter().map(|other| lead(own, other)).collect()).collect();
    let nearest = |own: usize, left: &[usize]| {
        let others = left.iter().copied().filter(|&other| other != own);
        others.min_by(|&a, &b| leads[own][a].total_cmp(&leads[own][b])).unwrap_or(own)
    };
    let mut left: Vec<_> = (0..points.len()).collect();
    let mut neighbours: Vec<_> = left.iter().map(|&own| nearest(own, &left)).collect();
    let mut order = Vec::new();
    loop {
        let room = |at: usize| leads[left[at]][neighbours[left[at]]];
        let Some(crowded) = (0..left.len()).min_by(|&a, &b| room(a).total_cmp(&room(b))) else { break };
        let gone = left.swap_remove(crowded);
        order.push(gone);
        for &own in &left {
            if neighbours[own] == gone {
                neighbours[own] = nearest(own, &left);
            }
        }
    }
    order.reverse();
    order
}
