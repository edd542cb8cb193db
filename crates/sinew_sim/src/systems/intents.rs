//! What abilities do across pawns: intents, and attributes that follow another pawn's.

use sinew_ability::{Actor, IntentQueue};

use crate::salts;
use crate::tick::runner::TickRunner;

/// Delivers the intents in the order that they were sent, and then those that the deliveries cause.
pub(crate) fn resolve(tick: &mut TickRunner<'_>) {
    let mut queue = IntentQueue::new(&tick.out.outbox);
    while let Some(intent) = queue.next(&mut tick.out.outbox) {
        tick.change_actor(intent.target(), intent.key(), |actor| actor.receive(&intent));
    }
}

/// Recomputes attributes that depend on a live attribute of an effect's source.
pub(crate) fn refresh_live_sources(tick: &mut TickRunner<'_>) {
    for index in 0..tick.world.pawns.len() {
        Actor::follow_sources(
            &mut tick.world.pawns,
            index,
            |pawn| &mut pawn.actor,
            &tick.content.abilities,
        );

        let (pawn, context, out) = tick.borrow_pawn(index);
        let key =
            context.view.seed.at(pawn.id(), context.view.tick).child(salts::OTHER_LIVE_SOURCES);
        pawn.recompute_attributes(context, key, out);
    }
}
