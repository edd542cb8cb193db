//! The wire format: what travels, bit by bit.

mod bits;
mod commands;
pub(crate) mod delta;
mod packet;
mod pawn_list;
mod pieces;
mod sample;

pub(crate) use bits::{BitRun, Malformed, Read, Reader, Writer};
pub(crate) use commands::Input;
pub use packet::MAX_PACKET;
pub(crate) use packet::*;
pub(crate) use pawn_list::{ID_ORDER, PawnHeader, PawnList};
pub(crate) use pieces::{Assembly, Pieces};
pub(crate) use sample::Sample;
