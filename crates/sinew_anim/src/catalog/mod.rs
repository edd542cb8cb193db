//! A studio's list of its clips, and the thresholds that it must meet.

mod measure;
mod profile;

use serde::{Deserialize, Serialize};
use sinew_core::{Diagnostic, file};

pub use self::profile::{CatalogProfile, CatalogProfileId};
use crate::Database;

const VERSION: u32 = 1;

/// One clip of a [`Catalog`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CatalogEntry {
    /// The clip's name, which no other clip of its database has.
    pub name: String,
    /// The pose database that the clip is in.
    pub database: String,
    /// That database's cell.
    pub cell: String,
    /// That database's traversal mode.
    pub mode: String,
    /// The fraction of the clip's frames from which motion matching can cross to another take, from 0 to 1.
    pub pose_coverage: f32,
    /// How free the clip is of sliding feet, sunken feet and jerks, from 0 to 1.
    pub quality: f32,
    /// How many times the clip's path is looked at.
    pub trajectory_samples: u32,
}

/// Clips with their figures. As a file it is JSON, with `schema_version` 1.
///
/// ```
/// use sinew_anim::{Catalog, CatalogProfile, Database};
///
/// let mut catalog = Catalog::default();
/// catalog.add(&Database::built_in(), "Everyone", "Urban", "run");
/// let mut profile = CatalogProfile::default();
/// profile.clips = 30_000;
/// assert!(profile.judge(&catalog)[0].contains("30000 are required"));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Catalog {
    schema_version: u32,
    /// Whether the catalog's figures were made up, to test with, and are not those of clips.
    #[serde(default)]
    pub synthetic: bool,
    /// The catalog's clips.
    pub clips: Vec<CatalogEntry>,
}

impl Default for Catalog {
    fn default() -> Self {
        Self { schema_version: VERSION, synthetic: false, clips: Vec::new() }
    }
}

impl Catalog {
    /// The most bytes in the catalog's file.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// Measures the clips of a database that can be matched, and adds them. Mirror images and other paces of a take
    /// are not more clips, so they are left out.
    pub fn add(&mut self, database: &Database, name: &str, cell: &str, mode: &str) {
        self.clips.extend(measure::all(database).map(|(clip, pose_coverage, quality)| {
            CatalogEntry {
                name: clip.name.clone(),
                database: name.into(),
                cell: cell.into(),
                mode: mode.into(),
                pose_coverage,
                quality,
                trajectory_samples: database.schema().trajectory.len() as u32,
            }
        }));
    }

    /// The catalog's file's text.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it has only text and numbers") + "\n"
    }

    /// Reads a file's bytes.
    ///
    /// # Errors
    /// If they are not a catalog of this version.
    pub fn from_json(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Head {
            schema_version: u32,
        }

        let text = file::decode(name, bytes)?;
        let flaw = |error: serde_json::Error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
            Diagnostic::error(name, format!("this is not a catalog: {cause}"))
                .at(error.line(), error.column().max(1))
        };

        match serde_json::from_str::<Head>(&text).map_err(flaw)?.schema_version {
            VERSION => {
                let catalog: Self = serde_json::from_str(&text).map_err(flaw)?;
                for clip in &catalog.clips {
                    for text in [&clip.name, &clip.database, &clip.cell, &clip.mode] {
                        file::check_decoded(text).map_err(|why| Diagnostic::error(name, why))?;
                    }
                }
                Ok(catalog)
            }
            other => Err(Diagnostic::error(
                name,
                format!("it has schema version {other}, and this release reads {VERSION}"),
            )),
        }
    }
}
