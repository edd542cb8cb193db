//! The solids along a shot, as one material after another.

use sinew_core::collision::{Collision, Span};
use sinew_core::level::SurfaceId;
use sinew_core::{Vec3, math};
use smallvec::SmallVec;

/// Solids with a gap of this many metres between them, or less, touch.
pub(crate) const TOUCHING: f32 = 0.005;
/// A stretch that is shorter than this many metres comes from rounding.
const SLIVER: f32 = 5e-5;

/// A stretch of a ray in one material.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    /// The metres from the ray's origin to the stretch's start.
    pub enter: f32,
    /// The metres from the ray's origin to the stretch's end.
    pub exit: f32,
    /// The material's resistance, which is infinite if it stops every shot.
    pub resistance: f32,
    pub hard: bool,
    surface: Option<SurfaceId>,
}

impl Stretch {
    /// Orders materials by how well they stop a shot.
    fn compare_strength(&self, other: &Self) -> std::cmp::Ordering {
        let by_resistance = self.resistance.total_cmp(&other.resistance);
        by_resistance.then(self.hard.cmp(&other.hard)).then(self.surface.cmp(&other.surface))
    }
}

/// The layers along a ray, nearest first. Where solids overlap, the strongest material counts, and touching solids of
/// one surface are one layer. So they do not depend on how a wall is cut up, or on the order of its pieces.
pub(crate) struct Layers {
    solids: SmallVec<[Stretch; 16]>,
    /// The end of the latest layer.
    position: f32,
}

impl Layers {
    pub(crate) fn along(level: &dyn Collision, origin: Vec3, direction: Vec3, range: f32) -> Self {
        let mut layers = Self { solids: SmallVec::new(), position: 0.0 };
        level.spans(origin, direction, range, &mut |span| layers.add(level, span));
        layers
    }

    fn add(&mut self, level: &dyn Collision, span: Span) {
        let material = span.surface.map(|surface| level.surface(surface)).unwrap_or_default();
        let solid = Stretch {
            enter: span.enter,
            exit: math::at_least(span.exit, span.enter + 4.0 * SLIVER),
            resistance: material.resistance.unwrap_or(f32::INFINITY),
            hard: material.hard,
            surface: span.surface,
        };

        match material.sheet.filter(|_| span.is_mesh) {
            Some(sheet) => {
                for face in [span.enter, span.exit] {
                    self.solids.push(Stretch { enter: face, exit: face + sheet, ..solid });
                }
            }
            // A face with no far side has no thickness to measure.
            None if span.is_mesh && span.exit == span.enter => {
                self.solids.push(Stretch { resistance: f32::INFINITY, surface: None, ..solid });
            }
            None => self.solids.push(solid),
        }
    }

    /// The first stretch after `from` metres in which no solid begins or ends.
    fn first_stretch(&self, mut from: f32) -> Option<Stretch> {
        loop {
            let ahead = self.solids.iter().filter(|solid| solid.exit > from);
            let nearest = ahead.clone().map(|solid| solid.enter).min_by(f32::total_cmp)?;
            let enter = math::at_least(nearest, from);

            let ends = ahead.clone().flat_map(|solid| [solid.enter, solid.exit]);
            let exit = ends.filter(|end| *end > enter).min_by(f32::total_cmp)?;
            let around = ahead.filter(|solid| solid.enter <= enter);
            let strongest = around.max_by(|a, b| a.compare_strength(b))?;

            if exit - enter >= SLIVER || strongest.resistance.is_infinite() {
                return Some(Stretch { enter, exit, ..*strongest });
            }
            from = exit;
        }
    }
}

impl Iterator for Layers {
    type Item = Stretch;

    fn next(&mut self) -> Option<Stretch> {
        let mut layer = self.first_stretch(self.position)?;
        while let Some(next) = self.first_stretch(layer.exit)
            && next.surface == layer.surface
            && next.enter - layer.exit <= TOUCHING
        {
            layer.exit = next.exit;
        }

        self.position = layer.exit;
        Some(layer)
    }
}
