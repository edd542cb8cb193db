//! `sinew bench objects`.

use std::sync::Arc;

use sinew_collision::Geometry;
use sinew_content::Pack;
use sinew_core::collision::Collision;
use sinew_core::{Rng, StateHash, Vec3};
use sinew_sim::{Content, ObjectSpawn, Simulation};

use super::tick::battle;
use super::town::town;
use super::{Figure, ROUNDS, mean, median};

/// Strews objects of one type on the middle `share` of the ground where the bots are.
fn strew(sim: &mut Simulation, level: &Geometry, object_type: &str, count: u32, share: f32) {
    let object_type = sim.content().names().find(object_type).expect("the pack defines it");
    let mut rng = Rng::new(3);
    let half = 90.0 * share.sqrt();
    for _ in 0..count {
        let above = Vec3::new(rng.between(-half, half), 20.0, rng.between(-half, half));
        let fall = level.cast_ray(above, Vec3::NEG_Y, 99.0).map_or(0.0, |hit| hit.distance);
        sim.spawn_object(ObjectSpawn::new(object_type, above - Vec3::Y * fall));
    }
}

/// The milliseconds of a tick of `bots` among `count` objects, and how many times a tick among none that is.
fn among(
    content: &Arc<Content>,
    level: &Geometry,
    bots: u32,
    object_type: &str,
    count: u32,
) -> [f64; 2] {
    let mut sims = [0, count].map(|count| {
        let mut sim = battle(content, level, bots, 1.0);
        strew(&mut sim, level, object_type, count, 1.0);
        sim
    });

    // They take turns, so that a busy moment slows both. Each turn first warms the caches.
    let rounds = [(); ROUNDS].map(|()| {
        sims.each_mut().map(|sim| {
            mean(3, || _ = sim.step());
            mean(48_000 / bots, || _ = sim.step()) * 1e3
        })
    });
    [median(rounds.map(|[_, with]| with)), median(rounds.map(|[without, with]| with / without))]
}

fn content_and_level() -> (Arc<Content>, Arc<Geometry>) {
    let pack = Pack::from_toml(concat!(include_str!("tick.toml"), include_str!("objects.toml")));
    let level = Arc::new(Geometry::new(&town(true)));
    let content = Arc::new(
        pack.expect("the pack is valid")
            .content
            .with_collision(level.clone(), StateHash::of(&"town")),
    );
    (content, level)
}

pub(super) fn run() -> Vec<Figure> {
    let (content, level) = content_and_level();
    let mut figures = Vec::new();
    for (name, bots, object_type, count) in [
        ("1000_triggers", 200, "Trigger", 1000),
        ("10000_idle", 1000, "Marker", 10_000),
        ("10000_solid", 1000, "Crate", 10_000),
    ] {
        let [time, ratio] = among(&content, &level, bots, object_type, count);
        figures.push((format!("objects.{name}.{bots}_bots"), time, "ms"));
        figures.push((format!("objects.{name}.against_none"), ratio, "times"));
    }
    figures
}

/// A tick of 10,000 objects against one of 1,000 that are as dense. Beacons have an effect on every tick, and triggers have a tenth as many bots.
pub(super) fn growth() -> Vec<Figure> {
    let (content, level) = content_and_level();
    let mut figures = Vec::new();

    for (name, object_type, bots) in [("objects", "Beacon", 0), ("triggers", "Trigger", 100)] {
        let mut sims = [1, 10].map(|times| {
            let share = times as f32 / 10.0;
            let mut sim = battle(&content, &level, bots * times, share);
            strew(&mut sim, &level, object_type, 1000 * times, share);
            (sim, 200 / times)
        });

        let rounds = [(); ROUNDS].map(|()| {
            sims.each_mut().map(|(sim, ticks)| {
                mean(3, || _ = sim.step());
                mean(*ticks, || _ = sim.step()) * 1e3
            })
        });
        figures.push((format!("growth.10000_{name}"), median(rounds.map(|[_, ten]| ten)), "ms"));
        figures.push((
            format!("growth.{name}"),
            median(rounds.map(|[one, ten]| ten / one)),
            "times",
        ));
    }
    figures
}
