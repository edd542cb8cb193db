//! A game's own sections, states and systems.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew::net::{Client, Network, Server, ServerOptions};
use sinew::prelude::*;
use sinew::scenario::{RunOptions, Scenario};
use sinew::sim::{Audience, Holder, ObjectSpawn, System, SystemContext, TickPhase, WorldStep};

use crate::{fire, holds_on, pack_with, repository, starter_with};

fn with_fire() -> Extensions {
    let mut extensions = Extensions::default();
    fire::add_to(&mut extensions);
    extensions
}

#[test]
fn a_section_has_located_errors_and_a_schema() {
    for (keys, message, line) in [
        ("flame = 'Coin'\ndelay = 1\nsquare = 99", "a square is from 0.5 to 10 m wide", 5),
        ("flame = 'Coim'\ndelay = 1\nsquare = 2", "Coim", 3),
        ("flame = 'Coin'\ndelay = 1\nsquare = 2\nwind = 3", "wind", 6),
    ] {
        let problems =
            pack_with("outpost", &format!("[fire]\n{keys}"), &with_fire()).err().unwrap();
        assert!(problems[0].message.contains(message) && problems[0].line == line, "{problems}");
    }

    let schema = sinew::content::pack_schema(&with_fire());
    assert!(schema["properties"].get("fire").is_some());
}

#[test]
fn a_fire_goes_on_from_a_save_as_it_would_have() {
    let content =
        Pack::load_with(repository().join("crates/sinew/examples/fire/pack"), &with_fire())
            .unwrap()
            .content;
    let mut first =
        Simulation::new(content.clone(), World::new(&content, content.names().find("Pier"), 0));
    first.spawn_object(ObjectSpawn::new(content.names().find("Flame").unwrap(), Vec3::NEG_Z * 4.0));
    for _ in 0..45 {
        first.step();
    }

    let json = Save::of_world(&content, first.world()).unwrap().to_json();
    let loaded = Save::from_json("slot", &json).unwrap().world(&content).unwrap();
    let mut second = Simulation::new(content, loaded.value);
    for _ in 0..100 {
        first.step();
        second.step();
    }

    // The pier has five squares beyond the kerb.
    assert_eq!(second.world().objects().len(), 5);
    assert_eq!(first.world(), second.world());
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Trail {
    places: Vec<Vec3>,
}

/// Notes where its pawn is for 300 ticks, and then leaves that on the pawn.
#[derive(Deserialize, JsonSchema)]
struct Track {}

impl CustomStep for Track {
    type State = Trail;

    fn update(&self, trail: &mut Trail, step: &mut StepContext) -> Flow {
        trail.places.push(step.viewpoint().unwrap().position);
        if trail.places.len() < 300 {
            return Flow::Continue;
        }

        step.attempt(|step| {
            step.set_state(&Count { value: trail.places.len() }).map(|()| Flow::Done)
        })
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Count {
    value: usize,
}

#[test]
fn a_step_keeps_kilobytes_of_state_and_is_predicted() {
    let mut extensions = Extensions::default();
    extensions.abilities.add_step::<Track>("track");
    extensions.add_state::<Count>("count", Audience::Owner);

    holds_on(
        &starter_with(
            "abilities.Dash = { input = 'InputTag.Ability.Dash', steps = [{ track = {} }] }",
            &extensions,
        ),
        "pawns.hero = { type = 'Hero', player = 1 }
        net = 'rtt=150,jitter=20,loss=5'
        max_corrections = 0
        script = [{ tick = 1, press = 'W' }, { tick = 5, tap = 'Shift' }]
        expect = [{ at = 310, state = { name = 'count', is = { value = 300 } } }]",
    );
}

/// A faulty system, which counts outside the world.
struct Leaky(std::sync::atomic::AtomicUsize);

impl System for Leaky {
    fn run(&self, tick: &mut SystemContext) {
        let value = self.0.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        tick.commands.set_state(Holder::Match.id(), &Count { value });
    }
}

#[test]
fn the_sync_test_names_the_field_of_a_state_that_differs() {
    let mut extensions = Extensions::default();
    extensions.add_state::<Count>("count", Audience::Server);
    extensions.add_system("leaky", TickPhase::Start, Leaky(0.into()));

    let text = "version = 1\nticks = 3\npawns.hero.type = 'Hero'";
    let outcome = Scenario::from_toml("test", text, &starter_with("", &extensions))
        .unwrap()
        .run(&RunOptions::sync_test());
    let desync = outcome.desync.unwrap().to_string();
    assert!(desync.contains("count.value` was 0, and then 1"), "{desync}");
}

/// A state for each audience, by its place in the list of them.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Note<const AUDIENCE: usize> {
    is_set: bool,
}

#[test]
fn a_state_reaches_the_clients_that_it_is_declared_for() {
    let mut extensions = Extensions::default();
    extensions.add_state::<Note<0>>("everyone", Audience::Everyone);
    extensions.add_state::<Note<1>>("team", Audience::Team);
    extensions.add_state::<Note<2>>("owner", Audience::Owner);
    extensions.add_state::<Note<3>>("server", Audience::Server);
    let content = pack_with("outpost", "", &extensions).unwrap().content;

    // Players take the two teams in turn, so the first and the third are teammates.
    let simulation = Simulation::new(content.clone(), World::new(&content, content.net().level, 0));
    let server = Server::new(content.clone(), ServerOptions::of(&content));
    let mut network =
        Network::new(server, simulation, "rtt=150,jitter=20,loss=5".parse().unwrap(), 1);
    let run = |network: &mut Network| {
        for _ in 0..90 {
            network.tick(|_, _| Command::default());
        }
    };
    for _ in 0..3 {
        network.join(Client::new(content.clone(), ControllerId(1)));
        run(&mut network);
    }

    let pawn = PawnId(0);
    let player = Holder::Player(network.peers[0].client.controller().unwrap()).id();
    let mut wall = ObjectSpawn::new(content.names().find("Wall").unwrap(), Vec3::X * 5.0);
    wall.owner = Some(pawn);
    wall.team = Some(1);
    let holders = [pawn, player, network.simulation.spawn_object(wall)];
    for holder in holders {
        let commands = [
            HostCommand::set_state(&content, holder, &Note::<0> { is_set: true }),
            HostCommand::set_state(&content, holder, &Note::<1> { is_set: true }),
            HostCommand::set_state(&content, holder, &Note::<2> { is_set: true }),
            HostCommand::set_state(&content, holder, &Note::<3> { is_set: true }),
        ];
        for command in commands {
            network.simulation.host(command.unwrap());
        }
    }
    run(&mut network);

    let known = |world: &World, holder| {
        let states = world.named_states(&content, holder);
        ["everyone", "team", "owner", "server"]
            .into_iter()
            .filter(|name| states.get(name).is_some())
            .collect::<Vec<_>>()
    };
    for holder in holders {
        let [owner, enemy, teammate] =
            [0, 1, 2].map(|peer| known(network.peers[peer].simulation.world(), holder));
        assert_eq!(known(network.simulation.world(), holder).len(), 4);
        assert_eq!(owner, ["everyone", "team", "owner"], "{holder}");
        assert_eq!(teammate, ["everyone", "team"], "{holder}");
        assert_eq!(enemy, ["everyone"], "{holder}");
    }
}
