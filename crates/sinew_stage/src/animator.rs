//! A pawn's whole pose.

use std::sync::Arc;

use sinew_anim::{ClipLayer, Database, Drive, Matcher, Pose, Skeleton, Transform, Warp};
use sinew_core::collision::{Body, Collision};
use sinew_core::{PawnId, Quat, Tick, Vec3};
use sinew_sim::{Content, Pawn, Simulation};

use crate::pawn_facts::{PawnFacts, yaw_for};
use crate::pawn_ik::{IkInputs, PawnIk};
use crate::space::AnimationSpace;
use crate::{ClipSet, MontagePlayer};

/// How far above and below a pawn's feet the ground under one foot is looked for, in metres.
const FOOT_PROBE: f32 = 0.5;

/// A velocity that changes by less than this on a tick is steady, in metres a second.
const STEADY_CHANGE: f32 = 0.03;

/// Above this weight, a clip of the whole body stops the feet from being planted.
const WHOLE_BODY_WEIGHT: f32 = 0.3;

/// The inputs of one animation update.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Where the pawn's feet are drawn.
    pub position: Vec3,
    /// The seconds since the frame before.
    pub seconds: f32,
    /// How far the picture is from the tick before the latest to the latest, from 0 to 1.
    pub share: f32,
}

impl Frame {
    /// A frame with these inputs.
    pub fn new(position: Vec3, seconds: f32, share: f32) -> Self {
        Self { position, seconds, share }
    }
}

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
    clips: Arc<ClipSet>,
    matcher: Matcher,
    space: AnimationSpace,
    last: VelocitySample,
    /// The fraction of its nominal speed that the pawn has been seen to settle at.
    speed_scale: f32,
    /// From the matched body to the body that crosses an edge.
    ledge_offset: Transform,
    ik_state: PawnIk,
    scratch: Pose,
    warning: Option<String>,
}

impl Animator {
    /// An animator for `pawn`, which uses `clips`.
    pub fn new(clips: Arc<ClipSet>, pawn: PawnId) -> Self {
        let director = MontagePlayer::new(clips.library.clone(), pawn);
        let matcher = Matcher::new(clips.fallback.clone(), Default::default(), pawn.0.into());

        Self {
            director,
            strafes: false,
            clips,
            matcher,
            space: AnimationSpace::default(),
            last: VelocitySample::default(),
            speed_scale: 1.0,
            ledge_offset: Transform::default(),
            ik_state: PawnIk::default(),
            scratch: Pose::default(),
            warning: None,
        }
    }

    /// The skeleton that is posed.
    pub fn skeleton(&self) -> &Skeleton {
        self.clips.skeleton()
    }

    /// The latest pose, relative to [`Animator::root`].
    pub fn pose(&self) -> &Pose {
        self.matcher.pose()
    }

    /// Where the body is in the world.
    pub fn root(&self) -> Transform {
        self.space.to_world() * self.matcher.root().transform()
    }

    /// The motion matcher, to see what it chose.
    pub fn matcher(&self) -> &Matcher {
        &self.matcher
    }

    /// What was amiss on the latest frame, such as a filter that left no pose.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// Poses the pawn for one frame.
    pub fn update(&mut self, simulation: &Simulation, frame: Frame) {
        self.director.update(simulation, frame.seconds, frame.share);
        let content = &**simulation.content();
        let Some(pawn) = simulation.world().pawn(self.director.pawn()) else { return };

        let library = &self.clips.library;
        if self.clips.body.is_some_and(|body| !library.bodies()[body].allows(pawn.actor().cell())) {
            self.warning.get_or_insert_with(|| {
                "this body is not for the pawn's cell, so it stands at rest".into()
            });
            self.space.follow(frame.position, pawn.mover().frame());
            self.matcher.animate(&Drive::at(self.space.feet), frame.seconds);
            self.matcher.pose_mut().clone_from(self.clips.skeleton().rest());
            return;
        }

        let level = simulation.world_view().collision(content);
        let now = PawnFacts::of(content, pawn);
        let is_new = self.director.teleported || self.director.facing.is_none();
        self.ride(pawn, &level, frame);

        let mut drive = self.drive(content, pawn, now.mode, simulation.world().tick());
        drive.facing = drive.facing.or(is_new.then(|| pawn.aim().yaw()));
        drive.filter = self.choose_poses(pawn, &now);
        self.matcher.animate(&drive, frame.seconds);
        self.director.facing = Some(self.matcher.root().yaw);

        if let Some(choice) = self.matcher.choice() {
            let why = || {
                format!(
                    "no pose suits a pawn that is in `{}` and `{}`, so any standing one is used",
                    now.mode, now.stance
                )
            };

            self.warning = choice.fell_back.then(|| self.warning.take().unwrap_or_else(why));
        }

        let ledge = self.layer_actions();
        let root = self.matcher.root().transform();
        let space = self.space;
        let to_world = self.space.to_world();

        let scene = IkInputs {
            content,
            pawn,
            now: &now,
            level: &level,
            root,
            space,
            facing: drive.facing,
            ledge,
            seconds: frame.seconds,
        };

        let ground = |place: Vec3| {
            let hit = level.cast_ray(
                to_world.point(place + Vec3::Y * FOOT_PROBE),
                space.frame * Vec3::NEG_Y,
                2.0 * FOOT_PROBE,
            )?;

            (hit.distance > 0.0).then(|| {
                (place.y + FOOT_PROBE - hit.distance, space.frame.conjugate() * hit.normal)
            })
        };

        self.matcher.plant(&ground, frame.seconds);

        self.ik_state.apply(
            self.clips.skeleton(),
            self.matcher.pose_mut(),
            &scene,
            self.director.holds_weapon(),
        );
    }

