//! Who killed a pawn, with what, and with whose help.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sinew_combat::WeaponId;
use sinew_core::PawnId;

use crate::HolderId;

/// One pawn's death. The match has the latest as a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Death {
    /// The pawn that gets the credit. With none, it is whatever did the last damage.
    pub killer: Option<HolderId>,
    /// The weapon of the killer's last damage, if a weapon did that.
    pub weapon: Option<WeaponId>,
    /// The other enemies who did damage lately.
    pub assists: Assists,
}

impl Death {
    /// A death with this killer and weapon, and the first [`Assists::MAX`] of `helpers`.
    pub fn new(
        killer: Option<HolderId>,
        weapon: Option<WeaponId>,
        helpers: impl IntoIterator<Item = PawnId>,
    ) -> Self {
        Self { killer, weapon, assists: helpers.into_iter().collect() }
    }
}

/// The pawns that helped with a kill, the one with the most damage first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Assists([Option<PawnId>; Self::MAX]);

impl Assists {
    /// The most assists of one kill.
    pub const MAX: usize = 4;

    /// Each pawn that helped.
    pub fn iter(&self) -> impl Iterator<Item = PawnId> + use<> {
        self.0.into_iter().flatten()
    }
}

/// Takes the first [`Assists::MAX`].
impl FromIterator<PawnId> for Assists {
    fn from_iter<I: IntoIterator<Item = PawnId>>(pawns: I) -> Self {
        let mut pawns = pawns.into_iter().fuse();
        Self(std::array::from_fn(|_| pawns.next()))
    }
}

/// The form of [`Assists`] in saves and logs.
type AssistList = arrayvec::ArrayVec<PawnId, { Assists::MAX }>;

impl Serialize for Assists {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<AssistList>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Assists {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AssistList::deserialize(deserializer).map(Self::from_iter)
    }
}
