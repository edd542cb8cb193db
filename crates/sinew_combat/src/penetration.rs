//! Shots through walls.

use sinew_core::collision::Collision;
use sinew_core::{Vec3, math};

use crate::CombatRules;
use crate::layers::{Layers, Stretch, TOUCHING};

/// The thickest layer that a shot can pass, in metres, with room for rounding.
const THICKEST: f32 = 1.001;

/// How far past its range a shot looks for the far sides of a wall that it has entered, in metres.
const LOOK_AHEAD: f32 = (PenetrationTrace::MAX_LAYERS + 1) as f32 * THICKEST;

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

/// The share of a shot's damage left after a stretch of one material, or `None` if that stops it.
fn pass(stretch: &Stretch, armor_penetration: f32, rules: &CombatRules) -> Option<f32> {
    let thickness = stretch.exit - stretch.enter;
    if thickness > THICKEST || stretch.resistance.is_infinite() {
        return None;
    }

    let layer = Layer::new(stretch.resistance, thickness * 100.0, stretch.hard);
    penetrate(layer, armor_penetration, rules)
}

/// The path of one shot through a level: how far it gets, and the layers that it penetrates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PenetrationTrace {
    /// How far the shot gets, in metres.
    pub length: f32,
    /// If a wall stops the shot, the metres to its near side. That is less than `length` if the shot gets through some
    /// of the wall's layers.
    pub stopped_at: Option<f32>,
    /// For each layer, its distance and the share of the damage that is left after it.
    layers: arrayvec::ArrayVec<(f32, f32), { PenetrationTrace::MAX_LAYERS }>,
}

impl PenetrationTrace {
    /// The most layers that one shot passes.
    pub const MAX_LAYERS: usize = 4;

    /// Traces a ray through up to four layers. A surface with no `resistance` stops it.
    pub fn of(
        level: &dyn Collision,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        armor_penetration: f32,
        rules: &CombatRules,
    ) -> Self {
        let mut trace = Self::onward(level, origin, direction, range, armor_penetration, rules, 0);
        trace.length = math::at_most(trace.length, range);
        trace
    }

    /// Traces the next `range` metres of a projectile that has passed `layers_before` layers. A wall that it enters is
    /// traced to its far side, so `length` may be more than `range`.
    pub fn onward(
        level: &dyn Collision,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        armor_penetration: f32,
        rules: &CombatRules,
        layers_before: usize,
    ) -> Self {
        let mut trace = Self { length: range, stopped_at: None, layers: Default::default() };

        // Most shots meet nothing, or something that stops every shot, and need no measuring.
        let Some(first) = level.cast_ray(origin, direction, range) else { return trace };
        if first.surface.and_then(|surface| level.surface(surface).resistance).is_none() {
            return Self { length: first.distance, stopped_at: Some(first.distance), ..trace };
        }

        let mut wall_start = first.distance;
        let mut wall_end = first.distance;
        for layer in Layers::along(level, origin, direction, range + LOOK_AHEAD) {
            let is_new_wall = layer.enter - wall_end > TOUCHING;
            if is_new_wall && layer.enter > range {
                break;
            } else if is_new_wall {
                wall_start = layer.enter;
            }

            let has_room = layers_before + trace.layers.len() < Self::MAX_LAYERS;
            let Some(left) = pass(&layer, armor_penetration, rules).filter(|_| has_room) else {
                return Self { length: layer.enter, stopped_at: Some(wall_start), ..trace };
            };
            trace.layers.push((layer.enter, trace.share_at(f32::INFINITY) * left));
            wall_end = layer.exit;
        }

        Self { length: math::at_least(range, wall_end), ..trace }
    }

    /// How many layers the shot passes.
    pub fn layer_count(&self) -> usize {
        self.layers.len()
    }

    /// The share of the shot's damage that is left at a distance, from 0 to 1.
    pub fn share_at(&self, distance: f32) -> f32 {
        self.layers.iter().rfind(|layer| layer.0 < distance).map_or(1.0, |layer| layer.1)
    }
}
