//! What holders' steps leave for the world and for the game.

use sinew_ability::{Intent, Outbox, Target};
use sinew_core::FeatureCommand;
use sinew_core::{PawnId, Time};

use crate::commands::budgets::BudgetUse;
use crate::replication::audience::Exposure;
use crate::{Event, HolderId, TargetTrace, WorldCommands, WorldEvent};

/// What pawns' steps produce. Keep one and reuse it, and a step allocates nothing.
#[derive(Debug, Default)]
pub struct StepOutput {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// What the latest step's movement features found. A client adds this to the command that it sends.
    pub hints: FeatureCommand,
    pub(crate) outbox: Outbox,
    pub(crate) commands: WorldCommands,
    /// Scratch space for one target search: each target with its distance in metres.
    pub(crate) found_targets: Vec<(f32, Target)>,
    pub(crate) target_traces: Vec<TargetTrace>,
    /// The objects that have left the world on this tick, each with who could see it, and so hears its last events.
    pub(crate) despawned: Vec<(HolderId, Exposure)>,
    /// How far behind each player's pawn sees the others on this tick, if the world compensates for lag.
    pub(crate) view_delays: Vec<(PawnId, Time)>,
    pub(crate) budget_use: BudgetUse,
}

impl StepOutput {
    /// An output with room for a usual tick of this many pawns.
    pub(crate) fn for_pawns(pawns: usize) -> Self {
        let mut output = Self { outbox: Outbox::for_actors(pawns), ..Self::default() };
        output.events.reserve(64 + 8 * pawns);
        output.commands.queue.reserve(64 + 2 * pawns);
        output.commands.waypoints.reserve(256 + 2 * pawns);
        output.found_targets.reserve(pawns);
        output.target_traces.reserve(64);
        output.despawned.reserve(16);
        output.view_delays.reserve(pawns);
        output
    }

    /// Drops what the last tick reported.
    pub(crate) fn begin_tick(&mut self) {
        self.events.clear();
        self.target_traces.clear();
        self.despawned.clear();
        self.view_delays.clear();
        self.budget_use = BudgetUse::default();
    }

    /// Drops all that a step has left, without carrying it out.
    pub(crate) fn discard(&mut self) {
        self.begin_tick();
        self.outbox.intents.clear();
        self.commands.clear();
    }

    /// Reports an event of a holder, or with `None` of the world.
    pub(crate) fn emit(&mut self, holder: impl Into<Option<HolderId>>, event: WorldEvent) {
        self.events.push(Event::world(holder, event));
    }

    /// Moves the contents of `later` to the end of this output. Traces that there is no room for are dropped.
    pub(crate) fn append(&mut self, later: &mut Self) {
        self.events.append(&mut later.events);
        self.outbox.intents.append(&mut later.outbox.intents);
        self.commands.append(&mut later.commands);
        self.view_delays.append(&mut later.view_delays);

        let room = self.target_traces.capacity() - self.target_traces.len();
        self.target_traces.extend(later.target_traces.drain(..).take(room));
    }

    /// What the steps want to do to other pawns.
    pub fn intents(&self) -> &[Intent] {
        &self.outbox.intents
    }
}
