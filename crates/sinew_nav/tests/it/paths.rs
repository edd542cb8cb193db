//! Paths, and one pawn that follows them.

use sinew_collision::{Geometry, Shapes};
use sinew_core::collision::{Capsule, Collision};
use sinew_core::level::{Surface, SurfaceId, Volume, VolumeKind};
use sinew_core::{Id, Rng, Vec3};
use sinew_nav::{Baker, PathRequest, PathSearch, Piece, Progress};

use crate::levels::{KINDS, generate};
use crate::rig::{Rig, at, block, walker, yard};

/// A wall 8 m wide across the origin.
fn wall() -> Shapes {
    yard(20.0, [block([-4.0, 0.0, -0.1], [4.0, 3.0, 0.1])])
}

/// A ramp that rises 4 m toward −Z, over ground that can be walked on, to a deck.
fn ramp_over_floor() -> Shapes {
    let slope =
        sinew_collision::BoxDef::new(at(0.0, 1.9, 0.0), at(3.0, 0.2, 12.65)).turned(0.0, 18.435);
    yard(12.0, [slope, block([-1.5, 3.8, -10.0], [1.5, 4.0, -6.0])])
}

#[test]
fn a_path_over_open_ground_is_one_straight_leg() {
    let mut rig = Rig::new(walker(), &yard(60.0, []));
    let mut rng = Rng::new(1);

    for _ in 0..200 {
        let [from, to] =
            [(); 2].map(|()| at(rng.between(-55.0, 55.0), 0.0, rng.between(-55.0, 55.0)));
        let path = rig.path(from, to);
        assert_eq!(path.points().len(), 2, "{path:?}");
    }
}

#[test]
fn a_path_cuts_no_corner_through_a_wall() {
    for seed in 0..4 {
        let mut rng = Rng::new(seed);
        let mut rig = Rig::new(walker(), &generate(KINDS[0], &mut rng));
        let corners: Vec<_> = rig
            .mesh
            .polygons()
            .flat_map(|polygon| polygon.edges().map(|edge| edge.0).next())
            .collect();

        for _ in 0..100 {
            let [from, to] = [(); 2].map(|()| corners[rng.below(corners.len() as u32) as usize]);
            let path = rig.path(from, to);

            // Half of the pawn's radius is clear all along, which the mover slides out to the whole.
            for leg in path.points().windows(2).filter(|leg| leg[0].at.y == leg[1].at.y) {
                for step in 0..=50 {
                    let body = Capsule::upright(
                        leg[0].at.lerp(leg[1].at, step as f32 / 50.0) + Vec3::Y * 0.2,
                        0.15,
                        1.5,
                    );
                    rig.level
                        .contacts(&body, 0.0, &mut |contact| panic!("{path:?} meets {contact:?}"));
                }
            }
        }
    }
}

#[test]
fn a_goal_on_a_ramp_is_not_taken_for_the_floor_below_it() {
    let mut rig = Rig::new(walker(), &ramp_over_floor());
    let below = at(0.0, 0.0, -3.0);
    let above = at(0.0, 3.0, -3.0);

    // The ramp can be stepped onto at z = 4.7 at the earliest, so the way is at least twice 7.7 m.
    let path = rig.path(below, above);
    assert!(path.is_reached() && (15.0..21.0).contains(&path.length()), "{path:?}");
    assert!(rig.walk(below, above, 6.0).is_some());
    assert!(rig.walk(at(5.0, 0.0, 5.0), below, 3.0).is_some());
}

#[test]
fn stairs_are_climbed_wherever_a_seam_crosses_them() {
    // A tile's seams are at x = 0 and z = 0.
    for shift in (0..12).map(|step| step as f32 * 0.11) {
        let step = |index: u32| {
            block(
                [shift - 1.5, 0.0, -6.0],
                [shift, 0.25 * (index + 1) as f32, 1.0 + shift - 0.3 * index as f32],
            )
        };
        let mut rig = Rig::new(walker(), &yard(8.0, (0..10).map(step)));
        let [foot, head] = [at(shift - 0.75, 0.0, 5.0), at(shift - 0.75, 2.5, -5.0)];

        assert!(rig.path(foot, head).length() < 11.0, "at {shift}");
        assert!(rig.walk(foot, head, 2.7).is_some(), "at {shift}");
    }
}

