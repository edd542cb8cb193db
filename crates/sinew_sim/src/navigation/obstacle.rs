//! What each object is to a mesh, and a hash of them all that is kept up to date as they change.

use serde::{Deserialize, Serialize};
use sinew_core::StateHash;

use crate::{Blocked, Content, Object, ObjectKind};

/// How an object changes a mesh.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) enum Part {
    /// The object stands still, and is baked in.
    Fixed,
    /// The object goes round a route for ever with no turn, so pawns may ride it.
    Lift,
}

impl Part {
    /// What an object is to a mesh. One that is off, carried, flying, turning or on its way somewhere is nothing,
    /// and so is a rigid body, which bots push aside.
    pub(crate) fn of(content: &Content, object: &Object) -> Option<Self> {
        let def = object.def(content)?;
        let object_type = content.object_type(object.kind)?;

        let is_solid = object_type.has_solids && def.blocks.pawns != Blocked::None;
        let is_loose =
            object.driven.is_some_and(|driven| def.mass.is_some() || !driven.is_at_rest());
        let is_placed =
            object.on && object.attachment.is_none() && object.flight.is_none() && !is_loose;
        if !is_placed || !(is_solid || object_type.has_path_volume) {
            return None;
        }

        match def.route.as_ref().filter(|_| object.running) {
            None => Some(Self::Fixed),
            Some(route) if route.spin != 0.0 => None,
            Some(route) if route.repeats() => {
                (is_solid && route.stops.iter().all(|stop| stop.yaw == 0.0)).then_some(Self::Lift)
            }
            Some(route) => (object.clock >= route.lap()).then_some(Self::Fixed),
        }
    }
}

/// A sum of the hashes of some objects. Being a sum, it does not depend on the order in which they came.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ObstacleHash {
    /// Of those that are the same to every team.
    pub shared: u64,
    /// Of those that block only some teams.
    pub by_team: u64,
}

impl ObstacleHash {
    pub(crate) fn of(content: &Content, object: &Object) -> Self {
        let Some(part) = Part::of(content, object) else {
            // A collider that is an object is no longer where it was built.
            let is_collider = matches!(object.kind, ObjectKind::Collider(_));
            return Self {
                shared: if is_collider { StateHash::of(&object.id).0 } else { 0 },
                by_team: 0,
            };
        };

        let pose = (part == Part::Fixed).then(|| object.pose(content));
        let hash =
            StateHash::of(&(object.id, object.kind, object.team, object.at, object.yaw, pose)).0;

        match object.def(content).map(|def| def.blocks.pawns) {
            Some(Blocked::Allies | Blocked::Enemies) => Self { shared: 0, by_team: hash },
            _ => Self { shared: hash, by_team: 0 },
        }
    }

    /// Changes one object's share of this sum.
    pub(crate) fn replace(&mut self, old: Self, new: Self) {
        self.shared = self.shared.wrapping_sub(old.shared).wrapping_add(new.shared);
        self.by_team = self.by_team.wrapping_sub(old.by_team).wrapping_add(new.by_team);
    }
}
