//! Shots through walls.

use sinew_core::collision::{Collision, RayHit};
use sinew_core::{Vec3, math};

use crate::CombatRules;

/// The thickest layer that is measured, in metres. Anything thicker stops a shot.
const THICKEST: f32 = 1.0;
const MAX_LAYERS: usize = 4;
/// How far past a face a ray starts again, in metres.
const PAST: f32 = 0.002;

/// One layer of material that a shot meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// The resistance of 10 cm of the material.
    pub resistance: f32,
    /// The layer's thickness along the shot, in centimetres.
    pub thickness_cm: f32,
    /// Whether the material is hard cover.
    pub hard: bool,
}

impl Layer {
    /// Makes a layer.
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

/// The metres that a ray travels inside what it has just entered, or `None` if that is too thick to measure.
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

/// The path of one shot through a level: how far it gets, and the layers that it penetrates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PenetrationTrace {
    /// How far the shot gets, in metres.
    pub length: f32,
    /// For each layer, its distance and the share of the damage that is left after it.
    layers: arrayvec::ArrayVec<(f32, f32), MAX_LAYERS>,
}

impl PenetrationTrace {
    /// Traces a ray through up to four layers. A surface with no `resistance` stops it.
    pub fn of(
        level: &dyn Collision,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        armor_penetration: f32,
        rules: &CombatRules,
    ) -> Self {
        let mut passage = Self { length: range, layers: Default::default() };
        let mut gone = 0.0;
        while let Some(RayHit { distance, surface, .. }) =
            level.cast_ray(origin + direction * gone, direction, math::at_least(range - gone, 0.0))
        {
            let entry = gone + distance;
            let through = || {
                let surface = level.surface(surface.filter(|_| !passage.layers.is_full())?);
                let resistance = surface.resistance?;
                let depth = thickness(level, origin + direction * entry, direction)?;
                let layer = Layer::new(resistance, depth * 100.0, surface.hard);
                Some((depth, penetrate(layer, armor_penetration, rules)?))
            };
            let Some((depth, left)) = through() else { return Self { length: entry, ..passage } };

            passage.layers.push((entry, passage.share_at(entry) * left));
            gone = entry + depth + PAST;
        }

        passage
    }

    /// The share of the shot's damage that is left at a distance, from 0 to 1.
    pub fn share_at(&self, distance: f32) -> f32 {
        self.layers.iter().rfind(|layer| layer.0 < distance).map_or(1.0, |layer| layer.1)
    }
}
