use sinew::prelude::*;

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
