//! One character: its state, and its part of a tick. `step.rs` has the order of that part.

mod abilities;
mod ammunition;
pub(crate) mod bot_state;
mod cells;
mod explanation;
mod facing;
mod movement;
mod native_input;
pub(crate) mod optional_part;
mod payloads;
mod presses;
mod previous_actions;
pub(crate) mod squad_orders;
mod step;
mod thinking;
mod weapons;

use crate::Inventory;
use serde::{Deserialize, Serialize};
use sinew_ability::Actor;
use sinew_combat::Loadout;
use sinew_core::{PawnId, Tick, Time, TimeScale, Vec3};
use sinew_input::{Aim, Facing, InputBuffer, InputConfigs, ModeId, MotionHistory};
use sinew_movement::Mover;

use crate::content::Content;
use crate::content::pawn::PawnDefId;
use crate::pawn::bot_state::BotState;
use crate::pawn::movement::PlaceTags;
use crate::pawn::optional_part::OptionalPart;
use crate::pawn::previous_actions::PreviousActions;
use crate::pawn::squad_orders::SquadOrders;
use crate::world::controller::ControllerId;
use crate::world::spawn::Spawn;
use crate::world::states::States;
use crate::{Allegiance, Holder, HolderId};

/// The most input configs that one pawn can have.
pub(crate) const MAX_CONFIGS: usize = 64;

/// One character's whole state.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Pawn {
    pub(crate) pawn_type: PawnDefId,
    pub(crate) team: u8,
    pub(crate) squad: Option<u8>,
    /// Where the pawn began.
    pub(crate) home: Vec3,
    /// How long the pawn has been dead.
    pub(crate) dead_for: Time,
    pub(crate) controller: Option<ControllerId>,
    pub(crate) mover: Mover,

    /// The tags that the pawn's movement and its place have given it.
    pub(crate) place_tags: PlaceTags,

    pub(crate) aim: Aim,
    /// When the game last set the pawn's aim. Commands for that tick were made before it.
    pub(crate) turned_at: Tick,
    /// Which way on the screen is forward, for motions.
    pub(crate) facing: Facing,
    pub(crate) mode: Option<ModeId>,
    pub(crate) auto_run: bool,
    /// Whether the press that began a jump is still held.
    pub(crate) jumping: bool,
    pub(crate) previous: PreviousActions,
    pub(crate) time_scale: TimeScale,
    /// How much of the pawn's own time the latest tick was.
    pub(crate) dt: Time,
    /// The world's time since the pawn spawned. Motions and the buffer count in this, so hit-stop does not stretch them.
    pub(crate) age: Time,
    pub(crate) configs: InputConfigs,
    pub(crate) motions: MotionHistory,
    pub(crate) buffer: InputBuffer,
    pub(crate) actor: Actor,
    #[serde(rename = "arms")]
    pub(crate) loadout: Loadout,
    #[serde(rename = "mind")]
    pub(crate) bot_state: OptionalPart<BotState>,
    #[serde(rename = "staff")]
    pub(crate) squad_orders: OptionalPart<SquadOrders>,
    /// The player whose pawn this is: its controller, or a bot that it has been assigned to.
    #[serde(default)]
    pub(crate) player: Option<HolderId>,
    #[serde(default)]
    pub(crate) states: States,
    #[serde(default)]
    pub(crate) inventory: Inventory,
    /// The holder whose step added the pawn.
    #[serde(default)]
    pub(crate) owner: Option<HolderId>,
    /// The type that the pawn has from its next respawn on.
    #[serde(default)]
    pub(crate) next_type: Option<PawnDefId>,
    /// The pawn's `age` when it was last teleported.
    #[serde(default)]
    pub(crate) teleport_age: Time,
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
    loadout,
    bot_state,
    squad_orders,
    player,
    states,
    inventory,
    owner,
    next_type,
    teleport_age
});

impl Pawn {
    /// A pawn with no attributes, abilities or weapons yet. Mounting it gives it those. It allocates nothing.
    pub(crate) fn new(content: &Content, id: PawnId, spawn: &Spawn, tick: Tick) -> Self {
        let mut actor = Actor::new(id);
        actor.set_capacities(content.capacities_of(spawn.pawn_type));

        Self {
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
            actor,
            loadout: Loadout::default(),
            bot_state: OptionalPart::default(),
            squad_orders: OptionalPart::default(),
            player: spawn.controller.map(|controller| Holder::Player(controller).id()),
            states: States::default(),
            inventory: Inventory::default(),
            owner: None,
            next_type: None,
            teleport_age: Time::ZERO,
        }
    }

