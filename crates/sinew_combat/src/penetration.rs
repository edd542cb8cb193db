//! Shots through walls.

use sinew_core::collision::{Collision, RayHit};
use sinew_core::{Vec3, math};

use crate::CombatRules;

/// The thickest layer that is measured, in metres. Anything thicker stops a shot.
const THICKEST: f32 = 1.0;
const MAX_LAYERS: usize = 4;
/// How far past a face a ray starts again, in metres.
const PAST: f32 = 0.002;

/// One thickness of one material.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Of 10 cm of it.
    pub resistance: f32,
    /// Along the shot.
    pub thickness_cm: f32,
    /// Whether it is hard cover.
    pub hard: bool,
}

impl Layer {
    /// A layer so many centimetres thick.
    pub fn new(resistance: f32, thickness_cm: f32, hard: bool) -> Self {
        Self { resistance, thickness_cm, hard }
    }
}

/// The share of a shot's damage left after one layer, or `None` if the layer stops it.
pub fn penetrate(layer: Layer, armor_penetration: f32, rules: &CombatRules) -> Option<f32> {
    let resistance =
        math::at_least(layer.resistance * layer.thickness_cm / 10.0 - armor_penetration, 0.0);
    let left = math::between(1.0 - resistance, 0.0, 1.0);
    (left > rules.through && !(layer.hard && resistance > rules.hard_limit)).then_some(left)
}

/// How far a ray goes inside what it has just entered.
fn thickness(level: &dyn Collision, entry: Vec3, direction: Vec3) -> Option<f32> {
    let from = |depth: f32, way: Vec3, range| {
        level.cast_ray(entry + direction * depth, way, range).map(|hit| hit.distance)
    };
    match from(PAST, direction, THICKEST) {
        // A mesh is hollow, so its far side is the next hit.
        Some(distance) if distance > 0.0 => Some(PAST + distance),
        None if from(PAST, -direction, PAST / 2.0).is_none() => None,
        // In a solid every ray hits at once. The first that does not is beyond it, and looks back.
        _ => (1..=50).map(|step| THICKEST * step as f32 / 50.0).find_map(|depth| {
            Some(depth - from(depth, -direction, depth).filter(|back| *back > 0.0)?)
        }),
    }
}

/// The way of one ray through a level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Passage {
    /// How far it gets.
    pub length: f32,
    /// The distance of each layer that it goes through, and the share of its damage after that one.
    layers: arrayvec::ArrayVec<(f32, f32), MAX_LAYERS>,
}

impl Passage {
    /// Follows a ray through up to four layers. A surface with no `resistance` stops it.
    pub fn of(
        level: &dyn Collision,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        armor_penetration: f32,
        rules: &CombatRules,
    ) -> Self {
        let (mut passage, mut gone) = (Self { length: range, layers: Default::default() }, 0.0);
        while let Some(RayHit { distance, surface, .. }) =
            level.cast_ray(origin + direction * gone, direction, math::at_least(range - gone, 0.0))
        {
            let entry = gone + distance;
            let through = surface
                .map(|surface| level.surface(surface))
                .filter(|_| !passage.layers.is_full())
                .and_then(|surface| {
                    let (resistance, depth) = (
                        surface.resistance?,
                        thickness(level, origin + direction * entry, direction)?,
                    );
                    Some((
                        depth,
                        penetrate(
                            Layer::new(resistance, depth * 100.0, surface.hard),
                            armor_penetration,
                            rules,
                        )?,
                    ))
                });
            let Some((depth, left)) = through else { return Self { length: entry, ..passage } };
            passage.layers.push((entry, passage.share_at(entry) * left));
            gone = entry + depth + PAST;
        }
        passage
    }

    /// The share of its damage that is left at a distance.
    pub fn share_at(&self, distance: f32) -> f32 {
        self.layers.iter().rfind(|layer| layer.0 < distance).map_or(1.0, |layer| layer.1)
    }
}
