//! One character's motion matching.

mod searching;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::{Key, Vec3};

use super::foot_locks::{FootLockInputs, FootLocks};
use super::inertializer::Inertializer;
use super::trajectory::History;
use crate::transform::{closing, level, wrap, yaw_of};
use crate::{Clip, Database, Drive, Pose, Root, Side, Terrain, Transform};

/// A clip that does not loop is left with this many seconds to go.
const LEAVING: f32 = 0.1;
/// A pawn that is this many metres from where it was heading has been teleported.
const TELEPORT: f32 = 1.0;

/// How a [`Matcher`] behaves.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchSettings {
    /// The seconds from one search to the next; 0.1 by default.
    pub interval: f32,
    /// The fraction by which another pose must cost less than going on; 0.2 by default.
    pub continue_bias: f32,
    /// The amount by which another pose must cost less, on top of that; 0.03 by default.
    pub continue_margin: f32,
    /// The seconds in which a transition fades by about half; 0.1 by default.
    pub blend: f32,
    /// The least and the most that a clip's pace is scaled to the pawn's; 0.75 and 1.4 by default.
    pub pace: [f32; 2],
    /// Whether feet are held where they are put down; true by default.
    pub lock_feet: bool,
    /// The degrees that a pawn leans for each m/s² of acceleration, on top of its clips; 0.25 by default.
    pub lean: f32,
}

impl Default for MatchSettings {
    fn default() -> Self {
        Self {
            interval: 0.1,
            continue_bias: 0.2,
            continue_margin: 0.03,
            blend: 0.1,
            pace: [0.75, 1.4],
            lock_feet: true,
            lean: 0.25,
        }
    }
}

/// What a search decided.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// Whether the search went to another pose.
    pub jumped: bool,
    /// The cost of the pose that plays now.
    pub cost: f32,
    /// Whether no pose passed the filter. The search then takes any standing pose, and failing that any at all.
    pub fell_back: bool,
}

/// Animates one body to follow a pawn. The body stays at the pawn's place, and turns as its clips do.
///
/// ```
/// use sinew_anim::{Database, Drive, Flat, Matcher};
/// use sinew_core::Vec3;
///
/// let mut matcher = Matcher::new(Database::built_in(), Default::default(), 1);
/// let mut pawn = Drive::at(Vec3::ZERO);
/// pawn.wish = Vec3::X * 1.5;
/// for _ in 0..180 {
///     pawn.advance(1.0 / 60.0);
///     matcher.update(&pawn, &Flat, 1.0 / 60.0);
/// }
/// // It walks, and has turned right.
/// assert!((matcher.playing().0.speed() - 1.5).abs() < 0.5 && (matcher.root().yaw + 90.0).abs() < 10.0);
/// ```
#[derive(Clone, Debug)]
pub struct Matcher {
    /// How the matcher behaves.
    pub settings: MatchSettings,
    database: Arc<Database>,
    /// The database that the next search goes to.
    next: Option<Arc<Database>>,
    clip: usize,
    time: f32,
    pace: f32,
    /// The rows that the latest transitions went to.
    entered: [Option<usize>; 4],
    /// The seconds that the pawn has been at rest and facing as it should.
    rested: f32,
    /// The seconds for which the clip is known to stay calm.
    calm_for: f32,
    root: Root,
    /// The clip's own step on the latest frame.
    step: Root,
    /// What is left of corrections.
    error: Vec3,
    /// The seconds until the next search, or `None` before the first frame.
    wait: Option<f32>,
    /// The matcher's place in the round of searches, from 0 to 1.
    stagger: f32,
    /// Whether a step has been looked for, for the foot that needs one.
    stepped: bool,
    drive: Drive,
    history: History,
    inertializer: Inertializer,
    foot_locks: FootLocks,
    query: Vec<f32>,
    choice: Option<Choice>,
    pose: Pose,
}

impl Matcher {
    /// A matcher that starts wherever its first [`Drive`] says. Those with different seeds search on different frames.
    pub fn new(database: Arc<Database>, settings: MatchSettings, seed: u64) -> Self {
        Self {
            clip: database.locate(0).0,
            inertializer: Inertializer::new(database.skeleton().len()),
            query: vec![0.0; database.schema().width()],
            pose: database.skeleton().rest().clone(),
            stagger: Key::seed(seed).rng().unit(),
            next: None,
            time: 0.0,
            pace: 1.0,
            wait: None,
            entered: [None; 4],
            rested: 0.0,
            calm_for: 0.0,
            stepped: false,
            choice: None,
            settings,
            database,
            root: Root::default(),
            step: Root::default(),
            error: Vec3::ZERO,
            drive: Drive::default(),
            history: History::default(),
            foot_locks: FootLocks::default(),
        }
    }

