//! Levels and their props, and the collision that they make together.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_collision::{BoxDef, Geometry, Solid};
use sinew_core::collision::{Capsule, Collision, Contact, RayHit};
use sinew_core::cover::CoverGraphId;
use sinew_core::{Table, Vec3};

sinew_core::define_id!(
    /// Names a [`LevelDef`].
    LevelId, "$id:level", "levels"
);
sinew_core::define_id!(
    /// Names a [`PropDef`].
    PropId, "$id:prop", "props"
);

/// A level, as `[levels.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LevelDef {
    /// Its fixed geometry, floor included.
    pub boxes: Vec<BoxDef>,
    /// Its cover.
    pub cover: Option<CoverGraphId>,
}

/// A part of a level that is on or off, such as a door, as `[props.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PropDef {
    /// The level that it is in.
    pub level: Option<LevelId>,
    /// A box that blocks pawns and rays while it is on.
    pub solid: Option<BoxDef>,
    /// Whether it starts off.
    pub off: bool,
}

/// A level with its props as they are on one tick. With no level, the ground is a plane at height 0.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub fixed: Option<&'a Geometry>,
    pub solids: &'a Table<PropId, Option<Solid>>,
    pub props: &'a [(PropId, bool)],
}

impl Scene<'_> {
    fn parts(&self) -> impl Iterator<Item = &dyn Collision> {
        let props = self
            .props
            .iter()
            .filter(|prop| prop.1)
            .filter_map(|prop| self.solids.get(prop.0)?.as_ref());
        [self.fixed.map_or(&Ground as &dyn Collision, |fixed| fixed)]
            .into_iter()
            .chain(props.map(|solid| solid as _))
    }
}

impl Collision for Scene<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.parts()
            .filter_map(|part| part.cast_ray(origin, direction, range))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        self.parts().for_each(|part| part.contacts(capsule, reach, found));
    }
}

struct Ground;

impl Collision for Ground {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let distance = -origin.y / direction.y;
        (direction.y < 0.0 && (0.0..=range).contains(&distance))
            .then_some(RayHit::new(distance, Vec3::Y))
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        if capsule.feet.y <= reach {
            found(Contact::new(capsule.feet.y, Vec3::Y));
        }
    }
}
