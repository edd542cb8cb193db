//! Keeping clear of other pawns, and making way for them.
//!
//! Each pawn has a rank, which is the length of its path that is left. One that stands in the way of a lower rank makes
//! way, and takes that rank for as long as it does, so those behind it make way too. The lowest rank in a crowd
//! therefore always moves on, and a doorway cannot lock.

use arrayvec::ArrayVec;
use sinew_core::{Vec2, Vec3, math};

use super::Navigator;
use super::surroundings::Claim;
use crate::mesh::locate::Spot;
use crate::mesh::straight::Areas;
use crate::plane::{flat, raised};
use crate::{Controls, NavMesh, Surroundings, Walker};

/// The most neighbours that a pawn heeds, nearest first.
const MAX_NEIGHBOURS: usize = 10;
/// The gap that a pawn tries to keep from another, in metres.
const CLEARANCE: f32 = 0.06;
/// A pawn looks this many seconds ahead for collisions.
const HORIZON: f32 = 0.35;
/// A pawn makes way for one that is within this many metres of touching it.
const YIELD_RANGE: f32 = 0.45;
/// What a rank rises by, each time that it is passed on.
const RANK_STEP: f32 = 0.05;
/// The rank of a pawn that has no goal.
const IDLE_RANK: f32 = 1e6;
/// The fraction of full speed at which a pawn makes way.
const YIELD_SPEED: f32 = 0.7;
/// A direction is open if the mesh goes on along it for this many of the agent's radii.
const OPEN_RADII: f32 = 1.5;
/// The turns that a pawn tries, to pass another: the cosine and the sine of 15°, 30°, 50°, 70°, 90° and 110°.
const TURNS: [Vec2; 6] = [
    Vec2::new(0.9659, 0.2588),
    Vec2::new(0.866, 0.5),
    Vec2::new(0.6428, 0.766),
    Vec2::new(0.342, 0.9397),
    Vec2::new(0.0, 1.0),
    Vec2::new(-0.342, 0.9397),
];
/// How many of those turns a pawn tries, to pass one that is going somewhere too.
const POLITE_TURNS: usize = 4;
/// The seconds for which a pawn that has made way tries to get back.
const RETURN_TIME: f32 = 2.0;

/// Where a pawn would go if it were alone.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    /// A unit vector, or zero.
    pub direction: Vec2,
    /// A fraction of full speed.
    pub speed: f32,
    pub rank: f32,
    /// The metres after which the pawn will have stopped.
    pub reach: f32,
}

/// A neighbour, seen from the pawn.
#[derive(Clone, Copy)]
struct Other {
    offset: Vec2,
    distance: f32,
    velocity: Vec2,
    /// The distance at which the two touch.
    contact: f32,
    claim: Option<Claim>,
}

impl Other {
    fn rank(&self) -> Option<f32> {
        self.claim
            .map(|claim| if let Claim::Moving { rank, .. } = claim { rank } else { IDLE_RANK })
    }

    /// Whether a pawn with this velocity comes too near within `seconds`.
    fn is_hit(&self, velocity: Vec2, seconds: f32) -> bool {
        let closing = velocity - self.velocity;
        let approach = closing.dot(self.offset);
        if approach <= 0.05 * self.distance {
            return false;
        }

        let nearest_at = math::at_most(approach / closing.length_squared(), seconds);
        let limit = self.contact + CLEARANCE;
        (self.offset - closing * nearest_at).length_squared() < limit * limit
    }
}

/// The pawns around one pawn, and the ground under it.
struct Scene<'a, S> {
    walker: &'a Walker<'a>,
    around: &'a S,
    others: ArrayVec<Other, { MAX_NEIGHBOURS + 1 }>,
    spot: std::cell::OnceCell<Option<Spot>>,
}

impl<'a, S: Surroundings> Scene<'a, S> {
    fn gather(walker: &'a Walker<'a>, around: &'a S, wish: Wish) -> Self {
        let def = walker.def;
        let position = walker.mover.position;
        let ahead =
            position + raised(wish.direction) * (1.5 * wish.speed * def.walk_speed * HORIZON);
        let margin = def.radius + YIELD_RANGE;
        let mut others: ArrayVec<Other, _> = ArrayVec::new();

        around.neighbours(
            [position.min(ahead) - margin, position.max(ahead) + margin],
            |neighbour| {
                let body = neighbour.capsule;
                if !(-body.height..def.height).contains(&(body.feet.y - position.y)) {
                    return;
                }

                let offset = flat(body.feet - position);
                let other = Other {
                    offset,
                    distance: offset.length(),
                    velocity: flat(neighbour.velocity),
                    contact: def.radius + body.radius,
                    claim: neighbour.intent.map(|intent| intent.0),
                };
                others.insert(
                    others.partition_point(|known| known.distance <= other.distance),
                    other,
                );
                others.truncate(MAX_NEIGHBOURS);
            },
        );

        Self { walker, around, others, spot: std::cell::OnceCell::new() }
    }

