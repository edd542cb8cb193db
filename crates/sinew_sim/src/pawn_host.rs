//! Changing a pawn's actor, with the world as its abilities see it.

use crate::presses::PreviousActions;
use crate::steps::Requests;
use crate::targeting::{Seeker, Sighting};
use crate::{Content, Event, EventKind, Flags, Pawn, Surroundings, WorldEvent};
use crate::{Role, Staff, StepOutput};
use sinew_ability::{Acting, Host, Stage, Target, TargetQuery};
use sinew_combat::Arms;
use sinew_core::{CellId, Key, PawnId, Vec3};
use sinew_input::{Aim, InputBuffer, InputConfigs, ModeId, MotionHistory};
use sinew_movement::{Mover, MoverDef};
use std::any::{Any, TypeId};

/// The world as one pawn's abilities see it.
struct PawnHost<'a> {
    id: PawnId,
    team: u8,
    aim: Aim,
    mover: &'a mut Mover,
    arms: &'a mut Arms,
    staff: &'a mut Staff,
    def: &'a MoverDef,
    turn: Turn<'a>,
    requests: &'a mut Requests,
    hits: &'a mut Vec<(f32, Target)>,
    sightings: &'a mut Vec<Sighting>,
}

impl Host for PawnHost<'_> {
    fn find(&mut self, query: &TargetQuery, found: &mut dyn FnMut(Target) -> bool) {
        let seeker = Seeker {
            id: self.id,
            team: self.team,
            body: self.mover.capsule(self.def),
            aim: self.aim,
            frame: self.mover.frame(),
        };

        seeker.find(
            query,
            self.turn.around.all_seen(),
            &self.turn.around.scene(self.turn.content),
            self.hits,
        );
        self.hits.iter().all(|hit| found(hit.1));

        let hits =
            self.hits.iter().map(|hit| Some(hit.1)).chain(self.hits.is_empty().then_some(None));
        let body = seeker.body;
        let direction = seeker.frame * seeker.aim.direction();
        let room = self.sightings.capacity() - self.sightings.len();

        self.sightings.extend(hits.take(room).map(|hit| Sighting {
            body,
            direction,
            shape: query.shape,
            hit,
        }));
    }

    fn position(&self) -> Vec3 {
        self.mover.position
    }

    fn is_predicting(&self) -> bool {
        self.turn.role == Role::Prediction
    }

    fn part_mut(&mut self, part: TypeId) -> Option<&mut dyn Any> {
        [self.mover as &mut dyn Any, self.requests, self.arms, self.staff]
            .into_iter()
            .find(|own| (**own).type_id() == part)
    }

    fn part(&self, part: TypeId) -> Option<&dyn Any> {
        let flags: &Flags = &self.turn.around.flags;
        [
            &self.aim as &dyn Any,
            &*self.mover,
            flags,
            self.turn.around,
            &self.turn.content.root_motions,
            &self.turn.content.armoury,
            &self.turn.content.scenery,
        ]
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

impl<'a> Turn<'a> {
    pub(crate) fn new(content: &'a Content, around: &'a Surroundings, role: Role) -> Self {
        Self { content, around, role }
    }
}

/// The input state of a pawn whose actor is being changed.
pub(crate) struct Hands<'a> {
    pub configs: &'a InputConfigs,
    pub previous: &'a PreviousActions,
    pub motions: &'a mut MotionHistory,
    pub buffer: &'a mut InputBuffer,
}

impl Pawn {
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
        let id = self.id();
        let def = self.movement(turn.content);
        let mut host = PawnHost {
            id,
            team: self.team,
            aim: self.aim,
            mover: &mut self.mover,
            arms: &mut self.arms,
            staff: &mut self.staff,
            def,
            turn,
            requests: &mut out.requests,
            hits: &mut out.hits,
            sightings: &mut out.sightings,
        };

        let hands = Hands {
            configs: &self.configs,
            previous: &self.previous,
            motions: &mut self.motions,
            buffer: &mut self.buffer,
        };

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

        out.events.extend(out.requests.event.take().map(|event| Event::world(id, event)));
        if let Some(aim) = out.requests.aim.take() {
            self.aim = aim;
            self.turned_at = turn.around.tick;
        }
    }

    /// Swaps input configs, attributes and abilities. The player's contexts follow from the cell and mode.
    pub(crate) fn mount(
        &mut self,
        turn: Turn<'_>,
        key: Key,
        cell: Option<CellId>,
        out: &mut StepOutput,
    ) {
        let arrives = cell != self.actor.cell();
        if arrives {
            out.events.push(Event::world(self.id(), WorldEvent::Mounted { cell }));
            self.set_mode(cell.and_then(|cell| turn.content.cells[cell].mode), out);
            self.auto_run = false;
        }

        self.swap_configs(turn.content, cell);
        let pawn_type = self.pawn_type;
        self.act_once(turn, key, out, |acting, _| {
            crate::pawn::mount(acting, turn.content, pawn_type, cell)
        });
        if arrives || self.arms.carried().is_empty() {
            self.arm(turn.content);
        }
    }

    pub(crate) fn set_mode(&mut self, mode: Option<ModeId>, out: &mut StepOutput) {
        if std::mem::replace(&mut self.mode, mode) != mode {
            out.events.push(Event::world(self.id(), WorldEvent::ModeChanged { mode }));
        }
    }
}
