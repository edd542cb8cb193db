//! Saving and loading in the middle of a script. The saves are kept in memory, as the text of their files.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_content::Save;
use sinew_sim::{EventKind, Simulation, WorldEvent};

/// What a script can do with saves.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum SaveAction {
    /// Saves the world as the tick begins, in a slot of this name.
    Save(String),
    /// Goes on from the save in a slot, which a `save` line or the step `save` has filled. Ticks go on counting.
    Load(String),
}

/// The saves of one run, by the name of their slot in lower case.
#[derive(Default)]
pub(crate) struct SaveSlots(BTreeMap<String, String>);

impl SaveSlots {
    pub(crate) fn save(&mut self, slot: &str, simulation: &Simulation) -> Result<(), String> {
        let save = Save::of_world(simulation.content(), simulation.world())
            .map_err(|problem| problem.message)?;
        self.0.insert(slot.to_lowercase(), save.to_json());
        Ok(())
    }

    /// Fills each slot that a step has asked for on the latest tick.
    pub(crate) fn save_requested(&mut self, simulation: &Simulation) -> Result<(), String> {
        for event in simulation.events() {
            if let EventKind::World(WorldEvent::SaveRequested { slot, .. }) = event.kind {
                self.save(simulation.content().names().tags().name(slot), simulation)?;
            }
        }
        Ok(())
    }

    pub(crate) fn load(&self, slot: &str, simulation: &mut Simulation) -> Result<(), String> {
        let json = self
            .0
            .get(&slot.to_lowercase())
            .ok_or_else(|| format!("nothing has been saved in `{slot}`"))?;
        let loaded = Save::from_json(slot, json).and_then(|save| save.world(simulation.content()));

        let world = loaded.map_err(|problems| problems.to_string())?.value;
        simulation.restore(&world.at_tick(simulation.world().tick()));
        Ok(())
    }
}
