//! From a tile's faces to the cells that an agent can stand on, each with its area.

use rerecast::{Aabb3d, AreaType, CompactHeightfield, HeightfieldBuilder};
use sinew_collision::BoxDef;
use sinew_core::collision::Face;
use sinew_core::level::{Surface, SurfaceId, Volume, VolumeKind};
use sinew_core::{Table, Vec3, math};

use super::grid::{TileGrid, TileIndex};
use super::piece::Contents;
use super::tile::Area;
use crate::plane::{bounds_of, side};
use crate::{Agent, Travel};

/// The least height of a cell, in metres.
const MIN_CELL_HEIGHT: f32 = 0.025;
/// A cell's headroom is kept in a byte, so the agent is at most this many cells tall.
const MAX_AGENT_CELLS: f32 = 250.0;
/// A cell's height is kept in 16 bits, so a tile is at most this many cells tall.
const MAX_TILE_CELLS: f32 = 60_000.0;
/// What a metre of swimming counts as. A swimmer is taken to be so many times slower than a walker.
const SWIM_COST: f32 = 2.0;
/// The bed is left out where it is this many metres below a swimmer's feet.
const BED_CLEARANCE: f32 = 0.15;

/// The areas of one tile. Rerecast knows each by its index plus 1.
#[derive(Default)]
pub(super) struct AreaTable(Vec<Area>);

impl AreaTable {
    /// The id of an area. Past 254 areas, the last one stands for the rest.
    fn id_of(&mut self, area: Area) -> AreaType {
        if !self.0.contains(&area) && self.0.len() < usize::from(u8::MAX - 1) {
            self.0.push(area);
        }

        let index = self.0.iter().position(|known| *known == area).unwrap_or(self.0.len() - 1);
        AreaType(index as u8 + 1)
    }

    pub(super) fn area(&self, id: AreaType) -> Option<Area> {
        self.0.get(usize::from(id.0).checked_sub(1)?).copied()
    }
}

/// One tile's geometry, for one agent.
pub(super) struct TileSource<'a> {
    pub agent: &'a Agent,
    pub grid: TileGrid,
    pub index: TileIndex,
    pub contents: &'a Contents,
    pub surfaces: &'a Table<SurfaceId, Surface>,
}

/// The cells of one tile and its border. Their coordinates start at `origin`.
pub(super) struct Voxels {
    pub field: CompactHeightfield,
    pub origin: Vec3,
    pub area_table: AreaTable,
}

impl Voxels {
    /// Each cell of ground: its column, and its index in the field.
    pub(super) fn spans(&self) -> impl Iterator<Item = ([u16; 2], usize)> {
        let field = &self.field;
        let columns = (0..field.height).flat_map(|z| (0..field.width).map(move |x| [x, z]));
        columns.flat_map(|[x, z]| field.cell_at(x, z).index_range().map(move |span| ([x, z], span)))
    }

    /// The middle of a cell of ground, in the world.
    pub(super) fn point(&self, [x, z]: [u16; 2], span: usize) -> Vec3 {
        let field = &self.field;
        let across = |cell: u16| (f32::from(cell) + 0.5) * field.cell_size;
        self.origin
            + Vec3::new(across(x), f32::from(field.spans[span].y) * field.cell_height, across(z))
    }

    /// The cells of ground that a pawn can step to from one.
    pub(super) fn neighbours(
        &self,
        [x, z]: [u16; 2],
        span: usize,
    ) -> impl Iterator<Item = ([u16; 2], usize)> {
        (0..4).filter_map(move |direction| {
            let layer = self.field.spans[span].con(direction)?;
            let (x, z, span) = self.field.con_indices(x.into(), z.into(), direction, layer);
            Some(([x as u16, z as u16], span))
        })
    }

    fn change_area(&mut self, span: usize, change: impl FnOnce(Area) -> Area) {
        if let Some(area) = self.area_table.area(self.field.areas[span]) {
            self.field.areas[span] = self.area_table.id_of(change(area));
        }
    }
}

