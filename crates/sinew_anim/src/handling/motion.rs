//! The paths of a weapon and of the off hand: in recoil, a reload, a draw and a swing.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::{Quat, Vec3};

use super::{GripId, Hands};
use crate::transform::{ease, turn};
use crate::{Pose, Skeleton, Transform};

/// The seconds in which recoil peaks, and those in which it then falls by half.
const RECOIL_RISE: f32 = 0.035;
const RECOIL_HALF_LIFE: f32 = 0.06;

/// The share of a reload at which the off hand is at the magazine, reaches the pouch, leaves it, is back, and lets go.
const RELOAD_KEYS: [f32; 5] = [0.15, 0.38, 0.46, 0.7, 0.82];

/// The share of a draw at which the hand takes the weapon from its socket.
const DRAW_GRAB: f32 = 0.4;

/// How far the hand is from between the shoulders in a swing, in metres.
const SWING_RADIUS: f32 = 0.5;
/// The share of a swing's angle that the chest turns with it, and the most degrees that it does.
const SWING_TWIST: f32 = 0.6;
const MAX_SWING_TWIST: f32 = 60.0;

/// A motion of a weapon that is worked out from its grip, in place of an action's clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WeaponMotion {
    /// The weapon is up, along the aim.
    Aim,
    /// The weapon is carried, and moves with the chest.
    Carry,
    /// The weapon kicks.
    Recoil,
    /// The off hand fetches rounds.
    Reload,
    /// The hand takes the weapon from where it is stowed.
    Draw,
    /// The weapon sweeps its arc, from right to left.
    Swing,
}

/// How far a swing has got. Each share is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SwingPhase {
    /// The weapon goes back to the start of its arc.
    Windup(f32),
    /// The weapon sweeps its arc, and can hit.
    Active(f32),
    /// The weapon returns from the end of its arc.
    Recovery(f32),
}

impl SwingPhase {
    /// The degrees to the left of the aim at which the weapon is, and the weight of the swing.
    fn angle_and_weight(self, arc: f32) -> (f32, f32) {
        match self {
            Self::Windup(share) => (-arc / 2.0, ease(share * 1.25)),
            Self::Active(share) => (arc * (share - 0.5), 1.0),
            Self::Recovery(share) => (arc / 2.0, 1.0 - ease(share * 1.3 - 0.3)),
        }
    }
}

/// What the hands are doing with a weapon on one frame. Weights and shares are from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Handling {
    /// How the weapon is held.
    pub grip: GripId,
    /// The rotation of the aim, in the body's space.
    pub aim: Quat,
    /// The rotation of the chest from upright, in the body's space.
    pub chest: Quat,
    /// The weight of holding the weapon up, along the aim.
    pub raised: f32,
    /// The weight of carrying the weapon.
    pub carried: f32,
    /// The weight of turning a weapon that a clip holds to point along the aim.
    pub pointed: f32,
    /// How far the weapon has come up to the eye.
    pub sighted: f32,
    /// The weight of keeping the off hand on its grip.
    pub off_hand: f32,
    /// The seconds since the latest shot.
    pub since_shot: Option<f32>,
    /// The share of a reload that is done, and its weight.
    pub reload: Option<(f32, f32)>,
    /// The share of a draw that is done.
    pub draw: Option<f32>,
    /// How far a swing has got, the degrees of its arc, and its weight.
    pub swing: Option<(SwingPhase, f32, f32)>,
}

impl Handling {
    /// A weapon that is in the hand, wherever the pose has that.
    pub fn new(grip: GripId) -> Self {
        Self {
            grip,
            aim: Quat::IDENTITY,
            chest: Quat::IDENTITY,
            raised: 0.0,
            carried: 0.0,
            pointed: 0.0,
            sighted: 0.0,
            off_hand: 1.0,
            since_shot: None,
            reload: None,
            draw: None,
            swing: None,
        }
    }

    /// Whether the weapon is still in its socket, early in a draw.
    pub fn is_stowed(&self) -> bool {
        self.draw.is_some_and(|share| share < DRAW_GRAB)
    }

    /// The degrees to the left that the chest turns with a swing.
    pub fn swing_twist(&self) -> f32 {
        let (angle, weight) = self.swing_angle_and_weight();
        (angle * SWING_TWIST).clamp(-MAX_SWING_TWIST, MAX_SWING_TWIST) * weight
    }

    fn swing_angle_and_weight(&self) -> (f32, f32) {
        self.swing.map_or((0.0, 0.0), |(phase, arc, weight)| {
            let (angle, phase_weight) = phase.angle_and_weight(arc);
            (angle, phase_weight * weight)
        })
    }

