//! Making, moving, using and destroying items.
//!
//! Each command looks at the inventories as they are when it is carried out, and takes from one exactly what it has put
//! in the other. So two commands for one item never give two items.

use sinew_ability::GameplayEvent;
use sinew_core::{Key, PawnId, Time, Vec3};

use crate::commands::{equipment, holders, objects};
use crate::tick::runner::TickRunner;
use crate::{
    Holder, HolderId, Inventory, InventoryDef, ItemId, ItemRefusal, ItemStack, ObjectSpawn,
    Occupant, WorldEvent,
};

/// An object that flies is dropped from this many metres above the feet, so that it starts clear of the floor.
const DROP_HEIGHT: f32 = 0.5;

/// Brings every pawn's equipment and ammunition up to date with its items.
pub(crate) fn settle_all(tick: &mut TickRunner<'_>) {
    if !tick.content.items().is_empty() {
        for index in 0..tick.world.pawns.len() {
            equipment::settle(tick, tick.world.pawns[index].id());
        }
    }
}

/// Changes the items of a pawn or an object. `change` is also given the most stacks that it can have.
pub(super) fn change_inventory<T>(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    change: impl FnOnce(&mut Inventory, u16) -> T,
) -> Option<T> {
    let content = tick.content;
    if let Some(pawn) = tick.pawn_mut(id) {
        return Some(change(&mut pawn.inventory, content.pawns[pawn.pawn_type].inventory.capacity));
    }

    let result = change(&mut tick.world.objects.get_mut(id)?.inventory, InventoryDef::MAX_CAPACITY);
    tick.show_object(id);
    Some(result)
}

/// Reports that something could not be done with an item.
pub(super) fn refuse(
    tick: &mut TickRunner<'_>,
    holder: impl Into<Option<HolderId>>,
    item: ItemId,
    reason: ItemRefusal,
) {
    tick.emit(holder, WorldEvent::ItemRefused { item, reason });
}

/// A copy of one of a holder's stacks. If it has none, that is reported.
pub(super) fn find_stack(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    item: ItemId,
    key: Option<Key>,
) -> Option<ItemStack> {
    tick.content.items().get(item)?;
    let found = tick.world.inventory(id)?.find(item, key).cloned();
    if found.is_none() {
        refuse(tick, id, item, ItemRefusal::Missing);
    }
    found
}

/// Adds as many of a stack as the holder has room for, and returns how many that is.
fn add(tick: &mut TickRunner<'_>, id: HolderId, stack: &ItemStack, equips: bool) -> Option<u16> {
    let content = tick.content;
    let def = tick.world.pawn(id).map(|pawn| &content.pawns[pawn.pawn_type].inventory);
    let slots = def.filter(|def| equips || def.auto_equip).map_or(&[][..], |def| &def.slots);

    let amount = change_inventory(tick, id, |inventory, capacity| {
        let old_length = inventory.stacks().len();
        let amount = inventory.add(content, capacity, stack);
        if let Some(new) = inventory.stacks().get(old_length) {
            inventory.set_slot(new.key, inventory.free_slot(content, slots, stack.item));
        }
        amount
    })?;

    if amount > 0 {
        tick.emit(id, WorldEvent::ItemGained { item: stack.item, amount });
        equipment::settle(tick, id);
    }
    if amount < stack.count && def.is_none_or(|def| def.capacity > 0) {
        refuse(tick, id, stack.item, ItemRefusal::Full);
    }
    Some(amount)
}

/// Takes some of one stack from its holder.
fn remove(tick: &mut TickRunner<'_>, id: HolderId, stack: &ItemStack, amount: u16) {
    change_inventory(tick, id, |inventory, _| inventory.remove_from(stack.key, amount));
    report_loss(tick, id, stack.item, amount);
}

/// Reports items that a holder has just lost, and takes back what they granted.
pub(super) fn report_loss(tick: &mut TickRunner<'_>, id: HolderId, item: ItemId, amount: u16) {
    if amount > 0 {
        tick.emit(id, WorldEvent::ItemLost { item, amount });
        equipment::settle(tick, id);
    }
}

/// Gives a new pawn the items that its type lists.
pub(super) fn give_starting_items(tick: &mut TickRunner<'_>, id: PawnId, key: Key) -> Option<()> {
    let content = tick.content;
    let def = &content.pawns[tick.world.pawn(id)?.pawn_type].inventory;

    for (loot, index) in def.items.iter().zip(0..) {
        loot.draw(content, key.child(index), &mut |item, count, key| {
            for stack in ItemStack::create(content, item, count, key).take(def.capacity.into()) {
                add(tick, id, &stack, true);
            }
        });
    }
    Some(())
}

/// Makes new items for a holder. Those that it has no room for are put on the ground.
pub(super) fn give(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    item: ItemId,
    count: u16,
    key: Key,
) -> Option<()> {
    let content = tick.content;
    content.items().get(item)?;

    let mut stacks = ItemStack::create(content, item, count, key);
    while let Some(stack) = stacks.next() {
        let left = stack.count - add(tick, id, &stack, false)?;
        if left > 0 {
            let rest = [stack.at_most(Some(left))].into_iter().chain(stacks);
            put_down(tick, Some(id), position_of(tick, id)?, rest);
            break;
        }
    }
    Some(())
}

/// Makes new items that lie at a place.
pub(super) fn spawn(
    tick: &mut TickRunner<'_>,
    item: ItemId,
    count: u16,
    at: Vec3,
    key: Key,
) -> Option<()> {
    let content = tick.content;
    content.items().get(item)?;
    put_down(tick, None, at, ItemStack::create(content, item, count, key))
}

