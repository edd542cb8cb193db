//! What devices report.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::{Vec2, Vec3};

use crate::{Control, ProfileId};

/// One physical device. Give a device the same id each time that it is plugged in, if you can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
pub struct DeviceId(pub u32);

/// One report from a device or from the window. A number that is NaN reads as 0.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum DeviceEvent {
    /// A key or button went down. Pressing one that is down changes nothing.
    Press(Control),
    /// A key or button came up.
    Release(Control),
    /// The system repeated a held key. It is never a press, even after focus returns.
    Repeat(Control),
    /// A trigger or one axis moved. The value is held to [−1, 1].
    Axis(Control, f32),
    /// Both axes of a stick moved. Each is held to [−1, 1].
    Stick(Control, #[schemars(with = "[f32; 2]")] Vec2),
    /// The mouse moved, in counts to the right and away from the player.
    Mouse(#[schemars(with = "[f32; 2]")] Vec2),
    /// The wheel turned, in lines away from the player.
    Wheel(f32),
    /// A numbered axis of a device with a profile, in the device's own units.
    RawAxis(u8, f32),
    /// A numbered button of a device with a profile went down or up.
    RawButton(u8, bool),
    /// A numbered finger touched or moved. The screen runs from (0, 0) at bottom left to (1, 1).
    Touch(u32, #[schemars(with = "[f32; 2]")] Vec2),
    /// A numbered finger left the screen.
    Lift(u32),
    /// A numbered tracker's position in metres, and the direction that it points in.
    Pose(u8, #[schemars(with = "[f32; 3]")] Vec3, #[schemars(with = "[f32; 3]")] Vec3),
    /// A device that needs a profile was plugged in. Others need no announcement.
    Connect(ProfileId),
    /// The device was unplugged. All that it held ends.
    #[schemars(with = "bool")]
    Disconnect,
    /// The window lost or gained focus. Without it, all that was held ends and devices are ignored.
    Focus(bool),
}