impl TileSource<'_> {
    /// The area of a face, if the agent can stand on it.
    fn area_of(&self, face: &Face) -> Option<Area> {
        let [a, b, c] = face.corners.map(Vec3::as_dvec3);
        let rise = (b - a).cross(c - a).normalize_or_zero().y as f32;
        let rise = if face.is_two_sided { rise.abs() } else { rise };
        let surface =
            face.surface.and_then(|id| self.surfaces.get(id)).copied().unwrap_or_default();
        let cost = surface.cost.unwrap_or(1.0 / math::between(surface.speed, 0.001, 10.0));

        let speed = math::at_least(self.agent.def.walk_speed * surface.speed, 0.01);

        (rise >= self.agent.def.walkable() && surface.speed > 0.0).then_some(Area {
            cost,
            speed,
            travel: Travel::Walk,
        })
    }

    /// The height and the area of the tile, if it is nothing but one level floor. Most tiles of a large level are.
    pub(super) fn plain_floor(&self) -> Option<(f32, Area)> {
        let faces = &self.contents.faces;
        let top = bounds_of(faces.iter().flat_map(|face| face.corners))[1].y;
        let is_on_top = |face: &&Face| face.corners.iter().all(|corner| corner.y == top);

        let mut on_top = faces.iter().filter(is_on_top);
        let halves = [on_top.next()?, on_top.next()?];
        let area = self.area_of(halves[0]).filter(|area| Some(*area) == self.area_of(halves[1]))?;

        let has_more = on_top.next().is_some()
            || faces.len() > BoxDef::TRIANGLES
            || !self.contents.volumes.is_empty();
        (!has_more && self.is_covered_by(halves)).then_some((top, area))
    }

    /// Whether two triangles make a parallelogram that holds the tile and its border.
    fn is_covered_by(&self, [first, second]: [&Face; 2]) -> bool {
        let [a, b, c] = first.corners;
        let [same_a, same_c, d] = second.corners;
        let [least, most] = self.grid.padded_bounds(self.index);
        let holds = |point: Vec3| {
            [(a, b), (b, c), (c, d), (d, a)].iter().all(|&(from, to)| side(from, to, point) < 0.0)
        };

        same_a == a
            && same_c == c
            && [least, least.with_x(most.x), least.with_z(most.z), most].into_iter().all(holds)
    }

    /// Every triangle with its area, in the order to draw them. A swimmer has a floor where its feet float.
    fn triangles(&self) -> Vec<([Vec3; 3], Option<Area>)> {
        let faces = self.contents.faces.iter();
        let mut triangles: Vec<_> = faces.map(|face| (face.corners, self.area_of(face))).collect();

        for (water, floats_at) in self.waters() {
            let corners = BoxDef::new(water.at, water.size).turned(water.yaw, 0.0).corners();
            let speed = math::at_least(self.agent.def.walk_speed / SWIM_COST, 0.01);
            let area = Area { cost: SWIM_COST, speed, travel: Travel::Swim };
            let halves = [[0, 1, 5], [0, 5, 4]]
                .map(|half| half.map(|index| corners[index].with_y(floats_at)));
            triangles.extend(halves.map(|half| (half, Some(area))));
        }

        // A cell takes the area of its last triangle, if that is the highest. So the steep ones come last.
        let top = |corners: &[Vec3; 3]| bounds_of(*corners)[1].y;
        triangles.sort_by(|a, b| {
            a.1.is_none().cmp(&b.1.is_none()).then(top(&a.0).total_cmp(&top(&b.0)))
        });
        triangles
    }

    /// Each volume of water with the height that the agent's feet float at, if it can swim.
    fn waters(&self) -> impl Iterator<Item = (&Volume, f32)> {
        let waters = self.contents.volumes.iter().filter(|volume| volume.is == VolumeKind::Water);
        waters.filter_map(|water| Some((water, water.top() - self.agent.floating_depth()?)))
    }

    /// Draws the tile into cells, and keeps those that the agent fits on.
    pub(super) fn voxels(&self) -> Option<Voxels> {
        let triangles = self.triangles();
        if triangles.iter().all(|(_, area)| area.is_none()) {
            return None;
        }

        let def = &self.agent.def;
        let [lowest, highest] =
            bounds_of(triangles.iter().flat_map(|(corners, _)| *corners)).map(|corner| corner.y);
        let for_agent = math::at_least(def.height / MAX_AGENT_CELLS, MIN_CELL_HEIGHT);
        let cell_height = math::at_least(for_agent, (highest - lowest) / MAX_TILE_CELLS);

        // The floor of the grid is a little off a whole cell, so that round heights do not fall on a boundary.
        let floor = ((lowest / cell_height).floor() - 1.99) * cell_height;
        let origin = self.grid.padded_bounds(self.index)[0].with_y(floor);
        let side =
            f32::from(super::grid::TILE_CELLS + 2 * self.grid.border()) * self.grid.cell_size;
        let aabb = Aabb3d { min: Vec3::ZERO, max: Vec3::new(side, highest - floor + 1.0, side) };
        let mut field = HeightfieldBuilder { aabb, cell_size: self.grid.cell_size, cell_height }
            .build()
            .ok()?;

        // Rounding may hide a cell of a step's height. A step that is missed for that becomes a link.
        let climb = ((def.step_height / cell_height) as u16).saturating_sub(1);
        let slope = self.grid.cell_size * 2.0 * (1.0 - def.walkable() * def.walkable()).sqrt()
            / def.walkable();
        let climb = climb.max((slope / cell_height).ceil() as u16);
        let headroom = (self.agent.least_height() / cell_height).ceil() as u16;

        let mut area_table = AreaTable::default();
        for (corners, area) in triangles {
            let id = area.map_or(AreaType::NOT_WALKABLE, |area| area_table.id_of(area));
            let merges_within = if area.is_some() { 0 } else { climb };
            field
                .rasterize_triangle(
                    corners.map(|corner| (corner - origin).into()),
                    id,
                    merges_within,
                )
                .ok()?;
        }

        field.filter_low_hanging_walkable_obstacles(climb);
        field.filter_ledge_spans(headroom, climb);
        field.filter_walkable_low_height_spans(headroom);

        let mut voxels =
            Voxels { field: field.into_compact(headroom, climb).ok()?, origin, area_table };
        self.mark_volumes(&mut voxels);
        self.mark_low_ceilings(&mut voxels);
        voxels.field.erode_walkable_area(self.grid.erosion);
        Some(voxels)
    }

    /// Gives cells the costs of the volumes that they are in, and takes out those that the agent cannot walk in.
    fn mark_volumes(&self, voxels: &mut Voxels) {
        if self.contents.volumes.is_empty() {
            return;
        }

        let spans: Vec<_> =
            voxels.spans().map(|(column, span)| (voxels.point(column, span), span)).collect();
        for (feet, span) in spans {
            let middle = feet + Vec3::Y * (self.agent.def.height / 2.0);
            let inside = self
                .contents
                .volumes
                .iter()
                .filter(|volume| volume.contains(middle) || volume.contains(feet));

            let is_bed = self.waters().any(|(water, floats_at)| {
                feet.y < floats_at - BED_CLEARANCE && water.contains(middle)
            });
            if is_bed || inside.clone().any(changes_gravity) {
                voxels.field.areas[span] = AreaType::NOT_WALKABLE;
            } else if let Some(cost) =
                inside.filter_map(|volume| volume.cost).max_by(f32::total_cmp)
            {
                voxels.change_area(span, |area| Area { cost: area.cost * cost, ..area });
            }
        }
    }

    /// Makes the agent crouch under a low ceiling, and within its radius of one.
    fn mark_low_ceilings(&self, voxels: &mut Voxels) {
        let def = &self.agent.def;
        let standing = (def.height / voxels.field.cell_height).ceil() as u8;
        let mut is_low: Vec<_> =
            voxels.field.spans.iter().map(|span| span.height() < standing).collect();
        let mut frontier: Vec<_> = voxels.spans().filter(|&(_, span)| is_low[span]).collect();

        for _ in 0..=self.grid.erosion {
            let next = frontier.iter().flat_map(|&(column, span)| voxels.neighbours(column, span));
            frontier =
                next.filter(|&(_, span)| !std::mem::replace(&mut is_low[span], true)).collect();
        }

        let slowdown =
            math::between(def.walk_speed / math::at_least(def.crouch_speed, 0.01), 1.0, 100.0);
        for span in (0..is_low.len()).filter(|&span| is_low[span]) {
            voxels.change_area(span, |area| match area.travel {
                Travel::Walk => Area {
                    cost: area.cost * slowdown,
                    speed: area.speed / slowdown,
                    travel: Travel::Crouch,
                },
                _ => area,
            });
        }
    }
}

/// Whether a pawn in a volume falls any way but down.
fn changes_gravity(volume: &Volume) -> bool {
    match volume.is {
        VolumeKind::Gravity(down) => down.normalize_or_zero().y > -0.99,
        VolumeKind::Planet | VolumeKind::ZeroG => true,
        _ => false,
    }
}
