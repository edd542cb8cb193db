//! Moving a capsule through a level.
//!
//! A move is cut into pieces of at most half the radius. The capsule is put at the end of a piece, its
//! contacts are gathered, and it is pushed to the nearest place that they allow, until a gathering
//! finds nothing wrong. So each place that it takes has been checked, and a clear move costs one query.

mod contacts;
mod escape;
mod overlap;
mod placement;
mod planes;
mod substep;
mod support;
mod travel;

use overlap::AllowedOverlap;
use sinew_core::collision::{Capsule, Collision};
use sinew_core::{Vec3, math};
pub(crate) use substep::{MovingBodies, Substep};
pub(crate) use travel::{GroundRule, MoveResult};

use crate::MoverDef;

/// The gap that a capsule keeps from the level, in metres.
pub(crate) const SKIN: f32 = 0.004;

/// One capsule in one level.
#[derive(Clone, Copy)]
pub(crate) struct Solver<'a> {
    level: &'a dyn Collision,
    up: Vec3,
    radius: f32,
    height: f32,
    walkable: f32,
    step_height: f32,
    /// An error smaller than this is left alone, so that a pawn at rest does not move by a bit.
    slop: f32,
    /// The axis that the capsule never moves along.
    lock: Option<Vec3>,
    allowed_overlap: AllowedOverlap,
    /// Whether a body had the capsule pinned on the tick before. It then gets out a little at a time.
    pub was_pinned: bool,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(
        level: &'a dyn Collision,
        capsule: &Capsule,
        def: &MoverDef,
        walkable: f32,
    ) -> Self {
        Self {
            level,
            up: capsule.up,
            radius: capsule.radius,
            height: capsule.height,
            walkable,
            step_height: def.step_height,
            // The slop is two steps of an `f32`, when far from the origin.
            slop: math::at_least(capsule.feet.abs().max_element() * 2.0 * f32::EPSILON, 2e-4),
            lock: def.plane_lock.and_then(Vec3::try_normalize),
            allowed_overlap: AllowedOverlap::default(),
            was_pinned: false,
        }
    }

    fn capsule_at(&self, feet: Vec3) -> Capsule {
        Capsule { feet, up: self.up, radius: self.radius, height: self.height }
    }

    /// The rise of the steepest ground in one metre.
    fn steepest(&self) -> f32 {
        (1.0 - self.walkable * self.walkable).sqrt() / self.walkable
    }

    fn level_part(&self, vector: Vec3) -> Vec3 {
        vector - self.up * vector.dot(self.up)
    }

    /// `vector` without its part along the locked axis.
    fn unlocked(&self, vector: Vec3) -> Vec3 {
        self.lock.map_or(vector, |axis| vector - axis * vector.dot(axis))
    }
}
