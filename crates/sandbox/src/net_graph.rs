//! A match's figures, a graph of the round trip, and sliders that make the link worse.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy::ui::RelativeCursorPosition;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::net::{ClientStats, ClientStatus, LinkConditions};

use crate::Options;
use crate::canvas::{PANEL, label};

const COLUMNS: usize = 60;
/// The seconds of one column.
const PERIOD: f32 = 0.1;
/// The milliseconds of a full column.
const TALLEST: f32 = 500.0;
const BLUE: Color = Color::srgb(0.25, 0.45, 0.85);
const LETTERS: usize = 36;

/// A name, a unit, the most, the key that raises it, and what it sets.
type SliderDef = (&'static str, &'static str, f32, KeyCode, fn(&mut LinkConditions) -> &mut f32);

const SLIDERS: [SliderDef; 3] = [
    ("F8  delay", "ms", 400.0, KeyCode::F8, |link| &mut link.rtt),
    ("F9  jitter", "ms", 80.0, KeyCode::F9, |link| &mut link.jitter),
    ("F10 loss", "%", 40.0, KeyCode::F10, |link| &mut link.loss),
];

pub(crate) fn plugin(app: &mut App) {
    let options = app.world().resource::<Options>();
    if options.host.is_some() || options.is_guest() {
        app.insert_resource(Graph { lag: options.net.unwrap_or_default(), ..default() })
            .add_systems(Startup, set_up)
            .add_observer(note_correction)
            .add_systems(Update, (slide, sample, draw, describe).chain());
    }
}

#[derive(Resource, Default)]
struct Graph {
    lag: LinkConditions,
    /// Each with its time, oldest first.
    samples: VecDeque<(f32, ClientStats)>,
    /// The field of the latest correction.
    corrected: String,
}

#[derive(Component)]
struct Figures;

#[derive(Component)]
struct Column(usize);

#[derive(Component)]
#[require(Interaction, RelativeCursorPosition)]
struct Slider(SliderDef);

fn set_up(options: Res<Options>, mut commands: Commands) {
    let panel = Node {
        position_type: PositionType::Absolute,
        // It is between the kill feed and the weapon.
        bottom: percent(30),
        right: px(12),
        width: px(276),
        padding: UiRect::all(px(6)),
        flex_direction: FlexDirection::Column,
        row_gap: px(4),
        ..default()
    };

    let mut panel = commands.spawn((panel, BackgroundColor(PANEL), GlobalZIndex(20)));
    panel.with_child((Figures, label("", 12.0)));
    if !options.is_guest() {
        return;
    }

    let plot = Node { height: px(44), align_items: AlignItems::End, ..default() };
    let column = |at| (Column(at), Node { flex_grow: 1.0, ..default() }, BackgroundColor(BLUE));
    if options.join.is_some() {
        panel.with_child((
            plot,
            BackgroundColor(PANEL),
            Children::spawn(SpawnIter((0..COLUMNS).map(column))),
        ));
    }

    for slider in SLIDERS {
        let fill =
            Node { position_type: PositionType::Absolute, height: percent(100), ..default() };
        let parts = children![(fill, BackgroundColor(BLUE)), label("", 12.0)];
        panel.with_child((Slider(slider), Node::default(), BackgroundColor(PANEL), parts));
    }
}

fn note_correction(event: On<MatchEvent>, sinew: Res<Sinew>, mut graph: ResMut<Graph>) {
    if let MatchEvent::Corrected(correction) = &*event
        && let Some(difference) = correction.difference(sinew.content())
    {
        info!("corrected: {difference}");
        graph.corrected = difference.to_string();
    }
}

/// A key raises a slider by an eighth, and from the top back to nothing. In the menu, the mouse drags it.
fn slide(
    sliders: Query<(&Slider, &Interaction, &RelativeCursorPosition, &Children)>,
    (mut nodes, mut texts): (Query<&mut Node>, Query<&mut Text>),
    (keys, mut graph, mut sinew): (Res<ButtonInput<KeyCode>>, ResMut<Graph>, ResMut<Sinew>),
) -> Result {
    for (&Slider((name, unit, most, key, setting)), interaction, cursor, parts) in &sliders {
        let value = setting(&mut graph.lag);
        if keys.just_pressed(key) {
            *value = if *value >= most { 0.0 } else { (*value + most / 8.0).min(most) };
        } else if let (Interaction::Pressed, Some(at)) = (interaction, cursor.normalized) {
            *value = ((at.x + 0.5).clamp(0.0, 1.0) * most).round();
        }

        nodes.get_mut(parts[0])?.width = percent((*value / most).min(1.0) * 100.0);
        texts.get_mut(parts[1])?.set_if_neq(Text(format!(" {name:<24}{value:>7.0} {unit}")));
    }

    sinew.set_lag(graph.lag);
    Ok(())
}

