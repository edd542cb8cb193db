//! A pawn's move, and what its abilities and the world hear of it.

use arrayvec::ArrayVec;
use sinew_ability::GameplayEvent;
use sinew_core::collision::{Capsule, Collision};
use sinew_core::{Id, Key, Tag, Vec2, Vec3, math};
use sinew_movement::{Feature, Features, MoveInput, MoveMode, Moved, MoverDef};

use crate::defs::ScaleBy;
use crate::mobility::id_of;
use crate::pawn_host::Turn;
use crate::scene::Scene;
use crate::{Content, Event, MovementId, Pawn, PropId, StepOutput, WorldEvent};

/// The tags that a pawn's mode, stance, ground and volumes give it at once.
pub(crate) type PlaceTags = ArrayVec<Tag, 8>;

impl Pawn {
    /// The numbers that it moves by: its cell's, if that has any, or else its sort's.
    pub fn movement<'c>(&self, content: &'c Content) -> &'c MoverDef {
        let of_cell = self.actor.cell().and_then(|cell| content.cells[cell].movement.as_ref());
        of_cell.unwrap_or(&content.pawns[self.pawn_type].movement)
    }

    /// Its movement features.
    pub fn features<'c>(&self, content: &'c Content) -> &'c Features {
        &content.mobility[self.pawn_type].features
    }

    /// The state of one of its features. Of another player's pawn, a client has only what [`Feature::shown`] gives.
    pub fn feature_state<F: Feature>(&self, content: &Content) -> Option<F::State> {
        self.features(content).state::<F>(&self.mover)
    }

    /// Its movement mode, by name.
    pub fn movement_mode(&self, content: &Content) -> MovementId {
        id_of(content.names(), self.features(content).mode_name(self.mover.mode))
            .unwrap_or(Id::from_index(0))
    }

    /// Its shape.
    pub fn capsule(&self, content: &Content) -> Capsule {
        self.mover.capsule(self.movement(content))
    }

    /// The unit vector that it looks along, in the world. [`Pawn::aim`] is in the frame of its own gravity.
    pub fn look(&self) -> Vec3 {
        self.mover.frame() * self.aim.direction()
    }

    /// Where a stick asks it to go, and the level way that it faces. With a plane lock, the view is from the side.
    pub(crate) fn steer(&self, def: &MoverDef, stick: Vec2) -> (Vec3, Vec3) {
        let frame = self.mover.frame();
        let (sin, cos) = math::sin_cos(self.aim.yaw());
        let [forward, right] =
            [Vec3::new(-sin, 0.0, -cos), Vec3::new(cos, 0.0, -sin)].map(|way| frame * way);
        let Some(right) =
            def.plane_lock.and_then(|axis| self.mover.up().cross(axis).try_normalize())
        else {
            return (right * stick.x + forward * stick.y, forward);
        };

        (
            right * stick.x,
            if stick.x < 0.0 || stick.x == 0.0 && forward.dot(right) < 0.0 {
                -right
            } else {
                right
            },
        )
    }

    /// Moves it as `input` asks, so far as its tags allow.
    pub(crate) fn walk(
        &mut self,
        turn: Turn<'_>,
        key: Key,
        input: MoveInput<'_>,
        mut scene: Scene<'_>,
        out: &mut StepOutput,
    ) {
        let content = turn.content;
        let tags = self.actor.tags();
        let was = self.mover.mode;
        let def = &content.pawns[self.pawn_type];
        let mut input = input;
        input.helpless = self.actor.is_dead() || def.immobile_when.iter().any(|&tag| tags.has(tag));
        input.fly = def.fly_when.iter().any(|&tag| tags.has(tag)) && !self.actor.is_dead();
        input.speed_scale = ScaleBy::read(def.speed_scale, &self.actor) * self.pace(content);
        input.tags = Some(tags);

        let features = self.features(content);
        let numbers = self.movement(content);
        let moved = features.step(&mut self.mover, numbers, &input, &scene, self.dt);

        if self.controller.is_none() && self.mover.turned() != 0.0 {
            self.aim =
                sinew_input::Aim::new(self.aim.yaw() + self.mover.turned(), self.aim.pitch());
        }

        self.announce(content, was, &moved, out);
        scene.crowd = None;
        self.tell_abilities(turn, key, &moved, &scene, out);
        out.hints = moved.hints;
    }

    fn announce(&self, content: &Content, was: MoveMode, moved: &Moved, out: &mut StepOutput) {
        let mut tell = |event: Option<WorldEvent>| {
            out.events.extend(event.map(|event| Event::world(self.id(), event)))
        };
        tell(moved.jumped.then_some(WorldEvent::Jumped));
        tell(moved.landed.map(|speed| WorldEvent::Landed { speed }));
        tell(
            (was != self.mover.mode)
                .then(|| WorldEvent::MovementChanged { movement: self.movement_mode(content) }),
        );

        tell(moved.refused.map(|refusal| WorldEvent::MoveRefused {
            reason: id_of(content.names(), refusal.reason),
        }));
        tell(
            self.mover
                .crushed_by()
                .filter(|_| moved.crushed)
                .map(|body| WorldEvent::Crushed { prop: PropId::from_index(body as usize) }),
        );
    }

    fn place_tags(&self, content: &Content, scene: &Scene<'_>) -> PlaceTags {
        let mut tags = PlaceTags::new();
        let mut give = |tag: Option<Tag>| {
            if let Some(tag) = tag.filter(|tag| !tags.contains(tag)) {
                let _ = tags.try_push(tag);
            }
        };

        for tag in content.mobility[self.pawn_type].tags(&self.mover) {
            give(Some(tag));
        }

        if content.scenery.gives_tags {
            let body = self.capsule(content);
            give(self.mover.ground().and_then(|ground| scene.surface(ground.surface?).tag));
            scene.volumes(&body, &mut |volume| {
                give(volume.tag.filter(|_| volume.contains(body.centre())))
            });
        }

        tags
    }

    fn tell_abilities(
        &mut self,
        turn: Turn<'_>,
        key: Key,
        moved: &Moved,
        scene: &Scene<'_>,
        out: &mut StepOutput,
    ) {
        let new = self.place_tags(turn.content, scene);
        let events = turn.content.pawns[self.pawn_type].movement_events;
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
        let own = [
            events.jumped.zip(moved.jumped.then_some(0.0)),
            events.landed.zip(moved.landed),
            events.crushed.zip(moved.crushed.then_some(0.0)),
        ];

        self.act(turn, key, out, |acting, _| {
            for &tag in new.iter().filter(|tag| !old.contains(tag)) {
                acting.add_tag(tag);
            }
            for &tag in old.iter().filter(|tag| !new.contains(tag)) {
                acting.remove_tag(tag);
            }
            if moved.landed.is_some() {
                acting.land_on_ground();
            }

            for (tag, magnitude) in own.into_iter().flatten().chain(moved.signals().iter().copied())
            {
                acting.send(GameplayEvent::new(tag, Some(id), magnitude));
            }
        });
    }
}
