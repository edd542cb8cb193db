//! `sinew anim build`.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use sinew_anim::{BuildSettings, Built, Up};
use sinew_content::Pack;
use sinew_core::{Diagnostic, Diagnostics};
use sinew_sim::Extensions;

use super::{Stop, content, load_pack, require_ending};
use crate::cli::{Reply, counted, existing};

pub(super) const ENDING: &str = "animdb";

/// The settings that are most often needed. A pack's `[databases.NAME.build]` has them all.
#[derive(clap::Args)]
pub(super) struct Settings {
    /// Match only the clips with names like these, as in "*Walk*,*Run*"
    #[arg(long, value_delimiter = ',', value_name = "PATTERNS")]
    only: Vec<String>,
    /// Do not match the clips with names like these
    #[arg(long, value_delimiter = ',', value_name = "PATTERNS")]
    skip: Vec<String>,
    /// Add no mirror images
    #[arg(long)]
    no_mirror: bool,
    /// Add each clip at these paces too, as in 0.9,1.1
    #[arg(long, value_delimiter = ',')]
    paces: Vec<f32>,
    /// The metres in one of the files' units; by default it is worked out from the legs
    #[arg(long, value_name = "METRES")]
    units: Option<f32>,
    /// The axis that is up; by default, the one that the bodies stand along
    #[arg(long, value_parser = ["x", "y", "z"], ignore_case = true)]
    up: Option<String>,
}

impl Settings {
    pub(super) fn read(&self) -> Result<BuildSettings, Diagnostic> {
        let mut settings = BuildSettings::default();
        settings.only = self.only.clone();
        settings.skip = self.skip.clone();
        settings.paces = self.paces.clone();
        settings.mirror = !self.no_mirror;
        settings.units = self.units;

        settings.up = self.up.as_ref().map(|up| match &*up.to_lowercase() {
            "x" => Up::X,
            "y" => Up::Y,
            _ => Up::Z,
        });

        settings.check().map_err(|why| Diagnostic::error("", why))?;
        Ok(settings)
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// A pack, a folder of captures, or one capture
    path: PathBuf,
    /// The database; by default, named after the folder. A pack says where its own go
    #[arg(long, short, visible_alias = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

/// Builds with a progress bar, which is drawn only on a terminal.
pub(in crate::cli) fn with_bar(
    settings: &BuildSettings,
    path: &Path,
) -> Result<Built, Diagnostics> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style).with_message(path.display().to_string());
    let built = settings.build(path, |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    built
}

pub(super) fn build(arguments: &Arguments, extensions: &Extensions) -> Result<Reply, Stop> {
    let path = existing(&arguments.path)?;
    crate::cli::refuse_bundle(path)?;
    let jobs = if Pack::is_in(path) {
        let pack = load_pack(path, extensions)?;
        if pack.database_paths.is_empty() {
            return Err(content(Diagnostic::error(
                path.display(),
                "no database of this pack has `clips` and a `file`",
            )));
        }

        pack.database_paths
            .iter()
            .map(|(id, paths)| (pack.repertoire.databases()[*id].build.clone(), paths.clone()))
            .collect()
    } else {
        let named = || {
            Path::new(
                path.canonicalize().unwrap_or_default().file_name().unwrap_or("clips".as_ref()),
            )
            .with_extension(ENDING)
        };

        vec![(
            arguments.settings.read()?,
            [path.into(), arguments.output.clone().unwrap_or_else(named)],
        )]
    };

    let mut text = String::new();
    let mut made = Vec::new();
    let mut warnings = Diagnostics::default();

    for (settings, [clips, file]) in jobs {
        if sinew_anim::Database::read(&file).is_err() {
            require_ending(&file, ENDING)?;
        }

        let built = with_bar(&settings, &clips).map_err(content)?;
        built.database.write(&file)?;

        let database = &built.database;
        let joints = built.database.skeleton().joints().len();
        let clips = counted(database.clips().len(), "clip", "clips");

        text += &format!(
            "{}: {clips} of {joints} joints, and {} poses to match.\n",
            file.display(),
            database.poses()
        );

        made.push(json!({ "file": file.display().to_string(), "clips": database.clips().len(), "poses": database.poses(), "joints": joints }));
        warnings.extend(built.warnings.iter().cloned());
    }

    Ok(Reply::new(text, json!({ "databases": made })).with(warnings))
}
