//! Each player's bars, abilities, effects and keys.

mod game;
mod readings;

use bevy::prelude::*;
use bevy_sinew::prelude::*;

pub(crate) use self::readings::key_name;
use self::readings::{Gauge, abilities, effects, keys, standings, story, weapon};
use crate::cameras::{self, ViewOf};

pub(crate) const PANEL: Color = Color::srgba(0.04, 0.06, 0.1, 0.72);
const BAR_COLORS: [Color; 3] =
    [Color::srgb(0.8, 0.2, 0.2), Color::srgb(0.2, 0.6, 0.3), Color::srgb(0.25, 0.45, 0.85)];

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(add_hud).add_systems(Update, (place, fill, aim.after(cameras::follow)));
}

pub(crate) fn label(text: impl Into<String>, size: f32) -> impl Bundle {
    (Text::new(text), TextFont::from_font_size(size))
}

#[derive(Component)]
struct Hud;

#[derive(Component)]
struct Crosshair;

/// A part of a HUD: a row of gauges, which are added and removed to match.
#[derive(Component, Clone, Copy)]
enum Panel {
    Bars,
    Abilities,
    Effects,
    Keys,
    Standings,
    Prompt,
}

impl Panel {
    fn layout(self) -> Node {
        let column = Node {
            position_type: PositionType::Absolute,
            flex_direction: FlexDirection::Column,
            left: px(12),
            row_gap: px(4),
            ..default()
        };

        match self {
            Self::Bars => Node { bottom: px(80), ..column },
            Self::Effects => Node { bottom: px(80), left: Val::Auto, right: px(12), ..column },
            Self::Prompt => {
                Node { top: percent(62), right: px(12), align_items: AlignItems::Center, ..column }
            }
            Self::Keys => Node { top: px(12), row_gap: px(0), ..column },
            Self::Standings => {
                Node { top: px(12), left: Val::Auto, right: px(12), row_gap: px(0), ..column }
            }
            Self::Abilities => Node {
                bottom: px(32),
                right: px(12),
                flex_direction: FlexDirection::Row,
                column_gap: px(4),
                justify_content: JustifyContent::Center,
                ..column
            },
        }
    }

    fn gauge(self) -> impl Bundle {
        let (width, size, justify) = match self {
            Self::Bars | Self::Effects | Self::Standings => (190.0, 14.0, Justify::Left),
            Self::Keys => (220.0, 12.0, Justify::Left),
            Self::Abilities => (84.0, 12.0, Justify::Center),
            Self::Prompt => (140.0, 18.0, Justify::Center),
        };

        let fill = Node {
            position_type: PositionType::Absolute,
            left: px(0),
            top: px(0),
            bottom: px(0),
            ..default()
        };

        let text = (label("", size), TextLayout::new(justify, LineBreak::NoWrap));
        let (across, down) = if matches!(self, Self::Abilities | Self::Prompt) {
            (JustifyContent::Center, 6)
        } else {
            (JustifyContent::Start, 2)
        };

        let node = Node {
            width: px(width),
            min_width: px(0),
            padding: UiRect::axes(px(6), px(down)),
            justify_content: across,
            overflow: Overflow::clip(),
            ..default()
        };

        (node, BackgroundColor(PANEL), children![(fill, BackgroundColor::DEFAULT), text])
    }
}

fn add_hud(added: On<Add, Player>, mut commands: Commands) {
    let area = Node { position_type: PositionType::Absolute, height: percent(100), ..default() };
    commands.spawn((Hud, area, ViewOf(added.entity))).with_children(|hud| {
        for panel in [
            Panel::Bars,
            Panel::Abilities,
            Panel::Effects,
            Panel::Keys,
            Panel::Standings,
            Panel::Prompt,
        ] {
            hud.spawn((panel, panel.layout(), ViewOf(added.entity)));
        }
    });

    let ring = Node {
        position_type: PositionType::Absolute,
        width: px(10),
        height: px(10),
        border: UiRect::all(px(2)),
        border_radius: BorderRadius::MAX,
        ..default()
    };

    commands.spawn((Crosshair, ring, BorderColor::all(Color::WHITE), ViewOf(added.entity)));
}

fn place(mut huds: Query<(&mut Node, &ViewOf), With<Hud>>, players: Query<&Player>) {
    let share = 100.0 / players.iter().len() as f32;
    for (mut node, of) in &mut huds {
        let before = players
            .iter()
            .filter(|other| players.get(of.0).is_ok_and(|player| other.0 < player.0))
            .count();

        let placed =
            Node { left: percent(share * before as f32), width: percent(share), ..node.clone() };
        node.set_if_neq(placed);
    }
}

