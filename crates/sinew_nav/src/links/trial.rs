//! Running the mover along a link that may be one.

use std::collections::BTreeMap;

use sinew_core::collision::Collision;
use sinew_core::{Vec2, Vec3, math};
use sinew_movement::{MoveMode, Mover};

use super::crossing::{Crossing, LiftShifts, Outcome, START_TOLERANCE};
use crate::path::Technique;
use crate::plane::{flat, raised};
use crate::{Agent, Controls, Link, Travel, Walker, Waypoint};

/// The most trials that are remembered.
const MAX_KEPT: usize = 100_000;
/// A pawn that strays this many metres to the side of a link has got there by luck.
const MAX_STRAYING: f32 = 0.4;
/// The fraction of full speed at which a pawn comes to a drop from the side.
const TURNING_SPEED: f32 = 0.65;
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

    pub(super) fn get_or_run(
        &mut self,
        key: u64,
        run: impl FnOnce() -> Option<Link>,
    ) -> Option<Link> {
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
    /// How many times the pawn has left its feet by a jump or by a feature.
    takeoffs: u32,
}

impl<'a> Runner<'a> {
    /// A pawn that has come to rest at `start`, or `None` if it cannot.
    pub(super) fn standing(agent: &'a Agent, level: &dyn Collision, start: Vec3) -> Option<Self> {
        let mover = Mover::at(start + Vec3::Y * START_HEIGHT);
        let mut runner = Self { agent, mover, elapsed: 0.0, takeoffs: 0, travel: Travel::Step };

        for _ in 0..SETTLING_TICKS {
            runner.step(level, Controls::default());
            if runner.walker().is_supported() {
                return Some(Self { elapsed: 0.0, takeoffs: 0, travel: Travel::Step, ..runner });
            }
        }

        None
    }

    fn walker(&self) -> Walker<'_> {
        Walker::new(&self.mover, &self.agent.def, &self.agent.features, self.agent.tick)
    }

    pub(super) fn step(&mut self, level: &dyn Collision, controls: Controls) {
        let was_walking = self.mover.mode == MoveMode::Walking;
        let mut input = controls.move_input();
        input.tags = Some(&self.agent.tags);
        let moved = self.agent.features.step(
            &mut self.mover,
            &self.agent.def,
            &input,
            level,
            self.agent.tick,
        );
        self.elapsed += self.agent.tick.seconds();
        self.takeoffs += u32::from(
            was_walking && (moved.jumped || matches!(self.mover.mode, MoveMode::Custom(_))),
        );

        self.travel = match (self.walker().mode_name(), self.travel) {
            ("on_ladder" | "on_wall", _) | (_, Travel::Climb) => Travel::Climb,
            ("vaulting" | "hurdling", _) => Travel::Vault,
            ("mantling" | "climbing_out", _) => Travel::Mantle,
            (_, Travel::Step | Travel::Drop) if moved.jumped => Travel::Jump,
            (_, Travel::Step) if self.mover.mode == MoveMode::Falling => Travel::Drop,
            (_, travel) => travel,
        };
    }

    /// Whether something stands between the pawn and a point that it has come down near.
    fn is_walled_off_from(&self, level: &dyn Collision, point: Vec3) -> bool {
        let knees = self.mover.position + Vec3::Y * (self.agent.def.step_height + 0.05);
        let (direction, distance) = (point - self.mover.position).normalize_and_length();

        distance > 0.0 && level.cast_ray(knees, direction, distance).is_some()
    }

    /// Crosses one leg. `step` moves the pawn by one tick, and returns false to give up. `lifts` gives
    /// the lifts at a time since the trial began.
    pub(super) fn cross(
        &mut self,
        from: Vec3,
        leg: &Waypoint,
        lifts: &dyn Fn(f32, sinew_core::Time) -> Option<Vec3>,
        mut step: impl FnMut(&mut Self, Controls) -> bool,
    ) -> Option<()> {
        let mut crossing = Crossing::default();

        loop {
            let shifts: LiftShifts<'_> = &|_, after| lifts(self.elapsed, after);
            match crossing.advance(&self.walker(), from, leg, shifts) {
                Outcome::Going(controls) | Outcome::Waiting(controls) => {
                    if !step(self, controls) {
                        return None;
                    }
                }
                Outcome::Done => return Some(()),
                Outcome::Failed => return None,
            }
        }
    }
}

/// Each way in which a pawn may come to a link along `direction`: its offset from the start, and its velocity as a
/// fraction of full speed.
fn approaches(technique: Technique, direction: Vec2) -> [(Vec2, Vec2); 4] {
    let ahead = direction * START_TOLERANCE;
    let aside = ahead.perp();
    let onward = direction * technique.entry_speed();
    let across = if technique == Technique::RunOff {
        direction.perp() * TURNING_SPEED
    } else {
        onward / 2.0
    };

    [
        (ahead, Vec2::ZERO),
        (-ahead, onward),
        (aside, across),
        (-aside, across.reflect(direction.perp())),
    ]
}

/// The link from `start` to `end`, if the agent gets there cleanly from each of its approaches.
pub(super) fn try_link(
    agent: &Agent,
    level: &dyn Collision,
    [start, end]: [Vec3; 2],
    technique: Technique,
) -> Option<Link> {
    let direction = flat(end - start).normalize_or(Vec2::X);
    let max_straying =
        if technique == Technique::RunOff { 3.0 * MAX_STRAYING } else { MAX_STRAYING };
    let mut leg = Waypoint::on_link(end, Travel::Step, technique);
    let mut seconds = 0.0;

    for (offset, velocity) in approaches(technique, direction) {
        let mut runner = Runner::standing(agent, level, start + raised(offset))?;
        if runner.mover.mode == MoveMode::Walking {
            runner.mover.velocity = raised(velocity * agent.def.walk_speed);
        }

        runner.cross(start, &leg, &|_, _| None, |runner, controls| {
            runner.step(level, controls);
            let straying = flat(runner.mover.position - start).perp_dot(direction).abs();
            straying <= max_straying && runner.takeoffs <= 1
        })?;
        let is_climb_missed = technique == Technique::BackOff && runner.travel != Travel::Climb;
        if is_climb_missed || runner.is_walled_off_from(level, end) {
            return None;
        }

        leg.travel = runner.travel;
        seconds = math::at_least(seconds, runner.elapsed);
    }

    Some(Link::new(agent, start, [leg].into_iter().collect(), seconds))
}
