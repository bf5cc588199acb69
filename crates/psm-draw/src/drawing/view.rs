//! One drawing: where it looks from, and where it cuts.

use glam::{DMat3, DVec2, DVec3};
use psm_geometry::{Axis, Frame, Number, at_height, in_plan};
use psm_model::{Paper, Scale};

use super::subject::Subject;
use super::subject::block::plan_frame;
use super::subject::storeys::{Storey, signed};

/// Metres. A plan that is given by its height shows the storey that starts no further below.
const ABOVE_FLOOR: f64 = 1.8;

#[derive(Clone)]
pub struct View {
    pub name: String,
    /// A line for the title block.
    pub description: String,
    pub kind: ViewKind,
    /// x is to the right, y up and z towards the viewer. Its origin is at height 0.
    pub frame: Frame,
    /// The z of the plane that cuts.
    pub cut: Option<f64>,
    /// Whether it is fitted to the whole model, or only to the buildings.
    pub shows_all: bool,
    pub scale: Option<Scale>,
    pub paper: Option<Paper>,
    /// What marks a section in the plans.
    pub letter: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewKind {
    /// From above, with north up.
    Site,
    /// Cut at one height.
    Plan,
    /// Each building is cut in its storey with this number, which is 0 for the ground floor.
    Storey(isize),
    Elevation,
    Section,
    /// Neither level nor from above.
    Oblique,
}

impl View {
    fn new(name: &str, description: String, kind: ViewKind, frame: Frame, cut: Option<f64>) -> View {
        View {
            name: name.into(),
            description,
            kind,
            frame,
            cut,
            shows_all: false,
            scale: None,
            paper: None,
            letter: None,
        }
    }

    pub fn site(name: &str, subject: &Subject) -> View {
        View::new(
            name,
            "Seen from above, and measured over the roofs".into(),
            ViewKind::Site,
            plan_frame(DVec2::X, subject.origin),
            None,
        )
    }

    pub fn plan(name: &str, subject: &Subject, height: f64, along: DVec2) -> View {
        let description = format!("Plan, cut at y = {} m", Number(height));
        View::new(name, description, ViewKind::Plan, plan_frame(along, subject.origin), Some(height))
    }

    pub fn storey(name: &str, subject: &Subject, level: isize) -> View {
        let storeys = Vec::from_iter(subject.buildings.all.iter().filter_map(|building| building.storey(level)));
        let description = match storeys[..] {
            [first, ..] if storeys.iter().all(|storey| (storey.floor - first.floor).abs() < 1e-3) => {
                format!(
                    "Floor plan at {}, cut {} m above",
                    signed(first.floor),
                    Number(((first.cut - first.floor) * 1e3).round() / 1e3)
                )
            }
            _ => "Floor plan, with each building at its own level".into(),
        };
        View::new(name, description, ViewKind::Storey(level), plan_frame(subject.along, subject.origin), None)
    }

    /// In a direction of unit length.
    pub fn looking(name: &str, subject: &Subject, direction: DVec3, through: Option<DVec3>) -> View {
        let level = in_plan(direction);
        if level.length() < 1e-9 && direction.y < 0.0 {
            return through
                .map_or_else(|| View::site(name, subject), |point| View::plan(name, subject, point.y, subject.along));
        }
        let frame = looking_frame(direction, subject.origin);
        let (kind, what) = match (direction.y.abs() < 1e-9, through) {
            (true, None) => (ViewKind::Elevation, "Elevation"),
            (true, Some(_)) => (ViewKind::Section, "Section"),
            (false, _) => (ViewKind::Oblique, "Parallel view"),
        };
        let way = if level.length() < 1e-9 { "up" } else { compass_point(level, subject) };
        View::new(name, format!("{what}, looking {way}"), kind, frame, through.map(|point| frame.to_local(point).z))
    }

    pub fn is_floor_plan(&self) -> bool {
        matches!(self.kind, ViewKind::Plan | ViewKind::Storey(_))
    }

    pub fn is_from_above(&self) -> bool {
        self.is_floor_plan() || self.kind == ViewKind::Site
    }

    pub fn is_upright(&self) -> bool {
        matches!(self.kind, ViewKind::Elevation | ViewKind::Section)
    }

    /// What a floor plan shows of a building, or of what lies between them. It is missing if that has no such storey.
    pub fn storey_of<'a>(&self, subject: &Subject<'a>, building: Option<u32>) -> Option<Storey<'a>> {
        let building = building.map(|at| &subject.buildings.all[at as usize]);
        match (self.kind, building, self.cut) {
            (ViewKind::Storey(level), Some(building), _) => building.storey(level).copied(),
            (ViewKind::Storey(0), None, _) => Some(Storey { name: "", floor: f64::MIN, cut: f64::INFINITY }),
            (ViewKind::Plan, None, Some(cut))
                if !self.shows_all && subject.buildings.are_all_above_ground_floor(cut) =>
            {
                None
            }
            (ViewKind::Plan, _, Some(cut)) => {
                let storeys =
                    building.filter(|building| building.has_storeys).map_or(&[][..], |building| &building.storeys);
                let own = storeys.iter().rfind(|storey| storey.floor < cut).copied();
                Some(Storey { cut, ..own.unwrap_or(Storey { name: "", floor: cut - ABOVE_FLOOR, cut }) })
            }
            _ => None,
        }
    }

    /// A plan point in its own coordinates.
    pub fn of_plan(&self, point: DVec2) -> DVec3 {
        self.frame.to_local(at_height(point, 0.0))
    }
}

/// The nearest of eight, from true north.
pub fn compass_point(direction: DVec2, subject: &Subject) -> &'static str {
    const POINTS: [&str; 8] =
        ["east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"];
    let eighths = (libm::atan2(direction.y, direction.x) - subject.export.north()) / std::f64::consts::FRAC_PI_4;
    POINTS[((eighths + 0.500_001).floor().rem_euclid(8.0) as usize).min(7)]
}

/// That of a view back along an axis of the world.
pub fn cut_frame(axis: Axis, origin: DVec2) -> Frame {
    if axis == Axis::Y { plan_frame(DVec2::X, origin) } else { looking_frame(-axis.unit(), origin) }
}

fn looking_frame(direction: DVec3, origin: DVec2) -> Frame {
    let right = direction.cross(DVec3::Y).normalize_or(DVec3::X);
    Frame { origin: at_height(origin, 0.0), axes: DMat3::from_cols(right, right.cross(direction), -direction) }
}

/// The cosine of the sharpest bend that is no edge, with so many facets to the full turn.
pub fn smoothness(segments: u32) -> f64 {
    libm::cos((1.5 * std::f64::consts::TAU / f64::from(segments)).min(0.45))
}
