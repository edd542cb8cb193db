//! The motion parser: fighting-game commands from a history of stick directions.

use arrayvec::ArrayVec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::{List, MotionId, Time, Vec2};

use crate::InputRules;

/// A stick direction as its digit on a number pad: 5 is neutral, 2 down, 8 up and 6 forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Direction(u8);

/// Which way on the screen is forward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Facing {
    /// The stick's right is forward.
    #[default]
    Right,
    /// The stick's left is forward.
    Left,
}

impl Direction {
    /// The direction of a stick, with its right as forward. Each axis counts once it passes the
    /// dead zone, so diagonals win.
    pub fn of_stick(stick: Vec2, dead_zone: f32) -> Self {
        let side = |axis: f32| 1 + u8::from(axis > dead_zone) - u8::from(axis < -dead_zone);
        Self(1 + side(stick.x) + 3 * side(stick.y))
    }

    /// Its digit.
    pub fn digit(self) -> u8 {
        self.0
    }

    /// Column and row, each from 0 to 2.
    fn grid(self) -> (u8, u8) {
        let index = self.0.clamp(1, 9) - 1;
        (index % 3, index / 3)
    }

    fn seen_from(self, facing: Facing) -> Self {
        let (column, row) = self.grid();
        if facing == Facing::Left { Self(3 - column + 3 * row) } else { self }
    }

    /// Whether holding this charges `other`: down-back charges both down and back.
    fn charges(self, other: Self) -> bool {
        let held = self.grid();
        let wanted = other.grid();
        self == other
            || other.0 != 5
                && (wanted.0 == 1 || wanted.0 == held.0)
                && (wanted.1 == 1 || wanted.1 == held.1)
    }
}

/// Digits, with a charged one in brackets: `236`, `[4]6`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Notation(Vec<(Direction, bool)>);

sinew_core::schema_as_text!(
    Notation,
    "Number-pad digits, with a charged one in brackets: \"236\", \"[4]6\"."
);

impl TryFrom<String> for Notation {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut steps = Vec::new();
        let mut rest = text.as_bytes();
        while !rest.is_empty() {
            let (digit, charged, after) = match rest {
                [b'[', digit @ b'1'..=b'9', b']', after @ ..] => (digit, true, after),
                [digit @ b'1'..=b'9', after @ ..] => (digit, false, after),
                _ => {
                    return Err(format!(
                        "`{text}` is not a motion\nuse number-pad digits, as in \"236\" or \"[4]6\""
                    ));
                }
            };

            steps.push((Direction(digit - b'0'), charged));
            rest = after;
        }

        if !(2..=MotionHistory::LENGTH).contains(&steps.len()) {
            return Err(format!("a motion has from 2 to {} steps", MotionHistory::LENGTH));
        }
        Ok(Self(steps))
    }
}

/// A motion command, as `[motions.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MotionDef {
    /// The ways to make it. Other directions may come between the steps.
    inputs: Vec<Notation>,
    /// How old a step may be. By default, `motion_window` under `[input]`.
    pub window: Option<Time>,
    /// How long a charge is held. By default, `motion_charge` under `[input]`.
    pub charge: Option<Time>,
    /// Whether any one of the steps must have been held for the charge time.
    pub held_step: bool,
    /// Whether no other direction may come between the steps or after them.
    pub strict: bool,
    /// When several commands match, the highest wins, and then the longest.
    pub priority: i32,
    /// Whether releasing the button counts, as well as pressing it.
    pub negative_edge: bool,
}

impl MotionDef {
    pub(crate) fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }
}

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
    pub const LENGTH: usize = 32;

    /// Makes room for a full history.
    #[doc(hidden)]
    pub fn make_room(&mut self) {
        self.samples.make_room(Self::LENGTH);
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
        let made = |input: &&Notation| self.spells(&input.0, motion, now - window, charge, facing);
        motion.inputs.iter().filter(made).map(|input| input.0.len()).max()
    }

    /// Walks the history once, keeping as bits the numbers of steps that could be done so far.
    fn spells(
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
                    .take_while(|s| s.direction.seen_from(facing).charges(wanted));
                run.last().is_some_and(|start| sample.last - start.first + self.step >= charge)
            };

            let fits =
                steps.iter().enumerate().fold(0u64, |fits, (step, &(wanted, needs_charge))| {
                    let fit = if needs_charge {
                        charged(wanted)
                    } else {
                        sample.direction.seen_from(facing) == wanted
                    };

                    fits | u64::from(fit) << step
                });

            let held = sample.last - sample.first + self.step >= charge;
            let advanced = (done & fits) << 1;
            let advanced_with_hold = (if held { done } else { with_hold } & fits) << 1;
            (done, with_hold) = match motion.strict {
                true => (advanced | 1, advanced_with_hold),
                false => (advanced | done, advanced_with_hold | with_hold),
            };
        }

        (if motion.held_step { with_hold } else { done }) >> steps.len() & 1 == 1
    }
}
