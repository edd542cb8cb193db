//! What a pawn can read while it is being changed.

use crate::content::Content;
use crate::world::view::WorldView;

/// Whose simulation a step is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The server's, or a game with no network.
    #[default]
    Authority,
    /// A client's prediction, which leaves server-only abilities alone.
    Prediction,
}

/// The read-only inputs of a change to one pawn.
#[derive(Clone, Copy)]
pub(crate) struct TickContext<'a> {
    pub content: &'a Content,
    pub view: &'a WorldView,
    pub role: Role,
}
