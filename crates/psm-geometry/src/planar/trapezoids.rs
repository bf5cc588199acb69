//! The trapezoidal decomposition: an area cut by a line from south to north at each of its corners.

use glam::DVec2;

use super::Polygon;

/// Each pair holds the value at its west wall and at its east wall.
pub(super) struct Trapezoid {
    pub x: [f64; 2],
    pub bottom: [f64; 2],
    pub top: [f64; 2],
    /// Those that share some of its east wall.
    pub onward: Vec<usize>,
}

/// An edge that is not upright, from west to east.
struct Span {
    ends: [DVec2; 2],
    is_bottom: bool,
}

impl Span {
    fn y_at(&self, x: f64) -> f64 {
        let [west, east] = self.ends;
        if x == east.x { east.y } else { west.y + (east.y - west.y) * ((x - west.x) / (east.x - west.x)) }
    }
}

/// In the order of their west walls. Corners within `tolerance` of one line count as on it.
pub(super) fn trapezoids(parts: &[Polygon], tolerance: f64) -> Vec<Trapezoid> {
    let mut walls: Vec<f64> = parts.iter().flat_map(Polygon::rings).flatten().map(|point| point.x).collect();
    walls.sort_by(f64::total_cmp);
    walls.dedup_by(|later, kept| *later - *kept <= tolerance);
    let snapped = |point: DVec2| point.with_x(walls[walls.partition_point(|&wall| wall <= point.x) - 1]);
    let edges = parts.iter().flat_map(Polygon::edges).map(|edge| edge.map(snapped));
    let span = |[from, to]: [DVec2; 2]| {
        (from.x != to.x)
            .then_some(Span { ends: if from.x < to.x { [from, to] } else { [to, from] }, is_bottom: from.x < to.x })
    };
    let mut spans: Vec<Span> = edges.filter_map(span).collect();
    spans.sort_by(|a, b| a.ends[0].x.total_cmp(&b.ends[0].x));

    let mut all: Vec<Trapezoid> = Vec::new();
    // For each span, the last trapezoid that lay on it, with the span above that.
    let mut lying_on: Vec<Option<(usize, usize)>> = vec![None; spans.len()];
    let (mut active, mut started, mut before) = (Vec::<(f64, usize)>::new(), 0, Vec::<usize>::new());
    for slab in walls.windows(2) {
        let (west, east) = (slab[0], slab[1]);
        active.retain(|&(_, span)| spans[span].ends[1].x > west);
        while spans.get(started).is_some_and(|span| span.ends[0].x <= west) {
            active.push((0.0, started));
            started += 1;
        }
        active.iter_mut().for_each(|(y, span)| *y = spans[*span].y_at(west) + spans[*span].y_at(east));
        active.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (first_new, mut current, mut winding, mut bottom) = (all.len(), Vec::new(), 0, 0);
        for &(_, span) in &active {
            winding += if spans[span].is_bottom { 1 } else { -1 };
            match (winding, spans[span].is_bottom) {
                (1, true) => bottom = span,
                (0, false) => {
                    let goes_on = lying_on[bottom].filter(|&(at, top)| top == span && all[at].x[1] == west);
                    let at = goes_on.map_or(all.len(), |(at, _)| at);
                    let [low, high] = [bottom, span].map(|span| &spans[span]);
                    if at == all.len() {
                        let (bottom, top) = ([low.y_at(west); 2], [high.y_at(west); 2]);
                        all.push(Trapezoid { x: [west; 2], bottom, top, onward: Vec::new() });
                    }
                    (all[at].x[1], all[at].bottom[1], all[at].top[1]) = (east, low.y_at(east), high.y_at(east));
                    lying_on[bottom] = Some((at, span));
                    current.push(at);
                }
                _ => {}
            }
        }
        before.retain(|&at| all[at].x[1] == west);
        link(&mut all, &before, first_new);
        before = current;
    }
    all
}

/// Joins those that have just ended to those from `first_new` on. Both run from south to north.
fn link(all: &mut [Trapezoid], ended: &[usize], first_new: usize) {
    let (old, new) = all.split_at_mut(first_new);
    for &at in ended {
        let (low, high) = (old[at].bottom[1], old[at].top[1]);
        let first = new.partition_point(|next| next.top[0] <= low);
        let count = new[first..].iter().take_while(|next| next.bottom[0] < high).count();
        old[at].onward.extend(first_new + first..first_new + first + count);
    }
}