    fn is_open(&self, direction: Vec2) -> bool {
        self.around.mesh().is_none_or(|mesh| {
            let spot =
                self.spot.get_or_init(|| mesh.locate(self.walker.mover.position, mesh.margin()));
            is_open(mesh, *spot, direction)
        })
    }

    /// The neighbour of lowest rank below `rank` whose way the pawn stands in, with its heading and its rank.
    fn pusher(&self, rank: f32) -> Option<(&Other, Vec2, f32)> {
        let pushing = self.others.iter().filter_map(|other| {
            let Some(Claim::Moving { heading, rank: own }) = other.claim else { return None };
            let ahead = -other.offset.dot(heading);
            let aside = other.offset.perp_dot(heading).abs();

            let is_in_way = ahead > 0.0
                && aside < other.contact + CLEARANCE
                && other.distance < other.contact + YIELD_RANGE;
            (is_in_way && own + RANK_STEP < rank).then_some((other, heading, own))
        });

        pushing.min_by(|a, b| a.2.total_cmp(&b.2))
    }

    /// The direction that takes the pawn out of the way of one who comes along `heading`.
    fn way_out(&self, pusher: &Other, heading: Vec2, rank: f32) -> Vec2 {
        let side = heading.perp() * if heading.perp_dot(pusher.offset) > 0.0 { -1.0 } else { 1.0 };
        let away = -pusher.offset.normalize_or(-heading);
        let ways =
            [side + heading * 0.3, side + heading, heading, heading - side, heading * 0.3 - side];
        let mut open = ways
            .into_iter()
            .map(Vec2::normalize_or_zero)
            .filter(|way| way.dot(away) > 0.0 && self.is_open(*way));

        let is_fixed = |other: &&Other| other.rank().is_none_or(|own| own <= rank);
        let is_free = |way: &Vec2| {
            !self
                .others
                .iter()
                .filter(is_fixed)
                .any(|other| other.offset.dot(*way) > 0.0 && other.is_hit(*way, 0.2))
        };
        open.clone().find(is_free).or_else(|| open.next()).unwrap_or(Vec2::ZERO)
    }

    /// The nearest neighbour that the pawn would hit, if it went along `direction`.
    fn first_hit(&self, wish: Wish, direction: Vec2) -> Option<&Other> {
        let speed = math::at_least(wish.speed * self.walker.def.walk_speed, 0.1);
        let seconds = math::between(wish.reach / speed, 0.0, HORIZON);
        self.others.iter().find(|other| other.is_hit(direction * speed, seconds))
    }

    /// The least turn that passes every neighbour, with its side. `side` is tried first.
    fn way_past(&self, wish: Wish, side: f32, turns: &[Vec2]) -> Option<(Vec2, f32)> {
        [side, -side].into_iter().find_map(|side| {
            let ways = turns.iter().map(|turn| wish.direction.rotate(turn.with_y(turn.y * side)));
            let mut free = ways.filter(|&way| self.first_hit(wish, way).is_none());
            free.next().filter(|&way| self.is_open(way)).map(|way| (way, side))
        })
    }
}

impl Navigator {
    /// The wish that keeps clear of the neighbours, as a fraction of full speed.
    pub(super) fn avoid(
        &mut self,
        walker: &Walker<'_>,
        around: &impl Surroundings,
        mut wish: Wish,
    ) -> Vec2 {
        let scene = Scene::gather(walker, around, wish);

        if let Some((pusher, heading, rank)) = scene.pusher(wish.rank) {
            wish.rank = rank + RANK_STEP;

            // A pawn that is going the same way clears the way by going on.
            let leads = wish.direction.dot(heading) > 0.5
                && wish.direction.dot(-pusher.offset) > 0.7 * pusher.distance;
            if !leads {
                let way = scene.way_out(pusher, heading, wish.rank);
                self.claim = Claim::Moving { heading: way, rank: wish.rank };
                return way * YIELD_SPEED;
            }
        }

        self.claim = Claim::Moving { heading: wish.direction, rank: wish.rank };
        let Some(blocker) = scene.first_hit(wish, wish.direction) else {
            self.side = 0;
            return wish.direction * wish.speed;
        };

        // Two who meet head on both keep to their right.
        let is_on_left = wish.direction.perp_dot(blocker.offset) > -0.02;
        let side = if self.side != 0 {
            f32::from(self.side)
        } else if is_on_left {
            -1.0
        } else {
            1.0
        };
        let turns = if blocker.claim.is_some() { &TURNS[..POLITE_TURNS] } else { &TURNS[..] };

        if let Some((way, side)) = scene.way_past(wish, side, turns) {
            self.side = side as i8;
            self.claim = Claim::Moving { heading: way, rank: wish.rank };
            return way * wish.speed;
        }

        // With no way past, the pawn goes up to one who will make way, and queues behind any other.
        let will_yield = blocker.rank().is_some_and(|rank| rank > wish.rank + RANK_STEP);
        let gap = blocker.distance - blocker.contact - if will_yield { -0.2 } else { CLEARANCE };
        let following = math::at_least(blocker.velocity.dot(wish.direction), 0.0) + gap / HORIZON;
        wish.direction
            * math::between(following / math::at_least(walker.def.walk_speed, 0.1), 0.0, wish.speed)
    }

