//! The heavy part of `Masonry.lay`. No other grammar can call it, and the reference does not list it.

use std::sync::Arc;

use psm_masonry::{Bond, Lintel, Outcome, Piece, Refusal, Role, Spec, Stopped};
use psm_model::{AttributeValue, Kind, StyleId, Sum, TerminalId};
use psm_syntax::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::appearance::AppearanceArguments;
use super::declare::{Context, Replacement, Seeded, Shapes, builtins, words};
use crate::failure::{Failure, Result, counted};
use crate::value::{ShapeRef, Value, quoted};

words!(Bond {
    "running" => Bond::Running, "english" => Bond::English, "flemish" => Bond::Flemish, "ashlar" => Bond::Ashlar,
});
words!(Lintel { "none" => Lintel::None, "soldier" => Lintel::Soldier, "stone" => Lintel::Stone });

/// Those of the solids that it makes. The checker needs them for its warnings about queries.
pub const LABELS: [&str; 4] = ["brick", "stone", "lintel", "mortar"];

builtins!(
    /// Replaces the walls. The looks are those of a brick, a stone and the mortar, with the colours to choose from.
    #[example("")]
    fn layWalls(
        context: &mut Seeded,
        walls: Shapes,
        bond: Bond,
        lintel: Lintel,
        length: f64,
        height: f64,
        joint: f64,
        stoneSize: f64,
        brick: AppearanceArguments,
        stone: AppearanceArguments,
        mortar: AppearanceArguments,
        brickColors: Vec<String>,
        stoneColors: Vec<String>,
    ) -> Result<()> {
        let mut spec = Spec::new(bond);
        let height = if bond == Bond::Ashlar { stoneSize } else { height };
        (spec.lintel, spec.length, spec.height, spec.joint) = (lintel, length, height, joint);
        spec.segments = context.segments();
        let looks = Looks { brick: (brick, brickColors), stone: (stone, stoneColors), mortar };
        let seed = context.draw_seed();
        lay(context, walls, &spec, &looks, seed)
    }
);

