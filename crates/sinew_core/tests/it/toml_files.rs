//! Reading TOML, beside the `toml` crate.

use sinew_core::data::parse_toml;
use sinew_core::{Problems, Rng};

/// A text as JSON, with its keys in order, or `None` if it is refused.
fn read(text: &str) -> Option<String> {
    let value = parse_toml("a.toml", text, &mut Problems::default())?;
    Some(serde_json::to_string(&value).unwrap())
}

fn read_by_toml_crate(text: &str) -> Option<String> {
    Some(serde_json::to_string(&text.parse::<toml::Table>().ok()?).unwrap())
}

fn random_key(rng: &mut Rng) -> String {
    let parts: Vec<_> =
        (0..=rng.below(3)).map(|_| ["a", "b", "'a'", "c"][rng.below(4) as usize]).collect();
    parts.join(".")
}

fn random_value(rng: &mut Rng) -> String {
    match rng.below(9) {
        0 => format!("{{ {} = {}, {} = 2 }}", random_key(rng), random_value(rng), random_key(rng)),
        1 => format!("[{},\n{}]", random_value(rng), random_value(rng)),
        kind => {
            ["{}", "[]", "[{}]", "0x1_f", "-1.5e3", "\"\\u00e9\"", "true"][kind as usize - 2].into()
        }
    }
}

fn random_line(rng: &mut Rng) -> String {
    match rng.below(4) {
        0 => format!("[{}]\n", random_key(rng)),
        1 => format!("[[{}]]\n", random_key(rng)),
        _ => format!("{} = {}\n", random_key(rng), random_value(rng)),
    }
}

#[test]
fn headers_and_dotted_keys_give_the_same_tables_in_the_same_order_or_are_refused_alike() {
    let mut rng = Rng::new(1);
    let mut accepted = 0;

    for _ in 0..20_000 {
        let mut text: String = (0..=rng.below(5)).map(|_| random_line(&mut rng)).collect();
        if rng.below(4) == 0 {
            text.remove(rng.below(text.len() as u32) as usize);
        }

        let expected = read_by_toml_crate(&text);
        accepted += usize::from(expected.is_some());
        assert_eq!(read(&text), expected, "{text}");
    }
    assert!((5_000..15_000).contains(&accepted), "{accepted}");
}

#[test]
fn a_large_table_finds_its_keys() {
    let headers: String = (0..100).map(|number| format!("[t.k{number}.inner]\n")).collect();
    let text = format!("{headers}[t.k7]\nx = 1\n[t]\ny = 2\n[t.k7.other]\n");
    assert_eq!(read(&text), Some(read_by_toml_crate(&text).unwrap()));
    assert_eq!(read(&format!("{text}[t.k7]")), None);
    assert_eq!(read(&format!("{text}[t.k99.inner]")), None);
}

#[test]
fn a_problem_far_into_a_file_or_a_line_has_its_place() {
    // An `é` is two bytes, so some of these lengths put one across the end of a block of the index.
    for length in [0, 510, 511, 512, 2040, 5000] {
        let word = "é".repeat(length);
        let text = format!("# {word}\n{}x = ['{word}', ?]\n", "\n".repeat(length));

        let mut problems = Problems::default();
        parse_toml("a.toml", &text, &mut problems);
        let problem = &problems.finish()[0];
        assert_eq!((problem.line, problem.column), (length + 2, length + 10), "{length}");
    }
}
