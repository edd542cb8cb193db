//! Commands that no honest client sends, written straight onto the wire.

use std::time::Duration;

use sinew_core::{Id, Time, Vec3};
use sinew_input::{ActionId, Aim, Command};
use sinew_sim::{ControllerId, Simulation, Spawn, World};

use crate::wire::{Ack, CommandsHeader, Hello, Input, encode};
use crate::{ClientId, Server, ServerOptions};

const CHEAT: ClientId = ClientId(1);
const PACK: &str = r#"
    tags.declare = ["Move", "Smite"]
    actions = { Move.kind = "2d", Smite = {} }
    abilities.Smite.input = "Smite"
    input_configs.Hero.native = [{ action = "Move", tag = "Move", handler = "move" }]
    input_configs.Hero.abilities = [{ action = "Smite", tag = "Smite" }]
    pawns.Hero = { input_configs = ["Hero"], features = ["traversal"] }
    net.player = "Hero"
"#;

struct CheatMatch {
    server: Server,
    sim: Simulation,
    packets: u32,
}

impl CheatMatch {
    /// Pawn 0 is another player's, and pawn 1 the cheat's. The next frame is 2.
    fn new() -> Self {
        let content = sinew_content::Pack::from_toml(PACK).unwrap().content;
        let mut sim = Simulation::new(content.clone(), World::new(&content, None, 0));
        sim.spawn(Spawn::new(Id::from_index(0), Vec3::X * 9.0).possessed_by(ControllerId(2)));

        let mut server = Server::new(content.clone(), ServerOptions::of(&content));
        let hello = Hello { number: 0, content: Hello::hash(&content), spectator: false };
        server.connect(Duration::ZERO, CHEAT);
        server.receive(Duration::ZERO, CHEAT, &encode(&Hello::start(), &hello));

        let mut table = Self { server, sim, packets: 0 };
        table.step();
        table.step();
        table
    }

    fn send(&mut self, first_frame: u32, count: u32, command: &Command) {
        self.packets += 1;
        let mut out = CommandsHeader {
            number: self.packets,
            ack: Ack::default(),
            focus: None,
            corrections: None,
            first_frame,
            count,
        }
        .write();
        let input = Input { command: command.clone(), turn: 0 };
        let mut before = &Input::default();
        for _ in 0..count {
            input.write(std::mem::replace(&mut before, &input), true, &mut out);
        }

        self.server.receive(Duration::from_millis(10) * self.packets, CHEAT, &out.finish());
    }

    fn step(&mut self) {
        self.server.step(Duration::from_millis(10) * self.packets, &mut self.sim);
    }

    fn action(&self, name: &str) -> ActionId {
        self.sim.content().names().find(name).unwrap()
    }
}

#[test]
fn commands_for_a_far_future_or_said_again_are_not_kept() {
    let mut table = CheatMatch::new();
    let [forward, back] =
        [Vec3::Y, Vec3::NEG_Y].map(|way| Command::default().with(table.action("Move"), way));
    for first in [122, 1000, u32::MAX - 300] {
        table.send(first, 200, &back);
    }

    assert_eq!(table.server.buffered(CHEAT), Some(0));
    table.send(2, 240, &forward);
    table.send(2, 240, &back);

    // Two seconds of them.
    assert_eq!(table.server.buffered(CHEAT), Some(120));
    for _ in 0..60 {
        table.step();
    }

    let [other, own] = [0, 1].map(|pawn| table.sim.world().pawns()[pawn].position());
    assert!((-6.0..-5.0).contains(&own.z) && (other.x, other.z) == (9.0, 0.0), "{own} {other}");
}

#[test]
fn aim_abilities_hints_and_views_are_checked() {
    let mut table = CheatMatch::new();
    let mut command = Command::looking(Aim::new(0.0, 90.0)).with(table.action("Smite"), Vec3::X);
    command.view_delay = Time::from_millis(2000);

    // In the place of a ledge that it says it has found.
    command.features.set(1, &[Vec3::Y * 50.0; 3]);
    command.features.bits = u32::MAX;
    table.send(2, 1, &Command::default());
    table.send(3, 9, &command);
    for _ in 0..2 {
        table.step();
    }

    assert!(table.sim.events().iter().all(|event| !format!("{event:?}").contains("Activated")));
    for _ in 0..8 {
        table.step();
    }

    let pawn = &table.sim.world().pawns()[1];
    let limit = table.sim.content().input().settings().pitch_limit;
    assert!((pawn.aim().pitch() - limit).abs() < 0.01 && limit < 90.0 && pawn.position().y < 0.1);
    assert_eq!(table.sim.world().rewind_limit(), Time::from_millis(600));

    table.send(12, 1, &Command::default().with(ActionId::from_index(2), Vec3::X));
    assert!(!table.server.is_connected(CHEAT));
}
