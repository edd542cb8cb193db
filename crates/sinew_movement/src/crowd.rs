//! Pawns as obstacles to each other.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::collision::{Body, Capsule, Contact};
use sinew_core::{Key, PawnId, Vec3, math};

/// The side of a square of the grid, in metres.
const SQUARE: f32 = 2.0;
/// How far a pawn may come in a tick beyond what its velocity says, in metres.
const UNEXPECTED_TRAVEL: f32 = 0.01;
/// Pawns that overlap by less than this many metres are not pushed apart, so that they come to rest.
const LEAST_PUSHED_DEPTH: f32 = 0.005;
/// The most pawns that one touches, or is pushed by, in one query.
const MAX_CONTACTS: usize = 32;
/// A pawn that is in this many others is in a heap, and looks for no more.
const MAX_OVERLAPS: usize = 6;
/// A pawn is in another if they overlap by this many metres.
const DEEP_OVERLAP: f32 = 0.02;
/// The most pawns of one square that a query looks at. Only pawns that overlap deeply are ever more.
const MAX_IN_SQUARE: usize = 128;
/// The buckets for each pawn. Few squares then share one, and most empty squares cost one read.
const BUCKETS_EACH: usize = 8;

/// One pawn, as it was when a tick began.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CrowdMember {
    /// The pawn's id.
    pub id: PawnId,
    /// The pawn's shape.
    pub capsule: Capsule,
    /// The pawn's velocity.
    pub velocity: Vec3,
    /// Whether others bump into the pawn.
    pub blocks: bool,
    /// The speed at which the pawn and those that it overlaps are pushed apart, in metres a second.
    #[serde(default)]
    pub soft_push: f32,
}

impl CrowdMember {
    /// A pawn with this shape and velocity.
    pub fn new(id: PawnId, capsule: Capsule, velocity: Vec3) -> Self {
        Self { id, capsule, velocity, blocks: true, soft_push: 0.0 }
    }

    /// The metres between this pawn and another. It is below 0 if they overlap.
    pub fn gap_to(&self, other: &Self) -> f32 {
        let (apart, _) = math::between_segments(segment(&self.capsule), segment(&other.capsule));
        apart.length() - self.capsule.radius - other.capsule.radius
    }
}

/// One member's place in the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Link {
    square: [i32; 2],
    /// The index of the next member in the same bucket plus 1, or 0 at the end.
    next: u32,
}

/// Pawns in a grid. Each moves against where the others were, so the order of their steps does not matter.
///
/// So that two who walk at each other do not both take the gap between them, each is offered half of
/// it. Of an overlap, each undoes half.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "(Vec<CrowdMember>, f32)", into = "(Vec<CrowdMember>, f32)")]
pub struct Crowd {
    members: Vec<CrowdMember>,
    /// For each bucket of squares, the index of its first member plus 1, or 0 if it is empty.
    heads: Vec<u32>,
    /// Where each member is in the grid.
    links: Vec<Link>,
    /// How far from its feet any member reaches, across the grid.
    reach: f32,
    /// The length of the tick.
    seconds: f32,
    /// Whether any member pushes softly.
    has_soft: bool,
}

sinew_core::clone_in_place!(Crowd { members, heads, links, reach, seconds, has_soft });

impl From<(Vec<CrowdMember>, f32)> for Crowd {
    fn from((members, seconds): (Vec<CrowdMember>, f32)) -> Self {
        let mut crowd = Self::default();
        crowd.gather(members, seconds);
        crowd
    }
}

impl From<Crowd> for (Vec<CrowdMember>, f32) {
    fn from(crowd: Crowd) -> Self {
        (crowd.members, crowd.seconds)
    }
}

/// The square of the grid that a point is in.
fn square(point: Vec3) -> [i32; 2] {
    // The point is shifted to be positive, so that cutting off the fraction rounds down.
    let along = |at: f32| ((at + 2.0 * math::WORLD_LIMIT) / SQUARE) as i32;
    [along(point.x), along(point.z)]
}

/// A capsule's axis, as its lower end and the vector to its upper end.
fn segment(capsule: &Capsule) -> [Vec3; 2] {
    [capsule.axis()[0], capsule.up * (capsule.height - 2.0 * capsule.radius)]
}

impl Crowd {
    /// Replaces the crowd with these pawns, for a tick of `seconds`. It reuses its memory.
    pub fn gather(&mut self, members: impl IntoIterator<Item = CrowdMember>, seconds: f32) {
        self.members.clear();
        self.members.extend(members);
        self.sort_into_squares(seconds);
    }

