//! What peers send each other.
//!
//! GGRS opens with random numbers, so a recording would not play again. Two players and a spectator play for real, and
//! an input is the damage to each of their packets in turn, each after two bytes of length.

use sinew::net::ClientStatus;
use sinew::net::p2p::{Session, SessionOptions, starting_world};
use sinew::prelude::*;

use super::{PACK, TICK, pieces, with_length};

const PLAYERS: usize = 2;
const SPECTATORS: usize = 1;
/// A longer input is cut there.
const MAX_TICKS: u32 = 150;

fn peer(own: usize) -> (Session, Simulation) {
    let content = &PACK.content;
    let world = starting_world(content, content.net().level, 0, PLAYERS).expect("it has a player");
    let simulation = Simulation::new(content.clone(), world);

    let mut options = SessionOptions::new(content, PLAYERS, own);
    options.spectators = SPECTATORS;
    (Session::new(&simulation, options).expect("the options are in range"), simulation)
}

/// The first byte of `damage` says how many bytes to cut off a packet's end. The rest flip its bits, and may lengthen it.
fn spoil(packet: &mut Vec<u8>, damage: &[u8]) {
    let Some((&cut, flips)) = damage.split_first() else { return };
    let length = packet.len().saturating_sub(cut.into()).max(flips.len());
    packet.resize(length, 0);

    for (byte, flip) in packet.iter_mut().zip(flips) {
        *byte ^= flip;
    }
}

pub(super) fn peers(bytes: &[u8]) -> bool {
    let mut peers: Vec<_> = (0..PLAYERS + SPECTATORS).map(peer).collect();
    let mut damages = pieces(bytes);

    'playing: for now in (0..MAX_TICKS).map(|tick| TICK * tick) {
        for from in 0..peers.len() {
            let (session, simulation) = &mut peers[from];
            for _ in 0..session.update(now) {
                session.step(simulation, super::each_action_in_turn(simulation));
            }
            session.play_cues(simulation, |_| {});

            while let Some((to, mut packet)) = peers[from].0.poll_packet(now) {
                let Some(damage) = damages.next() else { break 'playing };
                spoil(&mut packet, damage);
                peers[to].0.receive(now, from, &packet);
            }
        }
    }

    peers.iter().all(|(session, _)| *session.status() == ClientStatus::Joined)
}

/// No damage, with room for a fuzzer to write some.
pub(super) fn seeds() -> Vec<Vec<u8>> {
    let intact = |flips: usize, packets| with_length(&vec![0; 1 + flips]).repeat(packets);
    let handshake = with_length(&[]).repeat(80);

    vec![intact(2, 100), [handshake, intact(4, 200)].concat()]
}
