use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use sinew::prelude::*;

use crate::{run, starter_with};

/// A step with a fault of the chosen sort.
#[derive(Deserialize, schemars::JsonSchema)]
enum Faulty {
    Counter,
    Unsaved,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Heat {
    level: u32,
    #[serde(skip)]
    forgotten: u32,
}

impl CustomStep for Faulty {
    type State = Heat;

    fn update(&self, heat: &mut Heat, _: &mut StepContext<'_, '_>) -> Flow {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        match self {
            Self::Counter => heat.level = CALLS.fetch_add(1, Ordering::Relaxed),
            Self::Unsaved => (heat.level, heat.forgotten) = (heat.forgotten, heat.forgotten + 1),
        }
        Flow::Continue
    }
}

fn desync(fault: &str) -> Option<String> {
    let mut extensions = Extensions::default();
    extensions.abilities.add_step::<Faulty>("faulty");

    let pack = starter_with(
        &format!(
            "abilities.Shoot = {{ input = 'InputTag.Ability.Fire', steps = [{{ faulty = '{fault}' }}] }}"
        ),
        &extensions,
    );

    run(&pack, "ticks = 40\nscript = [{ tick = 12, tap = 'MouseLeft' }]")
        .desync
        .map(|desync| desync.to_string())
}

#[test]
fn state_kept_outside_the_world_is_found_and_its_field_named() {
    let found = desync("Counter").unwrap();
    assert!(found.starts_with("tick 12 differs after a rollback: `pawns[0].actor.frames[Shoot].state.faulty.level` was 0, and then "), "{found}");
}

#[test]
fn a_field_that_is_not_serialised_cannot_cause_a_difference() {
    assert_eq!(desync("Unsaved"), None);
}
