//! What a glTF or FBX scene adds to a level, a prop or a type of object.

mod hull_owners;
mod hull_pieces;
mod markers;
mod node;
mod roles;
mod shapes;
mod upright;

use std::collections::BTreeSet;

use serde::Serialize;
use sinew_core::data::{Loader, Value};
use sinew_core::{Id, Names};
use sinew_import::{MAX_BYTES, Scene};
use sinew_sim::{ImportedLevel, LevelId};

use self::roles::Roles;
use self::shapes::ShapeBuilder;
use crate::Files;
use crate::files::beside;

/// The most warnings about one model.
const MAX_WARNINGS: usize = 16;

/// What was made of the model of one definition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ModelSummary {
    /// The definition, such as `levels.Yard`.
    pub definition: String,
    /// The model's path in its pack.
    pub file: String,
    /// The solid triangles, with each copy of a mesh counted.
    pub triangles: usize,
    /// The convex hulls.
    pub hulls: usize,
    /// The volumes.
    pub volumes: usize,
    /// The places where pawns start.
    pub starts: usize,
    /// The objects.
    pub objects: usize,
    /// The anchors of cover.
    pub cover: usize,
    /// The names of the patrol routes.
    pub routes: Vec<String>,
    /// The surfaces that solids were given.
    pub surfaces: BTreeSet<String>,
    /// The materials of solids that name no surface.
    pub other_materials: BTreeSet<String>,
}

/// A model that has been read.
struct Model {
    level: ImportedLevel,
    other_materials: BTreeSet<String>,
    warnings: Vec<String>,
}

impl Model {
    /// Reads a scene for a level, or with `None` for a prop or a type of object.
    fn of_scene(scene: &Scene<'_>, names: &Names, level: Option<&str>) -> Result<Self, String> {
        let mut warnings = scene.warnings.clone();
        let roles = Roles::of(scene, names, level, &mut warnings)?;
        let built = ShapeBuilder::build(scene, &roles, names)?;

        let mut imported =
            ImportedLevel { shapes: built.shapes, cover: built.cover, ..ImportedLevel::default() };
        if level.is_some() {
            markers::place(scene, &roles, names, &mut imported)?;
        }

        let shapes = &imported.shapes;
        let markers = imported.starts.len()
            + imported.objects.len()
            + imported.cover.len()
            + imported.routes.len();
        if shapes.meshes.len() + shapes.hulls.len() + shapes.volumes.len() + markers == 0 {
            return Err("its scene has no triangles".into());
        }
        Ok(Self { level: imported, other_materials: built.other_materials, warnings })
    }

    fn summary(&self, definition: String, file: &str, names: &Names) -> ModelSummary {
        let ImportedLevel { shapes, starts, objects, cover, routes } = &self.level;
        let of_meshes = shapes.meshes.iter().map(|mesh| mesh.surface);
        let surfaces = of_meshes.chain(shapes.hulls.iter().map(|hull| hull.surface)).flatten();

        ModelSummary {
            definition,
            file: file.into(),
            triangles: shapes.meshes.iter().map(|mesh| mesh.triangles.len()).sum(),
            hulls: shapes.hulls.len(),
            volumes: shapes.volumes.len(),
            starts: starts.len(),
            objects: objects.len(),
            cover: cover.len(),
            routes: routes.keys().cloned().collect(),
            surfaces: surfaces.map(|surface| names.of(surface).to_owned()).collect(),
            other_materials: self.other_materials.clone(),
        }
    }
}

/// Reads the file `name` for the definition with this section and name. Problems are reported at `key`.
pub(crate) fn import(
    loader: &mut Loader<'_>,
    key: &Value,
    (files, name): (&Files, &str),
    [section, definition]: [&str; 2],
) -> Option<(ImportedLevel, ModelSummary)> {
    let read = |name: &str| {
        files
            .read_bytes(name, MAX_BYTES)
            .map_err(|problem| format!("`{}`: {}", problem.file, problem.message))
    };
    let (shown, bytes) = read(name).map_err(|flaw| loader.error(key, flaw)).ok()?;

    let level = (section == LevelId::SECTION).then_some(definition);
    let scene = Scene::read(name, &bytes, &|path| Ok(read(&beside(name, path))?.1));
    let model = scene.and_then(|scene| Model::of_scene(&scene, &loader.names, level));
    let model = model.map_err(|flaw| loader.error(key, format!("`{shown}`: {flaw}"))).ok()?;

    for warning in model.warnings.iter().take(MAX_WARNINGS) {
        loader.problems.warn(key.span, format!("`{shown}`: {warning}"));
    }
    let summary = model.summary(format!("{section}.{definition}"), name, &loader.names);
    Some((model.level, summary))
}
