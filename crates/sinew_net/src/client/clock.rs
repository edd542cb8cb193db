//! Which frame a client should be on, and how far back it should show the others. Times are in ticks.
//!
//! The server says which frame each of some packets was in time for. That does not depend on the frame that the
//! client is on, so steering toward it cannot oscillate.

use std::collections::VecDeque;

use crate::wire::Echo;

/// Commands are sent often enough that all their copies are lost about once in 50,000 times.
const RISK: f64 = 2e-5;
/// The most packets that one command is sent in before it is needed.
const MAX_COPIES: u32 = 6;

/// The latest two seconds of some lateness: each sample with the time that it was taken.
#[derive(Default)]
struct Lateness(VecDeque<(f64, f64)>);

impl Lateness {
    fn add(&mut self, now: f64, late: f64, second: f64) {
        while self.0.pop_front_if(|(at, _)| now - *at > 2.0 * second).is_some() {}
        self.0.push_back((now, late));
        // Three that are far below the worst mean that a stall is over.
        let recent = self.0.iter().rev().take(3).fold(f64::MIN, |most, sample| most.max(sample.1));
        self.0.retain(|sample| sample.1 <= recent + second / 4.0);
    }

    /// The worst lateness but one, so that one stray packet moves nothing. With under four samples, the worst.
    fn get(&self) -> Option<f64> {
        let [most, next] = self.0.iter().fold([f64::MIN; 2], |[most, next], &(_, late)| {
            if late > most { [late, most] } else { [most, next.max(late)] }
        });
        (!self.0.is_empty()).then_some(if self.0.len() < 4 { most } else { next })
    }
}

/// The fraction of the latest several hundred packets that were lost.
#[derive(Default)]
pub(super) struct Loss {
    lost: f64,
    all: f64,
}

impl Loss {
    pub(super) fn add(&mut self, lost: f64, all: f64) {
        let kept = (1.0 - all / 400.0).max(0.0);
        self.lost = (self.lost * kept + lost).max(0.0);
        self.all = self.all * kept + all;
    }

    /// The measured loss, from 0 to 1.
    pub(super) fn seen(&self) -> f64 {
        self.lost / self.all.max(1.0)
    }

    /// Whether two packets in a row may often be lost. In about the first ten seconds, too few have come to tell how heavy a loss is.
    fn may_be_heavy(&self) -> bool {
        const ENOUGH_PACKETS: f64 = 210.0;
        self.seen() > if self.all < ENOUGH_PACKETS { 0.01 } else { 0.1 }
    }

    /// A cautious estimate of the loss: higher than what was seen, the more so the fewer packets there have been.
    fn cautious(&self) -> f64 {
        (self.lost + self.lost.sqrt() + 0.5) / (self.all + 1.0)
    }
}

#[derive(Default)]
pub(super) struct Clock {
    /// The ticks in a second.
    second: f64,
    /// The number of the latest packet.
    pub number: u32,
    /// When each of the latest packets was sent.
    sent: VecDeque<f64>,
    /// The echoes that have come since the last update.
    echoes: Vec<Echo>,
    /// The latest echo whose count of lost packets has been taken.
    counted: Option<Echo>,
    /// The frame that a packet was in time for, less when it was sent.
    upward: Lateness,
    /// When a snapshot came, less its frame.
    downward: Lateness,
    pub loss_up: Loss,
    pub loss_down: Loss,
    /// The smoothed round-trip time.
    pub round_trip: f64,
    /// The longest wait from one update to the next, of late.
    pause: f64,
}

impl Clock {
    pub(super) fn new(hertz: u32) -> Self {
        Self { second: hertz.into(), ..Self::default() }
    }

    /// The number for a packet that is sent now.
    pub(super) fn stamp(&mut self, now: f64) -> u32 {
        if self.sent.len() as f64 >= 4.0 * self.second {
            self.sent.pop_front();
        }

        self.sent.push_back(now);
        self.number += 1;
        self.number
    }

    fn sent_at(&self, number: u32) -> Option<f64> {
        self.sent.iter().rev().nth(self.number.checked_sub(number)? as usize).copied()
    }

    /// Takes an echo from the snapshot of `frame`.
    pub(super) fn record(&mut self, now: f64, frame: u32, echo: Echo) {
        let Some(sent) = self.sent_at(echo.number) else { return };
        let trip = (now - sent - f64::from(frame - echo.frame) + 0.5).max(0.0);
        let weight = if self.counted.is_none() { 1.0 } else { 0.05 };
        self.round_trip += (trip - self.round_trip) * weight;
        if let Some(before) = self.counted.filter(|before| before.number < echo.number) {
            let lost = echo.lost.wrapping_sub(before.lost) as i8;
            self.loss_up.add(lost.into(), (echo.number - before.number).into());
        }

        if self.counted.is_none_or(|before| before.number < echo.number) {
            self.counted = Some(echo);
        }
        self.echoes.push(echo);
    }

    /// Takes the frame of the newest snapshot to have come since the last update. Only that one says how late they are.
    pub(super) fn observe(&mut self, now: f64, frame: u32) {
        let late = now - f64::from(frame);
        if self.downward.get().is_some_and(|worst| late > worst + 0.4 * self.second) {
            // The server has stood still, and what is known is from before that.
            self.upward = Lateness::default();
            self.downward = Lateness::default();
            self.echoes.clear();
        }

        self.downward.add(now, late, self.second);
        while let Some(echo) = self.echoes.pop() {
            if let Some(sent) = self.sent_at(echo.number) {
                self.upward.add(now, f64::from(echo.frame) - sent, self.second);
            }
        }
    }

    /// Takes the time since the last update, to learn the game's frame rate.
    pub(super) fn note_pause(&mut self, elapsed: f64) {
        // One long freeze is not a frame rate.
        self.pause = (self.pause - elapsed * 0.05).max(elapsed.min(2.0 * self.pause + 1.0));
    }

    /// How many packets must carry a command before it is needed.
    pub(super) fn copies(&self) -> u32 {
        let loss = self.loss_up.cautious();
        let risks = std::iter::successors(Some(loss), |risk| Some(risk * loss));
        1 + risks.take(MAX_COPIES as usize - 1).take_while(|risk| *risk > RISK).count() as u32
    }

    /// The frame to be on, for a client that sends once in `interval` frames.
    pub(super) fn frame(&self, now: f64, interval: u32) -> Option<f64> {
        let spare = f64::from(interval).max(self.pause) * f64::from(self.copies());
        Some(now + self.upward.get()? + spare.min(self.second / 2.0) + 0.5)
    }

    /// The latest frame that there are nearly always snapshots on both sides of.
    pub(super) fn view(&self, now: f64, interval: u32) -> Option<f64> {
        // Across one lost snapshot a pawn keeps its stride, which is off by about a centimetre. So a second one is waited
        // for only where two are often lost in a row.
        let waits = if self.loss_down.may_be_heavy() { 2.0 } else { 1.0 };
        Some(now - self.downward.get()? - f64::from(interval) * waits - 1.0)
    }
}
