//! Playing one skeleton's motion on another.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::{Quat, Vec3};

use crate::ik::{self, two_bone};
use crate::rig::Name;
use crate::transform::part;
use crate::{Clip, Limb, Pose, Rig, Skeleton, Transform};

/// The build of the body that a humanoid's motion is put on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Physique {
    /// A body that takes the source's posture, whatever its own rest pose.
    #[default]
    Humanoid,
    /// A horse or the like. Each front foot keeps time with the opposite hind one. Its scale is held from 0.5 to 2.
    Quadruped,
    /// As a quadruped, at any scale.
    Wildlife,
    /// A body that keeps its own posture, and whose knees bend their own way.
    Alien,
}

impl Physique {
    /// A humanoid, or wildlife if the skeleton stands on four legs.
    pub fn of(skeleton: &Skeleton) -> Self {
        if skeleton.rig().is_ok_and(|rig| rig.four_legged) {
            Self::Wildlife
        } else {
            Self::Humanoid
        }
    }
}

/// Carries poses from one skeleton to another, chain by chain. The feet then go where the source's were, to scale, so
/// they do not slide however the legs are proportioned.
///
/// ```
/// use sinew_anim::{Physique, Database, Joint, Retarget, RigNames, Skeleton};
///
/// let database = Database::built_in();
/// let mut joints = database.skeleton().joints().to_vec();
/// for joint in &mut joints {
///     joint.rest.translation *= 0.5;
/// }
/// let child = Skeleton::new(joints, &RigNames::default())?;
///
/// let walk = database.clip("stand 1.5 m/s at 0").unwrap();
/// let small = Retarget::new(database.skeleton(), &child, Physique::Humanoid)?.clip(walk);
/// assert!((small.speed() - 0.75).abs() < 1e-3);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug)]
pub struct Retarget<'a> {
    from: (&'a Skeleton, &'a Rig),
    to: (&'a Skeleton, &'a Rig),
    /// For each of the target's joints, the source's that it turns with, and how much.
    leaders: Vec<Option<(usize, f32)>>,
    /// The target when the source is neutral, and that in the body's space.
    base: (Pose, Vec<Transform>),
    scale: f32,
}

impl<'a> Retarget<'a> {
    /// Matches the chains of two skeletons, and other joints by their names.
    ///
    /// # Errors
    /// If either has no rig, or the target has the wrong number of legs for its build.
    pub fn new(from: &'a Skeleton, to: &'a Skeleton, build: Physique) -> Result<Self, String> {
        let source = from.rig().map_err(|why| format!("the source has no rig: {why}"))?;
        let target = to.rig().map_err(|why| format!("the target has no rig: {why}"))?;
        let on_four = matches!(build, Physique::Quadruped | Physique::Wildlife);

        if on_four != target.four_legged && build != Physique::Alien {
            let legs = if target.four_legged { "four" } else { "two" };
            return Err(format!(
                "the target stands on {legs} legs, which does not suit the build {build:?}"
            ));
        }

        let alike = source.four_legged == target.four_legged;
        let mut leaders = vec![None; to.len()];
        let mut follow = |ours: &[usize], theirs: &[usize], weight: f32| {
            for (at, joint) in ours.iter().enumerate().filter(|_| !theirs.is_empty()) {
                leaders[*joint] =
                    Some((theirs[((at + 1) * theirs.len()).div_ceil(ours.len()) - 1], weight));
            }
        };

        // A back that is level must not rear and swing as far as an upright one leans.
        let trunk = if alike { 1.0 } else { 0.25 };
        follow(&[target.hips], &[source.hips], trunk);
        follow(&target.spine, &source.spine, trunk);
        follow(&target.neck, &source.neck, trunk);

        let joints = |limb: &Limb| [limb.upper, limb.lower, limb.end];
        let pairs = [(Some(target.legs), Some(source.legs)), (target.arms, source.arms)]
            .into_iter()
            .filter(|_| alike);

        for (ours, theirs) in
            pairs.filter_map(|(ours, theirs)| Some(ours?.into_iter().zip(theirs?))).flatten()
        {
            // Legs that bend another way are left to their feet.
            if build != Physique::Alien || ours.tip.is_none() {
                follow(&joints(&ours), &joints(&theirs), 1.0);
            }
            follow(ours.tip.as_slice(), theirs.tip.as_slice(), 1.0);

            let girdle = |skeleton: &Skeleton, rig: &Rig, limb: &Limb| {
                skeleton
                    .parent(limb.upper)
                    .filter(|joint| rig.pairs[*joint] != *joint && limb.tip.is_none())
            };

            follow(
                girdle(to, target, &ours).as_slice(),
                girdle(from, source, &theirs).as_slice(),
                1.0,
            );
        }

        let names: Vec<_> = from.joints().iter().map(|joint| Name::read(&joint.name)).collect();
        let is_extremity = |joint: usize| {
            let ends = target
                .arms
                .iter()
                .flatten()
                .map(|limb| limb.end)
                .chain(target.neck.last().copied());

            alike && to.ancestry(joint).skip(1).any(|above| ends.clone().any(|end| end == above))
        };

        for (joint, leader) in
            leaders.iter_mut().enumerate().filter(|(joint, _)| is_extremity(*joint))
        {
            let name = Name::read(&to.joints()[joint].name);
            *leader = names.iter().position(|other| *other == name).map(|source| (source, 1.0));
        }

        let base = if build == Physique::Alien { to.rest() } else { &target.neutral };
        let (least, most) = if build == Physique::Quadruped { (0.5, 2.0) } else { (0.0, f32::MAX) };
        let height = |rig: &Rig, places: &[Transform]| {
            places[rig.legs[0].upper].translation.distance(places[rig.legs[0].end].translation)
        };
        let base = (base.clone(), to.all_places(base));

        // A leg that stands bent has less stride in it than its length says.
        let legs = if build == Physique::Humanoid {
            target.leg() / source.leg()
        } else {
            height(target, &base.1) / height(source, &source.upright)
        };

        Ok(Self {
            from: (from, source),
            to: (to, target),
            leaders,
            base,
            scale: legs.clamp(least, most),
        })
    }

