//! How the wavefront is joined again where it passes through one point several times.

use glam::DVec2;

use super::wavefront::{ShortList, Wavefront};
use crate::planar::corners;

/// The edge on which the wavefront comes to a point, and the one on which it goes.
type Pass = [usize; 2];

pub(super) fn rejoined(wavefront: &Wavefront, mut passes: ShortList<Pass>, time: f64) -> ShortList<Pass> {
    if let Some(sectors) = (time <= wavefront.tolerance).then(|| open_sectors(wavefront, &passes)).flatten() {
        return sectors;
    }
    // A swept area lies between any two that come, so rounding cannot upset this order.
    let heading = |pass: &Pass| angle_of(wavefront.line_after(pass[0]).along);
    passes.sort_by(|a, b| heading(a).total_cmp(&heading(b)));
    corners(&passes).map(|[_, [_, going], [coming, _]]| [coming, going]).collect()
}

/// Rings that touch at the outset may face each other or lie back to back, as a hole does with the outline when
/// both move out. So each edge that goes is joined to the next on its left. `None` if rounding blurs their order.
fn open_sectors(wavefront: &Wavefront, passes: &[Pass]) -> Option<ShortList<Pass>> {
    let spoke = |edge: usize, is_going: bool| {
        let along = wavefront.line_after(edge).along;
        (angle_of(if is_going { along } else { -along }), is_going, edge)
    };
    let mut spokes: ShortList<_> =
        passes.iter().flat_map(|&[coming, going]| [spoke(coming, false), spoke(going, true)]).collect();
    spokes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let sectors = corners(&spokes).filter(|[_, (_, is_going, _), _]| *is_going);
    sectors.map(|[_, (.., going), (_, is_going, coming)]| (!is_going).then_some([coming, going])).collect()
}

fn angle_of(direction: DVec2) -> f64 {
    libm::atan2(direction.y, direction.x)
}
