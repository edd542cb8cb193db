use sinew::prelude::*;
use sinew::sim::ObjectSpawn;

use crate::{pack_folder, starter_with};

/// Spawns a player and a foe, and then counts the allocations of 600 ticks of mashing `keys`, each
/// with a snapshot and a restore. Returns that, and how many events there were.
fn allocations(
    pack: &Pack,
    pawn_type: &str,
    setup: impl Fn(&mut Simulation, PawnId),
    keys: &[Control],
) -> (u64, usize) {
    let content = &pack.content;
    let names = pack.content.names();
    let mut sim = Simulation::new(
        content.clone(),
        World::new(content, names.find("Yard").or(names.find("Course")), 0),
    );

    let mut player = LocalPlayer::new(content, ControllerId(1));
    let hero = sim.spawn(
        Spawn::new(names.find(pawn_type).unwrap(), Vec3::ZERO).possessed_by(ControllerId(1)),
    );
    sim.spawn(Spawn::new(names.find(pawn_type).unwrap(), Vec3::NEG_Z * 1.5).in_team(1));
    setup(&mut sim, hero);
    for _ in 0..2 {
        player.drive(&mut sim);
        sim.step();
    }

    let mut snapshot = sim.world().clone();
    let mut bytes = Vec::with_capacity(1 << 16);
    let mut rng = Key::seed(1).rng();
    let mut events = 0;
    let counted = allocation_counter::measure(|| {
        for _ in 0..600 {
            let key = keys[rng.below(keys.len() as u32) as usize];
            player.feed(
                DeviceId(0),
                if rng.chance(0.4) { DeviceEvent::Press(key) } else { DeviceEvent::Release(key) },
            );

            player.drive(&mut sim);
            events += sim.step().len();
            snapshot.clone_from(sim.world());
            snapshot.write_bytes(&mut bytes);
            sim.restore(&snapshot);
            assert_eq!(sim.world().hash(), snapshot.hash());
        }
    });

    (counted.count_total, events)
}

#[test]
fn a_steady_tick_a_snapshot_and_a_restore_allocate_nothing() {
    use Control::*;
    let (count, events) = allocations(
        &Pack::load(pack_folder("starter")).unwrap(),
        "Hero",
        |_, _| {},
        &[W, D, S, Space, ShiftLeft, MouseLeft, C],
    );

    assert!(count == 0 && events > 100, "{count} allocations, {events} events");

    let keys = [W, W, W, W, D, Space, ShiftLeft, C, Q, F, R, Digit1];
    let (count, events) =
        allocations(&Pack::load(pack_folder("course")).unwrap(), "Athlete", |_, _| {}, &keys);
    assert!(count == 0 && events > 50, "course: {count} allocations, {events} events");

    let pack = Pack::load(pack_folder("six-genres")).unwrap();
    let (count, events) =
        allocations(&pack, "Operative", |_, _| {}, &[MouseLeft, MouseRight, R, G, D]);
    assert!(count == 0 && events > 50, "gunplay: {count} allocations, {events} events");

    let pack = Pack::load(pack_folder("seven-worlds")).unwrap();
    for cell in ["Hunter", "Urban"] {
        let enter = |sim: &mut Simulation, pawn| {
            sim.host(HostCommand::Mount { pawn, cell: pack.content.names().find(cell) });
            sim.host(HostCommand::SetMode { pawn, mode: pack.content.names().find("Combat") });
        };

        let (count, events) =
            allocations(&pack, "Traveller", enter, &[S, D, MouseLeft, Q, H, G, O, E]);
        assert!(count == 0 && events > 100, "{cell}: {count} allocations, {events} events");
    }
}

#[test]
fn twenty_thousand_tags_make_a_pawn_no_bigger() {
    let size = |tags: usize| {
        let names: Vec<_> = (0..tags).map(|i| format!("Group{}.Tag{i}", i % 100)).collect();
        let content =
            starter_with(&format!("tags.declare = {names:?}"), &Extensions::default()).content;
        let mut sim = Simulation::new(content.clone(), World::new(&content, None, 0));
        let pawn = sim.spawn(Spawn::new(content.names().find("Hero").unwrap(), Vec3::ZERO));

        sim.host(HostCommand::Activate {
            pawn,
            ability: content.names().find("Dash").unwrap(),
            source_tags: Vec::new(),
        });

        sim.step();
        assert_eq!(sim.world().pawns()[0].actor().tags().iter().len(), 2);
        allocation_counter::measure(|| drop(sim.world().clone())).bytes_total
    };

    assert_eq!(size(0), size(20_000));
}

