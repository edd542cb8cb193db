//! `sinew anim`.

mod build;
mod catalog;
pub(super) mod course;
mod pose;
mod preview;

use std::path::Path;

use serde_json::json;
use sinew_content::Pack;
use sinew_core::{Diagnostic, Diagnostics, file};
use sinew_sim::Extensions;

use super::{Answer, Reply};

#[derive(clap::Subcommand)]
pub(super) enum Call {
    /// Print where the joints of a BVH or glTF file are, in its own units and axes
    Pose(pose::Arguments),
    /// Make a database from a folder of captures, or all those of a pack
    Build(build::Arguments),
    /// Write an HTML page that plays a clip, or a matched run with its trajectory and costs
    Preview(preview::Arguments),
    /// Measure the clips of a pack's databases, and list them as JSON
    Catalog(catalog::Arguments),
    /// Check a catalog against a pack's thresholds
    Validate(catalog::Validation),
}

/// Why a command stopped: a wrong call, or wrong content.
enum Stop {
    Call(Diagnostic),
    Content(Diagnostics),
}

impl From<Diagnostic> for Stop {
    fn from(problem: Diagnostic) -> Self {
        Self::Call(problem)
    }
}

fn content(problems: impl Into<Diagnostics>) -> Stop {
    Stop::Content(problems.into())
}

fn load_pack(folder: &Path, extensions: &Extensions) -> Result<Pack, Stop> {
    Pack::load_with(super::existing(folder)?, extensions).map_err(content)
}

/// Refuses to write over what may be someone's source.
fn require_ending(path: &Path, ending: &str) -> Result<(), Diagnostic> {
    if path.exists() && !file::has_extension(path, ending) {
        return Err(Diagnostic::error(
            path.display(),
            format!("this would be written over; give a name that ends in .{ending}"),
        ));
    }
    Ok(())
}

pub(super) fn answer(call: &Call, extensions: &Extensions) -> Answer {
    let outcome = match call {
        Call::Pose(arguments) => pose::print(arguments),
        Call::Build(arguments) => build::build(arguments, extensions),
        Call::Preview(arguments) => preview::write(arguments),
        Call::Catalog(arguments) => catalog::make(arguments, extensions),
        Call::Validate(arguments) => catalog::validate(arguments, extensions),
    };

    match outcome {
        Ok(reply) => Ok(reply),
        Err(Stop::Content(problems)) => Ok(Reply::failed(problems, json!({}))),
        Err(Stop::Call(problem)) => Err(problem),
    }
}