    /// One tick of a pawn that has nowhere to go. It makes way for those who have, and then goes back.
    pub(super) fn stand_by(&mut self, walker: &Walker<'_>, around: &impl Surroundings) -> Controls {
        let position = walker.mover.position;
        let still = Wish { direction: Vec2::ZERO, speed: 0.0, rank: IDLE_RANK, reach: 0.0 };
        let scene = Scene::gather(walker, around, still);

        if let Some((pusher, heading, rank)) = scene.pusher(IDLE_RANK) {
            let way = scene.way_out(pusher, heading, rank + RANK_STEP);
            self.post = Some((self.post.map_or(position, |post| post.0), RETURN_TIME));

            self.claim = Claim::Moving { heading: way, rank: rank + RANK_STEP };
            return Controls::toward(raised(way * YIELD_SPEED));
        }

        self.claim = self.rested_at.map_or(Claim::Idle, Claim::Settled);

        let Some((post, seconds)) = self.post else { return Controls::default() };
        let (direction, distance) = flat(post - position).normalize_and_length();
        let back = Wish {
            direction,
            speed: math::at_most(distance, YIELD_SPEED),
            reach: distance,
            ..still
        };
        self.post = Some((post, seconds - walker.seconds))
            .filter(|post| post.1 > 0.0 && distance > walker.def.radius / 2.0);

        let is_clear = scene.first_hit(back, direction).is_none() && scene.is_open(direction);
        Controls::toward(if is_clear { raised(direction * back.speed) } else { Vec3::ZERO })
    }
}

/// Whether the mesh goes on from a spot along a direction, far enough to step that way.
pub(super) fn is_open(mesh: &NavMesh, from: Option<Spot>, direction: Vec2) -> bool {
    from.is_none_or(|from| {
        let to = from.point + raised(direction) * (OPEN_RADII * mesh.radius);
        mesh.follow_line(from, to, Areas::Any).is_some()
    })
}

/// Whether a pawn is as near to the `end` of its path as the others let it be: one stands on it, or those who have
/// come to the same `goal` fill the ground up to the pawn.
pub(super) fn is_crowded_out(
    walker: &Walker<'_>,
    around: &impl Surroundings,
    goal: Vec3,
    end: Vec3,
    remaining: f32,
) -> bool {
    /// The most of the agent's radii that a crowd reaches from its goal.
    const LARGEST_CROWD: f32 = 30.0;
    /// The radius of a crowd, in the agent's radii, over the square root of its number.
    const CROWD_SPREAD: f32 = 1.7;

    let position = walker.mover.position;
    let radius = walker.def.radius;
    if remaining > LARGEST_CROWD * radius {
        return false;
    }

    let mut is_touching = false;
    let mut is_taken = false;
    let mut count = 0.0_f32;
    let range = remaining + 2.0 * radius;

    around.neighbours([end - range, end + range], |other| {
        let feet = other.capsule.feet;
        let contact = radius + other.capsule.radius;
        let claim = other.intent.map(|intent| intent.0);
        if (feet.y - end.y).abs() > walker.def.height || matches!(claim, Some(Claim::Moving { .. }))
        {
            return;
        }

        let is_near = flat(feet - position).length() < contact + YIELD_RANGE + CLEARANCE;
        is_taken |= is_near && flat(feet - end).length() < contact && other.velocity.length() < 0.5;

        if matches!(claim, Some(Claim::Settled(own)) if own.distance(goal) < 2.0 * radius) {
            is_touching |= is_near;
            count += 1.0;
        }
    });

    is_taken || (is_touching && remaining < radius * (2.0 + CROWD_SPREAD * count.sqrt()))
}
