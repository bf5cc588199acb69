//! Marking elements as chains run, and finding them again.

use psm_geometry::{MeshKind, Shape};
use psm_model::{Element, ElementId, Elements, Marking, StyleId};
use psm_syntax::Span;
use rayon::prelude::*;

use super::Machine;
use crate::failure::Result;
use crate::value::{FreeShape, ShapeRef};

impl Machine<'_> {
    /// The nearest element that a shape is in, or the one that it stands for.
    #[inline]
    pub fn element_of(&self, shape: &ShapeRef) -> Option<ElementId> {
        match shape {
            ShapeRef::Piece => self.model.current_element(),
            ShapeRef::Free(free) => free.element,
            ShapeRef::Node(node) => self.model.element_of_node(*node),
            ShapeRef::Terminal(terminal) => self.model.element_of(*terminal),
        }
    }

    /// Begins an element, unless this is a second word on the current one.
    ///
    /// That is so if both mark the same shape as the same kind, or if a `std` grammar makes more of the kind that it was
    /// called in. Such a grammar also knows better what is built of the shape that it was given, as of a roof.
    pub fn begin_element(&mut self, marking: Marking, span: Span) -> Result<()> {
        let current = self.model.current_element().map(|id| self.model.element(id));
        if let Some(current) = current.filter(|current| current.kind() == marking.kind) {
            let (id, known) = (current.id(), current.marking());
            let is_plain_standard =
                self.job.program.is_standard(span) && marking.name.is_empty() && marking.type_name.is_empty();
            let was_handed_over = || known.shape == self.model.shape(self.frame.method.node);
            if known.shape == marking.shape || is_plain_standard && was_handed_over() {
                return self.amend(id, marking);
            } else if is_plain_standard {
                return Ok(());
            }
        }
        self.spend(1, span)?;
        self.model.add_element(marking);
        Ok(())
    }

    fn amend(&mut self, id: ElementId, later: Marking) -> Result<()> {
        if self.model.is_inherited(id) {
            self.needs_order()?;
        }
        if self.scratch_depth == 0 {
            let known = self.model.marking_mut(id);
            for (own, other) in [(&mut known.name, later.name), (&mut known.type_name, later.type_name)] {
                if own.is_empty() {
                    *own = other;
                }
            }
            known.shape = later.shape;
        }
        Ok(())
    }

    /// The elements from `inner` out to `outer` take what the steps after their marks have set: the attributes, and the
    /// solid that a sheet has become. They vanish if their shape has.
    pub(super) fn finish_marks(&mut self, [mut inner, outer]: [Option<ElementId>; 2], shape: &Shape, style: StyleId) {
        while let Some(id) = inner.filter(|_| inner != outer) {
            let marking = self.model.marking_mut(id);
            marking.style = style;
            if shape.is_empty() || marking.shape.kind() != MeshKind::Solid && shape.kind() == MeshKind::Solid {
                marking.shape = shape.clone();
            }
            inner = self.model.element(id).parent().map(|parent| parent.id());
        }
    }

    /// Those that the running method has made, each as its body or its marked shape.
    pub fn elements(&mut self, is_wanted: impl Fn(&Element) -> bool, span: Span) -> Result<Vec<FreeShape>> {
        self.note_escape();
        let since = self.query_scope().since;
        if since == Default::default() {
            self.needs_order()?;
        }
        let survey = Elements::since(&self.model, since, self.segments());
        let found: Vec<_> = survey.iter().filter(is_wanted).collect();
        if found.iter().any(|element| element.kind().has_openings()) {
            survey.find_openings();
        }
        let described = found.par_iter().map(|&element| {
            let attributes = element.attributes().into_iter().map(|(name, value)| (name, value.clone()));
            Ok((element.id(), survey.body(element)?, Vec::from_iter(attributes)))
        });
        let described = described.collect::<psm_geometry::Result<Vec<_>>>()?;
        self.spend((survey.marked_count() + described.len()) as u64, span)?;
        let shapes = described.into_iter().map(|(id, body, attributes)| {
            let &Marking { node, mut style, .. } = self.model.element(id).marking();
            for (name, value) in attributes {
                if self.model.styles.attribute(style, name) != Some(&value) {
                    style = self.model.styles.with_attribute(style, name, value, true);
                }
            }
            FreeShape { style, node: Some(node), element: Some(id), ..FreeShape::new(body) }
        });
        Ok(shapes.collect())
    }
}
