//! The names that a scenario has for holders.

use std::collections::BTreeMap;

use sinew_core::data::{Entry, Value, to_value};
use sinew_core::{Key, Names};
use sinew_sim::{
    Content, ControllerId, Event, EventKind, Holder, HolderId, ObjectDefId, ObjectKind, World,
    WorldEvent,
};

/// The kind of name that every holder has.
const KIND: &str = "pawn";

/// The id of the object that a scenario lists under this name.
pub(crate) fn id_of_object(name: &str) -> HolderId {
    Holder::keyed_object(Key::named(name)).id()
}

/// Names the scenario's pawns and objects, the match, the teams, the players and the props. Of two with one name, the
/// earlier in that order keeps it.
pub(crate) fn declare(
    names: &mut Names,
    content: &Content,
    pawns: &[&Entry],
    objects: &[Entry],
    script: &[Value],
) {
    names.declare(KIND, pawns.iter().map(|entry| entry.key.clone()).collect());
    for entry in objects {
        names.declare_sparse(KIND, &entry.key, id_of_object(&entry.key).0);
    }

    let number = |value: &Value, key| value.get(key).and_then(Value::as_number);
    let pawns = || pawns.iter().map(|entry| &entry.value);

    let of_pawns = pawns().map(|pawn| number(pawn, "team").unwrap_or(0.0) as u8);
    let teams = of_pawns.chain(content.teams().iter().map(|(_, team)| team.number));

    let possessing = pawns().chain(script.iter().filter_map(|line| line.get("possess")));
    let assigned = script.iter().filter_map(|line| number(line.get("assign_player")?, "to"));
    let players = possessing.filter_map(|value| number(value, "player")).chain(assigned);
    let players = players.map(|player| Holder::Player(ControllerId(player as u32)));

    for holder in teams.map(Holder::Team).chain(players).chain([Holder::Match]) {
        names.declare_sparse(KIND, &holder.to_string(), holder.id().0);
    }
    for (id, team) in content.teams().iter() {
        names.declare_sparse(KIND, content.names().of(id), Holder::Team(team.number).id().0);
    }
    for (prop, _) in content.props().iter() {
        names.declare_sparse(KIND, content.names().of(prop), Holder::prop(prop).id().0);
    }
}

/// Every object of a type that a run has had, gone or not.
#[derive(Default)]
pub(crate) struct KnownObjects {
    types: BTreeMap<HolderId, ObjectDefId>,
    /// The objects of each type, oldest first.
    of_type: BTreeMap<ObjectDefId, Vec<HolderId>>,
}

impl KnownObjects {
    /// Notes the objects that a world starts with.
    pub(crate) fn of_world(world: &World, names: &mut Names) -> Self {
        let mut known = Self::default();
        for object in world.objects() {
            if let ObjectKind::Typed(object_type) = object.kind() {
                known.add(object.id(), object_type, names);
            }
        }
        known
    }

    /// Notes the objects that were spawned on one tick.
    pub(crate) fn observe(&mut self, events: &[Event], names: &mut Names) {
        for event in events {
            if let (Some(id), EventKind::World(WorldEvent::ObjectSpawned { object_type, .. })) =
                (event.pawn, event.kind)
            {
                self.add(id, object_type, names);
            }
        }
    }

    /// An object that the scenario does not name is named for the log by its type and its number, as `Wall 2`.
    fn add(&mut self, id: HolderId, object_type: ObjectDefId, names: &mut Names) {
        self.types.insert(id, object_type);
        let alike = self.of_type.entry(object_type).or_default();
        alike.push(id);

        if to_value(&id, names).is_ok_and(|name| name.as_text().is_none()) {
            let name = format!("{} {}", names.of(object_type), alike.len());
            names.declare_sparse(KIND, &name, id.0);
        }
    }

    pub(crate) fn is_of_type(&self, id: HolderId, object_type: ObjectDefId) -> bool {
        self.types.get(&id) == Some(&object_type)
    }

    /// The newest object of a type that is still in the world.
    pub(crate) fn newest(&self, object_type: ObjectDefId, world: &World) -> Option<HolderId> {
        self.of_type.get(&object_type)?.iter().copied().rfind(|&id| world.object(id).is_some())
    }
}
