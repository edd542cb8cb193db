//! `sinew bench tick`.

use std::sync::Arc;

use sinew_collision::Geometry;
use sinew_content::Pack;
use sinew_core::collision::Collision;
use sinew_core::{StateHash, Vec3};
use sinew_sim::{Content, EventKind, HostCommand, Simulation, Spawn, World, WorldEvent};

use super::town::{Walker, town};
use super::{Figure, ROUNDS, mean, median};

/// A match between two teams, once its bots have landed and found each other.
/// They start on the middle `share` of the level's area.
pub(super) fn battle(
    content: &Arc<Content>,
    level: &Geometry,
    count: u32,
    share: f32,
) -> Simulation {
    battle_of("Soldier", content, level, count, share)
}

fn battle_of(
    pawn_type: &str,
    content: &Arc<Content>,
    level: &Geometry,
    count: u32,
    share: f32,
) -> Simulation {
    let mut sim = Simulation::new(content.clone(), World::new(content, None, 1));
    let soldier = content.names().find(pawn_type).expect("the pack defines it");
    for (walker, team) in
        Walker::scatter(count.into(), level).iter().zip([0, 1].into_iter().cycle())
    {
        let above = (walker.start * share.sqrt()).with_y(20.0);
        let fall = level.cast_ray(above, Vec3::NEG_Y, 99.0).map_or(0.0, |hit| hit.distance - 0.5);
        sim.spawn(Spawn::new(soldier, above - Vec3::Y * fall).in_team(team));
    }

    for _ in 0..90 {
        sim.step();
    }
    sim
}

fn copy(sim: &Simulation, threads: usize) -> Simulation {
    let mut copy = Simulation::new(sim.content().clone(), sim.world().clone());
    copy.set_threads(threads);
    copy
}

pub(super) fn run() -> Vec<Figure> {
    let shapes = town(true);
    let pack = Pack::from_toml(include_str!("tick.toml")).expect("the pack is valid");
    let level = Arc::new(Geometry::new(&shapes));
    let content: Arc<_> = pack.content.with_collision(level.clone(), StateHash::of(&"town")).into();
    let [small, large, packed] = [(1000, 1.0), (10_000, 1.0), (1000, 0.1)]
        .map(|(count, share)| battle(&content, &level, count, share));
    let navigating = battle_of("Navigator", &content, &level, 1000, 1.0);
    let mut compensating = copy(&small, 1);
    compensating.host(HostCommand::CompensateLag { limit: content.net().max_rewind });
    let mut runs = [
        (copy(&small, 1), 48),
        (copy(&large, 1), 8),
        (copy(&large, 2), 8),
        (packed, 48),
        (navigating, 48),
        (compensating, 48),
    ];

    let mut hits = 0;

    // They take turns, so that a busy moment slows them all.
    let rounds = [(); ROUNDS].map(|()| {
        runs.each_mut().map(|(sim, ticks)| {
            // The others have had the cache.
            sim.step();
            let step = || {
                sim.step();
            };
            mean(*ticks, step) * 1e3
        })
    });
    let [one, ten, shared, dense, on_paths, with_history] =
        [0, 1, 2, 3, 4, 5].map(|run| median(rounds.map(|round| round[run])));

    for _ in 0..60 {
        hits += runs[0]
            .0
            .step()
            .iter()
            .filter(|event| matches!(event.kind, EventKind::World(WorldEvent::Hit { .. })))
            .count();
    }

    let same = runs[1].0.world().hash() == runs[2].0.world().hash();
    vec![
        ("tick.1000_bots".into(), one, "ms"),
        ("tick.1000_bots.lag_compensation".into(), with_history, "ms"),
        ("tick.1000_bots.hits".into(), hits as f64, "a second"),
        ("tick.1000_bots.navigating".into(), on_paths, "ms"),
        ("tick.navigating_over_straight".into(), on_paths / one, "times"),
        ("tick.10000_bots".into(), ten, "ms"),
        ("tick.growth".into(), ten / one, "times"),
        ("tick.growth.same_density".into(), ten / dense, "times"),
        ("tick.10000_bots.2_threads".into(), shared, "ms"),
        ("tick.same_hash_on_2_threads".into(), f64::from(u8::from(same)), "bool"),
    ]
}
