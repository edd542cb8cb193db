//! Clips that are played by name over the matched pose.

mod player;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::TagQuery;
use sinew_core::data::{Loader, Value};

pub use self::player::{Actions, Playing};
use crate::{AimOffset, AimPose, ClipLedge, TraversalWeights, WeaponMotion};

sinew_core::define_id!(
    /// Names an [`ActionClip`].
    ActionClipId, "$id:action clip", "action_clips"
);

/// The joints that an action moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClipLayer {
    /// All joints. The feet are not held to the ground.
    #[default]
    Body,
    /// The joints from the spine up.
    UpperBody,
    /// The arms.
    Arms,
    /// All joints, by how the clip differs from its first frame, or from that of its `base`.
    Additive,
    /// The left arm, which leaves a weapon in the right.
    LeftArm,
}

/// A part of a clip.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClipSection {
    /// The section's name.
    #[serde(default)]
    pub name: String,
    /// Where the section starts in the clip, in seconds.
    pub from: f32,
    /// Where the section ends, in seconds. If that is where it starts, it is one pose.
    pub to: f32,
    /// Whether it repeats for as long as the action is held. The sections after it play once that is over.
    #[serde(default)]
    pub repeat: bool,
}

/// A moment of a clip that the game is told of.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Notify {
    /// The notify's name.
    pub name: String,
    /// The seconds into the clip.
    pub at: f32,
}

/// How a clip is played, as `[action_clips.NAME]` defines it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ActionClip {
    /// A clip of a database, or a built-in one. With `sections`, it may be one that only the game has.
    pub clip: String,
    /// The action plays with this ability, in step with it.
    pub ability: Option<String>,
    /// Patterns of the choosers' results that the action answers, where `*` is any text. It answers its own name too.
    pub answers: Vec<String>,
    /// The action plays for as long as the pawn's tags pass this.
    pub when: Option<TagQuery>,
    /// The joints that the action moves.
    pub layer: ClipLayer,
    /// For an additive action, the clip whose first frame it departs from; its own by default.
    pub base: Option<String>,
    /// Poses that aim in other directions. How they differ from the clip's first frame is added by the pawn's aim.
    pub aim: Vec<AimPose>,
    /// A motion that is worked out from the weapon's grip, and takes the place of the clip while the pawn has a weapon.
    pub weapon_motion: Option<WeaponMotion>,
    /// For a swing, the seconds of the clip between which it strikes. They are fitted to the weapon's `windup` and `active`.
    pub strike: Option<[f32; 2]>,
    /// For a reload or a draw, whether the action is fitted to the time that the weapon takes.
    pub fit: bool,
    /// Whether the action fades as soon as the pawn steers or attacks.
    pub interruptible: bool,
    /// The parts that are played, in order. By default the action is the whole clip, which repeats if it loops.
    pub sections: Vec<ClipSection>,
    /// The moments that the game is told of, once each time that they are passed.
    pub notifies: Vec<Notify>,
    /// How fast the clip plays, as a multiple of its own speed; 1 by default.
    pub pace: f32,
    /// The action's blend weight; 1 by default. An additive one may have up to 4.
    pub weight: f32,
    /// The seconds that the action takes to blend in; 0.1 by default.
    pub blend_in: f32,
    /// The seconds that the action takes to blend out; 0.15 by default.
    pub blend_out: f32,
    /// For an action that the chooser `movement` plays, the metres that the pawn goes in one second of it. The action then stops when the pawn does.
    pub stride: Option<f32>,
    /// Where the clip's edge is, if it crosses one. The clip is then warped to the real edge.
    pub ledge: Option<ClipLedge>,
    /// How the clip comes to that edge, which chooses among clips that answer the same result.
    pub approach: TraversalWeights,
    /// Whether the clip is a built-in one.
    #[serde(skip)]
    pub(crate) is_built_in: bool,
}

