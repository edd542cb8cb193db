//! What objects do to the pawns that enter and leave them: trigger volumes and pickups.

use crate::Holder;
use sinew_ability::{EffectId, EffectSpec, Teams};
use sinew_core::{Key, PawnId, Vec3};

use crate::{
    Content, HolderId, HostCommand, Object, ObjectKind, Overlap, Pawn, Role, System, SystemContext,
    TriggerDef, World, WorldCommands, WorldView,
};

/// Keeps who is inside each trigger, and acts on those who enter and leave. It also brings pickups back.
///
/// A pawn's middle is swept from where it began the tick to where it is, against volumes that move too. So nothing is
/// too fast or too thin to be met.
pub(super) struct Triggers;

impl System for Triggers {
    fn run(&self, tick: &mut SystemContext<'_>) {
        let world = tick.world;
        for object in world.active_objects() {
            let_pawns_leave(tick, object);
            count_down_to_return(tick, object);
        }

        if tick.view.has_triggers() {
            for pawn in world.pawns().iter().filter(|pawn| !pawn.actor().is_dead()) {
                let_pawn_enter(tick, pawn);
            }
        }
    }

    fn is_predicted(&self) -> bool {
        true
    }
}

fn trigger_of<'c>(content: &'c Content, object: &Object) -> Option<&'c TriggerDef> {
    object.def(content)?.trigger.as_ref()
}

/// Where a pawn's middle began this tick, and where it is.
fn path_of(content: &Content, view: &WorldView, pawn: &Pawn) -> [Vec3; 2] {
    let now = pawn.capsule(content).centre();
    [view.pawn(pawn.id()).map_or(now, |before| before.capsule().centre()), now]
}

/// A pawn leaves when it is outside, dead or gone, or the object is off.
fn let_pawns_leave(tick: &mut SystemContext<'_>, object: &Object) {
    let content = tick.content;

    for occupant in object.inside() {
        let stays = match tick.world.pawn(occupant.pawn) {
            Some(pawn) => {
                let overlap =
                    tick.view.overlap(content, object.id(), path_of(content, &tick.view, pawn));
                overlap == Overlap::Inside && !pawn.actor().is_dead()
            }
            // A client's world has only its own pawn.
            None => tick.role != Role::Authority,
        };

        if !stays {
            tick.commands.set_inside(object.id(), occupant.pawn, false);
            apply_leaving(content, tick.world, object, occupant.pawn, tick.commands);
        }
    }
}

fn count_down_to_return(tick: &mut SystemContext<'_>, object: &Object) {
    let Some(left) = object.back_in() else { return };
    let dt = tick.content.tick_rate().tick_length();

    if left <= dt {
        tick.commands.host(HostCommand::SetObject { object: object.id(), on: true });
    } else {
        tick.commands.switch_off(object.id(), Some(left - dt));
    }
}

/// Fires each trigger that a pawn has met on this tick, and was not inside already.
fn let_pawn_enter(tick: &mut SystemContext<'_>, pawn: &Pawn) {
    let SystemContext { content, world, key, .. } = *tick;
    let view: &WorldView = &tick.view;
    let commands = &mut *tick.commands;
    let id = pawn.id();

    view.triggers_on_path(content, path_of(content, view, pawn), |object, overlap| {
        let Some(trigger) =
            trigger_of(content, object).filter(|trigger| admits(content, trigger, object, pawn))
        else {
            return;
        };
        let was_inside = object.inside().iter().any(|occupant| occupant.pawn == id);
        if was_inside || (trigger.pickup && is_taken_before(content, world, view, object, pawn)) {
            return;
        }

        commands.set_inside(object.id(), id, true);
        apply_entering(
            content,
            object,
            trigger,
            id,
            key.child(object.id().0.into()).child(id.0.into()),
            commands,
        );

        if let Some(event) = trigger.announce {
            for listener in [Holder::Team(pawn.team()), Holder::Match] {
                commands.send_event(listener.id(), event, Some(id), 0.0);
            }
        }
        if trigger.collect {
            commands.host(HostCommand::CollectItems { pawn: id, object: object.id() });
        }

        if overlap == Overlap::Passes || trigger.pickup {
            commands.set_inside(object.id(), id, false);
            apply_leaving(content, world, object, id, commands);
        }
        match trigger.respawn {
            _ if !trigger.pickup => {}
            Some(wait) => commands.switch_off(object.id(), Some(wait)),
            None => commands.despawn(object.id()),
        }
    });
}

