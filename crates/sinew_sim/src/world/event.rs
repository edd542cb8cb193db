//! What a tick reports. Events drive what is seen and heard, and never feed back.

use crate::BehaviorId;
use crate::{Assists, ItemId};
use serde::{Deserialize, Serialize};
use sinew_ability::AbilityEvent;
use sinew_combat::{Denial, FireRefusal, Reaction, WeaponId, Zone};
use sinew_core::data::{Value, to_value};
use sinew_core::{CellId, Names, PawnId, Tag, Vec2, Vec3};
use sinew_input::ModeId;

use crate::{
    Holder, HolderId, LevelId, MoveReasonId, MovementId, ObjectDefId, Order, PawnDefId, PropId,
};

/// Something that happened on a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// The pawn, or the other holder, that the event happened to. It is `None` for an event of the world.
    pub pawn: Option<PawnId>,
    /// What happened.
    pub kind: EventKind,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum EventKind {
    /// Something happened to an attribute, a tag, an effect, an ability or a cue.
    Ability(AbilityEvent),
    /// Something happened to a pawn's body or place, or to the world.
    World(WorldEvent),
}

/// Something that happened to a pawn's body or place, or to the world. Places on the plan are (x, −z).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are what their names say")]
pub enum WorldEvent {
    /// The pawn entered the world.
    #[non_exhaustive]
    Spawned { pawn_type: PawnDefId },
    /// The pawn left the world.
    Despawned,
    /// The pawn was put somewhere else.
    Teleported,
    /// The pawn jumped.
    Jumped,
    /// The pawn landed, at this many metres a second.
    #[non_exhaustive]
    Landed { speed: f32 },
    /// The pawn began to move in another way.
    #[non_exhaustive]
    MovementChanged { movement: MovementId },
    /// A movement feature would not do what was asked. The reason is `None` if the feature does not list it.
    #[non_exhaustive]
    MoveRefused { reason: Option<MoveReasonId> },
    /// A prop pinned the pawn against something.
    #[non_exhaustive]
    Crushed { prop: PropId },
    /// The pawn was mounted in a cell.
    #[non_exhaustive]
    Mounted { cell: Option<CellId> },
    /// The pawn's mode changed.
    #[non_exhaustive]
    ModeChanged { mode: Option<ModeId> },
    /// The pawn's player dropped a waypoint.
    #[non_exhaustive]
    Waypoint { at: Vec2 },
    /// The pawn's player drew a vision cone.
    #[non_exhaustive]
    Cone { origin: Vec2, direction: Vec2, range: f32, half_angle: f32 },
    /// The pawn's player selected a pawn of its team.
    #[non_exhaustive]
    Selected { target: PawnId },
    /// The pawn's player chose a spoke of a wheel.
    #[non_exhaustive]
    Chose { spoke: u8 },
    /// A prop went on or off.
    #[non_exhaustive]
    PropChanged { prop: PropId, on: bool },
    /// A narrative flag was set or cleared.
    #[non_exhaustive]
    FlagChanged { cell: CellId, tag: Tag, value: Option<i32> },
    /// The host command at this place in the tick's list could not be carried out.
    #[non_exhaustive]
    HostCommandIgnored { index: u32 },
    /// The pawn fired one ray, which ended at `to`, or one projectile toward it.
    #[non_exhaustive]
    Fired { weapon: WeaponId, from: Vec3, to: Vec3 },
    /// The pawn began a swing.
    #[non_exhaustive]
    Swung { weapon: WeaponId },
    /// The pawn finished a reload.
    #[non_exhaustive]
    Reloaded { weapon: WeaponId },
    /// The pawn has a weapon ready.
    #[non_exhaustive]
    Drawn { weapon: WeaponId },
    /// The pawn's trigger did nothing.
    #[non_exhaustive]
    WeaponRefused { reason: FireRefusal },
    /// The pawn's projectile met a wall, or its shot exploded.
    #[non_exhaustive]
    Impact { weapon: WeaponId, at: Vec3 },
    /// The pawn was hit. `damage` is what got past its guard and armour.
    #[non_exhaustive]
    Hit {
        source: PawnId,
        weapon: WeaponId,
        damage: f32,
        zone: Zone,
        reaction: Reaction,
        critical: bool,
    },
    /// A hit on the pawn did nothing.
    #[non_exhaustive]
    HitDenied { source: PawnId, weapon: WeaponId, reason: Denial },
    /// The pawn was given an order.
    #[non_exhaustive]
    Ordered { order: Order },
    /// The pawn entered a prop's trigger.
    #[non_exhaustive]
    Entered { prop: PropId },
    /// The pawn started again where it began.
    Respawned,
    /// The pawn left a prop's trigger. It may have died, or the prop may have gone off.
    #[non_exhaustive]
    Left { prop: PropId },
    /// The pawn entered the trigger of an object that is no prop.
    #[non_exhaustive]
    EnteredObject { object: HolderId, object_type: ObjectDefId },
    /// The pawn left the trigger of an object that is no prop.
    #[non_exhaustive]
    LeftObject { object: HolderId, object_type: ObjectDefId },
    /// An object that is no prop pinned the pawn against something.
    #[non_exhaustive]
    CrushedByObject { object: HolderId },
    /// The object entered the world.
    #[non_exhaustive]
    ObjectSpawned { object_type: ObjectDefId, owner: Option<HolderId> },
    /// The object left the world.
    #[non_exhaustive]
    ObjectDespawned { object_type: ObjectDefId, owner: Option<HolderId> },
    /// The object, which is no prop, went on or off.
    #[non_exhaustive]
    ObjectChanged { object_type: ObjectDefId, on: bool },
    /// The match moved to another level.
    #[non_exhaustive]
    LevelChanged { level: Option<LevelId> },
    /// A part was added to the level.
    #[non_exhaustive]
    PartAdded { level: LevelId },
    /// A part was taken out of the level.
    #[non_exhaustive]
    PartRemoved { level: LevelId },
    /// A command of a step or a system was not carried out.
    #[non_exhaustive]
    CommandRefused { reason: CommandRefusal },
    /// The player has been given their first pawn.
    #[non_exhaustive]
    PlayerJoined { team: u8 },
    /// A player has left the match.
    #[non_exhaustive]
    PlayerLeft { player: HolderId, team: Option<u8> },
    /// The pawn has changed its team.
    #[non_exhaustive]
    TeamChanged { team: u8 },
    /// The pawn's death has been credited, in a pack that has a `[match]`. Every client that sees the pawn hears of it.
    #[non_exhaustive]
    Killed { killer: Option<HolderId>, weapon: Option<WeaponId>, assists: Assists },
    /// The level's objects have been put back, and the pawns have started again.
    WorldReset,
    /// The match has ended.
    #[non_exhaustive]
    MatchEnded { winner: Option<HolderId> },
    /// A new match has begun in this world.
    MatchRestarted,
    /// A step asks the game to save the world as this tick leaves it.
    #[non_exhaustive]
    SaveRequested { slot: Tag },
    /// The pawn has used an object.
    #[non_exhaustive]
    Interacted { object: HolderId },
    /// The pawn or the object has gained some of an item.
    #[non_exhaustive]
    ItemGained { item: ItemId, amount: u16 },
    /// The pawn or the object has spent, dropped or handed over some of an item.
    #[non_exhaustive]
    ItemLost { item: ItemId, amount: u16 },
    /// The holder has used an item.
    #[non_exhaustive]
    ItemUsed { item: ItemId },
    /// The pawn has equipped an item.
    #[non_exhaustive]
    Equipped { item: ItemId, slot: Tag },
    /// The pawn no longer has an item equipped.
    #[non_exhaustive]
    Unequipped { item: ItemId },
    /// Something could not be done with an item.
    #[non_exhaustive]
    ItemRefused { item: ItemId, reason: ItemRefusal },
    /// The bot is sure of an enemy, and had none.
    #[non_exhaustive]
    Noticed { target: PawnId },
    /// The bot has glimpsed, heard or been told of an enemy at a place, and knew of none.
    #[non_exhaustive]
    Suspected { at: Vec3 },
    /// The bot has lost an enemy, and is no longer suspicious.
    GaveUp,
    /// The bot has begun another behaviour.
    #[non_exhaustive]
    Decided { behavior: BehaviorId },
    /// The bot has come to the place that it was ordered to.
    Arrived,
    /// No way leads to the bot's goal, and it has come to the nearest place.
    #[non_exhaustive]
    Unreachable { goal: Vec3 },
    /// A step of the holder has made a noise, which bots hear within `range` metres.
    #[non_exhaustive]
    Noise { at: Vec3, range: f32 },
    /// A shot, a blast or a swing has met an object that the game moves, for its physics to answer. `direction` is a unit vector.
    #[non_exhaustive]
    Struck { source: PawnId, weapon: WeaponId, damage: f32, at: Vec3, direction: Vec3 },
}

