//! Walking from waypoint to waypoint.

use sinew_core::{Key, Vec2, Vec3, math};

use super::avoid::Wish;
use super::surroundings::Claim;
use super::{Ending, Journey, Navigator, Progress};
use crate::links::crossing::{Crossing, Outcome, START_TOLERANCE};
use crate::mesh::straight::Areas;
use crate::path::Technique;
use crate::plane::{flat, raised};
use crate::{Controls, NavMesh, Surroundings, Travel, Walker, Waypoint};

/// A pawn that is this many metres from where it was a tick ago has been teleported.
const TELEPORT_DISTANCE: f32 = 2.0;
/// The seconds between two checks that the next waypoint can be walked to.
const CHECK_PERIOD: f32 = 0.25;
/// Within this many metres of a corner, a pawn turns as soon as the way to the next waypoint is clear.
const CORNER_RANGE: f32 = 1.2;
/// A pawn starts to crouch this many metres before it must.
const CROUCH_AHEAD: f32 = 0.6;
/// A pawn that stays within this many metres of one place is getting nowhere.
const LINGER_RADIUS: f32 = 0.5;
/// After this many seconds of that, the pawn tries another direction, and then asks for a new path.
const STUCK_AFTER: f32 = 1.0;
/// The seconds for which it tries each direction.
const ESCAPE_TIME: f32 = 0.35;
/// A pawn may start on a link with this much speed across it, in metres a second.
const MAX_SIDEWAYS_SPEED: f32 = 1.0;

impl Navigator {
    /// One tick of a journey. Returns `None` if the pawn has nowhere to go on this tick.
    pub(super) fn travel(
        &mut self,
        journey: &mut Journey,
        walker: &Walker<'_>,
        around: &impl Surroundings,
    ) -> Option<Controls> {
        let position = walker.mover.position;
        let stride = TELEPORT_DISTANCE + walker.mover.velocity.length() * walker.seconds;
        if journey
            .last_position
            .replace(position)
            .is_some_and(|last| last.distance(position) > stride)
        {
            self.forget_path(journey);
        }

        if let Some(controls) = self.cross_link(journey, walker, around) {
            return Some(controls);
        }
        if journey.progress == Progress::Arrived {
            return None;
        }

        // A pawn in the air keeps its path, since it is not known yet which floor it will land on.
        let mesh = around.mesh();
        if walker.is_supported() || mesh.is_none() || self.path.is_empty() {
            self.update_plan(journey, walker, mesh);
            self.pass_waypoints(journey, walker, mesh);
        }

        if let Some(controls) = self.cross_link(journey, walker, around) {
            return Some(controls);
        }
        if self.has_ended(journey, walker, around) {
            return None;
        }

        if let Some(mesh) = mesh.filter(|_| walker.is_supported()) {
            self.check_leg(journey, walker, mesh);
        }
        self.walk(journey, walker, around)
    }

    fn forget_path(&mut self, journey: &mut Journey) {
        self.path.clear();
        journey.plan = None;
        journey.request = None;
        journey.crossing = None;
        journey.progress = Progress::Moving;
    }

    /// Goes on along the link that the pawn is on. Returns `None` if it is on none, or has come to its end.
    fn cross_link(
        &mut self,
        journey: &mut Journey,
        walker: &Walker<'_>,
        around: &impl Surroundings,
    ) -> Option<Controls> {
        loop {
            let crossing = journey.crossing.as_mut()?;
            let lifts = |lift, after| around.lift_shift(lift, after);
            let outcome = self.path.first().map_or(Outcome::Failed, |leg| {
                crossing.advance(walker, journey.leg_start, leg, &lifts)
            });

            match outcome {
                Outcome::Going(controls) => {
                    journey.progress = Progress::Moving;
                    // A pawn on a link cannot make way, so it has the first rank.
                    self.claim = Claim::Moving {
                        heading: flat(controls.wish).normalize_or_zero(),
                        rank: 0.0,
                    };
                    return Some(controls);
                }
                Outcome::Waiting(controls) => {
                    journey.progress = Progress::Riding;
                    journey.lingering.1 = 0.0;
                    self.claim = Claim::Idle;
                    return Some(controls);
                }
                Outcome::Done => {
                    self.pass_waypoint(journey);
                    journey.check_in = 0.0;
                }
                Outcome::Failed => {
                    journey.failures = journey.failures.saturating_add(1);
                    self.forget_path(journey);
                }
            }
        }
    }

