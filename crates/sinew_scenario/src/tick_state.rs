//! What a run looks like after one tick.

use sinew_core::Names;
use sinew_sim::{Content, World, WorldView};
use sinew_stage::MontagePlayer;

use crate::LogEntry;
use crate::holder_names::KnownObjects;
use crate::scripted_player::ScriptedPlayer;

/// The run after one tick.
pub(crate) struct TickState<'a> {
    pub tick: u32,
    pub content: &'a Content,
    pub world: &'a World,
    pub view: &'a WorldView,
    pub scripted_players: &'a [ScriptedPlayer],
    /// A montage player for each pawn whose animation is checked.
    pub montage_players: &'a [MontagePlayer],
    /// The events of this tick.
    pub log: &'a [LogEntry],
    pub names: &'a Names,
    pub objects: &'a KnownObjects,
}

impl<'a> TickState<'a> {
    /// The state of a tick that has no scripted players and no log.
    pub(crate) fn of_world(
        tick: u32,
        content: &'a Content,
        world: &'a World,
        view: &'a WorldView,
        names: &'a Names,
        objects: &'a KnownObjects,
    ) -> Self {
        Self {
            tick,
            content,
            world,
            view,
            scripted_players: &[],
            montage_players: &[],
            log: &[],
            names,
            objects,
        }
    }
}
