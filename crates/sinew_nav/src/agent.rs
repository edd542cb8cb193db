//! The kind of pawn that a mesh is baked for.

use sinew_core::{StateHash, TagCounts, Time, math};
use sinew_movement::{Features, MoverDef, Stance};

/// A pawn's radius is this many cells of the baker's grid.
const CELLS_IN_RADIUS: f32 = 3.5;
/// The least width of a cell, in metres.
const MIN_CELL_SIZE: f32 = 0.08;
/// The depth of a floating swimmer's feet, as a fraction of its height.
const FLOATING_DEPTH: f32 = 0.8;
/// The highest obstacle that a movement feature is tried on, in metres.
const FEATURE_RISE: f32 = 4.5;

/// A kind of pawn, with all that decides where it can go. Its gravity must point along −Y.
#[derive(Clone)]
#[non_exhaustive]
pub struct Agent {
    /// The pawn's size and speeds.
    pub def: MoverDef,
    /// The pawn's movement features; none by default.
    pub features: Features,
    /// The tags that the pawn's features see.
    pub tags: TagCounts,
    /// Whether the pawn has a way to press jump; true by default.
    pub can_jump: bool,
    /// Whether the pawn has a way to hold crouch; true by default.
    pub can_crouch: bool,
    /// The deepest drop that the pawn takes, in metres; 6 by default.
    pub max_drop: f32,
    /// The length of one tick; 1/60 s by default.
    pub tick: Time,
    /// A hash of the settings of `features`. Tiles that were baked ahead are used only if it is the same.
    pub settings: StateHash,
}

impl Agent {
    /// A pawn that walks, crouches and jumps.
    pub fn new(def: MoverDef) -> Self {
        Self {
            def,
            features: Features::default(),
            tags: TagCounts::default(),
            can_jump: true,
            can_crouch: true,
            max_drop: 6.0,
            tick: Time::from_frames(1),
            settings: StateHash::default(),
        }
    }

    /// A hash that differs between any two agents whose meshes may differ.
    pub fn hash(&self) -> StateHash {
        let features: Vec<_> = self.features.names().collect();
        // Only a feature reads tags.
        let tags: Vec<_> = self.tags.iter().filter(|_| !features.is_empty()).collect();
        let abilities = (self.can_jump, self.can_crouch, self.max_drop);

        StateHash::of(&(&self.def, features, tags, abilities, self.tick, self.settings))
    }

    /// The width of a cell of the baker's grid, in metres.
    pub(crate) fn cell_size(&self) -> f32 {
        math::at_least(self.def.radius / CELLS_IN_RADIUS, MIN_CELL_SIZE)
    }

    /// The least height that the pawn can pass under, in metres.
    pub(crate) fn least_height(&self) -> f32 {
        self.def.height_in(if self.can_crouch { Stance::Crouching } else { Stance::Standing })
    }

    /// How far below the surface of water the pawn's feet float, in metres, if it can swim.
    pub(crate) fn floating_depth(&self) -> Option<f32> {
        self.features
            .names()
            .any(|name| name == "swimming")
            .then_some(self.def.height * FLOATING_DEPTH)
    }

    /// The greatest rise that is worth trying, in metres.
    pub(crate) fn highest_rise(&self) -> f32 {
        let def = &self.def;
        let apex =
            def.takeoff_speed() * def.takeoff_speed() / (2.0 * math::at_least(def.pull(), 0.1));
        let by_jumps = if self.can_jump { apex * f32::from(def.jumps) } else { 0.0 };
        let by_features = if self.features.names().next().is_some() { FEATURE_RISE } else { 0.0 };

        math::at_least(by_jumps + def.step_height + 0.1, by_features)
    }

    /// The longest way from one edge of the mesh to another that is worth trying, in metres.
    pub(crate) fn longest_leap(&self) -> f32 {
        let def = &self.def;
        let flight =
            2.0 * def.takeoff_speed() / math::at_least(def.pull(), 0.1) * f32::from(def.jumps);
        let jump = if self.can_jump { def.walk_speed * flight } else { 0.0 };

        // Each edge of the mesh is a little more than a radius from the real one.
        math::at_least(jump, 1.0) + 2.5 * def.radius
    }
}
