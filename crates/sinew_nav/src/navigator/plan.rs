//! When a navigator needs a path, and how it takes one.

use sinew_core::{StateHash, Vec3};

use super::{Ending, Journey, Navigator, PathRequest, Plan, Progress};
use crate::mesh::straight::Areas;
use crate::plane::flat;
use crate::{NavMesh, Path, PathSearch, Travel, Walker, Waypoint};

/// A path still serves a goal that has moved by this many metres.
const GOAL_DRIFT: f32 = 0.5;
/// Far from the goal, it also serves one that has moved by this fraction of the distance.
const FAR_GOAL_DRIFT: f32 = 0.1;
/// What each link counts as for each link that the pawn has failed on, in metres.
const FAILURE_PENALTY: f32 = 15.0;

impl Journey {
    /// Whether there is no plan for the goal as it is now.
    pub(super) fn has_stale_plan(&self) -> bool {
        let distance = self.last_position.map_or(0.0, |position| position.distance(self.goal));
        let drift = sinew_core::math::at_least(GOAL_DRIFT, distance * FAR_GOAL_DRIFT);
        self.plan.is_none_or(|plan| plan.goal.distance(self.goal) > drift)
    }
}

impl Navigator {
    /// The path that the pawn waits for, if it does.
    pub fn request(&self) -> Option<PathRequest> {
        self.journey.as_ref()?.request
    }

    /// Does up to `budget` work on the pawn's request, if it has one, and returns the work done.
    pub fn serve(&mut self, search: &mut PathSearch, mesh: &NavMesh, budget: u32) -> u32 {
        let Some(request) = self.request() else { return 0 };
        let (work, path) = search.work_on(mesh, &request, budget);

        match path {
            Some(path) => self.take_path(path, mesh.hash()),
            None => self.note_work(work),
        }
        work
    }

    /// Notes work that a search has done on the pawn's request, without finding the path yet.
    pub fn note_work(&mut self, work: u32) {
        if let Some(request) = self.journey.as_mut().and_then(|journey| journey.request.as_mut()) {
            request.work = request.work.saturating_add(work);
        }
    }

    /// Takes the answer to the pawn's request, which was found on the mesh with this hash.
    pub fn take_path(&mut self, path: &Path, mesh: StateHash) {
        self.take_points(path.points(), path.is_reached(), mesh);
    }

    /// As [`Navigator::take_path`], for a copy of a path's parts.
    #[doc(hidden)]
    pub fn take_points(&mut self, points: &[Waypoint], is_reached: bool, mesh: StateHash) {
        let Some(journey) = &mut self.journey else { return };
        let Some(request) = journey.request.take() else { return };

        // A pawn that is far from any mesh walks straight, until it finds one.
        let straight =
            [request.from, request.to].map(|point| Waypoint::on_mesh(point, Travel::Walk));
        let is_reached = is_reached || points.is_empty();
        let points = if points.is_empty() { &straight[..] } else { points };

        // The waypoints that are kept end on the mesh, and so never within a link.
        let mut kept = points.len().min(Self::MAX_WAYPOINTS + 1);
        while kept > 1 && kept < points.len() && points[kept].technique.is_some() {
            kept -= 1;
        }

        let beyond = points[kept - 1..].windows(2).map(|leg| leg[0].at.distance(leg[1].at)).sum();
        let ending = match (kept < points.len(), is_reached) {
            (true, _) => Ending::Midway,
            (false, true) => Ending::Goal,
            (false, false) => Ending::Nearest,
        };

        self.path.clear();
        self.path.extend(&points[1..kept]);
        journey.leg_start = points[0].at;
        journey.plan = Some(Plan { goal: request.to, mesh: Some(mesh), ending, beyond });
    }

    /// Keeps the plan up to date with the goal and the mesh.
    pub(super) fn update_plan(
        &mut self,
        journey: &mut Journey,
        walker: &Walker<'_>,
        mesh: Option<&NavMesh>,
    ) {
        let position = walker.mover.position;

        if let Some(request) = &mut journey.request {
            request.age = request.age.saturating_add(1);
            if request.work == 0 {
                request.from = position;
                request.to = journey.goal;
            }
            return;
        }

        let is_current = |plan: &Plan| {
            plan.mesh == mesh.map(NavMesh::hash)
                && (plan.ending != Ending::Midway || self.path.len() > 2)
        };
        if journey.has_stale_plan() || !journey.plan.as_ref().is_some_and(is_current) {
            self.replan(journey, walker, mesh);
        } else if let (Some(Plan { ending: Ending::Goal, mesh: None, .. }), Some(last)) =
            (journey.plan, self.path.last_mut())
        {
            last.at = journey.goal;
        }
    }

    /// Goes straight to the goal if nothing is in the way, or else asks for a path. The old one serves until that comes.
    pub(super) fn replan(
        &mut self,
        journey: &mut Journey,
        walker: &Walker<'_>,
        mesh: Option<&NavMesh>,
    ) {
        let position = walker.mover.position;
        let straight = match mesh {
            Some(mesh) => straight_leg(mesh, position, journey.goal),
            None => Some(Waypoint::on_mesh(journey.goal, Travel::Walk)),
        };
        journey.progress = Progress::Moving;

        if let Some(leg) = straight {
            self.path.clear();
            self.path.push(leg);
            journey.leg_start = position;
            journey.request = None;
            journey.plan = Some(Plan {
                goal: journey.goal,
                mesh: mesh.map(NavMesh::hash),
                ending: Ending::Goal,
                beyond: 0.0,
            });
        } else if journey.request.is_none() {
            let link_penalty = f32::from(journey.failures) * FAILURE_PENALTY;
            journey.request =
                Some(PathRequest { link_penalty, ..PathRequest::new(position, journey.goal) });
        }
    }
}

/// The one leg from a point to a goal, if no path can be cheaper.
fn straight_leg(mesh: &NavMesh, from: Vec3, goal: Vec3) -> Option<Waypoint> {
    let start = mesh.locate(from, mesh.margin())?;
    let end = mesh.locate_goal(goal, mesh.margin())?;
    let area = mesh.polygon(start.polygon).area;

    let is_cheapest =
        area.cost <= mesh.least_cost || flat(goal - from).length() < 4.0 * mesh.radius;
    (is_cheapest && mesh.leads_to(start, end.point, Areas::Same))
        .then(|| Waypoint::on_mesh(end.point, area.travel))
}
