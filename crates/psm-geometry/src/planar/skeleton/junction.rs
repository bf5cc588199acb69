//! How the front is joined again where it passes through one place several times.

use glam::DVec2;

use super::front::{Few, Front};
use crate::planar::corners;

/// The stretch on which the front comes to a place, and the one on which it goes.
type Pass = [usize; 2];

pub(super) fn rejoined(front: &Front, mut passes: Few<Pass>, time: f64) -> Few<Pass> {
    if let Some(sectors) = (time <= front.tolerance).then(|| round_open_sectors(front, &passes)).flatten() {
        return sectors;
    }
    // Swept ground lies between any two that come, so rounding cannot upset this order.
    let heading = |pass: &Pass| angle_of(front.line_after(pass[0]).along);
    passes.sort_by(|a, b| heading(a).total_cmp(&heading(b)));
    corners(&passes).map(|[_, [_, going], [coming, _]]| [coming, going]).collect()
}

/// Rings that touch at the outset may face each other or lie back to back, as a hole does with the outline when
/// both move out. So each stretch that goes is joined to the next on its left. `None` if rounding blurs their order.
fn round_open_sectors(front: &Front, passes: &[Pass]) -> Option<Few<Pass>> {
    let spoke = |stretch: usize, is_going: bool| {
        let along = front.line_after(stretch).along;
        (angle_of(if is_going { along } else { -along }), is_going, stretch)
    };
    let mut spokes: Few<_> =
        passes.iter().flat_map(|&[coming, going]| [spoke(coming, false), spoke(going, true)]).collect();
    spokes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let sectors = corners(&spokes).filter(|[_, (_, is_going, _), _]| *is_going);
    sectors.map(|[_, (.., going), (_, is_going, coming)]| (!is_going).then_some([coming, going])).collect()
}

fn angle_of(way: DVec2) -> f64 {
    libm::atan2(way.y, way.x)
}
