//! One box, and its distance from a capsule in closed form.

use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::Cuboid;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::collision::{Capsule, Collision, Contact, RayHit};
use sinew_core::{Quat, Vec3, math};

/// A box in a level. Pitch one to make a ramp.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BoxDef {
    /// Its centre.
    #[schemars(with = "[f32; 3]")]
    pub at: Vec3,
    /// Its width, height and depth.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Degrees about the vertical, to the left.
    #[serde(default)]
    pub yaw: f32,
    /// Degrees that its −Z end is raised.
    #[serde(default)]
    pub pitch: f32,
}

impl BoxDef {
    /// A box that is not turned.
    pub fn new(at: Vec3, size: Vec3) -> Self {
        Self { at, size, ..Self::default() }
    }

    /// Whether it has a size, and lies within the world.
    pub fn is_valid(&self) -> bool {
        self.size.min_element() > 0.0 && math::in_world(self.at) && math::in_world(self.size / 2.0)
    }
}

/// A box that is ready for queries.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    centre: Vec3,
    rotation: Quat,
    half: Vec3,
}

impl Solid {
    /// Prepares a box.
    pub fn new(def: &BoxDef) -> Self {
        Self { centre: def.at, rotation: math::rotation(def.yaw, def.pitch), half: def.size / 2.0 }
    }

    fn pose(&self) -> Pose {
        Pose::from_parts(self.centre, self.rotation)
    }

    pub(crate) fn bounds(&self) -> Aabb {
        Cuboid::new(self.half).aabb(&self.pose())
    }

    /// From the box to the nearest point of the segment `start + t · along`, in the box's frame.
    ///
    /// The slope of the squared distance is piecewise linear in `t`, with a corner wherever the segment
    /// crosses the plane of a face. So its root lies between two of those, on a straight piece.
    fn offset_to(&self, start: Vec3, along: Vec3) -> Vec3 {
        let offset = |t: f32| {
            let point = start + along * t;
            point - point.clamp(-self.half, self.half)
        };
        let slope = |t: f32| offset(t).dot(along);
        let (mut low, mut high) = (0.0, 1.0);
        if slope(low) >= 0.0 {
            return offset(low);
        } else if slope(high) <= 0.0 {
            return offset(high);
        }
        for t in [(-self.half - start) / along, (self.half - start) / along]
            .into_iter()
            .flat_map(|crossings| crossings.to_array())
        {
            if low < t && t < high {
                *(if slope(t) < 0.0 { &mut low } else { &mut high }) = t;
            }
        }
        offset(low + (high - low) * slope(low) / (slope(low) - slope(high)))
    }

    /// For a segment that touches the box: the face to leave by, and how far in the segment is.
    fn way_out(&self, start: Vec3, end: Vec3) -> (Vec3, f32) {
        let faces = [Vec3::Y, Vec3::X, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
        let depths = faces.map(|face| {
            (face, self.half.dot(face.abs()) - math::at_most(start.dot(face), end.dot(face)))
        });
        depths.fold((Vec3::Y, f32::MAX), |best, next| if next.1 < best.1 { next } else { best })
    }
}

impl Collision for Solid {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let hit = Cuboid::new(self.half).cast_ray_and_get_normal(
            &self.pose(),
            &Ray::new(origin, direction),
            range,
            true,
        )?;
        Some(RayHit::new(hit.time_of_impact, hit.normal.normalize_or(-direction)))
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        let [start, end] =
            capsule.axis().map(|point| self.rotation.conjugate() * (point - self.centre));
        let offset = self.offset_to(start, end - start);
        let (normal, gap) = match offset.length() {
            length if length > 1e-4 => (offset / length, length),
            _ => {
                let (face, depth) = self.way_out(start, end);
                (face, -depth)
            }
        };
        if gap - capsule.radius <= reach {
            found(Contact::new(gap - capsule.radius, self.rotation * normal));
        }
    }
}

#[cfg(test)]
mod tests {
    use parry3d::query;
    use sinew_core::Rng;

    use super::*;

    #[test]
    fn the_gap_agrees_with_parrys_general_query() {
        let mut rng = Rng::new(5);
        let mut compared = 0;
        for _ in 0..2000 {
            let mut vector = |low, high| Vec3::from_array([(); 3].map(|()| rng.between(low, high)));
            let (size, angles, feet) = (vector(0.2, 4.0), vector(-180.0, 180.0), vector(-4.0, 4.0));
            let solid =
                Solid::new(&BoxDef { at: Vec3::ZERO, size, yaw: angles.x, pitch: angles.y });
            let capsule = Capsule { feet, radius: 0.3, height: 1.8 };
            let [low, high] = capsule.axis();
            let theirs = parry3d::shape::Capsule::new(low, high, 0.3);
            let expected = query::contact(
                &solid.pose(),
                &Cuboid::new(solid.half),
                &Pose::IDENTITY,
                &theirs,
                100.0,
            )
            .unwrap()
            .unwrap()
            .dist;
            solid.contacts(&capsule, 100.0, &mut |contact| {
                assert!(
                    if expected > -0.25 {
                        (contact.distance - expected).abs() < 5e-3
                    } else {
                        contact.distance < -0.2
                    },
                    "{contact:?} {expected}"
                );
                compared += 1;
            });
        }
        assert_eq!(compared, 2000);
    }
}
