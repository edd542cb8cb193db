//! The files of `fixtures/1/skirmish`, which hold a match in mid-play. `write.rs` beside them shows how they were made.

use std::path::PathBuf;

use sinew::prelude::*;
use sinew::sim::Order;

const COMMANDER: PawnId = PawnId(0);
const SOLDIER: PawnId = PawnId(1);
const TARGET: PawnId = PawnId(2);
const RIDER: PawnId = PawnId(3);
const ORDERS: [Order; 2] = [Order::Go(Vec2::new(15.0, 0.0)), Order::Go(Vec2::new(15.0, 10.0))];

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "fixtures/1/skirmish", name].iter().collect()
}

fn pack() -> Pack {
    Pack::load(path("pack")).unwrap()
}

/// The saved world, at tick 90.
fn saved_match() -> Simulation {
    let content = pack().content;
    let loaded = Save::read(path("world.json")).unwrap().world(&content).unwrap();
    assert_eq!(loaded.warnings.to_string(), "");
    Simulation::new(content, loaded.value)
}

fn run(simulation: &mut Simulation, ticks: u32) {
    for _ in 0..ticks {
        simulation.step();
    }
}

fn pawn(simulation: &Simulation, id: PawnId) -> &Pawn {
    simulation.world().pawn(id).unwrap()
}

#[test]
fn a_saved_projectile_flies_on_and_hits() {
    let mut simulation = saved_match();
    let health = simulation.content().names().find("Health").unwrap();

    // It was fired on tick 40, and has flown for 50 ticks at 10 m/s.
    let [rocket] = &pawn(&simulation, COMMANDER).loadout().projectiles[..] else {
        panic!("one rocket is in flight");
    };
    assert!((rocket.position.z + 50.0 / 60.0 * 10.0).abs() < 0.01);
    assert_eq!(pawn(&simulation, TARGET).actor().value(health), Some(100.0));

    run(&mut simulation, 90);
    assert_eq!(pawn(&simulation, TARGET).actor().value(health), Some(100.0 - 20.0));
}

#[test]
fn a_saved_bot_carries_out_its_orders() {
    let mut simulation = saved_match();
    assert_eq!(pawn(&simulation, SOLDIER).bot_state().orders(), ORDERS);

    run(&mut simulation, 600);
    let soldier = pawn(&simulation, SOLDIER);
    assert_eq!(soldier.bot_state().orders(), []);
    assert!(soldier.position().distance(Vec3::new(15.0, 0.0, -10.0)) < 1.0);
}

#[test]
fn a_saved_lift_goes_on_with_its_rider() {
    let mut simulation = saved_match();
    let content = simulation.content().clone();
    let [lift, gate] = ["Lift", "Gate"].map(|name| content.names().find(name).unwrap());
    let height = |world: &World| world.prop_pose(&content, lift).unwrap().shift.y;

    // It rises by 1 m a second, and its top is 0.2 m up.
    assert!((height(simulation.world()) - 1.5).abs() < 0.001);
    assert_eq!(simulation.world().prop(gate), Some(false));

    run(&mut simulation, 60);
    assert!((height(simulation.world()) - 2.5).abs() < 0.001);
    assert!((pawn(&simulation, RIDER).position().y - 2.7).abs() < 0.02);
}

#[test]
fn a_save_of_one_pawn_opens() {
    let content = pack().content;
    let world = World::new(&content, None, 0);
    let loaded = Save::read(path("pawn.json")).unwrap().pawns_into(&content, &world).unwrap();

    assert_eq!(loaded.warnings.to_string(), "");
    assert_eq!(loaded.value.pawn(SOLDIER).unwrap().bot_state().orders(), ORDERS);
}

#[test]
fn a_save_of_flags_opens() {
    let content = pack().content;
    let flags = Save::read(path("flags.json")).unwrap().flags(&content).unwrap().value;

    let cell = content.names().find("Field").unwrap();
    let flag = flags.get(cell, content.names().tag("Story.GateOpened").unwrap()).unwrap();
    assert_eq!((flag.value, flag.revision, flag.unix_time), (Some(5), 1, 1_700_000_000));
}

#[test]
fn a_replay_of_every_host_command_ends_as_it_did() {
    let saved = saved_match();
    crate::fixtures::ends_as_saved(
        &Replay::read(path("match.replay")).unwrap(),
        saved.content(),
        saved.world(),
    );
}

#[test]
fn a_key_and_a_token_open() {
    use sinew::net::udp::{SecretKey, Token};

    let text = |name| std::fs::read_to_string(path(name)).unwrap();
    let key: SecretKey = text("key.txt").parse().unwrap();
    assert_eq!(key.to_string(), (0..32).map(|byte| format!("{byte:02x}")).collect::<String>());

    let token: Token = text("token.txt").parse().unwrap();
    assert_eq!(token.client().0, 42);
    assert_eq!(token.address().to_string(), "127.0.0.1:7777");
}
