//! A pawn's whole pose.

use std::sync::Arc;

use sinew_anim::{ClipLayer, Database, Drive, Matcher, Pose, Skeleton, Transform, Warp};
use sinew_core::collision::{Body, Collision};
use sinew_core::{PawnId, Quat, Tick, Vec3};
use sinew_sim::{Content, Pawn, Simulation};

use crate::situation::{Situation, yaw_for};
use crate::touches::{Scene, Touches};
use crate::{ClipSet, MontagePlayer};

/// How far above and below a pawn's feet the ground under one foot is looked for, in metres.
const PROBE: f32 = 0.5;

/// One frame of the picture.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// Where the pawn's feet are drawn.
    pub position: Vec3,
    /// Since the frame before.
    pub seconds: f32,
    /// How far the picture is from the tick before the latest to the latest.
    pub share: f32,
}

impl Frame {
    /// From its parts.
    pub fn new(position: Vec3, seconds: f32, share: f32) -> Self {
        Self { position, seconds, share }
    }
}

/// The space that the body is animated in. It has Y up whatever the pawn's gravity, and moves as the pawn does.
#[derive(Clone, Copy, Default)]
pub(crate) struct Space {
    /// The pawn's feet: here, and in the world.
    pub own: Vec3,
    pub world: Vec3,
    pub frame: Quat,
}

impl Space {
    fn follow(&mut self, world: Vec3, frame: Quat) {
        let own = if frame == Quat::IDENTITY && self.own == self.world {
            world
        } else {
            self.own + frame.conjugate() * (world - self.world)
        };

        *self = Self { own, world, frame };
    }

    pub(crate) fn to_world(self) -> Transform {
        Transform::new(self.world - self.frame * self.own, self.frame)
    }
}

/// Animates one pawn.
pub struct Animator {
    /// Its action clips. Let this hear each tick's events.
    pub director: MontagePlayer,
    /// Whether it always faces its aim. By default it does with a weapon up or in an ability's clip, and else faces
    /// where it goes.
    pub strafes: bool,
    clips: Arc<ClipSet>,
    matcher: Matcher,
    space: Space,
    /// The pawn's velocity on a tick, and whether it was the same on the one before.
    last: (Tick, Vec3, bool),
    /// The share of its nominal speed that it has been seen to settle at.
    haste: f32,
    /// From the matched body to the one that crosses an edge.
    astride: Transform,
    touches: Touches,
    scratch: Pose,
    warning: Option<String>,
}

impl Animator {
    /// For one pawn.
    pub fn new(clips: Arc<ClipSet>, pawn: PawnId) -> Self {
        let (space, last, astride, touches, scratch, warning) = Default::default();
        let director = MontagePlayer::new(clips.repertoire.clone(), pawn);
        let matcher = Matcher::new(clips.fallback.clone(), Default::default(), pawn.0.into());

        Self {
            director,
            strafes: false,
            clips,
            matcher,
            space,
            last,
            haste: 1.0,
            astride,
            touches,
            scratch,
            warning,
        }
    }

