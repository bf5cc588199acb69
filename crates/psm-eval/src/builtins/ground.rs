//! The ground.

use super::declare::builtins;

builtins!();
