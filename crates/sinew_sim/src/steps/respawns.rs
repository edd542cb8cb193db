//! Ability steps that put pawns somewhere else, start them again, and set how they will.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{
    AbilityExtensions, CustomStep, Flow, Magnitude, Recipient, StepContext, StepFailure,
};
use sinew_core::PawnId;
use sinew_core::data::Shorthand;

use super::numbers::{TEAM, check_size, check_whole};
use super::place::{Place, offset_from};
use super::{command_each, command_each_pawn, pawn_of};
use crate::{HolderId, HostCommand, PawnDefId, WorldStep};

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<Teleport>("teleport")
        .add_step::<Respawn>("respawn")
        .add_step::<SetHome>("set_home")
        .add_step::<ChoosePawn>("choose_pawn")
        .add_step::<SetTeam>("set_team");
}

/// Puts pawns or objects at a place, at rest, later in the tick. A pawn goes to the nearest place where it fits.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("to"))]
struct Teleport {
    /// Where they go; to the first target by default.
    #[serde(default, alias = "$value")]
    to: Place,
    /// Who goes; the ability's own holder by default.
    #[serde(default)]
    whom: Recipient,
    /// How many metres further they go, the way that the ability's holder faces; 0 by default.
    #[serde(default)]
    ahead: Magnitude,
    /// How many metres above the place they go; 0 by default.
    #[serde(default)]
    up: Magnitude,
    /// Whether a pawn goes to the very place, whatever is there.
    #[serde(default)]
    exact: bool,
}

impl Teleport {
    fn command(
        &self,
        step: &mut StepContext<'_, '_>,
        holder: HolderId,
    ) -> Result<HostCommand, StepFailure> {
        let pawn = pawn_of(step, holder);
        let holder = pawn.unwrap_or(holder);
        let place = self.to.locate_for(step, holder)?;

        let facing = step.viewpoint().map_or(0.0, |own| own.aim.yaw());
        let to = offset_from(step, place.point, facing, &self.ahead, &self.up)?;

        Ok(match pawn {
            Some(pawn) if !self.exact => HostCommand::TeleportNear { pawn, to, yaw: place.yaw },
            _ => HostCommand::Teleport { pawn: holder, to, yaw: place.yaw },
        })
    }
}

impl CustomStep for Teleport {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| {
            command_each(step, self.whom, |step, holder| self.command(step, holder))
        })
    }

    fn check(&self) -> Result<(), String> {
        self.to.check()?;
        [&self.ahead, &self.up].into_iter().try_for_each(check_size)
    }
}

/// Starts pawns again, dead or alive, later in the tick. Each appears at the nearest place where it fits.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("whom"))]
struct Respawn {
    /// Who starts again; the ability's own pawn by default.
    #[serde(default, alias = "$value")]
    whom: Recipient,
    /// Where each starts; by default at its home.
    at: Option<Place>,
}

impl Respawn {
    fn command(
        &self,
        step: &mut StepContext<'_, '_>,
        pawn: PawnId,
    ) -> Result<HostCommand, StepFailure> {
        let place = self.at.as_ref().map(|place| place.locate_for(step, pawn)).transpose()?;
        Ok(HostCommand::RespawnAt {
            pawn,
            at: place.map(|place| place.point),
            yaw: place.and_then(|place| place.yaw),
        })
    }
}

impl CustomStep for Respawn {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| {
            command_each_pawn(step, self.whom, |step, pawn| self.command(step, pawn))
        })
    }

    fn check(&self) -> Result<(), String> {
        self.at.iter().try_for_each(Place::check)
    }
}

/// Sets where pawns respawn, as a checkpoint does.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("at"))]
struct SetHome {
    /// The place, as it is now.
    #[serde(alias = "$value")]
    at: Place,
    /// Whose home it becomes; the ability's own pawn's by default.
    #[serde(default)]
    whom: Recipient,
}

impl CustomStep for SetHome {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let command = |step: &mut StepContext<'_, '_>, pawn| {
            Ok(HostCommand::SetHome { pawn, at: self.at.locate_for(step, pawn)?.point })
        };
        step.attempt(|step| command_each_pawn(step, self.whom, command))
    }

    fn check(&self) -> Result<(), String> {
        self.at.check()
    }
}

/// Sets the type that pawns have from their next respawn on. Follow it with `respawn` to change at once.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("type"))]
struct ChoosePawn {
    /// The `[pawns.NAME]` definition.
    #[serde(rename = "type", alias = "$value")]
    pawn_type: PawnDefId,
    /// Whose type it becomes; the ability's own pawn's by default.
    #[serde(default)]
    whom: Recipient,
}

impl CustomStep for ChoosePawn {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let pawn_type = self.pawn_type;
        step.attempt(|step| {
            command_each_pawn(step, self.whom, |_, pawn| {
                Ok(HostCommand::ChoosePawnType { pawn, pawn_type })
            })
        })
    }
}

/// Moves pawns to a team. Their home becomes that team's first start, if it has one.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("team"))]
struct SetTeam {
    /// The team's number.
    #[serde(alias = "$value")]
    team: Magnitude,
    /// Who moves; the ability's own pawn by default.
    #[serde(default)]
    whom: Recipient,
}

impl CustomStep for SetTeam {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| {
            let team = step.number(&self.team, TEAM)? as u8;
            command_each_pawn(step, self.whom, |_, pawn| Ok(HostCommand::SetTeam { pawn, team }))
        })
    }

    fn check(&self) -> Result<(), String> {
        check_whole("team", Some(&self.team), TEAM)
    }
}
