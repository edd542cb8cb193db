//! The command: all that one player asks of one tick, quantised before anyone simulates it.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::{FeatureCommand, PawnId, Time, Vec2, Vec3, math};

use crate::{ActionId, Firing};

/// Steps of an action's value in one unit.
const VALUE_STEPS: f32 = 1024.0;
/// Steps of an angle in one turn.
const ANGLE_STEPS: f32 = 65_536.0;
/// The steps of a right angle.
const QUARTER_TURN: i16 = 16_384;

/// Where a player looks, in steps of 1/65,536 of a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aim {
    yaw: u16,
    pitch: i16,
}

impl Aim {
    /// Yaw and pitch, in 1/65,536 of a turn.
    #[doc(hidden)]
    #[inline]
    pub fn steps(self) -> [i16; 2] {
        [self.yaw as i16, self.pitch.clamp(-QUARTER_TURN, QUARTER_TURN)]
    }

    /// The reverse of [`Aim::steps`].
    #[doc(hidden)]
    #[inline]
    pub fn from_steps([yaw, pitch]: [i16; 2]) -> Self {
        Self { yaw: yaw as u16, pitch: pitch.clamp(-QUARTER_TURN, QUARTER_TURN) }
    }

    /// The nearest aim to these angles, in degrees.
    pub fn new(yaw: f32, pitch: f32) -> Self {
        let steps = |degrees: f32| math::round(degrees / 360.0 * ANGLE_STEPS) as i64;
        Self { yaw: steps(yaw) as u16, pitch: steps(pitch.clamp(-90.0, 90.0)) as i16 }
    }

    /// Degrees to the left of −Z, in [0, 360).
    pub fn yaw(self) -> f32 {
        f32::from(self.yaw) * (360.0 / ANGLE_STEPS)
    }

    /// Degrees above level, in [−90, 90].
    pub fn pitch(self) -> f32 {
        (f32::from(self.pitch) * (360.0 / ANGLE_STEPS)).clamp(-90.0, 90.0)
    }

    /// The unit vector that the aim points along.
    pub fn direction(self) -> Vec3 {
        math::direction(self.yaw(), self.pitch())
    }
}

/// One action that is not at rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionSample {
    action: ActionId,
    triggered: bool,
    value: [i16; 3],
}

impl ActionSample {
    /// The action.
    pub fn action(&self) -> ActionId {
        self.action
    }

    /// Whether the action fires, rather than being only under way.
    pub fn is_triggered(&self) -> bool {
        self.triggered
    }

    /// The action's value, in steps of 1/1024 up to ±32.
    pub fn value(&self) -> Vec3 {
        Vec3::from_array(self.value.map(f32::from)) / VALUE_STEPS
    }
}

/// A place on the plan, to the millimetre. The plan's x is the world's, and its y is the world's −z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point([i32; 2]);

impl From<Vec2> for Point {
    fn from(metres: Vec2) -> Self {
        Self(metres.to_array().map(|axis| (axis * 1000.0).round() as i32))
    }
}

impl From<Point> for Vec2 {
    fn from(point: Point) -> Self {
        Self::from_array(point.0.map(|axis| axis as f32 / 1000.0))
    }
}

/// Something that a player worked out on their own machine and sends once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Payload {
    /// A waypoint.
    Waypoint(Point),
    /// A vision cone: its origin, the middle of its far edge, and its half-angle in degrees.
    Cone(Point, Point, u8),
    /// Opposite corners of a selection.
    Selection(Point, Point),
    /// A spoke of a wheel.
    Spoke(u8),
    /// A confirmed target, or `None` for wherever the pawn aims.
    Confirm(Option<PawnId>),
    /// The player gave up choosing a target.
    Cancel,
}

/// What one player asks of one tick. It names actions, never keys.
///
/// It holds levels, not edges: a pawn finds presses by comparing it with what was held before. So
/// repeating a command that was lost never repeats a press.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Command {
    /// Where the player looks.
    pub aim: Aim,
    /// How far behind this tick the player's view of other pawns was.
    pub view_delay: Time,
    /// What the command asks of movement features.
    pub features: FeatureCommand,
    actions: ArrayVec<ActionSample, { Command::MAX_ACTIONS }>,
    payloads: ArrayVec<(ActionId, Payload), { Command::MAX_PAYLOADS }>,
}

impl Command {
    /// The most actions that can be away from rest on one tick.
    pub const MAX_ACTIONS: usize = 24;
    /// The most payloads on one tick.
    pub const MAX_PAYLOADS: usize = 4;

    /// A command that only looks.
    pub fn looking(aim: Aim) -> Self {
        Self { aim, ..Self::default() }
    }

    /// Sets an action's state. Returns false if the command is full.
    pub fn set(&mut self, action: ActionId, firing: Firing, value: Vec3) -> bool {
        self.actions.retain(|sample| sample.action != action);
        let steps = |axis: f32| math::round(axis * VALUE_STEPS) as i16;
        let value = [steps(value.x), steps(value.y), steps(value.z)];
        let sample = ActionSample { action, triggered: firing == Firing::Triggered, value };
        firing == Firing::None || self.actions.try_push(sample).is_ok()
    }

    /// This command with `action` firing at `value`, for bots and tests.
    pub fn with(mut self, action: ActionId, value: Vec3) -> Self {
        self.set(action, Firing::Triggered, value);
        self
    }

    /// Adds a payload that came from the native action `action`. Returns false if the command is full.
    pub fn attach(&mut self, action: ActionId, payload: Payload) -> bool {
        self.payloads.try_push((action, payload)).is_ok()
    }

    /// The actions that are not at rest.
    pub fn actions(&self) -> &[ActionSample] {
        &self.actions
    }

    /// The payloads, each with its action.
    pub fn payloads(&self) -> &[(ActionId, Payload)] {
        &self.payloads
    }
}
