//! Running the mover along a link that may be one.

use std::collections::BTreeMap;

use sinew_core::collision::Collision;
use sinew_core::{Vec2, Vec3, math};
use sinew_movement::{MoveInput, MoveMode, Mover};

use super::crossing::{Crossing, LiftShifts, Outcome, START_TOLERANCE};
use crate::path::Technique;
use crate::plane::{flat, raised};
use crate::{Agent, Controls, Link, Travel, Walker, Waypoint};

/// The most trials that are remembered.
const MAX_KEPT: usize = 100_000;
/// What each link counts as besides its time, in metres, so that a pawn walks unless a link is clearly shorter.
const LINK_COST: f32 = 2.0;
/// A pawn starts a trial this many metres above the mesh, which follows the ground only roughly.
const START_HEIGHT: f32 = 0.15;
/// The most ticks that a pawn is given to come to rest before a trial.
const SETTLING_TICKS: u32 = 30;

/// The results of earlier trials, by a hash of the link and of the pieces around it.
#[derive(Default)]
pub(crate) struct Trials(BTreeMap<u64, Option<Link>>);

impl Trials {
    pub(crate) fn begin_bake(&mut self) {
        if self.0.len() > MAX_KEPT {
            self.0.clear();
        }
    }

    pub(super) fn get_or_run(&mut self, key: u64, run: impl FnOnce() -> Option<Link>) -> Option<Link> {
        self.0.entry(key).or_insert_with(run).clone()
    }
}

/// One pawn that tries a link.
#[derive(Clone)]
pub(super) struct Runner<'a> {
    agent: &'a Agent,
    mover: Mover,
    /// The seconds since the trial began.
    pub elapsed: f32,
    /// The most notable thing that the pawn has done.
    travel: Travel,
}

impl<'a> Runner<'a> {
    /// A pawn that has come to rest at `start`, or `None` if it cannot.
    pub(super) fn standing(agent: &'a Agent, level: &dyn Collision, start: Vec3) -> Option<Self> {
        let mover = Mover::at(start + Vec3::Y * START_HEIGHT);
        let mut runner = Self { agent, mover, elapsed: 0.0, travel: Travel::Step };

        for _ in 0..SETTLING_TICKS {
            runner.step(level, Controls::default());
            if runner.walker().is_supported() {
                return Some(Self { elapsed: 0.0, travel: Travel::Step, ..runner });
            }
        }

        None
    }

    fn walker(&self) -> Walker<'_> {
        Walker::new(&self.mover, &self.agent.def, &self.agent.features, self.agent.tick)
    }

    pub(super) fn step(&mut self, level: &dyn Collision, controls: Controls) {
        let mut input: MoveInput<'_> = controls.move_input();
        input.tags = Some(&self.agent.tags);
        let moved = self.agent.features.step(&mut self.mover, &self.agent.def, &input, level, self.agent.tick);
        self.elapsed += self.agent.tick.seconds();

        self.travel = match (self.walker().mode_name(), self.travel) {
            ("on_ladder" | "on_wall", _) | (_, Travel::Climb) => Travel::Climb,
            ("vaulting" | "hurdling", _) => Travel::Vault,
            ("mantling" | "climbing_out", _) => Travel::Mantle,
            (_, Travel::Step | Travel::Drop) if moved.jumped => Travel::Jump,
            (_, Travel::Step) if self.mover.mode == MoveMode::Falling => Travel::Drop,
            (_, travel) => travel,
        };
    }

    /// Crosses one leg. `step` moves the pawn by one tick, and `lifts` gives the lifts at a time since the trial began.
    pub(super) fn cross(
        &mut self,
        from: Vec3,
        leg: &Waypoint,
        lifts: &dyn Fn(f32, sinew_core::Time) -> Option<Vec3>,
        mut step: impl FnMut(&mut Self, Controls),
    ) -> Option<()> {
        let mut crossing = Crossing::default();

        loop {
            let shifts: LiftShifts<'_> = &|_, after| lifts(self.elapsed, after);
            match crossing.advance(&self.walker(), from, leg, shifts) {
                Outcome::Going(controls) | Outcome::Waiting(controls) => step(self, controls),
                Outcome::Done => return Some(()),
                Outcome::Failed => return None,
            }
        }
    }
}

/// What a link that takes this many seconds counts as. It is never less than its length, or A* would be misled.
pub(super) fn cost_of(agent: &Agent, seconds: f32, start: Vec3, end: Vec3) -> f32 {
    math::at_least(seconds * agent.def.walk_speed, start.distance(end)) + LINK_COST
}

/// The link from `start` to `end`, if the agent gets there in each way that it may come to the start: at rest and
/// at speed, and a little to either side.
pub(super) fn try_link(agent: &Agent, level: &dyn Collision, [start, end]: [Vec3; 2], technique: Technique) -> Option<Link> {
    let direction = flat(end - start).normalize_or(Vec2::X);
    let aside = direction.perp() * START_TOLERANCE;
    let ahead = direction * START_TOLERANCE;
    let entry_speed = agent.def.walk_speed * technique.entry_speed();
    let mut leg = Waypoint::on_link(end, Travel::Step, technique);
    let mut seconds = 0.0;

    for (offset, speed) in [(ahead, 0.0), (aside, entry_speed), (-aside, entry_speed / 2.0)] {
        let mut runner = Runner::standing(agent, level, start + raised(offset))?;
        if runner.mover.mode == MoveMode::Walking {
            runner.mover.velocity = raised(direction * speed);
        }

        runner.cross(start, &leg, &|_, _| None, |runner, controls| runner.step(level, controls))?;
        if technique == Technique::BackOff && runner.travel != Travel::Climb {
            return None;
        }

        leg.travel = runner.travel;
        seconds = math::at_least(seconds, runner.elapsed);
    }

    Some(Link { start, legs: [leg].into_iter().collect(), cost: cost_of(agent, seconds, start, end) })
}
