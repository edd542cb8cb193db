//! What cues look like.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::prelude::Key;

const LIFE: f32 = 0.3;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(play).add_systems(Update, fade);
}

/// A spark that shrinks away from its size over its life.
#[derive(Component)]
struct Spark {
    size: Vec3,
    left: f32,
}

#[derive(Component)]
struct Halo(Key);

fn play(
    cue: On<CueEvent>,
    pawns: Query<(&Transform, &Look)>,
    halos: Query<(Entity, &Halo)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let mut glow = |mesh: Mesh, color: Color| {
        (
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(materials.add(StandardMaterial { unlit: true, ..color.into() })),
            NotShadowCaster,
        )
    };

    let mut spark = |place: Transform, color| {
        commands.spawn((
            glow(Sphere::new(0.5).mesh().uv(10, 6), color),
            place,
            Spark { size: place.scale, left: LIFE },
        ));
    };

    let ball = |at: Vec3, size: f32| Transform::from_translation(at).with_scale(Vec3::splat(size));
    match (cue.phase, cue.name.as_str(), pawns.get(cue.entity)) {
        (CuePhase::Stop, ..) => {
            for (entity, _) in halos.iter().filter(|(_, halo)| halo.0 == cue.id) {
                commands.entity(entity).try_despawn();
            }
        }
        (CuePhase::Start, _, Ok(_)) => {
            commands.spawn((
                glow(Torus::new(0.5, 0.58).into(), Color::srgb(0.3, 1.0, 0.9)),
                Transform::from_xyz(0.0, 0.15, 0.0),
                Halo(cue.id),
                ChildOf(cue.entity),
            ));
        }
        (CuePhase::Play, "Cue.Shot", Ok((_, look))) => {
            let from = look.camera(Vec3::new(0.3, -0.3, -0.3)).translation;
            let to = cue.at.unwrap_or(look.eyes);
            let streak = Transform::from_translation(from.midpoint(to))
                .looking_at(to, Vec3::Y)
                .with_scale(Vec3::new(0.06, 0.06, from.distance(to)));
            for place in [streak, ball(to, 0.4)] {
                spark(place, Color::srgb(1.0, 0.9, 0.4));
            }
        }
        (CuePhase::Play, "Cue.Hurt", Ok((_, look))) => {
            spark(ball(look.eyes, 1.1), Color::srgba(1.0, 0.2, 0.1, 0.5))
        }
        (CuePhase::Play, _, Ok((body, _))) => spark(
            ball(cue.at.unwrap_or(body.translation + body.up() * 0.5), 1.2),
            Color::srgba(1.0, 1.0, 1.0, 0.5),
        ),
        _ => {}
    }
}

fn fade(
    mut sparks: Query<(Entity, &mut Spark, &mut Transform)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut spark, mut transform) in &mut sparks {
        // A streak keeps its length.
        let thin = spark.size * (spark.left / LIFE);
        transform.scale =
            if spark.size.z > spark.size.x { thin.with_z(spark.size.z) } else { thin };
        if spark.left <= 0.0 {
            commands.entity(entity).despawn();
        }

        spark.left = (spark.left - time.delta_secs()).max(0.0);
    }
}
