//! A small generator of clips, so that a character moves before a studio has any.

mod figure;
mod gestures;
mod stride;

use std::sync::{Arc, OnceLock};

use self::stride::{Gait, PathSegment};
use crate::{Clip, Database, Schema};

/// Frames a second.
const RATE: f32 = 30.0;

/// The speeds of each stance, in metres a second. Starts, stops and turns are made at those that are marked.
const STAND: [(f32, bool); 7] =
    [(0.7, false), (1.5, true), (2.3, false), (3.2, true), (4.6, false), (6.0, true), (9.0, false)];
const CROUCH: [(f32, bool); 3] = [(0.9, true), (1.8, false), (3.0, true)];

/// The clips of one stance: idle, turns on the spot, and each speed in each direction.
fn stance(gait: &Gait<'_>, name: &str, speeds: &[(f32, bool)]) -> Vec<Clip> {
    let rest = PathSegment::new(0.0, 0.0, 0.0);
    let going = PathSegment::new;
    let mut clips = vec![gait.idle(format!("{name} idle"))];

    for yaw in [45.0, 90.0, 170.0] {
        clips.push(
            gait.course(format!("{name} turn {yaw}"), &[(0.5, rest), (2.0, going(0.0, 0.0, yaw))]),
        );
    }

    for &(speed, moves) in speeds {
        for heading in [0.0, 45.0, 90.0, 135.0, 180.0] {
            let ahead = going(speed, heading, 0.0);
            clips.push(gait.steady(format!("{name} {speed} m/s at {heading}"), ahead));
            if moves {
                clips.push(gait.course(
                    format!("{name} start and stop {speed} m/s at {heading}"),
                    &[(0.3, rest), (1.5, ahead), (1.6, rest)],
                ));
            }

            if moves && heading > 0.0 {
                let turned = going(speed, heading, heading.min(175.0));
                clips.push(gait.course(
                    format!("{name} start {speed} m/s to {heading}"),
                    &[(0.3, rest), (1.4, turned)],
                ));

                clips.push(gait.course(
                    format!("{name} turn {heading} at {speed} m/s"),
                    &[(1.0, going(speed, 0.0, 0.0)), (1.4, turned)],
                ));
            }
        }
    }

    for clip in clips.iter_mut() {
        clip.tags.push(name.into());
    }
    clips
}

/// The clips that are played by name. They take a millisecond, so loading a pack can look at them.
pub(crate) fn gestures<'a>() -> &'a [Clip] {
    static ALL: OnceLock<Vec<Clip>> = OnceLock::new();
    ALL.get_or_init(|| gestures::all(&figure::skeleton()).collect())
}

pub(crate) fn database() -> Database {
    let skeleton = figure::skeleton();
    let mut clips = stance(&Gait::new(&skeleton, false), "stand", &STAND);
    clips.extend(stance(&Gait::new(&skeleton, true), "crouch", &CROUCH));

    let sided = |clip: &&Clip| !clip.looping || clip.root(1.0).at.x.abs() > 0.1;
    clips.extend(
        clips.iter().filter(sided).map(|clip| clip.mirrored(&skeleton)).collect::<Vec<_>>(),
    );
    clips.extend_from_slice(gestures());
    Database::new(skeleton, clips, Schema::default()).expect("the generator's clips are sound")
}

impl Database {
    /// Sinew's own clips, which a small gait generator makes the first time that they are asked for.
    pub fn built_in() -> Arc<Self> {
        static OWN: OnceLock<Arc<Database>> = OnceLock::new();
        OWN.get_or_init(|| Arc::new(crate::gait::database())).clone()
    }
}
