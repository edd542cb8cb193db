//! Names that tell clips apart.

use std::collections::BTreeMap;
use std::path::Path;

use sinew_import::Animation;

use super::{Capture, Take};

/// What Mixamo calls every clip.
const MIXAMO: &str = "mixamo.com";

fn stem(file: &str) -> String {
    Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Whether a take is the frame or two in which a character from Mixamo holds its T-pose.
pub(super) fn is_mixamo_pose(take: &Take) -> bool {
    take.animation.name.contains(MIXAMO) && take.frames <= 2 && take.seconds < 0.1
}

/// The names of one file's takes. Mixamo's take the file's name, and a name that comes again is numbered from 2.
pub(super) fn within_file(file: &str, animations: &[Animation]) -> Vec<String> {
    let mut counts = BTreeMap::new();
    let name = |animation: &Animation| {
        let name =
            if animation.name.contains(MIXAMO) { stem(file) } else { animation.name.clone() };
        let count = counts.entry(name.to_lowercase()).or_insert(0);
        *count += 1;
        if *count == 1 { name } else { format!("{name}.{count}") }
    };
    animations.iter().map(name).collect()
}

/// The names of the clips of several files.
pub(super) struct ClipNames {
    /// How many takes have each name, in lower case.
    counts: BTreeMap<String, usize>,
}

impl ClipNames {
    pub(super) fn new(captures: &[Capture]) -> Self {
        let mut counts = BTreeMap::new();
        for take in captures.iter().flat_map(Capture::takes) {
            *counts.entry(take.name.to_lowercase()).or_default() += 1;
        }
        Self { counts }
    }

    /// A take's own name, unless another has it too. It then has its file's, before its own if the file has other takes.
    pub(super) fn of(&self, capture: &Capture, take: &Take) -> String {
        let is_shared = self.counts.get(&take.name.to_lowercase()).is_some_and(|count| *count > 1);
        match capture.takes.len() {
            _ if !is_shared => take.name.clone(),
            1 => stem(&capture.file),
            _ => format!("{}.{}", stem(&capture.file), take.name),
        }
    }
}
