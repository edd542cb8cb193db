//! Another pawn's place, speed and aim, quantised.

use sinew_core::{Vec3, math};
use sinew_input::Aim;

use super::{Malformed, Read, Reader, Writer};

/// Steps of a place in one metre.
const PLACE: f32 = 1024.0;
/// How much finer the move of one tick is.
const FINER: i32 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sample {
    at: [i32; 3],
    /// The pawn's move on the latest tick.
    stride: [i32; 3],
    aim: [i16; 2],
    /// Whether the pawn has not moved by a bit. Its place is then exact, so bumping into it is predicted exactly.
    pub resting: bool,
    /// What must be added to the bits of the rounded place to make it exact.
    remainder: [i32; 3],
    /// The first frame on which the pawn was at rest, or while it moves the last.
    pub since: u32,
    /// The first frame after the pawn's latest teleport.
    pub teleported: u32,
    /// The first frame on which the pawn had its present proxy.
    pub changed: u32,
}

impl Sample {
    /// Moves on to `frame`, on which the pawn is at `at`. `from` is where it was on the one before.
    pub(crate) fn advance(&mut self, frame: u32, from: Vec3, at: Vec3, aim: Aim) {
        let steps =
            |vector: Vec3, scale: f32| vector.to_array().map(|part| (part * scale).round() as i32);
        let resting = from == at;
        if self.resting != resting {
            self.resting = resting;
            self.since = frame.saturating_sub(1);
        }

        self.at = steps(at, PLACE);
        self.remainder = [0; 3];
        self.aim = aim.steps();
        self.stride = steps(at - from, PLACE * FINER as f32);
        if self.resting {
            let rounded = self.at();
            self.remainder = [0, 1, 2]
                .map(|axis| at[axis].to_bits().wrapping_sub(rounded[axis].to_bits()) as i32);
        }
    }

    pub(crate) fn at(&self) -> Vec3 {
        Vec3::from_array([0, 1, 2].map(|axis| {
            let rounded = self.at[axis] as f32 / PLACE;
            f32::from_bits(rounded.to_bits().wrapping_add_signed(self.remainder[axis]))
        }))
    }

    /// The pawn's velocity, in metres a tick.
    pub(crate) fn stride(&self) -> Vec3 {
        Vec3::from_array(self.stride.map(|steps| steps as f32)) / (PLACE * FINER as f32)
    }

    pub(crate) fn aim(&self) -> Aim {
        Aim::from_steps(self.aim)
    }

    /// The aim a fraction of the short way to that of `next`.
    pub(crate) fn aim_toward(&self, next: &Self, fraction: f32) -> Aim {
        Aim::from_steps([0, 1].map(|axis| {
            let turn = f32::from(next.aim[axis].wrapping_sub(self.aim[axis])) * fraction;
            self.aim[axis].wrapping_add(turn.round() as i16)
        }))
    }

    /// Where the pawn is after so many frames, if its stride has changed evenly to `stride`.
    fn expected(&self, axis: usize, frames: u32, stride: i32) -> i32 {
        let frames = frames.min(64) as i32;
        let change = if frames == 0 { 0 } else { stride.wrapping_sub(self.stride[axis]) };
        let travel = self.stride[axis]
            .wrapping_mul(frames)
            .wrapping_add(change.wrapping_mul(frames + 1) / 2);
        self.at[axis].wrapping_add(travel / FINER)
    }

    /// The order of the code for how far a pawn is from where it is expected. After a few frames that is only rounding.
    fn miss_order(frames: u32) -> u32 {
        if frames <= 6 { 1 } else { 4 }
    }

    /// The fields that seldom change, which share one bit that says so.
    fn rare(&self) -> (bool, [i32; 3], [u32; 3]) {
        (self.resting, self.remainder, [self.since, self.teleported, self.changed])
    }

    /// Writes the sample as it is on `frame`, against `base` as that was `age` frames before.
    pub(crate) fn write(&self, frame: u32, base: &Self, age: u32, out: &mut Writer) {
        for axis in 0..3 {
            let expected = base.expected(axis, age, self.stride[axis]);
            out.change(self.stride[axis].wrapping_sub(base.stride[axis]), 5);
            out.change(self.at[axis].wrapping_sub(expected), Self::miss_order(age));
        }

        for axis in 0..2 {
            out.change(self.aim[axis].wrapping_sub(base.aim[axis]).into(), 9);
        }

        if out.flag(self.rare() != base.rare()) {
            if out.flag(self.resting) {
                for axis in 0..3 {
                    out.change(self.remainder[axis].wrapping_sub(base.remainder[axis]), 8)
                }
            }

            for (stamp, old) in self.rare().2.into_iter().zip(base.rare().2) {
                if out.flag(stamp != old) {
                    out.number(frame - stamp, 3);
                }
            }
        }
    }

    pub(crate) fn read(frame: u32, base: &Self, age: u32, read: &mut Reader<'_>) -> Read<Self> {
        let mut own = *base;
        for axis in 0..3 {
            own.stride[axis] = base.stride[axis].wrapping_add(read.change(5)?);
            let expected = base.expected(axis, age, own.stride[axis]);
            own.at[axis] = expected.wrapping_add(read.change(Self::miss_order(age))?);
        }

        for angle in &mut own.aim {
            *angle = angle.wrapping_add(read.change(9)? as i16);
        }

        if read.flag()? {
            own.resting = read.flag()?;
            for part in &mut own.remainder {
                *part = if own.resting { part.wrapping_add(read.change(8)?) } else { 0 };
            }

            for stamp in [&mut own.since, &mut own.teleported, &mut own.changed] {
                if read.flag()? {
                    *stamp = frame.checked_sub(read.number(3)?).ok_or(Malformed)?;
                }
            }
        }

        // The place is halved for the check, since a pawn at the world's edge may be rounded past it.
        math::in_world(own.at() / 2.0).then_some(own).ok_or(Malformed)
    }
}
