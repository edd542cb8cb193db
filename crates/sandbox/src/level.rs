//! The level, its parts and its objects, drawn from the pack's own shapes.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::collision::Shapes;
use bevy_sinew::sinew::content::presentation::SceneDef;
use bevy_sinew::sinew::core::level::{Volume, VolumeKind};
use bevy_sinew::sinew::sim::{Blocked, LevelId};
use bevy_sinew::{ToBevy, meshes_of};

use crate::Options;
use crate::canvas::color_of;

const SKY: Color = Color::srgb(0.62, 0.78, 0.93);
const SUN: Color = Color::srgb(1.0, 0.96, 0.88);
const GROUND: Color = Color::srgb(0.56, 0.6, 0.62);
const WALLS: Color = Color::srgb(0.86, 0.82, 0.74);
/// The side of the grid's texture, which covers two metres.
const TEXELS: u32 = 128;
/// An object's volume that is over so many metres across, such as a turret's reach, would only hide the level.
const LARGEST_DRAWN_VOLUME: f32 = 12.0;
/// The radians a second at which a pickup turns.
const PICKUP_SPIN: f32 = 2.0;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(SKY))
        .insert_resource(GlobalAmbientLight {
            color: Color::srgb(0.85, 0.9, 1.0),
            brightness: 900.0,
            ..default()
        })
        .init_resource::<Grid>()
        .add_systems(Startup, light)
        .add_systems(Update, (draw_levels, light_scene, show_props, show_objects, spin_pickups))
        .add_observer(clear_levels)
        .add_observer(draw_prop)
        .add_observer(draw_object);
}

#[derive(Component)]
struct Level(LevelId);

#[derive(Component)]
struct Pickup;

#[derive(Resource)]
struct Grid(Handle<Image>);

impl FromWorld for Grid {
    /// Squares of a metre, with each smaller copy that keeps them from shimmering far away.
    fn from_world(world: &mut World) -> Self {
        let shade = |x: u32, y: u32| match (
            x.is_multiple_of(TEXELS / 2) || y.is_multiple_of(TEXELS / 2),
            (x * 2 / TEXELS + y * 2 / TEXELS) % 2,
        ) {
            (true, _) => 218,
            (_, square) => 255 - 7 * square,
        };

        let copy = |level: u32| {
            let side = TEXELS >> level;
            let span = 1 << level;
            let mean = move |at: u32| {
                (0..span * span)
                    .map(|i| shade(at % side * span + i % span, at / side * span + i / span))
                    .sum::<u32>()
                    / (span * span)
            };

            (0..side * side).map(mean).flat_map(|grey| [grey as u8, grey as u8, grey as u8, 255])
        };

        let size = Extent3d { width: TEXELS, height: TEXELS, depth_or_array_layers: 1 };
        let mut image = Image::new_uninit(
            size,
            TextureDimension::D2,
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );

        image.texture_descriptor.mip_level_count = TEXELS.ilog2() + 1;
        image.data = Some((0..=TEXELS.ilog2()).flat_map(copy).collect());

        let mut sampler = ImageSamplerDescriptor::linear();
        sampler.set_address_mode(ImageAddressMode::Repeat);
        image.sampler = ImageSampler::Descriptor(sampler);
        Self(world.resource_mut::<Assets<Image>>().add(image))
    }
}