    fn sort_into_squares(&mut self, seconds: f32) {
        self.heads.clear();
        self.heads.resize((self.members.len() * BUCKETS_EACH).next_power_of_two(), 0);
        self.links.clear();
        self.reach = 0.0;
        self.seconds = seconds;
        self.has_soft = self.members.iter().any(|member| member.soft_push > 0.0);

        for (member, place) in self.members.iter().zip(1..) {
            let capsule = &member.capsule;
            let square = square(capsule.feet);
            let bucket = self.bucket(square);
            self.links
                .push(Link { square, next: std::mem::replace(&mut self.heads[bucket], place) });

            let lean = capsule.up.with_y(0.0).length() * capsule.height;
            self.reach = math::at_least(
                self.reach,
                capsule.radius + lean + self.stride(member.velocity.length()),
            );
        }
    }

    /// Puts `member` in place of the pawn `id`, or takes that out. It reuses its memory.
    pub fn replace(&mut self, id: PawnId, member: Option<CrowdMember>) {
        self.members.retain(|other| other.id != id);
        self.members.extend(member);
        self.sort_into_squares(self.seconds);
    }

    fn bucket(&self, [x, z]: [i32; 2]) -> usize {
        (z as u32).wrapping_mul(0x9E37_79B1).wrapping_add(x as u32) as usize
            & (self.heads.len() - 1)
    }

    /// How far a pawn at `speed` may come in this tick, in metres.
    fn stride(&self, speed: f32) -> f32 {
        math::between(speed * self.seconds, 0.0, 0.5) + UNEXPECTED_TRAVEL
    }

    /// Calls `found` with each member that may reach into a box, at any height, in a fixed order.
    pub fn within(&self, bounds: [Vec3; 2], mut found: impl FnMut(&CrowdMember)) {
        _ = self.visit(bounds, usize::MAX, |member| {
            found(member);
            ControlFlow::Continue(())
        });
    }

    /// As [`Crowd::within`], but of a heap of pawns it takes only 128 in each 2 m square. Use it for what every pawn
    /// does on every tick, so that a heap does not cost the square of its size.
    pub fn sample_within(&self, bounds: [Vec3; 2], mut found: impl FnMut(&CrowdMember)) {
        _ = self.visit(bounds, MAX_IN_SQUARE, |member| {
            found(member);
            ControlFlow::Continue(())
        });
    }

