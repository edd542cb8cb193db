//! What a pawn presses on a link. The baker tries each link with this, and a navigator then crosses it with the same.

use serde::{Deserialize, Serialize};
use sinew_core::collision::Body;
use sinew_core::{Time, Vec2, Vec3, math};
use sinew_movement::MoveMode;

use crate::path::Technique;
use crate::plane::{flat, raised};
use crate::{Controls, Walker, Waypoint};

/// A pawn may start on a link from within this many metres of its start.
pub(crate) const START_TOLERANCE: f32 = 0.15;
/// A pawn has arrived within this many metres of a leg's end, seen from above.
const ARRIVAL_RADIUS: f32 = 0.3;
/// A pawn that has gone past a leg's end has arrived within this many metres of it.
const OVERSHOOT: f32 = 1.5;
/// A pawn that has run off an edge has arrived within this many metres of the leg's end.
const RUN_OFF_RADIUS: f32 = 3.5;
/// A pawn is on a leg's last floor within this many metres above or below it.
const ARRIVAL_HEIGHT: f32 = 0.45;
/// A pawn that stands this many metres below both ends of a leg has fallen.
const FALLEN: f32 = 1.0;
/// A pawn has failed once it has stood still on a leg for this many seconds.
const PATIENCE: f32 = 0.4;
/// A pawn gives a lift up after this many seconds.
const LONGEST_WAIT: f32 = 120.0;
/// The part of full speed at which a pawn backs off an edge.
const BACKING_SPEED: f32 = 0.15;
/// A lift is at a stop within this many metres of it.
const AT_STOP: f32 = 0.25;

/// How far each lift will be from where it was defined, some time from now.
pub(crate) type LiftShifts<'a> = &'a dyn Fn(u32, Time) -> Option<Vec3>;

/// What comes of one tick on a link.
pub(crate) enum Outcome {
    Going(Controls),
    /// The pawn waits for a lift, or rides one.
    Waiting(Controls),
    Done,
    Failed,
}

/// A pawn's progress along one leg of a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Crossing {
    /// The seconds on this leg.
    elapsed: f32,
    /// The seconds for which the pawn has not moved.
    still: f32,
    /// Whether the pawn has jumped, or has set off toward a lift.
    has_left: bool,
    holds_jump: bool,
}

impl Technique {
    /// The most speed at which a pawn comes to the start of a leg, as a fraction of its full speed.
    pub(crate) fn entry_speed(self) -> f32 {
        match self {
            Self::JumpAt(_) | Self::RunOff => 1.0,
            Self::Push => 0.5,
            Self::BackOff | Self::Board { .. } | Self::Ride { .. } => 0.2,
        }
    }
}

impl Crossing {
    /// Advances by one tick, on the leg from `from` to `leg`.
    pub(crate) fn advance(
        &mut self,
        walker: &Walker<'_>,
        from: Vec3,
        leg: &Waypoint,
        lifts: LiftShifts<'_>,
    ) -> Outcome {
        self.elapsed += walker.seconds;

        match leg.technique {
            Some(Technique::Board { lift, shift }) => {
                self.board(walker, leg.at, shift, &|after| lifts(lift, after), lift)
            }
            Some(Technique::Ride { lift, shift }) => {
                self.ride(walker, leg.at, lifts(lift, Time::ZERO).map(|now| now - shift))
            }
            technique => self.cross(walker, from, leg.at, technique.unwrap_or(Technique::Push)),
        }
    }

    fn cross(
        &mut self,
        walker: &Walker<'_>,
        from: Vec3,
        to: Vec3,
        technique: Technique,
    ) -> Outcome {
        let mover = walker.mover;
        let direction = flat(to - from).normalize_or(Vec2::X);
        let offset = flat(to - mover.position);

        if walker.is_supported() {
            let radius = match technique {
                Technique::RunOff => RUN_OFF_RADIUS,
                _ if offset.dot(direction) < 0.0 => OVERSHOOT,
                _ => ARRIVAL_RADIUS,
            };
            let is_down = (to.y - mover.position.y).abs() < (from.y - mover.position.y).abs()
                || technique != Technique::RunOff;
            if is_down
                && (to.y - mover.position.y).abs() < ARRIVAL_HEIGHT
                && offset.length() < radius
            {
                return Outcome::Done;
            }
        }
        if self.has_failed(walker, from, to) {
            return Outcome::Failed;
        }

        let is_backing = technique == Technique::BackOff;
        let is_on_top = mover.position.y > to.y + ARRIVAL_HEIGHT;
        let wish = match mover.mode {
            MoveMode::Walking | MoveMode::Falling if is_backing && is_on_top => {
                direction * BACKING_SPEED
            }
            MoveMode::Falling => steer_in_air(walker, to),

            MoveMode::Walking if is_on_top && technique == Technique::Push => {
                offset.normalize_or(direction) * technique.entry_speed()
            }
            _ if walker.is_supported() => offset.normalize_or(direction),
            _ => direction,
        };

        if let Technique::JumpAt(takeoff) = technique {
            self.holds_jump =
                self.wants_jump(walker, flat(mover.position - from).dot(direction) - takeoff, to);
        }

        // A pawn may catch a ledge on its way down.
        let lets_go = is_on_top && walker.mode_name() == "hanging";
        let facing = raised(if is_backing { -direction } else { direction });
        Outcome::Going(Controls {
            wish: raised(wish),
            facing: Some(facing),
            jump: self.holds_jump && !lets_go,
            crouch: lets_go,
        })
    }