    /// Drops the next waypoint, and starts on a link if one follows it.
    fn pass_waypoint(&mut self, journey: &mut Journey) {
        journey.leg_start = self.path.remove(0).at;
        journey.progress = Progress::Moving;
        journey.crossing =
            self.path.first().and_then(|leg| leg.technique).map(|_| Crossing::default());

        // A path that is asked for now would start on the wrong side of the link.
        if journey.crossing.is_some() {
            journey.request = None;
        }
    }

    /// Drops each waypoint that the pawn has reached or can cut past, but for the last.
    fn pass_waypoints(
        &mut self,
        journey: &mut Journey,
        walker: &Walker<'_>,
        mesh: Option<&NavMesh>,
    ) {
        while let (None, &[corner, next, ..]) = (journey.crossing, &self.path[..]) {
            let offset = corner.at - walker.mover.position;
            let distance = flat(offset).length();
            if distance > CORNER_RANGE || offset.y.abs() > walker.def.height {
                return;
            }

            let velocity = flat(walker.mover.velocity);
            let is_at = distance < START_TOLERANCE + velocity.length() * walker.seconds / 2.0;
            let can_pass = if next.technique == Some(Technique::RunOff) {
                is_at
            } else if let Some(technique) = next.technique {
                let direction = flat(next.at - corner.at).normalize_or_zero();
                let most = walker.def.walk_speed * technique.entry_speed() + MAX_SIDEWAYS_SPEED;
                let speeds = -MAX_SIDEWAYS_SPEED..=most;
                is_at
                    && velocity.perp_dot(direction).abs() <= MAX_SIDEWAYS_SPEED
                    && speeds.contains(&velocity.dot(direction))
            } else {
                let is_past = flat(offset).dot(flat(corner.at - journey.leg_start)) < 0.0;
                let may_cut =
                    is_past || (corner.travel != Travel::Crouch && next.travel != Travel::Crouch);
                is_at || (may_cut && mesh.is_some_and(|mesh| can_walk(mesh, walker, next.at)))
            };

            if !can_pass {
                return;
            }
            self.pass_waypoint(journey);
        }
    }

    /// Ends the journey if the pawn is at its goal, or at the nearest place. Returns whether it has ended.
    fn has_ended(
        &mut self,
        journey: &mut Journey,
        walker: &Walker<'_>,
        around: &impl Surroundings,
    ) -> bool {
        let Some(plan) = journey.plan.filter(|_| journey.request.is_none()) else { return false };
        if journey.progress == Progress::Unreachable {
            return true;
        }

        let position = walker.mover.position;
        let is_near = |point: Vec3, radius: f32| {
            flat(point - position).length() < radius
                && ((point.y - position.y).abs() < walker.def.height || plan.mesh.is_none())
        };
        let remaining = self.remaining(journey, position);
        let is_last_leg = self.path.len() <= 1 && plan.ending != Ending::Midway;

        // The goal may be off the mesh, or inside something that the pawn wants only to be near.
        let is_within =
            is_near(journey.goal, journey.within) && (is_last_leg || remaining < journey.within);
        let is_at_end =
            is_last_leg && self.path.last().is_none_or(|last| is_near(last.at, walker.def.radius));
        let end = self.path.last().map_or(journey.goal, |last| last.at);
        let is_crowded = || {
            plan.ending != Ending::Midway
                && super::avoid::is_crowded_out(walker, around, journey.goal, end, remaining)
        };

        if is_within || is_at_end || (journey.lingering.1 > 0.0 && is_crowded()) {
            let has_arrived = is_within || plan.ending == Ending::Goal;
            journey.progress = if has_arrived { Progress::Arrived } else { Progress::Unreachable };
            self.rested_at = Some(journey.goal);
            self.path.clear();
            return true;
        }

        false
    }

    /// The metres that are left of the path.
    fn remaining(&self, journey: &Journey, position: Vec3) -> f32 {
        let (length, _) = self
            .path
            .iter()
            .fold((0.0, position), |(length, from), leg| (length + from.distance(leg.at), leg.at));
        length + journey.plan.map_or(0.0, |plan| plan.beyond)
    }

    /// Now and then, plans again if the pawn has been pushed to where it cannot walk to its next waypoint.
    fn check_leg(&mut self, journey: &mut Journey, walker: &Walker<'_>, mesh: &NavMesh) {
        journey.check_in -= walker.seconds;
        if journey.check_in > 0.0 {
            return;
        }

        journey.check_in = CHECK_PERIOD;
        if self.path.first().is_some_and(|next| !can_walk(mesh, walker, next.at)) {
            self.replan(journey, walker, Some(mesh));
        }
    }

