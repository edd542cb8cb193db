//! What a clip's poses say of the ground: the body's path over it, when the feet are on it, and where it is.

use sinew_core::Vec3;

use crate::rig::across;
use crate::transform::{level, wrap, yaw_of};
use crate::{Clip, Pose, Rig, Root, Skeleton, Transform};

/// The seconds over which the hips' place, and their facing, are smoothed to give the path.
const SMOOTHING: [f32; 2] = [0.12, 0.2];
/// The most that a floor is taken to slope away from where a clip starts, in leg lengths. More is a step or a ledge.
const SLOPE: f32 = 0.11;

/// Each frame's joints, in the world.
pub(crate) fn in_world(clip: &Clip, skeleton: &Skeleton) -> Vec<Vec<Transform>> {
    let frame = |(frame, root): (usize, &Root)| {
        let root = root.transform();
        skeleton.all_places(clip.frame(frame)).into_iter().map(|place| root * place).collect()
    };
    clip.roots.iter().enumerate().map(frame).collect()
}

/// Whether a clip ends in the pose that it starts in.
pub(crate) fn closes(clip: &Clip, skeleton: &Skeleton, rig: &Rig) -> bool {
    let [first, last] = [0, clip.frames() - 1].map(|frame| skeleton.all_places(clip.frame(frame)));
    let gone = level(rig.seat(&last) - rig.seat(&first));
    first
        .iter()
        .zip(&last)
        .skip(rig.hips)
        .all(|(a, b)| (a.translation + gone).distance(b.translation) < 0.01 * rig.leg())
}

/// A Gaussian blur that keeps a steady trend at the ends.
fn smooth(values: &[Vec3], spread: f32, looping: bool) -> Vec<Vec3> {
    let last = values.len() as isize - 1;
    let value = |at: isize| values[at.clamp(0, last) as usize];
    let beyond = |at: isize| match at {
        _ if looping => {
            value(at.rem_euclid(last)) + (value(last) - value(0)) * at.div_euclid(last) as f32
        }
        ..0 => value(0) * 2.0 - value(-at),
        _ if at > last => value(last) * 2.0 - value(2 * last - at),
        _ => value(at),
    };

    let reach = ((3.0 * spread) as isize).min(if looping { isize::MAX } else { last });
    let weights: Vec<_> =
        (-reach..=reach).map(|by| (by, (-0.5 * (by as f32 / spread).powi(2)).exp())).collect();
    let total: f32 = weights.iter().map(|(_, weight)| weight).sum();
    let blurred = |at| {
        weights.iter().map(|(by, weight)| (beyond(at + by) - value(at)) * *weight).sum::<Vec3>()
    };
    (0..=last).map(|at| value(at) + blurred(at) / total).collect()
}

/// Moves the body's travel from the poses of a clip to its path.
pub(crate) fn extract_root(clip: &mut Clip, skeleton: &Skeleton, rig: &Rig) {
    let world = in_world(clip, skeleton);
    let mut yaw = 0.0;
    let centre = level(rig.seat(&rig.upright));

    let facings = world.iter().map(|places| {
        let shoulders =
            rig.arms.map_or(Vec3::ZERO, |arms| across(&arms, places).normalize_or_zero());
        yaw += wrap(
            yaw_of(Vec3::Y.cross(across(&rig.legs, places).normalize_or_zero() + shoulders)) - yaw,
        );
        Vec3::X * yaw
    });

    let mut facings = smooth(&facings.collect::<Vec<_>>(), SMOOTHING[1] * clip.rate, clip.looping);

    let seats: Vec<_> = world.iter().map(|places| level(rig.seat(places))).collect();
    let mut path = smooth(&seats, SMOOTHING[0] * clip.rate, clip.looping);

    // A loop that ends where it began was made about the origin, facing forward, however its hips are turned.
    if clip.looping
        && seats[0].distance(seats[seats.len() - 1]) < 0.02 * rig.leg()
        && seats[0].distance(centre) < 0.5 * rig.leg()
    {
        let mean = facings.iter().sum::<Vec3>().x / facings.len() as f32;
        facings.fill(Vec3::X * 90.0 * (mean / 90.0).round());
        path.fill(centre);
    }

    let roots = path
        .iter()
        .zip(facings)
        .map(|(at, yaw)| Root::new(*at, yaw.x).then(Root::new(-centre, 0.0)));

    let roots: Vec<_> = roots.collect();
    for ((pose, places), root) in clip.frames_mut().zip(&world).zip(&roots) {
        for above in skeleton.ancestry(rig.hips).skip(1) {
            pose[above] = rig.neutral[above];
        }
        skeleton.put(pose, rig.hips, root.transform().inverse() * places[rig.hips]);
    }

    clip.roots = roots.iter().map(|root| roots[0].to(*root)).collect();
}

