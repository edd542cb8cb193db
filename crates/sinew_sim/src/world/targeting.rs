//! Finding targets among the pawns and the objects.

use crate::Holder;
use sinew_ability::{Findable, Shape, Target, TargetQuery, Teams};
use sinew_core::collision::Capsule;
use sinew_core::{Tag, TagQuery, Vec2, Vec3, math};
use sinew_input::Aim;

use crate::replication::rewind::SeenPawn;
use crate::world::object_index::{Layer, ObjectView};
use crate::{Channel, Content, Filter, HolderId, Occupant, PawnView, Viewpoint, WorldView};

/// One `find`, for a debugger to draw. There is one for each hit, or one with none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TargetTrace {
    /// The capsule of the pawn that searched.
    pub body: Capsule,
    /// The unit vector that the pawn looked along.
    pub direction: Vec3,
    /// The shape that was searched.
    pub shape: Shape,
    /// The target that was found, if any.
    pub hit: Option<Target>,
}

/// One holder's search for targets.
pub(crate) struct TargetSearch<'a> {
    pub content: &'a Content,
    pub view: &'a WorldView,
    pub query: &'a TargetQuery,
    pub id: HolderId,
    pub team: Option<u8>,
}

/// Targets, each with its distance in metres.
type Found = Vec<(f32, Target)>;

