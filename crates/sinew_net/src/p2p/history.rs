//! The latest ticks, and simulating them again.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use ggrs::GgrsRequest;
use sinew_ability::{AbilityEvent, CueAction};
use sinew_core::Tick;
use sinew_sim::replication::ClientWorld;
use sinew_sim::{ControllerId, HostCommand, Inputs, LevelId, Simulation, World};

use super::engine::Config;
use super::{CompactCommand, MAX_INPUT_DELAY, SessionOptions};
use crate::client::keep;
use crate::client::seen_events::SeenEvents;
use crate::rematch;
use crate::wire::Input;

/// A tick that has run with every player's real command, and will not be rolled back.
#[non_exhaustive]
pub struct ConfirmedTick {
    /// All that entered the tick.
    pub inputs: Inputs,
    /// The world after it.
    pub world: World,
}

/// A player, with the command of theirs that was unpacked last. A guess repeats it on each tick.
struct Player {
    controller: ControllerId,
    packed: CompactCommand,
    unpacked: Option<Input>,
}

/// Ticks are counted here from the session's first.
pub(super) struct History {
    /// The tick that leads to each of the latest counts of ticks, in a ring. Each is confirmed only in its turn.
    ticks: Vec<ConfirmedTick>,
    /// The next frame to be simulated.
    frame: u32,
    /// The ticks that the latest step has confirmed. All before them were confirmed earlier.
    confirmed: Range<u32>,
    /// The world's tick as the session began.
    first_tick: Tick,
    players: Vec<Player>,
    /// The level that each next match starts in, if there are to be any.
    rematch: Option<Option<LevelId>>,
    pub scheduled: BTreeMap<Tick, Vec<HostCommand>>,
    seen_events: SeenEvents,
    /// The bursts to play and to withdraw.
    pub bursts: VecDeque<CueAction>,
}

impl History {
    pub(super) fn new(world: &World, options: &SessionOptions) -> Self {
        let player =
            |&controller| Player { controller, packed: CompactCommand::default(), unpacked: None };
        let blank = |_| ConfirmedTick { inputs: Inputs::default(), world: world.clone() };
        Self {
            ticks: (0..options.max_rollback + 2).map(blank).collect(),
            frame: 0,
            confirmed: 0..0,
            first_tick: world.tick(),
            players: options.controllers.iter().map(player).collect(),
            rematch: options.rematch.then_some(world.level()),
            scheduled: BTreeMap::new(),
            seen_events: SeenEvents::default(),
            bursts: VecDeque::new(),
        }
    }

    /// The number of ticks that come before a frame.
    fn ticks_before(frame: u32) -> u32 {
        frame.saturating_sub(MAX_INPUT_DELAY)
    }

    /// The world's tick on the frame that is `delay` after the next, unless that comes before the first tick.
    pub(super) fn tick_in(&self, delay: u32) -> Option<Tick> {
        Some(Tick(self.first_tick.0 + (self.frame + delay).checked_sub(MAX_INPUT_DELAY)?))
    }

    /// The tick after which `count` have run.
    fn leading_to(&self, count: u32) -> &ConfirmedTick {
        &self.ticks[count as usize % self.ticks.len()]
    }

    pub(super) fn newly_confirmed(&self) -> impl Iterator<Item = &ConfirmedTick> {
        self.confirmed.clone().map(|tick| self.leading_to(tick + 1))
    }

    /// Notes a step that ran no frame.
    pub(super) fn confirm_none(&mut self) {
        self.confirmed.start = self.confirmed.end;
    }

    pub(super) fn confirmed_world(&self) -> &World {
        &self.leading_to(self.confirmed.end).world
    }

    /// Does what GGRS asks for, and returns how many ticks were simulated again. The simulation's events are then
    /// those that the game has not had.
    pub(super) fn run(
        &mut self,
        simulation: &mut Simulation,
        requests: Vec<GgrsRequest<Config>>,
        confirmed_frames: u32,
    ) -> u32 {
        let mut rolled_back = 0;
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame, .. } => {
                    let count = Self::ticks_before(frame as u32);
                    rolled_back = Self::ticks_before(self.frame) - count;
                    self.frame = frame as u32;

                    simulation.restore(&self.leading_to(count).world);
                    self.seen_events.doubt(count..u32::MAX);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    if self.frame >= MAX_INPUT_DELAY {
                        self.simulate(simulation, inputs.iter().map(|(command, _)| command));
                    }
                    self.frame += 1;
                }
            }
        }

        self.confirmed = self.confirmed.end..Self::ticks_before(confirmed_frames.min(self.frame));
        self.report_events(simulation);
        rolled_back
    }

    /// Simulates the tick of the next frame, and keeps it.
    fn simulate<'a>(
        &mut self,
        simulation: &mut Simulation,
        commands: impl Iterator<Item = &'a CompactCommand>,
    ) {
        if let Some(level) = self.rematch.filter(|_| rematch::is_due(simulation)) {
            rematch::start(simulation, level);
        }
        for command in self.scheduled.get(&simulation.world().tick()).into_iter().flatten() {
            simulation.host(command.clone());
        }
        for (player, &packed) in self.players.iter_mut().zip(commands) {
            if player.packed != packed {
                player.packed = packed;
                player.unpacked = packed.unpack(simulation.content());
            }

            if let Some(input) = &player.unpacked {
                let command = input.for_pawn(simulation.world().pawn_of(player.controller));
                simulation.command(player.controller, command);
            }
        }

        let tick = Self::ticks_before(self.frame);
        for &event in simulation.step() {
            self.seen_events.see(tick, event, false);
        }

        let slot = (tick + 1) as usize % self.ticks.len();
        self.ticks[slot].inputs.clone_from(simulation.latest_inputs());
        self.ticks[slot].world.clone_from(simulation.world());
    }

    /// Gives the simulation the events that are new, and notes the cues to play and to withdraw.
    fn report_events(&mut self, simulation: &mut Simulation) {
        self.seen_events.settle(self.confirmed.end);
        for action in self.seen_events.withdrawn.drain(..) {
            keep(&mut self.bursts, action);
        }

        let mut shown = ClientWorld(simulation);
        shown.clear_events();
        for event in self.seen_events.fresh.drain(..) {
            shown.add_event(event);
            if let Some((pawn, AbilityEvent::Cue(cue))) = event.ability() {
                keep(&mut self.bursts, CueAction::Play(pawn, cue));
            }
        }
    }
}
