//! The keys, buttons and axes that a binding can name.
//!
//! Every control is made of signals that are never negative: a key is one, and a stick is four
//! halves. So a stick, its axes and its halves shadow each other without special cases.

use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use sinew_core::did_you_mean;

/// Devices that share one set of prompts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// Keyboard and mouse.
    #[default]
    KeyboardMouse,
    /// A gamepad.
    Gamepad,
    /// A flight stick, wheel or panel.
    Joystick,
    /// A touch screen.
    Touch,
    /// A tracked hand or head.
    Vr,
}

macro_rules! controls {
    (
        signals { $($family:ident, $doc:literal: [$($signal:ident)*])* }
        either { $($either:ident = $left:ident $right:ident,)* }
        axes { $($axes:ident = $($half:ident)*,)* }
    ) => {
        /// A key, a button or one to three axes. Files write these names, in any letter case.
        /// On axes, right, up and back are positive.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        #[non_exhaustive]
        pub enum Control {
            $($(#[doc = $doc] $signal,)*)*
            $(#[doc = "The left key or the right."] $either,)*
            $(#[doc = concat!("Axes, from the halves", $(" `", stringify!($half), "`",)* ".")] $axes,)*
        }

        const ALL: &[Control] = &[$($(Control::$signal,)*)* $(Control::$either,)* $(Control::$axes,)*];
        const NAMES: &[&str] = &[$($(stringify!($signal),)*)* $(stringify!($either),)* $(stringify!($axes),)*];
        const FAMILIES: &[Family] = &[$($(controls!(@for $signal Family::$family),)*)*];
        const SIGNALS: &[&[u8]] = &[
            $($(&[Control::$signal as u8],)*)*
            $(&[Control::$left as u8, Control::$right as u8],)*
            $(&[$(Control::$half as u8),*],)*
        ];
    };
    (@for $each:ident $value:expr) => { $value };
}

controls! {
    signals {
        KeyboardMouse, "A key, by its place on a US keyboard": [
            A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Digit0 Digit1 Digit2 Digit3 Digit4
            Digit5 Digit6 Digit7 Digit8 Digit9 F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Space Enter
            Escape Tab Backspace CapsLock Insert Delete Home End PageUp PageDown Pause ArrowUp
            ArrowDown ArrowLeft ArrowRight ShiftLeft ShiftRight ControlLeft ControlRight AltLeft
            AltRight SuperLeft SuperRight Backquote Minus Equal BracketLeft BracketRight Backslash
            IntlBackslash Semicolon Quote Comma Period Slash Numpad0 Numpad1 Numpad2 Numpad3
            Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd NumpadSubtract
            NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
        ]
        KeyboardMouse, "A mouse button": [MouseLeft MouseRight MouseMiddle MouseBack MouseForward]
        KeyboardMouse, "Mouse motion one way, in counts a tick": [MouseMoveRight MouseMoveLeft MouseMoveUp MouseMoveDown]
        KeyboardMouse, "The wheel one way, in lines": [WheelUp WheelDown]
        Gamepad, "A pad button or trigger, from 0 to 1": [
            PadSouth PadEast PadWest PadNorth LeftBumper RightBumper LeftTrigger RightTrigger
            Select Start LeftStickPress RightStickPress DPadRight DPadLeft DPadUp DPadDown
        ]
        Gamepad, "One half of a stick's axis, from 0 to 1": [
            LeftStickRight LeftStickLeft LeftStickUp LeftStickDown RightStickRight RightStickLeft
            RightStickUp RightStickDown
        ]
        Joystick, "A pedal, a lever or half an axis of a device with a profile, from 0 to 1": [
            RollRight RollLeft PitchUp PitchDown YawRight YawLeft ThrottleUp ThrottleDown
            SteerRight SteerLeft Slider Accelerator Brake Clutch
        ]
        Joystick, "A button of a device with a profile": [
            Button1 Button2 Button3 Button4 Button5 Button6 Button7 Button8 Button9 Button10
            Button11 Button12 Button13 Button14 Button15 Button16
        ]
        Touch, "A finger outside every region of the profile": [Touch]
        Touch, "Half an axis of `Pointer`": [PointerRight PointerLeft PointerUp PointerDown]
        Vr, "Half an axis of a pose": [
            LeftHandRight LeftHandLeft LeftHandUp LeftHandDown LeftHandBack LeftHandForward
            RightHandRight RightHandLeft RightHandUp RightHandDown RightHandBack RightHandForward
            HeadRight HeadLeft HeadUp HeadDown HeadBack HeadForward LeftAimRight LeftAimLeft
            LeftAimUp LeftAimDown LeftAimBack LeftAimForward RightAimRight RightAimLeft RightAimUp
            RightAimDown RightAimBack RightAimForward HeadAimRight HeadAimLeft HeadAimUp
            HeadAimDown HeadAimBack HeadAimForward
        ]
    }
    either {
        Shift = ShiftLeft ShiftRight,
        Ctrl = ControlLeft ControlRight,
        Alt = AltLeft AltRight,
        Super = SuperLeft SuperRight,
    }
    axes {
        MouseX = MouseMoveRight MouseMoveLeft,
        MouseY = MouseMoveUp MouseMoveDown,
        MouseMove = MouseMoveRight MouseMoveLeft MouseMoveUp MouseMoveDown,
        Wheel = WheelUp WheelDown,
        DPad = DPadRight DPadLeft DPadUp DPadDown,
        LeftStickX = LeftStickRight LeftStickLeft,
        LeftStickY = LeftStickUp LeftStickDown,
        LeftStick = LeftStickRight LeftStickLeft LeftStickUp LeftStickDown,
        RightStickX = RightStickRight RightStickLeft,
        RightStickY = RightStickUp RightStickDown,
        RightStick = RightStickRight RightStickLeft RightStickUp RightStickDown,
        Roll = RollRight RollLeft,
        Pitch = PitchUp PitchDown,
        FlightStick = RollRight RollLeft PitchUp PitchDown,
        Yaw = YawRight YawLeft,
        Throttle = ThrottleUp ThrottleDown,
        Steering = SteerRight SteerLeft,
        Pointer = PointerRight PointerLeft PointerUp PointerDown,
        LeftHand = LeftHandRight LeftHandLeft LeftHandUp LeftHandDown LeftHandBack LeftHandForward,
        RightHand = RightHandRight RightHandLeft RightHandUp RightHandDown RightHandBack RightHandForward,
        Head = HeadRight HeadLeft HeadUp HeadDown HeadBack HeadForward,
        LeftAim = LeftAimRight LeftAimLeft LeftAimUp LeftAimDown LeftAimBack LeftAimForward,
        RightAim = RightAimRight RightAimLeft RightAimUp RightAimDown RightAimBack RightAimForward,
        HeadAim = HeadAimRight HeadAimLeft HeadAimUp HeadAimDown HeadAimBack HeadAimForward,
    }
}

impl Control {
    /// Every control.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        ALL.iter().copied()
    }

    /// The control's name in files.
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    /// The devices that the control belongs to.
    pub fn family(self) -> Family {
        FAMILIES[usize::from(self.signals()[0])]
    }

    /// How many signed axes the control has: 0 for a key, a button, a pedal or half an axis.
    pub fn axes(self) -> usize {
        if self.is_either() { 0 } else { self.signals().len() / 2 }
    }

    /// The control's signals. On axes they are in the order x+, x−, y+, y−, z+, z−.
    #[inline]
    pub(crate) fn signals(self) -> &'static [u8] {
        SIGNALS[self as usize]
    }

    pub(crate) fn of_signal(signal: u8) -> Self {
        ALL[usize::from(signal)]
    }

    #[inline]
    pub(crate) fn is_either(self) -> bool {
        (Self::Shift..=Self::Super).contains(&self)
    }

    /// For `ShiftLeft`, `Shift`; and likewise for the other modifier keys.
    pub(crate) fn modifier_key(self) -> Option<Self> {
        [Self::Shift, Self::Ctrl, Self::Alt, Self::Super]
            .into_iter()
            .find(|key| key.signals().contains(&(self as u8)))
    }

    /// Whether the control reports a change, which adds up between ticks, rather than a level.
    pub(crate) fn is_relative(self) -> bool {
        (Self::MouseMoveRight..=Self::WheelDown).contains(&Self::of_signal(self.signals()[0]))
    }

    /// Whether the control is the wheel, or one way of it.
    #[inline]
    pub(crate) fn is_wheel(self) -> bool {
        matches!(self, Self::Wheel | Self::WheelUp | Self::WheelDown)
    }

    /// Whether the control reports a place, which is never "pressed".
    pub(crate) fn is_place(self) -> bool {
        (Self::PointerRight..Self::Shift).contains(&Self::of_signal(self.signals()[0]))
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Control {
    type Err = String;

    /// Also takes `KeyW` for `W`, and `1` for `Digit1`.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let digit = format!("Digit{text}");
        let letter = text.strip_prefix("Key").filter(|letter| letter.len() == 1).unwrap_or(text);

        Self::all()
            .find(|control| {
                [letter, &digit].iter().any(|name| control.name().eq_ignore_ascii_case(name))
            })
            .ok_or_else(|| {
                let help = did_you_mean(text, NAMES.iter().copied());
                format!(
                    "unknown control `{text}`\n{}",
                    help.as_deref().unwrap_or("`sinew schema` lists them all")
                )
            })
    }
}

impl TryFrom<String> for Control {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl JsonSchema for Control {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Control".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "enum": NAMES }, { "type": "string" }] })
    }
}

/// A set of signals, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SignalSet([u64; 4]);

impl SignalSet {
    pub(crate) fn of(signals: &[u8]) -> Self {
        let mut set = Self::default();
        for &signal in signals.iter() {
            set.set(signal, true);
        }
        set
    }

    #[inline]
    pub(crate) fn has(&self, signal: u8) -> bool {
        self.0[usize::from(signal / 64)] >> (signal % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn set(&mut self, signal: u8, on: bool) {
        let word = &mut self.0[usize::from(signal / 64)];
        let shift = signal % 64;
        *word = (*word & !(1 << shift)) | (u64::from(on) << shift);
    }

    /// Whether the two sets have a signal in common.
    #[inline]
    pub(crate) fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |any, (a, b)| any | a & b) != 0
    }

    pub(crate) fn with(self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub(crate) fn common(self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    pub(crate) fn without(self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.intersects(self)
    }
}
