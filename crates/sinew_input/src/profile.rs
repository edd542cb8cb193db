//! Device profiles: how the numbered axes, buttons, touches and poses of a device become controls.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::data::{Loader, Value};
use sinew_core::{CellId, Vec2, Vec3};

use crate::Control;

sinew_core::define_id!(
    /// Names a [`ProfileDef`].
    ProfileId, "$id:device profile", "profiles"
);

/// A kind of device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DeviceKind {
    /// A keyboard.
    Keyboard,
    /// A mouse.
    Mouse,
    /// A gamepad.
    #[default]
    Gamepad,
    /// An adaptive controller.
    Adaptive,
    /// A flight stick and throttle.
    Hotas,
    /// A racing wheel and pedals.
    Wheel,
    /// A trackball.
    Trackball,
    /// An arcade stick and buttons.
    ArcadePanel,
    /// A touch screen.
    Touch,
    /// Tracked controllers.
    Vr,
}

/// The travel of one raw axis, in the device's units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    /// The lowest reading.
    pub min: f32,
    /// The reading at rest. Midway by default; a pedal has none.
    pub centre: Option<f32>,
    /// The highest reading.
    pub max: f32,
}

impl Calibration {
    /// A raw reading from −1 through 0 at the centre to 1, with each side scaled by its own travel.
    pub(crate) fn signed(&self, raw: f32) -> f32 {
        let centre = self.centre.unwrap_or(self.min.midpoint(self.max));
        let travel = if raw < centre { centre - self.min } else { self.max - centre };
        if travel > 0.0 { ((raw - centre) / travel).clamp(-1.0, 1.0) } else { 0.0 }
    }

    /// A raw reading from 0 to 1 over the whole travel.
    pub(crate) fn unsigned(&self, raw: f32) -> f32 {
        ((raw - self.min) / (self.max - self.min)).clamp(0.0, 1.0)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.min < self.max
            && self.centre.is_none_or(|centre| (self.min..=self.max).contains(&centre))
    }
}

/// One numbered axis.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AxisMap {
    /// The axis's number on the device.
    pub index: u8,
    /// The control that the axis drives: one axis, a pedal or trigger, or `MouseX` or `MouseY` if it reports changes.
    pub control: Control,
    /// The axis's travel; −1 to 1 by default.
    pub calibration: Option<Calibration>,
    /// Whether the axis reads backwards.
    #[serde(default)]
    pub invert: bool,
    /// The fraction of the axis's travel that reads as 0.
    #[serde(default)]
    pub dead_zone: f32,
    /// Multiplies the result; 1 by default.
    pub scale: Option<f32>,
}

impl AxisMap {
    /// The control's value for a raw reading, by the player's own calibration if there is one.
    pub(crate) fn read(&self, raw: f32, players_own: Option<Calibration>) -> f32 {
        let travel = players_own.or(self.calibration).unwrap_or(Calibration {
            min: -1.0,
            centre: None,
            max: 1.0,
        });
        let scale = self.scale.unwrap_or(1.0);
        let sign = if self.invert { -1.0 } else { 1.0 };

        let value = match self.control.axes() {
            _ if self.control.is_relative() => return raw * sign * scale,
            0 if self.invert => 1.0 - travel.unsigned(raw),
            0 => travel.unsigned(raw),
            _ => travel.signed(raw) * sign,
        };

        ((value.abs() - self.dead_zone) / (1.0 - self.dead_zone)).clamp(0.0, 1.0).copysign(value)
            * scale
    }
}

/// One numbered button.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ButtonMap {
    /// The button's number on the device.
    pub index: u8,
    /// The control that the button drives: a key, a button or half an axis.
    pub control: Control,
    /// Whether one press holds the control down until the next.
    #[serde(default)]
    pub latch: bool,
}

