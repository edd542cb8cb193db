//! How the match stands: its score, its clock, the goal, any boss, and the scoreboard.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::content::presentation::Goal;
use bevy_sinew::sinew::sim::{self, Holder};

use super::{MARGIN, View, attribute_of, health_of, match_passes, match_tags};
use crate::bodies::{look_of, team_color};
use crate::canvas::{Canvas, GOLD, LEFT, MIDDLE, PALE, PANEL, RIGHT, TOP, area, wrapped};
use crate::words::{keys_in_cell, pawn_name, pawn_title, spaced};

/// The seconds below which the clock is red.
const HURRY: f32 = 10.0;
/// The metres within which a boss's health is shown.
const BOSS_RANGE: f32 = 35.0;
/// The most rows of the scoreboard.
const MAX_ROWS: usize = 12;

pub(crate) fn clock_text(seconds: f32) -> String {
    let whole = seconds.ceil() as u32;
    format!("{}:{:02}", whole / 60, whole % 60)
}

pub(super) fn draw(canvas: &mut Canvas, view: &View<'_>) {
    let mut top = Vec2::new(view.area.center().x, view.area.min.y + MARGIN);
    top.y += draw_score(canvas, view, top);

    let width = (view.area.width() - 2.0 * MARGIN).min(620.0);
    for line in wrapped(&goal(view), 16.0, width - 16.0) {
        top.y = canvas.caption(top, TOP, 16.0, Color::WHITE, &line).max.y;
    }

    top.y += 8.0;
    let is_near = |pawn: &&sim::Pawn| pawn.position().distance(view.pawn.position()) < BOSS_RANGE;
    for boss in view.sinew.simulation().world().pawns().iter().filter(is_near) {
        let is_boss =
            look_of(boss, view.sinew).is_some_and(|look| look.boss) && !boss.actor().is_dead();
        let Some(health) = health_of(view.sinew, boss.id()).filter(|_| is_boss) else { continue };

        let rect = area(top - Vec2::X * width * 0.4, width * 0.8, 20.0);
        canvas.bar(rect, health, team_color(boss.team()));
        canvas.text(rect.center(), MIDDLE, 14.0, Color::WHITE, pawn_title(boss, view.sinew));
        top.y += 24.0;
    }
}

/// Draws the clock between the first two teams' scores, and returns the height of that.
fn draw_score(canvas: &mut Canvas, view: &View<'_>, top: Vec2) -> f32 {
    let sinew = view.sinew;
    let hud = &sinew.presentation().hud;
    let mut height = 0.0;

    let clock = hud.clock.and_then(|clock| attribute_of(sinew, Holder::Match.id(), clock));
    if let Some((seconds, _)) = clock.filter(|(seconds, _)| *seconds > 0.0) {
        let color = if seconds < HURRY { Color::srgb(1.0, 0.45, 0.35) } else { Color::WHITE };
        canvas.caption(top, TOP, 20.0, color, &clock_text(seconds));
        height = 40.0;
    }

    let Some(score) = sinew.content().match_rules().and_then(|rules| rules.score) else {
        return height;
    };
    for ((_, team), side) in sinew.content().teams().iter().zip([-1.0, 1.0]) {
        let holder = Holder::Team(team.number).id();
        let Some((score, _)) = attribute_of(sinew, holder, score) else { continue };
        let rect =
            Rect::from_center_size(top + Vec2::new(side * 70.0, 17.0), Vec2::new(56.0, 34.0));
        canvas.rect(rect, team_color(team.number));
        canvas.text(rect.center(), MIDDLE, 24.0, Color::WHITE, format!("{score:.0}"));
        height = 40.0;

        if let Some((progress, Some(most))) =
            hud.progress.and_then(|progress| attribute_of(sinew, holder, progress))
        {
            let strip =
                Rect::from_center_size(top + Vec2::new(side * 164.0, 17.0), Vec2::new(120.0, 10.0));
            canvas.bar(strip, progress / most, team_color(team.number));
        }
    }
    height
}

/// The first goal that holds. A pack with none at all has its match's tags shown, which are its phase.
fn goal(view: &View<'_>) -> String {
    let sinew = view.sinew;
    let of_scene = crate::level::scene(sinew).into_iter().flat_map(|scene| &scene.goals);
    let mut goals = of_scene.chain(&sinew.presentation().hud.goals).peekable();

    if goals.peek().is_none() {
        return match_tags(sinew)
            .map(|tag| spaced(sinew.names().tags().name(tag)))
            .collect::<Vec<_>>()
            .join(", ");
    }

    let value = |name: &str| {
        let number = sinew.names().find(name).and_then(|id| view.attribute(id));
        let keys = || {
            keys_in_cell(view.player?.input(), sinew.names().find(name)?, view.pawn)
                .map(|keys| format!("[{keys}]"))
        };
        number.map(|(value, _)| format!("{:.0}", value.ceil())).or_else(keys).unwrap_or_default()
    };
    goals
        .find(|goal| match_passes(sinew, goal.when.as_ref()))
        .map_or(String::new(), |goal: &Goal| goal.fill(value))
}

/// Draws each player's figures under `top`, by team and then best first. Returns the bottom of that.
pub(crate) fn draw_scoreboard(canvas: &mut Canvas, top: Vec2, sinew: &Sinew) -> f32 {
    const NAMES: f32 = 270.0;
    const COLUMN: f32 = 100.0;
    const ROW: f32 = 26.0;

    let columns = &sinew.presentation().hud.scoreboard;
    if columns.is_empty() {
        return top.y;
    }

    let figures = |pawn: &sim::Pawn| {
        let player = pawn.player()?;
        Some(
            columns
                .iter()
                .map(|id| attribute_of(sinew, player, *id).map(|(value, _)| value))
                .collect::<Vec<_>>(),
        )
    };
    let pawns = sinew.simulation().world().pawns().iter();
    let mut rows: Vec<_> = pawns.filter_map(|pawn| Some((pawn, figures(pawn)?))).collect();
    rows.sort_by_key(|(pawn, figures)| (pawn.team(), -figures[0].unwrap_or(0.0) as i64));

    let width = NAMES + COLUMN * columns.len() as f32;
    let row_at =
        |row: usize| area(top + Vec2::new(-width / 2.0, ROW * row as f32), width, ROW - 2.0);
    let cell = |rect: Rect, column: usize| {
        rect.min + Vec2::new(NAMES + COLUMN * (column + 1) as f32 - 10.0, 12.0)
    };

    canvas.rect(row_at(0), PANEL);
    for (column, id) in columns.iter().enumerate() {
        canvas.text(cell(row_at(0), column), RIGHT, 14.0, PALE, spaced(sinew.names().of(*id)));
    }

    for (index, (pawn, figures)) in rows.iter().take(MAX_ROWS).enumerate() {
        let rect = row_at(index + 1);
        let is_person = pawn.controller().is_some();
        let name = if is_person {
            format!("{} ({})", pawn_name(pawn, sinew), pawn_title(pawn, sinew))
        } else {
            pawn_name(pawn, sinew)
        };
        let ink = if is_person { GOLD } else { Color::WHITE };

        canvas.rect(rect, team_color(pawn.team()).darker(0.12).with_alpha(0.85));
        canvas.text(rect.min + Vec2::new(10.0, 12.0), LEFT, 15.0, ink, name);
        for (column, figure) in figures.iter().enumerate() {
            canvas.text(
                cell(rect, column),
                RIGHT,
                15.0,
                ink,
                figure.map_or("-".into(), |value| format!("{value:.0}")),
            );
        }
    }
    row_at(rows.len().min(MAX_ROWS)).max.y
}
