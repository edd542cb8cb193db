//! A player for any pack, who runs about, never keeps the mouse still, and presses things.

use sinew_core::{Rng, Vec2, Vec3};
use sinew_input::{ActionId, Aim, Command, Firing, Handler};
use sinew_sim::{Content, Pawn};

pub(in crate::cli) struct RandomPlayer {
    rng: Rng,
    yaw: f32,
    /// Degrees a second.
    turning: f32,
    stick: Vec2,
    button: Option<ActionId>,
    /// The seconds until the player changes direction, and until they change their button.
    left: [f32; 2],
}

impl RandomPlayer {
    pub(in crate::cli) fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            yaw: rng.between(0.0, 360.0),
            rng,
            turning: 0.0,
            stick: Vec2::ZERO,
            button: None,
            left: [0.0; 2],
        }
    }

    pub(in crate::cli) fn command(&mut self, content: &Content, pawn: &Pawn) -> Command {
        let rules = content.input();
        let rng = &mut self.rng;
        let dt = content.tick_rate().tick_length().seconds();
        let native = |handler| {
            let mut bindings =
                pawn.configs().iter().flat_map(|config| &rules.configs()[config].native);
            bindings.find(|binding| binding.handler == handler).map(|binding| binding.action)
        };

        self.left = self.left.map(|left| left - dt);
        if self.left[0] <= 0.0 {
            let blocked = pawn.mover().wall().is_some();
            self.turning = if blocked { 180.0 } else { rng.between(-60.0, 60.0) };
            self.stick = Vec2::new(rng.below(3) as f32 - 1.0, 1.0);
            self.left[0] = rng.between(0.5, 1.5);

            // A fighter's stick goes every way, and fast enough to make motions.
            if native(Handler::Motion).is_some() && pawn.movement(content).plane_lock.is_some() {
                self.stick.y = -(rng.below(2) as f32);
                self.left[0] = rng.between(0.03, 0.2);
            }
        }

        if self.left[1] <= 0.0 {
            let buttons = pawn
                .configs()
                .abilities(rules)
                .map(|binding| binding.action)
                .chain(native(Handler::Jump));

            let pick = rng.below(buttons.clone().count() as u32) as usize;
            self.button = buttons.clone().nth(pick).filter(|_| self.button.is_none());
            self.left[1] = rng.between(0.1, 0.9);
        }

        self.yaw = (self.yaw + self.turning * dt + rng.between(-0.2, 0.2)).rem_euclid(360.0);
        let mut command = Command::looking(Aim::new(self.yaw, rng.between(-0.3, 0.3)));
        let held = [
            native(Handler::Move).zip(Some(self.stick.extend(0.0))),
            self.button.zip(Some(Vec3::X)),
        ];

        for (action, value) in held.into_iter().flatten() {
            command.set(action, Firing::Triggered, value);
        }
        command
    }
}
