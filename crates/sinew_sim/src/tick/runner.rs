//! The state that the phases of a tick share.

use sinew_ability::{Actor, ActorMut};
use sinew_core::collision::Capsule;
use sinew_core::{Key, PawnId, Quat, Time};
use sinew_input::Aim;

use crate::commands::holders;
use crate::tick::context::{Role, TickContext};
use crate::tick::step_host::{HolderBody, HolderParts};
use crate::world::holder::{Setup, find_holder};
use crate::{
    Allegiance, CommandRefusal, Content, Holder, HolderId, Object, Pawn, StepOutput, Viewpoint,
    World, WorldEvent, WorldView,
};

/// One tick in progress.
pub(crate) struct TickRunner<'a> {
    pub content: &'a Content,
    pub world: &'a mut World,
    pub view: &'a mut WorldView,
    pub out: &'a mut StepOutput,
    pub role: Role,
}

impl TickRunner<'_> {
    /// The key of one random stream of a holder on this tick.
    pub(crate) fn key(&self, id: HolderId, salt: u64) -> Key {
        self.world.seed.at(id, self.world.tick).child(salt)
    }

    /// Reports an event of a holder, or with `None` of the world.
    pub(crate) fn emit(&mut self, holder: impl Into<Option<HolderId>>, event: WorldEvent) {
        self.out.emit(holder, event);
    }

    /// Reports that a command was not carried out.
    pub(crate) fn refuse(&mut self, reason: CommandRefusal) {
        self.emit(None, WorldEvent::CommandRefused { reason });
    }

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
        let context = TickContext::new(self.content, self.view, self.role);
        (&mut self.world.pawns[index], context, self.out)
    }

    /// Shows a pawn in the view as it is now.
    pub(crate) fn show_pawn(&mut self, id: PawnId) {
        if let Some(pawn) = self.world.pawn(id) {
            self.view.refresh_pawn(self.content, pawn);
        }
    }

    /// Shows an object in the view as it is now.
    pub(crate) fn show_object(&mut self, id: HolderId) {
        if let Some(object) = self.world.object(id) {
            self.view.objects.refresh(self.content, object);
        }
    }

    /// Shows any holder but a pawn in the view as it is now.
    pub(crate) fn show_holder(&mut self, id: HolderId) {
        match Holder::of(id) {
            Holder::Pawn(_) => {}
            Holder::Object(_) => self.show_object(id),
            _ => self.view.refresh_holder(self.world, id),
        }
    }

    /// Changes an object. Returns `None` if it is not in the world.
    pub(crate) fn change_object(
        &mut self,
        id: HolderId,
        change: impl FnOnce(&mut Object),
    ) -> Option<()> {
        let object = self.world.objects.get_mut(id)?;
        change(object);
        self.view.objects.refresh(self.content, object);
        Some(())
    }

    /// Calls `act` with a view that shows the pawns other than `viewer` as they were `delay` ago.
    pub(crate) fn rewound(
        &mut self,
        viewer: HolderId,
        delay: Time,
        act: impl FnOnce(TickContext<'_>, &mut StepOutput),
    ) {
        self.view.rewind_for(
            self.content,
            &self.world.lag_history,
            &self.world.objects,
            viewer,
            delay,
        );
        act(
            TickContext {
                view_delay: delay,
                ..TickContext::new(self.content, self.view, self.role)
            },
            self.out,
        );
        self.view.rewind = None;
    }

    /// How far a holder that is no pawn has been set up.
    pub(crate) fn setup_of(&self, id: HolderId) -> Option<Setup> {
        match Holder::of(id) {
            Holder::Object(_) => self.world.object(id).map(|object| object.setup),
            _ => find_holder(&self.world.holders, id).map(|holder| holder.setup),
        }
    }

    /// Any holder's actor, to change without running its abilities.
    pub(crate) fn actor_mut(&mut self, id: HolderId) -> Option<&mut Actor> {
        match Holder::of(id) {
            Holder::Pawn(_) => self.pawn_mut(id).map(|pawn| &mut pawn.actor),
            Holder::Object(_) => self.world.objects.get_mut(id)?.actor.as_deref_mut(),
            _ => {
                let index = self.world.holder_index(id).ok()?;
                Some(&mut self.world.holders[index].actor)
            }
        }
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

    /// As [`TickRunner::change_actor_at`], for any holder. Returns `None` if that is not in the world, has no actor,
    /// or is a client's copy.
    pub(crate) fn change_actor<T>(
        &mut self,
        id: HolderId,
        key: Key,
        change: impl FnOnce(&mut ActorMut<'_>) -> T,
    ) -> Option<()> {
        if let Holder::Pawn(_) = Holder::of(id) {
            let index = self.world.index_of(id)?;
            self.change_actor_at(index, key, change);
            return Some(());
        }

        let mut change = Some(change);
        self.change_other_actor(id, key, &mut |actor| {
            if let Some(change) = change.take() {
                change(actor);
            }
        })
    }

    /// Changes the actor of a holder that is no pawn. It is not generic, so that it is compiled once.
    fn change_other_actor(
        &mut self,
        id: HolderId,
        key: Key,
        change: &mut dyn FnMut(&mut ActorMut<'_>),
    ) -> Option<()> {
        match self.setup_of(id)? {
            Setup::Proxy => return None,
            Setup::New | Setup::Refit => holders::set_up(self, id),
            Setup::Done => {}
        }

        let context = TickContext::new(self.content, self.view, self.role);
        let dt = self.content.tick_rate().tick_length();

        if let Ok(index) = self.world.holder_index(id) {
            let holder = &mut self.world.holders[index];
            let allegiance = Allegiance {
                team: holder.team,
                squad: None,
                player: holder.player(),
                owner: holder.pawn,
            };
            let parts =
                HolderParts { allegiance, body: HolderBody::None, states: &mut holder.states, dt };
            parts.change_actor(&mut holder.actor, context, key, self.out, change);
            self.show_holder(id);
            return Some(());
        }

        self.world.object(id)?.actor()?;
        let object = self.world.objects.get_mut(id)?;
        let viewpoint = Viewpoint {
            position: object.position(self.content),
            body: Capsule::upright(object.centre(self.content), 0.0, 0.0),
            aim: Aim::new(object.pose(self.content).yaw, 0.0),
            frame: Quat::IDENTITY,
        };
        let allegiance = Allegiance {
            team: object.team,
            squad: None,
            player: object.player,
            owner: object.owner,
        };
        let body = HolderBody::Object {
            viewpoint,
            inside: &object.inside,
            inventory: &mut object.inventory,
        };

        let parts = HolderParts { allegiance, body, states: &mut object.states, dt };
        parts.change_actor(object.actor.as_deref_mut()?, context, key, self.out, change);
        self.show_object(id);
        Some(())
    }
}
