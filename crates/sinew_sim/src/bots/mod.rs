//! Bots. A pawn with a `brain` and no controller makes its own commands from what it can see.

mod decisions;
mod perception;
pub(crate) mod plan;
pub(crate) mod squad_orders;
pub(crate) mod state;
