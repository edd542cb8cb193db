//! What a player has: bars, a weapon, abilities, items, effects and keys.

use bevy::prelude::*;
use bevy_sinew::Prompt;
use bevy_sinew::sinew::ability::{AbilityId, AttributeId, Refusal};
use bevy_sinew::sinew::content::presentation::{BarDef, LookDef};
use bevy_sinew::sinew::core::Time as Span;
use bevy_sinew::sinew::input::{ActionId, PlayerInput};
use bevy_sinew::sinew::sim::PawnDefId;

use super::{MARGIN, View};
use crate::canvas::{
    ACCENT, Canvas, GOLD, LEFT, MIDDLE, PALE, PANEL, RIGHT, TOP, TOP_LEFT, area, color_of,
    text_size,
};
use crate::session::heroes;
use crate::words::{live_keys, spaced};

const BAR_COLORS: [Color; 3] =
    [Color::srgb(0.86, 0.24, 0.22), Color::srgb(0.22, 0.66, 0.34), Color::srgb(0.25, 0.48, 0.92)];
/// The width of the bars on the left, and of the weapon and the items on the right.
const SIDE: f32 = 200.0;
const TILE_HEIGHT: f32 = 44.0;

pub(super) fn draw(canvas: &mut Canvas, view: &View<'_>, prompt: Option<&Prompt>) {
    let input = view.player.map(|player| player.input());
    let tiles = input.map_or(Vec::new(), |input| abilities(view, input));
    let width = draw_abilities(canvas, view, &tiles);

    // The sides go above the abilities if there is no room beside them.
    let is_crowded = width + 2.0 * (SIDE + 2.0 * MARGIN) > view.area.width();
    let bottom = view.area.max.y - MARGIN - 4.0 - if is_crowded { TILE_HEIGHT + 8.0 } else { 0.0 };
    draw_bars(canvas, view, bottom);
    let above_weapon = draw_weapon(canvas, view, bottom);
    draw_belongings(canvas, view, above_weapon);

    if let Some(input) = input {
        draw_keys(canvas, view, input);
        draw_hero_keys(canvas, view, input);
    }
    if let Some(prompt) = prompt {
        draw_prompt(canvas, view, prompt, input);
    }
}

/// The bars that the pack has for the pawn's cell and mode, or in a pack with none, one for each attribute that has a maximum.
fn bars<'a>(view: &View<'a>) -> Vec<(AttributeId, Option<&'a BarDef>)> {
    let defs = &view.sinew.presentation().bars;
    let actor = view.pawn.actor();
    if defs.is_empty() {
        let has_maximum =
            |id: &AttributeId| view.attribute(*id).is_some_and(|(_, most)| most.is_some());
        return actor
            .attributes()
            .map(|(id, _)| id)
            .filter(has_maximum)
            .map(|id| (id, None))
            .collect();
    }

    let suits = |def: &BarDef| {
        (def.cells.is_empty() || actor.cell().is_some_and(|cell| def.cells.contains(&cell)))
            && (def.modes.is_empty()
                || view.pawn.mode().is_some_and(|mode| def.modes.contains(&mode)))
    };
    defs.iter().filter(|(_, def)| suits(def)).map(|(id, def)| (*id, Some(def))).collect()
}

fn draw_bars(canvas: &mut Canvas, view: &View<'_>, mut bottom: f32) {
    let mut bars = bars(view);
    bars.sort_by_key(|(id, _)| !view.sinew.content().abilities().attributes()[*id].is_fatal());

    for ((id, def), usual) in bars.into_iter().zip(BAR_COLORS.into_iter().cycle()) {
        let Some((value, most)) = view.attribute(id) else { continue };
        let full = def.and_then(|def| def.full).or(most).map_or(0.0, |most| value / most);
        let color = def.and_then(|def| def.color).map_or(usual, color_of);

        bottom -= 22.0;
        let rect = area(Vec2::new(view.area.min.x + MARGIN, bottom), SIDE, 22.0);
        canvas.bar(rect, full, color);
        canvas.text(
            rect.min + Vec2::new(8.0, 11.0),
            LEFT,
            14.0,
            Color::WHITE,
            spaced(view.sinew.names().of(id)),
        );
        canvas.text(
            rect.max - Vec2::new(8.0, 11.0),
            RIGHT,
            14.0,
            Color::WHITE,
            format!("{value:.0}"),
        );
        bottom -= 4.0;
    }
}

