//! Thresholds for a catalog.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Catalog, CatalogEntry};

sinew_core::define_id!(
    /// Names a [`CatalogProfile`].
    CatalogProfileId, "$id:catalog profile", "catalog_profiles"
);

/// What a catalog must have, as `[catalog_profiles.NAME]` defines it. Each number is a minimum, and 0 by default.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CatalogProfile {
    /// The least number of clips in all.
    pub clips: usize,
    /// Each of these cells has a database for each of `modes`.
    pub cells: Vec<String>,
    /// The traversal modes.
    pub modes: Vec<String>,
    /// The least number of databases in all.
    pub databases: usize,
    /// The least number of clips in each database.
    pub clips_per_database: usize,
    /// The least pose coverage of each clip.
    pub pose_coverage: f32,
    /// The least quality of each clip.
    pub quality: f32,
    /// The least number of trajectory samples of each clip.
    pub trajectory_samples: u32,
    /// The least mean pose coverage of each database.
    pub mean_pose_coverage: f32,
    /// The least mean quality of each database.
    pub mean_quality: f32,
}

impl CatalogProfile {
    /// Every way in which a catalog falls short: of the whole first, then of each database, then of each clip.
    pub fn judge(&self, catalog: &Catalog) -> Vec<String> {
        let mut faults = Vec::new();
        let mut databases = BTreeMap::<_, Vec<&CatalogEntry>>::new();
        for clip in catalog.clips.iter() {
            databases.entry(clip.database.to_lowercase()).or_default().push(clip);
        }

        let too_few = |whose: &str, what: &str, count: usize, least: usize| {
            (count < least).then(|| format!("{whose} has {count} {what}, and {least} are required"))
        };
        let too_low = |whose: &dyn Fn() -> String, what: &str, value: f32, least: f32| match value {
            _ if !(0.0..=1.0).contains(&value) => {
                Some(format!("{} has a {what} of {value}, which is not from 0 to 1", whose()))
            }
            _ => (value < least)
                .then(|| format!("{} has a {what} of {value}, and {least} is required", whose())),
        };

        faults.extend(too_few("the catalog", "clips", catalog.clips.len(), self.clips));
        faults.extend(too_few("the catalog", "databases", databases.len(), self.databases));

        let place = |cell: &str, mode: &str| (cell.to_lowercase(), mode.to_lowercase());
        let covered: BTreeSet<_> =
            catalog.clips.iter().map(|clip| place(&clip.cell, &clip.mode)).collect();

        for (cell, mode) in
            self.cells.iter().flat_map(|cell| self.modes.iter().map(move |mode| (cell, mode)))
        {
            faults.extend(
                (!covered.contains(&place(cell, mode)))
                    .then(|| format!("no database is for `{mode}` in `{cell}`")),
            );
        }

        for clips in databases.values() {
            let whose = || format!("the database `{}`", clips[0].database);
            let mean = |figure: fn(&CatalogEntry) -> f32| {
                (clips.iter().map(|clip| f64::from(figure(clip))).sum::<f64>() / clips.len() as f64)
                    as f32
            };

            faults.extend(too_few(&whose(), "clips", clips.len(), self.clips_per_database));
            faults.extend(too_low(
                &whose,
                "mean pose coverage",
                mean(|clip| clip.pose_coverage),
                self.mean_pose_coverage,
            ));

            faults.extend(too_low(
                &whose,
                "mean quality",
                mean(|clip| clip.quality),
                self.mean_quality,
            ));

            let mixed = clips
                .iter()
                .any(|clip| place(&clip.cell, &clip.mode) != place(&clips[0].cell, &clips[0].mode));
            faults.extend(
                mixed.then(|| format!("{} has clips of more than one cell or mode", whose())),
            );
        }

        let mut seen = BTreeSet::new();
        for clip in &catalog.clips {
            let whose = || format!("`{}` in `{}`", clip.name, clip.database);
            faults.extend(
                (!seen.insert(place(&clip.database, &clip.name)))
                    .then(|| format!("{} is listed twice", whose())),
            );

            faults.extend(too_low(&whose, "pose coverage", clip.pose_coverage, self.pose_coverage));
            faults.extend(too_low(&whose, "quality", clip.quality, self.quality));
            faults.extend(too_few(
                &whose(),
                "trajectory samples",
                clip.trajectory_samples as usize,
                self.trajectory_samples as usize,
            ));
        }

        faults
    }
}
