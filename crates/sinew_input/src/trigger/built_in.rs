//! The triggers that every pack can name. They use only the public trait.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::Time;
use sinew_core::data::Shorthand;

use super::{Trigger, TriggerContext, TriggerKind, TriggerMemory};
use crate::ActionId;
use crate::firing::Firing;
use crate::modifier::ensure;

const SECOND: Time = Time::from_millis(1000);

const TAP: Time = Time::from_millis(200);

/// Fires while down.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Down {}

impl Trigger for Down {
    fn update(&self, input: &TriggerContext<'_>, _: &mut TriggerMemory) -> Firing {
        Firing::of(input.down, false)
    }
}

/// Fires on the tick of the press.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pressed {}

impl Trigger for Pressed {
    fn update(&self, input: &TriggerContext<'_>, _: &mut TriggerMemory) -> Firing {
        Firing::of(input.pressed(), false)
    }
}

/// Fires on the tick of the release.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Released {}

impl Trigger for Released {
    fn update(&self, input: &TriggerContext<'_>, _: &mut TriggerMemory) -> Firing {
        Firing::of(input.released(), input.down)
    }
}

/// Fires once it has been down for a time.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("time"))]
pub(crate) struct Hold {
    /// How long the input must be down; 1 s by default.
    #[serde(alias = "$value")]
    time: Option<Time>,
    /// Whether the trigger fires for one tick, rather than until release.
    #[serde(default)]
    once: bool,
}

impl Trigger for Hold {
    fn update(&self, input: &TriggerContext<'_>, memory: &mut TriggerMemory) -> Firing {
        let long_enough = input.down && input.held >= self.time.unwrap_or(SECOND);
        let fired_before = std::mem::replace(&mut memory.count, long_enough.into()) == 1;
        Firing::of(long_enough && !(self.once && fired_before), input.down && !long_enough)
    }
}

/// Fires on release, if it was down for a time.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("time"))]
pub(crate) struct HoldAndRelease {
    /// How long the input must have been down; 1 s by default.
    #[serde(alias = "$value")]
    time: Option<Time>,
}

impl Trigger for HoldAndRelease {
    fn update(&self, input: &TriggerContext<'_>, _: &mut TriggerMemory) -> Firing {
        Firing::of(input.released() && input.held >= self.time.unwrap_or(SECOND), input.down)
    }
}

/// Fires on release, if it was down for no longer than a time.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("time"))]
pub(crate) struct Tap {
    /// The longest that the input may have been down; 0.2 s by default.
    #[serde(alias = "$value")]
    time: Option<Time>,
}

impl Trigger for Tap {
    fn update(&self, input: &TriggerContext<'_>, _: &mut TriggerMemory) -> Firing {
        let limit = self.time.unwrap_or(TAP);
        Firing::of(input.released() && input.held <= limit, input.down && input.held < limit)
    }
}

/// Fires on the last press of a run of taps.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = Shorthand("count"))]
pub(crate) struct MultiTap {
    /// The number of taps; 2 by default.
    #[serde(alias = "$value")]
    count: u32,
    /// The longest that a tap may be down; 0.2 s by default.
    time: Time,
    /// The longest pause between taps; 0.3 s by default.
    gap: Time,
}

impl Default for MultiTap {
    fn default() -> Self {
        Self { count: 2, time: TAP, gap: Time::from_millis(300) }
    }
}

impl Trigger for MultiTap {
    fn update(&self, input: &TriggerContext<'_>, memory: &mut TriggerMemory) -> Firing {
        // `memory.time` is the pause since the last release.
        memory.time =
            if input.was_down || memory.count == 0 { Time::ZERO } else { memory.time + input.dt };
        if memory.time > self.gap || input.was_down && input.held > self.time {
            *memory = TriggerMemory::default();
        }

        memory.count += u32::from(input.pressed());
        let fires = memory.count == self.count;
        if fires {
            *memory = TriggerMemory::default();
        }
        Firing::of(fires, memory.count > 0)
    }

    fn check(&self) -> Result<(), String> {
        ensure(self.count >= 2, "a multi-tap has 2 or more taps")
    }
}

