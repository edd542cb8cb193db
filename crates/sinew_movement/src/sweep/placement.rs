//! From a place that a capsule was put, to the nearest where it can be.

use arrayvec::ArrayVec;
use sinew_core::collision::{Body, Contact};
use sinew_core::{Vec3, math};

use super::Solver;
use super::contacts::{Contacts, MAX_CONTACTS, is_edge};
use super::planes::{Plane, Planes, nearest};
use super::support::Support;

/// How far a first gathering looks, in metres.
const NEAR: f32 = 0.02;
/// The most times that contacts are gathered for one place.
const MAX_PASSES: usize = 12;
/// The most times that a place which is free already is improved.
const MAX_POLISHES: usize = 3;

/// A place that has been checked. It is large, so it is written where its caller keeps it.
#[derive(Default)]
pub(super) struct Placement {
    pub feet: Vec3,
    pub support: Option<Support>,
    /// What the capsule touches there, as limits on its velocity.
    pub limits: Planes,
    /// Of the faces that the capsule touches and cannot stand on, ceilings aside, the normal of the one that pushed most.
    pub wall: Option<Vec3>,
    /// Whether the capsule touches anything beneath it.
    pub touches_below: bool,
}

/// Why a capsule cannot be put at a place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PlacementError {
    NoGround,
    NoRoom,
}

/// How far a capsule may be taken from where it was put, in metres.
#[derive(Clone, Copy)]
pub(super) struct PushLimits {
    /// The length of the move that put the capsule there.
    pub moved: f32,
    /// How far the capsule may be pushed.
    pub push: f32,
    /// How far the capsule may drop to the ground.
    pub drop: f32,
}

impl PushLimits {
    /// The place before the move was free, so the way out is no longer than the move.
    pub(super) fn of_move(moved: f32, drop: f32) -> Self {
        Self { moved, push: moved + NEAR, drop }
    }

    /// What has moved into the capsule may push it further. A body's push stays short enough to cross no wall.
    fn allow_for(&mut self, touching: &Contacts, radius: f32) {
        if let Some(deepest) = touching.iter().find(|contact| contact.body != Body::Fixed) {
            let most = if matches!(deepest.body, Body::Pawn(_)) { 0.5 } else { 0.75 * radius };
            self.push += math::between(-3.0 * deepest.distance, 0.0, most);
        }
    }
}

type Steep<'t> = ArrayVec<&'t Contact, MAX_CONTACTS>;