/// A joint's velocity on each frame.
pub(crate) fn velocities(clip: &Clip, world: &[Vec<Transform>], joint: usize) -> Vec<Vec3> {
    let last = world.len() - 1;
    let step =
        |to: usize| (world[to][joint].translation - world[to - 1][joint].translation) * clip.rate;
    let lap = crate::transform::turn(clip.roots[last].yaw - clip.roots[0].yaw);
    let velocity = |frame| match frame {
        0 if clip.looping => step(1).midpoint(lap.conjugate() * step(last)),
        0 => step(1),
        _ if frame < last => step(frame).midpoint(step(frame + 1)),
        _ if clip.looping => step(last).midpoint(lap * step(1)),
        _ => step(last),
    };

    (0..=last).map(velocity).collect()
}

/// How far a foot's lower joint is above where it rests.
fn lift(rig: &Rig, places: &[Transform], foot: usize) -> f32 {
    let above = |joint: usize| places[joint].translation.y - rig.upright[joint].translation.y;
    above(rig.legs[foot].end).min(above(rig.legs[foot].sole()))
}

/// The value that `share` of `values` are below, or 0 if there are none.
pub(crate) fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * share) as usize).copied().unwrap_or(0.0)
}

/// A foot is down while it is low and slow. A runner's rolls faster, so the limit grows with the body's speed.
pub(crate) fn find_contacts(clip: &mut Clip, skeleton: &Skeleton, rig: &Rig) {
    let world = in_world(clip, skeleton);
    let leg = rig.leg();
    let floor = quantile(
        world.iter().map(|places| lift(rig, places, 0).min(lift(rig, places, 1))).collect(),
        0.1,
    );

    let body = velocities(clip, &world, rig.hips);
    for foot in 0..2 {
        let speeds = velocities(clip, &world, rig.legs[foot].sole());
        let is_down = |frame: usize| {
            let limit = 0.3 * leg + 0.12 * body[frame].length();
            level(speeds[frame]).length() < limit
                && speeds[frame].y.abs() < 2.0 * limit
                && lift(rig, &world[frame], foot) < floor + 0.16 * leg
        };
        let down: Vec<_> = (0..world.len()).map(is_down).collect();

        // One frame alone is noise, either way.
        for (frame, contacts) in clip.contacts.iter_mut().enumerate() {
            let around = [frame.saturating_sub(1), frame, (frame + 1).min(down.len() - 1)];
            contacts[foot] = around.into_iter().filter(|near| down[*near]).count() >= 2;
        }
    }
}

/// Whether a clip stays where it is. The hips of a gallop swing far to and fro, but end where they began.
pub(crate) fn is_in_place(clip: &Clip, rig: &Rig) -> bool {
    let furthest = clip.roots.iter().map(|root| root.at.length()).fold(0.0, f32::max);
    let comes_back = clip.roots.last().is_some_and(|root| root.at.length() < 0.05 * rig.leg());
    furthest <= if comes_back { 0.5 } else { 0.15 } * rig.leg()
}

/// What the low feet of a clip that stays where it is say of its velocity.
#[derive(Clone, Copy)]
pub(crate) enum FootSlide {
    /// They stand, or are not on the ground.
    Still,
    /// They slide back as if the body had this velocity.
    Steady(Vec3),
    /// They slide, but at no one velocity, as those that kick or shuffle do.
    Uneven,
}

