//! The areas that separate lines enclose.

use glam::DVec2;

use super::network::{Network, Segment, segment_tree};
use crate::sites::lines::{meeting, nearest_on, sides, signed_area};

pub struct Loop {
    pub ring: Vec<DVec2>,
    /// The positions of the paths that run along it, in rising order.
    pub paths: Vec<usize>,
    /// The earliest path that draws a stretch of it that no later path draws too.
    pub first_needed: usize,
}

/// Each smallest area within the paths. They may cross, overlap, repeat, dangle, and miss one another by up to `gap`.
pub fn loops(paths: &[&[DVec2]], gap: f64) -> Result<Vec<Loop>, String> {
    if paths.iter().copied().flatten().any(|point| !point.abs().cmplt(DVec2::splat(1e15)).all()) {
        return Err("it has a line that is too far out to be on Earth".into());
    }
    let weld = (gap / 1000.0).max(1e-12);
    let mut segments = Vec::new();
    for (path, points) in paths.iter().enumerate() {
        let pairs = points.windows(2).filter(|pair| pair[0] != pair[1]);
        segments.extend(pairs.map(|pair| Segment { ends: [pair[0], pair[1]], path }));
    }
    let mut network = Network::new(&segments, weld)?;
    let Bridges { segments: bridges, extended } = bridges(&network, gap);
    if !bridges.is_empty() {
        segments.extend(bridges);
        network = Network::new(&segments, weld)?;
    }

    // An end that was extended is no corner.
    let neighbours = network.neighbours();
    let mut is_corner = vec![true; network.points.len()];
    for node in extended.into_iter().filter_map(|end| network.node_at(end)) {
        is_corner[node] = neighbours[node].len() > 2;
    }
    let found = cycles(&network).into_iter().filter_map(|cycle| {
        let nodes = cycle.iter().map(|&half| tail(&network, half)).filter(|&node| is_corner[node]);
        let ring: Vec<_> = nodes.map(|node| network.points[node]).collect();
        // This leaves out the way round the outside, and the sliver between a line and its near copy.
        let perimeter: f64 = sides(&ring).map(|[from, to]| from.distance(to)).sum();
        (signed_area(&ring) > perimeter * gap / 4.0).then(|| {
            let mut paths: Vec<_> = cycle.iter().flat_map(|half| &network.paths[half / 2]).copied().collect();
            paths.sort_unstable();
            paths.dedup();
            let last_of = |half: &usize| network.paths[half / 2].iter().copied().max();
            Loop { ring, paths, first_needed: cycle.iter().filter_map(last_of).min().unwrap_or(0) }
        })
    });
    Ok(found.collect())
}

#[derive(Default)]
struct Bridges {
    segments: Vec<Segment>,
    extended: Vec<DVec2>,
}

/// Joins each loose end to the lines within `gap` of it.
fn bridges(network: &Network, gap: f64) -> Bridges {
    const MOST_NEAR_EDGES: usize = 16;
    let Network { points, edges, paths, .. } = network;
    let tree = segment_tree(edges.iter().map(|edge| edge.map(|node| points[node])));
    let mut neighbours = network.neighbours();
    let is_loose: Vec<_> = neighbours.iter().map(|around| around.len() == 1).collect();
    let directed = edges.iter().zip(paths).flat_map(|(&[a, b], paths)| [(a, b, paths[0]), (b, a, paths[0])]);

    let mut bridges = Bridges::default();
    for (before, end, path) in directed.filter(|&(_, end, _)| is_loose[end]) {
        let (own, tip) = ([points[before], points[end]], points[end]);
        let near = tree.nearest_neighbor_iter_with_distance_2(tip.into()).take(MOST_NEAR_EDGES);
        for (other, _) in near.take_while(|&(_, squared)| squared <= gap * gap * (1.0 + 1e-6)) {
            let nodes = edges[other.data];
            if joined_nearby(end, &neighbours, points, 2.0 * gap).iter().any(|node| nodes.contains(node)) {
                continue;
            }
            let line = nodes.map(|node| points[node]);
            let closer = nodes[usize::from(tip.distance(line[1]) < tip.distance(line[0]))];
            let is_at_node = tip.distance(points[closer]) <= 2.0 * gap;
            // Extending both lines to where they meet keeps their directions.
            let met = own[0] + (tip - own[0]) * meeting(own, line)[0];
            let way = if is_at_node && !is_loose[closer] {
                vec![tip, points[closer]]
            } else if met.distance(tip).max(met.distance(nearest_on(line, met))) <= 2.0 * gap && met.is_finite() {
                vec![tip, met, nearest_on(line, met)]
            } else {
                vec![tip, nearest_on(line, tip)]
            };
            let steps = way.windows(2).filter(|pair| pair[0] != pair[1]);
            bridges.segments.extend(steps.map(|pair| Segment { ends: [pair[0], pair[1]], path }));
            let corner = network.node_at(way[1]);
            bridges.extended.extend(way.iter().filter(|&&point| network.node_at(point) != corner));
            if is_at_node {
                neighbours[end].push(closer);
                neighbours[closer].push(end);
            }
        }
    }
    bridges
}

/// The nodes that can be reached from one without going further from it than `reach`.
fn joined_nearby(start: usize, neighbours: &[Vec<usize>], points: &[DVec2], reach: f64) -> Vec<usize> {
    const MOST: usize = 64;
    let (mut found, mut done) = (vec![start], 0);
    while done < found.len() && found.len() < MOST {
        for &next in neighbours[found[done]].iter().take(MOST) {
            if points[next].distance(points[start]) <= reach && !found.contains(&next) {
                found.push(next);
            }
        }
        done += 1;
    }
    found
}

/// Half-edge `2 * e` runs along edge `e`, and `2 * e + 1` runs back.
fn tail(network: &Network, half: usize) -> usize {
    network.edges[half / 2][half % 2]
}

/// The half-edges around each face, with the face on their left, parted wherever they pass a node twice.
fn cycles(network: &Network) -> Vec<Vec<usize>> {
    let heading = |half: usize| {
        let along = network.points[tail(network, half ^ 1)] - network.points[tail(network, half)];
        libm::atan2(along.y, along.x)
    };
    let mut leaving: Vec<_> =
        (0..2 * network.edges.len()).map(|half| (tail(network, half), heading(half), half)).collect();
    leaving.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut next = vec![None; leaving.len()];
    for fan in leaving.chunk_by(|a, b| a.0 == b.0) {
        for (clockwise, back) in fan.iter().zip(fan.iter().cycle().skip(1)) {
            next[back.2 ^ 1] = Some(clockwise.2);
        }
    }

    let (mut cycles, mut walk, mut left_at) = (Vec::new(), Vec::new(), vec![None; network.points.len()]);
    for mut half in 0..next.len() {
        while let Some(following) = next[half].take() {
            left_at[tail(network, half)] = Some(walk.len());
            walk.push(half);
            if let Some(start) = left_at[tail(network, following)] {
                let cycle = walk.split_off(start);
                cycle.iter().for_each(|&half| left_at[tail(network, half)] = None);
                cycles.push(cycle);
            }
            half = following;
        }
    }
    cycles
}
