//! The lines and points of a drawing, each as it is drawn.

use rustc_hash::FxHashSet;

use super::figure::Role;
use super::layers::{Layer, listed};
use super::records::{Fields, Record};
use super::{Drawing, attributes, blocks};
use crate::sites::cursor::checked;
use crate::sites::features::{Feature, FeatureKind};
use crate::sites::layer_choice::folded;

impl<'d> Drawing<'d> {
    pub(super) fn lines_or_points(&'d self, kind: FeatureKind, layers: &[String]) -> Result<Vec<Feature>, String> {
        let names = self.layers.separated(layers);
        if let Some(name) = names.iter().find(|name| !self.layers.has(name)) {
            return Err(format!("it has no layer `{name}`; its layers are {}", listed(self.layers.all())));
        }
        let keys: FxHashSet<_> = names.iter().map(|name| folded(name)).collect();
        let is_wanted = |layer: &Layer| keys.is_empty() || keys.contains(&layer.key);
        if kind == FeatureKind::Line { self.lines(&is_wanted, !keys.is_empty()) } else { Ok(self.points(&is_wanted)) }
    }

    /// Closed figures are outlines, unless their layer was chosen for its lines.
    fn lines(&'d self, is_wanted: &dyn Fn(&Layer) -> bool, are_chosen: bool) -> Result<Vec<Feature>, String> {
        let (placed, _) = blocks::model_space(self, is_wanted)?;
        let lines = placed.iter().enumerate().filter_map(|(source, one)| {
            let points = match &one.figure {
                Ok(figure) if figure.role == Role::Open => checked(figure.paths[0].clone()),
                Ok(figure) if figure.role == Role::Closed && are_chosen => {
                    checked(figure.paths[0].iter().chain(figure.paths[0].first()).copied().collect())
                }
                Err(fault) if !matches!(one.kind, "HATCH" | "MPOLYGON") => Err(fault.clone()),
                _ => return None,
            };
            Some((source, points.map(|points| vec![points])))
        });
        Ok(self.features(&placed, lines.collect(), |line| Feature { lines: vec![line], ..Feature::default() }))
    }

    /// A tree or a lamp is usually a block, whose attributes follow it.
    fn points(&'d self, is_wanted: &dyn Fn(&Layer) -> bool) -> Vec<Feature> {
        let feature = |(entity, members): (&Record<'d>, &[Record<'d>])| {
            let ids = Vec::from_iter(self.text(entity, 5));
            let mut feature =
                Feature { attributes: attributes(&ids, self.layers.of(entity)), ids, ..Feature::default() };
            let mut place = entity.groups.vector(10);
            if entity.kind == "INSERT" {
                place = place.and_then(|place| Ok(entity.groups.own_axes()? * place));
                feature.add_property("block", &self.text(entity, 2).into());
            }
            for member in members.iter().filter(|member| member.kind == "ATTRIB") {
                let value = self.text(member, 1).filter(|value| !value.is_empty());
                self.text(member, 2).iter().for_each(|tag| feature.add_property(tag, &value.clone().into()));
            }
            if entity.kind == "INSERT" && feature.attributes.iter().all(|(name, _)| name != "scale") {
                feature.add_property("scale", &entity.groups.number_or(41, 1.0).ok().map(f64::abs).into());
            }
            feature.add_point(place.and_then(|place| Ok(checked(vec![place.truncate()])?[0])));
            feature
        };
        let is_point = |entity: &Record| matches!(&*entity.kind, "POINT" | "INSERT");
        self.model_space()
            .filter(|(entity, _)| is_point(entity) && is_wanted(self.layers.of(entity)))
            .map(feature)
            .collect()
    }
}
