//! The shipped scenarios on a bad link.

use serde_json::{Value, json};

use crate::command::sinew_json;
use crate::repository;

const BAD: [&str; 2] = ["--net", "rtt=150,jitter=20,loss=5"];

fn run(path: &str, more: &[&str]) -> Vec<Value> {
    let (status, result) = sinew_json(&repository(), &[&["run", path], more].concat());
    assert_eq!(status, 0, "{result}");
    result["scenarios"].as_array().unwrap().clone()
}

#[test]
fn a_player_whom_no_one_disturbs_is_never_corrected() {
    for path in ["packs/starter", "packs/course/scenarios/course.toml"] {
        for scenario in run(path, &BAD) {
            let net = &scenario["net"];
            assert_eq!(
                (&net["corrections"], &scenario["failed"]),
                (&json!(0), &json!(0)),
                "{scenario}"
            );
            assert!(net["bytes_up_per_second"].as_f64().unwrap() > 1000.0, "{scenario}");
        }
    }
}

#[test]
fn a_stun_from_another_player_is_one_correction() {
    assert_eq!(run("packs/arena/scenarios/stun.toml", &BAD)[0]["net"]["corrections"], 1);
}

#[test]
fn every_shipped_scenario_holds_on_a_bad_link_and_states_its_corrections() {
    let on_a_link =
        run("packs", &BAD).iter().filter(|scenario| scenario["net"].is_object()).count();
    assert!(on_a_link > 100);
    assert!(files_with("\nmax_corrections = ", &repository().join("packs")) >= on_a_link);
}

/// How many TOML files under a path have this text.
fn files_with(text: &str, path: &std::path::Path) -> usize {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| files_with(text, &entry.unwrap().path())).sum(),
        Err(_) => usize::from(std::fs::read_to_string(path).is_ok_and(|file| file.contains(text))),
    }
}

#[test]
fn scenarios_that_act_on_what_another_has_just_done_hold_on_a_far_link() {
    for path in [
        "arena/scenarios/finisher",
        "seven-worlds/scenarios/play/period",
        "six-genres/scenarios/play/stealth",
    ] {
        assert_eq!(
            run(&format!("packs/{path}.toml"), &["--net", "rtt=300,jitter=50,loss=10"])[0]["failed"],
            0
        );
    }
}

#[test]
fn damage_is_a_correction_that_names_its_attribute_and_moves_nothing() {
    let net = &run("packs/arena/scenarios/two-players.toml", &BAD)[0]["net"];
    assert!(net["corrections"].as_u64() > Some(0) && net["moves"] == 0, "{net}");
    assert!(net["described"][0].as_str().unwrap().contains("attributes[Health]"), "{net}");
}
