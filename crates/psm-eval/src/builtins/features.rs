//! The features of GIS and CAD files.

use psm_syntax::Diagnostic;

use super::declare::{Accepts, FromValue, InOrder, NewArray, builtins, psm_type};
use crate::failure::{Failure, Result};
use crate::types::Type;
use crate::value::{FreeShape, Value};

builtins!(
    /// The polygons of a GeoJSON or DXF file as level sheets, with their attributes, in the projection of `--site`.
    /// With `layer`, every outline on those layers of a DXF file.
    #[example(r#"load("plots.geojson")[0].area() => 600"#)]
    fn load(context: &mut InOrder, file: &str, layer: Option<Layers>) -> Result<NewArray<FreeShape>> {
        let sites = context.read_sites(file, layer.map(|layers| layers.0).unwrap_or_default())?;
        let (mut shapes, mut faults) = (Vec::new(), sites.warnings.clone());
        for site in &sites.sites {
            match context.feature_sheet(site) {
                Ok(shape) => shapes.push(shape),
                Err(failure) => {
                    faults.push(format!("feature {} is left out: {}", site.name, failure.0.diagnostic.message))
                }
            }
        }
        if !faults.is_empty() {
            context.warn(|| Diagnostic::warning(None, format!("{file}: {}", faults[..faults.len().min(5)].join("; "))));
        }
        context.spend(shapes.len())?;
        Ok(NewArray::of(shapes))
    }
);

/// At least one.
struct Layers(Vec<String>);

psm_type!(Layers => Accepts::one_of(&[Type::TEXT, Type::TEXT.array()]));

impl FromValue<'_> for Layers {
    fn from_value(value: &Value) -> Result<Layers> {
        let names: Vec<_> = value.members::<_, Result<_>>(|name| String::from_value(name))?;
        if names.is_empty() { Err(Failure::new("`layer` names no layer")) } else { Ok(Layers(names)) }
    }
}
