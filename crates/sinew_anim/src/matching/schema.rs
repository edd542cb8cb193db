//! What a pose is matched by.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::Vec3;

use crate::{Clip, Root, Skeleton, foot_contacts};

/// The numbers that describe a pose itself: the feet's places and velocities, and the hips' velocity.
pub(super) const POSE: usize = 15;

/// How much each group of features counts. Each is first scaled to vary as much as the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Weights {
    /// The weight of the ankles' places; 0.75 by default.
    pub feet: f32,
    /// The weight of the ankles' velocities; 1 by default.
    pub feet_velocity: f32,
    /// The weight of the hips' velocity; 1 by default.
    pub hips_velocity: f32,
    /// The weight of where the body has been; 0.7 by default.
    pub past: f32,
    /// The weight of how the body faced; 0.3 by default.
    pub past_facing: f32,
    /// The weight of where the body is going; 2 by default.
    pub future: f32,
    /// The weight of how the body will face; 0.8 by default.
    pub future_facing: f32,
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            feet: 0.75,
            feet_velocity: 1.0,
            hips_velocity: 1.0,
            past: 0.7,
            past_facing: 0.3,
            future: 2.0,
            future_facing: 0.8,
        }
    }
}

impl Weights {
    /// The name of each group, as [`Matcher::costs`](crate::Matcher::costs) orders them.
    pub const NAMES: [&str; 7] = [
        "feet",
        "feet_velocity",
        "hips_velocity",
        "past",
        "future",
        "past_facing",
        "future_facing",
    ];

    fn all(self) -> [f32; 7] {
        [
            self.feet,
            self.feet_velocity,
            self.hips_velocity,
            self.past,
            self.future,
            self.past_facing,
            self.future_facing,
        ]
    }
}

/// The features of a database.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Schema {
    /// The seconds at which the body's path is looked at: from 9 to 28, rising from −0.5 to 1.
    pub trajectory: Vec<f32>,
    /// How much each group counts.
    pub weights: Weights,
}

impl Default for Schema {
    fn default() -> Self {
        Self {
            trajectory: vec![-0.5, -0.33, -0.17, 0.15, 0.3, 0.45, 0.6, 0.8, 1.0],
            weights: Weights::default(),
        }
    }
}

impl Schema {
    pub(crate) fn check(&self) -> Result<(), String> {
        let times = &self.trajectory;
        if !(9..=28).contains(&times.len())
            || !times.is_sorted_by(|a, b| a < b)
            || times[0] != -0.5
            || times[times.len() - 1] != 1.0
        {
            return Err("`trajectory` must be from 9 to 28 times that rise from -0.5 to 1".into());
        }

        let sound = self.weights.all().iter().all(|weight| (0.0..=100.0).contains(weight));
        if sound { Ok(()) } else { Err("a weight must be from 0 to 100".into()) }
    }

    /// How many numbers a pose has.
    pub fn width(&self) -> usize {
        POSE + 4 * self.trajectory.len()
    }

    /// The columns of each group.
    pub(super) fn groups(&self) -> [Range<usize>; 7] {
        let past = 2 * self.trajectory.partition_point(|time| *time < 0.0);
        let all = 2 * self.trajectory.len();
        let ends = [0, 6, 12, POSE, POSE + past, POSE + all, POSE + all + past, POSE + 2 * all];
        std::array::from_fn(|group| ends[group]..ends[group + 1])
    }

    /// Writes one sample of the path into a row.
    pub(super) fn write_sample(&self, row: &mut [f32], sample: usize, step: Root) {
        let at = POSE + 2 * sample;
        let (sin, cos) = step.yaw.to_radians().sin_cos();
        row[at] = step.at.x;
        row[at + 1] = step.at.z;
        row[at + 2 * self.trajectory.len()] = -sin;
        row[at + 2 * self.trajectory.len() + 1] = -cos;
    }

    /// Adds a row for each frame of a clip, in metres and seconds.
    pub(super) fn describe(
        &self,
        clip: &Clip,
        skeleton: &Skeleton,
        [left, right, hips]: [usize; 3],
        rows: &mut Vec<f32>,
    ) {
        let world = foot_contacts::in_world(clip, skeleton);
        let velocities =
            [left, right, hips].map(|joint| foot_contacts::velocities(clip, &world, joint));
        for (frame, root) in clip.roots.iter().enumerate() {
            let start = rows.len();
            let home = root.transform().inverse();
            let places = [left, right].map(|joint| home.point(world[frame][joint].translation));
            let moving = velocities.iter().map(|of_joint| home.rotation * of_joint[frame]);
            rows.extend(
                places.into_iter().chain(moving).flat_map(|vector: Vec3| vector.to_array()),
            );
            rows.resize(start + self.width(), 0.0);

            for (sample, time) in self.trajectory.iter().enumerate() {
                self.write_sample(
                    &mut rows[start..],
                    sample,
                    root.to(clip.root(frame as f32 / clip.rate + time)),
                );
            }
        }
    }

    /// What each column is multiplied by. A group that hardly varies is not blown up to vary as the others do.
    pub(super) fn scales(&self, rows: &[f32]) -> Vec<f32> {
        let rows = rows.chunks(self.width());
        let count = rows.len().max(1) as f64;
        let mut scales = vec![0.0; self.width()];
        let variance = |column: usize| {
            let values = rows.clone().map(|row| f64::from(row[column]));
            let mean = values.clone().sum::<f64>() / count;
            values.map(|value| (value - mean) * (value - mean)).sum::<f64>() / count
        };

        for (columns, weight) in self.groups().into_iter().zip(self.weights.all()) {
            let spread = columns.clone().map(variance).sum::<f64>().sqrt();
            scales[columns].fill(weight / (spread as f32).max(0.1));
        }
        scales
    }
}
