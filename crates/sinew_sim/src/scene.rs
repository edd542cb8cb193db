//! A level, its props and its pawns on one tick, as one collision.

use serde::{Deserialize, Serialize};
use sinew_collision::Placed;
use sinew_core::collision::{Body, BodyMotion, Capsule, Collision, Contact, Flat, RayHit};
use sinew_core::cover::CoverGraph;
use sinew_core::level::{Surface, SurfaceId, Volume};
use sinew_core::{Id, Time, Vec3, math};
use sinew_movement::{Crowd, Member};

use crate::scenery::Scenery;
use crate::{LevelId, PropId, PropPose};

/// A prop that is on, at the start and at the end of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placement {
    prop: PropId,
    from: PropPose,
    to: PropPose,
    /// Around it at the end, however it is turned.
    bounds: [Vec3; 2],
}

impl Placement {
    /// `None` for a prop with no shapes.
    pub(crate) fn new(scenery: &Scenery, prop: PropId, clocks: [Time; 2]) -> Option<Self> {
        let [from, to] = clocks.map(|clock| scenery.pose(prop, clock));
        let [least, most] = scenery.prop_geometry.get(prop)?.bounds()?;
        let arm = (least - to.pivot).abs().max((most - to.pivot).abs()).with_y(0.0).length();
        let bounds = if to.yaw == 0.0 {
            [least, most]
        } else {
            [(to.pivot - arm).with_y(least.y), (to.pivot + arm).with_y(most.y)]
        };

        Some(Self { prop, from, to, bounds: bounds.map(|corner| corner + to.shift) })
    }

    fn number(&self) -> u32 {
        self.prop.index() as u32
    }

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

/// Rays pass through pawns.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub scenery: &'a Scenery,
    pub level: Option<LevelId>,
    pub added: Option<&'a (dyn Collision + Send + Sync)>,
    pub props: &'a [Placement],
    /// The length of the tick.
    pub seconds: f32,
    /// The pawns that block the one that moves, and that one.
    pub crowd: Option<(&'a Crowd, Member)>,
}

impl<'a> Scene<'a> {
    /// The level and what the game has added, or else the plane.
    fn fixed(&self) -> impl Iterator<Item = &'a dyn Collision> {
        let level = self.level.and_then(|level| self.scenery.level_geometry.get(level));
        let plane = (level.is_none() && self.added.is_none()).then_some(&Flat as &dyn Collision);
        [level.map(|level| level as _).or(plane), self.added.map(|added| added as _)]
            .into_iter()
            .flatten()
    }

    fn props_within(&self, [least, most]: [Vec3; 2]) -> impl Iterator<Item = Placed<'a>> {
        let near = self.props.iter().filter(move |prop| {
            prop.bounds[0].cmple(most).all() && least.cmple(prop.bounds[1]).all()
        });

        near.filter_map(|placement| {
            let geometry = self.scenery.prop_geometry.get(placement.prop)?;
            let PropPose { pivot, yaw, shift } = placement.to;
            Some(
                Placed::new(geometry, Body::Moving(placement.number()), pivot, yaw, shift)
                    .moving(placement.motion(self.seconds)),
            )
        })
    }
}

impl Collision for Scene<'_> {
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
        for (crowd, own) in self.crowd.iter() {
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
        self.scenery.surfaces.get(surface).copied().unwrap_or_default()
    }

    fn motion(&self, body: u32) -> Option<BodyMotion> {
        self.props[self.props.binary_search_by_key(&body, Placement::number).ok()?]
            .motion(self.seconds)
    }

    fn cover(&self) -> Option<&CoverGraph> {
        self.scenery.cover_graphs.get(self.scenery.levels.get(self.level?)?.cover?)
    }
}
