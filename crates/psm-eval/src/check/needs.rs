//! What a chain's place asks of it.

#[derive(Clone, Copy)]
pub struct Needs {
    pub successor: bool,
    /// In the arms of `modify`, every piece must go back into the shape.
    pub every_piece: bool,
}

impl Needs {
    pub const NOTHING: Needs = Needs { successor: false, every_piece: false };
    pub const SUCCESSOR: Needs = Needs { successor: true, every_piece: false };
}
