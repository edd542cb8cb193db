//! One character's playing of a blend space.

use std::sync::Arc;

use sinew_core::Vec3;

use super::warp::LegWarp;
use super::{BlendSettings, BlendSpace, Cycle, Direction};
use crate::matching::{FootLockInputs, FootLocks, frame_length};
use crate::transform::{closing, ease, level, turn, wrap, yaw_of};
use crate::{Drive, Pose, Root, Side, Terrain, Transform};

/// The speed at which the idle has been blended out, in metres a second.
const UNDER_WAY: f32 = 0.4;
/// The degrees by which another direction must be nearer to take over.
const HYSTERESIS: f32 = 25.0;
/// The seconds in which one direction gives way to another.
const DIRECTION_BLEND: f32 = 0.2;
/// The seconds and the height, in leg lengths, of a step that is taken in place.
const STEP_SECONDS: f32 = 0.24;
const STEP_HEIGHT: f32 = 0.09;
/// The count of strides starts again here, which any usual number of strides in a clip divides.
const STRIDE_LAP: f32 = 120.0;
/// A pawn that has moved this many metres more than its speed explains has been teleported.
const TELEPORT: f32 = 1.0;

/// Animates one body from a [`BlendSpace`]. It takes the same [`Drive`] as a [`Matcher`](crate::Matcher).
///
/// The clips of the direction nearest to the pawn's are blended by speed, with their feet in step. Their stride is then
/// turned and scaled to the pawn's own velocity. A body that stands turns in place, by steps.
///
/// ```
/// use sinew_anim::{BlendSpace, BlendSpacePlayer, Database, Drive, Flat};
/// use sinew_core::Vec3;
///
/// let database = Database::built_in();
/// let clips = ["stand idle", "stand 1.5 m/s at 0"].map(|name| (database.clip(name).unwrap().clone(), None));
/// let space = BlendSpace::new(database.skeleton(), clips)?;
/// let mut player = BlendSpacePlayer::new(space.into(), Default::default());
///
/// // One forward walk serves for a step to the right.
/// let mut pawn = Drive::at(Vec3::ZERO);
/// pawn.facing = Some(0.0);
/// pawn.wish = Vec3::X * 1.2;
/// for _ in 0..120 {
///     pawn.advance(1.0 / 60.0);
///     player.animate(&pawn, 1.0 / 60.0);
///     player.plant(&Flat, 1.0 / 60.0);
/// }
/// assert_eq!(player.root().yaw, 0.0);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug)]
pub struct BlendSpacePlayer {
    /// How the player behaves.
    pub settings: BlendSettings,
    space: Arc<BlendSpace>,
    /// The latest drive, or `None` before the first frame.
    drive: Option<Drive>,
    root: Root,
    /// The strides that have been taken.
    strides: f32,
    idle_time: f32,
    /// The weight of the moving clips against the idle.
    moving: f32,
    /// The direction that plays, and the one that it takes over from with that one's weight.
    direction: usize,
    leaving: (usize, f32),
    /// The degrees to the left of its facing at which the body goes.
    heading: f32,
    is_turning: bool,
    /// The foot that last stepped in place, and the seconds since it was lifted.
    step: (usize, f32),
    down: [bool; 2],
    foot_locks: FootLocks,
    pose: Pose,
    /// Poses that are blended into `pose`.
    scratch: [Pose; 2],
}

/// The two cycles of a direction that a speed lies between, and the weight of the second.
fn cycles_at(direction: &Direction, speed: f32) -> ([&Cycle; 2], f32) {
    let cycles = &direction.cycles;
    let above = cycles.partition_point(|cycle| cycle.speed < speed);
    let slower = &cycles[above.saturating_sub(1)];
    let faster = &cycles[above.min(cycles.len() - 1)];
    let share = (speed - slower.speed) / (faster.speed - slower.speed).max(1e-3);
    ([slower, faster], share.clamp(0.0, 1.0))
}

