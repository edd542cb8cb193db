//! The IK that fits a pose to what is around its pawn.

use sinew_anim::ik::{self, Gaze, Ladder, Seat};
use sinew_anim::{Pose, Side, Skeleton, Transform, wrap};
use sinew_core::collision::Collision;
use sinew_core::{Vec3, math};
use sinew_sim::{Content, Pawn};

use crate::animator::Space;
use crate::situation::Situation;

/// The most degrees that the spine twists, and that it bends, toward the aim.
const TWIST: f32 = 60.0;
const BEND: f32 = 40.0;
/// The seconds that a touch takes to come or go.
const FADE: f32 = 0.15;

pub(crate) struct Scene<'a, C> {
    pub content: &'a Content,
    pub pawn: &'a Pawn,
    pub now: &'a Situation<'a>,
    pub level: &'a C,
    /// The body, in `space`.
    pub root: Transform,
    pub space: Space,
    pub facing: Option<f32>,
    /// In the body's space, with how firmly it is held.
    pub ledge: Option<(Transform, f32)>,
    pub seconds: f32,
}

#[derive(Default)]
pub(crate) struct Touches {
    gaze: Gaze,
    /// The spine's twist and bend.
    trunk: [f32; 2],
    /// How much there is of each.
    looking: f32,
    grip: f32,
    ladder: f32,
    cover: f32,
    seated: f32,
    /// The latest of each, which is kept while it fades.
    seat: Option<Seat>,
    walls: [Option<(Vec3, Vec3)>; 2],
}

fn fade(weight: &mut f32, on: bool, seconds: f32) -> Option<f32> {
    *weight = math::between(*weight + if on { seconds } else { -seconds } / FADE, 0.0, 1.0);
    Some(*weight).filter(|weight| *weight > 0.0)
}

impl Touches {
    /// How one sits in a mode.
    pub(crate) fn seat(mode: &str) -> Option<fn(Vec3) -> Seat> {
        match mode {
            "riding" => Some(Seat::horse),
            "driving" | "piloting" => Some(Seat::cockpit),
            "sailing" => Some(Seat::airlock),
            _ => None,
        }
    }

    pub(crate) fn apply<C: Collision>(
        &mut self,
        skeleton: &Skeleton,
        pose: &mut Pose,
        scene: &Scene<'_, C>,
        holds_weapon: bool,
    ) {
        let Ok(rig) = skeleton.rig() else { return };
        let mode = scene.now.mode;
        let seconds = scene.seconds;
        let alive = !scene.pawn.actor().is_dead();
        let yaw = math::yaw_of(scene.root.rotation * Vec3::NEG_Z);
        let ahead = Transform::facing(Vec3::ZERO, scene.facing.map_or(0.0, |facing| facing - yaw));
        let upright = alive
            && matches!(mode, "walking" | "falling" | "peeking")
            && scene.now.stance != "prone";
        let aside = wrap(scene.pawn.aim().yaw() - yaw);
        let pitch = scene.pawn.aim().pitch();

        if !rig.four_legged {
            let twist = scene
                .facing
                .filter(|_| upright)
                .map_or(0.0, |facing| wrap(facing - yaw).clamp(-TWIST, TWIST));

            for (own, goal) in self
                .trunk
                .iter_mut()
                .zip([twist, if holds_weapon { pitch.clamp(-BEND, BEND) } else { 0.0 }])
            {
                *own += (goal - *own) * (seconds * 14.0).min(1.0);
            }

            let [twist, bend] = self.trunk.map(|own| own / rig.spine.len() as f32);
            for joint in rig.spine.iter() {
                skeleton.turn(pose, *joint, math::rotation(twist, bend));
            }

            self.sit(skeleton, pose, scene, ahead);
            self.hold_on(skeleton, pose, scene, ahead);
            if let (Some(weight), Some([left, right])) =
                (fade(&mut self.grip, holds_weapon, seconds), rig.arms)
            {
                let under =
                    math::rotation(self.trunk[0], self.trunk[1]) * Vec3::new(-0.05, -0.02, -0.08);
                let grip = Transform::new(
                    skeleton.place(pose, right.end).translation + under,
                    skeleton.place(pose, left.end).rotation,
                );

                ik::hand_to_grip(skeleton, pose, Side::Left, grip, weight);
            }
        }

        // A head does not strain after a view that is behind it.
        let way = if aside.abs() < 110.0 { math::direction(aside, pitch) } else { Vec3::NEG_Z };
        if let Some(weight) = fade(&mut self.looking, upright, seconds) {
            ik::look_at(skeleton, pose, &mut self.gaze, way * 100.0, seconds, 0.8 * weight);
        }
    }

    fn sit<C>(
        &mut self,
        skeleton: &Skeleton,
        pose: &mut Pose,
        scene: &Scene<'_, C>,
        ahead: Transform,
    ) {
        let sitting = Self::seat(scene.now.mode);
        let height = scene.pawn.capsule(scene.content).height;
        let sitting = sitting.map(|seat| seat(Vec3::Y * (height - 0.95).max(0.5)));
        self.seat = sitting.or(self.seat);
        if let (Some(weight), Some(mut seat)) =
            (fade(&mut self.seated, sitting.is_some(), scene.seconds), self.seat)
        {
            seat.hips = ahead * seat.hips;
            ik::mount(skeleton, pose, &seat, weight);
        }
    }

    /// Hands on a ledge, a ladder or cover.
    fn hold_on<C: Collision>(
        &mut self,
        skeleton: &Skeleton,
        pose: &mut Pose,
        scene: &Scene<'_, C>,
        ahead: Transform,
    ) {
        let Some(arms) = skeleton.rig().ok().and_then(|rig| rig.arms) else { return };
        let mover = scene.pawn.mover();
        let to_world = scene.space.to_world() * scene.root;
        let ladder = fade(&mut self.ladder, scene.now.mode == "on_ladder", scene.seconds);
        let cover = fade(&mut self.cover, scene.now.mode == "in_cover", scene.seconds);

        for ((side, limb), wall) in Side::BOTH.into_iter().zip(arms).zip(&mut self.walls) {
            let hand = skeleton.place(pose, limb.end);
            let sign = if side == Side::Left { -1.0 } else { 1.0 };
            if let Some((edge, weight)) = scene.ledge {
                let grip =
                    Transform::new(edge.point(Vec3::new(0.22 * sign, 0.04, -0.04)), hand.rotation);
                ik::hand_to_grip(skeleton, pose, side, grip, weight);
            }

            if let Some(weight) = ladder {
                let mut rungs =
                    Ladder::through(ahead.point(Vec3::new(0.0, -scene.space.own.y, -0.3)));
                rungs.aside = ahead.rotation * rungs.aside;
                ik::hand_to_ladder(skeleton, pose, side, rungs, weight);
            }

            let Some(weight) = cover else { continue };
            let from =
                to_world.point(Vec3::new(hand.translation.x, hand.translation.y + 0.15, 0.0));
            let across = mover.rail.map(|rail| rail.cross(mover.up()).normalize_or_zero());
            let found = across
                .into_iter()
                .flat_map(|way| [way, -way])
                .find_map(|way| Some((way, scene.level.cast_ray(from, way, 0.9)?)));

            *wall = found
                .map(|(way, hit)| (from + way * hit.distance, hit.normal))
                .or(wall.filter(|_| across.is_none()));

            if let Some((point, normal)) = *wall {
                let home = to_world.inverse();
                ik::hand_to_cover(
                    skeleton,
                    pose,
                    side,
                    home.point(point),
                    home.rotation * normal,
                    weight,
                );
            }
        }
    }
}
