//! A pawn's whole pose.

use std::sync::Arc;

use sinew_anim::{ClipLayer, Drive, GripId, Matcher, Pose, Side, Skeleton, Transform, ik, wrap};
use sinew_combat::WeaponId;
use sinew_core::collision::{Body, Collision};
use sinew_core::{PawnId, Quat, Tick, Vec2, Vec3};
use sinew_sim::{Content, Pawn, Simulation};

use crate::death::{DeathFall, turn_with_room};
use crate::held_weapon::HeldWeapon;
use crate::layers::{LayerInputs, Layers};
use crate::locomotion::Locomotion;
use crate::pawn_facts::{PawnFacts, yaw_for};
use crate::pawn_ik::{IkInputs, PawnIk};
use crate::space::AnimationSpace;
use crate::{ClipSet, Detail, Frame, MontagePlayer};

/// How far above and below a pawn's feet the ground under one foot is looked for, in metres.
const FOOT_PROBE: f32 = 0.5;

/// A velocity that changes by less than this on a tick is steady, in metres a second.
const STEADY_CHANGE: f32 = 0.03;

/// Above this weight, a clip of the whole body stops the feet from being planted.
const WHOLE_BODY_WEIGHT: f32 = 0.3;

/// The seconds from one pose of a distant pawn to the next.
const DISTANT_INTERVAL: f32 = 1.0 / 15.0;

/// A pawn's velocity on one tick.
#[derive(Default)]
struct VelocitySample {
    tick: Tick,
    velocity: Vec3,
    /// Whether the velocity was nearly the same on the tick before.
    is_steady: bool,
}

/// Animates one pawn.
pub struct Animator {
    /// The pawn's action clips. Give it each tick's events with [`MontagePlayer::handle_event`].
    pub director: MontagePlayer,
    /// Whether the body always faces its aim. By default it does with a weapon up or in an ability's clip, and otherwise
    /// faces where it goes.
    pub strafes: bool,
    pub(crate) clips: Arc<ClipSet>,
    /// The weapon in the hand, its grip, and its place in the body's space.
    pub(crate) in_hand: Option<(WeaponId, GripId, Transform)>,
    locomotion: Locomotion,
    space: AnimationSpace,
    /// Where the pawn's feet are on the latest frame, which may have had no pose.
    position: Vec3,
    /// The seconds since the latest pose.
    unposed: f32,
    /// The seconds until a distant pawn is posed.
    next_distant: f32,
    is_fresh: bool,
    last: VelocitySample,
    /// The fraction of its nominal speed that the pawn has been seen to settle at.
    speed_scale: f32,
    layers: Layers,
    weapon: HeldWeapon,
    death: DeathFall,
    ik_state: PawnIk,
    warning: Option<String>,
}

impl Animator {
    /// An animator for `pawn`, which uses `clips`.
    pub fn new(clips: Arc<ClipSet>, pawn: PawnId) -> Self {
        Self {
            director: MontagePlayer::new(clips.library.clone(), pawn),
            strafes: false,
            in_hand: None,
            locomotion: Locomotion::new(&clips, pawn),
            clips,
            space: AnimationSpace::default(),
            position: Vec3::ZERO,
            unposed: 0.0,
            // Distant pawns take turns.
            next_distant: DISTANT_INTERVAL * (pawn.0 % 4) as f32 / 4.0,
            is_fresh: false,
            last: VelocitySample::default(),
            speed_scale: 1.0,
            layers: Layers::default(),
            weapon: HeldWeapon::default(),
            death: DeathFall::default(),
            ik_state: PawnIk::default(),
            warning: None,
        }
    }

    /// The skeleton that is posed.
    pub fn skeleton(&self) -> &Skeleton {
        self.clips.skeleton()
    }

    /// The latest pose, relative to [`Animator::root`].
    pub fn pose(&self) -> &Pose {
        self.locomotion.pose()
    }

    /// Whether the latest frame gave a new pose, which it may not for a pawn that is distant or unseen.
    pub fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    /// Where the body is in the world.
    pub fn root(&self) -> Transform {
        let posed = self.space.to_world() * self.locomotion.root().transform();
        Transform::new(posed.translation + (self.position - self.space.world), posed.rotation)
    }

    /// The motion matcher, to see what it chose. It rests while a blend space plays.
    pub fn matcher(&self) -> &Matcher {
        &self.locomotion.matcher
    }

    /// Whether the motion is matched, and not that of a blend space.
    pub fn is_matching(&self) -> bool {
        self.locomotion.is_matching()
    }

    /// Whether a foot is held where it is.
    pub fn is_locked(&self, side: Side) -> bool {
        self.locomotion.is_locked(side)
    }

