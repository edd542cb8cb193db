//! What a feature can see and do.

use arrayvec::ArrayVec;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sinew_core::collision::{Body, Capsule, Collision};
use sinew_core::{Tag, TagQuery, Time, Vec2, Vec3, math};

use super::wire::{hint_slot, start_slot};
use crate::feature::allocation::FeatureAllocation;
use crate::sweep::{GroundRule, Solver};
use crate::{MoveInput, MoveMode, MoveRefusal, Moved, Mover, MoverDef, Stance};

/// One pawn in the middle of one step, as a [`Feature`](crate::Feature) sees it.
pub struct MoveContext<'a> {
    /// The pawn's state. To move it, use [`walk`](Self::walk) or [`glide`](Self::glide), which keep it out of walls.
    pub mover: &'a mut Mover,
    /// The pawn's numbers.
    pub def: &'a MoverDef,
    /// What the pawn asks for.
    pub input: &'a MoveInput<'a>,
    /// What is around the pawn.
    pub level: &'a dyn Collision,
    /// The length of this tick, in the pawn's own time.
    pub dt: Time,
    seconds: f32,
    /// The least upward part of a normal that can be stood on.
    pub(crate) walkable: f32,
    /// What has happened so far in this step.
    pub(crate) moved: Moved,
    pub(crate) jump_pressed: bool,
    /// Whether the pawn has been moved in this step.
    pub(crate) travelled: bool,
    /// Whether the pawn has met the moving bodies on their way, so that they now stand where the tick leaves them.
    pub(crate) bodies_have_moved: bool,
    /// Whether the level has stopped or turned a move in this step.
    pub(crate) was_blocked: bool,
    /// The bodies that had the pawn pinned as the step began.
    pub(crate) pinned_before: ArrayVec<u32, 4>,
    /// What the pawn stood on or held as the step began.
    pub(crate) first_ground: Body,
    /// The top speed, on the pawn's way through the features.
    pub(crate) speed: f32,
    /// The feature that is being called.
    pub(crate) allocation: FeatureAllocation,
    /// Whether the present mode is one that a feature may take over from.
    pub(super) open: bool,
}

impl<'a> MoveContext<'a> {
    #[inline]
    pub(crate) fn new(
        mover: &'a mut Mover,
        def: &'a MoverDef,
        input: &'a MoveInput<'a>,
        level: &'a dyn Collision,
        dt: Time,
    ) -> Self {
        Self {
            first_ground: mover.ground.map_or(mover.held, |ground| ground.body),
            bodies_have_moved: false,
            pinned_before: ArrayVec::new(),
            was_blocked: false,
            mover,
            def,
            input,
            level,
            dt,
            seconds: dt.seconds(),
            walkable: def.walkable(),
            moved: Moved::default(),
            jump_pressed: false,
            travelled: false,
            speed: 0.0,
            allocation: FeatureAllocation::default(),
            open: false,
        }
    }

    /// The length of this tick in seconds.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// The pawn's shape.
    pub fn capsule(&self) -> Capsule {
        self.mover.capsule(self.def)
    }

    /// Whether the pawn could stand on a face with this normal.
    pub fn is_walkable(&self, normal: Vec3) -> bool {
        normal.dot(self.mover.up) >= self.walkable
    }

    /// Whether the pawn's tags pass a query. With no query, they pass.
    pub fn passes(&self, query: Option<&TagQuery>) -> bool {
        query.is_none_or(|query| {
            query.matches(self.input.tags.into_iter().flat_map(|tags| tags.iter()))
        })
    }

    /// What attributes and tags multiply the pawn's speeds by.
    pub fn speed_scale(&self) -> f32 {
        let by_tag = self.def.speed_by_tag.iter().filter(|(tag, _)| self.input.has(**tag));
        let scale = by_tag.fold(self.input.speed_scale, |scale, (_, factor)| scale * factor);
        if scale > 0.0 { math::at_most(scale, 1e3) } else { 0.0 }
    }

    /// The pawn's wish as a stick: (right, forward) from where it looks.
    pub fn stick(&self) -> Vec2 {
        let wish = self.mover.wish;
        let facing = self.input.facing;
        Vec2::new(wish.dot(facing.cross(self.mover.up)), wish.dot(facing))
    }

