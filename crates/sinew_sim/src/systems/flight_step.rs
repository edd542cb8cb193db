//! One tick of a flight: falling, passing through walls, bouncing, and riding what moves.

use sinew_combat::{PenetrationTrace, WeaponDef};
use sinew_core::{Vec3, math};
use smallvec::SmallVec;

use crate::{Channel, Content, Filter, Flight, HolderId, Object, ObjectKind, WorldHit, WorldView};

/// A bounce leaves an object this many metres off the surface.
const CLEARANCE: f32 = 0.02;
/// A wall is traced from this many metres before its near side, to as far past its far side.
const MARGIN: f32 = 0.002;
/// The most walls that a projectile passes in one tick. The next stops it.
const MAX_WALLS: usize = 8;

/// An object that a projectile has entered, and the share of its damage that it had left then.
pub(crate) struct Pierced {
    pub object: HolderId,
    pub share: f32,
}

/// One tick of a flight.
pub(crate) struct FlightStep {
    /// Where the object gets to.
    pub at: Vec3,
    pub flight: Flight,
    /// The unit vector that the object went along.
    pub way: Vec3,
    /// What the object met, and did not pass through.
    pub contact: Option<WorldHit>,
    pub pierced: SmallVec<[Pierced; 2]>,
    /// Whether a projectile goes no further.
    pub is_spent: bool,
}

/// An object in flight, and what is around it.
pub(crate) struct Flyer<'a> {
    pub content: &'a Content,
    pub view: &'a WorldView,
    pub object: &'a Object,
}

/// Works out one tick of an object's flight. Returns `None` if it is not flying.
pub(crate) fn advance(content: &Content, view: &WorldView, object: &Object) -> Option<FlightStep> {
    let flyer = Flyer { content, view, object };
    let flight = object.flight()?;
    if let Some(step) = flyer.ride(flight) {
        return Some(step);
    }

    let mut step = flyer.fly(flight);
    if let Some(weapon) = flyer.weapon() {
        let Flight { age, travelled, .. } = step.flight;
        let is_over = travelled >= weapon.range || age >= WeaponDef::LONGEST_FLIGHT;
        step.is_spent = weapon.fuse.map_or(step.contact.is_some() || is_over, |fuse| age >= fuse);
        if weapon.fuse.is_some() {
            flyer.bounce(&mut step);
        }
    }
    Some(step)
}

impl FlightStep {
    fn new(at: Vec3, flight: Flight, way: Vec3) -> Self {
        Self { at, flight, way, contact: None, pierced: SmallVec::new(), is_spent: false }
    }

    /// Goes on for `length` metres, or as far as `contact`. Returns the metres that are left.
    fn go(&mut self, length: f32, contact: Option<WorldHit>) -> f32 {
        let distance = contact.map_or(length, |contact| contact.distance);
        self.at = contact.map_or(self.at + self.way * length, |contact| contact.point);
        self.flight.travelled += distance;
        self.contact = contact;
        length - distance
    }

    /// The share of a projectile's damage that walls have left it.
    pub(crate) fn share(&self) -> f32 {
        1.0 - self.flight.penetrated.map_or(0.0, |walls| walls.damage_lost)
    }
}

