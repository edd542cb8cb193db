//! From Bevy's input messages to Sinew's device events.

use bevy::ecs::system::SystemParam;
use bevy::input::gamepad::{GamepadConnection, RawGamepadEvent};
use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::WindowFocused;
use sinew::input::{Control, DeviceEvent, DeviceId, Family};

use crate::{Players, ToSinew};

/// How many pixels of a trackpad count as a line of the wheel.
const PIXELS_PER_LINE: f32 = 20.0;

#[derive(SystemParam)]
pub(crate) struct Reports<'w, 's> {
    keys: MessageReader<'w, 's, KeyboardInput>,
    buttons: MessageReader<'w, 's, MouseButtonInput>,
    motion: MessageReader<'w, 's, MouseMotion>,
    wheel: MessageReader<'w, 's, MouseWheel>,
    pads: MessageReader<'w, 's, RawGamepadEvent>,
    touches: MessageReader<'w, 's, TouchInput>,
    focus: MessageReader<'w, 's, WindowFocused>,
}

/// A server has no plugin that does this.
pub(crate) fn register(app: &mut App) {
    app.add_message::<KeyboardInput>()
        .add_message::<MouseButtonInput>()
        .add_message::<MouseMotion>()
        .add_message::<MouseWheel>()
        .add_message::<RawGamepadEvent>()
        .add_message::<TouchInput>()
        .add_message::<WindowFocused>();
}

fn button(control: Control, down: bool) -> DeviceEvent {
    if down { DeviceEvent::Press(control) } else { DeviceEvent::Release(control) }
}

fn key(input: &KeyboardInput) -> Option<DeviceEvent> {
    // Both name keys as the web does.
    let control = format!("{:?}", input.key_code)
        .parse::<Control>()
        .ok()
        .filter(|control| control.family() == Family::KeyboardMouse)?;

    Some(if input.repeat {
        DeviceEvent::Repeat(control)
    } else {
        button(control, input.state.is_pressed())
    })
}

fn mouse_button(input: &MouseButtonInput) -> Option<DeviceEvent> {
    let control = match input.button {
        MouseButton::Left => Control::MouseLeft,
        MouseButton::Right => Control::MouseRight,
        MouseButton::Middle => Control::MouseMiddle,
        MouseButton::Back => Control::MouseBack,
        MouseButton::Forward => Control::MouseForward,
        MouseButton::Other(_) => return None,
    };

    Some(button(control, input.state.is_pressed()))
}

fn pad_button(which: GamepadButton, value: f32) -> Option<DeviceEvent> {
    let control = match which {
        GamepadButton::LeftTrigger2 => return Some(DeviceEvent::Axis(Control::LeftTrigger, value)),
        GamepadButton::RightTrigger2 => {
            return Some(DeviceEvent::Axis(Control::RightTrigger, value));
        }
        GamepadButton::Other(index) => return Some(DeviceEvent::RawButton(index, value >= 0.5)),
        GamepadButton::South => Control::PadSouth,
        GamepadButton::East => Control::PadEast,
        GamepadButton::North => Control::PadNorth,
        GamepadButton::West => Control::PadWest,
        GamepadButton::LeftTrigger => Control::LeftBumper,
        GamepadButton::RightTrigger => Control::RightBumper,
        GamepadButton::Select => Control::Select,
        GamepadButton::Start => Control::Start,
        GamepadButton::LeftThumb => Control::LeftStickPress,
        GamepadButton::RightThumb => Control::RightStickPress,
        GamepadButton::DPadUp => Control::DPadUp,
        GamepadButton::DPadDown => Control::DPadDown,
        GamepadButton::DPadLeft => Control::DPadLeft,
        GamepadButton::DPadRight => Control::DPadRight,
        GamepadButton::C | GamepadButton::Z | GamepadButton::Mode => return None,
    };

    Some(button(control, value >= 0.5))
}

fn pad_axis(which: GamepadAxis, value: f32) -> Option<DeviceEvent> {
    let control = match which {
        GamepadAxis::LeftStickX => Control::LeftStickX,
        GamepadAxis::LeftStickY => Control::LeftStickY,
        GamepadAxis::RightStickX => Control::RightStickX,
        GamepadAxis::RightStickY => Control::RightStickY,
        GamepadAxis::Other(index) => return Some(DeviceEvent::RawAxis(index, value)),
        GamepadAxis::LeftZ | GamepadAxis::RightZ => return None,
    };

    Some(DeviceEvent::Axis(control, value))
}

/// The raw events, since dead zones are the pack's business.
fn pad(event: &RawGamepadEvent) -> Option<(DeviceId, DeviceEvent)> {
    let (gamepad, event) = match event {
        RawGamepadEvent::Button(change) => {
            (change.gamepad, pad_button(change.button, change.value))
        }
        RawGamepadEvent::Axis(change) => (change.gamepad, pad_axis(change.axis, change.value)),
        RawGamepadEvent::Connection(change) => (
            change.gamepad,
            (change.connection == GamepadConnection::Disconnected)
                .then_some(DeviceEvent::Disconnect),
        ),
    };

    Some((Players::pad(gamepad), event?))
}

fn touch(input: &TouchInput, windows: &Query<&Window>) -> Option<DeviceEvent> {
    if matches!(input.phase, TouchPhase::Ended | TouchPhase::Canceled) {
        return Some(DeviceEvent::Lift(input.id as u32));
    }
    let at = input.position / windows.get(input.window).ok()?.size();
    Some(DeviceEvent::Touch(input.id as u32, Vec2::new(at.x, 1.0 - at.y).to_sinew()))
}

pub(crate) fn receive(mut reports: Reports, windows: Query<&Window>, mut players: ResMut<Players>) {
    for change in reports.focus.read() {
        players.feed(Players::KEYBOARD, DeviceEvent::Focus(change.focused));
    }

    let lines = |wheel: &MouseWheel| {
        if wheel.unit == MouseScrollUnit::Pixel { wheel.y / PIXELS_PER_LINE } else { wheel.y }
    };

    // Motion first, so that a click on this frame is aimed by it.
    let desk = (reports
        .motion
        .read()
        .map(|motion| DeviceEvent::Mouse((motion.delta * Vec2::new(1.0, -1.0)).to_sinew())))
    .chain(reports.keys.read().filter_map(key))
    .chain(reports.buttons.read().filter_map(mouse_button))
    .chain(reports.wheel.read().map(|wheel| DeviceEvent::Wheel(lines(wheel))));

    for event in desk {
        players.feed(Players::KEYBOARD, event);
    }
    for (device, event) in reports.pads.read().filter_map(pad) {
        players.feed(device, event);
    }
    for event in reports.touches.read().filter_map(|input| touch(input, &windows)) {
        players.feed(Players::TOUCH, event);
    }
}
