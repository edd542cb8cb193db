//! One object: a prop, a projectile, or anything else that a level or a step has made.

use crate::world::placement::{Driven, Placement};
use crate::{Inventory, InventoryDef, ItemStack};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_ability::Actor;
use sinew_combat::{Projectile, WeaponId};
use sinew_core::{Id, Key, List, PawnId, Tag, Tick, Time, Vec3, math};

use crate::content::object::{ObjectDef, ObjectDefId, ObjectType, PropId};
use crate::world::flight::Flight;
use crate::world::holder::{Holder, Setup};
use crate::world::states::States;
use crate::{Attacker, Content, HolderId, LevelId, PropPose};

/// What an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ObjectKind {
    /// The one object that `[props.NAME]` defines.
    Prop(PropId),
    /// One of the objects that `[objects.NAME]` is the type of.
    Typed(ObjectDefId),
    /// A projectile of this weapon.
    Projectile(WeaponId),
    /// The collider with this index in [`Content::colliders`], once the game has moved it or turned it off.
    Collider(u32),
}

/// An object to add to the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ObjectSpawn {
    /// The object's `[objects.NAME]` definition.
    #[serde(rename = "type")]
    pub object_type: ObjectDefId,
    /// Where the origin of the object's shapes is, in metres. With `attach_to`, it is an offset from that pawn's feet.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub at: Vec3,
    /// The way that the object faces, in degrees to the left of −Z.
    #[serde(default)]
    pub yaw: f32,
    /// The degrees above level at which an object with `flight` sets off.
    #[serde(default)]
    pub pitch: f32,
    /// The object's team; that of its definition by default.
    pub team: Option<u8>,
    /// The holder that made the object.
    pub owner: Option<HolderId>,
    /// The pawn that carries the object.
    pub attach_to: Option<PawnId>,
}

impl ObjectSpawn {
    /// An object that faces −Z, with no team and no owner.
    pub fn new(object_type: ObjectDefId, at: Vec3) -> Self {
        Self { object_type, at, yaw: 0.0, pitch: 0.0, team: None, owner: None, attach_to: None }
    }

    /// Whether the object would be within the world, with angles that are numbers.
    pub(crate) fn is_in_world(&self) -> bool {
        math::in_world(self.at) && self.yaw.is_finite() && self.pitch.is_finite()
    }
}

/// How a pawn carries an object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attachment {
    /// The pawn that carries the object.
    pub pawn: PawnId,
    /// The object's offset from the pawn's feet, in metres, as if the pawn faced −Z.
    pub offset: Vec3,
}

impl Attachment {
    /// Where the object is while its pawn has these feet and this yaw in degrees.
    pub fn place(&self, feet: Vec3, yaw: f32) -> Vec3 {
        feet + math::rotation(yaw, 0.0) * self.offset
    }
}

/// A pawn that is inside an object's trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Occupant {
    /// The pawn.
    pub pawn: PawnId,
    /// The pawn's team.
    pub team: u8,
}

/// One object's whole state. The parts that it does not have are empty.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub(crate) id: HolderId,
    pub(crate) kind: ObjectKind,
    /// The level or the part that placed the object, and takes it away again.
    pub(crate) level: Option<LevelId>,
    pub(crate) owner: Option<HolderId>,
    /// The owner's player, when the object was made.
    pub(crate) player: Option<HolderId>,
    pub(crate) team: Option<u8>,
    /// The tick on which a step or a command made the object. It is 0 for a level's own, and for a projectile.
    pub(crate) born: Tick,
    pub(crate) on: bool,
    /// Where the origin of the object's shapes is, before its route moves them.
    pub(crate) at: Vec3,
    /// The object's turn about that origin, in degrees to the left.
    pub(crate) yaw: f32,
    /// Whether the object is following its route.
    pub(crate) running: bool,
    /// How far along its route the object is.
    pub(crate) clock: Time,
    /// The time until an object that is off comes back on.
    pub(crate) back_in: Option<Time>,
    pub(crate) life_left: Option<Time>,
    pub(crate) ends_with_owner: bool,
    pub(crate) flight: Option<Flight>,
    /// Who fired a projectile, as they were then, and the key of its random draws.
    pub(crate) shot: Option<(Attacker, Key)>,
    pub(crate) attachment: Option<Attachment>,
    /// The pawns inside the object's trigger, in order of id.
    pub(crate) inside: List<Occupant>,
    pub(crate) setup: Setup,
    pub(crate) actor: Option<Box<Actor>>,
    pub(crate) states: States,
    #[serde(default)]
    pub(crate) inventory: Inventory,
    /// Whether the one use of an interaction with `once` has been made.
    #[serde(default)]
    pub(crate) spent: bool,
    /// Where the game has moved the object. It takes the place of `at`, `yaw` and the route.
    #[serde(default)]
    pub(crate) driven: Option<Driven>,
}

