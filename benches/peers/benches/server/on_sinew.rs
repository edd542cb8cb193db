//! The players on Sinew. The budget is raised so that it never binds: each snapshot has every player.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use sinew::input::Aim;
use sinew::net::udp::{Access, Token, UdpClient, UdpServer};
use sinew::net::{Client, ClientId, Server, ServerOptions};
use sinew::prelude::{Command, Pack};
use sinew::sim::{Content, ControllerId, Simulation, Spawn, World};

use crate::workload::{PLAYERS, Player, start};
use crate::{Host, Remote};

const PACK: &str = r#"
    tags.declare = ["Input.Move"]
    actions.Move.kind = "2d"
    input_configs.Walker.native = [{ action = "Move", tag = "Input.Move", handler = "move" }]
    pawns.Walker.input_configs = ["Walker"]
    net = { bytes_per_second = 100000, relevance = 1000 }
"#;

fn empty_world() -> Simulation {
    let content: Arc<Content> = Pack::from_toml(PACK).unwrap().content;
    Simulation::new(content.clone(), World::new(&content, None, 0))
}

pub struct SinewHost {
    socket: UdpServer,
    server: Server,
    simulation: Simulation,
}

impl Host for SinewHost {
    type Remote = SinewRemote;

    fn listen(address: SocketAddr) -> Self {
        let mut simulation = empty_world();
        let content = simulation.content().clone();
        let mut server = Server::new(content.clone(), ServerOptions::of(&content));

        for number in 0..PLAYERS {
            let controller = ControllerId(number as u32);
            simulation.spawn(
                Spawn::new(content.names().find("Walker").unwrap(), start(number))
                    .possessed_by(controller),
            );
            server.reserve(ClientId(number), controller);
        }
        Self { socket: UdpServer::bind(address, Access::Open).unwrap(), server, simulation }
    }

    fn tick(&mut self, now: Duration) {
        self.socket.receive(now, &mut self.server);
        self.server.step(now, &mut self.simulation);
        self.socket.send(now, &mut self.server);
    }

    fn mean_speed(&mut self) -> f32 {
        self.simulation
            .world()
            .pawns()
            .iter()
            .map(|pawn| pawn.mover().velocity.length())
            .sum::<f32>()
            / PLAYERS as f32
    }
}

pub struct SinewRemote {
    socket: UdpClient,
    client: Client,
    simulation: Simulation,
    player: Player,
}

impl Remote for SinewRemote {
    fn connect(address: SocketAddr, number: u64) -> Self {
        let simulation = empty_world();
        Self {
            socket: UdpClient::connect(&Token::open(address, ClientId(number))).unwrap(),
            client: Client::new(simulation.content().clone(), ControllerId(1)),
            simulation,
            player: Player::new(number),
        }
    }

    fn frame(&mut self, now: Duration) {
        self.socket.receive(now, &mut self.client);

        for _ in 0..self.client.update(now, &mut self.simulation) {
            self.player.tick();
            let walk = self.simulation.content().names().find("Move").unwrap();
            let command = Command::looking(Aim::new(self.player.yaw, self.player.pitch))
                .with(walk, self.player.stick.extend(0.0));
            self.client.step(&mut self.simulation, command);
        }

        self.socket.send(now, &mut self.client);
    }

    fn players(&mut self) -> usize {
        self.simulation.world().pawns().len()
    }
}