impl TargetSearch<'_> {
    /// Puts what the query hits in `found`, nearest first. `inside` are the pawns in the searcher's trigger.
    pub(crate) fn run(&self, from: Option<Viewpoint>, inside: &[Occupant], found: &mut Found) {
        found.clear();
        match (self.query.shape, from) {
            (Shape::Inside, _) => self.find_inside(inside, found),
            (Shape::All, _) if matches!(self.query.among, Findable::Teams | Findable::Players) => {
                self.find_bodiless(found)
            }
            (Shape::All, _) => self.find_all(from.map(|from| from.eyes()), found),
            (Shape::Ray(range), Some(from)) => found.extend(self.find_on_ray(from, range)),
            (_, Some(from)) => self.find_in_shape(from, found),
            (_, None) => {}
        }
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.pawn.cmp(&b.1.pawn)));
    }

    /// Whether the query takes a holder with this id, team and tags.
    fn wants(
        &self,
        id: HolderId,
        team: Option<u8>,
        tags: impl Iterator<Item = Tag> + Clone,
    ) -> bool {
        let query = self.query;
        let is_ally = team.is_some() && team == self.team;

        id != self.id
            && (query.team == Teams::Any || is_ally == (query.team == Teams::Allies))
            && (query.of_team.is_none() || query.of_team == team)
            && query.tags.as_ref().is_none_or(|query| query.matches(tags))
    }

    fn wants_pawn(&self, seen: &SeenPawn<'_>) -> bool {
        let pawn = seen.view;
        self.query.among != Findable::Objects
            && self.wants(pawn.id, Some(pawn.team), pawn.tags.iter())
            && (!pawn.dead || self.wants_corpse(pawn))
    }

    /// Whether the query takes a dead pawn that passes its other tests.
    fn wants_corpse(&self, pawn: &PawnView) -> bool {
        let attributes = self.content.abilities.attributes();
        let marks_death = |tag: &Tag| {
            attributes.iter().any(|(_, def)| def.is_fatal() && def.empty_tag() == Some(*tag))
        };
        let asks_for_death =
            |query: &TagQuery| !query.matches(pawn.tags.iter().filter(|tag| !marks_death(tag)));

        self.query.dead.unwrap_or_else(|| {
            !matches!(self.query.shape, Shape::Ray(_))
                || self.query.tags.as_ref().is_some_and(asks_for_death)
        })
    }

    fn wants_object(&self, view: &ObjectView) -> bool {
        let object = &view.object;
        let object_type = self.content.object_type(object.kind);
        let is_findable =
            object.on && object_type.is_some_and(|object_type| object_type.is_findable);

        self.query.among != Findable::Pawns
            && is_findable
            && self.wants(object.id, object.team, object.tags(self.content))
    }

    /// The pawns that the query takes, each with its capsule.
    fn pawns(&self) -> impl Iterator<Item = (HolderId, Capsule)> {
        self.view
            .all_seen()
            .filter(|seen| self.wants_pawn(seen))
            .map(|seen| (seen.view.id, seen.capsule()))
    }

    fn filter(&self, channel: Channel) -> Filter {
        Filter::new(channel).of_team(self.team).ignoring(self.id)
    }

    fn find_inside(&self, inside: &[Occupant], found: &mut Found) {
        let pawns = inside.iter().filter_map(|occupant| self.view.seen(occupant.pawn));
        for seen in pawns.filter(|seen| self.wants_pawn(seen)) {
            found.push((0.0, Target::new(Some(seen.view.id), seen.capsule().centre())));
        }
    }

    /// Finds the teams or the players.
    fn find_bodiless(&self, found: &mut Found) {
        for holder in self.view.holders.iter() {
            let id = holder.id();
            let is_of_kind = matches!(
                (Holder::of(id), self.query.among),
                (Holder::Team(_), Findable::Teams) | (Holder::Player(_), Findable::Players)
            );

            if is_of_kind && self.wants(id, holder.team, holder.actor.tags().iter()) {
                found.push((0.0, Target::new(Some(id), Vec3::ZERO)));
            }
        }
    }

    /// With no `eyes` to measure from, the targets come in order of id.
    fn find_all(&self, eyes: Option<Vec3>, found: &mut Found) {
        let mut add = |id, point: Vec3| {
            found.push((
                eyes.map_or(0.0, |eyes| eyes.distance(point)),
                Target::new(Some(id), point),
            ));
        };

        for (id, body) in self.pawns() {
            add(id, body.centre());
        }
        if self.query.among != Findable::Pawns {
            for view in self.view.objects.iter().filter(|view| self.wants_object(view)) {
                add(view.object.id, view.object.centre(self.content));
            }
        }
    }

    /// What stops a shot stops the ray. An object that the query does not take counts as the level.
    fn find_on_ray(&self, from: Viewpoint, range: f32) -> Option<(f32, Target)> {
        let eyes = from.eyes();
        let forward = from.look();
        let is_wanted =
            |id: &HolderId| self.view.objects.get(*id).is_some_and(|view| self.wants_object(view));

        let wall =
            self.view.cast_ray(self.content, eyes, forward, range, self.filter(Channel::Shots));
        let wall = wall.map(|hit| (hit.distance, hit.holder.filter(is_wanted)));
        let struck = self
            .pawns()
            .filter_map(|(id, body)| Some((ray_to_capsule(eyes, forward, &body)?, Some(id))));
        let in_range = struck.filter(|&(distance, _)| distance <= range);

        let (distance, holder) =
            wall.into_iter().chain(in_range).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((distance, Target::new(holder, eyes + forward * distance)))
    }

    /// Searches a sphere, a cone or a box.
    fn find_in_shape(&self, from: Viewpoint, found: &mut Found) {
        let eyes = from.eyes();
        let sight = self.view.filtered(self.content, self.filter(Channel::Sight));
        let mut add = |id, point: Vec3, object| {
            if self.query.through_walls || sight.is_clear(eyes, point, object) {
                found.push((point.distance(eyes), Target::new(Some(id), point)));
            }
        };

        for (id, body) in self.pawns().filter(|(_, body)| covers(self.query.shape, from, body)) {
            add(id, body.nearest_on_axis(eyes), None);
        }
        if self.query.among == Findable::Pawns {
            return;
        }

        let reach = from.body.height + extent(self.query.shape);
        self.view.objects.within(Layer::Findable, [eyes - reach, eyes + reach], |view| {
            // An object counts as the point of its bounding box that is nearest to the searcher, or to its aim.
            let nearest = view.nearest_point(from.body.centre());
            let on_aim = view.nearest_point(eyes + from.look() * nearest.distance(eyes));
            let is_covered =
                |point: &Vec3| covers(self.query.shape, from, &Capsule::upright(*point, 0.0, 0.0));

            if let Some(point) = [nearest, on_aim].into_iter().find(is_covered)
                && self.wants_object(view)
            {
                add(view.object.id, point, Some(&view.object));
            }
        });
    }
}