sinew_core::clone_in_place!(Object {
    id,
    kind,
    level,
    owner,
    player,
    team,
    born,
    on,
    at,
    yaw,
    running,
    clock,
    back_in,
    life_left,
    ends_with_owner,
    flight,
    shot,
    attachment,
    inside,
    setup,
    actor,
    states,
    inventory,
    spent,
    driven
});

impl Object {
    /// An object with no parts, at the origin.
    pub(crate) fn blank() -> Self {
        Self {
            id: PawnId(0),
            kind: ObjectKind::Projectile(WeaponId::from_index(0)),
            level: None,
            owner: None,
            player: None,
            team: None,
            born: Tick(0),
            on: true,
            at: Vec3::ZERO,
            yaw: 0.0,
            running: false,
            clock: Time::ZERO,
            back_in: None,
            life_left: None,
            ends_with_owner: false,
            flight: None,
            shot: None,
            attachment: None,
            inside: List::default(),
            setup: Setup::Done,
            actor: None,
            states: States::default(),
            inventory: Inventory::default(),
            spent: false,
            driven: None,
        }
    }

    /// An object as its definition starts it, at the origin.
    fn defined(content: &Content, id: HolderId, kind: ObjectKind) -> Option<Self> {
        let def = content.object_def(kind)?;
        let has_actor = content.object_type(kind)?.actor.is_some();

        Some(Self {
            id,
            kind,
            level: def.level,
            team: def.team,
            on: !def.off,
            running: def.route.as_ref().is_some_and(|route| !route.paused),
            life_left: def.lifetime,
            ends_with_owner: def.ends_with_owner,
            setup: if has_actor { Setup::New } else { Setup::Done },
            actor: has_actor.then(|| Box::new(Actor::new(id))),
            ..Self::blank()
        })
    }

    /// A prop as its level starts it. Returns `None` if the content has no such prop.
    pub(crate) fn prop(content: &Content, prop: PropId) -> Option<Self> {
        Self::defined(content, Holder::prop(prop).id(), ObjectKind::Prop(prop))
    }

    /// A collider where it was built. Returns `None` if the content has none with this id.
    pub(crate) fn collider(content: &Content, id: HolderId) -> Option<Self> {
        Self::defined(content, id, ObjectKind::Collider(content.colliders.index_of(id)?))
    }

    /// A new object. Returns `None` if the content has no such type.
    pub(crate) fn spawned(content: &Content, id: HolderId, spawn: &ObjectSpawn) -> Option<Self> {
        let mut object = Self::defined(content, id, ObjectKind::Typed(spawn.object_type))?;
        object.owner = spawn.owner;
        object.team = spawn.team.or(object.team);
        object.at = spawn.at;
        object.yaw = spawn.yaw;
        object.attachment = spawn.attach_to.map(|pawn| Attachment { pawn, offset: spawn.at });

        if let Some(flight) = object.def(content)?.flight.filter(|_| spawn.attach_to.is_none()) {
            let velocity = math::direction(spawn.yaw, spawn.pitch) * flight.speed;
            object.flight = Some(Flight::new(velocity, Vec3::NEG_Y * flight.gravity));
        }
        Some(object)
    }

    /// This object, with the items that its definition lists.
    pub(crate) fn stocked(mut self, content: &Content, key: Key) -> Self {
        self.stock(content, key);
        self
    }

    /// Adds the items that the object's definition lists.
    pub(crate) fn stock(&mut self, content: &Content, key: Key) {
        let listed = self.def(content).into_iter().flat_map(|def| &def.items);

        for (loot, index) in listed.zip(0..) {
            loot.draw(content, key.child(index), &mut |item, count, key| {
                for stack in ItemStack::create(content, item, count, key)
                    .take(InventoryDef::MAX_CAPACITY.into())
                {
                    self.inventory.add(content, InventoryDef::MAX_CAPACITY, &stack);
                }
            });
        }
    }

