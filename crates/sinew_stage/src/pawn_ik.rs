//! The IK that fits a pose to what is around its pawn.

use sinew_anim::ik::{self, Gaze, Ladder, Seat};
use sinew_anim::{Handling, Pose, Side, Skeleton, Transform, wrap};
use sinew_core::collision::Collision;
use sinew_core::{Quat, Vec3, math};
use sinew_sim::{Content, Pawn};

use crate::ClipSet;
use crate::layers::Layered;
use crate::pawn_facts::PawnFacts;
use crate::space::AnimationSpace;

/// The most degrees that the spine twists, and that it bends, toward the aim.
const MAX_TWIST: f32 = 60.0;
const MAX_BEND: f32 = 40.0;
/// The seconds that an IK goal takes to blend in or out.
const BLEND_SECONDS: f32 = 0.15;

/// How quickly the spine follows the aim, as a fraction of the gap for each second.
const SPINE_RATE: f32 = 14.0;

/// The head does not turn toward an aim that is more degrees than this to its side.
const MAX_LOOK_ASIDE: f32 = 110.0;

/// The most degrees that the arms take a weapon to the side of the chest.
const MAX_ARMS_ASIDE: f32 = 50.0;

/// What the IK needs to know of a pawn on one frame.
pub(crate) struct IkInputs<'a, C> {
    pub content: &'a Content,
    pub pawn: &'a Pawn,
    pub now: &'a PawnFacts<'a>,
    pub level: &'a C,
    /// The body's root, in `space`.
    pub root: Transform,
    pub space: AnimationSpace,
    pub facing: Option<f32>,
    pub layered: Layered,
    pub seconds: f32,
}

/// The IK of one pawn, with the blend weights that last from frame to frame.
#[derive(Default)]
pub(crate) struct PawnIk {
    gaze: Gaze,
    /// The spine's twist and bend, in degrees.
    trunk: [f32; 2],
    /// The blend weight of an upright body's look and stance. The next three are those of the other goals.
    looking: f32,
    ladder: f32,
    cover: f32,
    seated: f32,
    /// The latest seat, which is kept while it blends out.
    seat: Option<Seat>,
    /// The point and the normal of the cover that each hand is on.
    walls: [Option<(Vec3, Vec3)>; 2],
}

/// Moves `weight` toward 1 or 0, and returns it unless it is 0.
fn fade(weight: &mut f32, on: bool, seconds: f32) -> Option<f32> {
    let step = if on { seconds } else { -seconds };
    *weight = math::between(*weight + step / BLEND_SECONDS, 0.0, 1.0);
    Some(*weight).filter(|weight| *weight > 0.0)
}

impl PawnIk {
    /// The seat for a movement mode, if the pawn sits in it.
    pub(crate) fn seat(mode: &str) -> Option<fn(Vec3) -> Seat> {
        match mode {
            "riding" => Some(Seat::horse),
            "driving" | "piloting" => Some(Seat::cockpit),
            "sailing" => Some(Seat::airlock),
            _ => None,
        }
    }

