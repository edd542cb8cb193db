//! Finding a ledge, and what is beyond it.

use sinew_core::collision::{Body, Capsule, Collision, Contact};
use sinew_core::{Vec3, math};

use crate::{MoveContext, Stance};

/// How far over an edge the top is looked for, in metres.
const INSET: f32 = 0.05;
/// The distance between the rays that measure an obstacle, in metres.
const RAY_SPACING: f32 = 0.1;

/// The top edge of a wall in front of a pawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledge {
    /// The level unit vector into the wall.
    pub inward: Vec3,
    /// The distance from the pawn's axis to the edge, along `inward`.
    pub distance: f32,
    /// The height of the edge above the pawn's feet.
    pub height: f32,
    /// The body that the ledge belongs to.
    pub body: Body,
}

/// Why there is no ledge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoLedge {
    /// No wall with a top is in reach.
    Nothing,
    /// A pawn would not fit on the top.
    NoRoom,
}

/// Where to look for a ledge. Lengths are metres.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct LedgeSearch<'a> {
    /// The collision to search in.
    pub level: &'a dyn Collision,
    /// The pawn, as tall as the room that it needs on top.
    pub body: Capsule,
    /// The least upward part of a top's normal.
    pub walkable: f32,
    /// The widest gap to the wall.
    pub reach: f32,
    /// The lowest and highest that the edge can be, from the feet.
    pub heights: [f32; 2],
}

impl<'a> LedgeSearch<'a> {
    /// A search from where a pawn is, for a top that it can crouch on.
    pub fn of(pawn: &MoveContext<'a>, reach: f32, heights: [f32; 2]) -> Self {
        let body = Capsule {
            height: pawn.def.height_in(Stance::Crouching),
            radius: pawn.def.radius,
            ..pawn.capsule()
        };

        Self { level: pawn.level, body, walkable: pawn.def.walkable(), reach, heights }
    }

    /// The lowest ledge on the nearest wall that is within 60° of square to `toward`.
    ///
    /// # Errors
    /// Why there is none.
    pub fn find(&self, toward: Vec3) -> Result<Ledge, NoLedge> {
        let (inward, wall) = self.wall(toward).ok_or(NoLedge::Nothing)?;
        let [lowest, highest] = self.heights;
        let up = self.body.up;
        let mut why = NoLedge::Nothing;

        // Rays start from several heights, since a ray from above a window would land on the roof.
        let starts = (1..=64)
            .map(|step| lowest + 0.4 * step as f32)
            .take_while(|start| *start < highest)
            .chain([highest + 0.01]);

        for (start, inset) in
            starts.flat_map(|start| [(start, INSET / 5.0), (start, self.body.radius)])
        {
            let origin = self.body.feet + inward * (wall + inset) + up * start;
            let top = self
                .level
                .cast_ray(origin, -up, start - lowest)
                .filter(|hit| hit.distance > 0.0 && hit.normal.dot(up) >= self.walkable);

            let Some(top) = top else { continue };

            let ledge = Ledge {
                inward,
                distance: wall + math::at_least(inset - INSET, 0.0),
                height: start - top.distance,
                body: top.body,
            };

            if self.is_clear(
                self.over(&ledge, 0.0) + up * (self.body.radius * (1.0 / top.normal.dot(up) - 1.0)),
            ) {
                return Ok(ledge);
            }
            why = NoLedge::NoRoom;
        }

        Err(why)
    }

    /// The way into the nearest wall, and the distance to it.
    fn wall(&self, toward: Vec3) -> Option<(Vec3, f32)> {
        let Capsule { feet, up, radius, .. } = self.body;
        let [lowest, highest] = self.heights;
        let probe = Capsule {
            feet: feet + up * (lowest - radius),
            height: math::at_least(highest - lowest, 0.0) + 2.0 * radius,
            ..self.body
        };

        let mut nearest: Option<(Vec3, f32)> = None;
        self.level.contacts(&probe, self.reach, &mut |contact: Contact| {
            let face = if contact.face.dot(up).abs() < 0.5 { contact.face } else { contact.normal };
            let inward = (up * face.dot(up) - face).normalize_or_zero();
            let distance = (contact.point - feet).dot(inward);

            let beside = (contact.normal - face).dot(up).abs() < 0.1
                && face.dot(up).abs() < 0.5
                && contact.normal.dot(inward) < -0.8;
            let counts = beside
                && inward.dot(toward) >= 0.5
                && distance > radius / 2.0
                && !matches!(contact.body, Body::Pawn(_));

            if counts && nearest.is_none_or(|(_, least)| distance < least) {
                nearest = Some((inward, distance));
            }
        });

        nearest
    }

    /// The point just above the top, `past` metres beyond the edge.
    fn over(&self, ledge: &Ledge, past: f32) -> Vec3 {
        self.body.feet
            + ledge.inward * (ledge.distance + past)
            + self.body.up * (ledge.height + 0.02)
    }

    fn is_clear(&self, feet: Vec3) -> bool {
        let mut clear = true;
        self.level.contacts(&Capsule { feet, ..self.body }, 0.0, &mut |_| clear = false);
        clear
    }

    /// How thick the obstacle is, if within `deepest` metres it falls away by more than a little.
    pub fn depth(&self, ledge: &Ledge, deepest: f32) -> Option<f32> {
        let up = self.body.up;
        let fall = math::at_most(ledge.height * 0.8, 0.4);
        let mut depths = (1..=64)
            .map(|step| RAY_SPACING * step as f32)
            .take_while(|depth| *depth <= deepest + RAY_SPACING);
        depths.find(|depth| {
            self.level.cast_ray(self.over(ledge, *depth) + up * 0.3, -up, 0.32 + fall).is_none()
        })
    }

    /// Whether the pawn fits beyond an obstacle this thick, at its top and on the ground there.
    pub fn can_land(&self, ledge: &Ledge, depth: f32) -> bool {
        let up = self.body.up;
        let radius = self.body.radius;
        let beyond = self.over(ledge, depth + radius + 0.02);
        let fall =
            self.level.cast_ray(beyond, -up, ledge.height).map_or(ledge.height, |hit| hit.distance);
        self.is_clear(beyond)
            && self.is_clear(beyond - up * math::at_least(fall - radius / 2.0, 0.0))
    }
}
