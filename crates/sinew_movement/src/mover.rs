//! One pawn's movement state.

use arrayvec::ArrayVec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::collision::{Body, Capsule, Collision};
use sinew_core::level::SurfaceId;
use sinew_core::{List, Quat, Time, Vec3, math};

use crate::feature::Slot;
use crate::force::ActiveForce;
use crate::jump::Jumping;
use crate::{Features, MoveInput, Moved, MoverDef};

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

/// How tall a pawn stands.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stance {
    /// At full height.
    #[default]
    Standing,
    /// Crouched.
    Crouching,
    /// Lying down.
    Prone,
}

/// What a pawn stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ground {
    /// Where it is touched.
    pub point: Vec3,
    /// The unit normal of its face.
    pub normal: Vec3,
    /// What it is made of.
    pub surface: Option<SurfaceId>,
    /// What it belongs to.
    pub body: Body,
}

/// A pawn's movement state, its features' included.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mover {
    /// Its feet.
    pub position: Vec3,
    /// Metres a second. On the ground it is level, and relative to the ground.
    pub velocity: Vec3,
    /// How it is moving.
    pub mode: MoveMode,
    /// The way that it was last asked to go.
    pub wish: Vec3,
    /// Which way is down for it, in place of its definition's. A gravity volume comes before both.
    pub gravity: Option<Vec3>,
    /// The way that a feature's mode turns its body, if that is not where it looks.
    pub facing: Option<Vec3>,
    /// The line that a feature's mode holds it to, for the `cover` input modifier.
    pub rail: Option<Vec3>,
    pub(crate) stance: Stance,
    pub(crate) sprinting: bool,
    /// The radius and height that a feature's mode has given it.
    pub(crate) size: Option<[f32; 2]>,
    pub(crate) up: Vec3,
    pub(crate) frame: Quat,
    pub(crate) ground: Option<Ground>,
    pub(crate) wall: Option<Vec3>,
    /// What carries it in a feature's mode, while it has no ground.
    pub(crate) held: Body,
    pub(crate) turned: f32,
    pub(crate) crushed_by: Option<u32>,
    pub(crate) jump: Jumping,
    pub(crate) forces: ArrayVec<ActiveForce, 4>,
    /// Whether it has had an impulse since its last step.
    pub(crate) shoved: bool,
    /// The mode that its features were last told of.
    pub(crate) announced: MoveMode,
    pub(crate) feature_bits: u32,
    pub(crate) features: List<Slot>,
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
    jump,
    forces,
    shoved,
    announced,
    feature_bits,
    features
});

impl Mover {
    /// At rest with its feet at `position`.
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
            jump: Jumping::default(),
            forces: ArrayVec::new(),
            shoved: false,
            announced: MoveMode::Walking,
            feature_bits: 0,
            features: List::default(),
        };

        mover.teleport(position);
        mover
    }

    /// Puts it somewhere else, at rest, free of any force and out of any feature's mode.
    pub fn teleport(&mut self, position: Vec3) {
        self.position = position;
        self.velocity = Vec3::ZERO;
        self.mode = MoveMode::Walking;

        // Supposed until its next step looks.
        self.ground =
            Some(Ground { point: position, normal: self.up, surface: None, body: Body::Fixed });
        self.wall = None;
        self.held = Body::Fixed;
        self.forces.clear();
    }

    /// Says that it has changed hands, so that nothing that is held on its next step is a press.
    #[doc(hidden)]
    pub fn forget_presses(&mut self) {
        self.feature_bits = u32::MAX;
        self.jump.waiting = None;
    }

    /// Advances by `dt`, with no features. With features, call [`Features::step`].
    pub fn step(
        &mut self,
        def: &MoverDef,
        input: &MoveInput<'_>,
        level: &dyn Collision,
        dt: Time,
    ) -> Moved {
        Features::default().step(self, def, input, level, dt)
    }

    /// Its shape.
    pub fn capsule(&self, def: &MoverDef) -> Capsule {
        let [radius, height] = self.size.unwrap_or([def.radius, def.height_in(self.stance)]);
        Capsule { feet: self.position, up: self.up, radius, height }
    }

    /// How tall it stands.
    pub fn stance(&self) -> Stance {
        self.stance
    }

    /// Whether it is sprinting.
    pub fn is_sprinting(&self) -> bool {
        self.sprinting
    }

    /// The unit vector against its gravity.
    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// The rotation that takes +Y to its up. Its yaw and pitch are in this frame.
    pub fn frame(&self) -> Quat {
        self.frame
    }

    /// The part of `vector` that is at right angles to its up.
    #[inline]
    pub fn level(&self, vector: Vec3) -> Vec3 {
        vector - self.up * vector.dot(self.up)
    }

    /// What it stands on.
    pub fn ground(&self) -> Option<Ground> {
        self.ground
    }

    /// The normal of a wall or steep slope that it touched on its latest step.
    pub fn wall(&self) -> Option<Vec3> {
        self.wall
    }

    /// The degrees that a platform turned it to the left on its latest step.
    pub fn turned(&self) -> f32 {
        self.turned
    }

    /// The moving body that has it pinned.
    pub fn crushed_by(&self) -> Option<u32> {
        self.crushed_by
    }

    /// Whether a state that was read from a file or a socket is one that a step can start from.
    #[doc(hidden)]
    pub fn is_sound(&self) -> bool {
        let unit = |vector: Vec3| (vector.length() - 1.0).abs() < 0.01;
        math::in_world(self.position)
            && math::in_world(self.velocity)
            && unit(self.up)
            && (self.frame.length() - 1.0).abs() < 0.01
            && self.ground.is_none_or(|ground| unit(ground.normal) && ground.point.is_finite())
            && self.size.is_none_or(|[radius, height]| {
                radius >= 0.05 && (2.0 * radius..=50.0).contains(&height)
            })
    }
}