/// Draws the weapon in hand, and returns the top of that.
fn draw_weapon(canvas: &mut Canvas, view: &View<'_>, bottom: f32) -> f32 {
    let Some(held) = view.pawn.loadout().in_hand() else { return bottom };
    let magazine = view.sinew.content().weapons()[held.weapon].magazine;
    let rounds = match held.reserve {
        _ if view.pawn.loadout().is_reloading() => "...".into(),
        _ if magazine == 0 => String::new(),
        Some(reserve) => format!("{}/{reserve}", held.loaded),
        None => held.loaded.to_string(),
    };

    let rect =
        area(Vec2::new(view.area.max.x - MARGIN - SIDE, bottom - TILE_HEIGHT), SIDE, TILE_HEIGHT);
    canvas.rect(rect, PANEL);
    canvas.text(
        rect.min + Vec2::new(8.0, 20.0),
        LEFT,
        13.0,
        PALE,
        spaced(view.sinew.names().of(held.weapon)),
    );
    canvas.text(rect.min + Vec2::new(SIDE - 8.0, 20.0), RIGHT, 20.0, Color::WHITE, rounds);
    if magazine > 0 {
        let strip = area(rect.min + Vec2::new(8.0, 35.0), SIDE - 16.0, 4.0);
        canvas.bar(strip, f32::from(held.loaded) / f32::from(magazine), GOLD);
    }
    rect.min.y - 6.0
}

/// Lists the pawn's items, with those that are equipped in gold, and its timed effects.
fn draw_belongings(canvas: &mut Canvas, view: &View<'_>, mut bottom: f32) {
    let actor = view.pawn.actor();
    let names = view.sinew.names();

    let items = view.pawn.inventory().stacks().iter().map(|stack| {
        let title = view.sinew.content().items()[stack.item].title.clone();
        let count = if stack.count > 1 { stack.count.to_string() } else { String::new() };
        let color = if stack.slot.is_some() { GOLD } else { Color::WHITE };
        (title.unwrap_or_else(|| spaced(names.of(stack.item))), count, color)
    });
    let timed =
        actor.effects().iter().filter(|active| active.expires != Span::NEVER).map(|active| {
            let left = (active.expires - actor.clock()).seconds();
            (spaced(names.of(active.effect)), format!("{left:.1} s"), Color::srgb(0.45, 0.9, 0.9))
        });

    for (title, amount, color) in items.chain(timed) {
        bottom -= 22.0;
        let rect = area(Vec2::new(view.area.max.x - MARGIN - SIDE, bottom), SIDE, 20.0);
        canvas.rect(rect, PANEL);
        canvas.text(rect.min + Vec2::new(8.0, 10.0), LEFT, 13.0, color, title);
        canvas.text(rect.max - Vec2::new(8.0, 10.0), RIGHT, 13.0, color, amount);
    }
}

/// Whether only its cooldown or its running could keep an ability from starting.
fn is_usable(view: &View<'_>, ability: AbilityId) -> bool {
    let refusal =
        view.pawn.actor().can_activate(view.sinew.content().abilities(), ability, &[]).err();
    matches!(refusal, None | Some(Refusal::AlreadyActive | Refusal::OnCooldown { .. }))
}

/// Each ability that a key starts now, with that action. Of those that share a key, the one that needs no motion is taken.
fn bound_abilities(view: &View<'_>) -> Vec<(AbilityId, ActionId)> {
    let content = view.sinew.content();
    let actor = view.pawn.actor();

    let bound = view.pawn.configs().abilities(content.input()).filter_map(|binding| {
        let defs = actor.abilities().map(|id| (id, &content.abilities().abilities()[id]));
        let answering = defs.filter(|(_, def)| def.input == Some(binding.tag));
        let (id, _) =
            answering.min_by_key(|(id, def)| (def.motion.is_some(), !is_usable(view, *id)))?;
        Some((id, binding.action))
    });
    bound.collect()
}

struct Tile {
    name: String,
    keys: String,
    /// The share of the tile that is filled, and with what.
    fill: (f32, Color),
    is_ready: bool,
}

fn abilities(view: &View<'_>, input: &PlayerInput) -> Vec<Tile> {
    let actor = view.pawn.actor();
    let heroes = heroes(view.sinew);
    let chooses_hero = |action| heroes.iter().any(|(_, look)| look.chosen_with == Some(action));

    let tile = |(ability, action): (AbilityId, ActionId)| {
        let fill = match actor.cooldown(ability) {
            _ if actor.running().any(|running| running == ability) => (1.0, ACCENT),
            Some(cooldown) => (
                (cooldown.ready - actor.clock()).seconds() / cooldown.each.seconds(),
                GOLD.with_alpha(0.6),
            ),
            None => (0.0, Color::NONE),
        };
        let is_ready = is_usable(view, ability);
        Some(Tile {
            name: spaced(view.sinew.names().of(ability)),
            keys: live_keys(input, action)?,
            fill,
            is_ready,
        })
    };
    bound_abilities(view)
        .into_iter()
        .filter(|(_, action)| !chooses_hero(*action))
        .filter_map(tile)
        .collect()
}

