//! A sheet as a list of marks, and the formats that it is written in. Lengths are millimetres from the lower left.

pub mod dxf;
mod dxf_frame;
pub mod font;
pub mod pdf;
mod pdf_fonts;
pub mod raster;
pub mod svg;

use glam::DVec2;
use psm_model::Color;

pub const INK: Color = Color([0.1, 0.1, 0.11]);
pub const GREY_INK: Color = Color([0.42, 0.42, 0.44]);
pub const WHITE: Color = Color([1.0; 3]);

/// The lowest and the highest corner of a box.
pub type Extent = (DVec2, DVec2);

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub size: DVec2,
    /// The project, then the drawing.
    pub titles: [String; 2],
    /// In the order in which they are painted.
    pub groups: Vec<Group>,
}

/// Marks on one layer. A label has two groups, as all lines are painted over all fills.
#[derive(Clone, Debug)]
pub struct Group {
    pub layer: Layer,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Layer {
    /// The faces of the shapes with one label.
    Fills(String),
    /// Their edges.
    Lines(String),
    /// What the drawing adds. Each name has a space in it, so that it is no label.
    Added(&'static str),
}

impl Layer {
    pub const TEXT: Layer = Layer::Added("drawing text");
    pub const DIMENSIONS: Layer = Layer::Added("drawing dimensions");
    pub const SYMBOLS: Layer = Layer::Added("drawing symbols");
    pub const GROUND: Layer = Layer::Added("ground line");
    pub const TITLE_BLOCK: Layer = Layer::Added("title block");

    pub fn name(&self) -> &str {
        match self {
            Layer::Fills(name) | Layer::Lines(name) => name,
            Layer::Added(name) => name,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Mark {
    Fill(Fill),
    /// A line that ends where it starts is closed.
    Stroke(Vec<Vec<DVec2>>, Pen),
    Text(Text),
    Dimension(Dimension),
}

/// Outer rings run anticlockwise, and holes clockwise.
#[derive(Clone, Debug)]
pub struct Fill {
    pub rings: Vec<Vec<DVec2>>,
    pub color: Color,
    pub alpha: f32,
    pub purpose: Purpose,
}

/// CAD has no use for tints, and wants some areas as closed outlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// Left out of CAD.
    Tint,
    /// Filled there too.
    Solid,
    /// Filled and outlined there.
    Cut,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub width: f64,
    pub color: Color,
    /// Whether it goes round an area that is cut.
    pub is_cut: bool,
}

impl Pen {
    pub const HEAVY: Pen = Pen::new(0.5, INK);
    pub const MEDIUM: Pen = Pen::new(0.25, INK);
    pub const THIN: Pen = Pen::new(0.13, INK);

    pub const fn new(width: f64, color: Color) -> Pen {
        Pen { width, color, is_cut: false }
    }

    pub fn line(self, points: impl Into<Vec<DVec2>>) -> Mark {
        Mark::Stroke(vec![points.into()], self)
    }

    pub fn ring(self, points: &[DVec2]) -> Mark {
        self.line([points, &points[..1]].concat())
    }
}

/// One line of text.
#[derive(Clone, Debug)]
pub struct Text {
    pub text: String,
    /// On its baseline.
    pub at: DVec2,
    /// The height of the em.
    pub size: f64,
    /// The unit direction in which it reads.
    pub along: DVec2,
    pub align: Align,
    pub is_bold: bool,
    pub color: Color,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Start,
    Middle,
    End,
}

/// CAD gets a dimension that it can measure and edit; on paper it is only its marks.
#[derive(Clone, Debug)]
pub struct Dimension {
    pub ends: [DVec2; 2],
    /// Where the second extension line meets the dimension line.
    pub corner: DVec2,
    /// The direction in which it measures.
    pub along: DVec2,
    pub marks: Vec<Mark>,
}

impl Mark {
    pub fn filled(ring: impl Into<Vec<DVec2>>, color: Color, purpose: Purpose) -> Mark {
        Mark::Fill(Fill { rings: vec![ring.into()], color, alpha: 1.0, purpose })
    }
}

impl Text {
    pub fn new(text: &str, at: DVec2, size: f64) -> Text {
        Text { text: font::one_line(text), at, size, along: DVec2::X, align: Align::Start, is_bold: false, color: INK }
    }

    pub fn bold(self) -> Text {
        Text { is_bold: true, ..self }
    }

    pub fn grey(self) -> Text {
        Text { color: GREY_INK, ..self }
    }

    pub fn aligned(self, align: Align) -> Text {
        Text { align, ..self }
    }

    /// With the middle of its capitals at its point.
    pub fn centred(self, along: DVec2) -> Text {
        Text { at: self.at - along.perp() * self.size * font::CAP_HEIGHT / 2.0, along, align: Align::Middle, ..self }
    }

    pub fn width(&self) -> f64 {
        font::width(&self.text, self.is_bold) * self.size
    }

    /// Where its first letter stands.
    pub fn start(&self) -> DVec2 {
        self.at - self.along * self.width() * f64::from(self.align as u8) / 2.0
    }

    /// With an ellipsis in place of what is wider.
    pub fn shortened(mut self, width: f64) -> Text {
        if self.width() > width {
            self.text.truncate(font::fitting(
                &self.text,
                self.is_bold,
                width / self.size - font::width("…", self.is_bold),
            ));
            self.text.push('…');
        }
        self
    }
}

impl From<Text> for Mark {
    fn from(text: Text) -> Mark {
        Mark::Text(text)
    }
}

impl Page {
    /// On top of all that is there.
    pub fn add(&mut self, layer: Layer, marks: Vec<Mark>) {
        self.groups.extend((!marks.is_empty()).then_some(Group { layer, marks }));
    }

    /// In the order in which they are painted, with each dimension as its own marks.
    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.groups.iter().flat_map(Group::plain_marks)
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.marks().filter_map(|mark| if let Mark::Text(text) = mark { Some(text) } else { None })
    }
}

impl Group {
    fn plain_marks(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().flat_map(|mark| match mark {
            Mark::Dimension(dimension) => &dimension.marks,
            other => std::slice::from_ref(other),
        })
    }
}

/// Anticlockwise from the lowest.
pub fn corners((min, max): Extent) -> [DVec2; 4] {
    [min, min.with_x(max.x), max, min.with_y(max.y)]
}

/// A line without its last point if that closes it, and whether it does.
fn opened(line: &[DVec2]) -> (&[DVec2], bool) {
    match line {
        [first, _, _, .., last] if first == last => (&line[..line.len() - 1], true),
        _ => (line, false),
    }
}

/// Points round a circle, anticlockwise from the right.
pub(crate) fn circle(middle: DVec2, radius: f64, count: u32) -> Vec<DVec2> {
    let turn = |step: u32| std::f64::consts::TAU * f64::from(step) / f64::from(count);
    (0..count).map(|step| middle + DVec2::from_angle(turn(step)) * radius).collect()
}
