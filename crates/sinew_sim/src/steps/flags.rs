//! Ability steps that write and read narrative flags.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext};
use sinew_core::{CellId, Tag};

use crate::steps::request::{done_or_cancel, request};
use crate::world::flags::Flags;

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
        let value = self.value.unwrap_or(1);
        request(step, |requests| requests.flags.push((self.cell, self.flag, Some(value))));
        Flow::Done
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
        request(step, |requests| requests.flags.push((self.cell, self.flag, None)));
        Flow::Done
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
        let flag = step.part::<Flags>().and_then(|flags| flags.get(self.cell, self.flag));
        done_or_cancel(flag.is_some_and(|flag| self.value.is_none() || flag.value == self.value))
    }
}