/// The furthest that a sphere, cone or box reaches, in metres.
fn extent(shape: Shape) -> f32 {
    match shape {
        Shape::Sphere(reach) | Shape::Cone { range: reach, .. } => reach,
        Shape::Box(size) => Vec3::from(size).length(),
        _ => 0.0,
    }
}

/// Whether a sphere, cone or box reaches a capsule.
fn covers(shape: Shape, from: Viewpoint, other: &Capsule) -> bool {
    let gap_from = |point: Vec3| other.nearest_on_axis(point).distance(point) - other.radius;

    match shape {
        Shape::Sphere(radius) => gap_from(from.body.centre()) <= radius,
        Shape::Cone { range, half_angle } => {
            let eyes = from.eyes();
            let forward = from.look();

            // The part of the other's axis that is nearest to the middle of the cone.
            let toward =
                other.nearest_on_axis(eyes + forward * other.centre().distance(eyes)) - eyes;
            gap_from(eyes) <= range
                && toward.normalize_or(forward).dot(forward) >= math::sin_cos(half_angle).1
        }
        Shape::Box([width, height, length]) => {
            let offset = from.frame.conjugate() * (other.feet - from.body.feet);
            let yaw = from.aim.yaw();
            let local = Vec2::new(
                offset.dot(math::stick_to_world(Vec2::X, yaw)),
                offset.dot(math::stick_to_world(Vec2::Y, yaw)),
            );

            let nearest =
                local.max(Vec2::new(-width / 2.0, 0.0)).min(Vec2::new(width / 2.0, length));
            nearest.distance(local) <= other.radius
                && offset.y <= height
                && offset.y + other.height >= 0.0
        }
        _ => false,
    }
}

/// How far along the unit vector `direction` a ray meets a capsule; 0 if it starts inside.
pub(crate) fn ray_to_capsule(origin: Vec3, direction: Vec3, capsule: &Capsule) -> Option<f32> {
    if capsule.nearest_on_axis(origin).distance(origin) <= capsule.radius {
        return Some(0.0);
    }

    // The nearer root of |offset + t · along| = radius, found from the closest approach to keep its precision.
    let entry = |offset: Vec3, along: Vec3| {
        let closest = -offset.dot(along) / along.length_squared();
        let inside = (capsule.radius * capsule.radius
            - (offset + along * closest).length_squared())
            / along.length_squared();
        Some(closest - inside.sqrt()).filter(|t| *t >= 0.0)
    };

    let [low, high] = capsule.axis();
    let up = capsule.up;
    let length = capsule.height - 2.0 * capsule.radius;
    let across = |vector: Vec3| vector.reject_from_normalized(up);
    let is_between_caps =
        |t: &f32| (0.0..=length).contains(&(origin - low + direction * *t).dot(up));

    let side = entry(across(origin - low), across(direction)).filter(is_between_caps);
    let bottom = entry(origin - low, direction);
    let top = entry(origin - high, direction);
    [side, bottom, top].into_iter().flatten().min_by(f32::total_cmp)
}

/// The aim that looks along a vector of a pawn's own frame, off by some degrees of yaw and pitch.
pub(crate) fn aim_along(look: Vec3, [yaw, pitch]: [f32; 2]) -> Aim {
    let rise = math::angle_of(Vec2::new(look.with_y(0.0).length(), look.y));
    let signed_rise = if rise > 180.0 { rise - 360.0 } else { rise };
    Aim::new(math::yaw_of(look) + yaw, signed_rise + pitch)
}
