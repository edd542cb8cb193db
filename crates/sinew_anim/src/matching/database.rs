//! Clips, ready to be searched.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use super::tags::{self, AUTOMATIC_TAGS, CLOSED, PASSING};
use crate::{Clip, Filter, Index, Physique, Retarget, Rig, Schema, Skeleton};

/// A skeleton, its clips, and the features of their poses.
///
/// A pose has its clip's tags. It also has `stand`, `crouch` or `prone` by how tall the body is about to be, unless its
/// clip says which, and `air` around a leap or a hop.
#[derive(Debug)]
pub struct Database {
    pub(super) skeleton: Skeleton,
    pub(super) clips: Vec<Clip>,
    pub(super) schema: Schema,
    rig: Rig,
    tags: Vec<String>,
    /// Each clip's first row, and then the number of rows.
    starts: Vec<usize>,
    /// The features, which are worked out when they are first needed. On a server that is never.
    features: OnceLock<Features>,
}

#[derive(Debug)]
pub(super) struct Features {
    pub index: Index,
    pub scales: Vec<f32>,
    /// Each different set of tags that a pose has, with the speed that nearly all such poses are under.
    pub top_speeds: Vec<(u64, f32)>,
}

impl Database {
    /// The most frames in all the clips.
    pub const MAX_FRAMES: usize = 4_000_000;

    /// A database of clips of one skeleton.
    ///
    /// # Errors
    /// If the skeleton has no rig, the schema is wrong, a clip is another skeleton's, none is to be matched, or
    /// there are too many frames, or over 54 tags.
    pub fn new(skeleton: Skeleton, clips: Vec<Clip>, schema: Schema) -> Result<Self, String> {
        let rig = skeleton.rig().map_err(|why| format!("the skeleton has no rig: {why}"))?.clone();
        schema.check()?;
        clips.iter().try_for_each(|clip| clip.check(&skeleton))?;

        let given: BTreeSet<_> =
            clips.iter().flat_map(|clip| &clip.tags).map(|tag| tag.to_lowercase()).collect();
        let tags: Vec<_> = AUTOMATIC_TAGS
            .map(String::from)
            .into_iter()
            .chain(given.into_iter().filter(|tag| !AUTOMATIC_TAGS.contains(&&**tag)))
            .collect();

        let mut starts = vec![0];
        for clip in clips.iter() {
            starts.push(starts[starts.len() - 1] + if clip.matched { clip.frames() } else { 0 })
        }

        let frames: usize = clips.iter().map(Clip::frames).sum();
        if starts[clips.len()] == 0 {
            return Err("there is no clip to match".into());
        }
        if frames > Self::MAX_FRAMES {
            return Err(format!("there are {frames} frames, and at most {}", Self::MAX_FRAMES));
        }
        if tags.len() > 64 {
            return Err(format!(
                "there are {} tags, and at most 54",
                tags.len() - AUTOMATIC_TAGS.len()
            ));
        }

        Ok(Self { skeleton, clips, schema, rig, tags, starts, features: OnceLock::new() })
    }

    /// The same clips on another skeleton.
    ///
    /// # Errors
    /// As [`Retarget::new`].
    pub fn retargeted(&self, skeleton: &Skeleton, build: Physique) -> Result<Self, String> {
        let retarget = Retarget::new(&self.skeleton, skeleton, build)?;
        Self::new(
            skeleton.clone(),
            self.clips.iter().map(|clip| retarget.clip(clip)).collect(),
            self.schema.clone(),
        )
    }

    /// The database's skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    pub(crate) fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The database's clips.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The clip with this name, in any letter case.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name.eq_ignore_ascii_case(name))
    }

    /// The database's schema.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// How many poses can be matched.
    pub fn poses(&self) -> usize {
        self.starts[self.clips.len()]
    }

    /// The weighted features of those poses, clip after clip. The first call works them out.
    pub fn index(&self) -> &Index {
        &self.features().index
    }

    /// A filter for poses with all of some tags, and none of others. A tag that no pose has cannot be had.
    pub fn filter<'a>(
        &self,
        with: impl IntoIterator<Item = &'a str>,
        without: impl IntoIterator<Item = &'a str>,
    ) -> Filter {
        let with = with.into_iter().fold(0, |bits, tag| bits | self.bit(tag).unwrap_or(CLOSED));
        Filter::new(
            with,
            without
                .into_iter()
                .filter_map(|tag| self.bit(tag))
                .fold(CLOSED, |bits, bit| bits | bit),
        )
    }

    pub(crate) fn has_tag(&self, tag: &str) -> bool {
        self.bit(tag).is_some()
    }

    fn bit(&self, tag: &str) -> Option<u64> {
        self.tags.iter().position(|known| known.eq_ignore_ascii_case(tag)).map(|at| 1 << at)
    }

    pub(crate) fn rows(&self, clip: usize) -> Range<usize> {
        self.starts[clip]..self.starts[clip + 1]
    }

    /// A row's clip and time.
    pub(super) fn locate(&self, row: usize) -> (usize, f32) {
        let clip = self.starts.partition_point(|start| *start <= row) - 1;
        (clip, (row - self.starts[clip]) as f32 / self.clips[clip].rate)
    }

    pub(super) fn features(&self) -> &Features {
        self.features.get_or_init(|| {
            let mut rows = Vec::new();
            let mut tags = Vec::new();
            let width = self.schema.width();
            let mut speeds = std::collections::BTreeMap::<u64, Vec<f32>>::new();

            for clip in self.clips.iter().filter(|clip| clip.matched) {
                self.schema.describe(
                    clip,
                    &self.skeleton,
                    [self.rig.legs[0].end, self.rig.legs[1].end, self.rig.hips],
                    &mut rows,
                );

                let given = clip
                    .tags
                    .iter()
                    .filter_map(|tag| self.bit(tag))
                    .fold(0, |bits, bit| bits | bit);

                tags.extend(tags::of_poses(clip, &self.skeleton, &self.rig, given));
            }

            for (row, tags) in rows.chunks(width).zip(&tags) {
                speeds.entry(tags & !PASSING).or_default().push(row[12].hypot(row[14]));
            }

            let scales = self.schema.scales(&rows);
            for (value, scale) in rows.iter_mut().zip(scales.iter().cycle()) {
                *value = (*value * scale).clamp(-1e8, 1e8);
            }

            let top_speeds = speeds
                .into_iter()
                .map(|(tags, speeds)| (tags, crate::foot_contacts::quantile(speeds, 0.99)))
                .collect();

            Features {
                index: Index::new(width, &rows, &tags)
                    .expect("the clips and the schema were checked"),
                scales,
                top_speeds,
            }
        })
    }
}
