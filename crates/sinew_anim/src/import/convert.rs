//! From captures to skeletons and clips, in metres with Y up.

use super::clip_names::{ClipNames, is_mixamo_pose};
use crate::Rig;
use crate::foot_contacts::FootSlide;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::{Diagnostic, Diagnostics, Vec3};

use super::body::{Body, find_stance, find_up, locals};
use super::{Capture, Take, stance};
use crate::transform::arc;
use crate::{Clip, Joint, Pose, RigNames, Skeleton, Transform, foot_contacts};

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
    /// The axis that is up. By default, it is the axis that the body stands along.
    pub up: Option<Up>,
    /// Joints that are not named by any convention.
    pub joints: RigNames,
    /// The metres a second of clips that stay where they are, by name. By default it is measured from their feet.
    pub speeds: BTreeMap<String, f32>,
}

/// A skeleton, and the clips of every capture that has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The skeleton.
    pub skeleton: Skeleton,
    /// The clips, at about 30 frames a second.
    pub clips: Vec<Clip>,
    /// What was found out, left out or changed.
    pub warnings: Diagnostics,
    /// The first of those captures' files.
    pub file: String,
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
        let first = &group[0];
        let rig = group[0].raw.rig().ok();
        let has_known_space = first.capture.has_known_space();
        let found = || rig.filter(|_| !has_known_space).map_or(Vec3::Y, |rig| find_up(group, rig));
        let up = options.up.map_or_else(found, |up| Vec3::AXES[up as usize]);
        let units = options
            .units
            .unwrap_or_else(|| rig.map_or(1.0, |rig| stance::units(rig.leg(), has_known_space)));

        let mut places =
            rig.map_or_else(|| first.places(None, 0.0), |rig| find_stance(group, rig, up));
        for place in places.iter_mut() {
            place.translation *= units;
        }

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

    fn add(&mut self, body: &Body<'_>, take: &Take, name: &str) -> Result<(), String> {
        let Imported { skeleton, clips, warnings, .. } = &mut self.imported;
        let mut warn = |message: String| {
            warnings
                .extend([Diagnostic::warning(&body.capture.file, format!("`{name}` {message}"))]);
        };

        if is_mixamo_pose(take) {
            warn("is a character's pose, and is left out".into());
            return Ok(());
        }

        let lead_in = body.lead_in(take, self.up) as f64 * take.frame_time;
        if lead_in > 0.0 {
            warn("starts with a reference pose, which is left out".into());
        }

        let start = take.start + lead_in;
        let seconds = (take.seconds - lead_in).max(1.0 / RATE);
        let upright = arc(self.up, Vec3::Y);
        let gaps = (seconds * RATE).round();
        let poses = (0..=gaps as usize).map(|frame| {
            let mut places = body.places(Some(take), start + seconds * frame as f64 / gaps);
            for place in places.iter_mut() {
                *place = Transform::new(
                    upright * place.translation * self.units,
                    upright * place.rotation,
                )
            }
            Pose(locals(skeleton.joints().iter().map(|joint| joint.parent), &places))
        });

        let mut clip =
            Clip::new(name, skeleton, (gaps / seconds) as f32, &poses.collect::<Vec<_>>())?;
        if let Ok(rig) = skeleton.rig() {
            let given = self
                .options
                .speeds
                .iter()
                .find(|(clip, _)| clip.eq_ignore_ascii_case(name))
                .map(|(_, speed)| *speed);

            let warning =
                give_speed(&mut clip, (skeleton, rig), given, body.capture.has_known_space());
            if let Some(warning) = warning {
                warn(warning);
            }

            if !body.capture.has_known_space() {
                foot_contacts::level_floor(&mut clip, skeleton, rig);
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
        for joint in joints.iter_mut().filter(|joint| joint.parent.is_none()) {
            joint.rest = home * joint.rest;
        }
        Self::new(joints, names)
    }
}

/// Makes clips of captures, with one result for each skeleton among them. `progress` is told of each capture.
///
/// Captures of one skeleton are best imported together: if its rest pose does not stand, the straightest frame of
/// them all takes its place. A reference pose at the start of a take is left out, a clip that stays in place is given
/// the speed of its feet, and the floor of a BVH file is levelled. Clips that share a name take their files' names.
///
/// # Errors
/// The first capture whose joints or places make no skeleton, or that takes them all past 40 million joint frames.
pub fn import(
    captures: &[Capture],
    options: &ImportOptions,
    mut progress: impl FnMut(&Capture),
) -> Result<Vec<Imported>, Diagnostic> {
    let mut groups = Vec::<Vec<Body<'_>>>::new();
    let mut samples = 0.0;
    for capture in captures {
        let body = Body::new(capture, &options.joints)
            .map_err(|why| Diagnostic::error(&capture.file, why))?;
        samples += capture.takes.iter().map(|take| take.seconds * RATE + 2.0).sum::<f64>()
            * capture.motion.nodes.len() as f64;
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

    let names = ClipNames::new(captures);
    let convert = |group: &Vec<Body<'_>>| {
        let mut conversion = Conversion::new(group, options)
            .map_err(|why| Diagnostic::error(&group[0].capture.file, why))?;
        for body in group {
            for take in &body.capture.takes {
                let added = conversion.add(body, take, &names.of(body.capture, take));
                added.map_err(|why| Diagnostic::error(&body.capture.file, why))?;
            }
            progress(body.capture);
        }

        Ok(conversion.imported)
    };

    groups.iter().map(convert).collect()
}

/// Makes a clip that stays in place travel, at the `given` speed or else at that of its feet. It returns what to warn of.
fn give_speed(
    clip: &mut Clip,
    (skeleton, rig): (&Skeleton, &Rig),
    given: Option<f32>,
    grounded: bool,
) -> Option<String> {
    let is_in_place = foot_contacts::is_in_place(clip, rig);
    if !is_in_place && clip.speed() >= 0.3 * rig.leg() {
        return given.map(|_| "travels, so its speed in `speeds` is not used".into());
    }

    let slide = if is_in_place {
        foot_contacts::foot_slide(clip, skeleton, rig, grounded)
    } else {
        FootSlide::Still
    };
    let (velocity, source) = match (given, slide) {
        (Some(speed), FootSlide::Steady(shown)) => (shown.normalize() * speed, "as `speeds` says"),
        (Some(speed), _) => (Vec3::NEG_Z * speed, "as `speeds` says"),
        (None, FootSlide::Steady(shown)) => (shown, "as its feet show"),
        (None, FootSlide::Uneven) => {
            return Some("stays in place, and its feet slide at no one speed; if it should travel, give it a speed in `speeds`".into());
        }
        (None, FootSlide::Still) => return None,
    };

    clip.add_root_velocity(velocity);
    foot_contacts::find_contacts(clip, skeleton, rig);
    Some(format!("stays in place, and is given {:.2} m/s, {source}", velocity.length()))
}
