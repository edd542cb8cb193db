//! What a scenario does, and when.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sinew_core::data::{Loader, Value, variants_of};
use sinew_core::{Names, Severity, Vec2, did_you_mean};
use sinew_input::{
    ActionId, ActionSettings, BindingRef, Command, ContextId, Control, DeviceEvent, DeviceId, Keys,
    OnConflict, Phase,
};
use sinew_sim::{Content, ControllerId, HostCommand, LocalPlayer, Pawn, World};

use crate::LogEntry;

/// One line of a script.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Line<T> {
    /// The tick that it acts on.
    pub tick: u32,
    /// Whose it is. By default a device goes to the player that holds it, and all else to the first player.
    pub player: Option<ControllerId>,
    /// Which device it comes from; 0 by default.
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
}

/// A binding, by its context, its action and the keys that the pack gives it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rebind {
    context: ContextId,
    action: ActionId,
    /// Its default keys, if the action has several bindings.
    from: Option<Keys>,
    /// Its new keys. Without this, it takes the next input.
    to: Option<Keys>,
    #[serde(default)]
    on_conflict: OnConflict,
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

/// Reads one line as whichever sort its key belongs to.
pub(crate) fn read_line<'a>(
    loader: &mut Loader<'a>,
    node: &'a Value,
) -> Option<Line<ScriptAction>> {
    fn read<'a, T: DeserializeOwned>(
        loader: &mut Loader<'a>,
        node: &'a Value,
        wrap: fn(T) -> ScriptAction,
    ) -> Option<Line<ScriptAction>> {
        loader.read(node).map(|Line { tick, player, device, what }| Line {
            tick,
            player,
            device,
            what: wrap(what),
        })
    }

    let sorts =
        [variants_of::<DeviceEvent>(), variants_of::<PlayerAction>(), variants_of::<HostCommand>()];
    let common = ["tick", "player", "device"];
    let line = match sorts
        .iter()
        .position(|variants| variants.iter().any(|variant| node.get(variant.0).is_some()))
    {
        Some(0) => read(loader, node, ScriptAction::Device),
        Some(1) => read(loader, node, ScriptAction::Player),
        Some(_) => read(loader, node, ScriptAction::Host),
        None => {
            let known = sorts.iter().flatten().map(|variant| variant.0).chain(common);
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

/// A local player, and a rebinding that waits for their next input.
#[derive(Clone)]
pub(crate) struct Seat {
    pub player: LocalPlayer,
    listening: Option<(BindingRef, OnConflict)>,
}

impl Seat {
    pub(crate) fn new(player: LocalPlayer) -> Self {
        Self { player, listening: None }
    }

    /// Does a line that is not the host's.
    pub(crate) fn perform(&mut self, line: &Line<ScriptAction>) {
        match &line.what {
            ScriptAction::Device(event) => self.player.feed(line.device, *event),
            ScriptAction::Player(deed) => self.act(deed, line.device),
            ScriptAction::Host(_) => {}
        }
    }

    /// Makes their command for the next tick of `world`, and logs the actions that change on it.
    pub(crate) fn command(
        &mut self,
        content: &Content,
        world: &World,
        names: &Names,
        log: &mut Vec<LogEntry>,
    ) -> Command {
        let command = self.player.command(content, world);
        self.finish_rebinding();

        let input = self.player.input();
        let pawn = world.pawn_of(self.player.controller()).map(Pawn::id);
        let changed = input.events().filter(|event| {
            let state = input.action(event.action);
            event.phase != Phase::Ongoing && state.firing != state.before
        });

        log.extend(changed.map(|event| LogEntry::of_action(world.tick().0, pawn, &event, names)));
        command
    }

    fn act(&mut self, deed: &PlayerAction, device: DeviceId) {
        let input = self.player.input_mut();
        match *deed {
            PlayerAction::Tap(control) => {
                [DeviceEvent::Press(control), DeviceEvent::Release(control)]
                    .into_iter()
                    .for_each(|event| input.feed(device, event))
            }
            PlayerAction::PushContext { context, ref layer, priority } => {
                input.push_context(
                    context,
                    priority.unwrap_or(input.rules().contexts()[context].priority),
                    layer.clone(),
                );
            }
            PlayerAction::PopContext(ref layer) => drop(input.pop_context(layer)),
            PlayerAction::Rebind(ref rebind) => match (rebind.find(input.rules()), rebind.to) {
                (Some(binding), Some(keys)) => {
                    drop(input.rebind(binding, Some(keys), rebind.on_conflict))
                }
                (Some(binding), None) => {
                    input.listen(binding);
                    self.listening = Some((binding, rebind.on_conflict));
                }
                (None, _) => {}
            },
            PlayerAction::ResetBindings => input.reset_bindings(),
            PlayerAction::Prefer { action, settings } => {
                input.edit_action_settings(action, |old| *old = settings)
            }
            PlayerAction::Calibrate(true) => drop(input.begin_calibration(device)),
            PlayerAction::Calibrate(false) => input.finish_calibration(device),
            PlayerAction::EnterCover(tangent) => input.set_cover(Some(tangent)),
            PlayerAction::LeaveCover => input.set_cover(None),
        }
    }

    /// Finishes a rebinding whose input has come.
    fn finish_rebinding(&mut self) {
        let input = self.player.input_mut();
        if let Some((keys, (binding, policy))) =
            input.take_heard().and_then(|keys| Some((keys, self.listening.take()?)))
        {
            let _ = input.rebind(binding, Some(keys), policy);
        }
    }
}

impl Rebind {
    pub(crate) fn find(&self, rules: &sinew_input::InputRules) -> Option<BindingRef> {
        let mut own = rules
            .bindings()
            .filter(|(at, def)| at.context == self.context && def.action == self.action);
        own.find(|(_, def)| self.from.is_none_or(|keys| keys == def.keys)).map(|(at, _)| at)
    }
}
