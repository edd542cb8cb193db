//! From a folder of captures to a database.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::{Diagnostic, Diagnostics};

use crate::chooser::fits;
use crate::{
    Capture, Clip, Database, ImportOptions, Physique, Retarget, RigNames, Schema, Up, import,
};

/// How clips become a database. A pattern is a clip's name, in any letter case, in which `*` is any text.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BuildSettings {
    /// Patterns of the clips that motion matching may choose; all by default. Others are only played by name.
    pub only: Vec<String>,
    /// Patterns of clips that motion matching may not choose.
    pub skip: Vec<String>,
    /// For each tag, patterns of the clips that have it.
    pub tags: BTreeMap<String, Vec<String>>,
    /// Whether each clip's mirror image is added; true by default.
    pub mirror: bool,
    /// More paces at which each clip is added, such as 0.9 and 1.1.
    pub paces: Vec<f32>,
    /// The metres a second of clips that stay in place, by name. By default it is measured from their feet.
    pub speeds: BTreeMap<String, f32>,
    /// The metres in one of the files' units. By default it is worked out from the length of the legs.
    pub units: Option<f32>,
    /// The axis that is up. By default it is the one that the bodies stand along.
    pub up: Option<Up>,
    /// Joints that are not named by any convention.
    pub joints: RigNames,
    /// What poses are matched by.
    pub schema: Schema,
}

impl Default for BuildSettings {
    fn default() -> Self {
        Self {
            only: Vec::new(),
            skip: Vec::new(),
            tags: BTreeMap::new(),
            mirror: true,
            paces: Vec::new(),
            speeds: BTreeMap::new(),
            units: None,
            up: None,
            joints: RigNames::default(),
            schema: Schema::default(),
        }
    }
}

/// What [`BuildSettings::build`] made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Built {
    /// The database.
    pub database: Database,
    /// What was found out, left out or changed.
    pub warnings: Diagnostics,
}

/// A file, or the captures under a folder, in order of name.
fn captures_under(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }

    let found = sinew_core::file::files_under(path, Capture::is_named, |_| true)?;
    if found.is_empty() {
        Err(Diagnostic::error(path.display(), "this has no .bvh, .gltf, .glb or .fbx file"))
    } else {
        Ok(found)
    }
}

impl BuildSettings {
    /// Checks that the settings' numbers are in range.
    ///
    /// # Errors
    /// The first that is not.
    pub fn check(&self) -> Result<(), String> {
        self.schema.check()?;

        if self.paces.len() > 64 || !self.paces.iter().all(|pace| (0.25..=4.0).contains(pace)) {
            return Err("`paces` are at most 64 numbers from 0.25 to 4".into());
        }
        if self.units.is_some_and(|units| !(1e-6..=1e3).contains(&units)) {
            return Err("`units` must be from 0.000001 to 1,000".into());
        }
        if !self.speeds.values().all(|speed| (0.0..=100.0).contains(speed)) {
            return Err("a speed must be from 0 to 100".into());
        }
        Ok(())
    }

