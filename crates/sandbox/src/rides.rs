//! What a pawn rides: a horse, a car, a boat or a ship, each of a few blocks.

use std::f32::consts::FRAC_PI_2;

use bevy::math::ops::sin;
use bevy::prelude::*;
use bevy_sinew::prelude::*;

const COAT: Color = Color::srgb(0.45, 0.27, 0.15);
const DARK: Color = Color::srgb(0.12, 0.11, 0.12);
const PAINT: Color = Color::srgb(0.9, 0.62, 0.12);
const PALE: Color = Color::srgb(0.88, 0.9, 0.92);
const GLOW: Color = Color::srgb(0.3, 0.85, 1.0);

/// The radius of a car's wheels, in metres.
const WHEEL: f32 = 0.4;
/// The radians of a gallop for each metre, and the most that a leg swings.
const GAIT: f32 = 2.2;
const SWING: f32 = 0.7;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (mount, gallop).chain());
}

/// The entity of what a pawn rides, and the mode that it is for.
#[derive(Component)]
struct Riding(Entity, &'static str);

/// A ride, with the metres that it has gone.
#[derive(Component)]
struct Ride(f32);

/// A horse's leg, with its place in the gallop, in radians.
#[derive(Component)]
struct Leg(f32);

/// A block's middle, its size, the degrees that its front is raised by, and its colour. One that is off the middle line is on both sides.
type Block = ([f32; 3], [f32; 3], f32, Color);

/// The blocks of what is ridden in a mode, from the rider's seat.
#[rustfmt::skip]
fn blocks(mode: &str) -> &'static [Block] {
    match mode {
        "riding" => &[
            ([0.0, -0.36, 0.0], [0.42, 0.56, 1.5], 0.0, COAT),
            ([0.0, -0.07, 0.02], [0.45, 0.08, 0.5], 0.0, DARK),
            ([0.0, 0.05, -0.88], [0.24, 0.34, 0.85], 52.0, COAT),
            ([0.0, 0.17, -0.74], [0.07, 0.14, 0.8], 52.0, DARK),
            ([0.0, 0.3, -1.3], [0.2, 0.24, 0.56], -35.0, COAT),
            ([0.07, 0.56, -1.1], [0.04, 0.14, 0.05], 0.0, DARK),
            ([0.0, -0.4, 0.92], [0.09, 0.12, 0.66], 55.0, DARK),
        ],
        "driving" => &[
            ([0.0, -0.2, -0.1], [1.5, 0.3, 3.1], 0.0, PAINT),
            ([0.0, 0.05, -1.1], [1.44, 0.26, 1.1], -6.0, PAINT),
            ([0.0, 0.1, 0.9], [1.44, 0.34, 1.0], 0.0, PAINT),
            ([0.68, 0.06, -0.1], [0.12, 0.26, 1.1], 0.0, PAINT),
            ([0.0, 0.38, -0.62], [1.3, 0.04, 0.5], -55.0, GLOW),
        ],
        "sailing" => &[
            ([0.0, -0.8, 0.0], [1.4, 0.4, 2.6], 0.0, COAT),
            ([0.0, -0.68, -1.6], [0.9, 0.3, 1.0], 18.0, COAT),
            ([0.0, 0.5, -1.0], [0.08, 2.6, 0.08], 0.0, DARK),
            ([0.0, 0.9, -1.55], [0.02, 1.6, 1.0], 0.0, PALE),
        ],
        "piloting" => &[
            ([0.0, -0.25, -0.2], [0.9, 0.5, 2.8], 0.0, PALE),
            ([0.0, -0.15, -1.8], [0.5, 0.3, 1.0], -10.0, PAINT),
            ([1.1, -0.25, 0.5], [1.5, 0.08, 1.1], 0.0, PALE),
            ([0.62, -0.15, 1.0], [0.34, 0.34, 1.0], 0.0, DARK),
            ([0.62, -0.15, 1.53], [0.26, 0.26, 0.08], 0.0, GLOW),
        ],
        _ => &[],
    }
}

/// The height of a rider's seat, which is where animation puts their hips.
fn seat_height(body: &Body) -> f32 {
    (body.height - 0.95).max(0.5)
}

/// Gives a pawn what it rides in its mode, and takes that away again.
fn mount(
    pawns: Query<(Entity, &Body, Option<&Riding>), Changed<Body>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    for (pawn, body, riding) in &pawns {
        match riding {
            Some(Riding(_, mode)) if *mode == body.mode => continue,
            Some(Riding(ride, _)) => {
                commands.entity(*ride).despawn();
                commands.entity(pawn).remove::<Riding>();
            }
            None => {}
        }
        if blocks(body.mode).is_empty() {
            continue;
        }

        let seat = Transform::from_xyz(0.0, seat_height(body), 0.0);
        let ride = commands.spawn((Ride(0.0), seat, Visibility::default(), ChildOf(pawn))).id();
        commands.entity(pawn).insert(Riding(ride, body.mode));
        let mut paint = |mesh: Mesh, color: Color| {
            (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(color)))
        };

        for &([x, y, z], size, pitch, color) in blocks(body.mode) {
            for x in [x, -x].into_iter().take(if x == 0.0 { 1 } else { 2 }) {
                let place = Transform::from_xyz(x, y, z)
                    .with_rotation(Quat::from_rotation_x(pitch.to_radians()));
                commands.spawn((
                    paint(Cuboid::from_size(size.into()).into(), color),
                    place,
                    ChildOf(ride),
                ));
            }
        }

        let wheels = [(-0.76, -1.05), (0.76, -1.05), (-0.76, 0.95), (0.76, 0.95)];
        for (x, z) in wheels.into_iter().filter(|_| body.mode == "driving") {
            let axle = Transform::from_xyz(x, WHEEL - seat_height(body), z)
                .with_rotation(Quat::from_rotation_z(FRAC_PI_2));
            commands.spawn((paint(Cylinder::new(WHEEL, 0.28).into(), DARK), axle, ChildOf(ride)));
        }

        let length = seat_height(body) - 0.5;
        let legs = [(-0.14, -0.58, 0.0), (0.14, -0.58, 0.7), (-0.14, 0.6, 2.9), (0.14, 0.6, 3.6)];
        for (x, z, phase) in legs.into_iter().filter(|_| body.mode == "riding") {
            let leg = Mesh::from(Cuboid::new(0.13, length, 0.15))
                .translated_by(Vec3::NEG_Y * length / 2.0);
            commands.spawn((
                Leg(phase),
                paint(leg, COAT),
                Transform::from_xyz(x, -0.5, z),
                ChildOf(ride),
            ));
        }
    }
}

/// Swings a horse's legs by how fast it goes.
fn gallop(
    mut rides: Query<(&mut Ride, &ChildOf, &Children)>,
    mut legs: Query<(&Leg, &mut Transform)>,
    pawns: Query<&Body>,
    time: Res<Time>,
) {
    for (mut ride, pawn, parts) in &mut rides {
        let speed = pawns.get(pawn.parent()).map_or(0.0, |body| body.velocity.length());
        ride.0 += speed * time.delta_secs();

        let mut parts = legs.iter_many_mut(parts);
        while let Some((Leg(phase), mut transform)) = parts.fetch_next() {
            transform.rotation =
                Quat::from_rotation_x(sin(ride.0 * GAIT + phase) * SWING * (speed / 5.0).min(1.0));
        }
    }
}
