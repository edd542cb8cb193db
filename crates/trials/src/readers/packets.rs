//! What comes from the other end of a connection.
//!
//! An input is a byte that is odd for a server, and then packets, each after two bytes of length.
//! An empty packet lets a tick pass.

use std::time::Duration;

use sinew::net::{Client, ClientId, ClientStatus, Server, ServerOptions};
use sinew::prelude::*;

use super::PACK;

const CLIENT: ClientId = ClientId(1);
const TICK: Duration = Duration::from_nanos(16_666_667);
/// A longer input is cut there.
const MAX_TICKS: u32 = 150;

/// One end of a connection.
trait End {
    fn receive(&mut self, now: Duration, packet: &[u8]);
    /// Returns what it sends.
    fn tick(&mut self, now: Duration) -> Vec<Vec<u8>>;
    fn has_joined(&self) -> bool;
}

fn simulation() -> Simulation {
    let content = &PACK.content;
    Simulation::new(content.clone(), World::new(content, content.net().level, 0))
}

fn server() -> (Server, Simulation) {
    let content = &PACK.content;
    let mut simulation = simulation();
    let mut server = Server::new(content.clone(), ServerOptions::of(content));
    server.connect(Duration::ZERO, CLIENT);

    let hero = content.net().player.expect("the pack has a player");
    simulation.spawn(Spawn::new(hero, Vec3::NEG_Z * 6.0).in_team(1));
    (server, simulation)
}

impl End for (Server, Simulation) {
    fn receive(&mut self, now: Duration, packet: &[u8]) {
        self.0.receive(now, CLIENT, packet);
    }

    fn tick(&mut self, now: Duration) -> Vec<Vec<u8>> {
        self.0.step(now, &mut self.1);
        std::iter::from_fn(|| Some(self.0.poll_packet()?.1)).collect()
    }

    fn has_joined(&self) -> bool {
        self.0.members().count() == 1
    }
}

fn client() -> (Client, Simulation) {
    (Client::new(PACK.content.clone(), ControllerId(1)), simulation())
}

impl End for (Client, Simulation) {
    fn receive(&mut self, now: Duration, packet: &[u8]) {
        self.0.receive(now, packet);
    }

    fn tick(&mut self, now: Duration) -> Vec<Vec<u8>> {
        let (client, simulation) = self;
        for _ in 0..client.update(now, simulation) {
            let turn = simulation.world().tick().0 as usize / 6 % 5;
            let action = ["Dash", "Lob", "Move", "Fire", "Jump"][turn];
            let action = PACK.content.names().find(action).expect("the pack has it");
            client.step(simulation, Command::default().with(action, Vec3::X));
        }

        client.play_cues(simulation, |_| {});
        std::iter::from_fn(|| client.poll_packet(now)).collect()
    }

    fn has_joined(&self) -> bool {
        *self.0.status() == ClientStatus::Joined
    }
}

pub(super) fn packets(bytes: &[u8]) -> bool {
    let Some((side, mut rest)) = bytes.split_first() else { return false };
    let mut end: Box<dyn End> = if side % 2 == 1 { Box::new(server()) } else { Box::new(client()) };
    let mut ticks = 0;

    while let Some((length, after)) = rest.split_first_chunk().filter(|_| ticks < MAX_TICKS) {
        let (packet, remaining) =
            after.split_at(after.len().min(u16::from_le_bytes(*length).into()));
        rest = remaining;
        if packet.is_empty() {
            end.tick(TICK * ticks);
            ticks += 1;
        } else {
            end.receive(TICK * ticks, packet);
        }
    }

    end.has_joined()
}

/// What each end of an honest match hears, in a short one and in a longer.
pub(super) fn seeds() -> Vec<Vec<u8>> {
    let record = |ticks| {
        let mut ends: [Box<dyn End>; 2] = [Box::new(client()), Box::new(server())];
        let mut heard = [vec![0], vec![1]];
        let mut sent: Vec<Vec<u8>> = Vec::new();

        for now in (0..ticks).map(|tick| TICK * tick) {
            for (end, heard) in ends.iter_mut().zip(&mut heard) {
                for packet in sent {
                    end.receive(now, &packet);
                    heard.extend([&(packet.len() as u16).to_le_bytes(), &packet[..]].concat());
                }

                sent = end.tick(now);
                heard.extend([0, 0]);
            }
        }

        heard
    };

    [30, 80].into_iter().flat_map(record).collect()
}
