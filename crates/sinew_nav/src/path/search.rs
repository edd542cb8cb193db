//! A* over polygons, which can stop after any amount of work and go on later.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sinew_core::{StateHash, Vec3};

use super::funnel::{Corridor, Entry};
use crate::mesh::PolygonId;
use crate::mesh::locate::Spot;
use crate::plane::{crossing, flat, side};
use crate::{NavMesh, Path, PathRequest};

/// How far from the mesh a start can be, as a multiple of the agent's height.
const START_REACH: f32 = 2.0;

/// What a search knows of one polygon.
#[derive(Clone, Copy)]
struct Node {
    /// The search that the rest belongs to.
    generation: u32,
    is_closed: bool,
    /// Where the best way so far enters the polygon.
    at: Vec3,
    /// The cost of that way.
    cost: f32,
    parent: PolygonId,
    entry: Entry,
}

/// What a search was asked. A search with the same question has the same answer.
#[derive(Clone, Copy, PartialEq)]
struct Question {
    mesh: StateHash,
    from: Vec3,
    to: Vec3,
    link_penalty: f32,
}

/// Finds paths. Keep one and reuse it, and a search allocates nothing.
///
/// Work is counted in polygons, so a budget gives the same result on every machine.
#[derive(Default)]
pub struct PathSearch {
    question: Option<Question>,
    /// The start and the end, until the search is over.
    ends: Option<[Spot; 2]>,
    work: u32,
    generation: u32,
    nodes: Vec<Node>,
    /// The polygons to visit: the bits of each one's estimate, and then its id.
    open: BinaryHeap<Reverse<u64>>,
    /// The islands that can be reached, in the order that they were found, and for each island whether it is one.
    islands: (Vec<u32>, Vec<bool>),
    corridor: Corridor,
    path: Path,
}

impl PathSearch {
    /// Finds a short path at once, and returns a copy of it.
    pub fn find(&mut self, mesh: &NavMesh, from: Vec3, to: Vec3) -> Path {
        self.question = None;
        self.work_on(mesh, &PathRequest::new(from, to), u32::MAX).1.cloned().unwrap_or_default()
    }

    /// Does up to `budget` more work on a request, beyond its [`work`](PathRequest::work). Returns the work done, and
    /// the path if that has been found.
    ///
    /// The result depends only on the arguments. If this search has been given another request since, as after a
    /// rollback, it does the earlier work again.
    pub fn work_on(
        &mut self,
        mesh: &NavMesh,
        request: &PathRequest,
        budget: u32,
    ) -> (u32, Option<&Path>) {
        let question = Question {
            mesh: mesh.hash(),
            from: request.from,
            to: request.to,
            link_penalty: request.link_penalty,
        };
        if self.question != Some(question) || self.work > request.work {
            self.begin(mesh, question);
        }

        let limit = request.work.saturating_add(budget);
        while let Some(ends) = self.ends.filter(|_| self.work < limit) {
            self.work += 1;
            self.visit_next(mesh, ends, question.link_penalty);
        }

        (
            self.work.saturating_sub(request.work).min(budget),
            self.ends.is_none().then_some(&self.path),
        )
    }

    fn begin(&mut self, mesh: &NavMesh, question: Question) {
        self.question = Some(question);
        self.work = 0;
        self.open.clear();
        self.path.points.clear();
        self.path.seconds = 0.0;
        self.path.is_reached = false;
        self.ends = self.find_ends(mesh, question.from, question.to);
        let Some([start, _]) = self.ends else { return };

        self.generation = self.generation.wrapping_add(1);
        if self.generation == 0 {
            self.nodes.clear();
            self.generation = 1;
        }

        let first = Node {
            generation: 0,
            is_closed: false,
            at: start.point,
            cost: 0.0,
            parent: start.polygon,
            entry: Entry::Start,
        };
        if self.nodes.len() < mesh.polygons.len() {
            self.nodes.resize(mesh.polygons.len(), first);
            self.open.reserve(mesh.edges.len() / 2);
            self.corridor.make_room(&mut self.path);
        }
        self.nodes[start.polygon as usize] = Node { generation: self.generation, ..first };
        self.open.push(Reverse(start.polygon.into()));
    }

    /// The spots that the path starts and ends at. If the goal cannot be reached, the end is the nearest that can.
    fn find_ends(&mut self, mesh: &NavMesh, from: Vec3, goal: Vec3) -> Option<[Spot; 2]> {
        let start = mesh.locate(from, START_REACH * mesh.height)?;
        let home = mesh.polygon(start.polygon).island;
        let wanted = mesh.locate_goal(goal, mesh.height);

        let mut end = wanted;
        if wanted.is_none_or(|spot| mesh.polygon(spot.polygon).island != home) {
            self.find_islands(mesh, home);
            let is_reachable = |polygon| self.islands.1[mesh.polygon(polygon).island as usize];
            end = wanted
                .filter(|spot| is_reachable(spot.polygon))
                .or_else(|| mesh.nearest_spot(goal, f32::MAX, is_reachable));
        }

        let end = end?;
        self.path.is_reached =
            Some(end) == wanted && flat(end.point - goal).length() <= mesh.margin();
        Some([start, end])
    }