impl BlendSpacePlayer {
    /// A player that starts wherever its first [`Drive`] says.
    pub fn new(space: Arc<BlendSpace>, settings: BlendSettings) -> Self {
        Self {
            settings,
            drive: None,
            root: Root::default(),
            strides: 0.0,
            idle_time: 0.0,
            moving: 0.0,
            direction: 0,
            leaving: (0, 0.0),
            heading: 0.0,
            is_turning: false,
            step: (0, STEP_SECONDS),
            down: [true; 2],
            foot_locks: FootLocks::default(),
            pose: space.skeleton.rest().clone(),
            scratch: Default::default(),
            space,
        }
    }

    /// Where the body is in the world. Its pose is relative to this.
    pub fn root(&self) -> Root {
        self.root
    }

    /// The player's pose.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The player's pose, for layers that go on between [`BlendSpacePlayer::animate`] and [`BlendSpacePlayer::plant`].
    pub fn pose_mut(&mut self) -> &mut Pose {
        &mut self.pose
    }

    /// Whether a foot is held where it is.
    pub fn is_locked(&self, side: Side) -> bool {
        self.foot_locks.is_held(side as usize)
    }

    /// Says that the ground has moved, so that the body and its held feet go with it.
    pub fn carry(&mut self, by: Transform) {
        let yaw = yaw_of(by.rotation * Vec3::NEG_Z);
        self.root = Root::new(by.point(self.root.at), self.root.yaw + yaw);
        self.foot_locks.carry(by);
    }

    /// Says that the pawn has been put elsewhere. The body then faces its goal at once.
    pub fn teleport(&mut self) {
        self.drive = None;
    }

    /// Goes on with another blend space of the same skeleton, with the feet where they are. It does not blend the poses.
    pub fn switch_to(&mut self, space: Arc<BlendSpace>) {
        self.space = space;
        self.direction = 0;
        self.leaving = (0, 0.0);
    }

    /// Plays on. A frame counts as a quarter of a second at most, and a drive that is not finite is passed over.
    pub fn animate(&mut self, drive: &Drive, seconds: f32) {
        let seconds = frame_length(seconds);
        let Some(drive) = Some(*drive).filter(Drive::is_sound).or(self.drive) else { return };
        let velocity = level(drive.velocity);

        let allowed = TELEPORT + drive.velocity.length() * seconds;
        if self.drive.replace(drive).is_none() || drive.position.distance(self.root.at) > allowed {
            self.root.yaw = drive.goal().unwrap_or(self.root.yaw);
            self.moving = ease(velocity.length() / UNDER_WAY);
            self.foot_locks = FootLocks::default();
        }

        self.moving += (ease(velocity.length() / UNDER_WAY) - self.moving) * closing(0.05, seconds);
        self.root = Root::new(drive.position, self.turned(&drive, seconds));
        self.choose_direction(velocity, seconds);
        self.step_in_place(seconds);
        self.sample(velocity.length(), seconds);
    }

    /// Holds the feet that are down, and fits the legs to the ground.
    pub fn plant(&mut self, ground: &(impl Terrain + ?Sized), seconds: f32) {
        let skeleton = &self.space.skeleton;
        let (Some(drive), Ok(rig)) = (self.drive, skeleton.rig()) else { return };

        let inputs = FootLockInputs {
            root: self.root.transform(),
            down: self.down.map(|down| down && !drive.aloft),
            at_rest: drive.velocity == Vec3::ZERO,
            ground: (!drive.aloft).then_some(ground),
            seconds: frame_length(seconds),
        };
        self.foot_locks.apply(skeleton, rig, &mut self.pose, &inputs);
    }

    fn is_standing(&self) -> bool {
        self.moving < 0.3
    }

    /// The body's yaw after this frame. A moving body follows its goal, and a standing one waits until that is far off.
    fn turned(&mut self, drive: &Drive, seconds: f32) -> f32 {
        let off = drive.goal().map_or(0.0, |goal| wrap(goal - self.root.yaw));
        let is_standing = self.is_standing() && !drive.aloft;
        let slack = if self.is_turning { 1.0 } else { self.settings.turn_at };
        self.is_turning = is_standing && off.abs() > slack;

        let most = self.settings.turn_speed * seconds;
        let turn = match (is_standing, self.is_turning) {
            (true, true) => off.clamp(-most, most),
            (true, false) => 0.0,
            (false, _) => off * closing(0.06, seconds),
        };
        wrap(self.root.yaw + turn)
    }

