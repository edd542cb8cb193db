//! From Bevy's input messages to Sinew's device events.

use bevy::ecs::system::SystemParam;
use bevy::input::gamepad::{GamepadConnection, RawGamepadEvent};
use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::WindowFocused;
use sinew::input::{Control, DeviceEvent, DeviceId, Family};

use crate::profiled_pads::{self, PadProducts};
use crate::{Players, Sinew, ToSinew};

/// How many pixels of a trackpad count as a line of the wheel.
const PIXELS_PER_LINE: f32 = 20.0;

/// How far an analogue button must be pressed to count as down.
pub(crate) const PRESS_THRESHOLD: f32 = 0.5;

/// The messages in which Bevy reports input.
#[derive(SystemParam)]
pub(crate) struct InputMessages<'w, 's> {
    keys: MessageReader<'w, 's, KeyboardInput>,
    buttons: MessageReader<'w, 's, MouseButtonInput>,
    motion: MessageReader<'w, 's, MouseMotion>,
    wheel: MessageReader<'w, 's, MouseWheel>,
    pads: MessageReader<'w, 's, RawGamepadEvent>,
    touches: MessageReader<'w, 's, TouchInput>,
    focus: MessageReader<'w, 's, WindowFocused>,
}

/// Adds the input messages, since a server has no plugin that adds them.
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
    // Bevy and Sinew both name keys as the web does.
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
        GamepadButton::Other(index) => {
            return Some(DeviceEvent::RawButton(index, value >= PRESS_THRESHOLD));
        }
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

    Some(button(control, value >= PRESS_THRESHOLD))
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

/// Converts a raw gamepad event. Bevy's filtered events have dead zones, and those are for the pack to set.
fn pad(event: &RawGamepadEvent) -> (DeviceId, Option<DeviceEvent>) {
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

    (Players::pad(gamepad), event)
}

fn touch(input: &TouchInput, windows: &Query<&Window>) -> Option<DeviceEvent> {
    if matches!(input.phase, TouchPhase::Ended | TouchPhase::Canceled) {
        return Some(DeviceEvent::Lift(input.id as u32));
    }
    let at = input.position / windows.get(input.window).ok()?.size();
    Some(DeviceEvent::Touch(input.id as u32, Vec2::new(at.x, 1.0 - at.y).to_sinew()))
}

/// Feeds this frame's device events to the players.
pub(crate) fn receive(
    mut messages: InputMessages,
    windows: Query<&Window>,
    sinew: Res<Sinew>,
    mut products: Local<PadProducts>,
    mut players: ResMut<Players>,
) {
    for change in messages.focus.read() {
        players.feed(Players::KEYBOARD, DeviceEvent::Focus(change.focused));
    }

    // Mouse motion goes first, so that a click on this frame is aimed by it.
    for motion in messages.motion.read() {
        let delta = motion.delta * Vec2::new(1.0, -1.0);
        players.feed(Players::KEYBOARD, DeviceEvent::Mouse(delta.to_sinew()));
    }
    for event in messages.keys.read().filter_map(key) {
        players.feed(Players::KEYBOARD, event);
    }
    for event in messages.buttons.read().filter_map(mouse_button) {
        players.feed(Players::KEYBOARD, event);
    }
    for wheel in messages.wheel.read() {
        let lines =
            if wheel.unit == MouseScrollUnit::Pixel { wheel.y / PIXELS_PER_LINE } else { wheel.y };
        players.feed(Players::KEYBOARD, DeviceEvent::Wheel(lines));
    }

    let pad_events: Vec<_> = messages.pads.read().collect();
    for event in &pad_events {
        products.note(event);
    }

    let profiles: Vec<_> = products.profiles(sinew.content()).collect();
    for &(device, profile) in &profiles {
        players.connect_if_new(device, profile);
    }
    for raw in pad_events {
        let (device, named) = pad(raw);
        let has_profile = profiles.iter().any(|(profiled, _)| *profiled == device);
        let events = if has_profile { profiled_pads::numbered(raw) } else { [named, None] };
        for event in events.into_iter().flatten() {
            players.feed(device, event);
        }
    }

    for event in messages.touches.read().filter_map(|input| touch(input, &windows)) {
        players.feed(Players::TOUCH, event);
    }
}
