//! Taking cover, sliding, peeking, changing cover and vaulting out.

use sinew_core::cover::{CoverGraph, CoverGraphId};
use sinew_core::data::{Document, Loader};
use sinew_core::{FeatureCommand, Id, Names, Problems, Vec3};
use sinew_movement::Stance;
use sinew_movement::features::Cover;

use crate::rig::*;
use crate::volumes::Roll;

const TAKE: u8 = 0;
const ADVANCE: u8 = 2;

const GRAPH: &str = "
[cover_graphs.Yard]
anchors = [
    { name = 'Low', position = [0, 0, 0], normal = [0, 0, 1], width = 4, height = 1.1, peek_right = true },
    { name = 'High', position = [1, 0, -8], normal = [0, 0, 1], width = 2, height = 2, peek_left = true },
    { name = 'Kerb', position = [20, 0, 0], normal = [0, 0, 1], width = 2, height = 0.59 },
]
edges = [['Low', 'High']]";

fn yard(start: Vec3) -> Run {
    let mut problems = Problems::default();
    let root = Document::from_layers(&[("cover.toml", GRAPH)], &mut problems);
    let mut loader = Loader::new(&root, Names::default(), &mut problems);
    loader.declare::<CoverGraphId>();

    let boxes = [
        floor(),
        block([-2.0, 0.0, 0.0], [2.0, 1.1, -0.5]),
        block([0.0, 0.0, -8.0], [2.0, 2.0, -8.5]),
    ];

    let mut run = Run::new(Variant::PLAIN, &boxes, start).with(Cover::default());
    run.level.cover = Some(CoverGraph::read_all(&mut loader)[CoverGraphId::from_index(0)].clone());
    run.wait(1);
    run
}

fn in_low_cover() -> Run {
    let mut run = yard(v(0.0, 0.0, 2.0));
    assert_eq!(run.tap("cover", TAKE), None);
    run.wait(30).is_at(v(0.0, 0.0, RADIUS + 0.05), NEAR);
    run
}

#[test]
fn it_attaches_from_a_fair_angle_to_cover_that_is_high_enough() {
    let along = |dot: f32| v((1.0 - dot * dot).sqrt(), 0.0, -dot);
    let cases = [
        (0.0, 1.0, 0.21, None),
        (0.0, 1.0, 0.19, Some("wrong_angle")),
        (20.0, 1.0, 1.0, Some("too_low")),
        (0.0, 2.5, 1.0, Some("no_cover")),
        (0.0, -1.0, 1.0, Some("no_cover")),
    ];

    for (x, z, dot, refusal) in cases {
        let mut run = yard(v(x, 0.0, z));
        assert_eq!(run.push(along(dot)).tap("cover", TAKE), refusal);
        assert_eq!(run.mode() == "in_cover", refusal.is_none());
    }
}

#[test]
fn it_slides_by_the_projected_stick_and_stops_at_the_ends() {
    let mut run = in_low_cover();
    assert_eq!((run.mover.stance(), run.mover.rail), (Stance::Crouching, Some(Vec3::X)));

    // 0.6 of 2.5 m/s.
    run.push(v(0.6, 0.0, -0.8)).wait(60).is_at(v(1.5, 0.0, RADIUS + 0.05), NEAR);
    run.push(Vec3::NEG_X).wait(120).is_at(v(RADIUS - 2.0, 0.0, RADIUS + 0.05), NEAR);
    run.tap("cover", TAKE);
    assert_eq!(
        (run.wait(1).mode(), run.mover.stance(), run.mover.rail),
        ("walking", Stance::Standing, None)
    );
}

#[test]
fn it_peeks_over_low_cover_and_round_an_open_end_only() {
    let mut run = in_low_cover();
    run.input.features.bits = 0b10;
    assert_eq!((run.wait(5).mode(), run.mover.stance()), ("peeking", Stance::Standing));
    run.push(Vec3::NEG_X).wait(90).is_at(v(RADIUS - 2.0, 0.0, RADIUS + 0.05), NEAR);
    run.push(Vec3::X).wait(120).is_at(v(2.4, 0.0, RADIUS + 0.05), NEAR);
    assert_eq!((run.mode(), run.mover.stance()), ("peeking", Stance::Crouching));
    run.input.features.bits = 0;
    run.wait(20).is_at(v(2.0 - RADIUS, 0.0, RADIUS + 0.05), NEAR);
    assert_eq!(run.mode(), "in_cover");
}

#[test]
fn it_runs_round_its_cover_to_a_linked_anchor_and_back() {
    let mut run = in_low_cover();
    assert_eq!(run.push(Vec3::NEG_X).tap("cover", ADVANCE), Some("no_link"));
    assert_eq!(run.push(Vec3::ZERO).wait(1).tap("cover", ADVANCE), None);
    assert_eq!(run.modes(180), ["changing_cover", "in_cover"]);
    run.near("its place", run.at().z, -8.0 + RADIUS + 0.05, NEAR);
    assert_eq!(
        (run.mover.stance(), run.jump().refused.map(|refusal| refusal.reason)),
        (Stance::Standing, Some("too_high"))
    );

    // Start data names the anchor, and one that is not linked is refused.
    for (anchor, mode) in [(2u16, "in_cover"), (999, "in_cover"), (0, "changing_cover")] {
        assert!(run.features.set_start_data(&mut run.input.features, "cover", &anchor));
        assert_eq!(run.wait(1).mode(), mode);
    }

    run.input.features = FeatureCommand::default();
    assert_eq!(run.modes(240), ["changing_cover", "in_cover"]);
    run.near("its place", run.at().z, RADIUS + 0.05, NEAR);
}

#[test]
fn jump_vaults_out_of_low_cover() {
    let mut run = in_low_cover();
    run.jump();
    assert_eq!(run.modes(90), ["vaulting_cover", "falling", "walking"]);
    run.check(run.at().z < -0.84 && run.at().y < NEAR, "it is not beyond");
}

#[test]
fn cover_follows_gravity() {
    for roll in [1, 2, 3].map(Roll) {
        let boxes = [floor(), block([-2.0, 0.0, 0.0], [2.0, 1.1, -0.5])];
        let mut run = roll.run(&boxes, &[], v(0.0, 0.0, 2.0)).with(Cover::default());
        run.level.cover = yard(Vec3::ZERO).level.cover;
        assert_eq!(run.wait(1).tap("cover", TAKE), None);

        // It slides to where its side is level with the end of the cover, and then vaults.
        run.push(roll.of(Vec3::X))
            .wait(90)
            .is_at(roll.of(v(2.0 - RADIUS, 0.0, RADIUS + 0.05)), NEAR);
        run.push(Vec3::ZERO).jump();
        assert_eq!(run.modes(90), ["vaulting_cover", "falling", "walking"]);
    }
}
