//! From a tile's cells to its polygons.

use rerecast::{
    BuildContoursFlags, Contour, ContourSet, DetailNavmesh, PolygonNavmesh, RegionId,
    RegionVertexId,
};
use sinew_core::Vec3;
use sinew_core::collision::{Capsule, Collision};

use super::grid::TILE_CELLS;
use super::piece::overlaps;
use super::tile::{Area, MAX_CORNERS, Tile, TilePolygon};
use super::voxels::{TileSource, Voxels};
use crate::plane::bounds_of;

/// An island of fewer cells than this is left out.
const MIN_ISLAND_CELLS: u16 = 4;
/// A region of fewer cells than this is joined to another.
const MIN_REGION_CELLS: u16 = 400;
/// How many cells an outline may stray from the cells' own edge. The next is tried if outlines cross.
const OUTLINE_ERRORS: [f32; 3] = [1.1, 0.6, 0.0];
/// The most times that regions are cut, to rid them of holes.
const MAX_CUTS: usize = 16;
/// The cells between two samples of the ground's height.
const RELIEF_SPACING: f32 = 8.0;
/// How far a polygon's triangles may be from a sample, in metres.
const RELIEF_ERROR: f32 = 0.15;
/// The radius of the ball that finds whether a point is inside a solid, in metres.
const PROBE_RADIUS: f32 = 0.02;

impl TileSource<'_> {
    /// Bakes the tile. `level` has the same shapes as the tile's contents.
    pub(super) fn bake(&self, level: &dyn Collision) -> Tile {
        let polygons = match self.plain_floor() {
            Some((height, area)) => Some(vec![self.square(height, area)]),
            None => self.voxels().and_then(|voxels| self.polygons(voxels, level)),
        };

        Tile { polygons: polygons.unwrap_or_default() }
    }

    /// One polygon that fills the tile.
    fn square(&self, height: f32, area: Area) -> TilePolygon {
        let side = i32::from(TILE_CELLS);
        let cells = [[0, 0], [side, 0], [side, side], [0, side]];
        let corners = cells.map(|cell| (self.grid.corner(self.index, cell).with_y(height), None));

        TilePolygon { corners: corners.into_iter().collect(), area, relief: Vec::new() }
    }

    fn polygons(&self, mut voxels: Voxels, level: &dyn Collision) -> Option<Vec<TilePolygon>> {
        voxels.field.build_distance_field();
        voxels.field.build_regions(self.grid.border(), MIN_ISLAND_CELLS, MIN_REGION_CELLS).ok()?;
        self.drop_buried_regions(&mut voxels, level);

        let mesh = OUTLINE_ERRORS.into_iter().find_map(|error| {
            outlines(&mut voxels, error).into_polygon_mesh(MAX_CORNERS as u16).ok()
        })?;
        let spacing = RELIEF_SPACING * self.grid.cell_size;
        let detail = DetailNavmesh::new(&mesh, &voxels.field, spacing, RELIEF_ERROR).ok();

        (0..mesh.polygon_count())
            .map(|index| self.polygon(&voxels, &mesh, detail.as_ref(), index))
            .collect()
    }

    /// Takes out the floor inside each solid. Only surfaces are drawn into cells, so that looks like a closed room.
    fn drop_buried_regions(&self, voxels: &mut Voxels, level: &dyn Collision) {
        let mut is_buried = vec![None; usize::from(voxels.field.max_region.bits()) + 1];
        let mut buried_spans = Vec::new();

        for (column, span) in voxels.spans() {
            let Some(verdict) =
                is_buried.get_mut(usize::from(voxels.field.spans[span].region.bits()))
            else {
                continue;
            };
            let probe = || {
                let middle =
                    voxels.point(column, span) + Vec3::Y * (self.agent.least_height() / 2.0);
                overlaps(level, &Capsule::upright(middle, PROBE_RADIUS, 2.0 * PROBE_RADIUS))
            };

            if *verdict.get_or_insert_with(probe) {
                buried_spans.push(span);
            }
        }

        for span in buried_spans {
            voxels.field.spans[span].region = RegionId::NONE;
        }
    }

    /// One of rerecast's polygons, in the world.
    fn polygon(
        &self,
        voxels: &Voxels,
        mesh: &PolygonNavmesh,
        detail: Option<&DetailNavmesh>,
        index: usize,
    ) -> Option<TilePolygon> {
        let slots = index * MAX_CORNERS..(index + 1) * MAX_CORNERS;
        let vertices = mesh.polygons[slots.clone()]
            .iter()
            .take_while(|&&vertex| vertex != PolygonNavmesh::NO_INDEX);
        let points: Vec<_> = vertices
            .map(|&vertex| {
                let cell = mesh.vertices[usize::from(vertex)];
                let height = voxels.origin.y + f32::from(cell.y) * mesh.cell_height;
                self.grid.corner(self.index, [cell.x.into(), cell.z.into()]).with_y(height)
            })
            .collect();

        // Rerecast's corners run the other way round, so each edge there ends at the corner that starts it here.
        let neighbours = &mesh.polygon_neighbors[slots];
        let corners = (0..points.len()).rev().map(|corner| {
            let across = neighbours[(corner + points.len() - 1) % points.len()];
            (points[corner], (usize::from(across) < mesh.polygon_count()).then_some(across))
        });

        let fan = || points[1..].windows(2).map(|pair| [points[0], pair[0], pair[1]]).collect();
        let mut relief =
            detail.and_then(|detail| relief_of(voxels, detail, index)).unwrap_or_else(fan);
        let [least, most] = bounds_of(relief.iter().flatten().chain(&points).copied());
        if most.y - least.y <= 2.0 * mesh.cell_height {
            relief = Vec::new();
        }

        Some(TilePolygon {
            corners: corners.collect(),
            area: voxels.area_table.area(mesh.areas[index])?,
            relief,
        })
    }
}

