//! The input buffer: a press waits a short time for its ability, and is used once.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::{List, MotionId, Tag, Time};

use crate::InputRules;

/// A press that has not been used yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Press {
    /// The press's input tag.
    pub tag: Tag,
    /// The motions that had been made when the press happened, best first.
    pub motions: ArrayVec<MotionId, 8>,
    /// Whether the press is really a release, which only a negative-edge motion can use.
    pub negative_edge: bool,
    /// When the press happened.
    pub at: Time,
    /// The last time at which the press can be used.
    pub until: Time,
}

impl Press {
    /// A press at `now` that waits for `wait`.
    pub fn new(tag: Tag, now: Time, wait: Time) -> Self {
        Self { tag, motions: ArrayVec::new(), negative_edge: false, at: now, until: now + wait }
    }
}

/// Presses that are waiting. It is pawn state, so it rolls back.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InputBuffer {
    waiting: List<Press>,
    /// The latest press that ran out of time, which a plink may bring back.
    lapsed: Option<Press>,
}

sinew_core::clone_in_place!(InputBuffer { waiting, lapsed });

impl InputBuffer {
    /// The most presses that can wait. The oldest makes way.
    pub const LENGTH: usize = 8;

    /// Makes room for the presses that the bindings of `rules` are likely to leave waiting.
    #[doc(hidden)]
    pub fn make_room(&mut self, rules: &InputRules) {
        // One tick seldom has more than two presses. A binding that buffers may leave a press and a release.
        self.waiting.make_room((2 + 2 * rules.buffered_bindings).min(Self::LENGTH));
    }

    /// Adds a press, in place of a waiting one of the same button.
    ///
    /// If another button's press lapsed and came no more than `plink` before this one, it gets one
    /// more try, ahead of this one. That is plinking.
    pub fn push(&mut self, press: Press, plink: Time) {
        let plinks = |earlier: &Press| {
            earlier.tag != press.tag && !press.negative_edge && press.at <= earlier.at + plink
        };

        if let Some(earlier) = self.lapsed.take().filter(plinks) {
            self.insert(Press { until: press.at, ..earlier });
        }
        self.insert(press);
    }

    fn insert(&mut self, press: Press) {
        self.waiting
            .retain(|other| (other.tag, other.negative_edge) != (press.tag, press.negative_edge));
        if self.waiting.len() >= Self::LENGTH {
            self.waiting.remove(0);
        }
        self.waiting.push(press);
    }

    /// Offers each press, oldest first, on the tick at `now` that lasts `dt`. `take` also learns
    /// whether this is the press's last chance, and returns whether it used it.
    pub fn offer(&mut self, now: Time, dt: Time, mut take: impl FnMut(&Press, bool) -> bool) {
        let lapsed = &mut self.lapsed;
        self.waiting.retain(|press| {
            let last_chance = press.until < now + dt;
            let used = take(press, last_chance);

            if last_chance && !used && !press.negative_edge {
                *lapsed = Some(press.clone());
            }
            !used && !last_chance
        });
    }

    /// The presses that are waiting, oldest first.
    pub fn waiting(&self) -> &[Press] {
        &self.waiting
    }
}
