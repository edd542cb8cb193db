//! One character: its input state, abilities and body.

use serde::{Deserialize, Serialize};
use sinew_ability::{AbilityId, Acting, Activation, Actor, CellSwap, NoWorld, Outbox, Stage};
use sinew_combat::Arms;
use sinew_core::{CellId, Key, PawnId, Tick, Time, TimeScale, Vec3};
use sinew_input::{Aim, Facing, InputBuffer, InputConfigs, ModeId, MotionHistory};
use sinew_movement::Mover;

use crate::pawn_move::PlaceTags;
use crate::presses::PreviousActions;
use crate::{Content, ControllerId, Mind, PawnDefId, Spawn, Staff};

/// The most input configs that one pawn can have.
pub(crate) const MAX_CONFIGS: usize = 64;

/// One character's whole state.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Pawn {
    pub(crate) pawn_type: PawnDefId,
    pub(crate) team: u8,
    pub(crate) squad: Option<u8>,
    /// Where it began.
    pub(crate) home: Vec3,
    /// How long it has been dead.
    pub(crate) dead_for: Time,
    pub(crate) controller: Option<ControllerId>,
    pub(crate) mover: Mover,
    /// The tags that its movement and its place have given it.
    pub(crate) place_tags: PlaceTags,
    pub(crate) aim: Aim,
    /// When the game last set its aim. Commands for that tick were made before it.
    pub(crate) turned_at: Tick,
    pub(crate) facing: Facing,
    pub(crate) mode: Option<ModeId>,
    pub(crate) auto_run: bool,
    pub(crate) jumping: bool,
    pub(crate) previous: PreviousActions,
    pub(crate) time_scale: TimeScale,
    /// How much of its own time the latest tick was.
    pub(crate) dt: Time,
    /// The world's time since it spawned. Motions and the buffer count in this, so hit-stop does not stretch them.
    pub(crate) age: Time,
    pub(crate) configs: InputConfigs,
    pub(crate) motions: MotionHistory,
    pub(crate) buffer: InputBuffer,
    pub(crate) actor: Actor,
    pub(crate) arms: Arms,
    pub(crate) mind: Mind,
    pub(crate) staff: Staff,
}

sinew_core::clone_in_place!(Pawn {
    pawn_type,
    team,
    squad,
    home,
    dead_for,
    controller,
    mover,
    place_tags,
    aim,
    turned_at,
    facing,
    mode,
    auto_run,
    jumping,
    previous,
    time_scale,
    dt,
    age,
    configs,
    motions,
    buffer,
    actor,
    arms,
    mind,
    staff
});

impl Pawn {
    pub(crate) fn new(content: &Content, id: PawnId, spawn: &Spawn, tick: Tick) -> Self {
        let mut pawn = Self {
            pawn_type: spawn.pawn_type,
            team: spawn.team,
            squad: spawn.squad,
            home: spawn.at,
            dead_for: Time::ZERO,
            controller: spawn.controller,
            mover: Mover::at(spawn.at),
            place_tags: PlaceTags::new(),
            aim: Aim::new(spawn.yaw, 0.0),
            turned_at: tick,
            facing: Facing::Right,
            mode: None,
            auto_run: false,
            jumping: false,
            previous: PreviousActions::default(),
            time_scale: TimeScale::default(),
            dt: content.tick_rate().tick_length(),
            age: Time::ZERO,
            configs: InputConfigs::default(),
            motions: MotionHistory::default(),
            buffer: InputBuffer::default(),
            actor: Actor::new(id),
            arms: Arms::default(),
            mind: Mind::default(),
            staff: Staff::default(),
        };

        pawn.make_room(content);
        pawn
    }

    /// Its id.
    pub fn id(&self) -> PawnId {
        self.actor.id()
    }

    /// Its sort.
    pub fn pawn_type(&self) -> PawnDefId {
        self.pawn_type
    }

    /// Its team.
    pub fn team(&self) -> u8 {
        self.team
    }

