//! Keeping the tags of edges and vertices through a boolean.

use crate::segment::nearest_on_segment;
use crate::spatial::AabbTree;
use crate::{Bounds, Mesh};

/// Tags what is left of the tagged edges and vertices of `source`, which are found by position.
pub(crate) fn transfer_tags(source: &Mesh, result: &mut Mesh, tolerance: f64) {
    if source.edge_tags.is_empty() && source.vertex_tags.is_empty() {
        return;
    }
    let edges: Vec<_> = result.all_edges().collect();
    let index = AabbTree::new(edges.iter().map(|edge| Bounds::of_points(edge.map(|end| result.point(end)))));
    let near = |ends| index.overlapping(Bounds::of_points(ends).grown(tolerance)).map(|at| edges[at]);
    for (tagged, tags) in &source.edge_tags {
        let ends = tagged.map(|end| source.point(end));
        for edge in near(ends) {
            if edge.iter().all(|&end| nearest_on_segment(result.point(end), ends).1 <= tolerance) {
                result.tag_edge(edge, tags);
            }
        }
    }
    for (&tagged, tags) in &source.vertex_tags {
        let place = source.point(tagged);
        for vertex in near([place; 2]).flatten() {
            if result.point(vertex).distance(place) <= tolerance {
                result.tag_vertex(vertex, tags);
            }
        }
    }
}
