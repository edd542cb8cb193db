//! One player's changes to the defaults, as they are saved.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::data::{Loader, check_version, parse_toml};
use sinew_core::{Diagnostic, Diagnostics, Names, Problems, Vec3, file};

use crate::{Calibration, Keys, Toward};

const VERSION: u32 = 1;

/// One player's preferences for one action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ActionSettings {
    /// Multiplies an axis action's value.
    pub sensitivity: Option<f32>,
    /// Flips x.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub invert_x: bool,
    /// Flips y.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub invert_y: bool,
    /// Whether a button action toggles rather than being held.
    pub toggle: Option<bool>,
}

impl ActionSettings {
    pub(crate) fn scale(&self) -> Vec3 {
        let sign = |invert| if invert { -1.0 } else { 1.0 };
        Vec3::new(sign(self.invert_x), sign(self.invert_y), 1.0) * self.sensitivity.unwrap_or(1.0)
    }
}

/// One binding that a player changed. It is found again by name, so it outlives changes to the pack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rebinding {
    pub context: String,
    pub action: String,
    pub toward: Option<Toward>,
    /// The keys that the pack gave the binding.
    pub default: Keys,
    /// The player's keys, which are absent if they left the binding with none.
    pub keys: Option<Keys>,
}

/// The travel that a player measured for one axis of a profile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AxisCalibration {
    pub profile: String,
    pub axis: u8,
    pub travel: Calibration,
}

/// One player's differences from the defaults: keys, sensitivity, toggles and calibration.
///
/// Entries that the current pack has no use for are kept, so a save never loses them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayerSettings {
    version: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) bindings: Vec<Rebinding>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) actions: BTreeMap<String, ActionSettings>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) calibration: Vec<AxisCalibration>,
}

impl Default for PlayerSettings {
    fn default() -> Self {
        Self {
            version: VERSION,
            bindings: Vec::new(),
            actions: BTreeMap::new(),
            calibration: Vec::new(),
        }
    }
}

impl PlayerSettings {
    /// Reads settings from TOML. `file` names it in messages.
    ///
    /// # Errors
    /// Every problem in the text.
    pub fn from_toml(file: &str, text: &str) -> Result<Self, Diagnostics> {
        let mut problems = Problems::default();
        let root = parse_toml(file, text, &mut problems)
            .filter(|root| check_version(root, "settings file", VERSION, &mut problems));
        let settings = root.as_ref().and_then(|root| {
            let mut loader = Loader::new(root, Names::default(), &mut problems);
            let settings: Self = loader.read(root)?;
            for (entry, node) in settings.calibration.iter().zip(root.at("calibration").items()) {
                loader.require(
                    entry.travel.is_valid(),
                    node,
                    "a calibration needs min < max, with the centre between them",
                );
            }

            Some(settings)
        });

        problems.into_result(settings).map(|(settings, _)| settings)
    }

    /// The text that [`PlayerSettings::write`] writes.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("settings are tables of strings and numbers")
    }

    /// Reads a settings file. If there is none, these are the defaults.
    ///
    /// # Errors
    /// If the file is there but cannot be read or has problems. It is left as it is.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        let path = path.as_ref();
        if matches!(path.try_exists(), Ok(false)) {
            return Ok(Self::default());
        }
        Self::from_toml(&path.display().to_string(), &file::read_text(path)?)
    }

    /// Writes a settings file in one step, so that a crash leaves the old one whole.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        file::write_atomically(path.as_ref(), self.to_toml().as_bytes())
    }
}
