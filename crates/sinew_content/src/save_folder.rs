//! The folder that the step `save` writes to.

use std::path::PathBuf;

use sinew_core::Diagnostic;
use sinew_sim::{EventKind, Simulation, WorldEvent};

use crate::Save;

/// A folder with one file for each slot. A tick writes no file, so call [`SaveFolder::write_requested`] after each.
///
/// ```
/// use sinew_content::{Pack, Save, SaveFolder};
/// use sinew_sim::{Simulation, World};
///
/// let content = Pack::from_toml(r#"
///     tags.declare = ["Save.Camp"]
///     abilities.Rest = { activation = "spawn", steps = [{ save = "Save.Camp" }] }
///     ability_sets.Rules = ["Rest"]
///     match.ability_sets = ["Rules"]
/// "#)?.content;
/// let mut simulation = Simulation::new(content.clone(), World::new(&content, None, 0));
/// # let folder = tempfile::tempdir().unwrap();
/// let saves = SaveFolder::new(folder.path());
///
/// simulation.step();
/// saves.write_requested(&simulation)?;
/// assert_eq!(&Save::read(saves.path("Save.Camp"))?.world(&content)?.value, simulation.world());
/// # Ok::<(), sinew_core::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct SaveFolder(PathBuf);

impl SaveFolder {
    /// A folder, which is made when the first save is written.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// The file of a slot, which is the tag that a `save` step gives.
    pub fn path(&self, slot: &str) -> PathBuf {
        let name = slot.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '.', "_");
        self.0.join(format!("{name}.json"))
    }

    /// Saves the world in each slot that the latest tick has asked for.
    ///
    /// # Errors
    /// If a file cannot be written. The one that was there stays whole.
    pub fn write_requested(&self, simulation: &Simulation) -> Result<(), Diagnostic> {
        let content = simulation.content();

        for event in simulation.events() {
            if let EventKind::World(WorldEvent::SaveRequested { slot, .. }) = event.kind {
                Save::of_world(content, simulation.world())?
                    .write(self.path(content.names().tags().name(slot)))?;
            }
        }
        Ok(())
    }
}
