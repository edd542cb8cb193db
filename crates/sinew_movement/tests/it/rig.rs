//! A pawn on a course. A test gives the course along the axes, and the rig turns, moves and rebuilds it.

use sinew_collision::{BoxDef, Geometry, Placed, Shapes};
use sinew_core::collision::{Body, BodyMotion, Capsule, Collision, Contact, RayHit};
use sinew_core::cover::CoverGraph;
use sinew_core::level::{Surface, SurfaceId, Volume};
use sinew_core::{Quat, Table, Tag, TagCounts, TagTree, Time, Vec3, math};
use sinew_movement::{Feature, Features, MoveInput, MoveMode, Moved, Mover, MoverDef};

pub(crate) const RADIUS: f32 = 0.34;
pub(crate) const FORWARD: Vec3 = Vec3::NEG_Z;
/// What the tests allow for the skin, and for rounding far from the origin.
pub(crate) const NEAR: f32 = 0.012;

pub(crate) fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// A box between two corners.
pub(crate) fn block(a: [f32; 3], b: [f32; 3]) -> BoxDef {
    let a = Vec3::from(a);
    let b = Vec3::from(b);
    BoxDef::new(a.midpoint(b), (a - b).abs())
}

pub(crate) fn floor() -> BoxDef {
    block([-60.0, -1.0, -60.0], [60.0, 0.0, 60.0])
}

/// A slab 40 m wide whose top face starts at `from` and goes `length` toward −Z, rising at `pitch`.
pub(crate) fn slope(from: Vec3, pitch: f32, length: f32) -> BoxDef {
    let turn = math::rotation(0.0, pitch);
    BoxDef::new(from + turn * v(0.0, -0.1, -length / 2.0), v(40.0, 0.2, length)).turned(0.0, pitch)
}

/// A wall whose face runs `length` from the origin along `yaw`, and has its body on the left or the right of that.
pub(crate) fn wall(yaw: f32, length: f32, side: f32) -> BoxDef {
    BoxDef::new(math::rotation(yaw, 0.0) * v(side * 0.25, 2.0, -length / 2.0), v(0.5, 6.0, length))
        .turned(yaw, 0.0)
}

/// One way of running a case.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variant {
    pub mesh: bool,
    pub yaw: f32,
    pub origin: Vec3,
    /// Metres a second.
    pub speed: f32,
}

impl Variant {
    pub(crate) const PLAIN: Self = Self { mesh: false, yaw: 0.0, origin: Vec3::ZERO, speed: 6.0 };

    /// Boxes and meshes, four headings, and two speeds.
    pub(crate) fn all(origin: Vec3) -> impl Iterator<Item = Self> {
        (0..16).map(move |bits: usize| Self {
            mesh: bits & 1 == 1,
            speed: [6.0, 0.2][bits >> 1 & 1],
            yaw: [0.0, 90.0, 33.0, 217.0][bits >> 2],
            origin,
        })
    }

    fn turn(self) -> Quat {
        math::rotation(self.yaw, 0.0)
    }

    fn place(self, point: Vec3) -> Vec3 {
        self.origin + self.turn() * point
    }

    fn build(self, boxes: &[BoxDef], volumes: &[Volume]) -> Geometry {
        let mut shapes = Shapes::default();
        for &(mut solid) in boxes {
            solid.at = self.place(solid.at);
            solid.yaw += self.yaw;
            if self.mesh { shapes.meshes.push(solid.mesh()) } else { shapes.boxes.push(solid) }
        }

        for &(mut volume) in volumes {
            (volume.at, volume.yaw, volume.current) =
                (self.place(volume.at), volume.yaw + self.yaw, self.turn() * volume.current);
            shapes.volumes.push(volume);
        }
        Geometry::new(&shapes)
    }
}

pub(crate) fn variants() -> impl Iterator<Item = Variant> {
    Variant::all(Vec3::ZERO)
}

/// The yaw and the shift of a platform after so many seconds.
pub(crate) type Route = fn(f32) -> (f32, Vec3);

pub(crate) struct Level {
    pub fixed: Box<dyn Collision>,
    pub cover: Option<CoverGraph>,
    pub surfaces: Table<SurfaceId, Surface>,
    platform: Option<(Geometry, Route)>,
    variant: Variant,
    /// The platform's clock at the start of the tick and at its end.
    clock: [f32; 2],
    seconds: f32,
}

impl Level {
    fn platform(&self) -> Option<Placed<'_>> {
        let (geometry, route) = self.platform.as_ref()?;
        let [(yaw_before, before), (yaw, after)] =
            self.clock.map(route).map(|(yaw, shift)| (yaw, self.variant.turn() * shift));
        let pivot = self.variant.origin;
        let moved = (yaw_before, before) != (yaw, after);

        let motion = BodyMotion::new(
            pivot + before,
            after - before,
            math::rotation(yaw - yaw_before, 0.0),
            self.seconds,
        );

