//! The ground against formulas, on grids that are shifted, turned and slightly bent.

use std::cell::Cell;
use std::f64::consts::{PI, TAU};

use glam::{DMat2, DVec2, DVec3, UVec2, dvec2, uvec2};
use psm_geometry::planar::Polygon;
use psm_geometry::{Frame, Mesh, Shape, Tags};
use psm_scene::terrain::{Footprint, Gap, HeightGrid, Terrain};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SEGMENTS: u32 = 16;

/// Centred on the plan, with rows from the north.
struct Grid {
    size: UVec2,
    steps: DMat2,
    /// How far north a point moves, over the square of its east.
    bend: f64,
    height: Box<dyn Fn(DVec2) -> f64>,
    reads: Cell<usize>,
}

impl Grid {
    fn of(cells: u32, cell: f64, height: impl Fn(DVec2) -> f64 + 'static) -> Grid {
        let steps = DMat2::from_diagonal(dvec2(cell, -cell));
        Grid { size: uvec2(cells, cells), steps, bend: 0.0, height: Box::new(height), reads: Cell::new(0) }
    }

    fn turned(random: &mut ChaCha8Rng, height: impl Fn(DVec2) -> f64 + 'static) -> Grid {
        let grid = Grid::of(200, random.random_range(0.7..4.0), height);
        Grid { steps: DMat2::from_angle(random.random_range(0.0..TAU)) * grid.steps, ..grid }
    }

    fn rough(random: &mut ChaCha8Rng) -> Grid {
        Grid { bend: 1e-6, ..Grid::turned(random, |at| 50.0 + 2.0 * libm::sin(at.x * 1.3) * libm::cos(at.y * at.x)) }
    }
}

impl HeightGrid for Grid {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn height(&self, cell: UVec2) -> f64 {
        self.reads.set(self.reads.get() + 1);
        (self.height)(self.to_plan(cell.as_dvec2() + 0.5, DVec2::ZERO))
    }

    fn to_grid(&self, plan: DVec2) -> DVec2 {
        self.steps.inverse() * (plan - DVec2::Y * self.bend * plan.x * plan.x) + self.size.as_dvec2() / 2.0
    }

    fn to_plan(&self, place: DVec2, _: DVec2) -> DVec2 {
        let straight = self.steps * (place - self.size.as_dvec2() / 2.0);
        straight + DVec2::Y * self.bend * straight.x * straight.x
    }

    fn linear_span(&self) -> u32 {
        8
    }
}

fn seeds() -> impl Iterator<Item = ChaCha8Rng> {
    (0..20).map(ChaCha8Rng::seed_from_u64)
}

/// Concave, with a hole.
fn star(random: &mut ChaCha8Rng) -> Polygon {
    let mut ring = |count: u32, radii: std::ops::Range<f64>, way: f64| {
        let direction = |at| DVec2::from_angle(way * TAU * f64::from(at) / f64::from(count));
        (0..count).map(|at| direction(at) * random.random_range(radii.clone())).collect()
    };
    Polygon { outer: ring(11, 9.0..30.0, 1.0), holes: vec![ring(5, 2.0..7.0, -1.0)] }
}

fn rectangle(from: DVec2, to: DVec2) -> Polygon {
    Polygon { outer: vec![from, from.with_x(to.x), to, from.with_y(to.y)], holes: Vec::new() }
}

fn sheet(polygon: &Polygon, height: f64) -> Shape {
    Shape::from_plan(std::slice::from_ref(polygon), height, 0.4, |_| Tags::NONE)
}

fn in_world(shape: &Shape) -> Mesh {
    shape.to_mesh(SEGMENTS).out_of(&shape.frame)
}

fn in_plan(point: DVec3) -> DVec2 {
    dvec2(point.x, -point.z)
}

/// The edges that only one face has.
fn rim(mesh: &Mesh) -> Vec<[DVec3; 2]> {
    let edges: std::collections::BTreeSet<_> = mesh.faces.iter().flat_map(|face| face.edges()).collect();
    edges
        .iter()
        .filter(|&&[from, to]| !edges.contains(&[to, from]))
        .map(|edge| edge.map(|end| mesh.point(end)))
        .collect()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{found} is not {expected}");
}

