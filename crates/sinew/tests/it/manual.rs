//! The manual's TOML, commands, Rust and links.

use std::fs;
use std::path::{Path, PathBuf};

use sinew::prelude::*;
use sinew::scenario::{RunOptions, Scenario};

use crate::command::sinew;
use crate::{pack_folder, repository};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(repository().join(path)).unwrap().replace("\r\n", "\n")
}

/// The path and the text of each.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let top = ["README.md", "ARCHITECTURE.md"].map(|name| repository().join(name));
    let pages = docs.chain(top).filter(|path| path.extension().is_some_and(|end| end == "md"));
    pages.map(|path| (path.clone(), read(path))).collect()
}

/// The language and the text of each.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// The file that a block says that it is.
fn file_of(block: &str) -> Option<&str> {
    block.lines().next()?.strip_prefix("# ").filter(|name| name.ends_with(".toml"))
}

/// Does as a page says, and returns what each call of `sinew` printed.
fn follow(page: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let mut printed = Vec::new();
    for (language, block) in blocks(&read(page)) {
        if let Some(name) = file_of(block) {
            let base = format!("{:?}", pack_folder("seven-worlds"));
            let bytes = block.replace("\"../seven-worlds\"", &base).into_bytes();
            sinew::core::file::write_atomically(&folder.path().join(name), &bytes).unwrap();
        }

        let calls = block.lines().filter_map(|line| line.strip_prefix("sinew "));
        // These wait for another process, and have their own tests.
        for call in calls.filter(|call| {
            language == "sh" && !["serve", "bots", "peer"].iter().any(|own| call.starts_with(own))
        }) {
            let words: Vec<_> = call.split_whitespace().take_while(|word| *word != "#").collect();
            let (status, out, problems) = sinew(folder.path(), &words);
            assert!(status == 0 && problems.is_empty(), "{call}: {out}{problems}");
            printed.push(out);
        }
    }

    printed
}

#[test]
fn the_first_game_works_as_it_is_told() {
    let printed = follow("docs/first-game.md").concat();
    assert!(
        printed.contains("slam: 5 of 5") && printed.contains("with the sync test"),
        "{printed}"
    );
}

#[test]
fn the_first_mode_works_as_it_is_told() {
    let printed = follow("docs/first-mode.md").concat();
    assert!(
        printed.contains("0 errors, 0 warnings") && printed.contains("hill: 6 of 6"),
        "{printed}"
    );
}

#[test]
fn the_duel_is_run_between_peers_as_it_is_told() {
    let printed = follow("docs/peers.md").concat();
    assert!(printed.contains("between peers") && printed.contains("8 of 8 scenarios"), "{printed}");
}

#[test]
fn a_cell_is_added_with_no_rust() {
    let printed = follow("docs/new-cell.md");
    assert!(printed[0].contains("8 cells") && printed[1].contains("3 expectations"), "{printed:?}");
}

/// A fragment may use the names of the starter pack, and those of the pack in `tests/manual`.
#[test]
fn each_fragment_of_toml_loads() {
    let base = repository().join("crates/sinew/tests/manual");
    let mut faults = String::new();
    let mut count = 0;

    for (path, page) in pages() {
        for (_, block) in blocks(&page)
            .filter(|(language, block)| *language == "toml" && file_of(block).is_none())
        {
            count += 1;
            if let Err(problems) = check_fragment(block, &base) {
                faults += &format!("{}:\n{problems}", path.display());
            }
        }
    }

    assert!(faults.is_empty() && count > 20, "{faults}");
}

fn check_fragment(block: &str, base: &Path) -> Result<(), String> {
    let table: toml::Table = block.parse().map_err(|error| format!("{error}"))?;
    if let Some(dependencies) = table.get("dependencies") {
        return check_features(dependencies);
    } else if table.contains_key("script") {
        let scenario =
            Scenario::from_toml("block", block, &Pack::load(pack_folder("starter")).unwrap());
        let outcome =
            scenario.map_err(|problems| problems.to_string())?.run(&RunOptions::sync_test());
        return outcome.is_ok().then_some(()).ok_or(outcome.to_string());
    }

    // Copied, so that the files that a fragment names are beside it.
    let folder = tempfile::tempdir().unwrap();
    for file in sinew::core::file::files_under(&base.join("files"), |_| true, |_| true).unwrap() {
        let copy = folder.path().join(file.strip_prefix(base.join("files")).unwrap());
        sinew::core::file::write_atomically(&copy, &fs::read(&file).unwrap()).unwrap();
    }

    fs::copy(pack_folder("course/levels/ruin.gltf"), folder.path().join("yard.glb")).unwrap();
    let manifest = match table.contains_key("pack") {
        true => block.replace("\"../base\"", &format!("{base:?}")),
        false => format!("pack = {{ version = 1, extends = [{base:?}] }}\n{block}"),
    };

    fs::write(folder.path().join("pack.toml"), manifest).unwrap();
    Pack::load(folder.path()).map(drop).map_err(|problems| problems.to_string())
}

