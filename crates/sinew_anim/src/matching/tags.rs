//! The tags that poses get by themselves.

use crate::foot_contacts::in_world;
use crate::{Clip, Rig, Skeleton, Transform};

/// The automatic tags, in the order of their bits. The first three are the stances.
pub(super) const AUTOMATIC_TAGS: [&str; 10] = [
    "stand",
    "crouch",
    "prone",
    "air",
    "ending",
    "left_down",
    "right_down",
    "brief",
    "lively",
    "changing",
];
const STANCES: u64 = 0b111;
const AIR: u64 = 1 << 3;
/// The pose's clip ends too soon for any search to find it.
pub(super) const CLOSED: u64 = 1 << 4;
/// A foot is down, or is about to be.
pub(super) const DOWN: [u64; 2] = [1 << 5, 1 << 6];
/// The pose's clip ends within [`LASTING`].
pub(super) const BRIEF: u64 = 1 << 7;
/// The pose's clip ends, or some joint moves briskly, within [`CALM`].
pub(super) const LIVELY: u64 = 1 << 8;
/// The pose's stance changes within [`CHANGE`].
pub(super) const CHANGING: u64 = 1 << 9;
/// The tags that only steer a search, and that no filter of a pawn's has.
pub(super) const PASSING: u64 = DOWN[0] | DOWN[1] | BRIEF | LIVELY | CHANGING;

/// How many seconds ahead each tag looks.
const LASTING: f32 = 2.0;
pub(super) const CALM: f32 = 3.5;
const CHANGE: f32 = 0.8;
const ENDING: f32 = 0.35;
/// A stance is the one that the body has this many seconds on, so that getting down counts as crouching.
const SETTLING: [f32; 2] = [0.2, 0.6];
/// The seconds with neither foot down that make a leap, and those that make a hop, which lands on the foot that it left.
const FLIGHT: [f32; 2] = [0.4, 0.13];
/// The seconds that lead up to either.
const RUN_UP: f32 = 0.5;
/// A joint that moves more leg lengths a second than this is brisk.
const BRISK: f32 = 0.7;

/// Whether each frame is in a leap or a hop, or leads up to one.
fn leaps(clip: &Clip) -> Vec<bool> {
    let mut leaping = vec![false; clip.frames()];
    let mut start = 0usize;
    for run in clip.contacts.chunk_by(|a, b| a == b) {
        let end = start + run.len();
        let seconds = run.len() as f32 / clip.rate;
        let left_from = start.checked_sub(1).map(|before| clip.contacts[before]);
        let hops = left_from.is_some() && left_from == clip.contacts.get(end).copied();
        if run[0] == [false; 2] && seconds >= FLIGHT[usize::from(hops)] {
            leaping[start.saturating_sub((RUN_UP * clip.rate) as usize)..end].fill(true);
        }

        start = end;
    }

    leaping
}

/// Each frame's tags, with those that its clip is `given`.
pub(super) fn of_poses(clip: &Clip, skeleton: &Skeleton, rig: &Rig, given: u64) -> Vec<u64> {
    let world = in_world(clip, skeleton);
    let count = clip.frames();
    let frames = |seconds: f32| ((seconds * clip.rate) as usize).max(1);
    let ahead = |frame: usize, seconds: f32| frame..count.min(frame + frames(seconds));

    let tall = |places: &[Transform], joint: usize| {
        places[joint].translation.y / rig.upright[joint].translation.y
    };
    let heights: Vec<_> = world
        .iter()
        .map(|places| {
            tall(places, rig.hips).min(tall(places, *rig.neck.last().unwrap_or(&rig.hips)))
        })
        .collect();

    let stance = |frame: usize| {
        let soon = &heights
            [ahead((frame + frames(SETTLING[0])).min(count - 1), SETTLING[1] - SETTLING[0])];
        match soon.iter().sum::<f32>() / soon.len() as f32 {
            _ if given & STANCES != 0 => given & STANCES,
            0.74.. => 1,
            0.33.. => 2,
            _ => 4,
        }
    };

    let is_brisk = |pair: &[Vec<Transform>]| {
        pair[0]
            .iter()
            .zip(&pair[1])
            .any(|(a, b)| a.translation.distance(b.translation) * clip.rate > BRISK * rig.leg())
    };

    let stances: Vec<_> = (0..count).map(stance).collect();
    let brisk: Vec<_> = world.windows(2).map(is_brisk).chain([false]).collect();
    let leaping = if given & STANCES == 0 { leaps(clip) } else { vec![false; count] };
    let open = if clip.looping { count - 1 } else { count.saturating_sub(frames(ENDING)).max(1) };

    let tags = |frame: usize| {
        let is_down =
            |foot: usize| clip.contacts[ahead(frame, 0.15)].iter().any(|contacts| contacts[foot]);
        let ends = |seconds: f32| !clip.looping && frame + frames(seconds) > count;
        let automatic = [
            (AIR, leaping[frame]),
            (CLOSED, frame >= open),
            (DOWN[0], is_down(0)),
            (DOWN[1], is_down(1)),
            (BRIEF, ends(LASTING)),
            (CHANGING, stances[ahead(frame, CHANGE)].iter().any(|other| *other != stances[frame])),
            (LIVELY, ends(CALM) || brisk[ahead(frame, CALM)].contains(&true)),
        ];

        automatic
            .into_iter()
            .filter(|(_, applies)| *applies)
            .fold(given | stances[frame], |bits, (tag, _)| bits | tag)
    };

    (0..count).map(tags).collect()
}
