//! Over random play, loss and reconnects, no item is doubled or lost.

use std::collections::BTreeMap;

use sinew::core::Rng;
use sinew::net::{Client, ClientId, Network, Server, ServerOptions};
use sinew::prelude::*;
use sinew::sim::{Inventory, ItemId};

use crate::pack_with;

const PLAYERS: u64 = 4;
const TICKS: u32 = 1500;

/// Delve in a cell so small that everyone is always at everything. Delvers drop all that they have as they fall.
const CELL: &str = r#"
    net = { level = "Cell", player = "Delver", players = 4 }
    abilities.Rise = { activation = { tag = "State.Dead" }, while_dead = true, steps = [{ drop = "everything" }, { wait = 0.3 }, { respawn = "self" }] }
    abilities.LoseLife = {}
    abilities.Sheathe = { input = "Input.Sheathe", steps = [{ drop = { item = { index = "random * 4" } } }] }
    abilities.LockOn = { input = "Input.LockOn", steps = [{ if = { test = "random < 0.15", then = [{ change = { attribute = "Health", add = -60 } }] } }] }
    abilities.Brew = { input = "Input.Brew", steps = [{ take = { item = "Herb", count = 3 } }, { cue = "Cue.LevelUp" }] }
    objects.Hoard = { volumes = [{ at = [0, 1, 0], size = [1, 2, 1] }], trigger = { collect = true }, items = [
        { item = "Potion", count = 20 }, { item = "Arrow", count = 90 }, { item = "Herb", count = 30 },
        { item = "Longbow", count = 2 }, { item = "KeenSword", count = 3 }, "Mail", { item = "EmberRing", count = 3 },
    ] }

    [levels.Cell]
    boxes = [
        { at = [0, -0.5, 0], size = [8, 1, 8] },
        { at = [3, 2, 0], size = [1, 4, 8] }, { at = [-3, 2, 0], size = [1, 4, 8] },
        { at = [0, 2, 3], size = [8, 4, 1] }, { at = [0, 2, -3], size = [8, 4, 1] },
    ]
    objects = [{ type = "Hoard" }]
    starts = [{ at = [-1, 0, 0], team = 1 }, { at = [1, 0, 0], team = 1 }, { at = [0, 0, 1], team = 1 }, { at = [0, 0, -1], team = 1 }]
"#;

const BUTTONS: [&str; 10] = [
    "Attack",
    "Dodge",
    "LockOn",
    "Interact",
    "Drink",
    "NextWeapon",
    "Sheathe",
    "DropPotion",
    "SharePotion",
    "Brew",
];

/// How many of each item the pawns and the objects hold together.
fn census(world: &World) -> BTreeMap<ItemId, i64> {
    let inventories = world
        .pawns()
        .iter()
        .map(Pawn::inventory)
        .chain(world.objects().map(|object| object.inventory()));
    let mut counts = BTreeMap::new();
    for stack in inventories.flat_map(Inventory::stacks) {
        *counts.entry(stack.item).or_default() += i64::from(stack.count);
    }
    counts
}

/// Enters one event in the ledger. It counts causes, such as shots, and not the events of the items themselves.
fn enter(ledger: &mut BTreeMap<ItemId, i64>, content: &Content, event: &Event) {
    let names = content.names();
    let mut add =
        |item: &str, count: i64| *ledger.entry(names.find(item).unwrap()).or_default() += count;

    match event.kind {
        EventKind::World(WorldEvent::Spawned { .. }) => {
            add("RustySword", 1);
            add("Potion", 2);
        }
        EventKind::World(WorldEvent::Fired { weapon, .. }) if names.of(weapon) == "Bow" => {
            add("Arrow", -1)
        }
        EventKind::Ability(AbilityEvent::Committed { ability, .. })
            if names.of(ability) == "Drink" =>
        {
            add("Potion", -1)
        }
        EventKind::Ability(AbilityEvent::Cue(_)) => add("Herb", -3),
        _ => {}
    }
}

/// A command that changes every few ticks, at random.
fn random_command(content: &Content, seed: u64, place: usize, tick: Tick) -> Command {
    let mut rng = Key::seed(seed).child(place as u64).child((tick.0 / 6).into()).rng();
    let names = content.names();
    let stick = Vec3::new(rng.between(-1.0, 1.0), rng.between(-1.0, 1.0), 0.0);

    let walking = Command::looking(sinew::input::Aim::new(rng.between(0.0, 360.0), 0.0))
        .with(names.find("Move").unwrap(), stick);
    let pressed = BUTTONS.into_iter().filter(|_| rng.chance(0.15));
    pressed.fold(walking, |command, button| command.with(names.find(button).unwrap(), Vec3::X))
}

/// Plays one match, and returns how many times items changed hands.
fn play(pack: &Pack, seed: u64) -> usize {
    let content = &pack.content;
    let world = World::new(content, content.net().level, seed);
    let mut ledger = census(&world);

    // A bot that takes a seat brings its own items, and takes them away again.
    let mut options = ServerOptions::of(content);
    options.seats = 0;

    let server = Server::new(content.clone(), options);
    let mut network = Network::new(
        server,
        Simulation::new(content.clone(), world),
        "rtt=150,jitter=40,loss=15".parse().unwrap(),
        seed,
    );
    let client = || Client::new(content.clone(), ControllerId(1));
    for _ in 0..PLAYERS {
        network.join(client());
    }

    let mut rng = Rng::new(seed);
    let mut gains = 0;
    for tick in 0..TICKS {
        if rng.chance(0.004) {
            network.join_as(ClientId(rng.below(PLAYERS as u32).into()), client());
        }
        network.tick(|place, peer| {
            random_command(content, seed, place, peer.simulation.world().tick())
        });

        for event in network.simulation.events() {
            enter(&mut ledger, content, event);
            gains +=
                usize::from(matches!(event.kind, EventKind::World(WorldEvent::ItemGained { .. })));
        }
        ledger.retain(|_, count| *count != 0);
        assert_eq!(census(network.simulation.world()), ledger, "seed {seed}, tick {tick}");
    }

    assert_eq!(network.simulation.world().pawns().len(), PLAYERS as usize);
    gains
}

/// `SINEW_ITEM_SEEDS` sets how many matches are played.
#[test]
fn no_item_is_doubled_or_lost() {
    let pack = pack_with("delve", CELL, &Extensions::default())
        .unwrap_or_else(|problems| panic!("{problems}"));
    let seeds = std::env::var("SINEW_ITEM_SEEDS").map_or(4, |seeds| seeds.parse().unwrap());

    for seed in 0..seeds {
        let gains = play(&pack, seed);
        assert!(gains > 100, "seed {seed} moved only {gains} stacks");
    }
}
