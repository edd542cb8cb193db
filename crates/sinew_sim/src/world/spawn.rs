//! How a new pawn starts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::{CellId, Vec3};

use crate::content::pawn::PawnDefId;
use crate::world::controller::ControllerId;

/// A pawn to add to the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Spawn {
    /// The pawn's `[pawns.NAME]` definition.
    #[serde(rename = "type")]
    pub pawn_type: PawnDefId,
    /// Where the pawn's feet are, in metres.
    #[serde(default)]
    #[schemars(with = "[f32; 3]")]
    pub at: Vec3,
    /// The way that the pawn faces, in degrees to the left of −Z.
    #[serde(default)]
    pub yaw: f32,
    /// The pawn's team.
    #[serde(default)]
    pub team: u8,
    /// Who possesses the pawn.
    #[serde(rename = "player")]
    pub controller: Option<ControllerId>,
    /// The cell that the pawn starts in, if not that of its type.
    pub cell: Option<CellId>,
    /// The pawn's squad within its team.
    pub squad: Option<u8>,
}

impl Spawn {
    /// A pawn of team 0 that faces −Z, with no controller.
    pub fn new(pawn_type: PawnDefId, at: Vec3) -> Self {
        Self { pawn_type, at, yaw: 0.0, team: 0, controller: None, cell: None, squad: None }
    }

    /// Gives the pawn a controller.
    pub fn possessed_by(self, controller: ControllerId) -> Self {
        Self { controller: Some(controller), ..self }
    }

    /// Puts the pawn in a team.
    pub fn in_team(self, team: u8) -> Self {
        Self { team, ..self }
    }
}
