//! The screens that are not play: the title menu, the choice of a hero, and a match's result.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_sinew::PawnCamera;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::sim::Holder;

use crate::canvas::{
    ACCENT, Canvas, GOLD, LEFT, Layer, MIDDLE, PALE, PANEL, TOP, TOP_LEFT, area, wrapped,
};
use crate::games::{GAMES, Group};
use crate::session::{Session, Stage, heroes};
use crate::{Options, hud, words};

const SHADE: Color = Color::srgba(0.02, 0.03, 0.07, 0.82);
/// How far a stick is pushed to move one step.
const STICK_STEP: f32 = 0.6;

pub(crate) fn plugin(app: &mut App) {
    let at = |stage: Stage| {
        move |session: Res<Session>, sinew: Res<Sinew>| session.stage == stage && sinew.is_ready()
    };
    let screens = (
        title.run_if(at(Stage::Title)),
        hero.run_if(at(Stage::ChoosingHero)),
        result.run_if(at(Stage::Result)),
    );
    app.add_systems(Update, screens.in_set(Layer::Screens));
}

/// What a player has asked of a menu.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Push {
    /// One step right or down, or with −1 left or up.
    Move(IVec2),
    Confirm,
    Click,
    Back,
}

/// The keyboard, the mouse and the pads, as a menu reads them.
#[derive(SystemParam)]
pub(crate) struct MenuInput<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    pads: Query<'w, 's, &'static Gamepad>,
    /// The way that a stick was pushed on the frame before, so that one push is one step.
    stick: Local<'s, IVec2>,
}

impl MenuInput<'_, '_> {
    pub(crate) fn push(&mut self) -> Option<Push> {
        let sticks: Vec2 = self.pads.iter().map(Gamepad::left_stick).sum();
        let stick = (sticks * Vec2::new(1.0, -1.0) / STICK_STEP).as_ivec2().signum();
        if std::mem::replace(&mut *self.stick, stick) != stick && stick != IVec2::ZERO {
            return Some(Push::Move(stick));
        }

        let bindings = [
            ([KeyCode::ArrowUp, KeyCode::KeyW], GamepadButton::DPadUp, Push::Move(IVec2::NEG_Y)),
            ([KeyCode::ArrowDown, KeyCode::KeyS], GamepadButton::DPadDown, Push::Move(IVec2::Y)),
            (
                [KeyCode::ArrowLeft, KeyCode::KeyA],
                GamepadButton::DPadLeft,
                Push::Move(IVec2::NEG_X),
            ),
            ([KeyCode::ArrowRight, KeyCode::KeyD], GamepadButton::DPadRight, Push::Move(IVec2::X)),
            ([KeyCode::Enter, KeyCode::NumpadEnter], GamepadButton::South, Push::Confirm),
            ([KeyCode::Escape, KeyCode::Backspace], GamepadButton::East, Push::Back),
        ];
        let pressed = bindings.into_iter().find(|(keys, button, _)| {
            self.keys.any_just_pressed(*keys)
                || self.pads.iter().any(|pad| pad.just_pressed(*button))
        });
        pressed
            .map(|(.., push)| push)
            .or(self.mouse.just_pressed(MouseButton::Left).then_some(Push::Click))
    }
}

/// Which of a screen's buttons is marked.
#[derive(SystemParam)]
struct Buttons<'w, 's> {
    input: MenuInput<'w, 's>,
    window: Single<'w, 's, &'static Window>,
    marked: Local<'s, usize>,
    pointer: Local<'s, Option<Vec2>>,
}

impl Buttons<'_, '_> {
    /// Moves the mark among buttons at these places, draws their backgrounds, and returns the one that has been chosen.
    fn show(&mut self, canvas: &mut Canvas, places: &[Rect]) -> Option<usize> {
        let pointer = self.window.cursor_position().map(|at| at / canvas.scale);
        let pointed = pointer.and_then(|at| places.iter().position(|place| place.contains(at)));
        let has_moved = std::mem::replace(&mut *self.pointer, pointer)
            .is_some_and(|before| Some(before) != pointer);
        let mut marked =
            pointed.filter(|_| has_moved).unwrap_or(*self.marked).min(places.len().checked_sub(1)?);

        let push = self.input.push();
        if let Some(Push::Move(way)) = push {
            marked = neighbour(places, marked, way.as_vec2()).unwrap_or(marked);
        }

        *self.marked = marked;
        for (index, place) in places.iter().enumerate() {
            canvas.rect(*place, if index == marked { ACCENT } else { PANEL });
        }

        match push? {
            Push::Confirm => Some(marked),
            Push::Click => pointed,
            _ => None,
        }
    }
}

