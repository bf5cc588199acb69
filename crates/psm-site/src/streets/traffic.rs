//! Which streets carry most of the routes through the site.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use psm_geometry::connected_components;

use super::network::{Arm, Network};
use crate::path;

/// The main streets come to about this share of the network's length.
const MAIN_SHARE: f64 = 0.25;
/// Routes are followed from no more places than this, so that the work grows only with the network.
const MAX_ORIGINS: usize = 100;
/// The cosine of the sharpest turn by which one street goes on through a junction.
const GOES_ON: f64 = 0.85;

/// Whole streets are chosen, so that none changes its width at a junction. `detour` is the extra length that makes a
/// route about a third as likely.
pub(super) fn mark_main_streets(network: &mut Network, detour: f64) {
    let lengths: Vec<_> = network.stretches.iter().map(|stretch| path::length(&stretch.points)).collect();
    let flows = flows(network, &lengths, detour);
    let street_of = connected_components(lengths.len(), through_pairs(network));
    let mut streets = vec![(0.0, 0.0); lengths.len()];
    for (stretch, &street) in street_of.iter().enumerate() {
        let (travel, length) = &mut streets[street as usize];
        (*travel, *length) = (*travel + flows[stretch] * lengths[stretch], *length + lengths[stretch]);
    }
    let mut order: Vec<_> = (0..streets.len()).filter(|&street| streets[street].1 > 0.0).collect();
    order.sort_by_key(|&street| Reverse((streets[street].0 * 1e3).round() as u64));
    // The main streets start from an existing road, if there is one.
    let meets_road = |street: usize| {
        let mut on_roads = network.junctions.iter().filter(|junction| junction.meets_road());
        on_roads.any(|junction| street_of[junction.arms[0].stretch] as usize == street)
    };
    if let Some(first) = order.iter().position(|&street| meets_road(street)) {
        order[..=first].rotate_right(1);
    }
    let (mut is_main, mut chosen, wanted) = (vec![false; streets.len()], 0.0, MAIN_SHARE * lengths.iter().sum::<f64>());
    for street in order {
        if chosen > 0.0 && chosen + streets[street].1 / 2.0 > wanted {
            break;
        }
        (is_main[street], chosen) = (true, chosen + streets[street].1);
    }
    for (stretch, street) in network.stretches.iter_mut().zip(street_of) {
        stretch.is_main = is_main[street as usize];
    }
}

/// The trips along each stretch. Where roads are known, they lead from one road to another, and from the nearest road
/// to each junction. Otherwise they start and end anywhere.
fn flows(network: &Network, lengths: &[f64], detour: f64) -> Vec<f64> {
    let (all, mut flows) = (0..network.junctions.len(), vec![0.0; lengths.len()]);
    let on_roads: Vec<_> = all.clone().filter(|&at| network.junctions[at].meets_road()).collect();
    let some =
        |places: &[usize]| Vec::from_iter(places.iter().copied().step_by(places.len().div_ceil(MAX_ORIGINS).max(1)));
    if on_roads.is_empty() {
        for origin in some(&Vec::from_iter(all.clone())) {
            assign(network, lengths, detour, &[origin], vec![1.0; all.len()], &mut flows);
        }
        return flows;
    }
    assign(network, lengths, detour, &on_roads, vec![1.0; all.len()], &mut flows);
    let origins = some(&on_roads);
    for &origin in &origins {
        // Between two ways out onto one road, that road is the through route.
        let is_other_road = |&&end: &&usize| {
            let [from, to] = [origin, end].map(|at| &network.junctions[at]);
            from.is_entry || to.is_entry || network.heading(from.arms[0]).dot(network.heading(to.arms[0])) < 0.5
        };
        let mut arriving = vec![0.0; all.len()];
        for &end in on_roads.iter().filter(is_other_road) {
            arriving[end] = 4.0 * all.len() as f64 / (origins.len() * on_roads.len()) as f64;
        }
        assign(network, lengths, detour, &[origin], arriving, &mut flows);
    }
    flows
}

/// The pairs of stretches that go on from each other.
fn through_pairs(network: &Network) -> impl Iterator<Item = [u32; 2]> {
    let goes_on = |&(a, b): &(&Arm, &Arm)| network.heading(*a).dot(network.heading(*b)) <= -GOES_ON;
    let pairs = network.junctions.iter().flat_map(|junction| {
        junction.arms.iter().enumerate().flat_map(|(at, first)| junction.arms[..at].iter().map(move |b| (first, b)))
    });
    pairs.filter(goes_on).map(|(a, b)| [a.stretch as u32, b.stretch as u32])
}

/// Shares the travellers `arriving` at each junction among the routes from the `origins` that are nearly the shortest.
/// This is Dial's assignment. In a grid, shortest routes alone would be picked by rounding.
fn assign(
    network: &Network,
    lengths: &[f64],
    detour: f64,
    origins: &[usize],
    mut arriving: Vec<f64>,
    flows: &mut [f64],
) {
    let count = network.junctions.len();
    // The number of routes to each junction, weighted by their likelihood, is kept as its logarithm.
    let (mut distances, mut routes) = (vec![f64::INFINITY; count], vec![f64::NEG_INFINITY; count]);
    let (mut shares, mut order) = (vec![Vec::new(); count], Vec::new());
    let mut waiting = BinaryHeap::from_iter(origins.iter().map(|&origin| Reverse((0_f64.to_bits(), origin))));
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
    for at in order.into_iter().rev() {
        for &(arm, share) in &shares[at] {
            flows[arm.stretch] += arriving[at] * share;
            arriving[network.beyond(arm)] += arriving[at] * share;
        }
    }
}
