//! From frames to ticks: the level of each signal, and the queue of changes still to be seen.

use super::wheel::Wheel;
use std::collections::VecDeque;

use sinew_core::{Vec2, Vec3};

use crate::control::SignalSet;
use crate::firing::{ACTUATION, is_down};
use crate::{Control, DeviceId, Family, Keys};

/// The most changes that wait for a tick. Past it, the oldest take effect at once, unseen.
const QUEUE_LIMIT: usize = 1024;
/// Mouse counts in one tick that show that the player means to use the mouse.
const DELIBERATE_MOTION: f32 = 8.0;

/// A muted signal counts as let go below this level, since a stick seldom comes back to exactly 0.
const UNMUTE_LEVEL: f32 = 0.2;

/// A change that waits for a tick.
#[derive(Clone, Copy, Debug)]
enum Change {
    Set(DeviceId, Control, Vec3),
    /// All that one device holds, or that every device does, is taken away.
    Drop(Option<DeviceId>),
}

/// A signal that one device holds above 0.
#[derive(Clone, Copy, Debug)]
struct Held {
    device: DeviceId,
    signal: u8,
    level: f32,
    /// Whether a rebinding took the signal. It is then hidden until it is let go.
    muted: bool,
}

/// A rebinding that waits for input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Listening {
    #[default]
    No,
    /// Waiting for a control with this many axes.
    For(usize),
    Heard(Keys),
}

/// The level of each of one player's signals.
#[derive(Clone, Debug)]
pub(super) struct Signals {
    /// The signals that are above 0.
    pub active: SignalSet,
    /// The signals that were taken away on this tick, rather than released.
    pub dropped: SignalSet,
    /// Whether every device was taken away on this tick.
    pub lost_all: bool,
    /// The signals that are far enough from rest to count as pressed.
    pub down: SignalSet,
    pub listening: Listening,
    pub last_family: Family,
    queue: VecDeque<Change>,
    /// The held signals, in the order that they left rest.
    held: Vec<Held>,
    /// The mouse's motion since the last tick.
    pending: Vec2,
    wheel: Wheel,
    /// Drops from a full queue, which the next tick has still to see.
    dropped_early: SignalSet,
    levels: [f32; 256],
}

impl Default for Signals {
    fn default() -> Self {
        let none = SignalSet::default();
        Self {
            active: none,
            dropped: none,
            lost_all: false,
            down: none,
            listening: Listening::No,
            last_family: Family::default(),
            queue: VecDeque::with_capacity(16),
            held: Vec::with_capacity(16),
            pending: Vec2::ZERO,
            wheel: Wheel::default(),
            dropped_early: none,
            levels: [0.0; 256],
        }
    }
}

/// Each signal of a control, with its level when the control reads `value`.
fn split(control: Control, value: Vec3) -> impl Iterator<Item = (u8, f32)> {
    let signals = if control.is_either() { &control.signals()[..1] } else { control.signals() };
    signals.iter().enumerate().map(move |(half, &signal)| {
        let level = if half % 2 == 0 { value[half / 2] } else { -value[half / 2] };
        (signal, if level > 0.0 { level } else { 0.0 })
    })
}

impl Signals {
    /// Queues a new value, or adds to the motion so far if the control reports changes.
    pub(super) fn push(&mut self, device: DeviceId, control: Control, value: Vec3) {
        let limit = if control.is_relative() || control.is_place() { 1e6 } else { 1.0 };
        let value = value.map(|axis| if axis.is_nan() { 0.0 } else { axis.clamp(-limit, limit) });

        if !control.is_relative() {
            return self.enqueue(Change::Set(device, control, value));
        }

        for (signal, level) in split(control, value) {
            let half = usize::from(signal - Control::MouseMoveRight as u8);
            let amount = if half % 2 == 0 { level } else { -level };
            if control.is_wheel() {
                self.wheel.push(amount);
            } else {
                self.pending[half / 2] += amount;
            }
        }
    }

    /// Queues the loss of all that one device holds, or that every device does.
    pub(super) fn push_drop(&mut self, device: Option<DeviceId>) {
        self.enqueue(Change::Drop(device));
    }

    fn enqueue(&mut self, change: Change) {
        if self.queue.len() == QUEUE_LIMIT
            && let Some(oldest) = self.queue.pop_front()
        {
            self.apply(oldest);
        }
        self.queue.push_back(change);
    }

