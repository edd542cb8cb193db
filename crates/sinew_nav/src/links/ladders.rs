//! The links up and down ladders.

use sinew_core::level::{Volume, VolumeKind};
use sinew_core::{Vec3, math};

use super::find::LinkFinder;
use crate::Link;
use crate::bake::grid::TileIndex;
use crate::path::Technique;
use crate::plane::flat;

/// Volumes whose centres are within this many metres of each other, seen from above, are pieces of one ladder.
const SAME_LADDER: f32 = 0.3;
/// The distances from a ladder at which a floor is looked for, in the agent's radii.
const FLOOR_DISTANCES: [f32; 5] = [2.0, 2.5, 3.0, 4.0, 5.0];
/// A ladder serves the floors within this many metres of its ends, and those between.
const END_REACH: f32 = 1.3;

impl LinkFinder<'_> {
    /// The links of each ladder whose centre is in a tile.
    pub(super) fn ladders_in(&mut self, tile: TileIndex) -> Vec<Link> {
        let mut pieces = self.layout.contents(tile).volumes;
        pieces.retain(|volume| {
            volume.is == VolumeKind::Ladder && self.layout.grid.tile_at(volume.at) == tile
        });
        pieces.sort_by(|a, b| {
            a.at.to_array().partial_cmp(&b.at.to_array()).unwrap_or(std::cmp::Ordering::Equal)
        });
        let mut links = Vec::new();

        while let Some(&ladder) = pieces.first() {
            let mut bottom = f32::MAX;
            let mut top = f32::MIN;
            for piece in
                pieces.extract_if(.., |piece| flat(piece.at - ladder.at).length() <= SAME_LADDER)
            {
                bottom = math::at_most(bottom, piece.top() - piece.size.y);
                top = math::at_least(top, piece.top());
            }

            links.extend(self.links_of_ladder(&ladder, [bottom, top]));
        }

        links
    }

    /// The links between each floor in front of a ladder and each higher floor behind it.
    fn links_of_ladder(&mut self, ladder: &Volume, heights: [f32; 2]) -> Vec<Link> {
        let inward = ladder.rotation() * Vec3::NEG_Z;
        let wall = ladder.at + inward * (ladder.size.z / 2.0);
        let feet = self.floors_beside(wall, -inward, heights);
        let heads = self.floors_beside(wall, inward, heights);
        let mut links = Vec::new();

        for &foot in &feet {
            for &head in heads.iter().filter(|head| head.y > foot.y + 1.0) {
                let level = self.level_around([foot, head]);
                links.extend(self.try_link(&level, [foot, head], Technique::Push));
                links.extend(self.try_link(&level, [head, foot], Technique::BackOff));
            }
        }

        links
    }

    /// The nearest point of each floor to one side of a ladder.
    fn floors_beside(&self, wall: Vec3, direction: Vec3, [bottom, top]: [f32; 2]) -> Vec<Vec3> {
        let lowest = bottom - END_REACH - self.agent.floating_depth().unwrap_or(0.0);
        let mut floors: Vec<Vec3> = Vec::new();

        for distance in FLOOR_DISTANCES {
            for floor in self.mesh.floors(wall + direction * (distance * self.agent.def.radius)) {
                let is_new = floors
                    .iter()
                    .all(|known| (known.y - floor.point.y).abs() > self.mesh.floor_gap);
                if is_new && (lowest..=top + END_REACH).contains(&floor.point.y) {
                    floors.push(floor.point);
                }
            }
        }

        floors
    }
}
