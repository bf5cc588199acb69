//! Voidness, appearances and attributes.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use psm_geometry::Shape;
use psm_model::AttributeValue::{Boolean, List, Number, Text};
use psm_model::{Appearance, AttributeValue, Color, Model, StyleId, Styles, Texture};

use crate::{add_leaf, add_root, made_of};

/// The style that results from giving each name its value, and exporting it or not.
fn with_attributes(model: &mut Model, style: StyleId, attributes: &[(&str, AttributeValue, bool)]) -> StyleId {
    attributes.iter().fold(style, |style, (name, value, exported)| {
        model.styles.with_attribute(style, model.names.intern(name), value.clone(), *exported)
    })
}

#[test]
fn each_part_of_a_style_is_set_without_touching_the_others() {
    let mut model = Model::default();
    let root = add_root(&mut model, "root", None);
    let numbered = with_attributes(&mut model, StyleId::default(), &[("floor", Number(2.0), true)]);
    let void = model.styles.with_void(numbered, true);
    let oak = made_of(&mut model, void, "oak");
    let renumbered = with_attributes(&mut model, oak, &[("floor", Number(3.0), true)]);
    let solid = model.styles.with_void(renumbered, false);
    for style in [StyleId::default(), numbered, void, oak, renumbered, solid] {
        add_leaf(&mut model, root, "leaf", &Shape::UNIT_CUBE, style);
    }

    let found =
        model.terminals().map(|one| (one.attribute("floor"), one.is_void(), one.appearance().material.as_deref()));
    let expected = [
        (None, false, None),
        (Some(&Number(2.0)), false, None),
        (Some(&Number(2.0)), true, None),
        (Some(&Number(2.0)), true, Some("oak")),
        (Some(&Number(3.0)), true, Some("oak")),
        (Some(&Number(3.0)), false, Some("oak")),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert!(model.terminals().all(|one| one.attribute("leaf").is_none() && one.attribute("unheard of").is_none()));
}

#[test]
fn equal_styles_share_an_id_however_they_came_about() {
    let (mut model, plain) = (Model::default(), StyleId::default());
    let (void, oak) = (model.styles.with_void(plain, true), made_of(&mut model, plain, "oak"));
    assert_eq!(model.styles.with_void(oak, true), made_of(&mut model, void, "oak"));
    assert_eq!(model.styles.with_void(void, false), plain);
    assert_eq!(model.styles.with_appearance(oak, Appearance::default()), plain);
    assert_eq!((model.styles.count(), model.styles.appearances().len()), (4, 2));
}

#[test]
fn appearances_differ_if_any_one_thing_does() {
    let texture = |path: &str, size| Some(Arc::new(Texture { path: path.into(), bytes: [].into(), size }));
    let (grey, half, none) = (Some(Color([0.5; 3])), Some(0.5), Appearance::default);
    let all = || {
        [
            none(),
            Appearance { color: grey, ..none() },
            Appearance { ambient: grey, ..none() },
            Appearance { emissive: grey, ..none() },
            Appearance { specular: grey, ..none() },
            Appearance { material: Some("oak".into()), ..none() },
            Appearance { shininess: half, ..none() },
            Appearance { transparency: half, ..none() },
            Appearance { metallic: half, ..none() },
            Appearance { roughness: half, ..none() },
            Appearance { bump_weight: half, ..none() },
            Appearance { bump: texture("a.png", 1.0), ..none() },
            Appearance { texture: texture("a.png", 1.0), ..none() },
            Appearance { texture: texture("a.png", 2.0), ..none() },
            Appearance { texture: texture("b.png", 1.0), ..none() },
        ]
    };
    let mut styles = Styles::default();
    for (at, appearance) in all().into_iter().enumerate().chain(all().into_iter().enumerate()) {
        assert_eq!(all().iter().filter(|&other| *other == appearance).count(), 1);
        let style = styles.with_appearance(StyleId::default(), appearance);
        assert_eq!(styles.get(style).appearance.index(), at);
    }
    assert!(styles.appearances().eq(&all()));
}

#[test]
fn the_sign_of_a_zero_makes_no_new_style() {
    let (mut model, plain) = (Model::default(), StyleId::default());
    let [positive, negative] = [0.0, -0.0].map(|zero: f32| {
        let black = Appearance { color: Some(Color([zero; 3])), metallic: Some(zero), ..Appearance::default() };
        let style = model.styles.with_appearance(plain, black);
        with_attributes(&mut model, style, &[("levels", List([Number(zero.into())].into()), true)])
    });
    assert_eq!(positive, negative);
}

/// A small table may find an equal entry by luck, so the hashes are compared as well.
#[test]
fn hashes_depend_on_numbers_but_not_on_the_sign_of_a_zero() {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let [zero, negative_zero, one] = [0.0, -0.0, 1.0].map(|number: f32| {
        let appearance = Appearance { metallic: Some(number), ..Appearance::default() };
        (hasher.hash_one(appearance), hasher.hash_one(Number(number.into())))
    });
    assert_eq!(zero, negative_zero);
    assert!(zero.0 != one.0 && zero.1 != one.1);
}

#[test]
fn tables_get_exported_attributes_in_their_first_order_with_their_last_values() {
    let mut model = Model::default();
    let root = add_root(&mut model, "root", None);
    let given = [
        ("late", Number(1.0), false),
        ("use", Text("shop".into()), true),
        ("private", Boolean(true), false),
        ("floor", Number(1.0), true),
        ("late", Number(2.0), true),
        ("use", Text("flat".into()), true),
        ("floor", Number(4.0), false),
    ];
    let style = with_attributes(&mut model, StyleId::default(), &given);
    let id = add_leaf(&mut model, root, "room", &Shape::UNIT_CUBE, style);

    let expected = [("use", &Text("flat".into())), ("floor", &Number(4.0)), ("late", &Number(2.0))];
    assert_eq!(model.terminal(id).exported_attributes(), expected);
    assert_eq!(model.terminal(id).attribute("private"), Some(&Boolean(true)));
    assert!(model.styles.attribute_names(style).any(|name| model.names.text(name) == "private"));
}

#[test]
fn a_colour_is_written_with_two_rounded_digits_for_each_part() {
    assert_eq!(Color([1.0, 0.5, 0.0]).hex(), "#ff8000");
    assert_eq!(Color([10.4, 10.6, 171.0].map(|part| part / 255.0)).hex(), "#0a0bab");
}