fn light(options: Res<Options>, mut commands: Commands) {
    commands.spawn((
        DirectionalLight {
            illuminance: 6500.0,
            color: SUN,
            shadow_maps_enabled: !options.plain,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 2,
            first_cascade_far_bound: 18.0,
            maximum_distance: 70.0,
            ..default()
        }
        .build(),
        Transform::from_xyz(-3.0, 6.0, 2.5).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

/// The scene of the world's level, if its pack has one.
pub(crate) fn scene(sinew: &Sinew) -> Option<&SceneDef> {
    sinew.presentation().scenes.get(&sinew.simulation().world().level()?)
}

/// Colours the sky, the distance and the light as the scene says.
fn light_scene(
    mut sun: Single<&mut DirectionalLight>,
    mut fogs: Query<&mut DistanceFog>,
    mut ambient: ResMut<GlobalAmbientLight>,
    mut clear: ResMut<ClearColor>,
    sinew: Res<Sinew>,
) {
    let sky = scene(&sinew).and_then(|scene| scene.sky).map_or(SKY, color_of);
    let light = scene(&sinew).and_then(|scene| scene.light).map_or(SUN, color_of);

    clear.0 = sky;
    for mut fog in &mut fogs {
        fog.color = sky;
    }
    if sun.color != light {
        sun.color = light;
    }
    ambient.color = light.mix(&SKY, 0.3);
}

#[derive(SystemParam)]
struct LevelDrawer<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    grid: Res<'w, Grid>,
    sinew: Res<'w, Sinew>,
}

/// Gives the ground one colour, what is sunk into it a darker one, and what stands on it another.
fn tint(mesh: &mut Mesh, scene: Option<&SceneDef>) {
    let ground = scene.and_then(|scene| scene.ground).map_or(GROUND, color_of);
    let walls = scene.and_then(|scene| scene.walls).map_or(WALLS, color_of);
    let corners = mesh
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .and_then(|points| points.as_float3())
        .unwrap_or_default();

    let colors = corners.as_chunks::<3>().0.iter().flat_map(|triangle| {
        let heights = triangle.map(|corner| corner[1]);
        let color = match (heights.iter().all(|y| *y < 0.01), heights.iter().all(|y| *y > -0.01)) {
            (true, true) => ground,
            (true, false) => ground.darker(0.08),
            _ => walls,
        };

        [color.to_linear().to_f32_array(); 3]
    });

    mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, colors.collect::<Vec<_>>());
}

impl LevelDrawer<'_, '_> {
    fn shapes(&mut self, parent: Entity, shapes: &Shapes, color: Option<Color>) {
        for (surface, mut mesh) in meshes_of(shapes) {
            let scene = scene(&self.sinew);
            let named =
                scene.zip(surface).and_then(|(scene, surface)| scene.surfaces.get(&surface));
            let color = match surface.map(|surface| self.sinew.content().surfaces()[surface]) {
                _ if named.is_some() => named.copied().map(color_of),
                Some(surface) if surface.climbable => Some(Color::srgb(0.62, 0.36, 0.28)),
                Some(surface) if surface.grip < 0.5 => Some(Color::srgb(0.75, 0.92, 1.0)),
                Some(surface) if surface.tag.is_some() => Some(Color::srgb(0.33, 0.24, 0.16)),
                Some(_) => Some(Color::srgb(0.62, 0.65, 0.7)),
                None => color,
            };

            if color.is_none() {
                tint(&mut mesh, scene);
            }

            let material = StandardMaterial {
                base_color: color.unwrap_or(Color::WHITE),
                alpha_mode: if color.is_some_and(|color| color.alpha() < 1.0) {
                    AlphaMode::Blend
                } else {
                    AlphaMode::Opaque
                },
                base_color_texture: Some(self.grid.0.clone()),
                uv_transform: bevy::math::Affine2::from_scale(Vec2::splat(0.5)),
                perceptual_roughness: 0.95,
                reflectance: 0.1,
                ..default()
            };

            self.commands.spawn((
                Mesh3d(self.meshes.add(mesh)),
                MeshMaterial3d(self.materials.add(material)),
                ChildOf(parent),
            ));
        }

        for volume in shapes.volumes.iter() {
            self.volume(parent, volume, color);
        }
    }

    fn block(&mut self, parent: Entity, place: Transform, size: Vec3, color: Color) -> Entity {
        let material = StandardMaterial {
            cull_mode: None,
            double_sided: true,
            perceptual_roughness: 0.4,
            // A patch on the floor shows in the dark too.
            unlit: size.y < 0.03,
            ..color.into()
        };

        let mesh = Mesh3d(self.meshes.add(Cuboid::from_size(size)));
        let material = MeshMaterial3d(self.materials.add(material));
        self.commands
            .spawn((mesh, material, place, ChildOf(parent)))
            .insert_if(NotShadowCaster, || color.alpha() < 1.0)
            .id()
    }

    /// Draws a volume. One that only has a tag or a trigger is a patch on its floor, in its owner's colour.
    fn volume(&mut self, parent: Entity, volume: &Volume, owners: Option<Color>) {
        let place = Transform::from_translation(volume.at.to_bevy())
            .with_rotation(volume.rotation().to_bevy());
        let size = volume.size.to_bevy();
        let color = match volume.is {
            VolumeKind::Ladder => return self.ladder(parent, place, size),
            VolumeKind::Water => Color::srgba(0.05, 0.42, 0.75, 0.55),
            VolumeKind::Air => {
                let floor = place * Transform::from_xyz(0.0, 0.02 - size.y / 2.0, 0.0);
                let color = owners.unwrap_or(Color::WHITE).with_alpha(0.3);
                self.block(parent, floor, size.with_y(0.02), color);
                return;
            }
            _ => Color::srgba(0.55, 0.3, 0.95, 0.05),
        };

        // A little small, so that its sides do not fight with the walls around it.
        self.block(parent, place, size - 0.02, color);
    }

    fn ladder(&mut self, parent: Entity, place: Transform, size: Vec3) {
        let color = Color::srgb(0.95, 0.7, 0.1);
        let at = |x, y| place * Transform::from_xyz(x, y, 0.0);
        for side in [-0.5, 0.5] {
            self.block(parent, at(size.x * side, 0.15), Vec3::new(0.07, size.y + 0.3, 0.07), color);
        }

        for rung in 0..(size.y / 0.35).min(200.0) as u32 {
            self.block(
                parent,
                at(0.0, size.y / 2.0 - 0.1 - 0.35 * rung as f32),
                Vec3::new(size.x, 0.05, 0.05),
                color,
            );
        }
    }
}

fn clear_levels(_: On<PackChanged>, drawn: Query<Entity, With<Level>>, mut commands: Commands) {
    for level in &drawn {
        commands.entity(level).despawn();
    }
}

/// Keeps one entity for the world's level, and one for each of its parts.
fn draw_levels(drawn: Query<(Entity, &Level)>, mut drawer: LevelDrawer) {
    let world = drawer.sinew.simulation().world();
    let wanted: Vec<_> = world.level().iter().chain(world.parts()).copied().collect();

    for (entity, _) in drawn.iter().filter(|(_, level)| !wanted.contains(&level.0)) {
        drawer.commands.entity(entity).despawn();
    }
    for id in wanted.into_iter().filter(|&id| drawn.iter().all(|(_, level)| level.0 != id)) {
        draw_level(id, &mut drawer);
    }
}

fn draw_level(id: LevelId, drawer: &mut LevelDrawer) {
    let content = drawer.sinew.content().clone();
    let def = &content.levels()[id];
    let level =
        drawer.commands.spawn((Level(id), Transform::default(), Visibility::default())).id();
    drawer.shapes(level, &def.shapes, None);
    for anchor in content.cover_of(id).iter().flat_map(|graph| &graph.anchors) {
        let place = Transform::from_translation(
            anchor.position.to_bevy() + Vec3::Y * (anchor.height - 0.2),
        )
        .looking_to(anchor.normal.to_bevy(), Vec3::Y);

        drawer.block(
            level,
            place,
            Vec3::new(anchor.width, 0.12, 0.03),
            Color::srgb(0.05, 0.7, 0.65),
        );
    }
}

fn draw_prop(added: On<Add, Prop>, props: Query<&Prop>, mut drawer: LevelDrawer) -> Result {
    let content = drawer.sinew.content().clone();
    let id = props.get(added.entity)?.id;
    let own = drawer.sinew.presentation().prop_looks.get(&id).and_then(|look| look.color);

    drawer.commands.entity(added.entity).insert(Visibility::default());
    let color = own.map_or(Color::srgb(0.95, 0.5, 0.15), color_of);
    drawer.shapes(added.entity, &content.props()[id].shapes, Some(color));
    Ok(())
}

fn show_props(mut props: Query<(&Prop, &mut Visibility), Changed<Prop>>) {
    for (prop, mut visibility) in &mut props {
        *visibility = if prop.on { Visibility::Inherited } else { Visibility::Hidden };
    }
}

/// An object has its look's colour, or else its team's. One with no solids and no zone is a small cube that turns.
fn draw_object(added: On<Add, Object>, objects: Query<&Object>, mut drawer: LevelDrawer) -> Result {
    let object = objects.get(added.entity)?;
    let own = drawer
        .sinew
        .presentation()
        .object_looks
        .get(&object.object_type)
        .and_then(|look| look.color);
    let team = drawer.sinew.object(object.id).and_then(|object| object.team());
    let color =
        own.map(color_of).or(team.map(crate::bodies::team_color)).unwrap_or(crate::canvas::GOLD);

    let content = drawer.sinew.content().clone();
    let mut shapes = content.objects()[object.object_type].shapes.clone();
    shapes.volumes.retain(|volume| volume.size.max_element() <= LARGEST_DRAWN_VOLUME);

    drawer.commands.entity(added.entity).insert(Visibility::default());

    // What pawns walk through is seen through.
    let is_passable = content.objects()[object.object_type].blocks.pawns == Blocked::None;
    let is_large = shapes.boxes.iter().any(|solid| solid.size.max_element() > 2.0);
    drawer.shapes(
        added.entity,
        &shapes,
        Some(color.with_alpha(if is_passable && is_large { 0.22 } else { 1.0 })),
    );

    let is_zone = shapes.volumes.iter().any(|volume| volume.size.max_element() > 2.0);
    if !is_zone && shapes.convex_meshes().chain(shapes.open_meshes()).next().is_none() {
        let tipped = Transform::from_xyz(0.0, 0.5, 0.0).looking_to(Vec3::ONE, Vec3::Y);
        let cube = drawer.block(added.entity, tipped, Vec3::splat(0.3), color);
        drawer.commands.entity(cube).insert(Pickup);
    }
    Ok(())
}

fn spin_pickups(mut pickups: Query<&mut Transform, With<Pickup>>, time: Res<Time>) {
    for mut pickup in &mut pickups {
        pickup.rotate_y(PICKUP_SPIN * time.delta_secs());
    }
}

fn show_objects(mut objects: Query<(&Object, &mut Visibility), Changed<Object>>) {
    for (object, mut visibility) in &mut objects {
        *visibility = if object.on { Visibility::Inherited } else { Visibility::Hidden };
    }
}
