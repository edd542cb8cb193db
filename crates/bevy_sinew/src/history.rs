//! The kept past, the recorder and the replay, around the simulation's step.

use std::collections::VecDeque;

use sinew::core::Time;
use sinew::prelude::{Recorder, Replay, Simulation};
use sinew::sim::{Inputs, World};

/// The past that can be rewound to, and the recording or replay that is under way.
#[derive(Default)]
pub(crate) struct Timeline {
    /// The world before each of the latest ticks, oldest first.
    pub past: VecDeque<World>,
    /// How much of the past is kept.
    pub kept: Time,
    pub recorder: Option<Recorder>,
    /// A recording that was ended by a change of content or a jump in time.
    pub finished: Option<Replay>,
    /// The inputs of the replay's remaining ticks, the next one first.
    pub playing: VecDeque<Inputs>,
    /// Whether the players' views must be taken from their pawns again.
    pub aim_is_stale: bool,
    /// Whether the latest tick was one of a replay.
    pub has_just_replayed: bool,
}

impl Timeline {
    /// Drops the history, and stops a replay.
    pub(crate) fn clear(&mut self) {
        self.past.clear();
        self.playing.clear();
    }

    /// Adds the world to the history, and drops what is too old. With `can_rewind` false, nothing is kept.
    pub(crate) fn keep_world(&mut self, simulation: &Simulation, can_rewind: bool) {
        let capacity = simulation.content().tick_rate().ticks(self.kept) as usize;
        if !can_rewind || capacity == 0 {
            self.past.clear();
            return;
        }

        // A world that is dropped lends its allocations to the new one.
        let excess = (self.past.len() + 1).saturating_sub(capacity);
        let dropped = self.past.drain(..excess).next_back();
        match dropped {
            Some(mut world) => {
                world.clone_from(simulation.world());
                self.past.push_back(world);
            }
            None => self.past.push_back(simulation.world().clone()),
        }
    }

    /// Simulates one tick, with the replay's inputs if one is playing, and records it.
    pub(crate) fn step(&mut self, simulation: &mut Simulation) {
        self.has_just_replayed = !self.playing.is_empty();
        if let Some(inputs) = self.playing.pop_front() {
            simulation.step_with(&inputs);
            self.aim_is_stale = true;
        } else {
            simulation.step();
        }

        if let Some(recorder) = &mut self.recorder {
            recorder.record(simulation);
        }
    }
}
