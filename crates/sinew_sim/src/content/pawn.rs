//! Pawn types.

use crate::{Content, InventoryDef, Trail};
use sinew_ability::AttributeId;
use sinew_core::TagQuery;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilitySetId, AttributeSetId, EffectId};
use sinew_combat::{Loadout, WeaponId};
use sinew_core::data::{Loader, Value};
use sinew_core::{CellId, Tag, Time};
use sinew_input::{ConfigId, ContextId};
use sinew_movement::{FeatureUse, MoverDef};

use crate::content::brain::BrainDef;
use crate::content::scale_by::ScaleBy;

sinew_core::define_id!(
    /// Names a [`PawnDef`].
    PawnDefId, "$id:pawn type", "pawns"
);

/// The gameplay events that a pawn's own movement sends it.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MovementEvents {
    /// The event sent when the pawn jumps.
    pub jumped: Option<Tag>,
    /// The event sent when the pawn lands. Its magnitude is the speed, in metres a second.
    pub landed: Option<Tag>,
    /// The event sent when a prop pins the pawn.
    pub crushed: Option<Tag>,
}

/// What a pawn still has after a respawn.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Keeps {
    /// The attributes that keep their base values.
    pub attributes: Vec<AttributeId>,
    /// The lasting effects whose own and granted tags pass this query run on.
    pub effects: Option<TagQuery>,
    /// Whether cooldowns run on.
    pub cooldowns: bool,
    /// Whether the pawn keeps the weapons that it has been given, and the rounds of all. A change of type loses them.
    pub weapons: bool,
    /// Whether the pawn keeps its items; true by default. Otherwise it has those that it started with.
    pub items: bool,
}

impl Default for Keeps {
    fn default() -> Self {
        Self {
            attributes: Vec::new(),
            effects: None,
            cooldowns: false,
            weapons: false,
            items: true,
        }
    }
}

/// A pawn type, as `[pawns.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PawnDef {
    /// Another pawn type, which fills in the keys that this one leaves out.
    pub family: Option<PawnDefId>,
    /// The attributes that the pawn has in every cell.
    pub attribute_sets: Vec<AttributeSetId>,
    /// The abilities that the pawn has in every cell.
    pub ability_sets: Vec<AbilitySetId>,
    /// The input configs that the pawn has in every cell.
    pub input_configs: Vec<ConfigId>,
    /// Contexts that the pawn's player has, beyond those planned for its cell and mode.
    pub contexts: Vec<ContextId>,
    /// The cell that the pawn starts in.
    pub cell: Option<CellId>,
    /// Tags that the pawn starts with.
    pub tags: Vec<Tag>,
    /// Effects that the pawn starts with.
    pub effects: Vec<EffectId>,
    /// How the pawn moves.
    pub movement: MoverDef,
    /// The pawn's movement features, in the order that they are asked.
    pub(crate) features: Vec<FeatureUse>,
    /// The first mode that the pawn's features are given; 10 by default. Lower ones are the game's.
    pub(crate) first_mode: Option<u8>,
    /// Tags that the pawn has while it is in a mode, or `sprinting`, `crouching` or `prone`.
    pub movement_tags: BTreeMap<String, Tag>,
    /// Gameplay events that the pawn's movement sends it.
    pub movement_events: MovementEvents,
    /// While the pawn has one of these tags it goes nowhere by itself, and lets go of ledges, ladders and cover.
    pub immobile_when: Vec<Tag>,
    /// While the pawn has one of these tags it flies.
    pub fly_when: Vec<Tag>,
    /// An attribute that scales the pawn's speeds.
    pub(crate) speed_scale: Option<ScaleBy>,
    /// An attribute that scales the pawn's time, for slow motion and hit-stop.
    pub(crate) time_scale: Option<ScaleBy>,
    /// The weapons that the pawn carries in every cell.
    pub weapons: Vec<WeaponId>,
    /// Whether the pawn takes no side, so that bots leave it alone and friendly-fire policies protect it.
    pub civilian: bool,
    /// How the pawn plays while no player possesses it.
    pub brain: Option<BrainDef>,
    /// The metres within which bots hear the pawn's steps at its `walk_speed`; 8 by default. That goes with the square of its speed.
    pub footsteps: Option<f32>,
    /// The time from the pawn's death until it starts again where it began. By default it stays dead.
    pub respawn: Option<Time>,
    /// What the pawn still has after a respawn.
    pub keeps: Keeps,
    /// What the pawn can carry, and the items that it starts with.
    pub inventory: InventoryDef,
    /// For how long the pawn's past places are kept, for the place `ago`; at most 10 s.
    pub trail: Option<Time>,
    /// Under a plane lock, keeps the pawn turned to its nearest enemy, and mirrors its motions to match.
    pub face_enemy: Option<FaceEnemy>,
    /// How much the pawn can have, in place of the pack's `[capacities]`. It reserves memory for that much.
    pub capacities: Option<PawnCapacities>,
}

/// The capacities of one pawn type. Each that is left out is the pack's.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PawnCapacities {
    /// The most lasting effects on the pawn.
    pub effects: Option<u16>,
    /// The most abilities granted to the pawn.
    pub granted: Option<u16>,
    /// The most abilities that the pawn runs at once.
    pub running: Option<u8>,
    /// The most targets of one `find`.
    pub targets: Option<u8>,
}

/// When a pawn turns to its nearest enemy. It does so only on the ground.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FaceEnemy {
    /// The pawn does not turn while it has one of these tags.
    pub unless: Vec<Tag>,
}

impl PawnDef {
    /// Reports the numbers that are out of range.
    pub(super) fn check(&self, content: &Content, loader: &mut Loader<'_>, node: &Value) {
        self.inventory.check(content, loader, node.at("inventory"));
        loader.require(
            self.trail <= Some(Trail::LONGEST),
            node.at("trail"),
            "a trail is at most 10 s",
        );

        self.movement.check(loader, node.at("movement"));
        loader.require_within(node, "footsteps", self.footsteps.unwrap_or(0.0), 0.0..=1000.0);
        if let Some(brain) = &self.brain {
            brain.check(loader, node.at("brain"));
        }

        let can_carry = self.weapons.len() <= Loadout::MAX_CARRIED;
        loader.require(can_carry, node.at("weapons"), "a pawn carries at most 32 weapons");

        let scales = self.speed_scale.iter().chain(&self.time_scale);
        let are_positive = scales.filter_map(|scale| scale.normal).all(|normal| normal > 0.0);
        loader.require(are_positive, node, "`normal` must be above 0");
    }
}
