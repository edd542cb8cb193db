//! The order of one step.

use sinew_core::collision::Collision;
use sinew_core::level::{Volume, VolumeKind};
use sinew_core::{Quat, Time, Vec3};

use crate::feature::Hook;
use crate::sweep::{GroundRule, Solver};
use crate::{Features, MoveContext, MoveInput, MoveMode, Moved, Mover, MoverDef};

impl Features {
    /// Advances a pawn with these features by `dt`. With a `dt` of zero, platforms still carry and push it.
    pub fn step(
        &self,
        mover: &mut Mover,
        def: &MoverDef,
        input: &MoveInput<'_>,
        level: &dyn Collision,
        dt: Time,
    ) -> Moved {
        let mut context = MoveContext::new(mover, def, input, level, dt);
        context.step_with(self);
        context.moved
    }
}

impl<'a> MoveContext<'a> {
    /// One step of the mover, from top to bottom.
    fn step_with(&mut self, features: &Features) {
        features.sync_slots(self);
        if let Some(body) = self.mover.crushed_by.take() {
            self.pinned_before.push(body);
            self.pinned_before.extend(self.mover.also_crushed_by.drain(..));
        }
        self.mover.turned = 0.0;

        if self.dt == Time::ZERO {
            self.ride();
            self.stay();
        } else {
            self.face_gravity();
            self.read_input();

            features.interrupt(self);
            features.any(self, Hook::Before);
            self.try_jump(features);

            self.ride();
            self.advance(features);
            self.age_jump();

            for active in self.mover.forces.iter_mut() {
                active.age += self.dt;
            }

            self.mover.shoved = false;
            self.mover.feature_bits = self.input.features.bits;

            features.announce(self);
            features.any(self, Hook::After);
        }

        features.announce(self);
        self.moved.crushed = self.mover.crushed_by.is_some() && self.pinned_before.is_empty();
    }

    /// Takes the wish, starts or ends flight, and notes a press of jump.
    fn read_input(&mut self) {
        let input = self.input;
        let mover = &mut *self.mover;
        let able = !input.helpless && input.wish.length_squared().is_finite();
        mover.wish = if able { mover.level(input.wish).clamp_length_max(1.0) } else { Vec3::ZERO };

        match (mover.mode, input.fly) {
            (MoveMode::Walking | MoveMode::Falling, true) => {
                self.lift_off();
                self.mover.mode = MoveMode::Flying;
            }
            (MoveMode::Flying, false) => self.leave(),
            (MoveMode::Falling, _) => self.lift_off(),
            _ => {}
        }

        if self.mover.shoved && self.mover.velocity.dot(self.mover.up) > 1e-3 {
            self.lift_off();
        }
        self.read_jump();
    }

    /// Moves the pawn by its ruling force, or else by its mode.
    fn advance(&mut self, features: &Features) {
        let built_in = !matches!(self.mover.mode, MoveMode::Custom(_));
        if built_in {
            self.choose_stance();
            self.cut_jump();
        }

        self.mover.sprinting = built_in
            && self.input.sprint
            && self.mover.stance == crate::Stance::Standing
            && self.mover.wish != Vec3::ZERO;

        if self.is_stalled() {
            for &body in &self.pinned_before {
                self.mover.pin(body);
            }
            return;
        }

        let from = self.mover.position;
        match (self.mover.ruling_force(), self.mover.mode) {
            (Some(force), _) => self.apply_force(force),
            (_, MoveMode::Walking) => self.run(features),
            (_, MoveMode::Falling) => self.fall(features),
            (_, MoveMode::Flying) => self.fly(features),
            (_, MoveMode::Custom(_)) => features.run_mode(self),
        }

        if !self.travelled {
            self.stay();
        }
        self.watch_for_stall(from);
    }

    /// Keeps the pawn where it is, unless something pushes it.
    fn stay(&mut self) {
        let velocity = self.mover.velocity;
        self.travel(
            Vec3::ZERO,
            if self.mover.mode == MoveMode::Walking {
                GroundRule::FollowGround
            } else {
                GroundRule::Free
            },
        );
        self.mover.velocity = velocity;
    }

