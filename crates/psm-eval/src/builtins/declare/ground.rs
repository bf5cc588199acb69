//! What a built-in can reach of the ground.
