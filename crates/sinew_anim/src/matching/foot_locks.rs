//! Keeping feet where they were put down, on ground that is not flat.

use sinew_core::Vec3;

use crate::ik::{self, SOFT, shortfall, two_bone};
use crate::transform::{Spring, arc, at_most, closing, level, part};
use crate::{Limb, Rig, Skeleton, Transform};

/// How far a foot is held from where its clip has it, in leg lengths.
const STRETCH: f32 = 0.6;
/// How far the hips sink to reach a foot, in leg lengths.
const SINK: f32 = 0.16;
/// The most that the ground under a foot differs from the body's, in leg lengths.
const STEP: f32 = 0.5;
/// A foot asks for a step once it is held this many leg lengths out of its place: by a body that moves, and by one at rest.
const STEP_THRESHOLDS: [f32; 2] = [0.3, 0.2];
/// The seconds in which a foot makes up half of the way: once its clip has lifted it, and in a step of its own.
const LETTING_GO: [f32; 2] = [0.06, 0.08];
/// The most degrees that a heel rises to lengthen a leg.
const TIPTOE: f32 = 35.0;

/// What feet stand on.
pub trait Terrain {
    /// The height and the normal of the ground near a place, if any is within half a metre or so of its height.
    fn under(&self, place: Vec3) -> Option<(f32, Vec3)>;
}

impl<F: Fn(Vec3) -> Option<(f32, Vec3)>> Terrain for F {
    fn under(&self, place: Vec3) -> Option<(f32, Vec3)> {
        self(place)
    }
}

/// Level ground, at the height of the pawn's own feet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flat;

impl Terrain for Flat {
    fn under(&self, _: Vec3) -> Option<(f32, Vec3)> {
        None
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Foot {
    /// Where the foot is held, in the world.
    anchor: Option<Vec3>,
    /// From where the foot's clip has it to where it is, with that offset's velocity.
    offset: [Vec3; 2],
    /// Whether the foot was let go while its clip still had it down, and so takes a step of its own.
    stepping: bool,
    /// Whether the foot is held, and would rather take a step.
    needs_step: bool,
    /// The ground under the foot, from the body's: its height, and how its normal leans.
    ground: Vec3,
    height: f32,
    /// How firmly the foot is pressed to that ground, from 0 to 1.
    weight: f32,
}

/// The foot locks of one body.
#[derive(Clone, Debug, Default)]
pub(crate) struct FootLocks {
    feet: [Foot; 4],
    /// How far the hips are lowered.
    sunk: f32,
}

/// What foot locking needs to know of one frame.
pub(crate) struct FootLockInputs<'a, G: ?Sized> {
    pub root: Transform,
    /// Whether the clip has each foot down, and it is to be held.
    pub down: [bool; 2],
    pub at_rest: bool,
    pub ground: Option<&'a G>,
    pub seconds: f32,
}

/// Raises a heel, about the ball of its foot, as far as brings the ankle within reach.
fn tiptoe(hip: Vec3, sole: Vec3, ankle: Transform, reach: f32) -> Transform {
    let over = hip.distance(ankle.translation) - reach;
    let foot = ankle.translation - sole;
    let gain = over + reach - (hip.distance(sole) - foot.length());
    if over <= 0.0 || gain < 1e-4 {
        return ankle;
    }

    let turn = at_most(part(arc(foot, hip - sole), 0.6 * (over / gain).min(1.0)), TIPTOE);
    Transform::new(sole + turn * foot, turn * ankle.rotation)
}

impl Foot {
    /// Holds the foot or lets it go, given where its clip has it. `strained` is whether its leg could not reach it.
    fn hold(
        &mut self,
        free: Vec3,
        down: bool,
        strained: bool,
        springs: &[Spring; 2],
        seconds: f32,
    ) {
        if self.anchor.is_some() && (!down || strained) {
            self.anchor = None;
            self.stepping = down;
        }

        if let Some(anchor) = self.anchor {
            let offset = level(anchor - free);
            let velocity =
                if seconds > 0.0 { (offset - self.offset[0]) / seconds } else { self.offset[1] };
            self.offset = [offset, velocity];
            return;
        }

        springs[usize::from(self.stepping)].step(&mut self.offset);
        self.stepping &= self.offset[0].length() > 0.03;
        self.anchor = (down && !self.stepping).then_some(free + self.offset[0]);
    }
}

impl FootLocks {
    pub(crate) fn carry(&mut self, by: Transform) {
        for foot in &mut self.feet {
            foot.anchor = foot.anchor.map(|anchor| by.point(anchor));
            foot.offset = foot.offset.map(|offset| by.rotation * offset);
        }
    }

    /// The side of a foot that would rather take a step: of two, the one that is further out of its place.
    pub(crate) fn needs_step(&self) -> Option<usize> {
        let needs_step = (0..2).filter(|side| self.feet[*side].needs_step && self.is_held(*side));
        needs_step.max_by_key(|side| self.feet[*side].offset[0].length().to_bits())
    }

    pub(crate) fn is_held(&self, foot: usize) -> bool {
        self.feet[foot].anchor.is_some()
    }

