//! Wheels, flight sticks and other pads that have one of the pack's profiles.
//!
//! Bevy reports them as gamepads, with a gamepad's names for their axes and buttons. A profile takes numbers, so each name is given one.

use std::collections::BTreeMap;

use bevy::input::gamepad::{GamepadConnection, RawGamepadEvent};
use bevy::prelude::*;
use sinew::input::{DeviceEvent, DeviceId, ProfileId};
use sinew::prelude::Content;

use crate::Players;
use crate::devices::PRESS_THRESHOLD;

/// The axes from 0 up.
const AXES: [GamepadAxis; 6] = [
    GamepadAxis::LeftStickX,
    GamepadAxis::LeftStickY,
    GamepadAxis::LeftZ,
    GamepadAxis::RightStickX,
    GamepadAxis::RightStickY,
    GamepadAxis::RightZ,
];

/// The analogue buttons, which are the axes after those.
const TRIGGERS: [GamepadButton; 2] = [GamepadButton::LeftTrigger2, GamepadButton::RightTrigger2];

/// The product name of each pad that is plugged in.
#[derive(Default)]
pub(crate) struct PadProducts(BTreeMap<Entity, String>);

impl PadProducts {
    /// Notes a pad that has been plugged in or out.
    pub(crate) fn note(&mut self, event: &RawGamepadEvent) {
        let RawGamepadEvent::Connection(change) = event else { return };
        match &change.connection {
            GamepadConnection::Connected { name, .. } => {
                self.0.insert(change.gamepad, name.clone())
            }
            GamepadConnection::Disconnected => self.0.remove(&change.gamepad),
        };
    }

    /// Each pad that has a profile, with that profile.
    pub(crate) fn profiles<'a>(
        &'a self,
        content: &'a Content,
    ) -> impl Iterator<Item = (DeviceId, ProfileId)> + 'a {
        self.0.iter().filter_map(|(&pad, product)| {
            let (profile, _) = content
                .input()
                .profiles()
                .iter()
                .find(|(_, profile)| profile.is_for_product(product))?;
            Some((Players::pad(pad), profile))
        })
    }
}

fn number_of<T: PartialEq>(all: &[T], wanted: T) -> Option<u8> {
    all.iter().position(|each| *each == wanted).map(|index| index as u8)
}

/// An event of a pad as a profile takes it. An analogue button is an axis too, so it gives two.
pub(crate) fn numbered(event: &RawGamepadEvent) -> [Option<DeviceEvent>; 2] {
    match event {
        RawGamepadEvent::Axis(change) => {
            let number = if let GamepadAxis::Other(number) = change.axis {
                Some(number)
            } else {
                number_of(&AXES, change.axis)
            };
            [number.map(|number| DeviceEvent::RawAxis(number, change.value)), None]
        }
        RawGamepadEvent::Button(change) => {
            let number = match change.button {
                GamepadButton::Other(number) => Some(number),
                button => number_of(&GamepadButton::all(), button),
            };
            let axis =
                number_of(&TRIGGERS, change.button).map(|trigger| AXES.len() as u8 + trigger);

            [
                number
                    .map(|number| DeviceEvent::RawButton(number, change.value >= PRESS_THRESHOLD)),
                axis.map(|axis| DeviceEvent::RawAxis(axis, change.value)),
            ]
        }
        RawGamepadEvent::Connection(_) => [None; 2],
    }
}