/// The camera is beside the eyes, so the crosshair goes where the shot would, not in the middle.
fn aim(
    mut rings: Query<(&mut Node, &mut Visibility, &ViewOf), With<Crosshair>>,
    cameras: Query<(&Camera, &Transform, &ViewOf)>,
    looks: Query<(&Look, &Tags)>,
    sinew: Res<Sinew>,
) {
    for (mut node, mut visibility, of) in &mut rings {
        let seen = looks
            .get(of.0)
            .ok()
            .filter(|(_, tags)| cameras::is_behind(tags) && !sinew.is_paused())
            .zip(cameras.iter().find(|camera| camera.2.0 == of.0));

        let at = seen.and_then(|((look, _), (camera, place, _))| {
            camera.world_to_viewport(&(*place).into(), cameras::aimed_at(look, &sinew)).ok()
        });

        visibility.set_if_neq(if at.is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        if let Some(at) = at {
            node.left = px(at.x - 5.0);
            node.top = px(at.y - 5.0);
        }
    }
}

type Gauges<'w, 's> = (
    Query<'w, 's, &'static Children>,
    Query<'w, 's, (&'static mut Node, &'static mut BackgroundColor)>,
    Query<'w, 's, &'static mut Text>,
);

/// Makes each panel's gauges match its pawn.
fn fill(
    panels: Query<(Entity, &Panel, &ViewOf)>,
    pawns: Query<(&Simulated, &Player, &Attributes, &Body, Option<&bevy_sinew::Prompt>)>,
    (children, mut fills, mut texts): Gauges,
    (sinew, players, game): (Res<Sinew>, Res<Players>, Res<crate::games::Game>),
    mut commands: Commands,
) {
    for (entity, &panel, of) in &panels {
        let Ok((id, player, attributes, body, prompt)) = pawns.get(of.0) else { continue };
        let Some((pawn, input)) =
            sinew.pawn(id.id()).zip(players.get(player.0).map(|player| player.input()))
        else {
            continue;
        };

        let gauges = match panel {
            Panel::Bars => {
                let limited = attributes
                    .iter()
                    .filter_map(|(name, value, most)| Some((name, value, game.bar(name, most)?)))
                    .zip(BAR_COLORS.into_iter().cycle());

                limited
                    .map(|((name, value, most), color)| Gauge {
                        text: format!("{name:<16}{value:>5.0}"),
                        full: value / most,
                        color,
                    })
                    .chain(weapon(pawn, &sinew))
                    .collect()
            }
            Panel::Abilities => abilities(pawn, input, &sinew),
            Panel::Standings => {
                game::phase(&sinew).into_iter().chain(standings(pawn, &sinew)).collect()
            }
            Panel::Prompt => prompt.map(game::prompt).into_iter().collect(),
            Panel::Effects => {
                let spoke = players
                    .get(player.0)
                    .and_then(|local_player| local_player.command_builder().spoke());
                game::items(pawn, &sinew)
                    .into_iter()
                    .chain(effects(pawn, &sinew))
                    .chain(story(pawn, spoke, &sinew))
                    .collect()
            }
            Panel::Keys => {
                let text = format!("Player {:<9}{}", player.0, body.mode.replace('_', " "));
                keys(
                    pawn,
                    Gauge { text, full: 1.0, color: crate::bodies::color_of(Some(player)) },
                    input,
                    &sinew,
                )
            }
        };

        let shown = children.get(entity).map_or(&[][..], |shown| shown);
        for spare in shown.iter().skip(gauges.len()) {
            commands.entity(*spare).despawn();
        }
        for _ in shown.len()..gauges.len() {
            commands.spawn((panel.gauge(), ChildOf(entity)));
        }

        for (gauge, parts) in gauges.into_iter().zip(children.iter_many(shown)) {
            if let Ok(((mut node, mut color), mut text)) =
                fills.get_mut(parts[0]).and_then(|fill| Ok((fill, texts.get_mut(parts[1])?)))
            {
                node.reborrow()
                    .map_unchanged(|node| &mut node.width)
                    .set_if_neq(percent(gauge.full.clamp(0.0, 1.0) * 100.0));
                color.set_if_neq(BackgroundColor(gauge.color));
                text.set_if_neq(Text(gauge.text));
            }
        }
    }
}
