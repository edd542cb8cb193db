//! Walking a straight line across a mesh.

use sinew_core::Vec3;

use super::locate::Spot;
use super::{Edge, NavMesh, PolygonId};
use crate::plane::{flat, side};

/// A line may pass a corner, or run along a wall, this many metres on the wrong side.
const TOLERANCE: f32 = 0.02;
/// The most polygons that one line is followed through.
const MAX_POLYGONS: usize = 96;

/// The areas that a line may cross.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Areas {
    Any,
    /// Only the area that it starts in.
    Same,
}

impl NavMesh {
    /// Whether the agent can go from one point to another in a straight line, with no link. Each point may be a
    /// little off the mesh, as a pawn is that stands against a wall.
    pub fn is_straight(&self, from: Vec3, to: Vec3) -> bool {
        let [from, to] = [from, to].map(|point| self.locate(point, self.margin()));
        from.zip(to).is_some_and(|(from, to)| self.leads_to(from, to.point, Areas::Any))
    }

    /// How far from the mesh a pawn can stand, in metres.
    pub(crate) fn margin(&self) -> f32 {
        2.5 * self.radius
    }

    /// Whether a line from a spot stays on the mesh as far as a point, and ends on that point's floor.
    pub(crate) fn leads_to(&self, from: Spot, to: Vec3, areas: Areas) -> bool {
        let is_on_floor = |end: PolygonId| (self.height_at(end, to) - to.y).abs() < self.floor_gap;
        self.follow_line(from, to, areas).is_some_and(is_on_floor)
    }

    /// The polygon that a line from a spot ends in, or `None` if it leaves the mesh before it is over `to`.
    pub(crate) fn follow_line(&self, from: Spot, to: Vec3, areas: Areas) -> Option<PolygonId> {
        let (direction, length) = flat(to - from.point).normalize_and_length();
        if length < TOLERANCE {
            return Some(from.polygon);
        }

        let area = self.polygon(from.polygon).area;
        let leftward = |point: Vec3| direction.perp_dot(flat(point - from.point));
        let onward = |point: Vec3| direction.dot(flat(point - from.point));
        let mut polygon = from.polygon;
        let mut previous = None;

        for _ in 0..MAX_POLYGONS {
            let mut exit: Option<(&Edge, f32)> = None;
            let mut is_inside = true;

            for edge in self.edges_of(polygon) {
                let beyond = -side(edge.from, edge.to, to);
                is_inside &= beyond <= 0.0
                    || beyond * beyond
                        <= TOLERANCE * TOLERANCE * flat(edge.to - edge.from).length_squared();

                // The line leaves by an edge that runs from its right to its left. `miss` is how far it is from doing so.
                let right = leftward(edge.from);
                let left = leftward(edge.to);
                let miss = sinew_core::math::at_least(right, -left);
                let is_open = edge.across.is_some() && edge.across != previous;
                let is_ahead = onward(edge.from) > -TOLERANCE || onward(edge.to) > -TOLERANCE;

                if is_open
                    && left > right
                    && miss <= TOLERANCE
                    && is_ahead
                    && exit.is_none_or(|(_, least)| miss < least)
                {
                    exit = Some((edge, miss));
                }
            }

            if is_inside {
                return Some(polygon);
            }

            previous = Some(polygon);
            polygon = exit?.0.across?;
            if areas == Areas::Same && self.polygon(polygon).area != area {
                return None;
            }
        }

        None
    }
}
