//! `sinew bench server`.
//!
//! A match is first played with whole clients, and their packets are kept. A second server is then given those packets,
//! and plays the same match alone. So no client's work is in its time, or in its processor's caches.

use std::time::{Duration, Instant};

use sinew_input::Command;
use sinew_net::{Client, ClientId, Link, Server, ServerOptions};
use sinew_sim::{ControllerId, EventKind, Simulation, World};

use super::Figure;
use super::rollback::crowded_town;
use crate::cli::online::random_player::RandomPlayer;

const PLAYERS: u64 = 256;
const LINK: &str = "rtt=150,jitter=20,loss=5";
const LOCAL: ControllerId = ControllerId(1);
/// The ticks in which the clients join and set their clocks, and the ticks that are then timed.
const WARM_UP_TICKS: usize = 300;
const TIMED_TICKS: usize = 900;

/// The packets that reach the server before one tick.
type Arrivals = Vec<(ClientId, Vec<u8>)>;

/// The server and its world.
struct Host {
    server: Server,
    simulation: Simulation,
}

impl Host {
    fn new() -> Self {
        let simulation = crowded_town(PLAYERS);
        let mut server =
            Server::new(simulation.content().clone(), ServerOptions::of(simulation.content()));
        for number in 0..PLAYERS {
            server.reserve(ClientId(number), ControllerId(number as u32));
            server.connect(Duration::ZERO, ClientId(number));
        }
        Self { server, simulation }
    }

    /// All that a server does on one tick, but for its socket.
    fn tick(
        &mut self,
        now: Duration,
        arrivals: &Arrivals,
        mut send: impl FnMut(ClientId, Vec<u8>),
    ) {
        for (client, packet) in arrivals {
            self.server.receive(now, *client, packet);
        }

        self.server.step(now, &mut self.simulation);
        while let Some((client, packet)) = self.server.poll_packet() {
            send(client, packet);
        }
    }
}

/// A client, its player and its links.
struct Remote {
    client: Client,
    simulation: Simulation,
    player: RandomPlayer,
    up: Link,
    down: Link,
}

impl Remote {
    fn new(host: &Host, number: u64) -> Self {
        let content = host.simulation.content();
        let conditions = LINK.parse().expect("the link is valid");
        let mut client = Client::new(content.clone(), LOCAL);
        client.set_horizon(4.0);

        Self {
            client,
            simulation: Simulation::new(content.clone(), World::new(content, None, 0)),
            player: RandomPlayer::new(number),
            up: Link::new(conditions, 2 * number),
            down: Link::new(conditions, 2 * number + 1),
        }
    }

    fn run(&mut self, now: Duration) {
        while let Some(packet) = self.down.receive(now) {
            self.client.receive(now, &packet);
        }

        for _ in 0..self.client.update(now, &mut self.simulation) {
            let pawn = self.simulation.world().pawn_of(LOCAL);
            let command = pawn.map_or_else(Command::default, |pawn| {
                self.player.command(self.simulation.content(), pawn)
            });
            self.client.step(&mut self.simulation, command);
        }

        while let Some(packet) = self.client.poll_packet(now) {
            self.up.send(now, packet);
        }
    }
}

fn time_of(tick: usize) -> Duration {
    Duration::from_secs_f64(tick as f64 / 60.0)
}

/// Plays the match with its clients. Returns what reached the server on each tick, and its world at the end.
fn record() -> (Vec<Arrivals>, World) {
    let mut host = Host::new();
    let mut remotes: Vec<_> = (0..PLAYERS).map(|number| Remote::new(&host, number)).collect();
    let mut recording = Vec::new();

    for now in (0..WARM_UP_TICKS + TIMED_TICKS).map(time_of) {
        let mut arrivals = Arrivals::new();
        for (remote, number) in remotes.iter_mut().zip(0..) {
            remote.run(now);
            arrivals
                .extend(std::iter::from_fn(|| Some((ClientId(number), remote.up.receive(now)?))));
        }

        host.tick(now, &arrivals, |client, packet| {
            remotes[client.0 as usize].down.send(now, packet)
        });
        recording.push(arrivals);
    }

    (recording, host.simulation.world().clone())
}

pub(super) fn run() -> Vec<Figure> {
    let (recording, recorded_world) = record();
    let mut host = Host::new();
    let mut ticks = recording.iter().zip((0..).map(time_of));
    for (arrivals, now) in ticks.by_ref().take(WARM_UP_TICKS) {
        host.tick(now, arrivals, |_, _| {});
    }

    let bytes_before = host.server.stats().bytes_out;
    let mut milliseconds = Vec::new();
    let mut shots = 0;
    for (arrivals, now) in ticks {
        let start = Instant::now();
        host.tick(now, arrivals, |_, packet| drop(std::hint::black_box(packet)));
        milliseconds.push(start.elapsed().as_secs_f64() * 1e3);

        let events = host.simulation.events().iter();
        shots += events
            .filter(|event| {
                matches!(event.kind, EventKind::World(sinew_sim::WorldEvent::Fired { .. }))
            })
            .count();
    }
    assert!(
        host.simulation.world().hash() == recorded_world.hash(),
        "the second server played another match"
    );

    milliseconds.sort_by(f64::total_cmp);
    let seconds = time_of(TIMED_TICKS).as_secs_f64();
    let bytes = (host.server.stats().bytes_out - bytes_before) as f64;
    vec![
        ("server.256.players".into(), host.server.members().count() as f64, "clients"),
        ("server.256.shots".into(), shots as f64 / seconds, "a second"),
        ("server.256.tick".into(), milliseconds[TIMED_TICKS / 2], "ms"),
        ("server.256.tick.p99".into(), milliseconds[TIMED_TICKS * 99 / 100], "ms"),
        ("server.256.down".into(), bytes / seconds / PLAYERS as f64, "B/s"),
    ]
}
