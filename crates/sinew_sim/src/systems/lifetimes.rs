//! Ending objects.

use sinew_ability::Actor;
use sinew_core::Time;

use crate::{Holder, Object, Role, System, SystemContext};

/// Despawns each object whose lifetime is over, whose owner has gone, or that has died and finished its abilities.
pub(super) struct Lifetimes;

impl System for Lifetimes {
    fn run(&self, tick: &mut SystemContext<'_>) {
        for object in tick.world.active_objects() {
            // A client is not told which abilities another's object runs.
            let has_died = tick.role == Role::Authority
                && object.is_on()
                && object.actor().is_some_and(is_finished);

            if has_died
                || object.life_left() == Some(Time::ZERO)
                || has_lost_its_owner(tick, object)
            {
                tick.commands.despawn(object.id());
            }
        }
    }

    fn is_predicted(&self) -> bool {
        true
    }
}

fn is_finished(actor: &Actor) -> bool {
    actor.is_dead() && actor.running().next().is_none()
}

/// Whether an object ends with its owner, and that is dead or gone. A client cannot tell gone from unknown.
fn has_lost_its_owner(tick: &SystemContext<'_>, object: &Object) -> bool {
    let ends_with_owner = object.def(tick.content).is_some_and(|def| def.ends_with_owner);
    let Some(owner) = object.owner().filter(|_| ends_with_owner) else { return false };

    let is_there = match Holder::of(owner) {
        Holder::Object(_) => tick.world.object(owner).is_some(),
        _ => tick.world.actor(owner).is_some(),
    };
    let is_dead = tick.world.actor(owner).is_some_and(Actor::is_dead);
    is_dead || (!is_there && tick.role == Role::Authority)
}