/// Why something could not be done with an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ItemRefusal {
    /// The holder has no room for all of it.
    Full,
    /// The holder does not have the item.
    Missing,
    /// The pawn has no slot that the item fits.
    NoSlot,
    /// The item has no `on_use` and no `use_event`.
    NotUsable,
    /// The item has no `object` to lie in, or the world has no room for that.
    NotDroppable,
}

/// Why a command of a step or a system was not carried out. A command for a holder that has gone is dropped with no event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CommandRefusal {
    /// The world has as many pawns or objects as it can, or a holder remembers as much as it can.
    Capacity,
    /// The place is outside the world.
    OutsideWorld,
    /// The type of the state was not added to the extensions.
    UnknownState,
    /// The state is over the limit of 16 MiB.
    StateTooLarge,
    /// Commands kept causing more commands, and the rest were dropped.
    ChainTooLong,
    /// Steps have spawned as many pawns as `summoned_pawns` under `[budgets]` allows. It is reported once a tick.
    PawnBudget,
    /// Steps have spawned as many objects as `objects` under `[budgets]` allows. It is reported once a tick.
    ObjectBudget,
}

impl WorldEvent {
    /// The event of a pawn that enters an object's trigger, or with `entered` false, leaves it.
    pub(crate) fn crossing(object: &crate::Object, entered: bool) -> Option<Self> {
        let id = object.id;
        Some(match (object.kind, entered) {
            (crate::ObjectKind::Prop(prop), true) => Self::Entered { prop },
            (crate::ObjectKind::Prop(prop), false) => Self::Left { prop },
            (crate::ObjectKind::Typed(object_type), true) => {
                Self::EnteredObject { object: id, object_type }
            }
            (crate::ObjectKind::Typed(object_type), false) => {
                Self::LeftObject { object: id, object_type }
            }
            (crate::ObjectKind::Projectile(_) | crate::ObjectKind::Collider(_), _) => return None,
        })
    }
}

impl Event {
    pub(crate) fn world(pawn: impl Into<Option<PawnId>>, event: WorldEvent) -> Self {
        Self { pawn: pawn.into(), kind: EventKind::World(event) }
    }

    /// The holder that the event happened to. It is `None` for an event of the world.
    pub fn holder(&self) -> Option<Holder> {
        self.pawn.map(Holder::of)
    }

    /// The holder and the event, if it is an [`AbilityEvent`].
    pub fn ability(&self) -> Option<(PawnId, AbilityEvent)> {
        match self.kind {
            EventKind::Ability(event) => Some((self.pawn?, event)),
            EventKind::World(_) => None,
        }
    }

    /// What happened, as its name over its fields, with ids as names.
    pub fn to_value(&self, names: &Names) -> Value {
        to_value(&self.kind, names).unwrap_or_default()
    }
}
