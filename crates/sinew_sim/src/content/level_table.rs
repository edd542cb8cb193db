//! The levels, props and objects of a pack, read and built.

use std::collections::BTreeMap;

use schemars::{Schema, SchemaGenerator};
use sinew_collision::{Geometry, Shapes};
use sinew_core::cover::{CoverGraph, CoverGraphId};
use sinew_core::data::{Loader, Value, named_section};
use sinew_core::level::{Surface, SurfaceId};
use sinew_core::{Id, StateHash, Table, Time, Vec3};

use crate::content::object::{ObjectDef, ObjectDefId, ObjectType, PropDef, PropId};
use crate::{LevelDef, LevelId, ObjectKind, PropPose};

/// Gives the shapes in the file that a `gltf` key names, or reports why it cannot.
#[doc(hidden)]
pub type Import<'i> = dyn FnMut(&mut Loader<'_>, &Value) -> Option<Shapes> + 'i;

/// The definitions of levels, props and objects, with their collision geometry.
pub(crate) struct LevelTable {
    pub levels: Table<LevelId, LevelDef>,
    pub props: Table<PropId, PropDef>,
    pub objects: Table<ObjectDefId, ObjectDef>,
    pub surfaces: Table<SurfaceId, Surface>,
    pub cover_graphs: Table<CoverGraphId, CoverGraph>,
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

        add_imports(loader, &mut objects, |object| &mut object.shapes, import, parts);
        add_imports(loader, &mut levels, |level| &mut level.shapes, import, parts);
        add_imports(loader, &mut props, |prop| &mut prop.shapes, import, parts);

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
            cover_graphs: CoverGraph::read_all(loader),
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
            ObjectKind::Projectile(_) => None,
        }
    }

    /// What loading has worked out about an object's definition.
    pub(crate) fn object_type(&self, kind: ObjectKind) -> Option<&ObjectType> {
        match kind {
            ObjectKind::Prop(prop) => self.prop_types.get(prop),
            ObjectKind::Typed(object_type) => self.object_types.get(object_type),
            ObjectKind::Projectile(_) => None,
        }
    }

    /// Where its route has taken an object when its clock reads `clock`, in the coordinates of its definition.
    pub(crate) fn pose_on_route(&self, kind: ObjectKind, clock: Time) -> PropPose {
        let Some(route) = self.object_def(kind).and_then(|def| def.route.as_ref()) else {
            return PropPose::default();
        };

        let (yaw, shift) = route.at(clock);
        let middle = self.object_type(kind).map_or(Vec3::ZERO, ObjectType::middle);
        PropPose { pivot: route.pivot.unwrap_or(middle), yaw, shift }
    }
}

/// Adds the shapes of each definition's `gltf` file to its own, and their hash to `parts`.
fn add_imports<I: Id, T>(
    loader: &mut Loader<'_>,
    table: &mut Table<I, T>,
    shapes: fn(&mut T) -> &mut Shapes,
    import: &mut Import<'_>,
    parts: &mut BTreeMap<String, StateHash>,
) {
    for id in (0..table.len()).map(I::from_index) {
        if let Some(imported) = loader.node(id).get("gltf").and_then(|path| import(loader, path)) {
            parts.insert(format!("{}.{}.gltf", I::SECTION, loader.names.of(id)), imported.hash());
            shapes(&mut table[id]).append(imported);
        }
    }
}
