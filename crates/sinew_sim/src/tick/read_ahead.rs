//! Fetching pawns into the cache before their steps. It changes nothing.

use std::hint::black_box;

use crate::Pawn;

/// The number of pawns that are fetched together.
const BATCH: usize = 16;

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
