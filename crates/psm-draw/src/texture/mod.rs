//! Laying pictures on surfaces. Every output takes its texture coordinates from here, so that they all agree.
//!
//! [`Unwrapping`] says which of three ways a terminal takes: a [`Projection`], a [`Fit`], or the coordinates of a loaded
//! model. [`Pictures`] are those of one finish. Coordinates count repetitions, to the right and upward.

mod fit;
mod pictures;
mod projection;
mod skin;

use glam::DVec3;
use psm_geometry::Shape;
use psm_model::{Kind, Mapping, Skin, Terminal};

pub use fit::Fit;
pub use pictures::{Layout, OPAQUE, Pictures, encode_png, normal_map, repetition};
pub use projection::Projection;
pub use skin::SkinSurface;

/// How a terminal comes by its texture coordinates.
#[derive(Clone, Copy, Debug)]
pub enum Unwrapping<'a> {
    /// It has no picture.
    Plain,
    /// They depend on where it is.
    Projected,
    /// They are those of its prototype.
    Fitted(Fit),
    /// It is drawn as this model, scaled along its axes.
    Skinned(&'a Skin, DVec3),
}

impl<'a> Unwrapping<'a> {
    /// The shape and the kind are the terminal's own.
    #[inline]
    pub fn of(terminal: &Terminal<'a>, shape: &Shape, kind: Kind) -> Self {
        if let Some(skin) = terminal.texturing().skin.as_deref().filter(|_| kind != Kind::Void)
            && let Some(scale) = skin.scale_on(shape)
        {
            return Unwrapping::Skinned(skin, scale);
        }
        match terminal.mapping() {
            _ if Pictures::leading_of(terminal).is_none() => Unwrapping::Plain,
            Mapping::Fit(tile) => Unwrapping::Fitted(Fit::new(*tile, &shape.frame)),
            _ => Unwrapping::Projected,
        }
    }
}
