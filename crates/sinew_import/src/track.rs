//! One property of one node, over time.

use std::sync::Arc;

use glam::{DQuat, DVec4};

use crate::motion::Parts;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    Scale,
    Rotation,
    Translation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Curve {
    Step,
    Linear,
    /// Each key has three values: the tangent in, itself, and the tangent out.
    Cubic,
}

#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub node: usize,
    pub property: Property,
    pub curve: Curve,
    /// The times of the keys: one or more, which do not fall.
    pub times: Arc<[f64]>,
    pub values: Arc<[[f32; 4]]>,
}

fn unit(value: DVec4) -> DQuat {
    value.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

impl Track {
    fn value(&self, time: f64) -> DVec4 {
        let stored = |at: usize| DVec4::from_array(self.values[at].map(f64::from));
        let key = |at: usize| stored(if self.curve == Curve::Cubic { 3 * at + 1 } else { at });
        let next = self.times.partition_point(|key_time| *key_time <= time);
        if next == 0 || next == self.times.len() || self.curve == Curve::Step {
            return key(next.saturating_sub(1));
        }

        let from = key(next - 1);
        let to = key(next);
        let span = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / span;

        match (self.curve, self.property) {
            (Curve::Cubic, _) => {
                let leaving = stored(3 * next - 1) * span;
                let arriving = stored(3 * next) * span;
                from.lerp(to, t * t * (3.0 - 2.0 * t))
                    + (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t)
            }
            (_, Property::Rotation) => unit(from).slerp(unit(to), t).into(),
            _ => from.lerp(to, t),
        }
    }

    pub(crate) fn apply(&self, time: f64, nodes: &mut [Parts]) {
        // A take of another capture may name any node.
        let Some((scale, rotation, translation)) = nodes.get_mut(self.node) else { return };
        match self.property {
            Property::Scale => *scale = self.value(time).truncate(),
            Property::Rotation => *rotation = unit(self.value(time)),
            Property::Translation => *translation = self.value(time).truncate(),
        }
    }
}