    /// The way that the pawn asks to go or, if it asks for none, that it looks.
    pub fn heading(&self) -> Vec3 {
        self.mover.wish.normalize_or(self.input.facing)
    }

    /// The pawn's wish in three dimensions: forward follows its pitch, jump rises and crouch sinks.
    pub fn wish_in_space(&self) -> Vec3 {
        let input = self.input;
        let forward = self.stick().y;
        let (sin, cos) = math::sin_cos(self.input.pitch);

        let rise = if input.helpless {
            0.0
        } else {
            f32::from(i8::from(input.jump) - i8::from(input.crouch))
        };

        (self.mover.wish
            + input.facing * (forward * (cos - 1.0))
            + self.mover.up * (forward * sin + rise))
            .clamp_length_max(1.0)
    }

    /// Whether this feature's `index`th input is held.
    pub fn held(&self, index: u8) -> bool {
        !self.input.helpless && self.has_bit(self.input.features.bits, index)
    }

    /// Whether this feature's `index`th input went down on this tick. In `after_movement`, this is always false.
    pub fn pressed(&self, index: u8) -> bool {
        self.held(index) && !self.has_bit(self.mover.feature_bits, index)
    }

    fn has_bit(&self, bits: u32, index: u8) -> bool {
        index < self.allocation.bits && bits >> (self.allocation.first_bit + index) & 1 == 1
    }

    /// Whether jump went down on this tick, and no mode has been entered since.
    pub fn jump_pressed(&self) -> bool {
        self.jump_pressed
    }

    /// Uses up a press of jump that is waiting. Returns false if none is.
    pub fn take_jump(&mut self) -> bool {
        self.mover.jump.waiting.take().is_some()
    }

    /// What the command gave this feature to start from. The data comes from the player, so check it.
    pub fn start_data<T: DeserializeOwned>(&self) -> Option<T> {
        self.input.features.get(start_slot(self.allocation.index))
    }

    /// What this feature found on the client, on this tick. The hint comes from the player, so verify it.
    pub fn hint<T: DeserializeOwned>(&self) -> Option<T> {
        self.input.features.get(hint_slot(self.allocation.index))
    }

    /// Notes what this feature found, for a client to send with the pawn's command.
    pub fn leave_hint<T: Serialize>(&mut self, hint: &T) {
        self.moved.hints.set(hint_slot(self.allocation.index), hint);
    }

    /// Which of this feature's modes the pawn is in.
    pub fn mode(&self) -> Option<u8> {
        self.allocation.own(self.mover.mode)
    }

    /// Whether the pawn is in the built-in falling mode.
    pub fn is_falling(&self) -> bool {
        self.mover.mode == MoveMode::Falling
    }

    /// Whether the pawn is in the built-in walking or falling mode.
    pub fn is_afoot(&self) -> bool {
        matches!(self.mover.mode, MoveMode::Walking | MoveMode::Falling)
    }

    /// Whether the pawn is stunned, has had an impulse, or is ruled by a force.
    pub fn is_disturbed(&self) -> bool {
        self.input.helpless || self.mover.shoved || self.mover.ruling_force().is_some()
    }

    /// Whether the pawn is undisturbed, and in a built-in mode or one that yields.
    pub fn is_available(&self) -> bool {
        self.open && !self.is_disturbed()
    }

    /// Puts the pawn in one of this feature's modes. That clears the jump input.
    pub fn enter(&mut self, mode: u8) {
        if usize::from(mode) < self.allocation.modes.len() {
            if self.mode().is_none() {
                self.mover.facing = None;
                self.mover.rail = None;
                self.mover.size = None;
                self.mover.held = Body::Fixed;
            }
            self.mover.mode = MoveMode::Custom(self.allocation.first_mode + mode);
        }
    }

