//! Fetching pawns and objects into the cache before their steps. It changes nothing.

use std::hint::black_box;

use arrayvec::ArrayVec;

use crate::{Object, Pawn, World, WorldView};

/// The number of pawns or objects that are fetched together.
const BATCH: usize = 16;
/// Fewer awake objects than this stay in the cache from one tick to the next.
const MANY_OBJECTS: usize = 2000;

/// Yields each pawn in turn. A large world is not in the cache, and the misses of several pawns overlap where
/// those of one step cannot.
pub(crate) fn reading_ahead(pawns: &mut [Pawn]) -> impl Iterator<Item = &mut Pawn> {
    let is_large = pawns.len() >= BATCH;
    pawns.chunks_mut(BATCH).flat_map(move |pawns| {
        if is_large {
            pawns.iter().for_each(read_ahead);
        }
        pawns
    })
}

/// Touches one value in each cache line that a step is likely to need.
fn read_ahead(pawn: &Pawn) {
    let Pawn { actor, loadout, mover, bot_state, .. } = pawn;
    actor.read_abilities_ahead();
    pawn.previous.read_ahead();
    black_box((loadout.carried().first().copied(), loadout.swing.is_some()));
    black_box((
        bot_state.orders.len(),
        bot_state.enemy,
        bot_state.journey,
        bot_state.navigator.progress(),
    ));
    black_box((
        pawn.motions.samples().next(),
        pawn.configs.iter().next(),
        pawn.buffer.waiting().len(),
    ));

    black_box((
        mover.position.x,
        mover.frame().x,
        mover.ground().is_some(),
        mover.forces().count(),
        pawn.age,
    ));
}

/// Fetches the batch of awake objects that starts at `index`, if one does, and their copies in the view. Objects are
/// visited in order of id, which is no order in memory.
#[inline]
pub(crate) fn read_objects_ahead(world: &World, view: &WorldView, index: usize) {
    let awake = world.objects.awake();
    if awake.len() < MANY_OBJECTS || !index.is_multiple_of(BATCH) {
        return;
    }

    // Each loop is short, so that the misses of many of its turns overlap.
    let mut objects = ArrayVec::<&Object, { 2 * BATCH }>::new();
    for &id in awake.iter().skip(index).take(BATCH) {
        objects.extend(world.object(id));
        objects.extend(view.object(id));
    }
    for object in &objects {
        black_box((object.id, object.yaw, object.on, object.inside.len()));
        black_box((object.flight.is_some(), object.shot.is_some(), object.driven.is_some()));
    }
    for actor in objects.iter().filter_map(|object| object.actor()) {
        actor.read_copy_ahead();
    }
}
