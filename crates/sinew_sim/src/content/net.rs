//! How a pack is played over a network. Nothing here reaches a tick, so it is not in the content's hash.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityId, AbilityRules, AttributeId, EffectId};
use sinew_core::data::Loader;
use sinew_core::{StateHash, Tag, Time, Vec3, math};

use crate::content::level::LevelId;
use crate::content::pawn::PawnDefId;
use crate::replication::lag_history::MAX_REWIND;
use crate::world::spawn::Spawn;

/// Where a player starts.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Start {
    /// Where the player's feet are, in metres.
    #[schemars(with = "[f32; 3]")]
    pub at: Vec3,
    /// The way that the player faces, in degrees to the left of −Z.
    pub yaw: f32,
    /// The player's team.
    pub team: u8,
    /// A tag by which a step can choose this start. Players join at the starts that have none, if there are any.
    pub tag: Option<Tag>,
}

impl Start {
    /// The place of the `turn`th arrival among `starts`, which are taken in turn. Later rounds stand on a spiral around
    /// them, about 2 m apart.
    pub fn in_turn(starts: impl Iterator<Item = Self> + Clone, turn: usize) -> Self {
        const GOLDEN_ANGLE: f32 = 137.508;

        let has_untagged = starts.clone().any(|start| start.tag.is_none());
        let mut starts = starts.filter(move |start| !has_untagged || start.tag.is_none());

        let count = starts.clone().count().max(1);
        let start = starts.nth(turn % count).unwrap_or_default();
        let round = (turn / count) as f32;
        let aside = math::direction(round * GOLDEN_ANGLE, 0.0) * 1.3 * round.sqrt();
        Self { at: start.at + aside, ..start }
    }
}

/// The clients that are told of an object or a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Audience {
    /// Every client.
    #[default]
    Everyone,
    /// The clients on the holder's team.
    Team,
    /// The client of the holder's player.
    Owner,
    /// No client.
    Server,
    /// The client of the holder's player. For a holder that is no player's, the clients on its team, or with no team, all.
    Members,
}

/// The bots that take the seats of a match which no player has.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SeatsDef {
    /// The number of players, people and bots together, that a match is filled to.
    pub seats: u16,
    /// The pawn types that each team's bots take in turn. Each needs a `brain`.
    pub types: Vec<PawnDefId>,
}

/// A pack's `[net]` section.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NetDef {
    /// The level that `sinew serve` runs.
    pub level: Option<LevelId>,
    /// The pawns that `sinew serve` starts with.
    pub extras: Vec<Spawn>,
    /// The type of pawn that each player who joins is given. With none, the game gives them one.
    pub player: Option<PawnDefId>,
    /// Where players start, in turn. Later rounds stand around these places.
    pub starts: Vec<Start>,
    /// The bots that fill empty seats, and give them up to players.
    pub bots: SeatsDef,
    /// The most players who have joined; 128 by default.
    pub players: u16,
    /// The most players who share one client, as on a split screen; 1 by default. One token lets them all in.
    pub local_players: u8,
    /// The most spectators; 8 by default.
    pub spectators: u16,
    /// Snapshots a second; 30 by default.
    pub snapshot_rate: u16,
    /// Packets a second from a client while no button changes; 30 by default.
    pub command_rate: u16,
    /// The bytes that one client is sent each second, with headers; 15,000 by default.
    pub bytes_per_second: u32,
    /// A client is told of the pawns and objects within so many metres; 150 by default.
    pub relevance: f32,
    /// How far back lag compensation goes; 0.6 s by default.
    pub max_rewind: Time,
    /// A connection that is silent for so long is over; 10 s by default.
    pub timeout: Time,
    /// How long a pawn waits for a player whose connection broke; 30 s by default.
    pub reconnect: Time,
    /// Between peers, how long a player's commands wait before they run; 2 frames by default.
    pub input_delay: Time,
    /// Between peers, how far one runs ahead of the others' commands before it waits; 12 frames by default.
    pub max_rollback: Time,
    /// The attributes of a pawn or a player that other players get. By default, the fatal ones and their maximums.
    pub(crate) public_attributes: Option<Vec<AttributeId>>,
    /// Tags that other players do not get, with those under them.
    pub(crate) owner_tags: Vec<Tag>,
    /// Attributes that not even the owner gets.
    pub(crate) server_attributes: Vec<AttributeId>,
    /// Tags and narrative flags that no client gets, with those under them.
    pub(crate) server_tags: Vec<Tag>,
    /// Effects that not even the owner gets.
    pub(crate) server_effects: Vec<EffectId>,
    /// While a pawn has one of these tags, only its own team is told of it.
    pub hidden_when: Vec<Tag>,
    /// The abilities that have action clips. Other players are told when these run, and of no others.
    #[serde(skip)]
    pub(crate) animated: Vec<AbilityId>,
}

impl Default for NetDef {
    fn default() -> Self {
        Self {
            level: None,
            extras: Vec::new(),
            player: None,
            starts: Vec::new(),
            bots: SeatsDef::default(),
            players: 128,
            local_players: 1,
            spectators: 8,
            snapshot_rate: 30,
            command_rate: 30,
            bytes_per_second: 15_000,
            relevance: 150.0,
            max_rewind: Time::from_millis(600),
            timeout: Time::from_millis(10_000),
            reconnect: Time::from_millis(30_000),
            input_delay: Time::from_frames(2),
            max_rollback: Time::from_frames(12),
            public_attributes: None,
            owner_tags: Vec::new(),
            server_attributes: Vec::new(),
            server_tags: Vec::new(),
            server_effects: Vec::new(),
            hidden_when: Vec::new(),
            animated: Vec::new(),
        }
    }
}

