//! Ability steps that change the level.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext};

use super::give;
use crate::{HostCommand, LevelId};

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<AddPart>("add_part")
        .add_step::<RemovePart>("remove_part")
        .add_step::<ChangeLevel>("change_level");
}

/// Adds the shapes, props and objects of a level to the world's own, unless they are there already.
#[derive(Deserialize, JsonSchema)]
struct AddPart(LevelId);

impl CustomStep for AddPart {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| give(step, HostCommand::AddPart { level: self.0 }))
    }
}

/// Takes away what `add_part` added, if it is there.
#[derive(Deserialize, JsonSchema)]
struct RemovePart(LevelId);

impl CustomStep for RemovePart {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| give(step, HostCommand::RemovePart { level: self.0 }))
    }
}

/// Moves the match to a level. Every object and part goes, and each pawn is put at one of the level's `starts`.
#[derive(Deserialize, JsonSchema)]
struct ChangeLevel(LevelId);

impl CustomStep for ChangeLevel {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| give(step, HostCommand::ChangeLevel { level: Some(self.0) }))
    }
}
