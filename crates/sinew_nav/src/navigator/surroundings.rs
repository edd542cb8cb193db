//! What a navigator reads, and what it gives back.

use serde::{Deserialize, Serialize};
use sinew_core::collision::Capsule;
use sinew_core::{Time, Vec2, Vec3};
use sinew_movement::{Features, MoveInput, MoveMode, Mover, MoverDef};

use crate::NavMesh;

/// The pawn that a [`Navigator`](crate::Navigator) steers.
#[derive(Clone, Copy)]
pub struct Walker<'a> {
    pub(crate) mover: &'a Mover,
    pub(crate) def: &'a MoverDef,
    features: &'a Features,
    /// The length of this tick.
    pub(crate) seconds: f32,
}

impl<'a> Walker<'a> {
    /// A pawn that is about to move for `dt`.
    pub fn new(mover: &'a Mover, def: &'a MoverDef, features: &'a Features, dt: Time) -> Self {
        Self { mover, def, features, seconds: dt.seconds() }
    }

    pub(crate) fn mode_name(&self) -> &'static str {
        match self.mover.mode {
            MoveMode::Walking => "walking",
            mode => self.features.mode_name(mode),
        }
    }

    /// Whether the pawn holds on to a ledge, a ladder or a wall. Crouching lets go.
    pub(crate) fn is_holding_on(&self) -> bool {
        matches!(self.mode_name(), "hanging" | "on_ladder" | "on_wall")
    }

    /// Whether the pawn stands or floats.
    pub(crate) fn is_supported(&self) -> bool {
        matches!(self.mode_name(), "walking" | "swimming")
    }
}

/// What a pawn should press on one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Where to go, level, in the world. Length 1 is full speed.
    pub wish: Vec3,
    /// The level unit vector that the pawn must look along, as on a ladder. With `None`, it may look anywhere.
    pub facing: Option<Vec3>,
    /// Whether to hold jump.
    pub jump: bool,
    /// Whether to hold crouch.
    pub crouch: bool,
}

impl Controls {
    pub(crate) fn toward(wish: Vec3) -> Self {
        Self { wish, ..Self::default() }
    }

    /// The controls as a mover's input.
    pub fn move_input(self) -> MoveInput<'static> {
        let mut input = MoveInput::toward(self.wish);
        input.facing = self.facing.unwrap_or(input.facing);
        input.jump = self.jump;
        input.crouch = self.crouch;
        input
    }
}

/// What a navigator shows the others, so that they can make way. [`Navigator::intent`](crate::Navigator::intent) gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Intent(pub(crate) Claim);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Claim {
    /// The pawn has nowhere to go.
    #[default]
    Idle,
    /// The pawn has come to this goal, or as near as the others there let it.
    Settled(Vec3),
    /// The pawn wants the ground along a unit vector. Of two who want the same, the lower rank gets it.
    Moving { heading: Vec2, rank: f32 },
}

/// Another pawn that is near.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Neighbour {
    /// The pawn's shape.
    pub capsule: Capsule,
    /// The pawn's velocity, in metres a second.
    pub velocity: Vec3,
    /// What the pawn's navigator shows, if the two make way for each other. A player has none.
    pub intent: Option<Intent>,
}

impl Neighbour {
    /// A pawn with this shape, velocity and intent.
    pub fn new(capsule: Capsule, velocity: Vec3, intent: Option<Intent>) -> Self {
        Self { capsule, velocity, intent }
    }
}

/// The world around a [`Navigator`](crate::Navigator), as it was when the tick began.
pub trait Surroundings {
    /// The pawn's mesh. With none, it walks straight.
    fn mesh(&self) -> Option<&NavMesh>;

    /// Calls `found` with each other pawn that blocks this one and may reach into a box, in a fixed order.
    fn neighbours(&self, bounds: [Vec3; 2], found: impl FnMut(Neighbour)) {
        let _ = (bounds, found);
    }

    /// How far a [`Lift`](crate::Lift) will be from where its shapes were built, some time from now.
    fn lift_shift(&self, lift: u32, after: Time) -> Option<Vec3> {
        let _ = (lift, after);
        None
    }
}

/// A pawn that is alone on a mesh.
impl Surroundings for NavMesh {
    fn mesh(&self) -> Option<&NavMesh> {
        Some(self)
    }
}
