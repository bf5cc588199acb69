//! IFC. `.ci/formats` has IfcOpenShell validate it too.

use std::collections::{HashMap, HashSet};

use glam::{DMat3, DVec3, dvec3};
use psm_geometry::{Frame, Primitive};
use psm_model::AttributeValue::{Number, Text};
use psm_model::Model;

use crate::parts::{Part, assert_near, model_of, orientations};
use crate::readers::volume_and_centroid;
use crate::{set, write};

/// The class and the attributes of each entity, by its `#number`.
struct Step(HashMap<String, (String, Vec<String>)>);

/// Of a list in brackets. No text in these tests has a comma or a bracket.
fn members(list: &str) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ',' && depth == 0
    };
    list[1..list.len() - 1].split(is_separator).map(String::from).collect()
}

fn vector(list: &str) -> DVec3 {
    DVec3::from_slice(&members(list).iter().map(|number| number.parse().unwrap()).collect::<Vec<_>>())
}

impl Step {
    fn of(model: &Model) -> Step {
        let written = write(model, "ifc");
        assert!(written.text().starts_with("ISO-10303-21;") && written.text().ends_with("END-ISO-10303-21;\n"));
        let mut entities = HashMap::new();
        for (number, entity) in written.text().lines().filter_map(|line| line.split_once('=')) {
            for reference in entity.split(['(', ')', ',']).filter(|word| word.starts_with('#')) {
                assert!(entities.contains_key(reference), "{number} refers to {reference}");
            }
            let (class, attributes) = entity.trim_end_matches(';').split_at(entity.find('(').unwrap());
            assert!(entities.insert(number.to_owned(), (class.into(), members(attributes))).is_none());
        }
        Step(entities)
    }

    fn get(&self, number: &str) -> &[String] {
        &self.0[number].1
    }

    fn all(&self, class: &str) -> Vec<&[String]> {
        self.0.values().filter(|(own, _)| own == class).map(|(_, attributes)| &attributes[..]).collect()
    }

    #[track_caller]
    fn only(&self, class: &str) -> &[String] {
        let [only] = self.all(class)[..] else { panic!("there should be one {class}") };
        only
    }

    /// From the coordinates of a local placement.
    fn to_world(&self, placement: &str, point: DVec3) -> DVec3 {
        let [outer, axes] = self.get(placement) else { panic!("{placement} is no placement") };
        let [origin, z, x] = [(0, DVec3::ZERO), (1, DVec3::Z), (2, DVec3::X)].map(|(at, default)| {
            self.0.get(&self.get(axes)[at]).map_or(default, |(_, attributes)| vector(&attributes[0]))
        });
        let point = origin + DMat3::from_cols(x, z.cross(x), z) * point;
        if outer == "$" { point } else { self.to_world(outer, point) }
    }
}

#[test]
fn solids_are_elements_and_voids_are_spaces_in_their_storeys() {
    let mut model = model_of(&[
        Part::block("storey/wall", [0.0, 3.0, -5.0], [4.0, 6.0, -4.5]),
        Part::block("storey/room", [0.0; 3], [2.0, 3.0, 4.0]).void(),
        Part::primitive("lawn", Primitive::Rect, Frame::WORLD, &[9.0, 9.0]),
    ]);
    set(&mut model, 0, "ifc", Text("wall".into()));
    set(&mut model, 0, "fire", Number(90.0));
    let file = Step::of(&model);
    let (wall, room) = (file.only("IFCWALL"), file.only("IFCSPACE"));
    assert_eq!([&wall[2], &room[2]], ["'wall'", "'room'"]);
    assert_eq!([file.all("IFCBUILDINGSTOREY").len(), file.all("IFCBUILDINGELEMENTPROXY").len()], [2, 0]);
    assert_eq!(file.to_world(&wall[5], DVec3::ZERO), dvec3(2.0, 4.75, 4.5));
    let contained = file.only("IFCRELCONTAINEDINSPATIALSTRUCTURE");
    assert_eq!((file.get(&members(&contained[4])[0]), &*file.get(&contained[5])[9]), (wall, "3.0"));
    assert_eq!(file.only("IFCPROPERTYSINGLEVALUE")[..3], ["'fire'", "$", "IFCREAL(90.0)"]);

    let sorted = |class, at: usize| {
        let mut numbers: Vec<f64> = file.all(class).iter().map(|entity| entity[at].parse().unwrap()).collect();
        numbers.sort_by(f64::total_cmp);
        numbers
    };
    assert_eq!([sorted("IFCQUANTITYVOLUME", 3), sorted("IFCQUANTITYAREA", 3)], [[6.0, 24.0], [8.0, 31.0]]);
    assert_eq!([3, 4].map(|at| sorted("IFCRECTANGLEPROFILEDEF", at)), [[2.0, 4.0], [0.5, 4.0]]);
    assert_eq!(sorted("IFCEXTRUDEDAREASOLID", 3), [3.0, 3.0]);
}

#[test]
fn a_body_keeps_its_volume_and_centroid_however_it_is_turned_or_mirrored() {
    for axes in orientations() {
        let frame = Frame { origin: dvec3(3.0, 5.0, -7.0), axes };
        let file = Step::of(&model_of(&[Part::primitive("corner", Primitive::Tetrahedron, frame, &[2.0, 4.0, 6.0])]));
        let (placement, faces) = (&file.only("IFCBUILDINGELEMENTPROXY")[5], file.only("IFCTRIANGULATEDFACESET"));
        let points = members(&file.get(&faces[0])[0]);
        let corner = |number: f64| file.to_world(placement, vector(&points[number as usize - 1]));
        let triangles: Vec<_> = members(&faces[3]).iter().map(|face| vector(face).to_array().map(corner)).collect();
        let ((volume, centroid), expected) = (volume_and_centroid(&triangles), frame.to_world(dvec3(-0.5, -1.0, -1.5)));
        assert_near(volume, 8.0, 1e-9);
        assert!(centroid.abs_diff_eq(dvec3(expected.x, -expected.z, expected.y), 1e-9), "{centroid}");
    }
}

#[test]
fn equal_parts_share_a_body_and_no_two_things_an_id() {
    let file = Step::of(&model_of(&vec![Part::block("brick", [0.0; 3], [1.0; 3]); 5]));
    assert_eq!([file.all("IFCMAPPEDITEM").len(), file.all("IFCREPRESENTATIONMAP").len()], [5, 1]);
    let firsts = file.0.values().map(|(_, attributes)| &attributes[0]);
    let ids: Vec<_> = firsts.filter(|text| text.starts_with('\'') && text.len() == 24).collect();
    assert!(ids.len() > 9 && ids.len() == ids.iter().collect::<HashSet<_>>().len());
}
