//! A level's shapes in a bounding-volume tree.

use crate::mesh_spans::{self, FaceCrossing, FaceCrossings};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::Ray;
use sinew_core::collision::{Capsule, Collision, Contact, Face, RayHit, Span};
use sinew_core::level::{Surface, SurfaceId, Volume};
use sinew_core::{Table, Vec3, math};

use crate::column_grid::ColumnGrid;
use crate::cuboid::Cuboid;
use crate::hull::Hull;
use crate::triangle::Triangle;
use crate::{BoxDef, Shapes};

/// One leaf of the tree.
enum Primitive {
    Cuboid(Cuboid),
    /// A triangle, and the index of its mesh.
    Triangle(Triangle, u32),
    Hull(Hull),
}

/// Shapes that are ready for queries.
#[derive(Default)]
pub struct Geometry {
    primitives: Vec<(Primitive, Option<SurfaceId>)>,
    tree: Bvh,
    grid: ColumnGrid,
    volumes: Vec<Volume>,
    volume_tree: Bvh,
    surfaces: Table<SurfaceId, Surface>,
    bounds: Option<[Vec3; 2]>,
}

/// The bounding box of `points`. It is a little wide, since a ray along a face of a flat box might miss an exact one.
fn bounding_box(points: &[Vec3]) -> Aabb {
    const MARGIN: f32 = 0.002;

    let tight = Aabb::from_points(points.iter().copied());
    Aabb::new(tight.mins - MARGIN, tight.maxs + MARGIN)
}

impl Geometry {
    /// Builds the tree. A shape that [`Shapes::check`] would refuse is left out.
    pub fn new(shapes: &Shapes) -> Self {
        let mut primitives = Vec::new();
        let mut bounds = Vec::new();
        let is_valid = |solid: &BoxDef| {
            solid.size.min_element() > 0.0 && solid.corners().into_iter().all(math::in_world)
        };

        for solid in shapes.boxes.iter().filter(|solid| is_valid(solid)) {
            primitives.push((Primitive::Cuboid(Cuboid::new(solid)), solid.surface));
            bounds.push(bounding_box(&solid.corners()));
        }

        for mesh in shapes.hull_meshes() {
            primitives.push((Primitive::Hull(Hull::new(&mesh)), mesh.surface));
            bounds.push(bounding_box(&mesh.vertices));
        }

        for (mesh, index) in shapes.open_meshes().zip(0..) {
            for triangle in mesh.corners().filter_map(Triangle::new) {
                bounds.push(bounding_box(&triangle.corners));
                primitives.push((Primitive::Triangle(triangle, index), mesh.surface));
            }
        }

        let as_box = |volume: &Volume| BoxDef::new(volume.at, volume.size).turned(volume.yaw, 0.0);
        let volumes: Vec<_> =
            shapes.volumes.iter().copied().filter(|volume| is_valid(&as_box(volume))).collect();
        let volume_bounds: Vec<_> =
            volumes.iter().map(|volume| bounding_box(&as_box(volume).corners())).collect();

        let all = bounds.iter().chain(&volume_bounds).map(|each| [each.mins, each.maxs]);
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);

        Self {
            bounds: all.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]),
            grid: ColumnGrid::new(&tree, &bounds),
            tree,
            volume_tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &volume_bounds),
            surfaces: Table::default(),
            primitives,
            volumes,
        }
    }

    /// Gives the geometry the table that its shapes' surface ids refer to.
    pub fn with_surfaces(self, surfaces: Table<SurfaceId, Surface>) -> Self {
        Self { surfaces, ..self }
    }

    /// Whether any shape is solid, which a volume is not.
    pub fn has_solids(&self) -> bool {
        !self.primitives.is_empty()
    }

    /// The least and greatest corners of a box around all shapes and volumes, or `None` if there are none.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        self.bounds
    }
}

impl Collision for Geometry {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let cast = |index: u32, range| {
            let (primitive, surface) = &self.primitives[index as usize];
            let mut hit = match primitive {
                Primitive::Cuboid(cuboid) => cuboid.cast_ray(origin, direction, range),
                Primitive::Triangle(triangle, _) => triangle.cast_ray(origin, direction, range),
                Primitive::Hull(hull) => hull.cast_ray(origin, direction, range),
            }?;

            hit.surface = *surface;
            Some(hit)
        };

        let ray = Ray::new(origin, direction);
        let (nearest, _) =
            self.tree.cast_ray(&ray, range, |index, best| Some(cast(index, best)?.distance))?;
        cast(nearest, range)
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        let touch = |index: u32| {
            let (primitive, surface) = &self.primitives[index as usize];
            let contact = match primitive {
                Primitive::Cuboid(cuboid) => cuboid.contact(capsule, reach),
                Primitive::Triangle(triangle, _) => triangle.contact(capsule, reach),
                Primitive::Hull(hull) => hull.contact(capsule, reach),
            };

            if let Some(mut contact) = contact {
                contact.surface = *surface;
                found(contact);
            }
        };

        let [least, most] = capsule.bounds(reach);
        match self.grid.within([least, most]) {
            Some(indices) => indices.for_each(touch),
            None => self.tree.intersect_aabb(&Aabb::new(least, most)).for_each(touch),
        }
    }

    fn spans(&self, origin: Vec3, direction: Vec3, range: f32, found: &mut dyn FnMut(Span)) {
        let ray = Ray::new(origin, direction);
        let mut crossings = FaceCrossings::new();
        for index in self.tree.leaves(|node| node.cast_ray(&ray, range) <= range) {
            let &(ref primitive, surface) = &self.primitives[index as usize];
            let span = match primitive {
                Primitive::Cuboid(cuboid) => cuboid.span(origin, direction),
                Primitive::Hull(hull) => hull.span(origin, direction),
                &Primitive::Triangle(ref triangle, mesh) => {
                    if let Some(distance) = triangle.crossing(origin, direction, range) {
                        let is_front = triangle.normal.dot(direction) < 0.0;
                        crossings.push(FaceCrossing { mesh, surface, distance, is_front });
                    }
                    continue;
                }
            };

            if let Some([enter, exit]) = span.filter(|&[enter, _]| enter <= range) {
                found(Span::new(enter, exit, surface));
            }
        }

        mesh_spans::pair(crossings, found);
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        if !self.volumes.is_empty() {
            let [least, most] = capsule.bounds(0.0);
            for index in self.volume_tree.intersect_aabb(&Aabb::new(least, most)) {
                found(&self.volumes[index as usize]);
            }
        }
    }

    fn surface(&self, surface: SurfaceId) -> Surface {
        self.surfaces.get(surface).copied().unwrap_or_default()
    }

    fn bounds(&self) -> Option<[Vec3; 2]> {
        self.bounds
    }

    fn faces(&self, [least, most]: [Vec3; 2], found: &mut dyn FnMut(Face)) {
        // The order is that of the shapes, since the tree's changes with shapes that are far away.
        let mut indices: Vec<_> = self.tree.intersect_aabb(&Aabb::new(least, most)).collect();
        indices.sort_unstable();

        for index in indices {
            let (primitive, surface) = &self.primitives[index as usize];
            let face = |corners| Face::new(corners, *surface);

            match primitive {
                Primitive::Cuboid(cuboid) => cuboid.faces().map(face).for_each(&mut *found),
                Primitive::Hull(hull) => hull.faces().map(face).for_each(&mut *found),
                Primitive::Triangle(triangle, _) => found(face(triangle.corners).two_sided()),
            }
        }
    }
}
