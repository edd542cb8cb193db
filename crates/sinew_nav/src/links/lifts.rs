//! The links that ride a moving platform.

use sinew_collision::{Geometry, Placed};
use sinew_core::collision::{Body, BodyMotion, Capsule, Collision, Contact, RayHit};
use sinew_core::level::{Surface, SurfaceId, Volume};
use sinew_core::{Quat, StateHash, Time, Vec3, math};

use super::find::LinkFinder;
use super::trial::Runner;
use crate::bake::piece::{Joined, overlaps};
use crate::path::Technique;
use crate::plane::height_in_triangle;
use crate::{Agent, Link, Travel, Waypoint};

/// The most stops of one lift that get links.
const MAX_STOPS: usize = 8;
/// The distances beyond a deck's edge at which a floor to wait on is looked for, in the agent's radii.
const LANDING_DISTANCES: [f32; 4] = [2.0, 2.5, 3.5, 4.5];
/// A pawn on trial starts to wait this long before its lift comes.
const HEAD_START: Time = Time::from_millis(1000);

/// A platform that goes round a route for ever, and does not turn.
pub struct Lift<'a> {
    id: u32,
    key: u64,
    shapes: &'a Geometry,
    /// The platform's turn about `pivot`, in degrees.
    yaw: f32,
    pivot: Vec3,
    arrivals: Vec<Time>,
    shift_at: Box<dyn Fn(Time) -> Vec3 + 'a>,
}

impl<'a> Lift<'a> {
    /// A lift that a mover knows as [`Body::Moving`] with the number `id`.
    ///
    /// `shift_at` gives how far it is from where its shapes were built, when its clock reads a time. `arrivals` are
    /// the times at which it comes to each stop on its first lap, which ends at the last. `key` must change whenever
    /// any of this does.
    pub fn new(
        id: u32,
        key: u64,
        shapes: &'a Geometry,
        arrivals: Vec<Time>,
        shift_at: impl Fn(Time) -> Vec3 + 'a,
    ) -> Self {
        Self {
            id,
            key,
            shapes,
            yaw: 0.0,
            pivot: Vec3::ZERO,
            arrivals,
            shift_at: Box::new(shift_at),
        }
    }

    /// This lift, with its shapes turned `yaw` degrees about the vertical through `pivot`.
    pub fn turned(self, pivot: Vec3, yaw: f32) -> Self {
        Self { yaw, pivot, ..self }
    }

    fn placed(&self, shift: Vec3) -> Placed<'a> {
        Placed::new(self.shapes, Body::Moving(self.id), self.pivot, self.yaw, shift)
    }

    /// The middle of the lowest floor of the lift that an agent can stand on, with no shift.
    fn deck(&self, agent: &Agent) -> Option<Vec3> {
        let placed = self.placed(Vec3::ZERO);
        let bounds = placed.bounds()?;
        let middle = bounds[0].midpoint(bounds[1]);
        let mut lowest: Option<f32> = None;

        placed.faces(bounds, &mut |face| {
            let Some((height, depth)) = height_in_triangle(face.corners, middle) else { return };
            let body =
                Capsule::upright(middle.with_y(height + 0.02), agent.def.radius, agent.def.height);
            if depth >= -1e-4
                && lowest.is_none_or(|lowest| height < lowest)
                && !overlaps(&placed, &body)
            {
                lowest = Some(height);
            }
        });

        Some(middle.with_y(lowest?))
    }
}

/// One place that a lift comes to.
struct Stop {
    arrival: Time,
    shift: Vec3,
    /// The middle of the deck there.
    deck: Vec3,
    /// The points of the mesh beside the deck.
    landings: Vec<Vec3>,
}

