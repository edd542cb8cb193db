//! Content, a world and the inputs of its next tick, kept together.

use std::collections::BTreeSet;
use std::sync::Arc;

use sinew_core::{Key, PawnId};
use sinew_input::Command;

use crate::content::Content;
use crate::tick::Scratch;
use crate::tick::context::Role;
use crate::tick::output::StepOutput;
use crate::tick::runner::TickRunner;
use crate::tick::step_pawns::{PawnStep, StepObserver};
use crate::tick::workers::Workers;
use crate::world::World;
use crate::world::controller::ControllerId;
use crate::world::event::Event;
use crate::world::host_command::HostCommand;
use crate::world::inputs::Inputs;
use crate::world::spawn::Spawn;
use crate::world::targeting::TargetTrace;
use crate::world::view::{Refresh, WorldView};
use crate::{Holder, HolderId, Object, ObjectSpawn, salts, tick};

/// A running match. Queue commands, call [`Simulation::step`], and read the world and the events.
pub struct Simulation {
    content: Arc<Content>,
    pub(crate) world: World,
    queued: Inputs,
    latest: Inputs,
    pub(crate) view: WorldView,
    pub(crate) out: StepOutput,
    /// The number of pawns that `out` has room for.
    room: usize,
    /// The id after the highest that a queued spawn has.
    next_pawn: u32,
    /// The ids of the objects that queued commands spawn.
    queued_objects: BTreeSet<HolderId>,
    /// The number of handles given out since the last tick.
    handles: u64,
    pub(crate) scratch: Scratch,
}

/// The most threads that pawns are stepped on.
const MAX_THREADS: usize = 64;

impl Simulation {
    /// Runs `world`, which must have been made or loaded with this content.
    pub fn new(content: Arc<Content>, world: World) -> Self {
        Self {
            content,
            world,
            queued: Inputs::default(),
            latest: Inputs::default(),
            view: WorldView::default(),
            out: StepOutput::default(),
            room: 0,
            next_pawn: 0,
            queued_objects: BTreeSet::new(),
            handles: 0,
            scratch: Scratch {
                workers: None,
                past_ticks: Default::default(),
                refresh: Refresh::All,
            },
        }
    }

    /// Steps pawns on this many threads, up to 64. The result is the same bit for bit.
    /// The threads are started on each tick, so this is for thousands of pawns, on a platform that has threads.
    pub fn set_threads(&mut self, threads: usize) {
        self.scratch.workers = (threads > 1).then(|| Workers::new(threads.min(MAX_THREADS)));
    }

    /// The definitions that the match runs on.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// Takes content that has the same definitions, such as [`Content::with_collision`] makes.
    /// For any other change, use `sinew_content::reload`.
    /// If its colliders are others, what has been done to the old ones is forgotten.
    pub fn set_content(&mut self, content: Arc<Content>) {
        if !Arc::ptr_eq(&self.content.colliders, &content.colliders) {
            let ids = self
                .world
                .objects()
                .map(Object::id)
                .filter(|&id| Holder::collider_index(id).is_some());
            for id in ids.collect::<Vec<_>>() {
                self.world.objects.remove(id);
            }
        }

        self.content = content;
        self.scratch.refresh = Refresh::All;
    }

    /// The host commands that wait for the next tick.
    #[doc(hidden)]
    pub fn queued(&self) -> &[HostCommand] {
        &self.queued.host
    }

    /// What the pawns saw on the latest tick, with the level to cast rays in.
    pub fn world_view(&self) -> &WorldView {
        &self.view
    }

    /// What abilities looked for on the latest tick, as far as there was room to note it.
    pub fn target_traces(&self) -> &[TargetTrace] {
        &self.out.target_traces
    }

    /// The state of the match. Clone it to take a snapshot.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Goes back to a snapshot. What is queued stays queued.
    pub fn restore(&mut self, snapshot: &World) {
        self.world.clone_from(snapshot);
        self.scratch.refresh = Refresh::All;
        self.out.events.clear();
    }

    /// Queues a pawn for the next tick, and returns the id that it will have.
    pub fn spawn(&mut self, spawn: Spawn) -> PawnId {
        let pawn = PawnId(self.next_pawn.max(self.world.next_pawn));
        self.host(HostCommand::Spawn { pawn, spawn });
        pawn
    }

    /// Queues an object for the next tick, and returns the id that it will have.
    pub fn spawn_object(&mut self, spawn: ObjectSpawn) -> HolderId {
        loop {
            let object = Holder::keyed_object(self.handle()).id();
            if self.world.object(object).is_none() && !self.queued_objects.contains(&object) {
                self.host(HostCommand::SpawnObject { object, spawn });
                return object;
            }
        }
    }

    /// Queues one of the game's own writes for the next tick.
    pub fn host(&mut self, command: HostCommand) {
        let next = self.next_pawn.max(self.world.next_pawn);
        self.next_pawn = match command {
            HostCommand::Spawn { pawn, .. } => next.max(pawn.0.saturating_add(1)),
            HostCommand::ReservePawnIds { count } => next.saturating_add(count),
            _ => self.next_pawn,
        };
        if let HostCommand::SpawnObject { object, .. } = command {
            self.queued_objects.insert(object);
        }
        self.queued.push(command);
    }

    /// A handle that nothing else has, for a host command.
    pub fn handle(&mut self) -> Key {
        self.handles += 1;
        self.world.seed.at(salts::HOST_COMMANDS, self.world.tick).child(!self.handles)
    }

    /// Sets a controller's command for the next tick.
    pub fn command(&mut self, controller: ControllerId, command: Command) {
        self.queued.set(controller, command);
    }

    /// Simulates one tick with what is queued.
    pub fn step(&mut self) -> &[Event] {
        self.step_queued(None)
    }

    /// As [`Simulation::step`], showing `observe` each pawn's own step. This allocates.
    pub fn step_observed(&mut self, mut observe: impl FnMut(PawnStep<'_>)) -> &[Event] {
        self.step_queued(Some(&mut observe))
    }

    /// Simulates one tick with `inputs`, as a replay or a rollback does. What is queued stays queued.
    pub fn step_with(&mut self, inputs: &Inputs) -> &[Event] {
        self.latest.clone_from(inputs);
        self.run(None)
    }

    /// The inputs of the latest tick, to record.
    pub fn latest_inputs(&self) -> &Inputs {
        &self.latest
    }

    /// The events of the latest tick.
    pub fn events(&self) -> &[Event] {
        &self.out.events
    }

    fn step_queued(&mut self, observer: StepObserver<'_>) -> &[Event] {
        self.latest.clone_from(&self.queued);
        self.queued.clear();
        self.next_pawn = 0;
        self.queued_objects.clear();
        self.handles = 0;
        self.run(observer)
    }

    fn run(&mut self, observer: StepObserver<'_>) -> &[Event] {
        let spawns =
            self.latest.host.iter().filter(|command| matches!(command, HostCommand::Spawn { .. }));
        let pawns = self.world.pawns.len() + spawns.count();

        if pawns > self.room {
            self.room = pawns.next_power_of_two();
            self.out = StepOutput::for_pawns(self.room);
        }

        let mut runner = TickRunner {
            content: &self.content,
            world: &mut self.world,
            view: &mut self.view,
            out: &mut self.out,
            role: Role::Authority,
        };
        tick::run(&mut runner, &self.latest, &mut self.scratch, observer);
        &self.out.events
    }
}