/// The outline of each region. Rerecast cannot fill an outline that has a hole, so such a region is cut in two there.
fn outlines(voxels: &mut Voxels, max_error: f32) -> ContourSet {
    let trace =
        |voxels: &Voxels| voxels.field.build_contours(max_error, 0, BuildContoursFlags::empty());
    let mut outlines = trace(voxels);

    for _ in 0..MAX_CUTS {
        let Some(hole) = outlines.contours.iter().find(|outline| is_hole(outline)) else { break };
        cut_region(voxels, hole);
        outlines = trace(voxels);
    }

    outlines.contours.retain(|outline| !is_hole(outline));
    // Rerecast would remove the corners on a tile's edge, and its removal of the first corner overflows.
    for (_, flags) in outlines.contours.iter_mut().flat_map(|outline| &mut outline.vertices) {
        *flags &= !RegionVertexId::BORDER_VERTEX.bits();
    }

    outlines
}

/// Whether an outline runs the opposite way to that around a region.
fn is_hole(outline: &Contour) -> bool {
    let corners =
        outline.raw_vertices.iter().map(|(cell, _)| (i64::from(cell.x), i64::from(cell.z)));
    let edges = corners.clone().zip(corners.cycle().skip(1));
    edges.map(|(from, to)| from.0 * to.1 - to.0 * from.1).sum::<i64>() > 0
}

/// Gives a new region the cells of a hole's region that are beyond the hole's middle row.
fn cut_region(voxels: &mut Voxels, hole: &Contour) {
    let rows = hole.raw_vertices.iter().map(|(cell, _)| cell.z + voxels.field.border_size);
    let middle = rows.clone().min().unwrap_or(0).midpoint(rows.max().unwrap_or(0));
    let is_beyond = |&([_, z], span): &([u16; 2], usize)| {
        z >= middle && voxels.field.spans[span].region == hole.region
    };
    let beyond: Vec<_> = voxels.spans().filter(is_beyond).collect();

    voxels.field.max_region += 1;
    for (_, span) in beyond {
        voxels.field.spans[span].region = voxels.field.max_region;
    }
}

/// The triangles that follow the ground under one polygon, in the world.
fn relief_of(voxels: &Voxels, detail: &DetailNavmesh, polygon: usize) -> Option<Vec<[Vec3; 3]>> {
    let part = detail.meshes.get(polygon).filter(|part| part.triangle_count > 0)?;
    let triangles =
        &detail.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
    // Rerecast lifts its triangles by one cell.
    let shift = voxels.origin - Vec3::Y * voxels.field.cell_height;
    let corner =
        |vertex: u8| detail.vertices[part.base_vertex_index as usize + usize::from(vertex)] + shift;

    Some(triangles.iter().map(|triangle| triangle.map(corner)).collect())
}
