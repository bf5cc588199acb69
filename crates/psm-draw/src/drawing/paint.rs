//! How each shape of a drawing is filled, and what it joins without a line.

use glam::DVec3;
use psm_import::{Result, picture};
use psm_model::{Color, ElementId, Symbol, Terminal};
use rustc_hash::FxHashMap;

use super::staging::Stage;
use super::subject::{Subject, Usage};
use super::view::{View, ViewKind};
use crate::page::WHITE;
use crate::palette::{Look, mixed};
use crate::seams::{Role, SeamKey, last_word};

pub const POCHE: Color = Color([0.24, 0.24, 0.26]);
pub const MASS: Color = Color([0.56, 0.56, 0.58]);
pub const CONTEXT: Color = Color([0.925, 0.93, 0.94]);
pub const EARTH: Color = Color([0.87, 0.85, 0.81]);
const CUT_CONTEXT: Color = Color([0.8, 0.805, 0.82]);
const FURNITURE: Color = Color([0.955, 0.94, 0.91]);
const GLASS: Color = Color([0.79, 0.87, 0.92]);
/// What has such a label and no look of its own is drawn as glass.
const GLAZING: [&str; 4] = ["window", "glass", "pane", "glazing"];
/// Millimetres of paper. Lower courses would print as a smudge.
const LOWEST_COURSE: f64 = 0.55;
/// Millimetres of paper. From this on, a cut through masonry shows each unit.
const CUT_COURSE: f64 = 3.0;
/// Metres.
const THINNEST_WALL: f64 = 0.07;
/// Metres. What is thicker is a mass, whose cut would be a blot of ink.
const THICKEST_WALL: f64 = 0.85;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Join {
    /// Only itself.
    Alone(u32),
    Like(SeamKey),
    /// The bodies of one label in one building.
    Bodies(Symbol, Option<u32>),
    /// Bricks or tiles that are too small to show, with their mortar.
    Fine(Symbol),
    Earth,
}

#[derive(Clone, Copy)]
pub struct Paint<'a> {
    pub label: &'a str,
    /// What the legend calls it, if it lists it.
    pub name: Option<&'a str>,
    pub fill: Color,
    pub cut_fill: Color,
    pub join: Join,
    pub usage: Usage,
    pub role: Role,
    pub is_context: bool,
    /// The middle one of its sizes, in millimetres of paper.
    pub girth: f64,
    /// Whether its cut has a heavy line, which would swallow a tile or a pane.
    pub is_structure: bool,
    /// Through a tile, in the view.
    pub thin_axis: Option<DVec3>,
    pub building: Option<u32>,
}

/// The paints of the targets that can be seen.
pub struct Paints<'a>(FxHashMap<u32, Paint<'a>>);

impl<'a> std::ops::Index<u32> for Paints<'a> {
    type Output = Paint<'a>;

    fn index(&self, target: u32) -> &Paint<'a> {
        &self.0[&target]
    }
}

impl<'a> Paints<'a> {
    pub fn new(subject: &Subject<'a>, view: &View, stage: &Stage, millimetres: f64) -> Result<Self> {
        let facets = stage.seen.opaque.iter().chain(&stage.seen.clear).map(|facet| facet.target);
        let mut targets: Vec<_> = facets.chain(stage.seen.wires.iter().map(|wire| wire.target)).collect();
        targets.sort_unstable();
        targets.dedup();
        drop(psm_geometry::memory::Work::Drawing.reserve(targets.len()));
        let items = || targets.iter().filter_map(|&target| stage.item(target));
        let painter = Painter {
            subject,
            view,
            millimetres,
            units: Units::new(subject, items(), millimetres),
            textures: texture_colors(subject, items())?,
        };
        let paint =
            |&target: &u32| (target, stage.item(target).map_or(Paint::EARTH, |item| painter.paint(item, target)));
        Ok(Paints(targets.iter().map(paint).collect()))
    }
}

impl Paint<'_> {
    const EARTH: Paint<'static> = Paint {
        label: "cut ground",
        name: None,
        fill: EARTH,
        cut_fill: EARTH,
        join: Join::Earth,
        usage: Usage::Ground,
        role: Role::Paved,
        is_context: false,
        girth: f64::MAX,
        is_structure: false,
        thin_axis: None,
        building: None,
    };
}