    /// Applies queued changes in order, up to the first that would hide an earlier one from this tick:
    /// a release after a press, or a second edge of one signal.
    pub(super) fn advance(&mut self) {
        let mut any_pressed = false;
        let mut released = SignalSet::default();
        self.lost_all = false;

        while let Some(&change) = self.queue.front() {
            let mut presses = SignalSet::default();
            let mut releases = SignalSet::default();
            match change {
                Change::Set(_, control, _) if control.is_place() => {}
                Change::Set(_, control, value) => {
                    for (signal, level) in split(control, value) {
                        let was_down = self.down.has(signal);
                        let down = is_down(level, was_down, ACTUATION);
                        presses.set(signal, down && !was_down);
                        releases.set(signal, was_down && !down);
                    }
                }
                // A drop has a tick to itself, so that it cancels nothing that came before or after it.
                Change::Drop(_) if any_pressed || !released.is_empty() => break,
                Change::Drop(device) => {
                    self.lost_all = device.is_none();
                    self.apply(change);
                    self.queue.pop_front();
                    break;
                }
            }

            if any_pressed && !releases.is_empty() || presses.intersects(&released) {
                break;
            }

            any_pressed |= !presses.is_empty();
            released = released.with(&releases);
            self.apply(change);
            self.queue.pop_front();
        }

        self.dropped = std::mem::take(&mut self.dropped_early);
        self.take_motion();
        self.take_wheel();
    }

    /// Turns the mouse's motion since the last tick into levels.
    fn take_motion(&mut self) {
        let halves = Control::MouseMove.signals();
        if self.pending == Vec2::ZERO && !halves.iter().any(|&signal| self.active.has(signal)) {
            return;
        }

        let mut motion = std::mem::take(&mut self.pending);
        let moved = motion.length() >= DELIBERATE_MOTION;
        if moved {
            self.last_family = Family::KeyboardMouse;
        }

        if let Listening::For(axes) = self.listening {
            if moved && axes > 0 {
                let is_sideways = motion.x.abs() > motion.y.abs();
                self.capture_for_rebind(if is_sideways {
                    Control::MouseMoveRight
                } else {
                    Control::MouseMoveUp
                });
            }
            motion = Vec2::ZERO;
        }

        for (signal, level) in split(Control::MouseMove, motion.extend(0.0)) {
            self.levels[usize::from(signal)] = level;
            self.active.set(signal, level > 0.0);
        }
    }

    /// Gives the wheel's signals the level of this tick's notch. They are active while it or a turn goes their way.
    fn take_wheel(&mut self) {
        if self.wheel.is_idle() {
            return;
        }

        self.wheel.advance(self.down.common(&self.active));
        let turn = self.wheel.turn;
        if turn != 0.0 {
            self.last_family = Family::KeyboardMouse;
        }

        let is_listening = matches!(self.listening, Listening::For(_));
        if is_listening && turn != 0.0 {
            self.capture_for_rebind(if turn > 0.0 { Control::WheelUp } else { Control::WheelDown });
        }
        if is_listening || self.lost_all {
            self.wheel.clear();
        }

        let notch = self.wheel.notch.map_or(0.0, |notch| notch.direction);
        let turned = split(Control::Wheel, Vec3::X * self.wheel.turn);
        for ((signal, level), (_, lines)) in split(Control::Wheel, Vec3::X * notch).zip(turned) {
            self.levels[usize::from(signal)] = level;
            self.active.set(signal, level > 0.0 || lines > 0.0);
        }
    }

    fn apply(&mut self, change: Change) {
        match change {
            Change::Set(device, control, value) => {
                for (signal, level) in split(control, value) {
                    self.set(device, signal, level);
                }
            }
            Change::Drop(device) => {
                while let Some(at) = self
                    .held
                    .iter()
                    .position(|held| device.is_none_or(|device| device == held.device))
                {
                    let signal = self.held.remove(at).signal;
                    self.refresh(signal);
                    self.dropped_early.set(signal, !self.active.has(signal));
                }
            }
        }
    }

    fn set(&mut self, device: DeviceId, signal: u8, level: f32) {
        let control = Control::of_signal(signal);
        let was_down = self.down.has(signal);
        let taken = matches!(self.listening, Listening::For(_)) && !was_down && !control.is_place();

        let mut was_muted = false;

        match self.held.iter().position(|held| held.signal == signal && held.device == device) {
            Some(at) if level == 0.0 => was_muted = self.release(at).muted,
            Some(at) => {
                let muted = taken || self.held[at].muted && level > UNMUTE_LEVEL;
                self.held[at] = Held { device, signal, level, muted };
            }
            None if level == 0.0 => return,
            None => self.held.push(Held { device, signal, level, muted: taken }),
        }

        self.refresh(signal);
        let pressed = self.down.has(signal) && !was_down;
        if pressed {
            self.last_family = control.family();
        }

        // A modifier key is heard on release, since it may be the start of a chord.
        let is_heard = if control.modifier_key().is_some() { was_muted } else { pressed };
        if is_heard {
            self.capture_for_rebind(control);
        }
    }

