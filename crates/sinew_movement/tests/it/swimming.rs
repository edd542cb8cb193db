//! Floating, wading, diving, breath and banks.

use sinew_core::Vec3;
use sinew_core::level::{Volume, VolumeKind};
use sinew_movement::features::{Swimming, SwimmingState};

use crate::rig::*;

/// Where its feet float: 0.8 of its height down.
const AFLOAT: f32 = -1.408;

fn water() -> Volume {
    Volume::new(VolumeKind::Water, v(0.0, -5.0, -10.0), v(30.0, 10.0, 20.0))
}

fn pool(variant: Variant, bank: f32, start: Vec3, swimming: Swimming) -> Run {
    let boxes = [
        block([-15.0, -11.0, 0.0], [15.0, -10.0, -20.0]),
        block([-15.0, -10.0, -20.0], [15.0, bank, -30.0]),
    ];
    Run::with_volumes(variant, &boxes, &[water()], start).with(swimming)
}

#[test]
fn a_plunge_comes_up_and_floats_without_flicker() {
    for variant in variants() {
        let mut run = pool(variant, 0.3, v(0.0, 8.0, -10.0), Swimming::default());
        assert_eq!(run.wait(2).modes(600), ["falling", "swimming", "diving", "swimming"]);

        let afloat = run.at();
        run.near("its depth", afloat.y, AFLOAT, 0.005);
        assert_eq!(run.wait(300).at(), afloat);
        run.input.jump = true;
        assert_eq!(run.push(Vec3::X).modes(120), ["swimming"]);
        run.near("its speed", run.velocity().x, variant.speed / 2.0, 1e-3);
    }
}

#[test]
fn wading_in_and_out_changes_mode_once_each_way() {
    for (variant, pitch) in variants().flat_map(|variant| [(variant, 15.0), (variant, 35.0)]) {
        let mut run = Run::with_volumes(
            variant,
            &[slope(v(0.0, 0.0, 0.0), -pitch, 19.0)],
            &[water()],
            v(0.0, 0.0, -0.3),
        )
        .with(Swimming::default());

        let ticks = run.ticks_for(12.0);
        assert_eq!(run.wait(2).push(FORWARD).modes(ticks), ["walking", "swimming"], "{variant:?}");

        let mut modes = vec![run.mode()];
        run.push(Vec3::Z)
            .until("it got out", 2 * ticks, |run| (modes.push(run.mode()), run.at().y > -0.4).1);
        modes.dedup();
        assert_eq!(modes, ["swimming", "walking"], "{variant:?}");

        // Standing just where swimming starts.
        run.push(FORWARD).reach("swimming", ticks);
        assert_eq!(run.push(Vec3::ZERO).modes(300), ["swimming"]);
    }
}

#[test]
fn a_diver_runs_out_of_breath_and_gets_it_back() {
    let mut swimming = Swimming::default();
    let ([gasp, _], _) = tags(0);
    swimming.breath = 2.0;
    swimming.drowning = Some(gasp);

    let mut run = pool(Variant::PLAIN, 0.3, v(0.0, AFLOAT, -10.0), swimming);
    run.input.crouch = true;
    run.reach("diving", 40);

    let gasps: Vec<_> = (1..=250).filter(|_| run.tick().signals() == [(gasp, 1.0)]).collect();
    assert!(
        gasps.len() == 3
            && gasps
                .iter()
                .zip([120, 180, 240])
                .all(|(tick, due): (&i32, _)| tick.abs_diff(due) <= 1),
        "{gasps:?}"
    );

    run.input.crouch = false;
    run.input.pitch = 90.0;
    run.push(FORWARD).reach("swimming", 240);
    run.wait(30);
    assert_eq!(run.features.state::<Swimming>(&run.mover), Some(SwimmingState::default()));
}

#[test]
fn buoyancy_and_the_current_carry_an_idle_swimmer() {
    for buoyancy in [1.0, 0.0, -0.5] {
        let mut swimming = Swimming::default();
        let mut river = water();
        swimming.buoyancy = buoyancy;
        river.current = Vec3::X * 2.0;

        let mut run =
            Run::with_volumes(Variant::PLAIN, &[], &[river], v(0.0, -6.0, -10.0)).with(swimming);
        assert_eq!(run.wait(60).velocity(), v(2.0, buoyancy, 0.0));
    }
}

#[test]
fn it_climbs_out_on_a_low_bank_only() {
    for (variant, bank) in
        variants().flat_map(|variant| [0.0, 0.7, 1.0].map(|bank| (variant, bank)))
    {
        let mut run = pool(variant, bank, v(0.0, AFLOAT, -19.5), Swimming::default());
        run.push(FORWARD).wait(30).jump();
        if bank < 0.8 {
            assert_eq!(run.modes(90), ["climbing_out", "walking"]);
            run.near("its height", run.at().y, bank, NEAR);
        } else {
            assert_eq!(run.modes(90), ["swimming"]);
        }
    }
}
