//! One shape from several.

use super::join::Joined;
use crate::memory::Need;
use crate::mesh::Origin;
use crate::{Error, Form, Frame, Mesh, MeshKind, Result, Shape, Tags, memory};

impl Shape {
    /// One shape from components or inset pieces of this one, for an arm with `=`.
    ///
    /// It has the axes of its parts if they agree and `align` is set, and otherwise this one's.
    pub fn merge_components(&self, parts: &[&Shape], align: bool, segments: u32) -> Result<Shape> {
        let frame = match parts {
            [only] if align => return Ok((*only).clone()),
            [first, others @ ..] if align && others.iter().all(|other| have_same_axes(first, other)) => first.frame,
            _ => self.frame,
        };
        let (mut all, inherited) = side_by_side(&frame, parts.iter().copied(), segments)?;
        if all.points.is_empty() {
            return Ok(Shape::new(frame, Form::Empty));
        }
        // Parts are joined where they meet, unless an open edit knows their points to be different.
        let origins = (0..).zip(&all.points).map(|(point, &rest)| match all.origins.of(point).last() {
            Some(&outer) => Origin { rest, ..outer },
            None => Origin { rest, vertex: None, island: 0 },
        });
        all.origins = all.origins.deepened(origins);
        let mesh = Joined::of_pieces(all, self.tolerance()).mesh;
        let may_simplify = mesh.kind == MeshKind::Solid && mesh.origins.is_empty();
        let mesh = if may_simplify { mesh.simplified(self.tolerance()) } else { mesh.compacted() };
        Ok(Shape::tagged_mesh(frame, mesh, &inherited).simplest_with_all_parts())
    }

    /// For `inline("append")`: the parts as one shape, unjoined, with this one's axes.
    pub fn append(&self, parts: &[Shape], segments: u32) -> Result<Shape> {
        if let [only] = parts
            && have_same_axes(self, only)
        {
            return Ok(only.clone());
        }
        let (all, inherited) = side_by_side(&self.frame, parts.iter(), segments)?;
        Ok(Shape::tagged_mesh(self.frame, all, &inherited))
    }
}

fn have_same_axes(one: &Shape, other: &Shape) -> bool {
    one.frame.axes.abs_diff_eq(other.frame.axes, 1e-9)
}

/// The parts in the coordinates of `frame`, and the tags that their edges or vertices inherited.
fn side_by_side<'a>(frame: &Frame, parts: impl Iterator<Item = &'a Shape>, segments: u32) -> Result<(Mesh, Tags)> {
    let (mut all, mut inherited) = (Mesh::default(), Tags::NONE);
    for part in parts.filter(|part| !part.is_empty()) {
        let (mesh, place) = (part.to_mesh(segments), part.frame.relative_to(frame));
        if !all.points.is_empty() && mesh.kind != all.kind {
            let [one, other] = [all.kind, mesh.kind].map(MeshKind::plural);
            return Err(Error::new(format!("{one} and {other} cannot form one shape"))
                .with_hint("discard one kind with nil, or extrude the sheets"));
        }
        all.kind = mesh.kind;
        memory::grow(&mut all.points, mesh.points.len(), Need::Facets);
        memory::grow(&mut all.faces, mesh.faces.len(), Need::Facets);
        if mesh.faces.is_empty() {
            inherited = inherited.union(&part.tags);
        }
        // A face in an open edit must keep its way round to fit back in.
        let is_in_edit = mesh.kind == MeshKind::Sheet && !mesh.origins.is_empty();
        all.add_mesh(if is_in_edit { mesh.moved_out_of(&place) } else { mesh.out_of(&place) });
    }
    Ok((all, inherited))
}

impl MeshKind {
    fn plural(self) -> &'static str {
        match self {
            MeshKind::Solid => "solids",
            MeshKind::Sheet => "sheets",
            MeshKind::Edges => "edges",
            MeshKind::Vertices => "vertices",
        }
    }
}
