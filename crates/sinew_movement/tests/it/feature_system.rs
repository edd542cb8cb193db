//! Modes, input bits, data, hooks, and what features send.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use sinew_core::{FeatureCommand, Names, Tag, Vec3};
use sinew_movement::features::{Climbing, Cover, Swimming, Traversal};
use sinew_movement::{
    Feature, Features, Mode, MoveContext, MoveMode, Mover, SnapshotSection, VisibleFeatureStates,
};

use crate::rig::*;

/// Writes down each hook that is called. A jump with its input held puts the pawn in its mode for two ticks.
#[derive(Clone, Default)]
struct Spy {
    bits: usize,
    log: Arc<Mutex<Vec<String>>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Secrets {
    ticks: u8,
    pose: u8,
    fuel: u8,
}

impl Spy {
    fn note(&self, line: impl ToString) {
        self.log.lock().unwrap().push(line.to_string());
    }

    fn take(&self) -> String {
        std::mem::take(&mut *self.log.lock().unwrap()).join(", ")
    }
}

impl Feature for Spy {
    const NAME: &'static str = "spy";
    const MODES: &'static [Mode] = &[Mode::new("first"), Mode::new("second")];
    type State = Secrets;

    fn inputs(&self) -> Vec<Option<Tag>> {
        vec![None; self.bits]
    }
    fn initialise(&self) -> Secrets {
        Secrets { fuel: 9, ..Secrets::default() }
    }
    fn begin(&self, state: &mut Secrets, _: &mut MoveContext<'_>) {
        self.note(format!("begin {}", state.fuel));
    }
    fn end(&self, _: &mut Secrets, _: &mut MoveContext<'_>) {
        self.note("end");
    }
    fn before_movement(&self, state: &mut Secrets, pawn: &mut MoveContext<'_>) {
        state.pose = pawn.start_data().unwrap_or(state.pose);
        self.note(if pawn.pressed(0) { "pressed" } else { "before" });
    }
    fn take_over_jump(&self, state: &mut Secrets, pawn: &mut MoveContext<'_>) -> bool {
        if pawn.held(0) {
            pawn.enter(1);
            state.ticks = 2;
        }
        pawn.held(0)
    }
    fn allow_jump(&self, state: &Secrets, _: &MoveContext<'_>) -> bool {
        state.pose != 7
    }
    fn step(&self, state: &mut Secrets, mode: u8, pawn: &mut MoveContext<'_>) {
        self.note(format!("step {mode} {}", pawn.take_jump() || pawn.jump_pressed()));
        state.ticks -= 1;
        state.fuel -= 1;
        if state.ticks == 0 {
            pawn.leave();
        }
    }
    fn after_movement(&self, _: &mut Secrets, _: &mut MoveContext<'_>) {
        self.note("after");
    }
    fn max_speed(&self, state: &Secrets, speed: f32, _: &MoveContext<'_>) -> f32 {
        speed - f32::from(state.pose) / 2.0
    }
    fn mode_changed(&self, _: &mut Secrets, from: MoveMode, pawn: &mut MoveContext<'_>) {
        self.note(format!("{from:?} to {:?}", pawn.mover.mode));
    }
    fn corrected(&self, state: &Secrets, mover: &Mover) {
        self.note(format!("corrected {} {}", state.fuel, mover.position.x));
    }
    fn is_counting(&self, state: &Secrets) -> bool {
        state.pose == 7
    }
    fn shown(&self, state: &Secrets) -> Secrets {
        Secrets { pose: state.pose, ..Secrets::default() }
    }
    fn describe(&self, _: &Secrets, section: &mut SnapshotSection) {
        section.add("mood", "wary");
    }
}

/// A pawn with cover, which takes five bits and four modes, and then a spy.
fn spied() -> (Run, Spy) {
    let spy = Spy { bits: 1, ..Spy::default() };
    (Run::new(Variant::PLAIN, &[floor()], Vec3::ZERO).with(Cover::default()).with(spy.clone()), spy)
}

#[test]
fn modes_are_handed_out_in_order_from_the_first() {
    let numbers = |features: Features| {
        let features = features.with(Swimming::default()).unwrap().with(Spy::default()).unwrap();
        features
            .modes()
            .skip(3)
            .map(|(mode, name)| format!("{mode:?} {name}"))
            .collect::<Vec<_>>()
            .join(", ")
    };

    assert_eq!(
        numbers(Features::default()),
        "Custom(10) swimming, Custom(11) diving, Custom(12) climbing_out, Custom(13) first, Custom(14) second"
    );
    assert!(numbers(Features::from_mode(251)).ends_with("Custom(255) second"));

    let full = Features::from_mode(255).with(Spy::default()).err();
    assert_eq!(
        full.as_deref(),
        Some("with `spy`, these features need modes up to 256, and the last is 255")
    );
}

#[test]
fn there_are_32_input_bits() {
    let with = |bits| {
        Features::default().with(Cover::default()).unwrap().with(Spy { bits, ..Spy::default() })
    };
    assert_eq!(with(27).unwrap().bit("spy", 26), Some(1 << 31));
    assert_eq!(
        with(28).err().as_deref(),
        Some("with `spy`, these features ask for 33 input bits, and there are 32")
    );
}

#[test]
fn hooks_run_in_order_and_entering_a_mode_clears_the_jump() {
    let (mut run, spy) = spied();
    run.tick();
    assert_eq!(spy.take(), "begin 9, before, after");
    run.input.features.bits = 0b10_0000;
    assert!(!run.jump().jumped);
    assert_eq!(spy.take(), "pressed, Walking to Custom(15), step 1 false, after");
    assert!(!run.tick().jumped && !run.tick().jumped);
    assert_eq!(spy.take(), "before, step 1 false, Custom(15) to Walking, after, before, after");
    run.features.end(&mut run.mover, &run.def, &run.level);
    assert_eq!(spy.take(), "end");
}

#[test]
fn start_data_is_read_before_the_move_and_a_feature_can_slow_and_ground_the_pawn() {
    let (mut run, _) = spied();
    assert_eq!(run.tick().hints.data_len() + run.input.features.data_len(), 0);
    assert!(
        run.features.set_start_data(&mut run.input.features, "spy", &7u8)
            && run.input.features.data_len() == 3
    );

    assert!(!run.jump().jumped);
    assert_eq!(run.push(FORWARD).wait(30).velocity().z, -2.5);
    assert!(
        !run.features.set_start_data(&mut run.input.features, "spy", &[1.0f32; 12]),
        "48 bytes leave no room for the heading"
    );
    assert_eq!(run.input.features.data_len(), 3);
}

#[test]
fn a_command_is_combined_only_with_no_feature_input_data_or_counting() {
    let (mut run, _) = spied();
    let mut command = FeatureCommand::default();
    assert!(run.wait(1).features.clone().may_combine(&run.mover, &command));
    command.bits = 1;
    assert!(!run.features.may_combine(&run.mover, &command));
    run.features.set_start_data(&mut run.input.features, "spy", &7u8);
    assert!(!run.features.may_combine(&run.mover, &run.input.features));
    run.tick();
    assert!(!run.features.may_combine(&run.mover, &FeatureCommand::default()));
}

#[test]
fn a_correction_brings_the_state_with_the_position_and_then_tells_the_feature() {
    let (mut client, spy) = spied();
    let (mut server, _) = spied();
    server.mover.teleport(Vec3::X * 5.0);
    server.input.features.bits = 0b10_0000;
    server.jump();
    client.wait(3);
    spy.take();
    client.features.correct(&mut client.mover, &server.mover);
    assert_eq!(spy.take(), "corrected 8 5");

    client.input = server.input.clone();
    assert_eq!(client.wait(5).mover, server.wait(5).mover);
}

#[test]
fn others_are_sent_only_the_shown_part_and_only_when_it_changes() {
    let (mut run, _) = spied();
    let mut now = VisibleFeatureStates::default();
    let mut theirs = VisibleFeatureStates::default();
    let mut sent = Vec::new();

    for tick in 0..6u8 {
        run.features.set_start_data(&mut run.input.features, "spy", &(tick / 4 * 3));
        run.input.features.bits = 0b1000;
        run.input.jump = tick == 1;
        run.tick();
        run.features.show(&run.mover, &mut now);
        for (place, state) in now.changes_since(&theirs.clone()) {
            theirs.apply(place, state.clone());
            sent.push((tick, place));
        }
    }

    assert_eq!(sent, [(4, 1)]);
    assert_eq!(theirs.get::<Spy>(&run.features), Some(Secrets { pose: 3, ticks: 0, fuel: 0 }));
}

#[test]
fn a_snapshot_lists_the_mode_and_a_section_for_each_feature() {
    let (mut run, _) = spied();
    run.input.features.bits = 0b10_0000;
    run.jump();

    let snapshot = run.features.snapshot(&run.mover, &Names::default());
    assert_eq!(
        snapshot.sections.iter().map(|section| section.name).collect::<Vec<_>>(),
        ["mover", "cover", "spy"]
    );

    let text = snapshot.to_string();
    assert!(
        text.starts_with("second (mode 15)\n")
            && text.ends_with("spy\n  ticks: 1\n  fuel: 8\n  mood: wary\n"),
        "{text}"
    );
}

#[test]
fn another_order_of_features_is_refused_with_both_lists() {
    let features =
        Features::default().with(Traversal::default()).unwrap().with(Climbing::default()).unwrap();
    assert_eq!(features.compare(&["traversal", "climbing"]), Ok(()));

    let refusal = features.compare(&["climbing", "traversal"]).unwrap_err().to_string();
    assert_eq!(
        refusal,
        "the movement features differ: [traversal, climbing] here, and [climbing, traversal] on the other side"
    );
}

#[test]
fn in_one_of_the_games_own_modes_it_stays_where_it_is() {
    let (mut run, _) = spied();
    run.wait(1).mover.teleport(Vec3::Y * 3.0);
    run.mover.mode = MoveMode::Custom(4);
    run.push(FORWARD).jump();
    assert_eq!((run.wait(30).at(), run.mode()), (Vec3::Y * 3.0, "custom"));
}