#[test]
fn on_a_plane_every_measure_follows_from_the_outline() {
    for mut random in seeds() {
        let rise = dvec2(random.random_range(-0.5..0.5), random.random_range(-0.5..0.5));
        let plane = move |at: DVec2| 80.0 + rise.dot(at);
        let (grid, outline) = (Grid::turned(&mut random, plane), star(&mut random));
        let (terrain, level) = (Terrain::new(&grid), sheet(&outline, 81.0));
        assert_near(terrain.height(outline.outer[3]).unwrap(), plane(outline.outer[3]));
        assert_near(libm::tan(terrain.slope(outline.outer[3]).unwrap()), rise.length());

        let heights = terrain.heights(&Footprint::of(&level.extrude(3.0).unwrap(), SEGMENTS)).unwrap().unwrap();
        assert_near(heights.lowest, outline.outer.iter().copied().map(plane).fold(f64::MAX, f64::min));
        assert_near(heights.highest, outline.outer.iter().copied().map(plane).fold(f64::MIN, f64::max));
        assert_near(heights.mean, plane(outline.centroid()));
        let works = terrain.earthworks(&Footprint::of_sheet(&level, SEGMENTS).unwrap()).unwrap();
        assert_near(works.cut - works.fill, (heights.mean - 81.0) * outline.area());
        assert_near(terrain.drape(&level, SEGMENTS).unwrap().area(), outline.area() * libm::hypot(1.0, rise.length()));
    }
}

#[test]
fn a_ridge_is_cut_and_filled_by_its_cross_section() {
    let grid = Grid::of(21, 2.0, |at| 10.0 - at.x.abs() / 2.0);
    let level = sheet(&rectangle(dvec2(-9.0, -3.3), dvec2(7.0, 6.7)), 8.5);
    let works = Terrain::new(&grid).earthworks(&Footprint::of_sheet(&level, SEGMENTS).unwrap()).unwrap();
    assert_near(works.cut, 10.0 * 6.0 * 1.5 / 2.0);
    assert_near(works.fill, 10.0 * (6.0 * 3.0 + 4.0 * 2.0) / 2.0);
}

#[test]
fn a_peak_counts_unless_it_is_in_a_hole() {
    let grid = Grid::of(21, 2.0, |at| if at == DVec2::ZERO { 6.0 } else { 0.0 });
    let mut outline = rectangle(DVec2::splat(-7.5), DVec2::splat(7.5));
    let heights = |outline: &Polygon| Terrain::new(&grid).heights(&Footprint::of(&sheet(outline, 0.0), SEGMENTS));
    let whole = heights(&outline).unwrap().unwrap();
    assert_near(whole.highest, 6.0);
    assert_near(whole.mean, 6.0 * 4.0 / 225.0);
    outline.holes.push(rectangle(-DVec2::ONE, DVec2::ONE).outer.into_iter().rev().collect());
    assert_near(heights(&outline).unwrap().unwrap().highest, 3.0);
}

#[test]
fn a_drape_is_the_surface_that_is_measured() {
    for mut random in seeds() {
        let (grid, outline) = (Grid::rough(&mut random), star(&mut random));
        let (terrain, mut level) = (Terrain::new(&grid), sheet(&outline, 0.0));
        if random.random() {
            level.frame = level.frame.rotated(DVec3::X * PI);
            level.scale(DVec3::new(-1.0, 1.0, 1.0)).unwrap();
        }
        let draped = terrain.drape(&level, SEGMENTS).unwrap();
        let mesh = in_world(&draped);
        assert!(mesh.faces.iter().all(|face| mesh.area_vector(face).y > 0.0));
        assert_near(mesh.faces.iter().map(|face| mesh.area_vector(face).y).sum(), outline.area());
        assert_near(rim(&mesh).iter().map(|&[from, to]| in_plan(to - from).length()).sum(), outline.perimeter());
        mesh.points.iter().for_each(|&point| assert_near(point.y, terrain.height(in_plan(point)).unwrap()));

        let heights = terrain.heights(&Footprint::of(&level, SEGMENTS)).unwrap().unwrap();
        assert_near(heights.lowest, mesh.bounds().min.y);
        assert_near(heights.highest, mesh.bounds().max.y);
        let works = terrain.earthworks(&Footprint::of_sheet(&draped, SEGMENTS).unwrap()).unwrap();
        assert!(works.cut + works.fill < 1e-6, "{works:?}");
    }
}

#[test]
fn draped_neighbours_meet_at_a_t_junction() {
    for mut random in seeds() {
        let grid = Grid::rough(&mut random);
        let junction = dvec2(0.3, random.random_range(-9.0..9.0));
        let rim_on_seam = |from, to| {
            let mesh = in_world(&Terrain::new(&grid).drape(&sheet(&rectangle(from, to), 0.0), SEGMENTS).unwrap());
            rim(&mesh).into_iter().filter(|edge| edge.iter().all(|end| (end.x - 0.3).abs() < 1e-9)).collect::<Vec<_>>()
        };
        let west = rim_on_seam(dvec2(-10.0, -20.0), dvec2(0.3, 20.0));
        let east =
            [rim_on_seam(dvec2(0.3, -20.0), junction.with_x(9.0)), rim_on_seam(junction, dvec2(14.0, 20.0))].concat();
        assert!(west.len() > 9 && east.len() == west.len() + 1);
        for (own, other) in [(&west, &east), (&east, &west)] {
            for &point in own.iter().flatten() {
                let detour = |&[from, to]: &[DVec3; 2]| {
                    let share = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
                    from.lerp(to, share).distance(point)
                };
                assert!(other.iter().map(detour).fold(f64::MAX, f64::min) < 1e-9);
            }
        }
    }
}