/// Destroys up to `count` of a holder's items.
pub(super) fn take(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    item: ItemId,
    count: u16,
) -> Option<()> {
    find_stack(tick, id, item, None)?;
    let amount = change_inventory(tick, id, |inventory, _| inventory.remove(item, count))?;
    report_loss(tick, id, item, amount);
    Some(())
}

/// Moves a stack, or up to `count` of it, to another holder, as far as that has room.
pub(super) fn hand_over(
    tick: &mut TickRunner<'_>,
    from: HolderId,
    to: HolderId,
    stack: ItemStack,
    count: Option<u16>,
) -> Option<()> {
    if from != to {
        let stack = stack.at_most(count);
        let amount = add(tick, to, &stack, false)?;
        remove(tick, from, &stack, amount);
    }
    Some(())
}

/// Puts a stack, or up to `count` of it, on the ground.
pub(super) fn drop_stack(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    stack: ItemStack,
    count: Option<u16>,
) -> Option<()> {
    let stack = stack.at_most(count);
    put_down(tick, Some(id), position_of(tick, id)?, [stack.clone()].into_iter())?;
    remove(tick, id, &stack, stack.count);
    Some(())
}

fn position_of(tick: &TickRunner<'_>, id: HolderId) -> Option<Vec3> {
    let of_object = || Some(tick.world.object(id)?.position(tick.content));
    tick.world.pawn(id).map(|pawn| pawn.position()).or_else(of_object)
}

/// Adds an object that holds these stacks of one item, and nothing else. Returns `None` if it cannot.
fn put_down(
    tick: &mut TickRunner<'_>,
    from: Option<HolderId>,
    at: Vec3,
    stacks: impl Iterator<Item = ItemStack>,
) -> Option<()> {
    let content = tick.content;
    let mut stacks = stacks.take(InventoryDef::MAX_CAPACITY.into()).peekable();
    let &ItemStack { item, key, .. } = stacks.peek().filter(|stack| stack.count > 0)?;

    let Some(id) = add_container(tick, item, at, key.child(tick.world.tick.0.into())) else {
        refuse(tick, from, item, ItemRefusal::NotDroppable);
        return None;
    };

    // The pawn counts as inside the trigger already, so that it does not pick up at once what it has dropped.
    let has_trigger = tick.world.object(id)?.def(content)?.trigger.is_some();
    let dropper = from.and_then(|from| tick.world.pawn(from)).filter(|_| has_trigger);
    let occupant = dropper.map(|pawn| Occupant { pawn: pawn.id(), team: pawn.team });
    tick.change_object(id, |object| {
        object.inventory = Inventory::default();
        object.inside.extend(occupant);
    });

    for stack in stacks {
        add(tick, id, &stack, false);
    }
    holders::set_up(tick, id);
    Some(())
}

/// Adds the object that an item lies in. One that flies sets off in a direction that `key` picks.
fn add_container(tick: &mut TickRunner<'_>, item: ItemId, at: Vec3, key: Key) -> Option<HolderId> {
    let object_type = tick.content.items()[item].object?;
    let mut spawn = ObjectSpawn::new(object_type, at);
    if tick.content.objects()[object_type].flight.is_some() {
        spawn.at.y += DROP_HEIGHT;
        spawn.yaw = key.rng().between(0.0, 360.0);
    }

    let id = tick.world.free_object_id(Holder::keyed_object(key).id());
    objects::add(tick, id, &spawn, Time::ZERO).ok()?;
    Some(id)
}

/// Moves an object's items to a pawn, as far as that has room. An object that is emptied goes, or if it was placed
/// with items and a `respawn` time, goes off and is filled again.
pub(super) fn collect(
    tick: &mut TickRunner<'_>,
    pawn: PawnId,
    id: HolderId,
    key: Key,
) -> Option<()> {
    let content = tick.content;
    let count = tick.world.object(id).filter(|object| object.on)?.inventory.stacks().len();

    let mut index = 0;
    for _ in 0..count {
        let stack = tick.world.inventory(id)?.stacks().get(index)?.clone();
        let stack_key = stack.key;
        hand_over(tick, id, pawn, stack, None)?;
        index += usize::from(
            tick.world.inventory(id)?.stacks().get(index).is_some_and(|left| left.key == stack_key),
        );
    }

    let object = tick.world.object(id)?;
    if count == 0 || !object.inventory.stacks().is_empty() {
        return Some(());
    }

    let def = object.def(content)?;
    match def.trigger.as_ref().and_then(|trigger| trigger.respawn).filter(|_| !def.items.is_empty())
    {
        Some(wait) => {
            objects::switch(tick, id, false, Some(wait))?;
            tick.change_object(id, |object| object.stock(content, key))
        }
        None => objects::despawn(tick, id, key),
    }
}

/// Uses one of a stack: spends it unless it is reusable, applies its effects and sends its event.
pub(super) fn use_one(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    stack: &ItemStack,
    key: Key,
) -> Option<()> {
    let def = &tick.content.items()[stack.item];
    if !def.is_usable() {
        refuse(tick, id, stack.item, ItemRefusal::NotUsable);
        return None;
    }

    tick.emit(id, WorldEvent::ItemUsed { item: stack.item });
    if !def.reusable {
        remove(tick, id, stack, 1);
    }

    equipment::apply_effects(tick, id, stack, &def.on_use, key);
    if let Some(tag) = def.use_event {
        tick.change_actor(id, key, |actor| actor.send(GameplayEvent::new(tag, Some(id), 0.0)));
    }
    Some(())
}
