//! Ability steps that write and read narrative flags.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, Magnitude, StepContext, StepFailure};
use sinew_core::data::Shorthand;
use sinew_core::{CellId, Tag};

use super::give;
use crate::{HostCommand, WorldStep};

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<SetFlag>("set_flag")
        .add_step::<ClearFlag>("clear_flag")
        .add_step::<NeedFlag>("need_flag");
}

/// The value of a flag: a whole number, or a magnitude that is rounded to one.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = Shorthand("fixed scaled"))]
enum FlagValue {
    /// A whole number.
    #[serde(alias = "$number")]
    Fixed(i32),
    /// A magnitude.
    #[serde(alias = "$text")]
    Scaled(Magnitude),
}

impl FlagValue {
    fn evaluate(&self, step: &mut StepContext<'_, '_>) -> Result<i32, StepFailure> {
        match self {
            Self::Fixed(value) => Ok(*value),
            Self::Scaled(value) => Ok(step.number(value, -2e9..=2e9)?.round() as i32),
        }
    }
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
    value: Option<FlagValue>,
}

impl CustomStep for SetFlag {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| {
            let value = Some(self.value.as_ref().map_or(Ok(1), |value| value.evaluate(step))?);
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
    value: Option<FlagValue>,
}

impl CustomStep for NeedFlag {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| {
            let wanted = self.value.as_ref().map(|value| value.evaluate(step)).transpose()?;
            let flag = step.view().ok().and_then(|view| view.flags().get(self.cell, self.flag));

            let is_set = flag.is_some_and(|flag| wanted.is_none() || flag.value == wanted);
            is_set.then_some(Flow::Done).ok_or(StepFailure::FlagNotSet)
        })
    }
}