    fn has_failed(&mut self, walker: &Walker<'_>, from: Vec3, to: Vec3) -> bool {
        let mover = walker.mover;
        self.still = if mover.velocity.length() < 0.2 { self.still + walker.seconds } else { 0.0 };

        let has_fallen = mover.mode == MoveMode::Walking
            && mover.position.y < math::at_most(from.y, to.y) - FALLEN;
        has_fallen || self.still > PATIENCE || self.elapsed > 2.0 + from.distance(to)
    }

    /// Whether to hold jump, `past_takeoff` metres beyond the place to press it.
    fn wants_jump(&mut self, walker: &Walker<'_>, past_takeoff: f32, to: Vec3) -> bool {
        let mover = walker.mover;
        if !self.has_left {
            // The press is made on the tick that would pass the place, or against an obstacle that is in its way.
            let stride = flat(mover.velocity).length() * walker.seconds;
            self.has_left = past_takeoff + stride >= 0.0
                || mover.wall().is_some()
                || mover.mode == MoveMode::Falling;
            return self.has_left;
        }

        // A new press is a second jump, a mantle from the air, or a climb from a ledge that the pawn hangs on.
        let falls_short =
            mover.mode == MoveMode::Falling && mover.velocity.y < 0.0 && !can_reach(walker, to);
        if falls_short || walker.mode_name() == "hanging" {
            return !self.holds_jump;
        }

        self.holds_jump && (mover.mode == MoveMode::Falling || walker.is_supported())
    }

    /// Waits until a lift will be at its stop when the pawn gets there, and then walks onto its deck.
    fn board(
        &mut self,
        walker: &Walker<'_>,
        deck: Vec3,
        stop: Vec3,
        shift_after: &dyn Fn(Time) -> Option<Vec3>,
        lift: u32,
    ) -> Outcome {
        let mover = walker.mover;
        let offset = flat(deck - mover.position);
        if mover.ground().is_some_and(|ground| ground.body == Body::Moving(lift)) {
            return Outcome::Done;
        }
        if self.elapsed > LONGEST_WAIT
            || shift_after(Time::ZERO).is_none()
            || mover.position.y < deck.y - FALLEN
        {
            return Outcome::Failed;
        }

        let walk = offset.length() / math::at_least(walker.def.walk_speed, 0.1) + 0.1;
        let is_there = |seconds: f32| {
            shift_after(Time::from_seconds(seconds.into()))
                .is_some_and(|shift| shift.distance(stop) <= AT_STOP)
        };
        self.has_left |= is_there(0.4 * walk) && is_there(0.8 * walk);
        if !self.has_left {
            return Outcome::Waiting(Controls::default());
        }

        self.still += walker.seconds;
        if self.still > walk + 1.0 {
            return Outcome::Failed;
        }
        Outcome::Going(Controls::toward(raised(offset.clamp_length_max(1.0))))
    }

    /// Keeps to the middle of a lift's deck. `from_stop` is how far the lift is from the stop to get off at.
    fn ride(&mut self, walker: &Walker<'_>, deck: Vec3, from_stop: Option<Vec3>) -> Outcome {
        let Some(from_stop) = from_stop.filter(|_| self.elapsed < LONGEST_WAIT) else {
            return Outcome::Failed;
        };
        let offset = deck + from_stop - walker.mover.position;
        if offset.y.abs() > FALLEN {
            return Outcome::Failed;
        }
        if from_stop.length() <= AT_STOP {
            return Outcome::Done;
        }

        let is_near = flat(offset).length() < walker.def.radius;
        Outcome::Waiting(Controls::toward(if is_near {
            Vec3::ZERO
        } else {
            raised(flat(offset).clamp_length_max(1.0))
        }))
    }
}

/// The seconds until a falling pawn comes down to a height, if it gets that high.
fn time_to_land(walker: &Walker<'_>, height: f32) -> Option<f32> {
    let rising = walker.mover.velocity.y;
    let gravity = math::at_least(walker.def.pull(), 0.01);
    let to_apex = math::at_least(rising, 0.0) / gravity;
    let depth = walker.mover.position.y + rising * to_apex / 2.0 - height;

    let falling = math::at_least(-rising, 0.0);
    let gravity = gravity * math::at_least(walker.def.fall_gravity, 0.01);
    (depth >= 0.0)
        .then(|| to_apex + ((falling * falling + 2.0 * gravity * depth).sqrt() - falling) / gravity)
}

/// Whether a falling pawn will come down near a point, or beyond it, at its present speed.
fn can_reach(walker: &Walker<'_>, to: Vec3) -> bool {
    let gap = flat(to - walker.mover.position).length() - 2.5 * walker.def.radius;
    time_to_land(walker, to.y - ARRIVAL_HEIGHT / 2.0)
        .is_some_and(|seconds| flat(walker.mover.velocity).length() * seconds >= gap)
}

/// The wish that brings a falling pawn down on a point.
fn steer_in_air(walker: &Walker<'_>, to: Vec3) -> Vec2 {
    let offset = flat(to - walker.mover.position);
    let Some(seconds) = time_to_land(walker, to.y).filter(|_| walker.mover.wall().is_none()) else {
        return offset.normalize_or_zero();
    };

    let wanted = offset / math::at_least(seconds, 0.1);
    ((wanted - flat(walker.mover.velocity)) * 2.0).clamp_length_max(1.0)
}
