//! The nodes, the first skin and the animations of a glTF file.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::file::GltfFile;
use super::json::{self, Target};
use crate::motion::MAX_SECONDS;
use crate::track::{Curve, Property, Track};
use crate::{Animation, Beside, Format, Motion, MotionNode};

pub(crate) fn read(bytes: &[u8], beside: &Beside<'_>) -> Result<Motion, String> {
    let file = GltfFile::parse(bytes, beside)?;
    let (nodes, moved) = nodes(&file)?;

    let joint = |&joint: &usize| {
        moved.get(joint).copied().ok_or_else(|| format!("there is no node {joint}"))
    };
    let joints = match file.root.skins.first() {
        Some(skin) => skin.joints.iter().map(joint).collect::<Result<_, _>>()?,
        None => moved.clone(),
    };

    let mut keys = Keys { file: &file, times: BTreeMap::new(), values: BTreeMap::new() };
    let mut animations = Vec::new();
    for (number, animation) in file.root.animations.iter().enumerate() {
        let name = animation.name.clone().unwrap_or_else(|| number.to_string());
        let tracks =
            keys.tracks(animation, &moved).map_err(|why| format!("clip `{name}`: {why}"))?;
        animations.push(Animation::of_tracks(name, tracks));
    }

    Ok(Motion { format: Format::Gltf, nodes, joints, animations })
}

/// The nodes with parents first, and the new index of each of the file's nodes.
fn nodes(file: &GltfFile<'_>) -> Result<(Vec<MotionNode>, Vec<usize>), String> {
    let all = &file.root.nodes;
    let mut has_parent = vec![false; all.len()];
    for &child in all.iter().flat_map(|node| &node.children) {
        let known = has_parent.get_mut(child).ok_or_else(|| format!("there is no node {child}"))?;
        if std::mem::replace(known, true) {
            return Err(format!("node {child} has two parents"));
        }
    }

    let mut waiting: Vec<_> =
        (0..all.len()).rev().filter(|node| !has_parent[*node]).map(|node| (node, None)).collect();
    let mut nodes = Vec::with_capacity(all.len());
    let mut moved = vec![0; all.len()];

    while let Some((index, parent)) = waiting.pop() {
        let node = &all[index];
        moved[index] = nodes.len();
        waiting.extend(node.children.iter().rev().map(|&child| (child, Some(nodes.len()))));

        // Bevy gives a node with no name the same one.
        let name = node.name.clone().unwrap_or_else(|| format!("GltfNode{index}"));
        nodes.push(MotionNode { name, parent, rest: node.parts() });
    }

    if nodes.len() == all.len() {
        Ok((nodes, moved))
    } else {
        Err("a node is its own ancestor".into())
    }
}

/// The node and the property that a channel moves, or `None` if it animates something else.
fn animated(target: &Target) -> Option<(usize, Property)> {
    let (node, path) =
        match target.extensions.as_ref().and_then(|extensions| extensions.pointer.as_ref()) {
            Some(pointer) => {
                let (node, path) = pointer.pointer.strip_prefix("/nodes/")?.split_once('/')?;
                (node.parse().ok()?, path)
            }
            None => (target.node?, target.path.as_str()),
        };

    match path {
        "scale" => Some((node, Property::Scale)),
        "rotation" => Some((node, Property::Rotation)),
        "translation" => Some((node, Property::Translation)),
        _ => None,
    }
}

/// Reads each accessor once, however many tracks share it.
struct Keys<'a> {
    file: &'a GltfFile<'a>,
    times: BTreeMap<usize, Arc<[f64]>>,
    /// The values of each accessor, as a rotation's or not.
    values: BTreeMap<(usize, bool), Arc<[[f32; 4]]>>,
}

impl Keys<'_> {
    fn times(&mut self, accessor: usize) -> Result<Arc<[f64]>, String> {
        if let Some(times) = self.times.get(&accessor) {
            return Ok(times.clone());
        }

        let numbers = self.file.numbers::<1>(accessor)?;
        self.file.budget.spend(numbers.len(), size_of::<f64>(), "keys")?;
        let times: Arc<[f64]> = numbers.iter().map(|&[time]| time.into()).collect();

        let ends_in_time = times.last().is_some_and(|last| (0.0..=MAX_SECONDS).contains(last));
        if !times.is_sorted() || !ends_in_time || !times[0].is_finite() {
            return Err(format!(
                "the times in accessor {accessor} do not rise to {MAX_SECONDS} seconds or less"
            ));
        }

        self.times.insert(accessor, times.clone());
        Ok(times)
    }

    fn values(&mut self, accessor: usize, property: Property) -> Result<Arc<[[f32; 4]]>, String> {
        let is_rotation = property == Property::Rotation;
        if let Some(values) = self.values.get(&(accessor, is_rotation)) {
            return Ok(values.clone());
        }

        let values =
            if is_rotation { self.padded::<4>(accessor)? } else { self.padded::<3>(accessor)? };
        if !values.iter().flatten().all(|value| value.abs() < 1e9) {
            return Err(format!("accessor {accessor} has a number that is not finite"));
        }

        self.values.insert((accessor, is_rotation), values.clone());
        Ok(values)
    }

    /// An accessor's elements, each filled to four numbers with zeros.
    fn padded<const WIDTH: usize>(&self, accessor: usize) -> Result<Arc<[[f32; 4]]>, String> {
        let numbers = self.file.numbers::<WIDTH>(accessor)?;
        self.file.budget.spend(numbers.len(), size_of::<[f32; 4]>(), "keys")?;
        Ok(numbers
            .iter()
            .map(|value| std::array::from_fn(|axis| value.get(axis).copied().unwrap_or(0.0)))
            .collect())
    }

    fn tracks(
        &mut self,
        animation: &json::Animation,
        moved: &[usize],
    ) -> Result<Vec<Track>, String> {
        let mut tracks = Vec::new();
        for channel in &animation.channels {
            let Some((node, property)) = animated(&channel.target) else { continue };
            let node = *moved.get(node).ok_or_else(|| format!("there is no node {node}"))?;
            let number = channel.sampler;
            let sampler = animation
                .samplers
                .get(number)
                .ok_or_else(|| format!("there is no sampler {number}"))?;

            let (curve, values_per_key) = match sampler.interpolation.as_deref() {
                Some("STEP") => (Curve::Step, 1),
                Some("CUBICSPLINE") => (Curve::Cubic, 3),
                _ => (Curve::Linear, 1),
            };

            let times = self.times(sampler.input)?;
            let values = self.values(sampler.output, property)?;
            if values.len() != values_per_key * times.len() {
                return Err(format!(
                    "sampler {number} has {} times and {} values",
                    times.len(),
                    values.len()
                ));
            }

            tracks.push(Track { node, property, curve, times, values });
        }
        Ok(tracks)
    }
}
