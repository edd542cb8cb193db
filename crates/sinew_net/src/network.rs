//! A server and its clients in one process, on simulated time.

use std::collections::BTreeMap;
use std::time::Duration;

use sinew_ability::CueAction;
use sinew_core::Tick;
use sinew_input::Command;
use sinew_sim::{ControllerId, Event, Simulation, World};

use crate::{Client, ClientId, Link, LinkConditions, Server};

/// One client of a [`Network`], with its links and a record of what it has told its game.
#[non_exhaustive]
pub struct Peer {
    /// The client's id at the server.
    pub id: ClientId,
    /// The client.
    pub client: Client,
    /// The world that the client shows.
    pub simulation: Simulation,
    /// The link to the server.
    pub up: Link,
    /// The link from the server.
    pub down: Link,
    /// How fast the client's clock runs; 1 by default.
    pub speed: f64,
    /// While this is set the client does nothing, and its packets wait.
    pub frozen: bool,
    /// Each event that the client has reported, with the tick that it did so on.
    pub events: Vec<(Tick, Event)>,
    /// Each cue that the client has played or withdrawn.
    pub cues: Vec<CueAction>,
    clock: Duration,
}

/// A match over simulated links, for tests. It runs as fast as it can, and the same seed gives the same match.
///
/// ```
/// use sinew_core::Vec3;
/// use sinew_input::Command;
/// use sinew_net::{Client, Network, Server, ServerOptions};
/// use sinew_sim::{ControllerId, Simulation, World};
///
/// let content = sinew_content::Pack::from_toml(r#"
///     tags.declare = ["Input.Move"]
///     actions.Move.kind = "2d"
///     input_configs.Walker.native = [{ action = "Move", tag = "Input.Move", handler = "move" }]
///     pawns.Walker.input_configs = ["Walker"]
///     net.player = "Walker"
/// "#)?.content;
/// let simulation = Simulation::new(content.clone(), World::new(&content, None, 0));
/// let server = Server::new(content.clone(), ServerOptions::of(&content));
/// let mut network = Network::new(server, simulation, "rtt=150,jitter=20,loss=5".parse()?, 1);
/// network.join(Client::new(content.clone(), ControllerId(1)));
///
/// let forward = Command::default().with(content.names().find("Move").unwrap(), Vec3::Y);
/// for _ in 0..300 {
///     network.tick(|_, _| forward.clone());
/// }
/// // The client is ahead of the server, and has never been wrong.
/// let z = |simulation: &Simulation| simulation.world().pawns()[0].position().z;
/// assert!(z(&network.peers[0].simulation) < z(&network.simulation));
/// assert_eq!(network.peers[0].client.stats().corrections, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[non_exhaustive]
pub struct Network {
    /// The server.
    pub server: Server,
    /// The server's world.
    pub simulation: Simulation,
    /// The clients, in the order that they joined.
    pub peers: Vec<Peer>,
    /// While this is set the server does nothing, and its packets wait.
    pub paused: bool,
    conditions: LinkConditions,
    seed: u64,
    ticks: u64,
}

impl Network {
    /// A network with no clients. Their links will have `conditions`.
    pub fn new(
        server: Server,
        simulation: Simulation,
        conditions: LinkConditions,
        seed: u64,
    ) -> Self {
        Self { server, simulation, peers: Vec::new(), paused: false, conditions, seed, ticks: 0 }
    }

    /// The server's time.
    pub fn now(&self) -> Duration {
        self.after(self.ticks as f64)
    }

    fn after(&self, ticks: f64) -> Duration {
        Duration::from_secs_f64(ticks / f64::from(self.server.content().tick_rate().hertz()))
    }

    /// Connects a client, and returns its place among the peers. That is its id too.
    pub fn join(&mut self, client: Client) -> usize {
        self.join_as(ClientId(self.peers.len() as u64), client)
    }

