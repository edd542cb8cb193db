//! From a row of polygons to the corners of the shortest line through them.

use sinew_core::Vec3;

use crate::mesh::PolygonId;
use crate::mesh::locate::Spot;
use crate::mesh::straight::Areas;
use crate::plane::{crossing, flat, side};
use crate::{NavMesh, Path, Waypoint};

/// Corners that are nearer to each other than this many metres are one.
const SAME_POINT: f32 = 0.01;
/// The number of polygons that room is kept for.
const USUAL_STEPS: usize = 256;

/// How a way enters a polygon.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    Start,
    /// By the mesh's edge with this index.
    Edge(u32),
    /// By the mesh's link with this index.
    Link(u32),
}

/// An edge that a line must pass through.
#[derive(Clone, Copy)]
struct Portal {
    left: Vec3,
    right: Vec3,
    /// The polygon beyond it.
    polygon: PolygonId,
}

/// The polygons of a path, and the memory that turns them into points.
#[derive(Default)]
pub(super) struct Corridor {
    /// Each polygon after the first, with the way into it.
    pub steps: Vec<(Entry, PolygonId)>,
    /// The portals of one stretch between links. The first and the last are its ends.
    portals: Vec<Portal>,
    /// The corners of that stretch, each with the polygon that the next leg starts in.
    corners: Vec<Spot>,
}

impl Corridor {
    pub(super) fn make_room(&mut self, path: &mut Path) {
        self.steps.reserve(USUAL_STEPS);
        self.portals.reserve(USUAL_STEPS);
        self.corners.reserve(USUAL_STEPS);
        path.points.reserve(USUAL_STEPS);
    }

    /// Writes the waypoints from `start` to `end`.
    pub(super) fn pull(&mut self, mesh: &NavMesh, start: Spot, end: Spot, path: &mut Path) {
        let point_portal =
            |spot: Spot| Portal { left: spot.point, right: spot.point, polygon: spot.polygon };
        path.points.push(Waypoint::on_mesh(start.point, mesh.polygon(start.polygon).area.travel));
        self.portals.clear();
        self.portals.push(point_portal(start));

        for index in 0..self.steps.len() {
            let (entry, polygon) = self.steps[index];

            match entry {
                Entry::Start => {}
                Entry::Edge(edge) => {
                    let edge = mesh.edges[edge as usize];
                    self.portals.push(Portal { left: edge.to, right: edge.from, polygon });
                }
                Entry::Link(link) => {
                    let link = &mesh.links[link as usize].link;
                    let last = self.portals[self.portals.len() - 1].polygon;
                    self.portals.push(point_portal(Spot { polygon: last, point: link.start() }));
                    self.write_stretch(mesh, path);

                    path.points.extend(&link.legs);
                    path.seconds += link.seconds;
                    self.portals.clear();
                    self.portals.push(point_portal(Spot { polygon, point: link.end() }));
                }
            }
        }

        self.portals.push(point_portal(end));
        self.write_stretch(mesh, path);
    }

    /// Writes the waypoints through the portals, but for the first.
    fn write_stretch(&mut self, mesh: &NavMesh, path: &mut Path) {
        self.find_corners(mesh);

        // The search's row of polygons may bend round a corner that is no wall's. Such a corner is left out.
        let mut anchor = self.corners[0];
        for (index, corner) in self.corners.iter().enumerate().skip(1) {
            let area = mesh.polygon(anchor.polygon).area;
            let can_skip = |next: &Spot| {
                mesh.polygon(corner.polygon).area == area
                    && mesh.leads_to(anchor, next.point, Areas::Same)
            };

            if !self.corners.get(index + 1).is_some_and(can_skip) {
                path.points.push(Waypoint::on_mesh(corner.point, area.travel));
                path.seconds += anchor.point.distance(corner.point) / area.speed;
                anchor = *corner;
            }
        }
    }

    /// Finds each point at which the shortest line bends, or enters another area.
    fn find_corners(&mut self, mesh: &NavMesh) {
        self.corners.clear();
        self.corners.push(Spot { polygon: self.portals[0].polygon, point: self.portals[0].left });
        let mut apex = (0, self.portals[0].left);

        while apex.0 + 1 < self.portals.len() {
            let next = next_corner(&self.portals, apex);

            for index in apex.0 + 1..next.0 {
                let Portal { left, right, polygon } = self.portals[index];
                if mesh.polygon(polygon).area != mesh.polygon(self.portals[index - 1].polygon).area
                {
                    self.add_corner(Spot { polygon, point: crossing(right, left, apex.1, next.1) });
                }
            }

            self.add_corner(Spot { polygon: self.portals[next.0].polygon, point: next.1 });
            apex = next;
        }

        // A link starts from a waypoint of its own, even if the pawn is there already.
        if let [only] = self.corners[..] {
            self.corners.push(only);
        }
    }

    fn add_corner(&mut self, corner: Spot) {
        match self.corners.last_mut() {
            Some(last)
                if flat(last.point - corner.point).length_squared() < SAME_POINT * SAME_POINT =>
            {
                *last = corner
            }
            _ => self.corners.push(corner),
        }
    }
}

/// The next point after `apex` at which the shortest line bends or ends. Each point is given with its portal's index.
fn next_corner(portals: &[Portal], (first, apex): (usize, Vec3)) -> (usize, Vec3) {
    let is_apex = |point: Vec3| flat(point - apex).length_squared() < 1e-8;
    let mut left = (first, apex);
    let mut right = (first, apex);

    for (index, portal) in portals.iter().enumerate().skip(first + 1) {
        // A portal that the apex is on leaves every way open.
        let is_open = is_apex(left.1) && is_apex(right.1);
        if is_open
            && index + 1 < portals.len()
            && flat(crate::plane::nearest_on_segment(portal.right, portal.left, apex) - apex)
                .length_squared()
                < 1e-8
        {
            continue;
        }

        if side(apex, right.1, portal.right) >= 0.0 {
            if side(apex, left.1, portal.right) > 0.0 {
                return left;
            }
            right = (index, portal.right);
        }

        if side(apex, left.1, portal.left) <= 0.0 {
            if side(apex, right.1, portal.left) < 0.0 {
                return right;
            }
            left = (index, portal.left);
        }
    }

    (portals.len() - 1, portals[portals.len() - 1].left)
}
