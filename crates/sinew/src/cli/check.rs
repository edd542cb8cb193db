//! `sinew check`.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, json};
use sinew_content::{Bundle, ModelSummary, Pack};
use sinew_core::Severity;
use sinew_scenario::Scenario;
use sinew_sim::{Content, Extensions};

use super::run::scenario_files;
use super::{Answer, Reply, counted, existing};

/// Each count's JSON key, its name for one, and how to take it.
type Count = (&'static str, &'static str, fn(&Content) -> usize);

const COUNTS: [Count; 14] = [
    ("tags", "tag", |content| content.names().tags().declared()),
    ("actions", "action", |content| content.input().actions().len()),
    ("contexts", "context", |content| content.input().contexts().len()),
    ("ability_bindings", "ability binding", |content| {
        let bindings = content.input().configs().iter().flat_map(|(_, config)| &config.abilities);
        bindings.map(|binding| (binding.action, binding.tag)).collect::<BTreeSet<_>>().len()
    }),
    ("profiles", "profile", |content| content.input().profiles().len()),
    ("cover_graphs", "cover graph", |content| content.cover_graphs().len()),
    ("attributes", "attribute", |content| content.abilities().attributes().len()),
    ("effects", "effect", |content| content.abilities().effects().len()),
    ("abilities", "ability", |content| content.abilities().abilities().len()),
    ("weapons", "weapon", |content| content.names().all("weapon").count()),
    ("cells", "cell", |content| content.cells().len()),
    ("object_types", "object type", |content| content.objects().len()),
    ("teams", "team", |content| content.teams().len()),
    ("items", "item", |content| content.items().len()),
];

pub(super) fn check(path: &Path, extensions: &Extensions) -> Answer {
    let is_manifest = existing(path)?.file_name().is_some_and(|name| name == "pack.toml");
    let folder = if is_manifest { path.with_file_name(".") } else { path.to_owned() };
    let loaded = Pack::load_with(&folder, extensions);
    let mut problems = loaded.as_ref().map_or_else(Clone::clone, |pack| pack.warnings.clone());
    let counts = COUNTS.map(|(key, one, count)| {
        (key, one, loaded.as_ref().map_or(0, |pack| count(&pack.content)))
    });

    let mut text = String::new();

    if let Ok(pack) = &loaded {
        let scenarios = if Bundle::is_at(&folder) {
            super::bundle::scenarios(&folder, pack)
        } else {
            scenario_files(&folder)
                .map(|files| files.iter().map(|file| Scenario::load(file, pack)).collect())
        };

        let scenarios = scenarios.unwrap_or_else(|problem| {
            problems.extend([problem]);
            Vec::new()
        });
        for found in scenarios.iter().filter_map(|scenario| scenario.as_ref().err()) {
            problems.extend(found.iter().cloned());
        }

        let parts = counts
            .iter()
            .filter(|count| count.2 > 0)
            .map(|(key, one, count)| counted(*count, one, &key.replace('_', " ")));

        text = format!(
            "{}: {}\n",
            pack.name,
            parts
                .chain([counted(scenarios.len(), "scenario", "scenarios")])
                .collect::<Vec<_>>()
                .join(", ")
        );
        text.extend(pack.models.iter().map(describe_model));
    }

    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    text += &format!(
        "{}, {}\n",
        counted(errors, "error", "errors"),
        counted(problems.len() - errors, "warning", "warnings")
    );

    let counts: Map<_, _> =
        counts.into_iter().map(|(key, _, count)| (key.to_owned(), count.into())).collect();
    let models = loaded.map(|pack| pack.models).unwrap_or_default();
    Ok(Reply::new(text, json!({ "counts": counts, "models": models })).with(problems))
}

/// Says what was made of a model, on a line or a few.
fn describe_model(model: &ModelSummary) -> String {
    let counts = [
        (model.triangles, "triangle", "triangles"),
        (model.hulls, "hull", "hulls"),
        (model.volumes, "volume", "volumes"),
        (model.starts, "start", "starts"),
        (model.objects, "object", "objects"),
        (model.cover, "anchor of cover", "anchors of cover"),
    ];
    let made: Vec<_> = counts
        .into_iter()
        .filter(|count| count.0 > 0)
        .map(|(count, one, many)| counted(count, one, many))
        .collect();
    let mut text = format!("{} from {}: {}\n", model.definition, model.file, made.join(", "));

    let lists = [
        ("routes", Vec::from_iter(&model.routes)),
        ("surfaces", Vec::from_iter(&model.surfaces)),
        ("materials that are no surface", Vec::from_iter(&model.other_materials)),
    ];
    for (title, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
        let names: Vec<_> = names.into_iter().map(String::as_str).collect();
        text += &format!("  {title}: {}\n", names.join(", "));
    }
    text
}