        Some(
            Placed::new(geometry, Body::Moving(0), pivot, yaw, after)
                .moving(moved.then_some(motion)),
        )
    }
}

impl Collision for Level {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let hits = [
            self.fixed.cast_ray(origin, direction, range),
            self.platform().and_then(|platform| platform.cast_ray(origin, direction, range)),
        ];
        hits.into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.fixed.contacts(capsule, reach, found);
        if let Some(platform) = self.platform() {
            platform.contacts(capsule, reach, found);
        }
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        self.fixed.volumes(capsule, found);
    }

    fn surface(&self, surface: SurfaceId) -> Surface {
        self.surfaces[surface]
    }

    fn motion(&self, body: u32) -> Option<BodyMotion> {
        self.platform()?.motion(body)
    }

    fn moving_bodies(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(u32)) {
        if let Some(platform) = self.platform() {
            platform.moving_bodies(capsule, reach, found);
        }
    }

    fn cover(&self) -> Option<&CoverGraph> {
        self.cover.as_ref()
    }
}

/// The least gap between a capsule and a level, up to 0.1 m.
pub(crate) fn gap(level: &dyn Collision, capsule: &Capsule) -> f32 {
    let mut least = 0.1f32;
    level.contacts(capsule, least, &mut |contact| least = least.min(contact.distance));
    least
}

pub(crate) struct Run {
    pub variant: Variant,
    pub level: Level,
    pub def: MoverDef,
    pub features: Features,
    pub mover: Mover,
    pub input: MoveInput<'static>,
    pub dt: Time,
}

impl Run {
    pub(crate) fn new(variant: Variant, boxes: &[BoxDef], start: Vec3) -> Self {
        Self::with_volumes(variant, boxes, &[], start)
    }

    pub(crate) fn with_volumes(
        variant: Variant,
        boxes: &[BoxDef],
        volumes: &[Volume],
        start: Vec3,
    ) -> Self {
        let fixed = Box::new(variant.build(boxes, volumes));
        let level = Level {
            fixed,
            cover: None,
            surfaces: Table::default(),
            platform: None,
            variant,
            clock: [0.0; 2],
            seconds: 1.0,
        };

        let def = MoverDef::default();
        let features = Features::default();
        let mover = Mover::at(variant.place(start));
        let mut run = Self {
            variant,
            level,
            def,
            features,
            mover,
            input: MoveInput::toward(Vec3::ZERO),
            dt: Time::from_frames(1),
        };

        run.input.facing = variant.turn() * FORWARD;
        run
    }

    pub(crate) fn with_platform(mut self, boxes: &[BoxDef], route: Route) -> Self {
        self.level.platform = Some((self.variant.build(boxes, &[]), route));
        self
    }

    /// Starts the platform's route again.
    pub(crate) fn with_clock_at_zero(mut self) -> Self {
        self.level.clock = [0.0; 2];
        self
    }

    /// The seconds of its route that the platform has done.
    pub(crate) fn platform_clock(&self) -> f32 {
        self.level.clock[1]
    }

    pub(crate) fn local(&self, vector: Vec3) -> Vec3 {
        self.variant.turn().conjugate() * vector
    }

    /// Its feet, on the course as the test gave it.
    pub(crate) fn at(&self) -> Vec3 {
        self.local(self.mover.position - self.variant.origin)
    }

    pub(crate) fn velocity(&self) -> Vec3 {
        self.local(self.mover.velocity)
    }

    pub(crate) fn grounded(&self) -> bool {
        self.mover.mode == MoveMode::Walking
    }