impl Flyer<'_> {
    /// The weapon that fired the object, if it is a projectile.
    fn weapon(&self) -> Option<&WeaponDef> {
        let ObjectKind::Projectile(weapon) = self.object.kind() else { return None };
        self.content.weapons().get(weapon)
    }

    /// The solids that stop the object.
    fn walls(&self) -> Filter {
        let object = self.object;
        Filter::new(Channel::Shots)
            .of_team(object.team())
            .ignoring(object.owner())
            .ignoring(object.id())
    }

    /// The solids and the pawns that stop the object. A projectile with a fuse passes through pawns.
    fn obstacles(&self) -> Filter {
        let def = self.object.def(self.content).and_then(|def| def.flight);
        let hits_pawns = match self.weapon() {
            Some(weapon) => weapon.fuse.is_none(),
            None => def.is_some_and(|def| def.hits_pawns),
        };
        if hits_pawns { self.walls().with_pawns() } else { self.walls() }
    }

    /// Whether `carrier` can take the object to a place, with no other solid in the way.
    fn can_be_carried(&self, carrier: Option<HolderId>, to: Vec3) -> bool {
        let from = self.object.position(self.content);
        let (way, length) = (to - from).normalize_and_length();
        self.view
            .cast_ray(self.content, from, way, length, self.walls().ignoring(carrier))
            .is_none()
    }

    /// Carries an object that is at rest. Returns `None` if it is not, or what it rests on has gone or lost it.
    fn ride(&self, mut flight: Flight) -> Option<FlightStep> {
        let carrier = self.view.object(flight.resting_on?).filter(|carrier| carrier.is_on())?.id();
        let from = self.object.position(self.content);
        let Some(motion) = self.view.motion_of(self.content, carrier) else {
            flight.velocity = Vec3::ZERO;
            return Some(FlightStep::new(from, flight, Vec3::ZERO));
        };

        let to = from + motion.carries(from);
        flight.velocity = motion.velocity_at(from);
        self.can_be_carried(Some(carrier), to).then(|| FlightStep::new(to, flight, Vec3::ZERO))
    }

    /// Moves the object under its gravity, as far as the first thing that stops it.
    fn fly(&self, mut flight: Flight) -> FlightStep {
        // The move uses the mean velocity, so that the path is the same at any tick rate.
        let dt = self.content.tick_rate().tick_length();
        let old_velocity = flight.velocity;
        flight.velocity += flight.gravity * dt.seconds();
        flight.age += dt;
        flight.resting_on = None;
        let (way, length) =
            (old_velocity.midpoint(flight.velocity) * dt.seconds()).normalize_and_length();

        let from = self.object.position(self.content);
        let mut step = FlightStep::new(from, flight, way);
        let left = step
            .go(length, self.view.sweep_point(self.content, from, way, length, self.obstacles()));
        self.keep_out_of_walls(&mut step);

        if let Some(weapon) = self.weapon().filter(|weapon| weapon.can_penetrate()) {
            self.pass_walls(weapon, &mut step, left);
        }
        step
    }

    /// Leaves the object where it was, if what it has met would carry it into another solid.
    fn keep_out_of_walls(&self, step: &mut FlightStep) {
        if let Some(contact) = step.contact.filter(|contact| contact.velocity != Vec3::ZERO)
            && !self.can_be_carried(contact.holder, step.at)
        {
            step.at = self.object.position(self.content);
        }
    }

    /// Takes a projectile through each wall that it can pass, and on for the `left` metres that remain of its tick.
    fn pass_walls(&self, weapon: &WeaponDef, step: &mut FlightStep, mut left: f32) {
        for _ in 0..MAX_WALLS {
            let Some(mut wall) = step.contact.filter(|contact| contact.zone.is_none()) else {
                return;
            };
            let start = wall.point - step.way * MARGIN;
            let trace = self.trace_wall(weapon, step, start);
            if trace.stopped_at.is_some() {
                // The objects in the wall have been noted, and must not be hit twice.
                wall.holder = None;
                step.contact = Some(wall);
                return;
            }

            step.at = start;
            step.go(trace.length + MARGIN, None);
            left = math::at_least(left - trace.length, 0.0);
            left = step.go(
                left,
                self.view.cast_ray(self.content, step.at, step.way, left, self.obstacles()),
            );
        }
    }

    /// Traces the wall just ahead of `start`. Notes the objects in it, and what it takes from the projectile.
    fn trace_wall(
        &self,
        weapon: &WeaponDef,
        step: &mut FlightStep,
        start: Vec3,
    ) -> PenetrationTrace {
        let share = step.share();
        let mut walls = step.flight.penetrated.unwrap_or_default();
        let trace = PenetrationTrace::onward(
            &self.view.collision_for(self.content, self.walls()),
            start,
            step.way,
            2.0 * MARGIN,
            weapon.penetration,
            self.content.combat(),
            walls.layers.into(),
        );

        let passed_before = walls.object;
        let reach = trace.length + MARGIN;
        self.view.objects_on_ray(
            self.content,
            start,
            step.way,
            reach,
            self.walls(),
            |object, distance| {
                if Some(object.id()) != passed_before {
                    let share = share * trace.share_at(distance - MARGIN / 2.0);
                    step.pierced.push(Pierced { object: object.id(), share });
                    walls.object = Some(object.id());
                }
            },
        );

        if trace.stopped_at.is_none() {
            walls.layers += trace.layer_count() as u8;
            walls.damage_lost = 1.0 - share * trace.share_at(f32::INFINITY);
        }
        step.flight.penetrated = Some(walls);
        trace
    }

    /// Bounces the object off what it has met, with a third of its speed relative to that.
    pub(crate) fn bounce(&self, step: &mut FlightStep) {
        let Some(contact) = step.contact else { return };
        let relative = step.flight.velocity - contact.velocity;
        step.flight.velocity = contact.velocity + relative.reflect(contact.normal) / 3.0;

        step.at += contact.normal * CLEARANCE;
        self.keep_out_of_walls(step);
    }
}
