//! The inputs of one animation update.

use sinew_core::Vec3;

/// How much work a pawn's pose is worth. Its action clips and their notifies keep time whatever this is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The pawn is posed on every frame.
    #[default]
    Full,
    /// The pawn is posed 15 times a second, and its feet are not fitted to the ground. It still moves on every frame.
    Distant,
    /// The pawn is not posed.
    Unseen,
}

/// The inputs of one animation update.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Where the pawn's feet are drawn.
    pub position: Vec3,
    /// The seconds since the frame before.
    pub seconds: f32,
    /// How far the picture is from the tick before the latest to the latest, from 0 to 1.
    pub share: f32,
    /// How much work the pose is worth.
    pub detail: Detail,
}

impl Frame {
    /// A frame with these inputs, in full detail.
    pub fn new(position: Vec3, seconds: f32, share: f32) -> Self {
        Self { position, seconds, share, detail: Detail::Full }
    }

    /// The same frame, in other detail.
    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }
}