    /// Builds from a capture, or from all those under a folder. Clips of other skeletons are retargeted to the one
    /// that has the most frames. `progress` is told how many steps are done, and how many there are.
    ///
    /// # Errors
    /// Each file that cannot be read, or why the clips make no database.
    pub fn build(
        &self,
        path: &Path,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Built, Diagnostics> {
        let files = captures_under(path)?;

        // Each file is two steps: reading it, and importing it.
        let mut done = 0;
        let mut step = || {
            done += 1;
            progress(done, 2 * files.len());
        };

        let mut problems = Diagnostics::default();
        let mut captures = Vec::new();
        for file in &files {
            step();
            match Capture::read(file) {
                Ok(capture) => captures.push(capture),
                Err(problem) => problems.extend([problem]),
            }
        }
        if problems.has_errors() {
            return Err(problems);
        }

        Ok(self.build_from(&path.display().to_string(), &captures, |_| step())?)
    }

    /// Builds from captures that have been read. Problems of the whole are put down to `name`.
    ///
    /// # Errors
    /// Why the clips make no database.
    pub fn build_from(
        &self,
        name: &str,
        captures: &[Capture],
        progress: impl FnMut(&Capture),
    ) -> Result<Built, Diagnostic> {
        let whole = |why: String| Diagnostic::error(name, why);
        self.check().map_err(whole)?;

        let options = ImportOptions {
            units: self.units,
            up: self.up,
            joints: self.joints.clone(),
            speeds: self.speeds.clone(),
        };

        let mut groups = import(captures, &options, progress)?;
        let mut warnings = Diagnostics::default();
        groups.retain(|group| !group.clips.is_empty());
        groups.sort_by_key(|group| {
            std::cmp::Reverse(group.clips.iter().map(Clip::frames).sum::<usize>())
        });

        let skeleton = groups
            .first()
            .ok_or_else(|| whole("there are no clips in it".into()))?
            .skeleton
            .clone();

        let mut clips = Vec::new();
        for (at, group) in groups.into_iter().enumerate() {
            let unfit = |why| Diagnostic::error(&group.file, why);
            group.skeleton.rig().map_err(|why| unfit(format!("its skeleton has no rig: {why}")))?;
            warnings.extend(group.warnings.iter().cloned());
            let retarget = Retarget::new(&group.skeleton, &skeleton, Physique::of(&skeleton))
                .map_err(unfit)?;

            // A taller actor goes no faster for being put on shorter legs.
            let carry = |clip: &Clip| match retarget.clip(clip) {
                retargeted if (retarget.scale() - 1.0).abs() < 1e-3 => retargeted,
                retargeted => retargeted.at_speed(1.0 / retarget.scale()),
            };

            clips.extend(
                group.clips.iter().map(|clip| if at == 0 { clip.clone() } else { carry(clip) }),
            );
        }

        let patterns = self
            .only
            .iter()
            .chain(&self.skip)
            .chain(self.tags.values().flatten())
            .chain(self.speeds.keys());

        for pattern in
            patterns.filter(|pattern| !clips.iter().any(|clip| fits(pattern, &clip.name)))
        {
            warnings
                .extend([Diagnostic::warning(name, format!("no clip is named like `{pattern}`"))]);
        }

        let database = Database::new(
            skeleton.clone(),
            self.multiply(clips, &skeleton).map_err(whole)?,
            self.schema.clone(),
        );

        Ok(Built { database: database.map_err(whole)?, warnings })
    }

    /// Marks the clips, and adds their mirror images and other paces.
    fn multiply(
        &self,
        mut clips: Vec<Clip>,
        skeleton: &crate::Skeleton,
    ) -> Result<Vec<Clip>, String> {
        for clip in &mut clips {
            let named =
                |patterns: &[String]| patterns.iter().any(|pattern| fits(pattern, &clip.name));
            clip.matched = (self.only.is_empty() || named(&self.only)) && !named(&self.skip);
            clip.tags = self
                .tags
                .iter()
                .filter(|(_, patterns)| named(patterns))
                .map(|(tag, _)| tag.clone())
                .collect();
        }

        let matched =
            |clips: &[Clip]| clips.iter().filter(|clip| clip.matched).cloned().collect::<Vec<_>>();
        clips.extend(
            matched(&clips).iter().filter(|_| self.mirror).map(|clip| clip.mirrored(skeleton)),
        );

        let originals = matched(&clips);
        let frames = originals.iter().map(Clip::frames).sum::<usize>() as f32
            * self.paces.iter().map(|pace| 1.0 / pace).sum::<f32>();

        if frames > Database::MAX_FRAMES as f32 {
            return Err(format!(
                "its paces would make {frames:.0} frames, and there are at most {}",
                Database::MAX_FRAMES
            ));
        }

        for pace in &self.paces {
            clips.extend(originals.iter().map(|clip| Clip {
                name: format!("{}{}{pace}", clip.name, Clip::PACED),
                ..clip.at_speed(*pace)
            }));
        }
        Ok(clips)
    }
}
