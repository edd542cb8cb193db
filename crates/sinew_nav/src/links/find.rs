//! Finding the links that start in one tile: from each edge of the mesh, to each floor beyond it.

use sinew_core::collision::Collision;
use sinew_core::{StateHash, Vec3, math};

use super::trial::{Trials, try_link};
use crate::bake::Layout;
use crate::bake::grid::TileIndex;
use crate::bake::piece::Joined;
use crate::mesh::locate::Spot;
use crate::mesh::straight::Areas;
use crate::mesh::{Edge, PolygonId};
use crate::path::Technique;
use crate::plane::{bounds_of, flat, nearest_on_segment, raised};
use crate::{Agent, Link, NavMesh, Travel};

/// The distance between the places along an edge that are tried, in metres.
const SPACING: f32 = 2.5;
/// A link is not tried if another starts and ends within this many metres of it.
const SAME_LINK: f32 = 1.2;
/// The distance between the places beyond an edge at which a floor is looked for, in metres.
const PROBE_STEP: f32 = 0.2;
/// The most floors that are tried from one place.
const MAX_LANDINGS: usize = 3;
/// A link is not tried if the walk between its ends is at most this many metres longer.
const LEAST_SAVING: f32 = 4.0;
/// The run before a jump, in metres, longest first.
const RUN_UPS: [f32; 3] = [1.0, 0.5, 0.05];
/// A pawn on trial meets the pieces within this many metres of its link's ends.
const TRIAL_MARGIN: f32 = 2.0;

/// Finds links in a mesh that has none yet.
pub(crate) struct LinkFinder<'a> {
    pub agent: &'a Agent,
    pub layout: &'a Layout<'a>,
    pub mesh: &'a NavMesh,
    pub trials: &'a mut Trials,
}

impl<'a> LinkFinder<'a> {
    /// The links that start in a tile. They depend on no tile but those around it.
    pub(crate) fn links_from(&mut self, tile: TileIndex) -> Vec<Link> {
        let mesh = self.mesh;
        let mut links = self.ladders_in(tile);
        let mut tried: Vec<[Vec3; 2]> = Vec::new();

        for polygon in
            mesh.tile_polygons[&tile].clone().filter(|&polygon| has_headroom(mesh, polygon))
        {
            for (point, outward) in
                mesh.edges_of(polygon).iter().filter(|edge| edge.across.is_none()).flat_map(samples)
            {
                let edge = Spot { polygon, point: point.with_y(mesh.height_at(polygon, point)) };

                for end in self.landings(edge, outward) {
                    let is_same = |[start, known]: &[Vec3; 2]| {
                        start.distance(edge.point) < SAME_LINK && known.distance(end) < SAME_LINK
                    };
                    if !tried.iter().any(is_same)
                        && let Some(link) = self.link_between(edge, outward, end)
                    {
                        tried.push([edge.point, end]);
                        links.push(link);
                    }
                }
            }
        }

        links
    }

    /// The nearest point of each floor that is straight out from an edge, and is not a short walk from it.
    fn landings(&self, edge: Spot, outward: Vec3) -> Vec<Vec3> {
        let rises = -self.agent.max_drop..=self.agent.highest_rise();
        let reach = math::at_most(
            self.agent.longest_leap(),
            self.layout.grid.tile_size() - TRIAL_MARGIN - 1.0,
        );
        let mut floors: Vec<Spot> = Vec::new();
        let mut known_heights: Vec<f32> = Vec::new();

        for step in 1..=(reach / PROBE_STEP) as u32 {
            let probe = edge.point + outward * (step as f32 * PROBE_STEP);
            let here: Vec<_> = self.mesh.floors(probe).collect();
            let is_new = |floor: &&Spot| {
                known_heights.iter().all(|height| (height - floor.point.y).abs() > 2.0 * PROBE_STEP)
            };

            floors.extend(
                here.iter()
                    .filter(is_new)
                    .filter(|floor| rises.contains(&(floor.point.y - edge.point.y))),
            );
            known_heights = here.iter().map(|floor| floor.point.y).collect();
        }

        // A floor that runs on under the edge is met too early to land on.
        let least_distance = 3.0 * self.agent.def.radius;
        let inset = |floor: Spot| {
            let distance = flat(floor.point - edge.point).length();
            let further =
                floor.point + outward * math::at_least(least_distance - distance, PROBE_STEP);
            let polygon = self.mesh.follow_line(floor, further, Areas::Any);
            polygon.map_or(floor, |polygon| Spot {
                polygon,
                point: further.with_y(self.mesh.height_at(polygon, further)),
            })
        };

        let walks = if floors.is_empty() { Vec::new() } else { self.short_walks(edge) };
        let saves_way = |floor: &Spot| {
            let walk = walks.iter().find(|walk| walk.0 == floor.polygon);
            walk.is_none_or(|&(_, entry, length)| {
                length + entry.distance(floor.point)
                    > edge.point.distance(floor.point) + LEAST_SAVING
            })
        };

        floors
            .into_iter()
            .take(MAX_LANDINGS)
            .map(inset)
            .filter(|floor| has_headroom(self.mesh, floor.polygon) && saves_way(floor))
            .map(|floor| floor.point)
            .collect()
    }

