//! Joining lines end to end.

use glam::DVec2;
use rustc_hash::FxHashMap;

/// Lines of several points each, without the points at which they run straight on. One that closes ends where it starts.
/// If the segments are `directed`, each is run only from its start to its end.
pub fn chains(segments: &[[DVec2; 2]], directed: bool, tolerance: f64) -> Vec<Vec<DVec2>> {
    let mut welder = Welder { cell: 32.0 * tolerance, cells: FxHashMap::default(), points: Vec::new() };
    let links: Vec<_> =
        segments.iter().map(|ends| ends.map(|end| welder.number(end))).filter(|[from, to]| from != to).collect();
    let ways = links.iter().zip(0_u32..).flat_map(|(&[from, to], link)| {
        [(from, to, link), (to, from, link)].into_iter().take(if directed { 1 } else { 2 })
    });
    let mut ways: Vec<_> = ways.collect();
    ways.sort_unstable();
    let points = &welder.points;
    let from =
        |point: u32| &ways[ways.partition_point(|way| way.0 < point)..ways.partition_point(|way| way.0 <= point)];
    // Loose ends come first, so that no open line is begun in its middle.
    let loose = ways.chunk_by(|a, b| a.0 == b.0).filter(|ways| !directed && ways.len() % 2 == 1).map(|ways| &ways[0]);
    let (mut is_used, mut chains) = (vec![false; links.len()], Vec::new());
    for first in loose.chain(&ways) {
        let (mut chain, mut next) = (vec![], Some(first).filter(|way| !is_used[way.2 as usize]));
        chain.extend(next.map(|way| points[way.0 as usize]));
        while let Some(&(start, end, link)) = next {
            is_used[link as usize] = true;
            let (start, here) = (points[start as usize], points[end as usize]);
            push_corner(&mut chain, here, tolerance);
            // The sharpest turn to the left keeps areas apart that only touch at a corner.
            let turn = |way: &(u32, u32, u32)| {
                let (arriving, leaving) = (here - start, points[way.1 as usize] - here);
                if directed {
                    libm::atan2(arriving.perp_dot(leaving), arriving.dot(leaving))
                } else {
                    arriving.dot(leaving.normalize())
                }
            };
            let unused = from(end).iter().filter(|way| end != first.0 && !is_used[way.2 as usize]).take(8);
            next = unused.max_by(|a, b| turn(a).total_cmp(&turn(b)));
        }
        if let [start, second, .., before, end] = chain[..]
            && start == end
            && is_straight([before, start, second], tolerance)
        {
            chain.pop();
            chain[0] = before;
        }
        chains.extend((chain.len() > 1).then_some(chain));
    }
    chains
}

fn push_corner(chain: &mut Vec<DVec2>, point: DVec2, tolerance: f64) {
    if let [.., before, last] = chain[..]
        && is_straight([before, last, point], tolerance)
    {
        chain.pop();
    }
    chain.push(point);
}

fn is_straight([before, corner, after]: [DVec2; 3], tolerance: f64) -> bool {
    let (arriving, leaving) = (corner - before, after - corner);
    arriving.dot(leaving) > 0.0 && arriving.perp_dot(leaving).abs() <= tolerance * (after - before).length()
}

/// Gives one number to points that differ only by rounding.
struct Welder {
    cell: f64,
    cells: FxHashMap<[i64; 2], u32>,
    points: Vec<DVec2>,
}

impl Welder {
    fn number(&mut self, point: DVec2) -> u32 {
        let cell = |offset: [f64; 2]| (point / self.cell + DVec2::from(offset)).floor().to_array().map(|at| at as i64);
        let nearby = [[0.0; 2], [-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]];
        nearby.into_iter().find_map(|offset| self.cells.get(&cell(offset)).copied()).unwrap_or_else(|| {
            self.cells.insert(cell([0.0; 2]), self.points.len() as u32);
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }
}
