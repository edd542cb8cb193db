//! The kinds of packet, and what each starts with.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sinew_core::{StateHash, Vec3};
use sinew_sim::{Content, ControllerId};

use super::{Malformed, Read, Reader, Writer};
use crate::{DisconnectReason, PROTOCOL};

/// The most bytes in a packet that a [`Client`](crate::Client) or a [`Server`](crate::Server) gives.
pub const MAX_PACKET: usize = 1200;
/// The most bytes in one player's packet, which leaves room to say whose it is.
pub(crate) const MAX_BODY: usize = MAX_PACKET - 2;
/// No snapshot is of this frame or a later one, since a client needs room to run ahead.
const FRAME_LIMIT: u32 = u32::MAX - (1 << 20);
/// What IPv4, UDP and netcode add to each packet. Budgets and statistics count it.
pub(crate) const OVERHEAD: usize = 48;
/// The most bytes in a message that comes in pieces.
pub(crate) const MAX_MESSAGE: usize = 1 << 20;
/// A snapshot is a baseline until so many more have been sent.
pub(crate) const BASELINES: u32 = 64;

/// A packet's first byte. In every release `HELLO` is 0, and the protocol's number follows it in four bytes.
pub(crate) mod kind {
    pub(crate) const HELLO: u8 = 0;
    pub(crate) const BYE: u8 = 1;
    pub(crate) const COMMANDS: u8 = 2;
    pub(crate) const SNAPSHOT: u8 = 3;
    pub(crate) const PIECE: u8 = 4;
    pub(crate) const MISMATCH: u8 = 5;
    /// The number of a client's further player follows, and then a packet of theirs.
    pub(crate) const GUEST: u8 = 6;
}

/// A player's packet as it is sent. That of a client's first player, whose number is 0, is unchanged.
pub(crate) fn addressed(guest: u8, packet: Vec<u8>) -> Vec<u8> {
    if guest == 0 { packet } else { [&[kind::GUEST, guest], &packet[..]].concat() }
}

/// The reverse of [`addressed`].
pub(crate) fn unaddressed(packet: &[u8]) -> (u8, &[u8]) {
    match packet {
        [kind::GUEST, guest, rest @ ..] => (*guest, rest),
        _ => (0, packet),
    }
}

pub(crate) fn encode(start: &[u8], body: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(body, start.to_vec()).expect("a message is plain data")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Read<T> {
    postcard::from_bytes(bytes).map_err(|_| Malformed)
}

/// A client's first packet. A server that speaks another protocol answers with the start of one.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    pub number: u32,
    pub content: StateHash,
    pub spectator: bool,
}

impl Hello {
    pub(crate) fn start() -> Vec<u8> {
        [&[kind::HELLO][..], &PROTOCOL.to_le_bytes()].concat()
    }

    /// The rest of a `HELLO` packet, after its protocol.
    pub(crate) fn check_protocol(body: &[u8]) -> Result<&[u8], DisconnectReason> {
        let (protocol, rest) = body.split_first_chunk().ok_or(Malformed)?;
        match u32::from_le_bytes(*protocol) {
            PROTOCOL => Ok(rest),
            theirs => Err(DisconnectReason::Protocol { theirs }),
        }
    }

    pub(crate) fn hash(content: &Content) -> StateHash {
        StateHash::of(&(content.hash(), content.net().hash(), feature_lists(content)))
    }
}

/// The names of each pawn type's movement features, in order.
fn feature_lists(content: &Content) -> BTreeMap<String, Vec<String>> {
    let list = |pawn_type| content.features(pawn_type).names().map(Into::into).collect();
    content
        .pawns()
        .iter()
        .map(|(pawn_type, _)| (content.names().of(pawn_type).into(), list(pawn_type)))
        .collect()
}

/// What a server runs, so that a client that it refuses can say what differs.
#[derive(Serialize, Deserialize)]
pub(crate) struct Mismatch {
    pack: String,
    parts: BTreeMap<String, StateHash>,
    features: BTreeMap<String, Vec<String>>,
}

impl Mismatch {
    pub(crate) fn of(content: &Content, pack: &str) -> Self {
        let parts = content.hashed_parts().clone();
        Self { pack: pack.into(), parts, features: feature_lists(content) }
    }

    /// Says how `content` differs from this, which is that of `other_side`.
    pub(crate) fn against(self, content: &Content, other_side: &str) -> DisconnectReason {
        let features = content.pawns().iter().find_map(|(pawn_type, _)| {
            let name = content.names().of(pawn_type);
            let mismatch = content.features(pawn_type).compare(self.features.get(name)?).err()?;
            Some(format!("for `{name}`, {mismatch}"))
        });

        let difference = features.unwrap_or_else(|| match content.changes_since(&self.parts) {
            none if none.is_empty() => "the `server_` lists of `[net]` changed".into(),
            changes => format!("beside the {other_side}'s, {changes}"),
        });
        DisconnectReason::Content { pack: self.pack, difference }
    }
}

/// Which snapshots a client has taken.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ack {
    /// The number of the latest snapshot. They start at 1.
    pub latest: u32,
    /// Bit 0 is set if the client lacks the snapshot before that, and so on.
    pub lacking: u32,
}

