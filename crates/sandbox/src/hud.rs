//! Each player's bars, abilities, effects and keys.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::core::Time as Span;
use bevy_sinew::sinew::input::{ActionId, Keys, PlayerInput};
use bevy_sinew::sinew::sim;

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
enum Shelf {
    Bars,
    Abilities,
    Effects,
    Keys,
}

/// Text over a fill.
struct Gauge {
    text: String,
    full: f32,
    color: Color,
}

impl Shelf {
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
            Self::Keys => Node { top: px(12), row_gap: px(0), ..column },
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
            Self::Bars | Self::Effects => (190.0, 14.0, Justify::Left),
            Self::Keys => (220.0, 12.0, Justify::Left),
            Self::Abilities => (84.0, 12.0, Justify::Center),
        };
        let fill = Node {
            position_type: PositionType::Absolute,
            left: px(0),
            top: px(0),
            bottom: px(0),
            ..default()
        };
        let text = (label("", size), TextLayout::new(justify, LineBreak::NoWrap));
        let (across, down) = if matches!(self, Self::Abilities) {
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
        for shelf in [Shelf::Bars, Shelf::Abilities, Shelf::Effects, Shelf::Keys] {
            hud.spawn((shelf, shelf.layout(), ViewOf(added.entity)));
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
            .filter(|other| players.get(of.0).is_ok_and(|own| other.0 < own.0))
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
        at.inspect(|at| (node.left, node.top) = (px(at.x - 5.0), px(at.y - 5.0)));
    }
}

/// Keys as a player would say them.
pub(crate) fn key_name(keys: Option<Keys>) -> String {
    let short = [
        ("Digit", ""),
        ("MouseLeft", "LMB"),
        ("MouseRight", "RMB"),
        ("MouseMove", "Mouse"),
        ("Pad", ""),
        ("LeftStickPress", "L3"),
        ("RightStickPress", "R3"),
    ];
    keys.map_or("-".into(), |keys| {
        short.iter().fold(keys.to_string(), |name, (long, short)| name.replace(long, short))
    })
}

/// All the keys that an action has now, on the device used last.
fn prompt(input: &PlayerInput, action: ActionId) -> Option<String> {
    let keys = input
        .rules()
        .bindings()
        .filter(|(at, binding)| {
            binding.action == action
                && input.stack().iter().any(|entry| entry.context == at.context)
        })
        .filter_map(|(at, _)| input.keys(at));
    let names: Vec<_> = keys
        .filter(|keys| keys.control().family() == input.last_family())
        .map(|keys| key_name(Some(keys)))
        .collect();
    (!names.is_empty()).then(|| names.join(" "))
}

fn abilities(pawn: &sim::Pawn, input: &PlayerInput, sinew: &Sinew) -> Vec<Gauge> {
    let (content, actor) = (sinew.content(), pawn.actor());
    let gauges = pawn.configs().abilities(content.input()).filter_map(|binding| {
        let ability = actor
            .abilities()
            .find(|ability| content.abilities().abilities()[*ability].input == Some(binding.tag))?;
        let text = format!(
            "{}\n{}",
            content.names().of(ability).trim_start_matches("GA_"),
            prompt(input, binding.action)?
        );
        Some(match actor.cooldown(ability) {
            _ if actor.running().any(|running| running == ability) => {
                Gauge { text, full: 1.0, color: BAR_COLORS[2] }
            }
            Some(cooldown) => Gauge {
                text,
                full: (cooldown.ready - actor.clock()).seconds() / cooldown.each.seconds(),
                color: Color::srgb(0.75, 0.45, 0.1),
            },
            None => Gauge { text, full: 0.0, color: Color::NONE },
        })
    });
    gauges.collect()
}

