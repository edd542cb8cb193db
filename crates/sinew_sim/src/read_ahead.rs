//! Fetching pawns into the cache before their steps. It changes nothing.

use std::hint::black_box;

use crate::Pawn;

/// Each pawn in turn. A large world is not in the cache, and the misses of several pawns overlap where those of one step cannot.
pub(crate) fn reading_ahead(pawns: &mut [Pawn]) -> impl Iterator<Item = &mut Pawn> {
    pawns.chunks_mut(16).flat_map(|pawns| {
        pawns.iter().for_each(read_ahead);
        pawns
    })
}

fn read_ahead(pawn: &Pawn) {
    let Pawn { actor, arms, mover, .. } = pawn;
    actor.read_abilities_ahead();
    pawn.previous.read_ahead();
    black_box((arms.carried().first().copied(), arms.swing.is_some(), pawn.mind.orders.len()));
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
