//! Who takes part in a match between peers, and the world that they start from.

use std::sync::Arc;

use sinew_sim::{Content, ControllerId, HostCommand, LevelId, Simulation, World};

use super::{MAX_INPUT_DELAY, MAX_PLAYERS, MAX_ROLLBACK, MAX_SPECTATORS};
use crate::rematch;
use crate::server::slots;

/// One peer's part in a match. Peers are numbered from 0, with the players first. Spectators talk only to peer 0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SessionOptions {
    /// Each player's controller. By default they are numbered from 1.
    pub controllers: Vec<ControllerId>,
    /// The number of spectators. The match does not start without them.
    pub spectators: usize,
    /// This peer's number.
    pub own: usize,
    /// The ticks that this peer's commands wait before they run, up to 20. Each takes a tick off the others' rollbacks.
    pub input_delay: u32,
    /// The most ticks that this peer runs ahead of the others' commands, from 2 to 40.
    pub max_rollback: u32,
    /// Whether a match that has ended is followed by the next, as it is by default.
    pub rematch: bool,
}

impl SessionOptions {
    /// The options that `[net]` gives, for peer `own` in a match of so many players.
    pub fn new(content: &Content, players: usize, own: usize) -> Self {
        let rate = content.tick_rate();
        Self {
            controllers: (1..).map(ControllerId).take(players).collect(),
            spectators: 0,
            own,
            input_delay: rate.ticks(content.net().input_delay).min(MAX_INPUT_DELAY),
            max_rollback: rate.ticks(content.net().max_rollback).clamp(2, MAX_ROLLBACK),
            rematch: true,
        }
    }

    pub(super) fn players(&self) -> usize {
        self.controllers.len()
    }

    /// The peers that this one talks to.
    pub(super) fn neighbours(&self) -> impl Iterator<Item = usize> + use<> {
        let own = self.own;
        let end = match own {
            0 => self.players() + self.spectators,
            _ if own < self.players() => self.players(),
            _ => 1,
        };
        (0..end).filter(move |&peer| peer != own)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let peers = self.players() + self.spectators;
        let ranges = [
            ("the number of players", self.players(), 2, MAX_PLAYERS),
            ("the number of spectators", self.spectators, 0, MAX_SPECTATORS),
            ("a peer's number", self.own, 0, peers.saturating_sub(1)),
            ("the input delay", self.input_delay as usize, 0, MAX_INPUT_DELAY as usize),
            ("the longest rollback", self.max_rollback as usize, 2, MAX_ROLLBACK as usize),
        ];

        match ranges.into_iter().find(|&(_, value, least, most)| !(least..=most).contains(&value)) {
            Some((what, value, least, most)) => {
                Err(format!("{what} is from {least} to {most}, not {value}"))
            }
            None => Ok(()),
        }
    }
}

/// The world that `[net]` gives so many players, whose controllers are numbered from 1. It has the extras and the bots too.
///
/// # Errors
/// If `[net]` does not say which pawn a player gets.
pub fn starting_world(
    content: &Arc<Content>,
    level: Option<LevelId>,
    seed: u64,
    players: usize,
) -> Result<World, String> {
    let net = content.net();
    let pawn_type = net.player.ok_or("the pack does not name a `player` under [net]")?;
    let mut simulation = Simulation::new(content.clone(), World::new(content, level, seed));

    for (turn, number) in (0..players).zip(1..) {
        let spawn = slots::start(&simulation, pawn_type, turn);
        simulation.spawn(spawn.possessed_by(ControllerId(number)));
    }

    rematch::spawn_extras(&mut simulation, level);
    if net.bots.seats > 0 {
        simulation
            .host(HostCommand::FillSeats { seats: net.bots.seats, types: net.bots.types.clone() });
    }

    simulation.step();
    Ok(simulation.world().clone())
}
