//! The state that the phases of a tick share.

use sinew_ability::ActorMut;
use sinew_core::{Key, PawnId};

use crate::content::Content;
use crate::pawn::Pawn;
use crate::tick::context::{Role, TickContext};
use crate::tick::output::StepOutput;
use crate::world::World;
use crate::world::event::WorldEvent;
use crate::world::view::WorldView;

/// One tick in progress. Nothing in `view` or `out` carries over from the last tick.
pub(crate) struct TickRunner<'a> {
    pub content: &'a Content,
    pub world: &'a mut World,
    pub view: &'a mut WorldView,
    pub out: &'a mut StepOutput,
    pub role: Role,
}

impl TickRunner<'_> {
    /// The pawn with this id, if it is in the world.
    pub(crate) fn pawn_mut(&mut self, id: PawnId) -> Option<&mut Pawn> {
        let index = self.world.index_of(id)?;
        Some(&mut self.world.pawns[index])
    }

    /// The pawn at `index`, with the context and the output that a change to it needs.
    pub(crate) fn borrow_pawn(
        &mut self,
        index: usize,
    ) -> (&mut Pawn, TickContext<'_>, &mut StepOutput) {
        let context = TickContext { content: self.content, view: self.view, role: self.role };
        (&mut self.world.pawns[index], context, self.out)
    }

    /// Changes the actor of the pawn at `index`, and drops what `change` returns. Refusals are reported as events.
    pub(crate) fn change_actor_at<T>(
        &mut self,
        index: usize,
        key: Key,
        change: impl FnOnce(&mut ActorMut<'_>) -> T,
    ) {
        let (pawn, context, out) = self.borrow_pawn(index);
        pawn.change_actor(context, key, out, |actor, _| {
            change(actor);
        });
    }

    /// As [`TickRunner::change_actor_at`], by id. Returns `None` if the pawn is not in the world.
    pub(crate) fn change_actor<T>(
        &mut self,
        id: PawnId,
        key: Key,
        change: impl FnOnce(&mut ActorMut<'_>) -> T,
    ) -> Option<()> {
        let index = self.world.index_of(id)?;
        self.change_actor_at(index, key, change);
        Some(())
    }

    /// Reports an event of a pawn, or with `None` of the world.
    pub(crate) fn emit(&mut self, pawn: impl Into<Option<PawnId>>, event: WorldEvent) {
        self.out.emit(pawn, event);
    }
}
