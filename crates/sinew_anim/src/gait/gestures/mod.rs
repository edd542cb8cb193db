//! Clips that are played by name, each eased through a few postures.

mod crossings;
mod modes;
mod moves;
mod reactions;
mod weapons;

use sinew_core::Vec3;

use super::RATE;
use super::figure::Posture;
use crate::transform::ease;
use crate::{Clip, Skeleton};

fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// A posture by its hips, their pitch, its feet and its hands.
fn held(hips: [f32; 3], pitch: f32, feet: [Vec3; 2], hands: [Vec3; 2]) -> Posture {
    let hips_turn = Vec3::X * pitch;
    let head_turn = Vec3::X * (-0.6 * pitch).clamp(-50.0, 0.0);
    let feet_turn = [Vec3::X * if pitch.abs() > 60.0 { pitch } else { 0.0 }; 2];

    Posture {
        hips: hips.into(),
        hips_turn,
        head_turn,
        feet,
        feet_turn,
        hands,
        ..Posture::default()
    }
}

/// A posture with its left and right limbs swapped.
fn swapped(posture: Posture) -> Posture {
    let other = |[left, right]: [Vec3; 2]| [right, left].map(|limb| limb * v(-1.0, 1.0, 1.0));
    Posture { feet: other(posture.feet), hands: other(posture.hands), ..posture }
}

/// A clip that eases from each key's posture to the next. A key is its time in seconds, and its posture.
fn clip(skeleton: &Skeleton, name: &str, keys: &[(f32, Posture)]) -> Clip {
    let poses = (0..=(keys[keys.len() - 1].0 * RATE).round() as usize).map(|frame| {
        let time = frame as f32 / RATE;
        let next = keys.partition_point(|key| key.0 <= time).min(keys.len() - 1);
        let (from, a) = keys[next - 1];
        let (to, b) = keys[next];
        a.lerp(&b, ease((time - from) / (to - from))).pose(skeleton, [false; 2])
    });

    Clip { matched: false, ..Clip::in_place(name, RATE, &poses.collect::<Vec<_>>()) }
}

/// A clip that goes through its keys, and starts again.
fn looping(skeleton: &Skeleton, name: &str, keys: &[(f32, Posture)]) -> Clip {
    Clip { looping: true, ..clip(skeleton, name, keys) }
}

pub(super) fn all(skeleton: &Skeleton) -> impl Iterator<Item = Clip> {
    let sets = [modes::clips, weapons::clips, moves::clips, reactions::clips, crossings::clips];
    sets.into_iter().flat_map(|make| make(skeleton))
}