    pub(crate) fn mode(&self) -> &'static str {
        self.features.mode_name(self.mover.mode)
    }

    /// Pushes along `way` at the variant's speed.
    pub(crate) fn push(&mut self, way: Vec3) -> &mut Self {
        self.input.wish =
            self.variant.turn() * way.normalize_or_zero() * (self.variant.speed / 6.0);
        self
    }

    /// One tick, after which it must be outside everything unless it is crushed.
    #[track_caller]
    pub(crate) fn tick(&mut self) -> Moved {
        let moved = self.tick_unchecked();
        let level: &dyn Collision =
            if self.mover.crushed_by().is_some() { &*self.level.fixed } else { &self.level };
        let gap = gap(level, &self.mover.capsule(&self.def));
        self.check(gap > -1e-3 && self.mover.is_sound(), &format!("it is {gap} m from the level"));
        moved
    }

    pub(crate) fn tick_unchecked(&mut self) -> Moved {
        let now = self.level.clock[1];
        let seconds = self.dt.seconds();
        // A platform waits while it pins a pawn.
        self.level.clock =
            [now, if self.mover.crushed_by().is_some() { now } else { now + seconds }];
        self.level.seconds = seconds;
        self.features.step(&mut self.mover, &self.def, &self.input, &self.level, self.dt)
    }

    #[track_caller]
    pub(crate) fn wait(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.tick();
        }
        self
    }

    /// The ticks that it takes to go so far at the variant's speed, with time to get going.
    pub(crate) fn ticks_for(&self, metres: f32) -> u32 {
        (metres / self.variant.speed / self.dt.seconds()) as u32 + 20
    }

    /// Runs on the ground on every tick, and never faster than it asks to.
    #[track_caller]
    pub(crate) fn walk(&mut self, way: Vec3, metres: f32) -> &mut Self {
        self.push(way);
        for _ in 0..self.ticks_for(metres) {
            let from = self.at();
            self.tick();
            self.check(self.grounded(), "it left the ground");

            let rounding = 2e-4 + self.variant.origin.length() * 2e-7;
            self.check(
                (self.at() - from).with_y(0.0).length()
                    <= self.variant.speed * self.dt.seconds() + rounding,
                "it gained speed",
            );
        }

        self
    }

    /// It stays on the ground, and does not move by a bit.
    #[track_caller]
    pub(crate) fn stays(&mut self, ticks: u32) -> &mut Self {
        let at = self.mover.position;
        for _ in 0..ticks {
            self.tick();
            self.check(
                self.mover.position == at && self.grounded(),
                &format!("it moved from {at}"),
            );
        }

        self
    }

    /// One tick with jump down.
    #[track_caller]
    pub(crate) fn jump(&mut self) -> Moved {
        self.input.jump = true;
        let moved = self.tick();
        self.input.jump = false;
        moved
    }

    /// Jumps, and returns how far up it got before it landed.
    #[track_caller]
    pub(crate) fn leap(&mut self) -> f32 {
        let from = self.at().y;
        let jumped = self.jump().jumped;
        self.check(jumped, "it did not jump");

        let mut top = self.at().y;
        self.until("it landed", 600, |run| (top = top.max(run.at().y), run.grounded()).1);
        top - from
    }

    /// Ticks until `done`, and returns how many that took.
    #[track_caller]
    pub(crate) fn until(
        &mut self,
        what: &str,
        most: u32,
        mut done: impl FnMut(&Self) -> bool,
    ) -> u32 {
        for ticks in 0..=most {
            if done(self) {
                return ticks;
            }
            self.tick();
        }

        self.check(false, &format!("expected that {what} within {most} ticks"));
        most
    }

    #[track_caller]
    pub(crate) fn check(&self, holds: bool, complaint: &str) {
        assert!(
            holds,
            "{complaint}\n  at {} going {}, {}\n  {:?}\n  {:?}",
            self.at(),
            self.velocity(),
            self.mode(),
            self.variant,
            self.mover.ground()
        );
    }

    #[track_caller]
    pub(crate) fn near(&self, what: &str, actual: f32, expected: f32, within: f32) {
        self.check(
            (actual - expected).abs() <= within,
            &format!("{what} is {actual}, and not {expected}"),
        );
    }
}

/// The tags `A` and `B`, and counts that hold the first so many of them.
pub(crate) fn tags(held: usize) -> ([Tag; 2], &'static TagCounts) {
    let tree = TagTree::new(["A", "B"]).unwrap();
    let both = ["A", "B"].map(|name| tree.find(name).unwrap());
    let mut counts = TagCounts::default();
    counts.extend(both.into_iter().take(held));
    (both, Box::leak(Box::new(counts)))
}

/// The variants at full speed.
pub(crate) fn brisk() -> impl Iterator<Item = Variant> {
    variants().filter(|variant| variant.speed > 1.0)
}

impl Run {
    pub(crate) fn with<F: Feature>(mut self, feature: F) -> Self {
        self.features = self.features.with(feature).unwrap();
        self
    }

    /// Ticks until it is in a mode, and returns how many that took.
    #[track_caller]
    pub(crate) fn reach(&mut self, mode: &str, most: u32) -> u32 {
        self.until(&format!("it was {mode}"), most, |run| run.mode() == mode)
    }

    /// Each mode that it is in over so many ticks, in order.
    #[track_caller]
    pub(crate) fn modes(&mut self, ticks: u32) -> Vec<&'static str> {
        let mut modes = vec![self.mode()];
        for _ in 0..ticks {
            self.tick();
            modes.push(self.mode());
        }

        modes.dedup();
        modes
    }

    /// One tick with a feature's input down.
    #[track_caller]
    pub(crate) fn tap(&mut self, feature: &str, input: u8) -> Option<&'static str> {
        let bit = self.features.bit(feature, input).unwrap();
        self.input.features.bits |= bit;
        let moved = self.tick();
        self.input.features.bits &= !bit;
        moved.refused.map(|refusal| refusal.reason)
    }

    #[track_caller]
    pub(crate) fn is_at(&self, expected: Vec3, within: f32) {
        self.check(self.at().distance(expected) <= within, &format!("it is not at {expected}"));
    }
}
