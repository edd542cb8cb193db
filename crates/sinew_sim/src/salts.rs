//! The numbers that keep the random streams of one tick apart.
//!
//! A stream's key is `seed.at(pawn, tick).child(salt)`. Effect handles and cue ids come from the same keys, so
//! changing a number here changes every replay. The ability system numbers its own children from 0, which is why
//! the salts start at 2⁴⁰.

use sinew_core::PawnId;

/// Stands in for a pawn in the keys of host commands and of handles.
pub(crate) const HOST_COMMANDS: PawnId = PawnId(u32::MAX);
/// Stands in for a pawn in the keys of the commands that steps and systems give the world.
pub(crate) const WORLD_COMMANDS: PawnId = PawnId(u32::MAX - 1);
/// Stands in for a pawn in the keys of systems.
pub(crate) const SYSTEMS: PawnId = PawnId(u32::MAX - 2);

/// A command's payload. The low bits hold the index of its action.
pub(crate) const PAYLOAD: u64 = 1 << 40;
/// The tags and gameplay events that a pawn's move gives it.
pub(crate) const MOVEMENT: u64 = 2 << 40;
/// Recomputing attributes that follow the pawn's own attributes.
pub(crate) const OWN_LIVE_SOURCES: u64 = 3 << 40;
/// Recomputing attributes that follow another pawn's attributes.
pub(crate) const OTHER_LIVE_SOURCES: u64 = 4 << 40;
// 5 << 40 is the built-in brain's, for a bot's roaming and aim error.
/// Spread and critical hits.
pub(crate) const WEAPONS: u64 = 6 << 40;
/// Retiring a dead pawn and setting up the next.
pub(crate) const RESPAWN: u64 = 7 << 40;
/// Giving a new holder what its definition lists.
pub(crate) const SETUP: u64 = 8 << 40;
/// Passing attributes between a pawn and its player.
pub(crate) const PLAYER: u64 = 9 << 40;

/// Rolling a pawn's starting items, and granting what its equipment gives.
pub(crate) const ITEMS: u64 = 10 << 40;
/// Giving a pawn what it keeps through a respawn.
pub(crate) const INHERITANCE: u64 = 11 << 40;

/// The random numbers of a bot's tasks and tests.
pub(crate) const BOT_TASKS: u64 = 12 << 40;

/// Under the key of a spawn: what the starting effects set off.
pub(crate) const STARTING_EFFECTS: u64 = 1 << 40;
/// Under the key of a spawn: the handle of the first starting effect. The others count up from it.
pub(crate) const FIRST_STARTING_EFFECT: u64 = 2 << 40;
/// Under any key: a mount in a cell that follows from that change.
pub(crate) const CELL_MOUNT: u64 = u64::MAX;
