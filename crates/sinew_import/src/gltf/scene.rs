//! The scene of a glTF file.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3};
use serde_json::Value;

use super::extensions;
use super::file::GltfFile;
use super::json::{Node, Root};
use crate::{Beside, Scene, SceneNode};

/// A node's `extras` are taken for custom properties up to this many bytes. Larger ones are some tool's own data.
const MAX_EXTRAS: usize = 1 << 16;
/// The most memory that the properties of a node take, for each of them and one more.
const BYTES_PER_PROPERTY: usize = 300;

pub(crate) fn read<'a>(bytes: &'a [u8], beside: &Beside<'_>) -> Result<Scene<'a>, String> {
    let file = GltfFile::parse(bytes, beside)?;
    let mut warnings = extensions::check(&file.root)?;
    let nodes = walk(&file)?;

    // gltfpack puts a mesh whose name it keeps under a node that has the name.
    let has_lost_name =
        |node: &SceneNode| node.mesh.is_some() && node.parent.is_none() && node.name.is_empty();
    if file.root.asset.generator.starts_with("gltfpack") && nodes.iter().any(has_lost_name) {
        let help = "pack it with `-kn -km -ke` to keep hulls, volumes, surfaces and markers";
        warnings.push(format!(
            "gltfpack has dropped names of its nodes, so those meshes are solid; {help}"
        ));
    }
    Ok(Scene { nodes, warnings, meshes: Box::new(file) })
}

/// The top nodes of the scene that the file names, or else of its first that is not empty.
fn top_nodes(root: &Root) -> Result<&[usize], String> {
    let first = || root.scenes.iter().find(|scene| !scene.nodes.is_empty()).or(root.scenes.first());
    let scene = root.scene.map_or_else(first, |scene| root.scenes.get(scene));
    Ok(&scene.ok_or("it has no scene")?.nodes)
}

/// Lists the nodes of the scene, parents first.
fn walk(file: &GltfFile<'_>) -> Result<Vec<SceneNode>, String> {
    let all = &file.root.nodes;
    let mut waiting: Vec<_> =
        top_nodes(&file.root)?.iter().rev().map(|&node| (node, None)).collect();
    let mut is_seen = vec![false; all.len()];
    let mut nodes = Vec::<SceneNode>::with_capacity(all.len());

    while let Some((index, parent)) = waiting.pop() {
        let node = all.get(index).ok_or_else(|| format!("there is no node {index}"))?;
        if std::mem::replace(&mut is_seen[index], true) {
            return Err(format!("node {index} has two parents, or is its own ancestor"));
        }
        waiting.extend(node.children.iter().rev().map(|&child| (child, Some(nodes.len()))));

        let name = node.name.clone().unwrap_or_default();
        let place =
            parent.map_or(DAffine3::IDENTITY, |parent| nodes[parent].place) * node.transform();
        let copies = copies(file, node, place).map_err(|why| format!("node `{name}`: {why}"))?;
        let properties = properties(node);
        if !properties.is_empty() {
            file.budget.spend(properties.len() + 1, BYTES_PER_PROPERTY, "custom properties")?;
        }

        nodes.push(SceneNode { name, parent, place, mesh: node.mesh, copies, properties });
    }
    Ok(nodes)
}

/// Where each copy of a node's mesh is.
fn copies(file: &GltfFile<'_>, node: &Node, place: DAffine3) -> Result<Vec<DAffine3>, String> {
    let instancing = node.extensions.as_ref().and_then(|extensions| extensions.instancing.as_ref());
    let Some(attributes) = instancing.map(|instancing| &instancing.attributes) else {
        return Ok(node.mesh.map(|_| place).into_iter().collect());
    };

    let scales = attributes.scale.map(|accessor| file.numbers::<3>(accessor)).transpose()?;
    let rotations = attributes.rotation.map(|accessor| file.numbers::<4>(accessor)).transpose()?;
    let translations =
        attributes.translation.map(|accessor| file.numbers::<3>(accessor)).transpose()?;

    let counts = [
        scales.as_ref().map(Vec::len),
        rotations.as_ref().map(Vec::len),
        translations.as_ref().map(Vec::len),
    ];
    let count = counts.into_iter().flatten().next().unwrap_or(1);
    if counts.into_iter().flatten().any(|other| other != count) {
        return Err("the attributes of its instances are not of one length".into());
    }
    file.budget.spend(count, size_of::<DAffine3>(), "instances")?;

    let wide = |vector: [f32; 3]| DVec3::from_array(vector.map(f64::from));
    let instance = |at: usize| {
        let scale = scales.as_ref().map_or(DVec3::ONE, |all| wide(all[at]));
        let rotation = rotations
            .as_ref()
            .map_or(DQuat::IDENTITY, |all| DQuat::from_array(all[at].map(f64::from)).normalize());
        let translation = translations.as_ref().map_or(DVec3::ZERO, |all| wide(all[at]));
        place * DAffine3::from_scale_rotation_translation(scale, rotation, translation)
    };
    Ok((0..count).map(instance).collect())
}

/// A node's custom properties, which Blender exports as `extras`.
fn properties(node: &Node) -> BTreeMap<String, String> {
    let text =
        node.extras.as_deref().map(|extras| extras.get()).filter(|text| text.len() <= MAX_EXTRAS);
    let Some(Value::Object(extras)) = text.and_then(|text| serde_json::from_str(text).ok()) else {
        return BTreeMap::new();
    };

    let as_text = |(key, value): (String, Value)| match value {
        Value::String(text) => Some((key.to_lowercase(), text)),
        Value::Bool(_) | Value::Number(_) => Some((key.to_lowercase(), value.to_string())),
        _ => None,
    };
    extras.into_iter().filter_map(as_text).collect()
}
