//! A model that is joined from parts equals one that was derived in turn.

use psm_model::{Model, NodeId};

use crate::random_trees::{Random, assert_same_model};
use crate::{add_root, seeds};

/// The first seed fills several chunks of each of the model's lists.
fn steps(seed: u64) -> usize {
    if seed == 0 { 4000 } else { Random::new(seed).below(60) }
}

/// A model, and a line of its nodes from a root down. Other nodes lie before, between and after them.
fn trunk(seed: u64) -> (Model, Vec<NodeId>) {
    let (mut model, mut random) = (Model::default(), Random::new(seed));
    add_root(&mut model, "neighbour", Some(0));
    let mut stem = vec![add_root(&mut model, "root", Some(1))];
    for at in 0..random.below(4) {
        stem.push(random.child(&mut model, stem[at]));
        random.grow(&mut model, &stem, 8);
    }
    (model, stem)
}

fn offshoot_and_its_stem(model: &Model, stem: &[NodeId]) -> (Model, Vec<NodeId>) {
    let offshoot = model.offshoot(stem);
    let stem = offshoot.nodes().collect();
    (offshoot, stem)
}

#[test]
fn an_offshoot_holds_its_stem_and_nothing_else() {
    for seed in seeds(20) {
        let (model, stem) = trunk(seed);
        let (offshoot, copies) = offshoot_and_its_stem(&model, &stem);
        assert!(copies.iter().map(|node| node.index()).eq(0..stem.len()), "seed {seed}");
        let facts = |model: &Model, node| {
            (model.path(node), model.shape(node), model.place(node), model.style(node), model.source(node))
        };
        for (&copy, &node) in copies.iter().zip(&stem) {
            assert_eq!(facts(&offshoot, copy), facts(&model, node), "seed {seed}");
        }
        assert!(offshoot.terminals().next().is_none() && offshoot.drawings.is_empty(), "seed {seed}");
    }
}

#[test]
fn branches_that_grew_side_by_side_join_as_if_they_had_grown_in_turn() {
    for seed in seeds(30) {
        let (mut in_turn, stem) = trunk(seed);
        let mut grafted = in_turn.clone();
        let offshoots = [0, 1, 2].map(|branch| {
            let (mut offshoot, own_stem) = offshoot_and_its_stem(&grafted, &stem);
            let seed = 3 * seed + branch;
            Random::new(seed).grow(&mut offshoot, &own_stem, steps(seed));
            Random::new(seed).grow(&mut in_turn, &stem, steps(seed));
            offshoot
        });
        offshoots.into_iter().for_each(|offshoot| grafted.graft(&stem, offshoot));
        assert_same_model(&grafted, &in_turn, seed);

        for model in [&mut grafted, &mut in_turn] {
            Random::new(!seed).grow(model, &stem, 20);
        }
        assert_same_model(&grafted, &in_turn, seed);
    }
}

#[test]
fn an_offshoot_can_have_offshoots() {
    for seed in seeds(20) {
        let (mut in_turn, stem) = trunk(seed);
        let mut grafted = in_turn.clone();
        let (mut outer, outer_stem) = offshoot_and_its_stem(&grafted, &stem);
        let lengthened = |model: &mut Model, stem: &[NodeId]| {
            let mut random = Random::new(seed);
            random.grow(model, stem, 20);
            [stem, &[random.child(model, stem[stem.len() - 1])]].concat()
        };
        let longer = lengthened(&mut outer, &outer_stem);
        let (mut inner, inner_stem) = offshoot_and_its_stem(&outer, &longer);
        Random::new(!seed).grow(&mut inner, &inner_stem, 30);
        outer.graft(&longer, inner);
        grafted.graft(&stem, outer);

        let longer = lengthened(&mut in_turn, &stem);
        Random::new(!seed).grow(&mut in_turn, &longer, 30);
        assert_same_model(&grafted, &in_turn, seed);
    }
}

#[test]
fn whole_trees_with_their_own_names_and_styles_join_as_if_they_had_grown_in_turn() {
    for seed in seeds(30) {
        let (mut grafted, mut in_turn) = (Model::default(), Model::default());
        for site in 0..3 {
            let (mut apart, seed) = (Model::default(), 3 * seed + site as u64);
            for model in [&mut apart, &mut in_turn] {
                let root = add_root(model, "plot", Some(site));
                Random::new(seed).grow(model, &[root], steps(seed));
            }
            grafted.graft(&[], apart);
        }
        assert_same_model(&grafted, &in_turn, seed);
    }
}
