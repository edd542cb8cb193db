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
fn every_shipped_scenario_holds_on_a_bad_link() {
    assert!(run("packs", &BAD).len() > 30);
}
