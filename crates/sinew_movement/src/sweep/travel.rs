//! One move, piece by piece.

use super::overlap::BodyDepths;
use sinew_core::collision::Body;
use sinew_core::{Vec3, math};

use super::Solver;
use super::placement::{Placement, PlacementError, PushLimits};
use super::planes::{Plane, Planes, nearest};
use crate::Mover;

/// How many pieces may fail before the rest of a move is given up. Each halves the next.
const MAX_FAILURES: u32 = 5;
/// The most pieces that one move is cut into.
const MAX_PIECES: u32 = 1024;

/// How a move meets the ground.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum GroundRule {
    /// The capsule follows the ground, falls off it and lands on it.
    FollowGround,
    /// The capsule follows the ground, but a drop stops it.
    StopAtLedges,
    /// Ground is one more thing to slide along.
    Free,
}

/// What came of a move.
#[derive(Default)]
pub(crate) struct MoveResult {
    /// The speed at which the capsule met the ground.
    pub landed: Option<f32>,
    /// Whether the level stopped or turned any of the move.
    pub blocked: bool,
    /// The moving bodies that have the capsule pinned.
    pub pinned_by: BodyDepths,
}

impl Solver<'_> {
    /// Moves by `delta`, which takes `seconds`. The velocity loses what it spends against the level.
    #[inline]
    pub(crate) fn travel(
        mut self,
        mover: &mut Mover,
        delta: Vec3,
        seconds: f32,
        ground_rule: GroundRule,
    ) -> MoveResult {
        let start = mover.position;
        let mut outcome = MoveResult::default();
        let mut left = self.unlocked(delta);
        let mut longest = self.radius / 2.0;
        let mut failures = 0;
        let mut blocked = false;
        let mut rest = Placement::default();

        mover.velocity = self.unlocked(mover.velocity);
        mover.ground = mover.ground.filter(|_| ground_rule != GroundRule::Free);

        for _ in 0..MAX_PIECES {
            if mover.ground.is_some() {
                left = self.level_part(left);
            }

            let length = left.length();
            let piece = if length > longest { left / (length / longest).ceil() } else { left };
            match self.try_piece(mover, piece, ground_rule, &mut rest) {
                Ok(()) => {
                    left -= piece;
                    if !rest.limits.is_empty() {
                        left = self.limit(left, &rest.limits, seconds, ground_rule);
                        blocked = true;
                    }

                    self.arrive(mover, &rest, ground_rule, &mut outcome);
                    if left.length_squared() < 1e-12 {
                        break;
                    }
                }
                Err(_) if failures == MAX_FAILURES => {
                    self.give_up(mover, left, ground_rule, &mut outcome);
                    blocked = true;
                    break;
                }
                Err(miss) => {
                    failures += 1;
                    let edge = mover
                        .ground
                        .filter(|_| miss == PlacementError::NoGround)
                        .and_then(|ground| self.ledge_wall(mover.position, ground.point));

                    if let Some(edge) = edge.filter(|edge| edge.normal.dot(left) < -1e-3 * length) {
                        left = self.limit(left, &[edge], 0.0, ground_rule);
                        mover.velocity = self.limit(mover.velocity, &[edge], 0.0, ground_rule);
                    } else if failures > 1 || !self.depenetrate(mover) {
                        longest = math::at_least(piece.length() / 2.0, 1e-4);
                    }
                }
            }
        }

        // Pushing at a wall must not shake the capsule by rounding errors.
        if blocked
            && mover.ground.is_some()
            && outcome.landed.is_none()
            && mover.position.distance(start) < self.slop / 2.0
            && self.is_free(start)
        {
            mover.position = start;
        }

        mover.position =
            mover.position.clamp(Vec3::splat(-math::WORLD_LIMIT), Vec3::splat(math::WORLD_LIMIT));
        outcome.blocked = blocked || failures > 0;
        outcome.pinned_by = self.allowed_overlap.bodies;
        outcome
    }

    /// Finds where one piece of a move ends: on the ground if it can, and otherwise in the air.
    fn try_piece(
        &self,
        mover: &Mover,
        piece: Vec3,
        ground_rule: GroundRule,
        rest: &mut Placement,
    ) -> Result<(), PlacementError> {
        let length = piece.length();
        let rise = piece.dot(self.up);
        let mut target = mover.position + piece;

        if let Some(ground) = mover.ground {
            let climb = self.gradient(ground.normal).dot(piece);
            let sunk = math::at_least((ground.point - mover.position).dot(self.up), 0.0);
            let drop = math::at_least(
                self.step_height - sunk + 0.01,
                2.0 * length * self.steepest() + 0.02,
            );

            match self.stand(target + self.up * climb, PushLimits::of_move(length, drop), rest) {
                Err(PlacementError::NoGround)
                    if ground_rule != GroundRule::StopAtLedges || length == 0.0 =>
                {
                    target += self.up * math::at_least(climb, 0.0)
                }
                result => return result,
            }
        }

        let push_limits = PushLimits::of_move(target.distance(mover.position), 0.0);
        let lift = (ground_rule != GroundRule::Free).then_some(math::at_least(-rise, 0.0));
        let airborne = self.float(target, push_limits, lift, rest);
        if ground_rule == GroundRule::Free || (airborne.is_ok() && !rest.touches_below) {
            return airborne;
        }

        // Ground that is landed on pushes straight up, so nothing skids down it.
        let lands = |feet: Vec3| {
            let mut landing = Placement::default();
            let push_limits = PushLimits { drop: 2.0 * self.slop, ..push_limits };
            self.stand(feet, push_limits, &mut landing).ok()?;

            let closing = landing.support?.velocity.dot(self.up) >= mover.velocity.dot(self.up);
            (closing || mover.ground.is_some()).then_some(landing)
        };

        let Some(landing) = lands(target).or_else(|| airborne.ok().and_then(|()| lands(rest.feet)))
        else {
            return airborne;
        };
        *rest = landing;
        Ok(())
    }

    /// Puts the mover at a checked place, and takes from its velocity what the level stops.
    fn arrive(
        &self,
        mover: &mut Mover,
        rest: &Placement,
        ground_rule: GroundRule,
        outcome: &mut MoveResult,
    ) {
        match (mover.ground, rest.support) {
            (None, Some(support)) => {
                let relative = mover.velocity - support.velocity;
                outcome.landed = Some(-relative.dot(self.up) + 0.0);
                mover.velocity = self.level_part(relative);
            }
            (Some(_), None) => self.leave_ground(mover),
            _ => {}
        }

        mover.position = rest.feet;
        mover.wall = rest.wall;
        mover.ground = rest.support.map(|support| support.ground);

        if !rest.limits.is_empty() {
            let slide = self.limit(mover.velocity, &rest.limits, 1.0, ground_rule);
            // A velocity that is turned back on itself would swing from side to side of a corner.
            let turned_back = rest.support.is_some()
                && slide.dot(mover.wish) < 0.0
                && mover.velocity.dot(mover.wish) > 0.0;
            mover.velocity = if turned_back { Vec3::ZERO } else { slide };
        }
    }

    /// Takes the mover off the ground, with the ground's own velocity.
    pub(crate) fn leave_ground(&self, mover: &mut Mover) {
        if let Some(Body::Moving(body)) = mover.ground.take().map(|ground| ground.body) {
            mover.velocity += self
                .level
                .motion(body)
                .map_or(Vec3::ZERO, |motion| motion.velocity_at(mover.position));
        }
    }

    /// The nearest to a velocity, or to a move of `seconds`, that the limits allow. Unless the move is free, they give no height.
    fn limit(&self, wanted: Vec3, limits: &[Plane], seconds: f32, ground_rule: GroundRule) -> Vec3 {
        let mut planes: Planes =
            limits.iter().map(|plane| Plane { offset: plane.offset * seconds, ..*plane }).collect();
        if ground_rule != GroundRule::Free {
            planes.push(Plane {
                normal: -self.up,
                offset: -math::at_least(wanted.dot(self.up), 0.0),
            });
        }

        let allowed = nearest(&planes, wanted, 1e-5 * wanted.length()).unwrap_or(Vec3::ZERO);
        if allowed.length_squared() < 1e-8 * wanted.length_squared() { Vec3::ZERO } else { allowed }
    }

    /// For a capsule that leans over an edge, a wall along that edge.
    fn ledge_wall(&self, feet: Vec3, edge: Vec3) -> Option<Plane> {
        let inward = Some(self.level_part(edge - feet))
            .filter(|inward| inward.length() > self.radius / 10.0)?;
        Some(Plane { normal: inward.normalize(), offset: 0.0 })
    }

    /// Gets the mover out of whatever it is in. Returns false if it was in nothing.
    fn depenetrate(&mut self, mover: &mut Mover) -> bool {
        let was = mover.position;
        let free = self.escape(mover.position);
        mover.position = free;
        if let Some(ground) = &mut mover.ground {
            ground.point += free - was;
        }
        free != was || self.allowed_overlap.is_any()
    }

    /// Drops the level part of a move that cannot be made, and then the rest if it must.
    fn give_up(
        &self,
        mover: &mut Mover,
        left: Vec3,
        ground_rule: GroundRule,
        outcome: &mut MoveResult,
    ) {
        mover.velocity -= self.level_part(mover.velocity);
        let rise = math::between(left.dot(self.up), -self.radius / 2.0, self.radius / 2.0);
        let mut rest = Placement::default();

        if self.try_piece(mover, self.up * rise, ground_rule, &mut rest).is_err() {
            mover.velocity = Vec3::ZERO;
            let stands = ground_rule != GroundRule::Free
                && self.stand(mover.position, PushLimits::of_move(0.0, 0.02), &mut rest).is_ok();
            if !stands {
                return;
            }
        }

        self.arrive(mover, &rest, ground_rule, outcome);
    }

    /// Puts the mover on ground that is within `drop` below. Returns false if there is none, or it is leaving that ground.
    pub(crate) fn settle(&self, mover: &mut Mover, drop: f32) -> bool {
        let mut rest = Placement::default();
        let stays = self.stand(mover.position, PushLimits::of_move(0.0, drop), &mut rest).is_ok()
            && rest.support.is_some_and(|support| mover.velocity.dot(support.ground.normal) <= 1.0);

        if stays {
            self.arrive(mover, &rest, GroundRule::FollowGround, &mut MoveResult::default());
        }
        stays
    }
}