/// Whether Sinew's crates have the features that a `Cargo.toml` asks of them.
fn check_features(dependencies: &toml::Value) -> Result<(), String> {
    for name in ["sinew", "bevy_sinew"] {
        let manifest: toml::Table = read(format!("crates/{name}/Cargo.toml")).parse().unwrap();
        let asked = dependencies.get(name).and_then(|own| own.get("features")?.as_array());
        for feature in asked.into_iter().flatten().filter_map(toml::Value::as_str) {
            manifest["features"].get(feature).ok_or(format!("{name} has no feature {feature}"))?;
        }
    }

    Ok(())
}

#[test]
fn each_block_of_rust_is_a_doc_test_or_part_of_an_example() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let doc_tests = read("crates/trials/src/lib.rs");
    let examples =
        ["first", "manual"].map(|name| read(format!("crates/sandbox/examples/{name}.rs")));
    assert!(examples[0].lines().count() < 50);

    for (path, page) in pages() {
        let is_tested =
            doc_tests.contains(&format!("docs/{}", path.file_name().unwrap().display()));
        for (_, block) in blocks(&page).filter(|(language, _)| *language == "rust" && !is_tested) {
            assert!(
                squeezed(&examples.concat()).contains(&squeezed(block)),
                "{}:\n{block}",
                path.display()
            );
        }
    }
}

#[test]
fn each_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let kept = heading
            .trim()
            .chars()
            .filter(|letter| letter.is_alphanumeric() || " -_".contains(*letter));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };

    let mut broken = Vec::new();
    for (path, page) in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { path.clone() } else { path.with_file_name("").join(file) };
            let has_place = || {
                let page = read(&target);
                page.lines()
                    .filter(|line| line.starts_with('#'))
                    .any(|line| anchor(line.trim_start_matches('#')) == place)
            };

            if !link.starts_with("https:")
                && (!target.exists() || !place.is_empty() && !has_place())
            {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }

    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_pack_reference_is_that_of_the_schema() {
    let (_, page, _) = sinew(&repository(), &["schema", "--markdown"]);
    assert!(page.contains("| `walk_speed` | number | `6` |"));
    assert!(
        page == read("docs/reference.md"),
        "run `cargo run -- schema --markdown > docs/reference.md`"
    );
}

/// Collects the keys of each table in a schema, as a list for each table.
fn tables_of(schema: &serde_json::Value, tables: &mut Vec<Vec<String>>) {
    match schema {
        serde_json::Value::Object(fields) => {
            if let Some(keys) = fields.get("properties").and_then(|keys| keys.as_object()) {
                tables.push(keys.keys().cloned().collect());
                keys.values().for_each(|value| tables_of(value, tables));
            }
            for (name, value) in fields {
                if name != "properties" && name != "default" {
                    tables_of(value, tables);
                }
            }
        }
        serde_json::Value::Array(items) => items.iter().for_each(|item| tables_of(item, tables)),
        _ => {}
    }
}

#[test]
fn the_pack_reference_has_a_row_for_every_key() {
    let (_, schema, _) = sinew(&repository(), &["schema"]);
    let mut tables = Vec::new();
    tables_of(&serde_json::from_str(&schema).unwrap(), &mut tables);
    assert!(tables.len() > 200);

    let page = read("docs/reference.md");
    let has_row = |section: &str, key: &String| {
        section.contains(&format!("\n| `{key}` |"))
            || section.contains(&format!("\n| **`{key}`** |"))
    };
    let is_listed = |keys: &Vec<String>| {
        page.split("\n## ").any(|section| keys.iter().all(|key| has_row(section, key)))
    };

    let missing: Vec<_> = tables.iter().filter(|keys| !is_listed(keys)).collect();
    assert!(missing.is_empty(), "{missing:?}");
    assert!(!page.contains("`[]`") && !page.contains("(crate::"));
}
