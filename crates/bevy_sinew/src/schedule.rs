//! The sets that Sinew's systems run in.

use bevy::prelude::*;

/// When Sinew's systems run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SinewSystems {
    /// In `PreUpdate`: takes a pack that has loaded or changed, and this frame's device events.
    Receive,
    /// In `FixedUpdate`: spawns, colliders, the game's commands and the players' become the next tick's inputs.
    /// Run before this to affect that tick.
    Collect,
    /// In `FixedUpdate`: one tick. Just before it, the players' actions for that tick can be read.
    Step,
    /// In `FixedUpdate`: components are brought up to date, and then observers are told.
    Publish,
    /// After the fixed loop and before `Update`: `Transform` and [`Look`](crate::Look) for this frame.
    Interpolate,
    /// After that: action clips, their notifies, and the joints of animated pawns.
    Animate,
    /// After that: cameras, and the feedback for this frame's cues and events.
    Present,
}
