//! The closed forms, beside parry's general queries.

use parry3d::math::Pose;
use parry3d::query::{self, Ray};
use parry3d::shape::{self, Shape, SharedShape};
use sinew_collision::{BoxDef, Geometry, HeightFieldDef, HullDef, MeshDef, Placed, Shapes};
use sinew_core::collision::{Body, Capsule, Collision, Contact};
use sinew_core::{Rng, Vec3};

fn vector(rng: &mut Rng, low: f32, high: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| rng.between(low, high)))
}

fn nearest(level: &dyn Collision, capsule: &Capsule) -> Option<Contact> {
    let mut all = Vec::new();
    level.contacts(capsule, 100.0, &mut |contact| all.push(contact));
    all.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance))
}

fn compare(mut make: impl FnMut(&mut Rng, &mut Shapes) -> SharedShape) {
    let mut rng = Rng::new(5);
    let mut hits = 0;
    for _ in 0..1500 {
        let mut shapes = Shapes::default();
        let theirs = make(&mut rng, &mut shapes);
        let ours = Geometry::new(&shapes);
        let feet = vector(&mut rng, -4.0, 4.0);
        let up = vector(&mut rng, -1.0, 1.0).normalize();
        let capsule = Capsule { feet, up, radius: 0.3, height: 1.8 };
        let [low, high] = capsule.axis();
        let shape: &dyn Shape = &*theirs.0;
        let at = &Pose::IDENTITY;
        let expected = query::contact(at, shape, at, &shape::Capsule::new(low, high, 0.3), 100.0)
            .unwrap()
            .unwrap();
        let contact = nearest(&ours, &capsule).unwrap();

        if expected.dist > -0.25 {
            // parry iterates, and stops a little wide.
            assert!(
                (-0.01..1e-3).contains(&(contact.distance - expected.dist)),
                "{contact:?} {expected:?}"
            );

            let on_axis = contact.point + contact.normal * (contact.distance + 0.3);
            assert!(capsule.nearest_on_axis(on_axis).distance(on_axis) < 1e-4, "{contact:?}");
            assert!(shape.distance_to_local_point(contact.point, true) < 5e-3, "{contact:?}");
        } else {
            assert!(contact.distance < -0.2, "{contact:?} {expected:?}");
        }

        let way = (vector(&mut rng, -1.0, 1.0) - feet).normalize();
        let expected = shape.cast_local_ray(&Ray::new(feet, way), 20.0, true);
        let hit = ours.cast_ray(feet, way, 20.0);
        assert_eq!(expected.is_some(), hit.is_some());

        if let Some((expected, hit)) = expected.zip(hit) {
            assert!(
                (hit.distance - expected).abs() < 0.02 && hit.normal.dot(way) < 0.0,
                "{hit:?} {expected}"
            );
            hits += 1;
        }
    }

    assert!(hits > 200, "{hits}");
}

#[test]
fn boxes_agree_with_parry() {
    compare(|rng, shapes| {
        let angles = vector(rng, -180.0, 180.0);
        shapes
            .boxes
            .push(BoxDef::new(Vec3::ZERO, vector(rng, 0.2, 4.0)).turned(angles.x, angles.y));
        SharedShape::convex_hull(&shapes.boxes[0].corners()).unwrap()
    });
}

#[test]
fn hulls_agree_with_parry() {
    compare(|rng, shapes| {
        shapes.hulls.push(HullDef::new((0..12).map(|_| vector(rng, -2.0, 2.0)).collect()));
        SharedShape::convex_hull(&shapes.hulls[0].points).unwrap()
    });
}

#[test]
fn triangles_agree_with_parry() {
    compare(|rng, shapes| {
        let [a, b, c] = [(); 3].map(|()| vector(rng, -3.0, 3.0));
        shapes.meshes.push(MeshDef::new(vec![a, b, c], vec![[0, 1, 2]]));
        SharedShape::triangle(a, b, c)
    });
}

