//! The step that makes a noise for bots to hear.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, Magnitude, StepContext};
use sinew_core::data::Shorthand;

use super::StepResult;
use super::place::Place;
use crate::WorldStep;

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions.add_step::<MakeNoise>("noise");
}

/// Makes a noise that the bots of other teams hear, if they have `hearing`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("range"))]
struct MakeNoise {
    /// The metres within which the noise is heard.
    #[serde(alias = "$value")]
    range: Magnitude,
    /// Where the noise is; at the holder by default.
    at: Option<Place>,
}

impl MakeNoise {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let range = step.number(&self.range, 0.0..=1000.0)?;
        let at = self.at.as_ref().unwrap_or(&Place::Own).locate(step)?.point;

        let source = step.actor().id();
        step.commands()?.make_noise(source, at, range);
        Ok(Flow::Done)
    }
}

impl CustomStep for MakeNoise {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }

    fn check(&self) -> Result<(), String> {
        if !super::numbers::may_be_in(&self.range, 0.0..=1000.0) {
            return Err("`range` is from 0 to 1,000 m".into());
        }

        self.at.as_ref().map_or(Ok(()), Place::check)
    }
}
