//! What a cue looks like while its pack binds no feedback to it: a puff, or a ring for one that loops.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::prelude::Key;

const LIFE: f32 = 0.3;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(play).add_systems(Update, fade);
}

/// A ball that shrinks away, with the seconds that it has left.
#[derive(Component)]
struct Puff(f32);

#[derive(Component)]
struct Halo(Key);

fn play(
    cue: On<CueEvent>,
    pawns: Query<&Transform>,
    sinew: Res<Sinew>,
    halos: Query<(Entity, &Halo)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let tag = sinew.names().tags().find(&cue.name);
    if cue.phase != CuePhase::Stop
        && tag.is_some_and(|tag| sinew.presentation().feedback_for(tag).is_some())
    {
        return;
    }

    let mut glow = |mesh: Mesh, color: Color| {
        (
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(materials.add(StandardMaterial { unlit: true, ..color.into() })),
            NotShadowCaster,
        )
    };

    match (cue.phase, pawns.get(cue.entity)) {
        (CuePhase::Stop, ..) => {
            for (entity, _) in halos.iter().filter(|(_, halo)| halo.0 == cue.id) {
                commands.entity(entity).try_despawn();
            }
        }
        (CuePhase::Start, Ok(_)) => {
            commands.spawn((
                glow(Torus::new(0.5, 0.58).into(), Color::srgb(0.3, 1.0, 0.9)),
                Transform::from_xyz(0.0, 0.15, 0.0),
                Halo(cue.id),
                ChildOf(cue.entity),
            ));
        }
        (CuePhase::Play, Ok(body)) => {
            let place =
                Transform::from_translation(cue.at.unwrap_or(body.translation + body.up() * 0.5));
            let ball = glow(Sphere::new(0.5).mesh().uv(10, 6), Color::srgba(1.0, 1.0, 1.0, 0.35));
            commands.spawn((ball, place, Puff(LIFE)));
        }
        _ => {}
    }
}

fn fade(
    mut puffs: Query<(Entity, &mut Puff, &mut Transform)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut puff, mut transform) in &mut puffs {
        transform.scale = Vec3::splat(puff.0 / LIFE);
        puff.0 -= time.delta_secs();
        if puff.0 <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