impl NetDef {
    pub(crate) const SECTION: &str = "net";

    pub(crate) fn read(loader: &mut Loader<'_>, rules: &AbilityRules) -> Self {
        let mut own: Self = loader.read_section(Self::SECTION);
        let node = loader.section(Self::SECTION).unwrap_or(loader.root());
        for (key, value, range) in [
            ("players", own.players.into(), 0.0..=900.0),
            ("local_players", own.local_players.into(), 1.0..=8.0),
            ("spectators", own.spectators.into(), 0.0..=100.0),
            ("input_delay", own.input_delay.seconds(), 0.0..=0.3),
            ("max_rollback", own.max_rollback.seconds(), 0.03..=0.6),
            ("snapshot_rate", own.snapshot_rate.into(), 5.0..=120.0),
            ("command_rate", own.command_rate.into(), 10.0..=1000.0),
            ("bytes_per_second", own.bytes_per_second as f32, 2000.0..=1e6),
            ("relevance", own.relevance, 1.0..=1e5),
            ("max_rewind", own.max_rewind.seconds(), 0.0..=MAX_REWIND.seconds()),
            ("timeout", own.timeout.seconds(), 1.0..=600.0),
            ("reconnect", own.reconnect.seconds(), 0.0..=86_400.0),
        ] {
            loader.require_within(node, key, value, range);
        }

        let starts = own.starts.iter().map(|start| start.at).zip(node.at("starts").items());
        let extras = own.extras.iter().map(|spawn| spawn.at).zip(node.at("extras").items());
        for (at, node) in starts.chain(extras) {
            loader.require(math::in_world(at), node, "this must be within 16 km of the origin");
        }

        let secret = |id: &AttributeId| own.server_attributes.contains(id);
        loader.require(
            !own.public_attributes.iter().flatten().any(secret),
            node.at("server_attributes"),
            "an attribute cannot be in `public_attributes` too",
        );

        let clips =
            loader.root().get("action_clips").into_iter().flat_map(|section| section.entries());
        own.animated = clips
            .filter_map(|clip| loader.names.find(clip.value.get("ability")?.as_text()?))
            .collect();

        let fatal = rules.attributes().iter().filter(|(_, def)| def.is_fatal());
        let vital = fatal.flat_map(|(id, def)| [Some(id), def.max_attribute()]).flatten();
        if own.public_attributes.is_none() {
            own.public_attributes = Some(vital.filter(|id| !secret(id)).collect());
        }
        own
    }

    /// Checks that there are bots for the seats.
    pub(crate) fn check_bots(
        &self,
        pawns: &sinew_core::Table<PawnDefId, crate::PawnDef>,
        loader: &mut Loader<'_>,
    ) {
        let node = loader.root().at(Self::SECTION).at("bots");
        loader.require_within(node, "seats", self.bots.seats.into(), 0.0..=1000.0);
        loader.require(
            self.bots.seats == 0 || !self.bots.types.is_empty(),
            node.at("types"),
            "bots need one or more `types`",
        );

        for (&pawn_type, node) in self.bots.types.iter().zip(node.at("types").items()) {
            let can_play = !loader.is_sound(pawn_type) || pawns[pawn_type].brain.is_some();
            loader.require(
                can_play,
                node,
                "this pawn type has no `brain`, so a bot cannot play it",
            );
        }
    }

    /// A hash of what a client must agree on with its server.
    #[doc(hidden)]
    pub fn hash(&self) -> StateHash {
        StateHash::of(&(&self.server_attributes, &self.server_tags, &self.server_effects))
    }

    /// Whether only a pawn's own team is told of it.
    #[doc(hidden)]
    pub fn hides(&self, pawn: &crate::Pawn) -> bool {
        self.hidden_when.iter().any(|&tag| pawn.actor().tags().has(tag))
    }

    /// Whether any part of a pawn is kept even from its owner.
    pub(crate) fn keeps_from_owner(&self) -> bool {
        self.server_attributes.len() + self.server_tags.len() + self.server_effects.len() > 0
    }

    pub(crate) fn is_public(&self, attribute: AttributeId) -> bool {
        self.public_attributes.iter().flatten().any(|public| *public == attribute)
    }

    /// Whether clients get an attribute of another player, or with `is_player` false, of the match, a team or an object.
    pub(crate) fn is_public_on(&self, is_player: bool, attribute: AttributeId) -> bool {
        if is_player {
            self.is_public(attribute)
        } else {
            !self.server_attributes.contains(&attribute)
        }
    }

    pub(crate) fn is_server_tag(&self, tag: Tag) -> bool {
        self.server_tags.iter().any(|secret| tag.matches(*secret))
    }

    pub(crate) fn is_public_tag(&self, tag: Tag) -> bool {
        !self.is_server_tag(tag) && !self.owner_tags.iter().any(|secret| tag.matches(*secret))
    }
}
