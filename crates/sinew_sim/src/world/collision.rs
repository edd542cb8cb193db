//! A level, its props and its pawns on one tick, as one collision.

use serde::{Deserialize, Serialize};
use sinew_collision::Placed;
use sinew_core::collision::{Body, BodyMotion, Capsule, Collision, Contact, Flat, RayHit};
use sinew_core::cover::CoverGraph;
use sinew_core::level::{Surface, SurfaceId, Volume};
use sinew_core::{Id, Time, Vec3, math};
use sinew_movement::{Crowd, CrowdMember};

use crate::content::level::{LevelId, PropId};
use crate::content::level_table::LevelTable;
use crate::content::route::PropPose;

/// A prop that is on, at the start and at the end of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placement {
    prop: PropId,
    from: PropPose,
    to: PropPose,
    /// The lowest and highest corners of a box around the prop at the end of the tick.
    bounds: [Vec3; 2],
}

impl Placement {
    /// A prop's placement between two readings of its clock. Returns `None` for a prop with no shapes.
    pub(crate) fn new(level_table: &LevelTable, prop: PropId, clocks: [Time; 2]) -> Option<Self> {
        let [from, to] = clocks.map(|clock| level_table.pose(prop, clock));
        let [least, most] = level_table.prop_geometry.get(prop)?.bounds()?;
        let radius = (least - to.pivot).abs().max((most - to.pivot).abs()).with_y(0.0).length();
        let bounds = if to.yaw == 0.0 {
            [least, most]
        } else {
            [(to.pivot - radius).with_y(least.y), (to.pivot + radius).with_y(most.y)]
        };

        Some(Self { prop, from, to, bounds: bounds.map(|corner| corner + to.shift) })
    }

    /// The number that a [`Body::Moving`] knows the prop by.
    fn number(&self) -> u32 {
        self.prop.index() as u32
    }

    /// How the prop moves in a tick of this length. Returns `None` if it stays still.
    fn motion(&self, seconds: f32) -> Option<BodyMotion> {
        let from = self.from;
        let to = self.to;
        (from != to).then(|| {
            BodyMotion::new(
                from.pivot + from.shift,
                to.shift - from.shift,
                math::rotation(to.yaw - from.yaw, 0.0),
                seconds,
            )
        })
    }
}

/// All that a capsule or a ray can meet on one tick. Rays pass through pawns.
#[derive(Clone, Copy)]
pub(crate) struct WorldCollision<'a> {
    pub level_table: &'a LevelTable,
    pub level: Option<LevelId>,
    /// Fixed geometry that the game has added.
    pub added: Option<&'a (dyn Collision + Send + Sync)>,
    pub props: &'a [Placement],
    /// The length of the tick, in seconds.
    pub seconds: f32,
    /// The pawns that block the one that moves, and that one.
    pub crowd: Option<(&'a Crowd, CrowdMember)>,
}

impl<'a> WorldCollision<'a> {
    /// The level and what the game has added, or else the plane.
    fn fixed(&self) -> impl Iterator<Item = &'a dyn Collision> {
        let level = self.level.and_then(|level| self.level_table.level_geometry.get(level));
        let plane = (level.is_none() && self.added.is_none()).then_some(&Flat as &dyn Collision);
        let level_or_plane = level.map(|level| level as &dyn Collision).or(plane);
        let added = self.added.map(|added| added as &dyn Collision);
        [level_or_plane, added].into_iter().flatten()
    }

    /// The props whose bounds touch a box.
    fn props_within(&self, [least, most]: [Vec3; 2]) -> impl Iterator<Item = Placed<'a>> {
        let near = self.props.iter().filter(move |prop| {
            prop.bounds[0].cmple(most).all() && least.cmple(prop.bounds[1]).all()
        });

        near.filter_map(|placement| {
            let geometry = self.level_table.prop_geometry.get(placement.prop)?;
            let PropPose { pivot, yaw, shift } = placement.to;
            let placed = Placed::new(geometry, Body::Moving(placement.number()), pivot, yaw, shift);
            Some(placed.moving(placement.motion(self.seconds)))
        })
    }
}

impl Collision for WorldCollision<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let end = origin + direction * range;
        let props = self
            .props_within([origin.min(end), origin.max(end)])
            .filter_map(|prop| prop.cast_ray(origin, direction, range));

        self.fixed()
            .filter_map(|fixed| fixed.cast_ray(origin, direction, range))
            .chain(props)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        for fixed in self.fixed() {
            fixed.contacts(capsule, reach, found);
        }
        for prop in self.props_within(capsule.bounds(reach)) {
            prop.contacts(capsule, reach, found);
        }
        if let Some((crowd, own)) = &self.crowd {
            crowd.contacts(own, capsule, reach, found);
        }
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        for fixed in self.fixed() {
            fixed.volumes(capsule, found);
        }
        for prop in self.props_within(capsule.bounds(0.0)) {
            prop.volumes(capsule, found);
        }
    }

    fn surface(&self, surface: SurfaceId) -> Surface {
        self.level_table.surfaces.get(surface).copied().unwrap_or_default()
    }

    fn motion(&self, body: u32) -> Option<BodyMotion> {
        let index = self.props.binary_search_by_key(&body, Placement::number).ok()?;
        self.props[index].motion(self.seconds)
    }

    fn cover(&self) -> Option<&CoverGraph> {
        let level = self.level_table.levels.get(self.level?)?;
        self.level_table.cover_graphs.get(level.cover?)
    }
}