    /// Each polygon within a tile's walk of a spot, with the point at which a short way enters it and that way's length.
    fn short_walks(&self, from: Spot) -> Vec<(PolygonId, Vec3, f32)> {
        let mut walks = vec![(from.polygon, from.point, 0.0f32)];

        for done in 0.. {
            let Some(nearest) =
                (done..walks.len()).min_by(|&a, &b| walks[a].2.total_cmp(&walks[b].2))
            else {
                break;
            };
            walks.swap(done, nearest);
            let (polygon, at, length) = walks[done];

            for edge in self.mesh.edges_of(polygon) {
                let entry = nearest_on_segment(edge.from, edge.to, at);
                let length = length + at.distance(entry);
                let Some(next) =
                    edge.across.filter(|_| length < self.layout.grid.tile_size() - 0.5)
                else {
                    continue;
                };

                match walks.iter_mut().find(|walk| walk.0 == next) {
                    Some(known) if length < known.2 => *known = (next, entry, length),
                    Some(_) => {}
                    None => walks.push((next, entry, length)),
                }
            }
        }

        walks
    }

    /// The first way in which the agent gets from an edge to a point beyond it: by walking, or else by jumping.
    fn link_between(&mut self, edge: Spot, outward: Vec3, end: Vec3) -> Option<Link> {
        let def = &self.agent.def;
        let level = self.level_around([edge.point, end]);
        if self.is_walled_off(&level, edge.point, end) {
            return None;
        }

        let behind = |distance: f32| {
            let point = edge.point - outward * distance;
            let polygon = self.mesh.follow_line(edge, point, Areas::Any)?;
            Some((point.with_y(self.mesh.height_at(polygon, point)), distance))
        };

        let (near_start, _) = behind(RUN_UPS[2])?;
        let is_drop = end.y < edge.point.y - def.step_height;
        let run =
            is_drop.then(|| self.try_link(&level, [near_start, end], Technique::RunOff)).flatten();
        let walked = run.or_else(|| self.try_link(&level, [near_start, end], Technique::Push));
        if walked.is_some() || !self.agent.can_jump {
            return walked;
        }

        // Over a gap the pawn takes off at the real edge. At a wall it takes off before it touches.
        let (start, run_up) = RUN_UPS.into_iter().find_map(behind)?;
        let mut takeoffs = [run_up + def.radius, run_up - def.radius].into_iter();
        takeoffs.find_map(|takeoff| self.try_link(&level, [start, end], Technique::JumpAt(takeoff)))
    }

    /// Whether a wall stands between two points at every height that the agent could pass at.
    fn is_walled_off(&self, level: &dyn Collision, from: Vec3, to: Vec3) -> bool {
        let (direction, distance) = (to - from).with_y(0.0).normalize_and_length();
        let lowest = math::at_least(from.y, to.y) + self.agent.least_height() / 2.0;
        let highest = from.y + self.agent.highest_rise() + self.agent.least_height();

        let heights = (0..)
            .map(|step| lowest + step as f32 * self.agent.least_height())
            .take_while(|&height| height <= highest);
        heights
            .take(8)
            .all(|height| level.cast_ray(from.with_y(height), direction, distance).is_some())
    }

    /// The pieces that a pawn can meet between some points.
    pub(super) fn level_around(&self, points: impl IntoIterator<Item = Vec3>) -> Joined<'a> {
        let [least, most] = bounds_of(points);
        let above = Vec3::Y * (self.agent.def.height + self.agent.highest_rise());
        self.layout.near([least - TRIAL_MARGIN, most + TRIAL_MARGIN + above])
    }

    /// Tries a link, unless it has been tried among the same pieces.
    pub(super) fn try_link(
        &mut self,
        level: &Joined<'_>,
        ends: [Vec3; 2],
        technique: Technique,
    ) -> Option<Link> {
        let pieces: Vec<_> = level.pieces.iter().map(|piece| piece.key).collect();
        let key = StateHash::of(&(pieces, ends, technique)).0;
        self.trials.get_or_run(key, || try_link(self.agent, level, ends, technique))
    }
}

/// Whether the agent can stand up on a polygon. No link starts or ends where it cannot.
fn has_headroom(mesh: &NavMesh, polygon: PolygonId) -> bool {
    mesh.polygon(polygon).area.travel != Travel::Crouch
}

/// Places that are spread evenly along an edge, each with the level unit vector out of the mesh.
fn samples(edge: &Edge) -> impl Iterator<Item = (Vec3, Vec3)> + use<> {
    let Edge { from, to, .. } = *edge;
    let (along, length) = flat(to - from).normalize_and_length();
    let count = (length / SPACING).ceil();

    (0..count as u32)
        .map(move |index| (from.lerp(to, (index as f32 + 0.5) / count), raised(-along.perp())))
}
