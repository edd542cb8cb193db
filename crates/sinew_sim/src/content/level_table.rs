//! The levels, props and objects of a pack, read and built.

use std::collections::BTreeMap;

use schemars::{Schema, SchemaGenerator};
use sinew_collision::{Geometry, Shapes};
use sinew_core::cover::{CoverAnchor, CoverGraph, CoverGraphId};
use sinew_core::data::{Loader, Value, named_section};
use sinew_core::level::{Surface, SurfaceId};
use sinew_core::{Id, StateHash, Table, Time, Vec3};

use crate::content::object::{ObjectDef, ObjectDefId, ObjectType, PropDef, PropId};
use crate::{LevelDef, LevelId, ObjectKind, ObjectSpawn, PropPose, Start};

/// What the file that a `model` key names adds to a definition. A prop or a type of object gets only the shapes.
#[derive(Default)]
#[doc(hidden)]
pub struct ImportedLevel {
    pub shapes: Shapes,
    pub starts: Vec<Start>,
    pub objects: Vec<ObjectSpawn>,
    pub cover: Vec<CoverAnchor>,
    pub routes: BTreeMap<String, Vec<Vec3>>,
}

/// Reads the file that a `model` key names, for the definition with this section and name, or reports why it cannot.
#[doc(hidden)]
pub type Import<'i> = dyn FnMut(&mut Loader<'_>, &Value, [&str; 2]) -> Option<ImportedLevel> + 'i;

/// The definitions of levels, props and objects, with their collision geometry.
pub(crate) struct LevelTable {
    pub levels: Table<LevelId, LevelDef>,
    pub props: Table<PropId, PropDef>,
    pub objects: Table<ObjectDefId, ObjectDef>,
    pub surfaces: Table<SurfaceId, Surface>,
    pub cover_graphs: Table<CoverGraphId, CoverGraph>,
    pub level_cover: Table<LevelId, Option<CoverGraph>>,
    pub level_geometry: Table<LevelId, Geometry>,
    prop_types: Table<PropId, ObjectType>,
    object_types: Table<ObjectDefId, ObjectType>,
    /// Whether any volume or surface gives a tag.
    pub gives_tags: bool,
}

impl LevelTable {
    pub(crate) fn declare(loader: &mut Loader<'_>) {
        loader.declare::<LevelId>();
        loader.declare::<PropId>();
        loader.declare::<ObjectDefId>();
        loader.declare::<SurfaceId>();
        loader.declare::<CoverGraphId>();
    }

    pub(crate) fn section_schemas(generator: &mut SchemaGenerator) -> Vec<(&'static str, Schema)> {
        // Editors may refer to a prop's schema by this name.
        let prop = generator.subschema_for::<ObjectDef>().to_value();
        generator.definitions_mut().insert("PropDef".into(), prop);

        vec![
            (ObjectDefId::SECTION, named_section::<ObjectDef>(generator)),
            (LevelId::SECTION, named_section::<LevelDef>(generator)),
            (PropId::SECTION, named_section::<PropDef>(generator)),
            (SurfaceId::SECTION, named_section::<Surface>(generator)),
            (CoverGraphId::SECTION, named_section::<CoverGraph>(generator)),
        ]
    }

    /// Reads the sections, and adds the hash of each imported file to `parts`.
    pub(crate) fn read(
        loader: &mut Loader<'_>,
        import: &mut Import<'_>,
        parts: &mut BTreeMap<String, StateHash>,
    ) -> Self {
        let mut levels = loader.read_all::<LevelId, LevelDef>();
        let mut props = loader.read_all::<PropId, PropDef>();
        let mut objects = loader.read_all::<ObjectDefId, ObjectDef>();
        let surfaces = Surface::read_all(loader);

        loader.check_all(&levels, |loader, _, level, node| level.check(loader, node));
        loader.check_all(&props, |loader, _, prop, node| prop.check(loader, node, true));
        loader.check_all(&objects, |loader, _, object, node| object.check(loader, node, false));

        for (id, imported) in import_all::<ObjectDefId>(loader, objects.len(), import, parts) {
            objects[id].shapes.append(imported.shapes);
        }
        for (id, imported) in import_all::<PropId>(loader, props.len(), import, parts) {
            props[id].shapes.append(imported.shapes);
        }

        let cover_graphs = CoverGraph::read_all(loader);
        let mut level_cover = levels.map(|_, level| cover_graphs.get(level.cover?).cloned());
        for (id, imported) in import_all::<LevelId>(loader, levels.len(), import, parts) {
            let level = &mut levels[id];
            level.shapes.append(imported.shapes);
            level.starts.extend(imported.starts);
            level.objects.extend(imported.objects);
            for (name, points) in imported.routes {
                level.routes.entry(name).or_insert(points);
            }
            if !imported.cover.is_empty() {
                level_cover[id].get_or_insert_default().add_placed(imported.cover);
            }
        }

        let sound = loader.problems.errors() == 0;
        let build =
            |shapes: &Shapes| if sound { Geometry::new(shapes) } else { Geometry::default() };
        let has_tagged_volume =
            |shapes: &Shapes| shapes.volumes.iter().any(|volume| volume.tag.is_some());
        let gives_tags = levels.iter().any(|(_, level)| has_tagged_volume(&level.shapes))
            || props.iter().any(|(_, prop)| has_tagged_volume(&prop.shapes))
            || objects.iter().any(|(_, object)| has_tagged_volume(&object.shapes))
            || surfaces.iter().any(|(_, surface)| surface.tag.is_some());

        Self {
            level_geometry: levels.map(|_, level| build(&level.shapes)),
            prop_types: props.map(|_, prop| ObjectType::new(prop, build(&prop.shapes))),
            object_types: objects.map(|_, object| ObjectType::new(object, build(&object.shapes))),
            objects,
            cover_graphs,
            level_cover,
            levels,
            props,
            surfaces,
            gives_tags,
        }
    }

