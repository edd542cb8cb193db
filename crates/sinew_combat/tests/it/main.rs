//! The rules of a fight, with no world.

mod hits;
mod layers;
mod loadout;
mod walls;

fn near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 2e-3, "{actual} is not {expected}");
}
