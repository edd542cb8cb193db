//! Which pawn each controller has.

use sinew_sim::{ControllerId, Pawn, World};

/// An index for [`World::pawn_of`], which scans every pawn. It holds until the world changes.
#[derive(Default)]
pub(super) struct Possessions {
    /// Each controller with the index of a pawn that it has, in order.
    pairs: Vec<(ControllerId, usize)>,
}

impl Possessions {
    pub(super) fn update(&mut self, world: &World) {
        let pawns = world.pawns().iter().enumerate();
        self.pairs.clear();
        self.pairs.extend(pawns.filter_map(|(index, pawn)| Some((pawn.controller()?, index))));
        self.pairs.sort_unstable();
    }

    /// The first pawn that a controller has.
    pub(super) fn pawn_of<'w>(
        &self,
        world: &'w World,
        controller: ControllerId,
    ) -> Option<&'w Pawn> {
        let first = self.pairs.partition_point(|pair| pair.0 < controller);
        let (_, index) = self.pairs.get(first).filter(|pair| pair.0 == controller)?;
        world.pawns().get(*index)
    }
}