    /// Hands the pawn back to walking if it is on the ground, and otherwise to falling.
    pub fn leave(&mut self) {
        let held = std::mem::take(&mut self.mover.held);
        self.mover.size = None;

        if let (Body::Moving(body), None) = (held, self.mover.ground) {
            self.mover.velocity += self
                .level
                .motion(body)
                .map_or(Vec3::ZERO, |motion| motion.velocity_at(self.mover.position));
        }

        if !self.solver().settle(self.mover, 0.1) {
            self.lift_off();
        }

        self.mover.mode =
            if self.mover.ground.is_some() { MoveMode::Walking } else { MoveMode::Falling };
    }

    /// Hands the pawn back to falling, at `velocity`, as a jump.
    pub fn jump_off(&mut self, velocity: Vec3) {
        self.mover.velocity = velocity;
        self.moved.jumped = true;
        self.leave();
    }

    /// Takes the pawn off the ground, with the ground's own velocity.
    pub fn lift_off(&mut self) {
        if self.mover.ground.is_some() {
            self.solver().leave_ground(self.mover);
        }
        if self.mover.mode == MoveMode::Walking {
            self.mover.mode = MoveMode::Falling;
        }
    }

    /// Lets a body carry the pawn while it is in this mode, as when it hangs from a lift.
    pub fn hold(&mut self, body: Body) {
        self.mover.held = body;
    }

    /// Moves the pawn for this tick at a level velocity. It follows the ground, takes steps, and falls.
    pub fn walk(&mut self, velocity: Vec3) {
        let level = self.mover.level(velocity);
        self.move_afoot(level, level, GroundRule::FollowGround);
    }

    /// Moves the pawn for this tick at `velocity`, without gravity, sliding along what it meets. Returns how far it got.
    pub fn glide(&mut self, velocity: Vec3) -> Vec3 {
        let start = self.mover.position;
        self.mover.velocity = velocity;
        self.travel(velocity, GroundRule::Free);
        self.mover.position - start
    }

    /// Whether the pawn would be clear of everything, with its feet there and in that stance.
    pub fn fits(&self, feet: Vec3, stance: Stance) -> bool {
        let capsule = Capsule {
            feet,
            radius: self.def.radius,
            height: self.def.height_in(stance),
            up: self.mover.up,
        };

        Solver::new(self.level, &capsule, self.def, self.walkable).is_free(feet)
    }

    /// Changes the pawn's stance. Returns false if there is no room.
    pub fn set_stance(&mut self, stance: Stance) -> bool {
        let old = self.def.height_in(self.mover.stance);
        let new = self.def.height_in(stance);

        // Only the new part is looked at, so that a pawn in a tight crowd can still stand.
        let radius = self.def.radius;
        let up = self.mover.up;
        let grown = Capsule {
            feet: self.mover.position + up * (old - 2.0 * radius),
            up,
            radius,
            height: new - old + 2.0 * radius,
        };

        let mut room = true;
        if new > old {
            self.level.contacts(&grown, crate::sweep::SKIN / 4.0, &mut |contact| {
                room &= matches!(contact.body, Body::Pawn(_))
                    && contact.normal.dot(up) > -0.3
                    && contact.distance > -radius / 4.0
            });
        }

        if room {
            self.mover.stance = stance;
        }
        room
    }

    /// Gives the pawn another capsule until it leaves this feature's modes. Returns false if there is no room near.
    pub fn resize(&mut self, radius: f32, height: f32) -> bool {
        let radius = math::between(radius, 0.05, 10.0);
        let capsule =
            Capsule { radius, height: math::between(height, 2.0 * radius, 50.0), ..self.capsule() };
        let room =
            Solver::new(self.level, &capsule, self.def, self.walkable).nudge(capsule.feet, radius);

        let Some(feet) = room else { return false };

        self.mover.position = feet;
        self.mover.size = Some([radius, capsule.height]);
        true
    }

    /// Says why the feature will not do what was asked. `reason` is one of its [`REASONS`](crate::Feature::REASONS).
    pub fn refuse(&mut self, reason: &'static str) {
        self.moved.refused = Some(MoveRefusal { feature: self.allocation.name, reason });
    }

    /// Sends the pawn a gameplay event, after the move. A tick holds four.
    pub fn send(&mut self, tag: Tag, magnitude: f32) {
        let _ = self.moved.signals.try_push((tag, magnitude));
    }
}