    /// A projectile in flight. `up` is the unit vector against its gravity.
    pub(crate) fn projectile(
        content: &Content,
        id: HolderId,
        projectile: &Projectile,
        attacker: Attacker,
        up: Vec3,
    ) -> Self {
        let gravity = content.weapons().get(projectile.weapon).map_or(0.0, |def| def.gravity);
        let mut flight = Flight::new(projectile.velocity, up * -gravity);
        flight.age = projectile.age;
        flight.travelled = projectile.travelled;

        Self {
            id,
            kind: ObjectKind::Projectile(projectile.weapon),
            owner: Some(attacker.source),
            team: attacker.team,
            at: projectile.position,
            flight: Some(flight),
            shot: Some((attacker, projectile.key)),
            ..Self::blank()
        }
    }

    /// The object's id.
    pub fn id(&self) -> HolderId {
        self.id
    }

    /// What the object is.
    pub fn kind(&self) -> ObjectKind {
        self.kind
    }

    /// The object's definition. A projectile has none.
    pub fn def<'c>(&self, content: &'c Content) -> Option<&'c ObjectDef> {
        content.object_def(self.kind)
    }

    /// The holder that made the object. It may have left the world since.
    pub fn owner(&self) -> Option<HolderId> {
        self.owner
    }

    /// The player whose pawn made the object, or made its owner.
    pub fn player(&self) -> Option<HolderId> {
        self.player
    }

    /// The object's team.
    pub fn team(&self) -> Option<u8> {
        self.team
    }

    /// The tick on which a step or a command made the object. It is 0 for a level's own, and for a projectile.
    pub fn born(&self) -> Tick {
        self.born
    }

    /// Whether the object is on. While it is off it blocks nothing, and its trigger is empty.
    pub fn is_on(&self) -> bool {
        self.on
    }

    /// The time until an object that is off comes back on.
    pub fn back_in(&self) -> Option<Time> {
        self.back_in
    }

    /// What is left of the object's lifetime.
    pub fn life_left(&self) -> Option<Time> {
        self.life_left
    }

    /// How the object flies, while it does.
    pub fn flight(&self) -> Option<Flight> {
        self.flight
    }

    /// Who fired this projectile, as they were then, and the key of its hits. Another player's, on a client, has none.
    pub fn shot(&self) -> Option<(&Attacker, Key)> {
        self.shot.as_ref().map(|(attacker, key)| (attacker, *key))
    }

    /// How a pawn carries the object, while one does.
    pub fn attachment(&self) -> Option<Attachment> {
        self.attachment
    }

    /// The pawns that are inside the object's trigger, in order of id.
    pub fn inside(&self) -> &[Occupant] {
        &self.inside
    }

    /// The object's attributes, tags, effects and abilities, if its definition gives it any.
    pub fn actor(&self) -> Option<&Actor> {
        self.actor.as_deref()
    }

    /// The items that the object holds.
    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// The object's tags: those of its actor, or with none those of its definition.
    pub fn tags<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = Tag> + Clone + 'a {
        let actor = self.actor().filter(|_| self.setup != Setup::New);
        let def = self.def(content).filter(|_| actor.is_none());
        let defined = def.into_iter().flat_map(|def| def.tags.iter().copied());
        actor.into_iter().flat_map(|actor| actor.tags().iter()).chain(defined)
    }

    /// The move from where the object's shapes are defined to where they are.
    pub fn pose(&self, content: &Content) -> PropPose {
        self.pose_at(content, self.clock)
    }

    /// Where the game has put the object with [`HostCommand::MoveObject`](crate::HostCommand::MoveObject). There is
    /// none before that, or once something else has moved the object.
    pub fn placement(&self) -> Option<Placement> {
        self.driven.map(|driven| driven.now)
    }

    /// Where the game had the object before the latest tick, if it moved the object in that.
    pub fn previous_placement(&self) -> Option<Placement> {
        self.driven?.before
    }

    /// Where the object's position is in its definition.
    fn anchor(&self, content: &Content) -> Vec3 {
        match self.kind {
            ObjectKind::Prop(_) | ObjectKind::Collider(_) => {
                content.object_type(self.kind).map_or(Vec3::ZERO, ObjectType::middle)
            }
            _ => Vec3::ZERO,
        }
    }

    /// Whether shots, blasts and swings land on the object: it has an actor to hurt, or the game's physics may move it.
    pub(crate) fn takes_hits(&self) -> bool {
        self.actor.is_some() || self.driven.is_some()
    }

    /// Where the object is, in metres: the origin of its shapes, or for a prop or a collider their middle.
    pub fn position(&self, content: &Content) -> Vec3 {
        if let Some(driven) = &self.driven {
            return driven.now.at;
        }

        match self.kind {
            ObjectKind::Prop(_) | ObjectKind::Collider(_) => self.centre(content),
            _ if self.clock == Time::ZERO => self.at,
            _ => self.pose(content).apply(Vec3::ZERO),
        }
    }

    /// The middle of the object's shapes, in metres. It looks and shoots from there.
    pub fn centre(&self, content: &Content) -> Vec3 {
        let middle = content.object_type(self.kind).map_or(Vec3::ZERO, ObjectType::middle);
        self.pose(content).apply(middle)
    }

    /// Whether a tick has work for the object: it moves, counts down, has a pawn inside, or has an ability or an
    /// effect under way.
    pub fn is_active(&self) -> bool {
        let is_driven = self.driven.is_some_and(|driven| !driven.is_at_rest());
        let moves = self.running || self.flight.is_some() || self.attachment.is_some() || is_driven;
        let may_end = self.back_in.is_some() || self.life_left.is_some() || self.ends_with_owner;
        let is_busy = |actor: &Actor| !actor.is_resting() || (actor.is_dead() && self.on);
        let acts = self.setup != Setup::Proxy && self.actor().is_some_and(is_busy);

        moves || may_end || acts || !self.inside.is_empty()
    }

    /// The object's pose when its route's clock reads `clock`.
    pub(crate) fn pose_at(&self, content: &Content, clock: Time) -> PropPose {
        match &self.driven {
            Some(driven) => driven.now.pose(self.anchor(content)),
            None => self.pose_from(content, clock, self.at, self.yaw),
        }
    }

    /// The object's pose when this tick ends, at which its route's clock reads `clock`.
    pub(crate) fn pose_after_tick(&self, content: &Content, clock: Time) -> PropPose {
        match self.driven.as_ref().and_then(|driven| driven.next) {
            Some(next) => next.pose(self.anchor(content)),
            None => self.pose_at(content, clock),
        }
    }

    /// As [`Object::pose_at`], if the object's origin were at `at` and turned by `yaw` degrees.
    pub(crate) fn pose_from(&self, content: &Content, clock: Time, at: Vec3, yaw: f32) -> PropPose {
        let on_route = content.level_table.pose_on_route(self.kind, clock);
        if yaw == 0.0 {
            return PropPose { shift: on_route.shift + at, ..on_route };
        }

        let pivot_now = math::rotation(yaw, 0.0) * (on_route.pivot + on_route.shift) + at;
        PropPose { yaw: on_route.yaw + yaw, shift: pivot_now - on_route.pivot, ..on_route }
    }

    /// A projectile as its shooter's [`Loadout`](sinew_combat::Loadout) lists it.
    pub(crate) fn as_projectile(&self) -> Option<Projectile> {
        let ObjectKind::Projectile(weapon) = self.kind else { return None };
        let flight = self.flight?;
        let key = self.shot().map_or(Key::seed(self.id.0.into()), |(_, key)| key);

        let mut projectile = Projectile::new(weapon, key, self.at, flight.velocity);
        projectile.age = flight.age;
        projectile.travelled = flight.travelled;
        Some(projectile)
    }

    /// Whether the object's state is one that `content` can run. An object that was read from bytes may not be.
    pub(crate) fn fits(&self, content: &Content) -> bool {
        let has_right_id = match self.kind {
            ObjectKind::Prop(prop) => self.id == Holder::prop(prop).id(),
            ObjectKind::Collider(index) => content.colliders.index_of(self.id) == Some(index),
            _ => super::holder::SPAWNED_OBJECTS.contains(&self.id.0),
        };
        let actor_fits = |actor: &Actor| actor.id() == self.id && actor.fits(&content.abilities);

        has_right_id
            && self.inventory.is_sound()
            && self.driven.is_none_or(|driven| driven.is_sound())
            && math::in_world(self.at)
            && self.flight.is_none_or(|flight| flight.is_sound())
            && self.attachment.is_none_or(|attachment| math::in_world(attachment.offset))
            && self.actor().is_none_or(actor_fits)
    }
}
