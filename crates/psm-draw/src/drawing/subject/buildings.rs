//! Which shapes make one building: those that were marked as one, or else those that hang together in plan.

use std::sync::OnceLock;

use glam::DVec2;
use indexmap::IndexMap;
use psm_geometry::{Bounds, Shape, connected_components, in_plan};
use psm_model::{ElementId, ElementKind, Model, NodeId, Terminal};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use rustc_hash::FxBuildHasher;

use super::block::Block;
use super::storeys::Storey;
use super::{Item, Usage};
use crate::spec::ExportSpec;

/// Metres. What is lower, and wider than `PAVING_WIDTH`, does not join buildings.
const PAVING_HEIGHT: f64 = 0.6;
const PAVING_WIDTH: f64 = 1.0;
/// Metres. A sheet that is this far above the foot of a building is a floor or a roof, and no ground.
const OFF_THE_GROUND: f64 = 1.5;
/// So many neighbours of a shape are enough to find all that it hangs together with.
const MOST_NEIGHBOURS: usize = 64;

pub struct Building<'a> {
    /// It may be empty.
    pub name: &'a str,
    pub block: Block,
    /// From the lowest; never empty once they are found.
    pub storeys: Vec<Storey<'a>>,
    /// The position among those of the ground floor.
    pub ground_floor: usize,
    /// Whether the model says what its storeys are.
    pub has_storeys: bool,
    /// The height of the ground, where no sheet says it.
    pub ground: f64,
    /// The eaves and the ridge of its largest pitched roof.
    pub roof: Option<[f64; 2]>,
}

#[derive(Default)]
pub struct Buildings<'a> {
    pub all: Vec<Building<'a>>,
    index: RTree<GeomWithData<Rectangle<[f64; 2]>, u32>>,
    marks: IndexMap<Mark, (), FxBuildHasher>,
    ground_floor_cut: OnceLock<f64>,
    first_floor: OnceLock<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mark {
    Element(ElementId),
    /// A rule that is named `building`.
    Node(NodeId),
}

