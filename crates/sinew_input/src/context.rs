//! Contexts: sets of bindings from keys to actions, and which of them a cell and mode call for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::{CellId, Vec3};

use crate::{ActionId, DeviceKind, Keys, ModifierId, TriggerId};

sinew_core::define_id!(
    /// Names a [`ContextDef`].
    ContextId, "$id:context", "contexts"
);
sinew_core::define_id!(
    /// Names a [`ModeDef`].
    ModeId, "$id:mode", "modes"
);

/// The axis and sign that a key pushes its action along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Toward {
    /// +x.
    Right,
    /// −x.
    Left,
    /// +y.
    Up,
    /// −y.
    Down,
    /// +z.
    Back,
    /// −z.
    Forward,
}

impl Toward {
    #[inline]
    pub(crate) fn vector(self) -> Vec3 {
        [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z][self as usize]
    }
}

/// Keys for an action, in one context.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BindingDef {
    /// The action.
    pub action: ActionId,
    /// The keys, until a player changes them.
    pub keys: Keys,
    /// Sends a key along one axis. Such keys together are limited to length 1, as a stick is.
    pub toward: Option<Toward>,
    /// The modifiers that are applied, in order, to the raw value.
    #[serde(default)]
    pub modifiers: Vec<ModifierId>,
    /// The triggers that decide when this binding fires.
    #[serde(default)]
    pub triggers: Vec<TriggerId>,
    /// The magnitude at which the binding counts as down, 0.5 by default. It is up again below 80% of this.
    pub actuation: Option<f32>,
    /// Whether a key that is already down counts when this binding comes into force. By default
    /// it does for an axis action, and a button action needs a new press.
    pub carry: Option<bool>,
}

/// A context, as `[contexts.NAME]` defines it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ContextDef {
    /// The context's place in the stack. A higher priority shadows a lower one, key by key.
    pub priority: i32,
    /// Whether the context is in the stack of every cell and mode.
    pub shared: bool,
    /// The cells that the context is planned for. Empty means any, if it names a mode.
    pub cells: Vec<CellId>,
    /// The modes that the context is planned for. Empty means any that is not exclusive, if it names a cell.
    pub modes: Vec<ModeId>,
    /// The devices that the context suits, for a game's menus.
    pub devices: Vec<DeviceKind>,
    /// Whether players may change the context's keys.
    pub remappable: bool,
    /// The context's bindings.
    pub bindings: Vec<BindingDef>,
}

impl Default for ContextDef {
    fn default() -> Self {
        Self {
            priority: 0,
            shared: false,
            cells: Vec::new(),
            modes: Vec::new(),
            devices: Vec::new(),
            remappable: true,
            bindings: Vec::new(),
        }
    }
}

impl ContextDef {
    /// Whether the context can be in the stack beside `other` without anyone pushing it by hand.
    pub(crate) fn intersects(&self, other: &Self) -> bool {
        fn overlap<T: PartialEq>(a: &[T], b: &[T]) -> bool {
            a.is_empty() || b.is_empty() || a.iter().any(|item| b.contains(item))
        }
        self.is_planned()
            && other.is_planned()
            && overlap(&self.cells, &other.cells)
            && overlap(&self.modes, &other.modes)
    }

    pub(crate) fn is_planned(&self) -> bool {
        self.shared || !self.cells.is_empty() || !self.modes.is_empty()
    }
}

/// A way of playing within a cell, such as walking or driving, as `[modes.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModeDef {
    /// Whether only shared contexts and those that name this mode are in force, as in dialogue.
    pub exclusive: bool,
}
