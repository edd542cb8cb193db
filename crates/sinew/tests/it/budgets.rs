//! What keeps a tick and a run bounded: `[budgets]`, and the limit on the log.

use sinew::prelude::*;
use sinew::scenario::{RunOptions, Scenario};

use crate::{holds, pack_with, run, starter_with};

/// Each cell adds two more on every tick.
const CELLS: &str = "
abilities.Divide = { activation = 'spawn', steps = [{ repeat = { steps = [
    { wait = '1 frame' }, { spawn = { type = 'Cell', ahead = 2 } }, { spawn = { type = 'Cell', ahead = -2 } },
] } }] }
ability_sets.Cell = ['Divide']
pawns.Cell.ability_sets = ['Cell']
";

#[test]
fn pawns_that_spawn_pawns_stop_at_the_budget_with_one_event_a_tick() {
    holds(
        &format!("budgets.summoned_pawns = 20\n{CELLS}"),
        "pawns.first = { type = 'Cell', at = [9, 0, 9] }
        expect = [
            { at = 12, pawns = { type = 'Cell', count = 21 } },
            { from = 8, by = 12, event = { kind = 'command_refused', reason = 'pawn-budget', count = 5 } },
        ]",
    );
}

#[test]
fn the_default_budget_is_256_pawns_and_a_scenarios_own_do_not_count() {
    let pack = starter_with(CELLS, &Extensions::default());
    let text = "version = 1\nticks = 9\npawns.first.type = 'Cell'";
    let outcome =
        Scenario::from_toml("test.toml", text, &pack).unwrap().run(&RunOptions::default());
    assert_eq!(outcome.world.pawns().len(), 257);
}

#[test]
fn objects_that_spawn_objects_stop_at_the_budget() {
    let spores = "budgets.objects = 30
        abilities.Spread = { activation = 'spawn', steps = [{ repeat = { steps = [
            { wait = '1 frame' }, { spawn_object = { type = 'Spore' } },
        ] } }] }
        ability_sets.Spore = ['Spread']
        objects.Spore.ability_sets = ['Spore']";
    let outcome = run(
        &starter_with(spores, &Extensions::default()),
        "objects.first.type = 'Spore'
        expect = [{ at = 12, event = { kind = 'command_refused', reason = 'object-budget', count = 1 } }]",
    );

    assert!(outcome.is_ok(), "{outcome}");
    // The scenario's own object has no owner.
    assert_eq!(outcome.world.objects().count(), 31);
}

#[test]
fn sixty_pawns_in_one_spot_come_apart() {
    let pawns: String = (0..60).map(|index| format!("pawns.p{index}.type = 'Idler'\n")).collect();
    let pack = starter_with("pawns.Idler = {}", &Extensions::default());
    let text = format!("version = 1\nticks = 300\n{pawns}");
    let outcome =
        Scenario::from_toml("test.toml", &text, &pack).unwrap().run(&RunOptions::default());

    // The default radius is 0.34 m.
    let pawns = outcome.world.pawns();
    for (index, pawn) in pawns.iter().enumerate() {
        let gaps = pawns[..index].iter().map(|other| other.position().distance(pawn.position()));
        let nearest = gaps.fold(f32::MAX, f32::min);
        assert!(nearest > 0.6, "pawn {index} is {nearest} m from another");
    }
}

#[test]
fn a_budget_past_the_worlds_limit_is_refused() {
    let problems = pack_with("starter", "budgets.summoned_pawns = 20000", &Extensions::default());
    assert!(problems.err().unwrap().to_string().contains("must be from 0 to 16384"));
}

#[test]
fn a_limit_on_the_log_changes_no_verdict_and_no_failure() {
    let chatter = "tags.declare = ['Cue.Chat']
        abilities.Chat = { activation = 'spawn', steps = [{ repeat = { steps = [{ wait = '1 frame' }, { cue = 'Cue.Chat' }] } }] }
        ability_sets.Chat = ['Chat']
        pawns.Talker.ability_sets = ['Chat']";
    let pack = starter_with(chatter, &Extensions::default());
    let text = "version = 1\nticks = 60\npawns.talker.type = 'Talker'
        expect = [
            { at = 40, position.x = 99 },
            { from = 31, by = 50, event = { kind = 'cue', count = 20 } },
            { at = 20, position.x = 99 },
        ]";
    let scenario = Scenario::from_toml("test.toml", text, &pack).unwrap();

    let mut limited = RunOptions::default();
    limited.max_logged = Some(5);
    let whole = scenario.run(&RunOptions::default());
    let short = scenario.run(&limited);
    assert_eq!((short.log.len(), short.unlogged), (5, whole.log.len() - 5));
    assert_eq!(short.passed, 1);

    // There is one cue a tick, and a failure shows ten events up to its tick and four after.
    for (failure, tick) in short.failures.iter().zip([40, 20]) {
        let ticks: Vec<_> = failure.nearby.iter().map(|entry| entry.tick).collect();
        assert_eq!(ticks, (tick - 9..=tick + 4).collect::<Vec<_>>());
    }
}

/// The pack allows two effects. A `Small` pawn has room for one, and a `Large` one for three.
const SIZES: &str = "
capacities.effects = 2
effects.Mark.infinite = true
abilities.MarkUp = { activation = 'spawn', steps = [{ repeat = { times = 4, steps = [{ apply = 'Mark' }] } }] }
ability_sets.Marked = ['MarkUp']
pawns.Usual = { ability_sets = ['Marked'], respawn = 0.05 }
pawns.Small = { family = 'Usual', capacities.effects = 1 }
pawns.Large = { family = 'Usual', capacities.effects = 3 }
";

#[test]
fn a_pawn_type_has_its_own_capacities_and_a_save_takes_the_new_ones() {
    let pack = Pack::from_toml(SIZES).unwrap();
    let content = &pack.content;
    let names = content.names();
    let mut sim = Simulation::new(content.clone(), World::new(content, None, 0));
    for (pawn_type, x) in [("Small", 0.0), ("Usual", 2.0), ("Large", 4.0)] {
        sim.spawn(Spawn::new(names.find(pawn_type).unwrap(), Vec3::X * x));
    }
    let counts = |sim: &Simulation| -> Vec<_> {
        sim.world().pawns().iter().map(|pawn| pawn.actor().effects().len()).collect()
    };

    for _ in 0..10 {
        sim.step();
    }
    assert_eq!(counts(&sim), [1, 2, 3]);

    // A save that is loaded under another pack takes that pack's capacities.
    let edited = Pack::from_toml(&SIZES.replace("effects = 1", "effects = 5")).unwrap();
    let world = Save::of_world(content, sim.world()).unwrap().world(&edited.content).unwrap().value;
    let mut sim = Simulation::new(edited.content.clone(), world);
    for pawn in [0, 1, 2, 0, 1, 2].map(PawnId) {
        sim.host(HostCommand::apply_effect(pawn, names.find("Mark").unwrap()));
    }
    sim.step();
    assert_eq!(counts(&sim), [3, 2, 3]);
}

#[test]
fn a_type_with_too_little_room_for_its_abilities_is_warned_of() {
    let pack = Pack::from_toml(&format!(
        "{SIZES}pawns.Bare = {{ family = 'Usual', capacities.granted = 0 }}"
    ));
    let warnings = pack.unwrap().warnings.to_string();
    assert!(warnings.contains("set `granted = 1` or more in its `capacities`"), "{warnings}");
}
