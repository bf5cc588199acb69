//! Which building and storey each product belongs to: by the marks above it, or else by the names of the rules.

use std::collections::BTreeMap;

use glam::DVec3;
use psm_geometry::{Bounds, Frame, Shape, ShapeSet};
use psm_model::{Element, ElementId, ElementKind, Elements, Model, NodeId, STOREY_NAMES, Terminal};

/// What becomes a product of its own.
#[derive(Clone, Copy)]
pub enum Product<'a> {
    Element(Element<'a>),
    Terminal(Terminal<'a>),
}

/// The node that a building was made at, and its mark if it has one.
pub type BuildingKey = (NodeId, Option<ElementId>);

/// By their elevation in millimetres and the name that they were marked with.
pub type Storeys<'a> = BTreeMap<(i64, &'a str), Storey<'a>>;

#[derive(Default)]
pub struct Storey<'a> {
    /// Those with one name on one level are one storey.
    pub marks: BTreeMap<ElementId, Element<'a>>,
    pub products: Vec<Product<'a>>,
}

/// Only what holds a product is in it.
#[derive(Default)]
pub struct Structure<'a> {
    pub buildings: BTreeMap<BuildingKey, Storeys<'a>>,
    /// What lies between the buildings.
    pub on_site: Vec<Product<'a>>,
}

/// What the names of rules say.
#[derive(Clone, Copy)]
struct Guess {
    /// The outermost `building`, or else the root.
    building: NodeId,
    /// That of the outermost storey.
    elevation: Option<i64>,
}

impl<'a> Structure<'a> {
    pub fn new(model: &'a Model, elements: &Elements<'a>, products: &[Product<'a>]) -> Structure<'a> {
        let (guesses, mut structure) = (guesses(model), Structure::default());
        let mut without_storey = BTreeMap::<BuildingKey, Vec<Product>>::new();
        for &product in products {
            let (node, above, nearest) = match product {
                // A terminal that is itself labelled `floor` is a part of a storey, not one of its own.
                Product::Terminal(one) => (one.node(), model.parent(one.node()), one.element()),
                Product::Element(element) => {
                    // A door that was cut in afterwards goes with its wall.
                    let is_placed = element.enclosing(ElementKind::Storey).is_some();
                    let element = elements.hosts(element).next().filter(|_| !is_placed).unwrap_or(element);
                    (element.marking().node, Some(element.marking().node), Some(element))
                }
            };
            let [building, storey] = [ElementKind::Building, ElementKind::Storey].map(|kind| nearest?.enclosing(kind));
            let key = match building {
                Some(building) => (building.marking().node, Some(building.id())),
                None => (guesses[storey.map_or(node, |storey| storey.marking().node).index()].building, None),
            };
            let level = match storey {
                Some(storey) => Some((millimetres(&storey.marking().shape), &*storey.marking().name)),
                None => {
                    above.filter(|_| building.is_none()).and_then(|above| Some((guesses[above.index()].elevation?, "")))
                }
            };
            match level {
                Some(level) => {
                    let entry = structure.buildings.entry(key).or_default().entry(level).or_default();
                    entry.marks.extend(storey.map(|storey| (storey.id(), storey)));
                    entry.products.push(product);
                }
                None => without_storey.entry(key).or_default().push(product),
            }
        }
        structure.add_by_place(model, &guesses, without_storey);
        structure
    }

    /// A root or a rule with real buildings under it, and no storey of its own, is no building. What else it has made
    /// goes to the building that it stands over, as a roof does, or else to the site.
    fn add_by_place(&mut self, model: &'a Model, guesses: &[Guess], products: BTreeMap<BuildingKey, Vec<Product<'a>>>) {
        let keys = self.buildings.keys().chain(products.keys()).copied();
        let mut real: Vec<_> = keys.filter(|(node, mark)| mark.is_some() || model.parent(*node).is_some()).collect();
        let around = |&(node, mark): &BuildingKey| {
            let guessed = mark.map(|_| guesses[node.index()].building);
            guessed.into_iter().chain(model.ancestry(node).last())
        };
        let mut unreal: Vec<_> = real.iter().flat_map(around).map(|node| (node, None)).collect();
        unreal.retain(|key| !self.buildings.contains_key(key));
        unreal.sort_unstable();
        real.retain(|key| unreal.binary_search(key).is_err());
        let outline = |&(node, mark): &BuildingKey| {
            let shape = mark.map_or_else(|| model.shape(node), |mark| model.element(mark).marking().shape.clone());
            plan_box(shape.world_bounds())
        };
        let outlines = ShapeSet::new(real.iter().map(outline).collect(), 4);
        let (strays, settled): (Vec<_>, Vec<_>) =
            products.into_iter().partition(|(key, _)| unreal.binary_search(key).is_ok());
        for (key, product) in
            settled.into_iter().flat_map(|(key, products)| products.into_iter().map(move |one| (key, one)))
        {
            self.add_by_height(model, key, product);
        }
        for product in strays.into_iter().flat_map(|(_, products)| products) {
            let bounds = product.shape().world_bounds();
            let under = outlines.around(&plan_box(Bounds::around(bounds.centre(), DVec3::ZERO)));
            let is_of_its_size =
                |at: &usize| bounds.size().with_y(0.0).length() < 1.5 * outlines.shape(*at).size().length();
            match under.into_iter().find(is_of_its_size) {
                Some(at) => self.add_by_height(model, real[at], product),
                None => self.on_site.push(product),
            }
        }
    }

    fn add_by_height(&mut self, model: &Model, key: BuildingKey, product: Product<'a>) {
        let storeys = self.buildings.entry(key).or_default();
        let level = match storeys.len() {
            0 => (key.1.map_or(0, |mark| millimetres(&model.element(mark).marking().shape)), ""),
            _ => {
                let below = storeys.range(..(millimetres(&product.shape()).saturating_add(1), "")).next_back();
                below.or(storeys.first_key_value()).map_or((0, ""), |(&level, _)| level)
            }
        };
        storeys.entry(level).or_default().products.push(product);
    }
}

impl Product<'_> {
    fn shape(&self) -> Shape {
        match self {
            Product::Element(element) => element.marking().shape.clone(),
            Product::Terminal(terminal) => terminal.shape(),
        }
    }
}

/// For each node.
fn guesses(model: &Model) -> Vec<Guess> {
    let mut guesses = Vec::<Guess>::with_capacity(model.node_count());
    for node in (0..model.node_count()).filter_map(|index| model.node_at(index)) {
        let is_named = |name: &&str| model.name(node).eq_ignore_ascii_case(name);
        let mut guess =
            model.parent(node).map_or(Guess { building: node, elevation: None }, |parent| guesses[parent.index()]);
        if is_named(&"building") && guess.elevation.is_none() && model.parent(guess.building).is_none() {
            guess.building = node;
        }
        if guess.elevation.is_none() && STOREY_NAMES.iter().any(is_named) {
            guess.elevation = Some(millimetres(&model.shape(node)));
        }
        guesses.push(guess);
    }
    guesses
}

/// Of its lowest point.
fn millimetres(shape: &Shape) -> i64 {
    (shape.world_bounds().min.y * 1e3).round() as i64
}

fn plan_box(bounds: Bounds) -> Shape {
    Shape::cuboid(Frame { origin: bounds.centre().with_y(0.0), ..Frame::WORLD }, bounds.size().with_y(0.0) + 1e-3)
}
