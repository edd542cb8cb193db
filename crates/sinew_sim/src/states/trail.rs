//! Where a pawn has been.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::{Tick, TickRate, Time, Vec3};

/// About this many places are kept for each second.
const SAMPLES_PER_SECOND: u32 = 10;
/// Room for [`Trail::LONGEST`], with a sample at each end.
const CAPACITY: usize = 102;
/// Between two samples that are more metres apart than this, the pawn may have jumped there, and was never between.
const TELEPORT_DISTANCE: f32 = 2.0;

/// A pawn's past places, for a type with a `trail`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    /// The index of the latest sample. The samples are a ring, so that a new one changes few bytes of a snapshot.
    latest: u8,
    samples: ArrayVec<Vec3, CAPACITY>,
}

impl Trail {
    /// The longest trail.
    pub const LONGEST: Time = Time::from_millis(10_000);

    /// Whether the place in which a pawn begins this tick is kept.
    pub fn is_due(rate: TickRate, tick: Tick) -> bool {
        tick.0.is_multiple_of(period(rate))
    }

    /// Keeps a place, and drops what is older than `length`.
    pub fn add(&mut self, rate: TickRate, length: Time, feet: Vec3) {
        let wanted = (rate.ticks(length).div_ceil(period(rate)) as usize + 1).min(CAPACITY);

        if self.samples.len() < wanted {
            self.latest = self.samples.len() as u8;
            self.samples.push(feet);
        } else {
            self.latest = ((usize::from(self.latest) + 1) % self.samples.len()) as u8;
            self.samples[usize::from(self.latest)] = feet;
        }
    }

    /// Where a pawn that begins `tick` at `feet` was `ago` before that. Past the trail's end, it is the oldest place.
    pub fn place(&self, rate: TickRate, tick: Tick, feet: Vec3, ago: Time) -> Vec3 {
        let wanted_age = rate.ticks(ago);
        let count = self.samples.len();
        let mut later = feet;
        let mut later_age = 0;

        for back in 0..count {
            let earlier = self.samples[(usize::from(self.latest) + count - back) % count];
            let age = tick.0 % period(rate) + back as u32 * period(rate);

            if age >= wanted_age {
                let share = (wanted_age - later_age) as f32 / (age - later_age).max(1) as f32;
                let has_jumped = earlier.distance(later) > TELEPORT_DISTANCE;
                return later.lerp(earlier, if has_jumped { share.round() } else { share });
            }

            later = earlier;
            later_age = age;
        }
        later
    }
}

/// The ticks from one sample to the next.
fn period(rate: TickRate) -> u32 {
    rate.hertz().div_ceil(SAMPLES_PER_SECOND)
}
