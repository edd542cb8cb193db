//! A pack's cameras, feedback and display.

use sinew::content::presentation::Occasion;
use sinew::input::Control;
use sinew::prelude::*;

use crate::animated::pack;
use crate::repository;

#[test]
fn presentation_is_in_no_hash() {
    let hash = |text: &str| pack("armoury", text, &[]).unwrap().content.hash();
    let all = "cameras.X = {}\nsounds.X = {}\nparticles.X = {}\nfeedback.X.on = 'hit'\nhud.clock = 'Health'\nbars.Health = {}
        wheels.X = {}\nscenes.Gallery.title = 'X'\npawn_looks.Mark.boss = true\ngrips.X = {}\nsockets.X.joint = 'head'";
    assert_eq!(hash(all), hash(""));
}

#[test]
fn feedback_is_chosen_by_weapon_then_by_pack_then_by_class_and_a_cues_by_its_nearest_tag() {
    let text = "tags.declare = ['Cue.Shot.Loud.Very']
        [feedback]
        Rifles = { on = 'fired', classes = ['rifle', 'sniper'], shake = 0.1 }
        Sniper = { on = 'fired', weapons = ['Sniper'], shake = 0.2 }
        Loud = { cue = 'Cue.Shot.Loud', shake = 0.3 }
        'built_in.swing' = {}";
    let pack = pack("armoury", text, &[]).unwrap();
    let names = pack.content.names();
    let shake = |occasion, weapon: &str| {
        let id = names.find(weapon).unwrap();
        pack.presentation
            .feedback_on(occasion, Some((id, &pack.content.weapons()[id])))
            .map(|def| def.shake)
    };

    let fired =
        ["Sniper", "Rifle", "Shotgun", "Pistol"].map(|weapon| shake(Occasion::Fired, weapon));
    assert_eq!(fired, [0.2, 0.1, 0.35, 0.12].map(Some));
    assert_eq!(shake(Occasion::Swung, "Sword"), None);

    let cue = |name| {
        pack.presentation.feedback_for(names.tags().find(name).unwrap()).map(|def| def.shake)
    };
    assert_eq!(
        [cue("Cue.Shot.Loud.Very"), cue("Cue.Shot"), cue("Cue.Haste")],
        [Some(0.3), Some(0.0), None]
    );
}

#[test]
fn a_synthesised_tone_has_its_pitch_and_dies_away_and_no_built_in_sound_clips() {
    let pack = Pack::from_toml("sounds.A = { pitch = [440, 440], time = 1 }").unwrap();
    let sounds = &pack.presentation.sounds;
    let samples = sounds[pack.presentation.names.find("A").unwrap()].samples(44_100);

    let rises = samples.windows(2).filter(|pair| pair[0] <= 0.0 && pair[1] > 0.0).count();
    assert!((439..=441).contains(&rises), "{rises}");

    // Halfway through, it has a quarter of its height.
    let peak =
        |samples: &[f32]| samples.iter().fold(0.0, |most: f32, sample| most.max(sample.abs()));
    assert!((peak(&samples[22_000..22_200]) - 0.25).abs() < 0.01);

    for (_, sound) in sounds.iter() {
        assert!((0.05..=1.0).contains(&peak(&sound.samples(32_000))));
    }
}

#[test]
fn mistakes_in_presentation_are_told() {
    for (text, message) in [
        ("cameras.X.view = 'sholder'", "sholder"),
        ("cameras.X.fov = 0", "fov"),
        ("feedback.X.sound = 'built_in.shot'", "needs a `cue`"),
        ("feedback.X = { on = 'hit', cue = 'Cue.Shot' }", "not both"),
        ("feedback.X = { on = 'hit', sound = 'Bang' }", "unknown sound `Bang`"),
        ("feedback.X = { on = 'hit', rumble.strong = 1 }", "time"),
        ("sounds.X.time = 1e9", "time"),
        ("particles.X.color = 'red'", "six hexadecimal digits"),
        ("bars.Helth = {}", "unknown attribute `Helth`"),
        ("bars.Health.full = 0", "full"),
        ("pawn_looks.Mark.size = -1", "size"),
        ("scenes.Galery = {}", "unknown level `Galery`"),
        ("hud.goals = [{ text = 'Keep {Helth}' }]", "`Helth` is neither"),
    ] {
        let problems = pack("armoury", text, &[]).err().unwrap();
        assert!(problems[0].line == 2 && problems[0].message.contains(message), "{problems}");
    }
}

#[test]
fn no_shipped_pack_binds_a_key_that_the_sandbox_has() {
    use Control::*;

    for entry in std::fs::read_dir(repository().join("packs")).unwrap() {
        let pack = Pack::load(entry.unwrap().path()).unwrap();
        let mut own = vec![F1, F2, F3, F4, F5, F6, F7, F8, F9, F10];
        if !pack.presentation.hud.scoreboard.is_empty() {
            own.extend([Tab, Select]);
        }

        for (_, binding) in pack.content.input().bindings() {
            assert!(!own.contains(&binding.keys.control()), "{} binds {}", pack.name, binding.keys);
        }
    }
}
