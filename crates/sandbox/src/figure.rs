//! The body that is animated: a figure of the built-in skeleton, or a model.

use bevy::asset::io::AssetSourceBuilder;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{DynamicSkinnedMeshBounds, NoFrustumCulling, VisibilityClass};
use bevy::gltf::{
    GltfLoaderSettings, GltfMaterialExtras, GltfMaterialName, GltfMeshExtras, GltfMeshName,
    GltfSceneExtras, GltfSceneName,
};
use bevy::mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::anim::{BuildSettings, Capture, Database, ImportOptions, import};
use bevy_sinew::sinew::core::{Diagnostic, Diagnostics, math};
use bevy_sinew::{DefaultClips, ToBevy};

use crate::Options;

const SOURCE: &str = "model";

/// A model's asset, and what it is scaled by to be in metres.
#[derive(Resource)]
pub(crate) struct Model(String, f32);

/// Reads what the options name. It goes before Bevy's own plugins, since it adds a source of assets.
pub(crate) fn prepare(app: &mut App, options: &Options) -> Result<(), Diagnostics> {
    if let Some(path) = &options.clips {
        let mut settings = BuildSettings::default();
        settings.skip.clone_from(&options.skip);

        let database = if path.is_dir() || Capture::is_named(path) {
            let built = settings.build(path, |_, _| {})?;
            eprint!("{}", built.warnings);
            built.database
        } else {
            Database::read(path)?
        };

        app.insert_resource(DefaultClips(database.into()));
    }

    let Some(path) = &options.model else { return Ok(()) };
    let unfit = |why: &str| Diagnostic::error(path.display(), why);
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("bvh")) {
        return Err(unfit("a model is a .glb or .gltf file")
            .with_help("give captures with --clips")
            .into());
    }

    let captures = [Capture::read(path)?];
    let leg = |units: Option<f32>| {
        let mut options = ImportOptions::default();
        options.units = units;
        import(&captures, &options, |_| {})?[0].skeleton.rig().map(|rig| rig.leg()).map_err(unfit)
    };

    let whole = path.canonicalize().map_err(|error| unfit(&error.to_string()))?;
    let [folder, file] = [whole.parent().map(AsRef::as_ref), whole.file_name()]
        .map(|part| part.unwrap_or_default().to_string_lossy());
    app.register_asset_source(SOURCE, AssetSourceBuilder::platform_default(&folder, None));
    app.insert_resource(Model(format!("{SOURCE}://{file}#Scene0"), leg(None)? / leg(Some(1.0))?));
    Ok(())
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, draw_trajectories);
    // A scene is spawned by reflection. Bevy's `reflect_auto_register` would do this, and add minutes to the build.
    app.register_type::<(Transform, GlobalTransform, TransformTreeChanged, Name, ChildOf, Children)>()
        .register_type::<(Visibility, InheritedVisibility, ViewVisibility, VisibilityClass, Aabb, NoFrustumCulling)>()
        .register_type::<(Mesh3d, MeshMaterial3d<StandardMaterial>, SkinnedMesh, DynamicSkinnedMeshBounds)>()
        .register_type::<(MorphWeights, MeshMorphWeights, GltfSceneName, GltfMeshName, GltfMaterialName)>()
        .register_type::<(GltfExtras, GltfSceneExtras, GltfMeshExtras, GltfMaterialExtras)>();
}

impl Model {
    pub(crate) fn wear(&self, pawn: &mut EntityCommands, assets: &AssetServer) {
        let bare = |settings: &mut GltfLoaderSettings| {
            settings.load_cameras = false;
            settings.load_lights = false;
        };
        let scene = assets.load_builder().with_settings(bare).load(&self.0);
        pawn.insert(Animated::default())
            .with_child((WorldAssetRoot(scene), Transform::from_scale(Vec3::splat(self.1))));
    }
}

