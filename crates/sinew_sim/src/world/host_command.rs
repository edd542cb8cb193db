//! The game's own writes to a world.

use crate::{ItemId, PawnDefId};
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_ability::{AbilityId, AbilitySetId, AttributeId, EffectId};
use sinew_core::data::{RollbackState, StateBytes};
use sinew_core::{CellId, Key, PawnId, Quat, Tag, Time, Vec3};
use sinew_input::{ConfigId, Facing, ModeId};

use crate::content::object::PropId;
use crate::world::controller::ControllerId;
use crate::world::spawn::Spawn;
use crate::{Content, HolderId, LevelId, ObjectSpawn};

/// One of the game's own writes. It enters a tick before the players' commands, and is recorded with them.
///
/// The commands on attributes, tags, effects and abilities take the id of any holder as their `pawn`.
/// A `handle` is any [`Key`] that the game chooses, such as [`Simulation::handle`](crate::Simulation::handle).
// Replays store a variant by its place, so new ones go at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are what their names say")]
pub enum HostCommand {
    /// Adds a pawn, with an id that the world has not used. See [`Simulation::spawn`](crate::Simulation::spawn).
    Spawn { pawn: PawnId, spawn: Spawn },
    /// Removes a pawn, an object, or all that is a player's. A prop or a collider is turned off instead.
    Despawn { pawn: PawnId },
    /// Gives a pawn to a controller, which lets go of any other; or to none.
    Possess {
        pawn: PawnId,
        #[serde(rename = "player")]
        controller: Option<ControllerId>,
    },
    /// Puts a pawn or an object somewhere, at rest, and turns it if `yaw` is given.
    Teleport {
        pawn: PawnId,
        #[schemars(with = "[f32; 3]")]
        to: Vec3,
        yaw: Option<f32>,
    },
    /// Applies an effect. `set` holds the caller's numbers. See [`HostCommand::apply_effect`].
    ApplyEffect {
        pawn: PawnId,
        effect: EffectId,
        source: Option<PawnId>,
        level: Option<f32>,
        #[serde(default)]
        set: BTreeMap<Tag, f32>,
        handle: Option<Key>,
    },
    /// Removes the effect with a handle, or so many stacks of it.
    RemoveEffect { pawn: PawnId, handle: Key, stacks: Option<u16> },
    /// Removes the effects that have a tag, or one under it, among their own and granted tags.
    RemoveEffects { pawn: PawnId, tag: Tag },
    /// Grants an ability.
    Grant { pawn: PawnId, ability: AbilityId, level: Option<f32>, handle: Key },
    /// Grants a set of abilities.
    GrantSet { pawn: PawnId, set: AbilitySetId, handle: Key },
    /// Takes back what was granted under a handle.
    Revoke { pawn: PawnId, handle: Key },
    /// Starts an ability. `source_tags` meet its second cell gate.
    Activate {
        pawn: PawnId,
        ability: AbilityId,
        #[serde(default)]
        source_tags: Vec<Tag>,
    },
    /// Cancels an ability.
    Cancel { pawn: PawnId, ability: AbilityId },
    /// Sends a gameplay event.
    SendEvent {
        pawn: PawnId,
        event: Tag,
        source: Option<PawnId>,
        #[serde(default)]
        magnitude: f32,
    },
    /// Sets an attribute's base.
    SetAttribute { pawn: PawnId, attribute: AttributeId, value: f32 },
    /// Adds one count of a tag.
    AddTag { pawn: PawnId, tag: Tag },
    /// Takes away one count that `AddTag` added.
    RemoveTag { pawn: PawnId, tag: Tag },
    /// Mounts a pawn in a cell, or in none.
    Mount { pawn: PawnId, cell: Option<CellId> },
    /// Sets a pawn's mode.
    SetMode { pawn: PawnId, mode: Option<ModeId> },
    /// Says which way on the screen is forward for a pawn's motions.
    Face { pawn: PawnId, facing: Facing },
    /// Adds an input config.
    AddInputConfig { pawn: PawnId, config: ConfigId, handle: Key },
    /// Removes exactly the bindings that were added under a handle.
    RemoveInputConfig { pawn: PawnId, handle: Key },
    /// Turns a prop on or off.
    SetProp { prop: PropId, on: bool },
    /// Sets a narrative flag, or with no value clears it.
    SetFlag { cell: CellId, flag: Tag, value: Option<i32> },
    /// Gives the Unix time that narrative flags are stamped with from now on.
    SetUnixTime(i64),
    /// Adds to a pawn's velocity.
    Impulse {
        pawn: PawnId,
        #[schemars(with = "[f32; 3]")]
        velocity: Vec3,
    },
    /// Says which way is down for a pawn; with none, as its definition says.
    SetGravity {
        pawn: PawnId,
        #[schemars(with = "Option<[f32; 3]>")]
        down: Option<Vec3>,
    },
    /// Puts a pawn in one of the game's own movement modes, in which only forces move it; with none, lets it fall.
    SetMovement { pawn: PawnId, custom: Option<u8> },
    /// Starts or stops a prop on its route.
    RunProp { prop: PropId, running: bool },
    /// Says where the game's own physics has put a pawn. Unlike a teleport, it changes nothing else.
    Place {
        pawn: PawnId,
        #[schemars(with = "[f32; 3]")]
        at: Vec3,
    },
    /// Gives a pawn a weapon, which it draws if it may hold that in its cell.
    GiveWeapon { pawn: PawnId, weapon: sinew_combat::WeaponId },
    /// From now on, a player's shots, swings and searches meet other pawns where they were a command's
    /// `view_delay` ago, up to `limit` (2 s at most). It clears the lag history. A server gives it.
    CompensateLag { limit: Time },
    /// Says that what a pawn's next command holds was down already, and so is no press.
    ForgetPresses { pawn: PawnId },
    /// Sets the next `count` pawn ids aside for `Spawn`, which may use them at any later time, in rising order. No step takes them.
    ReservePawnIds { count: u32 },
    /// Starts a pawn again where it began, as if it had died and its `respawn` time had passed.
    Respawn { pawn: PawnId },
    /// Makes a pawn that no one possesses the pawn of a player, who is then a bot; or of none.
    AssignPlayer { pawn: PawnId, to: Option<ControllerId> },
    /// Adds an object, with an id that no other has. See [`Simulation::spawn_object`](crate::Simulation::spawn_object).
    SpawnObject { object: HolderId, spawn: ObjectSpawn },
    /// Turns an object on or off.
    SetObject { object: HolderId, on: bool },
    /// Starts or stops an object on its route.
    RunObject { object: HolderId, running: bool },
    /// Has a pawn carry an object, at an offset from its feet. With no pawn, the object stays where it is.
    Attach {
        object: HolderId,
        pawn: Option<PawnId>,
        #[serde(default)]
        #[schemars(with = "[f32; 3]")]
        offset: Vec3,
    },
    /// Sets a state of the game's own on a holder. See [`HostCommand::set_state`].
    SetState {
        holder: HolderId,
        #[schemars(schema_with = "any_table")]
        state: StateBytes,
    },
    /// Adds the shapes, props and objects of a level to the world's own, in their own coordinates.
    AddPart { level: LevelId },
    /// Takes away what `AddPart` added.
    RemovePart { level: LevelId },
    /// Moves the match to a level. Every object and part goes, and each pawn is put at one of the level's `starts`.
    ChangeLevel { level: Option<LevelId> },
    /// As `Teleport`, to the nearest place within 4 m where the pawn fits. With no such place, the pawn stays.
    TeleportNear {
        pawn: PawnId,
        #[schemars(with = "[f32; 3]")]
        to: Vec3,
        yaw: Option<f32>,
    },
    /// As `Respawn`, at the nearest place to `at` where the pawn fits. By default that is where it began.
    RespawnAt {
        pawn: PawnId,
        #[schemars(with = "Option<[f32; 3]>")]
        at: Option<Vec3>,
        yaw: Option<f32>,
    },
    /// Sets where a pawn respawns, as a checkpoint does.
    SetHome {
        pawn: PawnId,
        #[schemars(with = "[f32; 3]")]
        at: Vec3,
    },
    /// Sets the type that a pawn has from its next respawn on.
    ChoosePawnType {
        pawn: PawnId,
        #[serde(rename = "type")]
        pawn_type: PawnDefId,
    },
    /// Moves a pawn to a team. It respawns at that team's first start from now on, if there is one.
    SetTeam { pawn: PawnId, team: u8 },
    /// Moves the newest players among `[teams]`, until no team has two more than another. Those who are moved respawn.
    BalanceTeams {},
    /// Puts the level's objects back as they began, removes the pawns that steps have added, and respawns the others.
    ResetWorld {},
    /// Ends the match, unless it has ended already. The winner is a team or a player, or no one.
    EndMatch { winner: Option<HolderId> },
    /// Starts a new match in a level, with the same players. Nothing else is kept but the narrative flags.
    RestartMatch { level: Option<LevelId> },
    /// Reports `save_requested`, for whatever runs the world to act on.
    RequestSave { slot: Tag },
    /// Makes new items for a pawn or an object; one by default. Those that do not fit are dropped. `seed` rolls their values.
    GiveItem { pawn: PawnId, item: ItemId, count: Option<u16>, seed: Option<Key> },
    /// Makes new items that lie at a place, in their `object`.
    SpawnItem {
        item: ItemId,
        count: Option<u16>,
        #[schemars(with = "[f32; 3]")]
        at: Vec3,
        seed: Option<Key>,
    },
    /// Destroys up to so many of a holder's items; one by default.
    TakeItem { pawn: PawnId, item: ItemId, count: Option<u16> },
    /// Hands a stack, or so many of it, to another holder, as far as that has room. `stack` is the key of one.
    MoveItem { pawn: PawnId, to: HolderId, item: ItemId, count: Option<u16>, stack: Option<Key> },
    /// Puts a stack, or so many of it, on the ground.
    DropItem { pawn: PawnId, item: ItemId, count: Option<u16>, stack: Option<Key> },
    /// Has a pawn take an object's items, as many as it has room for. An object that is emptied goes as a pickup does.
    CollectItems { pawn: PawnId, object: HolderId },
    /// Uses one of an item.
    UseItem { pawn: PawnId, item: ItemId, stack: Option<Key> },
    /// Equips an item in a free slot that it fits, or else in place of what is in the first.
    Equip { pawn: PawnId, item: ItemId, stack: Option<Key> },
    /// Takes an item out of its slot. The pawn still has it.
    Unequip { pawn: PawnId, item: ItemId, stack: Option<Key> },
    /// Has a pawn use an object at once and from any distance, if it meets the interaction's other conditions.
    Interact { pawn: PawnId, object: HolderId },
    /// Sends a pawn that has a `brain` to a place, by a path, in place of any orders that it has.
    GoTo {
        pawn: PawnId,
        #[schemars(with = "[f32; 3]")]
        to: Vec3,
    },
    /// Adds or removes bots that play as players, until the match has `seats` players. New ones take these types in turn.
    FillSeats { seats: u16, types: Vec<PawnDefId> },
    /// Moves an object's position to a place over this tick, so that it carries and pushes pawns, and turns it from how it was
    /// defined by the quaternion `rotation`. It leaves its route, its flight and any pawn that carries it. With `at_once`, it passes no place between.
    MoveObject {
        object: HolderId,
        #[schemars(with = "[f32; 3]")]
        to: Vec3,
        #[serde(default)]
        #[schemars(with = "Option<[f32; 4]>")]
        rotation: Option<Quat>,
        #[serde(default)]
        at_once: bool,
    },
}

fn any_table(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "type": "object", "description": "The state's name, over its fields." })
}

impl HostCommand {
    /// Sets a holder's state of type `S`. Returns `None` if `S` was not added to the extensions, or is over 16 MiB.
    pub fn set_state<S: RollbackState>(
        content: &Content,
        holder: HolderId,
        state: &S,
    ) -> Option<Self> {
        let kind = content.extensions.state_kind(std::any::TypeId::of::<S>())?;
        Some(Self::SetState { holder, state: StateBytes::new(kind, state)? })
    }

    /// Applies an effect at level 1, from no one, with a handle that the event reports.
    pub fn apply_effect(pawn: PawnId, effect: EffectId) -> Self {
        Self::ApplyEffect {
            pawn,
            effect,
            source: None,
            level: None,
            set: BTreeMap::new(),
            handle: None,
        }
    }
}
