//! A generated body and generated weapons, for a game that has no models yet.

mod body;
mod weapons;

use std::collections::BTreeMap;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::ecs::system::SystemParam;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use sinew::anim::Database;

pub use self::weapons::weapon_mesh;
use crate::{Animated, Armed, Attachment, SinewSystems, ToBevy};

/// Add this to a pawn to give it a smooth skinned body, animated and with its weapons.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_sinew::prelude::*;
/// # use bevy_sinew::Figure;
/// fn dress(added: On<Add, Pawn>, mut commands: Commands) {
///     commands.entity(added.entity).insert(Figure::new(Color::srgb(0.2, 0.4, 0.9)));
/// }
/// # App::new().add_observer(dress);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Armed)]
#[non_exhaustive]
pub struct Figure {
    /// The colour of the figure's armour.
    pub color: Color,
    /// What the figure is scaled by. At 1 it is 1.78 m tall.
    pub size: f32,
}

impl Figure {
    /// A figure of this colour.
    pub fn new(color: impl Into<Color>) -> Self {
        Self { color: color.into(), size: 1.0 }
    }

    /// The same figure at another size.
    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }
}

/// The entity under a pawn that holds its figure's joints and skin, and the figure that it was built for.
#[derive(Component)]
struct BuiltFigure(Entity, Figure);

/// What figures share.
#[derive(Resource, Default)]
struct Shared {
    /// The body's mesh for each colour.
    bodies: BTreeMap<[u8; 3], Handle<Mesh>>,
    /// The mesh of each class of weapon, by its name.
    weapons: BTreeMap<&'static str, Handle<Mesh>>,
    material: Option<Handle<StandardMaterial>>,
    bind_poses: Option<Handle<SkinnedMeshInverseBindposes>>,
}

#[derive(SystemParam)]
struct FigureAssets<'w> {
    shared: ResMut<'w, Shared>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    bind_poses: ResMut<'w, Assets<SkinnedMeshInverseBindposes>>,
}

impl FigureAssets<'_> {
    /// The one material, which takes its colours from the meshes.
    fn material(&mut self) -> MeshMaterial3d<StandardMaterial> {
        let satin = StandardMaterial { perceptual_roughness: 0.55, ..default() };
        MeshMaterial3d(
            self.shared.material.get_or_insert_with(|| self.materials.add(satin)).clone(),
        )
    }

    /// The components of a skin over these joints.
    fn skin(&mut self, color: Color, joints: Vec<Entity>) -> impl Bundle + use<> {
        let database = Database::built_in();
        let skeleton = database.skeleton();
        let mesh = self.shared.bodies.entry(color.to_srgba().to_u8_array_no_alpha());
        let mesh =
            Mesh3d(mesh.or_insert_with(|| self.meshes.add(body::mesh(skeleton, color))).clone());

        let bind_poses = self.shared.bind_poses.get_or_insert_with(|| {
            let undo_rest = |joint| {
                Mat4::from_translation(
                    -skeleton.place(skeleton.rest(), joint).translation.to_bevy(),
                )
            };
            self.bind_poses.add((0..joints.len()).map(undo_rest).collect::<Vec<_>>())
        });

        // The bounds hold any pose, a lying one too.
        let bounds = Aabb::from_min_max(Vec3::new(-2.0, -1.0, -2.0), Vec3::new(2.0, 2.5, 2.0));
        let skinned = SkinnedMesh { inverse_bindposes: bind_poses.clone(), joints };
        (mesh, self.material(), skinned, bounds, NoAutoAabb)
    }
}

pub(crate) fn register(app: &mut App) {
    let has_materials = resource_exists::<Assets<StandardMaterial>>;
    app.init_resource::<Shared>().add_observer(remove_figure).add_systems(
        RunFixedMainLoop,
        (
            build_figures.in_set(SinewSystems::Interpolate),
            shape_weapons.in_set(SinewSystems::Present),
        )
            .run_if(has_materials),
    );
}

type FigureParts<'a> = (Entity, &'a Figure, Option<&'a BuiltFigure>, Has<Animated>);

/// Gives a new or changed [`Figure`] its joints and its skin.
fn build_figures(
    pawns: Query<FigureParts, Changed<Figure>>,
    mut assets: FigureAssets,
    mut commands: Commands,
) {
    for (pawn, figure, built, is_animated) in &pawns {
        match built {
            Some(BuiltFigure(_, same)) if same == figure => continue,
            Some(BuiltFigure(old, _)) => commands.entity(*old).try_despawn(),
            None => {}
        }

        let scale = Transform::from_scale(Vec3::splat(figure.size));
        let top =
            commands.spawn((Name::new("Figure"), scale, Visibility::default(), ChildOf(pawn))).id();

        let mut joints = Vec::new();
        for joint in Database::built_in().skeleton().joints() {
            let parent = joint.parent.map_or(top, |parent| joints[parent]);
            let rest = Transform::from_translation(joint.rest.translation.to_bevy());
            joints
                .push(commands.spawn((Name::new(joint.name.clone()), rest, ChildOf(parent))).id());
        }

        commands.spawn((assets.skin(figure.color, joints), ChildOf(top)));
        commands
            .entity(pawn)
            .insert(BuiltFigure(top, *figure))
            .insert_if(Animated::default(), || !is_animated);
    }
}

fn remove_figure(removed: On<Remove, Figure>, built: Query<&BuiltFigure>, mut commands: Commands) {
    if let Ok(BuiltFigure(top, _)) = built.get(removed.entity) {
        commands.entity(*top).try_despawn();
        commands.entity(removed.entity).try_remove::<BuiltFigure>();
    }
}

/// Gives each new weapon the shape of its class.
fn shape_weapons(
    added: Query<(Entity, &Attachment, &ChildOf), Added<Attachment>>,
    pawns: Query<&Armed>,
    mut assets: FigureAssets,
    mut commands: Commands,
) {
    for (entity, attachment, parent) in &added {
        let is_wanted = pawns.get(parent.parent()).is_ok_and(|armed| !armed.is_bare);
        let Some(class) = attachment.class.filter(|_| is_wanted) else { continue };

        let FigureAssets { shared, meshes, .. } = &mut assets;
        let mesh = shared
            .weapons
            .entry(class.name())
            .or_insert_with(|| meshes.add(weapon_mesh(class)))
            .clone();
        commands.entity(entity).try_insert((Mesh3d(mesh), assets.material()));
    }
}
