//! Projectiles in flight.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_sinew::ToBevy;
use bevy_sinew::prelude::*;

/// A projectile's width in metres, and the seconds of its flight that it is stretched over.
const WIDTH: f32 = 0.13;
const STRETCH: f32 = 0.015;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, draw);
}

#[derive(Component)]
struct Bolt;

type Look = (Mesh3d, MeshMaterial3d<StandardMaterial>);

/// Keeps a glowing bolt at each projectile.
fn draw(
    mut bolts: Query<(Entity, &mut Transform), With<Bolt>>,
    mut look: Local<Option<Look>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    sinew: Res<Sinew>,
    mut commands: Commands,
) {
    let look = look.get_or_insert_with(|| {
        let glow = StandardMaterial { unlit: true, ..Color::srgb(1.0, 0.75, 0.2).into() };
        (Mesh3d(meshes.add(Sphere::new(0.5).mesh().uv(8, 6))), MeshMaterial3d(materials.add(glow)))
    });

    let projectiles = sinew.simulation().world().projectiles();
    let flying =
        projectiles.filter_map(|object| Some((object.position(sinew.content()), object.flight()?)));

    let mut spare = bolts.iter_mut();
    for (position, flight) in flying {
        let velocity = flight.velocity.to_bevy();
        let place = Transform::from_translation(position.to_bevy())
            .looking_to(velocity, Vec3::Y)
            .with_scale(Vec3::new(WIDTH, WIDTH, WIDTH + velocity.length() * STRETCH));

        match spare.next() {
            Some((_, mut transform)) => *transform = place,
            None => _ = commands.spawn((Bolt, look.clone(), place, NotShadowCaster)),
        }
    }
    for (entity, _) in spare {
        commands.entity(entity).despawn();
    }
}
