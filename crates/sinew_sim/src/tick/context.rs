//! What a holder can read while it is being changed.

use sinew_core::Time;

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

/// The read-only inputs of a change to one holder.
#[derive(Clone, Copy)]
pub(crate) struct TickContext<'a> {
    pub content: &'a Content,
    pub view: &'a WorldView,
    pub role: Role,
    /// How far in the past the holder's player sees the other pawns.
    pub view_delay: Time,
}

impl<'a> TickContext<'a> {
    /// The context of a change that sees the present.
    pub(crate) fn new(content: &'a Content, view: &'a WorldView, role: Role) -> Self {
        Self { content, view, role, view_delay: Time::ZERO }
    }
}
