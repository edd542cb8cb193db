//! FBX, as text or binary, through ufbx. That applies each node's pivots and pre-rotations, and the file's units and axes.

pub(crate) mod motion;
pub(crate) mod scene;

use glam::{DAffine3, DVec3};
use sinew_core::file;
use ufbx::{AllocatorOpts, ErrorType, LoadOpts, Node, SceneRoot};

use crate::budget::Budget;

/// How deep nodes may nest.
const MAX_DEPTH: u32 = 1024;
/// The most memory that Sinew's own copy of a node takes.
const BYTES_PER_NODE: usize = 400;

/// What a file is read for. The rest of it is skipped.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Meshes,
    Animation,
}

/// Lets ufbx have half of the memory that is left, once for its work and once for its result.
fn half_of(budget: &Budget) -> AllocatorOpts {
    // To ufbx, a limit of 0 is none.
    AllocatorOpts { memory_limit: (budget.left() / 2).max(1), ..Default::default() }
}

fn describe(error: &ufbx::Error) -> String {
    match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => Budget::refusal("contents"),
        ErrorType::EmptyFile => "it is empty".into(),
        ErrorType::TruncatedFile => "it is cut short".into(),
        ErrorType::NodeDepthLimit => format!("its nodes nest deeper than the limit of {MAX_DEPTH}"),
        _ => format!("it is not FBX, or is damaged: {}", error.description.to_lowercase()),
    }
}

fn load(bytes: &[u8], purpose: Purpose, budget: &Budget) -> Result<SceneRoot, String> {
    let options = LoadOpts {
        temp_allocator: half_of(budget),
        result_allocator: half_of(budget),
        file_format: ufbx::FileFormat::Fbx,
        ignore_geometry: purpose != Purpose::Meshes,
        ignore_animation: purpose != Purpose::Animation,
        ignore_embedded: true,
        skip_skin_vertices: true,
        node_depth_limit: MAX_DEPTH,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };

    let scene = if bytes.starts_with(b"Kaydara FBX") {
        ufbx::load_memory(bytes, options)
    } else {
        let text = file::decode("", bytes)
            .map_err(|_| "it is neither binary FBX nor UTF-8 or UTF-16 text")?;
        ufbx::load_memory(text.as_bytes(), options)
    };
    let scene = scene.map_err(|error| describe(&error))?;

    budget.spend(scene.metadata.result_memory_used, 1, "contents")?;
    budget.spend(scene.nodes.len(), BYTES_PER_NODE, "nodes")?;
    for node in &scene.nodes {
        file::check_decoded(&node.element.name)?;
    }
    Ok(scene)
}

/// Lists the root and every node under it, parents first, each with its parent's place in the list.
fn walk(scene: &ufbx::Scene) -> Vec<(&Node, Option<usize>)> {
    let mut waiting = vec![(&*scene.root_node, None)];
    let mut nodes = Vec::with_capacity(scene.nodes.len());

    while let Some((node, parent)) = waiting.pop() {
        waiting.extend(node.children.iter().rev().map(|child| (&**child, Some(nodes.len()))));
        nodes.push((node, parent));
    }
    nodes
}

fn vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

fn affine(matrix: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols(
        DVec3::new(matrix.m00, matrix.m10, matrix.m20),
        DVec3::new(matrix.m01, matrix.m11, matrix.m21),
        DVec3::new(matrix.m02, matrix.m12, matrix.m22),
        DVec3::new(matrix.m03, matrix.m13, matrix.m23),
    )
}