/// Fires at an interval while down.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = Shorthand("interval"))]
pub(crate) struct Pulse {
    /// The time between pulses; 1 s by default.
    #[serde(alias = "$value")]
    interval: Time,
    /// Whether the trigger also fires on the press; true by default.
    at_start: bool,
    /// The most times that the trigger fires in one press.
    limit: Option<u32>,
}

impl Default for Pulse {
    fn default() -> Self {
        Self { interval: SECOND, at_start: true, limit: None }
    }
}

impl Trigger for Pulse {
    fn update(&self, input: &TriggerContext<'_>, memory: &mut TriggerMemory) -> Firing {
        // `memory.time` is how long the press will have been held at the next pulse.
        if !input.down {
            *memory = TriggerMemory::default();
        } else if input.pressed() && !self.at_start {
            memory.time = self.interval;
        }

        let running = input.down && self.limit.is_none_or(|limit| memory.count < limit);
        let fires = running && input.held >= memory.time;
        if fires {
            memory.time += self.interval;
            memory.count = memory.count.saturating_add(1);
        }
        Firing::of(fires, running)
    }

    fn check(&self) -> Result<(), String> {
        ensure(self.interval > Time::ZERO, "a pulse's interval must be above 0")
    }
}

/// Needs another action to be firing. While it is, a binding with this takes its key from plainer ones.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Chord(ActionId);

impl Trigger for Chord {
    fn update(&self, input: &TriggerContext<'_>, _: &mut TriggerMemory) -> Firing {
        input.action(self.0).firing
    }

    fn kind(&self) -> TriggerKind {
        TriggerKind::Implicit
    }

    fn reads(&self) -> &[ActionId] {
        std::slice::from_ref(&self.0)
    }
}

/// Stops this action while another is firing.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct BlockedBy(ActionId);

impl Trigger for BlockedBy {
    fn update(&self, input: &TriggerContext<'_>, _: &mut TriggerMemory) -> Firing {
        input.action(self.0).firing
    }

    fn kind(&self) -> TriggerKind {
        TriggerKind::Blocker
    }

    fn reads(&self) -> &[ActionId] {
        std::slice::from_ref(&self.0)
    }
}

/// Fires when other actions fire in order. One of them out of turn starts it again.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("steps"))]
pub(crate) struct ComboSettings {
    /// The actions, in order.
    #[serde(alias = "$value")]
    steps: Vec<ActionId>,
    /// The longest time from one step to the next; 0.5 s by default.
    gap: Option<Time>,
    /// Actions that end the attempt.
    #[serde(default)]
    cancel: Vec<ActionId>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(from = "ComboSettings")]
pub(crate) struct Combo {
    /// The steps, then the actions that cancel.
    actions: Vec<ActionId>,
    steps: usize,
    gap: Time,
}

impl From<ComboSettings> for Combo {
    fn from(ComboSettings { steps, gap, cancel }: ComboSettings) -> Self {
        Self {
            steps: steps.len(),
            actions: [steps, cancel].concat(),
            gap: gap.unwrap_or(Time::from_millis(500)),
        }
    }
}

impl Trigger for Combo {
    fn update(&self, input: &TriggerContext<'_>, memory: &mut TriggerMemory) -> Firing {
        let (steps, cancel) = self.actions.split_at(self.steps);
        let fired = |action: &ActionId| input.action(*action).just_triggered();

        memory.time += input.dt;

        let mut done = if memory.time > self.gap { 0 } else { memory.count as usize };
        if cancel.iter().any(fired) {
            done = 0;
        } else if steps.iter().any(fired) {
            // The longest start of the combo that the latest presses spell: A, A, A, B is A, A, B.
            let continues =
                |&kept: &usize| fired(&steps[kept]) && steps[..done].ends_with(&steps[..kept]);
            done = (0..=done).rev().find(continues).map_or(0, |kept| kept + 1);
            memory.time = Time::ZERO;
        }

        memory.count = (done % steps.len()) as u32;
        if memory.count == 0 {
            memory.time = Time::ZERO;
        }
        Firing::of(done == steps.len(), done > 0)
    }

    fn reads(&self) -> &[ActionId] {
        &self.actions
    }

    fn check(&self) -> Result<(), String> {
        ensure(self.steps >= 2, "a combo has 2 or more steps")
    }
}