    /// Locks the feet that are down, fits each to its ground, lowers the hips, and solves the legs.
    pub(crate) fn apply<G: Terrain + ?Sized>(
        &mut self,
        skeleton: &Skeleton,
        rig: &Rig,
        pose: &mut [Transform],
        now: &FootLockInputs<'_, G>,
    ) {
        let home = now.root.inverse();
        let leg = rig.leg();
        let springs = LETTING_GO.map(|half_life| Spring::new(half_life, now.seconds));
        let eased = closing(0.04, now.seconds);
        let mut goals = [None::<(&Limb, Vec3, f32, Transform)>; 4];
        let settled =
            now.at_rest && rig.feet().zip(&self.feet).all(|(_, foot)| foot.anchor.is_some());

        for (((limb, side), foot), goal) in rig.feet().zip(&mut self.feet).zip(&mut goals) {
            let hip = skeleton.place(pose, limb.upper).translation;
            let ankle = skeleton.place(pose, limb.end);
            let sole = match limb.tip {
                Some(tip) if skeleton.parent(tip) == Some(limb.end) => {
                    ankle.point(pose[tip].translation)
                }
                _ => skeleton.place(pose, limb.sole()).translation,
            };
            let free = now.root.point(sole);

            // How far the foot is out of its place, and how far the hips would sink to reach it on tiptoe.
            let (stretch, short) = foot.anchor.map_or((0.0, 0.0), |anchor| {
                let held = home.point(anchor).with_y(sole.y + foot.height);
                let stretch = level(anchor - free).length();
                let reach = limb.length * SOFT + 0.3 * sole.distance(ankle.translation);

                (
                    stretch / leg,
                    if stretch > 0.05 {
                        shortfall(hip, held + (ankle.translation - sole), reach) / leg
                    } else {
                        0.0
                    },
                )
            });

            foot.needs_step = stretch > STEP_THRESHOLDS[usize::from(settled)] || short > 0.6 * SINK;
            let strained = stretch > STRETCH || short > 1.3 * SINK;
            foot.hold(free, now.down[side as usize], strained, &springs, now.seconds);

            let under = now.ground.and_then(|ground| {
                ground.under((free + foot.offset[0]).with_y(now.root.translation.y))
            });
            let (height, normal) = under.map_or((0.0, Vec3::Y), |(height, normal)| {
                (height - now.root.translation.y, normal)
            });
            let (height, normal) = if height.abs() < STEP * leg && normal.y > 0.5 {
                (height, normal)
            } else {
                (0.0, Vec3::Y)
            };

            // A held foot is on its ground at once, however the body rises.
            foot.height += (height - foot.height)
                * if foot.anchor.is_some() && (height - foot.height).abs() < 0.05 {
                    1.0
                } else {
                    eased
                };
            foot.ground = foot.ground.lerp(level(normal) / normal.y, eased);

            let arch = if foot.stepping {
                (foot.offset[1].length() * 0.04)
                    .min(foot.offset[0].length() - 0.03)
                    .clamp(0.0, 0.08 * leg)
            } else {
                0.0
            };

            // A blend, or a capture, may leave a foot that is down above the ground or in it.
            let above = |joint: usize, at: Vec3| at.y - rig.upright[joint].translation.y;
            let lift = above(limb.end, ankle.translation)
                .min(above(limb.sole(), sole))
                .clamp(-0.1 * leg, 0.1 * leg);
            foot.weight += (f32::from(foot.anchor.is_some()) - foot.weight) * eased;

            let pressed = if now.ground.is_some() {
                (-lift * foot.weight).max((-sole.y).min(0.1 * leg))
            } else {
                0.0
            };

            let put =
                sole + home.rotation * foot.offset[0] + Vec3::Y * (foot.height + arch + pressed);
            let tilt = ik::tilt(home.rotation * foot.ground + Vec3::Y);
            let reach = (limb.length * SOFT).max(hip.distance(ankle.translation));
            let ankle =
                Transform::new(put + tilt * (ankle.translation - sole), tilt * ankle.rotation);

            *goal = Some((
                limb,
                hip,
                reach,
                tiptoe(hip + Vec3::Y * foot.height.min(0.0), put, ankle, reach),
            ));
        }

        // The hips go down at once for a foot that needs it, and come back slowly.
        let needs = goals.iter().zip(&self.feet).filter_map(|(goal, foot)| {
            let (_, hip, reach, ankle) = (*goal)?;
            let most = if foot.anchor.is_some() { SINK * leg } else { 0.0 } - foot.height.min(0.0);
            Some(shortfall(hip, ankle.translation, reach).min(most))
        });

        let needed = needs.fold(0.0, f32::max).min(self.sunk + 3.0 * now.seconds);
        self.sunk = needed.max(self.sunk * (1.0 - closing(0.1, now.seconds)));
        pose[rig.hips].translation -=
            skeleton.above(pose, rig.hips).rotation.conjugate() * Vec3::Y * self.sunk;

        for (limb, _, _, ankle) in goals.into_iter().flatten() {
            two_bone(skeleton, pose, limb, ankle, None);
        }
    }
}