    /// Its skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        self.clips.skeleton()
    }

    /// Its pose, relative to [`Animator::root`].
    pub fn pose(&self) -> &Pose {
        self.matcher.pose()
    }

    /// Where its body is in the world.
    pub fn root(&self) -> Transform {
        self.space.to_world() * self.matcher.root().transform()
    }

    /// Its motion matching, to see what that chose.
    pub fn matcher(&self) -> &Matcher {
        &self.matcher
    }

    /// What was amiss on the latest frame, such as a filter that left no pose.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// Poses it for one frame.
    pub fn update(&mut self, simulation: &Simulation, frame: Frame) {
        self.director.update(simulation, frame.seconds, frame.share);
        let content = &**simulation.content();
        let Some(pawn) = simulation.world().pawn(self.director.pawn()) else { return };

        if self
            .clips
            .body
            .is_some_and(|body| !self.clips.repertoire.bodies()[body].allows(pawn.actor().cell()))
        {
            self.warning.get_or_insert_with(|| {
                "this body is not for the pawn's cell, so it stands at rest".into()
            });
            self.space.follow(frame.position, pawn.mover().frame());
            self.matcher.animate(&Drive::at(self.space.own), frame.seconds);
            return self.matcher.pose_mut().clone_from(self.clips.skeleton().rest());
        }

        let level = simulation.world_view().collision(content);
        let now = Situation::of(content, pawn);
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

        let scene = Scene {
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
                to_world.point(place + Vec3::Y * PROBE),
                space.frame * Vec3::NEG_Y,
                2.0 * PROBE,
            )?;

            (hit.distance > 0.0)
                .then(|| (place.y + PROBE - hit.distance, space.frame.conjugate() * hit.normal))
        };

        self.matcher.plant(&ground, frame.seconds);
        self.touches.apply(
            self.clips.skeleton(),
            self.matcher.pose_mut(),
            &scene,
            self.director.holds_weapon(),
        );
    }

    /// Follows the pawn, and takes the body along with the platform that it is on.
    fn ride(&mut self, pawn: &Pawn, level: &impl Collision, frame: Frame) {
        let before = self.space;
        self.space.follow(frame.position, pawn.mover().frame());
        if std::mem::take(&mut self.director.teleported) {
            self.matcher.teleport();
        } else if let Some(Body::Moving(body)) = pawn.mover().ground().map(|ground| ground.body)
            && let Some(motion) = level.motion(body)
        {
            let share = frame.seconds / motion.seconds;
            let home = self.space.frame.conjugate();
            let turn = Quat::IDENTITY.lerp(home * motion.turn * self.space.frame, share);
            let shift = home * motion.carries(before.world) * share;
            self.matcher.carry(Transform::new(before.own + shift - turn * before.own, turn));
        }
    }

    fn drive(&mut self, content: &Content, pawn: &Pawn, mode: &str, tick: Tick) -> Drive {
        let mover = pawn.mover();
        let def = pawn.movement(content);
        let home = self.space.frame.conjugate();
        if tick != self.last.0 {
            self.last = (tick, mover.velocity, mover.velocity.distance(self.last.1) < 0.03);
        }

        let nominal = mover.wish * def.speed_in(mover.stance(), mover.is_sprinting());
        // Mud, a buff or a wall may stand between the wish and the speed. Once that is steady, it tells the truth.
        let steady = self.last.2 && mover.ground().is_some();
        if steady && mover.wall().is_none() && mover.velocity.dot(nominal) > 0.1 {
            self.haste = mover.velocity.length() / nominal.length();
        }

        let mut drive = Drive::at(self.space.own);
        drive.velocity = home * mover.velocity;
        drive.wish = home
            * if steady || mover.ruling_force().is_some() {
                mover.velocity
            } else {
                nominal * self.haste
            };

        let aims = (self.strafes || self.director.is_aiming()) && def.plane_lock.is_none();
        drive.facing =
            mover.facing.map(|way| yaw_for(pawn, way)).or(aims.then(|| pawn.aim().yaw()));
        drive.steering = def.steering();

        let takes_all = |own: &sinew_anim::Playing| {
            own.weight > 0.3
                && self.clips.repertoire.action_clips()[own.action].layer == ClipLayer::Body
        };

        let seated = Touches::seat(mode).is_some();
        drive.aloft = mover.ground().is_none()
            || seated
            || self.director.actions.playing().iter().any(takes_all);
        if seated {
            drive.velocity = Vec3::ZERO;
            drive.wish = Vec3::ZERO;
        }

        drive
    }

    /// Goes to the database that suits the pawn, and returns the filter for it.
    fn choose_poses(&mut self, pawn: &Pawn, now: &Situation<'_>) -> sinew_anim::Filter {
        let repertoire = &self.clips.repertoire;
        let tags = pawn.actor().tags();
        let id =
            repertoire.database_for(pawn.actor().cell(), &[now.mode, now.pace.name()], tags.iter());
        let database: &Arc<Database> =
            id.map_or(&self.clips.fallback, |id| &self.clips.databases[id]);
        let def = id.map(|id| &repertoire.databases()[id]);
        self.matcher.switch_to(database);
        self.matcher.settings = def.map_or_else(Default::default, |def| def.matching);

        let tagged = |held: bool| {
            def.into_iter()
                .flat_map(|def| &def.tagged)
                .filter(move |own| tags.has(*own.1) == held)
                .map(|own| own.0.as_str())
        };

        let given = def.and_then(|def| def.never.as_ref());
        let never =
            given.into_iter().flatten().map(String::as_str).chain(given.is_none().then_some("air"));

        // Lying down is the chooser `movement`'s to show.
        let stance = if now.stance == "stand" { "stand" } else { "crouch" };
        database.filter(tagged(true).chain([stance]), tagged(false).chain(never))
    }

    /// Blends the action clips in, and returns any edge that the hands are on, with how firmly.
    fn layer_actions(&mut self) -> Option<(Transform, f32)> {
        let skeleton = self.clips.skeleton();
        let home = self.matcher.root().transform().inverse();
        let mut edge = None;
        let defs = self.clips.repertoire.action_clips();

        // What moves the whole body goes under what moves a part, and what is added goes last.
        let order = [ClipLayer::Body, ClipLayer::Arms, ClipLayer::UpperBody, ClipLayer::Additive];
        let playing = order.into_iter().flat_map(|layer| {
            self.director
                .actions
                .playing()
                .iter()
                .filter(move |own| defs[own.action].layer == layer)
        });

        for (own, source) in
            playing.filter_map(|own| Some((own, self.clips.actions[own.action].as_ref()?)))
        {
            let def = &defs[own.action];
            let clip = source.clip();
            clip.sample(own.time, &mut self.scratch);

            if let Some(ledge) = def.ledge {
                if let Some(passage) = self.director.passage.filter(|_| !own.is_fading()) {
                    let start = home * passage.start(self.space.own);
                    let [lip, end] = passage.marks();
                    let warp = Warp::new(clip, skeleton, ledge.scaled(source.scale), lip, end);
                    self.astride = start * warp.root(clip, own.time);
                    edge = Some((
                        start * Transform::facing(lip, 0.0),
                        warp.grip(own.time) * own.weight,
                    ));
                }

                skeleton.shift(&mut self.scratch, self.astride);
            }

            match def.layer {
                ClipLayer::Additive => {
                    self.matcher.pose_mut().add(&self.scratch, &source.base, own.weight, None)
                }
                layer => {
                    self.matcher.pose_mut().blend(&self.scratch, own.weight, self.clips.mask(layer))
                }
            }
        }

        edge
    }
}