fn weapon(pawn: &sim::Pawn, sinew: &Sinew) -> Option<Gauge> {
    let held = pawn.arms().in_hand()?;
    let magazine = sinew.content().weapons()[held.weapon].magazine;
    let rounds = match held.reserve {
        _ if pawn.arms().is_reloading() => "reloading".into(),
        _ if magazine == 0 => String::new(),
        Some(reserve) => format!("{}+{reserve}", held.loaded),
        None => held.loaded.to_string(),
    };
    let full = f32::from(held.loaded) / f32::from(magazine.max(1));
    Some(Gauge {
        text: format!("{:<12}{rounds:>9}", sinew.names().of(held.weapon)),
        full,
        color: Color::srgb(0.4, 0.4, 0.45),
    })
}

fn effects(pawn: &sim::Pawn, sinew: &Sinew) -> Vec<Gauge> {
    let actor = pawn.actor();
    let timed = actor.effects().iter().filter(|active| active.expires != Span::NEVER);
    let text = |name, left: Span| format!("{name:<14}{:>5.1} s", left.seconds());
    timed
        .map(|active| Gauge {
            text: text(sinew.names().of(active.effect), active.expires - actor.clock()),
            full: 1.0,
            color: Color::srgb(0.1, 0.5, 0.5),
        })
        .collect()
}

/// The pawn's mode, the spoke that its player points at, and the narrative flags.
fn story(pawn: &sim::Pawn, spoke: Option<u8>, sinew: &Sinew) -> Vec<Gauge> {
    let names = sinew.names();
    let flag = |flag: sim::Flag| names.tags().name(flag.tag).rsplit('.').next().map(String::from);
    let flags = sinew
        .simulation()
        .world()
        .flags()
        .iter()
        .filter(|flag| flag.value.is_some())
        .filter_map(flag);
    let lines = [
        pawn.mode().map(|mode| format!("Mode: {}", names.of(mode))),
        spoke.map(|spoke| format!("Spoke {spoke}")),
    ];
    lines
        .into_iter()
        .flatten()
        .chain(flags)
        .map(|text| Gauge { text, full: 0.0, color: Color::NONE })
        .collect()
}

fn keys(pawn: &sim::Pawn, heading: Gauge, input: &PlayerInput, sinew: &Sinew) -> Vec<Gauge> {
    let rules = sinew.content().input();
    let natives = pawn
        .configs()
        .iter()
        .flat_map(|config| &rules.configs()[config].native)
        .map(|binding| binding.action);
    let lines = natives.chain(sinew.names().find("IA_Menu")).filter_map(|action| {
        Some(format!("{:<15} {}", rules.actions()[action].name, prompt(input, action)?))
    });
    [heading]
        .into_iter()
        .chain(lines.map(|text| Gauge { text, full: 0.0, color: Color::NONE }))
        .collect()
}

type Gauges<'w, 's> = (
    Query<'w, 's, &'static Children>,
    Query<'w, 's, (&'static mut Node, &'static mut BackgroundColor)>,
    Query<'w, 's, &'static mut Text>,
);

fn fill(
    shelves: Query<(Entity, &Shelf, &ViewOf)>,
    pawns: Query<(&Simulated, &Player, &Attributes, &Body)>,
    (children, mut fills, mut texts): Gauges,
    (sinew, players, game): (Res<Sinew>, Res<Players>, Res<crate::games::Game>),
    mut commands: Commands,
) {
    for (entity, &shelf, of) in &shelves {
        let Ok((id, player, attributes, body)) = pawns.get(of.0) else { continue };
        let Some((pawn, input)) =
            sinew.pawn(id.id()).zip(players.get(player.0).map(|player| player.input()))
        else {
            continue;
        };
        let gauges = match shelf {
            Shelf::Bars => {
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
            Shelf::Abilities => abilities(pawn, input, &sinew),
            Shelf::Effects => {
                let spoke = players.get(player.0).and_then(|own| own.commander().spoke());
                effects(pawn, &sinew).into_iter().chain(story(pawn, spoke, &sinew)).collect()
            }
            Shelf::Keys => {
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
        shown.iter().skip(gauges.len()).for_each(|spare| commands.entity(*spare).despawn());
        (shown.len()..gauges.len())
            .for_each(|_| _ = commands.spawn((shelf.gauge(), ChildOf(entity))));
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
