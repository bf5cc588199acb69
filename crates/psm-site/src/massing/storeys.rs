//! Sharing a floor area among buildings, in whole storeys.

/// The storeys of buildings with these footprints: at most `limit`, and together at most `floor_area`. They differ by
/// at most one, and the earlier buildings are the first to get the storey more.
pub(super) fn share_storeys(footprints: &[f64], floor_area: f64, limit: usize) -> Vec<usize> {
    // Rounding must not cost a storey that fits exactly.
    let floor_area = floor_area * (1.0 + 1e-12);
    let ground: f64 = footprints.iter().sum();
    let all_have = ((floor_area / ground) as usize).min(limit);
    let mut left = floor_area - all_have as f64 * ground;
    let storeys = footprints.iter().map(|&footprint| {
        let is_raised = all_have < limit && footprint <= left;
        left -= if is_raised { footprint } else { 0.0 };
        all_have + usize::from(is_raised)
    });
    storeys.collect()
}
