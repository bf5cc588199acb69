"""Reads psm's IFC as a BIM coordinator would, with IfcOpenShell and its copy of the standard. PSM names the binary."""

import math
from collections import Counter

import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.util.pset
import ifcopenshell.util.shape
import ifcopenshell.validate
import numpy
import pytest
from ifcopenshell.util.element import get_aggregate, get_container, get_materials, get_parts, get_psets, get_type
from test_formats import run

TEMPLATES = ifcopenshell.util.pset.get_template("IFC4")
QUANTITY_CLASSES = {"Q_LENGTH": "IfcQuantityLength", "Q_AREA": "IfcQuantityArea", "Q_VOLUME": "IfcQuantityVolume"}


def check_standard_sets(model, is_all_marked):
    """buildingSMART's rules QTY001 and PSE001."""
    for relation in model.by_type("IfcRelDefinesByProperties"):
        own = relation.RelatingPropertyDefinition
        if not own.Name.startswith(("Qto_", "Pset_")):
            continue
        if own.Name == "Qto_BuildingElementProxyQuantities" and not is_all_marked:
            continue
        for name in {product.is_a() for product in relation.RelatedObjects}:
            assert own.Name in TEMPLATES.get_applicable_names(name)
        members = {member.Name: member for member in TEMPLATES.get_by_name(own.Name).HasPropertyTemplates}
        if own.is_a("IfcElementQuantity"):
            assert own.MethodOfMeasurement == "BaseQuantities"
            assert all(one.is_a(QUANTITY_CLASSES[members[one.Name].TemplateType]) for one in own.Quantities)
        else:
            assert all(one.NominalValue.is_a() == members[one.Name].PrimaryMeasureType for one in own.HasProperties)


def check_geometry(model):
    """Its rules GEM001, GEM002 and GEM113."""
    for curve in model.by_type("IfcIndexedPolyCurve"):
        for arc in (segment for segment in curve.Segments if segment.is_a("IfcArcIndex")):
            start, middle, end = (complex(*curve.Points.CoordList[at - 1]) for at in arc[0])
            assert abs(((middle - start) / (end - start)).imag * (end - start)) > 1e-6
    for faces in model.by_type("IfcTriangulatedFaceSet"):
        corners = [[faces.Coordinates.CoordList[at - 1] for at in face] for face in faces.CoordIndex]
        edges = Counter((face[at], face[at - 1]) for face in corners for at in range(3))
        assert not faces.Closed or all(count == edges[to, start] == 1 for (start, to), count in edges.items())
    for space in model.by_type("IfcSpace"):
        (body,) = space.Representation.Representations
        assert body.RepresentationType in ("SweptSolid", "Tessellation")


def read(folder, program, *arguments):
    """Gives the file, once it has passed all that holds for any, and the summary. A program is a path or a text."""
    if not program.endswith(".psm"):
        (folder / "main.psm").write_text(program)
        program = folder / "main.psm"
    summary = run(folder, program, "-o", "a.ifc", *arguments)
    model, log = ifcopenshell.open(folder / "a.ifc"), ifcopenshell.validate.json_logger()
    ifcopenshell.validate.validate(model, log, express_rules=True)
    assert log.statements == []
    check_standard_sets(model, is_all_marked=str(program).startswith("examples"))
    check_geometry(model)
    ids = [thing.GlobalId for thing in model.by_type("IfcRoot")]
    assert len(ids) == len(set(ids))
    for storey in model.by_type("IfcBuildingStorey"):
        assert storey.ContainsElements or storey.IsDecomposedBy
    assert all(building.IsDecomposedBy for building in model.by_type("IfcBuilding"))
    return model, summary


def meshed(product):
    settings = ifcopenshell.geom.settings()
    settings.set("use-world-coords", True)
    return ifcopenshell.geom.create_shape(settings, product)


def volume(product):
    shape = meshed(product)
    return ifcopenshell.util.shape.get_volume(shape.geometry)


def stated(product, name):
    return next(found[name] for found in get_psets(product, qtos_only=True).values() if name in found)


def count(model, *classes):
    return [len(model.by_type(name)) for name in classes]