    /// The database that is played from.
    pub fn database(&self) -> &Arc<Database> {
        &self.database
    }

    /// Goes to another database by a transition, on the next frame. Returns false if that has another number of joints.
    pub fn switch_to(&mut self, database: &Arc<Database>) -> bool {
        let fits = database.skeleton().len() == self.pose.len();
        self.next = (fits && !Arc::ptr_eq(database, &self.database)).then(|| database.clone());
        fits
    }

    /// The clip that is playing, and the time in it.
    pub fn playing(&self) -> (&Clip, f32) {
        (&self.database.clips[self.clip], self.time)
    }

    /// Where the body is in the world. Its pose is relative to this.
    pub fn root(&self) -> Root {
        self.root
    }

    /// The step that the matcher's clips took on the latest frame, for a game whose animation moves its characters.
    pub fn root_motion(&self) -> Root {
        self.step
    }

    /// The matcher's pose.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The matcher's pose, for layers that go on between [`Matcher::animate`] and [`Matcher::plant`].
    pub fn pose_mut(&mut self) -> &mut Pose {
        &mut self.pose
    }

    /// What the search on the latest frame decided, if there was one.
    pub fn choice(&self) -> Option<Choice> {
        self.choice
    }

    /// The features that the matcher last searched for.
    pub fn query(&self) -> &[f32] {
        &self.query
    }

    /// Whether a foot is held where it is.
    pub fn is_locked(&self, side: Side) -> bool {
        self.foot_locks.is_held(side as usize)
    }

    /// How much each group of features adds to the cost of the pose that plays, against the latest query.
    pub fn costs(&self) -> [f32; 7] {
        let row = self.database.index().row(self.row());
        self.database
            .schema()
            .groups()
            .map(|columns| columns.map(|at| (row[at] - self.query[at]).powi(2)).sum())
    }

    /// The pawn's path at each time of the schema, in the world: as it was, and as it is expected to be.
    pub fn trajectory(&self) -> impl Iterator<Item = Root> {
        let times = &self.database.schema().trajectory;
        let (past, future) = times.split_at(times.partition_point(|time| *time < 0.0));
        let ahead = self
            .drive
            .predict(self.root.yaw, future)
            .map(|step| Root::new(self.drive.position + step.at, step.yaw));

        past.iter().map(|time| self.history.at(-time)).chain(ahead)
    }

    /// Says that the ground has moved, so that the body, its held feet and its past go with it.
    pub fn carry(&mut self, by: Transform) {
        let yaw = yaw_of(by.rotation * Vec3::NEG_Z);
        self.root = Root::new(by.point(self.root.at), self.root.yaw + yaw);
        self.drive.position = by.point(self.drive.position);
        self.history.carry(by, yaw);
        self.foot_locks.carry(by);
    }

    /// Says that the pawn has been moved a little by a correction. That is left out of its past, and the body glides
    /// after it with its feet held.
    pub fn correct(&mut self, by: Vec3) {
        self.history.carry(Transform::facing(by, 0.0), 0.0);
        self.drive.position += by;
        self.error -= by;
    }

    /// Says that the pawn has been put elsewhere. Its past and its locks start afresh. A jump of over a metre is
    /// taken for this without being told.
    pub fn teleport(&mut self) {
        self.wait = None;
    }

    /// One frame: [`Matcher::animate`], and then [`Matcher::plant`].
    pub fn update(&mut self, drive: &Drive, ground: &(impl Terrain + ?Sized), seconds: f32) {
        self.animate(drive, seconds);
        self.plant(ground, seconds);
    }