impl LinkFinder<'_> {
    /// The links from each side of each of a lift's stops, to each side of each other stop.
    pub(crate) fn rides_on(&mut self, lift: &Lift<'_>) -> Vec<Link> {
        let stops = self.stops_of(lift);
        let mut links = Vec::new();

        for (index, from) in stops.iter().enumerate() {
            for (_, to) in stops.iter().enumerate().filter(|(other, _)| *other != index) {
                for (&start, &end) in from
                    .landings
                    .iter()
                    .flat_map(|start| to.landings.iter().map(move |end| (start, end)))
                {
                    let level =
                        self.level_around(stops.iter().map(|stop| stop.deck).chain([start, end]));
                    let pieces: Vec<_> = level.pieces.iter().map(|piece| piece.key).collect();
                    let key = StateHash::of(&(
                        pieces, lift.key, lift.id, start, end, from.shift, to.shift,
                    ))
                    .0;

                    links.extend(self.trials.get_or_run(key, || {
                        try_ride(self.agent, &level, lift, [from, to], [start, end])
                    }));
                }
            }
        }

        links
    }

    fn stops_of(&self, lift: &Lift<'_>) -> Vec<Stop> {
        let Some((deck, [least, most])) =
            lift.deck(self.agent).zip(lift.placed(Vec3::ZERO).bounds())
        else {
            return Vec::new();
        };
        let mut stops: Vec<Stop> = Vec::new();

        for &arrival in &lift.arrivals {
            let shift = (lift.shift_at)(arrival);
            if stops.len() < MAX_STOPS && stops.iter().all(|stop| stop.shift.distance(shift) > 0.5)
            {
                let landings = self.landings_beside(deck + shift, (most - least) / 2.0);
                stops.push(Stop { arrival, shift, deck: deck + shift, landings });
            }
        }

        stops
    }

    /// A point of the mesh on each side of a deck, where there is one that a pawn can step across to.
    fn landings_beside(&self, deck: Vec3, half_size: Vec3) -> Vec<Vec3> {
        let def = &self.agent.def;
        let landing = |direction: Vec3| {
            let edge = deck + direction * half_size;
            let probes =
                LANDING_DISTANCES.into_iter().map(|radii| edge + direction * (radii * def.radius));
            let mut floors =
                probes.flat_map(|probe| self.mesh.floors(probe)).map(|floor| floor.point);
            floors.find(|floor| {
                (floor.y - deck.y).abs() <= math::at_least(def.step_height, 0.1) + 0.05
            })
        };

        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().filter_map(landing).collect()
    }
}

/// The link from `start` to `end`, if the agent can get on at one stop and off at another.
fn try_ride(
    agent: &Agent,
    level: &Joined<'_>,
    lift: &Lift<'_>,
    [from, to]: [&Stop; 2],
    [start, end]: [Vec3; 2],
) -> Option<Link> {
    let legs = [
        Waypoint::on_link(
            from.deck,
            Travel::Lift,
            Technique::Board { lift: lift.id, shift: from.shift },
        ),
        Waypoint::on_link(
            to.deck,
            Travel::Lift,
            Technique::Ride { lift: lift.id, shift: to.shift },
        ),
        Waypoint::on_link(end, Travel::Lift, Technique::Push),
    ];

    let first_tick = from.arrival - HEAD_START;
    let shift_at = |elapsed: f32, after: Time| {
        (lift.shift_at)(first_tick + Time::from_seconds(elapsed.into()) + after)
    };
    let mut runner = Runner::standing(agent, level, start)?;

    for (leg, leg_start) in legs.iter().zip([start, from.deck, to.deck]) {
        runner.cross(
            leg_start,
            leg,
            &|elapsed, after| Some(shift_at(elapsed, after)),
            |runner, controls| {
                let before = shift_at(runner.elapsed, Time::ZERO);
                let after = shift_at(runner.elapsed, agent.tick);
                let motion = BodyMotion::new(
                    lift.pivot + before,
                    after - before,
                    Quat::IDENTITY,
                    agent.tick.seconds(),
                );
                let platform = lift.placed(after).moving((after != before).then_some(motion));
                runner.step(&WithPlatform { level, platform }, controls);
                true
            },
        )?;
    }

    // On average a pawn waits for half of a lap.
    let wait = lift.arrivals.last().map_or(0.0, |lap| lap.seconds() / 2.0);
    Some(Link::new(agent, start, legs.into(), runner.elapsed + wait))
}

/// A level with one moving platform, on one tick.
struct WithPlatform<'a> {
    level: &'a Joined<'a>,
    platform: Placed<'a>,
}

impl Collision for WithPlatform<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let fixed = self.level.cast_ray(origin, direction, range);
        self.platform.cast_ray(origin, direction, fixed.map_or(range, |hit| hit.distance)).or(fixed)
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.level.contacts(capsule, reach, found);
        self.platform.contacts(capsule, reach, found);
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        self.level.volumes(capsule, found);
    }

    fn surface(&self, surface: SurfaceId) -> Surface {
        self.level.surface(surface)
    }

    fn motion(&self, body: u32) -> Option<BodyMotion> {
        self.platform.motion(body)
    }

    fn moving_bodies(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(u32)) {
        self.platform.moving_bodies(capsule, reach, found);
    }
}