impl Default for ActionClip {
    fn default() -> Self {
        Self {
            clip: String::new(),
            ability: None,
            answers: Vec::new(),
            when: None,
            layer: ClipLayer::default(),
            base: None,
            aim: Vec::new(),
            weapon_motion: None,
            strike: None,
            fit: false,
            interruptible: false,
            sections: Vec::new(),
            notifies: Vec::new(),
            pace: 1.0,
            weight: 1.0,
            blend_in: 0.1,
            blend_out: 0.15,
            stride: None,
            ledge: None,
            approach: TraversalWeights::default(),
            is_built_in: false,
        }
    }
}

impl ActionClip {
    pub(crate) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let most = if self.layer == ClipLayer::Additive { 4.0 } else { 1.0 };
        loader.require_within(node, "pace", self.pace, 0.01..=100.0);
        loader.require_within(node, "weight", self.weight, 0.0..=most);
        loader.require_within(node, "stride", self.stride.unwrap_or(1.0), 0.01..=100.0);
        loader.require_within(node, "blend_in", self.blend_in, 0.0..=10.0);
        loader.require_within(node, "blend_out", self.blend_out, 0.0..=10.0);

        self.check_aim(loader, node);
        loader.require(
            self.base.is_none() || self.layer == ClipLayer::Additive,
            node.at("base"),
            "only an `additive` action has a `base`",
        );
        loader.require(
            self.strike.is_none_or(|[from, to]| 0.0 <= from && from < to && to <= 3600.0),
            node.at("strike"),
            "`strike` must rise, from 0 to 3,600",
        );

        loader.require(
            self.sections.iter().filter(|section| section.repeat).count() < 2,
            node.at("sections"),
            "only one section can repeat",
        );

        for (section, node) in self.sections.iter().zip(node.at("sections").items()) {
            loader.require(
                0.0 <= section.from && section.from <= section.to && section.to <= 3600.0,
                node,
                "`from` and `to` must rise, from 0 to 3,600",
            );
        }

        for (notify, node) in self.notifies.iter().zip(node.at("notifies").items()) {
            let played = self
                .sections
                .iter()
                .any(|section| (section.from..=section.to).contains(&notify.at));
            loader.require(
                played || self.sections.is_empty(),
                node.at("at"),
                "this moment is not played",
            );
        }
    }

    fn check_aim(&self, loader: &mut Loader<'_>, node: &Value) {
        if self.aim.len() > AimOffset::MAX_POSES {
            return loader.error(node.at("aim"), "an action has at most 24 poses to aim with");
        }

        for (at, (pose, node)) in self.aim.iter().zip(node.at("aim").items()).enumerate() {
            loader.require_within(node, "yaw", pose.yaw, -180.0..=180.0);
            loader.require_within(node, "pitch", pose.pitch, -90.0..=90.0);

            let angles = |pose: &AimPose| (pose.yaw, pose.pitch);
            let mut earlier = self.aim[..at].iter().map(angles).chain([(0.0, 0.0)]);
            loader.require(
                earlier.all(|other| other != angles(pose)),
                node,
                "each pose must aim its own way, and the action's clip is the one that aims ahead",
            );
        }
    }

    /// Whether the action's clip is one of Sinew's own.
    pub fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    /// How many seconds the action takes, with a section that repeats counted once.
    pub fn seconds(&self) -> f32 {
        self.sections.iter().map(|section| section.to - section.from).sum::<f32>() / self.pace
    }

    /// The seconds of the clip before its section that repeats, and that section's. With none, all are before.
    fn lengths(&self) -> (f32, Option<f32>) {
        let before = self
            .sections
            .iter()
            .take_while(|section| !section.repeat)
            .map(|section| section.to - section.from)
            .sum();
        (
            before,
            self.sections
                .iter()
                .find(|section| section.repeat)
                .map(|section| section.to - section.from),
        )
    }

    /// Each section, with how far into the playing it starts and ends. One that repeats ends at `released`.
    fn spans(&self, released: f32) -> impl Iterator<Item = (&ClipSection, f32, f32)> {
        self.sections.iter().scan(0.0, move |start: &mut f32, section| {
            let end = if section.repeat {
                released.max(*start)
            } else {
                *start + section.to - section.from
            };
            Some((section, std::mem::replace(start, end), end))
        })
    }
}
