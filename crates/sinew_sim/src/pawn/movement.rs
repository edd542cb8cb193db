//! A pawn's move, and what its abilities and the world hear of it.

use sinew_ability::GameplayEvent;
use sinew_core::collision::{Body, Capsule, Collision};
use sinew_core::{Id, Key, Tag, Vec2, Vec3, math};
use sinew_input::Aim;
use sinew_movement::{CrowdMember, Feature, Features, MoveInput, MoveMode, Moved, MoverDef};
use smallvec::SmallVec;

use crate::content::Content;
use crate::content::pawn_movement::{MovementId, id_of};
use crate::content::scale_by::ScaleBy;
use crate::pawn::Pawn;
use crate::tick::context::TickContext;
use crate::tick::output::StepOutput;
use crate::world::collision::WorldCollision;
use crate::world::event::WorldEvent;
use crate::world::holder::object_of_body;
use crate::world::targeting::aim_along;
use crate::{Channel, Filter, ObjectKind};

/// The tags that a pawn's mode, stance, ground and volumes give it at once.
pub(crate) type PlaceTags = SmallVec<[Tag; 8]>;

/// A stick's meaning in the world.
pub(super) struct Steering {
    /// Where the pawn is asked to go, with the stick's length.
    pub wish: Vec3,
    /// The level unit vector that the pawn faces along.
    pub facing: Vec3,
}

