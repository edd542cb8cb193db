//! Riding bodies that move, and being pushed by them.
//!
//! A level has its bodies where the tick leaves them. Near one that is fast, the tick is cut into substeps, so that the
//! body neither passes the pawn nor gets to a place before the pawn has left it.

use sinew_core::collision::{Body, BodyMotion, Collision};
use sinew_core::{Quat, Vec3, math};

use crate::sweep::{GroundRule, MoveResult, MovingBodies, Solver, Substep};
use crate::{MoveContext, Mover, MoverDef};

/// The furthest that a body moves in one substep, as a fraction of the pawn's radius.
const BODY_STRIDE: f32 = 0.25;
/// The furthest that the pawn moves in one substep, as a fraction of its radius.
const PAWN_STRIDE: f32 = 0.5;
/// The most substeps in one tick.
const MAX_SUBSTEPS: f32 = 512.0;

impl MoveContext<'_> {
    /// The body that the pawn stands on or holds, and its motion, if it moves.
    #[inline]
    fn carrier(&self, level: &dyn Collision) -> Option<(u32, BodyMotion)> {
        let Body::Moving(number) = self.mover.ground.map_or(self.mover.held, |ground| ground.body)
        else {
            return None;
        };
        Some((number, level.motion(number)?))
    }

    /// The velocity of the body that the pawn stands on or holds.
    #[inline]
    pub(crate) fn carrier_velocity(&self) -> Vec3 {
        self.carrier(self.level)
            .map_or(Vec3::ZERO, |(_, motion)| motion.velocity_at(self.mover.position))
    }

    /// Carries the pawn with the body that it stands on or holds, as far as the rest of the level lets it. Its own move
    /// comes afterward.
    pub(crate) fn ride(&mut self) {
        let Some(carrier) = self.carrier(self.level) else { return };
        self.bodies_have_moved = true;

        let mut bodies = MovingBodies::new();
        let substeps = self.plan_substeps(0.0, &mut bodies);
        if substeps == 1 {
            return self.carry(self.level, carrier);
        }

        let velocity = self.mover.velocity;
        let was_on_ground = self.mover.ground.is_some();
        let ground_rule = if was_on_ground { GroundRule::FollowGround } else { GroundRule::Free };
        self.mover.velocity = Vec3::ZERO;
        self.travel_in_substeps(&bodies, substeps, Vec3::ZERO, ground_rule);

        // A pawn that has been swept off its ground leaves with that ground's velocity.
        let is_swept_off = was_on_ground && self.mover.ground.is_none();
        let gained = if is_swept_off { self.mover.velocity } else { Vec3::ZERO };
        self.mover.velocity = carrier.1.turn * velocity + gained;
    }

    /// Moves the pawn by `delta` in this tick, among the bodies that move in it too.
    pub(crate) fn travel_among_bodies(&mut self, delta: Vec3, ground_rule: GroundRule) {
        let mut bodies = MovingBodies::new();
        if !std::mem::replace(&mut self.bodies_have_moved, true)
            && let substeps @ 2.. = self.plan_substeps(delta.length(), &mut bodies)
        {
            return self.travel_in_substeps(&bodies, substeps, delta, ground_rule);
        }

        let seconds = self.seconds();
        let outcome = self.solver().travel(self.mover, delta, seconds, ground_rule);
        self.note(&outcome);
    }

    /// Fills `bodies` with those that the pawn may meet on a move of `distance` metres. Returns the number of substeps
    /// that they need.
    #[inline]
    fn plan_substeps(&self, distance: f32, bodies: &mut MovingBodies) -> u16 {
        let capsule = self.capsule();
        let radius = capsule.radius;
        if let Body::Moving(number) = self.first_ground {
            self.add_body(number, bodies);
        }
        self.level.moving_bodies(&capsule, distance + radius, &mut |number| {
            self.add_body(number, bodies)
        });
        if bodies.is_empty() {
            return 1;
        }

        // A body that carries or pushes the pawn a long way may bring it to others.
        let furthest = self.furthest_travel(bodies);
        if furthest > radius * BODY_STRIDE {
            let reach = distance + radius + furthest;
            self.level.moving_bodies(&capsule, reach, &mut |number| self.add_body(number, bodies));
        }

        let substeps =
            math::at_least(self.furthest_travel(bodies) / BODY_STRIDE, distance / PAWN_STRIDE)
                / radius;
        math::between(substeps.ceil(), 1.0, MAX_SUBSTEPS) as u16
    }

    /// Adds a body if it moves. One that is faster than any pawn has been put where it is, and passed no place between.
    fn add_body(&self, number: u32, bodies: &mut MovingBodies) {
        if let Some(motion) = self.level.motion(number)
            && self.travel_of(&motion) <= MoverDef::MAX_SPEED * motion.seconds
            && bodies.iter().all(|(known, _)| *known != number)
        {
            let _ = bodies.try_push((number, motion));
        }
    }

    /// The metres that a body moves, where the pawn is.
    fn travel_of(&self, motion: &BodyMotion) -> f32 {
        let [low, high] = self.capsule().axis().map(|end| motion.carries(end).length());
        math::at_least(low, high)
    }

    fn furthest_travel(&self, bodies: &MovingBodies) -> f32 {
        bodies.iter().map(|(_, motion)| self.travel_of(motion)).fold(0.0, math::at_least)
    }

    /// Moves the pawn by `delta` a little at a time, while `bodies` move as much of their own way.
    #[cold]
    fn travel_in_substeps(
        &mut self,
        bodies: &MovingBodies,
        substeps: u16,
        delta: Vec3,
        ground_rule: GroundRule,
    ) {
        let count = f32::from(substeps);
        let seconds = self.seconds() / count;
        let first_velocity = self.mover.velocity;
        let was_riding = self.carrier(self.level).is_some();
        for index in (0..substeps).map(f32::from) {
            let level = Substep {
                level: self.level,
                bodies,
                start: index / count,
                end: (index + 1.0) / count,
            };
            let mut solver = self.solver_in(&level);
            if (was_riding || self.moved.landed.is_some())
                && let Some(carrier) = self.carrier(&level)
            {
                self.carry(&level, carrier);
                solver = solver.passing_pawns();
            }

            // What a wall or a landing has done to the velocity holds for the rest of the move.
            let part = delta / count + (self.mover.velocity - first_velocity) * seconds;
            let outcome = solver.travel(self.mover, part, seconds, ground_rule);
            self.note(&outcome);
        }
    }

    /// A solver for a part of this tick. A body that has pinned the pawn in an earlier part pushes it no further.
    fn solver_in<'l>(&self, level: &'l dyn Collision) -> Solver<'l> {
        let solver = self.solver_for(level);
        let overshoots = |&body: &u32| self.level.motion(body).is_some();
        self.mover.crushing_bodies().filter(overshoots).fold(solver, Solver::passing)
    }

    /// Keeps what came of a move.
    #[inline]
    fn note(&mut self, outcome: &MoveResult) {
        self.moved.landed = outcome.landed.or(self.moved.landed);
        self.was_blocked |= outcome.blocked;
        for body in outcome.pinned_by.bodies() {
            self.mover.pin(body);
        }
    }

    /// Moves and turns the pawn as a body does.
    fn carry(&mut self, level: &dyn Collision, (number, motion): (u32, BodyMotion)) {
        let solver = self.solver_in(level).passing(number).passing_pawns();
        let mover = &mut *self.mover;
        let ground = mover.ground;
        let velocity = mover.velocity;
        let start = mover.position;
        solver.travel(mover, motion.carries(start), motion.seconds, GroundRule::Free);

        mover.velocity = motion.turn * velocity;
        mover.ground = ground;
        if let Some(ground) = &mut mover.ground {
            ground.point += mover.position - start;
        }
        mover.turn_with(motion.turn);
    }
}

impl Mover {
    /// Turns the pawn about its own up, as far as a body's turn does.
    fn turn_with(&mut self, turn: Quat) {
        let turned = |vector: Vec3| self.level(turn * vector).normalize_or(vector);
        let side = self.up.any_orthonormal_vector();
        let angle =
            math::angle_of([turned(side).dot(side), turned(side).dot(self.up.cross(side))].into());

        self.facing = self.facing.map(turned);
        if turn != Quat::IDENTITY {
            self.turned += if angle > 180.0 { angle - 360.0 } else { angle };
        }
    }

    /// Notes that a body has the pawn pinned.
    pub(crate) fn pin(&mut self, body: u32) {
        if self.crushed_by.is_none() {
            self.crushed_by = Some(body);
        } else if self.crushing_bodies().all(|known| known != body) {
            let _ = self.also_crushed_by.try_push(body);
        }
    }
}
