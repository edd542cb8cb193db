//! What ability steps ask of the world and of other pawns' bodies.

use serde::Serialize;
use sinew_core::{PawnId, Vec3};

use crate::bots::state::Order;
use crate::content::level::PropId;
use crate::world::spawn::Spawn;

/// A change that a pawn cannot make in its own step. `systems::world_commands` applies it later in the tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum WorldCommand {
    /// Gives a bot an order: in place of those that it has if `replace`, or else after them.
    Order { unit: PawnId, order: Order, replace: bool },
    /// Adds a pawn.
    Spawn(Spawn),
    /// Turns a prop on or off.
    SetProp { prop: PropId, on: bool },
    /// Sets a pawn's velocity, in metres a second.
    Push { pawn: PawnId, velocity: Vec3 },
}
