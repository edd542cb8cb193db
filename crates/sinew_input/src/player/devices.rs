//! From device events to controls, through profiles where a device has one.

use std::collections::BTreeMap;

use sinew_core::{CellId, Vec2, Vec3};

use super::PlayerInput;
use super::signals::Signals;
use crate::profile::AxisMap;
use crate::settings::AxisCalibration;
use crate::{Calibration, Control, DeviceEvent, DeviceId, InputRules, ProfileDef, ProfileId};

/// The most fingers that are followed on one device.
const MAX_FINGERS: usize = 16;

/// A finger on a touch screen.
#[derive(Clone, Debug)]
struct Finger {
    id: u32,
    /// The finger's region of the profile, if it landed in one.
    region: Option<usize>,
    /// Where the finger landed, or for a drag, where it last was.
    anchor: Vec2,
}

/// A button that holds its control down from one press to the next.
#[derive(Clone, Copy, Debug, Default)]
struct Latch {
    is_down: bool,
    is_on: bool,
}

/// A connected device that has a profile.
#[derive(Clone, Debug)]
struct Device {
    id: DeviceId,
    profile: ProfileId,
    /// The state of each button, by its number.
    latches: BTreeMap<u8, Latch>,
    fingers: Vec<Finger>,
    /// The latest reading of each axis, for when the player enters a cell that the device works in.
    axes: BTreeMap<u8, f32>,
    /// The travel of each axis so far, during a calibration.
    learning: Option<BTreeMap<u8, Calibration>>,
}

/// One player's devices that have profiles, and whether the window has focus.
#[derive(Clone, Debug, Default)]
pub(super) struct Devices {
    pub unfocused: bool,
    pub calibrations: Vec<(ProfileId, u8, Calibration)>,
    cell: Option<CellId>,
    connected: Vec<Device>,
}

impl Devices {
    /// Takes the devices that a player had under the `old` rules. One whose profile has gone lets go of all that it held, and
    /// so does a touch screen, whose regions may have changed.
    pub(super) fn take_from(
        &mut self,
        before: &Self,
        [old, new]: [&InputRules; 2],
        signals: &mut Signals,
    ) {
        self.unfocused = before.unfocused;
        self.cell = before.cell.and_then(|cell| new.names().find(old.names().of(cell)));

        for device in &before.connected {
            let profile = new.names().find(old.names().of(device.profile));
            if profile.is_none() || !device.fingers.is_empty() {
                signals.push_drop(Some(device.id));
            }
            self.connected.extend(profile.map(|profile| Device {
                profile,
                fingers: Vec::new(),
                ..device.clone()
            }));
        }
    }

    /// Turns a device's event into changes of signals.
    pub(super) fn translate(
        &mut self,
        id: DeviceId,
        event: DeviceEvent,
        rules: &InputRules,
        signals: &mut Signals,
    ) {
        match event {
            DeviceEvent::Focus(focused) => {
                if !focused && !self.unfocused {
                    for device in &mut self.connected {
                        device.release_all();
                    }
                    signals.push_drop(None);
                }
                self.unfocused = !focused;
            }
            DeviceEvent::Disconnect => {
                self.connected.retain(|device| device.id != id);
                signals.push_drop(Some(id));
            }
            DeviceEvent::Connect(profile) => {
                if self.connected.extract_if(.., |device| device.id == id).count() > 0 {
                    signals.push_drop(Some(id));
                }

                self.connected.push(Device {
                    id,
                    profile,
                    latches: BTreeMap::new(),
                    fingers: Vec::new(),
                    axes: BTreeMap::new(),
                    learning: None,
                });
            }
            _ if self.unfocused => {}
            DeviceEvent::Repeat(_) => {}
            DeviceEvent::Press(control) => signals.push(id, control, Vec3::X),
            DeviceEvent::Release(control) => signals.push(id, control, Vec3::ZERO),
            DeviceEvent::Axis(control, value) => {
                signals.push(id, control, Vec3::new(value, 0.0, 0.0))
            }
            DeviceEvent::Stick(control, value) => signals.push(id, control, value.extend(0.0)),
            DeviceEvent::Mouse(counts) => signals.push(id, Control::MouseMove, counts.extend(0.0)),
            DeviceEvent::Wheel(lines) => {
                signals.push(id, Control::Wheel, Vec3::new(lines, 0.0, 0.0))
            }
            raw => self.translate_raw(id, raw, rules, signals),
        }
    }

