//! `sinew bench effects`.

use sinew_ability::{AbilityRules, AbilityWorld, EffectId};
use sinew_core::Id;

use super::{Figure, ROUNDS, TICK, mean, median};

const EFFECTS: &str = r#"
tags.declare = ["Buffed", "Poisoned"]
attribute_sets.All = ["MaxHealth", "Health", "Mana", "Attack", "Armor", "Speed", "Crit", "Haste"]
[attributes]
MaxHealth = 1e6
Health = { default = 1e6, min = 0, max = "MaxHealth" }
Mana = { default = 0, min = 0, max = 1e6 }
Attack = 10
Armor = 10
Speed = 6
Crit = 0.05
Haste = 1
[effects]
A = { duration = 900, grants_tags = ["Buffed"], modifiers = [{ attribute = "Attack", add = 5 }] }
B = { duration = 900, modifiers = [{ attribute = "Attack", multiply = 1.2 }] }
C = { duration = 900, modifiers = [{ attribute = "Armor", add = 20 }] }
D = { duration = 900, modifiers = [{ attribute = "Speed", multiply = 0.7 }] }
E = { infinite = true, modifiers = [{ attribute = "MaxHealth", add = 50 }] }
F = { infinite = true, modifiers = [{ attribute = "Crit", add = 0.1 }, { attribute = "Haste", compound = 1.1 }] }
Poison = { duration = 900, period = POISON, grants_tags = ["Poisoned"], modifiers = [{ attribute = "Health", add = -3 }] }
Regen = { infinite = true, period = REGEN, modifiers = [{ attribute = "Mana", add = 1 }] }
"#;

/// Actors with all eight effects, whose periods are spread evenly over a second.
fn ability_world(actors: u32, periods: [&str; 2]) -> AbilityWorld {
    let rules = AbilityRules::from_toml(
        &EFFECTS.replace("POISON", periods[0]).replace("REGEN", periods[1]),
    )
    .expect("the benchmark's pack is valid");

    let mut ability_world = AbilityWorld::new(rules, 1);
    let ids: Vec<_> = (0..actors).map(|_| ability_world.spawn(&[Id::from_index(0)], &[])).collect();
    for phase in 0..60 {
        for &id in ids.iter().skip(phase).step_by(60) {
            for effect in (0..8).map(EffectId::from_index) {
                ability_world.apply(id, id, effect).expect("nothing refuses these effects");
            }
        }
        ability_world.tick(TICK);
    }

    ability_world
}

pub(super) fn run() -> Vec<Figure> {
    let usual = ["1", "0.5"];
    let mut worlds = [
        ability_world(10_000, usual),
        ability_world(100_000, usual),
        ability_world(10_000, ["'1 frame'"; 2]),
    ];

    // In turns, so that the machine's noise falls on all alike. Each turn first warms the caches.
    let rounds = [(); ROUNDS].map(|()| {
        worlds.each_mut().map(|ability_world| {
            mean(60, || ability_world.tick(TICK));
            mean(120, || ability_world.tick(TICK)) * 1e3
        })
    });

    let bytes = worlds[0].actor(sinew_core::PawnId(0)).map_or(0, |actor| actor.footprint());
    vec![
        ("effects.tick.10000_actors".into(), median(rounds.map(|round| round[0])), "ms"),
        ("effects.tick.100000_actors".into(), median(rounds.map(|round| round[1])), "ms"),
        ("effects.growth".into(), median(rounds.map(|round| round[1] / round[0])), "x"),
        ("effects.tick.10000_actors.every_tick".into(), median(rounds.map(|round| round[2])), "ms"),
        ("effects.actor_state".into(), bytes as f64, "bytes"),
    ]
}
