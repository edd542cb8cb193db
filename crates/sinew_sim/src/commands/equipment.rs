//! Equipping items, and keeping what a pawn is granted in step with what it has equipped.

use sinew_ability::{EffectId, EffectSpec, Removal};
use sinew_combat::WeaponId;
use sinew_core::{Key, PawnId, Tag};

use crate::commands::items::{change_inventory, find_stack, refuse};
use crate::tick::runner::TickRunner;
use crate::world::inventory::{Granted, slots_for};
use crate::{Content, HolderId, ItemId, ItemRefusal, ItemStack, Pawn, WorldEvent, salts};

/// Equips a stack in a free slot that it fits, or else in place of what is in the first.
pub(super) fn equip(
    tick: &mut TickRunner<'_>,
    id: PawnId,
    item: ItemId,
    key: Option<Key>,
) -> Option<()> {
    let content = tick.content;
    let stack = find_stack(tick, id, item, key)?;
    let pawn = tick.world.pawn(id)?;
    let slots = &content.pawns[pawn.pawn_type].inventory.slots;

    let free = stack.slot.or(pawn.inventory.free_slot(content, slots, item));
    let Some(slot) = free.or(slots_for(content, slots, item).next()) else {
        refuse(tick, id, item, ItemRefusal::NoSlot);
        return None;
    };
    set_slot(tick, id, stack.key, Some(slot))
}

/// Takes a stack out of its slot. With no key, it is the first of the item that is equipped.
pub(super) fn unequip(
    tick: &mut TickRunner<'_>,
    id: PawnId,
    item: ItemId,
    key: Option<Key>,
) -> Option<()> {
    let is_wanted = |stack: &&ItemStack| {
        stack.item == item && stack.slot.is_some() && key.is_none_or(|key| key == stack.key)
    };
    let key = tick.world.pawn(id)?.inventory.stacks().iter().find(is_wanted)?.key;
    set_slot(tick, id, key, None)
}

fn set_slot(tick: &mut TickRunner<'_>, id: PawnId, key: Key, slot: Option<Tag>) -> Option<()> {
    change_inventory(tick, id, |inventory, _| inventory.set_slot(key, slot))?;
    settle(tick, id)
}

/// Takes back what a pawn's former equipment granted, grants what its new equipment does, and fits its ammunition.
/// Returns `None` for a holder that is no pawn.
pub(super) fn settle(tick: &mut TickRunner<'_>, id: PawnId) -> Option<()> {
    let content = tick.content;

    while let Some(granted) = take_stale_grant(tick.pawn_mut(id)?) {
        revoke(tick, id, granted);
    }
    while let Some(stack) = next_to_grant(tick.world.pawn(id)?).cloned() {
        grant(tick, id, &stack)?;
    }

    tick.pawn_mut(id)?.fit_ammunition(content);
    Some(())
}

/// Removes the record of a stack that is no longer equipped.
fn take_stale_grant(pawn: &mut Pawn) -> Option<Granted> {
    let stacks = pawn.inventory.stacks();
    let is_stale = |granted: &Granted| {
        !stacks.iter().any(|stack| stack.key == granted.stack && stack.slot.is_some())
    };

    let index = pawn.inventory.granted.iter().position(is_stale)?;
    Some(pawn.inventory.granted.remove(index))
}

/// A stack that is equipped, and has granted nothing yet.
fn next_to_grant(pawn: &Pawn) -> Option<&ItemStack> {
    let has_granted =
        |stack: &ItemStack| pawn.inventory.granted.iter().any(|granted| granted.stack == stack.key);
    pawn.inventory.stacks().iter().find(|stack| stack.slot.is_some() && !has_granted(stack))
}

fn grant(tick: &mut TickRunner<'_>, id: PawnId, stack: &ItemStack) -> Option<()> {
    let content = tick.content;
    let def = &content.items()[stack.item];

    let pawn = tick.pawn_mut(id)?;
    let granted = Granted {
        stack: stack.key,
        item: Some(stack.item),
        effects: def.effects.len() as u8,
        weapon: def.weapon,
    };
    pawn.inventory.granted.push(granted);
    if let Some(weapon) = def.weapon {
        pawn.take_weapon(content, weapon);
    }

    tick.emit(id, WorldEvent::Equipped { item: stack.item, slot: stack.slot? });
    apply_effects(tick, id, stack, &def.effects, stack.key);
    tick.change_actor(id, tick.key(id, salts::ITEMS), |actor| {
        for &ability in &def.abilities {
            actor.grant(ability, 1.0, stack.key);
        }
    })
}

fn revoke(tick: &mut TickRunner<'_>, id: PawnId, granted: Granted) {
    let content = tick.content;
    if let Some(item) = granted.item {
        tick.emit(id, WorldEvent::Unequipped { item });
    }

    tick.change_actor(id, tick.key(id, salts::ITEMS), |actor| {
        for index in 0..granted.effects {
            actor.remove(Removal::Handle(granted.stack.child(index.into())), None);
        }
        actor.revoke(granted.stack);
    });

    if let Some((pawn, weapon)) = tick.pawn_mut(id).zip(granted.weapon) {
        take_weapon_away(content, pawn, weapon);
    }
}

/// Takes a weapon from a pawn, unless its type, its cell or other equipment gives it too. Empty hands draw another.
fn take_weapon_away(content: &Content, pawn: &mut Pawn, weapon: WeaponId) {
    let is_issued = pawn.issued_weapons(content, pawn.actor.cell()).any(|issued| issued == weapon);
    if is_issued || pawn.inventory.granted.iter().any(|granted| granted.weapon == Some(weapon)) {
        return;
    }

    pawn.loadout.take(weapon, content.weapons());
    if pawn.loadout.in_hand().is_none() {
        let next = pawn
            .loadout
            .carried()
            .iter()
            .map(|carried| carried.weapon)
            .rfind(|&weapon| pawn.may_hold(content, weapon));
        pawn.loadout.draw(next, content.weapons());
    }
}

/// Applies an item's effects to its holder, with its values as the caller's numbers. Their handles derive from `key`.
pub(super) fn apply_effects(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    stack: &ItemStack,
    effects: &[EffectId],
    key: Key,
) {
    let rules = &tick.content.abilities;

    tick.change_actor(id, key.child(salts::ITEMS), |actor| {
        for (&effect, index) in effects.iter().zip(0..) {
            let spec = EffectSpec::new(effect, key.child(index)).from_source(rules, actor.actor());
            let spec =
                stack.values().iter().fold(spec, |spec, &(tag, value)| spec.with(tag, value));

            // A refusal is reported as an event.
            let _ = actor.apply(spec);
        }
    });
}
