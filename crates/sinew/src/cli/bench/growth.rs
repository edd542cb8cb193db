//! `sinew bench growth`.

use sinew_content::Pack;
use sinew_core::Vec3;
use sinew_scenario::{RunOptions, Scenario};
use sinew_sim::{ObjectSpawn, Simulation, Spawn, World};

use super::{Figure, ROUNDS, mean, median};

/// Pawns that all start at the origin.
fn heap(pack: &Pack, pawn_type: &str, count: u32) -> Simulation {
    let pawn_type = pack.content.names().find(pawn_type).expect("the pack defines it");
    let mut simulation = Simulation::new(pack.content.clone(), World::new(&pack.content, None, 1));
    for _ in 0..count {
        simulation.spawn(Spawn::new(pawn_type, Vec3::ZERO));
    }
    simulation
}

/// The mean milliseconds of the first 60 ticks.
fn first_second(mut simulation: Simulation) -> f64 {
    mean(60, || _ = simulation.step()) * 1e3
}

/// A scenario with an expectation on every tenth tick.
fn scenario(pack: &Pack, ticks: u32) -> Scenario {
    let expectation = |tick| format!("{{ at = {tick}, position.x = 0 }},");
    let expectations: String = (0..ticks).step_by(10).map(expectation).collect();
    let text = format!("version = 1\npawns.idler.type = 'Idler'\nexpect = [{expectations}]");
    Scenario::from_toml("growth.toml", &text, pack).expect("the scenario is valid")
}

/// The milliseconds of the slowest of the first 40 ticks.
fn slowest_tick(mut simulation: Simulation) -> f64 {
    (0..40).map(|_| mean(1, || _ = simulation.step()) * 1e3).fold(0.0, f64::max)
}

/// One object that spawns another on each tick, as that does.
fn spore(pack: &Pack) -> Simulation {
    let object_type = pack.content.names().find("Spore").expect("the pack defines it");
    let mut simulation = heap(pack, "Idler", 0);
    simulation.spawn_object(ObjectSpawn::new(object_type, Vec3::ZERO));
    simulation
}

pub(super) fn run() -> Vec<Figure> {
    let pack = Pack::from_toml(include_str!("growth.toml")).expect("the pack is valid");
    let scenarios = [10_000, 100_000].map(|ticks| scenario(&pack, ticks));

    // The two sizes take turns, so that a busy moment slows both.
    let heaps =
        [(); ROUNDS].map(|()| [100, 1000].map(|count| first_second(heap(&pack, "Idler", count))));
    let runs = [(); ROUNDS].map(|()| {
        scenarios.each_ref().map(|scenario| mean(1, || _ = scenario.run(&RunOptions::default())))
    });
    let [cells, polyps] = ["Cell", "Polyp"]
        .map(|pawn_type| [(); ROUNDS].map(|()| slowest_tick(heap(&pack, pawn_type, 1))));
    let spores = [(); ROUNDS].map(|()| slowest_tick(spore(&pack)));

    vec![
        ("growth.1000_in_one_spot".into(), median(heaps.map(|[_, ten]| ten)), "ms"),
        ("growth.pawns_in_one_spot".into(), median(heaps.map(|[one, ten]| ten / one)), "times"),
        ("growth.scenario_length".into(), median(runs.map(|[one, ten]| ten / one)), "times"),
        ("growth.dividing.slowest_tick".into(), median(cells), "ms"),
        ("growth.dividing.find_room.slowest_tick".into(), median(polyps), "ms"),
        ("growth.dividing.objects.slowest_tick".into(), median(spores), "ms"),
    ]
}
