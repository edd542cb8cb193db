//! One capture's body: its joints, which way is up, and how it stands.

use sinew_core::{Quat, Vec3};

use super::{Capture, Take, stance};
use crate::transform::arc;
use crate::{Joint, Rig, RigNames, Skeleton, Transform};

/// A capture's joints, with any nodes between them.
pub(super) struct Body<'a> {
    pub capture: &'a Capture,
    pub nodes: Vec<usize>,
    /// The skeleton in the file's own units and axes.
    pub raw: Skeleton,
}

impl<'a> Body<'a> {
    pub(super) fn new(capture: &'a Capture, names: &RigNames) -> Result<Self, String> {
        let all = &capture.motion.nodes;
        // A node is kept if it is a joint, or lies between two.
        let mut leads = vec![false; all.len()];
        for joint in &capture.motion.joints {
            leads[*joint] = true;
        }

        let is_joint = leads.clone();
        for (node, parent) in
            all.iter().enumerate().rev().filter_map(|(at, node)| Some((at, node.parent?)))
        {
            leads[parent] |= leads[node];
        }

        let mut nodes = Vec::new();
        let mut parents = Vec::new();
        for (at, node) in all.iter().enumerate().filter(|(at, _)| leads[*at]) {
            let parent = node.parent.and_then(|parent| nodes.binary_search(&parent).ok());
            if is_joint[at] || parent.is_some() {
                nodes.push(at);
                parents.push(parent);
            }
        }

        let rest = locals(parents.iter().copied(), &rigid(capture, &nodes, None, 0.0));
        let joints = nodes
            .iter()
            .zip(parents)
            .zip(rest)
            .map(|((node, parent), rest)| Joint::new(&all[*node].name, parent, rest));

        Ok(Self { raw: Skeleton::new(joints.collect(), names)?, capture, nodes })
    }

    pub(super) fn places(&self, take: Option<&Take>, time: f64) -> Vec<Transform> {
        rigid(self.capture, &self.nodes, take, time)
    }

    /// Whether this body's poses fit another's skeleton as they are.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let ours = self.raw.joints();
        let theirs = other.raw.joints();
        let size =
            ours.iter().skip(1).map(|joint| joint.rest.translation.length()).fold(0.0, f32::max);
        let same = |(a, b): (&Joint, &Joint)| {
            let near = a.rest.translation.distance(b.rest.translation) <= 0.01 * size;
            (&a.name, a.parent) == (&b.name, b.parent) && (near || a.parent.is_none())
        };

        ours.len() == theirs.len()
            && self.capture.has_known_space() == other.capture.has_known_space()
            && ours.iter().zip(theirs).all(same)
    }

    /// How many frames of a take come before its motion. The first of them is a reference pose.
    pub(super) fn lead_in(&self, take: &Take, up: Vec3) -> usize {
        let first =
            || (0..take.frames.min(12)).map(|frame| self.places(Some(take), take.time_of(frame)));

        let rig =
            self.raw.rig().ok().filter(|_| take.frames > 3 && !self.capture.has_known_space());
        rig.map_or(0, |rig| stance::lead_in(rig, &first().collect::<Vec<_>>(), up))
    }

    /// Up to 40 poses from each take.
    pub(super) fn sample_poses(&self) -> impl Iterator<Item = Vec<Transform>> {
        self.capture.takes.iter().flat_map(|take| {
            (0..take.frames)
                .step_by(take.frames.div_ceil(40))
                .map(|frame| self.places(Some(take), take.time_of(frame)))
        })
    }
}

/// Each of `places` in its parent's space.
pub(super) fn locals(
    parents: impl Iterator<Item = Option<usize>>,
    places: &[Transform],
) -> Vec<Transform> {
    parents
        .zip(places)
        .map(|(parent, place)| parent.map_or(*place, |parent| places[parent].inverse() * *place))
        .collect()
}

/// Where `nodes` are at a time, without their scale.
pub(super) fn rigid(
    capture: &Capture,
    nodes: &[usize],
    take: Option<&Take>,
    time: f64,
) -> Vec<Transform> {
    let places = capture.places(take, time);
    let rigid = |node: &usize| {
        let (_, rotation, translation) = places[*node].to_scale_rotation_translation();
        Transform::new(
            translation.as_vec3(),
            if rotation.is_finite() { rotation.as_quat().normalize() } else { Quat::IDENTITY },
        )
    };

    nodes.iter().map(rigid).collect()
}

/// The axis along which the bodies mostly stand. It is Y unless another is clearly better.
pub(super) fn find_up(group: &[Body<'_>], rig: &Rig) -> Vec3 {
    let mut poses = group.iter().take(200).flat_map(Body::sample_poses).peekable();
    let rest = poses.peek().is_none().then(|| group[0].places(None, 0.0));
    let rises: Vec<_> =
        poses.chain(rest).map(|places| stance::rise(rig, &places) / rig.leg()).collect();
    let mean = rises.iter().sum::<Vec3>() / rises.len() as f32;

    // Someone who lies along Z does so near the ground of Y.
    let first = group[0].places(group[0].capture.takes.first(), 0.0);
    let lying = (0.0..0.35 * rig.leg()).contains(&rig.seat(&first).y)
        && stance::rise(rig, &group[0].places(None, 0.0)).y > 0.7 * rig.leg()
        && first[rig.legs[0].end].translation.z.abs() > 0.3 * rig.leg();
    if mean.z > 0.6 && !lying { Vec3::Z } else { Vec3::Y }
}

/// The pose to stand in: a reference frame, or the file's own rest if that stands, or else the straightest frame.
pub(super) fn find_stance(group: &[Body<'_>], rig: &Rig, up: Vec3) -> Vec<Transform> {
    let first = &group[0];
    let rest = group[0].places(None, 0.0);
    let own_up = Vec3::AXES[stance::rise(rig, &rest).abs().max_position()];
    let stands = first.capture.has_known_space() && own_up == up
        || stance::distance_from_standing(rig, &rest, own_up) < 0.5
        || rig.four_legged;

    let upright = |places: Vec<Transform>, up| {
        places
            .into_iter()
            .map(|place| Transform::new(Vec3::ZERO, arc(up, Vec3::Y)) * place)
            .collect()
    };

    let marked = group.iter().find_map(|body| {
        let take = body.capture.takes.first().filter(|take| body.lead_in(take, up) > 0)?;
        Some(body.places(Some(take), 0.0))
    });

    let straightest = || {
        let scored = group
            .iter()
            .take(200)
            .flat_map(Body::sample_poses)
            .map(|places| (stance::distance_from_standing(rig, &places, up), places));

        scored.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, places)| places)
    };

    match marked.or_else(|| if stands { None } else { straightest() }) {
        Some(frame) => upright(frame, up),
        None => upright(rest, own_up),
    }
}
