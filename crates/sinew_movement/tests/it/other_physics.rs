//! The mover over a back end that has only general queries, as Rapier and Avian do.

use parry3d::math::Pose;
use parry3d::query::{self, Ray, RayCast};
use parry3d::shape;
use sinew_collision::BoxDef;
use sinew_core::collision::{Capsule, Collision, Contact, RayHit};
use sinew_core::{Vec3, math};
use sinew_movement::features::Traversal;

use crate::rig::*;

struct General(Vec<(Pose, shape::Cuboid)>);

impl Collision for General {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let hits = self.0.iter().filter_map(|(pose, solid)| {
            solid.cast_ray_and_get_normal(pose, &Ray::new(origin, direction), range, true)
        });
        hits.map(|hit| RayHit::new(hit.time_of_impact, hit.normal))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        // The bare axis, since a general query is far less exact on a round shape.
        let [low, high] = capsule.axis();
        for (pose, solid) in &self.0 {
            if let Ok(Some(near)) = query::contact(
                pose,
                solid,
                &Pose::IDENTITY,
                &shape::Segment::new(low, high),
                reach + capsule.radius,
            ) {
                found(Contact::new(near.point1, near.normal1, near.dist - capsule.radius));
            }
        }
    }
}

#[test]
fn two_methods_are_enough_for_slopes_steps_walls_and_vaults() {
    let boxes: [BoxDef; 5] = [
        block([-5.0, -1.0, 3.0], [5.0, 0.0, -14.0]),
        block([-3.0, 0.0, -1.0], [3.0, 0.44, -2.0]),
        block([-3.0, -0.5, -3.0], [3.0, 0.1, -5.0]).turned(0.0, 20.0),
        block([-3.0, 0.0, -8.0], [3.0, 1.1, -8.5]),
        block([-3.0, 0.0, -12.0], [3.0, 3.0, -13.0]),
    ];

    for speed in [6.0, 0.5] {
        let mut run = Run::new(Variant { speed, ..Variant::PLAIN }, &[], Vec3::ZERO)
            .with(Traversal::default());
        let solid = |solid: &BoxDef| {
            (
                Pose::from_parts(solid.at, math::rotation(solid.yaw, solid.pitch)),
                shape::Cuboid::new(solid.size / 2.0),
            )
        };

        run.level.fixed = Box::new(General(boxes.iter().map(solid).collect()));
        let ticks = run.ticks_for(6.0);
        run.walk(FORWARD, 2.5).wait(ticks).is_at(v(0.0, 0.0, -8.0 + RADIUS), NEAR);
        run.jump();
        assert_eq!(run.modes(500), ["vaulting", "falling", "walking"]);
        run.is_at(v(0.0, 0.0, -12.0 + RADIUS), NEAR);
    }
}
