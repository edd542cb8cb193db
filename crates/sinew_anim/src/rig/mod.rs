//! Which joints are the legs, the arms and the spine.

mod names;
mod neutral;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::{Vec3, did_you_mean};

pub(crate) use self::names::Name;
use crate::{Pose, Skeleton, Transform};

/// The body's own left or right. It indexes a pair of limbs as `side as usize`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are what their names say")]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// Left, and then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The other side.
    pub fn opposite(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }

    /// −1 or 1, along X.
    pub(crate) fn sign(self) -> f32 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }
}

/// The names of joints that would not be found by convention. The rest of each limb follows from the tree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RigNames {
    /// The left ankle and the right.
    pub feet: Option<[String; 2]>,
    /// The left wrist and the right, or the front feet.
    pub hands: Option<[String; 2]>,
    /// The head.
    pub head: Option<String>,
}

/// A leg or an arm. Twist joints may lie between its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limb {
    /// The hip or the shoulder.
    pub upper: usize,
    /// The knee or the elbow.
    pub lower: usize,
    /// The ankle or the wrist.
    pub end: usize,
    /// The ball of a foot.
    pub tip: Option<usize>,
    /// The distance from `upper` to `end`, when the limb is straight.
    pub length: f32,
    /// What `lower` bends about, in its own space.
    pub(crate) hinge: Vec3,
}

impl Limb {
    /// The joint that stays put while the foot is on the ground.
    pub fn sole(&self) -> usize {
        self.tip.unwrap_or(self.end)
    }
}

/// The chains of a body. Pairs are left and then right.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rig {
    /// The joint where the legs meet.
    pub hips: usize,
    /// The joints from above the hips to where the arms meet.
    pub spine: Vec<usize>,
    /// The joints from above the spine to the head.
    pub neck: Vec<usize>,
    /// The legs, or the hind legs.
    pub legs: [Limb; 2],
    /// The arms, or the front legs.
    pub arms: Option<[Limb; 2]>,
    /// Whether the body stands on its arms too.
    pub four_legged: bool,
    /// The pose that all rigs have in common: upright with limbs straight down, or on four legs as it stands.
    pub(crate) neutral: Pose,
    /// That pose in the body's space.
    pub(crate) upright: Vec<Transform>,
    /// Each joint's opposite on the other side, or the joint itself.
    pub(crate) pairs: Vec<usize>,
}

/// Finds a rig's joints by their names and their places in the tree.
struct RigFinder<'a> {
    skeleton: &'a Skeleton,
    names: Vec<Name>,
    rest: Vec<Transform>,
}

impl RigFinder<'_> {
    fn named(&self, name: &str) -> Result<usize, String> {
        self.skeleton.find(name).ok_or_else(|| {
            let help =
                did_you_mean(name, self.skeleton.joints().iter().map(|joint| joint.name.as_str()));
            format!(
                "it has no joint `{name}`{}",
                help.map_or(String::new(), |help| format!("; {help}"))
            )
        })
    }

    fn first(&self, side: Option<Side>, words: &[&str]) -> Option<usize> {
        self.names.iter().position(|name| name.side == side && !name.helper && name.has(words))
    }

    fn pair(
        &self,
        given: &Option<[String; 2]>,
        words: &[&str],
    ) -> Result<Option<[usize; 2]>, String> {
        if let Some([left, right]) = given {
            return Ok(Some([self.named(left)?, self.named(right)?]));
        }
        let [left, right] = Side::BOTH.map(|side| self.first(Some(side), words));
        Ok(left.zip(right).map(Into::into))
    }

    /// The nearest joint that two others are both under.
    fn meeting(&self, [a, b]: [usize; 2]) -> Option<usize> {
        self.skeleton
            .ancestry(a)
            .find(|above| self.skeleton.ancestry(b).any(|other| other == *above))
    }

    /// The joints from under `top` down to `bottom`.
    fn path(&self, top: usize, bottom: usize) -> Vec<usize> {
        let mut path: Vec<_> =
            self.skeleton.ancestry(bottom).take_while(|joint| *joint != top).collect();
        path.reverse();
        path
    }

    fn span(&self, a: usize, b: usize) -> f32 {
        self.rest[a].translation.distance(self.rest[b].translation)
    }

    fn limb(&self, top: usize, end: usize, is_leg: bool) -> Result<Limb, String> {
        let path = self.path(top, end);
        let girdle = ["hip", "pelvis", "buttock", "collar", "clavicle", "scapula", "shoulder"];
        let is_girdle = |at: &usize| {
            let next = self.span(path[*at], path[at + 1]);
            self.names[path[*at]].has(&girdle) || next < 0.02 * self.span(path[*at], end)
        };

        let start = (0..path.len().saturating_sub(3)).take_while(is_girdle).count();

        let short =
            || format!("`{}` is not at the end of two bones", self.skeleton.joints()[end].name);
        let [upper, ref middle @ .., _] = path[start..] else { return Err(short()) };
        let uneven = |joint: &&usize| (self.span(upper, **joint) - self.span(**joint, end)).abs();
        let lower =
            *middle.iter().min_by(|a, b| uneven(a).total_cmp(&uneven(b))).ok_or_else(short)?;

        let under = (end + 1..self.names.len())
            .filter(|joint| self.skeleton.ancestry(*joint).any(|above| above == end));
        let mut under = under.filter(|joint| is_leg && self.span(end, *joint) > 0.0);
        let tip = under
            .clone()
            .find(|joint| self.names[*joint].has(&["toe", "ball"]))
            .or_else(|| under.next());

        let length = self.span(upper, lower) + self.span(lower, end);
        (length > 1e-4)
            .then_some(Limb { upper, lower, end, tip, length, hinge: Vec3::X })
            .ok_or_else(short)
    }

    fn limbs(&self, ends: [usize; 2], is_leg: bool) -> Result<(usize, [Limb; 2]), String> {
        let top = self.meeting(ends).ok_or("its left and right limbs have no joint in common")?;
        Ok((top, [self.limb(top, ends[0], is_leg)?, self.limb(top, ends[1], is_leg)?]))
    }

    /// The opposite of each joint: by its name, and in a limb by its place.
    fn pairs(&self, rig: &Rig) -> Vec<usize> {
        let mut pairs: Vec<_> = (0..self.names.len()).collect();
        let mut join = |a: usize, b: usize| {
            if pairs[a] == a && pairs[b] == b {
                pairs[a] = b;
                pairs[b] = a;
            }
        };

        for [left, right] in [rig.legs].into_iter().chain(rig.arms) {
            let ends = [&left, &right].map(|limb| self.skeleton.ancestry(limb.sole()));
            for (a, b) in ends[0].clone().zip(ends[1].clone()).take_while(|(a, b)| a != b) {
                join(a, b);
            }
        }

        for (left, name) in
            self.names.iter().enumerate().filter(|(_, name)| name.side == Some(Side::Left))
        {
            let is_like = |other: &Name| other.side == Some(Side::Right) && other.part == name.part;
            if let Some(right) = self.names.iter().position(is_like) {
                join(left, right);
            }
        }

        pairs
    }
}

