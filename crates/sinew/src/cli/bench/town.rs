//! The levels and the walkers of the movement benchmarks. `benches/peers` compiles this file too.

use sinew_collision::{BoxDef, Geometry, HeightFieldDef, Shapes};
use sinew_core::collision::Collision;
use sinew_core::{Rng, Vec3, math};

/// Half the side of the ground, in metres.
const HALF: f32 = 100.0;

fn hills(x: f32, z: f32) -> f32 {
    let wave = |degrees| math::sin_cos(degrees).0;
    2.0 * wave(x * 6.0) * wave(z * 5.0)
        + 0.3 * wave(x * 31.0 + z * 17.0)
        + 0.05 * wave(x * 140.0) * wave(z * 110.0)
}

/// 1,000 boxes, a quarter of them low enough to step on, on a flat floor or on 80,000 triangles.
pub(crate) fn town(terrain: bool) -> Shapes {
    let mut rng = Rng::new(7);
    let mut shapes = Shapes::default();
    for _ in 0..1000 {
        let x = rng.between(-HALF, HALF);
        let z = rng.between(-HALF, HALF);
        let height = if rng.chance(0.25) { rng.between(0.1, 0.4) } else { rng.between(0.6, 3.0) };
        let size = Vec3::new(rng.between(0.5, 3.0), 2.0 * height, rng.between(0.5, 3.0));
        let at = Vec3::new(x, if terrain { hills(x, z) } else { 0.0 }, z);
        shapes.boxes.push(BoxDef::new(at, size).turned(rng.between(0.0, 90.0), 0.0));
    }

    if terrain {
        let heights =
            (0..=200).map(|z| (0..=200).map(|x| hills(x as f32 - HALF, z as f32 - HALF)).collect());
        shapes.height_fields.push(HeightFieldDef::new(
            Vec3::new(-HALF, 0.0, -HALF),
            1.0,
            heights.collect(),
        ));
    } else {
        shapes.boxes.push(BoxDef::new(Vec3::NEG_Y, Vec3::new(2.0 * HALF, 2.0, 2.0 * HALF)));
    }

    shapes
}

/// Walks straight ahead, and turns now and then.
#[derive(Clone)]
pub(crate) struct Walker {
    pub start: Vec3,
    rng: Rng,
    heading: Vec3,
    ticks_left: u32,
}

impl Walker {
    /// `count` walkers, each a little above the level.
    pub(crate) fn scatter(count: u64, level: &Geometry) -> Vec<Self> {
        let walker = |seed| {
            let mut rng = Rng::new(seed);
            let above =
                Vec3::new(rng.between(-HALF, HALF) * 0.9, 20.0, rng.between(-HALF, HALF) * 0.9);
            let fall = level.cast_ray(above, Vec3::NEG_Y, 99.0).map_or(20.0, |hit| hit.distance);
            Self { start: above - Vec3::Y * (fall - 3.1), rng, heading: Vec3::X, ticks_left: 0 }
        };

        (0..count).map(walker).collect()
    }

    /// The level unit vector that the walker wants to go along on this tick.
    pub(crate) fn heading(&mut self, at: Vec3) -> Vec3 {
        if self.ticks_left == 0 {
            let inward = Some(-at.with_y(0.0)).filter(|way| way.abs().max_element() > HALF * 0.85);
            self.heading =
                inward.map_or(math::direction(self.rng.between(0.0, 360.0), 0.0), Vec3::normalize);
            self.ticks_left = 30 + self.rng.below(90);
        }

        self.ticks_left -= 1;
        self.heading
    }
}
