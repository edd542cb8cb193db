//! Changing the content of a running simulation.

use std::sync::Arc;

use sinew_core::data::{Loader, to_value};
use sinew_core::{Diagnostics, Problems};
use sinew_sim::{Content, Simulation};

use crate::{Loaded, Save};

/// Makes a copy of `simulation` that runs other content.
///
/// The world goes through a [`Save`], and queued host commands are carried over by name. Players' commands are not.
///
/// # Errors
/// If the world cannot be loaded into that content, as when its level is gone.
pub fn reload(
    simulation: &Simulation,
    content: Arc<Content>,
) -> Result<Loaded<Simulation>, Diagnostics> {
    let old = simulation.content();
    let Loaded { value: world, warnings } =
        Save::of_world(old, simulation.world())?.named("the running world").world(&content)?;
    let mut value = Simulation::new(content.clone(), world);

    for queued in
        simulation.queued().iter().filter_map(|command| to_value(command, old.names()).ok())
    {
        // A command that names a lost definition is dropped, as a tick would drop it.
        let mut problems = Problems::default();
        let command = Loader::new(&queued, content.names().clone(), &mut problems).read(&queued);
        if let Some(command) = command
            && problems.errors() == 0
        {
            value.host(command);
        }
    }

    Ok(Loaded { value, warnings })
}
