//! What a game's own Rust can rely on.

use sinew::prelude::*;

use crate::{run, starter_with, wall_run};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Blink(f32);

impl CustomStep for Blink {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext) -> Flow {
        let mover = step.part_mut::<Mover>().unwrap();
        mover.teleport(mover.position + Vec3::X * self.0);
        Flow::Done
    }
}

const BLINK: &str = "abilities.Dash = { input = 'InputTag.Ability.Dash', steps = [{ blink = 3 }] }";

#[test]
fn a_step_that_moves_its_pawn_at_once_is_told_as_a_teleport() {
    let mut extensions = Extensions::default();
    extensions.abilities.add_step::<Blink>("blink");

    let outcome = run(
        &starter_with(BLINK, &extensions),
        "script = [{ tick = 1, press = 'W' }, { tick = 5, tap = 'Shift' }]
        expect = [{ at = 5, position = { x = 3 } }, { by = 20, event = { kind = 'teleported', count = 1 } }]",
    );

    assert!(outcome.is_ok(), "{outcome}");
}

#[test]
fn a_step_that_is_not_registered_is_told_how_to_be() {
    let problems = Pack::from_toml("abilities.A.steps = [{ teleport_home = {} }]").err().unwrap();
    assert!(problems[0].help.as_ref().unwrap().contains("`Extensions`"), "{problems}");
}

#[test]
fn a_game_reads_the_state_of_a_feature_that_its_pawn_has() {
    let mut extensions = Extensions::default();
    extensions.movement.add_feature::<wall_run::WallRun>();

    let runner = "pawns.Runner.features = [{ wall_run = { time = 1, min_speed = 3, kick = 4 } }]";
    let pack = starter_with(runner, &extensions);
    let world = run(&pack, "ticks = 2\npawns.runner = { type = 'Runner', at = [5, 0, 0] }").world;
    let has = |pawn: &Pawn| pawn.feature_state::<wall_run::WallRun>(&pack.content).is_some();
    assert_eq!(world.pawns().iter().map(has).collect::<Vec<_>>(), [false, true]);
    assert_eq!(format!("{:?}", Time::from_frames(18)), "0.3 s");
}
