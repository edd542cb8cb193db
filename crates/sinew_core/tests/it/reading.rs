use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sinew_core::data::{Document, Loader, first_difference, to_value};
use sinew_core::{Diagnostics, Names, Problems, Tag, Time, Vec3};

/// Reads `q` under `[it]`.
pub(crate) fn load<T: DeserializeOwned>(text: &str) -> (Option<T>, Names, Diagnostics) {
    let mut problems = Problems::default();
    let root = Document::from_layers(&[("test.toml", text)], &mut problems);
    let mut loader = Loader::new(&root, Names::default(), &mut problems);
    loader.declare_tags();

    let value = loader.section("it").and_then(|it| loader.read(it.at("q")));
    loader.refuse_unknown_sections();
    let names = loader.names;
    (value, names, problems.finish())
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Sample {
    tags: Vec<Tag>,
    time: Time,
    at: Vec3,
    count: u8,
}

#[test]
fn one_definition_reports_all_its_problems() {
    let text = "[tags]\ndeclare = ['Fire', 'Frost']\n[it.q]\ntags = ['Fyre', 'Frost', 'Frots']\ntime = -1\nat = [1, 2]\ncuont = 3\n[tagz]";
    let (sample, names, problems) = load::<Sample>(text);
    let found: Vec<_> =
        problems.iter().map(|p| (p.line, p.column, p.help.as_deref().unwrap_or(""))).collect();

    let expected = [
        (4, 9, "did you mean `Fire`?"),
        (4, 26, "did you mean `Frost`?"),
        (5, 8, ""),
        (6, 6, ""),
        (7, 1, "did you mean `count`?"),
        (8, 2, "did you mean `tags`?"),
    ];

    assert_eq!(found, expected);
    assert_eq!(sample.unwrap().tags, [names.tag("Frost").unwrap()]);
}

#[test]
fn a_problem_prints_with_its_source_line() {
    let (_, _, problems) = load::<Tag>("[tags]\ndeclare = ['Health']\n[it]\nq = \"Helth\"");
    let expected = "error: unknown tag `Helth`\n --> test.toml:4:5\n  |\n4 | q = \"Helth\"\n  |     ^^^^^^^ did you mean `Health`?";
    assert_eq!(problems[0].to_string(), expected);
}

#[test]
fn numbers_must_be_finite() {
    for number in ["nan", "inf", "1e39"] {
        let (value, _, problems) = load::<f32>(&format!("[it]\nq = {number}"));
        assert!(value.is_none() && problems[0].message.contains("not finite"), "{number}");
    }
}

#[test]
fn a_decimal_comma_is_named() {
    let (_, _, problems) = load::<f32>("[it]\nq = 1,5");
    assert_eq!(
        (problems[0].line, problems[0].help.as_deref()),
        (2, Some("write decimals with a point, as in 1.5"))
    );
}

#[test]
fn deep_nesting_and_floods_of_errors_are_refused() {
    let (_, _, problems) =
        load::<Sample>(&format!("[it]\nq = {}{}", "[".repeat(50_000), "]".repeat(50_000)));
    assert!(problems.has_errors());

    let (_, _, problems) =
        load::<Sample>(&format!("[it.q]\ntags = [\n{}]", "'Nope',\n".repeat(5_000)));
    assert_eq!(problems.len(), Problems::MAX_LISTED);
}

#[test]
fn a_name_is_defined_once_in_a_layer_and_replaced_by_a_later_one() {
    let mut problems = Problems::default();
    let root = Document::from_layers(
        &[("a", "[s]\nX = 1\nY = 1"), ("b", "[s]\nx = 2\nZ = 1\nz = 2")],
        &mut problems,
    );

    assert_eq!(root.at("s").to_string(), "{x: 2, Y: 1, Z: 1}");

    let problems = problems.finish();
    assert_eq!((problems.len(), problems[0].help.as_deref()), (1, Some("the other is at b:3")));
}

#[test]
fn the_first_differing_field_is_named() {
    let (sample, names, _) =
        load::<Sample>("[tags]\ndeclare = ['Fire']\n[it.q]\ntags = ['fire']\ntime = '6 frames'");
    let sample = sample.unwrap();

    assert_eq!(
        to_value(&sample, &names).unwrap().to_string(),
        "{tags: [Fire], time: 0.1, at: [0, 0, 0], count: 0}"
    );
    assert_eq!(first_difference(&sample, &sample, &names), None);

    let other = Sample { at: Vec3::new(0.0, 0.0, -0.0), count: 1, ..sample.clone() };
    assert_eq!(first_difference(&sample, &other, &names).unwrap().path, "at[2]");

    let other = Sample { tags: Vec::new(), ..sample.clone() };
    assert_eq!(
        first_difference(&sample, &other, &names).unwrap().to_string(),
        "`tags[0]` was Fire, and then absent"
    );
}
