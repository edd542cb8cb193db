//! Shapes in a tree.

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::Ray;
use sinew_core::collision::{Capsule, Collision, Contact, RayHit};
use sinew_core::level::{Surface, SurfaceId, Volume};
use sinew_core::{Table, Vec3, math};

use crate::cuboid::Cuboid;
use crate::hull::Hull;
use crate::triangle::Triangle;
use crate::{BoxDef, Shapes};

enum Piece {
    Cuboid(Cuboid),
    Triangle(Triangle),
    Hull(Hull),
}

/// Shapes that are ready for queries.
#[derive(Default)]
pub struct Geometry {
    pieces: Vec<(Piece, Option<SurfaceId>)>,
    tree: Bvh,
    volumes: Vec<Volume>,
    volume_tree: Bvh,
    surfaces: Table<SurfaceId, Surface>,
    bounds: Option<[Vec3; 2]>,
}

fn around(points: &[Vec3]) -> Aabb {
    // A little wide, since a ray along a face of a flat box might miss it.
    let tight = Aabb::from_points(points.iter().copied());
    Aabb::new(tight.mins - 0.002, tight.maxs + 0.002)
}

impl Geometry {
    /// Builds the tree. A shape that [`Shapes::check`] would refuse is left out.
    pub fn new(shapes: &Shapes) -> Self {
        let mut pieces = Vec::new();
        let mut bounds = Vec::new();
        let sound = |solid: &BoxDef| {
            solid.size.min_element() > 0.0 && solid.corners().into_iter().all(math::in_world)
        };

        for solid in shapes.boxes.iter().filter(|solid| sound(solid)) {
            pieces.push((Piece::Cuboid(Cuboid::new(solid)), solid.surface));
            bounds.push(around(&solid.corners()));
        }

        for mesh in shapes.hull_meshes() {
            pieces.push((Piece::Hull(Hull::new(&mesh)), mesh.surface));
            bounds.push(around(&mesh.vertices));
        }

        for mesh in shapes.open_meshes() {
            for triangle in mesh.corners().filter_map(Triangle::new) {
                bounds.push(around(&triangle.corners));
                pieces.push((Piece::Triangle(triangle), mesh.surface));
            }
        }

        let as_box = |volume: &Volume| BoxDef::new(volume.at, volume.size).turned(volume.yaw, 0.0);
        let volumes: Vec<_> =
            shapes.volumes.iter().copied().filter(|volume| sound(&as_box(volume))).collect();
        let rooms: Vec<_> =
            volumes.iter().map(|volume| around(&as_box(volume).corners())).collect();
        let all = bounds.iter().chain(&rooms).map(|each| [each.mins, each.maxs]);

        Self {
            bounds: all.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]),
            tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds),
            volume_tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &rooms),
            surfaces: Table::default(),
            pieces,
            volumes,
        }
    }

    /// Gives the shapes' surface ids a meaning.
    pub fn with_surfaces(self, surfaces: Table<SurfaceId, Surface>) -> Self {
        Self { surfaces, ..self }
    }

    /// The least and greatest corners of a box around it all, unless it is empty.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        self.bounds
    }
}

impl Collision for Geometry {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let cast = |index: u32, range| {
            let (piece, surface) = &self.pieces[index as usize];
            let mut hit = match piece {
                Piece::Cuboid(cuboid) => cuboid.cast_ray(origin, direction, range),
                Piece::Triangle(triangle) => triangle.cast_ray(origin, direction, range),
                Piece::Hull(hull) => hull.cast_ray(origin, direction, range),
            }?;

            hit.surface = *surface;
            Some(hit)
        };

        let ray = Ray::new(origin, direction);
        cast(
            self.tree.cast_ray(&ray, range, |index, best| Some(cast(index, best)?.distance))?.0,
            range,
        )
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        let [least, most] = capsule.bounds(reach);
        for index in self.tree.intersect_aabb(&Aabb::new(least, most)) {
            let (piece, surface) = &self.pieces[index as usize];
            let contact = match piece {
                Piece::Cuboid(cuboid) => cuboid.contact(capsule, reach),
                Piece::Triangle(triangle) => triangle.contact(capsule, reach),
                Piece::Hull(hull) => hull.contact(capsule, reach),
            };

            if let Some(mut contact) = contact {
                contact.surface = *surface;
                found(contact);
            }
        }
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
}
