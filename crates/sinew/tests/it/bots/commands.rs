//! `sinew nav` and `sinew match`.

use serde_json::json;

use super::pack_text;
use crate::command::{sinew, sinew_json};
use crate::pack_folder;

/// A folder with a pack whose yard has a wall from x = −4 to 4, and a block that nothing leads onto.
fn yard(more: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let level = "levels.Yard.boxes = [FLOOR, { at = [0, 2, 0], size = [8, 4, 0.2] }, { at = [10, 2, 10], size = [4, 4, 4] }]";

    std::fs::write(
        folder.path().join("pack.toml"),
        format!("pack.version = 1\n{more}\n{}", pack_text("", level)),
    )
    .unwrap();
    folder
}

#[test]
fn nav_gives_a_path_or_the_nearest_place() {
    let folder = yard("");
    let query = |from, to| {
        sinew_json(
            folder.path(),
            &[
                "nav", ".", "--level", "Yard", "--pawn", "Bot", "--from", from, "--to", to,
                "--report", "a.html",
            ],
        )
    };

    // Twice the slope of a 3, 4, 5 triangle, and the pawn's own width.
    let (status, found) = query("-0.01,0,3", "0,0,-3");
    let points = found["points"].as_array().unwrap();
    assert_eq!((status, &found["ok"], &found["reached"]), (0, &json!(true), &json!(true)));
    assert!((10.0..11.5).contains(&found["length"].as_f64().unwrap()), "{found}");
    assert!(found["polygons"].as_u64() > Some(4) && found["links"].as_u64() > Some(0));
    assert_eq!((&points[0][2], &points[points.len() - 1][2]), (&json!(3.0), &json!(-3.0)));
    assert!(
        std::fs::read_to_string(folder.path().join("a.html")).unwrap().contains("Yard, for Bot")
    );

    let (status, found) = query("0,0,3", "10,4,10");
    assert_eq!((status, &found["reached"]), (0, &json!(false)));
}

#[test]
fn a_wrong_call_of_nav_or_match_says_what_is_wrong() {
    let folder = yard("");

    for (arguments, expected) in [
        ("nav .", "--pawn"),
        ("nav . --pawn Bott", "did you mean `Bot`"),
        ("nav . --pawn Bot --level Yrad", "no level `Yrad`"),
        ("nav . --pawn Bot --from 0,0,0", "--to"),
        ("nav . --pawn Bot --from 0,0 --to 0,0,0", "three numbers"),
        ("nav . --pawn Bot --from nan,0,0 --to 0,0,0", "16 km"),
        ("nav . --pawn Bot --report pack.toml", "written over"),
        ("nav . --bake", "[navigation]"),
        ("match .", "no bots"),
        ("match . --seconds 0", "above 0"),
    ] {
        let (status, _, errors) = sinew(folder.path(), &arguments.split(' ').collect::<Vec<_>>());
        assert!(status == 2 && errors.contains(expected), "{arguments}: {errors}");
    }
}

#[test]
fn tiles_that_are_baked_ahead_change_no_result_and_a_damaged_file_is_a_warning() {
    let extras = "net.extras = [{ type = 'Rover', at = [0, 0, 3] }]\npawns.Rover = { family = 'Bot', brain = { walk = 'Move', roam = 12 } }";
    let hash_in = |folder: &tempfile::TempDir| {
        sinew_json(folder.path(), &["match", ".", "--seconds", "5"]).1["hash"].clone()
    };
    let expected = hash_in(&yard(extras));
    assert!(expected.is_string());

    let folder = yard(&format!("{extras}\nnavigation.baked = 'yard.nav'"));
    let warnings = || sinew(folder.path(), &["check", "."]).2;
    assert!(warnings().contains("sinew nav PACK --bake"));

    assert!(sinew_json(folder.path(), &["nav", ".", "--bake"]).1["tiles"].as_u64() >= Some(16));
    assert_eq!((warnings().as_str(), hash_in(&folder)), ("", expected.clone()));

    let file = folder.path().join("yard.nav");
    let bytes = std::fs::read(&file).unwrap();
    std::fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();
    assert!(warnings().contains("damaged or cut short"));
    assert_eq!(hash_in(&folder), expected);
}

#[test]
fn match_plays_to_the_end_and_its_replay_agrees() {
    let folder = tempfile::tempdir().unwrap();
    let delve = pack_folder("delve");
    let delve = delve.to_str().unwrap();

    let (status, played) = sinew_json(
        folder.path(),
        &["match", delve, "--seed", "3", "--record", "a.replay", "--report", "a.html"],
    );
    assert_eq!(
        (status, &played["ended"], &played["winner"], &played["scores"]),
        (0, &json!(true), &json!("Party"), &json!([]))
    );
    assert!(
        played["pawns"].as_u64() >= Some(4)
            && played["objects"].is_u64()
            && played["stuck_seconds"].as_f64() <= Some(5.0)
    );
    assert!(
        std::fs::read_to_string(folder.path().join("a.html")).unwrap().contains("Unlock (press)")
    );

    let (status, replayed) = sinew_json(folder.path(), &["replay", "a.replay"]);
    assert_eq!(
        (status, &replayed["hash"], &replayed["ticks"]),
        (0, &played["hash"], &played["ticks"])
    );

    let (status, stopped) =
        sinew_json(folder.path(), &["match", delve, "--seconds", "1", "--sync-test"]);
    assert_eq!(
        (status, &stopped["ended"], &stopped["ticks"], &stopped["winner"]),
        (0, &json!(false), &json!(60), &json!(null))
    );
}
