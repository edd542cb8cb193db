//! The settings of a bot.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Loader, Value};
use sinew_core::{Tag, TagQuery};
use sinew_input::ActionId;

/// How a bot plays. It uses the pawn's own actions, so it can do only what a player can.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BrainDef {
    /// The action that walks.
    pub walk: Option<ActionId>,
    /// The action that attacks.
    pub attack: Option<ActionId>,
    /// How far the bot sees, in metres; 20 by default.
    pub sight: f32,
    /// The degrees to each side that the bot sees, until it has been hit; 180 by default.
    pub half_angle: f32,
    /// The bot notices only enemies whose tags pass this, such as those who are lit.
    pub sees: Option<TagQuery>,
    /// The bot sees nothing while it has one of these tags.
    pub blind_when: Vec<Tag>,
    /// The bot attacks from within this many metres; `sight` by default.
    pub reach: Option<f32>,
    /// With no orders, the bot goes after an enemy until it is within this many metres. By default it stays.
    pub chase: Option<f32>,
    /// With nothing to do, the bot roams up to this many metres from where it began.
    pub roam: f32,
    /// The degrees that the bot's aim is off by, at most; 2 by default.
    pub error: f32,
}

impl Default for BrainDef {
    fn default() -> Self {
        Self {
            walk: None,
            attack: None,
            sight: 20.0,
            half_angle: 180.0,
            sees: None,
            blind_when: Vec::new(),
            reach: None,
            chase: None,
            roam: 0.0,
            error: 2.0,
        }
    }
}

impl BrainDef {
    pub(crate) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let lengths = [
            ("sight", self.sight),
            ("reach", self.reach.unwrap_or(0.0)),
            ("chase", self.chase.unwrap_or(0.0)),
            ("roam", self.roam),
        ];

        for (key, value) in lengths {
            loader.require_within(node, key, value, 0.0..=1000.0);
        }
        for (key, value) in [("half_angle", self.half_angle), ("error", self.error)] {
            loader.require_within(node, key, value, 0.0..=180.0);
        }
    }
}
