//! Jumping: the buffer, coyote time, further jumps in the air, and short jumps.

use sinew_core::{Time, math};

use crate::feature::Hook;
use crate::mover::JumpState;
use crate::{Features, MoveContext, MoveMode, Stance};

impl MoveContext<'_> {
    /// Notes a new press of jump, which then waits for the length of the jump buffer.
    pub(crate) fn read_jump(&mut self) {
        let jump = &mut self.mover.jump;
        self.jump_pressed = self.input.jump && !jump.held && !self.input.helpless;
        jump.held = self.input.jump;
        if self.jump_pressed || self.input.helpless {
            jump.waiting = self.jump_pressed.then_some(self.def.jump_buffer);
        }
    }

    /// Jumps if a press is waiting and the pawn may, unless a feature takes the press.
    pub(crate) fn try_jump(&mut self, features: &Features) {
        if self.mover.jump.waiting.is_none()
            || !matches!(self.mover.mode, MoveMode::Walking | MoveMode::Falling)
        {
            return;
        } else if features.any(self, Hook::TakeOverJump) {
            self.mover.jump.waiting = None;
            return;
        }

        let JumpState { coyote, made, .. } = self.mover.jump;
        let first = self.mover.ground.is_some() || made == 0 && coyote > Time::ZERO;
        let made = if first { 0 } else { made.max(1) };

        if made >= self.def.jumps
            || self.mover.stance == Stance::Prone
            || features.any(self, Hook::ForbidJump)
        {
            return;
        }

        let up = self.mover.up;
        let speed = self.def.takeoff_speed();

        // Up a steep slope, a plain jump would not leave the ground behind.
        let climbing = self
            .mover
            .ground
            .map_or(0.0, |ground| self.solver().gradient(ground.normal).dot(self.mover.velocity));

        let rising = if first { 0.0 } else { self.mover.velocity.dot(up) };
        let takeoff = math::at_least(math::at_least(speed, climbing + speed / 2.0), rising);
        self.mover.velocity = self.mover.level(self.mover.velocity) + up * takeoff;

        // A first jump adds to the speed of the ground, also of ground that the pawn has just walked off.
        if self.mover.ground.is_some() {
            self.mover.jump.ground_rise = self.carrier_velocity().dot(up);
        } else if first {
            self.mover.velocity += up * self.mover.jump.ground_rise;
        } else {
            self.mover.jump.ground_rise = 0.0;
        }
        self.lift_off();

        self.mover.jump = JumpState {
            waiting: None,
            coyote: Time::ZERO,
            made: made + 1,
            rising: true,
            ..self.mover.jump
        };
        self.moved.jumped = true;
    }

    /// The pawn's upward speed, relative to the ground that it last stood on.
    pub(crate) fn relative_rise(&self) -> f32 {
        self.mover.velocity.dot(self.mover.up) - self.mover.jump.ground_rise
    }

    /// Shortens the rise once jump is let go.
    pub(crate) fn cut_jump(&mut self) {
        let rising = self.relative_rise();
        let mover = &mut *self.mover;
        mover.jump.rising &= rising > 0.0 && mover.mode == MoveMode::Falling;
        if mover.jump.rising && !self.input.jump {
            mover.jump.rising = false;
            let most =
                self.def.short_jump_height.map_or(rising, |height| self.def.speed_to_rise(height));
            mover.velocity -= mover.up * math::at_least(rising - most, 0.0);
        }
    }

    /// Runs down the jump buffer and coyote time.
    pub(crate) fn age_jump(&mut self) {
        let is_descending = self.relative_rise() <= 0.0;
        let ground_rise = self.carrier_velocity().dot(self.mover.up) + 0.0;
        let jump = &mut self.mover.jump;
        let dt = self.dt;

        // A press on the tick of landing is kept, however short the buffer.
        let just_landed = self.moved.landed.is_some();
        jump.waiting = jump.waiting.filter(|left| *left >= dt || just_landed).map(|left| left - dt);

        match self.mover.mode {
            MoveMode::Walking => {
                jump.coyote = self.def.coyote_time;
                jump.made = 0;
                jump.ground_rise = ground_rise;
            }
            MoveMode::Falling if is_descending => jump.coyote = jump.coyote - dt,
            MoveMode::Falling => jump.coyote = Time::ZERO,
            _ => {
                jump.coyote = Time::ZERO;
                jump.made = 0;
                jump.ground_rise = 0.0;
            }
        }
    }
}