    /// Steers toward the next waypoint. Returns `None` if there is none yet.
    fn walk(
        &mut self,
        journey: &mut Journey,
        walker: &Walker<'_>,
        around: &impl Surroundings,
    ) -> Option<Controls> {
        let position = walker.mover.position;
        let corner = *self.path.first()?;
        let next = self.path.get(1).copied();
        let (direction, distance) = flat(corner.at - position).normalize_and_length();

        let remaining = self.remaining(journey, position);
        let speed = next.map_or(math::at_most(distance, 1.0), |next| {
            approach_speed(walker, direction, distance, &corner, &next)
        });
        let reach = if next.is_some() { f32::MAX } else { distance - journey.within };
        let wish = Wish { direction, speed, rank: remaining, reach };

        // A pawn that holds on to something here has caught it by chance, and lets go.
        let crouch = walker.is_holding_on()
            || corner.travel == Travel::Crouch
            || (distance < CROUCH_AHEAD && next.is_some_and(|next| next.travel == Travel::Crouch));
        let escape = self.escape(journey, walker, around.mesh(), wish);
        let steered = self.avoid(walker, around, escape.unwrap_or(wish));

        Some(Controls { crouch, ..Controls::toward(raised(steered)) })
    }

    /// Counts the time for which the pawn gets nowhere. Returns another way to try, while it is stuck.
    fn escape(
        &mut self,
        journey: &mut Journey,
        walker: &Walker<'_>,
        mesh: Option<&NavMesh>,
        wish: Wish,
    ) -> Option<Wish> {
        let position = walker.mover.position;
        let (place, before) = journey.lingering;
        let now = before + walker.seconds;
        journey.lingering =
            if place.distance(position) > LINGER_RADIUS { (position, 0.0) } else { (place, now) };

        let period = STUCK_AFTER + ESCAPE_TIME;
        let attempt = (journey.lingering.1 / period) as u64;
        if attempt > (before / period) as u64 {
            self.replan(journey, walker, mesh);
        }
        if journey.lingering.1 % period < STUCK_AFTER {
            return None;
        }

        // The direction derives from the place and the attempt, so that two who are stuck together differ.
        let mut rng = Key::seed(u64::from(place.x.to_bits()) << 32 | u64::from(place.z.to_bits()))
            .child(attempt)
            .rng();
        let (sin, cos) = math::sin_cos(rng.between(60.0, 300.0));
        let direction = wish.direction.rotate(Vec2::new(cos, sin));
        let is_safe = mesh.is_none_or(|mesh| {
            super::avoid::is_open(mesh, mesh.locate(position, mesh.margin()), direction)
        });

        is_safe.then_some(Wish { direction, speed: 0.6, ..wish })
    }
}

/// Whether a pawn can walk straight to a point of the mesh.
fn can_walk(mesh: &NavMesh, walker: &Walker<'_>, to: Vec3) -> bool {
    mesh.locate(walker.mover.position, mesh.margin())
        .is_some_and(|from| mesh.leads_to(from, to, Areas::Any))
}

/// The fraction of full speed from which a pawn can brake for the turn at a corner, or for the link that starts there.
fn approach_speed(
    walker: &Walker<'_>,
    direction: Vec2,
    distance: f32,
    corner: &Waypoint,
    next: &Waypoint,
) -> f32 {
    let def = walker.def;
    let full = math::at_least(def.walk_speed, 0.1);
    let onward = flat(next.at - corner.at).normalize_or(direction);

    let at_corner = match next.technique {
        None | Some(Technique::RunOff) => {
            full * math::at_least(0.65 + 0.35 * direction.dot(onward), 0.4)
        }
        Some(technique) => {
            let across =
                if direction.dot(onward) > 0.0 { direction.perp_dot(onward).abs() } else { 1.0 };
            math::at_most(
                full * technique.entry_speed(),
                0.7 * MAX_SIDEWAYS_SPEED / math::at_least(across, 0.01),
            )
        }
    };

    let room = math::at_least(distance - START_TOLERANCE, 0.0);
    let speed = (at_corner * at_corner + 1.4 * def.acceleration * room).sqrt();
    math::at_most(speed / full, 1.0)
}
