//! What belongs to a look besides its [`Appearance`]: further maps, and the materials of a loaded model.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::skin::Skin;
use crate::style::{Appearance, Texture};

/// Pictures that lie where the texture does.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Maps {
    /// Normals in tangent space, with green up the picture. It replaces a bump map.
    pub normal: Option<Arc<Texture>>,
    /// Its alpha channel, or its brightness if it is all opaque.
    pub opacity: Option<Arc<Texture>>,
    /// With this, a surface is whole where its opacity reaches it, and missing elsewhere.
    pub cutoff: Option<f32>,
    /// Its green scales the roughness.
    pub roughness: Option<Arc<Texture>>,
    /// Its blue scales how metallic a surface is.
    pub metallic: Option<Arc<Texture>>,
    /// It tints the light that a surface gives off.
    pub emissive: Option<Arc<Texture>>,
}

impl Maps {
    /// Those that are set.
    pub fn pictures(&self) -> impl Iterator<Item = &Texture> {
        [&self.normal, &self.opacity, &self.roughness, &self.metallic, &self.emissive]
            .into_iter()
            .flatten()
            .map(|map| &**map)
    }
}

impl Eq for Maps {}

impl Hash for Maps {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.pictures().for_each(|picture| picture.path.hash(hasher));
    }
}

/// A whole look.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Material {
    /// Its colours, its texture and its bump map.
    pub appearance: Appearance,
    /// Its other pictures.
    pub maps: Maps,
}

impl Material {
    /// Of these two.
    pub fn new(appearance: Appearance, maps: Maps) -> Material {
        Material { appearance, maps }
    }
}

/// The part of a style that most models leave empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Texturing {
    /// They go with the style's appearance.
    pub maps: Maps,
    /// It holds for as long as the shape [is still that model](Skin::scale_on).
    pub skin: Option<Arc<Skin>>,
    /// One for each part of the skin.
    pub materials: Vec<Material>,
}

impl Texturing {
    /// With the looks of a model. A part that has no material of its own takes the one that is inherited.
    pub fn with_skin(&self, skin: Arc<Skin>, inherited: &Appearance) -> Texturing {
        let inherited = || Material::new(inherited.clone(), self.maps.clone());
        let materials = skin.parts().iter().map(|part| part.material.clone().unwrap_or_else(inherited)).collect();
        Texturing { maps: self.maps.clone(), skin: Some(skin), materials }
    }

    /// With its maps alone.
    pub fn without_skin(&self) -> Texturing {
        Texturing { maps: self.maps.clone(), ..Texturing::default() }
    }
}