struct Painter<'s, 'a> {
    subject: &'s Subject<'a>,
    view: &'s View,
    millimetres: f64,
    units: Units<'a>,
    textures: FxHashMap<&'a str, Color>,
}

impl<'a> Painter<'_, 'a> {
    fn paint(&self, at: usize, target: u32) -> Paint<'a> {
        let Painter { subject, view, units, .. } = self;
        let (item, own, shape) = (subject.items[at], subject.terminal(at), subject.shape(at));
        let role = if item.usage == Usage::Body { Role::Plain } else { subject.seams.role(&own) };
        let course = units.course(&own, role).filter(|_| !subject.export.parts);
        let is_fine = course.is_some_and(|(_, height)| height < LOWEST_COURSE);
        let like = course.filter(|_| is_fine).map_or(own, |(unit, _)| if role == Role::Mortar { unit } else { own });
        let join = match item.usage {
            _ if subject.export.parts => Join::Alone(target),
            Usage::Body => Join::Bodies(own.symbol(), item.building),
            _ if is_fine => Join::Fine(like.symbol()),
            _ => subject.seams.key(&own).map_or(Join::Alone(target), Join::Like),
        };

        let is_named_glass = || {
            own.appearance().color.is_none()
                && own.appearance().texture.is_none()
                && GLAZING.contains(&&*last_word(own.label()))
        };
        let is_glass =
            item.usage != Usage::Void && (Look::of(&own).alpha < 1.0 || role == Role::Plain && is_named_glass());
        let color = units.mean_color(&own, &like).filter(|_| is_fine).unwrap_or_else(|| self.color(&like));
        let is_beyond_cut = view.is_floor_plan() || view.kind == ViewKind::Section;
        let is_left_white = is_beyond_cut
            && subject.is_detailed()
            && matches!(item.usage, Usage::Built | Usage::Body | Usage::Stair | Usage::Filling);
        let coloring =
            subject.coloring.as_ref().filter(|coloring| !coloring.is_of_voids() || item.usage == Usage::Void);
        let value = coloring.and_then(|coloring| coloring.class(&own).map(|_| coloring.color(&own)));
        let fill = match item.usage {
            _ if let Some(value) = value => value,
            Usage::Context => CONTEXT,
            Usage::Void => color,
            _ if coloring.is_some() => WHITE,
            _ if is_glass => mixed(GLASS, color, 0.3),
            _ if is_left_white => WHITE,
            Usage::Furniture if is_beyond_cut => FURNITURE,
            _ if is_beyond_cut || item.usage == Usage::Ground && view.is_upright() => mixed(color, WHITE, 0.62),
            _ if view.kind == ViewKind::Site && like.appearance().color.is_none() => color,
            _ => mixed(color, WHITE, 0.3),
        };
        let shows_each = subject.export.parts || course.is_some_and(|(_, height)| height >= CUT_COURSE);
        let cut_fill = match item.usage {
            _ if value.is_some() || is_glass || item.usage == Usage::Void => fill,
            Usage::Context => CUT_CONTEXT,
            Usage::Furniture => fill,
            _ if shows_each => color,
            Usage::Built if 2.0 * shape.volume() > THICKEST_WALL * shape.area() => MASS,
            _ => POCHE,
        };

        let size = shape.size();
        let middle = size.element_sum() - size.min_element() - size.max_element();
        let is_listed = coloring.is_none() && !own.is_context() && (role != Role::Mortar || is_fine) && fill != WHITE;
        let material = like.appearance().material.as_deref().filter(|_| item.usage != Usage::Void);
        Paint {
            label: like.label(),
            name: is_listed.then_some(if fill == FURNITURE { "Furniture" } else { material.unwrap_or(like.label()) }),
            fill,
            cut_fill,
            join,
            usage: item.usage,
            role,
            is_context: own.is_context(),
            girth: middle * self.millimetres,
            is_structure: match (item.usage, role) {
                (Usage::Filling | Usage::Furniture, _) => false,
                (Usage::Body, _) | (_, Role::Mortar) => true,
                (_, Role::Unit) => !is_plate(size),
                _ => size.min_element() > THINNEST_WALL || size.min_element() * self.millimetres > 1.5,
            },
            thin_axis: (role == Role::Unit && is_plate(size))
                .then(|| view.frame.axes.transpose() * shape.frame.axes.col(size.min_position())),
            building: item.building,
        }
    }

    /// Land with none of its own gets that of its layer, which tells labels apart. So does all in a plain plan.
    fn color(&self, terminal: &Terminal) -> Color {
        let texture = terminal.appearance().texture.as_ref().and_then(|texture| self.textures.get(&*texture.path));
        match (texture, self.subject.layers.get(&terminal.symbol())) {
            (Some(texture), _) => Color(std::array::from_fn(|part| texture.0[part] * Look::of(terminal).color.0[part])),
            (None, Some(layer))
                if self.view.is_from_above() && self.view.shows_all || terminal.kind() == psm_model::Kind::Sheet =>
            {
                layer.color_of(terminal)
            }
            _ => Look::of(terminal).color,
        }
    }
}