    /// What was amiss on the latest frame, such as a filter that left no pose.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// Poses the pawn for one frame.
    pub fn update(&mut self, simulation: &Simulation, frame: Frame) {
        self.director.update(simulation, frame.seconds, frame.share);
        self.position = frame.position;
        self.unposed += frame.seconds;

        self.is_fresh = self.is_due(frame);
        if let Some(pawn) = simulation.world().pawn(self.director.pawn()).filter(|_| self.is_fresh)
        {
            let seconds = std::mem::take(&mut self.unposed);
            self.pose_pawn(simulation, pawn, Frame { seconds, ..frame });
        }
    }

    /// Whether this frame is to have a pose.
    fn is_due(&mut self, frame: Frame) -> bool {
        let is_new = self.director.teleported || self.director.facing.is_none();
        match frame.detail {
            Detail::Full => true,
            Detail::Distant => {
                self.next_distant -= frame.seconds;
                let is_due = self.next_distant <= 0.0;
                if is_due {
                    self.next_distant = (self.next_distant + DISTANT_INTERVAL).max(0.0);
                }
                is_due || is_new
            }
            Detail::Unseen => {
                // The body starts afresh when it is next seen.
                self.director.teleported = true;
                false
            }
        }
    }

    fn pose_pawn(&mut self, simulation: &Simulation, pawn: &Pawn, frame: Frame) {
        let content = &**simulation.content();
        let library = &self.clips.library;
        if self.clips.body.is_some_and(|body| !library.bodies()[body].allows(pawn.actor().cell())) {
            return self.stand_at_rest(pawn, frame);
        }

        let level = simulation.world_view().collision(content);
        let now = PawnFacts::of(content, pawn);
        let is_new = self.director.teleported || self.director.facing.is_none();
        self.ride(pawn, &level, frame);

        let mut drive = self.drive(content, pawn, now.mode, simulation.world().tick());
        drive.facing = drive.facing.or(is_new.then(|| pawn.aim().yaw()));
        self.locomotion.animate(&self.clips, pawn, &now, drive, frame.seconds);
        self.director.facing = Some(self.locomotion.root().yaw);
        self.note_fallback(&now);

        let has_hands = self.clips.hands.is_some();
        let held = self
            .weapon
            .handling(&self.director, content, pawn, frame.seconds)
            .filter(|_| has_hands);
        let root = self.locomotion.root().transform();
        let aside = wrap(pawn.aim().yaw() - self.locomotion.root().yaw);

        let inputs = LayerInputs {
            clips: &self.clips,
            montages: &self.director,
            root,
            feet: self.space.feet,
            aim: Vec2::new(aside, pawn.aim().pitch()),
            is_armed: held.is_some(),
        };
        let layered = self.layers.apply(self.locomotion.pose_mut(), &inputs);
        self.fit_to_ground(pawn, &level, frame, drive.aloft);

        let scene = IkInputs {
            content,
            pawn,
            now: &now,
            level: &level,
            root,
            space: self.space,
            facing: drive.facing,
            layered,
            seconds: frame.seconds,
        };
        let handling = held.map(|(_, handling)| handling);
        let place = self.ik_state.apply(&self.clips, self.locomotion.pose_mut(), &scene, handling);

        let in_hand = held.filter(|(_, handling)| !handling.is_stowed()).zip(place);
        self.in_hand = in_hand.map(|((weapon, handling), place)| (weapon, handling.grip, place));
    }

    /// Leaves a body that is not for the pawn's cell in its rest pose.
    fn stand_at_rest(&mut self, pawn: &Pawn, frame: Frame) {
        self.warning.get_or_insert_with(|| {
            "this body is not for the pawn's cell, so it stands at rest".into()
        });
        self.space.follow(frame.position, pawn.mover().frame());
        self.locomotion = Locomotion::new(&self.clips, pawn.id());
        self.locomotion.matcher.animate(&Drive::at(self.space.feet), frame.seconds);
        self.locomotion.pose_mut().clone_from(self.clips.skeleton().rest());
        self.in_hand = None;
    }

    /// Warns if the latest search found no pose that suits the pawn.
    fn note_fallback(&mut self, now: &PawnFacts<'_>) {
        let Some(choice) = self.locomotion.matcher.choice() else { return };
        let why = || {
            format!(
                "no pose suits a pawn that is in `{}` and `{}`, so any standing one is used",
                now.mode, now.stance
            )
        };
        self.warning = choice.fell_back.then(|| self.warning.take().unwrap_or_else(why));
    }

