//! How far a capsule may overlap what it cannot get out of.

use sinew_core::collision::Body;

/// An allowance that is deeper than any overlap, in metres.
pub(super) const IGNORED: f32 = 1e3;
/// The most moving bodies that a capsule may overlap.
const MAX_BODIES: usize = 6;

/// Some moving bodies by their numbers, each with a depth in metres.
#[derive(Clone, Copy, Default)]
pub(crate) struct BodyDepths {
    count: usize,
    depths: [(u32, f32); MAX_BODIES],
}

impl BodyDepths {
    pub(super) fn all(&self) -> &[(u32, f32)] {
        &self.depths[..self.count]
    }

    /// A body's depth, or 0 if it is not listed.
    pub(super) fn of(&self, body: u32) -> f32 {
        self.all().iter().find(|(listed, _)| *listed == body).map_or(0.0, |(_, depth)| *depth)
    }

    /// Sets a body's depth, if there is room for it.
    pub(super) fn set(&mut self, body: u32, depth: f32) {
        let index = self.all().iter().position(|(listed, _)| *listed == body).unwrap_or(self.count);
        if index < MAX_BODIES {
            self.depths[index] = (body, depth);
            self.count = self.count.max(index + 1);
        }
    }

    /// The bodies that are overlapped, and not merely left out of the queries.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = u32> {
        self.all().iter().filter(|(_, depth)| *depth < IGNORED).map(|(body, _)| *body)
    }
}

/// The depths of overlap that are allowed, in metres.
#[derive(Clone, Copy, Default)]
pub(super) struct AllowedOverlap {
    /// The depth for the fixed level, which is never more than the capsule's skin.
    pub fixed: f32,
    pub pawns: f32,
    pub bodies: BodyDepths,
}

impl AllowedOverlap {
    #[inline]
    pub(super) fn slack(&self, body: Body) -> f32 {
        match body {
            Body::Pawn(_) => self.pawns,
            Body::Moving(number) => self.bodies.of(number),
            _ => self.fixed,
        }
    }

    /// Whether any overlap is allowed.
    pub(super) fn is_any(&self) -> bool {
        self.fixed > 0.0 || self.pawns > 0.0 || self.bodies.count > 0
    }
}
