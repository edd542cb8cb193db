//! Each convention of the shipped packs, broken on purpose.

use sinew::content::toml_files_under;
use sinew::prelude::*;

use crate::pack_folder;

/// Replaces the first `old` in each file, and returns every error with its help.
fn break_pack(name: &str, old: &str, new: &str) -> String {
    let folder = pack_folder(name);
    let paths = toml_files_under(&folder).unwrap().into_iter().chain(
        ["DefaultGameplayTags.ini", "weapons.csv"]
            .into_iter()
            .map(|name| folder.join(name))
            .filter(|path| path.exists()),
    );

    let edit = |path: std::path::PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap().replacen(old, new, 1);
        (
            path.strip_prefix(&folder).unwrap().to_string_lossy().replace('\\', "/"),
            text.into_bytes(),
        )
    };

    let problems =
        Pack::load_with(Files::Memory(paths.map(edit).collect()), &Extensions::default())
            .err()
            .unwrap_or_default();

    problems
        .iter()
        .map(|problem| {
            format!("{} ({})\n", problem.message, problem.help.as_deref().unwrap_or_default())
        })
        .collect()
}

#[test]
fn each_rule_of_six_genres_can_fail() {
    let anchors = "[cover_graphs.Embassy]";
    for (old, new, expected) in [
        (
            "contexts.IMC_RTS]",
            "contexts.IMC_Other]",
            "must include `IMC_RTS` (the rule `all_contexts_exist`",
        ),
        ("name = \"Crouch\"", "name = \" \"", "`actions_have_names`"),
        ("name = \"Crouch\", ", "", "must have `name`"),
        (
            "name = \"Crouch\", cells = [\"Tactical\", \"Stealth\"]",
            "name = \"Crouch\"",
            "`actions_list_cells`",
        ),
        (
            "[contexts.IMC_RTS]",
            "[contexts.IMC_Empty]\nbindings = []\n[contexts.IMC_RTS]",
            "`contexts_are_not_empty`",
        ),
        (
            "action = \"IA_Bomb\", keys",
            "action = \"IA_Bomp\", keys",
            "unknown action `IA_Bomp` (did you mean `IA_Bomb`?)",
        ),
        (
            "action = \"IA_Bomb\", keys",
            "action = \"IA_Parry\", keys",
            "`IA_Parry` does not list the cell `Arcade`",
        ),
        (
            "kind = \"2d\", modifiers = [\"cover\"]",
            "kind = \"3d\", modifiers = [\"cover\"]",
            "`move_is_2d`",
        ),
        ("modifiers = [\"cover\"]", "modifiers = [\"clamp\"]", "`move_follows_cover`"),
        ("tag = \"GA.Activation.Tag.Bomb\" }", "tag = \"State.Dead\" }", "`ability_tags`"),
        ("{ action = \"IA_Bomb\", tag", "# ", "`ability_actions_are_bound`"),
        ("\"GA_Bomb\"", "\"Bomb\"", "`ability_names`"),
        (
            anchors,
            "[cover_graphs.Bare]\nanchors = []\n[cover_graphs.Embassy]",
            "`cover_has_anchors`",
        ),
        ("edges = [[", "edges = [] # ", "`cover_has_an_edge`"),
        ("name = \"FlankLeft\"", "name = \"\"", "an anchor needs a name"),
        ("width = 2.4", "width = 0", "width must be above 0"),
        ("\"FlankRight\"]]", "\"FlankRite\"]]", "unknown anchor `FlankRite`"),
    ] {
        let found = break_pack("six-genres", old, new);
        assert!(found.contains(expected), "{old}: {found}");
    }
}

#[test]
fn each_rule_of_seven_worlds_can_fail() {
    for (old, new, expected) in [
        ("contexts.IMC_Dialogue]", "contexts.IMC_Talk]", "`enough_contexts`"),
        ("min_count = 25", "min_count = 28", "must have a length of 28 or more, not 27"),
        ("devices = [", "devices = [] # ", "`contexts_name_devices`"),
        ("priority = 1000", "priority = 1000\nremappable = false", "`contexts_are_remappable`"),
        ("\"adaptive\", \"hotas\"", "\"adaptive\"", "`piloting_suits_a_hotas`"),
        ("\"adaptive\", \"trackball\"", "\"adaptive\"", "`brawling_suits_a_trackball`"),
        (
            "priority = 200\ncells = [\"Steampunk\"]",
            "priority = 200\ncells = [\"Urban\"]",
            "`gadgets_are_steampunk`",
        ),
        ("{ index = 4, control = \"Steering\"", "# ", "`hotas_axes`"),
        ("{ index = 3, control = \"Button4\"", "# ", "`hotas_buttons`"),
        (
            "\ncells = [\"Urban\", \"Frontier\"]",
            "\ncells = [\"Urban\", \"SciFi\"]",
            "`wheel_cells`",
        ),
        ("kind = \"trackball\"", "kind = \"arcade_panel\"", "`arcade_buttons`"),
        (
            "radius = 0.1, not_in_cells = [\"MindPalace\"]",
            "radius = 0.1",
            "`no_stick_in_the_mind_palace`",
        ),
        ("\"steamvr\"", "\"openxr\"", "`one_vr_profile_a_platform`"),
        ("Tag=\"V5.Bounty\"", "Tag=\"V5.Booty\"", "the required tag `V5.Bounty` is not declared"),
    ] {
        let found = break_pack("seven-worlds", old, new);
        assert!(found.contains(expected), "{old}: {found}");
    }
}
