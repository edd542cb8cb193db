//! Definitions that take what they leave out from a `family`.

use sinew_core::Problems;
use sinew_core::data::{Data, Value};

/// How many families a variant can have above it.
const MAX_FAMILIES: usize = 8;

/// Gives each entry of a section what it leaves out and its `family` has.
pub(crate) fn expand(section: &mut Value, problems: &mut Problems) {
    let Data::Table(entries) = &mut section.data else { return };
    if entries.iter().all(|entry| entry.value.get("family").is_none()) {
        return;
    }

    let places: std::collections::BTreeMap<_, _> =
        entries.iter().zip(0..).map(|(entry, at)| (entry.key.to_lowercase(), at)).collect();
    let own = entries.clone();
    let family =
        |at: &usize| places.get(&own[*at].value.get("family")?.as_text()?.to_lowercase()).copied();

    for (at, entry) in entries.iter_mut().enumerate() {
        let line: Vec<usize> =
            std::iter::successors(family(&at), family).take(MAX_FAMILIES + 1).collect();
        if line.len() > MAX_FAMILIES {
            problems.error(
                entry.value.at("family").span,
                format!("families go in a circle here, or more than {MAX_FAMILIES} deep"),
            );
        } else if let Data::Table(fields) = &mut entry.value.data {
            for field in line.iter().flat_map(|parent| own[*parent].value.entries()) {
                if fields.iter().all(|other| other.key != field.key) {
                    fields.push(field.clone());
                }
            }
        }
    }
}
