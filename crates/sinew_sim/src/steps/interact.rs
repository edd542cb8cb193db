//! The ability step that uses an object.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext, StepFailure, Target};
use sinew_core::{Time, Vec3};

use super::{StepResult, give, own_pawn};
use crate::{HostCommand, InteractionHold, WorldStep};

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions.add_step::<Interact>("interact");
}

/// Uses the best object in reach and in view, once the ability's input has been held for that object's `hold`. The
/// object becomes the ability's target. Letting go, or losing the object, cancels the ability.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Interact {}

fn interact(started: &mut bool, step: &mut StepContext<'_, '_>) -> StepResult {
    let pawn = own_pawn(step)?;
    let mut hold: InteractionHold = step.state();

    if std::mem::replace(started, true) {
        let can_go_on =
            step.is_held() && hold.object.is_some_and(|object| step.can_interact(object));
        if !can_go_on {
            return Err(StepFailure::Interrupted);
        }
        hold.held += step.dt();
    } else {
        hold.object = Some(step.best_interaction()?);
        hold.held = Time::ZERO;
        step.set_targets([Target::new(hold.object, Vec3::ZERO)]);
    }

    let object = hold.object.ok_or(StepFailure::NoTarget)?;
    let content = step.content()?;
    let def =
        step.view()?.object(object).and_then(|object| object.def(content)?.interaction.as_ref());
    if def.is_some_and(|def| hold.held >= def.hold) {
        return give(step, HostCommand::Interact { pawn, object });
    }

    step.set_state(&hold)?;
    Ok(Flow::Continue)
}

impl CustomStep for Interact {
    /// Whether the step has run before.
    type State = bool;

    fn update(&self, started: &mut bool, step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| interact(started, step))
    }

    fn clean_up(&self, _: &bool, step: &mut StepContext<'_, '_>) {
        if step.state::<InteractionHold>().object.is_some() {
            // Setting fails only with no world, where there is nothing to clear.
            let _ = step.set_state(&InteractionHold::default());
        }
    }
}