def kind_of_body(product):
    return product.Representation.Representations[0].RepresentationType


def test_the_readmes_house_has_whole_walls_and_windows_and_a_fair_order(tmp_path):
    model, summary = read(tmp_path, "examples/house.psm")
    classes = ["IfcBuilding", "IfcWall", "IfcWindow", "IfcDoor", "IfcOpeningElement", "IfcBuildingElementProxy"]
    assert count(model, *classes, "IfcRoof", "IfcWindowType") == [1, 4, 9, 1, 10, 0, 1, 1]
    walls, net = model.by_type("IfcWall"), (35 - 6.57 * 4.57) * 2.7 - (9 * 1.2 * 1.2 + 2.1) * 0.215
    assert sum(map(volume, walls)) == pytest.approx(net, rel=1e-6)
    assert sum(stated(wall, "NetVolume") for wall in walls) == pytest.approx(net)
    assert sum(stated(wall, "NetSideArea") for wall in walls) == pytest.approx(net / 0.215)
    assert sorted(stated(wall, "Length") for wall in walls) == pytest.approx([4.785, 4.785, 6.785, 6.785])
    assert {kind_of_body(wall) for wall in walls} == {"SweptSolid"}
    assert {material.Name for material in get_materials(walls[0])} == {"brick", "mortar"}
    for window in model.by_type("IfcWindow"):
        assert (window.OverallWidth, window.OverallHeight, get_type(window).Name) == (1.2, 1.2, "W1")
        opening = window.FillsVoids[0].RelatingOpeningElement
        corners = [ifcopenshell.util.shape.get_vertices(shape.geometry) for shape in map(meshed, (window, opening))]
        assert corners[0].min(axis=0) == pytest.approx(corners[1].min(axis=0))
    clay = next(row["volume"] for row in summary["materials"] if row["material"] == "brick")
    assert 1 <= summary["reports"]["bricks.buy"]["sum"] / (clay / (0.215 * 0.1025 * 0.065)) < 1.08


@pytest.mark.parametrize(
    ("example", "options"),
    [("office", "-D width=9 -D depth=6 -D height=5.2"), ("flats", ""), ("gate", ""), ("nave", "-D bays=1")],
)
def test_bodies_have_the_volumes_that_are_stated(tmp_path, example, options):
    model, summary = read(tmp_path, f"examples/{example}.psm", *options.split())
    for kind in ("wall", "slab", "space"):
        products, rows = model.by_type(f"Ifc{kind}"), [row for row in summary["elements"] if row["kind"] == kind]
        assert len(products) == sum(row["count"] for row in rows)
        assert sum(stated(one, "NetVolume") for one in products) == pytest.approx(sum(row["volume"] for row in rows))
        for product in products:
            assert volume(product) == pytest.approx(stated(product, "NetVolume"), rel=0.01)
    assert model.by_type("IfcWall")


def test_a_hole_that_is_cut_in_a_round_wall_goes_through(tmp_path):
    source = """rules { tower :: I("ring", {2, 2.3, 3}) element("wall") wall.; }
                solids("wall").cut(shape { T(2, 0, 0.1) I("box", {2, 1, 1}) });"""
    model, _ = read(tmp_path, source)
    (wall,) = model.by_type("IfcWall")
    assert volume(wall) == pytest.approx(math.pi * (2.3**2 - 4) * 3 - 0.3, rel=0.005)


