//! One pawn's part of a tick. It writes only that pawn, so a client can run it alone.

use std::any::{Any, TypeId};

use sinew_ability::{
    Acting, Actor, GameplayEvent, Host, Intent, Outbox, Stage, Target, TargetQuery,
};
use sinew_core::{CellId, Key, MotionId, PawnId, Tag, Time, Vec2, Vec3, math};
use sinew_input::{
    Aim, Command, Direction, Handler, InputBuffer, InputConfigs, ModeId, MotionHistory, Payload,
    Press, PressOn, Selection,
};
use sinew_movement::{MoveInput, Mover, MoverDef};

use crate::defs::ScaleBy;
use crate::steps::Requests;
use crate::targeting::Seeker;
use crate::{Content, Event, EventKind, Flags, Pawn, Surroundings, WorldEvent};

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
    pub(crate) outbox: Outbox,
    pub(crate) requests: Requests,
    hits: Vec<(f32, Target)>,
}

impl StepOutput {
    pub(crate) fn for_pawns(pawns: usize) -> Self {
        let mut output = Self { outbox: Outbox::for_actors(pawns), ..Self::default() };
        output.events.reserve(64 + 8 * pawns);
        output.requests.flags.reserve(8);
        output.hits.reserve(pawns);
        output
    }

    /// What the steps want to do to other pawns.
    pub fn intents(&self) -> &[Intent] {
        &self.outbox.intents
    }
}

/// The world as one pawn's abilities see it.
struct PawnHost<'a> {
    id: PawnId,
    team: u8,
    aim: Aim,
    mover: &'a mut Mover,
    def: &'a MoverDef,
    turn: Turn<'a>,
    requests: &'a mut Requests,
    hits: &'a mut Vec<(f32, Target)>,
}

impl Host for PawnHost<'_> {
    fn find(&mut self, query: &TargetQuery, found: &mut dyn FnMut(Target) -> bool) {
        let seeker = Seeker {
            id: self.id,
            team: self.team,
            body: self.mover.capsule(self.def),
            aim: self.aim,
        };
        seeker.find(
            query,
            &self.turn.around.pawns,
            &self.turn.around.scene(self.turn.content),
            self.hits,
        );
        self.hits.iter().all(|hit| found(hit.1));
    }

    fn position(&self) -> Vec3 {
        self.mover.position
    }

    fn is_predicting(&self) -> bool {
        self.turn.role == Role::Prediction
    }

    fn part_mut(&mut self, part: TypeId) -> Option<&mut dyn Any> {
        [self.mover as &mut dyn Any, self.requests]
            .into_iter()
            .find(|own| (**own).type_id() == part)
    }

    fn part(&self, part: TypeId) -> Option<&dyn Any> {
        let flags: &Flags = &self.turn.around.flags;
        [&self.aim as &dyn Any, &*self.mover, flags]
            .into_iter()
            .find(|own| (**own).type_id() == part)
    }
}

/// What a pawn acts within.
#[derive(Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub content: &'a Content,
    pub around: &'a Surroundings,
    pub role: Role,
}

/// The input state of a pawn whose actor is being changed.
pub(crate) struct Hands<'a> {
    configs: &'a InputConfigs,
    motions: &'a mut MotionHistory,
    buffer: &'a mut InputBuffer,
}

/// What the native actions of one command ask for.
#[derive(Default)]
struct Natives {
    stick: Vec2,
    motion: Vec2,
    jump: bool,
    crouch: bool,
    auto_run: bool,
}

impl Pawn {
    /// Runs this pawn's part of one tick: its effects, then motions and buffered presses, abilities, and movement.
    ///
    /// With no command it stands still and holds nothing. What it does to other pawns is left in `out`.
    /// Call [`Pawn::finish_tick`] before its next step.
    pub fn step(
        &mut self,
        content: &Content,
        command: Option<&Command>,
        around: &Surroundings,
        role: Role,
        out: &mut StepOutput,
    ) {
        let (turn, key) = (Turn { content, around, role }, around.seed.at(self.id(), around.tick));
        let def = &content.pawns[self.pawn_type];
        let tick_length = content.tick_rate().tick_length();
        self.dt = self.time_scale.advance(tick_length, ScaleBy::read(def.time_scale, &self.actor));
        if let Some(command) = command.filter(|_| self.turned_at != around.tick) {
            self.aim = command.aim;
        }
        let natives = self.read_natives(content, command);
        self.mover.wish = math::stick_to_world(natives.stick, self.aim.yaw());
        self.motions.record(
            Direction::of_stick(natives.motion, content.input.settings().motion_dead_zone),
            self.age,
            tick_length,
        );

        let quiet = command
            .is_none_or(|command| command.actions().is_empty() && command.payloads().is_empty());
        if !(quiet && self.actor.is_idle() && self.buffer.waiting().is_empty()) {
            self.use_abilities(turn, key, command, out);
        }
        for &(action, payload) in command.map_or(&[][..], Command::payloads) {
            self.give_order(
                turn,
                key.child(1 << 40 | sinew_core::Id::index(action) as u64),
                action,
                payload,
                out,
            );
        }
        self.walk(turn, key.child(2 << 40), &natives, out);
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
        self.age += content.tick_rate().tick_length();
    }