impl<'a> Buildings<'a> {
    /// Gives each item its building.
    pub fn find(export: &ExportSpec<'a>, items: &mut [Item]) -> Buildings<'a> {
        let (model, mut buildings) = (export.model, Buildings::default());
        let is_marked = model.marked_elements().any(|element| element.kind() == ElementKind::Building);
        let named = if is_marked { Vec::new() } else { named_buildings(model) };
        for item in items.iter_mut().filter(|item| !matches!(item.usage, Usage::Context | Usage::Ground)) {
            let terminal = model.terminal(item.id);
            let element = terminal.element().and_then(|element| element.enclosing(ElementKind::Building));
            let node = || named.get(terminal.node().index()).copied().flatten().map(Mark::Node);
            if let Some(mark) = element.map(|element| Mark::Element(element.id())).or_else(node) {
                item.building = Some(buildings.add_marked(export, mark, &terminal.shape()));
            }
        }
        if buildings.all.is_empty() {
            buildings.add_clusters(export, items);
        }
        buildings.index = index(buildings.all.iter().map(|building| &building.block));
        items
            .iter_mut()
            .filter(|item| item.building.is_none())
            .for_each(|item| buildings.adopt(item, model.terminal(item.id)));
        buildings
    }

    /// The smallest that stands over a plan point.
    pub fn at(&self, point: DVec2) -> Option<u32> {
        let covering = self.index.locate_all_at_point(point.into()).map(|entry| entry.data);
        let area = |&at: &u32| self.all[at as usize].block.plan_size().element_product();
        covering
            .filter(|&at| self.all[at as usize].block.covers(point))
            .min_by(|a, b| area(a).total_cmp(&area(b)).then(a.cmp(b)))
    }

    /// That of an element, by its mark or else by its place.
    pub fn of(&self, element: psm_model::Element) -> Option<u32> {
        let marked =
            element.enclosing(ElementKind::Building).and_then(|one| self.marks.get_index_of(&Mark::Element(one.id())));
        marked.map(|at| at as u32).or_else(|| self.at(in_plan(element.marking().shape.frame.origin)))
    }

    /// The highest at which a ground floor is cut.
    pub fn ground_floor_cut(&self) -> f64 {
        *self
            .ground_floor_cut
            .get_or_init(|| self.all.iter().filter_map(|one| Some(one.storey(0)?.cut)).fold(f64::MIN, f64::max))
    }

    /// Whether there are some, and this height is over the ground floor of each.
    pub fn are_all_above_ground_floor(&self, height: f64) -> bool {
        let floors = || self.all.iter().map(|building| building.storey(1).map_or(f64::MAX, |first| first.floor));
        height > *self.first_floor.get_or_init(|| floors().reduce(f64::max).unwrap_or(f64::MAX))
    }

    /// Whether a block meets any of the buildings that count.
    pub fn meet(&self, block: &Block, counts: impl Fn(u32) -> bool) -> bool {
        let mut near = self.index.locate_in_envelope_intersecting(block.envelope());
        near.any(|entry| counts(entry.data) && self.all[entry.data as usize].block.meets(block))
    }

    fn add_marked(&mut self, export: &ExportSpec<'a>, mark: Mark, shape: &Shape) -> u32 {
        let (at, known) = self.marks.insert_full(mark, ());
        if known.is_none() {
            let (name, outline) = match mark {
                Mark::Element(id) => {
                    let marking = export.model.element(id).marking();
                    (&*marking.name, marking.shape.clone())
                }
                Mark::Node(node) => ("", export.model.shape(node)),
            };
            let block = Block::around(&outline, export.segments);
            self.all.push(Building::new(name, Block { bounds: block.bounds_of(shape), ..block }));
        }
        let block = &mut self.all[at].block;
        block.bounds = block.bounds.join(block.bounds_of(shape));
        at as u32
    }

    /// Shapes that follow each other mostly touch, so they are first joined into runs, which are far fewer.
    fn add_clusters(&mut self, export: &ExportSpec<'a>, items: &mut [Item]) {
        let is_built = |item: &Item| !matches!(item.usage, Usage::Context | Usage::Ground);
        let is_paving = |item: &Item| {
            let size = export.model.terminal(item.id).shape().world_bounds().size();
            size.y < PAVING_HEIGHT && size.x.min(size.z) > PAVING_WIDTH
        };
        let others = items.iter().filter(|item| is_built(item) && !is_paving(item));
        let others =
            others.map(|item| export.model.terminal(item.id).shape().world_bounds()).fold(Bounds::EMPTY, Bounds::join);
        let has_more_than_paving = others.size().y > OFF_THE_GROUND;
        let mut runs = Vec::<(Block, Option<usize>)>::new();
        for item in items.iter_mut().filter(|item| is_built(item) && !(has_more_than_paving && is_paving(item))) {
            let terminal = export.model.terminal(item.id);
            let (shape, site) = (terminal.shape(), export.model.site(terminal.node()));
            let last = runs.last_mut().filter(|(_, own)| *own == site).map(|(run, _)| (run.bounds_of(&shape), run));
            match last.filter(|(bounds, run)| run.meets(&Block { bounds: *bounds, ..**run })) {
                Some((bounds, run)) => run.bounds = run.bounds.join(bounds),
                None => runs.push((Block::around(&shape, export.segments), site)),
            }
            item.building = Some(runs.len() as u32 - 1);
        }
        let tree = index(runs.iter().map(|(block, _)| block));
        let links = runs.iter().zip(0..).flat_map(|((block, site), at)| {
            let near =
                tree.locate_in_envelope_intersecting(Block { bounds: block.bounds.grown(1e-6), ..*block }.envelope());
            let meets = |&other: &u32| runs[other as usize].1 == *site && runs[other as usize].0.meets(block);
            near.map(|entry| entry.data).filter(meets).take(MOST_NEIGHBOURS).map(move |other| [at, other])
        });
        let mut numbers = connected_components(runs.len(), links);
        for (at, (block, _)) in runs.iter().enumerate() {
            let first = numbers[at] as usize;
            numbers[at] = if first == at { self.all.len() as u32 } else { numbers[first] };
            match self.all.get_mut(numbers[at] as usize) {
                Some(building) => building.block = building.block.joined(block),
                None => self.all.push(Building::new("", *block)),
            }
        }
        items.iter_mut().for_each(|item| item.building = item.building.map(|run| numbers[run as usize]));
    }

    /// What is in no building joins the one that it stands over, as a roof does.
    fn adopt(&mut self, item: &mut Item, terminal: Terminal) {
        let shape = terminal.shape();
        let Some(at) = self.at(in_plan(shape.frame.origin)).filter(|_| item.usage != Usage::Context) else { return };
        let block = &mut self.all[at as usize].block;
        let bounds = block.bounds_of(&shape);
        let is_ground = item.usage == Usage::Ground && bounds.min.z < block.bounds.min.z + OFF_THE_GROUND;
        if !is_ground && bounds.size().truncate().length() < 1.5 * block.plan_size().length() {
            block.bounds.min.z = block.bounds.min.z.min(bounds.min.z);
            block.bounds.max.z = block.bounds.max.z.max(bounds.max.z);
            item.building = Some(at);
            item.usage = if item.usage == Usage::Ground { Usage::Built } else { item.usage };
        }
    }
}

impl<'a> Building<'a> {
    fn new(name: &'a str, block: Block) -> Self {
        Building { name, block, storeys: Vec::new(), ground_floor: 0, has_storeys: false, ground: 0.0, roof: None }
    }
}

fn index<'b>(blocks: impl Iterator<Item = &'b Block>) -> RTree<GeomWithData<Rectangle<[f64; 2]>, u32>> {
    RTree::bulk_load(blocks.zip(0..).map(|(block, at)| GeomWithData::new(block.envelope().into(), at)).collect())
}

/// For each node, the outermost `building` that it is in. It is empty if no rule has that name.
fn named_buildings(model: &Model) -> Vec<Option<NodeId>> {
    let is_named: Vec<_> = model.names.iter().map(|name| name.eq_ignore_ascii_case("building")).collect();
    let mut buildings = Vec::<Option<NodeId>>::new();
    for node in (0..model.node_count()).take_while(|_| is_named.contains(&true)).filter_map(|at| model.node_at(at)) {
        let outer = model.parent(node).and_then(|parent| buildings[parent.index()]);
        buildings
            .push(outer.or((model.parent(node).is_some() && is_named[model.symbol(node).index()]).then_some(node)));
    }
    buildings
}
