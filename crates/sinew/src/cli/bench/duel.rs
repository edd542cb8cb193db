//! The rollbacks of two peers who play the duel pack, for `sinew bench rollback`.

use std::time::Instant;

use sinew_input::{Aim, Command};
use sinew_net::LinkConditions;
use sinew_net::p2p::{PeerNetwork, SessionOptions, starting_world};
use sinew_sim::Simulation;

use super::Figure;
use crate::cli::online::random_player::RandomPlayer;
use crate::cli::starter::Template;

/// The ticks that a measured rollback goes back.
const DEPTH: usize = 8;
/// Ten minutes of play.
const TICKS: u32 = 36_000;

/// The microseconds of each whole `Session::step`, sorted, for each number of ticks that it rolled back, up to `DEPTH`.
fn steps() -> [Vec<f64>; DEPTH + 1] {
    let content = Template::Duel.load(&Default::default()).expect("the pack is valid").content;
    let world =
        starting_world(&content, content.net().level, 1, 2).expect("the pack names its player");
    let options = SessionOptions::new(&content, 2, 0);
    let link: LinkConditions = "rtt=300,jitter=20,loss=5".parse().expect("the link is valid");
    let mut network = PeerNetwork::new(&Simulation::new(content.clone(), world), &options, link, 1)
        .expect("the options are valid");

    let mut players = [1, 2].map(RandomPlayer::new);
    let mut times = [const { Vec::new() }; DEPTH + 1];
    for _ in 0..TICKS {
        network.tick_with(|number, peer| {
            let pawn = peer.simulation.world().pawn_of(options.controllers[number]);
            let mut command =
                pawn.map_or_else(Command::default, |pawn| players[number].command(&content, pawn));
            // A fighter's player has no mouse, so most guesses are right.
            command.aim = Aim::default();
            let before = peer.session.stats().rolled_back_ticks;

            let start = Instant::now();
            peer.session.step(&mut peer.simulation, command);
            let time = start.elapsed();

            if let Some(times) =
                times.get_mut((peer.session.stats().rolled_back_ticks - before) as usize)
            {
                times.push(time.as_secs_f64() * 1e6);
            }
            peer.events.clear();
        });
    }

    for times in &mut times {
        times.sort_by(f64::total_cmp);
    }
    times
}

pub(super) fn run() -> Vec<Figure> {
    let [plain, .., deep] = steps();
    let at = |times: &[f64], share: f64| {
        times.get((times.len() as f64 * share) as usize).copied().unwrap_or(f64::NAN)
    };

    // Every step runs a new tick, hashes a confirmed one, and sends a command. The rest is the rollback.
    vec![
        ("rollback.duel.8_ticks".into(), at(&deep, 0.5) - at(&plain, 0.5), "µs"),
        ("rollback.duel.8_ticks.samples".into(), deep.len() as f64, "rollbacks"),
        ("rollback.duel.step_with_8_ticks".into(), at(&deep, 0.5), "µs"),
        ("rollback.duel.step_with_8_ticks.p90".into(), at(&deep, 0.9), "µs"),
        ("rollback.duel.step_with_none".into(), at(&plain, 0.5), "µs"),
    ]
}
