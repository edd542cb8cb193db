//! The states that the built-in steps and systems keep on holders. Read one with [`World::state`](crate::World::state).

pub(crate) mod death;
pub(crate) mod interaction_hold;
pub(crate) mod memory;
pub(crate) mod noises;
pub(crate) mod trail;

use crate::{Audience, Death, Extensions, InteractionHold, Memory, Noises, Trail};

pub(crate) fn add_built_in(extensions: &mut Extensions) {
    extensions
        .add_state::<Memory>("sinew.memory", Audience::Members)
        .add_state::<Trail>("sinew.trail", Audience::Owner)
        .add_state::<InteractionHold>("sinew.interaction", Audience::Owner)
        .add_state::<Death>("sinew.death", Audience::Everyone)
        .add_state::<Noises>("sinew.noises", Audience::Server);
}