/// The nearest place that lies one way from another.
fn neighbour(places: &[Rect], from: usize, way: Vec2) -> Option<usize> {
    let offset = |index: &usize| places[*index].center() - places[from].center();
    let cost = |index: &usize| offset(index).length() + 3.0 * offset(index).perp_dot(way).abs();
    (0..places.len())
        .filter(|index| offset(index).dot(way) > 1.0)
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

fn title(
    mut buttons: Buttons,
    mut canvas: ResMut<Canvas>,
    mut session: ResMut<Session>,
    mut sinew: ResMut<Sinew>,
    mut commands: Commands,
) {
    let size = canvas.size;
    let column = ((size.x - 80.0) / 4.0).min(230.0);
    let corner =
        Vec2::new(size.x / 2.0 - 2.0 * column, size.y / 2.0 - 250.0).max(Vec2::splat(12.0));
    canvas.rect(area(Vec2::ZERO, size.x, size.y), SHADE).round = 0.0;
    canvas.text(corner, TOP_LEFT, 64.0, Color::WHITE, "SINEW");
    canvas.text(
        corner + Vec2::Y * 78.0,
        TOP_LEFT,
        16.0,
        PALE,
        "One deterministic character, and every game below is data.",
    );

    let mut places = Vec::new();
    for (index, group) in Group::ALL.into_iter().enumerate() {
        let top = corner + Vec2::new(column * index as f32, 130.0);
        canvas.text(top, TOP_LEFT, 14.0, GOLD, group.title());
        let rows = 0..GAMES.iter().filter(|game| game.group == group).count();
        places.extend(
            rows.map(|row| area(top + Vec2::Y * (26.0 + 40.0 * row as f32), column - 12.0, 34.0)),
        );
    }
    places.push(area(corner + Vec2::Y * 396.0, column - 12.0, 34.0));

    let chosen = buttons.show(&mut canvas, &places);
    for (place, title) in places.iter().zip(GAMES.iter().map(|game| game.title).chain(["Quit"])) {
        canvas.text(place.min + Vec2::new(12.0, 17.0), LEFT, 17.0, Color::WHITE, title);
    }
    if let Some(game) = GAMES.get(*buttons.marked) {
        canvas.text(corner + Vec2::Y * 456.0, TOP_LEFT, 17.0, Color::WHITE, game.summary);
    }

    match chosen.map(|index| GAMES.get(index)) {
        Some(Some(game)) => session.start(game, &mut sinew),
        Some(None) => _ = commands.write_message(AppExit::Success),
        None => {}
    }
}

fn hero(
    mut buttons: Buttons,
    mut canvas: ResMut<Canvas>,
    mut session: ResMut<Session>,
    mut sinew: ResMut<Sinew>,
) {
    const DIGITS: [KeyCode; 4] =
        [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4];

    let size = canvas.size;
    let heroes = heroes(&sinew);
    canvas.caption(Vec2::new(size.x / 2.0, 40.0), TOP, 32.0, Color::WHITE, "Choose a hero");

    // Each card is under its hero.
    let pitch = (size.y * 0.41).min(size.x / heroes.len() as f32);
    let first = size.x / 2.0 - pitch * heroes.len() as f32 / 2.0;
    let card = |index: usize| {
        area(Vec2::new(first + pitch * index as f32 + 8.0, size.y - 190.0), pitch - 16.0, 124.0)
    };
    let places: Vec<_> = (0..heroes.len()).map(card).collect();

    let typed = DIGITS.iter().position(|digit| buttons.input.keys.just_pressed(*digit));
    let chosen = buttons.show(&mut canvas, &places).or(typed);

    for (index, ((id, look), place)) in heroes.iter().zip(&places).enumerate() {
        let title = look.title.clone().unwrap_or_else(|| words::spaced(sinew.names().of(*id)));
        canvas.text(
            place.min + 12.0,
            TOP_LEFT,
            22.0,
            Color::WHITE,
            format!("{} {title}", index + 1),
        );

        let summary =
            wrapped(look.summary.as_deref().unwrap_or_default(), 14.0, place.width() - 24.0);
        for (row, line) in summary.into_iter().enumerate() {
            canvas.text(
                place.min + Vec2::new(12.0, 48.0 + 18.0 * row as f32),
                TOP_LEFT,
                14.0,
                Color::WHITE,
                line,
            );
        }
    }

    if let Some(&(id, _)) = chosen.and_then(|index| heroes.get(index)) {
        let name = sinew.names().of(id).to_owned();
        session.choose_hero(name, &mut sinew);
    }
}

#[derive(Clone, Copy)]
enum AfterResult {
    NextMission,
    PlayAgain,
    TitleMenu,
}

fn result(
    mut buttons: Buttons,
    cameras: Query<&PawnCamera>,
    ids: Query<&Simulated>,
    mut canvas: ResMut<Canvas>,
    (mut session, mut sinew, options): (ResMut<Session>, ResMut<Sinew>, Res<Options>),
) {
    let world = sinew.simulation().world();
    let Some(result) = world.result() else { return };
    let pawns = ids
        .iter_many(cameras.iter().filter_map(PawnCamera::pawn))
        .filter_map(|id| sinew.pawn(id.id()));
    let has_won = |pawn: &bevy_sinew::sinew::sim::Pawn| {
        result.winner.is_some_and(|winner| {
            Some(winner) == pawn.player() || winner == Holder::Team(pawn.team()).id()
        })
    };
    let (winners, losers): (Vec<_>, Vec<_>) = pawns.partition(|pawn| has_won(pawn));

    let is_contest = sinew.content().match_rules().is_some_and(|rules| rules.score.is_some());
    let (verdict, color) = match result.winner.map(Holder::of) {
        None if is_contest => ("DRAW".into(), PALE),
        Some(_) if losers.is_empty() => ("VICTORY".into(), GOLD),
        Some(winner) if !winners.is_empty() => {
            (format!("{} wins", words::holder_name(winner, &sinew)), GOLD)
        }
        _ => ("DEFEAT".to_owned(), Color::srgb(0.95, 0.3, 0.25)),
    };

    let size = canvas.size;
    let middle = size.x / 2.0;
    canvas.rect(area(Vec2::ZERO, size.x, size.y), SHADE).round = 0.0;
    canvas.text(Vec2::new(middle, size.y * 0.12), TOP, 64.0, color, verdict);

    let seconds = sinew.content().tick_rate().tick_length().seconds() * result.tick.0 as f32;
    let place = crate::level::scene(&sinew).and_then(|scene| scene.title.clone());
    let line = format!("{}   {}", place.unwrap_or_default(), hud::clock_text(seconds));
    canvas.text(Vec2::new(middle, size.y * 0.12 + 84.0), TOP, 18.0, PALE, line.trim());
    let bottom =
        hud::draw_scoreboard(&mut canvas, Vec2::new(middle, size.y * 0.12 + 124.0), &sinew);

    let next = session.game.and_then(|game| game.next_mission()).filter(|_| !winners.is_empty());
    let offers = [
        (next.is_some(), AfterResult::NextMission, "Next mission"),
        (options.is_offline() && options.replay.is_none(), AfterResult::PlayAgain, "Play again"),
        (options.has_title_menu(), AfterResult::TitleMenu, "Main menu"),
    ];
    let offers: Vec<_> = offers.into_iter().filter(|(is_offered, ..)| *is_offered).collect();

    let first = middle - 100.0 * offers.len() as f32;
    let button = |index: usize| {
        area(Vec2::new(first + 200.0 * index as f32 + 6.0, bottom + 24.0), 188.0, 40.0)
    };
    let places: Vec<_> = (0..offers.len()).map(button).collect();
    let chosen = buttons.show(&mut canvas, &places);
    for (place, (.., title)) in places.iter().zip(&offers) {
        canvas.text(place.center(), MIDDLE, 18.0, Color::WHITE, *title);
    }

    match (chosen.map(|index| offers[index].1), next) {
        (Some(AfterResult::NextMission), Some(next)) => session.start(next, &mut sinew),
        (Some(AfterResult::PlayAgain), _) => session.restart(&mut sinew),
        (Some(AfterResult::TitleMenu), _) => session.go_to_title(&mut sinew),
        _ => {}
    }
}
