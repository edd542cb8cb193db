//! The pause menu. It is steered by the pack's UI context, or in a pack with none as the other screens are.

mod draw;
mod keys;

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::core::CellId;
use bevy_sinew::sinew::input::{ActionId, BindingRef, ContextId, Family, Phase, PlayerInput};

use crate::screens::{MenuInput, Push};
use crate::session::Session;
use crate::{Options, online, roster};

const LAYER: &str = "menu";
const UI_CONTEXT: &str = "IMC_UI";

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Menu>()
        .add_observer(steer)
        .add_observer(|_: On<PackChanged>, mut menu: ResMut<Menu>| {
            if let Some(open) = &mut menu.0 {
                open.listening = None;
            }
        })
        .add_systems(
            Update,
            (
                // In this order, so that a press and a release of Escape in one frame do not also close the menu.
                steer_with_no_context,
                open_by_key,
                keys::load,
                keys::finish_listening,
                draw::hover,
                draw::draw,
            )
                .chain(),
        );
}

/// The menu, if it is open.
#[derive(Resource, Default)]
struct Menu(Option<OpenMenu>);

#[derive(Clone, PartialEq)]
struct OpenMenu {
    /// The player who opened the menu.
    player: u32,
    /// That player's pawn.
    pawn: Entity,
    /// The kind of device whose keys are listed, on the rebinding screen.
    rebinding: Option<Family>,
    row: usize,
    listening: Option<BindingRef>,
    note: String,
    /// The way that the stick was last pushed, so that one push is one step.
    pushed: i8,
    /// Whether a second player can be added. One cannot between peers, or if the pack allows a client only one.
    offers_second_player: bool,
    /// The items that start a new world, which a match has none of.
    ways_out: Vec<Item>,
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Resume,
    Cell(CellId),
    Keys,
    SecondPlayer,
    Restart,
    TitleMenu,
    Quit,
    Binding(BindingRef),
    ResetKeys,
    Back,
}

impl OpenMenu {
    fn items(&self, input: &PlayerInput, sinew: &Sinew) -> Vec<Item> {
        let Some(family) = self.rebinding else {
            // A mission is for one cell.
            let is_mission =
                crate::level::scene(sinew).is_some_and(|scene| !scene.goals.is_empty());
            let cells = sinew
                .content()
                .cells()
                .iter()
                .filter(|_| !is_mission)
                .map(|(cell, _)| Item::Cell(cell));

            return [Item::Resume]
                .into_iter()
                .chain(cells)
                .chain([Item::Keys])
                .chain(self.offers_second_player.then_some(Item::SecondPlayer))
                .chain(self.ways_out.iter().copied())
                .chain(cfg!(not(target_family = "wasm")).then_some(Item::Quit))
                .collect();
        };

        let in_play = |at: BindingRef| {
            input.rules().contexts()[at.context].remappable
                && input.stack().iter().any(|entry| entry.context == at.context)
        };

        let bindings = input
            .rules()
            .bindings()
            .filter(|(at, def)| in_play(*at) && def.keys.control().family() == family);
        bindings.map(|(at, _)| Item::Binding(at)).chain([Item::ResetKeys, Item::Back]).collect()
    }

    fn way_back(&self) -> Item {
        if self.rebinding.is_some() { Item::Back } else { Item::Resume }
    }

    fn turn_to(&mut self, rebinding: Option<Family>) {
        self.rebinding = rebinding;
        self.row = 0;
        self.note = String::new();
    }
}

#[derive(bevy::ecs::system::SystemParam)]
struct Game<'w, 's> {
    lineup: Res<'w, crate::lineup::Lineup>,
    session: ResMut<'w, Session>,
    menu: ResMut<'w, Menu>,
    sinew: ResMut<'w, Sinew>,
    players: ResMut<'w, Players>,
    options: Res<'w, Options>,
    pawns: Query<'w, 's, (Entity, &'static Player)>,
    commands: Commands<'w, 's>,
}

impl Game<'_, '_> {
    fn open(&mut self, player: u32, pawn: Entity) -> Option<()> {
        let input = self.players.get_mut(player).filter(|_| self.session.is_playing())?.input_mut();
        if let Some(context) = self.sinew.names().find(UI_CONTEXT) {
            input.push_context(
                context,
                self.sinew.content().input().contexts()[context].priority,
                LAYER,
            );
        }

        let restart = self.options.is_offline().then_some(Item::Restart);
        let title_menu = self.options.has_title_menu().then_some(Item::TitleMenu);

        self.menu.0 = Some(OpenMenu {
            player,
            pawn,
            rebinding: None,
            row: 0,
            listening: None,
            note: String::new(),
            pushed: 0,
            ways_out: restart.into_iter().chain(title_menu).collect(),
            offers_second_player: match self.options.join {
                Some(_) => self.sinew.content().net().local_players > 1,
                None => self.options.peers.is_empty(),
            },
        });

        self.sinew.set_paused(true);
        Some(())
    }

    fn close(&mut self) -> Option<()> {
        self.sinew.set_paused(false);
        self.players.get_mut(self.menu.0.take()?.player)?.input_mut().pop_context(LAYER).map(drop)
    }

    fn toggle_second_player(&mut self) {
        let is_client = self.options.join.is_some();
        match self.pawns.iter().find(|(_, player)| player.0 == 2) {
            Some((second, _)) => {
                if is_client {
                    self.sinew.remove_player(Player(2));
                    self.commands.entity(second).remove::<Player>();
                } else {
                    self.commands.entity(second).despawn();
                }
                self.players.leave(2);
            }
            None if is_client => _ = self.sinew.add_player(Player(2)),
            None => _ = self.commands.spawn(roster::hero(&self.lineup, 2)),
        }
    }