#[test]
fn a_ramp_rises_toward_its_own_minus_z() {
    let mut shapes = Shapes::default();
    shapes.ramps.push(BoxDef::new(Vec3::Y, Vec3::new(2.0, 2.0, 4.0)).turned(90.0, 0.0));

    // Turned left, it rises toward −X: 2 m over 4 m.
    let hit = Geometry::new(&shapes).cast_ray(Vec3::new(-1.0, 5.0, 0.0), Vec3::NEG_Y, 9.0).unwrap();
    assert!(
        (hit.distance - 3.5).abs() < 1e-5
            && hit.normal.distance(Vec3::new(1.0, 2.0, 0.0).normalize()) < 1e-5
    );
}

#[test]
fn no_ray_slips_between_the_triangles_of_a_height_field() {
    let mut shapes = Shapes::default();
    let heights =
        (0..9).map(|z| (0..9).map(|x| 0.1 * x as f32 + 0.3 * z as f32).collect()).collect();
    shapes.height_fields.push(HeightFieldDef::new(Vec3::ZERO, 0.7, heights));

    let level = Geometry::new(&shapes);
    for (x, z) in (1..16).flat_map(|x| (1..16).map(move |z| (x as f32 / 2.0, z as f32 / 2.0))) {
        let hit = level.cast_ray(Vec3::new(x * 0.7, 10.0, z * 0.7), Vec3::NEG_Y, 20.0).unwrap();
        assert!((10.0 - hit.distance - (0.1 * x + 0.3 * z)).abs() < 1e-4);
    }
}

#[test]
fn points_that_enclose_nothing_make_no_hull() {
    let line: Vec<_> = (0..5).map(|x| Vec3::X * x as f32).collect();
    let flat = vec![Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
    for points in [vec![], vec![Vec3::ONE; 9], line, flat, vec![Vec3::NAN; 4]] {
        assert!(HullDef::new(points).mesh().is_none());
    }
}

#[test]
fn placed_geometry_is_met_where_it_now_is() {
    let arm = Geometry::new(&Shapes::from_iter([BoxDef::new(Vec3::X * 3.0, Vec3::splat(2.0))]));
    // A quarter turn left takes +X to −Z.
    let placed = Placed::new(&arm, Body::Moving(7), Vec3::ZERO, 90.0, Vec3::Y);
    let contact = nearest(&placed, &Capsule::upright(Vec3::ZERO, 0.5, 2.0)).unwrap();
    assert!((contact.distance - 1.5).abs() < 1e-5 && contact.normal.distance(Vec3::Z) < 1e-5);

    let hit = placed.cast_ray(Vec3::Y, Vec3::NEG_Z, 9.0).unwrap();
    assert!(
        (hit.distance - 2.0).abs() < 1e-5
            && hit.body == Body::Moving(7)
            && contact.body == hit.body
    );
}

#[test]
fn a_short_reach_loses_no_contact_with_a_triangle() {
    let mut rng = Rng::new(9);
    let mut near = 0;
    for _ in 0..20_000 {
        let corners = [(); 3].map(|()| vector(&mut rng, -1.5, 1.5));
        let mut shapes = Shapes::default();
        shapes.meshes.push(MeshDef::new(corners.to_vec(), vec![[0, 1, 2]]));
        let level = Geometry::new(&shapes);

        let up = vector(&mut rng, -1.0, 1.0).normalize();
        let capsule = Capsule { feet: vector(&mut rng, -2.0, 2.0), up, radius: 0.3, height: 1.8 };
        let contact = nearest(&level, &capsule).unwrap();

        let mut found = None;
        level.contacts(&capsule, contact.distance.max(0.0) + 1e-3, &mut |own| found = Some(own));
        assert_eq!(found, Some(contact));
        near += usize::from(contact.distance < 0.1);
    }
    assert!(near > 1000, "{near}");
}
