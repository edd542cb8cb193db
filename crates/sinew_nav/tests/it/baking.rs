//! What a mesh is made from, and what a baker keeps.

use sinew_collision::{Geometry, Shapes};
use sinew_core::Rng;
use sinew_nav::{BakeError, BakedTiles, Baker, NavMesh, PathSearch, Piece};

use crate::levels::{KINDS, generate};
use crate::rig::{Rig, at, block, jumper, walker, yard};

/// Every edge and link of a mesh, as text.
fn described(mesh: &NavMesh) -> String {
    let edges: Vec<_> =
        mesh.polygons().map(|polygon| polygon.edges().collect::<Vec<_>>()).collect();
    format!("{edges:?} {:?}", mesh.links().collect::<Vec<_>>())
}

/// A wall across a yard, with a doorway of this width.
fn wall_with_gap(width: f32) -> Shapes {
    yard(
        20.0,
        [
            block([-20.0, 0.0, 2.0], [4.0, 3.0, 2.3]),
            block([4.0 + width, 0.0, 2.0], [20.0, 3.0, 2.3]),
        ],
    )
}

#[test]
fn each_agent_gets_a_mesh_of_its_own_size() {
    let passes = |radius: f32, width: f32| {
        let mut agent = walker();
        agent.def.radius = radius;
        Rig::new(agent, &wall_with_gap(width))
            .path(at(0.0, 0.0, -3.0), at(0.0, 0.0, 7.0))
            .is_reached()
    };

    assert!(passes(0.34, 0.9));
    assert!(!passes(0.34, 0.66));
    assert!(!passes(0.6, 1.15));
    assert!(passes(0.6, 1.6));
}

#[test]
fn steps_and_slopes_are_those_of_the_mover() {
    let steps_up = |height: f32| {
        let mut rig = Rig::new(walker(), &yard(8.0, [block([0.0, 0.0, -3.0], [6.0, height, 3.0])]));
        rig.path(at(-4.0, 0.0, 0.0), at(3.0, height, 0.0)).is_reached()
    };
    assert_eq!([0.3, 0.44, 0.47, 0.6].map(steps_up), [true, true, false, false]);

    // A rise of 3 m over 3.3 m is 42°, and over 2.7 m it is 48°.
    let climbs = |length: f32| {
        let mut shapes = yard(8.0, [block([-2.0, 0.0, -4.0], [2.0, 3.0, 0.0])]);
        shapes.ramps.push(block([-2.0, 0.0, 0.0], [2.0, 3.0, length]));
        Rig::new(walker(), &shapes).path(at(0.0, 0.0, 6.0), at(0.0, 3.0, -2.0)).is_reached()
    };
    assert_eq!([3.3, 2.7].map(climbs), [true, false]);
}

#[test]
fn a_door_bakes_only_its_own_tiles_and_only_once() {
    let level = Geometry::new(&wall_with_gap(2.0));
    let door = Geometry::new(&Shapes::from_iter([block([4.0, 0.0, 2.0], [6.0, 3.0, 2.3])]));
    let open = [Piece::new(0, &level)];
    let shut = [Piece::new(0, &level), Piece::new(1, &door)];
    let passes = |mesh: &NavMesh| {
        PathSearch::default().find(mesh, at(0.0, 0.0, -3.0), at(0.0, 0.0, 7.0)).is_reached()
    };

    let mut baker = Baker::new(walker());
    assert!(passes(&baker.bake(&open, &[]).unwrap()));
    let whole = baker.tiles_baked();

    let mesh = baker.bake(&shut, &[]).unwrap();
    assert!(!passes(&mesh));
    assert!(passes(&baker.bake(&open, &[]).unwrap()));
    assert_eq!(baker.tiles_baked(), whole + 1);

    assert_eq!(described(&mesh), described(&Baker::new(walker()).bake(&shut, &[]).unwrap()));
}

#[test]
fn a_mesh_is_the_same_whatever_was_baked_before_it() {
    for seed in 0..5 {
        let mut rng = Rng::new(seed);
        let level = Geometry::new(&generate(KINDS[seed as usize], &mut rng));
        let [least, most] = level.bounds().unwrap();
        let middle = least.midpoint(most).with_y(least.y);
        let wall = Geometry::new(&Shapes::from_iter([block(
            (middle - 1.0).into(),
            (middle + at(3.0, 2.5, -0.5)).into(),
        )]));
        let pieces = [Piece::new(0, &level), Piece::new(1, &wall)];

        let mut used = Baker::new(jumper());
        used.bake(&pieces[..1], &[]).unwrap();
        let [again, fresh] =
            [used, Baker::new(jumper())].map(|mut baker| baker.bake(&pieces, &[]).unwrap());

        assert_eq!(described(&again), described(&fresh));
        assert_eq!(again.hash(), fresh.hash());
    }
}

#[test]
fn tiles_that_were_baked_ahead_are_not_baked_again() {
    let level = Geometry::new(&generate(KINDS[1], &mut Rng::new(1)));
    let mut first = Baker::new(jumper());
    let baked = first.bake(&[Piece::new(0, &level)], &[]).unwrap();
    let tiles = BakedTiles::from_bytes(&first.baked_tiles().to_bytes()).unwrap();

    let mut second = Baker::new(jumper());
    second.add_tiles(&tiles);
    assert_eq!(described(&second.bake(&[Piece::new(7, &level)], &[]).unwrap()), described(&baked));
    assert_eq!(second.tiles_baked(), 0);

    let mut other = Baker::new(walker());
    other.add_tiles(&tiles);
    other.bake(&[Piece::new(0, &level)], &[]).unwrap();
    assert_eq!(other.tiles_baked(), first.tiles_baked());
}

#[test]
fn a_damaged_file_is_refused_with_the_cause() {
    let level = Geometry::new(&wall_with_gap(2.0));
    let mut baker = Baker::new(walker());
    baker.bake(&[Piece::new(0, &level)], &[]).unwrap();
    let bytes = baker.baked_tiles().to_bytes();
    let flaw = |bytes: &[u8]| BakedTiles::from_bytes(bytes).err().unwrap();

    let mut changed = bytes.clone();
    changed[100] ^= 1;
    let mut newer = bytes.clone();
    newer[8] = 2;

    assert!(flaw(b"").contains("not a navigation file"));
    assert!(flaw(&bytes[..bytes.len() / 2]).contains("cut short"));
    assert!(flaw(&changed).contains("damaged"));
    assert!(flaw(&newer).contains("version 2"));
}

#[test]
fn a_level_that_is_too_large_is_refused_and_an_empty_one_has_no_path() {
    let level = Geometry::new(&yard(5000.0, []));
    let refusal = Baker::new(walker()).bake(&[Piece::new(0, &level)], &[]).err();
    assert!(matches!(refusal, Some(BakeError::TooLarge { span, .. }) if span.round() == 10_000.0));

    let path = Rig::new(walker(), &Shapes::default()).path(at(0.0, 0.0, 0.0), at(1.0, 0.0, 0.0));
    assert!(!path.is_reached() && path.points().is_empty());
}
