//! The path up a wall and over its edge.

use serde::{Deserialize, Serialize};
use sinew_core::{Vec2, Vec3, math};

use super::Ledge;
use crate::{MoveContext, Stance};

/// The gap that the path keeps from the edge, in metres.
const CLEARANCE: f32 = 0.03;

/// A pawn's way over a [`Ledge`]: straight to the wall, around the edge, and across the top. It is
/// followed with collision on, so the pawn is always in a free place, and a platform can carry it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crossing {
    /// The level unit vector into the wall.
    pub inward: Vec3,
    /// The distance from the start to the edge, along `inward`.
    pub run: f32,
    /// The height of the edge above the start.
    pub rise: f32,
    /// The distance from the edge to the end.
    pub across: f32,
    /// Metres a second along the path.
    pub speed: f32,
    /// How many metres of the path are behind the pawn.
    pub travelled: f32,
}

/// How a [`Crossing`] stands after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// There is more to go.
    Going,
    /// The crossing is over, or something got in the way. The pawn has left its mode.
    Ended,
}

impl Crossing {
    /// The reason that [`Crossing::follow`] gives when something gets in the way.
    pub const BLOCKED: &'static str = "blocked";

    /// Starts over `ledge`, crouched, to end `across` metres beyond its edge. Enter the mode first.
    pub fn begin(pawn: &mut MoveContext<'_>, ledge: &Ledge, across: f32, speed: f32) -> Self {
        pawn.set_stance(Stance::Crouching);
        pawn.hold(ledge.body);
        pawn.mover.facing = Some(ledge.inward);

        Self {
            inward: ledge.inward,
            run: ledge.distance,
            rise: ledge.height,
            across,
            speed,
            travelled: 0.0,
        }
    }

    /// What other players see of the crossing. That does not change as it is followed, so it is sent once.
    pub(super) fn shown(self) -> Self {
        Self { travelled: 0.0, ..self }
    }

    /// For a capsule of this radius: the degrees at which the path joins the arc, and the lengths of the line and the arc.
    fn shape(&self, radius: f32) -> (f32, f32, f32) {
        let above = math::between((radius - self.rise) / (radius + CLEARANCE), 0.0, 1.0);
        let joins = if above == 0.0 {
            0.0
        } else {
            math::angle_of(Vec2::new((1.0 - above * above).sqrt(), above))
        };

        (
            joins,
            self.on_arc(radius, joins).length(),
            (90.0 - joins).to_radians() * (radius + CLEARANCE),
        )
    }

    fn on_arc(&self, radius: f32, degrees: f32) -> Vec2 {
        let (sin, cos) = math::sin_cos(degrees);
        Vec2::new(self.run, self.rise - radius) + Vec2::new(-cos, sin) * (radius + CLEARANCE)
    }

    /// The whole length, for a capsule of this radius.
    pub fn length(&self, radius: f32) -> f32 {
        let (_, line, arc) = self.shape(radius);
        line + arc + self.across
    }

    /// Where the feet are after `distance`, as (inward, up) from the start.
    pub fn offset(&self, radius: f32, distance: f32) -> Vec2 {
        let (joins, line, arc) = self.shape(radius);
        if distance < line {
            self.on_arc(radius, joins) * (distance / line)
        } else if distance < line + arc {
            self.on_arc(radius, joins + ((distance - line) / (radius + CLEARANCE)).to_degrees())
        } else {
            self.on_arc(radius, 90.0) + Vec2::X * (distance - line - arc)
        }
    }

    /// Moves the pawn for one tick. At the end it leaves its mode, with `kept` of its speed, from 0 to 1.
    pub fn follow(&mut self, pawn: &mut MoveContext<'_>, kept: f32) -> Progress {
        let radius = pawn.def.radius;
        let speed = self.speed * pawn.speed_scale();
        let from = self.offset(radius, self.travelled);
        self.travelled += speed * pawn.seconds();

        // A platform that turns has turned the facing.
        self.inward = pawn.mover.facing.unwrap_or(self.inward);

        let step = self.offset(radius, self.travelled) - from;
        let wanted = self.inward * step.x + pawn.mover.up() * step.y;

        let blocked = pawn.glide(wanted / pawn.seconds()).dot(wanted)
            < 0.25 * wanted.length_squared()
            && self.travelled > 0.1;

        if blocked {
            pawn.refuse(Self::BLOCKED);
        } else if self.travelled < self.length(radius) {
            return Progress::Going;
        }

        pawn.mover.velocity = self.inward * if blocked { 0.0 } else { speed * kept };
        pawn.leave();
        Progress::Ended
    }
}
