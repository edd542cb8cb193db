//! What abilities do across holders: intents, and attributes that follow another holder's.

use sinew_ability::{Actor, IntentQueue};

use crate::tick::runner::TickRunner;
use crate::{HolderId, salts};

/// Delivers the intents in the order that they were sent, and then those that the deliveries cause.
pub(super) fn resolve(tick: &mut TickRunner<'_>) {
    let mut queue = IntentQueue::new(&tick.out.outbox);
    while let Some(intent) = queue.next(&mut tick.out.outbox) {
        tick.change_actor(intent.target(), intent.key(), |actor| actor.receive(&intent));
    }
}

/// Recomputes attributes that depend on a live attribute of an effect's source.
pub(crate) fn refresh_live_sources(tick: &mut TickRunner<'_>) {
    for index in 0..tick.world.pawns.len() {
        follow_sources(tick, tick.world.pawns[index].id());
    }
    for index in 0..tick.world.holders.len() {
        follow_sources(tick, tick.world.holders[index].id());
    }
    for index in 0..tick.world.objects.awake().len() {
        follow_sources(tick, tick.world.objects.awake()[index]);
    }
}

/// The holder's actor is taken out of the world while it reads the others.
fn follow_sources(tick: &mut TickRunner<'_>, id: HolderId) -> Option<()> {
    tick.world.actor(id).filter(|actor| actor.follows_a_source())?;

    let mut actor = std::mem::replace(tick.actor_mut(id)?, Actor::new(id));
    actor.follow_sources(&tick.content.abilities, |source| tick.world.actor(source));
    let is_stale = !actor.is_idle();
    *tick.actor_mut(id)? = actor;

    if is_stale {
        tick.change_actor(id, tick.key(id, salts::OTHER_LIVE_SOURCES), |_| {});
    }
    Some(())
}
