//! Movement that was baked from an animation, and bending it to end at a target.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::data::Loader;
use sinew_core::{Table, Vec3, math};

use crate::MoverDef;

/// The factor by which rounding may seem to take a path past its speed limit.
const ROUNDING: f32 = 1.0001;

sinew_core::define_id!(
    /// Names a [`RootMotion`].
    RootMotionId, "$id:root motion", "root_motions"
);

/// The path of a pawn's feet, as `[root_motions.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RootMotion {
    /// The keys of the path. Each is [seconds, right, up, forward], from where the pawn starts. Time starts at 0 and rises.
    pub keys: Vec<[f32; 4]>,
    /// The seconds between which the path is bent toward a target; all of it by default.
    pub warp: Option<[f32; 2]>,
}

impl RootMotion {
    /// Reads and checks `[root_motions]`.
    #[doc(hidden)]
    pub fn read_all(loader: &mut Loader<'_>) -> Table<RootMotionId, Self> {
        let motions = loader.read_all::<RootMotionId, Self>();
        loader.check_all(&motions, |loader, _, motion, node| {
            let starts = motion.keys.len() >= 2 && motion.keys[0][0] == 0.0;
            loader.require(
                starts,
                node.at("keys"),
                "a root motion needs two keys or more, the first at time 0",
            );

            for (pair, node) in motion.keys.windows(2).zip(node.at("keys").items().iter().skip(1)) {
                let time = pair[1][0] - pair[0][0];
                let distance = offset(pair[1]).distance(offset(pair[0]));
                loader.require(time > 0.0, node, "this key is not later than the one before");
                loader.require(
                    time <= 0.0 || distance <= time * MoverDef::MAX_SPEED * ROUNDING,
                    node,
                    "this is faster than 200 m/s",
                );
            }

            let within = |[from, to]: [f32; 2]| 0.0 <= from && from < to && to <= motion.seconds();
            loader.require(
                motion.warp.is_none_or(within),
                node.at("warp"),
                "`warp` must be two rising times within the keys'",
            );
        });

        motions
    }

    /// How long the motion lasts.
    pub fn seconds(&self) -> f32 {
        self.keys.last().map_or(0.0, |key| key[0])
    }

    /// Whether the motion leaves the ground.
    pub fn rises(&self) -> bool {
        self.keys.iter().any(|key| key[2] != self.keys[0][2])
    }

    /// Where the motion is at a time, as (right, up, forward).
    pub fn at(&self, seconds: f32) -> Vec3 {
        let after = self.keys.partition_point(|key| key[0] <= seconds);
        match (after.checked_sub(1).map(|at| self.keys[at]), self.keys.get(after)) {
            (Some(a), Some(&b)) => offset(a).lerp(offset(b), (seconds - a[0]) / (b[0] - a[0])),
            (Some(key), None) | (None, Some(&key)) => offset(key),
            (None, None) => Vec3::ZERO,
        }
    }

    /// The length of the motion's path between two times.
    fn length(&self, from: f32, to: f32) -> f32 {
        let inner = self.keys.iter().map(|key| key[0]).filter(|time| from < *time && *time < to);
        let step = |(length, last): (f32, Vec3), time| {
            (length + self.at(time).distance(last), self.at(time))
        };
        inner.chain([to]).fold((0.0, self.at(from)), step).0
    }

    /// The move between two times. `goal` is from the pawn to where it should end. The miss is made up
    /// within the warp window, in step with the path, so that planted feet stay planted.
    pub fn advance(&self, from: f32, to: f32, goal: Option<Vec3>) -> Vec3 {
        let unwarped = self.at(to) - self.at(from);

        let [open, close] = self.warp.unwrap_or([0.0, self.seconds()]);
        let start = math::at_least(from, open);
        let end = math::at_most(to, close);
        let Some(goal) = goal.filter(|_| start < end) else { return unwarped };

        let share = match self.length(start, close) {
            left if left > 1e-4 => self.length(start, end) / left,
            _ => (end - start) / (close - start),
        };

        unwarped + (goal - (self.at(self.seconds()) - self.at(from))) * share
    }
}

fn offset([_, right, up, forward]: [f32; 4]) -> Vec3 {
    Vec3::new(right, up, forward)
}
