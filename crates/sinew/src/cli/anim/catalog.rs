//! `sinew anim catalog` and `sinew anim validate`.

use std::path::PathBuf;

use serde_json::json;
use sinew_anim::{Catalog, CatalogProfileId};
use sinew_core::{Diagnostic, Diagnostics, Id, file};
use sinew_sim::Extensions;

use super::{Stop, content, load_pack, require_ending};
use crate::cli::{Reply, counted, existing};

/// How many faults are listed.
const LISTED: usize = 50;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The pack's folder
    pack: PathBuf,
    /// The catalog
    #[arg(long, short, visible_alias = "out", default_value = "catalog.json", value_name = "FILE")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Validation {
    /// The catalog
    file: PathBuf,
    /// The pack with the thresholds
    #[arg(long, default_value = ".", value_name = "DIR")]
    pack: PathBuf,
    /// One of its `[catalog_profiles]`, if it has several
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
}

pub(super) fn make(arguments: &Arguments, extensions: &Extensions) -> Result<Reply, Stop> {
    require_ending(&arguments.output, "json")?;
    let pack = load_pack(&arguments.pack, extensions)?;

    let mut catalog = Catalog::default();
    let names = pack.repertoire.names();
    let or_any = |words: Vec<&str>| if words.is_empty() { "any".into() } else { words.join("+") };

    for (id, def) in pack.repertoire.databases().iter().filter(|(_, def)| def.is_built()) {
        let cell = or_any(def.cells.iter().map(|cell| names.of(*cell)).collect());
        catalog.add(
            &def.database(),
            names.of(id),
            &cell,
            &or_any(def.modes.iter().map(String::as_str).collect()),
        );
    }

    if catalog.clips.is_empty() {
        return Err(content(Diagnostic::error(
            arguments.pack.display(),
            "this pack has no database that has been built",
        )));
    }

    file::write_readable(&arguments.output, catalog.to_json().as_bytes(), Catalog::MAX_BYTES)?;

    let mean = |figure: fn(&sinew_anim::CatalogEntry) -> f32| {
        catalog.clips.iter().map(figure).sum::<f32>() / catalog.clips.len() as f32
    };
    let coverage = mean(|clip| clip.pose_coverage);
    let quality = mean(|clip| clip.quality);
    let path = arguments.output.display().to_string();
    let text = format!(
        "{path}: {}, with a mean coverage of {coverage:.2} and quality of {quality:.2}.\n",
        counted(catalog.clips.len(), "clip", "clips")
    );

    Ok(Reply::new(text, json!({ "file": path, "clips": catalog.clips.len(), "mean_pose_coverage": coverage, "mean_quality": quality })).with(pack.warnings))
}

pub(super) fn validate(arguments: &Validation, extensions: &Extensions) -> Result<Reply, Stop> {
    let name = existing(&arguments.file)?.display().to_string();
    let pack = load_pack(&arguments.pack, extensions)?;

    let names = pack.repertoire.names();
    let profiles = pack.repertoire.catalog_profiles();
    let only = profiles.iter().next().filter(|_| profiles.len() == 1).map(|(id, _)| id);
    let id = arguments.profile.as_ref().map_or(only, |profile| names.find(profile)).ok_or_else(
        || {
            Diagnostic::error("--profile", "name one of the pack's `[catalog_profiles]`")
                .suggesting(
                    arguments.profile.as_deref().unwrap_or_default(),
                    names.all(CatalogProfileId::KIND),
                )
        },
    )?;

    let catalog = file::read_bytes(&arguments.file, Catalog::MAX_BYTES)
        .and_then(|bytes| Catalog::from_json(&name, &bytes))
        .map_err(content)?;
    let faults = profiles[id].judge(&catalog);
    let mut problems = Diagnostics::default();
    problems.extend(faults.iter().take(LISTED).map(|fault| Diagnostic::error(&name, fault)));

    let clips = counted(catalog.clips.len(), "clip", "clips");
    let note = if catalog.synthetic { ", which are synthetic" } else { "" };
    let text = format!(
        "{clips}{note}; {} by `{}`.\n",
        counted(faults.len(), "fault", "faults"),
        names.of(id)
    );

    Ok(Reply::new(text, json!({ "clips": catalog.clips.len(), "synthetic": catalog.synthetic, "faults": faults.len() })).with(problems))
}
