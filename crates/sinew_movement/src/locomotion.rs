//! The built-in modes: walking, falling and flying.

use sinew_core::{Vec3, math};

use crate::feature::Hook;
use crate::sweep::GroundRule;
use crate::{Features, Force, ForceKind, Ledges, MoveContext, MoveMode, Stance};

impl MoveContext<'_> {
    /// Takes the stance that the input asks for, or crouches if there is no room for that.
    pub(crate) fn choose_stance(&mut self) {
        let wanted = match (self.input.prone, self.input.crouch) {
            _ if self.mover.mode == MoveMode::Flying => Stance::Standing,
            _ if self.input.helpless => self.mover.stance,
            (true, _) => Stance::Prone,
            (_, true) => Stance::Crouching,
            _ => Stance::Standing,
        };

        if wanted != self.mover.stance && !self.set_stance(wanted) {
            self.set_stance(Stance::Crouching);
        }
    }

    /// The speed that full input asks for.
    fn top_speed(&mut self, features: &Features, surface: f32) -> f32 {
        let speed = match self.mover.mode {
            MoveMode::Flying => self.def.fly_speed,
            _ => self.def.speed_in(self.mover.stance, self.mover.sprinting),
        };

        self.speed = speed * surface * self.speed_scale();
        features.any(self, Hook::MaxSpeed);
        if self.speed > 0.0 { math::at_most(self.speed, crate::MoverDef::MAX_SPEED) } else { 0.0 }
    }

    /// `velocity` after a tick of speeding up, turning or braking toward `goal`.
    fn steer(&self, velocity: Vec3, goal: Vec3, grip: f32) -> Vec3 {
        self.def.steering().steer(velocity, goal, grip, self.seconds())
    }

    /// Moves a pawn that is on the ground.
    pub(crate) fn run(&mut self, features: &Features) {
        let surface = self
            .mover
            .ground
            .and_then(|ground| ground.surface)
            .map(|id| self.level.surface(id))
            .unwrap_or_default();

        let before = self.mover.level(self.mover.velocity);
        let goal = self.mover.wish * self.top_speed(features, surface.speed);
        let mut after = self.steer(before, goal, surface.grip);

        // Pushing at a wall uses up the acceleration, so a slide along it that is not asked for gets brakes of its own.
        if let Some(along) = self
            .mover
            .wall
            .filter(|wall| goal.dot(*wall) < 0.0)
            .and_then(|wall| wall.cross(self.mover.up).try_normalize())
        {
            let speed = after.dot(along);
            let asked = goal.dot(along);
            let excess =
                speed - math::between(speed, math::at_most(asked, 0.0), math::at_least(asked, 0.0));
            let most = self.def.braking * surface.grip * self.seconds();
            after -= along * math::between(excess, -most, most);
        }

        let stops_at_ledges = match self.def.ledges {
            Ledges::Fall => false,
            Ledges::Stop => true,
            Ledges::StopWhenLow => self.mover.stance != Stance::Standing,
        };

        self.move_afoot(
            before,
            after,
            if stops_at_ledges { GroundRule::StopAtLedges } else { GroundRule::FollowGround },
        );
    }

    /// Moves a pawn that is in the air.
    pub(crate) fn fall(&mut self, features: &Features) {
        let def = self.def;
        let speed = self.top_speed(features, 1.0);
        let before = self.mover.level(self.mover.velocity);
        let mut wish = self.mover.wish;

        // Pushing at a steep slope must not hold the pawn up on it.
        if let Some(slope) = self.mover.wall.filter(|wall| wall.dot(self.mover.up) > 0.05) {
            let out = self.mover.level(slope).normalize_or_zero();
            wish -= out * math::at_most(wish.dot(out), 0.0);
        }

        let after = if self.mover.wish == Vec3::ZERO {
            before.move_towards(Vec3::ZERO, def.air_braking * self.seconds())
        } else {
            // Steering adds no speed past the pawn's own, and takes none from a launch.
            let most = math::at_least(before.length(), speed * self.mover.wish.length());
            (before + wish * (def.acceleration * def.air_control * self.seconds()))
                .clamp_length_max(most)
        };

        self.move_afoot(before, after, GroundRule::FollowGround);
    }

    pub(crate) fn fly(&mut self, features: &Features) {
        let before = self.mover.velocity;
        let goal = self.wish_in_space() * self.top_speed(features, 1.0);
        self.mover.velocity = self.steer(before, goal, 1.0);
        self.travel(before.midpoint(self.mover.velocity), GroundRule::Free);
    }

    /// Moves the pawn as a ruling force says.
    pub(crate) fn apply_force(&mut self, force: Force) {
        let afoot = self.mover.ground.is_some() || self.mover.mode == MoveMode::Falling;
        let level = self.mover.level(force.velocity);
        match force.kind {
            ForceKind::Level if afoot => self.move_afoot(level, level, GroundRule::FollowGround),
            ForceKind::Level => {
                self.glide(level);
            }
            _ => {
                if force.velocity.dot(self.mover.up) > 0.0 {
                    self.lift_off();
                }

                self.mover.velocity =
                    if self.mover.ground.is_some() { level } else { force.velocity };
                self.travel(
                    self.mover.velocity,
                    if afoot { GroundRule::FollowGround } else { GroundRule::Free },
                );
            }
        }
    }

    /// Moves under gravity while the level velocity goes from `before` to `after`. The move is the
    /// mean of old and new, which is the same at any tick rate.
    pub(crate) fn move_afoot(&mut self, before: Vec3, after: Vec3, ground_rule: GroundRule) {
        let def = self.def;
        let up = self.mover.up;
        let mut rising = 0.0;
        let mut risen = 0.0;

        if self.mover.ground.is_none() {
            rising = self.mover.velocity.dot(up);
            let pull = def.pull() * if self.relative_rise() > 0.0 { 1.0 } else { def.fall_gravity };
            risen = math::at_least(
                rising - pull * self.seconds(),
                math::at_most(rising, -def.fall_speed),
            );
        }

        self.mover.velocity = after + up * risen;
        self.travel((before + up * rising).midpoint(self.mover.velocity), ground_rule);
    }
}
