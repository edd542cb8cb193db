//! One pawn's way to its goal, from tick to tick.

mod avoid;
mod follow;
mod plan;
pub(crate) mod surroundings;

use serde::{Deserialize, Serialize};
use sinew_core::{List, StateHash, Vec3};

use self::surroundings::Claim;
use crate::links::crossing::Crossing;
use crate::{Controls, Intent, Surroundings, Walker, Waypoint};

/// How a navigator is getting on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Progress {
    /// The pawn has no goal.
    #[default]
    Idle,
    /// The pawn is on its way, or waits for a path.
    Moving,
    /// The pawn waits for a lift, or rides one.
    Riding,
    /// The pawn is at its goal, or as near as the others there let it be.
    Arrived,
    /// No way leads to the goal, and the pawn is at the nearest place. It sets off again if a way opens.
    Unreachable,
}

/// A path that a navigator needs. Give it to [`PathSearch::work_on`](crate::PathSearch::work_on).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PathRequest {
    /// Where the path starts.
    pub from: Vec3,
    /// The goal.
    pub to: Vec3,
    /// What each link counts as beyond its own cost, in metres. It rises when the pawn fails on one.
    pub link_penalty: f32,
    /// The polygons that have been searched for it so far.
    pub work: u32,
    /// The ticks that it has waited.
    pub age: u32,
}

impl PathRequest {
    /// A new request.
    pub fn new(from: Vec3, to: Vec3) -> Self {
        Self { from, to, link_penalty: 0.0, work: 0, age: 0 }
    }
}

/// Where a navigator's waypoints end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ending {
    Goal,
    /// At the nearest place to a goal that cannot be reached.
    Nearest,
    /// Part of the way, since a navigator keeps only so many.
    Midway,
}

/// What a navigator's waypoints were found for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Plan {
    goal: Vec3,
    /// The hash of the mesh, if there was one.
    mesh: Option<StateHash>,
    ending: Ending,
    /// The metres from the last waypoint to the end of the whole path.
    beyond: f32,
}

/// The state of a navigator that has a goal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Journey {
    goal: Vec3,
    /// The pawn has arrived within this many metres of the goal.
    within: f32,
    progress: Progress,
    plan: Option<Plan>,
    request: Option<PathRequest>,
    /// Where the present leg starts.
    leg_start: Vec3,
    crossing: Option<Crossing>,
    /// The links that the pawn has failed on.
    failures: u8,
    /// Where the pawn was on its last tick.
    last_position: Option<Vec3>,
    /// A place that the pawn has stayed near, and for how many seconds.
    lingering: (Vec3, f32),
    /// The seconds until the pawn checks that it can still walk to its next waypoint.
    check_in: f32,
}

/// Takes one pawn to a goal: it asks for paths, follows them, crosses links, and keeps clear of other pawns.
///
/// ```
/// use sinew_collision::{BoxDef, Geometry, Shapes};
/// use sinew_core::{Time, Vec3};
/// use sinew_movement::{Mover, MoverDef};
/// use sinew_nav::{Agent, Baker, Navigator, PathSearch, Piece, Progress, Walker};
///
/// let floor = BoxDef::new(Vec3::NEG_Y, Vec3::new(30.0, 2.0, 30.0));
/// let wall = BoxDef::new(Vec3::Y * 1.5, Vec3::new(8.0, 3.0, 0.2));
/// let level = Geometry::new(&Shapes::from_iter([floor, wall]));
/// let agent = Agent::new(MoverDef::default());
/// let mesh = Baker::new(agent.clone()).bake(&[Piece::new(1, &level)], &[])?;
///
/// let mut mover = Mover::at(Vec3::Z * 3.0);
/// let mut navigator = Navigator::default();
/// let mut search = PathSearch::default();
/// navigator.go_to(Vec3::Z * -3.0, 0.5);
///
/// while navigator.progress() == Progress::Moving {
///     let controls = navigator.steer(&Walker::new(&mover, &agent.def, &agent.features, agent.tick), &mesh);
///     mover.step(&agent.def, &controls.move_input(), &level, agent.tick);
///     navigator.serve(&mut search, &mesh, 1000);
/// }
/// assert!(mover.position.distance(Vec3::Z * -3.0) < 0.5);
/// # Ok::<(), sinew_nav::BakeError>(())
/// ```
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Navigator {
    /// The waypoints that are left, the next one first.
    path: List<Waypoint>,
    journey: Option<Journey>,
    claim: Claim,
    /// The side that the pawn is passing another on: 1 for its left, −1 for its right, or 0.
    side: i8,
    /// Where the pawn stood before it made way, and the seconds for which it still tries to get back.
    post: Option<(Vec3, f32)>,
    /// The goal that the pawn last came to, until it has another.
    rested_at: Option<Vec3>,
}

sinew_core::clone_in_place!(Navigator { path, journey, claim, side, post, rested_at });

impl Navigator {
    /// The most waypoints that a navigator keeps. It asks for the rest of a longer path on the way.
    pub const MAX_WAYPOINTS: usize = 12;

    /// Sets the goal, which may be done on every tick. The pawn has arrived within `within` metres of it.
    pub fn go_to(&mut self, goal: Vec3, within: f32) {
        let journey = self.journey.get_or_insert(Journey {
            goal,
            within,
            progress: Progress::Moving,
            plan: None,
            request: None,
            leg_start: goal,
            crossing: None,
            failures: 0,
            last_position: None,
            lingering: (goal, 0.0),
            check_in: 0.0,
        });
        journey.goal = goal;
        journey.within = within;

        if journey.has_stale_plan() && journey.progress != Progress::Riding {
            journey.progress = Progress::Moving;
            self.post = None;
            self.rested_at = None;
        }
    }

    /// Drops the goal. A pawn that is on a link still goes to its end.
    pub fn stop(&mut self) {
        let link_legs = self.path.iter().take_while(|leg| leg.technique.is_some()).count();

        if let Some(journey) =
            self.journey.as_mut().filter(|journey| journey.crossing.is_some() && link_legs > 0)
        {
            self.path.truncate(link_legs);
            journey.goal = self.path[link_legs - 1].at;
            journey.plan = None;
            journey.request = None;
        } else {
            self.path.clear();
            self.journey = None;
        }
    }

    /// The goal, if there is one.
    pub fn goal(&self) -> Option<Vec3> {
        self.journey.as_ref().map(|journey| journey.goal)
    }

    /// How the pawn is getting on.
    pub fn progress(&self) -> Progress {
        self.journey.as_ref().map_or(Progress::Idle, |journey| journey.progress)
    }

    /// The waypoints that are left, the next one first.
    pub fn path(&self) -> &[Waypoint] {
        &self.path
    }

    /// What the other pawns should be told of this one, as a [`Neighbour`](crate::Neighbour).
    pub fn intent(&self) -> Intent {
        Intent(self.claim)
    }

    /// Reserves the memory that a path needs, so that steering allocates nothing.
    pub fn make_room(&mut self) {
        self.path.make_room(Self::MAX_WAYPOINTS);
    }

    /// What the pawn should press on this tick. Call it on every tick, since a pawn with no goal makes way too.
    pub fn steer(&mut self, walker: &Walker<'_>, around: &impl Surroundings) -> Controls {
        let Some(mut journey) = self.journey else { return self.stand_by(walker, around) };

        let controls = self.travel(&mut journey, walker, around);
        self.journey = Some(journey);

        controls.unwrap_or_else(|| self.stand_by(walker, around))
    }
}
