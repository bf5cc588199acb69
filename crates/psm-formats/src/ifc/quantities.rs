//! Quantity sets. A standard one holds only the quantities that the standard gives it.

use psm_draw::text::rounded;
use psm_geometry::Shape;
use psm_geometry::planar::Polygon;
use psm_model::{Dimensions, Element, ElementKind, Elements};

use super::classes::Class;
use super::definitions::Set;
use super::step::Real;

/// The name says which of the three it is.
fn set(name: String, quantities: impl IntoIterator<Item = (&'static str, f64)>) -> Set {
    let member = |(name, amount): (&str, f64)| {
        let entity = ["Volume", "Area"].into_iter().find(|end| name.ends_with(end)).unwrap_or("Length").to_uppercase();
        let amount = if amount < 1e-3 { amount } else { rounded(amount) };
        format!("IFCQUANTITY{entity}('{name}',$,$,{},$)", Real(amount))
    };
    let members = quantities.into_iter().filter(|(_, amount)| amount.is_finite()).map(member).collect();
    Set { name, has_quantities: true, members }
}

fn standard(class: Class, quantities: impl IntoIterator<Item = (&'static str, f64)>) -> Set {
    set(format!("Qto_{}BaseQuantities", class.stem()), quantities)
}

/// Those that its class has no place for go into a set with a plain name. So do those of a proxy, whose standard set
/// IFC4 declares as two counts.
fn volume_and_surface(class: Class, volume: f64, surface: f64) -> Vec<Set> {
    let (own, rest): (Vec<_>, Vec<_>) =
        [("NetVolume", volume), ("NetSurfaceArea", surface)].into_iter().partition(|(name, _)| match class.stem() {
            "Beam" | "Column" | "Member" => true,
            "Wall" | "Slab" | "Footing" | "Pile" | "Plate" | "StairFlight" => *name == "NetVolume",
            _ => false,
        });
    vec![standard(class, own), set("BaseQuantities".into(), rest)]
}

/// Outside a marked building, a proxy has its standard set all the same, since users' scripts read it by that name.
pub fn of_terminal(class: Class, shape: &Shape, is_marked: bool, segments: u32) -> Vec<Set> {
    if class == Class::PROXY && !is_marked {
        let measures = [("NetVolume", shape.volume()), ("NetSurfaceArea", shape.area())];
        return vec![set("Qto_BuildingElementProxyQuantities".into(), measures)];
    } else if class != Class::SPACE {
        return volume_and_surface(class, shape.volume(), shape.area());
    }
    let height = shape.world_bounds().size().y;
    vec![standard(
        class,
        [("NetVolume", shape.volume()), ("NetFloorArea", shape.plan_area(segments)), ("Height", height)],
    )]
}

/// Gross is the marked shape, and net the body.
pub fn of_element(elements: &Elements, element: Element, body: &Shape, segments: u32) -> Vec<Set> {
    let (class, marked) = (Class(element.kind()), &element.marking().shape);
    let Dimensions { length, height, thickness, .. } = elements.dimensions(element);
    let [volume, area] = elements.amounts(element, body).map(Option::unwrap_or_default);
    let gross_area = || elements.amounts(element, marked)[1].unwrap_or_default();
    let plan = |shape: &Shape| shape.plan_area(segments);
    let outline = |shape: &Shape| shape.plan_polygons(segments).iter().map(Polygon::perimeter).sum();
    let volumes = [("GrossVolume", marked.volume()), ("NetVolume", volume)];
    let surfaces = || element.solids().map(|part| part.shape().area()).sum();
    let quantities = match element.kind() {
        kind if kind.has_body() && !element.has_body() => return volume_and_surface(class, volume, surfaces()),
        ElementKind::Wall => {
            let sizes = [("Length", length), ("Width", thickness), ("Height", height)];
            [
                &sizes[..],
                &[("GrossFootprintArea", plan(marked)), ("GrossSideArea", gross_area()), ("NetSideArea", area)],
                &volumes,
            ]
            .concat()
        }
        ElementKind::Slab => {
            let sizes = [("Width", thickness), ("Length", length), ("Depth", height), ("Perimeter", outline(marked))];
            [&sizes[..], &[("GrossArea", gross_area()), ("NetArea", area)], &volumes].concat()
        }
        ElementKind::Roof => vec![("GrossArea", gross_area()), ("NetArea", area), ("ProjectedArea", plan(marked))],
        ElementKind::Column | ElementKind::Beam => {
            let areas = [
                ("CrossSectionArea", marked.volume() / length),
                ("GrossSurfaceArea", marked.area()),
                ("NetSurfaceArea", body.area()),
            ];
            [&[("Length", length)][..], &areas, &volumes].concat()
        }
        ElementKind::Space => {
            let areas = [("GrossFloorArea", gross_area()), ("NetFloorArea", area)];
            [&[("Height", height), ("GrossPerimeter", outline(marked))][..], &areas, &volumes].concat()
        }
        ElementKind::Door | ElementKind::Window => {
            vec![("Width", length), ("Height", height), ("Perimeter", 2.0 * (length + height)), ("Area", area)]
        }
        ElementKind::Railing => {
            return [vec![standard(class, [("Length", length)])], volume_and_surface(class, volume, surfaces())]
                .concat();
        }
        _ => return volume_and_surface(class, volume, surfaces()),
    };
    vec![standard(class, quantities)]
}

/// `hole` is what it takes from its wall, slab or roof.
pub fn of_opening(size: Dimensions, hole: &Shape) -> Set {
    let sizes = [("Width", size.length), ("Height", size.height), ("Depth", size.thickness)];
    let amounts = [("Area", hole.volume() / size.thickness), ("Volume", hole.volume())];
    standard(Class(ElementKind::Opening), sizes.into_iter().chain(amounts))
}

/// Of a building or a storey, from the shapes that were marked as it.
pub fn of_container(kind: ElementKind, marked: &[&Shape], segments: u32) -> Set {
    let height = marked.iter().map(|shape| shape.world_bounds().size().y).fold(0.0, f64::max);
    let plan = marked.iter().map(|shape| shape.plan_area(segments)).sum();
    let volume = marked.iter().map(|shape| shape.volume()).sum();
    let names =
        if kind == ElementKind::Storey { ["GrossHeight", "GrossFloorArea"] } else { ["Height", "FootprintArea"] };
    let quantities = [(names[0], height), (names[1], plan), ("GrossVolume", volume)];
    standard(Class(kind), quantities.into_iter().filter(|(_, amount)| *amount > 0.0))
}
