//! What a designer writes.

use sinew::content::UnrealTags;
use sinew::core::Id;
use sinew::prelude::*;
use sinew::scenario::{RunOptions, Scenario};

use super::{PACK, fixture, play, taken, text};
use crate::embedded::{self, FIXTURES, extensions};

/// Starts a file of a pack. Its name follows, on the same line.
const NEXT_FILE: &str = "\n#file ";

/// Loads files as a pack, and plays a few pawns of it.
pub(super) fn load_and_play(files: &[(&str, &[u8])], ticks: u32) -> bool {
    let files = files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect();
    let Some(pack) = taken(Pack::load_with(Files::Memory(files), &extensions())) else {
        return false;
    };

    let content = pack.content;
    let level = content.levels().iter().next().map(|(level, _)| level);
    let mut simulation = Simulation::new(content.clone(), World::new(&content, level, 1));
    for (pawn_type, place) in (0..content.pawns().len()).cycle().zip(0..3u8) {
        let at = Vec3::NEG_Z * 2.0 * f32::from(place);
        simulation.spawn(Spawn::new(Id::from_index(pawn_type), at).in_team(place));
    }

    play(simulation, ticks);
    true
}

pub(super) fn pack(bytes: &[u8]) -> bool {
    let all = String::from_utf8_lossy(bytes);
    let files = all.split(NEXT_FILE).filter_map(|file| file.split_once('\n'));
    load_and_play(&files.map(|(name, text)| (name, text.as_bytes())).collect::<Vec<_>>(), 60)
}

pub(super) fn pack_seeds() -> Vec<Vec<u8>> {
    let join = |files: Vec<(String, &[u8])>| {
        let definitions = files.into_iter().filter(|(name, _)| !name.starts_with("scenarios/"));
        let texts =
            definitions.filter_map(|(name, bytes)| Some((name, str::from_utf8(bytes).ok()?)));
        let all: String = texts.map(|(name, text)| format!("{NEXT_FILE}{name}\n{text}")).collect();
        all.replace("file = \"walk.animdb\"", "").into_bytes()
    };

    let file = |path: &str| embedded::file(path).expect("it is in the repository");
    let extended = ["custom_step", "wall_run"].map(|example| {
        let manifest = file(&format!("{}/{example}/pack/pack.toml", embedded::EXAMPLES));
        let manifest =
            String::from_utf8_lossy(&manifest).replace("abilities.Shoot", "abilities.Ramp");
        let (_, rest) = manifest.split_once("starter\"]\n").expect("it extends the starter");
        [join(embedded::files("packs/starter")), format!("{NEXT_FILE}own.toml\n{rest}").into()]
            .concat()
    });

    let whole = ["packs/course", "packs/six-genres", &format!("{FIXTURES}/1/pack")];
    whole.map(|pack| join(embedded::files(pack))).into_iter().chain(extended).collect()
}

pub(super) fn ini(bytes: &[u8]) -> bool {
    let listed = text(bytes).and_then(|text| taken(UnrealTags::from_ini("tags.ini", &text)));
    let manifest = b"pack.version = 1\ntags.import = ['tags.ini']";
    load_and_play(&[("pack.toml", manifest), ("tags.ini", bytes)], 0) && listed.is_some()
}

pub(super) fn ini_seeds() -> Vec<Vec<u8>> {
    let more = "+RestrictedGameplayTagList=(bAllowNonRestrictedChildren=True,Tag=\"A.B\")\r\n\
        -GameplayTagList=(Tag=\"A.B\")\n!GameplayTagList=ClearArray\n; A remark\n\
        +GameplayTagTableList=/Game/Tags.Tags\n.GameplayTagList=(Tag=C)";
    vec![fixture("pack/tags.ini"), more.into()]
}

pub(super) fn formula(bytes: &[u8]) -> bool {
    let formula = serde_json::Value::from(String::from_utf8_lossy(bytes));
    let manifest = format!(
        "pack.version = 1
        tags.declare = ['T']
        attributes = {{ A = 3, B = -2 }}
        attribute_sets.All = ['A', 'B']
        curves.C = [[0, 1], [2, 5]]
        effects.E = {{ duration = {formula}, modifiers = [{{ attribute = 'A', add = {formula} }}] }}
        pawns.P = {{ attribute_sets = ['All'], effects = ['E'] }}"
    );

    load_and_play(&[("pack.toml", manifest.as_bytes())], 1)
}

pub(super) fn formula_seeds() -> Vec<Vec<u8>> {
    let seeds = [
        "source.A * 2 - target.B / (1.5e1 + level) ^ 2",
        "if(has(T) or not(A >= 1 and B != 2), clamp(random, 0, 1), curve(C, base(A)))",
        "max(abs(-B), sqrt(floor(ceil(round(min(A, caller(T))))))) + target.has(T)",
    ];

    seeds.map(Into::into).into()
}

pub(super) fn table(bytes: &[u8]) -> bool {
    let manifest = b"pack.version = 1
        tags.declare = ['Damage.Fire', 'Amount']
        effects.Wound = {}
        combat = { damage = 'Wound', amount = 'Amount' }
        tables.weapons = ['weapons.csv']
        abilities.Fire.steps = [{ fire = {} }]
        ability_sets.All = ['Fire']
        pawns.P = { weapons = ['Rifle'], ability_sets = ['All'] }";

    load_and_play(&[("pack.toml", manifest), ("weapons.csv", bytes)], 40)
}

pub(super) fn table_seeds() -> Vec<Vec<u8>> {
    let titled = "Arms\r\n\r\nNAME;damage;\"Spread [deg]\";Notes\r\nRifle;1,5;0,25;\"a; b\"\r\n";
    vec![fixture("pack/weapons.csv"), titled.into()]
}

pub(super) fn scenario(bytes: &[u8]) -> bool {
    let read = text(bytes).and_then(|text| taken(Scenario::from_toml("input", &text, &PACK)));
    // An hour's scenario is allowed, and is no hang.
    let short = read.iter().filter(|scenario| scenario.ticks() <= 200);
    for scenario in short {
        std::hint::black_box(scenario.run(&RunOptions::default()).to_string());
    }
    read.is_some()
}

pub(super) fn scenario_seeds() -> Vec<Vec<u8>> {
    let linked = "version = 1
        net = 'rtt=50,jitter=5,loss=5'
        pawns = { a = { type = 'Hero', player = 1 }, b = { type = 'Hero', tick = 2, team = 1 } }
        script = [
            { tick = 1, stick = ['LeftStick', [0.5, 1]] },
            { tick = 3, teleport = { pawn = 'b', to = [1, 2, 3], yaw = 5 } },
            { tick = 4, apply_effect = { pawn = 'b', effect = 'Vigour', level = 2 } },
        ]
        expect = [{ by = 9, event = { kind = 'activated', count = 3 } }]";

    vec![fixture("pack/scenarios/duel.toml"), linked.into()]
}
