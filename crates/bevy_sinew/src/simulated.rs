//! The components that tie an entity to its pawn in the simulation.

use bevy::prelude::*;
use sinew::prelude::PawnId;

/// The id of an entity's pawn. The plugin adds it on the tick that the pawn enters the world.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
pub struct Simulated(pub(crate) PawnId);

impl Simulated {
    /// The id, for [`Sinew::pawn`](crate::Sinew::pawn) and host commands.
    pub fn id(self) -> PawnId {
        self.0
    }
}

/// Leaves a pawn's `Transform` to the game's own physics or movement, and tells the simulation where that is on each tick.
///
/// Its input and abilities work as ever. [`Body::wish`](crate::Body::wish) and [`Body::force`](crate::Body::force) say how they would have it move.
/// The pawn is put in the game's movement mode 0. Add this when the pawn is spawned.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct OwnMovement;