    /// Moves for one tick at `velocity`, and as added forces say.
    pub(crate) fn travel(&mut self, velocity: Vec3, ground_rule: GroundRule) {
        let added = if std::mem::replace(&mut self.travelled, true) {
            Vec3::ZERO
        } else {
            self.mover.added_velocity() + self.input.push
        };

        let sane = |velocity: Vec3| {
            if velocity.length_squared().is_finite() {
                velocity.clamp_length_max(MoverDef::MAX_SPEED)
            } else {
                Vec3::ZERO
            }
        };

        self.mover.velocity = sane(self.mover.velocity);
        let delta = sane(velocity + added) * self.seconds();
        self.travel_among_bodies(delta, ground_rule);
        if matches!(self.mover.mode, MoveMode::Walking | MoveMode::Falling) {
            self.mover.mode =
                if self.mover.ground.is_some() { MoveMode::Walking } else { MoveMode::Falling };
        }
    }

    pub(crate) fn solver(&self) -> Solver<'a> {
        self.solver_for(self.level)
    }

    /// A solver for the pawn as it is now, in any level.
    pub(crate) fn solver_for<'l>(&self, level: &'l dyn Collision) -> Solver<'l> {
        let mut solver = Solver::new(level, &self.capsule(), self.def, self.walkable);
        solver.was_pinned = !self.pinned_before.is_empty();
        solver
    }

    /// Turns the pawn to stand against the gravity where it is. The smallest gravity volume around it wins.
    fn face_gravity(&mut self) {
        let capsule = self.capsule();
        let mut down = self.mover.gravity.unwrap_or(self.def.gravity_direction);
        let mut smallest = (f32::MAX, [0.0; 3]);

        self.level.volumes(&capsule, &mut |volume: &Volume| {
            let way = match volume.is {
                VolumeKind::Gravity(way) => way,
                VolumeKind::Planet => volume.at - capsule.axis()[0],
                _ => return,
            };

            // Of two volumes of one size, the direction decides, so that their order does not.
            let rank = (volume.size.element_product(), way.to_array());
            if rank < smallest && volume.contains(capsule.centre()) {
                down = way;
                smallest = rank;
            }
        });

        let old = capsule.up;
        if down == -old {
            return;
        }

        let new = (Vec3::ZERO - down).normalize_or(capsule.up) + Vec3::ZERO;
        if old.distance_squared(new) < 1e-6 {
            return;
        }

        // A pawn that is turned right over keeps the way that it faces.
        let forward = self.mover.frame * Vec3::NEG_Z;
        let (axis, cosine) = if old.dot(new) < -0.9999 {
            (forward, 0.0)
        } else {
            (old.cross(new), 1.0 + old.dot(new))
        };
        let turn = Quat::from_xyzw(axis.x, axis.y, axis.z, cosine).normalize();

        // A slight turn rolls the pawn on its lower sphere, so that it stays on the ground.
        let slight = old.dot(new) > 0.98;
        let pivot = if slight { capsule.radius } else { capsule.height / 2.0 };
        if !slight {
            self.lift_off();
        }

        let mover = &mut *self.mover;
        mover.position += (old - new) * pivot;
        mover.up = new;
        mover.frame = if new == Vec3::Y && cosine == 0.0 && mover.frame.w == 0.0 {
            Quat::IDENTITY
        } else {
            (turn * mover.frame).normalize()
        };

        if mover.ground.is_some() {
            mover.velocity = mover.level(turn * mover.velocity);
        }
    }
}

impl Mover {
    /// Advances by `dt`, with no features. With features, call [`Features::step`].
    pub fn step(
        &mut self,
        def: &MoverDef,
        input: &MoveInput<'_>,
        level: &dyn Collision,
        dt: Time,
    ) -> Moved {
        Features::default().step(self, def, input, level, dt)
    }
}
