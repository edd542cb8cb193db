//! Who has which controller, and the pawns that come and go with them.

use std::collections::BTreeMap;
use std::time::Duration;

use sinew_core::{Vec3, math};
use sinew_sim::{ControllerId, HostCommand, PawnDefId, Simulation, Spawn};

use crate::ClientId;

/// Lower numbers are left to players at the server's own machine.
const FIRST_CONTROLLER: u32 = 100;

struct Seat {
    controller: ControllerId,
    /// Its place in the round of starts: the lowest that was free.
    turn: usize,
    /// When it is given up, if its player is away.
    kept_until: Option<Duration>,
    used: bool,
}

#[derive(Default)]
pub(super) struct Seats {
    seats: BTreeMap<ClientId, Seat>,
    given: u32,
    /// Those to be given a pawn, each with its turn.
    arrivals: Vec<(ControllerId, usize)>,
    /// Those whose pawn is to go.
    departures: Vec<ControllerId>,
}

impl Seats {
    pub(super) fn reserve(&mut self, client: ClientId, controller: ControllerId) {
        let mut taken: Vec<_> = self.seats.values().map(|seat| seat.turn).collect();
        taken.sort_unstable();
        let turn = taken.iter().zip(0..).take_while(|(taken, turn)| **taken == *turn).count();
        self.seats.insert(client, Seat { controller, turn, kept_until: None, used: false });
    }

    /// A client's controller, and whether they have had it before. `None` if all `room` seats are taken.
    pub(super) fn take(&mut self, client: ClientId, room: usize) -> Option<(ControllerId, bool)> {
        if !self.seats.contains_key(&client) && self.seats.len() < room {
            // Never one that was used, so that a new player inherits nothing.
            let mut next = || (self.given += 1, ControllerId(FIRST_CONTROLLER + self.given - 1)).1;
            let is_free =
                |own: &ControllerId| self.seats.values().all(|seat| seat.controller != *own);
            let controller = std::iter::repeat_with(&mut next).find(is_free)?;
            self.reserve(client, controller);
        }

        let seat = self.seats.get_mut(&client)?;
        seat.kept_until = None;
        self.arrivals.push((seat.controller, seat.turn));
        Some((seat.controller, std::mem::replace(&mut seat.used, true)))
    }

    pub(super) fn keep(&mut self, client: ClientId, until: Duration) {
        self.seats.entry(client).and_modify(|seat| seat.kept_until = Some(until));
    }

    /// Frees the seats whose time is up, and returns their controllers.
    pub(super) fn expire(&mut self, now: Duration) -> Vec<(ClientId, ControllerId)> {
        let over =
            self.seats.extract_if(.., |_, seat| seat.kept_until.is_some_and(|until| until <= now));
        let over: Vec<_> = over.map(|(client, seat)| (client, seat.controller)).collect();
        self.departures.extend(over.iter().map(|gone| gone.1));
        over
    }

    /// Queues the spawns and despawns, if the server is to make them.
    pub(super) fn furnish(&mut self, sort: Option<PawnDefId>, simulation: &mut Simulation) {
        let mut arrivals = std::mem::take(&mut self.arrivals);
        let departures = std::mem::take(&mut self.departures);
        let Some(sort) = sort else { return };

        arrivals.sort_unstable();
        arrivals.dedup();
        for (controller, turn) in arrivals {
            if simulation.world().pawn_of(controller).is_none() && !departures.contains(&controller)
            {
                simulation.spawn(start(simulation, sort, turn).possessed_by(controller));
            }
        }

        for controller in departures {
            if let Some(pawn) = simulation.world().pawn_of(controller).map(|pawn| pawn.id()) {
                simulation.host(HostCommand::Despawn { pawn });
            }
        }
    }
}

/// Later rounds of the starts stand on a sunflower's spiral around them, about 2 m apart.
fn start(simulation: &Simulation, sort: PawnDefId, turn: usize) -> Spawn {
    let starts = &simulation.content().net().starts;
    let round = turn / starts.len().max(1);
    let start = starts.get(turn % starts.len().max(1));
    let start = start.copied().unwrap_or_default();
    let round = round as f32;
    let aside: Vec3 = math::direction(round * 137.508, 0.0) * 1.3 * round.sqrt();
    let mut spawn = Spawn::new(sort, start.at + aside).in_team(start.team);
    spawn.yaw = start.yaw;
    spawn
}
