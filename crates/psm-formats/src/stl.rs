//! Binary STL, with z up.

use std::io::Write;

use glam::{DVec3, dvec3};
use psm_model::TerminalId;
use rayon::prelude::*;

use crate::stream::write_batches;
use crate::surface::{Surface, area_normal};
use crate::{Error, Export, Result};

pub(crate) fn write(export: &Export, out: &mut dyn Write) -> Result<()> {
    let surface = |&id: &TerminalId| export.drawn(id).map(|(_, shape, _)| Surface::of(&shape, export.segments));
    // The count comes first in the file, and meshing twice is cheaper than holding every triangle.
    let count: usize = export.terminals.par_iter().filter_map(surface).map(|one| one.triangles().len()).sum();
    let count = u32::try_from(count)
        .map_err(|_| Error::Content(format!("the model has {count} triangles, more than an STL file can hold")))?;
    write!(out, "{:80}", "psm model, in metres, z up")?;
    out.write_all(&count.to_le_bytes())?;
    Ok(write_batches(out, export.terminals, 512, |batch| {
        let mut bytes = Vec::new();
        for surface in batch.iter().filter_map(surface) {
            psm_geometry::memory::grow(&mut bytes, 50 * surface.triangles().len(), psm_geometry::memory::Need::Output);
            for triangle in surface.triangles() {
                let [a, b, c] = surface.positions(triangle).map(z_up);
                for vector in [area_normal([a, b, c]).normalize_or_zero(), a, b, c] {
                    bytes.extend_from_slice(vector.as_vec3().to_array().map(f32::to_le_bytes).as_flattened());
                }
                bytes.extend_from_slice(&[0, 0]);
            }
        }
        Ok(bytes)
    })?)
}

pub(crate) fn z_up(point: DVec3) -> DVec3 {
    dvec3(point.x, -point.z, point.y) + 0.0
}
