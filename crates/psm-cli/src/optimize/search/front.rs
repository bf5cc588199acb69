//! The Pareto front of any number of points, without comparing every pair.

use super::score::{bounds, dominates};

const LEAF_SIZE: usize = 8;

/// For each point, whether no other dominates it.
pub fn is_on_front(points: &[&[f64]]) -> Vec<bool> {
    let mut sorted = points.to_vec();
    let tree = KdTree::new(&mut sorted, 0);
    points.iter().map(|point| !tree.dominates(point)).collect()
}

struct KdTree<'a> {
    /// Of the box round its points. If that does not dominate a point, none of them does.
    best_corner: Vec<f64>,
    content: Content<'a>,
}

enum Content<'a> {
    Points(&'a [&'a [f64]]),
    Halves(Box<[KdTree<'a>; 2]>),
}

impl<'a> KdTree<'a> {
    fn new(points: &'a mut [&'a [f64]], depth: usize) -> Self {
        let best_corner = bounds(points.iter().copied()).0;
        if points.len() <= LEAF_SIZE {
            return KdTree { best_corner, content: Content::Points(points) };
        }
        let (axis, middle) = (depth % best_corner.len(), points.len() / 2);
        points.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis]));
        let halves = <[_; 2]>::from(points.split_at_mut(middle)).map(|half| KdTree::new(half, depth + 1));
        KdTree { best_corner, content: Content::Halves(halves.into()) }
    }

    fn dominates(&self, point: &[f64]) -> bool {
        dominates(&self.best_corner, point)
            && match &self.content {
                Content::Points(points) => points.iter().any(|own| dominates(own, point)),
                Content::Halves(halves) => halves.iter().any(|half| half.dominates(point)),
            }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_tree_finds_what_comparing_every_pair_does() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        // Few levels make many ties.
        for (objectives, levels, count) in
            [(1, 9, 200), (2, 12, 300), (2, 999, 300), (3, 20, 500), (5, 4, 400), (2, 2, 0)]
        {
            let mut point = || (0..objectives).map(|_| f64::from(random.random_range(0..levels))).collect::<Vec<_>>();
            let points: Vec<_> = (0..count).map(|_| point()).collect();
            let points: Vec<_> = points.iter().map(Vec::as_slice).collect();
            let plain = points.iter().map(|point| !points.iter().any(|other| dominates(other, point)));
            assert_eq!(is_on_front(&points), plain.collect::<Vec<_>>());
        }
    }
}