/// Whether a pawn's team, tags and attributes let it enter.
fn admits(content: &Content, trigger: &TriggerDef, object: &Object, pawn: &Pawn) -> bool {
    let is_ally = object.team() == Some(pawn.team());
    let team_fits = trigger.teams == Teams::Any || is_ally == (trigger.teams == Teams::Allies);
    team_fits
        && trigger.when.as_ref().is_none_or(|query| query.matches(pawn.actor().tags().iter()))
        && trigger
            .test
            .as_ref()
            .is_none_or(|test| pawn.actor().magnitude(content.abilities(), test).abs() > 0.0)
}

/// Whether a pawn with a lower id reaches a pickup on this tick too, and so takes it.
fn is_taken_before(
    content: &Content,
    world: &World,
    view: &WorldView,
    pickup: &Object,
    pawn: &Pawn,
) -> bool {
    let mut earlier = world.pawns().iter().take_while(|other| other.id() < pawn.id());
    earlier.any(|other| {
        !other.actor().is_dead()
            && view.overlap(content, pickup.id(), path_of(content, view, other)) != Overlap::Outside
            && trigger_of(content, pickup)
                .is_some_and(|trigger| admits(content, trigger, pickup, other))
    })
}

/// The source of what a trigger applies and sends. A prop with no actor is part of the level, and so is no source.
fn source_of(object: &Object) -> Option<HolderId> {
    let is_scenery = matches!(object.kind(), ObjectKind::Prop(_)) && object.actor().is_none();
    (!is_scenery).then_some(object.id())
}

/// The handle of the `index`th effect that a pawn has while it is inside an object.
fn lasting_handle(object: &Object, index: u64) -> Key {
    Key::seed(object.id().0.into()).child(index)
}

/// Gives a pawn the trigger's ammunition, weapon, effects and event, and tells the object.
fn apply_entering(
    content: &Content,
    object: &Object,
    trigger: &TriggerDef,
    pawn: PawnId,
    key: Key,
    commands: &mut WorldCommands,
) {
    if trigger.restock {
        commands.restock(pawn);
    }
    if let Some(weapon) = trigger.weapon {
        commands.host(HostCommand::GiveWeapon { pawn, weapon });
    }

    let mut apply = |effect: EffectId, handle: Key| {
        let mut spec = EffectSpec::new(effect, handle);
        if let Some(actor) = object.actor() {
            spec = spec.from_source(content.abilities(), actor);
        }
        spec.source = source_of(object);
        commands.apply_effect(pawn, spec);
    };
    for (&effect, index) in trigger.effects.iter().zip(0..) {
        apply(effect, key.child(index));
    }
    for (&effect, index) in trigger.while_inside.iter().zip(0..) {
        apply(effect, lasting_handle(object, index));
    }

    if let Some(event) = trigger.event {
        commands.send_event(pawn, event, source_of(object), 0.0);
    }
    if let Some(event) = trigger.notify {
        commands.send_event(object.id(), event, Some(pawn), 0.0);
    }
}

/// Takes back the effects that a pawn had while it was inside, and tells it and the object that it has left.
pub(crate) fn apply_leaving(
    content: &Content,
    world: &World,
    object: &Object,
    pawn: PawnId,
    commands: &mut WorldCommands,
) {
    let Some(trigger) = trigger_of(content, object) else { return };
    let active = world.actor(pawn).map_or(&[][..], |actor| actor.effects());

    for (&effect, index) in trigger.while_inside.iter().zip(0..) {
        // An effect that stacks has the handle of its first stack, which another trigger may have given.
        let own = lasting_handle(object, index);
        let mut alike = active.iter().filter(|active| active.effect == effect);
        let has_own = alike.clone().any(|active| active.handle == own);
        let is_shared = !has_own && content.abilities().effects()[effect].stacks();

        let handle = alike.next().filter(|_| is_shared).map_or(own, |active| active.handle);
        commands.host(HostCommand::RemoveEffect { pawn, handle, stacks: Some(1) });
    }

    if let Some(event) = trigger.leave_event {
        commands.send_event(pawn, event, source_of(object), 0.0);
    }
    if let Some(event) = trigger.notify_leave {
        commands.send_event(object.id(), event, Some(pawn), 0.0);
    }
}