    /// Takes out the entry of `held` at `index`. If it is one of two Ctrl keys that are down, or the like, the other
    /// takes its place in the order, so that a chord goes on.
    fn release(&mut self, index: usize) -> Held {
        let modifier_of = |held: &Held| Control::of_signal(held.signal).modifier_key();
        let released = self.held.remove(index);
        if let Some(modifier) = modifier_of(&released)
            && let Some(offset) =
                self.held[index..].iter().position(|held| modifier_of(held) == Some(modifier))
        {
            self.held[index..=index + offset].rotate_right(1);
        }
        released
    }

    /// Takes the highest level that any device gives the signal.
    fn refresh(&mut self, signal: u8) {
        let mut seen = 0f32;
        let mut real = 0f32;
        for held in self.held.iter().filter(|held| held.signal == signal) {
            real = real.max(held.level);
            if !held.muted {
                seen = seen.max(held.level);
            }
        }

        self.levels[usize::from(signal)] = seen;
        self.active.set(signal, seen > 0.0);
        let down = !Control::of_signal(signal).is_place()
            && is_down(real, self.down.has(signal), ACTUATION);
        self.down.set(signal, down);
    }

    /// Ends a listen with `pressed`, widened to the axis or stick that it is part of if one is wanted.
    fn capture_for_rebind(&mut self, pressed: Control) {
        let Listening::For(axes) = self.listening else { return };
        let whole = |control: &Control| {
            control.axes() == axes && control.signals().contains(&(pressed as u8))
        };
        let Some(control) = Control::all().find(whole).or((axes <= 1).then_some(pressed)) else {
            return;
        };

        let modifiers =
            self.held.iter().filter_map(|held| Control::of_signal(held.signal).modifier_key());
        self.listening = Listening::Heard(
            modifiers.fold(control.into(), |keys: Keys, key| keys.holding(key).unwrap_or(keys)),
        );
    }

    /// The value of a control, from those of its signals that are `visible`.
    #[inline]
    pub(super) fn read(&self, control: Control, visible: &SignalSet) -> Vec3 {
        let level =
            |signal: u8| if visible.has(signal) { self.levels[usize::from(signal)] } else { 0.0 };
        match *control.signals() {
            [only] => Vec3::new(level(only), 0.0, 0.0),
            [left, right] if control.is_either() => {
                Vec3::new(level(left).max(level(right)), 0.0, 0.0)
            }
            ref halves => {
                let mut value = Vec3::ZERO;
                for (axis, pair) in halves.chunks_exact(2).enumerate() {
                    value[axis] = level(pair[0]) - level(pair[1]);
                }
                value
            }
        }
    }

    /// The lines that the wheel has turned on this tick, as `control` reads them from its signals that are `visible`.
    pub(super) fn read_wheel_turn(&self, control: Control, visible: &SignalSet) -> Vec3 {
        let turn = self.wheel.turn;
        let signal = if turn > 0.0 { Control::WheelUp } else { Control::WheelDown } as u8;
        if !visible.has(signal) {
            return Vec3::ZERO;
        }
        Vec3::X * if control == Control::Wheel { turn } else { turn.abs() }
    }

    /// The place of the first of `signals` in the order that held signals left rest.
    pub(super) fn order(&self, signals: &[u8]) -> Option<usize> {
        self.held.iter().position(|held| signals.contains(&held.signal))
    }

    /// Whether the buttons that `keys` holds are down, and were before its control was.
    #[inline]
    pub(super) fn has_held(&self, keys: Keys) -> bool {
        keys.held().all(|button| {
            // A notch that has waited goes with the keys that were down when it was turned.
            if keys.control().is_wheel()
                && let Some(held) = self.wheel.notch.and_then(|notch| notch.held)
            {
                return button.signals().iter().any(|&signal| held.has(signal));
            }

            let down = button
                .signals()
                .iter()
                .any(|&signal| self.down.has(signal) && self.active.has(signal));

            let control = keys.control();
            down && (control.axes() > 0
                || self
                    .order(control.signals())
                    .is_none_or(|pressed| self.order(button.signals()) < Some(pressed)))
        })
    }
}
