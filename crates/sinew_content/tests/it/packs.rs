use sinew_content::Pack;
use sinew_core::Diagnostics;

use crate::write;

const MANIFEST: (&str, &str) = ("pack.toml", "[pack]\nversion = 1\n");

fn load(files: &[(&str, &str)]) -> Result<Pack, Diagnostics> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), files);
    Pack::load(folder.path())
}

/// Each problem as `file:line:column message`.
fn problems(files: &[(&str, &str)]) -> Vec<String> {
    let found = load(files).err().unwrap();
    found
        .iter()
        .map(|p| {
            format!(
                "{}:{}:{} {}",
                p.file.rsplit(['/', '\\']).next().unwrap(),
                p.line,
                p.column,
                p.message
            )
        })
        .collect()
}

#[test]
fn the_problems_of_every_file_come_at_once() {
    let effects = "[effects.Bleed]\nduraton = 6\nmodifiers = [{ attribute = \"Helth\", add = -3 }]";
    let found = problems(&[
        MANIFEST,
        ("a/effects.toml", effects),
        ("b.toml", "attributes.Health = 1\npawns.P.movement.radius = -1\n[efects.X]"),
    ]);

    let expected = [
        "effects.toml:2:1 unknown key `duraton`",
        "effects.toml:3:28 unknown attribute `Helth`",
        "b.toml:2:27 `radius` must be from 0.05 to 10",
        "b.toml:3:2 unknown section `efects`",
    ];

    assert_eq!(found, expected);
}

#[test]
fn a_syntax_error_hides_no_other_problem_and_invents_none() {
    let found = problems(&[
        MANIFEST,
        ("a.toml", "attributes.Health = 1\nattributes.Mana = "),
        ("b.toml", "attribute_sets.S = ['Health']\neffects.E.perod = 1"),
    ]);

    assert!(
        found.len() == 2
            && found[0].starts_with("a.toml:2:")
            && found[1].ends_with("unknown key `perod`"),
        "{found:?}"
    );
}

#[test]
fn a_pack_needs_a_version_that_this_release_reads() {
    assert!(problems(&[("pack.toml", "[pack]\nversion = 2")])[0].contains("upgrade Sinew"));
    assert!(problems(&[("pack.toml", "")])[0].contains("version = 1"));
    assert!(problems(&[("other.toml", "")])[0].contains("no pack.toml"));
}

#[test]
fn a_pack_builds_on_another_but_not_on_itself() {
    let base = (
        "base/pack.toml",
        "pack = { version = 1, tick_rate = 30 }\ntags.declare = ['A']\nattributes = { Health = 1, Mana = 2 }",
    );

    let pack = load(&[("pack.toml", "pack = { version = 1, extends = ['base', './base'] }\ntags.declare = ['B']\nattributes.Health = 5"), base]).unwrap();
    let defaults: Vec<_> =
        pack.content.abilities().attributes().iter().map(|(_, def)| def.default).collect();
    assert_eq!(
        (defaults, pack.content.names().tags().declared(), pack.content.tick_rate().hertz()),
        (vec![5.0, 2.0], 2, 30)
    );

    assert_eq!(
        problems(&[("pack.toml", "pack = { version = 1, extends = ['.'] }")]),
        ["pack.toml:1:34 packs extend each other in a circle"]
    );
}

#[test]
fn the_hash_follows_meaning_and_not_layout_or_keys() {
    let hash =
        |text: &str| Pack::from_toml(&format!("{text}\n[actions.Jump]")).unwrap().content.hash();
    let plain = hash("attributes = { A = 1, B = { default = 2, min = 0 } }");

    assert_eq!(
        plain,
        hash(
            "# note\ncontexts.C.bindings = [{ action = 'Jump', keys = 'J' }]\n[attributes]\nB = { min = 0.0, default = 2 }\nA = 1"
        )
    );
    assert_ne!(plain, hash("attributes = { A = 1, B = { default = 3, min = 0 } }"));
}

#[test]
fn a_stray_byte_is_harmless_in_a_comment_and_named_in_a_name() {
    let load_bytes = |bytes: &[u8]| {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), &[MANIFEST]);
        std::fs::write(folder.path().join("a.toml"), bytes).unwrap();
        Pack::load(folder.path())
    };

    let pack = load_bytes(b"# caf\xE9\nattributes.Health = 1").unwrap();
    assert_eq!(pack.content.abilities().attributes().len(), 1);

    let problems = load_bytes(b"\nattributes.'Sant\xE9' = 1").err().unwrap();
    let problem = problems.iter().next().unwrap();
    assert!(problem.line == 2 && problem.message.contains("UTF-8"), "{problems}");
}