@pytest.mark.parametrize("place", ["", "T(900, 3, -40) R(0, 31deg, 0)", "S(-1, 1, 1)", "R(20deg, 31deg, 10deg)"])
def test_bodies_are_extrusions_wherever_they_can_be(tmp_path, place):
    bodies = [
        ('I("box", {4, 3, 0.2})', 2.4),
        ('I("polygon", {{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 3}, {0, 3}}) extrude(2)', 12),
        ('I("box", {4, 3, 4}) subtract(shape { I("box", {1, 4, 1}) })', 45),
        ('I("ramp", {1, 2, 3})', 3),
        ('I("cylinder", {1, 2})', 2 * math.pi),
        ('I("ring", {1, 2, 1})', 3 * math.pi),
        ('I("ringSector", {1, 2, 1, 10deg, 70deg})', math.pi / 2),
        ('I("ringSector", {1, 2, 1, 10deg, 280deg})', 2.25 * math.pi),
        ('I("cylinderSector", {2, 1, 0, 90deg})', math.pi),
        ('I("ringSector", {20, 21, 1, 0, 0.02deg})', 41 * math.pi / 18000),
        ('I("tetrahedron", {1, 2, 3})', 1),
    ]
    chains = ", ".join(f'{body} element("wall") terminal' for body, _ in bodies)
    centres = 'for (Shape wall : solids()) schedule("S", wall).by(at: wall.centroid(), n: wall.volume());'
    model, summary = read(tmp_path, f"rules {{ all :: {place} {{ {chains} }}; }} {centres}")
    walls = model.by_type("IfcWall")
    assert [kind_of_body(wall) for wall in walls] == ["SweptSolid"] * 10 + ["Tessellation"]
    for wall, (_, expected), row in zip(walls, bodies, summary["schedules"]["S"], strict=True):
        shape = meshed(wall)
        points = ifcopenshell.util.shape.get_vertices(shape.geometry)
        x, y, z = row["at"]
        corners = points[ifcopenshell.util.shape.get_faces(shape.geometry)] - (x, -z, y)
        cones = numpy.linalg.det(corners) / 6
        assert cones.sum() == pytest.approx(expected, rel=0.01)
        assert (cones @ corners.sum(axis=1) / 4 / cones.sum()) == pytest.approx([0, 0, 0], abs=0.01)


def test_a_cut_is_an_opening_only_where_no_extrusion_can_show_it(tmp_path):
    model, _ = read(
        tmp_path,
        """import std.Openings;
        rules {
            house :: element("building") element("storey", name: "Ground") { floor, leaf(0), leaf(0.3) };
            floor :: T(0, -2, 0) I("box", {6, 0.2, 6}) element("slab") repeat("x", {1}) plank.;
            leaf(double z) :: T(0, 0, z) I("box", {6, 3, 0.2}) element("wall") repeat("y", {0.5}) course.;
        }
        Shape way = shape { T(2, -0.5, 0.15) I("box", {1, 2, 0.5}) };
        solids("plank").cut(shape { T(0, -2, 2) I("box", {1.5, 1, 1}) });
        solids("course").cut(way);
        solids("course").where(piece.z < 0.1).cut(shape { T(-1, 0, 0.1) I("box", {1, 1, 0.2}) });
        rules (way) { fill :: Openings.door(); }""",
    )
    (slab,), walls, (door,) = (model.by_type(name) for name in ("IfcSlab", "IfcWall", "IfcDoor"))
    assert [len(product.HasOpenings) for product in (slab, *walls)] == [0, 2, 1]
    assert [volume(product) for product in (slab, *walls)] == pytest.approx([(36 - 1.5) * 0.2, 3.2 - 0.1, 3.2])
    assert (len(door.FillsVoids), get_container(door).Name) == (1, "Ground")


def test_every_class_can_be_marked_with_a_type_and_every_standard_attribute(tmp_path):
    def is_a(entity, name):
        return entity is not None and (entity.name() == name or is_a(entity.supertype(), name))

    names = [
        entity.name()
        for entity in ifcopenshell.schema_by_name("IFC4").entities()
        if is_a(entity, "IfcElement") and not (entity.is_abstract() or is_a(entity, "IfcFeatureElement"))
        if not entity.name().endswith("Case") and entity.name() != "IfcVirtualElement"
    ]
    values = {"IfcBoolean": "true", "IfcLabel": '"EI 60"', "IfcIdentifier": '"A"'}
    attributes = {
        member.Name: values.get(member.PrimaryMeasureType, "0.5")
        for name in ("Wall", "Door", "Space", "Stair", "Building", "BuildingStorey")
        for member in TEMPLATES.get_by_name(f"Pset_{name}Common").HasPropertyTemplates
    }
    settings = " ".join(f'set("{name}", {value})' for name, value in attributes.items())
    chains = ", ".join(f'element("{name}", type: "T") terminal' for name in [*names, "space", "opening"])
    marks = 'element("building") element("storey") element("zone")'
    model, _ = read(tmp_path, f"rules {{ all :: {settings} {marks} {{ {chains} }}; }}")
    assert {product.is_a() for product in model.by_type("IfcElement")} == {*names, "IfcOpeningElement"}
    wall = get_psets(model.by_type("IfcWall")[0])
    assert {"IsExternal": True, "LoadBearing": True, "FireRating": "EI 60"}.items() <= wall["Pset_WallCommon"].items()
    assert "SelfClosing" in wall["psm_Attributes"] and "IsExternal" not in wall["psm_Attributes"]

    chains = ", ".join(f'set("ifc", "{name}") terminal' for name in names)
    model, _ = read(tmp_path, f"rules {{ all :: {{ {chains} }}; }}")
    assert [stated(product, "NetSurfaceArea") for product in model.by_type("IfcElement")] == [6] * len(names)


