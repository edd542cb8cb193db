//! The menu on the screen.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::input::PlayerInput;

use super::{Item, Menu, OpenMenu, keys};
use crate::canvas::label;
use crate::words::key_name;

/// How many rows fit in a column.
const ROWS: usize = 15;

#[derive(Component)]
pub(super) struct Screen;

#[derive(Component)]
pub(super) struct Row(pub usize);

pub(super) fn hover(
    rows: Query<(&Row, &Interaction)>,
    mut moves: MessageReader<CursorMoved>,
    mut menu: ResMut<Menu>,
) {
    let pointed =
        rows.iter().find(|row| *row.1 != Interaction::None).filter(|_| moves.read().count() > 0);
    if let Some((open, (row, _))) =
        menu.0.as_mut().filter(|open| open.listening.is_none()).zip(pointed)
    {
        open.row = row.0;
    }
}

fn caption(
    item: Item,
    open: &OpenMenu,
    input: &PlayerInput,
    sinew: &Sinew,
    players: usize,
) -> String {
    match item {
        Item::Resume => "Resume".into(),
        Item::Cell(cell) => format!("Play in {}", sinew.names().of(cell)),
        Item::Keys => "Change keys".into(),
        Item::SecondPlayer => if players > 1 { "Drop player 2" } else { "Add player 2" }.into(),
        Item::Restart => "Start again".into(),
        Item::TitleMenu => "Main menu".into(),
        Item::Quit => "Quit".into(),
        Item::Binding(binding) => format!(
            "{:<16}{:>12}",
            keys::purpose(input, binding),
            if open.listening == Some(binding) {
                "...".into()
            } else {
                key_name(input.keys(binding))
            }
        ),
        Item::ResetKeys => "Reset all".into(),
        Item::Back => "Back".into(),
    }
}

/// The title, the rows and the note.
type Page = (String, Vec<String>, String);

pub(super) fn draw(
    screens: Query<Entity, With<Screen>>,
    mut rows: Query<(&Row, &mut BackgroundColor)>,
    (menu, sinew, players): (Res<Menu>, Res<Sinew>, Res<Players>),
    mut shown: Local<Option<Page>>,
    mut commands: Commands,
) {
    let color = |row| {
        BackgroundColor(if menu.0.as_ref().is_some_and(|open| open.row == row) {
            Color::srgb(0.15, 0.4, 0.95)
        } else {
            Color::srgb(0.13, 0.15, 0.2)
        })
    };

    for (row, mut background) in rows.iter_mut() {
        background.set_if_neq(color(row.0));
    }

    let page = menu.0.as_ref().and_then(|open| {
        let input = players.get(open.player)?.input();
        let captions = open
            .items(input, &sinew)
            .into_iter()
            .map(|item| caption(item, open, input, &sinew, players.iter().len()));

        Some((
            if open.rebinding.is_some() {
                format!("Player {}'s keys", open.player)
            } else {
                "Paused".into()
            },
            captions.collect(),
            open.note.clone(),
        ))
    });

    if std::mem::replace(&mut *shown, page.clone()) == page {
        return;
    }
    for screen in screens.iter() {
        commands.entity(screen).despawn();
    }

    let Some((title, captions, note)) = page else { return };
    let flex_direction = FlexDirection::Column;
    let align_items = AlignItems::Center;
    let justify_content = JustifyContent::Center;
    let whole = Node {
        width: percent(100),
        height: percent(100),
        row_gap: px(14),
        flex_direction,
        align_items,
        justify_content,
        ..default()
    };

    commands
        .spawn((Screen, whole, BackgroundColor(Color::BLACK.with_alpha(0.75)), GlobalZIndex(50)))
        .with_children(|screen| {
            screen.spawn(label(title, 30.0));
            let grid_template_rows = RepeatedGridTrack::auto(captions.len().min(ROWS) as u16);
            screen
                .spawn(Node {
                    display: Display::Grid,
                    grid_auto_flow: GridAutoFlow::Column,
                    grid_template_rows,
                    row_gap: px(4),
                    column_gap: px(12),
                    ..default()
                })
                .with_children(|grid| {
                    for (row, caption) in captions.into_iter().enumerate() {
                        let node = Node {
                            width: px(300),
                            padding: UiRect::axes(px(12), px(6)),
                            ..default()
                        };

                        grid.spawn((
                            Row(row),
                            node,
                            Interaction::None,
                            color(row),
                            children![label(caption, 16.0)],
                        ));
                    }
                });

            screen.spawn((label(note, 15.0), Node { height: px(20), ..default() }));
        });
}