/// Measures how a clip's low feet slide. If it is `grounded` its floor is at 0, so feet that are far under that are swimming.
pub(crate) fn foot_slide(clip: &Clip, skeleton: &Skeleton, rig: &Rig, grounded: bool) -> FootSlide {
    let world = in_world(clip, skeleton);
    let leg = rig.leg();

    let mut slides = Vec::new();
    for foot in 0..2 {
        let lifts: Vec<_> = world.iter().map(|places| lift(rig, places, foot)).collect();
        let floor = quantile(lifts.clone(), 0.0);
        let moving = velocities(clip, &world, rig.legs[foot].sole()).into_iter().zip(lifts);

        slides.extend(
            moving
                .filter(|&(_, lift)| {
                    lift < floor + 0.025 * leg && !(grounded && floor.abs() > 0.1 * leg)
                })
                .map(|(velocity, _)| -velocity),
        );
    }

    let [x, z] = [0, 2].map(|axis| quantile(slides.iter().map(|slide| slide[axis]).collect(), 0.5));

    let velocity = Vec3::new(x, 0.0, z);
    let agreeing =
        slides.iter().filter(|slide| slide.distance(velocity) < 0.4 * velocity.length()).count();

    if velocity.length() <= 0.2 * leg {
        FootSlide::Still
    } else if 2 * agreeing >= slides.len() {
        FootSlide::Steady(velocity)
    } else {
        FootSlide::Uneven
    }
}

/// Takes out the tilt and the height of a capture's floor, so that a flat foot is always on the ground.
pub(crate) fn level_floor(clip: &mut Clip, skeleton: &Skeleton, rig: &Rig) {
    let world = in_world(clip, skeleton);
    let leg = rig.leg();

    let flat = |frame: usize, foot: usize| {
        let limb = &rig.legs[foot];
        let [heel, toe] = [limb.end, limb.sole()]
            .map(|joint| world[frame][joint].translation.y - rig.upright[joint].translation.y);
        (clip.contacts[frame][foot] && (heel - toe).abs() < 0.07 * leg).then_some((frame, heel))
    };

    let mut marks: Vec<_> =
        (0..world.len()).flat_map(|frame| [flat(frame, 0), flat(frame, 1)]).flatten().collect();
    let usual = quantile(marks.iter().map(|mark| mark.1).collect(), 0.2);
    marks.retain(|mark| (mark.1 - usual).abs() < SLOPE * leg);

    let near = |frame: usize| {
        let at = marks.partition_point(|mark| mark.0 < frame).min(marks.len().checked_sub(1)?);
        Some(Vec3::Y * if clip.looping { usual } else { marks[at].1 })
    };

    let Some(floor) = (0..world.len()).map(near).collect::<Option<Vec<_>>>() else { return };

    let floor = smooth(&floor, 0.4 * clip.rate, false);
    for (pose, height) in clip.frames_mut().zip(floor) {
        let hips = skeleton.place(pose, rig.hips);
        skeleton.put(pose, rig.hips, Transform::new(hips.translation - height, hips.rotation));
    }
}

impl Clip {
    /// From poses in the world, `rate` to the second, on ground at height 0. If the skeleton has a rig, the body's
    /// path is taken out of them, and the feet's contacts are found.
    ///
    /// # Errors
    /// If there are no poses, the rate is not from 1 to 1,000, or a pose is not finite or is another skeleton's.
    pub fn new(
        name: impl Into<String>,
        skeleton: &Skeleton,
        rate: f32,
        poses: &[Pose],
    ) -> Result<Self, String> {
        let mut clip = Self::in_place(name, rate, poses);
        clip.check(skeleton)?;
        if let Ok(rig) = skeleton.rig() {
            clip.looping = crate::foot_contacts::closes(&clip, skeleton, rig);
            crate::foot_contacts::extract_root(&mut clip, skeleton, rig);
            crate::foot_contacts::find_contacts(&mut clip, skeleton, rig);
        }

        Ok(clip)
    }
}
