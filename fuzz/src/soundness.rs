//! What must hold for any model.

use psm_geometry::MeshKind;
use psm_model::Model;

/// What is wrong with the first terminal that is not sound.
pub fn fault(model: &Model) -> Option<String> {
    model.terminals().find_map(|terminal| {
        let shape = terminal.shape();
        let is_finite = shape.volume().is_finite() && shape.area().is_finite() && shape.frame.origin.is_finite();
        let is_sound = shape.kind() != MeshKind::Solid || shape.volume() > 0.0 && shape.to_mesh(12).is_closed();
        (!is_finite || !is_sound)
            .then(|| format!("{} {} has the volume {}", terminal.path(), shape.type_name(), shape.volume()))
    })
}
