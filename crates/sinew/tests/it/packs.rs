use sinew::content::toml_files_under;
use sinew::input::{ContextId, DeviceKind, PlayerInput};
use sinew::prelude::*;
use sinew::scenario::{RunOptions, Scenario};

use crate::{pack_folder, repository};

#[test]
fn every_scenario_passes_the_sync_test_and_replays() {
    let mut extensions = Extensions::default();
    extensions.abilities.add_step::<crate::ramp::Ramp>("ramp");
    extensions.movement.add_feature::<crate::wall_run::WallRun>();

    crate::fire::add_to(&mut extensions);
    let examples = ["custom_step", "fire", "wall_run"]
        .map(|name| repository().join(format!("crates/sinew/examples/{name}/pack")));
    let shipped =
        std::fs::read_dir(repository().join("packs")).unwrap().map(|entry| entry.unwrap().path());
    let mut options = RunOptions::sync_test();
    options.record = true;

    for folder in shipped.chain(examples) {
        let pack = Pack::load_with(&folder, &extensions).unwrap();
        let files = toml_files_under(&folder.join("scenarios")).unwrap();
        assert!(!files.is_empty());

        for file in files {
            let outcome = Scenario::load(&file, &pack).unwrap().run(&options);
            assert!(outcome.is_ok() && outcome.passed > 0, "{outcome}");
            assert_eq!(
                outcome.replay.unwrap().play(&pack.content, |_| {}).unwrap().world,
                outcome.world
            );
        }
    }
}

#[test]
fn the_stack_follows_cell_and_mode() {
    let content = Pack::load(pack_folder("seven-worlds")).unwrap().content;
    let names = content.names();
    let rules = content.input();
    let named =
        |contexts: &[ContextId]| contexts.iter().map(|&id| names.of(id)).collect::<Vec<_>>();
    let plan =
        |cell, mode| named(&rules.plan(names.find(cell), names.find(mode)).collect::<Vec<_>>());
    assert_eq!(plan("Urban", "Walk"), ["IMC_Shared_Menu", "IMC_Shared_Remap", "IMC_Urban_Walk"]);
    assert_eq!(plan("Hunter", "Dialogue"), ["IMC_Shared_Menu", "IMC_Shared_Remap", "IMC_Dialogue"]);
    assert!(names.all("cell").all(|cell| plan(cell, "Walk").len() == 3));

    let mut player = PlayerInput::new(rules.clone());
    player.follow(names.find("Urban"), names.find("Walk"), &[]);

    let swap = player.follow(names.find("SciFi"), names.find("Pilot"), &[]).clone();
    assert_eq!(
        (named(&swap.added), named(&swap.removed)),
        (vec!["IMC_SciFi_Pilot"], vec!["IMC_Urban_Walk"])
    );
    assert!(player.stack().iter().any(|entry| names.of(entry.context) == "IMC_Shared_Menu"));

    use DeviceKind::*;
    assert!(
        [Adaptive, Hotas, Wheel, Trackball, ArcadePanel, Touch, Vr]
            .iter()
            .all(|kind| rules.profiles().iter().any(|(_, profile)| profile.kind == *kind))
    );
}

#[test]
fn seven_worlds_has_its_tags_attributes_and_base_effects() {
    let folder = pack_folder("seven-worlds");
    let content = Pack::load(&folder).unwrap().content;
    let names = content.names();
    let rules = content.abilities();
    let sets = ["Combat", "Honor", "Ship", "Vehicle"]
        .map(|set| rules.attribute_sets()[names.find(set).unwrap()].len());
    assert_eq!((sets, rules.attributes().len()), ([14, 9, 11, 10], 44));

    for (attribute, default) in [
        ("Health", 100.0),
        ("MovementSpeed", 600.0),
        ("CritChance", 0.05),
        ("CritMultiplier", 1.5),
        ("Humanity", 50.0),
        ("Hull", 1000.0),
        ("Torpedoes", 12.0),
        ("Railgun", 40.0),
        ("PDC", 12000.0),
        ("Fuel", 100.0),
    ] {
        assert_eq!(rules.attributes()[names.find(attribute).unwrap()].default, default);
    }

    assert_eq!(
        sinew::content::UnrealTags::read(folder.join("DefaultGameplayTags.ini"))
            .unwrap()
            .0
            .tags
            .len(),
        22
    );

    let parse = |file| {
        sinew::core::data::parse_toml(
            file,
            &std::fs::read_to_string(folder.join(file)).unwrap(),
            &mut Default::default(),
        )
        .unwrap()
    };

    assert_eq!(
        (
            parse("pack.toml").at("tags").at("required").items().len(),
            parse("effects.toml").at("effects").entries().len()
        ),
        (17, 20)
    );

    let tagged = |tag| {
        rules
            .effects()
            .iter()
            .filter(|(_, def)| def.tags.contains(&names.tag(tag).unwrap()))
            .count()
    };

    assert_eq!((tagged("V5.Effect.Buff"), tagged("V5.Effect.Oil")), (12, 4));
}
