//! A [`Feature`] whose state is bytes.

use sinew_core::Names;
use sinew_core::data::{StateBytes, StateKind, Value, describe, to_value};

use super::{Feature, SnapshotSection};
use crate::{MoveContext, MoveMode, Mover};

/// One of a [`Feature`]'s methods.
#[derive(Clone, Copy)]
pub(crate) enum Hook {
    Begin,
    End,
    Before,
    Step(u8),
    After,
    TakeOverJump,
    ForbidJump,
    MaxSpeed,
    ModeChanged(MoveMode),
}

/// A [`Feature`] of any type, with its state as bytes.
pub(super) trait AnyFeature: Send + Sync {
    fn initialise(&self) -> StateBytes;
    /// Calls one hook. Returns true if the feature took over or forbade a jump.
    fn call(&self, hook: Hook, pawn: &mut MoveContext<'_>) -> bool;
    fn corrected(&self, state: &StateBytes, mover: &Mover);
    fn is_counting(&self, state: &StateBytes) -> bool;
    fn shown(&self, state: &StateBytes) -> StateBytes;
    fn describe(&self, state: &StateBytes, names: &Names, section: &mut SnapshotSection);
}

/// A feature with its kind of state.
pub(super) struct Registered<F> {
    feature: F,
    kind: StateKind,
    /// The bytes of the default state, which an idle feature has.
    idle: Option<StateBytes>,
}

impl<F: Feature> Registered<F> {
    pub(super) fn new(feature: F, kind: StateKind) -> Self {
        Self { feature, kind, idle: StateBytes::new(kind, &F::State::default()) }
    }

    /// Comparing a state's bytes takes a fraction of the time that decoding them does.
    #[inline]
    fn decode(&self, state: &StateBytes) -> F::State {
        if size_of::<F::State>() == 0 || self.idle.as_ref() == Some(state) {
            F::State::default()
        } else {
            state.get()
        }
    }
}

impl<F: Feature> AnyFeature for Registered<F> {
    fn initialise(&self) -> StateBytes {
        let first = StateBytes::new(self.kind, &self.feature.initialise());
        first.or_else(|| self.idle.clone()).unwrap_or_default()
    }

    fn call(&self, hook: Hook, pawn: &mut MoveContext<'_>) -> bool {
        let feature = &self.feature;
        let index = usize::from(pawn.allocation.index);
        let before = self.decode(&pawn.mover.features[index].state);
        let mut state = before;
        let mut answer = false;

        match hook {
            Hook::Begin => feature.begin(&mut state, pawn),
            Hook::End => feature.end(&mut state, pawn),
            Hook::Before => feature.before_movement(&mut state, pawn),
            Hook::Step(mode) => feature.step(&mut state, mode, pawn),
            Hook::After => feature.after_movement(&mut state, pawn),
            Hook::TakeOverJump => answer = feature.take_over_jump(&mut state, pawn),
            Hook::ForbidJump => answer = !feature.allow_jump(&state, pawn),
            Hook::MaxSpeed => pawn.speed = feature.max_speed(&state, pawn.speed, pawn),
            Hook::ModeChanged(from) => feature.mode_changed(&mut state, from, pawn),
        }

        if state != before
            && let Some(slot) = pawn.mover.features.get_mut(index)
            && let Some(bytes) = StateBytes::new(self.kind, &state)
        {
            slot.state = bytes;
        }
        answer
    }

    fn corrected(&self, state: &StateBytes, mover: &Mover) {
        self.feature.corrected(&self.decode(state), mover);
    }

    fn is_counting(&self, state: &StateBytes) -> bool {
        self.feature.is_counting(&self.decode(state))
    }

    fn shown(&self, state: &StateBytes) -> StateBytes {
        let shown = Some(self.feature.shown(&self.decode(state)))
            .filter(|shown| *shown != F::State::default());
        shown.and_then(|shown| StateBytes::new(self.kind, &shown)).unwrap_or_default()
    }

    fn describe(&self, state: &StateBytes, names: &Names, section: &mut SnapshotSection) {
        let state: F::State = state.get();
        let [fields, idle] =
            [state, F::State::default()].map(|state| to_value(&state, names).unwrap_or_default());

        add_changed(&fields, &idle, section);
        if fields.entries().is_empty() && size_of::<F::State>() > 0 {
            section.add("state", describe(&state, names));
        }

        self.feature.describe(&state, section);
    }
}

/// Adds a line for each field that is not as it is at rest.
fn add_changed(fields: &Value, idle: &Value, section: &mut SnapshotSection) {
    for field in fields
        .entries()
        .iter()
        .filter(|field| field.value.fingerprint() != idle.at(&field.key).fingerprint())
    {
        match field.value.as_number() {
            _ if !field.value.entries().is_empty() => {
                add_changed(&field.value, idle.at(&field.key), section)
            }
            Some(number) => section.add(&field.key, (number * 100.0).round() / 100.0),
            None => section.add(&field.key, &field.value),
        }
    }
}
