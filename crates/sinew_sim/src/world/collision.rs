//! A level, its objects and its pawns on one tick, as one collision.

use crate::content::colliders::FixedColliders;
use sinew_collision::Placed;
use sinew_core::Vec3;
use sinew_core::collision::{Body, BodyMotion, Capsule, Collision, Contact, Flat, RayHit, Span};
use sinew_core::cover::CoverGraph;
use sinew_core::level::{Surface, SurfaceId, Volume};
use sinew_movement::{Crowd, CrowdMember};

use crate::world::holder::{body_number, object_of_body};
use crate::world::object_index::{Layer, ObjectView};
use crate::{Channel, Content, Filter, Object, WorldView};

/// All that a capsule or a ray can meet on one tick. Rays pass through pawns.
#[derive(Clone, Copy)]
pub(crate) struct WorldCollision<'a> {
    pub content: &'a Content,
    pub view: &'a WorldView,
    pub filter: Filter,
    /// The length of the tick, in seconds.
    pub seconds: f32,
    /// The pawns that block the one that moves, and that one.
    pub crowd: Option<(&'a Crowd, CrowdMember)>,
    /// Whether that one also meets pawns where it sees them standing, although they have left.
    pub meets_left_behind: bool,
}

impl<'a> WorldCollision<'a> {
    /// Calls `found` with the level, what the game has added and the level's parts; or with the plane.
    #[inline]
    fn for_each_fixed(&self, mut found: impl FnMut(&dyn Collision)) {
        let geometry = &self.content.level_table.level_geometry;
        let level = self.view.level.and_then(|level| geometry.get(level));
        let added = self.content.added.as_deref();

        if let Some(level) = level {
            found(level);
        }
        if let Some(added) = added {
            found(added);
        } else if !self.content.colliders.is_empty() {
            found(&FixedColliders { table: &self.content.colliders, objects: &self.view.objects });
        } else if level.is_none() {
            found(&Flat);
        }
        for part in self.view.parts.iter().filter_map(|&part| geometry.get(part)) {
            found(part);
        }
    }

    /// Whether any object has a solid to meet.
    #[inline]
    pub(crate) fn has_objects(&self) -> bool {
        self.has_any(Layer::Solid)
    }

    #[inline]
    fn has_any(&self, layer: Layer) -> bool {
        self.view.objects.has_any(layer) || !self.view.objects.carried().is_empty()
    }

    /// An object's shapes, where the tick leaves them. A shot meets a carried object where its pawn is seen.
    fn placed(&self, view: &ObjectView) -> Option<Placed<'a>> {
        let object = &view.object;
        let geometry = &self.content.object_type(object.kind)?.geometry;
        let mut pose = view.to;

        if let Some(attachment) =
            object.attachment.filter(|_| self.filter.channel != Channel::Pawns)
        {
            let carrier = self.view.seen(attachment.pawn)?;
            let at = attachment.place(carrier.capsule().feet, carrier.yaw);
            pose = object.pose_from(self.content, view.end_clock, at, carrier.yaw);
        }

