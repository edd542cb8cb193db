//! One world for several players on one client. Each has a world of their own, with what the server has told them.

use sinew_core::PawnId;

use super::ClientWorld;
use crate::simulation::Simulation;
use crate::world::controller::ControllerId;
use crate::world::view::Refresh;
use crate::{HolderId, Object, Pawn, World};

/// One local player's world.
#[derive(Clone, Copy)]
pub struct LocalWorld<'a> {
    /// The world that the player would be shown alone.
    pub simulation: &'a Simulation,
    /// The player's controller on this machine.
    pub controller: ControllerId,
}

impl<'a> LocalWorld<'a> {
    fn world(self) -> &'a World {
        self.simulation.world()
    }

    fn pawn(self) -> Option<&'a Pawn> {
        self.world().pawn_of(self.controller)
    }

    /// Whether a holder is the player's pawn, or the player themselves.
    fn is(self, id: HolderId) -> bool {
        self.pawn().is_some_and(|pawn| pawn.id() == id || pawn.player == Some(id))
    }

    /// Whether the player has made an object, or carries it.
    fn owns(self, object: &Object) -> bool {
        let carrier = object.attachment().map(|attachment| attachment.pawn);
        [carrier, object.owner(), object.player()].into_iter().flatten().any(|id| self.is(id))
    }

    fn knows(self, id: HolderId) -> bool {
        self.world().actor(id).is_some() || self.world().object(id).is_some()
    }
}

/// The index of the player whose version of a holder is shown: the one who predicts it, or else the first who knows of it.
fn source_of(players: &[LocalWorld<'_>], id: HolderId) -> Option<usize> {
    let object = players.iter().find_map(|player| player.world().object(id));
    let predicts =
        |player: &LocalWorld<'_>| player.is(id) || object.is_some_and(|object| player.owns(object));

    players.iter().position(predicts).or_else(|| players.iter().position(|player| player.knows(id)))
}

impl ClientWorld<'_> {
    /// Shows all that any of the players is shown, with each one's own pawn and objects as they predict them.
    pub fn show_together(&mut self, players: &[LocalWorld<'_>]) {
        let Some(first) = players.first() else { return };
        let world = &mut self.0.world;
        world.clone_from(first.world());

        let is_predicted_by_another = |id: &HolderId| source_of(players, *id) != Some(0);
        for id in first.world().objects().map(Object::id).filter(is_predicted_by_another) {
            world.objects.remove(id);
        }

        for (index, player) in players.iter().enumerate().skip(1) {
            add_holders(world, player.world(), |id| source_of(players, id) == Some(index));
        }

        // A player at another machine may have the number that one has here.
        for pawn in world.pawns.iter_mut() {
            let namesake = players.iter().find(|player| pawn.controller == Some(player.controller));
            if let Some(player) = namesake.filter(|player| !player.is(pawn.id())) {
                pawn.controller = Some(ControllerId(!player.controller.0));
            }
        }

        let content = self.0.content().clone();
        self.0.scratch.refresh = Refresh::All;
        self.0.view.update_level(&content, &self.0.world, Refresh::All);
    }

    /// Makes the events those of the players' latest tick. Each holder's come from the world that it is shown from.
    pub fn gather_events(&mut self, players: &[LocalWorld<'_>]) {
        self.clear_events();
        self.0.out.target_traces.clear();

        for (index, player) in players.iter().enumerate() {
            let earlier = self.0.out.events.len();
            for &event in player.simulation.events() {
                let is_shown = match event.pawn.map_or(Some(0), |id| source_of(players, id)) {
                    Some(source) => source == index,
                    // The holder has left every world.
                    None => !self.0.out.events[..earlier].contains(&event),
                };

                if is_shown {
                    self.add_event(event);
                }
            }

            self.0.out.target_traces.extend(player.simulation.target_traces().iter().cloned());
        }
    }
}

/// Copies the wanted pawns, objects and other holders of `source` into `world`, in place of any with their ids.
fn add_holders(world: &mut World, source: &World, is_wanted: impl Fn(PawnId) -> bool) {
    world.next_pawn = world.next_pawn.max(source.next_pawn);

    for pawn in source.pawns().iter().filter(|pawn| is_wanted(pawn.id())) {
        match world.pawns.binary_search_by_key(&pawn.id(), Pawn::id) {
            Ok(index) => world.pawns[index].clone_from(pawn),
            Err(index) => world.pawns.insert(index, pawn.clone()),
        }
    }

    for holder in source.holders.iter().filter(|holder| is_wanted(holder.id())) {
        match world.holders.binary_search_by_key(&holder.id(), |holder| holder.id()) {
            Ok(index) => world.holders[index].clone_from(holder),
            Err(index) => world.holders.insert(index, holder.clone()),
        }
    }

    for object in source.objects().filter(|object| is_wanted(object.id())) {
        world.objects.insert_copy(object);
    }
}
