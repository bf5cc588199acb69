//! Replacing, removing and adding terminals.

use glam::{DMat3, DVec3};
use psm_geometry::{BooleanOp, Deferral, Operands, Primitive, Shape};
use psm_model::{Kind, Model, Place, StyleId, Summary, TerminalId};

use crate::{add_child, add_leaf, add_root, assert_near, at, cuboid, labels, made_of, sheet};

/// Unit cubes at x = 0, 1 and 2.
fn three_cubes() -> (Model, [TerminalId; 3]) {
    let mut model = Model::default();
    let root = add_root(&mut model, "row", None);
    let cubes = [("first", 0.0), ("second", 1.0), ("third", 2.0)]
        .map(|(label, x)| add_leaf(&mut model, root, label, &cuboid(x, [1.0; 3]), StyleId::default()));
    (model, cubes)
}

#[test]
fn a_reshaped_terminal_keeps_its_path_style_and_place_and_changes_nothing_else() {
    let (mut model, _) = three_cubes();
    let (name, root) = (model.names.intern("bay"), model.roots().next().unwrap());
    let oak = made_of(&mut model, StyleId::default(), "oak");
    let [received, piece, replacement] = [1.0, 2.0, 3.0].map(|size| cuboid(0.0, [size; 3]));
    let places = [1, 2].map(|index| Place { index, count: 3, cycle: 0 });
    let bay = model.add_node(root, name, Some((&received, places[0])), oak, 0);
    let edited = [None, Some((&piece, places[1]))].map(|piece| model.add_terminal(bay, oak, piece));
    let sibling = model.add_terminal(bay, oak, None);

    for (id, place) in edited.into_iter().zip(places) {
        model.reshape(id, replacement.clone());
        let one = model.terminal(id);
        assert_eq!(
            (one.shape(), one.path(), one.style(), one.place()),
            (replacement.clone(), "row/bay".into(), oak, place)
        );
    }
    assert_eq!([model.shape(bay), model.terminal(sibling).shape()], [received.clone(), received]);
    assert_eq!(labels(&model), ["first", "second", "third", "bay", "bay", "bay"]);
}

#[test]
fn editing_a_terminal_again_replaces_the_last_edit() {
    let (mut model, [first, ..]) = three_cubes();
    let before = model.shape_count();
    (1..=5).for_each(|size| model.reshape(first, cuboid(0.0, [size.into(); 3])));
    assert_eq!((model.terminal(first).shape(), model.shape_count()), (cuboid(0.0, [5.0; 3]), before + 1));
}

#[test]
fn a_removed_terminal_is_in_no_list_but_keeps_its_id_and_its_node() {
    let (mut model, [first, second, third]) = three_cubes();
    model.remove(second);
    model.remove(second);

    assert_eq!(model.terminal_ids(), [first, third]);
    assert_eq!(Summary::of_all(&model).totals(Kind::Solid).count, 2);
    let removed = model.terminal_at(second.index()).unwrap();
    assert_eq!((removed.id(), removed.is_removed(), removed.shape()), (second, true, cuboid(1.0, [1.0; 3])));
    assert!(model.nodes().any(|node| node == removed.node()));
    assert!(!model.terminal(third).is_removed() && model.terminal_at(3).is_none());
}

#[test]
fn an_empty_shape_removes_a_terminal_and_no_edit_brings_it_back() {
    let (mut model, [first, ..]) = three_cubes();
    model.reshape(first, Shape::EMPTY);
    assert_eq!(labels(&model), ["second", "third"]);
    model.reshape(first, Shape::UNIT_CUBE);
    model.restyle(first, StyleId::default());
    assert_eq!(labels(&model), ["second", "third"]);
}

#[test]
fn a_terminal_added_under_an_earlier_node_comes_last() {
    let (mut model, [first, _, third]) = three_cubes();
    model.remove(third);
    let (mark, parent) = (model.mark(), model.terminal(first).node());
    let node = add_child(&mut model, parent, "added");
    let added = model.add_terminal(node, StyleId::default(), None);

    assert_eq!(labels(&model), ["first", "second", "added"]);
    assert!(model.terminals_since(mark).map(|one| one.id()).eq([added]));
    assert_eq!((added.index(), model.terminal(added).path()), (3, "row/first/added".into()));
}

#[test]
fn the_kind_of_a_terminal_follows_its_shape_and_its_style() {
    let (mut model, [first, second, _]) = three_cubes();
    let void = model.styles.with_void(StyleId::default(), true);
    let kinds = |model: &Model| model.terminals().map(|one| one.kind().name()).collect::<Vec<_>>();
    model.restyle(first, void);
    model.reshape(second, sheet(0.0, [1.0; 2]));
    assert_eq!(kinds(&model), ["void", "sheet", "solid"]);
    assert_eq!(model.style(model.terminal(first).node()), StyleId::default());

    model.restyle(second, void);
    assert_eq!(kinds(&model), ["void", "sheet", "solid"]);
    model.reshape(second, Shape::UNIT_CUBE);
    assert_eq!(kinds(&model), ["void", "void", "solid"]);
}

#[test]
fn only_a_box_is_given_as_a_box() {
    let (mut model, [first, ..]) = three_cubes();
    let (root, plain) = (model.roots().next().unwrap(), StyleId::default());
    let long = add_leaf(&mut model, root, "long", &cuboid(5.0, [1.0, 2.0, 3.0]), plain);
    let flat = add_leaf(&mut model, root, "flat", &sheet(0.0, [1.0; 2]), plain);
    model.reshape(first, sheet(0.0, [1.0; 2]));

    let long = model.terminal(long).as_box().unwrap();
    assert_eq!((long.centre, *long.axes, long.size), (DVec3::X * 5.0, DMat3::IDENTITY, DVec3::new(1.0, 2.0, 3.0)));
    assert!(model.terminal(flat).as_box().is_none() && model.terminal(first).as_box().is_none());
}

#[test]
fn a_deferred_cut_waits_until_the_model_is_settled() {
    // Only a shape with many corners is worth the wait.
    let drill = Operands::new(vec![Primitive::Cylinder.build(at(-1.0), &[0.5, 3.0]).unwrap()], 128);
    let slab = drill.apply(&cuboid(0.0, [6.0, 1.0, 4.0]), BooleanOp::Subtract, None).unwrap().unwrap();
    let punch = Operands::new(vec![cuboid(1.0, [1.0, 3.0, 0.5])], 128);
    let Deferral::Waits(cut) = punch.defer(&slab, BooleanOp::Subtract, None, &Default::default()) else {
        panic!("the cut does not wait");
    };
    let (mut model, [first, second, _]) = three_cubes();
    model.defer(first, cut.clone());
    model.defer(second, cut.clone());
    model.remove(second);

    assert_eq!(model.terminal(first).kind(), Kind::Solid);
    assert!(model.terminal(first).deferred().is_some() && model.terminal(second).deferred().is_none());
    assert!(!cut.is_settled());
    model.settle();
    assert!(cut.is_settled() && model.terminal(first).deferred().is_none());
    assert_eq!(labels(&model), ["first", "third"]);
    assert_near(model.terminal(first).shape().volume(), slab.volume() - 0.5);
}