    fn read_natives(&mut self, content: &Content, command: Option<&Command>) -> Natives {
        let mut natives = Natives::default();
        for sample in command
            .iter()
            .flat_map(|command| command.actions())
            .filter(|sample| sample.is_triggered())
        {
            for binding in self.configs.native(&content.input, sample.action()) {
                match binding.handler {
                    Handler::Move => natives.stick += sample.value().truncate(),
                    Handler::Motion => natives.motion += sample.value().truncate(),
                    Handler::Jump => natives.jump = true,
                    Handler::Crouch => natives.crouch = true,
                    Handler::AutoRun => natives.auto_run = true,
                    _ => {}
                }
            }
        }
        self.auto_run ^= natives.auto_run && !self.auto_run_held;
        self.auto_run &= command.is_some() && natives.stick.y > -0.5;
        self.auto_run_held = natives.auto_run;
        natives.stick = if self.auto_run { natives.stick.with_y(1.0) } else { natives.stick }
            .clamp_length_max(1.0);
        natives
    }

    fn use_abilities(
        &mut self,
        turn: Turn<'_>,
        key: Key,
        command: Option<&Command>,
        out: &mut StepOutput,
    ) {
        let (input, rules) = (&*turn.content.input, &*turn.content.abilities);
        let (now, facing, dt) = (self.age, self.facing, turn.content.tick_rate().tick_length());
        let samples = command.map_or(&[][..], Command::actions);
        self.act(turn, key, out, |acting, Hands { configs, motions, buffer }| {
            let bindings = configs.abilities(input);
            let down = bindings.filter(|b| {
                samples.iter().any(|s| {
                    s.action() == b.action && (s.is_triggered() || b.press_on == PressOn::Started)
                })
            });
            let made = |acting: &Acting<'_>, tag: Tag, negative_edge: bool| {
                let uses = |motion: MotionId| {
                    let mut own =
                        acting.actor().abilities().map(|ability| &rules.abilities()[ability]);
                    (!negative_edge || input.motions()[motion].negative_edge)
                        && own.any(|def| (def.input, def.motion) == (Some(tag), Some(motion)))
                };
                let has_specials = acting
                    .actor()
                    .abilities()
                    .any(|ability| rules.abilities()[ability].motion.is_some());
                motions.ranked(input, now, facing, |motion| has_specials && uses(motion))
            };
            while let Some(&tag) = acting
                .actor()
                .held()
                .iter()
                .find(|tag| !down.clone().any(|binding| binding.tag == **tag))
            {
                acting.hold(tag, false);
                let mut release = Press::new(tag, now, Time::ZERO);
                (release.motions, release.negative_edge) = (made(acting, tag, true), true);
                if !release.motions.is_empty() {
                    buffer.push(release, Time::ZERO);
                }
            }
            for binding in down {
                if !acting.actor().held().contains(&binding.tag) {
                    acting.hold(binding.tag, true);
                    let mut press = Press::new(
                        binding.tag,
                        now,
                        binding.buffer.unwrap_or(input.settings().buffer),
                    );
                    press.motions = made(acting, binding.tag, false);
                    buffer.push(press, input.settings().plink);
                }
            }
            // Running abilities first, so that one which ends on this tick makes way for a waiting press.
            acting.tick_running();
            buffer.offer(now, dt, |press, last_chance| {
                let taken = match press.negative_edge {
                    true => acting.press_negative_edge(press.tag, &press.motions).map(Some),
                    false => acting.press(press.tag, &press.motions, last_chance),
                };
                if taken.flatten().is_some() {
                    motions.clear();
                }
                taken.is_some()
            });
            acting.repeat_held();
        });
    }

    /// Acts on a payload, if the pawn has the native action that makes such a one.
    fn give_order(
        &mut self,
        turn: Turn<'_>,
        key: Key,
        action: sinew_input::ActionId,
        payload: Payload,
        out: &mut StepOutput,
    ) {
        let handler = match payload {
            Payload::Waypoint(_) => Handler::Waypoint,
            Payload::Cone(..) => Handler::Cone,
            Payload::Selection(..) => Handler::Select,
            Payload::Spoke(_) => Handler::Choose,
            Payload::Confirm(_) => Handler::Confirm,
            _ => Handler::Cancel,
        };
        let Some(binding) = self
            .configs
            .native(&turn.content.input, action)
            .find(|binding| binding.handler == handler)
        else {
            return;
        };
        let (id, team, before) = (self.id(), self.team, out.events.len());
        let mut tell = |event| out.events.push(Event::world(id, event));
        match payload {
            Payload::Waypoint(at) => tell(WorldEvent::Waypoint { at: at.into() }),
            Payload::Cone(origin, end, half_angle) => {
                let (origin, reach) = (origin.into(), Vec2::from(end) - Vec2::from(origin));
                tell(WorldEvent::Cone {
                    origin,
                    direction: reach.normalize_or(Vec2::X),
                    range: reach.length(),
                    half_angle: half_angle.clamp(1, 179).into(),
                });
            }
            Payload::Selection(a, b) => {
                let area = Selection::between(a.into(), b.into());
                let inside = |body: sinew_core::collision::Capsule| {
                    area.touches(Vec2::new(body.feet.x, -body.feet.z), body.radius)
                };
                let own =
                    turn.around.pawns.iter().filter(|view| {
                        view.team == team && view.id != id && inside(view.capsule())
                    });
                own.for_each(|view| tell(WorldEvent::Selected { target: view.id }));
            }
            Payload::Spoke(spoke) => tell(WorldEvent::Chose { spoke }),
            Payload::Confirm(target) => {
                return self.act(turn, key, out, |acting, _| acting.confirm_target(target));
            }
            _ => return self.act(turn, key, out, |acting, _| acting.cancel_target()),
        }
        let magnitude = if let Payload::Spoke(spoke) = payload {
            spoke.into()
        } else {
            (out.events.len() - before) as f32
        };
        self.act(turn, key, out, |acting, _| {
            acting.send(GameplayEvent::new(binding.tag, Some(id), magnitude))
        });
    }

    fn walk(&mut self, turn: Turn<'_>, key: Key, natives: &Natives, out: &mut StepOutput) {
        let def = &turn.content.pawns[self.pawn_type];
        let able = !self.actor.is_dead()
            && !def.immobile_when.iter().any(|&tag| self.actor.tags().has(tag));
        let mut input = MoveInput::toward(if able { self.mover.wish } else { Vec3::ZERO });
        (input.jump, input.crouch, input.speed_scale) =
            (natives.jump && able, natives.crouch, ScaleBy::read(def.speed_scale, &self.actor));
        let moved =
            self.mover.step(&def.movement, &input, &turn.around.scene(turn.content), self.dt);
        if moved.jumped {
            out.events.push(Event::world(self.id(), WorldEvent::Jumped));
        }
        if let Some(speed) = moved.landed {
            out.events.push(Event::world(self.id(), WorldEvent::Landed { speed }));
            self.act(turn, key, out, |acting, _| acting.land_on_ground());
        }
    }

    /// Works out what a followed source has made stale.
    pub(crate) fn catch_up(&mut self, turn: Turn<'_>, key: Key, out: &mut StepOutput) {
        if !self.actor.is_idle() {
            self.act(turn, key, out, |_, _| {});
        }
    }

    /// Changes the actor, and then carries out what its steps asked of the pawn.
    pub(crate) fn act(
        &mut self,
        turn: Turn<'_>,
        mut key: Key,
        out: &mut StepOutput,
        change: impl FnOnce(&mut Acting<'_>, Hands<'_>),
    ) {
        self.act_once(turn, key, out, change);
        // A cell's passive ability may mount another, so this is a chain too.
        for _ in 0..turn.content.abilities.capacities().chain_depth {
            let Some(cell) = out.requests.cell.take() else { break };
            key = key.child(u64::MAX);
            self.mount(turn, key, Some(cell), out);
        }
        out.requests.cell = None;
        if let Some(mode) = out.requests.mode.take() {
            self.set_mode(Some(mode), out);
        }
    }

    fn act_once(
        &mut self,
        turn: Turn<'_>,
        key: Key,
        out: &mut StepOutput,
        change: impl FnOnce(&mut Acting<'_>, Hands<'_>),
    ) {
        let (id, def) = (self.id(), &turn.content.pawns[self.pawn_type].movement);
        let mut host = PawnHost {
            id,
            team: self.team,
            aim: self.aim,
            mover: &mut self.mover,
            def,
            turn,
            requests: &mut out.requests,
            hits: &mut out.hits,
        };
        let hands =
            Hands { configs: &self.configs, motions: &mut self.motions, buffer: &mut self.buffer };
        self.actor.act(
            Stage::new(&turn.content.abilities, &mut host, &mut out.outbox, key, self.dt),
            |acting| change(acting, hands),
        );
        out.events.extend(
            out.outbox
                .events
                .drain(..)
                .map(|(pawn, event)| Event { pawn: Some(pawn), kind: EventKind::Ability(event) }),
        );
    }

    /// Swaps input configs, attributes and abilities. The player's contexts follow from the cell and mode.
    pub(crate) fn mount(
        &mut self,
        turn: Turn<'_>,
        key: Key,
        cell: Option<CellId>,
        out: &mut StepOutput,
    ) {
        if cell != self.actor.cell() {
            out.events.push(Event::world(self.id(), WorldEvent::Mounted { cell }));
            self.set_mode(cell.and_then(|cell| turn.content.cells[cell].mode), out);
            self.auto_run = false;
        }
        self.swap_configs(turn.content, cell);
        let pawn_type = self.pawn_type;
        self.act_once(turn, key, out, |acting, _| {
            crate::pawn::mount(acting, turn.content, pawn_type, cell)
        });
    }

    pub(crate) fn set_mode(&mut self, mode: Option<ModeId>, out: &mut StepOutput) {
        if std::mem::replace(&mut self.mode, mode) != mode {
            out.events.push(Event::world(self.id(), WorldEvent::ModeChanged { mode }));
        }
    }
}
