//! The one queue of changes that steps, brains and systems ask of the world.

use crate::{Death, ItemId};
use std::any::TypeId;
use std::ops::Range;

use sinew_ability::{EffectSpec, Target};
use sinew_combat::{FireRefusal, Projectile, WeaponId};
use sinew_core::data::RollbackState;
use sinew_core::{CellId, Key, PawnId, Tag, Tick, Time, Vec3};
use sinew_input::Aim;

use crate::{Attacker, Flight, Hit, Holder, HolderId, HostCommand, ObjectSpawn, Order, Spawn};

/// One waiting change. The method of [`WorldCommands`] that queues it says what it does.
#[derive(Clone, Debug)]
pub(crate) enum WorldCommand {
    Host(HostCommand),
    ApplyEffect {
        target: HolderId,
        spec: EffectSpec,
    },
    /// `bytes` is where [`WorldCommands::state_bytes`] has the state.
    SetState {
        holder: HolderId,
        type_id: TypeId,
        bytes: Range<usize>,
    },
    SpawnPawn {
        spawn: Spawn,
        owner: Option<HolderId>,
        finds_room: bool,
    },
    ReportDeath {
        pawn: PawnId,
        death: Death,
    },
    Remember {
        holder: HolderId,
        name: Tag,
        target: Option<Target>,
    },
    /// Reports items that a step has spent, and takes back what they granted.
    ItemsSpent {
        holder: HolderId,
        item: ItemId,
        amount: u16,
    },
    /// Starts a new pawn's abilities, once those that were spawned with it are in the world.
    SetUpPawn {
        pawn: PawnId,
        cell: Option<CellId>,
        key: Key,
    },
    SpawnObject {
        id: HolderId,
        spawn: ObjectSpawn,
        view_delay: Time,
    },
    /// Starts a new object's abilities, likewise.
    SetUpObject(HolderId),
    MoveObject {
        object: HolderId,
        at: Vec3,
        yaw: Option<f32>,
        flight: Option<Flight>,
    },
    SetInside {
        object: HolderId,
        pawn: PawnId,
        inside: bool,
    },
    SwitchOff {
        object: HolderId,
        back_in: Option<Time>,
    },
    Push {
        pawn: PawnId,
        velocity: Vec3,
    },
    Turn {
        holder: HolderId,
        aim: Aim,
    },
    Order {
        unit: PawnId,
        order: Order,
        replace: bool,
    },
    Restock(PawnId),
    RefuseShot {
        pawn: PawnId,
        reason: FireRefusal,
    },
    Fire {
        attacker: Attacker,
        weapon: WeaponId,
        from: Vec3,
        direction: Vec3,
        key: Key,
        view_delay: Time,
    },
    /// Puts a projectile that has been fired into the world.
    Launch {
        attacker: Attacker,
        projectile: Projectile,
        up: Vec3,
        view_delay: Time,
    },
    Explode {
        attacker: Attacker,
        weapon: WeaponId,
        at: Vec3,
        key: Key,
        view_delay: Time,
    },
    Hit {
        attacker: Attacker,
        hit: Hit,
    },
    /// An empty entry, in place of a command that has been carried out.
    Spent,
}

/// Changes to the world, which are carried out later in the same tick, in the order given.
///
/// A step's commands wait until every holder has stepped, and a system's until it returns. Hits then land first.
/// A pawn's commands to mount itself, set its own mode or turn itself are carried out as soon as its step returns.
/// A command for a holder that has gone does nothing. A client's prediction leaves out those that add or remove pawns,
/// change who controls them, or change the level.
#[derive(Debug, Default)]
pub struct WorldCommands {
    pub(crate) queue: Vec<WorldCommand>,
    /// The serialised states of the `SetState` commands.
    pub(crate) state_bytes: Vec<u8>,
    /// The tick that is being simulated.
    pub(crate) tick: Tick,
    /// How far in the past whoever is writing sees the pawns.
    pub(crate) view_delay: Time,
}

/// Any holder.
impl WorldCommands {
    /// Does what a game's own command would. It is not recorded, since a replay runs the step or the system again.
    pub fn host(&mut self, command: HostCommand) {
        self.queue.push(WorldCommand::Host(command));
    }

    /// Applies an effect.
    pub fn apply_effect(&mut self, target: HolderId, spec: EffectSpec) {
        self.queue.push(WorldCommand::ApplyEffect { target, spec });
    }

    /// Sends a gameplay event, whose instigator is `source`.
    pub fn send_event(
        &mut self,
        target: HolderId,
        event: Tag,
        source: Option<HolderId>,
        magnitude: f32,
    ) {
        self.host(HostCommand::SendEvent { pawn: target, event, source, magnitude });
    }

    /// Sets a holder's state of type `S`, which [`Extensions::add_state`](crate::Extensions::add_state) has added.
    pub fn set_state<S: RollbackState>(&mut self, holder: HolderId, state: &S) {
        let start = self.state_bytes.len();
        if postcard::to_io(state, &mut self.state_bytes).is_ok() {
            let bytes = start..self.state_bytes.len();
            self.queue.push(WorldCommand::SetState { holder, type_id: TypeId::of::<S>(), bytes });
        }
    }

    /// Sets one entry of a holder's [`Memory`](crate::Memory), or with `None` drops it. The others are left as they then are.
    pub fn remember(&mut self, holder: HolderId, name: Tag, target: Option<Target>) {
        self.queue.push(WorldCommand::Remember { holder, name, target });
    }

