//! From the current sheet to a site, and from the polygons that it is divided into back to sheets.

use std::sync::Arc;

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_geometry::{Shape, Tags, in_plan};
use psm_site::{EdgeIndex, Site};

use super::declare::Context;
use crate::failure::{Failure, Result};

const STREET: &str = "street";

pub fn subject_as_site(context: &mut Context, operation: &str) -> Result<Arc<Site>> {
    let subject = context.subject;
    if !subject.is_level_sheet() {
        return Err(Failure::new(format!("`{operation}` needs a level sheet, but this is a {}", subject.type_name()))
            .hint("draw one with I(\"rect\", …) or I(\"polygon\", …), or give one with --site"));
    }
    context.site_of(subject.clone())
}

/// Makes the pieces of the current sheet, which keep its height, its tags and those of its edges.
pub struct SitePieces<'a> {
    ground: &'a Shape,
    tagged: Vec<([DVec2; 2], Tags)>,
    index: EdgeIndex,
    street: Tags,
}

impl<'a> SitePieces<'a> {
    pub fn new(ground: &'a Shape, segments: u32) -> SitePieces<'a> {
        let mesh = ground.to_mesh(segments).out_of(&ground.frame);
        let tagged = mesh.edge_tags.iter().map(|(edge, tags)| (edge.map(|end| in_plan(mesh.point(end))), tags.clone()));
        let tagged: Vec<_> = tagged.collect();
        let index = EdgeIndex::new(tagged.iter().map(|(edge, _)| *edge));
        SitePieces { ground, tagged, index, street: Tags::one(STREET) }
    }

    /// The edges of the sheet that are tagged `street`.
    pub fn street_edges(&self) -> Vec<[DVec2; 2]> {
        self.tagged.iter().filter(|(_, tags)| tags.contains(STREET)).map(|(edge, _)| *edge).collect()
    }

    /// With its x at this plan angle.
    pub fn sheet(&self, polygon: Polygon, angle: f64, is_on_street: impl Fn([DVec2; 2]) -> bool) -> Shape {
        self.sheet_tagged(polygon, angle, |edge| if is_on_street(edge) { self.street.clone() } else { Tags::NONE })
    }

    pub fn sheet_tagged(&self, polygon: Polygon, angle: f64, new_tags: impl Fn([DVec2; 2]) -> Tags) -> Shape {
        let edge_tags = |edge| match self.index.under(edge) {
            Some(old) => self.tagged[old].1.union(&new_tags(edge)),
            None => new_tags(edge),
        };
        let mut shape = Shape::from_plan(&[polygon], self.ground.frame.origin.y, angle, edge_tags);
        shape.tag(&self.ground.tags);
        shape
    }
}
