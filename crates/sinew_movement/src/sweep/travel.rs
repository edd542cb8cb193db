//! One move, piece by piece.

use sinew_core::collision::Body;
use sinew_core::{Vec3, math};

use super::Solver;
use super::planes::{Plane, Planes, nearest};
use super::rest::{Leeway, Miss, Rest};
use crate::Mover;

/// How many pieces may fail before the rest of a move is given up. Each halves the next.
const MAX_FAILURES: u32 = 5;
const MAX_PIECES: u32 = 1024;

/// How a move meets the ground.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gait {
    /// It follows the ground, falls off it and lands on it.
    Afoot,
    /// As `Afoot`, but a drop stops it.
    Wary,
    /// Ground is one more thing to slide along.
    Free,
}

/// What came of a move.
#[derive(Default)]
pub(crate) struct Journey {
    /// The speed at which it met the ground.
    pub landed: Option<f32>,
    pub crushed_by: Option<u32>,
}

impl Solver<'_> {
    /// Moves by `delta`, which takes `seconds`. The velocity loses what it spends against the level.
    pub(crate) fn travel(
        mut self,
        mover: &mut Mover,
        delta: Vec3,
        seconds: f32,
        gait: Gait,
    ) -> Journey {
        let start = mover.position;
        let mut journey = Journey::default();
        let mut left = self.unlocked(delta);
        let mut longest = self.radius / 2.0;
        let mut failures = 0;
        let mut blocked = false;

        mover.velocity = self.unlocked(mover.velocity);
        mover.ground = mover.ground.filter(|_| gait != Gait::Free);
        for _ in 0..MAX_PIECES {
            if mover.ground.is_some() {
                left = self.level_part(left);
            }

            let length = left.length();
            let piece = if length > longest { left / (length / longest).ceil() } else { left };
            match self.try_piece(mover, piece, gait) {
                Ok(rest) => {
                    left -= piece;
                    if !rest.limits.is_empty() {
                        left = self.limit(left, &rest.limits, seconds, gait);
                        blocked = true;
                    }

                    self.arrive(mover, &rest, gait, &mut journey);
                    if left.length_squared() < 1e-12 {
                        break;
                    }
                }
                Err(_) if failures == MAX_FAILURES => {
                    self.give_up(mover, left, gait, &mut journey);
                    blocked = true;
                    break;
                }
                Err(miss) => {
                    failures += 1;
                    let edge = mover
                        .ground
                        .filter(|_| miss == Miss::NoGround)
                        .and_then(|ground| self.brink(mover.position, ground.point));

                    if let Some(edge) = edge.filter(|edge| edge.normal.dot(left) < -1e-3 * length) {
                        left = self.limit(left, &[edge], 0.0, gait);
                        mover.velocity = self.limit(mover.velocity, &[edge], 0.0, gait);
                    } else if failures > 1 || !self.free_up(mover) {
                        longest = math::at_least(piece.length() / 2.0, 1e-4);
                    }
                }
            }
        }

        // Pushing at a wall must not shake it by rounding errors.
        if blocked
            && mover.ground.is_some()
            && journey.landed.is_none()
            && mover.position.distance(start) < self.slop / 2.0
            && self.is_free(start)
        {
            mover.position = start;
        }

        mover.position =
            mover.position.clamp(Vec3::splat(-math::WORLD_LIMIT), Vec3::splat(math::WORLD_LIMIT));
        if let Some((Body::Moving(body), slack)) = self.excuse.body {
            journey.crushed_by = Some(body).filter(|_| slack < self.height);
        }
        journey
    }

    fn try_piece(&self, mover: &Mover, piece: Vec3, gait: Gait) -> Result<Rest, Miss> {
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

            match self.stand(target + self.up * climb, Leeway::of_move(length, drop)) {
                Err(Miss::NoGround) if gait != Gait::Wary || length == 0.0 => {
                    target += self.up * math::at_least(climb, 0.0)
                }
                result => return result,
            }
        }

        let leeway = Leeway::of_move(target.distance(mover.position), 0.0);
        let aloft =
            self.float(target, leeway, (gait != Gait::Free).then_some(math::at_least(-rise, 0.0)));
        if gait == Gait::Free || aloft.as_ref().is_ok_and(|rest| !rest.touches_below) {
            return aloft;
        }

        // Ground that is landed on pushes straight up, so nothing skids down it.
        let lands = |feet: Vec3| {
            let rest = self.stand(feet, Leeway { drop: 2.0 * self.slop, ..leeway }).ok()?;
            let closing = rest.support?.velocity.dot(self.up) >= mover.velocity.dot(self.up);
            (closing || mover.ground.is_some()).then_some(rest)
        };

        lands(target).or_else(|| lands(aloft.as_ref().ok()?.feet)).map_or(aloft, Ok)
    }

    fn arrive(&self, mover: &mut Mover, rest: &Rest, gait: Gait, journey: &mut Journey) {
        match (mover.ground, rest.support) {
            (None, Some(support)) => {
                let relative = mover.velocity - support.velocity;
                journey.landed = Some(-relative.dot(self.up) + 0.0);
                mover.velocity = self.level_part(relative);
            }
            (Some(_), None) => self.leave_ground(mover),
            _ => {}
        }

        mover.position = rest.feet;
        mover.wall = rest.wall;
        mover.ground = rest.support.map(|support| support.ground);

        if !rest.limits.is_empty() {
            let slide = self.limit(mover.velocity, &rest.limits, 1.0, gait);
            // Turned back on itself, it would swing from side to side of a corner.
            let turned_back = rest.support.is_some()
                && slide.dot(mover.wish) < 0.0
                && mover.velocity.dot(mover.wish) > 0.0;
            mover.velocity = if turned_back { Vec3::ZERO } else { slide };
        }
    }

    /// Takes it off the ground, with the ground's own velocity.
    pub(crate) fn leave_ground(&self, mover: &mut Mover) {
        if let Some(Body::Moving(body)) = mover.ground.take().map(|ground| ground.body) {
            mover.velocity += self
                .level
                .motion(body)
                .map_or(Vec3::ZERO, |motion| motion.velocity_at(mover.position));
        }
    }

    /// The nearest to a velocity, or to a move of so many seconds, that the limits allow. Afoot, they give no height.
    fn limit(&self, wanted: Vec3, limits: &[Plane], seconds: f32, gait: Gait) -> Vec3 {
        let mut planes: Planes =
            limits.iter().map(|plane| Plane { offset: plane.offset * seconds, ..*plane }).collect();
        if gait != Gait::Free {
            planes.push(Plane {
                normal: -self.up,
                offset: -math::at_least(wanted.dot(self.up), 0.0),
            });
        }

        let allowed = nearest(&planes, wanted, 1e-5 * wanted.length()).unwrap_or(Vec3::ZERO);
        if allowed.length_squared() < 1e-8 * wanted.length_squared() { Vec3::ZERO } else { allowed }
    }

    /// For a capsule that leans over an edge, a wall along that edge.
    fn brink(&self, feet: Vec3, edge: Vec3) -> Option<Plane> {
        let inward = Some(self.level_part(edge - feet))
            .filter(|inward| inward.length() > self.radius / 10.0)?;
        Some(Plane { normal: inward.normalize(), offset: 0.0 })
    }

    /// Gets it out of whatever it is in. False if it was in nothing.
    fn free_up(&mut self, mover: &mut Mover) -> bool {
        let was = mover.position;
        let free = self.escape(mover.position);
        mover.position = free;
        for ground in mover.ground.iter_mut() {
            ground.point += free - was;
        }
        free != was || self.excuse.body.is_some() || self.excuse.pawns > 0.0
    }

    /// Drops the level part of a move that cannot be made, and then the rest if it must.
    fn give_up(&self, mover: &mut Mover, left: Vec3, gait: Gait, journey: &mut Journey) {
        mover.velocity -= self.level_part(mover.velocity);
        let rise = math::between(left.dot(self.up), -self.radius / 2.0, self.radius / 2.0);
        let rest = self.try_piece(mover, self.up * rise, gait).or_else(|_| {
            mover.velocity = Vec3::ZERO;
            self.stand(mover.position, Leeway::of_move(0.0, 0.02))
                .and_then(|rest| if gait == Gait::Free { Err(Miss::NoRoom) } else { Ok(rest) })
        });

        if let Ok(rest) = rest {
            self.arrive(mover, &rest, gait, journey);
        }
    }

    /// Puts it on ground that is within `drop` below. False if there is none, or it is leaving that ground.
    pub(crate) fn settle(&self, mover: &mut Mover, drop: f32) -> bool {
        let stays = |rest: &Rest| {
            rest.support.is_some_and(|support| mover.velocity.dot(support.ground.normal) <= 1.0)
        };
        let rest = self.stand(mover.position, Leeway::of_move(0.0, drop)).ok().filter(stays);
        rest.inspect(|rest| self.arrive(mover, rest, Gait::Afoot, &mut Journey::default()))
            .is_some()
    }
}
