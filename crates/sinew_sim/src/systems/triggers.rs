//! What props do to the pawns that enter them: trigger volumes and pickups.

use sinew_ability::{EffectSpec, GameplayEvent};
use sinew_core::{Key, Quat, Vec3, math};

use crate::content::level::{PropId, TriggerDef};
use crate::salts;
use crate::tick::runner::TickRunner;
use crate::world::event::WorldEvent;
use crate::world::prop::PropState;

use crate::systems::world_commands::set_prop;

/// Fires the triggers that pawns have entered, and brings back pickups whose time has come.
pub(crate) fn update(tick: &mut TickRunner<'_>) {
    let content = tick.content;
    for prop_index in 0..tick.world.props.len() {
        let state = tick.world.props[prop_index];
        let Some(trigger) = &content.props()[state.prop].trigger else { continue };

        if state.on {
            fire_for_entering_pawns(tick, prop_index, trigger);
        } else if let Some(left) = state.back_in {
            let dt = content.tick_rate().tick_length();
            tick.world.props[prop_index].back_in = Some(left - dt);
            if left <= dt {
                set_prop(tick, state.prop, true);
            }
        }
    }
}

/// A trigger fires for each pawn that was outside when the tick began. A pickup fires for the first pawn inside.
fn fire_for_entering_pawns(tick: &mut TickRunner<'_>, prop_index: usize, trigger: &TriggerDef) {
    let content = tick.content;
    let PropState { prop, clock, .. } = tick.world.props[prop_index];
    let key = tick.world.seed.at(salts::TRIGGERS, tick.world.tick).child(prop_index as u64);

    let pose = content.level_table.pose(prop, clock);
    let undo_yaw = if pose.yaw == 0.0 { Quat::IDENTITY } else { math::rotation(-pose.yaw, 0.0) };
    let volumes = &content.props()[prop].shapes.volumes;
    let is_inside = |point: Vec3| {
        let as_defined = undo_yaw * (point - pose.shift - pose.pivot) + pose.pivot;
        volumes.iter().any(|volume| volume.contains(as_defined))
    };

    for pawn_index in 0..tick.world.pawns.len() {
        let pawn = &tick.world.pawns[pawn_index];
        if pawn.actor.is_dead() || !is_inside(pawn.capsule(content).centre()) {
            continue;
        }

        let was_inside =
            tick.view.view_of(pawn.id()).is_some_and(|before| is_inside(before.capsule.centre()));
        if was_inside && !trigger.pickup {
            continue;
        }
        if trigger.when.as_ref().is_some_and(|query| !query.matches(pawn.actor.tags().iter())) {
            continue;
        }

        fire_trigger(tick, trigger, prop, pawn_index, key.child(pawn_index as u64));
        if trigger.pickup {
            tick.world.props[prop_index].back_in = trigger.respawn;
            set_prop(tick, prop, false);
            return;
        }
    }
}

/// Gives one pawn the trigger's ammunition, weapon, effects and event.
fn fire_trigger(
    tick: &mut TickRunner<'_>,
    trigger: &TriggerDef,
    prop: PropId,
    pawn_index: usize,
    key: Key,
) {
    let pawn = &mut tick.world.pawns[pawn_index];
    tick.out.emit(pawn.id(), WorldEvent::Entered { prop });

    if trigger.restock {
        pawn.loadout.restock(tick.content.weapons());
    }
    if let Some(weapon) = trigger.weapon {
        pawn.take_weapon(tick.content, weapon);
    }

    tick.change_actor_at(pawn_index, key, |actor| {
        for (&effect, index) in trigger.effects.iter().zip(0..) {
            // A refusal is reported as an event.
            let _ = actor.apply(EffectSpec::new(effect, key.child(index)));
        }
        if let Some(event) = trigger.event {
            actor.send(GameplayEvent::new(event, None, 0.0));
        }
    });
}
