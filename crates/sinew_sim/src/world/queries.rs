//! Rays and overlaps in a [`WorldView`].

use sinew_combat::Zone;
use sinew_core::collision::{Body, BodyMotion, Collision};
use sinew_core::level::Volume;
use sinew_core::{Vec3, math};
use sinew_movement::Mover;
use smallvec::SmallVec;

use crate::replication::rewind::SeenPawn;
use crate::world::collision::WorldCollision;
use crate::world::holder::{body_number, object_of_body};
use crate::world::object_index::{Layer, ObjectView};
use crate::world::targeting::ray_to_capsule;
use crate::{Channel, Content, Filter, HolderId, Object, WorldView};

/// The length of ray that is looked up in the crowd's grid at once, in metres.
const RAY_SEGMENT: f32 = 4.0;

/// Where a ray met the level, an object or a pawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldHit {
    /// The distance from the ray's origin, in metres.
    pub distance: f32,
    /// The point that was hit.
    pub point: Vec3,
    /// The unit normal of the surface, facing the ray.
    pub normal: Vec3,
    /// The pawn or the object that was hit, or `None` for the level.
    pub holder: Option<HolderId>,
    /// The part of a pawn that was hit, or `None` for anything else.
    pub zone: Option<Zone>,
    /// The velocity of `point`, in metres a second. Only [`WorldView::sweep_point`] gives one that is not zero.
    pub velocity: Vec3,
}

/// How a point that moves through one tick meets an object's trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overlap {
    /// The point is never inside.
    Outside,
    /// The point is inside at some moment, but not at the end.
    Passes,
    /// The point is inside at the end.
    Inside,
}

/// Rays and overlaps.
impl WorldView {
    /// The level and the objects that block a pawn of no team, where this tick leaves them. Pawns are not in it.
    pub fn collision<'a>(&'a self, content: &'a Content) -> impl Collision + 'a {
        self.world_collision(content)
    }

