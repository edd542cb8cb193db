use sinew_ability::{AbilityEvent, CueAction, CuePlayer};
use sinew_core::{PawnId, Tick};

use crate::rig::{HERO, Rig};

const PACK: &str = "abilities.P = { net = 'local', steps = [{ cue = 'Cue' }, { window = { cues = ['A'], time = 1 } }] }";

fn simulate() -> (Rig, Vec<(PawnId, AbilityEvent)>) {
    let mut rig = Rig::able(&["P"], PACK);
    rig.activate("P").unwrap();
    let events = rig.world.events().to_vec();
    (rig, events)
}

fn flush(player: &mut CuePlayer, rig: &Rig) -> Vec<&'static str> {
    let mut actions = Vec::new();
    player.flush(rig.hero().looping_cues().iter().map(|cue| (HERO, *cue)), |action| {
        actions.push(match action {
            CueAction::Play(_, cue) if cue.local => "play",
            CueAction::Withdraw(..) => "withdraw",
            CueAction::Start(..) => "start",
            CueAction::Stop(..) => "stop",
            _ => "other",
        });
    });
    actions
}

#[test]
fn a_tick_simulated_again_does_not_play_its_cues_twice() {
    let mut player = CuePlayer::default();
    for expected in [vec!["play", "start"], vec![]] {
        let (rig, events) = simulate();
        player.observe(Tick(5), events);
        player.observe(Tick(6), []);
        assert_eq!(flush(&mut player, &rig), expected);
    }

    let (mut rig, _) = simulate();
    assert_eq!(flush(&mut player, rig.wait(1.0)), ["stop"]);
    assert_eq!((rig.count("cue_added"), rig.count("cue_removed")), (1, 1));
}

#[test]
fn a_mispredicted_cue_is_withdrawn() {
    let (rig, events) = simulate();
    let mut player = CuePlayer::default();
    player.observe(Tick(5), events.clone());
    flush(&mut player, &rig);
    player.observe(Tick(5), []);

    let corrected = Rig::able(&["P"], PACK);
    assert_eq!(flush(&mut player, &corrected), ["withdraw", "stop"]);

    player.observe(Tick(7), events);
    player.observe(Tick(7), []);
    assert!(
        flush(&mut player, &corrected).is_empty(),
        "one that is corrected before it plays never does"
    );
}
