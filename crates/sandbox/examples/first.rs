//! A character on a floor: WASD walks, the mouse looks, Space jumps and Shift dashes.

use bevy::prelude::*;
use bevy_sinew::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, SinewPlugin::new("game")))
        .add_systems(Startup, set_up)
        .add_systems(Update, follow)
        .run();
}

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut paint =
        |mesh: Mesh, color: Color| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(color)));
    let floor = paint(Plane3d::new(Vec3::Y, Vec2::splat(20.0)).into(), Color::srgb(0.4, 0.6, 0.4));
    let block = paint(Cuboid::new(3.0, 0.8, 3.0).into(), Color::WHITE);
    let body = paint(Capsule3d::new(0.34, 1.08).into(), Color::srgb(0.2, 0.4, 0.9));

    commands.spawn((floor, Collider::Mesh));
    commands.spawn((block, Collider::Mesh, Transform::from_xyz(0.0, 0.4, -6.0)));
    let body = children![(body, Transform::from_xyz(0.0, 0.88, 0.0))];
    commands.spawn((Pawn::new("Hero"), Player(1), Visibility::default(), body));

    let sun = Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight::default(), sun));
    commands.spawn(Camera3d::default());
}

fn follow(look: Single<&Look, With<Player>>, mut camera: Single<&mut Transform, With<Camera>>) {
    **camera = look.camera(Vec3::new(0.0, 0.8, 6.0));
}
