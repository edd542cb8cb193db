//! The five kinds of holder, their ids, and the state of those that have no body.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use sinew_ability::Actor;
use sinew_core::{Id, Key, PawnId};

use crate::content::object::PropId;
use crate::world::controller::ControllerId;
use crate::world::states::States;

/// The id of any holder. It is the same type as a pawn's id, so whatever takes a pawn's can take another holder's.
pub type HolderId = PawnId;

/// The ids of pawns are below this.
pub(crate) const PAWN_ID_LIMIT: u32 = PLAYERS.start;
const PLAYERS: Range<u32> = 0x7000_0000..0x7FFF_0000;
const TEAMS: Range<u32> = PLAYERS.end..PLAYERS.end + 256;
const COLLIDERS: Range<u32> = TEAMS.end..TEAMS.end + 65_000;
const MATCH: u32 = PROPS.start - 1;
const PROPS: Range<u32> = 0x8000_0000..0x8001_0000;
/// The ids of the objects that are not props. Those above it stand in for pawns in random streams.
pub(crate) const SPAWNED_OBJECTS: Range<u32> = PROPS.end..0xFFFF_0000;

/// Something that has attributes, tags, effects, abilities and state.
///
/// ```
/// use sinew_sim::Holder;
///
/// let id = Holder::Team(2).id();
/// assert_eq!(Holder::of(id), Holder::Team(2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Holder {
    /// The match, which lasts as long as the world.
    Match,
    /// The team with this number.
    Team(u8),
    /// A player, who outlives their pawns. Controllers from 268,369,920 up share the ids of lower ones.
    Player(ControllerId),
    /// A pawn.
    Pawn(PawnId),
    /// An object, which may be a prop or a projectile.
    Object(HolderId),
}

impl Holder {
    /// What an id stands for.
    pub fn of(id: HolderId) -> Self {
        match id.0 {
            raw if raw < PAWN_ID_LIMIT => Self::Pawn(id),
            raw if PLAYERS.contains(&raw) => Self::Player(ControllerId(raw - PLAYERS.start)),
            raw if TEAMS.contains(&raw) => Self::Team((raw - TEAMS.start) as u8),
            MATCH => Self::Match,
            _ => Self::Object(id),
        }
    }

    /// The object that a prop is.
    pub fn prop(prop: PropId) -> Self {
        Self::Object(PawnId(PROPS.start + prop.index() as u32))
    }

    /// The object that one of [`Content::colliders`](crate::Content::colliders) becomes. Only the first 65,000 can.
    pub fn collider(index: u32) -> Option<Self> {
        let id = COLLIDERS.start.checked_add(index).filter(|id| COLLIDERS.contains(id))?;
        Some(Self::Object(PawnId(id)))
    }

    /// The object that a contact or a ray names as [`Body::Moving`](sinew_core::collision::Body::Moving) with this number.
    pub fn of_body(number: u32) -> Self {
        Self::Object(object_of_body(number))
    }

    /// The reverse of [`Holder::collider`].
    pub(crate) fn collider_index(id: HolderId) -> Option<u32> {
        COLLIDERS.contains(&id.0).then(|| id.0 - COLLIDERS.start)
    }

    /// The object whose id derives from `key`.
    pub fn keyed_object(key: Key) -> Self {
        let count = SPAWNED_OBJECTS.end - SPAWNED_OBJECTS.start;
        Self::Object(PawnId(SPAWNED_OBJECTS.start + key.rng().below(count)))
    }

    /// The holder's id.
    pub fn id(self) -> HolderId {
        match self {
            Self::Match => PawnId(MATCH),
            Self::Team(team) => PawnId(TEAMS.start + u32::from(team)),
            Self::Player(player) => {
                PawnId(PLAYERS.start + player.0 % (PLAYERS.end - PLAYERS.start))
            }
            Self::Pawn(id) | Self::Object(id) => id,
        }
    }
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Match => f.write_str("match"),
            Self::Team(team) => write!(f, "team {team}"),
            Self::Player(player) => write!(f, "player {}", player.0),
            Self::Pawn(id) => id.fmt(f),
            Self::Object(id) => write!(f, "object {}", id.0),
        }
    }
}

/// The number that [`Body::Moving`](sinew_core::collision::Body::Moving) knows an object by: a prop's index, or
/// another object's id.
pub(crate) fn body_number(object: HolderId) -> u32 {
    if PROPS.contains(&object.0) { object.0 - PROPS.start } else { object.0 }
}

/// The reverse of [`body_number`].
pub(crate) fn object_of_body(number: u32) -> HolderId {
    PawnId(if number < PROPS.end - PROPS.start { PROPS.start + number } else { number })
}

/// What has still to be done to give a holder the attributes and abilities of its definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Setup {
    #[default]
    Done,
    /// The holder is new, and has none of them.
    New,
    /// The holder was loaded into changed content, whose sets may have gained something.
    Refit,
    /// This is a client's copy, with only what may be seen. Its abilities do not run, and nothing changes it.
    Proxy,
}

/// The match, a team or a player. On a client, it may also hold the states that a teammate's pawn shows its team.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodilessHolder {
    pub actor: Actor,
    pub states: States,
    pub setup: Setup,
    /// A team's own number, or the team of a player's latest pawn.
    pub team: Option<u8>,
    /// A player's pawn.
    pub pawn: Option<PawnId>,
}

sinew_core::clone_in_place!(BodilessHolder { actor, states, setup, team, pawn });

impl BodilessHolder {
    pub(crate) fn new(id: HolderId, setup: Setup) -> Self {
        let team = if let Holder::Team(team) = Holder::of(id) { Some(team) } else { None };
        Self { actor: Actor::new(id), setup, team, ..Self::default() }
    }

    pub(crate) fn id(&self) -> HolderId {
        self.actor.id()
    }

    /// The holder's own id, if it is a player.
    pub(crate) fn player(&self) -> Option<HolderId> {
        matches!(Holder::of(self.id()), Holder::Player(_)).then_some(self.id())
    }
}

/// Finds a holder among those that are in order of id.
pub(crate) fn find_holder(holders: &[BodilessHolder], id: HolderId) -> Option<&BodilessHolder> {
    Some(&holders[holders.binary_search_by_key(&id, BodilessHolder::id).ok()?])
}
