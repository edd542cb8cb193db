//! The settings of a bot.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::{Loader, Value};
use sinew_core::{Tag, TagQuery, Time};
use sinew_input::ActionId;

use super::behavior::{BehaviorId, PressDef};

/// How a bot plays. It uses the pawn's own actions, so it can do only what a player can.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BrainDef {
    /// The action that walks. Behaviours and `go_to` use the pawn's `move` action if this is left out.
    pub walk: Option<ActionId>,
    /// The action that attacks.
    pub attack: Option<ActionId>,
    /// Whether the bot finds paths and keeps clear of other pawns; true by default. Otherwise it walks straight.
    pub navigate: bool,
    /// What the bot may do while it has no orders, the most urgent first. With any, `chase` and `roam` are not used.
    pub behaviors: Vec<BehaviorId>,
    /// Actions that the bot presses whenever their tests pass, whatever its behaviour is.
    pub presses: Vec<PressDef>,

    /// How far the bot sees, in metres; 20 by default.
    pub sight: f32,
    /// The degrees to each side that the bot sees, until it has been hit; 180 by default.
    pub half_angle: f32,
    /// The bot notices only enemies whose tags pass this.
    pub sees: Option<TagQuery>,
    /// The bot sees nothing while it has one of these tags.
    pub blind_when: Vec<Tag>,
    /// An enemy whose tags do not pass this is in the dark. By default none is.
    pub lit: Option<TagQuery>,
    /// The share of `sight` within which an enemy in the dark is seen; 0.25 by default.
    pub dark_sight: f32,
    /// The share of `sight` within which a crouching enemy is seen; 1 by default.
    pub crouching_sight: f32,
    /// The share of `sight` within which a prone enemy is seen; 1 by default.
    pub prone_sight: f32,
    /// How long an enemy at the edge of sight must be in view until the bot is sure of it; no time by default. Close by, it takes a third as long.
    pub notice: Time,
    /// How long the bot's suspicion takes to fade from sure to nothing; 5 s by default.
    pub memory: Time,
    /// The most metres at which the bot hears a noise. By default it is deaf.
    pub hearing: f32,
    /// The bot learns of the enemies that bots of its squad see, if those bots are within this many metres.
    pub share: f32,

    /// The bot attacks from within this many metres; `sight` by default.
    pub reach: Option<f32>,
    /// The degrees that the bot's aim is off by, at most; 2 by default.
    pub error: f32,
    /// The time from when the bot is sure of an enemy until it aims and attacks; none by default.
    pub reaction: Time,
    /// Whether the bot aims projectiles at where its enemy will be, and allows for their fall; true by default.
    pub lead: bool,
    /// Whether the bot holds its fire while an ally or a civilian is in the way; true by default.
    pub hold_fire: bool,

    /// With no orders, the bot goes after an enemy until it is within this many metres. By default it stays.
    pub chase: Option<f32>,
    /// With nothing to do, the bot roams up to this many metres from where it began.
    pub roam: f32,
}

impl Default for BrainDef {
    fn default() -> Self {
        Self {
            walk: None,
            attack: None,
            navigate: true,
            behaviors: Vec::new(),
            presses: Vec::new(),
            sight: 20.0,
            half_angle: 180.0,
            sees: None,
            blind_when: Vec::new(),
            lit: None,
            dark_sight: 0.25,
            crouching_sight: 1.0,
            prone_sight: 1.0,
            notice: Time::ZERO,
            memory: Time::from_millis(5000),
            hearing: 0.0,
            share: 0.0,
            reach: None,
            error: 2.0,
            reaction: Time::ZERO,
            lead: true,
            hold_fire: true,
            chase: None,
            roam: 0.0,
        }
    }
}

impl BrainDef {
    /// The most `behaviors` of one brain, and the most `presses`.
    pub const MAX_CHOICES: usize = 32;

    pub(crate) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        let lengths = [
            ("sight", self.sight),
            ("hearing", self.hearing),
            ("share", self.share),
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

        let shares = [
            ("dark_sight", self.dark_sight),
            ("crouching_sight", self.crouching_sight),
            ("prone_sight", self.prone_sight),
        ];
        for (key, value) in shares {
            loader.require_within(node, key, value, 0.0..=1.0);
        }

        for (key, count) in [("behaviors", self.behaviors.len()), ("presses", self.presses.len())] {
            loader.require(
                count <= Self::MAX_CHOICES,
                node.at(key),
                "a brain has at most 32 of these",
            );
        }

        for (press, node) in self.presses.iter().zip(node.at("presses").items()) {
            if let Err(flaw) = press.check() {
                loader.error(node, flaw);
            }
        }
    }
}
