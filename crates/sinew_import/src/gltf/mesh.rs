//! The triangles of a glTF mesh.

use crate::scene::{MAX_LISTED_MATERIALS, Meshes};
use sinew_core::Vec3;

use super::file::GltfFile;
use super::{draco, json};
use crate::Primitive;

// The modes of a primitive that have triangles.
const TRIANGLES: u8 = 4;
const TRIANGLE_STRIP: u8 = 5;
const TRIANGLE_FAN: u8 = 6;

impl Meshes for GltfFile<'_> {
    fn primitives(&self, mesh: usize) -> Result<Vec<Primitive>, String> {
        read(self, mesh)
    }

    fn materials(&self, mesh: usize) -> Vec<&str> {
        let primitives = self.root.meshes.get(mesh).into_iter().flat_map(|mesh| &mesh.primitives);
        primitives
            .take(MAX_LISTED_MATERIALS)
            .filter_map(|primitive| material_of(self, primitive))
            .collect()
    }
}

fn material_of<'f>(file: &'f GltfFile<'_>, primitive: &json::Primitive) -> Option<&'f str> {
    file.root.materials.get(primitive.material?)?.name.as_deref()
}

fn read(file: &GltfFile<'_>, index: usize) -> Result<Vec<Primitive>, String> {
    let mesh = file.root.meshes.get(index).ok_or_else(|| format!("there is no mesh {index}"))?;
    let mut primitives = Vec::new();

    for primitive in &mesh.primitives {
        let mode = primitive.mode.unwrap_or(TRIANGLES);
        if mode > TRIANGLE_FAN {
            return Err(format!("there is no mode {mode} of primitive"));
        }
        let Some(positions) = primitive.attributes.position.filter(|_| mode >= TRIANGLES) else {
            continue;
        };

        // A file may have plain data beside Draco's, for programs that cannot decompress.
        let has_plain_data = file
            .root
            .accessors
            .get(positions)
            .is_some_and(|accessor| accessor.buffer_view.is_some());
        let draco = primitive.extensions.as_ref().and_then(|extensions| extensions.draco.as_ref());
        let (mut vertices, triangles) = match draco.filter(|_| !has_plain_data) {
            Some(draco) => draco::decode(file, draco)?,
            None => {
                let vertices = points(file, positions)?;
                let triangles = triangles(file, primitive.indices, vertices.len(), mode)?;
                (vertices, triangles)
            }
        };

        if let Some(index) =
            triangles.as_flattened().iter().find(|index| **index as usize >= vertices.len())
        {
            return Err(format!("there is no vertex {index}"));
        }
        morph(file, &primitive.targets, &mesh.weights, &mut vertices)?;

        let material = material_of(file, primitive).map(String::from);
        file.budget.spend(material.as_ref().map_or(0, String::len), 1, "names")?;
        if !triangles.is_empty() {
            primitives.push(Primitive { vertices, triangles, material });
        }
    }
    Ok(primitives)
}

fn points(file: &GltfFile<'_>, accessor: usize) -> Result<Vec<Vec3>, String> {
    Ok(file.numbers(accessor)?.into_iter().map(Vec3::from_array).collect())
}

/// The triangles of a primitive. With no `indices`, it has its vertices in order.
fn triangles(
    file: &GltfFile<'_>,
    indices: Option<usize>,
    vertices: usize,
    mode: u8,
) -> Result<Vec<[u32; 3]>, String> {
    let indices = match indices {
        Some(accessor) => file.indices(accessor)?,
        None => (0..vertices as u32).collect(),
    };
    file.budget.spend(indices.len(), if mode == TRIANGLES { 4 } else { 12 }, "triangles")?;

    let runs = indices.array_windows().copied();
    Ok(match mode {
        // Every other triangle of a strip runs the other way round.
        TRIANGLE_STRIP => runs
            .enumerate()
            .map(|(at, [a, b, c])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        TRIANGLE_FAN => runs.map(|[_, b, c]| [indices[0], b, c]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    })
}

/// Moves vertices by each morph target, as far as the mesh's own weights say.
fn morph(
    file: &GltfFile<'_>,
    targets: &[json::Attributes],
    weights: &[f32],
    vertices: &mut [Vec3],
) -> Result<(), String> {
    for (target, &weight) in targets.iter().zip(weights) {
        let Some(accessor) = target.position.filter(|_| weight != 0.0) else { continue };
        for (vertex, offset) in vertices.iter_mut().zip(points(file, accessor)?) {
            *vertex += offset * weight;
        }
    }
    Ok(())
}