    /// Marks the islands that links lead to from one.
    fn find_islands(&mut self, mesh: &NavMesh, home: u32) {
        let (found, is_found) = &mut self.islands;
        found.clear();
        found.reserve(mesh.island_exits.len());
        is_found.clear();
        is_found.resize(mesh.island_exits.len(), false);

        found.push(home);
        is_found[home as usize] = true;
        for index in 0.. {
            let Some(&island) = found.get(index) else { break };
            let exits = mesh.island_exits[island as usize].iter();
            found.extend(
                exits.filter(|&&exit| !std::mem::replace(&mut is_found[exit as usize], true)),
            );
        }
    }

    /// Takes the most promising polygon, and either ends the search there or offers its neighbours.
    fn visit_next(&mut self, mesh: &NavMesh, [start, end]: [Spot; 2], link_penalty: f32) {
        let Some(id) = self.pop_open() else {
            // Two tiles may disagree about a seam, so that it is open from one side only.
            self.path.is_reached = false;
            return self.finish(mesh, start, start);
        };
        if id == end.polygon {
            return self.finish(mesh, start, end);
        }

        let node = self.nodes[id as usize];
        let polygon = mesh.polygon(id);

        for (edge, index) in mesh.edges_of(id).iter().zip(polygon.edges.start..) {
            let Some(next) = edge.across.filter(|&next| !self.is_closed(next)) else { continue };
            let at = best_crossing(edge.from, edge.to, node.at, end.point);
            let cost = node.cost + node.at.distance(at) * polygon.area.cost;
            self.offer(
                mesh,
                next,
                Node { at, cost, parent: id, entry: Entry::Edge(index), ..node },
                end,
            );
        }

        for index in polygon.links.clone() {
            let placed = &mesh.links[index as usize];
            if !self.is_closed(placed.to) {
                let link = &placed.link;
                let cost = node.cost
                    + node.at.distance(link.start()) * polygon.area.cost
                    + link.cost
                    + link_penalty;
                self.offer(
                    mesh,
                    placed.to,
                    Node { at: link.end(), cost, parent: id, entry: Entry::Link(index), ..node },
                    end,
                );
            }
        }
    }

    /// Closes the open polygon with the least estimate.
    fn pop_open(&mut self) -> Option<PolygonId> {
        loop {
            let id = self.open.pop()?.0 as PolygonId;
            if !std::mem::replace(&mut self.nodes[id as usize].is_closed, true) {
                return Some(id);
            }
        }
    }

    #[inline]
    fn is_closed(&self, id: PolygonId) -> bool {
        let node = &self.nodes[id as usize];
        node.generation == self.generation && node.is_closed
    }

    /// Takes a way into a polygon, if its estimate of the whole is the least so far.
    #[inline]
    fn offer(&mut self, mesh: &NavMesh, id: PolygonId, way: Node, end: Spot) {
        let rate = if id == end.polygon { mesh.polygon(id).area.cost } else { mesh.least_cost };
        let estimate = |node: &Node| node.cost + node.at.distance(end.point) * rate;
        let known = &mut self.nodes[id as usize];
        let total = estimate(&way);

        if known.generation != self.generation || total < estimate(known) {
            *known = Node { is_closed: false, ..way };
            self.open.push(Reverse(u64::from(total.to_bits()) << 32 | u64::from(id)));
        }
    }

    fn finish(&mut self, mesh: &NavMesh, start: Spot, end: Spot) {
        self.ends = None;
        let steps = &mut self.corridor.steps;
        steps.clear();

        let mut id = end.polygon;
        while id != start.polygon {
            let node = &self.nodes[id as usize];
            steps.push((node.entry, id));
            id = node.parent;
        }
        steps.reverse();

        self.corridor.pull(mesh, start, end, &mut self.path);
    }
}

/// The point of an edge that makes the way from `start` to `goal` shortest.
#[inline]
fn best_crossing(from: Vec3, to: Vec3, start: Vec3, goal: Vec3) -> Vec3 {
    let depth = side(from, to, goal);
    if depth <= 0.0 {
        return crossing(from, to, start, goal);
    }

    // A goal on the near side is mirrored to the far one.
    let along = flat(to - from);
    let mirrored =
        goal - crate::plane::raised(along.perp()) * (2.0 * depth / along.length_squared());
    crossing(from, to, start, mirrored)
}
