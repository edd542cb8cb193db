//! Floating, diving, breath, and climbing out.

use super::water::immersion;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use sinew_core::{Tag, TagQuery, Vec3, math};

use super::{Crossing, LedgeSearch, check_limits};
use crate::{Feature, Mode, MoveContext, Stance};

const SURFACE: u8 = 0;
const DIVE: u8 = 1;
const CLIMB_OUT: u8 = 2;

// Depths of the feet, as fractions of the pawn's height. The gaps between them keep modes from flickering.
const STOPS_AT: f32 = 0.6;
const STARTS_AT: f32 = 0.7;
const FLOATS_AT: f32 = 0.8;
const SURFACES_AT: f32 = 0.9;
const DIVES_AT: f32 = 1.0;

/// Swims in water volumes. Crouch or look down to dive, and jump at a bank to climb out.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Swimming {
    /// Only while the pawn's tags pass this.
    pub when: Option<TagQuery>,
    /// The top speed in water; 3 by default.
    pub speed: f32,
    /// The acceleration in water; 8 by default.
    pub acceleration: f32,
    /// More acceleration for each m/s too many, which is what stops a plunge; 3 by default.
    pub drag: f32,
    /// How fast the pawn drifts up; 1 by default. At 0 it stays at its depth, and below that it sinks.
    pub buoyancy: f32,
    /// The seconds that the pawn can stay under; 20 by default. They come back four times as fast.
    pub breath: f32,
    /// An event that the pawn gets when its breath is gone, and each second after.
    pub drowning: Option<Tag>,
    /// The highest bank above the water that the pawn can climb out on; 0.8 by default.
    pub bank_height: f32,
}

impl Default for Swimming {
    fn default() -> Self {
        Self {
            when: None,
            speed: 3.0,
            acceleration: 8.0,
            drag: 3.0,
            buoyancy: 1.0,
            breath: 20.0,
            drowning: None,
            bank_height: 0.8,
        }
    }
}

/// The state of [`Swimming`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SwimmingState {
    /// The seconds of breath that are used.
    pub held: f32,
    /// The path of the latest climb out.
    pub crossing: Crossing,
}

impl Swimming {
    /// The velocity that a swimmer tends to. `under` is how far it is below where it floats.
    fn goal(&self, stroke: Vec3, under: f32, up: Vec3) -> Vec3 {
        let asked = stroke.dot(up);
        let rise = if asked.abs() < 1e-4 { self.buoyancy } else { asked };
        stroke - up * asked + up * math::at_most(rise, math::at_least(under * 4.0, -2.0))
    }

    /// Uses up or restores breath, and sends the drowning event once a second when it is gone.
    fn breathe(&self, state: &mut SwimmingState, under: bool, pawn: &mut MoveContext<'_>) {
        let before = state.held;
        state.held = if under {
            before + pawn.seconds()
        } else {
            math::between(before - 4.0 * pawn.seconds(), 0.0, self.breath)
        };

        if state.held > self.breath + 1.0 {
            state.held -= 1.0;
        } else if !(before <= self.breath && state.held > self.breath) {
            return;
        }

        if let Some(event) = self.drowning {
            pawn.send(event, 1.0);
        }
    }

    /// Starts to climb out, if a bank is in reach.
    fn climb_out(&self, state: &mut SwimmingState, depth: f32, pawn: &mut MoveContext<'_>) -> bool {
        let search = LedgeSearch::of(pawn, 0.4, [depth - 0.5, depth + self.bank_height]);
        let Ok(ledge) = search.find(pawn.heading()) else { return false };
        pawn.enter(CLIMB_OUT);
        state.crossing = Crossing::begin(pawn, &ledge, 0.02, 2.5);
        true
    }
}

impl Feature for Swimming {
    const NAME: &'static str = "swimming";
    const MODES: &'static [Mode] = &[
        Mode::new("swimming").yielding().enduring(),
        Mode::new("diving").yielding().enduring(),
        Mode::new("climbing_out"),
    ];
    const REASONS: &'static [&'static str] = &[Crossing::BLOCKED];
    const ACTS_AFTER_MOVEMENT: bool = false;
    const CHANGES_SPEED: bool = false;
    type State = SwimmingState;

    fn check(&self) -> Result<(), String> {
        check_limits(&[
            ("speed", self.speed, 200.0),
            ("acceleration", self.acceleration, 1e5),
            ("drag", self.drag, 1e3),
            ("breath", self.breath, 3600.0),
            ("bank_height", self.bank_height, 10.0),
        ])?;

        if self.buoyancy.abs() <= 50.0 {
            Ok(())
        } else {
            Err("`buoyancy` must be from -50 to 50".into())
        }
    }

    fn before_movement(&self, state: &mut SwimmingState, pawn: &mut MoveContext<'_>) {
        let body = pawn.capsule();
        let height = pawn.def.height;
        let depth = immersion(pawn.level, &body).map_or(0.0, |(depth, _)| depth);
        self.breathe(state, depth > body.height * DIVES_AT, pawn);

        let able = pawn.passes(self.when.as_ref());
        match pawn.mode() {
            None if able && pawn.is_afoot() && depth > height * STARTS_AT => {
                pawn.enter(if depth > height * DIVES_AT { DIVE } else { SURFACE })
            }
            Some(SURFACE | DIVE) if !able || depth < height * STOPS_AT => pawn.leave(),
            Some(SURFACE) if depth > height * DIVES_AT => pawn.enter(DIVE),
            Some(DIVE) if depth < height * SURFACES_AT => pawn.enter(SURFACE),
            _ => {}
        }
    }

    fn step(&self, state: &mut SwimmingState, mode: u8, pawn: &mut MoveContext<'_>) {
        let (depth, current) = immersion(pawn.level, &pawn.capsule()).unwrap_or_default();
        if mode == CLIMB_OUT
            || mode == SURFACE
                && pawn.input.jump
                && !pawn.is_disturbed()
                && self.climb_out(state, depth, pawn)
        {
            state.crossing.follow(pawn, 0.5);
            return;
        }

        pawn.set_stance(Stance::Standing);

        // At the surface, a glance down does not dive.
        let level = mode == SURFACE && pawn.input.pitch > -30.0 && !pawn.input.crouch;
        let stroke = if level { pawn.mover.wish } else { pawn.wish_in_space() }
            * (self.speed * pawn.speed_scale());

        // In the shallows the bed holds the pawn up, and its weight must not slide it back down.
        let under = depth - pawn.def.height * FLOATS_AT;
        let up = pawn.mover.up();
        let wading = || pawn.level.cast_ray(pawn.mover.position, -up, 0.15).is_some();
        let mut goal =
            self.goal(stroke, if under < 0.0 && wading() { 0.0 } else { under }, up) + current;
        if goal.dot(up).abs() < 0.01 {
            goal = pawn.mover.level(goal);
        }

        let velocity = pawn.mover.velocity;
        pawn.glide(velocity.move_towards(
            goal,
            (self.acceleration + self.drag * velocity.distance(goal)) * pawn.seconds(),
        ));
    }

    fn is_counting(&self, state: &SwimmingState) -> bool {
        state.held > 0.0
    }

    fn describe(&self, state: &SwimmingState, section: &mut crate::SnapshotSection) {
        section.add(
            "breath left",
            format_args!("{:.1} s", math::at_least(self.breath - state.held, 0.0)),
        );
    }

    fn shown(&self, state: &SwimmingState) -> SwimmingState {
        SwimmingState { crossing: state.crossing.shown(), ..SwimmingState::default() }
    }
}
