//! One pawn's part of a tick. It writes only that pawn, so a client can run it alone.

use sinew_ability::{Actor, Intent, Outbox, Target};
use sinew_core::{FeatureCommand, Vec2, Vec3};
use sinew_input::{Command, Direction, Handler, PressOn};
use sinew_movement::MoveInput;

use crate::defs::ScaleBy;
use crate::pawn_host::Turn;
use crate::steps::Requests;
use crate::{Content, Event, Pawn, Surroundings, WorldEvent};

/// Whose simulation a step is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The server's, or a game with no network.
    #[default]
    Authority,
    /// A client's guess, which leaves server-only abilities alone.
    Prediction,
}

/// What pawns' steps produce. Keep one and reuse it, and a step allocates nothing.
#[derive(Debug, Default)]
pub struct StepOutput {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// What the latest step's movement features found. A client adds this to the command that it sends.
    pub hints: FeatureCommand,
    pub(crate) outbox: Outbox,
    pub(crate) requests: Requests,
    pub(crate) strikes: Vec<crate::combat::Strike>,
    pub(crate) hits: Vec<(f32, Target)>,
    pub(crate) sightings: Vec<crate::Sighting>,
}

impl StepOutput {
    pub(crate) fn for_pawns(pawns: usize) -> Self {
        let mut output = Self { outbox: Outbox::for_actors(pawns), ..Self::default() };
        output.events.reserve(64 + 8 * pawns);
        output.requests.flags.reserve(8);
        output.requests.deeds.reserve(16);
        output.strikes.reserve(16 + pawns);
        output.hits.reserve(pawns);
        output.sightings.reserve(64);
        output
    }

    /// What the steps want to do to other pawns.
    pub fn intents(&self) -> &[Intent] {
        &self.outbox.intents
    }
}

/// What the native actions of one command ask for.
#[derive(Default)]
struct Natives {
    stick: Vec2,
    motion: Vec2,
    aim: Vec2,
    jump: bool,
    crouch: bool,
    prone: bool,
    sprint: bool,
}

impl Pawn {
    /// Runs this pawn's part of one tick: its effects, then motions and buffered presses, abilities, weapons and movement.
    ///
    /// With no command it stands still and holds nothing, unless it is a bot. What it does to other pawns is left in `out`.
    /// Call [`Pawn::finish_tick`] before its next step.
    pub fn step(
        &mut self,
        content: &Content,
        command: Option<&Command>,
        around: &Surroundings,
        role: Role,
        out: &mut StepOutput,
    ) {
        let turn = Turn { content, around, role };
        let key = around.seed.at(self.id(), around.tick);
        let def = &content.pawns[self.pawn_type];
        let is_bot = command.is_none() && self.controller.is_none() && def.brain.is_some();
        let thought = if is_bot { self.think(content, around) } else { None };
        let command = command.or(thought.as_ref());
        let tick_length = content.tick_rate().tick_length();
        self.dt = self.time_scale.advance(tick_length, ScaleBy::read(def.time_scale, &self.actor));

        let natives = self.read_natives(content, command);
        let mut scene = around.scene(content);
        scene.crowd = self
            .as_obstacle(content, &scene)
            .filter(|own| own.blocks)
            .map(|own| (&around.crowd, own));

        let commanded =
            command.filter(|_| self.turned_at != around.tick).map(|command| command.aim);
        self.aim = self.aim_in_plane(content, &natives).or(commanded).unwrap_or(self.aim);
        self.mover.wish = self.steer(self.movement(content), natives.stick).0;
        self.motions.record(
            Direction::of_stick(natives.motion, content.input.settings().motion_dead_zone),
            self.age,
            tick_length,
        );

        let quiet = command
            .is_none_or(|command| command.actions().is_empty() && command.payloads().is_empty());
        if !(quiet && self.actor.is_idle() && self.buffer.waiting().is_empty()) {
            let before = self.mover.position;
            self.use_abilities(turn, key, command, out);

            // A game's own step has put it somewhere else, and no one should see it slide there.
            if self.mover.position != before {
                out.events.push(Event::world(self.id(), WorldEvent::Teleported));
            }
        }

        self.previous.remember(command);
        for &(action, payload) in command.map_or(&[][..], Command::payloads) {
            self.give_order(
                turn,
                key.child(1 << 40 | sinew_core::Id::index(action) as u64),
                action,
                payload,
                out,
            );
        }

        self.wield(turn, key.child(6 << 40), out);
        self.walk(
            turn,
            key.child(2 << 40),
            self.move_input(content, &natives, command),
            scene,
            out,
        );

        if content.abilities.has_live_sources() {
            Actor::follow_sources(
                std::slice::from_mut(&mut self.actor),
                0,
                |actor| actor,
                &content.abilities,
            );
            self.catch_up(turn, key.child(3 << 40), out);
        }
    }

