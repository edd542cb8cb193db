//! Ability steps for cells, modes and narrative flags. They use only the public extension trait.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext};
use sinew_core::{CellId, Tag};
use sinew_input::{Aim, ModeId};

use crate::deeds::Deed;
use crate::{Flags, WorldEvent};

/// What steps ask of their pawn and of the world. It is carried out when the step's turn is over.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    pub cell: Option<CellId>,
    pub mode: Option<ModeId>,
    pub flags: Vec<(CellId, Tag, Option<i32>)>,
    pub deeds: Vec<Deed>,
    pub aim: Option<Aim>,
    pub event: Option<WorldEvent>,
}

pub(crate) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<Mount>("mount")
        .add_step::<SetMode>("set_mode")
        .add_step::<SetFlag>("set_flag")
        .add_step::<ClearFlag>("clear_flag")
        .add_step::<NeedFlag>("need_flag");
}

fn request(step: &mut StepContext<'_, '_>, ask: impl FnOnce(&mut Requests)) -> Flow {
    step.part_mut::<Requests>().map(ask);
    Flow::Done
}

/// Mounts the pawn in a cell.
#[derive(Deserialize, JsonSchema)]
struct Mount(CellId);

impl CustomStep for Mount {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        request(step, |requests| requests.cell = Some(self.0))
    }
}

/// Sets the pawn's mode.
#[derive(Deserialize, JsonSchema)]
struct SetMode(ModeId);

impl CustomStep for SetMode {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        request(step, |requests| requests.mode = Some(self.0))
    }
}

/// Sets a narrative flag.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SetFlag {
    /// The cell whose namespace it is in.
    cell: CellId,
    /// The flag.
    flag: Tag,
    /// 1 by default.
    value: Option<i32>,
}

impl CustomStep for SetFlag {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        request(step, |requests| {
            requests.flags.push((self.cell, self.flag, self.value.or(Some(1))))
        })
    }
}

/// Clears a narrative flag.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ClearFlag {
    /// The cell whose namespace it is in.
    cell: CellId,
    /// The flag.
    flag: Tag,
}

impl CustomStep for ClearFlag {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        request(step, |requests| requests.flags.push((self.cell, self.flag, None)))
    }
}

/// Cancels the ability unless a narrative flag is set, in any cell's namespace.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NeedFlag {
    /// The cell whose namespace it is in.
    cell: CellId,
    /// The flag.
    flag: Tag,
    /// The value that it must have; any by default.
    value: Option<i32>,
}

impl CustomStep for NeedFlag {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let flag = step.part::<Flags>().and_then(|flags| flags.get(self.cell, self.flag));
        if flag.is_some_and(|flag| self.value.is_none() || flag.value == self.value) {
            Flow::Done
        } else {
            Flow::Cancel
        }
    }
}
