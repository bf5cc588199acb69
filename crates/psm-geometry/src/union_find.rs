//! Connected components of a graph, by union-find.

/// For each node below `count`, the lowest node that the edges connect it with.
pub fn connected_components(count: usize, edges: impl Iterator<Item = [u32; 2]>) -> Vec<u32> {
    let mut parents: Vec<u32> = (0..count as u32).collect();
    for edge in edges {
        let [a, b] = edge.map(|end| find_root(&mut parents, end));
        parents[a.max(b) as usize] = a.min(b);
    }
    (0..count as u32).map(|node| find_root(&mut parents, node)).collect()
}

/// Halves the path as it goes.
fn find_root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}
