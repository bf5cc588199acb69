//! The pictures on the page. Each costs a run and a rendering, so only some runs get one.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::codecs::jpeg::JpegEncoder;
use psm_lang::{Derivation, Output};
use rayon::prelude::*;

use super::Aims;
use crate::batch::evenly;
use crate::batch::runner::{Runner, Variant, first_error};
use crate::batch::table::{Standing, Table};
use crate::options::Common;
use crate::progress::Progress;

/// In pixels.
const LONGEST_SIDE: u32 = 480;
const JPEG_QUALITY: u8 = 85;

/// A `data:` address, or why the run has no picture.
type Picture = Result<String, String>;

/// The front comes first, evenly along the first objective. Any room that is left is spread over the other runs.
pub fn chosen(table: &Table, aims: &Aims, most: usize) -> Vec<usize> {
    let mut front = table.runs(|entry| entry.standing == Standing::Front);
    let first_objective = |run: &usize| {
        let cell = aims.objectives.first().and_then(|objective| table.entries[run].row.0.get(&objective.column));
        cell.and_then(|cell| cell.parse().ok()).unwrap_or(0.0)
    };
    front.sort_by(|a, b| f64::total_cmp(&first_objective(a), &first_objective(b)));
    let others = table.runs(|entry| entry.standing != Standing::Front && !entry.row.has_failed());
    [evenly(&front, most), evenly(&others, most.saturating_sub(front.len()))].concat()
}

pub fn draw(
    runs: &[usize],
    runner: &Runner,
    variant: &(dyn Fn(usize) -> Variant + Sync),
) -> Result<HashMap<usize, Picture>, String> {
    let done = AtomicUsize::new(0);
    Progress::during(runner.console, runner.common.quiet, true, |progress| {
        let draw_one = |&run: &usize| {
            let derivation =
                runner.derive(&variant(run)).ok_or("its pictures were interrupted; --resume draws them")?;
            let picture = first_error(&derivation).map_or_else(|| picture(&derivation, runner.common), Err);
            progress.count(done.fetch_add(1, Ordering::Relaxed) + 1, runs.len(), "pictures");
            Ok((run, picture))
        };
        runs.iter().par_bridge().map(draw_one).collect()
    })
}

/// As `-o run.png` would draw it, but small, and as a JPEG, which takes a fraction of the bytes.
fn picture(derivation: &Derivation, common: &Common) -> Picture {
    let (width, height) = common.size;
    let [width, height] =
        [width, height].map(|side| (side * LONGEST_SIDE / width.max(height).max(LONGEST_SIDE)).max(1));
    let output = Output::new("run.png").options(common.output_options().size(width, height));
    let png = derivation.write_to_memory(output).map_err(|error| error.message().to_owned())?.bytes;
    let mut jpeg = Vec::new();
    image::load_from_memory(&png)
        .and_then(|pixels| JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(&pixels.into_rgb8()))
        .map_err(|error| error.to_string())?;
    Ok(format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg)))
}