    fn choose_direction(&mut self, velocity: Vec3, seconds: f32) {
        self.leaving.1 = (self.leaving.1 - seconds / DIRECTION_BLEND).max(0.0);
        if velocity.length() < 0.05 {
            return;
        }

        let heading = wrap(yaw_of(velocity) - self.root.yaw);
        let eased = if self.is_standing() { 1.0 } else { closing(0.04, seconds) };
        self.heading = wrap(self.heading + wrap(heading - self.heading) * eased);

        let directions = &self.space.directions;
        let miss = |at: usize| wrap(directions[at].heading - self.heading).abs();
        let nearest = (0..directions.len()).min_by(|&a, &b| miss(a).total_cmp(&miss(b)));

        if let Some(nearest) = nearest
            && miss(nearest) + HYSTERESIS < miss(self.direction)
        {
            self.leaving = (self.direction, if self.is_standing() { 0.0 } else { 1.0 });
            self.direction = nearest;
        }
    }

    /// Lifts the feet in turn while the body turns, and lifts one that a stop has left out of its place.
    fn step_in_place(&mut self, seconds: f32) {
        let (foot, since) = self.step;
        self.step.1 += seconds;

        if self.is_standing() && since >= STEP_SECONDS {
            let next = self.foot_locks.needs_step().or(self.is_turning.then_some(1 - foot));
            self.step = next.map_or(self.step, |next| (next, 0.0));
        }
    }

    /// Blends the clips, and warps the result.
    fn sample(&mut self, speed: f32, seconds: f32) {
        let space = &*self.space;
        let Ok(rig) = space.skeleton.rig() else { return };
        let direction = &space.directions[self.direction];
        let (cycles, share) = cycles_at(direction, speed);
        let mix = |of: fn(&Cycle) -> f32| of(cycles[0]) + (of(cycles[1]) - of(cycles[0])) * share;

        // The stride's length and the pace share the work of going faster or slower.
        let length = mix(|cycle| cycle.speed * cycle.stride_seconds.abs());
        let own_speed = length / mix(|cycle| cycle.stride_seconds.abs());
        let [shortest, longest] = self.settings.stride;
        let stride = (speed / own_speed).sqrt().max(shortest).min(longest);
        self.strides = (self.strides + speed * seconds / (length * stride)) % STRIDE_LAP;
        self.idle_time = space.idle.within(self.idle_time + seconds);

        let [gait, faster] = &mut self.scratch;
        let mut sample_gait = |(cycles, share): ([&Cycle; 2], f32), gait: &mut Pose| {
            cycles[0].clip.sample(cycles[0].time(self.strides), gait);
            cycles[1].clip.sample(cycles[1].time(self.strides), faster);
            gait.blend(faster, share, None);
        };

        let miss =
            |direction: &Direction| wrap(self.heading - direction.heading).clamp(-110.0, 110.0);
        let mut angle = miss(direction);
        sample_gait((cycles, share), &mut self.pose);

        if let (leaving, weight @ 0.001..) = self.leaving {
            let leaving = &space.directions[leaving];
            sample_gait(cycles_at(leaving, speed), gait);
            self.pose.blend(gait, ease(weight), None);
            angle += (miss(leaving) - angle) * ease(weight);
        }

        if self.moving < 0.999 {
            space.idle.sample(self.idle_time, gait);
            self.pose.blend(gait, 1.0 - self.moving, None);
        }

        let (stepping, since) = self.step;
        let arch = (std::f32::consts::PI * (since / STEP_SECONDS).min(1.0)).sin();
        let mut lift = [0.0; 2];
        lift[stepping] = arch * STEP_HEIGHT * rig.leg();

        let leading = cycles[usize::from(share > 0.5)];
        self.down = Side::BOTH.map(|side| {
            let is_stepping = side as usize == stepping && since < STEP_SECONDS * 0.85;
            !is_stepping
                && (self.is_standing() || leading.clip.is_planted(side, leading.time(self.strides)))
        });

        let warp = LegWarp {
            angle: angle * self.moving,
            along: turn(self.heading) * Vec3::NEG_Z,
            stride: 1.0 + (stride - 1.0) * self.moving,
            lift,
        };
        warp.apply(&space.skeleton, rig, &mut self.pose);
    }
}
