//! Where a pawn looks from, for a camera.

use bevy::prelude::*;

/// Where a pawn looks from, and which way, on this frame.
///
/// For a local player's pawn the rotation includes input that no tick has taken yet, so a camera that follows it
/// is never late.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// The pawn's eyes, which are where its shots start.
    pub eyes: Vec3,
    /// A camera with this rotation sees what the pawn aims at.
    pub rotation: Quat,
}

impl Look {
    /// A camera at `offset` from the eyes in the frame of the view: +X is right, +Y up and +Z behind.
    pub fn camera(&self, offset: Vec3) -> Transform {
        Transform::from_translation(self.eyes + self.rotation * offset).with_rotation(self.rotation)
    }
}
