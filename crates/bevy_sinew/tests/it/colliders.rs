//! Levels made of entities.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

use crate::rig::*;

fn floor() -> impl Bundle {
    (Collider::Cuboid(Vec3::new(20.0, 1.0, 20.0)), Transform::from_xyz(0.0, -3.5, 0.0))
}

#[test]
fn colliders_replace_the_plane_follow_their_parents_and_can_be_removed() {
    let mut game = Game::new(plugin_for("course"));
    let ground = game.spawn(floor());
    let pawn = game.spawn((Pawn::new("Athlete"), Player(1)));
    let wall = game.spawn((
        Collider::Cuboid(Vec3::ONE),
        Transform::from_xyz(2.0, 0.0, 0.0).with_scale(Vec3::new(1.0, 9.0, 9.0)),
    ));

    // A quarter turn left takes the child's +X to −Z, and the scale doubles it.
    let parent = game.spawn(
        Transform::from_rotation(Quat::from_rotation_y(90f32.to_radians()))
            .with_scale(Vec3::splat(2.0)),
    );

    game.world_mut().entity_mut(parent).add_child(wall);
    game.ticks(1).key(KeyCode::KeyW, true).ticks(120);
    near(game.at(pawn), [0.0, -3.0, -2.66]);
    assert!(
        (game.sinew().cast_ray(Ray3d::new(Vec3::ZERO, Dir3::NEG_Z), 9.0).unwrap() - 3.0).abs()
            < 1e-4
    );

    game.world_mut().entity_mut(ground).insert(ColliderSurface("Mud".into()));
    game.world_mut().despawn(wall);
    assert_eq!(game.ticks(30).get::<Body>(pawn).velocity, Vec3::NEG_Z * 3.0);
}

#[test]
fn water_and_a_tilted_box_work_and_the_order_of_spawning_does_not_matter() {
    let hashes = [false, true].map(|reversed| {
        let mut game = Game::new(plugin_for("course"));
        let tilted = Transform::from_xyz(0.0, 0.0, 0.0)
            .with_rotation(Quat::from_rotation_z(30f32.to_radians()));
        let mut parts = vec![
            (Collider::Cuboid(Vec3::new(4.0, 1.0, 4.0)), tilted),
            (Collider::Water(Vec3::splat(8.0)), Transform::from_xyz(20.0, -4.0, 0.0)),
        ];

        if reversed {
            parts.reverse();
        }
        for part in parts {
            _ = game.spawn(part);
        }

        let [stander, swimmer] = [0.0, 20.0]
            .map(|x| game.spawn((Pawn::new("Athlete"), Transform::from_xyz(x, 1.0, 0.0))));
        game.ticks(300);

        // (0.5 + r) ÷ cos 30°, less r.
        near(game.at(stander), [0.0, 0.63, 0.0]);
        assert_eq!(game.get::<Body>(swimmer).mode, "swimming");
        game.sinew().content().hash()
    });

    assert_eq!(hashes[0], hashes[1]);
}

#[cfg(feature = "mesh")]
#[test]
fn meshes_are_solid_as_triangles_or_as_hulls_and_an_edit_is_followed() {
    for (collider, mesh, top) in [
        (Collider::Mesh, Mesh::from(Plane3d::new(Vec3::Y, Vec2::splat(5.0))), 1.0),
        (Collider::ConvexHull, Torus::new(2.0, 4.0).into(), 2.0),
    ] {
        let mut game = Game::new((
            AssetPlugin::default(),
            |app: &mut App| _ = app.init_asset::<Mesh>(),
            plugin_for("starter"),
        ));

        let handle = game.world_mut().resource_mut::<Assets<Mesh>>().add(mesh);
        game.spawn((
            collider,
            children![(Mesh3d(handle.clone()), Transform::from_xyz(0.0, 1.0, 0.0))],
        ));

        let pawn = game.spawn((Pawn::new("Dummy"), Transform::from_xyz(0.0, 3.0, 0.0)));
        near(game.ticks(60).at(pawn), [0.0, top, 0.0]);
        game.world_mut()
            .resource_mut::<Assets<Mesh>>()
            .get_mut(&handle)
            .unwrap()
            .translate_by(Vec3::NEG_Y * 3.0);
        near(game.ticks(60).at(pawn), [0.0, top - 3.0, 0.0]);
    }
}