    fn translate_raw(
        &mut self,
        id: DeviceId,
        event: DeviceEvent,
        rules: &InputRules,
        signals: &mut Signals,
    ) {
        let Some(device) = self.connected.iter_mut().find(|device| device.id == id) else {
            // A screen with no profile has no regions.
            match event {
                DeviceEvent::Touch(_, at) => point(id, Some(at), signals),
                DeviceEvent::Lift(_) => point(id, None, signals),
                _ => {}
            }
            return;
        };

        if let DeviceEvent::RawAxis(index, raw) = event {
            device.axes.insert(index, raw);
        }

        let Some(profile) =
            rules.profiles.get(device.profile).filter(|profile| profile.works_in(self.cell))
        else {
            return;
        };

        match event {
            DeviceEvent::RawAxis(index, raw) => {
                if let Some(learning) = device.learning.as_mut().filter(|_| raw.is_finite()) {
                    let seen = learning.entry(index).or_insert(Calibration {
                        min: raw,
                        centre: None,
                        max: raw,
                    });

                    *seen = Calibration {
                        min: seen.min.min(raw),
                        centre: Some(raw),
                        max: seen.max.max(raw),
                    };
                    return;
                }

                for axis in profile.axes.iter().filter(|axis| axis.index == index) {
                    device.push_axis(axis, raw, &self.calibrations, signals);
                }
            }
            DeviceEvent::RawButton(index, down) => {
                let latch = device.latches.entry(index).or_default();
                latch.is_on ^= down && !latch.is_down;
                latch.is_down = down;

                for button in profile.buttons.iter().filter(|button| button.index == index) {
                    signals.push(
                        id,
                        button.control,
                        Vec3::X * f32::from(if button.latch { latch.is_on } else { down }),
                    );
                }
            }
            DeviceEvent::Pose(index, position, aim) => {
                for pose in profile.poses.iter().filter(|pose| pose.index == index) {
                    if let Some(control) = pose.position {
                        signals.push(id, control, position + pose.offset);
                    }
                    if let Some(control) = pose.aim {
                        signals.push(id, control, aim.normalize_or_zero());
                    }
                }
            }
            DeviceEvent::Touch(finger, at) if at.is_finite() => {
                device.touch(finger, at, profile, self.cell, signals)
            }
            DeviceEvent::Lift(finger) => device.lift(finger, profile, signals),
            _ => {}
        }
    }

    /// Ends what devices and touch regions hold if they have no place in the new cell, and takes up
    /// the axes of devices that had none in the old.
    pub(super) fn enter_cell(
        &mut self,
        cell: Option<CellId>,
        rules: &InputRules,
        signals: &mut Signals,
    ) {
        let before = std::mem::replace(&mut self.cell, cell);
        for device in &mut self.connected {
            let Some(profile) = rules.profiles.get(device.profile) else { continue };
            let gone = |finger: &Finger| {
                finger.region.is_some_and(|region| !profile.touch[region].is_in(cell))
            };

            match (profile.works_in(before), profile.works_in(cell)) {
                (false, true) => {
                    for axis in profile.axes.iter().filter(|axis| !axis.control.is_relative()) {
                        if let Some(&raw) = device.axes.get(&axis.index) {
                            device.push_axis(axis, raw, &self.calibrations, signals);
                        }
                    }
                }
                (true, works) if !works || device.fingers.iter().any(gone) => {
                    device.release_all();
                    signals.push_drop(Some(device.id));
                }
                _ => {}
            }
        }
    }
}

