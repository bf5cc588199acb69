//! Sorting buildings into a tree of tiles. Leaves have the detail, and each tile above them has the masses of all below
//! it, or of as many of the largest as fit.

use super::Entry;
use super::globe::Region;

/// The most bytes in the spool for a tile of masses, and for one of detail. Either makes a file of a few megabytes.
const TILE_BYTES: (usize, usize) = (2_000_000, 1_200_000);
/// In metres. Detail is loaded for all of a leaf at once.
const WIDEST_LEAF: f64 = 500.0;
/// By how many metres a mass counts as wrong. Viewers change to the detail at about sixty times that distance.
const MASS_ERROR: f64 = 5.0;
/// The error of leaving a building out, over its size. At 1, it would appear when it is 16 pixels across.
const OMISSION: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shows {
    Detail,
    Masses,
}

pub(super) struct Tile {
    /// Names its file.
    pub number: usize,
    pub region: Region,
    pub geometric_error: f64,
    pub shows: Shows,
    /// Positions among the entries, ascending.
    pub buildings: Vec<usize>,
    pub children: Vec<Tile>,
}

impl Tile {
    /// There must be an entry. Even one building has masses above its detail.
    pub fn of(entries: &[Entry]) -> Tile {
        Tile::of_masses(entries, &mut Vec::from_iter(0..entries.len()), &mut 0)
    }

    pub fn file(&self) -> String {
        format!("{}.glb", self.number)
    }

    /// Itself and all below it.
    pub fn all(&self) -> Vec<&Tile> {
        [self].into_iter().chain(self.children.iter().flat_map(Tile::all)).collect()
    }

    fn of_masses(entries: &[Entry], members: &mut [usize], next_number: &mut usize) -> Tile {
        let mut tile = Tile::new(entries, members, Shows::Masses, next_number);
        for part in halves(entries, members).into_iter().flat_map(|half| halves(entries, half)) {
            tile.children.push(match fits_a_leaf(entries, part) {
                true => Tile::new(entries, part, Shows::Detail, next_number),
                false => Tile::of_masses(entries, part, next_number),
            });
        }
        tile.buildings.sort_by(|&a, &b| entries[b].place.size.total_cmp(&entries[a].place.size));
        let mut bytes = 0;
        let kept = tile.buildings.iter().take_while(|&&at| {
            let has_room = bytes < TILE_BYTES.0;
            bytes += entries[at].mass.length;
            has_room
        });
        let kept = kept.count();
        let omitted = tile.buildings.get(kept).map_or(0.0, |&at| OMISSION * entries[at].place.size);
        let below = tile.children.iter().map(|child| 1.1 * child.geometric_error);
        tile.geometric_error = below.fold(MASS_ERROR.max(omitted), f64::max);
        tile.buildings.truncate(kept);
        tile.buildings.shrink_to_fit();
        tile.buildings.sort_unstable();
        tile
    }

    fn new(entries: &[Entry], members: &[usize], shows: Shows, next_number: &mut usize) -> Tile {
        let (number, mut buildings) = (std::mem::replace(next_number, *next_number + 1), members.to_vec());
        buildings.sort_unstable();
        Tile {
            number,
            region: region_of(entries, members),
            geometric_error: 0.0,
            shows,
            buildings,
            children: Vec::new(),
        }
    }
}

fn region_of(entries: &[Entry], members: &[usize]) -> Region {
    members.iter().fold(entries[members[0]].place.region, |all, &at| all.join(entries[at].place.region))
}

fn fits_a_leaf(entries: &[Entry], members: &[usize]) -> bool {
    members.len() == 1
        || members.iter().map(|&at| entries[at].detail.length).sum::<usize>() <= TILE_BYTES.1
            && region_of(entries, members).size().truncate().max_element() <= WIDEST_LEAF
}

/// Across its longer side, unless it is small enough as it is.
fn halves<'m>(entries: &[Entry], members: &'m mut [usize]) -> Vec<&'m mut [usize]> {
    if fits_a_leaf(entries, members) {
        return vec![members];
    }
    let (axis, middle) = (region_of(entries, members).size().truncate().max_position(), members.len() / 2);
    let along = |at: usize| entries[at].place.region.middle()[axis];
    members.select_nth_unstable_by(middle, |&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
    <[_; 2]>::from(members.split_at_mut(middle)).into()
}