    /// The pawn's id.
    pub fn id(&self) -> PawnId {
        self.actor.id()
    }

    /// The pawn's `[pawns.NAME]` definition.
    pub fn pawn_type(&self) -> PawnDefId {
        self.pawn_type
    }

    /// The pawn's team.
    pub fn team(&self) -> u8 {
        self.team
    }

    /// The pawn's squad within its team.
    pub fn squad(&self) -> Option<u8> {
        self.squad
    }

    /// The pawn's orders, if it is a bot.
    pub fn bot_state(&self) -> &BotState {
        &self.bot_state
    }

    /// The pawn's weapons, with a copy of each of its projectiles. The projectiles themselves are objects of the world.
    pub fn loadout(&self) -> &Loadout {
        &self.loadout
    }

    /// The units that the pawn has selected, and its plan for them.
    pub fn squad_orders(&self) -> &SquadOrders {
        &self.squad_orders
    }

    /// Who possesses the pawn.
    pub fn controller(&self) -> Option<ControllerId> {
        self.controller
    }

    /// The id of the player whose pawn this is. [`World::actor`](crate::World::actor) gives their attributes.
    pub fn player(&self) -> Option<HolderId> {
        self.player
    }

    /// The pawn's items.
    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// The holder whose step added the pawn. It may have left the world since.
    pub fn owner(&self) -> Option<HolderId> {
        self.owner
    }

    /// Where the pawn began, and respawns.
    pub fn home(&self) -> Vec3 {
        self.home
    }

    /// How long the pawn has been dead. It is zero until the tick after its death.
    pub fn dead_for(&self) -> Time {
        self.dead_for
    }

    /// Where the pawn's feet are, in metres.
    pub fn position(&self) -> Vec3 {
        self.mover.position
    }

    /// The pawn's movement state: its velocity, mode and ground.
    pub fn mover(&self) -> &Mover {
        &self.mover
    }

    /// Where the pawn looks.
    pub fn aim(&self) -> Aim {
        self.aim
    }

    /// The tick on which the game or an ability last set the pawn's aim.
    #[doc(hidden)]
    pub fn turned_at(&self) -> Tick {
        self.turned_at
    }

    /// The pawn's mode within its cell.
    pub fn mode(&self) -> Option<ModeId> {
        self.mode
    }

    /// The pawn's attributes, tags, effects and abilities.
    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    /// The pawn's input configs.
    pub fn configs(&self) -> &InputConfigs {
        &self.configs
    }

    /// The pawn's recent stick directions.
    pub fn motions(&self) -> &MotionHistory {
        &self.motions
    }

    /// The pawn's presses that are waiting.
    pub fn buffer(&self) -> &InputBuffer {
        &self.buffer
    }

    pub(crate) fn allegiance(&self) -> Allegiance {
        Allegiance {
            team: Some(self.team),
            squad: self.squad,
            player: self.player,
            owner: self.owner,
        }
    }

    /// Sets the pawn's aim, in place of what its command for `tick` says.
    pub(crate) fn turn(&mut self, aim: Aim, tick: Tick) {
        self.aim = aim;
        self.turned_at = tick;
    }

    /// Reserves the memory that the pawn's steps need, so that they allocate nothing.
    pub(crate) fn make_room(&mut self, content: &Content) {
        self.actor.make_room(&content.abilities);

        let input = &content.input;
        self.configs.make_room(input.configs().len().min(8));
        self.previous.make_room(input.actions().len());
        self.motions.make_room(input);
        self.buffer.make_room(input);

        if content.pawns[self.pawn_type].brain.is_some() {
            self.bot_state.navigator.make_room();
        }
    }

    /// Whether the pawn's state is one that `content` can run. A pawn that was read from bytes may not be.
    pub(crate) fn fits(&self, content: &Content) -> bool {
        self.actor.fits(&content.abilities)
            && self.mover.is_sound()
            && self.loadout.is_sound()
            && self.inventory.is_sound()
            && sinew_core::math::in_world(self.home)
    }
}