    /// The level and the objects that block `filter`, where this tick leaves them. Pawns are not in it.
    pub fn collision_for<'a>(
        &'a self,
        content: &'a Content,
        filter: Filter,
    ) -> impl Collision + 'a {
        self.filtered(content, filter)
    }

    /// The first thing that stops `filter` within `range` metres along the unit vector `direction`. Pawns are met where
    /// they are seen.
    pub fn cast_ray(
        &self,
        content: &Content,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        filter: Filter,
    ) -> Option<WorldHit> {
        let wall = self.filtered(content, filter).cast_ray(origin, direction, range);
        let free = wall.map_or(range, |wall| wall.distance);

        if filter.meets_pawns
            && let Some((seen, distance)) = self.first_pawn(origin, direction, free, filter)
        {
            let point = origin + direction * distance;
            let normal = (point - seen.target().nearest_on_axis(point)).normalize_or(-direction);
            let zone = Some(seen.zone_at(point));
            return Some(WorldHit {
                distance,
                point,
                normal,
                holder: Some(seen.view.id),
                zone,
                velocity: Vec3::ZERO,
            });
        }

        let wall = wall?;
        let holder = match wall.body {
            Body::Moving(number) => self.object(object_of_body(number)).map(Object::id),
            _ => None,
        };
        let point = origin + direction * wall.distance;
        Some(WorldHit {
            distance: wall.distance,
            point,
            normal: wall.normal,
            holder,
            zone: None,
            velocity: Vec3::ZERO,
        })
    }

    /// As [`WorldView::cast_ray`], for a point that covers `range` metres in this tick while the objects move too. So a
    /// rising lift meets a point that it would otherwise pass. The hit's `point` is where the tick leaves that place.
    pub fn sweep_point(
        &self,
        content: &Content,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        filter: Filter,
    ) -> Option<WorldHit> {
        let mut still = filter;
        still.skips_moving = true;
        let mut first = self.cast_ray(content, origin, direction, range, still);
        if !self.objects.has_any(Layer::Moving) {
            return first;
        }

        let collision = self.filtered(content, filter);
        let end = origin + direction * range;
        self.objects.within(Layer::Moving, [origin.min(end), origin.max(end)], |view| {
            let Some(motion) = view.motion(collision.seconds) else { return };
            let Some(placed) = collision.blocking(view) else { return };

            // The path is traced as the object sees it, which starts where the object would have carried the point.
            let start = origin + motion.carries(origin);
            let (way, length) = (end - start).normalize_and_length();
            let Some(hit) = placed.cast_ray(start, way, length).filter(|_| length > 0.0) else {
                return;
            };

            let distance = range * (hit.distance / length);
            if first.is_none_or(|first| distance < first.distance) {
                first = Some(WorldHit {
                    distance,
                    point: start + way * hit.distance,
                    normal: hit.normal,
                    holder: Some(view.object.id),
                    zone: None,
                    velocity: motion.velocity_at(origin),
                });
            }
        });
        first
    }

    /// Calls `found` with each object that blocks `filter` within `range` metres along the unit vector `direction`,
    /// and with its distance, in order of id. No wall stops this ray.
    pub fn objects_on_ray<'a>(
        &'a self,
        content: &'a Content,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        filter: Filter,
        mut found: impl FnMut(&'a Object, f32),
    ) {
        let mut met = SmallVec::<[(&Object, f32); 8]>::new();
        self.filtered(content, filter).objects_on_ray(origin, direction, range, |object, hit| {
            met.push((object, hit.distance));
        });

        met.sort_unstable_by_key(|(object, _)| object.id);
        for (object, distance) in met {
            found(object, distance);
        }
    }

    /// How an object moves on this tick, or `None` if it stands still or is off.
    pub fn motion_of(&self, content: &Content, object: HolderId) -> Option<BodyMotion> {
        self.objects.get(object)?;
        self.world_collision(content).motion(body_number(object))
    }

    /// The velocity of the ground under a mover, in metres a second.
    pub(crate) fn ground_velocity(&self, content: &Content, mover: &Mover) -> Vec3 {
        let Some(Body::Moving(body)) = mover.ground().map(|ground| ground.body) else {
            return Vec3::ZERO;
        };
        let motion = self.world_collision(content).motion(body);
        motion.map_or(Vec3::ZERO, |motion| motion.velocity_at(mover.position))
    }

    /// Calls `found` with each living pawn whose capsule, where it is seen, reaches into a sphere, in order of id.
    pub fn pawns_in_sphere(&self, centre: Vec3, radius: f32, mut found: impl FnMut(HolderId)) {
        for seen in self.all_seen().filter(|seen| !seen.view.dead) {
            let body = seen.capsule();
            if body.nearest_on_axis(centre).distance(centre) - body.radius <= radius {
                found(seen.view.id);
            }
        }
    }

    /// Calls `found` with each object whose bounding box reaches into a sphere, in order of id. Only objects that are
    /// on, and have attributes, abilities or tags, are found.
    pub fn objects_in_sphere<'a>(
        &'a self,
        centre: Vec3,
        radius: f32,
        mut found: impl FnMut(&'a Object),
    ) {
        self.objects.within(Layer::Findable, [centre - radius, centre + radius], |view| {
            if view.nearest_point(centre).distance(centre) <= radius {
                found(&view.object);
            }
        });
    }

    /// Whether any object that is on has a trigger.
    pub fn has_triggers(&self) -> bool {
        self.objects.has_any(Layer::Trigger)
    }

    /// Calls `found` with each trigger that a point is inside at some moment, as it goes from `path[0]` to `path[1]`
    /// over this tick and the triggers move too. They come in order of id.
    pub fn triggers_on_path<'a>(
        &'a self,
        content: &Content,
        path: [Vec3; 2],
        mut found: impl FnMut(&'a Object, Overlap),
    ) {
        let bounds = [path[0].min(path[1]), path[0].max(path[1])];
        self.objects.within(Layer::Trigger, bounds, |view| match view.overlap(content, path) {
            Overlap::Outside => {}
            overlap => found(&view.object, overlap),
        });
    }

    /// How a point that goes from `path[0]` to `path[1]` over this tick meets the volumes of one object.
    pub fn overlap(&self, content: &Content, object: HolderId, path: [Vec3; 2]) -> Overlap {
        let view = self.objects.get(object).filter(|view| view.object.on);
        view.map_or(Overlap::Outside, |view| view.overlap(content, path))
    }

    /// As [`WorldView::collision`], as a type that a crowd can be added to.
    pub(crate) fn world_collision<'a>(&'a self, content: &'a Content) -> WorldCollision<'a> {
        self.filtered(content, Filter::new(Channel::Pawns))
    }

    pub(crate) fn filtered<'a>(
        &'a self,
        content: &'a Content,
        filter: Filter,
    ) -> WorldCollision<'a> {
        let seconds = content.tick_rate().tick_length().seconds();
        WorldCollision {
            content,
            view: self,
            filter,
            seconds,
            crowd: None,
            meets_left_behind: false,
        }
    }

    /// The nearest living pawn along a ray that `filter` does not ignore, with its distance in metres.
    pub(crate) fn first_pawn(
        &self,
        origin: Vec3,
        way: Vec3,
        range: f32,
        filter: Filter,
    ) -> Option<(SeenPawn<'_>, f32)> {
        let range = math::at_most(range, 4.0 * math::WORLD_LIMIT);
        let segment = if self.has_seen_grid() { RAY_SEGMENT } else { range };
        let mut nearest: Option<(SeenPawn<'_>, f32)> = None;
        let mut searched = 0.0;

        while searched < nearest.map_or(range, |(_, distance)| distance) {
            let start = origin + way * searched;
            let end = origin + way * math::at_most(searched + segment, range);

            self.seen_within([start.min(end), start.max(end)], |seen| {
                let id = seen.view.id;
                let body = seen.capsule();
                let from_line = (body.centre() - origin).reject_from_normalized(way).length();
                if from_line > body.height + 1.0 || filter.ignores(id) {
                    return;
                }

                let Some(distance) = ray_to_capsule(origin, way, &seen.target()) else { return };
                let is_nearest = match nearest {
                    Some((other, least)) => (distance, id) < (least, other.view.id),
                    None => distance <= range,
                };
                if is_nearest {
                    nearest = Some((seen, distance));
                }
            });
            searched += segment;
        }

        nearest
    }
}

