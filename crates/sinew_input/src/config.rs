//! Input configs: which actions run a native handler, and which send a tag to abilities.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::{Key, List, Tag, Time};

use crate::{ActionId, InputRules};

sinew_core::define_id!(
    /// Names a [`ConfigDef`].
    ConfigId, "$id:input config", "input_configs"
);

/// What a native action does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Handler {
    /// Nothing: the game or a movement feature finds the action by its tag and reads it.
    #[default]
    Game,
    /// Walks: x to the right and y forward, from where the pawn faces.
    Move,
    /// The sideways part of `move`, from a 1D action: a wheel, or a strafe.
    Steer,
    /// The forward part of `move`, from a 1D action: a pedal or a lever.
    Throttle,
    /// The same, backward.
    Reverse,
    /// `move` from a 3D action, whose up and down are jump and crouch: for swimming, flying and floating.
    Drift,
    /// Turns by the value, in degrees.
    LookMouse,
    /// Turns at the value, in degrees a second.
    LookStick,
    /// Crouches while it fires.
    Crouch,
    /// Lies prone while it fires.
    Prone,
    /// Sprints while it fires.
    Sprint,
    /// Each press starts or stops running forward.
    AutoRun,
    /// Jumps.
    Jump,
    /// Feeds the stick to the motion parser.
    Motion,
    /// Under a plane lock, aims along the nearest of eight ways.
    #[serde(rename = "aim_8way")]
    Aim8Way,
    /// Moves the plan cursor at its speed.
    CursorStick,
    /// Moves the plan cursor by the value, in metres.
    CursorMouse,
    /// Puts the plan cursor at the value, where −1 to 1 spans its bounds.
    CursorPoint,
    /// Drops a waypoint at the cursor.
    Waypoint,
    /// Draws a vision cone from where the press began to where it ends.
    Cone,
    /// Selects the box from where the press began to where it ends.
    Select,
    /// Points at one of this many spokes of a wheel.
    Wheel(u8),
    /// Chooses the spoke that is pointed at.
    Choose,
    /// Confirms the target that an ability waits for.
    Confirm,
    /// Cancels an ability that waits for a target.
    Cancel,
}

impl Handler {
    /// Whether it runs on the player's machine, so that its action stays out of the command.
    pub(crate) fn is_local(self) -> bool {
        !matches!(
            self,
            Self::Game
                | Self::Move
                | Self::Crouch
                | Self::Prone
                | Self::Sprint
                | Self::AutoRun
                | Self::Jump
                | Self::Motion
                | Self::Aim8Way
                | Self::Steer
                | Self::Throttle
                | Self::Reverse
                | Self::Drift
        )
    }

    /// Whether its action must have two axes.
    pub(crate) fn needs_axes(self) -> bool {
        matches!(
            self,
            Self::LookMouse
                | Self::LookStick
                | Self::Motion
                | Self::Aim8Way
                | Self::Drift
                | Self::CursorStick
                | Self::CursorMouse
                | Self::CursorPoint
                | Self::Wheel(_)
        )
    }
}

/// An action that runs a handler directly.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NativeBinding {
    /// The action.
    pub action: ActionId,
    /// The input tag to find it by. A waypoint, cone, selection or choice is sent as this event.
    pub tag: Tag,
    /// What it does.
    #[serde(default)]
    pub handler: Handler,
}

/// The point in an action's life that counts as its ability's press.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PressOn {
    /// Pressed while the action fires.
    #[default]
    Triggered,
    /// Pressed from when it starts until it completes or is cancelled, as a charge needs.
    Started,
}

/// An action that sends pressed and released to whichever granted ability carries the tag.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AbilityBinding {
    /// The action.
    pub action: ActionId,
    /// The input tag.
    pub tag: Tag,
    /// An ability that should carry the tag. Only `sinew check` reads this.
    pub ability: Option<String>,
    /// How long a press waits for its ability. By default, `buffer` under `[input]`.
    pub buffer: Option<Time>,
    /// What counts as the press.
    #[serde(default)]
    pub press_on: PressOn,
}

/// An input config, as `[input_configs.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ConfigDef {
    /// Actions that run a handler.
    pub native: Vec<NativeBinding>,
    /// Actions that go to abilities.
    pub abilities: Vec<AbilityBinding>,
}

/// What a search by tag does when it finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Miss {
    /// Nothing.
    Silent,
    /// It logs a warning through the `log` crate.
    Log,
}

/// The input configs that one pawn has now. It is pawn state.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InputConfigs {
    active: List<(Key, ConfigId)>,
    added: u32,
}

sinew_core::clone_in_place!(InputConfigs { active, added });

impl InputConfigs {
    /// Adds a config. The handle removes exactly its bindings.
    pub fn add(&mut self, config: ConfigId) -> Key {
        self.added = self.added.wrapping_add(1);
        let handle = Key::named("input config").child(self.added.into());
        self.add_as(config, handle);
        handle
    }

    /// Adds a config under a handle that the caller derived, as predicted code must.
    #[doc(hidden)]
    pub fn add_as(&mut self, config: ConfigId, handle: Key) {
        self.active.push((handle, config));
    }

    /// Removes what was added under `handle`. False if there was nothing.
    pub fn remove(&mut self, handle: Key) -> bool {
        self.active.extract_if(.., |entry| entry.0 == handle).count() > 0
    }

    /// Makes room for `total` configs.
    #[doc(hidden)]
    pub fn make_room(&mut self, total: usize) {
        self.active.make_room(total);
    }

    /// Each config, once for each time that it was added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ConfigId> + Clone {
        self.active.iter().map(|entry| entry.1)
    }

    fn definitions<'r>(
        &self,
        rules: &'r InputRules,
    ) -> impl Iterator<Item = &'r ConfigDef> + Clone {
        self.iter().filter_map(|config| rules.configs.get(config))
    }

    /// The native bindings of one action. A binding that two configs share comes once.
    pub fn native<'r>(
        &self,
        rules: &'r InputRules,
        action: ActionId,
    ) -> impl Iterator<Item = &'r NativeBinding> {
        let all = self
            .definitions(rules)
            .flat_map(|config| &config.native)
            .filter(move |binding| binding.action == action);

        all.clone()
            .enumerate()
            .filter(move |(i, b)| !all.clone().take(*i).any(|a| a.handler == b.handler))
            .map(|(_, b)| b)
    }

    /// Every ability binding.
    pub fn abilities<'r>(
        &self,
        rules: &'r InputRules,
    ) -> impl Iterator<Item = &'r AbilityBinding> + Clone {
        self.definitions(rules).flat_map(|config| &config.abilities)
    }

    /// The native action with exactly this tag.
    pub fn find_native(&self, rules: &InputRules, tag: Tag, miss: Miss) -> Option<ActionId> {
        let found = self
            .definitions(rules)
            .flat_map(|config| &config.native)
            .find(|binding| binding.tag == tag);
        found.map(|binding| binding.action).or_else(|| missed(rules, "native", tag, miss))
    }

    /// The ability action with exactly this tag.
    pub fn find_ability(&self, rules: &InputRules, tag: Tag, miss: Miss) -> Option<ActionId> {
        let found = self.abilities(rules).find(|binding| binding.tag == tag);
        found.map(|binding| binding.action).or_else(|| missed(rules, "ability", tag, miss))
    }
}

fn missed(rules: &InputRules, list: &str, tag: Tag, miss: Miss) -> Option<ActionId> {
    if miss == Miss::Log {
        log::warn!("no {list} action has the tag `{}`", rules.names().tags().name(tag));
    }
    None
}
