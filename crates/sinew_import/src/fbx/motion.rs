//! The bones and the takes of an FBX file.

use glam::DQuat;
use ufbx::{AnimStack, BakeOpts, BakedVec3};

use super::{Purpose, describe, half_of, load, vector, walk};
use crate::budget::Budget;
use crate::motion::MAX_SECONDS;
use crate::track::{Curve, Property, Track};
use crate::{Animation, Format, Motion, MotionNode};

/// The memory of one key: its time and its value.
const BYTES_PER_KEY: usize = 24;
/// The memory of a track, besides its keys.
const BYTES_PER_TRACK: usize = 200;

pub(crate) fn read(bytes: &[u8]) -> Result<Motion, String> {
    let budget = Budget::for_file(bytes);
    let scene = load(bytes, Purpose::Animation, &budget)?;
    let walked = walk(&scene);

    // The place in the list of each node, by ufbx's own id.
    let mut places = vec![0; scene.nodes.len()];
    let mut nodes = Vec::with_capacity(walked.len());
    for &(node, parent) in &walked {
        let ufbx::Transform { scale, rotation, translation } = node.local_transform;
        let rotation = DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w);

        places[node.element.typed_id as usize] = nodes.len();
        let rest = (vector(scale), rotation, vector(translation));
        nodes.push(MotionNode { name: node.element.name.to_string(), parent, rest });
    }

    let mut joints: Vec<_> = (0..walked.len()).filter(|&at| walked[at].0.bone.is_some()).collect();
    if joints.is_empty() {
        joints.extend(1..walked.len());
    }

    let mut animations = Vec::new();
    for stack in &scene.anim_stacks {
        let name = take_name(stack);
        let tracks =
            bake(&scene, stack, &places, &budget).map_err(|why| format!("clip `{name}`: {why}"))?;

        // Maya and Mixamo add an empty take to each file.
        if !tracks.is_empty() {
            animations.push(at_frame_rate(
                Animation::of_tracks(name, tracks),
                scene.settings.frames_per_second,
            ));
        }
    }

    Ok(Motion { format: Format::Fbx, nodes, joints, animations })
}

/// A take's name, without the armature's that Blender puts before it.
fn take_name(stack: &AnimStack) -> String {
    let name = &*stack.element.name;
    name.split_once('|').map_or(name, |(_, action)| action).into()
}

/// Counts an animation's frames at the file's own rate, since an exporter may leave out the keys between.
fn at_frame_rate(mut animation: Animation, frames_per_second: f64) -> Animation {
    if (1.0..=1000.0).contains(&frames_per_second) {
        let gaps = (animation.seconds * frames_per_second).round();
        animation.frames = gaps as usize + 1;
        animation.frame_time = animation.seconds / gaps.max(1.0);
    }
    animation
}

/// The tracks of a take, with its layers, curves and Euler angles made into linear keys.
fn bake(
    scene: &ufbx::Scene,
    stack: &AnimStack,
    places: &[usize],
    budget: &Budget,
) -> Result<Vec<Track>, String> {
    let options = BakeOpts {
        temp_allocator: half_of(budget),
        result_allocator: half_of(budget),
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| describe(&error))?;

    // Baking looks at every element, so many takes of a large scene are counted too.
    budget.spend(scene.elements.len(), 1, "takes")?;
    let mut tracks = Vec::new();

    for baked in &baked.nodes {
        let node = places[baked.typed_id as usize];
        let vectors = |key: &BakedVec3| (key.time, [key.value.x, key.value.y, key.value.z, 0.0]);
        let rotations = baked
            .rotation_keys
            .iter()
            .map(|key| (key.time, [key.value.x, key.value.y, key.value.z, key.value.w]));

        tracks.extend(track(node, Property::Scale, baked.scale_keys.iter().map(vectors), budget)?);
        tracks.extend(track(node, Property::Rotation, rotations, budget)?);
        tracks.extend(track(
            node,
            Property::Translation,
            baked.translation_keys.iter().map(vectors),
            budget,
        )?);
    }

    // A take may start before 0, or hours into a day of capture.
    let start = tracks.iter().map(|track| track.times[0]).fold(f64::INFINITY, f64::min);
    for track in &mut tracks {
        track.times = track.times.iter().map(|time| time - start).collect();
        if !track.times.is_sorted()
            || !(0.0..=MAX_SECONDS).contains(&track.times[track.times.len() - 1])
        {
            return Err(format!("its keys do not rise to {MAX_SECONDS} seconds or less"));
        }
    }
    Ok(tracks)
}

/// A track of keys, each a time and a value. There is none if there are no keys.
fn track(
    node: usize,
    property: Property,
    keys: impl ExactSizeIterator<Item = (f64, [f64; 4])> + Clone,
    budget: &Budget,
) -> Result<Option<Track>, String> {
    budget.spend(keys.len(), BYTES_PER_KEY, "keys")?;
    budget.spend(1, BYTES_PER_TRACK, "tracks")?;
    if !keys.clone().flat_map(|(_, value)| value).all(|number| number.abs() < 1e9) {
        return Err("a key has a number that is not finite".into());
    }

    Ok((keys.len() > 0).then(|| Track {
        node,
        property,
        curve: Curve::Linear,
        times: keys.clone().map(|(time, _)| time).collect(),
        values: keys.map(|(_, value)| value.map(|number| number as f32)).collect(),
    }))
}
