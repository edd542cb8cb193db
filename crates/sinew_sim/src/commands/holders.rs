//! Starting and stepping the holders that are not pawns, and setting any holder's state.

use crate::Memory;
use sinew_ability::Target;
use sinew_core::Tag;
use std::any::TypeId;
use std::ops::Range;

use sinew_ability::{CellSwap, EffectId, EffectSpec};
use sinew_core::Key;
use sinew_core::data::StateBytes;

use crate::tick::read_ahead::read_objects_ahead;
use crate::tick::runner::TickRunner;
use crate::world::holder::{BodilessHolder, Setup};
use crate::world::states::States;
use crate::{CommandRefusal, Holder, HolderDef, HolderId, Role, World, salts};

/// Adds the match and the teams if they are missing, and starts every holder that is new or was loaded into changed
/// content. Objects come first, so that the match finds them ready.
pub(crate) fn start_new(tick: &mut TickRunner<'_>) {
    let content = tick.content;
    let has_mode = tick
        .world
        .level
        .is_some_and(|level| !content.levels()[level].match_ability_sets.is_empty());

    for holder in content.holders.permanent().chain(has_mode.then_some(Holder::Match)) {
        if let Err(index) = tick.world.holder_index(holder.id()) {
            tick.world.holders.insert(index, BodilessHolder::new(holder.id(), Setup::New));
        }
    }

    for_each_awake(tick, set_up);
}

/// Runs one tick of the abilities and effects of each object, player and team, and of the match.
pub(crate) fn step_all(tick: &mut TickRunner<'_>) {
    let mut index = 0;
    for_each_awake(tick, |tick, id| {
        read_objects_ahead(tick.world, tick.view, index);
        index += 1;

        if tick.world.actor(id).is_some_and(|actor| !actor.is_idle()) {
            tick.change_actor(id, tick.world.seed.at(id, tick.world.tick), |actor| actor.tick());
        }
    });
}

/// Calls `act` with each object that is awake, and then each holder with no body. It must add and remove none.
fn for_each_awake(tick: &mut TickRunner<'_>, mut act: impl FnMut(&mut TickRunner<'_>, HolderId)) {
    for index in 0..tick.world.objects.awake().len() {
        act(tick, tick.world.objects.awake()[index]);
    }
    for index in 0..tick.world.holders.len() {
        act(tick, tick.world.holders[index].id());
    }
}

/// Gives a holder what its definition lists, unless it has that already.
pub(crate) fn set_up(tick: &mut TickRunner<'_>, id: HolderId) {
    let content = tick.content;
    let Some(setup @ (Setup::New | Setup::Refit)) = tick.setup_of(id) else { return };

    let def = match tick.world.objects.get_mut(id) {
        Some(object) => {
            object.setup = Setup::Done;
            content.object_type(object.kind).and_then(|object_type| object_type.actor.as_ref())
        }
        None => {
            let Ok(index) = tick.world.holder_index(id) else { return };
            tick.world.holders[index].setup = Setup::Done;
            content.holders.def(Holder::of(id))
        }
    };

    let no_def = HolderDef::default();
    let def = def.unwrap_or(&no_def);
    let level = tick.world.level.filter(|_| id == Holder::Match.id());
    let of_level = level.map_or(&[][..], |level| &content.levels()[level].match_ability_sets);
    let key = tick.key(id, salts::SETUP);

    tick.change_actor(id, key, |actor| {
        for &tag in def.tags.iter().filter(|_| setup == Setup::New) {
            actor.add_tag(tag);
        }
        let attributes = [&def.attribute_sets[..], &[]];
        actor.mount(CellSwap { cell: None, attributes, abilities: [&def.ability_sets, of_level] });
    });

    if setup == Setup::New {
        apply_starting_effects(tick, id, &def.effects, key);
    }
}

/// Applies the effects that a new holder starts with, from itself.
pub(super) fn apply_starting_effects(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    effects: &[EffectId],
    key: Key,
) {
    let rules = &tick.content.abilities;
    tick.change_actor(id, key.child(salts::STARTING_EFFECTS), |actor| {
        for (&effect, salt) in effects.iter().zip(salts::FIRST_STARTING_EFFECT..) {
            let spec = EffectSpec::new(effect, key.child(salt)).from_source(rules, actor.actor());
            // A refusal is reported as an event.
            let _ = actor.apply(spec);
        }
    });
}

/// Sets a state from a host command. Returns `None` if the holder is not there, or the state is not a holder's.
pub(super) fn set_state(tick: &mut TickRunner<'_>, id: HolderId, state: &StateBytes) -> Option<()> {
    tick.content.extensions.audience(state.kind()?)?;
    states_mut(tick.world, tick.role, id)?.set(state.clone());
    tick.show_holder(id);
    Some(())
}

/// Sets or drops one entry of a holder's memory. Returns `None` if the holder is not there, or its memory is full.
pub(super) fn remember(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    name: Tag,
    target: Option<Target>,
) -> Option<()> {
    let mut memory: Memory = tick.world.state(tick.content, id);
    if !memory.set(name, target) {
        tick.refuse(CommandRefusal::Capacity);
        return None;
    }

    let kind = tick.content.extensions.state_kind(TypeId::of::<Memory>())?;
    set_state(tick, id, &StateBytes::new(kind, &memory)?)
}

/// Sets a state from the bytes that the command queue holds. Returns `None` if the holder is not there.
pub(super) fn set_encoded_state(
    tick: &mut TickRunner<'_>,
    id: HolderId,
    type_id: TypeId,
    bytes: Range<usize>,
) -> Option<()> {
    let Some(kind) = tick.content.extensions.state_kind(type_id) else {
        tick.refuse(CommandRefusal::UnknownState);
        return None;
    };

    let states = states_mut(tick.world, tick.role, id)?;
    if !states.set_encoded(kind, &tick.out.commands.state_bytes[bytes]) {
        tick.refuse(CommandRefusal::StateTooLarge);
    }
    tick.show_holder(id);
    Some(())
}

/// A holder's states. The match, a team or a player that has had no actor and no state is added for them.
fn states_mut(world: &mut World, role: Role, id: HolderId) -> Option<&mut States> {
    match Holder::of(id) {
        Holder::Pawn(_) => {
            let index = world.index_of(id)?;
            Some(&mut world.pawns[index].states)
        }
        Holder::Object(_) => world.objects.get_mut(id).map(|object| &mut object.states),
        _ => {
            let index = world.holder_index(id).unwrap_or_else(|index| {
                let is_known_whole = role == Role::Authority
                    || world.pawns.iter().any(|pawn| pawn.player == Some(id));
                let setup = if is_known_whole { Setup::New } else { Setup::Proxy };
                world.holders.insert(index, BodilessHolder::new(id, setup));
                index
            });
            Some(&mut world.holders[index].states)
        }
    }
}