    fn choose(&mut self, item: Item) -> Option<()> {
        let open = self.menu.0.as_mut()?;
        let input = self.players.get_mut(open.player)?.input_mut();
        match item {
            Item::Resume => return self.close(),
            Item::Cell(cell) => {
                let name = self.sinew.names().of(cell).to_owned();
                online::enter_cell(
                    &mut self.commands.entity(open.pawn),
                    open.player,
                    &name,
                    &mut self.sinew,
                    &self.lineup,
                );
                return self.close();
            }
            Item::Keys => open.turn_to(Some(input.last_family())),
            Item::SecondPlayer => {
                self.close();
                self.toggle_second_player();
            }
            Item::Restart => {
                self.close();
                self.session.restart(&mut self.sinew);
            }
            Item::TitleMenu => {
                self.close();
                self.session.go_to_title(&mut self.sinew);
            }
            Item::Quit => {
                self.commands.write_message(AppExit::Success);
            }
            Item::Binding(binding) => {
                input.listen(binding);
                open.listening = Some(binding);
                open.note = "Press the new key, or Escape to keep this one.".into();
            }
            Item::ResetKeys => {
                input.reset_bindings();
                open.note = keys::save(input, open.player, &self.options)
                    .err()
                    .unwrap_or("The keys are as they were at first.".into());
            }
            Item::Back => open.turn_to(None),
        }

        Some(())
    }
}

/// In a pack with no `IA_Menu`, Start or Escape opens the menu. Escape does so as it comes up, so that the same press does not close it.
fn open_by_key(
    keys: Res<ButtonInput<KeyCode>>,
    mut armed: Local<bool>,
    mut was_open: Local<bool>,
    pads: Query<&Gamepad>,
    mut game: Game,
) {
    let open = game.menu.0.is_some();
    let is_pressed = keys.just_pressed(KeyCode::Escape)
        || pads.iter().any(|pad| pad.just_pressed(GamepadButton::Start));
    *armed |= is_pressed && !open && !*was_open && game.session.is_playing();
    *was_open = open;

    if !keys.pressed(KeyCode::Escape)
        && std::mem::take(&mut *armed)
        && game.sinew.is_ready()
        && game.sinew.names().find::<ActionId>("IA_Menu").is_none()
    {
        let owner = game.players.owner(Players::KEYBOARD).unwrap_or(1);
        if let Some((pawn, _)) = game.pawns.iter().find(|(_, player)| player.0 == owner) {
            game.open(owner, pawn);
        }
    }
}

fn steer_with_no_context(
    mut input: MenuInput,
    rows: Query<(&draw::Row, &Interaction)>,
    mut was_listening: Local<bool>,
    mut game: Game,
) {
    let push = input.push();
    let has_context = game.sinew.names().find::<ContextId>(UI_CONTEXT).is_some();
    let Some(open) = game.menu.0.as_mut().filter(|_| !has_context) else { return };

    // The key that has just been bound must not steer the menu too.
    let is_listening =
        std::mem::replace(&mut *was_listening, open.listening.is_some()) || *was_listening;
    let Some(player) = game.players.get(open.player).filter(|_| !is_listening) else { return };
    let items = open.items(player.input(), &game.sinew);

    let chosen = match push {
        Some(Push::Move(way)) => {
            open.row = (open.row as i32 + way.y).rem_euclid(items.len() as i32) as usize;
            None
        }
        Some(Push::Confirm) => items.get(open.row).copied(),
        Some(Push::Click) => {
            let pointed = rows.iter().find(|(_, interaction)| **interaction != Interaction::None);
            pointed.and_then(|(row, _)| items.get(row.0).copied())
        }
        Some(Push::Back) => Some(open.way_back()),
        None => None,
    };
    if let Some(item) = chosen {
        game.choose(item);
    }
}

fn steer(event: On<ActionEvent>, rows: Query<(&draw::Row, &Interaction)>, mut game: Game) {
    let Ok((_, &Player(player))) = game.pawns.get(event.entity) else { return };
    let Some((open, local_player)) = game.menu.0.as_mut().zip(game.players.get(player)) else {
        if event.is_press_of("IA_Menu") {
            game.open(player, event.entity);
        }
        return;
    };

    if open.player != player || open.listening.is_some() {
        return;
    }

    let items = open.items(local_player.input(), &game.sinew);
    if event.action == "IA_MenuNavigate" {
        let way = if event.phase == Phase::Completed || event.value.y.abs() < 0.5 {
            0
        } else {
            -event.value.y.signum() as i8
        };

        if std::mem::replace(&mut open.pushed, way) != way {
            open.row =
                (open.row as isize + isize::from(way)).rem_euclid(items.len() as isize) as usize;
        }
    }

    let clicked = rows
        .iter()
        .find(|row| *row.1 != Interaction::None && event.is_press_of("IA_MenuClick"))
        .map(|row| row.0.0);

    let back = (event.is_press_of("IA_Menu") || event.is_press_of("IA_MenuBack"))
        .then_some(open.way_back());
    let chosen = clicked
        .or(event.is_press_of("IA_MenuConfirm").then_some(open.row))
        .and_then(|row| items.get(row).copied());
    if let Some(item) = chosen.or(back) {
        game.choose(item);
    }
}