    /// Calls `found` with the members that may reach into a box, until it breaks.
    #[inline]
    fn visit(
        &self,
        [least, most]: [Vec3; 2],
        most_in_square: usize,
        mut found: impl FnMut(&CrowdMember) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let least = least - self.reach;
        let most = most + self.reach;
        let [x0, z0] = square(least);
        let [x1, z1] = square(most);

        let inside = |member: &&CrowdMember| {
            let feet = member.capsule.feet;
            (least.x..=most.x).contains(&feet.x) && (least.z..=most.z).contains(&feet.z)
        };

        if (i64::from(x1 - x0) + 1) * (i64::from(z1 - z0) + 1) > self.members.len() as i64 {
            return self.members.iter().filter(inside).try_for_each(found);
        }

        for z in z0..z1.saturating_add(1) {
            for x in x0..x1.saturating_add(1) {
                let mut place = self.heads[self.bucket([x, z])] as usize;
                let mut left = most_in_square;

                while place > 0 && left > 0 {
                    let link = self.links[place - 1];
                    if link.square == [x, z] {
                        left -= 1;
                        let member = &self.members[place - 1];
                        if inside(&member) {
                            found(member)?;
                        }
                    }
                    place = link.next as usize;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Calls `found` for each other pawn within `reach` of `capsule`. `own` is the pawn that asks, as it was.
    /// Call it from [`Collision::contacts`](sinew_core::collision::Collision::contacts).
    pub fn contacts(
        &self,
        own: &CrowdMember,
        capsule: &Capsule,
        reach: f32,
        found: &mut dyn FnMut(Contact),
    ) {
        self.contacts_among(own, capsule, reach, |_| true, found);
    }

    /// As [`Crowd::contacts`], for only the members that `counts` takes.
    #[inline]
    pub fn contacts_among(
        &self,
        own: &CrowdMember,
        capsule: &Capsule,
        reach: f32,
        counts: impl Fn(&CrowdMember) -> bool,
        found: &mut dyn FnMut(Contact),
    ) {
        let mut nearby = ArrayVec::<_, MAX_CONTACTS>::new();
        let mut overlaps = 0;
        _ = self.visit(capsule.bounds(reach), MAX_IN_SQUARE, |other| {
            if other.blocks
                && other.id != own.id
                && counts(other)
                && let Some(contact) = self.contact(own, other, capsule, reach)
            {
                overlaps += usize::from(contact.distance < -DEEP_OVERLAP);
                nearby.push((other.id, contact));
            }
            break_if(nearby.is_full() || overlaps == MAX_OVERLAPS)
        });

        // Contacts are given in order of id, so that a client which knows fewer pawns has the same order.
        nearby.sort_unstable_by_key(|(id, _)| *id);
        for &(_, contact) in &nearby {
            found(contact);
        }
    }

    /// Whether any member pushes softly.
    pub fn has_soft_members(&self) -> bool {
        self.has_soft
    }

    /// The level velocity that takes `own` out of the pawns that it overlaps, where either of the two pushes softly.
    pub fn push_on(&self, own: &CrowdMember) -> Vec3 {
        let takes_part = |member: &CrowdMember| member.blocks || member.soft_push > 0.0;
        if !takes_part(own) {
            return Vec3::ZERO;
        }

        let mut pushes = ArrayVec::<_, MAX_CONTACTS>::new();
        _ = self.visit(own.capsule.bounds(0.0), MAX_IN_SQUARE, |other| {
            let speed = math::at_least(own.soft_push, other.soft_push);
            let depth = -own.gap_to(other);
            if other.id == own.id
                || !takes_part(other)
                || speed == 0.0
                || depth < LEAST_PUSHED_DEPTH
            {
                return ControlFlow::Continue(());
            }

            // Each of the two undoes at most half of the overlap.
            let speed = math::at_most(speed, depth / 2.0 / self.seconds);
            let apart =
                (own.capsule.feet - other.capsule.feet).reject_from_normalized(own.capsule.up);
            let way =
                if apart.length() > 1e-3 { apart.normalize() } else { separation(own, other) };

            pushes.push((other.id, way * speed));
            break_if(pushes.is_full())
        });

        // Pushes are added in order of id, so that a client has the same sum.
        pushes.sort_unstable_by_key(|(id, _)| *id);
        let fastest = pushes.iter().map(|(_, push)| push.length()).fold(0.0, math::at_least);
        pushes.iter().map(|(_, push)| push).sum::<Vec3>().clamp_length_max(fastest)
    }

    /// The contact of `capsule` with `other`, which is taken to come up to half of the gap toward `own`.
    fn contact(
        &self,
        own: &CrowdMember,
        other: &CrowdMember,
        capsule: &Capsule,
        reach: f32,
    ) -> Option<Contact> {
        let [start, along] = segment(&other.capsule);
        let radius = other.capsule.radius;
        let (apart, _) = math::between_segments(segment(&own.capsule), [start, along]);

        let way = apart
            .try_normalize()
            .filter(|_| apart.length() > 1e-3)
            .unwrap_or_else(|| separation(own, other));

        let gap = apart.length() - radius - own.capsule.radius - crate::sweep::SKIN;
        let start = start + way * math::at_most(gap / 2.0, self.stride(other.velocity.dot(way)));

        let (apart, t) = math::between_segments(segment(capsule), [start, along]);
        let normal = apart.normalize_or(way);
        let distance = apart.length() - radius - capsule.radius;

        let mut contact = Contact::new(start + along * t + normal * radius, normal, distance);
        contact.body = Body::Pawn(other.id);
        contact.velocity = other.velocity;
        (distance <= reach).then_some(contact)
    }
}

fn break_if(is_done: bool) -> ControlFlow<()> {
    if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// The way for `own` to leave a pawn that it is exactly on. That pawn is given the opposite.
fn separation(own: &CrowdMember, other: &CrowdMember) -> Vec3 {
    let low = own.id.min(other.id);
    let high = own.id.max(other.id);
    let (sin, cos) =
        math::sin_cos(Key::seed(low.0.into()).child(high.0.into()).rng().between(-60.0, 60.0));
    let side = own.capsule.up.cross(Vec3::Z).normalize_or(Vec3::X);
    (side * cos + own.capsule.up.cross(side) * sin) * if own.id == low { -1.0 } else { 1.0 }
}
