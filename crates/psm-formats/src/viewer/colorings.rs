//! The colours by attribute that the page can show.
//!
//! Terminals with one style and label are of one sort. `sorts` has each terminal's, from 1, and `classes` a byte for
//! each sort. So a further attribute costs little, unless most terminals have values of their own.

use psm_draw::ExportSpec;
use psm_draw::coloring::{Coloring, Legend};
use psm_geometry::memory::{self, Need};
use psm_import::{Error, Result};
use serde_json::{Value, json};

use super::column::Column;
use super::packet::Packet;

const NO_CLASS: u8 = u8::MAX;
/// Bytes for the classes of all attributes but the first: this many, and this many more for each terminal.
const ROOM: [usize; 2] = [1 << 20, 4];

/// The first of these attributes, and as many of the others as there is room for.
pub fn colorings(export: &ExportSpec, names: &[&str]) -> Result<Vec<u8>> {
    Error::unless_out_of_memory(|| {
        let model = export.model;
        let sorts = Column::new(export.terminals, |id| Some((model.terminal(id).style(), model.terminal(id).symbol())));
        let (mut packet, mut listed, mut samples) = (Packet::default(), Vec::new(), *export);
        samples.terminals = &sorts.firsts;
        let has_voids = sorts.firsts.iter().any(|&id| model.terminal(id).is_void());
        for &name in names {
            if 4 * packet.length > ROOM[0] + ROOM[1] * export.terminals.len() {
                break;
            }
            // Voids stretch the scale only while they show.
            let scales = [false, true].into_iter().filter(|&voids| has_voids || !voids).map(|voids| {
                (samples.color_by, samples.voids) = (Some(name), voids);
                Ok(Coloring::of(&samples)?.map(|coloring| scale(&coloring, &samples, &mut packet)))
            });
            listed.push(scales.collect::<Result<Vec<_>>>()?);
        }
        let header = json!({"sorts": sorts.pack(&mut packet), "colorings": listed});
        memory::claim(4 * packet.length, Need::Output);
        Ok(packet.finish(&header))
    })
}

fn scale(coloring: &Coloring, samples: &ExportSpec, packet: &mut Packet) -> Value {
    let terminals = || samples.terminals.iter().map(|&id| samples.model.terminal(id));
    let mut classes: Vec<_> = terminals().map(|one| coloring.class(&one).unwrap_or(NO_CLASS)).collect();
    let shows_voids = samples.voids || coloring.is_of_voids();
    let has_gaps = terminals().zip(&classes).any(|(one, &class)| class == NO_CLASS && (shows_voids || !one.is_void()));
    classes.resize(classes.len().next_multiple_of(4), NO_CLASS);
    let mut scale = json!({
        "name": coloring.name(),
        "isOfVoids": coloring.is_of_voids(),
        "hasGaps": has_gaps,
        "noValue": Coloring::NO_VALUE.hex(),
        "colors": Vec::from_iter(coloring.colors().iter().map(|color| color.hex())),
        "classes": packet.section(classes.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect()),
    });
    match coloring.legend() {
        Legend::Ramp(ticks) => scale["ticks"] = json!(ticks),
        Legend::Classes(names) => scale["names"] = json!(names),
        _ => {}
    }
    scale
}
