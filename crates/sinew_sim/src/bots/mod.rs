//! The built-in brain. It uses only the public calls that a game's own brain has.

mod decisions;
mod perception;

use crate::Extensions;

pub(crate) fn add_built_in(extensions: &mut Extensions) {
    extensions.add_brain("soldier", decisions::Soldier);
}
