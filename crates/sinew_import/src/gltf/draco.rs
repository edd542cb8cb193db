//! Meshes that Draco has compressed.

use sinew_core::Vec3;

use super::file::GltfFile;
use super::json::Draco;

/// The vertices and the triangles of a mesh.
type Decoded = (Vec<Vec3>, Vec<[u32; 3]>);

#[cfg(not(feature = "draco"))]
pub(super) fn decode(_: &GltfFile<'_>, _: &Draco) -> Result<Decoded, String> {
    let help = "build it with the feature `draco`, or export the file again with no compression";
    Err(format!("this program reads no `KHR_draco_mesh_compression`; {help}"))
}

#[cfg(feature = "draco")]
pub(super) fn decode(file: &GltfFile<'_>, draco: &Draco) -> Result<Decoded, String> {
    use draco_core::decode_limits::DecodeLimits;
    use draco_core::{DecoderBuffer, Mesh, MeshDecoder};

    /// The most memory that the decoder takes for each triangle while it works.
    const WORKING_BYTES: usize = 200;

    let most = (file.budget.left() / WORKING_BYTES) as u64;
    let limits = DecodeLimits::default()
        .with_max_faces(most)
        .with_max_points(most)
        .with_max_decoded_bytes(file.budget.left() as u64 / 4);

    let mut source = DecoderBuffer::new(file.view(draco.buffer_view)?).with_limits(limits);
    let mut mesh = Mesh::new();
    MeshDecoder::new().decode(&mut source, &mut mesh).map_err(|error| {
        format!("its Draco data is damaged, or over the limit of memory: {error}")
    })?;

    let id = draco.attributes.position.and_then(|id| u32::try_from(id).ok());
    let positions = id
        .and_then(|id| mesh.attribute_by_unique_id(id))
        .ok_or("its Draco data has no positions")?;
    file.budget.spend(mesh.num_points() + mesh.num_faces(), 2 * size_of::<Vec3>(), "meshes")?;

    let numbers = positions.read_f32s(mesh.num_points(), 3);
    let vertices = numbers.as_chunks().0.iter().copied().map(Vec3::from_array).collect();
    let triangles = mesh.faces().iter().map(|face| face.map(|point| point.0)).collect();
    Ok((vertices, triangles))
}
