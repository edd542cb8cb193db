//! One pawn's movement state.

use crate::stall::Stall;
use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::collision::{Body, Capsule};
use sinew_core::level::SurfaceId;
use sinew_core::{List, Quat, Time, Vec3, math};

use crate::MoverDef;
use crate::feature::FeatureSlot;
use crate::force::ActiveForce;
use crate::stance::Stance;

/// How a pawn is moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MoveMode {
    /// On the ground.
    #[default]
    Walking,
    /// In the air, or sliding down what is too steep.
    Falling,
    /// Free of gravity.
    Flying,
    /// A feature's mode or, below the first of those, the game's. In the game's, only forces move it.
    Custom(u8),
}

/// What a pawn stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ground {
    /// Where the pawn touches the ground.
    pub point: Vec3,
    /// The unit normal of the ground's face.
    pub normal: Vec3,
    /// What the ground is made of.
    pub surface: Option<SurfaceId>,
    /// What the ground belongs to.
    pub body: Body,
}

/// A pawn's movement state, its features' included.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mover {
    /// The position of the pawn's feet.
    pub position: Vec3,
    /// The pawn's velocity, in metres a second. On the ground it is level, and relative to the ground.
    pub velocity: Vec3,
    /// How the pawn is moving.
    pub mode: MoveMode,
    /// The way that the pawn was last asked to go.
    pub wish: Vec3,
    /// Which way is down for the pawn, in place of its definition's. A gravity volume comes before both.
    pub gravity: Option<Vec3>,
    /// The way that a feature's mode turns the pawn's body, if that is not where it looks.
    pub facing: Option<Vec3>,
    /// The line that a feature's mode holds the pawn to, for the `cover` input modifier.
    pub rail: Option<Vec3>,
    pub(crate) stance: Stance,
    pub(crate) sprinting: bool,
    /// The radius and height that a feature's mode has given the pawn.
    pub(crate) size: Option<[f32; 2]>,
    pub(crate) up: Vec3,
    pub(crate) frame: Quat,
    pub(crate) ground: Option<Ground>,
    pub(crate) wall: Option<Vec3>,
    /// What carries the pawn in a feature's mode, while it has no ground.
    pub(crate) held: Body,
    pub(crate) turned: f32,
    pub(crate) crushed_by: Option<u32>,
    /// The other bodies that have the pawn pinned.
    #[serde(default)]
    pub(crate) also_crushed_by: ArrayVec<u32, 3>,
    pub(crate) jump: JumpState,
    #[serde(default)]
    pub(crate) stall: Option<Stall>,
    pub(crate) forces: ArrayVec<ActiveForce, 4>,
    /// Whether the pawn has had an impulse since its last step.
    pub(crate) shoved: bool,
    /// The mode that the pawn's features were last told of.
    pub(crate) announced: MoveMode,
    pub(crate) feature_bits: u32,
    pub(crate) features: List<FeatureSlot>,
}

sinew_core::clone_in_place!(Mover {
    position,
    velocity,
    mode,
    wish,
    gravity,
    facing,
    rail,
    stance,
    sprinting,
    size,
    up,
    frame,
    ground,
    wall,
    held,
    turned,
    crushed_by,
    also_crushed_by,
    jump,
    stall,
    forces,
    shoved,
    announced,
    feature_bits,
    features
});

impl Mover {
    /// A pawn at rest with its feet at `position`.
    pub fn at(position: Vec3) -> Self {
        let mut mover = Self {
            position,
            velocity: Vec3::ZERO,
            mode: MoveMode::Walking,
            wish: Vec3::ZERO,
            gravity: None,
            facing: None,
            rail: None,
            stance: Stance::Standing,
            sprinting: false,
            size: None,
            up: Vec3::Y,
            frame: Quat::IDENTITY,
            ground: None,
            wall: None,
            held: Body::Fixed,
            turned: 0.0,
            crushed_by: None,
            also_crushed_by: ArrayVec::new(),
            jump: JumpState::default(),
            stall: None,
            forces: ArrayVec::new(),
            shoved: false,
            announced: MoveMode::Walking,
            feature_bits: 0,
            features: List::default(),
        };

        mover.teleport(position);
        mover
    }

