//! What to lay: the bond, and the sizes that follow from the brick.

use psm_geometry::Interval;

use crate::patch::EPSILON;

/// No brick is cut smaller; such a gap is mortar.
const SMALLEST_PIECE: f64 = 0.025;
/// The lengths of stones along a course of ashlar, over its height.
const ASHLAR_LENGTHS: [f64; 7] = [2.0, 1.4, 2.3, 1.7, 2.2, 1.5, 1.9];

/// How the joints of one course lie to those of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bond {
    /// Stretchers, with a lap of half a brick.
    Running,
    /// Courses of headers and of stretchers in turn.
    English,
    /// Headers and stretchers in turn in every course.
    Flemish,
    /// Dressed stones of several lengths.
    Ashlar,
}

/// What spans an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lintel {
    /// The courses run on, as over a hidden steel.
    None,
    /// Bricks on end.
    Soldier,
    /// One stone, which bears on both jambs.
    Stone,
}

/// What a solid of the masonry is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    /// As it was delivered.
    WholeBrick,
    /// A bat, a closer or any other part of one.
    CutBrick,
    /// Of ashlar.
    Stone,
    /// Of stone.
    Lintel,
    /// All that is left of the wall.
    Mortar,
}

/// The bond and its units, in metres.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Spec {
    /// Of all the walls.
    pub bond: Bond,
    /// Over all their openings.
    pub lintel: Lintel,
    /// Of a brick. Two widths and a joint make one length, so it must be more than the joint.
    pub length: f64,
    /// Of a brick, or of a course of ashlar without its joint.
    pub height: f64,
    /// Of the mortar. It may be zero.
    pub joint: f64,
    /// Facets per full turn, for where a round wall is cut.
    pub segments: u32,
}

impl Spec {
    /// Bricks of 215 by 102.5 by 65 mm, with joints of 10 mm and no lintels.
    pub fn new(bond: Bond) -> Spec {
        Spec { bond, lintel: Lintel::None, length: 0.215, height: 0.065, joint: 0.01, segments: 64 }
    }

    pub(crate) fn is_ashlar(&self) -> bool {
        self.bond == Bond::Ashlar
    }

    pub(crate) fn width(&self) -> f64 {
        (self.length - self.joint) / 2.0
    }

    /// From one course to the next. Each is a bed of mortar and then its bricks.
    pub(crate) fn gauge(&self) -> f64 {
        self.height + self.joint
    }

    /// The lowest line between courses that is not below `y`.
    pub(crate) fn course_line_from(&self, y: f64) -> f64 {
        ((y - EPSILON) / self.gauge()).ceil() * self.gauge()
    }

    /// How far a joint should be from those of the next course: a quarter of a brick.
    pub(crate) fn lap(&self) -> f64 {
        if self.is_ashlar() { 0.45 * self.height + self.joint } else { (self.length + self.joint) / 4.0 }
    }

    pub(crate) fn longest(&self) -> f64 {
        if self.is_ashlar() { 2.4 * self.height } else { self.length }
    }

    pub(crate) fn smallest(&self) -> f64 {
        SMALLEST_PIECE.min(self.height).min(self.width())
    }

    /// After this many courses the pattern comes again.
    pub(crate) fn cycle(&self) -> usize {
        if self.is_ashlar() { 6 } else { 2 }
    }

    /// What a piece of this size is, whichever way it lies.
    pub(crate) fn role_of(&self, mut size: [f64; 3]) -> Role {
        let mut whole = [self.length, self.width(), self.height];
        [&mut size, &mut whole].into_iter().for_each(|sides| sides.sort_by(f64::total_cmp));
        match size.iter().zip(whole).all(|(side, whole)| (side - whole).abs() < EPSILON) {
            _ if self.is_ashlar() => Role::Stone,
            true => Role::WholeBrick,
            false => Role::CutBrick,
        }
    }

    /// The pattern of one course of a run, from the run's first corner. `turns_corners` says whether it is this run's
    /// turn to go through its corners.
    pub(crate) fn pattern(&self, course: usize, turns_corners: bool, thickness: f64) -> Pattern {
        let (stretcher, header, lap) = (self.length, self.width(), self.lap());
        // A wall goes through a corner with a header, which shows as a stretcher on the return. One that is too thin
        // for headers does so with a stretcher.
        let is_header_course = turns_corners == (thickness > stretcher - EPSILON);
        let (lengths, shift) = match (self.bond, is_header_course) {
            (Bond::Ashlar, _) => {
                (ASHLAR_LENGTHS.map(|length| length * self.height).into(), 3.05 * self.height * course as f64)
            }
            (Bond::Running, true) => (vec![stretcher], 2.0 * lap),
            (Bond::English, true) => (vec![header], lap),
            (Bond::Flemish, true) => (vec![stretcher, header], 3.0 * lap),
            (Bond::Running | Bond::English, false) => (vec![stretcher], 0.0),
            (Bond::Flemish, false) => (vec![stretcher, header], 0.0),
        };
        Pattern { steps: lengths.into_iter().map(|length: f64| length + self.joint).collect(), start: shift }
    }

    /// The length after which every course repeats.
    pub(crate) fn pitch(&self) -> f64 {
        self.pattern(0, false, self.length).steps.iter().sum()
    }
}

/// Where the bricks of a course would start, were the wall endless.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// Each brick with its joint.
    steps: Vec<f64>,
    /// One place at which the first step is taken.
    pub start: f64,
}

impl Pattern {
    /// Those within `span`, its ends included.
    pub fn starts(&self, span: Interval) -> Vec<f64> {
        let pitch: f64 = self.steps.iter().sum();
        let turns = ((span.from - self.start) / pitch).floor() as i64..=((span.to - self.start) / pitch).ceil() as i64;
        let of_turn = |turn| {
            self.steps.iter().scan(self.start + turn as f64 * pitch, |at, step| Some(std::mem::replace(at, *at + step)))
        };
        turns.flat_map(of_turn).filter(|&at| span.from - EPSILON < at && at < span.to + EPSILON).collect()
    }
}
