//! What a drawing says beyond its lines: names, symbols, dimensions and levels.

mod dimensions;
mod labels;
mod levels;
mod notes;
mod rooms;
mod section_marks;
mod site;
mod symbols;

use std::cell::OnceCell;

use glam::DVec2;
use psm_geometry::planar::extent;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::figure::Figure;
use super::layout::Layout;
use super::legend::Entry;
use super::staging::Stage;
use super::subject::Subject;
use super::view::{View, ViewKind};
use crate::page::{Extent, Group, Layer, Mark};
use crate::projection::Facet;
pub use dimensions::Unit;
use labels::Labels;
pub use levels::level_sign;
pub use section_marks::section_mark;
pub use symbols::{arrow, door_swing, glazing};

/// Millimetres of em.
const SMALL_TEXT: f64 = 2.0;
const USUAL_TEXT: f64 = 2.5;

/// What it adds to a sheet.
#[derive(Default)]
pub struct Annotation {
    /// Over the fills, and under the lines.
    pub under: Vec<Group>,
    pub over: Vec<Group>,
    pub legend: Vec<Entry>,
    pub warnings: Vec<String>,
    /// The positions of the program's notes that need no other sheet.
    pub told_notes: Vec<usize>,
    /// Likewise.
    pub told_dimensions: Vec<usize>,
    /// That of its dimensions, if it has some.
    pub unit: Option<Unit>,
}

struct Annotator<'s, 'a> {
    subject: &'s Subject<'a>,
    view: &'s View,
    layout: &'s Layout,
    stage: &'s Stage,
    labels: Labels,
    /// On paper, round what shows of the buildings, and later round their dimensions too.
    reach: Extent,
    symbols: Vec<Mark>,
    dimensions: Vec<Mark>,
    texts: Vec<Mark>,
    done: Annotation,
    facets: OnceCell<RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>>,
}

/// `set` are the drawings that this one may refer to.
pub fn annotate(
    subject: &Subject,
    view: &View,
    set: &[View],
    layout: &Layout,
    stage: &Stage,
    figure: &Figure,
) -> Annotation {
    let (min, max) = stage.built_extent(subject);
    let reach = (layout.on_paper(min), layout.on_paper(max));
    let (symbols, dimensions, texts, done, facets) = Default::default();
    let mut sheet = Annotator {
        subject,
        view,
        layout,
        stage,
        labels: Labels::new(layout.area()),
        reach,
        symbols,
        dimensions,
        texts,
        done,
        facets,
    };
    let has_buildings = min.cmple(max).all();
    if view.is_from_above() {
        sheet.draw_land();
    }
    if view.is_floor_plan() {
        sheet.draw_openings();
        sheet.draw_stairs();
        sheet.dimension_buildings(figure);
        sheet.name_rooms_in_plan();
        sheet.tag_openings();
    } else if view.kind == ViewKind::Site {
        sheet.name_buildings();
        sheet.dimension_roofs();
    } else if view.is_upright() && has_buildings {
        sheet.draw_levels();
        sheet.name_rooms_in_section();
    }
    sheet.add_own_dimensions();
    if view.is_from_above() && has_buildings && (view.is_floor_plan() || set.iter().all(|other| !other.is_floor_plan()))
    {
        sheet.mark_sections(set);
    }
    sheet.write_notes();

    let Annotator { symbols, dimensions, texts, mut done, .. } = sheet;
    done.unit = (!dimensions.is_empty()).then(|| Unit::at(layout.format.scale));
    let groups = [(Layer::SYMBOLS, symbols), (Layer::DIMENSIONS, dimensions), (Layer::TEXT, texts)];
    done.over.extend(groups.into_iter().map(|(layer, marks)| Group { layer, marks }));
    done
}

impl Annotator<'_, '_> {
    /// A plan point on the paper of a plan.
    fn place(&self, point: DVec2) -> DVec2 {
        self.layout.on_paper(self.view.of_plan(point).truncate())
    }

    fn place_all(&self, points: &[DVec2]) -> Vec<DVec2> {
        points.iter().map(|&point| self.place(point)).collect()
    }

    /// What shows at a point of the view.
    fn facet_at(&self, point: DVec2) -> Option<&Facet> {
        let facets = &self.stage.seen.opaque;
        let entry = |(at, facet): (usize, &Facet)| {
            GeomWithData::new(Rectangle::from_corners(facet.extent().0.into(), facet.extent().1.into()), at)
        };
        let index = self.facets.get_or_init(|| RTree::bulk_load(facets.iter().enumerate().map(entry).collect()));
        index
            .locate_all_at_point(point.into())
            .map(|entry| entry.data)
            .filter(|&at| facets[at].contains(point))
            .min()
            .map(|at| &facets[at])
    }

    /// Widens what later marks must stand clear of.
    fn reach_to(&mut self, points: &[DVec2]) {
        let (min, max) = extent(points);
        self.reach = (self.reach.0.min(min), self.reach.1.max(max));
    }

    fn list(&mut self, entry: Entry) {
        if self.done.legend.iter().all(|known| known.name != entry.name) {
            self.done.legend.push(entry);
        }
    }
}

/// The direction along a line in which text is read from below or from the right.
fn readable(along: DVec2) -> DVec2 {
    if along.x > 1e-6 || along.x > -1e-6 && along.y > 0.0 { along } else { -along }
}
