//! Ability steps that write and read narrative flags.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext, StepFailure};
use sinew_core::{CellId, Tag};

use super::give;
use crate::{HostCommand, WorldStep};

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<SetFlag>("set_flag")
        .add_step::<ClearFlag>("clear_flag")
        .add_step::<NeedFlag>("need_flag");
}

/// Sets a narrative flag.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SetFlag {
    /// The cell whose namespace the flag is in.
    cell: CellId,
    /// The flag's name.
    flag: Tag,
    /// The value to set; 1 by default.
    value: Option<i32>,
}

impl CustomStep for SetFlag {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let value = Some(self.value.unwrap_or(1));
        step.attempt(|step| {
            give(step, HostCommand::SetFlag { cell: self.cell, flag: self.flag, value })
        })
    }
}

/// Clears a narrative flag.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ClearFlag {
    /// The cell whose namespace the flag is in.
    cell: CellId,
    /// The flag's name.
    flag: Tag,
}

impl CustomStep for ClearFlag {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| {
            give(step, HostCommand::SetFlag { cell: self.cell, flag: self.flag, value: None })
        })
    }
}

/// Cancels the ability unless a narrative flag is set, in any cell's namespace.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NeedFlag {
    /// The cell whose namespace the flag is in.
    cell: CellId,
    /// The flag's name.
    flag: Tag,
    /// The value that the flag must have; any by default.
    value: Option<i32>,
}

impl CustomStep for NeedFlag {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let flag = step.view().ok().and_then(|view| view.flags().get(self.cell, self.flag));
        let is_set = flag.is_some_and(|flag| self.value.is_none() || flag.value == self.value);
        if is_set { Flow::Done } else { step.fail(StepFailure::FlagNotSet) }
    }
}
