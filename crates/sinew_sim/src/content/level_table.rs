//! The levels and props of a pack, read and built.

use std::collections::BTreeMap;

use schemars::{Schema, SchemaGenerator};
use sinew_collision::{Geometry, Shapes};
use sinew_core::cover::{CoverGraph, CoverGraphId};
use sinew_core::data::{Loader, Value, named_section};
use sinew_core::level::{Surface, SurfaceId};
use sinew_core::{Id, StateHash, Table, Time, Vec3, math};

use crate::{LevelDef, LevelId, PropDef, PropId, PropPose};

/// Gives the shapes in the file that a `gltf` key names, or reports why it cannot.
#[doc(hidden)]
pub type Import<'i> = dyn FnMut(&mut Loader<'_>, &Value) -> Option<Shapes> + 'i;

/// The definitions of levels and props, with their collision geometry.
pub(crate) struct LevelTable {
    pub levels: Table<LevelId, LevelDef>,
    pub props: Table<PropId, PropDef>,
    pub surfaces: Table<SurfaceId, Surface>,
    pub cover_graphs: Table<CoverGraphId, CoverGraph>,
    pub level_geometry: Table<LevelId, Geometry>,
    pub prop_geometry: Table<PropId, Geometry>,
    /// Whether any volume or surface gives a tag.
    pub gives_tags: bool,
}

impl LevelTable {
    pub(crate) fn declare(loader: &mut Loader<'_>) {
        loader.declare::<LevelId>();
        loader.declare::<PropId>();
        loader.declare::<SurfaceId>();
        loader.declare::<CoverGraphId>();
    }

    pub(crate) fn section_schemas(generator: &mut SchemaGenerator) -> Vec<(&'static str, Schema)> {
        vec![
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
        let surfaces = Surface::read_all(loader);

        loader.check_all(&levels, |loader, _, level, node| level.shapes.check(loader, node));
        loader.check_all(&props, |loader, _, prop, node| {
            loader.require(prop.level.is_some(), node, "a prop needs a `level`");
            prop.shapes.check(loader, node);

            let can_enter =
                prop.trigger.is_none() || prop.gltf.is_some() || !prop.shapes.volumes.is_empty();
            loader.require(can_enter, node.at("trigger"), "a trigger needs one or more `volumes`");
            if let Some(route) = &prop.route {
                route.check(loader, node.at("route"));
            }
        });

        add_imports(loader, &mut levels, |level| &mut level.shapes, import, parts);
        add_imports(loader, &mut props, |prop| &mut prop.shapes, import, parts);

        let sound = loader.problems.errors() == 0;
        let build =
            |shapes: &Shapes| if sound { Geometry::new(shapes) } else { Geometry::default() };
        let has_tagged_volume =
            |shapes: &Shapes| shapes.volumes.iter().any(|volume| volume.tag.is_some());
        let gives_tags = levels.iter().any(|(_, level)| has_tagged_volume(&level.shapes))
            || props.iter().any(|(_, prop)| has_tagged_volume(&prop.shapes))
            || surfaces.iter().any(|(_, surface)| surface.tag.is_some());

        Self {
            level_geometry: levels.map(|_, level| build(&level.shapes)),
            prop_geometry: props.map(|_, prop| build(&prop.shapes)),
            cover_graphs: CoverGraph::read_all(loader),
            levels,
            props,
            surfaces,
            gives_tags,
        }
    }

    /// Where a prop is when its clock reads `clock`.
    pub(crate) fn pose(&self, prop: PropId, clock: Time) -> PropPose {
        let Some(route) = self.props.get(prop).and_then(|prop| prop.route.as_ref()) else {
            return PropPose::default();
        };
        let (yaw, shift) = route.at(clock);
        PropPose { pivot: route.pivot.unwrap_or(self.defined_middle(prop)), yaw, shift }
    }

    /// The middle of a prop's shapes, where they were defined.
    fn defined_middle(&self, prop: PropId) -> Vec3 {
        self.prop_geometry[prop].bounds().map_or(Vec3::ZERO, |[least, most]| least.midpoint(most))
    }

    /// Where the middle of a prop is when its clock reads `clock`.
    pub(crate) fn middle(&self, prop: PropId, clock: Time) -> Vec3 {
        let PropPose { pivot, yaw, shift } = self.pose(prop, clock);
        math::rotation(yaw, 0.0) * (self.defined_middle(prop) - pivot) + pivot + shift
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