    /// Searches if that is due, and plays on. A frame counts as a quarter of a second at most, and a drive that is not
    /// finite as the one before.
    pub fn animate(&mut self, drive: &Drive, seconds: f32) {
        let seconds = frame_length(seconds);
        let drive = if drive.is_sound() { *drive } else { self.drive };
        let before = std::mem::replace(&mut self.drive, drive);

        let jumped = drive.position.distance(before.position)
            > TELEPORT + (drive.velocity.length() + before.velocity.length()) * seconds;

        let faces = drive.facing.is_none_or(|goal| wrap(goal - self.root.yaw).abs() < 30.0);
        let rests = faces && drive.wish == Vec3::ZERO && level(drive.velocity).length() < 0.01;
        self.rested = if rests { self.rested + seconds.max(1e-6) } else { 0.0 };
        self.calm_for -= seconds;

        let wait = self.wait.filter(|_| !jumped).unwrap_or_else(|| self.start());
        let ending = !self.playing().0.looping
            && self.time + seconds * self.pace + LEAVING > self.playing().0.seconds();
        let forced = ending
            || self.foot_locks.needs_step().is_some()
                && !std::mem::replace(&mut self.stepped, true)
            || self.next.is_some()
            || drive.filter != before.filter;

        self.choice = (forced || wait <= seconds).then(|| self.search(ending, true));
        self.stepped &= self.foot_locks.needs_step().is_some();

        self.wait = Some(if wait <= seconds {
            (wait - seconds + self.settings.interval).max(0.0)
        } else {
            wait - seconds
        });
        self.play(seconds);
    }

    /// Holds the feet that the clip has down, and fits the legs to the ground.
    pub fn plant(&mut self, ground: &(impl Terrain + ?Sized), seconds: f32) {
        let holding = self.settings.lock_feet && !self.drive.aloft;
        let (clip, time) = self.playing();

        let footing = FootLockInputs {
            root: self.root.transform(),
            down: Side::BOTH.map(|side| holding && clip.is_planted(side, time)),
            at_rest: self.drive.velocity == Vec3::ZERO && self.step.at.length() <= 0.15 * seconds,
            ground: (!self.drive.aloft).then_some(ground),
            seconds: frame_length(seconds),
        };

        self.foot_locks.apply(
            self.database.skeleton(),
            self.database.rig(),
            &mut self.pose,
            &footing,
        );
    }

    /// Forgets the past, and returns the seconds until the next search.
    fn start(&mut self) -> f32 {
        let is_new = self.query.iter().all(|value| *value == 0.0);
        self.root = Root::new(self.drive.position, self.drive.goal().unwrap_or(self.root.yaw));
        self.error = Vec3::ZERO;
        self.history.reset(self.root, level(self.drive.velocity));
        self.foot_locks = FootLocks::default();
        if is_new {
            self.search(true, false);
            self.inertializer.clear();
        }

        self.settings.interval * self.stagger
    }

    /// Advances the clip, and turns the body toward where the pawn goes.
    fn play(&mut self, seconds: f32) {
        let clip = &self.database.clips[self.clip];
        let velocity = level(self.drive.velocity);
        let later = self.time + seconds * self.pace;
        self.step = clip.root_motion(self.time, later);
        self.time = clip.within(later);
        clip.sample(self.time, &mut self.pose);
        self.inertializer.apply(&mut self.pose, self.settings.blend.max(1e-3), seconds);

        // While both move, the clip is hurried and turned to go as the pawn does, which leaves little for the locks.
        let clip_velocity = self.step.at / (seconds * self.pace).max(1e-6);
        let moving = ((clip_velocity.length().min(velocity.length()) - 0.3) / 0.5).clamp(0.0, 1.0);
        let [slowest, fastest] = self.settings.pace;
        let pace = ((velocity.length() + 0.3) / (clip_velocity.length() + 0.3))
            .max(slowest)
            .min(fastest)
            .clamp(0.1, 4.0);

        self.pace += (pace - self.pace) * closing(0.08, seconds);

        let mut yaw = self.root.yaw + self.step.yaw;
        // A body that is far from facing as it should is turned toward that, or it might back away for ever.
        let off = self.drive.goal().map_or(0.0, |goal| wrap(goal - yaw));

        if moving > 0.0 {
            yaw += wrap(yaw_of(velocity) - yaw_of(clip_velocity) - yaw).clamp(-45.0, 45.0)
                * moving
                * closing(0.12, seconds);
        }

        let slack = if self.drive.facing.is_some() { 25.0 - 15.0 * moving } else { 50.0 };
        yaw += (off - off.clamp(-slack, slack)).clamp(-60.0, 60.0)
            * closing(0.25 - 0.17 * moving, seconds);

        self.error *= 1.0 - closing(0.1, seconds);
        self.root = Root::new(self.drive.position + self.error, wrap(yaw));
        self.history.note(Root::new(self.drive.position, self.root.yaw), seconds);
    }
}

/// A frame's seconds, held from 0 to a quarter.
pub(crate) fn frame_length(seconds: f32) -> f32 {
    if seconds > 0.0 { seconds.min(0.25) } else { 0.0 }
}
