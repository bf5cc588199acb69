//! The same file, site by site. Each site is written as if it were alone, and its numbers are then counted on.

use std::io::{self, Write};

use psm_draw::ExportSpec;
use psm_draw::text::PushText;
use psm_import::Result;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::mtl::{Library, Material};
use super::{begin, for_each_window, text_of};
use crate::digits::{leading_number, push_shifted};
use crate::pieces::{Emit, Finish, Joiner, Piecewise, Start, Store, decode, encode};
use crate::stream::in_batches;

pub(crate) const PIECES: Piecewise = Piecewise {
    cut: Some(cut),
    start,
    grows: true,
    is_possible: |export| export.merge.is_none() && export.color_by.is_none(),
};

#[derive(Serialize, Deserialize)]
enum Part<'a> {
    Site,
    /// The site's next ones.
    Materials(Vec<Material>),
    /// Whole lines, which call each material by its number within the site.
    Text(#[serde(with = "serde_bytes")] &'a [u8]),
}

fn cut(export: &ExportSpec, store: &Store, emit: &mut Emit) -> Result<()> {
    emit(encode(&Part::Site)?)?;
    let mut numbers = Vec::new();
    for_each_window(export, store, |materials, batches| {
        numbers.extend((numbers.len()..).take(materials.len()).map(|number| number.to_string()));
        emit(encode(&Part::Materials(materials))?)?;
        in_batches(batches, 1, |batch| encode(&Part::Text(&text_of(batch, &numbers))), &mut *emit)
    })
}

#[derive(Clone, Copy, Default)]
struct Counts {
    objects: usize,
    /// Of `v`, `vt` and `vn`.
    vertices: [usize; 3],
}

struct Objects {
    library: Library,
    positions: FxHashMap<Material, usize>,
    /// The position in the library of each material of the present site.
    materials: Vec<usize>,
    before_site: Counts,
    so_far: Counts,
}

fn start(Start { name, .. }: Start) -> Result<Box<dyn Joiner>> {
    let (positions, materials, before_site, so_far) = Default::default();
    Ok(Box::new(Objects { library: Library::beside(name), positions, materials, before_site, so_far }))
}

impl Joiner for Objects {
    fn begin(&mut self, out: &mut dyn Write) -> Result<()> {
        Ok(begin(&self.library, out)?)
    }

    fn add(&mut self, part: &[u8], out: &mut dyn Write) -> Result<()> {
        match decode(part)? {
            Part::Site => (self.before_site, self.materials) = (self.so_far, Vec::new()),
            Part::Materials(materials) => {
                for material in materials {
                    let position = self.positions.entry(material).or_insert_with_key(|material| {
                        self.library.add(material.clone());
                        self.library.names().len() - 1
                    });
                    self.materials.push(*position);
                }
            }
            Part::Text(lines) => {
                let mut text = Vec::with_capacity(2 * lines.len());
                let renumbered =
                    lines.split_inclusive(|&byte| byte == b'\n').try_for_each(|line| self.push(line, &mut text));
                renumbered.ok_or(io::Error::from(io::ErrorKind::InvalidData))?;
                out.write_all(&text)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, Finish { store, sink, .. }: Finish) -> Result<()> {
        self.library.write(store, sink)
    }
}

impl Objects {
    fn push(&mut self, line: &[u8], text: &mut Vec<u8>) -> Option<()> {
        match line {
            [b'v', kind, ..] => {
                self.so_far.vertices[b" tn".iter().position(|own| own == kind)?] += 1;
                text.extend_from_slice(line);
            }
            [b'f' | b'l' | b'p', ..] => {
                let mut field = 0;
                push_shifted(text, line, |mark| {
                    field = if mark == b'/' { (field + 1) % 3 } else { 0 };
                    self.before_site.vertices[field]
                });
            }
            [b'o', ..] => {
                self.so_far.objects += 1;
                text.extend_from_slice(&line[..=line.iter().rposition(|&byte| byte == b'.')?]);
                text.push_integer(self.so_far.objects);
                text.push(b'\n');
            }
            [b'u', ..] => {
                let (number, _) = leading_number(line.strip_prefix(b"usemtl ")?);
                let name = &self.library.names()[*self.materials.get(number)?];
                ["usemtl ", name, "\n"].iter().for_each(|part| text.push_text(part));
            }
            _ => text.extend_from_slice(line),
        }
        Some(())
    }
}
