//! Checking a message before GGRS reads it. GGRS trusts its peers, and would panic or allocate without limit on some.
//!
//! Its messages have private fields, so they are read here into types of the same layout.

use serde::Deserialize;

use super::{CompactCommand, MAX_PLAYERS};
use crate::transport::unix_time;
use crate::wire::decode;

/// The most frames in one message, which is one more than GGRS keeps unacknowledged.
const MAX_FRAMES: usize = 129;
/// The bytes of the length that GGRS puts before each frame.
const FRAME_HEADER: usize = 2;
/// An answer to a ping is dropped once it is this many milliseconds late.
const MAX_ROUND_TRIP: u128 = 10_000;

/// The kinds of message that a session sends, in GGRS's order.
#[derive(Deserialize)]
#[expect(dead_code, reason = "the fields give the layout")]
enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Input {
        /// For each player, whether they are disconnected, and their latest frame.
        statuses: Vec<(bool, i32)>,
        asks_to_disconnect: bool,
        start_frame: i32,
        ack_frame: i32,
        /// The frames, run-length encoded.
        runs: Vec<u8>,
    },
    InputAck(i32),
    QualityReport(i16, u128),
    QualityReply(u128),
    ChecksumReport(u128, i32),
    KeepAlive,
}

/// What one peer may send.
pub(super) struct Limits {
    /// The number of players whose commands it sends.
    pub players: usize,
    /// The latest frame that it can have reached.
    pub last_frame: i32,
}

/// Whether GGRS can safely be given these bytes of one of its messages.
pub(super) fn is_safe(bytes: &[u8], limits: &Limits) -> bool {
    let Ok((_magic, body)) = decode::<(u16, Body)>(bytes) else { return false };
    match body {
        Body::Input { statuses, asks_to_disconnect, start_frame, runs, .. } => {
            let Some(frames) = count_frames(&runs, limits.players) else { return false };
            let disconnects =
                asks_to_disconnect || statuses.iter().any(|(is_disconnected, _)| *is_disconnected);
            !disconnects && (0..=limits.last_frame - frames as i32 + 1).contains(&start_frame)
        }
        Body::QualityReply(sent) => unix_time().as_millis().abs_diff(sent) < MAX_ROUND_TRIP,
        Body::ChecksumReport(..) => false,
        _ => true,
    }
}

/// The number of frames in a message, if each has a command for each of `players`.
fn count_frames(mut runs: &[u8], players: usize) -> Option<usize> {
    if !(1..=MAX_PLAYERS).contains(&players) {
        return None;
    }
    let body_length = players * size_of::<CompactCommand>();
    let frame_length = FRAME_HEADER + body_length;

    // A run's header has its length, and then whether it repeats 0 or 255 or is followed by its bytes.
    let mut frames = Vec::new();
    while !runs.is_empty() {
        let (header, rest) = postcard::take_from_bytes::<u16>(runs).ok()?;
        let header = usize::from(header);
        runs = rest;

        if header & 1 == 1 {
            frames.resize(frames.len() + (header >> 2), if header & 2 == 0 { 0 } else { u8::MAX });
        } else {
            frames.extend_from_slice(runs.split_off(..header >> 1)?);
        }

        if frames.len() > MAX_FRAMES * frame_length {
            return None;
        }
    }

    let header = (body_length as u16).to_le_bytes();
    let is_whole = |frame: &[u8]| frame.len() == frame_length && frame.starts_with(&header);
    frames.chunks(frame_length).all(is_whole).then_some(frames.len() / frame_length)
}
