//! Items, and what a type of pawn can carry.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityId, EffectId};
use sinew_combat::WeaponId;
use sinew_core::data::{Loader, Value};
use sinew_core::{Id, Tag};

use crate::{Between, Content, ItemStack, Loot, ObjectDefId};

sinew_core::define_id!(
    /// Names an [`ItemDef`].
    ItemId, "$id:item", "items"
);

/// The most effects that one item gives while it is equipped.
const MAX_EFFECTS: usize = 16;

/// An item, as `[items.NAME]` or a row of a table defines it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ItemDef {
    /// Another item, which fills in the keys that this one leaves out.
    pub family: Option<ItemId>,
    /// The item's name as players read it.
    pub title: Option<String>,
    /// Tags that describe the item, by which a step can choose it.
    pub tags: Vec<Tag>,
    /// The most of the item in one stack; 1 by default.
    pub stack: u16,
    /// The numbers that are rolled for each new item. Its effects read them with `caller(TAG)`.
    pub values: BTreeMap<Tag, Between>,
    /// The item can be equipped in a slot that has this tag, or one under it.
    pub slot: Option<Tag>,
    /// Infinite effects that a pawn has while the item is equipped.
    pub effects: Vec<EffectId>,
    /// Abilities that a pawn has while the item is equipped.
    pub abilities: Vec<AbilityId>,
    /// A weapon that a pawn carries while the item is equipped.
    pub weapon: Option<WeaponId>,
    /// Effects that using the item applies.
    pub on_use: Vec<EffectId>,
    /// A gameplay event that using the item sends to its holder.
    pub use_event: Option<Tag>,
    /// Whether the item is still there after a use.
    pub reusable: bool,
    /// The weapons that spend one of this item on each shot, in place of their own `reserve`.
    pub ammo_for: Vec<WeaponId>,
    /// The type of object that holds the item while it lies in the world. With none, it cannot be dropped.
    pub object: Option<ObjectDefId>,
}

impl Default for ItemDef {
    fn default() -> Self {
        Self {
            family: None,
            title: None,
            tags: Vec::new(),
            stack: 1,
            values: BTreeMap::new(),
            slot: None,
            effects: Vec::new(),
            abilities: Vec::new(),
            weapon: None,
            on_use: Vec::new(),
            use_event: None,
            reusable: false,
            ammo_for: Vec::new(),
            object: None,
        }
    }
}

impl ItemDef {
    /// Whether using the item does anything.
    pub fn is_usable(&self) -> bool {
        !self.on_use.is_empty() || self.use_event.is_some()
    }

    pub(super) fn check(
        &self,
        content: &Content,
        loader: &mut Loader<'_>,
        id: ItemId,
        node: &Value,
    ) {
        loader.require(self.stack > 0, node.at("stack"), "a stack holds 1 or more");
        loader.require(
            self.values.len() <= ItemStack::MAX_VALUES,
            node.at("values"),
            "an item has at most 4 values",
        );
        loader.require(
            self.values.values().all(Between::is_in_order),
            node.at("values"),
            "write a range as [least, most]",
        );
        loader.require(
            self.values.is_empty() || self.stack <= 1,
            node.at("stack"),
            "each item with `values` is its own, so it cannot stack",
        );

        let has_grants =
            !self.effects.is_empty() || !self.abilities.is_empty() || self.weapon.is_some();
        loader.require(
            self.slot.is_some() || !has_grants,
            node,
            "`effects`, `abilities` and `weapon` are for an item with a `slot`",
        );
        loader.require(
            self.effects.len() <= MAX_EFFECTS,
            node.at("effects"),
            "an item has at most 16 effects",
        );

        self.check_effects(content, loader, node);
        self.check_ammunition(content, loader, id, node.at("ammo_for"));

        if let Some(object) = self.object.filter(|&object| loader.is_sound(object)) {
            let message = "no pawn can take an item from this object; give its `trigger` or its `interaction` `collect = true`";
            loader.require(content.objects()[object].gives_items(), node.at("object"), message);
        }
    }

    fn check_effects(&self, content: &Content, loader: &mut Loader<'_>, node: &Value) {
        let rules = content.abilities();

        for &effect in &self.effects {
            let def = &rules.effects()[effect];
            let can_be_taken_back =
                !loader.is_sound(effect) || (!def.is_instant() && !def.stacks());
            let message = "an effect of equipment needs `infinite = true`, and no `stacking`";
            loader.require(can_be_taken_back, node.at("effects"), message);
        }

        for &effect in self.effects.iter().chain(&self.on_use) {
            if let Some(tag) = rules.caller_tags(effect).find(|tag| !self.values.contains_key(tag))
            {
                let names = content.names();
                let message = format!(
                    "`{}` needs the number `{}`; add that to this item's `values`",
                    names.of(effect),
                    names.tags().name(tag)
                );
                loader.error(node, message);
            }
        }
    }

    fn check_ammunition(
        &self,
        content: &Content,
        loader: &mut Loader<'_>,
        id: ItemId,
        node: &Value,
    ) {
        for &weapon in &self.ammo_for {
            let has_magazine = !loader.is_sound(weapon) || content.weapons()[weapon].magazine > 0;
            loader.require(has_magazine, node, "a weapon that spends items needs a `magazine`");

            if let Some(other) =
                content.item_table.ammunition(weapon).filter(|other| other.index() != id.index())
            {
                loader.error(
                    node,
                    format!("`{}` is this weapon's ammunition already", content.names().of(other)),
                );
            }
        }
    }
}

/// What a type of pawn can carry.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct InventoryDef {
    /// The most stacks, the equipped ones included; none by default.
    pub capacity: u16,
    /// The slots for equipment. Each holds one stack.
    pub slots: Vec<Tag>,
    /// The items that the pawn starts with. Those that fit a free slot are equipped.
    pub items: Vec<Loot>,
    /// Whether any item that the pawn gains is equipped, if it fits a free slot.
    pub auto_equip: bool,
}

impl InventoryDef {
    /// The most stacks that any holder has.
    pub(crate) const MAX_CAPACITY: u16 = 256;

    pub(super) fn check(&self, content: &Content, loader: &mut Loader<'_>, node: &Value) {
        loader.require_within(
            node,
            "capacity",
            self.capacity.into(),
            0.0..=Self::MAX_CAPACITY.into(),
        );
        loader.require(
            self.capacity > 0 || self.items.is_empty(),
            node,
            "a pawn that starts with `items` needs a `capacity`",
        );

        let has_twin = |(index, slot)| self.slots[..index].contains(slot);
        let are_distinct = self.slots.len() <= 64 && !self.slots.iter().enumerate().any(has_twin);
        loader.require(
            are_distinct,
            node.at("slots"),
            "a pawn has at most 64 slots, and each needs its own tag, such as Slot.Ring.Left",
        );

        content.item_table.check_loot(loader, &self.items, node.at("items"));
    }
}
