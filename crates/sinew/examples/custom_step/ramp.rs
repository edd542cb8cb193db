//! A step with state: each hit on the target is harder than the last.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew::prelude::*;

/// Hits the first target again and again. Names and seconds in its settings are checked at load.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Ramp {
    effect: EffectId,
    every: Time,
    hits: u8,
}

/// The derives are all that snapshots, hashes, saves and the sync test need.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    waited: Time,
    landed: u8,
}

impl CustomStep for Ramp {
    type State = Progress;

    fn update(&self, progress: &mut Progress, step: &mut StepContext<'_, '_>) -> Flow {
        let Some(target) = step.target(0).and_then(|target| target.pawn) else {
            return Flow::Cancel;
        };

        progress.waited += step.dt();
        if progress.waited >= self.every {
            progress.waited = progress.waited - self.every;
            progress.landed += 1;
            step.apply(step.spec(self.effect).at_level(progress.landed.into()), target);
        }
        if progress.landed < self.hits { Flow::Continue } else { Flow::Done }
    }
}