/// Reports a finger outside every region, or with `None`, its leaving the screen.
fn point(device: DeviceId, at: Option<Vec2>, signals: &mut Signals) {
    if let Some(at) = at {
        signals.push(device, Control::Pointer, (at * 2.0 - 1.0).extend(0.0));
    }

    signals.push(device, Control::Touch, Vec3::X * f32::from(at.is_some()));
    if at.is_none() {
        signals.push(device, Control::Pointer, Vec3::ZERO);
    }
}

impl Device {
    fn push_axis(
        &self,
        axis: &AxisMap,
        raw: f32,
        calibrations: &[(ProfileId, u8, Calibration)],
        signals: &mut Signals,
    ) {
        let calibration = calibrations
            .iter()
            .find(|&&(profile, index, _)| (profile, index) == (self.profile, axis.index));
        let value = axis.read(raw, calibration.map(|&(.., travel)| travel));
        signals.push(self.id, axis.control, Vec3::new(value, 0.0, 0.0));
    }

    fn release_all(&mut self) {
        self.latches.clear();
        self.fingers.clear();
    }

    fn touch(
        &mut self,
        id: u32,
        at: Vec2,
        profile: &ProfileDef,
        cell: Option<CellId>,
        signals: &mut Signals,
    ) {
        if self.fingers.len() < MAX_FINGERS && !self.fingers.iter().any(|finger| finger.id == id) {
            let region = profile.touch.iter().position(|region| {
                region.is_in(cell) && at.cmpge(region.min).all() && at.cmple(region.max).all()
            });

            // A region follows one finger, so a stray second one does not steal the stick.
            if !self.fingers.iter().any(|finger| finger.region == region) {
                self.fingers.push(Finger { id, region, anchor: at });
            }
        }

        let Some(finger) = self.fingers.iter_mut().find(|finger| finger.id == id) else { return };
        let Some(region) = finger.region.map(|region| &profile.touch[region]) else {
            return point(self.id, Some(at), signals);
        };

        let travel = (at - finger.anchor) / region.radius.unwrap_or(0.1);
        let value = match region.control.axes() {
            0 => Vec2::X,
            _ if region.control.is_relative() => {
                finger.anchor = at;
                travel * 100.0
            }
            _ => travel.clamp_length_max(1.0),
        };

        signals.push(self.id, region.control, value.extend(0.0));
    }

    fn lift(&mut self, id: u32, profile: &ProfileDef, signals: &mut Signals) {
        for finger in self.fingers.extract_if(.., |finger| finger.id == id) {
            match finger.region {
                Some(region) => signals.push(self.id, profile.touch[region].control, Vec3::ZERO),
                None => point(self.id, None, signals),
            }
        }
    }
}

impl PlayerInput {
    /// Starts to learn the travel of a device's axes, which drive nothing meanwhile. Ask the player to
    /// move each to both ends and then let go. Returns false if the device has no profile.
    pub fn begin_calibration(&mut self, device: DeviceId) -> bool {
        let Some(found) = self.devices.connected.iter_mut().find(|found| found.id == device) else {
            return false;
        };

        found.learning = Some(BTreeMap::new());
        self.signals.push_drop(Some(device));
        true
    }

    /// Keeps the travel of each axis that moved in the settings, with its last reading as its centre.
    pub fn finish_calibration(&mut self, device: DeviceId) {
        let Some(device) = self.devices.connected.iter_mut().find(|found| found.id == device)
        else {
            return;
        };

        let names = self.rules.names();
        for (axis, mut travel) in
            device.learning.take().into_iter().flatten().filter(|(_, travel)| travel.is_valid())
        {
            // A lever that was left at one end has no centre of its own.
            travel.centre =
                travel.centre.filter(|centre| travel.min < *centre && *centre < travel.max);
            self.settings
                .calibration
                .retain(|old| (names.find(&old.profile), old.axis) != (Some(device.profile), axis));

            self.settings.calibration.push(AxisCalibration {
                profile: names.of(device.profile).into(),
                axis,
                travel,
            });
        }

        self.refresh_settings();
    }
}
