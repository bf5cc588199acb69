//! A picture as a field of brightness.

use image::{ImageBuffer, Luma};
use psm_geometry::memory::{self, Need};

use crate::Result;
use crate::picture::decode;

/// The luma of each pixel, by the weights of sRGB.
#[derive(Debug)]
pub struct Brightness(ImageBuffer<Luma<u16>, Vec<u16>>);

impl Brightness {
    /// Of a PNG or JPEG file.
    pub fn of_picture(bytes: &[u8]) -> Result<Brightness> {
        let picture = decode(bytes)?;
        memory::claim(2 * picture.width() as usize * picture.height() as usize, Need::Values);
        Ok(Brightness(picture.into_luma16()))
    }

    /// From 0 to 1, blended between pixels. `u` runs from 0 to 1 to the right and `v` upward; beyond, the rim goes on.
    pub fn at(&self, u: f64, v: f64) -> f64 {
        let around = |share: f64, count: u32| {
            let at = (share * f64::from(count) - 0.5).clamp(0.0, f64::from(count - 1));
            [(at.floor() as u32, 1.0 - at.fract()), (at.ceil() as u32, at.fract())]
        };
        let (columns, rows) = (around(u, self.0.width()), around(1.0 - v, self.0.height()));
        let in_row = |y| columns.iter().map(|&(x, weight)| weight * f64::from(self.0.get_pixel(x, y)[0])).sum::<f64>();
        (rows.iter().map(|&(y, weight)| weight * in_row(y)).sum::<f64>() / f64::from(u16::MAX)).min(1.0)
    }
}