    /// How far the weapon is placed by its grip, and not by the pose.
    pub(super) fn placed_weight(&self) -> f32 {
        let reload = self.reload.map_or(0.0, |(_, weight)| weight);
        let held = (self.raised + self.carried).min(1.0);
        held.max(reload).max(self.swing_angle_and_weight().1).max(self.draw.map_or(0.0, at_socket))
    }
}

/// How near the hand is to the socket that it draws from, at a share of the draw.
fn at_socket(share: f32) -> f32 {
    ease(share / DRAW_GRAB) - ease((share - DRAW_GRAB) / (1.0 - DRAW_GRAB))
}

/// How much of its recoil a weapon has, some seconds after a shot.
fn recoil(seconds: f32) -> f32 {
    if seconds < RECOIL_RISE {
        seconds / RECOIL_RISE
    } else {
        ((RECOIL_RISE - seconds) / RECOIL_HALF_LIFE).exp2()
    }
}

impl Hands {
    /// Where the weapon should be, in the body's space.
    pub(super) fn weapon_goal(
        &self,
        skeleton: &Skeleton,
        pose: &Pose,
        handling: &Handling,
        shoulders: [Vec3; 2],
    ) -> Transform {
        let grip = &self.grips[handling.grip];
        let pivot = shoulders[0].midpoint(shoulders[1]);
        let along_aim = Transform::new(pivot, handling.aim);
        let with_chest = Transform::new(pivot, handling.chest);

        let mut goal = along_aim * grip.ready.lerp(&grip.aimed, handling.sighted);
        if handling.carried > 0.0 {
            let share = handling.carried / (handling.carried + handling.raised);
            goal = goal.lerp(&(with_chest * grip.carried), share);
        }

        if let Some(seconds) = handling.since_shot {
            let [back, up] = grip.recoil.map(|most| most * recoil(seconds));
            goal.translation += handling.aim * Vec3::Z * back;
            goal.rotation *= Quat::from_rotation_x(up.to_radians());
        }

        if let Some((share, weight)) = handling.reload {
            let turned = ease(share / 0.14).min(ease((1.0 - share) / 0.16));
            let reloading = along_aim * grip.reloading;
            goal = goal.lerp(&reloading, turned * weight);
        }

        let (angle, weight) = handling.swing_angle_and_weight();
        if weight > 0.0 {
            goal = goal.lerp(&self.swung(pivot, handling, angle), weight);
        }

        match (handling.draw, grip.stow) {
            (Some(share), Some(socket)) => {
                goal.lerp(&socket.place(skeleton, pose), at_socket(share))
            }
            _ => goal,
        }
    }

    /// The weapon at an angle of its swing. It points out from the body, level, with its edge leading.
    fn swung(&self, pivot: Vec3, handling: &Handling, angle: f32) -> Transform {
        let front = crate::transform::yaw_of(handling.aim * Vec3::NEG_Z);
        let outward = turn(front + angle);
        let hand = Vec3::new(0.0, -0.16, -SWING_RADIUS) * self.size;
        let edge_leading = Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2);
        Transform::new(pivot + outward * hand, outward * edge_leading)
    }

    /// Where the off hand's palm should be, and with what weight. There is no goal for a hand that is free.
    pub(super) fn off_hand_goal(
        &self,
        skeleton: &Skeleton,
        pose: &Pose,
        handling: &Handling,
        weapon: Transform,
    ) -> Option<(Transform, f32)> {
        let grip = &self.grips[handling.grip];
        let joined = handling
            .draw
            .map_or(1.0, |share| 1.0 - ease(share / 0.25) + ease((share - 0.65) / 0.35));
        let held = handling.placed_weight().max(handling.pointed) * handling.off_hand * joined;
        let on_grip = grip.off_hand.map(|hand| weapon * hand);

        let Some((share, weight)) = handling.reload else {
            return on_grip.filter(|_| held > 0.0).map(|goal| (goal, held));
        };

        let magazine = weapon * Transform::facing(grip.magazine, 0.0);
        let pouch = grip.pouch.map_or(magazine, |pouch| {
            Transform::new(pouch.place(skeleton, pose).translation, magazine.rotation)
        });

        let [at_magazine, at_pouch, leaves_pouch, is_back, lets_go] = RELOAD_KEYS;
        let between = |from: f32, to: f32| ease((share - from) / (to - from));
        let fetching = between(at_magazine, at_pouch) - between(leaves_pouch, is_back);
        let away = (between(0.0, at_magazine) - between(lets_go, 1.0)) * weight;
        let loading = magazine.lerp(&pouch, fetching);

        Some(match on_grip {
            Some(on_grip) => (on_grip.lerp(&loading, away), held.max(away)),
            None => (loading, away),
        })
    }
}
