//! Code that runs once in each tick, and can change any holder.

use std::ops::Deref;

use sinew_core::{Key, PawnId, Time};

use crate::{Content, Event, Role, World, WorldCommands, WorldView};

/// The points of a tick at which systems run, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TickPhase {
    /// After the host commands, and before any pawn steps.
    Start,
    /// After every holder has stepped and their hits have landed. Projectiles and carried objects move here.
    Motion,
    /// After everything has moved. Triggers fire here.
    Overlaps,
    /// After that. Pawns respawn and objects end here.
    End,
    /// Last of all, and again for as long as the commands of these systems cause events. Each run is given only the events
    /// that it has not seen, so it misses none. Kills are credited here.
    Reactions,
}

/// Code that runs once in each tick. It reads the world, and writes commands, which are carried out before the next
/// system runs. [`Extensions::add_system`](crate::Extensions::add_system) adds one.
///
/// It must keep all that changes in the world, and use no clock and no random numbers but [`SystemContext::key`]'s.
/// The sync test finds a system that breaks this.
pub trait System: Send + Sync + 'static {
    /// Runs the system for one tick.
    fn run(&self, tick: &mut SystemContext<'_>);

    /// Whether clients run the system too, so that their player does not wait for the server. Their world has only
    /// their own pawn, and the objects and states that they are told of. By default only the server runs it.
    fn is_predicted(&self) -> bool {
        false
    }
}

/// What a [`System`] can see and do.
#[non_exhaustive]
pub struct SystemContext<'a> {
    /// The pack's definitions.
    pub content: &'a Content,
    /// The world as it is now.
    pub world: &'a World,
    /// Rays and overlaps, with the pawns where they began the tick.
    pub view: SystemView<'a>,
    /// The changes to make.
    pub commands: &'a mut WorldCommands,
    /// What has happened so far in this tick.
    pub events: &'a [Event],
    /// A key that belongs to this system and this tick. Derive random numbers and objects' ids from it.
    pub key: Key,
    /// Whether this is the server's tick, or a client's prediction.
    pub role: Role,
}

impl SystemContext<'_> {
    /// From now on, shows the pawns other than `viewer` as they were `delay` ago, to the view and to the shots in
    /// the commands. It does nothing in a world that does not compensate for lag.
    pub fn rewind(&mut self, viewer: PawnId, delay: Time) {
        self.view.0.rewind_for(
            self.content,
            &self.world.lag_history,
            &self.world.objects,
            viewer,
            delay,
        );
        self.commands.view_delay = delay;
    }
}

/// A system's [`WorldView`], which it dereferences to.
pub struct SystemView<'a>(pub(crate) &'a mut WorldView);

impl Deref for SystemView<'_> {
    type Target = WorldView;

    fn deref(&self) -> &WorldView {
        self.0
    }
}
