//! Getting out of an overlap: after a spawn or a teleport, or when something has moved in.

use super::overlap::AllowedOverlap;
use super::overlap::{BodyDepths, IGNORED};
use sinew_core::collision::{Body, Contact};
use sinew_core::{Vec3, math};

use super::contacts::Contacts;
use super::placement::{Placement, PushLimits};
use super::{SKIN, Solver};

/// The most places that are looked at on the way to a free one.
const MAX_WAY_SAMPLES: f32 = 64.0;

impl Solver<'_> {
    /// Whether nothing reaches into the capsule.
    pub(crate) fn is_free(&self, feet: Vec3) -> bool {
        self.deepest(feet, |_| true).is_none_or(|(_, depth)| depth <= SKIN)
    }

    /// The body that reaches furthest into the capsule's skin, and how far.
    fn deepest(&self, feet: Vec3, counts: impl Fn(Body) -> bool) -> Option<(Body, f32)> {
        let mut touching = Contacts::new();
        self.gather(feet, 0.0, &mut touching);

        let deepest = touching
            .iter()
            .find(|contact| contact.distance < -self.slop && counts(contact.body))?;
        Some((deepest.body, -deepest.distance))
    }

    /// The nearest free place, if the contacts show the way to one.
    pub(crate) fn nudge(&self, feet: Vec3, push: f32) -> Option<Vec3> {
        let mut rest = Placement::default();
        self.float(feet, PushLimits { moved: 0.0, push, drop: 0.0 }, None, &mut rest).ok()?;
        Some(rest.feet)
    }

    /// Leaves a body out of every query.
    pub(crate) fn passing(mut self, body: u32) -> Self {
        self.allowed_overlap.bodies.set(body, IGNORED);
        self
    }

    /// Leaves the pawns out of every query. Those who share a platform are seen where it leaves them, not on the way.
    pub(crate) fn passing_pawns(mut self) -> Self {
        self.allowed_overlap.pawns = IGNORED;
        self
    }

    /// A place for a capsule that may not be free at `feet`. If there is none near, it may overlap other pawns and
    /// then moving bodies, so that it is never pushed into the fixed level, or through anything.
    pub(super) fn escape(&mut self, feet: Vec3) -> Vec3 {
        let Some((_, depth)) = self.deepest(feet, |_| true) else { return feet };
        let is_in_level = self.depth_in(feet, Body::Fixed) > SKIN;
        let can_get_to =
            |solver: &Self, free: &Vec3| is_in_level || solver.is_open_between(feet, *free);
        let furthest =
            if self.was_pinned { math::at_most(3.0 * depth, self.radius) } else { 3.0 * depth };
        if let Some(free) = self.nudge(feet, furthest).filter(|free| can_get_to(self, free)) {
            return free;
        }

        let reach = match self.deepest(feet, |body| !matches!(body, Body::Pawn(_))) {
            Some((_, depth)) if depth <= SKIN => self.radius / 10.0,
            Some((Body::Fixed, _)) => self.height,
            _ => self.radius,
        };
        let mut alone = self.passing_pawns();
        let free = alone.nudge(feet, reach).or_else(|| alone.yield_to_bodies(feet));
        let free = match free {
            Some(free) => free,
            None if is_in_level => alone.search(feet).unwrap_or(feet),
            None => alone.squeeze(feet),
        };
        self.allowed_overlap =
            AllowedOverlap { pawns: self.allowed_overlap.pawns, ..alone.allowed_overlap };

        let free = alone.nudge(free + self.push_of_pawns(free), self.radius / 2.0).unwrap_or(free);
        self.allowed_overlap.pawns += self
            .deepest(free, |body| matches!(body, Body::Pawn(_)))
            .map_or(0.0, |(_, depth)| depth);
        free
    }

    /// How far a body reaches into the capsule's skin, whatever overlap is allowed.
    fn depth_in(&self, feet: Vec3, body: Body) -> f32 {
        let mut depth = 0.0;
        self.level.contacts(&self.capsule_at(feet), SKIN, &mut |contact| {
            if contact.body == body {
                depth = math::at_least(depth, SKIN - contact.distance);
            }
        });
        depth
    }

    /// Whether the capsule can go straight from one place to another, and cross nothing but what it starts deep in.
    fn is_open_between(&self, from: Vec3, to: Vec3) -> bool {
        // A face that the capsule's axis crosses is this deep in it at one of the samples, at least.
        let crossing_depth = 0.7 * self.radius;
        let samples =
            math::at_most((from.distance(to) / (self.radius / 2.0)).ceil(), MAX_WAY_SAMPLES);
        let starts_deep_in = |body| self.depth_in(from, body) > self.radius / 2.0;

        (1..samples as u8).all(|sample| {
            let feet = from.lerp(to, f32::from(sample) / samples);
            let deepest =
                self.deepest(feet, |body| !matches!(body, Body::Pawn(_)) && !starts_deep_in(body));
            deepest.is_none_or(|(_, depth)| depth < crossing_depth)
        })
    }

    /// The way to give to pawns that cannot all be cleared: half the sum of their pushes.
    fn push_of_pawns(&self, feet: Vec3) -> Vec3 {
        let mut touching = Contacts::new();
        self.gather(feet, 0.0, &mut touching);

        let pushes = touching
            .iter()
            .filter(|contact| matches!(contact.body, Body::Pawn(_)))
            .map(|contact| contact.normal * -contact.distance);
        (self.level_part(pushes.sum()) / 2.0).clamp_length_max(self.radius / 2.0)
    }

    /// How much further than is allowed each moving body reaches into the capsule's skin.
    fn overlapping_bodies(&self, feet: Vec3) -> BodyDepths {
        let mut depths = BodyDepths::default();
        self.level.contacts(&self.capsule_at(feet), SKIN, &mut |contact| {
            if let Some(Contact { body: Body::Moving(body), distance, .. }) = self.adjust(contact)
                && -distance > math::at_least(depths.of(body), self.slop)
            {
                depths.set(body, -distance);
            }
        });
        depths
    }

    /// This solver, with a fraction of each of these overlaps allowed as well.
    fn allowing(mut self, overlaps: &BodyDepths, fraction: f32) -> Self {
        let allowed = &mut self.allowed_overlap.bodies;
        for &(body, depth) in overlaps.all() {
            allowed.set(body, allowed.of(body) + depth * fraction);
        }
        self
    }

    /// Gives way to the moving bodies as far as the capsule can, and allows the rest of their overlaps.
    fn yield_to_bodies(&mut self, feet: Vec3) -> Option<Vec3> {
        let overlaps =
            Some(self.overlapping_bodies(feet)).filter(|overlaps| !overlaps.all().is_empty())?;
        for fraction in [0.25, 0.5, 1.0] {
            let trial = self.allowing(&overlaps, fraction);
            if let Some(free) = trial.nudge(feet, self.radius) {
                *self = trial;
                return Some(free);
            }
        }
        None
    }

    /// Stays where the level pinches no more than the capsule's skin, as after standing up in a tight place.
    fn squeeze(&mut self, feet: Vec3) -> Vec3 {
        *self = self.allowing(&self.overlapping_bodies(feet), 1.0);
        if let Some((_, depth)) = self.deepest(feet, |body| body == Body::Fixed) {
            self.allowed_overlap.fixed += depth - self.slop / 2.0;
        }
        feet
    }

    /// Looks around for room, upward first. The contacts of a capsule that is between solids lead nowhere.
    fn search(&self, feet: Vec3) -> Option<Vec3> {
        let side = self.up.any_orthonormal_vector();
        let around = (0..8).map(|eighth| {
            let (sin, cos) = math::sin_cos(eighth as f32 * 45.0);
            self.unlocked(side * cos + self.up.cross(side) * sin)
        });

        let up = (1..=4).map(|quarter| self.up * (self.height * quarter as f32 / 4.0));
        let wider = (1..=3)
            .flat_map(|ring| around.clone().map(move |way| way * (self.radius * ring as f32)));
        let higher = (3..=8).map(|half| self.up * (self.height * half as f32 / 2.0));
        up.chain(wider)
            .chain(higher)
            .find_map(|offset| self.nudge(feet + offset, self.radius / 2.0))
    }
}
