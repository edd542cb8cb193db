//! The colliders that a game adds to the content, such as the nodes of a Bevy scene.

use sinew_collision::{BoundsTree, Geometry, Shapes};
use sinew_core::Vec3;
use sinew_core::collision::{Capsule, Collision, Contact, RayHit, Span};
use sinew_core::level::Volume;

use crate::content::object::{ObjectDef, ObjectType};
use crate::world::object_index::ObjectIndex;
use crate::{Holder, HolderId};

/// Each collider where it was built. One that has been moved or removed since is an object of the world.
#[derive(Default)]
pub(crate) struct ColliderTable {
    pub defs: Vec<ObjectDef>,
    pub types: Vec<ObjectType>,
    /// The colliders that have solids, by their indices.
    solids: BoundsTree,
    /// Those that have volumes.
    volumes: BoundsTree,
}

impl ColliderTable {
    pub(crate) fn new(colliders: Vec<Shapes>) -> Self {
        let mut table = Self::default();
        for (shapes, index) in colliders.into_iter().zip(0..) {
            let geometry = Geometry::new(&shapes);
            if let Some(bounds) = geometry.bounds() {
                if geometry.has_solids() {
                    table.solids.set(index, bounds);
                }
                if !shapes.volumes.is_empty() {
                    table.volumes.set(index, bounds);
                }
            }

            let def = ObjectDef { shapes, ..ObjectDef::default() };
            table.types.push(ObjectType::new(&def, geometry));
            table.defs.push(def);
        }
        table
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.defs.is_empty()
    }

    /// The index of the collider that has this id, if there is one.
    pub(crate) fn index_of(&self, id: HolderId) -> Option<u32> {
        Holder::collider_index(id).filter(|index| (*index as usize) < self.defs.len())
    }
}

/// The colliders that are still where they were built, as one collision.
#[derive(Clone, Copy)]
pub(crate) struct FixedColliders<'a> {
    pub table: &'a ColliderTable,
    pub objects: &'a ObjectIndex,
}

impl<'a> FixedColliders<'a> {
    /// A collider's shapes, unless it has become an object.
    fn get(&self, index: u32) -> Option<&'a Geometry> {
        let is_object =
            Holder::collider(index).is_some_and(|holder| self.objects.get(holder.id()).is_some());
        (!is_object).then(|| &self.table.types[index as usize].geometry)
    }

    /// Each of the colliders, with its index.
    pub(crate) fn iter(self) -> impl Iterator<Item = (u32, &'a Geometry)> {
        (0..self.table.types.len() as u32).filter_map(move |index| Some((index, self.get(index)?)))
    }
}

impl Collision for FixedColliders<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let mut nearest: Option<RayHit> = None;
        self.table.solids.along(origin, direction, range, |index| {
            let range = nearest.map_or(range, |nearest| nearest.distance);
            let hit = self.get(index).and_then(|shapes| shapes.cast_ray(origin, direction, range));
            nearest = hit.or(nearest);
        });
        nearest
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.table.solids.within(capsule.bounds(reach), |index| {
            if let Some(shapes) = self.get(index) {
                shapes.contacts(capsule, reach, found);
            }
        });
    }

    fn spans(&self, origin: Vec3, direction: Vec3, range: f32, found: &mut dyn FnMut(Span)) {
        self.table.solids.along(origin, direction, range, |index| {
            if let Some(shapes) = self.get(index) {
                shapes.spans(origin, direction, range, found);
            }
        });
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        self.table.volumes.within(capsule.bounds(0.0), |index| {
            if let Some(shapes) = self.get(index) {
                shapes.volumes(capsule, found);
            }
        });
    }
}
