//! The nodes, the first skin and the animations of a glTF file.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json::accessor::Type;
use gltf::json::animation::{Interpolation, Property as Path};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Animation, Index};

use super::gltf_file::{GltfFile, MAX_BYTES, parts_of};
use super::track::{Curve, Property, Track};
use super::{Capture, MAX_SECONDS, Node, Take};

/// The nodes with parents first, and the new index of each of the file's nodes.
fn nodes(file: &GltfFile) -> Result<(Vec<Node>, Vec<usize>), String> {
    let all = &file.root.nodes;
    let mut has_parent = vec![false; all.len()];
    for child in all.iter().flat_map(|node| node.children.iter().flatten()) {
        let known =
            has_parent.get_mut(child.value()).ok_or_else(|| format!("there is no node {child}"))?;
        if std::mem::replace(known, true) {
            return Err(format!("node {child} has two parents"));
        }
    }

    let mut waiting: Vec<_> =
        (0..all.len()).rev().filter(|node| !has_parent[*node]).map(|node| (node, None)).collect();
    let mut nodes = Vec::new();
    let mut moved = vec![0; all.len()];

    while let Some((index, parent)) = waiting.pop() {
        let node = &all[index];
        moved[index] = nodes.len();
        waiting.extend(
            node.children.iter().flatten().rev().map(|child| (child.value(), Some(nodes.len()))),
        );

        // Bevy gives a node with no name the same one.
        let name = node.name.clone().unwrap_or_else(|| format!("GltfNode{index}"));
        nodes.push(Node { name, parent, rest: parts_of(node) });
    }

    if nodes.len() == all.len() {
        Ok((nodes, moved))
    } else {
        Err("a node is its own ancestor".into())
    }
}

/// Reads each accessor once, however many tracks share it.
struct Keys<'a> {
    file: &'a GltfFile,
    times: BTreeMap<usize, Arc<[f64]>>,
    values: BTreeMap<(usize, usize), Arc<[[f32; 4]]>>,
    total: u64,
}

impl Keys<'_> {
    fn read(&mut self, accessor: Index<Accessor>, shape: Type) -> Result<Vec<[f32; 4]>, String> {
        let values = self.file.numbers(accessor, shape)?;
        self.total += size_of_val(&values[..]) as u64;
        if self.total > 2 * MAX_BYTES {
            Err(format!("its keys are over the limit of {} MiB", MAX_BYTES >> 19))
        } else if values.iter().flatten().all(|value| value.abs() < 1e9) {
            Ok(values)
        } else {
            Err(format!("accessor {accessor} has a number that is not finite"))
        }
    }

    fn times(&mut self, accessor: Index<Accessor>) -> Result<Arc<[f64]>, String> {
        if !self.times.contains_key(&accessor.value()) {
            let times: Arc<[_]> =
                self.read(accessor, Type::Scalar)?.iter().map(|key| f64::from(key[0])).collect();
            if !times.is_sorted()
                || !times.last().is_some_and(|last| (0.0..=MAX_SECONDS).contains(last))
            {
                return Err(format!(
                    "the times in accessor {accessor} do not rise to {MAX_SECONDS} seconds or less"
                ));
            }

            self.times.insert(accessor.value(), times);
        }

        Ok(self.times[&accessor.value()].clone())
    }

    fn values(
        &mut self,
        accessor: Index<Accessor>,
        shape: Type,
    ) -> Result<Arc<[[f32; 4]]>, String> {
        let key = (accessor.value(), shape.multiplicity());
        if !self.values.contains_key(&key) {
            let values = self.read(accessor, shape)?.into();
            self.values.insert(key, values);
        }
        Ok(self.values[&key].clone())
    }

    fn take(
        &mut self,
        name: String,
        animation: &Animation,
        moved: &[usize],
    ) -> Result<Take, String> {
        let mut tracks = Vec::new();
        for channel in &animation.channels {
            let (property, shape) = match channel.target.path {
                Valid(Path::Scale) => (Property::Scale, Type::Vec3),
                Valid(Path::Rotation) => (Property::Rotation, Type::Vec4),
                Valid(Path::Translation) => (Property::Translation, Type::Vec3),
                _ => continue,
            };

            let node = *moved
                .get(channel.target.node.value())
                .ok_or_else(|| format!("there is no node {}", channel.target.node))?;
            let sampler = animation
                .samplers
                .get(channel.sampler.value())
                .ok_or_else(|| format!("there is no sampler {}", channel.sampler))?;

            let (curve, each) = match sampler.interpolation {
                Valid(Interpolation::Step) => (Curve::Step, 1),
                Valid(Interpolation::CubicSpline) => (Curve::Cubic, 3),
                _ => (Curve::Linear, 1),
            };

            let times = self.times(sampler.input)?;
            let values = self.values(sampler.output, shape)?;
            if values.len() != each * times.len() {
                return Err(format!(
                    "sampler {} has {} times and {} values",
                    channel.sampler,
                    times.len(),
                    values.len()
                ));
            }

            tracks.push(Track { node, property, curve, times, values });
        }

        let seconds =
            tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f64::max);
        let frames = tracks.iter().map(|track| track.times.len()).max().unwrap_or(1);
        Ok(Take { name, frames, frame_time: seconds / (frames - 1).max(1) as f64, seconds, tracks })
    }
}

pub(super) fn parse(
    name: &str,
    bytes: &[u8],
    beside: impl Fn(&str) -> Result<Vec<u8>, String>,
) -> Result<Capture, String> {
    let file = GltfFile::parse_without_meshes(bytes, beside)?;
    let (nodes, moved) = nodes(&file)?;
    let joint = |joint: &Index<_>| {
        moved.get(joint.value()).copied().ok_or_else(|| format!("there is no node {joint}"))
    };
    let joints = match file.root.skins.first() {
        Some(skin) => skin.joints.iter().map(joint).collect::<Result<_, _>>()?,
        None => moved.clone(),
    };

    let mut keys = Keys { file: &file, times: BTreeMap::new(), values: BTreeMap::new(), total: 0 };
    let takes = file.root.animations.iter().enumerate().map(|(number, animation)| {
        let name = animation.name.clone().unwrap_or_else(|| number.to_string());
        keys.take(name.clone(), animation, &moved).map_err(|why| format!("clip `{name}`: {why}"))
    });

    Ok(Capture {
        file: name.into(),
        is_gltf: true,
        takes: takes.collect::<Result<_, _>>()?,
        nodes,
        joints,
    })
}