impl Ack {
    /// Notes that snapshot `number` has come, and that those since the latest have not.
    pub(crate) fn advance(&mut self, number: u32) {
        let gap = (number - self.latest).min(33);
        self.lacking = ((u64::from(self.lacking) << gap.min(32) << (gap / 33))
            | ((1 << (gap - 1)) - 1)) as u32;
        self.latest = number;
    }

    /// Whether a snapshot up to the latest was taken; `None` if it is too old to say.
    pub(crate) fn has(self, number: u32) -> Option<bool> {
        match self.latest - number {
            0 => Some(true),
            age => self.lacking.checked_shr(age - 1).map(|bits| bits & 1 == 0),
        }
    }
}

/// A client's corrections so far, how many of them moved its pawn, and by how many millimetres in all.
pub(crate) type CorrectionTotals = [u32; 3];

/// The start of a `COMMANDS` packet. `count` commands follow.
pub(crate) struct CommandsHeader {
    pub number: u32,
    pub ack: Ack,
    /// Where a spectator looks from.
    pub focus: Option<Vec3>,
    pub corrections: Option<CorrectionTotals>,
    pub first_frame: u32,
    pub count: u32,
}

impl CommandsHeader {
    pub(crate) fn write(&self) -> Writer {
        let mut out = Writer::packet(kind::COMMANDS);
        for value in [self.number, self.ack.latest, self.first_frame] {
            out.number(value, 14);
        }

        out.number(self.count, 3);
        if out.flag(self.ack.lacking != 0) {
            out.bits(self.ack.lacking.into(), 32);
        }

        if out.flag(self.focus.is_some()) {
            for part in self.focus.unwrap_or_default().to_array() {
                out.signed(part as i32, 6);
            }
        }
        if out.flag(self.corrections.is_some()) {
            for total in self.corrections.unwrap_or_default() {
                out.number(total, 6);
            }
        }
        out
    }

    pub(crate) fn read(read: &mut Reader<'_>) -> Read<Self> {
        let [number, latest, first_frame] = [read.number(14)?, read.number(14)?, read.number(14)?];
        let count = read.number(3)?;
        first_frame.checked_add(count).ok_or(Malformed)?;

        let lacking = if read.flag()? { read.bits(32)? as u32 } else { 0 };
        let has_focus = read.flag()?;
        let focus = if has_focus {
            Some([read.signed(6)?, read.signed(6)?, read.signed(6)?])
        } else {
            None
        };

        let focus = focus.map(|parts| Vec3::from_array(parts.map(|part| part as f32)));
        let corrections = if read.flag()? {
            Some([read.number(6)?, read.number(6)?, read.number(6)?])
        } else {
            None
        };
        Ok(Self { number, ack: Ack { latest, lacking }, focus, corrections, first_frame, count })
    }
}

/// How one of a client's packets fared.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Echo {
    pub number: u32,
    /// The first frame that the packet was in time for.
    pub frame: u32,
    /// The low bits of the highest number so far, less how many have come.
    pub lost: u8,
}

/// The start of a snapshot. The owner's part follows, then reports, projectiles, events and pawns, each after a set bit.
pub(crate) struct SnapshotHeader {
    pub number: u32,
    /// The snapshot is the world as this frame began.
    pub frame: u32,
    /// The number of the snapshot that the owner's part is a delta from, or 0.
    pub baseline: u32,
    /// The first frame that the server has had no command for.
    pub through: u32,
    pub echo: Option<Echo>,
}

impl SnapshotHeader {
    pub(crate) fn write(&self) -> Writer {
        let mut out = Writer::packet(kind::SNAPSHOT);
        out.number(self.number, 14);
        out.number(self.frame, 14);
        out.number(self.number - self.baseline, 3);
        out.signed(self.through.wrapping_sub(self.frame) as i32, 4);
        out.flag(self.echo.is_some());

        if let Some(echo) = self.echo {
            out.number(echo.number, 14);
            out.number(self.frame - echo.frame, 1);
            out.bits(echo.lost.into(), 8);
        }

        out
    }

    pub(crate) fn read(read: &mut Reader<'_>) -> Read<Self> {
        let number = read.number(14)?;
        let frame = read.number(14)?;
        let baseline = number.checked_sub(read.number(3)?).ok_or(Malformed)?;
        let through = frame.wrapping_add_signed(read.signed(4)?);
        let mut echo = None;

        if read.flag()? {
            let number = read.number(14)?;
            let frame = frame.saturating_sub(read.number(1)?);
            echo = Some(Echo { number, frame, lost: read.bits(8)? as u8 });
        }

        if frame >= FRAME_LIMIT {
            return Err(Malformed);
        }
        Ok(Self { number, frame, baseline, through, echo })
    }
}

/// What a client is told of the match. It comes before each owner's snapshot, where it costs nothing until it changes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub controller: Option<ControllerId>,
    /// The first frame on which the world ticks.
    pub start: u32,
    /// The frames from one snapshot to the next.
    pub interval: u8,
}
