//! What goes into one step, and what comes out.

use arrayvec::ArrayVec;
use sinew_core::{FeatureCommand, Tag, TagCounts, Vec3};

/// What a pawn asks of one tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MoveInput<'a> {
    /// Where to go, level, in the world. Length 1 is full speed.
    pub wish: Vec3,
    /// The level unit vector that the pawn looks along.
    pub facing: Vec3,
    /// The degrees that the pawn looks above level. Flying and swimming follow this.
    pub pitch: f32,
    /// Whether jump is held. A jump needs a new press. In flight and in water, the pawn rises.
    pub jump: bool,
    /// Whether crouch is held. In flight and in water, the pawn sinks.
    pub crouch: bool,
    /// Whether prone is held.
    pub prone: bool,
    /// Whether sprint is held.
    pub sprint: bool,
    /// Whether the pawn flies.
    pub fly: bool,
    /// Whether the pawn cannot act, as when stunned. It then goes nowhere by itself, and lets go of what it holds.
    pub helpless: bool,
    /// Multiplies every speed.
    pub speed_scale: f32,
    /// The pawn's tags.
    pub tags: Option<&'a TagCounts>,
    /// The pawn's features' input and data.
    pub features: FeatureCommand,
    /// A velocity that moves the pawn on this tick and is not kept, such as [`Crowd::push_on`](crate::Crowd::push_on).
    pub push: Vec3,
}

impl MoveInput<'_> {
    /// Input that walks toward `wish` and looks that way. With no wish, it looks along −Z.
    pub fn toward(wish: Vec3) -> Self {
        Self {
            wish,
            facing: wish.normalize_or(Vec3::NEG_Z),
            pitch: 0.0,
            jump: false,
            crouch: false,
            prone: false,
            sprint: false,
            fly: false,
            helpless: false,
            speed_scale: 1.0,
            tags: None,
            features: FeatureCommand::default(),
            push: Vec3::ZERO,
        }
    }

    /// Whether the pawn has `tag`, or one under it.
    pub fn has(&self, tag: Tag) -> bool {
        self.tags.is_some_and(|tags| tags.has(tag))
    }
}

/// Something that a feature was asked to do and would not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveRefusal {
    /// The feature's name.
    pub feature: &'static str,
    /// One of the pawn's [`Feature::REASONS`](crate::Feature::REASONS).
    pub reason: &'static str,
}

/// What happened in one tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// Whether the pawn jumped.
    pub jumped: bool,
    /// The speed downward at which the pawn landed, if it did.
    pub landed: Option<f32>,
    /// Whether a moving body has just pinned the pawn.
    pub crushed: bool,
    /// What a feature would not do.
    pub refused: Option<MoveRefusal>,
    /// What features found, for a client to add to the command that the pawn sends.
    pub hints: FeatureCommand,
    pub(crate) signals: ArrayVec<(Tag, f32), 4>,
}

impl Moved {
    /// The gameplay events that features sent, each with the pawn's magnitude.
    pub fn signals(&self) -> &[(Tag, f32)] {
        &self.signals
    }
}
