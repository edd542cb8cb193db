//! Particles and tracers, which are small unlit meshes.

use std::collections::BTreeMap;

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use sinew::content::presentation::{ParticlesDef, Rgb};
use sinew::core::Key;

/// The most particles at once. Past that, new ones are left out.
const MAX_PARTICLES: usize = 1024;
/// A tracer's width in metres, and its life in seconds.
const TRACER_WIDTH: f32 = 0.02;
const TRACER_TIME: f32 = 0.09;

#[derive(Component)]
pub(super) struct Particle {
    velocity: Vec3,
    gravity: f32,
    /// The particle's scale at its start and at its end.
    scale: [Vec3; 2],
    life: Timer,
}

/// The meshes, and a material for each colour and opacity.
#[derive(Resource, Default)]
pub(super) struct Palette {
    /// The mesh of a particle, and that of a tracer.
    meshes: Option<[Handle<Mesh>; 2]>,
    materials: BTreeMap<[u8; 4], Handle<StandardMaterial>>,
    /// How many bursts there have been, which seeds the next.
    bursts: u64,
}

#[derive(SystemParam)]
pub(super) struct Emitter<'w, 's> {
    palette: ResMut<'w, Palette>,
    meshes: Option<ResMut<'w, Assets<Mesh>>>,
    materials: Option<ResMut<'w, Assets<StandardMaterial>>>,
    live: Query<'w, 's, (), With<Particle>>,
    commands: Commands<'w, 's>,
}

impl Emitter<'_, '_> {
    /// The components that draw a particle. There are none in an app with no renderer, or one that has too many.
    fn look(
        &mut self,
        Rgb([red, green, blue]): Rgb,
        opacity: f32,
        is_tracer: bool,
    ) -> Option<impl Bundle + Clone + use<>> {
        let meshes = self.meshes.as_mut().filter(|_| self.live.iter().len() < MAX_PARTICLES)?;
        let materials = self.materials.as_mut()?;
        let shapes = || {
            [Sphere::new(0.5).mesh().uv(8, 5), Cuboid::from_length(1.0).into()]
                .map(|mesh| meshes.add(mesh))
        };
        let mesh = self.palette.meshes.get_or_insert_with(shapes)[usize::from(is_tracer)].clone();

        let alpha = (opacity * 255.0) as u8;
        let unlit =
            || StandardMaterial { unlit: true, ..Color::srgba_u8(red, green, blue, alpha).into() };
        let material = self
            .palette
            .materials
            .entry([red, green, blue, alpha])
            .or_insert_with(|| materials.add(unlit()));
        Some((Mesh3d(mesh), MeshMaterial3d(material.clone()), NotShadowCaster))
    }

    pub(super) fn burst(&mut self, def: &ParticlesDef, at: Vec3, toward: Vec3) {
        let Some(look) = self.look(def.color, def.opacity, false) else { return };
        self.palette.bursts += 1;
        let mut random = Key::seed(self.palette.bursts).rng();
        let pointing = Quat::from_rotation_arc(Vec3::Y, toward);

        for _ in 0..def.count {
            let round = Quat::from_rotation_y(random.unit() * std::f32::consts::TAU);
            let astray = Quat::from_rotation_x(def.spread.to_radians() * random.unit().sqrt());
            let particle = Particle {
                velocity: pointing
                    * round
                    * astray
                    * Vec3::Y
                    * def.speed
                    * (0.3 + 0.7 * random.unit()),
                gravity: def.gravity,
                scale: def.size.map(Vec3::splat),
                life: Timer::from_seconds(def.time, TimerMode::Once),
            };

            let place = Transform::from_translation(at).with_scale(particle.scale[0]);
            self.commands.spawn((look.clone(), particle, place));
        }
    }

    pub(super) fn tracer(&mut self, color: Rgb, [from, to]: [Vec3; 2]) {
        let Some(look) = self.look(color, 1.0, true) else { return };
        let scale = [TRACER_WIDTH, 0.0].map(|width| Vec3::new(width, width, from.distance(to)));
        let life = Timer::from_seconds(TRACER_TIME, TimerMode::Once);

        let place = Transform::from_translation(from.midpoint(to))
            .looking_at(to, Vec3::Y)
            .with_scale(scale[0]);
        self.commands.spawn((
            look,
            Particle { velocity: Vec3::ZERO, gravity: 0.0, scale, life },
            place,
        ));
    }
}

pub(super) fn advance(
    mut particles: Query<(Entity, &mut Particle, &mut Transform)>,
    time: Res<Time<Virtual>>,
    mut commands: Commands,
) {
    for (entity, mut particle, mut place) in &mut particles {
        if particle.life.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }

        particle.velocity.y -= particle.gravity * time.delta_secs();
        place.translation += particle.velocity * time.delta_secs();
        place.scale = particle.scale[0].lerp(particle.scale[1], particle.life.fraction());
    }
}