#[test]
fn an_unreachable_goal_gives_the_nearest_place_and_says_so() {
    let mut rig = Rig::new(walker(), &yard(12.0, [block([-12.0, 0.0, -0.5], [12.0, 3.0, 0.5])]));

    for goal in [at(3.0, 0.0, -6.0), at(3.0, 0.0, -500.0)] {
        let path = rig.path(at(-5.0, 0.0, 8.0), goal);
        assert!(!path.is_reached());
        assert!(path.points().last().unwrap().at.distance(at(3.0, 0.0, 0.84)) < 0.15, "{path:?}");
    }

    rig.send(at(-5.0, 0.0, 8.0), at(3.0, 0.0, -6.0));
    assert!(rig.run(3.0).is_some());
    assert_eq!(rig.navigator(0).progress(), Progress::Unreachable);
}

#[test]
fn a_dear_surface_or_volume_is_walked_round_unless_that_costs_more() {
    let length = |surface_cost: f32, volume_cost: f32| {
        let mut mud = block([-3.0, 0.0, -2.0], [3.0, 0.05, 2.0]);
        mud.surface = Some(SurfaceId::from_index(0));
        let mut smoke = Volume::new(VolumeKind::Air, Vec3::Y, at(6.0, 2.0, 4.0));
        smoke.cost = Some(volume_cost);
        let mut shapes = yard(12.0, [mud]);
        shapes.volumes.push(smoke);

        let mut surface = Surface::default();
        surface.cost = Some(surface_cost);
        let mut baker = Baker::new(walker()).with_surfaces([surface].into_iter().collect());
        let mesh = baker.bake(&[Piece::new(0, &Geometry::new(&shapes))], &[]).unwrap();
        PathSearch::default().find(&mesh, at(0.0, 0.0, 6.0), at(0.0, 0.0, -6.0)).length().round()
    };

    // Straight across is 8 m and 4 m at the cost. Round the side is 5 + 4 + 5 m.
    assert_eq!(
        [length(1.2, 1.0), length(3.0, 1.0), length(1.0, 3.0), length(1.0, 1.2)],
        [12.0, 14.0, 14.0, 12.0]
    );
}

#[test]
fn a_search_in_slices_keeps_to_its_budget_and_finds_the_same_path() {
    let mut rig = Rig::new(walker(), &generate(KINDS[0], &mut Rng::new(3)));
    let [least, most] = rig.level.bounds().unwrap();
    let [from, to] = [0.3, 0.7].map(|share| {
        rig.mesh.nearest_point(least.lerp(most, share).with_y(least.y + 1.0), 5.0).unwrap()
    });
    let whole = rig.path(from, to);

    // A new search for each slice has no memory of the last, as after a rollback.
    for forgets in [false, true] {
        let mut search = PathSearch::default();
        let mut request = PathRequest::new(from, to);

        let path = loop {
            if forgets {
                search = PathSearch::default();
            }
            match search.work_on(&rig.mesh, &request, 3) {
                (_, Some(path)) => break path.clone(),
                (work, None) => assert_eq!(work, 3),
            }
            request.work += 3;
        };

        assert!(request.work > 6);
        assert_eq!(path, whole);
    }
}

#[test]
fn a_new_goal_on_every_tick_does_not_hold_a_pawn_up() {
    let mut rig = Rig::new(walker(), &wall());
    let mut rng = Rng::new(1);
    rig.send(at(0.0, 0.0, 3.0), at(0.0, 0.0, -8.0));

    // The way is about 15 m, which takes 2.5 s.
    for _ in 0..200 {
        rig.navigator(0).go_to(at(rng.between(-1.0, 1.0), 0.0, rng.between(-9.0, -7.0)), 0.5);
        rig.step();
    }
    assert!(rig.pawns[0].mover.position.distance(at(0.0, 0.0, -8.0)) < 1.5);
}

#[test]
fn a_pawn_that_is_teleported_drops_its_path_at_once() {
    let mut rig = Rig::new(walker(), &wall());
    rig.send(at(1.0, 0.0, 3.0), at(0.0, 0.0, -8.0));
    rig.run(0.3);

    rig.pawns[0].mover.teleport(at(-6.0, 0.0, -8.0));
    rig.step();
    assert_eq!(rig.navigator(0).path().len(), 1);
    assert!(rig.run(1.3).is_some());
}