    /// Moves its clocks on to the next tick.
    pub fn finish_tick(&mut self, content: &Content) {
        self.actor.pass_time(self.dt);
        let tick_length = content.tick_rate().tick_length();
        self.age += tick_length;
        self.dead_for =
            if self.actor.is_dead() { self.dead_for + tick_length } else { sinew_core::Time::ZERO };
    }

    /// With a plane lock, the `aim_8way` stick aims along the nearest of eight ways, and at rest straight ahead.
    fn aim_in_plane(&self, content: &Content, natives: &Natives) -> Option<sinew_input::Aim> {
        let def = self.movement(content);
        let bound = || {
            self.configs
                .iter()
                .flat_map(|config| &content.input.configs()[config].native)
                .any(|binding| binding.handler == Handler::Aim8Way)
        };

        if def.plane_lock.is_none() || !bound() {
            return None;
        }

        // sin 22.5°: halfway between two of the eight.
        let way = natives
            .aim
            .normalize_or_zero()
            .to_array()
            .map(|part| if part.abs() < 0.3827 { 0.0 } else { part.signum() });

        let ahead =
            self.steer(def, Vec2::X * if way[0] == 0.0 { natives.stick.x } else { way[0] }).1;
        let pitch = way[1] * if way[0] == 0.0 { 90.0 } else { 45.0 };
        Some(self.aim_along(ahead, [0.0, pitch]))
    }

    fn move_input(
        &self,
        content: &Content,
        natives: &Natives,
        command: Option<&Command>,
    ) -> MoveInput<'static> {
        let mut input = MoveInput::toward(Vec3::ZERO);
        (input.wish, input.facing) = self.steer(self.movement(content), natives.stick);
        input.pitch = self.aim.pitch();
        input.jump = natives.jump;
        input.crouch = natives.crouch;
        input.prone = natives.prone;
        input.sprint = natives.sprint;
        input.features = command.map(|command| command.features.clone()).unwrap_or_default();

        for (tag, bit) in self.features(content).inputs().zip(0..) {
            if tag.is_some_and(|tag| self.actor.tags().has_exact(tag)) {
                input.features.bits |= 1 << bit;
            }
        }

        input
    }

    fn read_natives(&mut self, content: &Content, command: Option<&Command>) -> Natives {
        let mut natives = Natives::default();
        for sample in command
            .iter()
            .flat_map(|command| command.actions())
            .filter(|sample| sample.is_triggered())
        {
            let pressed = self.previous.lacks(sample.action(), PressOn::Triggered);
            for binding in self.configs.native(&content.input, sample.action()) {
                match binding.handler {
                    Handler::Move => natives.stick += sample.value().truncate(),
                    Handler::Steer => natives.stick.x += sample.value().x,
                    Handler::Throttle => natives.stick.y += sample.value().x,
                    Handler::Reverse => natives.stick.y -= sample.value().x,
                    Handler::Drift => {
                        let way = sample.value();
                        natives.stick += Vec2::new(way.x, -way.z);
                        natives.jump |= way.y > 0.5;
                        natives.crouch |= way.y < -0.5;
                    }
                    Handler::Motion => natives.motion += sample.value().truncate(),
                    Handler::Aim8Way => natives.aim += sample.value().truncate(),
                    Handler::Jump => natives.jump |= pressed || self.jumping,
                    Handler::Crouch => natives.crouch = true,
                    Handler::Prone => natives.prone = true,
                    Handler::Sprint => natives.sprint = true,
                    Handler::AutoRun => self.auto_run ^= pressed,
                    _ => {}
                }
            }
        }

        self.auto_run &= command.is_some() && natives.stick.y > -0.5;
        self.jumping = natives.jump;
        natives.stick = if self.auto_run { natives.stick.with_y(1.0) } else { natives.stick }
            .clamp_length_max(1.0);
        natives
    }
}
