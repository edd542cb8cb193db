//! The one queue of changes that steps, brains and systems ask of the world.

use crate::{Death, ItemId};
use std::any::TypeId;
use std::ops::Range;

use sinew_ability::{EffectSpec, Target};
use sinew_combat::{FireRefusal, Projectile, WeaponId};
use sinew_core::StateHash;
use sinew_core::data::RollbackState;
use sinew_core::{CellId, Key, PawnId, Tag, Tick, Time, Vec3};
use sinew_input::Aim;
use sinew_nav::{Path, Waypoint};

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
    AnswerPath {
        bot: PawnId,
        answer: PathAnswer,
    },
    Noise {
        source: HolderId,
        at: Vec3,
        range: f32,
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

/// What has come of a search for a bot's path.
#[derive(Clone, Debug)]
pub(crate) enum PathAnswer {
    /// The search has done this much work, and goes on.
    Work(u32),
    /// `points` is where [`WorldCommands::waypoints`] has the path.
    Found { points: Range<usize>, is_reached: bool, mesh: StateHash },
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
    /// The points of the paths of the `AnswerPath` commands.
    pub(crate) waypoints: Vec<Waypoint>,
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

    /// Gives a bot the path that its navigator has asked for, which was found on the mesh with this hash.
    pub fn give_path(&mut self, bot: PawnId, path: &Path, mesh: StateHash) {
        let first = self.waypoints.len();
        self.waypoints.extend(path.points());

        let answer = PathAnswer::Found {
            points: first..self.waypoints.len(),
            is_reached: path.is_reached(),
            mesh,
        };
        self.queue.push(WorldCommand::AnswerPath { bot, answer });
    }

    /// Notes work that a search has done toward a bot's path, without finding it yet.
    pub fn note_path_work(&mut self, bot: PawnId, work: u32) {
        self.queue.push(WorldCommand::AnswerPath { bot, answer: PathAnswer::Work(work) });
    }

    /// Makes a noise that the source's enemies hear within `range` metres of a place.
    pub fn make_noise(&mut self, source: HolderId, at: Vec3, range: f32) {
        self.queue.push(WorldCommand::Noise { source, at, range });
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
        let shift = |range: &mut Range<usize>, offset: usize| {
            *range = range.start + offset..range.end + offset
        };
        for command in &mut later.queue {
            match command {
                WorldCommand::SetState { bytes, .. } => shift(bytes, self.state_bytes.len()),
                WorldCommand::AnswerPath { answer: PathAnswer::Found { points, .. }, .. } => {
                    shift(points, self.waypoints.len())
                }
                _ => {}
            }
        }

        self.queue.append(&mut later.queue);
        self.waypoints.append(&mut later.waypoints);
        self.state_bytes.append(&mut later.state_bytes);
    }

    pub(crate) fn clear(&mut self) {
        self.queue.clear();
        self.state_bytes.clear();
        self.waypoints.clear();
    }
}
