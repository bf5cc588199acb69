//! How much memory is free. Linux grants any allocation, and ends the process when the memory is touched.

use sysinfo::System;

pub fn free_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    // A container gives up its cache of files before it runs out, so only what its processes hold counts.
    let contained = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    (system.total_memory() > 0).then(|| system.available_memory().min(contained) + system.free_swap())
}