impl ObjectView {
    /// The point of the object's bounding box that is nearest to `point`.
    pub(crate) fn nearest_point(&self, point: Vec3) -> Vec3 {
        point.max(self.bounds[0]).min(self.bounds[1])
    }

    /// Tests the path in the object's own frame, so that the object's move counts as the point's does.
    fn overlap(&self, content: &Content, [start, end]: [Vec3; 2]) -> Overlap {
        let Some(def) = self.object.def(content) else { return Overlap::Outside };
        let start = self.from.undo(start);
        let end = self.to.undo(end);

        let volumes = &def.shapes.volumes;
        if volumes.iter().any(|volume| volume.contains(end)) {
            Overlap::Inside
        } else if volumes.iter().any(|volume| crosses(volume, start, end)) {
            Overlap::Passes
        } else {
            Overlap::Outside
        }
    }
}

/// Whether any point of the segment from `start` to `end` is inside a volume.
fn crosses(volume: &Volume, start: Vec3, end: Vec3) -> bool {
    let start = volume.local(start);
    let travel = volume.local(end) - start;
    let half = volume.size / 2.0;

    // The part of the segment, from 0 to 1, that is between each pair of faces so far.
    let mut enters = 0.0;
    let mut leaves = 1.0;
    for axis in 0..3 {
        if travel[axis] == 0.0 {
            if start[axis].abs() > half[axis] {
                return false;
            }
            continue;
        }

        let near_face = half[axis].copysign(-travel[axis]);
        enters = math::at_least(enters, (near_face - start[axis]) / travel[axis]);
        leaves = math::at_most(leaves, (-near_face - start[axis]) / travel[axis]);
    }
    enters <= leaves
}
