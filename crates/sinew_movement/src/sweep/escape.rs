//! Getting out of an overlap: after a spawn or a teleport, or when something has moved in.

use sinew_core::collision::Body;
use sinew_core::{Vec3, math};

use super::contacts::Contacts;
use super::placement::PushLimits;
use super::{SKIN, Solver};

/// An allowance that is deeper than any overlap, in metres.
const IGNORED: f32 = 1e3;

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
        self.float(feet, PushLimits { moved: 0.0, push, drop: 0.0 }, None)
            .ok()
            .map(|rest| rest.feet)
    }

    /// Leaves a body out of every query, and the pawns, who ride it too.
    pub(crate) fn ignoring(mut self, body: Body) -> Self {
        self.allowed_overlap =
            super::AllowedOverlap { pawns: IGNORED, body: Some((body, IGNORED)) };
        self
    }

    /// A place for a capsule that may not be free at `feet`. If there is none near, it may overlap other pawns and
    /// then a moving body, so that it is never pushed into the fixed level.
    pub(super) fn escape(&mut self, feet: Vec3) -> Vec3 {
        let Some((_, depth)) = self.deepest(feet, |_| true) else { return feet };

        if let Some(free) = self.nudge(feet, 3.0 * depth) {
            return free;
        }

        let reach = match self.deepest(feet, |body| !matches!(body, Body::Pawn(_))) {
            Some((_, depth)) if depth <= SKIN => self.radius / 10.0,
            Some((Body::Fixed, _)) => self.height,
            _ => self.radius,
        };

        let mut alone = *self;
        alone.allowed_overlap.pawns = IGNORED;

        let free = alone
            .nudge(feet, reach)
            .or_else(|| alone.yield_to_body(feet))
            .or_else(|| alone.squeeze(feet))
            .or_else(|| alone.search(feet))
            .unwrap_or(feet);

        self.allowed_overlap.body = alone.allowed_overlap.body;

        let free = alone.nudge(free + self.push_of_pawns(free), self.radius / 2.0).unwrap_or(free);
        self.allowed_overlap.pawns += self
            .deepest(free, |body| matches!(body, Body::Pawn(_)))
            .map_or(0.0, |(_, depth)| depth);
        free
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

    /// Gives way to a moving body as far as the capsule can, and allows the rest of the overlap.
    fn yield_to_body(&mut self, feet: Vec3) -> Option<Vec3> {
        let (body, depth) = self.deepest(feet, |body| matches!(body, Body::Moving(_)))?;

        for fraction in [0.25, 0.5, 1.0] {
            let mut trial = *self;
            trial.allowed_overlap.body = Some((body, depth * fraction));
            if let Some(free) = trial.nudge(feet, self.radius) {
                *self = trial;
                return Some(free);
            }
        }
        None
    }

    /// Stays where only the capsule's skin is pinched, as after standing up in a tight place.
    fn squeeze(&mut self, feet: Vec3) -> Option<Vec3> {
        let (body, depth) = self.deepest(feet, |_| true).filter(|(_, depth)| *depth <= SKIN)?;
        self.allowed_overlap.body = Some((body, depth - self.slop / 2.0));
        Some(feet)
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
