//! Choosing a clip to cross an obstacle with, and bending it to the real edge.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::Vec3;

use crate::transform::{ease, turn};
use crate::{Clip, Skeleton};

/// How a body comes up to an obstacle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pace {
    /// A run, ideally at 4.8 m/s.
    #[default]
    Run,
    /// A walk, ideally at 1.5 m/s.
    Walk,
    /// A crouched walk, ideally at 0.9 m/s.
    Crouch,
}

impl Pace {
    /// The pace's ideal speed, in metres a second.
    pub fn speed(self) -> f32 {
        match self {
            Self::Run => 4.8,
            Self::Walk => 1.5,
            Self::Crouch => 0.9,
        }
    }

    /// `run`, `walk` or `crouch`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Walk => "walk",
            Self::Crouch => "crouch",
        }
    }

    /// The pace that a pawn is at. It runs above the speed that is halfway from a walk to a run.
    pub fn of(speed: f32, crouched: bool) -> Self {
        if crouched {
            Self::Crouch
        } else if speed > Self::Walk.speed().midpoint(Self::Run.speed()) {
            Self::Run
        } else {
            Self::Walk
        }
    }
}

/// What a pawn asks of a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approach {
    /// The pawn's pace.
    pub pace: Pace,
    /// The pawn's heading, in degrees to the left of square on.
    pub heading: f32,
    /// The metres to the edge.
    pub distance: f32,
}

impl Approach {
    /// An approach at this pace, heading and distance.
    pub fn new(pace: Pace, heading: f32, distance: f32) -> Self {
        Self { pace, heading, distance }
    }
}

/// How a clip comes up to its obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TraversalWeights {
    /// The clip's speed, in metres a second; 4.8 by default.
    pub speed: f32,
    /// The clip's heading, in degrees to the left of square on.
    pub heading: f32,
    /// The least and the most metres from the edge that the clip can start at; 0 and 1.5 by default.
    pub window: [f32; 2],
}

impl Default for TraversalWeights {
    fn default() -> Self {
        Self { speed: Pace::Run.speed(), heading: 0.0, window: [0.0, 1.5] }
    }
}

/// How well a clip suits an approach.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraversalMatch {
    /// The score, from 0 to 1.
    pub score: f32,
    /// Whether the score is above 0.68.
    pub accepted: bool,
    /// The seconds to blend in: 0.18 for a score of 0, and 0.06 for 1.
    pub blend: f32,
}

impl TraversalMatch {
    /// `0.5 · alignment + 0.3 · speed + 0.2 · window`, with each term held from 0 to 1.
    pub fn of(alignment: f32, speed: f32, window: f32) -> Self {
        let unit = |term: f32| if term > 0.0 { term.min(1.0) } else { 0.0 };
        let score = 0.5 * unit(alignment) + 0.3 * unit(speed) + 0.2 * unit(window);
        Self { score, accepted: score > 0.68, blend: 0.18 - 0.12 * score }
    }
}

impl TraversalWeights {
    /// How well the clip suits `approach`.
    ///
    /// Alignment is the cosine between the headings. Speed is 1 less the clip's miss of the ideal speed, as a fraction of
    /// that. Window is 1 within the clip's, and falls to 0 at a metre outside it.
    pub fn score(&self, approach: &Approach) -> TraversalMatch {
        let ideal = approach.pace.speed();
        let outside = (self.window[0] - approach.distance).max(approach.distance - self.window[1]);
        TraversalMatch::of(
            (self.heading - approach.heading).to_radians().cos(),
            1.0 - (self.speed - ideal).abs() / ideal,
            1.0 - outside,
        )
    }
}

/// The edge in a clip that crosses one.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClipLedge {
    /// The metres from where the clip starts to the edge.
    pub ahead: f32,
    /// The height of the edge above where the clip starts, in metres.
    pub height: f32,
    /// The seconds between which the hands are on the edge.
    pub hands: [f32; 2],
}

impl ClipLedge {
    /// An edge with this distance, height and time for the hands.
    pub fn new(ahead: f32, height: f32, hands: [f32; 2]) -> Self {
        Self { ahead, height, hands }
    }

    /// The same edge for a body of another size.
    pub fn scaled(self, scale: f32) -> Self {
        Self { ahead: self.ahead * scale, height: self.height * scale, ..self }
    }
}

/// Bends a clip's path so that it starts where the pawn does, has its edge on the real one for as long as its hands
/// are there, and ends where the pawn will. Places are in the space of the start, with the obstacle along −Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warp {
    ledge: ClipLedge,
    /// What is added to the path at the edge, and at the end.
    shifts: [Vec3; 2],
}

impl Warp {
    /// A warp for a clip with its `ledge`, a real `edge`, and the place where the feet should `end`.
    pub fn new(clip: &Clip, skeleton: &Skeleton, ledge: ClipLedge, edge: Vec3, end: Vec3) -> Self {
        let last = clip.frame(clip.frames() - 1);
        let lift = |rig: &crate::Rig, joint: usize| {
            skeleton.place(last, joint).translation.y - rig.upright[joint].translation.y
        };
        let lowest = skeleton
            .rig()
            .map_or(0.0, |rig| lift(rig, rig.legs[0].sole()).min(lift(rig, rig.legs[1].sole())));
        let own_end = clip.root_motion(0.0, clip.seconds()).at.with_y(lowest);
        Self { ledge, shifts: [edge - Vec3::new(0.0, ledge.height, -ledge.ahead), end - own_end] }
    }

    /// Where the body is at a time of the clip.
    pub fn root(&self, clip: &Clip, time: f32) -> crate::Transform {
        let [on, off] = self.ledge.hands;
        let unwarped = clip.root_motion(0.0, time.clamp(0.0, clip.seconds()));
        let shift = (self.shifts[0] * ease(time / on.max(1e-3)))
            .lerp(self.shifts[1], ease((time - off) / (clip.seconds() - off).max(1e-3)));
        crate::Transform::new(unwarped.at + shift, turn(unwarped.yaw))
    }

    /// How firmly the hands are on the edge at a time, from 0 to 1.
    pub fn grip(&self, time: f32) -> f32 {
        ease(1.0 - (self.ledge.hands[0] - time).max(time - self.ledge.hands[1]) / 0.1)
    }
}
