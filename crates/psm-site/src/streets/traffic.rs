//! Which streets carry most of the routes through the site.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use psm_geometry::connected_components;

use super::network::{Arm, Network};
use crate::path;

/// The main streets come to about this share of the network's length.
const MAIN_SHARE: f64 = 0.25;
/// Routes are followed from no more ways out than this, so that the work grows only with the network.
const MAX_ORIGINS: usize = 32;
/// The cosine of the sharpest turn by which one street goes on through a junction.
const GOES_ON: f64 = 0.85;

/// Whole streets are chosen, so that none changes its width at a junction. `detour` is the extra length that makes a
/// route about a third as likely.
pub(super) fn mark_main_streets(network: &mut Network, detour: f64) {
    let lengths: Vec<_> = network.stretches.iter().map(|stretch| path::length(&stretch.points)).collect();
    let on_roads = network.junctions.iter().filter(|junction| junction.meets_road).count() >= 2;
    let is_end = |at: usize| if on_roads { network.junctions[at].meets_road } else { network.junctions[at].is_way_out };
    let ends: Vec<_> = (0..network.junctions.len()).filter(|&at| is_end(at)).collect();
    let mut flows = vec![0.0; lengths.len()];
    for &origin in ends.iter().step_by(ends.len().div_ceil(MAX_ORIGINS).max(1)) {
        assign(network, &lengths, detour, origin, &ends, &mut flows);
    }

    let street_of = connected_components(lengths.len(), through_pairs(network));
    let mut streets = vec![(0.0, 0.0); lengths.len()];
    for (stretch, &street) in street_of.iter().enumerate() {
        let (travel, length) = &mut streets[street as usize];
        (*travel, *length) = (*travel + flows[stretch] * lengths[stretch], *length + lengths[stretch]);
    }
    let mut order: Vec<_> = (0..streets.len()).filter(|&street| streets[street].1 > 0.0).collect();
    order.sort_by_key(|&street| Reverse((streets[street].0 * 1e3).round() as u64));
    let (mut is_main, mut chosen, wanted) = (vec![false; streets.len()], 0.0, MAIN_SHARE * lengths.iter().sum::<f64>());
    for street in order {
        if chosen > 0.0 && chosen + streets[street].1 / 2.0 > wanted {
            break;
        }
        (is_main[street], chosen) = (true, chosen + streets[street].1);
    }
    network
        .stretches
        .iter_mut()
        .zip(street_of)
        .for_each(|(stretch, street)| stretch.is_main = is_main[street as usize]);
}

/// The pairs of stretches that go on from each other.
fn through_pairs(network: &Network) -> impl Iterator<Item = [u32; 2]> {
    let goes_on = |&(a, b): &(&Arm, &Arm)| network.heading(*a).dot(network.heading(*b)) <= -GOES_ON;
    let pairs = network.junctions.iter().flat_map(|junction| {
        junction.arms.iter().enumerate().flat_map(|(at, first)| junction.arms[..at].iter().map(move |b| (first, b)))
    });
    pairs.filter(goes_on).map(|(a, b)| [a.stretch as u32, b.stretch as u32])
}

/// Sends one traveller from `origin` to each of the `ends`, shared among the routes that are nearly the shortest.
/// This is Dial's assignment. In a grid, shortest routes alone would be picked by rounding.
fn assign(network: &Network, lengths: &[f64], detour: f64, origin: usize, ends: &[usize], flows: &mut [f64]) {
    let count = network.junctions.len();
    // The number of routes to each junction, weighted by their likelihood, is kept as its logarithm.
    let (mut distances, mut routes) = (vec![f64::INFINITY; count], vec![f64::NEG_INFINITY; count]);
    let (mut shares, mut order) = (vec![Vec::new(); count], Vec::new());
    let mut waiting = BinaryHeap::from([Reverse((0_f64.to_bits(), origin))]);
    while let Some(Reverse((bits, at))) = waiting.pop() {
        if distances[at].is_finite() {
            continue;
        }
        let mut ways_in = Vec::new();
        for &arm in &network.junctions[at].arms {
            let (other, length) = (network.beyond(arm), lengths[arm.stretch]);
            match distances[other].is_finite() {
                true => {
                    ways_in.push((arm, routes[other] - (distances[other] + length - f64::from_bits(bits)) / detour))
                }
                false => waiting.push(Reverse(((f64::from_bits(bits) + length).to_bits(), other))),
            }
        }
        let most = ways_in.iter().map(|way| way.1).reduce(f64::max).unwrap_or(0.0);
        let sum: f64 = ways_in.iter().map(|way| libm::exp(way.1 - most)).sum();
        (distances[at], routes[at]) = (f64::from_bits(bits), most + libm::log(sum.max(1.0)));
        shares[at] = ways_in.into_iter().map(|(arm, weight)| (arm, libm::exp(weight - routes[at]))).collect();
        order.push(at);
    }
    let mut arriving = vec![0.0; count];
    ends.iter().for_each(|&end| arriving[end] = 1.0);
    for at in order.into_iter().rev() {
        for &(arm, share) in &shares[at] {
            flows[arm.stretch] += arriving[at] * share;
            arriving[network.beyond(arm)] += arriving[at] * share;
        }
    }
}
