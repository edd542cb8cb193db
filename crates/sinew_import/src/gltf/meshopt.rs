//! Buffer views that meshoptimizer has compressed, as gltfpack does.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter::{
    decode_filter_exp, decode_filter_oct8, decode_filter_oct16, decode_filter_quat,
};

use super::json::Compressed;

const DAMAGED: &str = "its compressed data is damaged";

/// The bytes that `source` stands for.
pub(super) fn decode(view: &Compressed, source: &[u8]) -> Result<Vec<u8>, String> {
    let Compressed { count, byte_stride: stride, .. } = *view;

    match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            let mut bytes = vec![0; count * stride];
            decode_vertex_buffer(&mut bytes, count, stride, source).map_err(|_| DAMAGED)?;
            apply_filter(view, &mut bytes)?;
            Ok(bytes)
        }
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => {
            let mut indices = vec![0_u32; count];
            decode_index_buffer(&mut indices, source).map_err(|_| DAMAGED)?;
            Ok(index_bytes(&indices, stride))
        }
        ("INDICES", 2 | 4) => {
            let mut indices = vec![0_u32; count];
            decode_index_sequence(&mut indices, source).map_err(|_| DAMAGED)?;
            Ok(index_bytes(&indices, stride))
        }
        (mode, _) => {
            Err(format!("meshopt has no mode `{mode:.40}` for {count} elements of {stride} bytes"))
        }
    }
}

fn index_bytes(indices: &[u32], stride: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(indices.len() * stride);
    for index in indices {
        bytes.extend(&index.to_le_bytes()[..stride]);
    }
    bytes
}

/// Undoes a view's filter. That of colours is left out, since nothing here reads a colour.
fn apply_filter(view: &Compressed, bytes: &mut [u8]) -> Result<(), String> {
    match (view.filter.as_deref().unwrap_or("NONE"), view.byte_stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => filter_as(bytes, decode_filter_oct8),
        ("OCTAHEDRAL", 8) => filter_as(bytes, decode_filter_oct16),
        ("QUATERNION", 8) => filter_as(bytes, decode_filter_quat),
        ("EXPONENTIAL", _) => filter_as(bytes, decode_filter_exp),
        (filter, stride) => {
            return Err(format!(
                "the meshopt filter `{filter:.40}` cannot give places in elements of {stride} bytes"
            ));
        }
    }
    Ok(())
}

/// Runs a filter on bytes, as the numbers that it takes.
fn filter_as<T: Pod>(bytes: &mut [u8], filter: fn(&mut [T])) {
    let mut numbers: Vec<T> = pod_collect_to_vec(bytes);
    filter(&mut numbers);
    bytes.copy_from_slice(cast_slice(&numbers));
}