    /// What distances are multiplied by: the ratio of the legs, within any limit of the build.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The target's pose for one of the source's.
    pub fn pose(&self, pose: &[Transform]) -> Pose {
        let (from, source) = self.from;
        let (to, target) = self.to;
        let (base, standing) = &self.base;
        let places = from.all_places(pose);

        let mut result = base.clone();
        let turned =
            |joint: usize| places[joint].rotation * source.upright[joint].rotation.conjugate();
        let mut rotations = Vec::with_capacity(result.len());

        for (joint, (local, leader)) in result.iter_mut().zip(&self.leaders).enumerate() {
            let above: Quat = to.parent(joint).map_or(Quat::IDENTITY, |parent| rotations[parent]);
            if let Some((leader, weight)) = *leader {
                local.rotation =
                    (above.conjugate() * part(turned(leader), weight) * standing[joint].rotation)
                        .normalize();
            }
            rotations.push(above * local.rotation);
        }

        let now = to.all_places(&result);
        let mut shift = target.seat(standing)
            + (source.seat(&places) - source.seat(&source.upright)) * self.scale
            - target.seat(&now);

        let alike = source.four_legged == target.four_legged;
        let leading = source.feet().map(|foot| foot.0).cycle();
        let goals = target.feet().zip(leading).map(|((limb, side), like)| {
            let leader = if alike { like } else { &source.legs[side as usize] };
            // Two bipeds go by their ankles, unless both have balls to their feet.
            let by_sole = !alike || limb.tip.and(leader.tip).is_some();
            let [target_point, point] =
                [limb, leader].map(|limb| if by_sole { limb.sole() } else { limb.end });
            let moved =
                (places[point].translation - source.upright[point].translation) * self.scale;
            let stretch = places[leader.upper].translation.distance(places[leader.end].translation)
                / leader.length;
            let turn = part(turned(leader.end), if alike { 1.0 } else { 0.6 });
            let foot = standing[limb.end].translation - standing[target_point].translation;

            (
                limb,
                limb.length * stretch.max(ik::SOFT),
                Transform::new(
                    standing[target_point].translation + moved + turn * foot,
                    turn * standing[limb.end].rotation,
                ),
            )
        });

        let goals: Vec<_> = goals.collect();

        let short = goals.iter().map(|(limb, reach, goal)| {
            ik::shortfall(now[limb.upper].translation + shift, goal.translation, *reach)
        });
        shift -= Vec3::Y * short.fold(0.0, f32::max).min(0.15 * target.leg());

        to.put(
            &mut result,
            target.hips,
            Transform::new(now[target.hips].translation + shift, now[target.hips].rotation),
        );

        for (limb, _, goal) in goals {
            two_bone(to, &mut result, limb, goal, None);
        }
        result
    }

    /// The target's clip for one of the source's, with its path scaled.
    ///
    /// # Panics
    /// If the clip is not of the source.
    pub fn clip(&self, clip: &Clip) -> Clip {
        assert_eq!(clip.width(), self.from.0.len(), "`{}` is of another skeleton", clip.name);

        let joints = (0..clip.frames()).flat_map(|frame| self.pose(clip.frame(frame)).0).collect();
        let mut retargeted = Clip { joints, ..clip.clone() };
        for root in retargeted.roots.iter_mut() {
            root.at *= self.scale;
        }
        retargeted
    }
}
