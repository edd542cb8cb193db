//! What a ray or a capsule is stopped by.

use crate::content::object::Blocks;
use crate::{HolderId, Object};

/// The kinds of thing that an object can block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// A pawn's move.
    Pawns,
    /// Rays, projectiles, blasts and swings.
    Shots,
    /// A bot's sight, and the line of sight of a `find`.
    Sight,
}

/// Says which objects stop a query. The level stops every one.
///
/// ```
/// use sinew_core::PawnId;
/// use sinew_sim::{Channel, Filter};
///
/// let shot = Filter::new(Channel::Shots).of_team(Some(1)).ignoring(PawnId(4)).with_pawns();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    pub(crate) channel: Channel,
    team: Option<u8>,
    ignored: [Option<HolderId>; 2],
    pub(crate) meets_pawns: bool,
    /// Whether the query passes through the objects that move by themselves on this tick.
    pub(crate) skips_moving: bool,
}

impl Filter {
    /// A query of no team, which passes through pawns.
    pub fn new(channel: Channel) -> Self {
        Self { channel, team: None, ignored: [None; 2], meets_pawns: false, skips_moving: false }
    }

    /// Makes the query that of a team.
    pub fn of_team(self, team: Option<u8>) -> Self {
        Self { team, ..self }
    }

    /// Passes through a pawn and what it carries, or through an object. The latest two are kept.
    pub fn ignoring(self, holder: impl Into<Option<HolderId>>) -> Self {
        Self { ignored: [holder.into(), self.ignored[0]], ..self }
    }

    /// Makes living pawns stop a ray too.
    pub fn with_pawns(self) -> Self {
        Self { meets_pawns: true, ..self }
    }

    pub(crate) fn ignores(&self, holder: HolderId) -> bool {
        self.ignored.contains(&Some(holder))
    }

    /// Whether the solids of an object stop the query.
    pub(crate) fn is_blocked_by(&self, object: &Object, blocks: Blocks) -> bool {
        let blocked = match self.channel {
            Channel::Pawns => blocks.pawns,
            Channel::Shots => blocks.shots,
            Channel::Sight => blocks.sight,
        };
        let is_carried = object.attachment.is_some_and(|attachment| self.ignores(attachment.pawn));
        let is_ally = self.team.is_some() && self.team == object.team;

        blocked.includes(is_ally) && !self.ignores(object.id) && !is_carried
    }
}
