//! The file of navigation tiles that were baked ahead.

use std::hint::black_box;

use sinew::collision::{BoxDef, Geometry, Shapes};
use sinew::core::{StateHash, Vec3};
use sinew::movement::MoverDef;
use sinew::nav::{Agent, BakedTiles, Baker, NavMesh, PathSearch, Piece};

use super::taken;

/// Bakes a floor with a step on it, for a baker that may have its tiles already.
fn bake(baker: &mut Baker) -> NavMesh {
    let floor = BoxDef::new(Vec3::new(4.0, -0.5, 4.0), Vec3::new(7.0, 1.0, 7.0));
    let step = BoxDef::new(Vec3::new(5.0, 0.4, 5.0), Vec3::new(2.0, 0.8, 2.0));
    let level = Geometry::new(&Shapes::from_iter([floor, step]));

    baker.bake(&[Piece::new(0, &level)], &[]).expect("the level is small")
}

fn baker() -> Baker {
    Baker::new(Agent::new(MoverDef::default()))
}

pub(super) fn tiles(bytes: &[u8]) -> bool {
    let mut sealed = bytes.to_vec();
    if let Some((sum, body)) = sealed.get_mut(12..).and_then(<[u8]>::split_first_chunk_mut) {
        *sum = StateHash::of(&*body).0.to_le_bytes();
    }
    let Some(tiles) = taken(BakedTiles::from_bytes(&sealed)) else { return false };

    let mut baker = baker();
    baker.add_tiles(&tiles);
    let mesh = bake(&mut baker);

    let [low, high] = [Vec3::new(1.5, 0.0, 1.5), Vec3::new(5.0, 0.8, 5.0)];
    black_box((
        PathSearch::default().find(&mesh, low, high),
        PathSearch::default().find(&mesh, high, low),
        mesh.is_straight(low, high),
    ));
    true
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let mut baker = baker();
    bake(&mut baker);
    vec![baker.baked_tiles().to_bytes()]
}
