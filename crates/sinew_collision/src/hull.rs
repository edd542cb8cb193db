//! One convex solid, and the way out of one.

use sinew_core::collision::{Capsule, Contact, RayHit};
use sinew_core::{Vec3, math};

use crate::MeshDef;
use crate::triangle::Triangle;

/// A ray that runs along a face, this many metres outside it or less, is inside. So none slips between touching solids.
const SEAM: f32 = 1e-4;

/// A convex solid that is ready for queries.
pub(crate) struct Hull {
    /// The faces, each with its normal pointing out.
    faces: Box<[Triangle]>,
}

impl Hull {
    pub(crate) fn new(mesh: &MeshDef) -> Self {
        Self { faces: mesh.corners().filter_map(Triangle::new).collect() }
    }

    /// The hull's surface as triangles that face out.
    pub(crate) fn faces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.faces.iter().map(|face| face.corners)
    }

    /// Each face's normal, and how far `point` is in front of it.
    fn planes(&self, point: Vec3) -> impl Iterator<Item = (Vec3, f32)> + Clone {
        self.faces.iter().map(move |face| (face.normal, (point - face.corners[0]).dot(face.normal)))
    }

    pub(crate) fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let mut entry = RayHit::new(0.0, -direction);
        let mut exit = range;

        for (normal, height) in self.planes(origin) {
            let facing = normal.dot(direction);
            if facing < 0.0 && -height / facing > entry.distance {
                entry = RayHit::new(-height / facing, normal);
            } else if facing > 0.0 {
                exit = math::at_most(exit, -height / facing);
            } else if facing == 0.0 && height > 0.0 {
                return None;
            }
        }

        (entry.distance <= exit).then_some(entry)
    }

    /// The metres to where a ray enters the hull, and to where it leaves.
    pub(crate) fn span(&self, origin: Vec3, direction: Vec3) -> Option<[f32; 2]> {
        clip(self.planes(origin), direction)
    }

    /// The contact of a capsule that is within `reach` metres of the hull.
    pub(crate) fn contact(&self, capsule: &Capsule, reach: f32) -> Option<Contact> {
        let [low, high] = capsule.axis();
        let length = capsule.height - 2.0 * capsule.radius;
        if self.cast_ray(low, capsule.up, length).is_some() {
            return depenetrate(self.planes(low), capsule);
        }

        let in_front = |face: &&Triangle| {
            [low, high].iter().any(|end| (*end - face.corners[0]).dot(face.normal) >= 0.0)
        };

        // On an edge, two faces are equally near. The contact takes the one that faces the capsule more.
        let rank = |contact: &Contact| contact.distance - 1e-5 * contact.face.dot(contact.normal);
        let near =
            self.faces.iter().filter(in_front).filter_map(|face| face.contact(capsule, reach));
        near.min_by(|a, b| rank(a).total_cmp(&rank(b)))
    }
}

/// The metres to where a ray enters a convex solid, and to where it leaves. `planes` are each face's normal, and how
/// far the ray's origin is in front of it.
pub(crate) fn clip(planes: impl Iterator<Item = (Vec3, f32)>, direction: Vec3) -> Option<[f32; 2]> {
    let mut enter = 0.0;
    let mut exit = f32::INFINITY;
    for (normal, height) in planes {
        let facing = normal.dot(direction);
        if facing < -f32::EPSILON {
            enter = math::at_least(enter, -height / facing);
        } else if facing > f32::EPSILON {
            exit = math::at_most(exit, -height / facing);
        } else if height > SEAM {
            return None;
        }
    }

    (enter <= exit).then_some([enter, exit])
}

/// For a capsule whose axis is in a convex solid, the face to leave by. `planes` are each face's
/// normal, and how far the lower sphere's centre is in front of it.
pub(crate) fn depenetrate(
    planes: impl Iterator<Item = (Vec3, f32)> + Clone,
    capsule: &Capsule,
) -> Option<Contact> {
    let length = capsule.height - 2.0 * capsule.radius;
    // A pawn whose head is above a floor comes up out of it, however thin the floor is.
    let head_is_out = planes.clone().any(|(normal, low)| {
        normal.dot(capsule.up) > 0.5 && low + normal.dot(capsule.up) * length * 0.75 > 0.0
    });

    let exits = planes.filter(|(normal, _)| !head_is_out || normal.dot(capsule.up) > -0.5).map(
        |(normal, low)| {
            let t = if normal.dot(capsule.up) < 0.0 { length } else { 0.0 };
            let height = low + normal.dot(capsule.up) * t;
            let point = capsule.feet + (capsule.up * (capsule.radius + t) - normal * height);
            Contact::new(point, normal, height - capsule.radius)
        },
    );

    exits.max_by(|a, b| a.distance.total_cmp(&b.distance))
}
