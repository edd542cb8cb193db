//! The plan cursor and the dialogue wheel.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_core::{Time, Vec2, math};

/// The plan cursor's settings.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CursorDef {
    /// The cursor's speed at full stick, in metres a second.
    pub speed: f32,
    /// The lower left of the cursor's bounds. The plan's x is the world's, and its y is the world's −z.
    #[schemars(with = "[f32; 2]")]
    pub min: Vec2,
    /// The upper right of the cursor's bounds.
    #[schemars(with = "[f32; 2]")]
    pub max: Vec2,
    /// The half-angle that a new cone starts with, in degrees.
    pub cone_half_angle: f32,
}

impl Default for CursorDef {
    fn default() -> Self {
        Self { speed: 12.0, min: Vec2::splat(-50.0), max: Vec2::splat(50.0), cone_half_angle: 30.0 }
    }
}

/// What a unit is told to watch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VisionCone {
    /// The cone's tip.
    pub origin: Vec2,
    /// A unit vector along the cone's middle.
    pub direction: Vec2,
    /// The cone's length, in metres.
    pub range: f32,
    /// The angle from the cone's middle to its side, in degrees from 1 to 179.
    pub half_angle: f32,
}

/// A box on the plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selection {
    /// The lower left.
    pub min: Vec2,
    /// The upper right.
    pub max: Vec2,
}

impl Selection {
    /// The box with these opposite corners.
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// Whether the selection touches a disc. A click is a box with no size, and selects the disc under it.
    pub fn touches(&self, centre: Vec2, radius: f32) -> bool {
        centre.clamp(self.min, self.max).distance(centre) <= radius
    }
}

/// A cursor on a map that drops waypoints, draws vision cones and selects boxes.
#[derive(Clone, Debug)]
pub struct PlanCursor {
    def: CursorDef,
    position: Vec2,
    /// The origin and half-angle of the cone being drawn.
    cone: Option<(Vec2, f32)>,
    /// The fixed corner of the selection being drawn.
    corner: Option<Vec2>,
    waypoints: Vec<Vec2>,
    cones: Vec<VisionCone>,
}

impl PlanCursor {
    /// How many waypoints, and how many cones, are kept. The oldest make way.
    pub const KEPT: usize = 256;

    /// A cursor in the middle of its bounds.
    pub fn new(def: CursorDef) -> Self {
        Self {
            def,
            position: def.min.midpoint(def.max),
            cone: None,
            corner: None,
            waypoints: Vec::new(),
            cones: Vec::new(),
        }
    }

    /// Where the cursor is on the plan.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Moves the cursor at its speed, with the stick limited to length 1.
    pub fn steer(&mut self, stick: Vec2, dt: Time) {
        self.move_to(self.position + stick.clamp_length_max(1.0) * self.def.speed * dt.seconds());
    }

    /// Moves to `position`, or as near as its bounds allow.
    pub fn move_to(&mut self, position: Vec2) {
        if position.is_finite() {
            self.position = position.max(self.def.min).min(self.def.max);
        }
    }

    /// Moves to a place given from −1 to 1 across its bounds.
    pub(crate) fn point_at(&mut self, place: Vec2) {
        self.move_to(self.def.min + (self.def.max - self.def.min) * (place + 1.0) / 2.0);
    }

    /// Drops a waypoint here.
    pub fn drop_waypoint(&mut self) -> Vec2 {
        keep(&mut self.waypoints, self.position)
    }

    /// Starts a cone with its tip here. It then reaches to wherever the cursor goes.
    pub fn begin_cone(&mut self) {
        self.cone = Some((self.position, 0.0));
        self.update_cone(self.def.cone_half_angle);
    }

    /// Sets the half-angle of the cone being drawn, held to [1°, 179°].
    pub fn update_cone(&mut self, half_angle: f32) {
        if let Some(cone) = self.cone.as_mut().filter(|_| !half_angle.is_nan()) {
            cone.1 = half_angle.clamp(1.0, 179.0);
        }
    }

    /// The cone being drawn.
    pub fn cone(&self) -> Option<VisionCone> {
        self.cone.map(|(origin, half_angle)| {
            let reach = self.position - origin;
            VisionCone {
                origin,
                direction: reach.normalize_or(Vec2::X),
                range: reach.length(),
                half_angle,
            }
        })
    }

    /// Finishes the cone being drawn.
    pub fn commit_cone(&mut self) -> Option<VisionCone> {
        let cone = self.cone()?;
        self.cone = None;
        Some(keep(&mut self.cones, cone))
    }

    /// Starts a selection with one corner here.
    pub fn begin_selection(&mut self) {
        self.corner = Some(self.position);
    }

    /// The selection being drawn.
    pub fn selection(&self) -> Option<Selection> {
        self.corner.map(|corner| Selection::between(corner, self.position))
    }

    /// Finishes the selection being drawn.
    pub fn commit_selection(&mut self) -> Option<Selection> {
        self.corner.take().map(|corner| Selection::between(corner, self.position))
    }

    /// Gives up the cone or selection being drawn.
    pub fn cancel(&mut self) {
        self.cone = None;
        self.corner = None;
    }

    /// The waypoints dropped, oldest first.
    pub fn waypoints(&self) -> &[Vec2] {
        &self.waypoints
    }

    /// The cones committed, oldest first.
    pub fn cones(&self) -> &[VisionCone] {
        &self.cones
    }
}

/// Adds `item` to a list that drops its oldest when full, and returns it.
fn keep<T: Copy>(kept: &mut Vec<T>, item: T) -> T {
    if kept.len() == PlanCursor::KEPT {
        kept.remove(0);
    }
    kept.push(item);
    item
}

/// The spoke that a stick points at, counted anticlockwise from the right, or `None` in the dead zone.
pub fn wheel_spoke(stick: Vec2, spokes: u8, dead_zone: f32) -> Option<u8> {
    let outside = stick.length() >= dead_zone && stick != Vec2::ZERO && spokes > 0;
    outside.then(|| (f64::from(math::angle_of(stick)) * f64::from(spokes) / 360.0) as u8)
}
