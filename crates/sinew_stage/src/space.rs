//! The space that a pawn's body is animated in.

use sinew_anim::Transform;
use sinew_core::{Quat, Vec3};

/// The space that the body is animated in. It has Y up whatever the pawn's gravity, and moves as the pawn does.
#[derive(Clone, Copy, Default)]
pub(crate) struct AnimationSpace {
    /// The pawn's feet in this space.
    pub feet: Vec3,
    /// The pawn's feet in the world.
    pub world: Vec3,
    /// The frame of the pawn's gravity.
    pub frame: Quat,
}

impl AnimationSpace {
    pub(crate) fn follow(&mut self, world: Vec3, frame: Quat) {
        let feet = if frame == Quat::IDENTITY && self.feet == self.world {
            world
        } else {
            self.feet + frame.conjugate() * (world - self.world)
        };

        *self = Self { feet, world, frame };
    }

    pub(crate) fn to_world(self) -> Transform {
        Transform::new(self.world - self.frame * self.feet, self.frame)
    }
}
