//! What a game shows of a match: its goals, bars, wheels, markers and colours. The sandbox draws all of it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sinew_ability::AttributeId;
use sinew_core::data::{Loader, Value};
use sinew_core::level::SurfaceId;
use sinew_core::{CellId, Id, Severity, TagQuery};
use sinew_input::{ActionId, ModeId};

use super::Rgb;

sinew_core::define_id!(
    /// Names a [`WheelDef`].
    WheelId, "$id:wheel", "wheels"
);

/// A line that tells the player what to do.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Goal {
    /// The goal is shown only while the match's tags pass this.
    pub when: Option<TagQuery>,
    /// The words. `{NAME}` stands for the keys of that action, or for that attribute of the pawn, its player, its team or the match.
    pub text: String,
}

impl Goal {
    /// The goal's words, with each `{NAME}` replaced by what `value` gives for it.
    pub fn fill(&self, mut value: impl FnMut(&str) -> String) -> String {
        let parts = self.text.split(['{', '}']).enumerate();
        parts.map(|(at, part)| if at % 2 == 0 { part.into() } else { value(part) }).collect()
    }
}

/// What is shown of any match of a pack, as `[hud]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HudDef {
    /// The goals of a level whose scene has none that holds. The first that holds is shown.
    pub goals: Vec<Goal>,
    /// The attribute of the match that is shown as a clock.
    pub clock: Option<AttributeId>,
    /// The attribute of the teams that is shown as a bar under their scores.
    pub progress: Option<AttributeId>,
    /// The attributes of the players that the scoreboard lists. It is sorted by the first.
    pub scoreboard: Vec<AttributeId>,
    /// The action whose keys are shown with the prompt of an object.
    pub interact: Option<ActionId>,
}

/// One of a player's bars, as `[bars.ATTRIBUTE]` defines it. The attribute is the pawn's, or else its player's or its team's.
///
/// In a pack with none, each attribute that has a maximum has one.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BarDef {
    /// The bar's colour.
    pub color: Option<Rgb>,
    /// The value that fills the bar. By default it is the attribute's maximum, and with none only the number is shown.
    pub full: Option<f32>,
    /// The cells in which the bar is shown; any by default.
    pub cells: Vec<CellId>,
    /// The modes of play in which the bar is shown; any by default.
    pub modes: Vec<ModeId>,
}

/// The words of a wheel, as `[wheels.NAME]` defines them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WheelDef {
    /// The mode of play in which the wheel is shown.
    pub mode: Option<ModeId>,
    /// The wheel is shown only while the pawn's tags pass this. One that has a query comes first.
    pub when: Option<TagQuery>,
    /// The words over the wheel.
    pub title: String,
    /// The words of each spoke, from the right and against the clock. Neighbours with the same words are drawn as one.
    pub spokes: Vec<String>,
}

/// How a level is shown, as `[scenes.LEVEL]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SceneDef {
    /// The level's name, as players see it.
    pub title: Option<String>,
    /// What to do there. The first goal that holds is shown.
    pub goals: Vec<Goal>,
    /// The colour of the sky and of the distance.
    pub sky: Option<Rgb>,
    /// The colour of the sun. A dark one makes it night.
    pub light: Option<Rgb>,
    /// The colour of level ground that names no surface.
    pub ground: Option<Rgb>,
    /// The colour of other solids that name no surface.
    pub walls: Option<Rgb>,
    /// The colours of surfaces.
    pub surfaces: BTreeMap<SurfaceId, Rgb>,
}

/// How a type of pawn, a type of object or a prop is shown.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LookDef {
    /// Its name, as players see it.
    pub title: Option<String>,
    /// A line about it, for where it is chosen.
    pub summary: Option<String>,
    /// Its colour, in place of its team's.
    pub color: Option<Rgb>,
    /// The words of a marker that shows where it is, through walls.
    pub marker: Option<String>,
    /// The marker is shown only while the match's tags pass this.
    pub marked_when: Option<TagQuery>,
    /// For a pawn, whether its health is shown across the screen.
    pub boss: bool,
    /// For a pawn, what its figure is scaled by.
    pub size: Option<f32>,
    /// For a pawn, the action with which a player chooses to play it.
    pub chosen_with: Option<ActionId>,
}

/// Reads a section whose keys are names from another, and whose definitions may have one number, which must be in `range`.
pub(super) fn read_keyed<T: DeserializeOwned + Default>(
    loader: &mut Loader<'_>,
    section: &'static str,
    (key, range): (&str, RangeInclusive<f32>),
) -> T {
    for entry in loader.root().get(section).map_or(&[][..], Value::entries) {
        if let Some(number) = entry.value.get(key).and_then(Value::as_number) {
            loader.require_within(&entry.value, key, number as f32, range.clone());
        }
    }
    loader.read_section(section)
}

/// Reports each `{NAME}` of a goal that is neither an attribute nor an action.
pub(super) fn check_goals(loader: &mut Loader<'_>) {
    let root = loader.root();
    let scenes =
        root.get("scenes").map_or(&[][..], Value::entries).iter().map(|entry| &entry.value);
    let goals =
        scenes.chain(root.get("hud")).filter_map(|owner| owner.get("goals")).flat_map(Value::items);

    for node in goals.filter_map(|goal| goal.get("text")) {
        for name in node.as_text().unwrap_or_default().split(['{', '}']).skip(1).step_by(2) {
            let is_known = loader.names.find::<AttributeId>(name).is_some()
                || loader.names.find::<ActionId>(name).is_some();

            if !is_known && !loader.doubts_names() {
                let help = loader
                    .suggest(AttributeId::KIND, name)
                    .or(loader.suggest(ActionId::KIND, name));
                let message = format!("`{name}` is neither an attribute nor an action");
                loader.problems.report(Severity::Error, node.span, message, help);
            }
        }
    }
}
