//! Player slots: who has which controller, and the pawns that come and go with them.

use std::collections::BTreeMap;
use std::time::Duration;

use sinew_sim::{ControllerId, Holder, HostCommand, PawnDefId, Simulation, Spawn, Start};

use super::{Seat, ServerOptions};
use crate::ClientId;

/// Lower numbers are left to players at the server's own machine.
const FIRST_CONTROLLER: u32 = 100;

struct PlayerSlot {
    controller: ControllerId,
    /// The slot's place in the round of starts: the lowest that was free.
    turn: usize,
    /// When the slot is given up, if its player is away.
    kept_until: Option<Duration>,
    /// Whether its player has joined before.
    used: bool,
}

#[derive(Default)]
pub(super) struct PlayerSlots {
    slots: BTreeMap<Seat, PlayerSlot>,
    /// How many controllers have been given out.
    given: u32,
    /// The players to be given a pawn, each with their turn.
    arrivals: Vec<(ControllerId, usize)>,
    /// The players whose pawn is to go.
    departures: Vec<ControllerId>,
    /// Whether bots have been given the empty seats.
    has_bots: bool,
}

impl PlayerSlots {
    pub(super) fn reserve(&mut self, seat: Seat, controller: ControllerId) {
        let mut taken: Vec<_> = self.slots.values().map(|slot| slot.turn).collect();
        taken.sort_unstable();
        let turn = taken.iter().zip(0..).take_while(|(taken, turn)| **taken == *turn).count();
        self.slots.insert(seat, PlayerSlot { controller, turn, kept_until: None, used: false });
    }

    /// A player's controller, and whether they have had it before. `None` if all `room` slots are taken, or all
    /// `clients_room` of those that one client may have.
    pub(super) fn take(
        &mut self,
        seat: Seat,
        room: usize,
        clients_room: usize,
    ) -> Option<(ControllerId, bool)> {
        let has_room = self.slots.len() < room
            && self.slots.range(Seat::all_of(seat.client)).count() < clients_room;
        if !self.slots.contains_key(&seat) && has_room {
            let controller = self.new_controller();
            self.reserve(seat, controller);
        }

        let slot = self.slots.get_mut(&seat)?;
        slot.kept_until = None;
        self.arrivals.push((slot.controller, slot.turn));
        let returned = std::mem::replace(&mut slot.used, true);
        Some((slot.controller, returned))
    }

    /// A controller that has never been used, so that a new player inherits nothing.
    fn new_controller(&mut self) -> ControllerId {
        loop {
            let controller = ControllerId(FIRST_CONTROLLER + self.given);
            self.given += 1;
            if self.slots.values().all(|slot| slot.controller != controller) {
                return controller;
            }
        }
    }

    /// Keeps the slot of a player who has left, until a time.
    pub(super) fn keep(&mut self, seat: Seat, until: Duration) {
        self.slots.entry(seat).and_modify(|slot| slot.kept_until = Some(until));
    }

    /// Frees the slots whose time is up, and returns their clients and controllers.
    pub(super) fn expire(&mut self, now: Duration) -> Vec<(ClientId, ControllerId)> {
        let over =
            self.slots.extract_if(.., |_, slot| slot.kept_until.is_some_and(|until| until <= now));
        let over: Vec<_> = over.map(|(seat, slot)| (seat.client, slot.controller)).collect();
        self.departures.extend(over.iter().map(|gone| gone.1));
        over
    }

    /// Queues the spawns and despawns, if the server is to make them.
    pub(super) fn spawn_and_despawn(
        &mut self,
        options: &ServerOptions,
        simulation: &mut Simulation,
    ) {
        let mut arrivals = std::mem::take(&mut self.arrivals);
        let departures = std::mem::take(&mut self.departures);
        let Some(pawn_type) = options.player else { return };
        let seats_change = !self.has_bots || !arrivals.is_empty() || !departures.is_empty();

        arrivals.sort_unstable();
        arrivals.dedup();
        for (controller, turn) in arrivals {
            if simulation.world().pawn_of(controller).is_none() && !departures.contains(&controller)
            {
                simulation.spawn(start(simulation, pawn_type, turn).possessed_by(controller));
            }
        }

        for controller in departures {
            if let Some(pawn) = simulation.world().pawn_of(controller).map(|pawn| pawn.id()) {
                simulation.host(HostCommand::Despawn { pawn });
            }

            let player = Holder::Player(controller).id();
            if simulation.world().actor(player).is_some() {
                simulation.host(HostCommand::Despawn { pawn: player });
            }
        }

        if seats_change && options.seats > 0 {
            let types = simulation.content().net().bots.types.clone();
            simulation.host(HostCommand::FillSeats { seats: options.seats, types });
            self.has_bots = true;
        }
    }
}

/// The pawn of the `turn`th player, at the next of the starts.
pub(crate) fn start(simulation: &Simulation, pawn_type: PawnDefId, turn: usize) -> Spawn {
    let starts = simulation.content().starts(simulation.world().level());
    let start = Start::in_turn(starts.iter().copied(), turn);

    let mut spawn = Spawn::new(pawn_type, start.at).in_team(start.team);
    spawn.yaw = start.yaw;
    spawn
}
