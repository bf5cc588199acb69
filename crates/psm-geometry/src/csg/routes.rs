//! The ways through a boolean between solids, which tests and benchmarks force and forbid.

/// A quicker way than Manifold, which takes whatever none of these does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// Bounding boxes and supporting planes tell what is wholly in or out.
    Bounds,
    /// A convex operand clips the other, plane by plane.
    Clipping,
    /// Both surfaces are broken where they meet, and the fragments are stitched.
    Fragments,
    /// The parts of a union give up what they share, and are stitched.
    Stitching,
    /// Operands that lie apart are each combined with only their surroundings.
    Neighbourhoods,
}

impl Route {
    /// Every route.
    pub const ALL: &[Route] =
        &[Route::Bounds, Route::Clipping, Route::Fragments, Route::Stitching, Route::Neighbourhoods];
}

/// Which routes a boolean may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Routes {
    /// Each where it is quicker.
    #[default]
    Quickest,
    /// Likewise, but never this one.
    Without(Route),
    /// This one wherever it is possible, and no other.
    Only(Route),
    /// None of them: the plain method, to compare the others with.
    ManifoldAlone,
}

impl Routes {
    pub(crate) fn allow(self, route: Route) -> bool {
        self.choose(route, || true)
    }

    pub(super) fn choose(self, route: Route, is_quicker: impl FnOnce() -> bool) -> bool {
        match self {
            Routes::Quickest => is_quicker(),
            Routes::Without(other) => other != route && is_quicker(),
            Routes::Only(other) => other == route,
            Routes::ManifoldAlone => false,
        }
    }
}
