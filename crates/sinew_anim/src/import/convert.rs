//! From captures to skeletons and clips, in metres with Y up.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::{Diagnostic, Diagnostics, Quat, Severity, Vec3};

use super::{Capture, Take, stance};
use crate::transform::arc;
use crate::{Clip, Joint, Pose, Rig, RigNames, Skeleton, Transform, footing};

/// The frames a second of an imported clip.
const RATE: f64 = 30.0;
/// The most joints in all the frames of one import.
const MAX_SAMPLES: f64 = 4e7;

/// The axis that is up in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "they are what their names say")]
pub enum Up {
    X,
    Y,
    Z,
}

/// What [`import`] would otherwise work out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The metres in one of the file's units. By default, the usual unit that makes a leg nearest to 0.85 m.
    pub units: Option<f32>,
    /// By default, the axis that the body stands along.
    pub up: Option<Up>,
    /// Joints that are not named by any convention.
    pub joints: RigNames,
    /// The metres a second of clips that stay where they are, by name. By default their feet tell.
    pub speeds: BTreeMap<String, f32>,
}

/// A skeleton, and the clips of every capture that has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The skeleton.
    pub skeleton: Skeleton,
    /// At about 30 frames a second.
    pub clips: Vec<Clip>,
    /// What was found out, left out or changed.
    pub warnings: Diagnostics,
    /// The first of those captures' files.
    pub file: String,
}

/// A capture's joints, with any nodes between them.
struct Body<'a> {
    capture: &'a Capture,
    nodes: Vec<usize>,
    /// In the file's own units and axes.
    raw: Skeleton,
}

fn locals(parents: impl Iterator<Item = Option<usize>>, places: &[Transform]) -> Vec<Transform> {
    parents
        .zip(places)
        .map(|(parent, place)| parent.map_or(*place, |parent| places[parent].inverse() * *place))
        .collect()
}

fn rigid(capture: &Capture, nodes: &[usize], take: Option<&Take>, time: f64) -> Vec<Transform> {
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

impl<'a> Body<'a> {
    fn new(capture: &'a Capture, names: &RigNames) -> Result<Self, String> {
        let all = &capture.nodes;
        let mut leads = vec![false; all.len()];
        capture.joints.iter().for_each(|joint| leads[*joint] = true);
        let is_joint = leads.clone();
        for (node, parent) in
            all.iter().enumerate().rev().filter_map(|(at, node)| Some((at, node.parent?)))
        {
            leads[parent] |= leads[node];
        }
        let (mut nodes, mut parents) = (Vec::new(), Vec::new());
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

    fn places(&self, take: Option<&Take>, time: f64) -> Vec<Transform> {
        rigid(self.capture, &self.nodes, take, time)
    }

    /// Whether its poses fit another's skeleton as they are.
    fn is_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.raw.joints(), other.raw.joints());
        let size =
            ours.iter().skip(1).map(|joint| joint.rest.translation.length()).fold(0.0, f32::max);
        let same = |(a, b): (&Joint, &Joint)| {
            let near = a.rest.translation.distance(b.rest.translation) <= 0.01 * size;
            (&a.name, a.parent) == (&b.name, b.parent) && (near || a.parent.is_none())
        };
        ours.len() == theirs.len()
            && self.capture.is_gltf == other.capture.is_gltf
            && ours.iter().zip(theirs).all(same)
    }

    /// How many frames of a take come before its motion. The first of them is a reference pose.
    fn lead_in(&self, take: &Take, up: Vec3) -> usize {
        let first = || {
            (0..take.frames.min(12))
                .map(|frame| self.places(Some(take), frame as f64 * take.frame_time))
        };
        let rig = self.raw.rig().ok().filter(|_| take.frames > 3 && !self.capture.is_gltf);
        rig.map_or(0, |rig| stance::lead_in(rig, &first().collect::<Vec<_>>(), up))
    }

    /// Up to 40 poses from each take.
    fn glimpses(&self) -> impl Iterator<Item = Vec<Transform>> {
        self.capture.takes.iter().flat_map(|take| {
            (0..take.frames)
                .step_by(take.frames.div_ceil(40))
                .map(|frame| self.places(Some(take), frame as f64 * take.frame_time))
        })
    }
}