    /// Removes a pawn or an object. A prop is turned off instead.
    pub fn despawn(&mut self, holder: HolderId) {
        self.host(HostCommand::Despawn { pawn: holder });
    }

    /// Turns a pawn, and its player's view, or an object. An object takes only the yaw.
    pub fn turn(&mut self, holder: HolderId, aim: Aim) {
        self.queue.push(WorldCommand::Turn { holder, aim });
    }
}

/// Pawns.
impl WorldCommands {
    /// Adds a pawn, with the next id that is free. The `spawned` event gives it.
    pub fn spawn_pawn(&mut self, spawn: Spawn) {
        self.queue.push(WorldCommand::SpawnPawn { spawn, owner: None, finds_room: false });
    }

    /// As [`WorldCommands::spawn_pawn`], for a pawn that a holder summons. With `finds_room`, the pawn appears at the
    /// nearest place where it fits.
    pub fn summon(&mut self, owner: HolderId, spawn: Spawn, finds_room: bool) {
        self.queue.push(WorldCommand::SpawnPawn { spawn, owner: Some(owner), finds_room });
    }

    /// Reports the event `killed`, and has the view show the pawn as dead to the steps that run after this.
    pub fn report_death(&mut self, pawn: PawnId, death: Death) {
        self.queue.push(WorldCommand::ReportDeath { pawn, death });
    }

    /// Sets a pawn's velocity, in metres a second.
    pub fn push(&mut self, pawn: PawnId, velocity: Vec3) {
        self.queue.push(WorldCommand::Push { pawn, velocity });
    }

    /// Gives a bot an order: in place of those that it has if `replace`, or else after them.
    pub fn order(&mut self, unit: PawnId, order: Order, replace: bool) {
        self.queue.push(WorldCommand::Order { unit, order, replace });
    }

    /// Fills a pawn's weapons and their reserves.
    pub fn restock(&mut self, pawn: PawnId) {
        self.queue.push(WorldCommand::Restock(pawn));
    }

    /// Reports that a pawn's trigger did nothing.
    pub fn refuse_shot(&mut self, pawn: PawnId, reason: FireRefusal) {
        self.queue.push(WorldCommand::RefuseShot { pawn, reason });
    }
}

/// Objects.
impl WorldCommands {
    /// Adds an object, and returns its id. That derives from `key` and the tick, so a client gives the object the id
    /// that the server does. Give each object of one tick its own key. If the id is taken, the object gets the next.
    pub fn spawn_object(&mut self, key: Key, spawn: ObjectSpawn) -> HolderId {
        let id = Holder::keyed_object(key.child(self.tick.0.into())).id();
        self.queue.push(WorldCommand::SpawnObject { id, spawn, view_delay: self.view_delay });
        id
    }

    /// Moves an object's origin, and turns it if `yaw` is given. It then flies as `flight` says, or stays still.
    /// Its trigger sweeps the way there.
    pub fn move_object(
        &mut self,
        object: HolderId,
        at: Vec3,
        yaw: Option<f32>,
        flight: Option<Flight>,
    ) {
        self.queue.push(WorldCommand::MoveObject { object, at, yaw, flight });
    }

    /// Notes that a pawn has entered an object's trigger, or left it, and reports that as an event.
    pub fn set_inside(&mut self, object: HolderId, pawn: PawnId, inside: bool) {
        self.queue.push(WorldCommand::SetInside { object, pawn, inside });
    }

    /// Turns an object off, and sets the time until it comes back on.
    pub fn switch_off(&mut self, object: HolderId, back_in: Option<Time>) {
        self.queue.push(WorldCommand::SwitchOff { object, back_in });
    }
}

/// Attacks. Each `key` seeds that attack's random draws and handles.
impl WorldCommands {
    /// Fires a weapon once along the unit vector `direction`, as rays or as projectiles.
    pub fn fire(
        &mut self,
        attacker: &Attacker,
        weapon: WeaponId,
        from: Vec3,
        direction: Vec3,
        key: Key,
    ) {
        let attacker = attacker.clone();
        self.queue.push(WorldCommand::Fire {
            attacker,
            weapon,
            from,
            direction,
            key,
            view_delay: self.view_delay,
        });
    }

    /// Reports a weapon's impact at a point, and hits everything that its blast reaches, if it has one.
    pub fn explode(&mut self, attacker: &Attacker, weapon: WeaponId, at: Vec3, key: Key) {
        let attacker = attacker.clone();
        self.queue.push(WorldCommand::Explode {
            attacker,
            weapon,
            at,
            key,
            view_delay: self.view_delay,
        });
    }

    /// Lands a hit on a pawn or an object, through friendly fire, guard and armour.
    pub fn hit(&mut self, attacker: &Attacker, hit: Hit) {
        self.queue.push(WorldCommand::Hit { attacker: attacker.clone(), hit });
    }
}

impl WorldCommands {
    /// Moves the commands of `later` to the end of these.
    pub(crate) fn append(&mut self, later: &mut Self) {
        let offset = self.state_bytes.len();
        for command in &mut later.queue {
            if let WorldCommand::SetState { bytes, .. } = command {
                *bytes = bytes.start + offset..bytes.end + offset;
            }
        }

        self.queue.append(&mut later.queue);
        self.state_bytes.append(&mut later.state_bytes);
    }

    pub(crate) fn clear(&mut self) {
        self.queue.clear();
        self.state_bytes.clear();
    }
}
