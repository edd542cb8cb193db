//! The model and the clips that the options name.

use std::sync::Arc;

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
use bevy_sinew::sinew::core::{Diagnostic, Diagnostics, file, math};
use bevy_sinew::{Armed, DefaultClips, ToBevy};

use crate::Options;

const SOURCE: &str = "model";

/// The model that pawns wear in place of the figure.
#[derive(Resource)]
pub(crate) struct Model {
    asset: String,
    /// What the model is scaled by to be in metres.
    scale: f32,
    clips: Option<Arc<Database>>,
}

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
    if file::has_extension(path, "bvh") {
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

    // A model with no clips makes no database, and has the built-in ones.
    let mut settings = BuildSettings::default();
    settings.mirror = false;
    let built = settings.build_from(&file, &captures, |_| {});

    app.insert_resource(Model {
        asset: format!("{SOURCE}://{file}#Scene0"),
        scale: leg(None)? / leg(Some(1.0))?,
        clips: built.ok().map(|built| built.database.into()),
    });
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
        let scene = assets.load_builder().with_settings(bare).load(&self.asset);
        let animated = self
            .clips
            .clone()
            .map_or_else(Animated::default, |clips| Animated::default().with_clips(clips));

        pawn.insert((animated, Armed::default()))
            .with_child((WorldAssetRoot(scene), Transform::from_scale(Vec3::splat(self.scale))));
    }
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

        for sample in matcher.trajectory().filter(|_| animator.is_matching()) {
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

        for (limb, _) in legs.filter(|&(_, side)| animator.is_locked(side)) {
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