    /// Connects a client with an id. An earlier peer with that id is frozen.
    pub fn join_as(&mut self, id: ClientId, client: Client) -> usize {
        let content = client.content().clone();
        let place = self.peers.len();
        for old in self.peers.iter_mut().filter(|peer| peer.id == id) {
            old.frozen = true;
            old.up = Link::new(self.conditions, 0);
        }

        let seed = sinew_core::Key::seed(self.seed).child(place as u64);
        let [up, down] =
            [0, 1].map(|way| Link::new(self.conditions, seed.child(way).rng().next_u64()));
        let simulation = Simulation::new(content.clone(), World::new(&content, None, 0));

        self.peers.push(Peer {
            id,
            client,
            simulation,
            up,
            down,
            speed: 1.0,
            frozen: false,
            events: Vec::new(),
            cues: Vec::new(),
            clock: Duration::ZERO,
        });

        self.server.connect(self.now(), id);
        place
    }

    /// Lets one tick of time pass. `command` is asked for each tick that a peer predicts, with its place.
    pub fn tick(&mut self, command: impl FnMut(usize, &Peer) -> Command) {
        self.tick_with(command, |simulation| {
            simulation.step();
        });
    }

    /// As [`Network::tick`], with `step` to simulate the server's tick, if it has one.
    pub fn tick_with(
        &mut self,
        mut command: impl FnMut(usize, &Peer) -> Command,
        step: impl FnOnce(&mut Simulation),
    ) {
        self.tick_each(|place, peer, _| command(place, peer), step);
    }

    /// As [`Network::tick_with`], for clients with several players. `command` is also given the player's controller.
    pub fn tick_each(
        &mut self,
        mut command: impl FnMut(usize, &Peer, Option<ControllerId>) -> Command,
        step: impl FnOnce(&mut Simulation),
    ) {
        // Clients draw two frames a tick, and neither is in step with the server.
        for part in [0.2, 0.7] {
            let now = self.after(self.ticks as f64 + part);
            let half = self.after(0.5);
            for (place, peer) in self.peers.iter_mut().enumerate() {
                peer.clock += half.mul_f64(peer.speed);
                if !peer.frozen {
                    peer.run(now, |peer, player| command(place, peer, player));
                }
            }
        }

        self.ticks += 1;
        if self.paused {
            return;
        }

        let now = self.now();
        for peer in &mut self.peers {
            while let Some(packet) = peer.up.receive(now) {
                self.server.receive(now, peer.id, &packet);
            }
        }

        if self.server.prepare(now, &mut self.simulation) {
            step(&mut self.simulation);
        }

        self.server.finish(&self.simulation);
        while let Some((id, packet)) = self.server.poll_packet() {
            if let Some(peer) = self.peers.iter_mut().rfind(|peer| peer.id == id) {
                peer.down.send(now, packet);
            }
        }
    }
}

impl Peer {
    /// One frame of the client: receive, predict, play cues and send.
    fn run(
        &mut self,
        now: Duration,
        mut command: impl FnMut(&Self, Option<ControllerId>) -> Command,
    ) {
        while let Some(packet) = self.down.receive(now) {
            self.client.receive(self.clock, &packet);
        }

        for _ in 0..self.client.update(self.clock, &mut self.simulation) {
            let tick = self.simulation.world().tick();
            let players = self.client.players().map(|(player, _)| player);
            let mut commands: BTreeMap<_, _> =
                players.map(|player| (player, command(self, Some(player)))).collect();
            if commands.is_empty() {
                command(self, None);
            }

            self.client.step_each(&mut self.simulation, |player| {
                commands.remove(&player).unwrap_or_default()
            });
            self.events.extend(self.simulation.events().iter().map(|&event| (tick, event)));
        }

        self.client.play_cues(&self.simulation, |action| self.cues.push(action));
        while let Some(packet) = self.client.poll_packet(self.clock) {
            self.up.send(now, packet);
        }
    }
}