/// The axis along which the bodies mostly stand. It is Y unless another is clearly better.
fn find_up(group: &[Body<'_>], rig: &Rig) -> Vec3 {
    let mut poses = group.iter().take(200).flat_map(Body::glimpses).peekable();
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
fn find_stance(group: &[Body<'_>], rig: &Rig, up: Vec3) -> Vec<Transform> {
    let (first, rest) = (&group[0], group[0].places(None, 0.0));
    let own_up = Vec3::AXES[stance::rise(rig, &rest).abs().max_position()];
    let stands = first.capture.is_gltf && own_up == up
        || stance::slouch(rig, &rest, own_up) < 0.5
        || rig.four_legged;
    let upright = |places: Vec<Transform>, up| {
        places.into_iter().map(|own| Transform::new(Vec3::ZERO, arc(up, Vec3::Y)) * own).collect()
    };
    let marked = group.iter().find_map(|body| {
        let take = body.capture.takes.first().filter(|take| body.lead_in(take, up) > 0)?;
        Some(body.places(Some(take), 0.0))
    });
    let straightest = || {
        let scored = group
            .iter()
            .take(200)
            .flat_map(Body::glimpses)
            .map(|own| (stance::slouch(rig, &own, up), own));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1)
    };
    match marked.or_else(|| if stands { None } else { straightest() }) {
        Some(frame) => upright(frame, up),
        None => upright(rest, own_up),
    }
}

/// How one skeleton's captures become clips.
struct Conversion<'a> {
    options: &'a ImportOptions,
    units: f32,
    up: Vec3,
    imported: Imported,
}

impl<'a> Conversion<'a> {
    fn new(group: &[Body<'_>], options: &'a ImportOptions) -> Result<Self, String> {
        let (first, rig) = (&group[0], group[0].raw.rig().ok());
        let is_gltf = first.capture.is_gltf;
        let found = || rig.filter(|_| !is_gltf).map_or(Vec3::Y, |rig| find_up(group, rig));
        let up = options.up.map_or_else(found, |up| Vec3::AXES[up as usize]);
        let units = options
            .units
            .unwrap_or_else(|| rig.map_or(1.0, |rig| stance::units(rig.leg(), is_gltf)));
        let mut places =
            rig.map_or_else(|| first.places(None, 0.0), |rig| find_stance(group, rig, up));
        places.iter_mut().for_each(|place| place.translation *= units);
        let rest = locals(first.raw.joints().iter().map(|joint| joint.parent), &places);
        let joints = first
            .raw
            .joints()
            .iter()
            .zip(rest)
            .map(|(joint, rest)| Joint { rest, ..joint.clone() });
        let skeleton = Skeleton::standing(joints.collect(), &options.joints)?;
        let imported = Imported {
            skeleton,
            clips: Vec::new(),
            warnings: Diagnostics::default(),
            file: first.capture.file.clone(),
        };
        Ok(Self { options, units, up, imported })
    }

    fn add(&mut self, body: &Body<'_>, take: &Take) -> Result<(), String> {
        let Imported { skeleton, clips, warnings, .. } = &mut self.imported;
        let mut warn = |message: String| {
            let mut warning =
                Diagnostic::error(&body.capture.file, format!("`{}` {message}", take.name));
            warning.severity = Severity::Warning;
            warnings.extend([warning]);
        };
        let start = body.lead_in(take, self.up) as f64 * take.frame_time;
        if start > 0.0 {
            warn("starts with a reference pose, which is left out".into());
        }
        let (seconds, upright) = ((take.seconds - start).max(1.0 / RATE), arc(self.up, Vec3::Y));
        let gaps = (seconds * RATE).round();
        let poses = (0..=gaps as usize).map(|frame| {
            let mut places = body.places(Some(take), start + seconds * frame as f64 / gaps);
            places.iter_mut().for_each(|own| {
                *own =
                    Transform::new(upright * own.translation * self.units, upright * own.rotation)
            });
            Pose(locals(skeleton.joints().iter().map(|joint| joint.parent), &places))
        });
        let mut clip =
            Clip::new(&take.name, skeleton, (gaps / seconds) as f32, &poses.collect::<Vec<_>>())?;
        if let Ok(rig) = skeleton.rig() {
            let given = self
                .options
                .speeds
                .iter()
                .find(|own| own.0.eq_ignore_ascii_case(&take.name))
                .map(|own| *own.1);
            let shown = footing::treadmill(&clip, skeleton, rig, body.capture.is_gltf);
            let asked = given.map(|speed| shown.map_or(Vec3::NEG_Z, Vec3::normalize) * speed);
            if let Some(velocity) = asked.or(shown).filter(|_| clip.speed() < 0.3 * rig.leg()) {
                clip.set_going(velocity);
                footing::find_contacts(&mut clip, skeleton, rig);
                let whence = if given.is_some() { "as `speeds` says" } else { "as its feet show" };
                warn(format!(
                    "stays in place, and is given {:.2} m/s, {whence}",
                    velocity.length()
                ));
            }
            if !body.capture.is_gltf {
                footing::level_floor(&mut clip, skeleton, rig);
            }
        }
        clips.push(clip);
        Ok(())
    }
}

impl Skeleton {
    /// As [`Skeleton::new`], for joints that stand anywhere with Y up and face any way. If they have a rig, they are
    /// turned to face −Z and put on the ground at the origin.
    ///
    /// # Errors
    /// As [`Skeleton::new`].
    pub fn standing(mut joints: Vec<Joint>, names: &RigNames) -> Result<Self, String> {
        let found = Self::new(joints.clone(), names)?;
        let Ok(rig) = found.rig() else { return Ok(found) };
        let home = stance::footing(rig, &found.all_places(found.rest())).inverse();
        joints
            .iter_mut()
            .filter(|joint| joint.parent.is_none())
            .for_each(|joint| joint.rest = home * joint.rest);
        Self::new(joints, names)
    }
}

/// Makes clips of captures, with one result for each skeleton among them. `progress` is told of each capture.
///
/// Captures of one skeleton are best imported together: if its rest pose does not stand, the straightest frame of
/// them all takes its place. A reference pose at the start of a take is left out, a clip that stays in place is given
/// the speed of its feet, and the floor of a BVH file is levelled.
///
/// # Errors
/// The first capture whose joints or places make no skeleton, or that takes them all past 40 million joint frames.
pub fn import(
    captures: &[Capture],
    options: &ImportOptions,
    mut progress: impl FnMut(&Capture),
) -> Result<Vec<Imported>, Diagnostic> {
    let (mut groups, mut samples) = (Vec::<Vec<Body<'_>>>::new(), 0.0);
    for capture in captures {
        let body = Body::new(capture, &options.joints)
            .map_err(|why| Diagnostic::error(&capture.file, why))?;
        samples += capture.takes.iter().map(|take| take.seconds * RATE + 2.0).sum::<f64>()
            * capture.nodes.len() as f64;
        if samples > MAX_SAMPLES {
            return Err(Diagnostic::error(
                &capture.file,
                "with this file, there are over 40 million joint frames",
            ));
        }
        match groups.iter_mut().find(|group| group[0].is_like(&body)) {
            Some(group) => group.push(body),
            None => groups.push(vec![body]),
        }
    }
    let convert = |group: &Vec<Body<'_>>| {
        let mut conversion = Conversion::new(group, options)
            .map_err(|why| Diagnostic::error(&group[0].capture.file, why))?;
        for body in group {
            let added = body.capture.takes.iter().try_for_each(|take| conversion.add(body, take));
            added.map_err(|why| Diagnostic::error(&body.capture.file, why))?;
            progress(body.capture);
        }
        Ok(conversion.imported)
    };
    groups.iter().map(convert).collect()
}
