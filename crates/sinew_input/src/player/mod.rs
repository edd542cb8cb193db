//! One local player: their devices, context stack, keys and live actions.

mod devices;
mod diagnosis;
mod evaluate;
mod gate;
mod rebind;
mod reload;
mod signals;
mod stack;
mod wheel;

use std::sync::Arc;

use devices::Devices;
pub use diagnosis::ActionDiagnosis;
use evaluate::{ActionMemory, Memories};
pub use rebind::{BindingRef, OnConflict};
use signals::Signals;
use sinew_core::{Id, Table, Time, Vec2};
use stack::{Applied, Stack};
pub use stack::{StackEntry, Swap};

use crate::{
    ActionEvent, ActionId, ActionState, ContextId, DeviceEvent, DeviceId, Family, InputRules, Keys,
    PlayerSettings,
};

/// The input of one local player. It lives on that player's machine and is never rolled back.
///
/// Call [`feed`](Self::feed) as events arrive and [`tick`](Self::tick) once for each simulation
/// step. A press and a release in one frame take a tick each, so neither is lost.
#[derive(Clone)]
pub struct PlayerInput {
    rules: Arc<InputRules>,
    signals: Signals,
    devices: Devices,
    stack: Stack,
    applied: Applied,
    /// The bindings as they were before the latest change to the stack. Their progress is carried over, and their memory is used again.
    retired: Applied,
    states: Vec<ActionState>,
    actions: Table<ActionId, ActionMemory>,
    memories: Memories,
    /// The actions that have events on this tick.
    active: Vec<ActionId>,
    settings: PlayerSettings,
    /// The keys of each binding, after the player's changes.
    keys: Table<ContextId, Vec<Option<Keys>>>,
    cover: Option<Vec2>,
}

impl PlayerInput {
    /// A player with an empty stack, the default keys and no device.
    pub fn new(rules: Arc<InputRules>) -> Self {
        let mut player = Self {
            signals: Signals::default(),
            devices: Devices::default(),
            stack: Stack::default(),
            applied: Applied::default(),
            retired: Applied::default(),
            states: vec![ActionState::default(); rules.actions.len()],
            actions: rules.actions.map(|_, _| ActionMemory::default()),
            memories: Memories::new(&rules),
            active: Vec::with_capacity(16),
            settings: PlayerSettings::default(),
            keys: Table::default(),
            cover: None,
            rules,
        };

        player.refresh_settings();
        player
    }

    /// The definitions that the player's input follows.
    pub fn rules(&self) -> &InputRules {
        &self.rules
    }

    /// Takes one event, at any time. It counts from the next tick.
    pub fn feed(&mut self, device: DeviceId, event: DeviceEvent) {
        self.devices.translate(device, event, &self.rules, &mut self.signals);
    }

    /// Advances by one simulation step of length `dt`.
    pub fn tick(&mut self, dt: Time) {
        // The stack is applied before new events, so that a key pressed after a push is not taken for one held under it.
        self.apply_stack();
        self.signals.advance();
        self.evaluate(dt);
    }

    /// The state of an action on the latest tick.
    pub fn action(&self, action: ActionId) -> ActionState {
        self.states.get(action.index()).copied().unwrap_or_default()
    }

    /// The actions that are not at rest, or came to rest on the latest tick.
    pub fn active(&self) -> impl Iterator<Item = (ActionId, ActionState)> {
        self.active.iter().map(|&action| (action, self.states[action.index()]))
    }

    /// The events of the latest tick.
    pub fn events(&self) -> impl Iterator<Item = ActionEvent> {
        self.active().flat_map(|(action, state)| {
            state.phases().iter().map(move |&phase| ActionEvent {
                action,
                phase,
                value: state.value,
                elapsed: state.elapsed,
            })
        })
    }

    /// Tells the `cover` modifier the direction along the pawn's cover in stick space, or that there is none.
    pub fn set_cover(&mut self, tangent: Option<Vec2>) {
        self.cover = tangent;
    }

    /// The kind of device that the player used last.
    pub fn last_family(&self) -> Family {
        self.signals.last_family
    }
}