/// A capsule for each bone, in the first colour; a head and feet in the second, and a visor in the third.
pub(crate) fn build<B: Bundle>(
    pawn: Entity,
    commands: &mut Commands,
    colors: [Color; 3],
    mut paint: impl FnMut(Mesh, Color) -> B,
) {
    let database = Database::built_in();
    let mut joints = Vec::new();
    for joint in database.skeleton().joints() {
        let offset = joint.rest.translation.to_bevy();
        let name = joint.name.trim_start_matches("Left").trim_start_matches("Right");
        let parent = joint.parent.map_or(pawn, |parent| joints[parent]);
        let entity = commands
            .spawn((
                Name::new(joint.name.clone()),
                Transform::from_translation(offset),
                Visibility::default(),
                ChildOf(parent),
            ))
            .id();

        joints.push(entity);

        let mut add = |on: Entity, mesh: Mesh, color: usize, place: Transform| {
            commands.spawn((paint(mesh, colors[color]), place, ChildOf(on)));
        };

        // The bone that ends here: its radius, and how much wider it is than deep.
        let (radius, width) = match name {
            "Spine" => (0.1, 1.35),
            "Chest" => (0.1, 1.25),
            "Neck" => (0.115, 1.45),
            "Leg" => (0.075, 1.0),
            "Foot" => (0.055, 1.0),
            "Head" | "Arm" | "ForeArm" | "Hand" => (0.047, 1.0),
            _ => (0.0, 0.0),
        };

        if radius > 0.0 {
            let length = if name == "Neck" { 0.06 } else { offset.length() };
            let along = Transform::from_translation(offset / 2.0)
                .with_rotation(Quat::from_rotation_arc(Vec3::Y, offset.normalize()));

            add(
                parent,
                Capsule3d::new(radius, length).into(),
                0,
                along.with_scale(Vec3::new(width, 1.0, 1.0)),
            );
        }

        match name {
            "Head" => {
                add(entity, Sphere::new(0.115).into(), 1, Transform::from_xyz(0.0, 0.08, 0.0));
                add(
                    entity,
                    Cuboid::new(0.17, 0.06, 0.1).into(),
                    2,
                    Transform::from_xyz(0.0, 0.09, -0.075),
                );
            }
            "Hand" => {
                add(entity, Sphere::new(0.055).into(), 1, Transform::from_xyz(0.0, -0.04, 0.0))
            }
            "Foot" => add(
                entity,
                Cuboid::new(0.1, 0.07, 0.24).into(),
                1,
                Transform::from_xyz(0.0, -0.045, -0.06),
            ),
            _ => {}
        }
    }

    commands.entity(pawn).insert(Animated::with_joints(joints));
}

/// With F4, what each player's matching looks at: the path behind and ahead, and the feet that are held.
fn draw_trajectories(
    pawns: Query<&Animated, With<Player>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut shown: Local<bool>,
    mut gizmos: Gizmos,
) {
    *shown ^= keys.just_pressed(KeyCode::F4);
    for animator in pawns.iter().filter(|_| *shown).filter_map(Animated::animator) {
        let matcher = animator.matcher();
        let skeleton = animator.skeleton();
        let green = Color::srgb(0.0, 0.55, 0.1);
        let to_world = animator.root() * matcher.root().transform().inverse();

        for sample in matcher.trajectory() {
            let [from, to] = [0.0, 0.3].map(|ahead| {
                to_world.point(sample.at + math::direction(sample.yaw, 0.0) * ahead).to_bevy()
                    + Vec3::Y * 0.03
            });
            gizmos.arrow(from, to, green);
        }

        let legs = skeleton
            .rig()
            .into_iter()
            .flat_map(|rig| rig.legs)
            .zip(bevy_sinew::sinew::anim::Side::BOTH);

        for (limb, _) in legs.filter(|&(_, side)| matcher.is_locked(side)) {
            gizmos.sphere(
                animator
                    .root()
                    .point(skeleton.place(animator.pose(), limb.sole()).translation)
                    .to_bevy(),
                0.08,
                green,
            );
        }
    }
}
