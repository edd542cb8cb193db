//! What a scenario does, and when.

use crate::saves::SaveAction;
use sinew_core::Diagnostic;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sinew_core::data::{Loader, Value, variants_of};
use sinew_core::{Severity, Vec2, did_you_mean};
use sinew_input::{
    ActionId, ActionSettings, BindingRef, ContextId, Control, DeviceEvent, DeviceId, Keys,
    OnConflict,
};
use sinew_sim::{ControllerId, HostCommand};

/// One line of a script.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Line<T> {
    /// The tick that the line acts on.
    pub tick: u32,
    /// The player that the line is for. By default a device event goes to the player that holds the device, and all else to the first player.
    pub player: Option<ControllerId>,
    /// The device that the event comes from; 0 by default.
    #[serde(default)]
    pub device: DeviceId,
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub what: T,
}

#[derive(Clone, Debug)]
pub(crate) enum ScriptAction {
    Device(DeviceEvent),
    Player(PlayerAction),
    Host(HostCommand),
    /// With the place of its line, to report a slot that is empty.
    Saves(SaveAction, Box<Diagnostic>),
}

impl ScriptAction {
    /// Whether the line is for the world, and not for a player.
    pub(crate) fn is_for_world(&self) -> bool {
        matches!(self, Self::Host(_) | Self::Saves(..))
    }
}

/// A binding, by its context, its action and the keys that the pack gives it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rebind {
    context: ContextId,
    action: ActionId,
    /// The binding's default keys, if the action has several bindings.
    from: Option<Keys>,
    /// The binding's new keys. Without this, it takes the next input.
    pub to: Option<Keys>,
    #[serde(default)]
    pub on_conflict: OnConflict,
}

/// What a player, or their game's menus, can do.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum PlayerAction {
    /// Presses and releases within one frame.
    Tap(Control),
    /// Pushes a context, at its own priority unless one is given.
    PushContext { context: ContextId, layer: String, priority: Option<i32> },
    /// Pops a layer.
    PopContext(String),
    /// Changes a binding's keys.
    Rebind(Rebind),
    /// Gives every binding its default keys.
    #[schemars(with = "bool")]
    ResetBindings,
    /// Sets the player's sensitivity, inversion or toggle for an action.
    Prefer { action: ActionId, settings: ActionSettings },
    /// Begins or finishes the calibration of the device.
    Calibrate(bool),
    /// Gives the `cover` modifier its tangent.
    EnterCover(#[schemars(with = "[f32; 2]")] Vec2),
    /// Takes that tangent away.
    #[schemars(with = "bool")]
    LeaveCover,
}

/// Reads one line as a device event, a player's action, a host command, a save or a load, whichever its key names.
pub(crate) fn read_line<'a>(
    loader: &mut Loader<'a>,
    node: &'a Value,
) -> Option<Line<ScriptAction>> {
    fn read<'a, T: DeserializeOwned>(
        loader: &mut Loader<'a>,
        node: &'a Value,
        wrap: impl FnOnce(T) -> ScriptAction,
    ) -> Option<Line<ScriptAction>> {
        loader.read(node).map(|Line { tick, player, device, what }| Line {
            tick,
            player,
            device,
            what: wrap(what),
        })
    }

    let kinds = [
        variants_of::<DeviceEvent>(),
        variants_of::<PlayerAction>(),
        variants_of::<HostCommand>(),
        variants_of::<SaveAction>(),
    ];
    let common = ["tick", "player", "device"];
    let line = match kinds
        .iter()
        .position(|variants| variants.iter().any(|variant| node.get(variant.0).is_some()))
    {
        Some(0) => read(loader, node, ScriptAction::Device),
        Some(1) => read(loader, node, ScriptAction::Player),
        Some(2) => read(loader, node, ScriptAction::Host),
        Some(_) => {
            let place =
                loader.problems.locate(node.span, "this line could not be carried out".into());
            read(loader, node, |action| ScriptAction::Saves(action, Box::new(place)))
        }
        None => {
            let known = kinds.iter().flatten().map(|variant| variant.0).chain(common);
            match node.entries().iter().find(|entry| !common.contains(&entry.key.as_str())) {
                Some(entry) => loader.problems.report(
                    Severity::Error,
                    entry.span,
                    format!("unknown key `{}`", entry.key),
                    did_you_mean(&entry.key, known),
                ),
                None => loader
                    .error(node, "a line needs something to do, as in { tick = 1, press = \"W\" }"),
            }

            None
        }
    }?;

    let is_input = matches!(
        line.what,
        ScriptAction::Device(DeviceEvent::Press(_) | DeviceEvent::Stick(..))
            | ScriptAction::Player(PlayerAction::Tap(_))
    );

    loader.require(
        line.tick > 0 || !is_input,
        node.at("tick"),
        "pawns spawn on tick 0, so input starts on tick 1",
    );
    Some(line)
}

impl Rebind {
    pub(crate) fn find(&self, rules: &sinew_input::InputRules) -> Option<BindingRef> {
        let mut candidates = rules
            .bindings()
            .filter(|(at, def)| at.context == self.context && def.action == self.action);
        candidates.find(|(_, def)| self.from.is_none_or(|keys| keys == def.keys)).map(|(at, _)| at)
    }
}

/// A line of the script, with the indices of the players that it goes to.
pub(crate) type Routed<'s> = (&'s Line<ScriptAction>, Range<usize>);

/// Takes the lines up to `tick` off the front of `script`.
pub(crate) fn take_due<'a, 's>(script: &mut &'a [Routed<'s>], tick: u32) -> &'a [Routed<'s>] {
    let count = script.iter().take_while(|(line, _)| line.tick <= tick).count();
    let (due, rest) = script.split_at(count);
    *script = rest;
    due
}