impl Pawn {
    /// The numbers that the pawn moves by: its cell's, if that has any, or else its type's.
    pub fn movement<'c>(&self, content: &'c Content) -> &'c MoverDef {
        let of_cell = self.actor.cell().and_then(|cell| content.cells[cell].movement.as_ref());
        of_cell.unwrap_or(&content.pawns[self.pawn_type].movement)
    }

    /// The pawn's movement features.
    pub fn features<'c>(&self, content: &'c Content) -> &'c Features {
        &content.pawn_movement[self.pawn_type].features
    }

    /// The state of one of its features. Of another player's pawn, a client has only what [`Feature::shown`] gives.
    pub fn feature_state<F: Feature>(&self, content: &Content) -> Option<F::State> {
        self.features(content).state::<F>(&self.mover)
    }

    /// The pawn's movement mode, by name.
    pub fn movement_mode(&self, content: &Content) -> MovementId {
        let name = self.features(content).mode_name(self.mover.mode);
        id_of(content.names(), name).unwrap_or(Id::from_index(0))
    }

    /// The pawn's shape, where it stands.
    pub fn capsule(&self, content: &Content) -> Capsule {
        self.mover.capsule(self.movement(content))
    }

    /// The unit vector that the pawn looks along, in the world. [`Pawn::aim`] is in the frame of its own gravity.
    pub fn look(&self) -> Vec3 {
        self.mover.frame() * self.aim.direction()
    }

    /// The level unit vector that the pawn faces along, in the world.
    pub(crate) fn front(&self) -> Vec3 {
        self.mover.frame() * math::direction(self.aim.yaw(), 0.0)
    }

    /// The aim that looks along a vector of the world, off by some degrees of yaw and pitch.
    pub fn aim_along(&self, look: Vec3, offset: [f32; 2]) -> Aim {
        aim_along(self.mover.frame().conjugate() * look, offset)
    }

    /// Turns a stick into directions of the world. With a plane lock, the view is from the side.
    pub(super) fn steer(&self, def: &MoverDef, stick: Vec2) -> Steering {
        let frame = self.mover.frame();
        let (sin, cos) = math::sin_cos(self.aim.yaw());
        let forward = frame * Vec3::new(-sin, 0.0, -cos);
        let right = frame * Vec3::new(cos, 0.0, -sin);

        let Some(screen_right) =
            def.plane_lock.and_then(|axis| self.mover.up().cross(axis).try_normalize())
        else {
            return Steering { wish: right * stick.x + forward * stick.y, facing: forward };
        };

        let faces_left = stick.x < 0.0 || (stick.x == 0.0 && forward.dot(screen_right) < 0.0);
        let facing = if faces_left { -screen_right } else { screen_right };
        Steering { wish: screen_right * stick.x, facing }
    }

    /// The pawn as others meet it on this tick: where its platform is about to take it. `None` if it is dead.
    pub(crate) fn as_obstacle(
        &self,
        content: &Content,
        collision: &WorldCollision<'_>,
    ) -> Option<CrowdMember> {
        if self.actor.is_dead() {
            return None;
        }

        let def = self.movement(content);
        let mut member = CrowdMember::new(self.id(), self.mover.capsule(def), self.mover.velocity);
        member.blocks = def.is_solid();
        member.soft_push = def.soft_push;
        if let Some(Body::Moving(body)) = self.mover.ground().map(|ground| ground.body)
            && let Some(motion) = collision.motion(body)
        {
            member.velocity += motion.velocity_at(member.capsule.feet);
            member.capsule.feet += motion.carries(member.capsule.feet);
        }

        Some(member)
    }

    /// What this pawn's move can meet: the level, the objects that block it, and the other pawns if it blocks them.
    pub(super) fn collision_for_move<'a>(&self, context: TickContext<'a>) -> WorldCollision<'a> {
        let filter = Filter::new(Channel::Pawns).of_team(Some(self.team)).ignoring(self.id());
        let mut collision = context.view.filtered(context.content, filter);
        if let Some(own) = self.as_obstacle(context.content, &collision)
            && own.blocks
        {
            collision.crowd = Some((&context.view.crowd, own));
            collision.meets_left_behind = context.view.sees_any_left_behind(&own);
        }
        collision
    }

    /// Moves the pawn as `input` asks, so far as its tags allow.
    pub(super) fn update_movement(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        input: MoveInput<'_>,
        mut collision: WorldCollision<'_>,
        out: &mut StepOutput,
    ) {
        let content = context.content;
        let tags = self.actor.tags();
        let old_mode = self.mover.mode;
        let def = &content.pawns[self.pawn_type];
        let mut input = input;
        input.helpless = self.actor.is_dead() || def.immobile_when.iter().any(|&tag| tags.has(tag));
        input.fly = def.fly_when.iter().any(|&tag| tags.has(tag)) && !self.actor.is_dead();
        input.speed_scale =
            ScaleBy::read(def.speed_scale, &self.actor) * self.combat_speed_scale(content);
        input.tags = Some(tags);
        if context.view.crowd.has_soft_members() {
            input.push = self
                .as_obstacle(content, &collision)
                .map_or(Vec3::ZERO, |own| context.view.crowd.push_on(&own));
        }

        let features = self.features(content);
        let mover_def = self.movement(content);
        let moved = features.step(&mut self.mover, mover_def, &input, &collision, self.dt);

        // A turning platform turns a pawn's aim. A player's own machine does that to their commands.
        if self.controller.is_none() && self.mover.turned() != 0.0 {
            self.aim = Aim::new(self.aim.yaw() + self.mover.turned(), self.aim.pitch());
        }

        self.report_move(context, old_mode, &moved, out);
        collision.crowd = None;
        self.tell_abilities(context, key, &moved, &collision, out);
        out.hints = moved.hints;
    }

    /// Reports the events of a move.
    fn report_move(
        &self,
        context: TickContext<'_>,
        old_mode: MoveMode,
        moved: &Moved,
        out: &mut StepOutput,
    ) {
        let content = context.content;
        let id = self.id();
        if moved.jumped {
            out.emit(id, WorldEvent::Jumped);
        }
        if let Some(speed) = moved.landed {
            out.emit(id, WorldEvent::Landed { speed });
        }
        self.report_mode_change(content, old_mode, out);
        if let Some(refusal) = moved.refused {
            let reason = id_of(content.names(), refusal.reason);
            out.emit(id, WorldEvent::MoveRefused { reason });
        }
        if moved.crushed
            && let Some(body) = self.mover.crushed_by()
        {
            let object = object_of_body(body);
            let event = match context.view.object(object).map(|object| object.kind) {
                Some(ObjectKind::Prop(prop)) => WorldEvent::Crushed { prop },
                _ => WorldEvent::CrushedByObject { object },
            };
            out.emit(id, event);
        }
    }

    /// Reports the pawn's movement mode, if it is no longer `old_mode`.
    pub(crate) fn report_mode_change(
        &self,
        content: &Content,
        old_mode: MoveMode,
        out: &mut StepOutput,
    ) {
        if self.mover.mode != old_mode {
            let movement = self.movement_mode(content);
            out.emit(self.id(), WorldEvent::MovementChanged { movement });
        }
    }

    /// The tags that the pawn's mode, stance, ground and volumes give it now.
    fn place_tags(&self, content: &Content, collision: &WorldCollision<'_>) -> PlaceTags {
        let mut tags = PlaceTags::new();
        let mut give = |tag: Option<Tag>| {
            if let Some(tag) = tag.filter(|tag| !tags.contains(tag)) {
                tags.push(tag);
            }
        };

        for tag in content.pawn_movement[self.pawn_type].tags(&self.mover) {
            give(Some(tag));
        }

        if content.level_table.gives_tags {
            let body = self.capsule(content);
            give(self.mover.ground().and_then(|ground| collision.surface(ground.surface?).tag));
            collision.volumes(&body, &mut |volume| {
                give(volume.tag.filter(|_| volume.contains(body.centre())))
            });
        }

        tags
    }

    /// Gives the actor its new place tags, and the gameplay events of the move.
    fn tell_abilities(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        moved: &Moved,
        collision: &WorldCollision<'_>,
        out: &mut StepOutput,
    ) {
        let new = self.place_tags(context.content, collision);
        let events = context.content.pawns[self.pawn_type].movement_events;
        if new == self.place_tags
            && moved.landed.is_none()
            && !moved.jumped
            && !moved.crushed
            && moved.signals().is_empty()
        {
            return;
        }

        let id = self.id();
        let old = std::mem::replace(&mut self.place_tags, new.clone());
        let own_events = [
            events.jumped.zip(moved.jumped.then_some(0.0)),
            events.landed.zip(moved.landed),
            events.crushed.zip(moved.crushed.then_some(0.0)),
        ];

        self.change_actor(context, key, out, |actor, _| {
            for &tag in new.iter().filter(|tag| !old.contains(tag)) {
                actor.add_tag(tag);
            }
            for &tag in old.iter().filter(|tag| !new.contains(tag)) {
                actor.remove_tag(tag);
            }
            if moved.landed.is_some() {
                actor.land_on_ground();
            }

            for (tag, magnitude) in
                own_events.into_iter().flatten().chain(moved.signals().iter().copied())
            {
                actor.send(GameplayEvent::new(tag, Some(id), magnitude));
            }
        });
    }
}