    /// The definition of an object. A projectile has none.
    pub(crate) fn object_def(&self, kind: ObjectKind) -> Option<&ObjectDef> {
        match kind {
            ObjectKind::Prop(prop) => self.props.get(prop),
            ObjectKind::Typed(object_type) => self.objects.get(object_type),
            ObjectKind::Projectile(_) | ObjectKind::Collider(_) => None,
        }
    }

    /// What loading has worked out about an object's definition.
    pub(crate) fn object_type(&self, kind: ObjectKind) -> Option<&ObjectType> {
        match kind {
            ObjectKind::Prop(prop) => self.prop_types.get(prop),
            ObjectKind::Typed(object_type) => self.object_types.get(object_type),
            ObjectKind::Projectile(_) | ObjectKind::Collider(_) => None,
        }
    }

    /// Where its route has taken an object when its clock reads `clock`, in the coordinates of its definition.
    pub(crate) fn pose_on_route(&self, kind: ObjectKind, clock: Time) -> PropPose {
        let Some(route) = self.object_def(kind).and_then(|def| def.route.as_ref()) else {
            return PropPose::default();
        };

        let (yaw, shift) = route.at(clock);
        let middle = self.object_type(kind).map_or(Vec3::ZERO, ObjectType::middle);
        PropPose { pivot: route.pivot.unwrap_or(middle), yaw, shift, ..PropPose::default() }
    }
}

/// Reads the model of each of a section's `count` definitions that has one, and adds its hash to `parts`.
fn import_all<I: Id>(
    loader: &mut Loader<'_>,
    count: usize,
    import: &mut Import<'_>,
    parts: &mut BTreeMap<String, StateHash>,
) -> Vec<(I, ImportedLevel)> {
    let mut all = Vec::new();
    for id in (0..count).map(I::from_index) {
        let node = loader.node(id);
        let Some(path) = node.get("model").or(node.get("gltf")) else { continue };
        let has_both = node.get("model").and(node.get("gltf")).is_some();
        loader.require(
            !has_both,
            node.at("gltf"),
            "`gltf` is another name for `model`; give only one",
        );

        let name = loader.names.of(id).to_owned();
        let Some(imported) = import(loader, path, [I::SECTION, &name]) else { continue };
        parts.insert(format!("{}.{name}.gltf", I::SECTION), imported.shapes.hash());
        parts.extend(
            imported.hash_of_markers().map(|hash| (format!("{}.{name}.markers", I::SECTION), hash)),
        );
        all.push((id, imported));
    }
    all
}

impl ImportedLevel {
    /// A hash of all but the shapes, if there is anything else.
    fn hash_of_markers(&self) -> Option<StateHash> {
        let starts: Vec<_> =
            self.starts.iter().map(|start| (start.at, start.yaw, start.team, start.tag)).collect();
        let anchor = |anchor: &CoverAnchor| {
            (
                anchor.position,
                anchor.normal,
                anchor.width,
                anchor.height,
                anchor.peek_left,
                anchor.peek_right,
            )
        };
        let cover: Vec<_> = self.cover.iter().map(anchor).collect();

        let count = starts.len() + self.objects.len() + cover.len() + self.routes.len();
        (count > 0).then(|| StateHash::of(&(starts, &self.objects, cover, &self.routes)))
    }
}
