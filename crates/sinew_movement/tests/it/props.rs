//! A level with several props that move, and with other pawns.

use sinew_collision::{BoxDef, Geometry, Placed, Shapes};
use sinew_core::collision::{Body, BodyMotion, Capsule, Collision, Contact, RayHit};
use sinew_core::level::Volume;
use sinew_core::{Time, Vec3, math};
use sinew_movement::{Crowd, CrowdMember, Mover};

/// A box that goes to and fro, and spins about its middle.
pub(crate) struct Prop {
    geometry: Geometry,
    pivot: Vec3,
    /// The offset at which it turns back.
    pub reach: Vec3,
    /// Metres a second.
    pub speed: f32,
    /// Degrees a second.
    pub spin: f32,
    /// Its own time in seconds, at the start of the tick and at its end.
    clock: [f32; 2],
}

impl Prop {
    pub(crate) fn new(solid: BoxDef, as_mesh: bool) -> Self {
        let mut shapes = Shapes::default();
        if as_mesh {
            shapes.meshes.push(solid.mesh())
        } else {
            shapes.boxes.push(solid)
        }
        Self {
            geometry: Geometry::new(&shapes),
            pivot: solid.at,
            reach: Vec3::X,
            speed: 0.0,
            spin: 0.0,
            clock: [0.0; 2],
        }
    }

    /// This prop, going to and fro at so many metres a second.
    pub(crate) fn going(self, reach: Vec3, speed: f32) -> Self {
        Self { reach, speed, ..self }
    }

    fn shift_at(&self, seconds: f32) -> Vec3 {
        let legs = seconds * self.speed / self.reach.length();
        self.reach * (1.0 - (legs % 2.0 - 1.0).abs())
    }

    /// How far it is from where it began, at the end of the tick.
    pub(crate) fn shift(&self) -> Vec3 {
        self.shift_at(self.clock[1])
    }

    fn motion(&self, seconds: f32) -> Option<BodyMotion> {
        let [start, end] = self.clock;
        let before = self.shift_at(start);
        let turn = math::rotation(self.spin * (end - start), 0.0);
        (start != end)
            .then(|| BodyMotion::new(self.pivot + before, self.shift() - before, turn, seconds))
    }
}

/// A fixed level and its props. A prop's number is its index.
pub(crate) struct PropLevel {
    pub fixed: Geometry,
    pub props: Vec<Prop>,
    seconds: f32,
}

impl PropLevel {
    pub(crate) fn new(fixed: Geometry, props: Vec<Prop>, dt: Time) -> Self {
        Self { fixed, props, seconds: dt.seconds() }
    }

    /// Moves each prop on for a tick, unless it has one of these pawns pinned.
    pub(crate) fn begin_tick<'a>(&mut self, movers: impl IntoIterator<Item = &'a Mover>) {
        let waiting: Vec<_> = movers.into_iter().flat_map(Mover::crushing_bodies).collect();
        for (prop, number) in self.props.iter_mut().zip(0..) {
            let now = prop.clock[1];
            prop.clock = [now, if waiting.contains(&number) { now } else { now + self.seconds }];
        }
    }

    /// Each prop where the tick leaves it, with its number.
    pub(crate) fn placed(&self) -> impl Iterator<Item = (u32, Placed<'_>)> {
        self.props.iter().zip(0..).map(|(prop, number)| {
            let yaw = prop.spin * prop.clock[1];
            let placed =
                Placed::new(&prop.geometry, Body::Moving(number), prop.pivot, yaw, prop.shift());
            (number, placed.moving(prop.motion(self.seconds)))
        })
    }

    /// The level, with its props standing where the tick leaves them.
    pub(crate) fn stopped(&self) -> impl Collision {
        Stopped(&self.fixed, self.placed().map(|(_, prop)| prop.moving(None)).collect())
    }

    /// The speed at a capsule of the fastest prop that is near it, in metres a second.
    pub(crate) fn fastest_near(&self, capsule: &Capsule) -> f32 {
        let mut fastest = 0.0f32;
        self.moving_bodies(capsule, 2.0, &mut |body| {
            fastest = fastest.max(self.motion(body).unwrap().velocity_at(capsule.feet).length());
        });
        fastest
    }
}

fn nearest(hits: impl Iterator<Item = Option<RayHit>>) -> Option<RayHit> {
    hits.flatten().min_by(|a, b| a.distance.total_cmp(&b.distance))
}

impl Collision for PropLevel {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let of_props = self.placed().map(|(_, prop)| prop.cast_ray(origin, direction, range));
        nearest(std::iter::once(self.fixed.cast_ray(origin, direction, range)).chain(of_props))
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.fixed.contacts(capsule, reach, found);
        self.placed().for_each(|(_, prop)| prop.contacts(capsule, reach, found));
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        self.fixed.volumes(capsule, found);
    }

    fn motion(&self, body: u32) -> Option<BodyMotion> {
        self.props[body as usize].motion(self.seconds)
    }

    fn moving_bodies(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(u32)) {
        self.placed().for_each(|(_, prop)| prop.moving_bodies(capsule, reach, found));
    }
}

struct Stopped<'a>(&'a Geometry, Vec<Placed<'a>>);

impl Collision for Stopped<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let of_props = self.1.iter().map(|prop| prop.cast_ray(origin, direction, range));
        nearest(std::iter::once(self.0.cast_ray(origin, direction, range)).chain(of_props))
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.0.contacts(capsule, reach, found);
        self.1.iter().for_each(|prop| prop.contacts(capsule, reach, found));
    }
}

/// A level, and the pawns that block `own`.
pub(crate) struct Among<'a> {
    pub level: &'a dyn Collision,
    pub crowd: &'a Crowd,
    pub own: CrowdMember,
}

impl Collision for Among<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.level.cast_ray(origin, direction, range)
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.level.contacts(capsule, reach, found);
        self.crowd.contacts(&self.own, capsule, reach, found);
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        self.level.volumes(capsule, found);
    }

    fn motion(&self, body: u32) -> Option<BodyMotion> {
        self.level.motion(body)
    }

    fn moving_bodies(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(u32)) {
        self.level.moving_bodies(capsule, reach, found);
    }
}