fn sample(sinew: Res<Sinew>, time: Res<Time<Real>>, mut graph: ResMut<Graph>) {
    let now = time.elapsed_secs();
    let samples = &mut graph.samples;

    // A client that has joined again counts from 0.
    if sinew.client().is_none_or(|client| *client.status() == ClientStatus::Joining) {
        samples.clear();
    }
    if samples.back().is_none_or(|last| now >= last.0 + PERIOD) {
        samples.extend(sinew.client().map(|client| (now, client.stats())));
        samples.drain(..samples.len().saturating_sub(COLUMNS + 1));
    }
}

/// A column with a correction is red, and full.
fn draw(mut columns: Query<(&Column, &mut Node, &mut BackgroundColor)>, graph: Res<Graph>) {
    for (&Column(at), mut node, mut color) in &mut columns {
        let Some((before, after)) = graph.samples.get(at).zip(graph.samples.get(at + 1)) else {
            continue;
        };

        let (share, paint) = if after.1.corrections > before.1.corrections {
            (1.0, Color::srgb(0.9, 0.2, 0.15))
        } else {
            ((after.1.round_trip.as_secs_f32() * 1000.0 / TALLEST).min(1.0), BLUE)
        };

        node.height = percent(share * 100.0);
        color.0 = paint;
    }
}

fn describe(mut text: Single<&mut Text, With<Figures>>, sinew: Res<Sinew>, graph: Res<Graph>) {
    #[cfg(not(target_family = "wasm"))]
    if let Some(session) = sinew.session() {
        text.set_if_neq(Text(describe_peers(session.status(), session.stats())));
        return;
    }

    let span = graph.samples.front().zip(graph.samples.back());
    let lines = match (sinew.server(), sinew.client().map(|client| client.status()), span) {
        (Some(server), ..) => format!(
            "Hosting; {} joined\nlate presses {}, discarded {}",
            server.members().count(),
            server.stats().late_presses,
            server.stats().discarded_presses
        ),
        (_, Some(ClientStatus::Ended(reason)), _) => format!("The match is over: {reason}."),
        (_, Some(ClientStatus::Joined), Some(((since, first), (now, last)))) => {
            let rate = |bytes: u64| bytes as f32 / 1000.0 / (now - since).max(PERIOD);
            format!(
                "round trip {} ms, {} ticks ahead\nothers {:.0} ms behind\nup   {:>4.1} KB/s, {:>2.0}% lost\ndown {:>4.1} KB/s, {:>2.0}% lost\ncorrections {}\n{:.LETTERS$}",
                last.round_trip.as_millis(),
                last.predicted,
                last.view_delay.seconds() * 1000.0,
                rate(last.bytes_up - first.bytes_up),
                last.loss_up * 100.0,
                rate(last.bytes_down - first.bytes_down),
                last.loss_down * 100.0,
                last.corrections,
                graph.corrected,
            )
        }
        _ => "Joining".into(),
    };

    text.set_if_neq(Text(lines));
}

#[cfg(not(target_family = "wasm"))]
fn describe_peers(
    status: &ClientStatus,
    stats: bevy_sinew::sinew::net::p2p::SessionStats,
) -> String {
    match status {
        ClientStatus::Ended(reason) => format!("The match is over: {reason}."),
        ClientStatus::Joined => format!(
            "round trip {} ms\nrollbacks {}, of {} ticks at most\nwaited {:.1} s\n{} ticks compared, and equal",
            stats.round_trip.as_millis(),
            stats.rollbacks,
            stats.longest_rollback,
            stats.stalled.as_secs_f32(),
            stats.compared_ticks,
        ),
        _ => "Waiting for the other peers".into(),
    }
}
