//! A blend space as a pack writes it.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Loader, Shorthand, Value};
use sinew_core::{CellId, TagQuery, Vec3};

use super::BlendSpace;
use crate::transform::{turn, yaw_of};
use crate::usage::Usage;
use crate::{Clip, Skeleton};

sinew_core::define_id!(
    /// Names a [`BlendSpaceDef`].
    BlendSpaceId, "$id:blend space", "blend_spaces"
);

/// The most samples of one blend space.
const MAX_SAMPLES: usize = 64;

/// One clip of a blend space. A bare name is `clip`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("clip"))]
#[non_exhaustive]
pub struct BlendSample {
    /// A looping clip of a database, or a built-in one.
    #[serde(alias = "$value")]
    pub clip: String,
    /// The clip's speed, in metres a second. By default it is the one that was measured as the clip was imported.
    pub speed: Option<f32>,
    /// The degrees to the left of its facing at which the clip goes. By default that is measured too.
    pub heading: Option<f32>,
}

impl BlendSample {
    /// The velocity of `clip`, whose distances have been multiplied by `scale`.
    fn velocity(&self, clip: &Clip, scale: f32) -> Vec3 {
        let measured = clip.velocity();
        let speed = self.speed.map_or(measured.length(), |speed| speed * scale);
        let measured_heading = if measured.length() > 0.05 { yaw_of(measured) } else { 0.0 };
        turn(self.heading.unwrap_or(measured_heading)) * Vec3::NEG_Z * speed
    }
}

/// How a [`BlendSpacePlayer`](super::BlendSpacePlayer) behaves.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BlendSettings {
    /// The least and the most that a stride's length is scaled by; 0.5 and 1.25 by default. The pace makes up the rest.
    pub stride: [f32; 2],
    /// The degrees by which the aim may leave a standing body before that turns in place; 50 by default.
    pub turn_at: f32,
    /// The degrees a second at which a body turns in place; 220 by default.
    pub turn_speed: f32,
    /// The degrees that the body leans for each m/s² of acceleration; 0.5 by default.
    pub lean: f32,
}

impl Default for BlendSettings {
    fn default() -> Self {
        Self { stride: [0.5, 1.25], turn_at: 50.0, turn_speed: 220.0, lean: 0.5 }
    }
}

/// A blend space and when it is used, as `[blend_spaces.NAME]` defines it. One that suits a pawn takes the place of motion matching.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BlendSpaceDef {
    /// The clips: one that stands still, and one or more that move.
    pub samples: Vec<BlendSample>,
    /// The cells that the blend space is for; any by default.
    pub cells: Vec<CellId>,
    /// The modes that the blend space is for, out of `run`, `walk`, `crouch` and the movement modes; any by default.
    pub modes: Vec<String>,
    /// The blend space is used only while the pawn's tags pass this.
    pub when: Option<TagQuery>,
    /// How the blend space is played.
    pub warping: BlendSettings,
}

impl BlendSpaceDef {
    pub(crate) fn usage(&self) -> Usage<'_> {
        Usage { cells: &self.cells, modes: &self.modes, when: self.when.as_ref() }
    }

    /// Builds the blend space. `find` gives a clip by its name, with what its distances have been multiplied by.
    ///
    /// # Errors
    /// If a clip is not found, or as [`BlendSpace::new`].
    pub fn build<'a>(
        &self,
        skeleton: &Skeleton,
        find: impl Fn(&str) -> Option<(&'a Clip, f32)>,
    ) -> Result<BlendSpace, String> {
        let samples = self.samples.iter().map(|sample| {
            let (clip, scale) = find(&sample.clip)
                .ok_or_else(|| format!("no database has a clip `{}`", sample.clip))?;
            Ok((clip.clone(), Some(sample.velocity(clip, scale))))
        });
        BlendSpace::new(skeleton, samples.collect::<Result<Vec<_>, String>>()?)
    }

    /// Reports what is wrong. `find` gives a clip by the node that names it, and reports one that is missing.
    pub(crate) fn check<'a>(
        &self,
        loader: &mut Loader<'_>,
        node: &Value,
        find: impl Fn(&mut Loader<'_>, &str, &Value) -> Option<&'a Clip>,
    ) {
        let BlendSettings { stride, turn_at, turn_speed, lean } = self.warping;
        for (key, value, range) in [
            ("stride", stride[0], 0.1..=1.0),
            ("stride", stride[1], 1.0..=2.0),
            ("turn_at", turn_at, 0.0..=180.0),
            ("turn_speed", turn_speed, 10.0..=2000.0),
            ("lean", lean, 0.0..=5.0),
        ] {
            loader.require_within(node.at("warping"), key, value, range);
        }

        if self.samples.len() > MAX_SAMPLES {
            return loader.error(node.at("samples"), "a blend space has at most 64 samples");
        }

        let mut speeds = Vec::new();
        for (sample, node) in self.samples.iter().zip(node.at("samples").items()) {
            loader.require_within(node, "speed", sample.speed.unwrap_or(0.0), 0.0..=100.0);
            loader.require_within(node, "heading", sample.heading.unwrap_or(0.0), -360.0..=360.0);
            let clip = find(loader, &sample.clip, node.at("clip"));
            speeds.extend(clip.map(|clip| sample.velocity(clip, 1.0).length()));
        }

        if speeds.len() == self.samples.len() {
            let moving = speeds.iter().filter(|speed| **speed >= super::STILL).count();
            loader.require(
                0 < moving && moving < speeds.len(),
                node.at("samples"),
                "a blend space needs a clip that stands still, and one that moves or is given a `speed`",
            );
        }
    }
}
