//! What the match, the teams and the players start with.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use sinew_ability::{AbilitySetId, AttributeSetId, EffectId};
use sinew_core::data::{Loader, named_section};
use sinew_core::{Id, Table, Tag};

use crate::{Holder, MatchDef};

sinew_core::define_id!(
    /// Names a [`TeamDef`].
    TeamDefId, "$id:team", "teams"
);

/// What a holder with no body starts with: the match under `[match]`, or each player under `[player]`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HolderDef {
    /// The holder's attributes.
    pub attribute_sets: Vec<AttributeSetId>,
    /// The holder's abilities.
    pub ability_sets: Vec<AbilitySetId>,
    /// Tags that the holder starts with.
    pub tags: Vec<Tag>,
    /// Effects that the holder starts with.
    pub effects: Vec<EffectId>,
}

/// A team, as `[teams.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TeamDef {
    /// The number that pawns and objects give as their `team`.
    pub number: u8,
    /// What the team starts with.
    #[serde(alias = "$rest")]
    #[schemars(flatten)]
    pub holder: HolderDef,
}

/// The definitions of the holders that have no body.
#[derive(Clone)]
pub(crate) struct HolderTable {
    pub of_match: Option<MatchDef>,
    pub player: Option<HolderDef>,
    pub teams: Table<TeamDefId, TeamDef>,
}

impl HolderTable {
    pub(crate) fn section_schemas(generator: &mut SchemaGenerator) -> Vec<(&'static str, Schema)> {
        vec![
            ("match", generator.subschema_for::<MatchDef>()),
            ("player", generator.subschema_for::<HolderDef>()),
            (TeamDefId::SECTION, named_section::<TeamDef>(generator)),
        ]
    }

    pub(crate) fn read(loader: &mut Loader<'_>) -> Self {
        let of_match: Option<MatchDef> =
            loader.section("match").and_then(|section| loader.read(section));
        let player = loader.section("player").and_then(|section| loader.read(section));

        // A match that is told who joins and leaves needs players, even if they have nothing of their own.
        let has_roster =
            of_match.as_ref().is_some_and(|def| def.events.joined.or(def.events.left).is_some());
        let table = Self {
            of_match,
            player: player.or(has_roster.then(HolderDef::default)),
            teams: loader.read_all(),
        };

        loader.check_all(&table.teams, |loader, id, team, node| {
            let mut earlier =
                table.teams.iter().take(id.index()).filter(|&(other, _)| loader.is_sound(other));
            if let Some((other, _)) = earlier.find(|(_, other)| other.number == team.number) {
                let message = format!("`{}` has this number too", loader.names.of(other));
                loader.error(node.at("number"), message);
            }
        });
        table
    }

    /// The definition of the match, a team or a player, if the pack has one.
    pub(crate) fn def(&self, holder: Holder) -> Option<&HolderDef> {
        match holder {
            Holder::Match => self.of_match.as_ref().map(|def| &def.holder),
            Holder::Player(_) => self.player.as_ref(),
            Holder::Team(number) => self
                .teams
                .iter()
                .find(|(_, team)| team.number == number)
                .map(|(_, team)| &team.holder),
            Holder::Pawn(_) | Holder::Object(_) => None,
        }
    }

    /// The holders that every world of the pack has: its teams, and then its match.
    pub(crate) fn permanent(&self) -> impl Iterator<Item = Holder> {
        let teams = self.teams.iter().map(|(_, team)| Holder::Team(team.number));
        teams.chain(self.of_match.as_ref().map(|_| Holder::Match))
    }
}