#[test]
fn a_lag_compensated_match_of_128_allocates_nothing() {
    const PLAYERS: u32 = 128;
    let content = Pack::load(pack_folder("arena")).unwrap().content;
    let names = content.names();
    let mut sim = Simulation::new(content.clone(), World::new(&content, content.net().level, 0));
    sim.host(HostCommand::CompensateLag { limit: Time::from_millis(600) });

    // Two lines face each other, fire, die and respawn.
    for number in 0..PLAYERS {
        let team = number % 2;
        let at = Vec3::new((number / 2) as f32 - 32.0, 0.0, 25.0 - 10.0 * team as f32);
        let spawn = Spawn::new(names.find("Fighter").unwrap(), at).in_team(team as u8);
        sim.spawn(spawn.possessed_by(ControllerId(number)));
    }

    let fire = names.find("IA_Ability_Fire").unwrap();
    let mut snapshot = sim.world().clone();
    let mut respawns = 0;
    let mut run = |ticks: u32| {
        for tick in 0..ticks {
            for number in 0..PLAYERS {
                let mut command =
                    Command::looking(sinew::input::Aim::new(180.0 * (number % 2) as f32, 0.0));
                if tick % 30 > 0 {
                    command = command.with(fire, Vec3::X);
                }
                command.view_delay = Time::from_millis(200);
                sim.command(ControllerId(number), command);
            }

            respawns += sim
                .step()
                .iter()
                .filter(|event| event.kind == EventKind::World(WorldEvent::Respawned))
                .count();
            snapshot.clone_from(sim.world());
            sim.restore(&snapshot);
        }
    };

    // The history takes 36 ticks to fill.
    run(60);
    let counted = allocation_counter::measure(|| run(300));
    assert!(
        counted.count_total == 0 && respawns > 32,
        "{} allocations, {respawns} respawns",
        counted.count_total
    );
}

/// The bytes that `make`'s result holds, and the number of its allocations.
fn held_by<T>(make: impl FnOnce() -> T) -> (i64, i64) {
    let mut made = None;
    let counted = allocation_counter::measure(|| made = Some(make()));
    (counted.bytes_current, counted.count_current)
}

#[test]
fn the_arenas_fighter_takes_under_4500_bytes() {
    let content = Pack::load(pack_folder("arena")).unwrap().content;
    let mut sim = Simulation::new(content.clone(), World::new(&content, content.net().level, 0));
    sim.spawn(Spawn::new(content.names().find("Fighter").unwrap(), Vec3::ZERO));
    sim.step();

    // A copy has all the room that its pawn has reserved.
    let (heap, allocations) = held_by(|| sim.world().pawns()[0].clone());
    let bytes = size_of::<Pawn>() as i64 + heap;
    println!("{bytes} bytes, of which {heap} are in {allocations} allocations");
    assert!(bytes < 4500);
}

#[test]
fn ten_times_as_much_takes_at_most_twelve_times_the_memory() {
    let pack = Pack::from_toml(
        "capacities.effects = 10000
        attributes.Health = 100
        attribute_sets.Vitals = ['Health']
        effects.Buff = { infinite = true, modifiers = [{ attribute = 'Health', add = 1 }] }
        pawns.Idler = { attribute_sets = ['Vitals'], capacities.effects = 32 }
        objects.Crate = { attribute_sets = ['Vitals'], boxes = [{ at = [0, 0.5, 0], size = [1, 1, 1] }] }
        objects.Trigger = { volumes = [{ at = [0, 1, 0], size = [1, 1, 1] }], trigger = {} }",
    );
    let content = pack.unwrap().content;
    let names = content.names();
    let place = |index: u32| Vec3::new((index % 100) as f32, 0.0, (index / 100) as f32) * 2.0;

    let bytes_of = |kind: &str, count: u32| {
        let simulation = || {
            let mut sim = Simulation::new(content.clone(), World::new(&content, None, 0));
            let idler = sim.spawn(Spawn::new(names.find("Idler").unwrap(), Vec3::NEG_X * 9.0));
            let mut holder = idler;

            for index in 0..count {
                match kind {
                    "pawns" => {
                        _ = sim.spawn(Spawn::new(names.find("Idler").unwrap(), place(index)))
                    }
                    "effects" => {
                        if index % 100 == 0 {
                            // A tick for each holder, so that the queue of commands is as long at both sizes.
                            sim.step();

                            let spawn =
                                ObjectSpawn::new(names.find("Crate").unwrap(), place(index));
                            holder = sim.spawn_object(spawn);
                        }
                        sim.host(HostCommand::apply_effect(holder, names.find("Buff").unwrap()));
                    }
                    "ticks" => _ = sim.step(),
                    _ => {
                        _ = sim
                            .spawn_object(ObjectSpawn::new(names.find(kind).unwrap(), place(index)))
                    }
                }
            }

            sim.step();
            sim.step();
            sim
        };
        held_by(simulation).0 as f64
    };

    for kind in ["pawns", "Crate", "Trigger", "effects", "ticks"] {
        let [one, ten] = [1000, 10_000].map(|count| bytes_of(kind, count));
        println!("{kind}: {one} bytes, and then {:.1} times as many", ten / one);
        assert!(ten <= 12.0 * one, "{kind}");
    }
}