#[test]
fn a_drape_keeps_the_tags_of_its_edges() {
    let grid = Grid::of(20, 2.0, |at| at.x * at.y / 50.0);
    let street = |[from, to]: [DVec2; 2]| if from.y == -5.0 && to.y == -5.0 { Tags::one("street") } else { Tags::NONE };
    let lot = Shape::from_plan(&[rectangle(dvec2(-6.0, -5.0), dvec2(7.5, 5.0))], 0.0, 0.0, street);
    let mesh = in_world(&Terrain::new(&grid).drape(&lot, SEGMENTS).unwrap());
    let length = |&[from, to]: &[u32; 2]| in_plan(mesh.point(to) - mesh.point(from)).length();
    assert_near(mesh.edge_tags.keys().map(length).sum(), 13.5);
}

#[test]
fn an_upright_sheet_stands_on_the_line_under_it() {
    let grid = Grid::of(21, 2.0, |at| 10.0 - at.x.abs() / 2.0);
    let fence =
        Shape::polygon(Frame::WORLD.rotated(DVec3::X * PI / 2.0), &rectangle(dvec2(-3.0, 0.0), dvec2(5.0, 2.0)));
    let heights = Terrain::new(&grid).heights(&Footprint::of(&fence, SEGMENTS)).unwrap().unwrap();
    assert_near(heights.lowest, 7.5);
    assert_near(heights.highest, 10.0);
    assert_near(heights.mean, 10.0 - (9.0 + 25.0) / 4.0 / 8.0);
    assert!(Footprint::of_sheet(&fence, SEGMENTS).is_none());
}

#[test]
fn the_outer_half_cell_is_level_and_ends_the_ground() {
    let grid = Grid::of(4, 10.0, |at| at.x);
    let terrain = Terrain::new(&grid);
    assert_near(terrain.height(dvec2(20.0, -20.0)).unwrap(), 15.0);
    assert_eq!(terrain.height(dvec2(20.01, 0.0)), Err(Gap::Outside(dvec2(20.01, 0.0))));
    let all = sheet(&rectangle(DVec2::splat(-20.0), DVec2::splat(20.0)), 0.0);
    assert_near(terrain.drape(&all, SEGMENTS).unwrap().area(), 40.0 * (10.0 + 30.0 * 2_f64.sqrt()));
}

#[test]
fn a_gap_may_be_touched_or_surrounded_but_not_covered() {
    let grid = Grid::of(21, 2.0, |at| if at == DVec2::ZERO { f64::NAN } else { 1.0 });
    let terrain = Terrain::new(&grid);
    let gaps = |outline: &Polygon| {
        let level = sheet(outline, 0.0);
        [terrain.heights(&Footprint::of(&level, SEGMENTS)).err(), terrain.drape(&level, SEGMENTS).err()]
    };
    let mut outline = rectangle(DVec2::splat(-9.0), DVec2::splat(9.0));
    assert!(gaps(&outline).iter().all(|gap| matches!(gap, Some(Gap::NoData(at)) if at.abs().max_element() < 2.0)));
    outline.holes.push(rectangle(DVec2::splat(-2.0), DVec2::splat(2.0)).outer.into_iter().rev().collect());
    assert_eq!(gaps(&outline), [None, None]);
    assert_eq!([2.0, 1.9].map(|east| terrain.height(dvec2(east, 0.0)).is_ok()), [true, false]);
}

#[test]
fn work_follows_the_cells_under_a_shape_and_not_its_bounds() {
    let grid = Grid::of(100_000, 1.0, |_| 0.0);
    let corners = [dvec2(0.0, 0.0), dvec2(2.0, 0.0), dvec2(1002.0, 1000.0), dvec2(1000.0, 1000.0)];
    let road = sheet(&Polygon { outer: corners.into(), holes: Vec::new() }, 0.0);
    Terrain::new(&grid).heights(&Footprint::of(&road, SEGMENTS)).unwrap();
    Terrain::new(&grid).drape(&road, SEGMENTS).unwrap();
    assert!(grid.reads.get() < 100_000, "{}", grid.reads.get());
}
