//! Building a tree, reading it back, and taking parts of it away.

use glam::DVec3;
use psm_geometry::Shape;
use psm_model::{Model, Place, StyleId};

use crate::random_trees::{Random, assert_same_tree};
use crate::{add_child, add_leaf, add_root, at, cuboid, labels, made_of, seeds, sheet};

#[test]
fn a_node_knows_its_way_to_the_root() {
    let mut model = Model::default();
    let house = add_root(&mut model, "house", None);
    let [wall, roof] = ["wall", "roof"].map(|name| add_child(&mut model, house, name));
    let brick = add_child(&mut model, wall, "brick");

    assert!(model.nodes().eq([house, wall, roof, brick]));
    assert!(model.roots().eq([house]));
    assert!(model.ancestry(brick).eq([brick, wall, house]));
    assert_eq!([house, roof, brick].map(|node| model.parent(node)), [None, Some(house), Some(wall)]);
    assert_eq!([house, roof, brick].map(|node| model.path(node)), ["house", "house/roof", "house/wall/brick"]);
    assert_eq!((model.name(roof), Some(model.symbol(roof))), ("roof", model.names.find("roof")));
    assert_eq!([0, 3, 4].map(|index| model.node_at(index)), [Some(house), Some(brick), None]);
    assert_eq!((brick.index(), model.node_count()), (3, 4));
}

#[test]
fn a_model_starts_with_the_names_it_is_given() {
    let mut first = Model::default();
    let wall = first.names.intern("wall");
    let mut second = Model::new(first.names.clone());
    second.names.intern("roof");
    assert_eq!(second.names.find("wall"), Some(wall));
    assert!(second.names.iter().eq(["wall", "roof"]) && first.names.iter().eq(["wall"]));
}

#[test]
fn a_node_with_no_piece_has_its_parents_shape_and_place_but_its_own_style_and_source() {
    let mut model = Model::default();
    let root = add_root(&mut model, "wall", None);
    let (name, oak) = (model.names.intern("bay"), made_of(&mut model, StyleId::default(), "oak"));
    let (shape, place) = (cuboid(3.0, [1.0, 2.0, 3.0]), Place { index: 2, count: 5, cycle: 1 });
    let bay = model.add_node(root, name, Some((&shape, place)), oak, 7);
    let below = model.add_node(bay, name, None, StyleId::default(), 8);
    model.set_source(bay, 9);

    let facts = |node| (model.shape(node), model.place(node), model.style(node), model.source(node));
    assert_eq!(facts(root), (Shape::UNIT_CUBE, Place::ALONE, StyleId::default(), 0));
    assert_eq!(facts(bay), (shape.clone(), place, oak, 9));
    assert_eq!(facts(below), (shape, place, StyleId::default(), 8));
}

#[test]
fn a_node_is_on_the_site_of_its_root() {
    let mut model = Model::default();
    let sites = [Some(4), None, Some(2)];
    let trees = sites.map(|site| {
        let root = add_root(&mut model, "plot", site);
        [root, add_child(&mut model, root, "house")]
    });
    assert_eq!(trees.map(|nodes| nodes.map(|node| model.site(node))), sites.map(|site| [site; 2]));
}

#[test]
fn thousands_of_shapes_read_back_as_they_were_given() {
    let (mut model, mut random) = (Model::default(), Random::new(0));
    let (root, name, style) = (add_root(&mut model, "root", None), model.names.intern("piece"), StyleId::default());
    let pieces: Vec<_> = (0..3000).map(|_| (random.shape(), random.place())).collect();
    let ids: Vec<_> = (pieces.iter().map(|(shape, place)| Some((shape, *place))))
        .map(|piece| (model.add_node(root, name, piece, style, 0), model.add_terminal(root, style, piece)))
        .collect();
    for (piece, (node, terminal)) in pieces.iter().zip(ids) {
        assert_eq!(&(model.shape(node), model.place(node)), piece);
        assert_eq!(&(model.terminal(terminal).shape(), model.terminal(terminal).place()), piece);
    }
}

#[test]
fn shapes_are_counted_once_and_forms_whatever_their_place_and_size() {
    let (mut model, plain) = (Model::default(), StyleId::default());
    let root = add_root(&mut model, "root", None);
    for size in [1.0, 2.0, 3.0] {
        add_leaf(&mut model, root, "box", &cuboid(size, [size; 3]), plain);
        model.add_terminal(root, plain, Some((&sheet(size, [size; 2]), Place::ALONE)));
    }
    assert_eq!((model.node_count(), model.shape_count(), model.form_count()), (4, 7, 2));
    add_leaf(&mut model, root, "turned", &Shape::cuboid(at(0.0).rotated(DVec3::Y), DVec3::ONE), plain);
    assert_eq!(model.form_count(), 3);
}

#[test]
fn what_is_truncated_or_hidden_leaves_the_tree_as_if_it_had_never_grown() {
    for seed in seeds(20) {
        let grown = |detour: Option<fn(&mut Model, _)>| {
            let (mut model, mut random) = (Model::default(), Random::new(seed));
            let root = add_root(&mut model, "root", None);
            random.grow(&mut model, &[root], 30);
            if let Some(take_back) = detour {
                let mark = model.mark();
                Random::new(!seed).grow(&mut model, &[root], if seed == 0 { 3000 } else { 30 });
                take_back(&mut model, mark);
            }
            random.grow(&mut model, &[root], 30);
            model
        };
        let (plain, truncated) = (grown(None), grown(Some(Model::truncate)));
        assert_same_tree(&truncated, &plain, seed);
        assert_same_tree(&grown(Some(Model::hide)), &plain, seed);
        assert_eq!(truncated.shape_count(), plain.shape_count(), "seed {seed}");
    }
}

#[test]
fn hidden_nodes_and_terminals_can_still_be_read() {
    let (mut model, plain) = (Model::default(), StyleId::default());
    let root = add_root(&mut model, "root", None);
    add_leaf(&mut model, root, "before", &Shape::UNIT_CUBE, plain);
    let (mark, shape) = (model.mark(), cuboid(1.0, [2.0; 3]));
    let hidden = add_leaf(&mut model, root, "hidden", &shape, plain);
    model.hide(mark);
    add_leaf(&mut model, root, "after", &Shape::UNIT_CUBE, plain);

    assert_eq!(labels(&model), ["before", "after"]);
    assert_eq!([0, 1, 2, 3].map(|index| model.is_hidden(model.node_at(index).unwrap())), [false, false, true, false]);
    let hidden = model.terminal(hidden);
    assert_eq!((hidden.is_removed(), hidden.path(), hidden.shape()), (true, "root/hidden".into(), shape));
}

#[test]
fn a_node_that_takes_the_place_of_a_truncated_hidden_one_is_in_the_tree() {
    let mut model = Model::default();
    let root = add_root(&mut model, "root", None);
    let mark = model.mark();
    add_child(&mut model, root, "hidden");
    model.hide(mark);
    model.truncate(mark);
    assert_eq!(model.mark(), mark);
    let new = add_child(&mut model, root, "new");
    assert!(model.nodes().eq([root, new]));
}