    /// Its squad within its team.
    pub fn squad(&self) -> Option<u8> {
        self.squad
    }

    /// The units that it has selected, and its plan for them.
    pub fn staff(&self) -> &Staff {
        &self.staff
    }

    /// Who possesses it.
    pub fn controller(&self) -> Option<ControllerId> {
        self.controller
    }

    /// Its feet.
    pub fn position(&self) -> Vec3 {
        self.mover.position
    }

    /// Its movement.
    pub fn mover(&self) -> &Mover {
        &self.mover
    }

    /// Where it looks.
    pub fn aim(&self) -> Aim {
        self.aim
    }

    /// Its mode within its cell.
    pub fn mode(&self) -> Option<ModeId> {
        self.mode
    }

    /// Its attributes, tags, effects and abilities.
    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    /// Its input configs.
    pub fn configs(&self) -> &InputConfigs {
        &self.configs
    }

    /// Its recent stick directions.
    pub fn motions(&self) -> &MotionHistory {
        &self.motions
    }

    /// Its presses that are waiting.
    pub fn buffer(&self) -> &InputBuffer {
        &self.buffer
    }

    pub(crate) fn make_room(&mut self, content: &Content) {
        self.actor.make_room(&content.abilities);
        self.configs.make_room(8);
        self.previous.make_room();
        self.motions.make_room();
        self.buffer.make_room();
    }

    pub(crate) fn fits(&self, content: &Content) -> bool {
        self.actor.fits(&content.abilities)
            && self.mover.is_sound()
            && self.arms.is_sound()
            && sinew_core::math::in_world(self.home)
    }

    /// Takes the input configs of its sort and of `cell`, in place of those of its last cell.
    pub(crate) fn swap_configs(&mut self, content: &Content, cell: Option<CellId>) {
        let handle = Key::named("mounted");
        self.configs.remove(handle);

        let of_cell = cell.iter().flat_map(|&cell| &content.cells[cell].input_configs);
        for &config in content.pawns[self.pawn_type].input_configs.iter().chain(of_cell) {
            self.configs.add_as(config, handle);
        }
    }

    pub(crate) fn adapt(&mut self, content: &Content, key: Key) -> Vec<AbilityId> {
        let stopped = self.actor.adapt(&content.abilities);
        let cell = self.actor.cell();
        let pawn_type = self.pawn_type;
        let orphans: Vec<_> =
            self.mover.forces().filter(|(force, _)| !self.actor.has_step(*force)).collect();
        for (force, _) in orphans {
            self.mover.release(force, 0.0);
        }

        self.swap_configs(content, cell);
        let held = self.arms.in_hand().map(|held| held.weapon);
        self.stock(content);
        self.arms.aiming &= stopped.is_empty();
        if held.is_none_or(|held| !self.may_hold(content, held)) {
            self.arm(content);
        }

        self.dt = content.tick_rate().tick_length();
        self.actor.act(
            Stage::new(&content.abilities, &mut NoWorld, &mut Outbox::default(), key, self.dt),
            |acting| {
                mount(acting, content, pawn_type, cell);
                for &ability in stopped.iter().filter(|&&ability| {
                    content.abilities.abilities()[ability].activation == Activation::Spawn
                }) {
                    let _ = acting.activate(ability, &[]);
                }
            },
        );
        stopped
    }
}

/// Gives an actor the attributes and abilities of its sort and of `cell`.
pub(crate) fn mount(
    acting: &mut Acting<'_>,
    content: &Content,
    pawn_type: PawnDefId,
    cell: Option<CellId>,
) {
    let own = &content.pawns[pawn_type];
    let def = cell.map(|cell| &content.cells[cell]);
    acting.mount(CellSwap {
        cell,
        attributes: [&own.attribute_sets, def.map_or(&[], |def| &def.attribute_sets)],
        abilities: [&own.ability_sets, def.map_or(&[], |def| &def.ability_sets)],
    });
}