def test_marks_outrank_the_names_of_rules(tmp_path):
    model, _ = read(
        tmp_path,
        """rules {
            town     :: { I("box", {10, 6, 8}) { home, T(0, 3.5, 0) S(1, 1 / 6, 1) roof. }, T(30, 0, 0) building,
                          T(15, 0, 0) tree. };
            home     :: element("building", name: "It's Nº 1") repeat("y", {3})
                        element("storey", name: "L" + piece.index) element("zone", name: "Flat") floor;
            floor    :: split("y", {0.2, ~1, ~1}) { level, element("space") void() hall., void() duct. };
            level    :: terminal;
            building :: repeat("y", {0.5}) storey;
            storey   :: split("y", {0.1, ~1}) { slab., void() room. };
        }""",
    )
    storeys = {one.Name: [(own.Name, own.Elevation) for own in get_parts(one)] for one in model.by_type("IfcBuilding")}
    assert {name: sorted(own) for name, own in storeys.items()} == {
        "It's Nº 1": [("L0", -3), ("L1", 0)],
        "building 2": [("Storey 0", -0.5), ("Storey 1", 0)],
    }
    assert sorted(space.LongName or space.Name for space in model.by_type("IfcSpace")) == ["hall"] * 2 + ["room"] * 2
    assert [len(zone.IsGroupedBy[0].RelatedObjects) for zone in model.by_type("IfcZone")] == [1, 1]
    places = {product.Name: get_container(product).Name for product in model.by_type("IfcBuildingElementProxy")}
    assert (places["roof"], places["tree"]) == ("L1", "Site")


def test_parts_come_on_request_under_their_element_and_ids_stay(tmp_path):
    program = """import std.Masonry; import std.Openings; import std.Stairs;
        rules {
            all  :: { I("box", {2, 0.6, 0.215}) element("wall") split("x", {0.5, 0.8, ~1})
                      { wall., Openings.window(), wall. }, T(0, 0, 3) I("box", {2, 1, 3}) Stairs.dogLeg() };
        }
        Masonry.lay(solids("wall"));"""
    whole, summary = read(tmp_path, program)
    assert count(whole, "IfcElement", "IfcWall", "IfcWindow", "IfcStair") == [4, 1, 1, 1]
    assert volume(whole.by_type("IfcStair")[0]) == pytest.approx(stated(whole.by_type("IfcStair")[0], "NetVolume"))
    ids = {product.GlobalId for product in whole.by_type("IfcElement")}

    parted, _ = read(tmp_path, program, "--parts")
    parts = [product for product in parted.by_type("IfcElement") if product.GlobalId not in ids]
    assert len(parts) == summary["solids"]["count"]
    assert sum(stated(part, "NetVolume") for part in parts) == pytest.approx(summary["solids"]["volume"])
    assert all(get_aggregate(part).GlobalId in ids and not part.ContainedInStructure for part in parts)
    assert {part.is_a() for part in get_parts(parted.by_type("IfcStair")[0])} == {
        "IfcStairFlight",
        "IfcSlab",
        "IfcRailing",
    }

    selected, _ = read(tmp_path, program, "--select", "brick")
    assert count(selected, "IfcElement", "IfcWall", "IfcOpeningElement") == [2, 1, 1]
    assert {product.GlobalId for product in selected.by_type("IfcElement")} < ids