        let body = Body::Moving(body_number(object.id));
        Some(
            Placed::new(geometry, body, pose.pivot, pose.yaw, pose.shift)
                .tilted(pose.tilt)
                .moving(view.motion(self.seconds)),
        )
    }

    /// As [`WorldCollision::placed`], if the object blocks this query.
    pub(crate) fn blocking(&self, view: &ObjectView) -> Option<Placed<'a>> {
        if self.filter.skips_moving && view.moves_by_itself() {
            return None;
        }

        let blocks = view.object.def(self.content)?.blocks;
        self.filter.is_blocked_by(&view.object, blocks).then(|| self.placed(view))?
    }

    fn carried(&self) -> impl Iterator<Item = &'a ObjectView> {
        let objects = &self.view.objects;
        objects.carried().iter().filter_map(|&id| objects.get(id)).filter(|view| view.object.on)
    }

    /// Calls `found` with each object that may reach into a box, in a fixed order.
    fn objects_within(
        &self,
        layer: Layer,
        bounds: [Vec3; 2],
        mut found: impl FnMut(&'a ObjectView),
    ) {
        self.view.objects.within(layer, bounds, &mut found);

        let may_be_rewound = self.filter.channel != Channel::Pawns;
        for view in self.carried().filter(|view| may_be_rewound || view.touches(bounds)) {
            found(view);
        }
    }

    /// Calls `found` with each blocking object that a ray meets, and where it first does, in no fixed order.
    pub(crate) fn objects_on_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        mut found: impl FnMut(&'a Object, RayHit),
    ) {
        let mut cast = |view: &'a ObjectView| {
            if let Some(hit) =
                self.blocking(view).and_then(|placed| placed.cast_ray(origin, direction, range))
            {
                found(&view.object, hit);
            }
        };

        self.view.objects.along(origin, direction, range, &mut cast);
        self.carried().for_each(cast);
    }

    /// Calls `found` with each blocking object within `reach` metres of a capsule, and its nearest contact.
    pub(crate) fn objects_near(
        &self,
        capsule: &Capsule,
        reach: f32,
        mut found: impl FnMut(&'a Object, Contact),
    ) {
        self.objects_within(Layer::Solid, capsule.bounds(reach), |view| {
            let Some(placed) = self.blocking(view) else { return };
            let mut nearest: Option<Contact> = None;
            placed.contacts(capsule, reach, &mut |contact| {
                if nearest.is_none_or(|nearest| contact.distance < nearest.distance) {
                    nearest = Some(contact);
                }
            });

            if let Some(contact) = nearest {
                found(&view.object, contact);
            }
        });
    }

    /// Whether nothing but `object`, if one is given, stands between two points.
    pub(crate) fn is_clear(&self, from: Vec3, to: Vec3, object: Option<&Object>) -> bool {
        let (way, distance) = (to - from).normalize_and_length();
        let body = object.map(|object| Body::Moving(body_number(object.id)));
        self.cast_ray(from, way, distance).is_none_or(|hit| Some(hit.body) == body)
    }
}

impl Collision for WorldCollision<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let mut nearest: Option<RayHit> = None;
        self.for_each_fixed(|fixed| {
            let hit = fixed.cast_ray(origin, direction, range);
            if hit.is_some_and(|hit| nearest.is_none_or(|nearest| hit.distance < nearest.distance))
            {
                nearest = hit;
            }
        });

        if self.has_objects() {
            // Of two hits at one distance, the level wins, and then the lower id.
            let mut nearest_id = None;
            let range = nearest.map_or(range, |nearest| nearest.distance);
            self.objects_on_ray(origin, direction, range, |object, hit| {
                let id = Some(object.id);
                if nearest.is_none_or(|nearest| (hit.distance, id) < (nearest.distance, nearest_id))
                {
                    nearest = Some(hit);
                    nearest_id = id;
                }
            });
        }
        nearest
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.for_each_fixed(|fixed| fixed.contacts(capsule, reach, found));

        if self.has_objects() {
            self.objects_within(Layer::Solid, capsule.bounds(reach), |view| {
                if let Some(placed) = self.blocking(view) {
                    placed.contacts(capsule, reach, found);
                }
            });
        }

        if let Some((crowd, own)) = &self.crowd {
            crowd.contacts(own, capsule, reach, found);
            if self.meets_left_behind {
                self.view.contacts_left_behind(own, capsule, reach, found);
            }
        }
    }

    fn spans(&self, origin: Vec3, direction: Vec3, range: f32, found: &mut dyn FnMut(Span)) {
        self.for_each_fixed(|fixed| fixed.spans(origin, direction, range, found));

        let mut measure = |view: &ObjectView| {
            if let Some(placed) = self.blocking(view) {
                placed.spans(origin, direction, range, found);
            }
        };
        self.view.objects.along(origin, direction, range, &mut measure);
        self.carried().for_each(measure);
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        self.for_each_fixed(|fixed| fixed.volumes(capsule, found));

        if self.has_any(Layer::Volume) {
            self.objects_within(Layer::Volume, capsule.bounds(0.0), |view| {
                if let Some(placed) = self.placed(view) {
                    placed.volumes(capsule, found);
                }
            });
        }
    }

    fn surface(&self, surface: SurfaceId) -> Surface {
        self.content.level_table.surfaces.get(surface).copied().unwrap_or_default()
    }

    fn motion(&self, body: u32) -> Option<BodyMotion> {
        let view = self.view.objects.get(object_of_body(body))?;
        view.motion(self.seconds).filter(|_| view.object.on)
    }

    fn moving_bodies(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(u32)) {
        if self.view.objects.has_any(Layer::Moving) {
            self.view.objects.within(Layer::Moving, capsule.bounds(reach), |view| {
                if self.blocking(view).is_some() {
                    found(body_number(view.object.id));
                }
            });
        }
    }

    fn cover(&self) -> Option<&CoverGraph> {
        self.content.cover_of(self.view.level?)
    }
}
