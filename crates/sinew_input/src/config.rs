//! Input configs: which actions run a native handler, and which send a tag to abilities.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::{Tag, Time};

use crate::ActionId;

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
    /// Whether the handler runs on the player's machine, so that its action stays out of the command.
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

    /// Whether the handler's action must have two axes.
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
    /// What the action does.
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