struct Looks<'v> {
    brick: (AppearanceArguments<'v>, Vec<String>),
    stone: (AppearanceArguments<'v>, Vec<String>),
    mortar: AppearanceArguments<'v>,
}

/// What the solids in the pieces of one style choose from.
struct Palette {
    whole: Vec<StyleId>,
    cut: Vec<StyleId>,
    stone: Vec<StyleId>,
    mortar: [StyleId; 1],
}

fn lay(context: &mut Context, walls: Shapes, spec: &Spec, looks: &Looks, mut seed: u64) -> Result<()> {
    let terminals = solid_terminals(context, walls)?;
    let piece = |&terminal: &TerminalId| {
        Piece::new(context.geometry(&ShapeRef::Terminal(terminal)).into_owned(), context.uncut_shape(terminal))
    };
    let pieces: Vec<_> = terminals.iter().map(piece).collect();
    context.expect_shapes(psm_masonry::least_count(&pieces, spec))?;

    let (mut palettes, mut known) = (Vec::new(), FxHashMap::default());
    let mut places: Vec<(Replacement, usize)> = Vec::with_capacity(terminals.len());
    for &terminal in &terminals {
        let style = context.facts(&ShapeRef::Terminal(terminal)).style;
        let at = *known.entry(style).or_insert(palettes.len());
        if at == palettes.len() {
            palettes.push(looks.palette(context, style)?);
        }
        places.push((context.replacement_for(terminal), at));
    }
    let [brick, stone, lintel, mortar] = LABELS.map(|label| context.intern(label));
    let mut mortar_volume = Sum::default();
    let laid = context.replace(&terminals, |tree| {
        psm_masonry::lay(&pieces, spec, |unit| {
            let (place, palette) = &places[unit.piece];
            let (label, styles) = match (unit.role, &palettes[*palette]) {
                (Role::WholeBrick, palette) => (brick, &palette.whole[..]),
                (Role::CutBrick, palette) => (brick, &palette.cut[..]),
                (Role::Stone, palette) => (stone, &palette.stone[..]),
                (Role::Lintel, palette) => (lintel, &palette.stone[..]),
                (_, palette) => {
                    mortar_volume.add(unit.shape.volume());
                    (mortar, &palette.mortar[..])
                }
            };
            // Knuth's linear congruential generator is random enough for the colour of a brick.
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            tree.add(place, label, unit.shape, styles[(((seed >> 32) * styles.len() as u64) >> 32) as usize])
        })
    });
    let Outcome { order, unspanned, .. } = laid.map_err(|stopped| match stopped {
        Stopped::Refused(refusal) => refused(context, &terminals, refusal),
        Stopped::By(failure) => failure,
    })?;

    let counts = [("bricks.whole", order.whole), ("bricks.cut", order.cut), ("bricks.buy", order.buy)];
    let counts = counts.into_iter().filter(|_| spec.bond != Bond::Ashlar).map(|(name, count)| (name, count as f64));
    for (name, number) in counts.chain([("mortar", mortar_volume.value())]).filter(|_| !terminals.is_empty()) {
        context.report(&Arc::from(name), number)?;
    }
    if unspanned > 0 {
        let message = format!("there is no room for a lintel over {}", counted(unspanned, "opening"));
        context
            .warn(|| Diagnostic::warning(None, message).with_hint("the wall above is too low, or the span too short"));
    }
    Ok(())
}

/// Each once, without those that are gone, that are laid already, or that `shape { }` must leave alone.
fn solid_terminals(context: &mut Context, walls: Shapes) -> Result<Vec<TerminalId>> {
    context.spend(walls.len())?;
    context.settle(walls);
    let (mut terminals, mut seen, mut laid) = (Vec::new(), FxHashSet::default(), 0);
    for wall in walls.to_vec() {
        let terminal = wall.terminal().ok_or_else(|| {
            Failure::new("only a terminal can be laid, and this shape is a copy")
                .hint("get the pieces from solids(…), or from the `.parts` of an element")
        })?;
        if context.shapes().is_empty(&wall) || !context.may_edit(terminal) || !seen.insert(terminal) {
            continue;
        }
        match context.kind(terminal) {
            Kind::Solid if context.is_replacement(terminal, &LABELS) => laid += 1,
            Kind::Solid => terminals.push(terminal),
            kind => {
                let hint = if kind == Kind::Void { "get the pieces from solids(…)" } else { "extrude it first" };
                return Err(cannot_lay(context, terminal, &format!("it is a {}", kind.name())).hint(hint));
            }
        }
    }
    if laid > 0 {
        let message = format!("this leaves out {} that an earlier call has laid", counted(laid, "piece"));
        let hint = "a query for a wall also finds its bricks; lay all the walls that touch in one call";
        context.warn(|| Diagnostic::warning(None, message).with_hint(hint));
    }
    Ok(terminals)
}

fn refused(context: &Context, terminals: &[TerminalId], Refusal { piece, cause, .. }: Refusal) -> Failure {
    let failure = cannot_lay(context, terminals[piece], &cause.message);
    cause.hint.into_iter().fold(failure, Failure::hint)
}

fn cannot_lay(context: &Context, terminal: TerminalId, cause: &str) -> Failure {
    let wall = ShapeRef::Terminal(terminal);
    let path = context.path_of(&wall);
    let name = context.marking(&wall, None).filter(|marking| marking.kind.is_built() && !marking.name.is_empty());
    let name = name.map(|marking| format!("{} ", quoted(&marking.name))).unwrap_or_default();
    let [x, y, z] = context.geometry(&wall).frame.origin.to_array().map(|at| (at * 1e3).round() / 1e3 + 0.0);
    Failure::new(format!("the wall {name}`{path}` at ({x}, {y}, {z}) cannot be laid: {cause}"))
}

impl Looks<'_> {
    fn palette(&self, context: &mut Context, style: StyleId) -> Result<Palette> {
        let mut coloured = |(look, colors): &(AppearanceArguments, Vec<String>)| -> Result<Vec<_>> {
            let plain = look.restyle(context, style)?;
            let paint = |color: &String| AppearanceArguments::color(Value::from(&**color)).restyle(context, plain);
            if colors.is_empty() { Ok(vec![plain]) } else { colors.iter().map(paint).collect() }
        };
        let (bricks, stone) = (coloured(&self.brick)?, coloured(&self.stone)?);
        let name = context.intern("cut");
        let [whole, cut] = [false, true].map(|is_cut| {
            let mark = |&style: &StyleId| {
                context.styles_mut().with_attribute(style, name, AttributeValue::Boolean(is_cut), true)
            };
            bricks.iter().map(mark).collect()
        });
        Ok(Palette { whole, cut, stone, mortar: [self.mortar.restyle(context, style)?] })
    }
}