    /// Follows the pawn, and carries the body along with the platform that the pawn is on.
    fn ride(&mut self, pawn: &Pawn, level: &impl Collision, frame: Frame) {
        let before = self.space;
        self.space.follow(frame.position, pawn.mover().frame());
        if std::mem::take(&mut self.director.teleported) {
            self.matcher.teleport();
        } else if let Some(Body::Moving(body)) = pawn.mover().ground().map(|ground| ground.body)
            && let Some(motion) = level.motion(body)
        {
            let share = frame.seconds / motion.seconds;
            let to_local = self.space.frame.conjugate();
            let turn = Quat::IDENTITY.lerp(to_local * motion.turn * self.space.frame, share);
            let shift = to_local * motion.carries(before.world) * share;
            self.matcher.carry(Transform::new(before.feet + shift - turn * before.feet, turn));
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

    /// Switches to the database that suits the pawn, and returns the filter for its poses.
    fn choose_poses(&mut self, pawn: &Pawn, now: &PawnFacts<'_>) -> sinew_anim::Filter {
        let library = &self.clips.library;
        let tags = pawn.actor().tags();
        let id =
            library.database_for(pawn.actor().cell(), &[now.mode, now.pace.name()], tags.iter());
        let database: &Arc<Database> =
            id.map_or(&self.clips.fallback, |id| &self.clips.databases[id]);

        let def = id.map(|id| &library.databases()[id]);
        self.matcher.switch_to(database);
        self.matcher.settings = def.map_or_else(Default::default, |def| def.matching);

        let tagged = |held: bool| {
            let pose_tags = def.into_iter().flat_map(|def| &def.tagged);
            pose_tags.filter(move |(_, tag)| tags.has(**tag) == held).map(|(name, _)| name.as_str())
        };

        let given = def.and_then(|def| def.never.as_ref());
        let never =
            given.into_iter().flatten().map(String::as_str).chain(given.is_none().then_some("air"));

        // Lying down is shown by a clip of the chooser `movement`.
        let stance = if now.stance == "stand" { "stand" } else { "crouch" };
        database.filter(tagged(true).chain([stance]), tagged(false).chain(never))
    }

    /// Blends the action clips in, and returns any edge that the hands are on, with how firmly.
    fn layer_actions(&mut self) -> Option<(Transform, f32)> {
        let skeleton = self.clips.skeleton();
        let to_local = self.matcher.root().transform().inverse();
        let mut edge = None;
        let defs = self.clips.library.action_clips();

        // What moves the whole body goes under what moves a part, and what is added goes last.
        let order = [ClipLayer::Body, ClipLayer::Arms, ClipLayer::UpperBody, ClipLayer::Additive];
        let playing = order.into_iter().flat_map(|layer| {
            self.director
                .actions
                .playing()
                .iter()
                .filter(move |playing| defs[playing.action].layer == layer)
        });

        for playing in playing {
            let Some(source) = &self.clips.actions[playing.action] else { continue };
            let def = &defs[playing.action];
            let clip = source.clip();
            clip.sample(playing.time, &mut self.scratch);

            if let Some(ledge) = def.ledge {
                if let Some(crossing_progress) =
                    self.director.crossing_progress.filter(|_| !playing.is_fading())
                {
                    let start = to_local * crossing_progress.start(self.space.feet);
                    let [lip, end] = crossing_progress.marks();
                    let warp = Warp::new(clip, skeleton, ledge.scaled(source.scale), lip, end);
                    self.ledge_offset = start * warp.root(clip, playing.time);
                    edge = Some((
                        start * Transform::facing(lip, 0.0),
                        warp.grip(playing.time) * playing.weight,
                    ));
                }

                skeleton.shift(&mut self.scratch, self.ledge_offset);
            }

            match def.layer {
                ClipLayer::Additive => {
                    self.matcher.pose_mut().add(&self.scratch, &source.base, playing.weight, None)
                }
                layer => self.matcher.pose_mut().blend(
                    &self.scratch,
                    playing.weight,
                    self.clips.mask(layer),
                ),
            }
        }

        edge
    }
}
