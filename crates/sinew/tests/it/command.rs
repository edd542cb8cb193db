//! The `sinew` command's contract: exit status and JSON keys.

use std::path::Path;

use serde_json::{Value, json};

use crate::pack_folder;

/// The exit status, standard output and standard error.
pub(crate) fn sinew(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_sinew"))
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap();

    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

pub(crate) fn sinew_json(folder: &Path, arguments: &[&str]) -> (i32, Value) {
    let (status, out, _) = sinew(folder, &[arguments, &["--json"]].concat());
    (status, serde_json::from_str(&out).unwrap())
}

fn new_game() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(sinew(folder.path(), &["new", "game"]).0, 0);
    folder
}

fn edit(path: &Path, old: &str, new: &str) {
    std::fs::write(path, std::fs::read_to_string(path).unwrap().replace(old, new)).unwrap();
}

#[test]
fn the_tour_tells_what_happened_and_writes_its_report() {
    let folder = tempfile::tempdir().unwrap();
    let (status, out, _) = sinew(folder.path(), &[]);
    assert!(
        status == 0
            && out.contains("dummy's Health goes from 25 to 0")
            && out.contains("sinew-report.html"),
        "{out}"
    );
    assert!(folder.path().join("sinew-report.html").is_file());
}

#[test]
fn a_new_pack_checks_runs_records_and_replays() {
    let game = new_game();
    let (status, checked) = sinew_json(game.path(), &["check", "game"]);
    assert_eq!(
        (status, &checked["ok"], &checked["problems"], &checked["counts"]["abilities"]),
        (0, &json!(true), &json!([]), &json!(4))
    );

    assert_eq!(
        sinew_json(&game.path().join("game"), &["run", "."]).1["scenarios"]
            .as_array()
            .unwrap()
            .len(),
        4
    );

    let ran = &sinew_json(
        game.path(),
        &["run", "game/scenarios/tour.toml", "--record", "out/tour.replay"],
    )
    .1["scenarios"][0];

    assert_eq!(
        (&ran["name"], &ran["passed"], &ran["failed"]),
        (&json!("tour"), &json!(14), &json!(0))
    );

    let (status, replayed) = sinew_json(&game.path().join("out"), &["replay", "tour.replay"]);
    assert_eq!((status, &replayed["ticks"], &replayed["hash"]), (0, &json!(330), &ran["hash"]));

    edit(&game.path().join("game/abilities.toml"), "add = -25", "add = -20");
    let (status, _, error) = sinew(game.path(), &["replay", "out/tour.replay"]);
    assert!(status == 1 && error.contains("`effects.GunDamage` changed"), "{error}");
    let (status, out, _) = sinew(game.path(), &["run", "game"]);
    assert!(status == 1 && out.contains("actual:   80"), "{out}");
}

#[test]
fn wrong_content_is_1_with_its_place() {
    let game = new_game();
    edit(&game.path().join("game/pawns.toml"), "\"Athlete\"", "\"Athelte\"");
    for call in ["check", "run"] {
        let (status, reply) = sinew_json(game.path(), &[call, "game"]);
        let problem = &reply["problems"][0];
        assert_eq!(
            (status, &reply["ok"], &problem["severity"], &problem["line"], &problem["column"]),
            (1, &json!(false), &json!("error"), &json!(3), &json!(29))
        );
    }
}

#[test]
fn a_wrong_call_is_2_and_changes_nothing() {
    let game = new_game();
    let tour = "game/scenarios/tour.toml";
    for call in [
        &["new", "game"][..],
        &["check", "nowhere"],
        &["run"],
        &["run", "game", "--record", "r"],
        &["run", "--report", tour, "game"],
        &["frobnicate"],
        &["bench", "nothing"],
    ] {
        let (status, reply) = sinew_json(game.path(), call);
        assert_eq!((status, &reply["ok"]), (2, &json!(false)), "{call:?}");
    }

    assert_eq!(sinew(game.path(), &["run", tour]).0, 0);
}

#[test]
fn the_shipped_packs_have_their_counts() {
    let counts = |name| {
        let (status, reply) = sinew_json(&pack_folder(name), &["check", "."]);
        assert_eq!(status, 0);
        reply["counts"].clone()
    };

    let six = counts("six-genres");
    assert_eq!(
        ["actions", "contexts", "ability_bindings", "cover_graphs"]
            .map(|key| six[key].as_u64().unwrap()),
        [48, 7, 31, 6]
    );
    assert!(counts("seven-worlds")["contexts"].as_u64().unwrap() >= 25);
}

#[test]
fn imported_tags_print_as_json_and_as_a_pack_file() {
    let game = new_game();
    std::fs::write(game.path().join("t.ini"), "+GameplayTagList=(Tag=\"B.New\")\n+GameplayTagRedirects=(OldTagName=\"A.Old\",NewTagName=\"B.New\")").unwrap();

    let (_, reply) = sinew_json(game.path(), &["import", "tags", "t.ini"]);
    assert_eq!(
        (&reply["tags"], &reply["redirects"]),
        (&json!(["B.New"]), &json!({ "A.Old": "B.New" }))
    );

    let pack = sinew::content::Pack::from_toml(&sinew(game.path(), &["import", "tags", "t.ini"]).1)
        .unwrap();
    assert!(pack.content.names().tag("A.Old").is_some());
}

#[test]
fn names_stay_text_in_the_report() {
    let game = new_game();
    edit(
        &game.path().join("game/scenarios/dash.toml"),
        "version = 1",
        "version = 1\nname = '</script><img src=x>/*DATA*/'",
    );
    assert_eq!(sinew(game.path(), &["run", "game", "--report", "r.html"]).0, 0);

    let page = std::fs::read_to_string(game.path().join("r.html")).unwrap();
    assert!(
        page.contains("img src=x")
            && !page.contains("<img")
            && page.matches("</script>").count() == 2
    );
}
