//! The mouse wheel, as an amount for axes and as a press for each notch.

use std::collections::VecDeque;

use crate::control::SignalSet;

/// The most notches that wait to be pressed. More are left out.
const MAX_WAITING: usize = 32;

/// One notch of the wheel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Notch {
    /// 1 away from the player, and −1 toward them.
    pub direction: f32,
    /// The signals that were down on the tick after the notch was turned, once that has come. They decide its chord.
    pub held: Option<SignalSet>,
}

/// The wheel's turns, from when they are reported to when a tick has them.
#[derive(Clone, Debug, Default)]
pub(super) struct Wheel {
    /// The lines that an axis reads on this tick.
    pub turn: f32,
    /// The notch that is pressed on this tick.
    pub notch: Option<Notch>,
    /// The lines since an axis last read any.
    unread: f32,
    /// The lines that have not been counted as a notch, along `direction`. A notch counts from its half.
    partial: f32,
    /// The sign of the latest turn.
    direction: f32,
    waiting: VecDeque<Notch>,
}

impl Wheel {
    /// Takes a turn of so many lines away from the player. A trackpad gives parts of a line.
    pub(super) fn push(&mut self, lines: f32) {
        if lines == 0.0 {
            return;
        }
        if lines.signum() != self.direction {
            self.direction = lines.signum();
            self.partial = 0.0;
        }

        self.unread += lines;
        self.partial += lines.abs();
        let notches = (self.partial + 0.5).floor();
        self.partial -= notches;

        let count = (notches as usize).min(MAX_WAITING - self.waiting.len());
        self.waiting
            .extend(std::iter::repeat_n(Notch { direction: self.direction, held: None }, count));
    }

    /// Whether a tick would change nothing.
    pub(super) fn is_idle(&self) -> bool {
        self.turn == 0.0 && self.unread == 0.0 && self.notch.is_none() && self.waiting.is_empty()
    }

    /// Begins a tick on which `held` are down. A turn and a notch are each followed by a tick of rest, so that the
    /// next is a new press.
    pub(super) fn advance(&mut self, held: SignalSet) {
        for notch in &mut self.waiting {
            notch.held.get_or_insert(held);
        }

        self.turn = if self.turn == 0.0 { std::mem::take(&mut self.unread) } else { 0.0 };
        self.notch = if self.notch.is_none() { self.waiting.pop_front() } else { None };
    }

    /// Forgets every turn, also those of this tick.
    pub(super) fn clear(&mut self) {
        self.turn = 0.0;
        self.unread = 0.0;
        self.notch = None;
        self.waiting.clear();
    }
}
