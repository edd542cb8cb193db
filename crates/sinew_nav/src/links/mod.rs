//! Ways between two parts of a mesh that are not plain walking.

pub(crate) mod crossing;
pub(crate) mod find;
mod ladders;
pub(crate) mod lifts;
pub(crate) mod trial;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sinew_core::{Vec3, math};

use crate::{Agent, Travel, Waypoint};

/// A drop, a jump, a climb or a ride, which goes one way. The agent's mover has been run along it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    start: Vec3,
    /// One leg, or for a lift three: getting on, riding and getting off.
    pub(crate) legs: ArrayVec<Waypoint, 3>,
    /// The longest that a trial took. For a lift, that includes the mean wait.
    pub(crate) seconds: f32,
    /// What the link counts as, in metres of plain walking.
    pub(crate) cost: f32,
}

/// What each link counts as besides its time, in metres, so that a pawn walks unless a link is clearly shorter.
const LINK_COST: f32 = 2.0;

impl Link {
    /// A link that takes an agent this many seconds. Its cost is never less than its length, or A* would be misled.
    fn new(agent: &Agent, start: Vec3, legs: ArrayVec<Waypoint, 3>, seconds: f32) -> Self {
        let length = legs.last().map_or(0.0, |leg| leg.at.distance(start));
        Self {
            start,
            legs,
            seconds,
            cost: math::at_least(seconds * agent.def.walk_speed, length) + LINK_COST,
        }
    }

    /// Where the link starts.
    pub fn start(&self) -> Vec3 {
        self.start
    }

    /// Where the link ends.
    pub fn end(&self) -> Vec3 {
        self.legs.last().map_or(self.start, |leg| leg.at)
    }

    /// How the link is crossed.
    pub fn travel(&self) -> Travel {
        self.legs.last().map_or(Travel::Step, |leg| leg.travel)
    }

    /// Whether a link that was read from a file is one that a search can use.
    pub(crate) fn is_sound(&self) -> bool {
        math::in_world(self.start)
            && self.legs.iter().all(|leg| math::in_world(leg.at))
            && (0.0..=1e9).contains(&self.cost)
    }
}
