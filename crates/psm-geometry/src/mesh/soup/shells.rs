//! Making neighbouring faces agree on which side is out, and finding the surfaces that they form.

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::mesh::{Face, Mesh, boundary_edges};
use crate::union_find::connected_components;

/// Faces that hang together by their edges.
#[derive(Default)]
pub(super) struct Shell {
    pub faces: Vec<usize>,
    /// So many of its faces disagreed that the way it is wound now tells nothing of what was meant.
    pub is_ambiguous: bool,
}

/// An edge by its key, a face that has it, and whether that runs it from the lower point to the higher.
type EdgeUse = ([u32; 2], usize, bool);

impl Mesh {
    pub(super) fn orient_into_shells(&mut self) -> Vec<Shell> {
        let uses_of = |(at, face): (usize, &Face)| -> Vec<EdgeUse> {
            face.edges().map(|edge| (Mesh::edge_key(edge), at, edge[0] < edge[1])).collect()
        };
        let mut uses: Vec<_> = self.faces.iter().enumerate().flat_map(uses_of).collect();
        uses.sort_unstable();
        let edges = || uses.chunk_by(|a, b| a.0 == b.0);

        let mut neighbours = vec![Vec::new(); self.faces.len()];
        for [(_, a, a_rises), (_, b, b_rises)] in edges().flat_map(|edge| self.pairs_along(edge)) {
            neighbours[a].push((b, a_rises == b_rises));
            neighbours[b].push((a, a_rises == b_rises));
        }
        let (mut patches, mut is_turned) = (Vec::new(), vec![None; self.faces.len()]);
        for first in 0..self.faces.len() {
            if is_turned[first].is_none() {
                patches.push(self.orient_patch(first, &neighbours, &mut is_turned));
            }
        }
        if edges().all(|edge| edge.len() % 2 == 0) && edges().any(|edge| edge.len() > 2) {
            self.balance_patches(&patches);
        }
        self.join_open_patches(patches, edges().filter(|edge| edge.len() > 2))
    }

    /// The faces along an edge that must run it opposite ways: two that lie on each other, as where solids touch, and
    /// the two that are left if there are no more.
    fn pairs_along(&self, uses: &[EdgeUse]) -> SmallVec<[[EdgeUse; 2]; 1]> {
        const MAX_FACES: usize = 16;
        let heading = |&([from, to], at, _): &EdgeUse| {
            let (start, run) = (self.point(from), self.point(to) - self.point(from));
            let far = self.faces[at].outer.iter().map(|&corner| self.point(corner) - start).sum::<DVec3>();
            run.cross(far).normalize_or_zero()
        };
        let (mut pairs, mut left) = (SmallVec::new(), SmallVec::<[EdgeUse; 2]>::new());
        for one in uses {
            let lies_on = |other: &EdgeUse| heading(one).distance(heading(other)) < 1e-5;
            match (4..=MAX_FACES).contains(&uses.len()).then(|| left.iter().position(lies_on)).flatten() {
                Some(at) => pairs.push([left.remove(at), *one]),
                None => left.push(*one),
            }
        }
        pairs.extend(<[EdgeUse; 2]>::try_from(&left[..]));
        pairs
    }

    /// Winds all faces that can be reached from `first` as most of their area is wound.
    /// A one-sided surface is left as it is.
    fn orient_patch(
        &mut self,
        first: usize,
        neighbours: &[Vec<(usize, bool)>],
        is_turned: &mut [Option<bool>],
    ) -> Shell {
        let (mut faces, mut visited, mut areas, mut is_one_sided) = (vec![first], 0, [0.0; 2], false);
        is_turned[first] = Some(false);
        while let Some(&at) = faces.get(visited) {
            visited += 1;
            let side = is_turned[at] == Some(true);
            areas[usize::from(side)] += self.area_vector(&self.faces[at]).length();
            for &(next, disagrees) in &neighbours[at] {
                match is_turned[next] {
                    Some(known) => is_one_sided |= known != (side != disagrees),
                    None => {
                        is_turned[next] = Some(side != disagrees);
                        faces.push(next);
                    }
                }
            }
        }
        for &at in faces.iter().filter(|&&at| !is_one_sided && is_turned[at] == Some(areas[1] <= areas[0])) {
            self.faces[at].reverse();
        }
        Shell { faces, is_ambiguous: 3.0 * areas[0].min(areas[1]) > areas[0].max(areas[1]) }
    }

    /// Faces along a crowded edge may have no partner to follow. So each patch, the smallest first, is turned if
    /// that brings its edges nearer to being run as often one way as the other.
    fn balance_patches(&mut self, patches: &[Shell]) {
        let runs = |edge: [u32; 2]| (Mesh::edge_key(edge), edge[0].cmp(&edge[1]) as i32);
        let mut balance = FxHashMap::<[u32; 2], i32>::default();
        self.all_edges().map(runs).for_each(|(edge, run)| *balance.entry(edge).or_default() += run);
        let mut patches: Vec<_> = patches.iter().collect();
        patches.sort_by_key(|patch| patch.faces.len());
        for patch in patches {
            let border = boundary_edges(patch.faces.iter().flat_map(|&at| self.faces[at].edges()));
            let gain = |(edge, run): ([u32; 2], i32)| balance[&edge].abs() - (balance[&edge] - 2 * run).abs();
            if border.iter().copied().map(runs).map(gain).sum::<i32>() > 0 {
                border.into_iter().map(runs).for_each(|(edge, run)| *balance.entry(edge).or_default() -= 2 * run);
                patch.faces.iter().for_each(|&at| self.faces[at].reverse());
            }
        }
    }

    /// Where solids touch, an edge has more than two faces. Patches that do not close alone are joined along those.
    fn join_open_patches<'a>(&self, mut patches: Vec<Shell>, seams: impl Iterator<Item = &'a [EdgeUse]>) -> Vec<Shell> {
        let mut seams = seams.peekable();
        if seams.peek().is_none() {
            return patches;
        }
        let mut open_patch_of = vec![None; self.faces.len()];
        for (number, patch) in (0..).zip(&patches) {
            if !boundary_edges(patch.faces.iter().flat_map(|&at| self.faces[at].edges())).is_empty() {
                patch.faces.iter().for_each(|&at| open_patch_of[at] = Some(number));
            }
        }
        let ties = seams.flat_map(|seam| {
            let open = seam.iter().filter_map(|&(_, at, _)| open_patch_of[at]);
            open.clone().zip(open.skip(1)).map(<[u32; 2]>::from)
        });
        for (number, leader) in connected_components(patches.len(), ties).into_iter().enumerate() {
            let Shell { mut faces, is_ambiguous } = std::mem::take(&mut patches[number]);
            patches[leader as usize].faces.append(&mut faces);
            patches[leader as usize].is_ambiguous |= is_ambiguous;
        }
        patches.retain(|patch| !patch.faces.is_empty());
        patches
    }
}
