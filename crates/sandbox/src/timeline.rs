//! The keys that record, replay and rewind, and the line that says so.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::prelude::Replay;

use crate::Options;
use crate::canvas::{PANEL, label};
use crate::session::Session;

const HELP: &str = "F1 inspect   F4 trajectory   F5 record   F6 replay   hold F7 to rewind";
const FILE: &str = "last.replay";

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, set_up)
        .add_systems(Update, (record_and_replay, show_line))
        .add_systems(FixedUpdate, rewind.before(SinewSystems::Collect));
}

/// A message, and the seconds that it has left.
#[derive(Component, Default)]
struct StatusLine(String, f32);

fn set_up(mut sinew: ResMut<Sinew>, mut commands: Commands) {
    sinew.keep_history(20.0);
    let across = Node {
        position_type: PositionType::Absolute,
        bottom: px(0),
        width: percent(100),
        justify_content: JustifyContent::Center,
        ..default()
    };

    let line = Node { padding: UiRect::axes(px(8), px(1)), ..default() };
    commands.spawn((
        across,
        GlobalZIndex(1),
        children![(StatusLine::default(), label(HELP, 10.0), line, BackgroundColor(PANEL))],
    ));
}

fn show_line(
    mut line: Single<&mut Visibility, With<StatusLine>>,
    session: Res<Session>,
    options: Res<Options>,
) {
    let is_shown = session.is_playing() && !options.no_hud && options.frames.is_none();
    line.set_if_neq(if is_shown { Visibility::Inherited } else { Visibility::Hidden });
}

/// Three ticks back and one on, which is backward at twice the speed.
fn rewind(keys: Res<ButtonInput<KeyCode>>, mut sinew: ResMut<Sinew>) {
    // Tick 0 is when the pawns were spawned, and is kept.
    let ticks = sinew.simulation().world().tick().0.saturating_sub(1).min(3);
    if keys.pressed(KeyCode::F7) && !sinew.is_paused() {
        sinew.rewind(ticks as usize);
    }
}

fn record_and_replay(
    status: Single<(&mut StatusLine, &mut Text)>,
    (keys, time, options): (Res<ButtonInput<KeyCode>>, Res<Time>, Res<Options>),
    mut sinew: ResMut<Sinew>,
    mut recording: Local<bool>,
    mut in_page: Local<Option<Replay>>,
) {
    let (mut status, mut text) = status.into_inner();
    let file = options.data.join(FILE);
    let pressed = |key| keys.just_pressed(key) && !sinew.is_paused();
    let record = pressed(KeyCode::F5);
    let replay = pressed(KeyCode::F6);

    let mut say = |outcome: Result<String, String>| {
        let message = outcome.unwrap_or_else(|problem| problem);
        info!("{message}");
        *status = StatusLine(message, 4.0);
    };

    // A rewind or an edit of the pack ends a recording too.
    if *recording && (record || replay || !sinew.is_recording()) {
        let recorded = sinew.stop_recording();
        if cfg!(target_family = "wasm") {
            // A page has no files, so it keeps its replay until it is closed.
            *in_page = recorded;
            say(Ok("Recorded".into()));
        } else {
            let saved = recorded.map_or(Ok(()), |replay| replay.write(&file));
            say(saved
                .map(|()| format!("Saved {}", file.display()))
                .map_err(|problem| problem.message));
        }
    } else if record {
        say(sinew
            .start_recording()
            .map(|()| "Recording".into())
            .map_err(|problem| problem.message));
    }

    if replay {
        let played = in_page
            .clone()
            .map_or_else(|| Replay::read(&file), Ok)
            .map_err(Into::into)
            .and_then(|replay| sinew.play(&replay));
        say(played
            .map(|()| "Replaying".into())
            .map_err(|problems| format!("{FILE}: {}", problems[0].message)));
    }

    *recording = sinew.is_recording();
    status.1 -= time.delta_secs();

    let line = if keys.pressed(KeyCode::F7) {
        "<< Rewinding"
    } else if sinew.is_recording() {
        "Recording; F5 stops"
    } else if sinew.is_replaying() {
        "Replaying"
    } else if status.1 > 0.0 && status.0 != "Replaying" {
        &status.0
    } else {
        HELP
    };

    text.set_if_neq(Text(line.into()));
}
