//! The actions that work a pawn directly, with no ability: walking, jumping, crouching and aiming.

use sinew_core::{Vec2, Vec3};
use sinew_input::{Aim, Command, Handler, PressOn};
use sinew_movement::MoveInput;

use crate::content::Content;
use crate::pawn::Pawn;
use crate::pawn::movement::Steering;

/// The sine of 22.5°, which is halfway between two of the eight aim directions.
const EIGHT_WAY_THRESHOLD: f32 = 0.3827;

/// What the native actions of one command ask for.
#[derive(Default)]
pub(super) struct NativeInput {
    /// Where to walk: x is right and y is forward. Its length is at most 1.
    pub stick: Vec2,
    /// The stick that motion inputs are read from.
    pub motion: Vec2,
    /// The stick that aims in eight directions.
    pub aim: Vec2,
    pub jump: bool,
    pub crouch: bool,
    pub prone: bool,
    pub sprint: bool,
}

impl Pawn {
    /// Adds up the command's actions by the handlers that the pawn's input configs bind them to.
    pub(super) fn read_native_input(
        &mut self,
        content: &Content,
        command: Option<&Command>,
    ) -> NativeInput {
        let mut native = NativeInput::default();
        let samples = command.map_or(&[][..], Command::actions);
        for sample in samples.iter().filter(|sample| sample.is_triggered()) {
            let pressed = self.previous.is_new_press(sample.action(), PressOn::Triggered);
            for binding in self.configs.native(&content.input, sample.action()) {
                match binding.handler {
                    Handler::Move => native.stick += sample.value().truncate(),
                    Handler::Steer => native.stick.x += sample.value().x,
                    Handler::Throttle => native.stick.y += sample.value().x,
                    Handler::Reverse => native.stick.y -= sample.value().x,
                    Handler::Drift => {
                        let way = sample.value();
                        native.stick += Vec2::new(way.x, -way.z);
                        native.jump |= way.y > 0.5;
                        native.crouch |= way.y < -0.5;
                    }
                    Handler::Motion => native.motion += sample.value().truncate(),
                    Handler::Aim8Way => native.aim += sample.value().truncate(),
                    Handler::Jump => native.jump |= pressed || self.jumping,
                    Handler::Crouch => native.crouch = true,
                    Handler::Prone => native.prone = true,
                    Handler::Sprint => native.sprint = true,
                    Handler::AutoRun => self.auto_run ^= pressed,
                    _ => {}
                }
            }
        }

        // Pulling back ends auto-run.
        self.auto_run &= command.is_some() && native.stick.y > -0.5;
        self.jumping = native.jump;
        if self.auto_run {
            native.stick.y = 1.0;
        }
        native.stick = native.stick.clamp_length_max(1.0);
        native
    }

    /// With a plane lock, the `aim_8way` stick aims along the nearest of eight ways, and at rest straight ahead.
    pub(super) fn aim_in_plane(&self, content: &Content, native: &NativeInput) -> Option<Aim> {
        let def = self.movement(content);
        def.plane_lock?;
        let mut bindings =
            self.configs.iter().flat_map(|config| &content.input.configs()[config].native);
        if !bindings.any(|binding| binding.handler == Handler::Aim8Way) {
            return None;
        }

        let snap = |part: f32| if part.abs() < EIGHT_WAY_THRESHOLD { 0.0 } else { part.signum() };
        let way = native.aim.normalize_or_zero().map(snap);
        let is_vertical = way.x == 0.0;

        let sideways = if is_vertical { native.stick.x } else { way.x };
        let ahead = self.steer(def, Vec2::X * sideways).facing;
        let pitch = way.y * if is_vertical { 90.0 } else { 45.0 };
        Some(self.aim_along(ahead, [0.0, pitch]))
    }

    /// What the command asks of the mover. A feature's input is also held while the pawn has its tag.
    pub(super) fn move_input(
        &self,
        content: &Content,
        native: &NativeInput,
        steering: &Steering,
        command: Option<&Command>,
    ) -> MoveInput<'static> {
        let mut input = MoveInput::toward(Vec3::ZERO);
        input.wish = steering.wish;
        input.facing = self.faced_side(content).unwrap_or(steering.facing);
        input.pitch = self.aim.pitch();
        input.jump = native.jump;
        input.crouch = native.crouch;
        input.prone = native.prone;
        input.sprint = native.sprint;
        input.features = command.map(|command| command.features.clone()).unwrap_or_default();

        for (tag, bit) in self.features(content).inputs().zip(0..) {
            if tag.is_some_and(|tag| self.actor.tags().has_exact(tag)) {
                input.features.bits |= 1 << bit;
            }
        }

        input
    }
}