    /// Plants the feet, and lays a body that has fallen on the ground. `is_aloft` is whether its feet are not to be held.
    fn fit_to_ground(&mut self, pawn: &Pawn, level: &impl Collision, frame: Frame, is_aloft: bool) {
        let space = self.space;
        let to_world = space.to_world();
        let ground = |place: Vec3| {
            let above = to_world.point(place + Vec3::Y * FOOT_PROBE);
            let hit = level.cast_ray(above, space.frame * Vec3::NEG_Y, 2.0 * FOOT_PROBE)?;
            let height = place.y + FOOT_PROBE - hit.distance;
            (hit.distance > 0.0).then(|| (height, space.frame.conjugate() * hit.normal))
        };

        if frame.detail == Detail::Full {
            self.locomotion.plant(&ground, frame.seconds);
        } else {
            self.locomotion.plant(&sinew_anim::Flat, frame.seconds);
        }

        let root = self.locomotion.root().transform();
        let skeleton = self.clips.skeleton();
        let turn = self.death.update(pawn.actor().is_dead(), frame.seconds, || {
            let head =
                self.director.mode_clip().and_then(|action| self.clips.last_head_place(action));
            let normal = pawn.mover().ground().map_or(pawn.mover().up(), |ground| ground.normal);

            head.map_or(0.0, |head| {
                let away = wrap(180.0 - self.director.hit_angle - sinew_core::math::yaw_of(head));
                turn_with_room(level, to_world * root, normal, head, away)
            })
        });
        if turn != 0.0 {
            skeleton.shift(self.locomotion.pose_mut(), Transform::facing(Vec3::ZERO, turn));
        }

        if is_aloft && pawn.mover().ground().is_some() {
            let under_body = |place: Vec3| {
                let (height, normal) = ground(root.point(place))?;
                Some((height - root.translation.y, root.rotation.conjugate() * normal))
            };
            ik::lie_on_ground(skeleton, self.locomotion.pose_mut(), &under_body, 1.0);
        }
    }

    /// Follows the pawn, and carries the body along with the platform that the pawn is on.
    fn ride(&mut self, pawn: &Pawn, level: &impl Collision, frame: Frame) {
        let before = self.space;
        self.space.follow(frame.position, pawn.mover().frame());
        if std::mem::take(&mut self.director.teleported) {
            self.locomotion.teleport();
        } else if let Some(Body::Moving(body)) = pawn.mover().ground().map(|ground| ground.body)
            && let Some(motion) = level.motion(body)
        {
            let share = frame.seconds / motion.seconds;
            let to_local = self.space.frame.conjugate();
            let turn = Quat::IDENTITY.lerp(to_local * motion.turn * self.space.frame, share);
            let shift = to_local * motion.carries(before.world) * share;
            self.locomotion.carry(Transform::new(before.feet + shift - turn * before.feet, turn));
        }
    }

    /// What the motion matcher is asked to follow on this frame.
    fn drive(&mut self, content: &Content, pawn: &Pawn, mode: &str, tick: Tick) -> Drive {
        let mover = pawn.mover();
        let def = pawn.movement(content);
        let to_local = self.space.frame.conjugate();

        if tick != self.last.tick {
            let is_steady = mover.velocity.distance(self.last.velocity) < STEADY_CHANGE;
            self.last = VelocitySample { tick, velocity: mover.velocity, is_steady };
        }

        let nominal = mover.wish * def.speed_in(mover.stance(), mover.is_sprinting());
        // Mud, a buff or a wall may make the speed differ from the wish. A steady speed shows by how much.
        let steady = self.last.is_steady && mover.ground().is_some();
        if steady && mover.wall().is_none() && mover.velocity.dot(nominal) > 0.1 {
            self.speed_scale = mover.velocity.length() / nominal.length();
        }

        let mut drive = Drive::at(self.space.feet);
        drive.velocity = to_local * mover.velocity;
        let wish = if steady || mover.ruling_force().is_some() {
            mover.velocity
        } else {
            nominal * self.speed_scale
        };
        drive.wish = to_local * wish;

        let aims = (self.strafes || self.director.is_aiming()) && def.plane_lock.is_none();
        drive.facing =
            mover.facing.map(|way| yaw_for(pawn, way)).or(aims.then(|| pawn.aim().yaw()));
        drive.steering = def.steering();

        let moves_whole_body = |playing: &sinew_anim::Playing| {
            playing.weight > WHOLE_BODY_WEIGHT
                && self.clips.library.action_clips()[playing.action].layer == ClipLayer::Body
        };

        let seated = PawnIk::seat(mode).is_some();
        drive.aloft = mover.ground().is_none()
            || seated
            || self.director.actions.playing().iter().any(moves_whole_body);
        if seated {
            drive.velocity = Vec3::ZERO;
            drive.wish = Vec3::ZERO;
        }

        drive
    }
}