    /// Puts the pawn somewhere else, at rest, free of any force and out of any feature's mode.
    pub fn teleport(&mut self, position: Vec3) {
        self.position = position;
        self.velocity = Vec3::ZERO;
        self.mode = MoveMode::Walking;

        // The pawn is supposed to be on the ground until its next step looks.
        self.ground =
            Some(Ground { point: position, normal: self.up, surface: None, body: Body::Fixed });
        self.wall = None;
        self.held = Body::Fixed;
        self.stall = None;
        self.forces.clear();
    }

    /// Says that the pawn has changed hands, so that nothing that is held on its next step is a press.
    #[doc(hidden)]
    pub fn forget_presses(&mut self) {
        self.feature_bits = u32::MAX;
        self.jump.waiting = None;
    }

    /// The pawn's shape.
    pub fn capsule(&self, def: &MoverDef) -> Capsule {
        let [radius, height] = self.size.unwrap_or([def.radius, def.height_in(self.stance)]);
        Capsule { feet: self.position, up: self.up, radius, height }
    }

    /// How tall the pawn stands.
    pub fn stance(&self) -> Stance {
        self.stance
    }

    /// Whether the pawn is sprinting.
    pub fn is_sprinting(&self) -> bool {
        self.sprinting
    }

    /// The unit vector against the pawn's gravity.
    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// The rotation that takes +Y to the pawn's up. Its yaw and pitch are in this frame.
    pub fn frame(&self) -> Quat {
        self.frame
    }

    /// The part of `vector` that is at right angles to the pawn's up.
    #[inline]
    pub fn level(&self, vector: Vec3) -> Vec3 {
        vector - self.up * vector.dot(self.up)
    }

    /// What the pawn stands on.
    pub fn ground(&self) -> Option<Ground> {
        self.ground
    }

    /// Says what the pawn's ground belongs to, when that has changed with no move of the pawn's.
    #[doc(hidden)]
    pub fn set_ground_body(&mut self, body: Body) {
        if let Some(ground) = &mut self.ground {
            ground.body = body;
        }
    }

    /// The normal of a wall or steep slope that the pawn touched on its latest step.
    pub fn wall(&self) -> Option<Vec3> {
        self.wall
    }

    /// The degrees that a platform turned the pawn to the left on its latest step.
    pub fn turned(&self) -> f32 {
        self.turned
    }

    /// A moving body that has the pawn pinned.
    pub fn crushed_by(&self) -> Option<u32> {
        self.crushed_by
    }

    /// Each moving body that has the pawn pinned, up to four. They should all wait until it is free.
    pub fn crushing_bodies(&self) -> impl Iterator<Item = u32> {
        self.crushed_by.into_iter().chain(self.also_crushed_by.iter().copied())
    }

    /// Whether a state that was read from a file or a socket is one that a step can start from.
    #[doc(hidden)]
    pub fn is_sound(&self) -> bool {
        let unit = |vector: Vec3| (vector.length() - 1.0).abs() < 0.01;
        math::in_world(self.position)
            && math::in_world(self.velocity)
            && self.jump.ground_rise.is_finite()
            && unit(self.up)
            && (self.frame.length() - 1.0).abs() < 0.01
            && self.ground.is_none_or(|ground| unit(ground.normal) && ground.point.is_finite())
            && self.size.is_none_or(|[radius, height]| {
                radius >= 0.05 && (2.0 * radius..=50.0).contains(&height)
            })
    }
}

/// The state of a pawn's jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct JumpState {
    pub held: bool,
    /// How much longer the latest press waits.
    pub waiting: Option<Time>,
    /// How much longer a first jump is allowed.
    pub coyote: Time,
    /// How many jumps the pawn has made since it last stood on something.
    pub made: u8,
    /// Whether letting go would cut the rise short.
    pub rising: bool,
    /// The upward speed of the ground that the pawn stands on, or last left. A jump rises and falls relative to that.
    #[serde(default)]
    pub ground_rise: f32,
}
