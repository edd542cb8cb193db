//! The motion parser: finding fighting-game commands in a history of stick directions.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::{List, MotionId, Time};

use crate::InputRules;
use crate::motion::{Direction, Facing, MotionDef, Notation};

/// One direction, for as long as it was held. Right is 6, whatever the facing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Sample {
    direction: Direction,
    first: Time,
    last: Time,
}

/// The recent directions of one stick. It is pawn state, so it rolls back.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MotionHistory {
    samples: List<Sample>,
    /// The length of a tick, since a direction seen on one tick was held for that long.
    step: Time,
}

sinew_core::clone_in_place!(MotionHistory { samples, step });

impl MotionHistory {
    /// How many changes of direction are kept.
    pub const LENGTH: usize = crate::motion::MAX_STEPS;

    /// Makes room for the longest history that the bindings of `rules` can make.
    #[doc(hidden)]
    pub fn make_room(&mut self, rules: &InputRules) {
        // With no stick for motions, the only sample is neutral.
        self.samples.make_room(if rules.has_motion_stick { Self::LENGTH } else { 1 });
    }

    /// Notes the direction on the tick at `now`, which lasts `dt`.
    pub fn record(&mut self, direction: Direction, now: Time, dt: Time) {
        self.step = dt;
        match self.samples.last_mut() {
            Some(sample) if sample.direction == direction => sample.last = now,
            _ => {
                if self.samples.len() >= Self::LENGTH {
                    self.samples.remove(0);
                }
                self.samples.push(Sample { direction, first: now, last: now });
            }
        }
    }

    /// Forgets everything, so that one motion does not pay for two moves.
    pub fn clear(&mut self) {
        self.samples.clear();
    }

    /// Each direction with its first and last time, oldest first. Right is 6, whatever the facing.
    pub fn samples(&self) -> impl Iterator<Item = (Direction, Time, Time)> {
        self.samples.iter().map(|sample| (sample.direction, sample.first, sample.last))
    }

    /// Whether `motion` has been made by `now`.
    pub fn matches(&self, rules: &InputRules, motion: MotionId, now: Time, facing: Facing) -> bool {
        self.length_of(rules, motion, now, facing).is_some()
    }

    /// The best eight commands that have been made and are `wanted`: by priority, then by length.
    pub fn ranked(
        &self,
        rules: &InputRules,
        now: Time,
        facing: Facing,
        wanted: impl Fn(MotionId) -> bool,
    ) -> ArrayVec<MotionId, 8> {
        let mut best = ArrayVec::<_, 9>::new();
        for (id, motion) in rules.motions.iter().filter(|(id, _)| wanted(*id)) {
            if let Some(length) = self.length_of(rules, id, now, facing) {
                let rank = (motion.priority, length);
                best.insert(best.partition_point(|&(other, _)| other >= rank), (rank, id));
                best.truncate(8);
            }
        }

        best.into_iter().map(|(_, id)| id).collect()
    }

    /// The number of steps in the longest way that `motion` has been made.
    fn length_of(
        &self,
        rules: &InputRules,
        motion: MotionId,
        now: Time,
        facing: Facing,
    ) -> Option<usize> {
        let motion = rules.motions.get(motion)?;
        let window = motion.window.unwrap_or(rules.settings().motion_window);
        let charge = motion.charge.unwrap_or(rules.settings().motion_charge);
        let made =
            |input: &&Notation| self.contains_steps(&input.0, motion, now - window, charge, facing);
        motion.inputs.iter().filter(made).map(|input| input.0.len()).max()
    }

    /// Whether the history holds `steps`.
    ///
    /// It walks the history once. Bit `n` of `done` is set if the first `n` steps could have been made by now.
    fn contains_steps(
        &self,
        steps: &[(Direction, bool)],
        motion: &MotionDef,
        oldest: Time,
        charge: Time,
        facing: Facing,
    ) -> bool {
        // `with_hold` is the part of `done` in which some step was held for the charge time.
        let mut done = 1u64;
        let mut with_hold = 0u64;

        for (index, sample) in
            self.samples.iter().enumerate().filter(|(_, sample)| sample.last >= oldest)
        {
            let charged = |wanted| {
                let run = self.samples[..=index]
                    .iter()
                    .rev()
                    .take_while(|earlier| earlier.direction.seen_from(facing).charges(wanted));
                run.last().is_some_and(|start| sample.last - start.first + self.step >= charge)
            };

            // Bit `n` of `fits` is set if this sample can be step `n`.
            let mut fits = 0u64;
            for (step, &(wanted, needs_charge)) in steps.iter().enumerate() {
                let fit = if needs_charge {
                    charged(wanted)
                } else {
                    sample.direction.seen_from(facing) == wanted
                };
                fits |= u64::from(fit) << step;
            }

            let held = sample.last - sample.first + self.step >= charge;
            let advanced = (done & fits) << 1;
            let could_hold = if held { done } else { with_hold };
            let advanced_with_hold = (could_hold & fits) << 1;
            if motion.strict {
                done = advanced | 1;
                with_hold = advanced_with_hold;
            } else {
                done |= advanced;
                with_hold |= advanced_with_hold;
            }
        }

        let made = if motion.held_step { with_hold } else { done };
        (made >> steps.len()) & 1 == 1
    }
}
