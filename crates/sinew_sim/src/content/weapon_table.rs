//! A pack's weapons, and the `[combat]` section.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use sinew_ability::{AttributeId, EffectId};
use sinew_combat::{
    CombatRules, FriendlyFire, Reaction, RecoilId, RecoilPattern, WeaponDef, WeaponId,
};
use sinew_core::Time;
use sinew_core::data::{Loader, Value, named_section};
use sinew_core::{Id, Table, Tag};

use crate::content::scale_by::ScaleBy;

/// What a reaction does to its pawn.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ReactionDef {
    /// An effect that the attacker applies, such as a stun that cancels abilities.
    pub effect: Option<EffectId>,
    /// The speed that the victim is pushed away at, in metres a second.
    pub push: f32,
}

/// Whose view decides a swing or a projectile between two players who are behind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Favor {
    /// The hit lands as soon as the attacker sees it land.
    #[default]
    Attacker,
    /// The hit waits until the defender has seen it, and may have guarded.
    Defender,
}

/// How hits become effects, as `[combat]` sets it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CombatDef {
    /// The numbers that all weapons share.
    pub rules: CombatRules,
    /// The effect that deals damage.
    pub damage: Option<EffectId>,
    /// The tag under which that effect, `armor_wear` and `reputation_loss` are given their number.
    pub amount: Option<Tag>,
    /// The attribute that is a pawn's armour.
    pub armor: Option<AttributeId>,
    /// The effect that wears armour away.
    pub armor_wear: Option<EffectId>,
    /// The effect on an attacker under the policy `honor_penalty`.
    pub reputation_loss: Option<EffectId>,
    /// The attacker's attribute that scales its damage.
    pub power: Option<ScaleBy>,
    /// The attacker's attribute that scales its rate of fire.
    pub rate: Option<ScaleBy>,
    /// The attacker's attribute that is its chance of a critical hit.
    pub crit_chance: Option<AttributeId>,
    /// The attacker's attribute that multiplies a critical hit's damage. Without it, the multiplier is 1.5.
    pub crit_multiplier: Option<AttributeId>,
    /// With this tag, a pawn takes no hits.
    pub invulnerable: Option<Tag>,
    /// With this tag, a pawn blocks hits from the front.
    pub blocking: Option<Tag>,
    /// With this tag, a pawn parries swings from the front.
    pub parrying: Option<Tag>,
    /// The effect on an attacker whose swing is parried.
    pub parried: Option<EffectId>,
    /// Whose view decides a swing or a projectile between two players; the attacker's by default. A bot's attack always waits for its defender.
    pub favor: Favor,
    /// The longest that a hit waits for a defender who is behind; 0.6 s by default, and 2 s at most.
    max_defense_delay: Option<Time>,
    /// The friendly-fire policy outside cells that have their own; `blocked` by default.
    pub friendly_fire: FriendlyFire,
    /// What each reaction does.
    pub reactions: BTreeMap<Reaction, ReactionDef>,
    /// More effects for each hit, by the weapon's `damage_tag`.
    pub on_hit: BTreeMap<Tag, Vec<EffectId>>,
}

impl CombatDef {
    pub(crate) fn max_defense_delay(&self) -> Time {
        self.max_defense_delay.unwrap_or(Time::from_millis(600))
    }

    /// Every effect that a hit can apply to its victim, the damage first.
    pub(crate) fn victim_effects(&self) -> impl Iterator<Item = EffectId> {
        let of_reactions = self.reactions.values().filter_map(|reaction| reaction.effect);
        let on_hit = self.on_hit.values().flatten().copied();
        self.damage.into_iter().chain(self.armor_wear).chain(on_hit).chain(of_reactions)
    }
}

/// The weapons of a pack, and its rules.
#[derive(Clone)]
pub(crate) struct WeaponTable {
    pub def: CombatDef,
    pub weapons: Table<WeaponId, WeaponDef>,
    pub patterns: Table<RecoilId, RecoilPattern>,
    /// Whether any weapon fires projectiles.
    pub has_projectiles: bool,
}

impl WeaponTable {
    pub(crate) fn declare(loader: &mut Loader<'_>) {
        loader.declare::<WeaponId>();
        loader.declare::<RecoilId>();
    }

    pub(crate) fn section_schemas(generator: &mut SchemaGenerator) -> Vec<(&'static str, Schema)> {
        vec![
            ("combat", generator.subschema_for::<CombatDef>()),
            (WeaponId::SECTION, named_section::<WeaponDef>(generator)),
            (RecoilId::SECTION, named_section::<RecoilPattern>(generator)),
        ]
    }

    pub(crate) fn read(loader: &mut Loader<'_>) -> Self {
        let errors = loader.problems.errors();
        let def = loader.read_section("combat");
        let weapons: Table<WeaponId, WeaponDef> = loader.read_all();
        let has_projectiles = weapons.iter().any(|(_, weapon)| weapon.speed > 0.0);
        let own = Self { def, weapons, patterns: loader.read_all(), has_projectiles };

        let read_cleanly = loader.problems.errors() == errors && !loader.doubts_names();
        loader.check_all(&own.weapons, |loader, _, weapon, node| weapon.check(loader, node));
        loader.check_all(&own.patterns, |loader, _, pattern, node| {
            let sound = !pattern.0.is_empty()
                && pattern.0.as_flattened().iter().all(|degrees| degrees.abs() <= 45.0);
            loader.require(sound, node, "a recoil pattern needs one key or more, each within 45°");
        });

        let node: &Value =
            loader.section("combat").or(loader.section(WeaponId::SECTION)).unwrap_or(loader.root());
        own.def.rules.check(loader, node.at("rules"));
        loader.require_within(
            node,
            "max_defense_delay",
            own.def.max_defense_delay().seconds(),
            0.0..=2.0,
        );

        let can_deal_damage = own.def.damage.is_some() && own.def.amount.is_some();
        if read_cleanly && !own.weapons.is_empty() {
            loader.require(
                can_deal_damage,
                node,
                "weapons need `damage` and `amount` under `[combat]`",
            );
        }

        let pushes =
            own.def.reactions.values().all(|reaction| (0.0..=100.0).contains(&reaction.push));
        loader.require(pushes, node.at("reactions"), "`push` must be from 0 to 100");
        own
    }
}