impl Solver<'_> {
    /// Stands the capsule on the ground near `target`. Ground and steps move it up and down, and all else sideways.
    pub(super) fn stand(
        &self,
        target: Vec3,
        mut push_limits: PushLimits,
        best: &mut Placement,
    ) -> Result<(), PlacementError> {
        let mut feet = target;
        let mut reach = NEAR;
        let mut touching = Contacts::new();
        let mut has_best = false;
        let mut miss = PlacementError::NoRoom;
        let mut polishes = 0;

        for pass in 0..MAX_PASSES {
            self.gather(feet, reach, &mut touching);
            if pass == 0 {
                push_limits.allow_for(&touching, self.radius);
            }

            let mut walls = Steep::new();
            let support = self.find_support(feet, &touching, push_limits.moved > 0.0, &mut walls);
            let below = push_limits.drop + (feet - target).dot(self.up);
            let Some(support) = support.filter(|support| support.clearance <= below) else {
                if reach >= below {
                    miss = PlacementError::NoGround;
                    break;
                }

                reach = below;
                continue;
            };

            let deepest = walls.first().map_or(0.0, |wall| wall.distance);
            let back = self.level_part(target - feet);
            let push = if support.clearance == 0.0 && deepest >= -self.slop {
                let push =
                    self.improve(pass == 0 && push_limits.moved > 0.0, deepest, back, || {
                        self.push_off(&touching, &walls, &support, back)
                    });

                // Only a drop may use all the leeway. Any other move that ends further back than it began would shake.
                let dropped = (target - feet).dot(self.up)
                    > 2.0 * push_limits.moved * self.steepest() + self.slop;
                let sound = dropped || back.length() <= push_limits.push - NEAR + 2.0 * self.slop;
                if sound {
                    self.describe(best, feet, -back, Some(support), &walls);
                    has_best = true;
                }

                let Some(push) = push.filter(|_| polishes < MAX_POLISHES) else { break };
                polishes += 1;
                push
            } else if let Some(push) = self.push_off(&touching, &walls, &support, Vec3::ZERO) {
                push
            } else {
                miss = if support.clearance > NEAR {
                    PlacementError::NoGround
                } else {
                    PlacementError::NoRoom
                };
                break;
            };

            feet += push + self.up * (support.gradient.dot(push) - support.clearance);
            let rise = (feet - target).dot(self.up);
            if self.level_part(feet - target).length() > push_limits.push
                || rise > self.step_height + push_limits.push * (1.0 + self.steepest())
            {
                miss = if rise < -self.slop {
                    PlacementError::NoGround
                } else {
                    PlacementError::NoRoom
                };
                break;
            }

            reach = NEAR;
        }

        if has_best { Ok(()) } else { Err(miss) }
    }

    /// A push from a place that is good to one that is better, if there is one. `back` leads to where the capsule was put.
    ///
    /// A move is held to walls exactly, or it would creep into the slop and be put back. And the planes
    /// of two edges push too far, which would leave it short of both.
    fn improve(
        &self,
        has_just_moved: bool,
        deepest: f32,
        back: Vec3,
        solve: impl Fn() -> Option<Vec3>,
    ) -> Option<Vec3> {
        if has_just_moved && deepest < -1e-6 {
            solve()
        } else if back.length_squared() > 4.0 * self.slop * self.slop {
            solve().filter(|push| push.length() > 2.0 * self.slop)
        } else {
            None
        }
    }

    /// Finds what holds the capsule up, and puts all that cannot in `walls`.
    fn find_support<'t>(
        &self,
        feet: Vec3,
        touching: &'t Contacts,
        moving: bool,
        walls: &mut Steep<'t>,
    ) -> Option<Support> {
        let mut support = self.grounds(touching).min_by(|a, b| a.clearance.total_cmp(&b.clearance));
        let clearance =
            |support: Option<Support>| support.map_or(f32::MAX, |support| support.clearance);

        for contact in touching.iter().filter(|contact| !self.is_walkable(contact.normal)) {
            let in_the_way = contact.distance < if moving { self.slop } else { -self.slop }
                || self.clearance(contact).is_some_and(|drop| drop < clearance(support));
            match in_the_way.then(|| self.step(feet, contact)).flatten() {
                Some(step) if step.clearance < clearance(support) => support = Some(step),
                Some(_) => {}
                None => walls.push(contact),
            }
        }

        if walls.len() < 2 || clearance(support) <= 0.0 {
            return support;
        }

        self.wedge(&walls[..walls.len().min(6)])
            .filter(|wedge| wedge.clearance < clearance(support))
            .or(support)
    }

    /// A wall as something that follows the support meets it: a level unit normal, and how much a move along that opens the gap.
    fn across(&self, wall: &Contact, support: &Support) -> Option<(Vec3, f32)> {
        let way = self.level_part(wall.normal) + support.gradient * wall.normal.dot(self.up);
        Some(way.length()).filter(|length| *length > 0.02).map(|length| (way / length, length))
    }

    /// The level move nearest to `wanted` that clears the walls, once the capsule is on its support.
    fn push_off(
        &self,
        touching: &Contacts,
        walls: &[&Contact],
        support: &Support,
        wanted: Vec3,
    ) -> Option<Vec3> {
        let mut planes = Planes::new();
        // The plane of an edge says nothing of a drop past it. The next pass sees where that ends.
        for wall in walls
            .iter()
            .filter(|wall| support.clearance <= 0.0 || wall.distance < 0.0 || !is_edge(wall))
        {
            for support in [*support].into_iter().chain(self.grounds_under(wall, touching)) {
                let lack = support.clearance * wall.normal.dot(self.up) - wall.distance;
                match self.across(wall, &support) {
                    Some((normal, rate)) => {
                        let _ = planes.try_push(Plane { normal, offset: lack / rate });
                    }
                    None if lack > self.slop => return None,
                    None => {}
                }
            }
        }

        nearest(&planes, wanted, 1e-6).or_else(|| nearest(&planes, wanted, self.slop / 2.0))
    }

    /// If `wall` overhangs, each ground that could lift the capsule into it.
    fn grounds_under<'t>(
        &'t self,
        wall: &Contact,
        touching: &'t [Contact],
    ) -> impl Iterator<Item = Support> {
        let touching = if wall.normal.dot(self.up) < -0.05 { touching } else { &[] };
        self.grounds(touching).take(4)
    }

    /// Frees the capsule near `target`, in any direction. A steep face lifts it by at most `lift`, if there is another way.
    pub(super) fn float(
        &self,
        target: Vec3,
        mut push_limits: PushLimits,
        lift: Option<f32>,
        best: &mut Placement,
    ) -> Result<(), PlacementError> {
        let mut feet = target;
        let mut touching = Contacts::new();
        let mut outcome = Err(PlacementError::NoRoom);
        let mut polishes = 0;

        for pass in 0..MAX_PASSES {
            self.gather(feet, NEAR, &mut touching);
            let deepest = touching.first().map_or(0.0, |contact| contact.distance);
            let back = target - feet;
            let room = lift.map(|lift| lift + back.dot(self.up));

            let push = if deepest >= -self.slop {
                // Ground that a jump skims does not turn it aside.
                let limiting = touching
                    .iter()
                    .filter(|contact| lift.is_none() || !self.is_walkable(contact.normal));
                self.describe(best, feet, -back, None, &limiting.collect::<Steep<'_>>());
                best.touches_below =
                    touching.iter().any(|contact| self.clearance(contact) == Some(0.0));
                outcome = Ok(());

                let push =
                    self.improve(pass == 0 && push_limits.moved > 0.0, deepest, back, || {
                        self.push_out(&touching, back, room)
                    });
                let Some(push) = push.filter(|_| polishes < MAX_POLISHES) else { break };
                polishes += 1;
                push
            } else {
                let Some(push) = self.push_out(&touching, Vec3::ZERO, room) else { break };
                push
            };

            if pass == 0 {
                push_limits.allow_for(&touching, self.radius);
            }

            feet += push;
            if feet.distance(target) > push_limits.push {
                break;
            }
        }

        outcome
    }

    /// The move nearest to `wanted` that clears every contact.
    fn push_out(&self, touching: &Contacts, wanted: Vec3, lift: Option<f32>) -> Option<Vec3> {
        let mut planes: Planes = touching
            .iter()
            .map(|contact| Plane { normal: contact.normal, offset: -contact.distance })
            .collect();

        let push =
            nearest(&planes, wanted, 1e-6).or_else(|| nearest(&planes, wanted, self.slop / 2.0))?;

        let on_ground = touching
            .iter()
            .any(|contact| contact.distance < 0.0 && self.is_walkable(contact.normal));
        let Some(lift) = lift.filter(|lift| push.dot(self.up) > *lift && !on_ground) else {
            return Some(push);
        };

        planes.push(Plane { normal: -self.up, offset: -lift });
        nearest(&planes, wanted, 1e-6).filter(|level| level.length() < self.radius).or(Some(push))
    }

    /// Writes a place that has been checked into `rest`. `pushed` is how the capsule was moved to get there.
    #[inline]
    fn describe(
        &self,
        rest: &mut Placement,
        feet: Vec3,
        pushed: Vec3,
        support: Option<Support>,
        walls: &[&Contact],
    ) {
        rest.feet = feet;
        rest.support = support;
        rest.limits.clear();
        rest.wall = None;
        rest.touches_below = false;

        for wall in walls.iter().filter(|wall| wall.distance <= self.slop) {
            let (way, ground_velocity) = match &support {
                Some(support) => {
                    (self.across(wall, support).map(|(normal, _)| normal), support.velocity)
                }
                None => (Some(wall.normal), Vec3::ZERO),
            };

            // What draws away can be followed.
            rest.limits.extend(way.map(|normal| Plane {
                normal,
                offset: math::at_most((wall.velocity - ground_velocity).dot(normal), 0.0),
            }));

            let upright = !self.is_walkable(wall.normal) && wall.normal.dot(self.up) > -0.5;
            let solid = !is_edge(wall) && !matches!(wall.body, Body::Pawn(_));
            if upright
                && solid
                && rest.wall.is_none_or(|other| wall.normal.dot(pushed) > other.dot(pushed))
            {
                rest.wall = Some(wall.normal);
            }
        }
    }
}
