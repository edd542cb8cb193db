//! What comes from the other end of a connection.
//!
//! An input is a byte that chooses the end and the game, and then packets, each after two bytes of length.
//! An empty packet lets a tick pass.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use sinew::net::{Client, ClientId, ClientStatus, Server, ServerOptions};
use sinew::prelude::*;

use super::{PACK, TICK, pieces, with_length};
use crate::embedded;

const CLIENT: ClientId = ClientId(1);
/// A longer input is cut there.
const MAX_TICKS: u32 = 150;

/// The games whose packets carry a match, objects and items. The first has room for a second player on one connection.
static GAMES: LazyLock<[Arc<Content>; 2]> = LazyLock::new(|| {
    ["packs/skirmish", "packs/delve"]
        .map(|folder| embedded::load(folder).expect("the pack loads").content)
});

/// One end of a connection.
trait End {
    fn receive(&mut self, now: Duration, packet: &[u8]);
    /// Returns what it sends.
    fn tick(&mut self, now: Duration) -> Vec<Vec<u8>>;
    fn has_joined(&self) -> bool;
}

fn simulation(content: &Arc<Content>) -> Simulation {
    Simulation::new(content.clone(), World::new(content, content.net().level, 0))
}

fn server(content: &Arc<Content>) -> Box<dyn End> {
    let mut simulation = simulation(content);
    let mut server = Server::new(content.clone(), ServerOptions::of(content));
    server.connect(Duration::ZERO, CLIENT);

    let hero = content.net().player.expect("the pack has a player");
    simulation.spawn(Spawn::new(hero, Vec3::NEG_Z * 6.0).in_team(1));
    Box::new((server, simulation))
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
        self.0.members().next().is_some()
    }
}

/// A client, with a second player if the game allows one.
fn client(content: &Arc<Content>) -> Box<dyn End> {
    let mut client = Client::new(content.clone(), ControllerId(1));
    client.add_player(ControllerId(2));
    Box::new((client, simulation(content)))
}

impl End for (Client, Simulation) {
    fn receive(&mut self, now: Duration, packet: &[u8]) {
        self.0.receive(now, packet);
    }

    fn tick(&mut self, now: Duration) -> Vec<Vec<u8>> {
        let (client, simulation) = self;
        for _ in 0..client.update(now, simulation) {
            let command = super::each_action_in_turn(simulation);
            client.step_each(simulation, |_| command.clone());
        }

        client.play_cues(simulation, |_| {});
        std::iter::from_fn(|| client.poll_packet(now)).collect()
    }

    fn has_joined(&self) -> bool {
        *self.0.status() == ClientStatus::Joined
    }
}

/// The packets of a duel.
pub(super) fn packets(bytes: &[u8]) -> bool {
    hear(std::slice::from_ref(&PACK.content), bytes)
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    record(std::slice::from_ref(&PACK.content))
}

/// The packets of whole games.
pub(super) fn matches(bytes: &[u8]) -> bool {
    hear(&*GAMES, bytes)
}

pub(super) fn match_seeds() -> Vec<Vec<u8>> {
    record(&*GAMES)
}

/// Gives an input to one end. The lowest bit of its first byte is set for the server, and the rest choose the game.
fn hear(games: &[Arc<Content>], bytes: &[u8]) -> bool {
    let Some((&choice, packets)) = bytes.split_first() else { return false };
    let content = &games[usize::from(choice / 2) % games.len()];
    let mut end = if choice % 2 == 1 { server(content) } else { client(content) };

    let mut ticks = 0;
    for packet in pieces(packets) {
        if packet.is_empty() {
            end.tick(TICK * ticks);
            ticks += 1;
        } else {
            end.receive(TICK * ticks, packet);
        }

        if ticks == MAX_TICKS {
            break;
        }
    }

    end.has_joined()
}

/// What each end of an honest match of each game hears, in a short one and in a longer.
fn record(games: &[Arc<Content>]) -> Vec<Vec<u8>> {
    let play = |(content, game): (&Arc<Content>, u8), ticks| {
        let mut ends = [client(content), server(content)];
        let mut heard = [vec![2 * game], vec![2 * game + 1]];
        let mut sent: Vec<Vec<u8>> = Vec::new();

        for now in (0..ticks).map(|tick| TICK * tick) {
            for (end, heard) in ends.iter_mut().zip(&mut heard) {
                for packet in sent {
                    end.receive(now, &packet);
                    heard.extend(with_length(&packet));
                }

                sent = end.tick(now);
                heard.extend(with_length(&[]));
            }
        }

        heard
    };

    games.iter().zip(0..).flat_map(|game| [play(game, 30), play(game, 80)]).flatten().collect()
}
