//! Bevy's meshes from a pack's shapes.

use std::collections::BTreeMap;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use sinew::collision::Shapes;
use sinew::core::level::SurfaceId;

use crate::ToBevy;

/// The solid shapes of a level or a prop, as one flat-shaded mesh for each surface.
///
/// Texture coordinates are in metres, along the two axes that a face lies most nearly in.
pub fn meshes_of(shapes: &Shapes) -> Vec<(Option<SurfaceId>, Mesh)> {
    let mut by_surface = BTreeMap::<_, Vec<[Vec3; 3]>>::new();
    for mesh in shapes.convex_meshes().chain(shapes.open_meshes()) {
        by_surface
            .entry(mesh.surface)
            .or_default()
            .extend(mesh.corners().map(|corners| corners.map(ToBevy::to_bevy)));
    }

    let build = |triangles: Vec<[Vec3; 3]>| {
        let mut positions = Vec::new();
        let mut normals = Vec::new();
        let mut texture = Vec::new();

        for corners @ [a, b, c] in triangles {
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            positions.extend([a, b, c]);
            normals.extend([normal; 3]);
            texture
                .extend(corners.map(|at| [at.zy(), at.xz(), at.xy()][normal.abs().max_position()]));
        }

        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, texture)
    };

    by_surface.into_iter().map(|(surface, triangles)| (surface, build(triangles))).collect()
}
