//! Ability steps that change a pawn's cell or mode.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext};
use sinew_core::CellId;
use sinew_input::ModeId;

use super::{give, own_pawn};
use crate::HostCommand;

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions.add_step::<Mount>("mount").add_step::<SetMode>("set_mode");
}

/// Mounts the pawn in a cell.
#[derive(Deserialize, JsonSchema)]
struct Mount(CellId);

impl CustomStep for Mount {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| {
            give(step, HostCommand::Mount { pawn: own_pawn(step)?, cell: Some(self.0) })
        })
    }
}

/// Sets the pawn's mode.
#[derive(Deserialize, JsonSchema)]
struct SetMode(ModeId);

impl CustomStep for SetMode {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| {
            give(step, HostCommand::SetMode { pawn: own_pawn(step)?, mode: Some(self.0) })
        })
    }
}