impl Rig {
    pub(crate) fn find(skeleton: &Skeleton, given: &RigNames) -> Result<Self, String> {
        let names = skeleton.joints().iter().map(|joint| Name::read(&joint.name)).collect();
        let finder = RigFinder { skeleton, names, rest: skeleton.all_places(skeleton.rest()) };

        let feet = finder.pair(&given.feet, &["foot", "ankle"])?;
        let (hips, legs) = finder.limbs(
            feet.ok_or("no joints are named as left and right feet; name them in `joints`")?,
            true,
        )?;

        let hands = finder.pair(&given.hands, &["hand", "wrist"])?;
        let arms = hands.map(|hands| finder.limbs(hands, false)).transpose()?;
        let head = given
            .head
            .as_deref()
            .map(|head| finder.named(head))
            .transpose()?
            .or(finder.first(None, &["head"]));

        // Some rigs hang the legs and the spine side by side from one joint.
        let chest = arms.map(|arms| arms.0).or(head.and_then(|head| skeleton.parent(head)));
        let hips = chest.and_then(|chest| finder.meeting([hips, chest])).unwrap_or(hips);
        let chest = chest
            .and_then(|chest| finder.meeting([chest, head.unwrap_or(chest)]))
            .filter(|chest| *chest >= hips);

        let mut rig = Self {
            spine: chest.map_or(Vec::new(), |chest| finder.path(hips, chest)),
            neck: chest.zip(head).map_or(Vec::new(), |(chest, head)| finder.path(chest, head)),
            arms: arms.map(|arms| arms.1),
            four_legged: false,
            neutral: skeleton.rest().clone(),
            upright: Vec::new(),
            pairs: Vec::new(),
            hips,
            legs,
        };

        rig.pairs = finder.pairs(&rig);
        neutral::straighten(skeleton, &mut rig);
        Ok(rig)
    }

    /// The mean length of the body's legs.
    pub fn leg(&self) -> f32 {
        (self.legs[0].length + self.legs[1].length) / 2.0
    }

    /// Each limb that the body stands on, with the side of a biped's foot that keeps time with it.
    pub(crate) fn feet(&self) -> impl Iterator<Item = (&Limb, Side)> + Clone {
        let front =
            self.arms.iter().filter(|_| self.four_legged).flatten().zip([Side::Right, Side::Left]);
        self.legs.iter().zip(Side::BOTH).chain(front)
    }

    /// The point halfway between the tops of the legs.
    pub(crate) fn seat(&self, places: &[Transform]) -> Vec3 {
        places[self.legs[0].upper].translation.midpoint(places[self.legs[1].upper].translation)
    }
}

/// From the left limb's top to the right one's.
pub(crate) fn across(limbs: &[Limb; 2], places: &[Transform]) -> Vec3 {
    places[limbs[1].upper].translation - places[limbs[0].upper].translation
}
