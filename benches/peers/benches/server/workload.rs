//! The players that both servers have.

use std::time::Duration;

use sinew_core::{Rng, Vec2, Vec3};

pub const PLAYERS: u64 = 64;
pub const TICK: Duration = Duration::from_nanos(16_666_667);

/// Where a player starts: on a grid, 6 m apart.
pub fn start(number: u64) -> Vec3 {
    Vec3::new((number % 8) as f32 * 6.0 - 21.0, 0.0, (number / 8) as f32 * 6.0 - 21.0)
}

/// A player who runs in curves, and never keeps the mouse still.
pub struct Player {
    rng: Rng,
    pub yaw: f32,
    pub pitch: f32,
    pub stick: Vec2,
    /// Degrees a tick.
    turning: f32,
    ticks_left: u32,
}

impl Player {
    pub fn new(number: u64) -> Self {
        Self {
            rng: Rng::new(number),
            yaw: 0.0,
            pitch: 0.0,
            stick: Vec2::Y,
            turning: 0.0,
            ticks_left: 0,
        }
    }

    pub fn tick(&mut self) {
        if self.ticks_left == 0 {
            self.turning = self.rng.between(0.5, 2.0);
            self.stick = Vec2::new(self.rng.below(3) as f32 - 1.0, 1.0);
            self.ticks_left = 30 + self.rng.below(60);
        }

        self.ticks_left -= 1;
        self.yaw = (self.yaw + self.turning + self.rng.between(-0.2, 0.2)).rem_euclid(360.0);
        self.pitch = self.rng.between(-0.3, 0.3);
    }
}
