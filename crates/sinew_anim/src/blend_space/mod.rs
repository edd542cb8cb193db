//! Locomotion from a few looping clips, for a game that has no captures to match.

mod def;
mod player;
mod warp;

use sinew_core::Vec3;

pub use self::def::{BlendSample, BlendSettings, BlendSpaceDef, BlendSpaceId};
pub use self::player::BlendSpacePlayer;
use crate::transform::{wrap, yaw_of};
use crate::{Clip, Side, Skeleton};

/// A clip that is slower than this, in metres a second, stands still.
const STILL: f32 = 0.15;
/// Clips whose headings are within this many degrees go the same way.
const SAME_WAY: f32 = 20.0;
/// A way with no other within this many degrees of its opposite is also played backward.
const OPPOSITE: f32 = 60.0;

/// One looping clip of a gait.
#[derive(Clone, Debug)]
struct Cycle {
    clip: Clip,
    /// The clip's speed, in metres a second.
    speed: f32,
    /// The seconds of one stride of both feet. It is negative for a clip that is played backward.
    stride_seconds: f32,
    /// The time at which the left foot is halfway through its first contact.
    start: f32,
}

impl Cycle {
    fn new(clip: Clip, speed: f32) -> Self {
        let frames = clip.frames() - 1;
        let is_down = |frame: usize| clip.contacts[frame % frames][Side::Left as usize];
        let mut landings =
            (0..frames).filter(|&frame| is_down(frame) && !is_down(frame + frames - 1));

        let first = landings.next().unwrap_or(0);
        let strides = 1 + landings.count();
        let contact = (0..frames).take_while(|frame| is_down(first + frame)).count();

        Self {
            speed,
            stride_seconds: clip.seconds() / strides as f32,
            start: (first as f32 + contact as f32 / 2.0) / clip.rate(),
            clip,
        }
    }

    /// The time in the clip after so many strides.
    fn time(&self, strides: f32) -> f32 {
        self.start + strides * self.stride_seconds
    }
}

/// The cycles that go one way, slowest first.
#[derive(Clone, Debug)]
struct Direction {
    /// The degrees to the left of the body's facing.
    heading: f32,
    cycles: Vec<Cycle>,
}

/// Looping clips of one skeleton, each with the speed and the heading that it goes at. A [`BlendSpacePlayer`] plays it.
#[derive(Clone, Debug)]
pub struct BlendSpace {
    skeleton: Skeleton,
    idle: Clip,
    directions: Vec<Direction>,
}

impl BlendSpace {
    /// A blend space of clips, each with its velocity in the body's space. With `None`, that is the clip's own.
    ///
    /// # Errors
    /// If the skeleton has no rig, a clip is another skeleton's, or there is not both a clip that stands still and one that moves.
    pub fn new(
        skeleton: &Skeleton,
        samples: impl IntoIterator<Item = (Clip, Option<Vec3>)>,
    ) -> Result<Self, String> {
        skeleton.rig().map_err(|why| format!("the skeleton has no rig: {why}"))?;
        let mut idle = None;
        let mut directions = Vec::<Direction>::new();

        for (clip, velocity) in samples {
            clip.check(skeleton)?;
            let velocity = velocity.unwrap_or_else(|| clip.velocity());
            let clip = Clip { looping: true, ..clip };
            if velocity.length() < STILL {
                idle.get_or_insert(clip);
                continue;
            }

            let heading = yaw_of(velocity);
            let cycle = Cycle::new(clip, velocity.length());
            match directions.iter_mut().find(|way| wrap(way.heading - heading).abs() < SAME_WAY) {
                Some(way) => way.cycles.push(cycle),
                None => directions.push(Direction { heading, cycles: vec![cycle] }),
            }
        }

        let idle = idle.ok_or("a blend space needs a clip that stands still")?;
        if directions.is_empty() {
            return Err("a blend space needs a clip that moves; give one a `speed`".into());
        }

        for way in &mut directions {
            way.cycles.sort_by(|a, b| a.speed.total_cmp(&b.speed));
        }
        directions.extend(backward(&directions));
        Ok(Self { skeleton: skeleton.clone(), idle, directions })
    }

    /// The skeleton that the clips are on.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }
}

/// The reverse of each direction that has nothing opposite it.
fn backward(directions: &[Direction]) -> Vec<Direction> {
    let is_unopposed = |way: &&Direction| {
        directions.iter().all(|other| wrap(other.heading - way.heading - 180.0).abs() > OPPOSITE)
    };
    let reversed = |cycle: &Cycle| Cycle { stride_seconds: -cycle.stride_seconds, ..cycle.clone() };

    let ways = directions.iter().filter(is_unopposed).map(|way| Direction {
        heading: wrap(way.heading + 180.0),
        cycles: way.cycles.iter().map(reversed).collect(),
    });
    ways.collect()
}

impl Clip {
    /// The clip's mean velocity, in the body's space.
    pub(crate) fn velocity(&self) -> Vec3 {
        self.roots[0].to(self.roots[self.frames() - 1]).at / self.seconds()
    }
}