/// Part of a touch screen. A finger belongs to the first region that it lands in.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TouchRegion {
    /// The lower left, from (0, 0) to (1, 1).
    #[schemars(with = "[f32; 2]")]
    pub min: Vec2,
    /// The upper right.
    #[schemars(with = "[f32; 2]")]
    pub max: Vec2,
    /// A button to hold, a stick to push from where the finger landed, or `MouseMove` to drag.
    pub control: Control,
    /// The finger's travel, as a fraction of the screen, for a full stick or for 100 counts; 0.1 by default.
    pub radius: Option<f32>,
    /// The cells in which the region is not there.
    #[serde(default)]
    pub not_in_cells: Vec<CellId>,
}

impl TouchRegion {
    pub(crate) fn is_in(&self, cell: Option<CellId>) -> bool {
        cell.is_none_or(|cell| !self.not_in_cells.contains(&cell))
    }
}

/// One numbered tracker.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PoseMap {
    /// The tracker's number on the device.
    pub index: u8,
    /// The three-axis control for the tracker's position.
    pub position: Option<Control>,
    /// The three-axis control for the tracker's direction.
    pub aim: Option<Control>,
    /// Added to the tracker's position, in metres.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub offset: Vec3,
}

/// A device profile, as `[profiles.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ProfileDef {
    /// The kind of device.
    pub kind: DeviceKind,
    /// The platform that the profile is for, where that matters.
    pub platform: Option<String>,
    /// Words of the product names of the devices that an engine gives this profile to, in any letter case.
    pub products: Vec<String>,
    /// The cells that the profile works in. Empty means all.
    pub cells: Vec<CellId>,
    /// The profile's axes.
    pub(crate) axes: Vec<AxisMap>,
    /// The profile's buttons.
    pub(crate) buttons: Vec<ButtonMap>,
    /// The profile's touch regions. A finger in none of them is `Touch` and `Pointer`.
    pub(crate) touch: Vec<TouchRegion>,
    /// The profile's trackers.
    pub(crate) poses: Vec<PoseMap>,
}

impl ProfileDef {
    /// Whether the profile works in `cell`.
    pub(crate) fn works_in(&self, cell: Option<CellId>) -> bool {
        self.cells.is_empty() || cell.is_some_and(|cell| self.cells.contains(&cell))
    }

    pub(crate) fn check(&self, loader: &mut Loader<'_>, node: &Value) {
        for (axis, node) in self.axes.iter().zip(node.at("axes").items()) {
            loader.require(
                axis.control.axes() <= 1,
                node.at("control"),
                "a raw axis drives a control with at most one axis",
            );

            loader.require(
                axis.calibration.is_none_or(|travel| travel.is_valid()),
                node.at("calibration"),
                "a calibration needs min < max, with the centre between them",
            );
            loader.require_within(node, "dead_zone", axis.dead_zone, 0.0..=0.99);
        }

        for (button, node) in self.buttons.iter().zip(node.at("buttons").items()) {
            loader.require(
                button.control.axes() == 0,
                node.at("control"),
                "a raw button drives a key, a button or half an axis",
            );
        }

        for (region, node) in self.touch.iter().zip(node.at("touch").items()) {
            loader.require(
                region.min.cmplt(region.max).all(),
                node,
                "a region's `min` must be below its `max`",
            );

            loader.require(
                matches!(region.control.axes(), 0 | 2),
                node.at("control"),
                "a region drives a button or two axes",
            );
            loader.require_within(node, "radius", region.radius.unwrap_or(0.1), 0.001..=1.0);
        }

        for (pose, node) in self.poses.iter().zip(node.at("poses").items()) {
            loader.require(
                pose.position.iter().chain(&pose.aim).all(|control| control.axes() == 3),
                node,
                "a pose drives controls with three axes",
            );
        }
    }
}

impl ProfileDef {
    /// Whether the profile is for a device with this product name.
    pub fn is_for_product(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.products
            .iter()
            .any(|product| !product.trim().is_empty() && name.contains(&product.to_lowercase()))
    }

    /// Whether the profile has regions of a touch screen.
    pub fn has_touch(&self) -> bool {
        !self.touch.is_empty()
    }
}