fn is_plate(size: DVec3) -> bool {
    size.min_element() < 0.25 * (size.element_sum() - size.min_element() - size.max_element())
}

/// The bricks, stones and tiles in a drawing.
#[derive(Default)]
struct Units<'a> {
    /// For each label: one of them, and the usual height of a course on paper.
    labels: FxHashMap<Symbol, (Terminal<'a>, f64)>,
    /// The label that mortar goes with.
    commonest: Option<Symbol>,
    /// Summed and counted, in each element and in all together.
    colors: FxHashMap<(Symbol, Option<ElementId>), (DVec3, f64)>,
}

impl<'a> Units<'a> {
    fn new(subject: &Subject<'a>, items: impl Iterator<Item = usize>, millimetres: f64) -> Self {
        let (mut units, mut heights) = (Units::default(), FxHashMap::<Symbol, (Terminal, Vec<f64>, bool)>::default());
        let terminals =
            items.filter(|&item| subject.items[item].usage != Usage::Body).map(|item| subject.terminal(item));
        for unit in terminals.filter(|one| subject.seams.role(one) == Role::Unit) {
            let size = unit.shape().size();
            // Tiles overlap by about half.
            let height = if is_plate(size) {
                (size.element_sum() - size.min_element() - size.max_element()) / 2.0
            } else {
                size.min_element()
            };
            heights
                .entry(unit.symbol())
                .or_insert_with(|| (unit, Vec::new(), is_plate(size)))
                .1
                .push(height * millimetres);
            let color =
                unit.appearance().color.filter(|_| unit.appearance().texture.is_none()).map(|_| Look::of(&unit).color);
            for (element, color) in
                [None, unit.element().map(|element| element.id())].into_iter().zip(color.into_iter().cycle())
            {
                let (sum, count) = units.colors.entry((unit.symbol(), element)).or_default();
                (*sum, *count) = (*sum + DVec3::from(color.0.map(f64::from)), *count + 1.0);
            }
        }
        let commonest = heights.iter().max_by_key(|(label, (_, all, is_plate))| (!is_plate, all.len(), label.index()));
        units.commonest = commonest.map(|(&label, _)| label);
        for (label, (unit, mut all, _)) in heights {
            let middle = all.len() / 2;
            units.labels.insert(label, (unit, *all.select_nth_unstable_by(middle, f64::total_cmp).1));
        }
        units
    }

    fn course(&self, terminal: &Terminal, role: Role) -> Option<(Terminal<'a>, f64)> {
        let label = match role {
            Role::Unit => terminal.symbol(),
            Role::Mortar => self.commonest?,
            _ => return None,
        };
        self.labels.get(&label).copied()
    }

    fn mean_color(&self, terminal: &Terminal, like: &Terminal) -> Option<Color> {
        let within = [terminal.element().map(|element| element.id()), None];
        let (sum, count) = within.into_iter().find_map(|element| self.colors.get(&(like.symbol(), element)))?;
        Some(Color((sum / count).as_vec3().into()))
    }
}

/// The average colour of each texture, by its path.
fn texture_colors<'a>(subject: &Subject<'a>, items: impl Iterator<Item = usize>) -> Result<FxHashMap<&'a str, Color>> {
    let mut colors = FxHashMap::default();
    for texture in items.filter_map(|item| subject.terminal(item).appearance().texture.as_deref()) {
        if !colors.contains_key(&*texture.path) {
            let average = picture::average_color(&texture.bytes)?;
            colors.insert(&*texture.path, Color(average.map(|part| f32::from(part) / 255.0)));
        }
    }
    Ok(colors)
}
