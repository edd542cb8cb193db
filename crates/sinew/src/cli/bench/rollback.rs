//! `sinew bench rollback`.

use std::sync::Arc;
use std::time::Instant;

use sinew_collision::Geometry;
use sinew_content::Pack;
use sinew_core::collision::Collision;
use sinew_core::{StateHash, Vec3};
use sinew_input::Command;
use sinew_net::{Client, Network, Peer, Server, ServerOptions};
use sinew_sim::{ControllerId, Simulation, Spawn, World};

use super::Figure;
use super::town::{Walker, town};
use crate::cli::online::random_player::RandomPlayer;

const OTHERS: u64 = 64;
const LOCAL: ControllerId = ControllerId(1);

/// A client and 64 other players, who run and shoot in the middle 50 m of the town.
struct BusyMatch {
    network: Network,
    players: Vec<RandomPlayer>,
}

/// A world with so many players' pawns in the middle 50 m of the town. Their controllers are numbered from 0.
pub(super) fn crowded_town(players: u64) -> Simulation {
    let pack = Pack::from_toml(include_str!("tick.toml")).expect("the pack is valid");
    let level = Arc::new(Geometry::new(&town(true)));
    let content: Arc<_> = pack.content.with_collision(level.clone(), StateHash::of(&"town")).into();
    let mut sim = Simulation::new(content.clone(), World::new(&content, None, 1));

    for (walker, number) in Walker::scatter(players, &level).iter().zip(0..) {
        let above = (walker.start * 0.28).with_y(20.0);
        let fall = level.cast_ray(above, Vec3::NEG_Y, 99.0).map_or(0.0, |hit| hit.distance - 0.5);
        let spawn = Spawn::new(
            content.names().find("Soldier").expect("the pack defines it"),
            above - Vec3::Y * fall,
        );

        sim.spawn(spawn.in_team(number as u8 % 2).possessed_by(ControllerId(number)));
    }
    sim
}

impl BusyMatch {
    fn new(link: &str) -> Self {
        let sim = crowded_town(OTHERS + 1);
        let content = sim.content().clone();

        let mut server = Server::new(content.clone(), ServerOptions::of(&content));
        server.reserve(sinew_net::ClientId(0), ControllerId(0));
        let mut network = Network::new(server, sim, link.parse().expect("the link is valid"), 1);
        network.join(Client::new(content, LOCAL));

        let mut fixture = Self { network, players: (0..=OTHERS).map(RandomPlayer::new).collect() };
        for _ in 0..600 {
            fixture.tick();
        }
        fixture
    }

    fn tick(&mut self) {
        let sim = &mut self.network.simulation;
        for (player, number) in self.players.iter_mut().zip(0..).skip(1) {
            let command = sim
                .world()
                .pawn_of(ControllerId(number))
                .map(|pawn| player.command(sim.content(), pawn));
            sim.command(ControllerId(number), command.unwrap_or_default());
        }

        self.network.tick(|_, peer| play(&mut self.players[0], peer));
    }
}

fn play(player: &mut RandomPlayer, peer: &Peer) -> Command {
    let pawn = peer.simulation.world().pawn_of(LOCAL);
    pawn.map_or_else(Command::default, |pawn| player.command(peer.simulation.content(), pawn))
}

/// The microseconds of each whole `Client::update` that corrected the pawn and replayed `depth` ticks, sorted.
fn corrections(depth: u32) -> Vec<f64> {
    let mut busy = BusyMatch::new("rtt=40,jitter=10");
    let mut times = Vec::new();
    for tick in 0..12_000 {
        // The delay rises slowly, so that some corrections have each depth.
        let peer = &mut busy.network.peers[0];
        let rtt = 40.0 + tick as f32 / 100.0;
        peer.up.conditions.rtt = rtt;
        peer.down.conditions.rtt = rtt;
        busy.network.peers[0].client.displace(Vec3::X * 1e-3);
        busy.tick();

        let now = busy.network.now();
        let Peer { client, simulation, down, .. } = &mut busy.network.peers[0];

        // Those of the coming tick too, so that no correction is left to that.
        while let Some(packet) = down.receive(now + std::time::Duration::from_millis(17)) {
            client.receive(now, &packet);
        }

        let before = client.stats().corrections;
        let start = Instant::now();
        client.update(now, simulation);

        let time = start.elapsed();
        let stats = client.stats();
        if stats.corrections > before && stats.predicted == depth {
            times.push(time.as_secs_f64() * 1e6);
        }
    }

    times.sort_by(f64::total_cmp);
    times
}

pub(super) fn run() -> Vec<Figure> {
    let times = corrections(10);
    let at =
        |share: f64| times.get((times.len() as f64 * share) as usize).copied().unwrap_or(f64::NAN);
    let mut busy = BusyMatch::new("rtt=150,jitter=20,loss=5");
    let before = busy.network.peers[0].client.stats();
    for _ in 0..3600 {
        busy.tick();
    }

    let after = busy.network.peers[0].client.stats();
    vec![
        ("rollback.10_ticks".into(), at(0.5), "µs"),
        ("rollback.10_ticks.p90".into(), at(0.9), "µs"),
        ("rollback.10_ticks.samples".into(), times.len() as f64, "corrections"),
        (
            "rollback.64_in_view.down".into(),
            (after.bytes_down - before.bytes_down) as f64 / 60.0,
            "B/s",
        ),
        ("rollback.64_in_view.up".into(), (after.bytes_up - before.bytes_up) as f64 / 60.0, "B/s"),
    ]
}