    /// Fits a pose to its pawn's aim, seat, weapon and surroundings. Returns where the weapon is, in the body's space.
    pub(crate) fn apply<C: Collision>(
        &mut self,
        clips: &ClipSet,
        pose: &mut Pose,
        scene: &IkInputs<'_, C>,
        mut handling: Option<Handling>,
    ) -> Option<Transform> {
        let skeleton = clips.skeleton();
        let rig = skeleton.rig().ok()?;
        let is_upright = !scene.pawn.actor().is_dead()
            && matches!(
                scene.now.mode,
                "walking" | "falling" | "peeking" | "riding" | "floating" | "flying"
            )
            && scene.now.stance != "prone"
            && scene.layered.whole_body < 0.5;

        let yaw = math::yaw_of(scene.root.rotation * Vec3::NEG_Z);
        let aside = wrap(scene.pawn.aim().yaw() - yaw);
        let pitch = scene.pawn.aim().pitch();

        if !rig.four_legged {
            let facing = scene.facing.map_or(0.0, |facing| wrap(facing - yaw));
            let ahead = Transform::facing(Vec3::ZERO, facing);
            self.sit(skeleton, pose, scene, ahead);

            let raised = handling.map_or(0.0, |handling| handling.raised + handling.pointed);
            let goal = if raised > 0.0 { [aside, pitch * raised] } else { [facing, 0.0] };
            self.follow_aim(if is_upright { goal } else { [0.0; 2] }, scene);
            self.turn_trunk(clips, pose, handling.as_mut());
            self.place_hands(skeleton, pose, scene, ahead);
        }

        let way =
            if aside.abs() < MAX_LOOK_ASIDE { math::direction(aside, pitch) } else { Vec3::NEG_Z };
        if let Some(weight) = fade(&mut self.looking, is_upright, scene.seconds) {
            let sighting = handling.map_or(0.0, |handling| handling.raised);
            let weight = weight * (0.8 + 0.2 * sighting);
            ik::look_at(skeleton, pose, &mut self.gaze, way * 100.0, scene.seconds, weight);
            if let Some(&head) = rig.neck.last() {
                pose[head].rotation *= Quat::IDENTITY.lerp(scene.layered.head_turn, weight);
            }
        }

        let mut handling = handling?;
        let twist = self.trunk[0] + scene.layered.aimed[0] * aside.clamp(-MAX_TWIST, MAX_TWIST);
        let aside = aside.clamp(twist - MAX_ARMS_ASIDE, twist + MAX_ARMS_ASIDE);
        handling.aim = math::rotation(aside, pitch);
        handling.off_hand *= 1.0 - self.cover;
        Some(clips.hands.as_ref()?.hold(skeleton, pose, &handling))
    }

    /// Eases the spine's twist and bend toward a yaw and a pitch, less what aim offsets have shown of those.
    fn follow_aim<C>(&mut self, [yaw, pitch]: [f32; 2], scene: &IkInputs<'_, C>) {
        let goals = [yaw.clamp(-MAX_TWIST, MAX_TWIST), pitch.clamp(-MAX_BEND, MAX_BEND)];
        let eased = (scene.seconds * SPINE_RATE).min(1.0);

        for ((angle, goal), shown) in self.trunk.iter_mut().zip(goals).zip(scene.layered.aimed) {
            *angle += (goal * (1.0 - shown) - *angle) * eased;
        }
    }

    /// Turns the spine toward the aim, and then as the weapon's stance and its swing ask.
    fn turn_trunk(&self, clips: &ClipSet, pose: &mut Pose, handling: Option<&mut Handling>) {
        let Ok(rig) = clips.skeleton().rig() else { return };
        let mut turn = math::rotation(self.trunk[0], self.trunk[1]);

        if let Some(handling) = handling {
            let stance =
                clips.library.grips()[handling.grip].twist * handling.raised * self.looking;
            handling.chest = turn * math::rotation(handling.swing_twist(), 0.0);
            turn = handling.chest * math::rotation(-stance, 0.0);
        }

        let each = Quat::IDENTITY.lerp(turn, 1.0 / rig.spine.len() as f32);
        for &joint in &rig.spine {
            clips.skeleton().turn(pose, joint, each);
        }
    }

    fn sit<C>(
        &mut self,
        skeleton: &Skeleton,
        pose: &mut Pose,
        scene: &IkInputs<'_, C>,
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

    /// Puts the hands on a ledge, a ladder or cover.
    fn place_hands<C: Collision>(
        &mut self,
        skeleton: &Skeleton,
        pose: &mut Pose,
        scene: &IkInputs<'_, C>,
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

            if let Some((edge, weight)) = scene.layered.ledge {
                let grip =
                    Transform::new(edge.point(Vec3::new(0.22 * sign, 0.04, -0.04)), hand.rotation);
                ik::hand_to_grip(skeleton, pose, side, grip, weight);
            }

            if let Some(weight) = ladder {
                let mut rungs =
                    Ladder::through(ahead.point(Vec3::new(0.0, -scene.space.feet.y, -0.3)));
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
                let to_local = to_world.inverse();
                ik::hand_to_cover(
                    skeleton,
                    pose,
                    side,
                    to_local.point(point),
                    to_local.rotation * normal,
                    weight,
                );
            }
        }
    }
}
