//! The features of GIS and CAD files.

use psm_geometry::{Curve, Frame, Mesh, MeshKind, Shape, Tags, at_height};
use psm_import::{FeatureKind, Geometry, PlacedFeature};
use psm_syntax::Diagnostic;

use super::declare::{Accepts, FromValue, InOrder, NewArray, builtins, psm_type};
use crate::failure::{Failure, Result};
use crate::types::Type;
use crate::value::{FeatureLine, FreeShape, ShapeRef, Value};

builtins!(
    /// The polygons of a GeoJSON, GeoPackage, Shapefile, KML or DXF file as level sheets, with their attributes, in the
    /// projection of `--site`. `layer` chooses among its layers. With `within`, only the features that touch or overlap
    /// the plan of that shape, each whole.
    #[example(r#"load("plots.geojson")[0].area() => 600"#)]
    fn load(
        context: &mut InOrder,
        file: &str,
        layer: Option<Layers>,
        within: Option<&ShapeRef>,
    ) -> Result<NewArray<FreeShape>> {
        features(context, file, FeatureKind::Polygon, layer, within, shape_of)
    }

    /// The lines of such a file as curves at height 0. Their attributes are read as those of a shape are.
    #[example(r#"loadLines("street.geojson")[0].@name => Mill Lane"#)]
    fn loadLines(
        context: &mut InOrder,
        file: &str,
        layer: Option<Layers>,
        within: Option<&ShapeRef>,
    ) -> Result<NewArray<FeatureLine>> {
        features(context, file, FeatureKind::Line, layer, within, curve_of)
    }

    /// The points of such a file as vertices at height 0, with their attributes. In a DXF file, each block is one too.
    #[example(r#"loadPoints("street.geojson").sum(@crown) => 10"#)]
    fn loadPoints(
        context: &mut InOrder,
        file: &str,
        layer: Option<Layers>,
        within: Option<&ShapeRef>,
    ) -> Result<NewArray<FreeShape>> {
        features(context, file, FeatureKind::Point, layer, within, shape_of)
    }
);

/// A member of the array, or why a feature gives none.
type Made<Member> = std::result::Result<Member, String>;

fn features<Member: Into<Value>>(
    context: &mut InOrder,
    file: &str,
    kind: FeatureKind,
    layer: Option<Layers>,
    within: Option<&ShapeRef>,
    member_of: fn(&mut InOrder, &PlacedFeature) -> Made<Member>,
) -> Result<NewArray<Member>> {
    let area = within.map(|shape| context.geometry(shape).plan_polygons(context.segments()));
    if area.as_ref().is_some_and(Vec::is_empty) {
        return Err(
            Failure::new("the shape of `within` covers nothing in plan").hint("give it a level sheet or a solid")
        );
    }
    if context.is_outside_the_sites() && within.is_some_and(|shape| *context.geometry(shape) == Shape::UNIT_CUBE) {
        context.warn(|| {
            Diagnostic::warning(None, "`within` is given the unit cube, since there is no site here")
                .with_hint("for what lies near all the sites, `load` their file too, and give a shape around them")
        });
    }
    let found = context.read_features(file, kind, layer.map(|layers| layers.0).unwrap_or_default(), area.as_deref())?;
    let (mut members, mut faults) = (Vec::new(), found.warnings.clone());
    for feature in &found.features {
        match member_of(context, feature) {
            Ok(member) => members.push(member),
            Err(fault) => faults.push(format!("feature {} is left out: {fault}", feature.name)),
        }
    }
    if !faults.is_empty() {
        context.warn(|| Diagnostic::warning(None, format!("{file}: {}", faults[..faults.len().min(5)].join("; "))));
    }
    context.spend(members.len())?;
    Ok(NewArray::of(members))
}

fn shape_of(context: &mut InOrder, feature: &PlacedFeature) -> Made<FreeShape> {
    let shape = match feature.geometry.as_ref()? {
        Geometry::Polygon(polygon) => Shape::from_plan(std::slice::from_ref(polygon), 0.0, 0.0, |_| Tags::NONE),
        Geometry::Point(point) => Shape::from_mesh(
            Frame::WORLD,
            Mesh { kind: MeshKind::Vertices, points: vec![at_height(*point, 0.0)], ..Mesh::default() },
        ),
        Geometry::Line(_) => unreachable!("lines become curves"),
    };
    Ok(FreeShape { style: context.feature_style(&feature.attributes), ..FreeShape::new(shape) })
}

fn curve_of(_: &mut InOrder, feature: &PlacedFeature) -> Made<FeatureLine> {
    let Geometry::Line(points) = feature.geometry.as_ref()? else { unreachable!("only lines were asked for") };
    let is_closed = matches!(points[..], [first, _, _, .., last] if first == last);
    let curve = Curve::polyline(&Vec::from_iter(points.iter().map(|&point| at_height(point, 0.0))), is_closed)
        .map_err(|error| error.message)?;
    Ok(FeatureLine { curve, attributes: feature.attributes.clone() })
}

psm_type!(FeatureLine => Accepts::one_of(&[Type::CURVE]));

impl From<FeatureLine> for Value {
    fn from(line: FeatureLine) -> Value {
        Value::of_object(line)
    }
}

/// At least one.
struct Layers(Vec<String>);

psm_type!(Layers => Accepts::one_of(&[Type::TEXT, Type::TEXT.array()]));

impl FromValue<'_> for Layers {
    fn from_value(value: &Value) -> Result<Layers> {
        let names: Vec<_> = value.members::<_, Result<_>>(|name| String::from_value(name))?;
        if names.is_empty() { Err(Failure::new("`layer` names no layer")) } else { Ok(Layers(names)) }
    }
}
