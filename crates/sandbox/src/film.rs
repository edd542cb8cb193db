//! `--replay`, and the pictures that `--frames` saves of it.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::core::{Diagnostic, Diagnostics};
use bevy_sinew::sinew::prelude::Replay;

use crate::Options;
use crate::cameras::View;

/// The most ticks of one frame. More would make the animation coarser than a game's.
const MAX_STEP: u32 = 4;
/// The ticks before a picture that are played in such steps. Those before are played in one.
const RUN_UP: u32 = 28;
/// The frames that are drawn with the world held still, once its pawn has a body, and those for which the last pictures are waited for.
const SETTLING: u32 = 6;

#[derive(Resource)]
struct Film {
    /// The replay, until it has been started.
    replay: Option<Replay>,
    /// The tick at which the replay starts.
    start: u32,
    saved: u32,
    /// The frames for which the pawn has had a body, and those since the last picture.
    settled: u32,
    ended: u32,
}

/// Reads and checks the replay that the options name.
pub(crate) fn prepare(app: &mut App, options: &Options, pack: &Pack) -> Result<(), Diagnostics> {
    let Some(path) = &options.replay else { return Ok(()) };
    let replay = Replay::read(path)?;
    replay.play(&pack.content, |_| {})?;

    if let Some(folder) = &options.frames {
        std::fs::create_dir_all(folder)
            .map_err(|error| Diagnostic::error(folder.display(), error.to_string()))?;
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }
    app.insert_resource(Film { replay: Some(replay), start: 0, saved: 0, settled: 0, ended: 0 });
    Ok(())
}

pub(crate) fn plugin(app: &mut App) {
    let saves_frames = |options: Res<Options>| options.frames.is_some();
    app.add_systems(
        Update,
        (start, show_keys, save_frames.run_if(saves_frames))
            .chain()
            .run_if(resource_exists::<Film>),
    );
}

fn start(
    mut film: ResMut<Film>,
    mut sinew: ResMut<Sinew>,
    mut time: ResMut<Time<Virtual>>,
    options: Res<Options>,
) -> Result {
    if let Some(replay) = film.replay.take_if(|_| sinew.is_ready()) {
        sinew.play(&replay).map_err(|problems| problems.to_string())?;
        film.start = sinew.simulation().world().tick().0;
        if options.frames.is_some() {
            time.set_max_delta(Duration::MAX);
        }
    }
    Ok(())
}

/// Gives the watched pawn to its player, so that the display has their keys and they can play on from the end.
fn show_keys(
    views: Query<&View>,
    pawns: Query<&Simulated, Without<Player>>,
    sinew: Res<Sinew>,
    mut commands: Commands,
) {
    for view in &views {
        if let View::Watching(entity) = *view
            && let Some(pawn) = pawns.get(entity).ok().and_then(|id| sinew.pawn(id.id()))
            && let Some(controller) = pawn.controller()
        {
            commands.entity(entity).insert(Player(controller.0));
        }
    }
}

/// Sets how many ticks the next frame takes, and saves this one if it is due.
fn save_frames(
    bodies: Query<&Animated>,
    mut film: ResMut<Film>,
    mut pace: ResMut<TimeUpdateStrategy>,
    (sinew, options, fixed): (Res<Sinew>, Res<Options>, Res<Time<Fixed>>),
    mut commands: Commands,
) {
    let Some(folder) = options.frames.as_ref().filter(|_| film.replay.is_none()) else { return };
    let tick = sinew.simulation().world().tick().0 - film.start;
    let due = |film: &Film| options.from.max(1) + film.saved * u32::from(options.every);
    let mut advance =
        |ticks: u32| *pace = TimeUpdateStrategy::ManualDuration(fixed.timestep() * ticks);

    if tick > 0 && film.settled < SETTLING {
        let has_body = |body: &Animated| body.animator().is_some() || body.problem().is_some();
        film.settled += u32::from(bodies.iter().all(has_body));
        return advance(0);
    }

    if !sinew.is_replaying() || options.until.is_some_and(|until| due(&film) > until) {
        film.ended += 1;
        if film.ended > SETTLING {
            commands.write_message(AppExit::Success);
        }
        return advance(0);
    }

    if tick >= due(&film) {
        let file = folder.join(format!("{tick:06}.png"));
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk(file));
        film.saved += 1;
    }

    let gap = if tick == 0 { 1 } else { due(&film).saturating_sub(tick) };
    advance(gap.saturating_sub(RUN_UP).max(gap.clamp(1, MAX_STEP)));
}