/// Draws the abilities in a row, and returns its width.
fn draw_abilities(canvas: &mut Canvas, view: &View<'_>, tiles: &[Tile]) -> f32 {
    let width_at = |tile: &Tile, size: f32| {
        text_size(&tile.name, size).x.max(text_size(&tile.keys, size + 3.0).x) + size * 1.6
    };
    let row_at = |size: f32| tiles.iter().map(|tile| width_at(tile, size) + 4.0).sum::<f32>();
    let size = (12.0 * (view.area.width() - 2.0 * MARGIN) / row_at(12.0)).min(12.0).floor();

    let mut left = view.area.center().x - row_at(size) / 2.0;
    for tile in tiles {
        let rect = area(
            Vec2::new(left, view.area.max.y - MARGIN - 4.0 - TILE_HEIGHT),
            width_at(tile, size),
            TILE_HEIGHT,
        );
        let alpha = if tile.is_ready { 1.0 } else { 0.4 };
        canvas.bar(rect, tile.fill.0, tile.fill.1);
        canvas.text(
            rect.center() - Vec2::Y * 9.0,
            MIDDLE,
            size + 3.0,
            Color::WHITE.with_alpha(alpha),
            &tile.keys,
        );
        canvas.text(
            rect.center() + Vec2::Y * 11.0,
            MIDDLE,
            size,
            PALE.with_alpha(alpha),
            &tile.name,
        );
        left = rect.max.x + 4.0;
    }
    row_at(size)
}

/// Lists the keys that move and look.
fn draw_keys(canvas: &mut Canvas, view: &View<'_>, input: &PlayerInput) {
    let rules = view.sinew.content().input();
    let natives = view.pawn.configs().iter().flat_map(|config| &rules.configs()[config].native);

    // Keys that do two things at once, as a stick moves and makes motions, are listed for the first.
    let mut lines = Vec::<(&str, String)>::new();
    for binding in natives {
        if let Some(keys) =
            live_keys(input, binding.action).filter(|keys| lines.iter().all(|line| line.1 != *keys))
        {
            lines.push((&rules.actions()[binding.action].name, keys));
        }
    }

    let top = view.area.min + Vec2::new(MARGIN, if view.is_narrow() { 170.0 } else { MARGIN });
    let lines: Vec<_> = lines.into_iter().map(|(name, keys)| format!("{keys:<8} {name}")).collect();
    let Some(width) = lines.iter().map(|line| text_size(line, 12.0).x).reduce(f32::max) else {
        return;
    };

    canvas.rect(area(top, width, 15.0 * lines.len() as f32).inflate(5.0), PANEL);
    for (row, line) in lines.into_iter().enumerate() {
        canvas.text(top + Vec2::Y * 15.0 * row as f32, TOP_LEFT, 12.0, Color::WHITE, line);
    }
}

/// Offers the other heroes to a player who is dead.
fn draw_hero_keys(canvas: &mut Canvas, view: &View<'_>, input: &PlayerInput) {
    let offer = |(id, look): (PawnDefId, &LookDef)| {
        Some(format!(
            "{} {}",
            live_keys(input, look.chosen_with?)?,
            spaced(view.sinew.names().of(id))
        ))
    };
    let offers: Vec<_> = heroes(view.sinew).into_iter().filter_map(offer).collect();

    if view.pawn.actor().is_dead() && !offers.is_empty() {
        let line = format!("Come back as:  {}", offers.join("   "));
        canvas.caption(view.area.center() + Vec2::Y * 150.0, TOP, 15.0, Color::WHITE, &line);
    }
}

/// What the pawn is offered to use, which fills as the key is held.
fn draw_prompt(canvas: &mut Canvas, view: &View<'_>, prompt: &Prompt, input: Option<&PlayerInput>) {
    let action = view.sinew.presentation().hud.interact;
    let keys = action.zip(input).and_then(|(action, input)| live_keys(input, action));
    let text = keys.map_or(prompt.text.clone(), |keys| format!("[{keys}] {}", prompt.text));

    let rect = Rect::from_center_size(
        view.area.center() + Vec2::Y * 110.0,
        text_size(&text, 18.0) + Vec2::new(28.0, 14.0),
    );
    canvas.bar(rect, prompt.progress, GOLD.with_alpha(0.7));
    canvas.text(rect.center(), MIDDLE, 18.0, Color::WHITE, text);
}
