//! Clips that are played by name over the matched pose.

mod player;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Loader, Value};

pub use self::player::{Actions, Playing};
use crate::{ClipLedge, TraversalWeights};

sinew_core::define_id!(
    /// Names an [`ActionClip`].
    ActionClipId, "$id:action clip", "action_clips"
);

/// The joints that an action moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClipLayer {
    /// All of them, and the feet are not held.
    #[default]
    Body,
    /// From the spine up.
    UpperBody,
    /// The arms.
    Arms,
    /// All of them, by how the clip differs from its first frame.
    Additive,
}

/// A part of a clip.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClipSection {
    /// Its name.
    #[serde(default)]
    pub name: String,
    /// Where it starts in the clip, in seconds.
    pub from: f32,
    /// Where it ends. If that is where it starts, it is one pose.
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
    /// Its name.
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
    /// It plays with this ability, in step with it.
    pub ability: Option<String>,
    /// Patterns of the choosers' results that it answers, where `*` is any text. It answers its own name too.
    pub answers: Vec<String>,
    /// The joints that it moves.
    pub layer: ClipLayer,
    /// The parts that are played, in order. By default it is the whole clip, which repeats if it loops.
    pub sections: Vec<ClipSection>,
    /// Each is told once each time that it is passed.
    pub notifies: Vec<Notify>,
    /// The seconds of the clip in each of the action's; 1 by default.
    pub pace: f32,
    /// How much of it is shown; 1 by default. An additive one may have up to 4.
    pub weight: f32,
    /// Seconds; 0.1 by default.
    pub blend_in: f32,
    /// Seconds; 0.15 by default.
    pub blend_out: f32,
    /// If the chooser `movement` plays it, the metres that the pawn goes in one second of it. It then stops when the pawn does.
    pub stride: Option<f32>,
    /// Where its edge is, if it crosses one. It is then warped to the real one.
    pub ledge: Option<ClipLedge>,
    /// How it comes to that edge, which chooses among clips that answer the same result.
    pub approach: TraversalWeights,
}

impl Default for ActionClip {
    fn default() -> Self {
        let (clip, ability, answers, layer, sections, notifies, stride, ledge, approach) =
            Default::default();
        Self {
            clip,
            ability,
            answers,
            layer,
            sections,
            notifies,
            pace: 1.0,
            weight: 1.0,
            blend_in: 0.1,
            blend_out: 0.15,
            stride,
            ledge,
            approach,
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

        loader.require(
            self.sections.iter().filter(|own| own.repeat).count() < 2,
            node.at("sections"),
            "only one section can repeat",
        );

        for (own, node) in self.sections.iter().zip(node.at("sections").items()) {
            loader.require(
                0.0 <= own.from && own.from <= own.to && own.to <= 3600.0,
                node,
                "`from` and `to` must rise, from 0 to 3,600",
            );
        }

        for (own, node) in self.notifies.iter().zip(node.at("notifies").items()) {
            let played =
                self.sections.iter().any(|section| (section.from..=section.to).contains(&own.at));
            loader.require(
                played || self.sections.is_empty(),
                node.at("at"),
                "this moment is not played",
            );
        }
    }

    /// How long it takes, with a section that repeats counted once.
    pub fn seconds(&self) -> f32 {
        self.sections.iter().map(|own| own.to - own.from).sum::<f32>() / self.pace
    }

    /// The seconds of the clip before its section that repeats, and that section's. With none, all are before.
    fn lengths(&self) -> (f32, Option<f32>) {
        let before =
            self.sections.iter().take_while(|own| !own.repeat).map(|own| own.to - own.from).sum();
        (before, self.sections.iter().find(|own| own.repeat).map(|own| own.to - own.from))
    }

    /// Each section, with how far into the playing it starts and ends. One that repeats ends at `released`.
    fn spans(&self, released: f32) -> impl Iterator<Item = (&ClipSection, f32, f32)> {
        self.sections.iter().scan(0.0, move |start: &mut f32, own| {
            let end = if own.repeat { released.max(*start) } else { *start + own.to - own.from };
            Some((own, std::mem::replace(start, end), end))
        })
    }
}
