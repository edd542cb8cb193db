//! What a pawn can do with an object at the press of a button.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{EffectId, Magnitude, Teams};
use sinew_core::data::{Loader, Value};
use sinew_core::{Tag, TagQuery, Time};

use crate::ItemId;

/// How a pawn uses an object with the step `interact`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct InteractionDef {
    /// The text that a player is shown, such as "Open".
    pub prompt: String,
    /// The most metres from the pawn's axis to the object's bounding box; 2 by default.
    pub reach: f32,
    /// The most degrees that the object can be to the side of the pawn's aim; 60 by default.
    pub half_angle: f32,
    /// How long the input must be held; no time by default.
    pub hold: Time,
    /// Of the objects that a pawn can use, it is offered one with the highest priority; 0 by default.
    pub priority: i8,
    /// The teams whose pawns can use the object, seen from the object's team; any by default.
    pub team: Teams,
    /// A query that the pawn's tags must pass.
    pub when: Option<TagQuery>,
    /// A formula of the pawn's attributes and tags, which must not be 0.
    pub test: Option<Magnitude>,
    /// An item that the pawn must have.
    pub needs: Option<ItemId>,
    /// Whether one of the item `needs` is spent.
    pub spends: bool,
    /// Whether the object can be used only once. Of two pawns on one tick, the one with the lower id uses it.
    pub once: bool,
    /// Whether the pawn takes the object's items, as many as it has room for.
    pub collect: bool,
    /// Effects that the object applies to the pawn.
    pub effects: Vec<EffectId>,
    /// A gameplay event that the pawn gets. Its instigator is the object.
    pub event: Option<Tag>,
    /// A gameplay event that the object gets. Its instigator is the pawn.
    pub notify: Option<Tag>,
}

impl Default for InteractionDef {
    fn default() -> Self {
        Self {
            prompt: String::new(),
            reach: 2.0,
            half_angle: 60.0,
            hold: Time::ZERO,
            priority: 0,
            team: Teams::Any,
            when: None,
            test: None,
            needs: None,
            spends: false,
            once: false,
            collect: false,
            effects: Vec::new(),
            event: None,
            notify: None,
        }
    }
}

impl InteractionDef {
    /// The longest `reach`, in metres.
    pub(crate) const MAX_REACH: f32 = 10.0;

    pub(super) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        loader.require_within(node, "reach", self.reach, 0.0..=Self::MAX_REACH);
        loader.require_within(node, "half_angle", self.half_angle, 0.0..=180.0);
        loader.require(
            self.needs.is_some() || !self.spends,
            node.at("spends"),
            "`spends` is for an interaction that `needs` an item",
        );
    }
}
