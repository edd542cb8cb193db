//! What pawns' steps leave for the systems and for the game.

use serde::Serialize;
use sinew_ability::{Intent, Outbox, Target};
use sinew_combat::{WeaponId, Zone};
use sinew_core::{CellId, FeatureCommand, Key, PawnId, Tag, Vec3};
use sinew_input::{Aim, ModeId};

use crate::pawn::targeting::TargetTrace;
use crate::world::command::WorldCommand;
use crate::world::event::{Event, WorldEvent};

/// What pawns' steps produce. Keep one and reuse it, and a step allocates nothing.
#[derive(Debug, Default)]
pub struct StepOutput {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// What the latest step's movement features found. A client adds this to the command that it sends.
    pub hints: FeatureCommand,
    pub(crate) outbox: Outbox,
    pub(crate) requests: Requests,
    /// Hits that have yet to land on their victims.
    pub(crate) pending_hits: Vec<PendingHit>,
    /// Scratch space for one target search: each target with its distance in metres.
    pub(crate) found_targets: Vec<(f32, Target)>,
    pub(crate) target_traces: Vec<TargetTrace>,
}

impl StepOutput {
    /// An output with room for a usual tick of this many pawns.
    pub(crate) fn for_pawns(pawns: usize) -> Self {
        let mut output = Self { outbox: Outbox::for_actors(pawns), ..Self::default() };
        output.events.reserve(64 + 8 * pawns);
        output.requests.flags.reserve(8);
        output.requests.commands.reserve(16);
        output.pending_hits.reserve(16 + pawns);
        output.found_targets.reserve(pawns);
        output.target_traces.reserve(64);
        output
    }

    /// Reports an event of a pawn, or with `None` of the world.
    pub(crate) fn emit(&mut self, pawn: impl Into<Option<PawnId>>, event: WorldEvent) {
        self.events.push(Event::world(pawn, event));
    }

    /// Moves the contents of `later` to the end of this output. Traces that there is no room for are dropped.
    pub(crate) fn append(&mut self, later: &mut Self) {
        self.events.append(&mut later.events);
        self.outbox.intents.append(&mut later.outbox.intents);
        self.pending_hits.append(&mut later.pending_hits);
        self.requests.flags.append(&mut later.requests.flags);
        self.requests.commands.append(&mut later.requests.commands);

        let room = self.target_traces.capacity() - self.target_traces.len();
        self.target_traces.extend(later.target_traces.drain(..).take(room));
    }

    /// What the steps want to do to other pawns.
    pub fn intents(&self) -> &[Intent] {
        &self.outbox.intents
    }
}

/// A hit as its attacker worked it out, before the victim's guard and armour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct PendingHit {
    pub source: PawnId,
    pub target: PawnId,
    pub weapon: WeaponId,
    pub damage: f32,
    pub zone: Zone,
    pub critical: bool,
    /// The unit vector that the hit travels along.
    pub direction: Vec3,
    pub key: Key,
}

/// What ability steps ask of their pawn and of the world.
///
/// Flags and commands wait for the systems. The rest is carried out as soon as the actor's change is over.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    pub cell: Option<CellId>,
    pub mode: Option<ModeId>,
    pub flags: Vec<(CellId, Tag, Option<i32>)>,
    pub commands: Vec<WorldCommand>,
    pub aim: Option<Aim>,
    pub event: Option<WorldEvent>,
}
