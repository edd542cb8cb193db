//! Bots: their paths, senses, aim, behaviours and seats, and the commands that show them.

mod aiming;
mod behaviors;
mod commands;
mod paths;
mod seats;
mod senses;

use sinew::prelude::*;

use crate::holds_on;

/// A soldier with no brain yet, which walks at 6 m/s and does 10 damage with a shot.
const SOLDIER: &str = r#"
    tags.declare = ["Move", "Jump", "Crouch", "Fire", "Wave", "Amount", "Lit", "Door"]
    actions = { Move = { kind = "2d" }, Jump = {}, Crouch = {}, Fire = {}, Wave = {} }
    contexts.Keys.bindings = [
        { action = "Move", keys = "W", toward = "up" },
        { action = "Crouch", keys = "C" },
        { action = "Fire", keys = "MouseLeft" },
        { action = "Wave", keys = "E" },
    ]
    attributes.Health = { default = 1000, min = 0, fatal = true }
    attribute_sets.Vitals = ["Health"]
    effects.Wound.modifiers = [{ attribute = "Health", add = "-caller(Amount)" }]
    combat = { damage = "Wound", amount = "Amount" }
    weapons.Gun = { damage = 10, noise = 20 }
    weapons.Bow = { damage = 10, speed = 20, rpm = 60 }
    abilities.Fire = { input = "Fire", steps = [{ fire = {} }] }
    abilities.Wave = { input = "Wave", cooldown = 2, steps = [{ noise = { range = 6, at = { point = [0, 0, -12] } } }] }
    ability_sets.Soldier = ["Fire", "Wave"]
    input_configs.Soldier.abilities = [{ action = "Fire", tag = "Fire" }, { action = "Wave", tag = "Wave" }]
    input_configs.Soldier.native = [
        { action = "Move", tag = "Move", handler = "move" },
        { action = "Jump", tag = "Jump", handler = "jump" },
        { action = "Crouch", tag = "Crouch", handler = "crouch" },
    ]
    pawns.Soldier = { attribute_sets = ["Vitals"], ability_sets = ["Soldier"], contexts = ["Keys"], input_configs = ["Soldier"], weapons = ["Gun"] }
"#;

/// The floor of a yard 30 m square.
const FLOOR: &str = "{ at = [0, -0.5, 0], size = [30, 1, 30] }";

/// The text of a pack with a `Soldier`, a `Bot` that has this brain, and more definitions.
fn pack_text(brain: &str, definitions: &str) -> String {
    format!(
        "{SOLDIER}\npawns.Bot = {{ family = 'Soldier', brain = {{ {brain} }} }}\n{}",
        definitions.replace("FLOOR", FLOOR)
    )
}

fn pack(brain: &str, definitions: &str) -> Pack {
    Pack::from_toml(&pack_text(brain, definitions)).unwrap_or_else(|problems| panic!("{problems}"))
}

/// Runs a scenario on that pack under the sync test, and requires all to hold.
fn holds(brain: &str, definitions: &str, scenario: &str) {
    holds_on(&pack(brain, definitions), scenario);
}
