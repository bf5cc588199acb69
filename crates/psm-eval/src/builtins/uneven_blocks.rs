//! The warning for a block that the limits of a `bsp` have left whole while the rest was cut small.

use psm_geometry::Number;
use psm_site::{Cuts, Division, Part, PartKind};
use psm_syntax::Diagnostic;

/// A block this many times as large as it should be has missed two rounds of cuts.
const MANY_TIMES: f64 = 4.0 - 1e-6;

pub fn oversized_block(site_area: f64, division: &Division, parts: &[Part]) -> Option<Diagnostic> {
    // A code asks for each block by itself.
    let Cuts::Adaptive(limits) = division.cuts else { return None };
    let blocks = parts.iter().filter(|part| part.kind == PartKind::Block);
    let mut blocks: Vec<_> = blocks.map(|block| (block.polygon.area(), &block.polygon)).collect();
    blocks.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let Some(((largest, block), others @ [_, ..])) = blocks.split_last() else { return None };
    let usual = others[others.len() / 2].0;
    // What the larger side of every cut comes to, and what `minArea` alone keeps whole.
    let larger = division.ratio.max(1.0 - division.ratio);
    let due = (site_area * libm::pow(larger, limits.depth as f64)).max(limits.min_area / (1.0 - larger));
    if *largest < MANY_TIMES * usual || *largest < 2.0 * due {
        return None;
    }
    let [area, times, east, north] =
        [*largest, largest / usual, block.centroid().x, block.centroid().y].map(|number| Number(number.round()));
    let message =
        format!("`bsp` leaves a block of {area} m² about {{{east}, {north}}}, {times} times as large as the usual one");
    let hint = "each cut through it would leave a part too small or too thin: lower minArea or minElongation, \
                    narrow the street, or change the ratio";
    Some(Diagnostic::warning(None, message).with_hint(hint))
}
