//! The built-in tasks, by subject.

mod acting;
mod distance;
mod picking;
mod roaming;
mod travel;

use sinew_nav::Progress;

use crate::{Extensions, TaskStatus};

pub(super) fn add_built_in(extensions: &mut Extensions) {
    extensions
        .add_bot_task::<travel::GoTo>("go_to")
        .add_bot_task::<travel::Chase>("chase")
        .add_bot_task::<travel::Patrol>("patrol")
        .add_bot_task::<roaming::Wander>("wander")
        .add_bot_task::<roaming::Search>("search")
        .add_bot_task::<distance::Flee>("flee")
        .add_bot_task::<distance::KeepDistance>("keep_distance")
        .add_bot_task::<picking::Pick>("pick")
        .add_bot_task::<acting::Press>("press")
        .add_bot_task::<acting::Wait>("wait")
        .add_bot_task::<acting::Forget>("forget");
}

/// The status of a task that is done when the bot has arrived.
fn status_of(progress: Progress) -> TaskStatus {
    match progress {
        Progress::Arrived => TaskStatus::Done,
        Progress::Unreachable => TaskStatus::Failed,
        _ => TaskStatus::Running,
    }
}

/// Whether the bot has got as near to its goal as it can.
fn has_ended(progress: Progress) -> bool {
    matches!(progress, Progress::Arrived | Progress::Unreachable)
}
