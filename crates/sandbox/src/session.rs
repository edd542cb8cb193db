//! What the sandbox is doing: showing its title menu, choosing a hero, playing, or showing a result.

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::content::presentation::{CameraId, LookDef};
use bevy_sinew::sinew::core::{Id, Names, did_you_mean};
use bevy_sinew::sinew::prelude::HostCommand;
use bevy_sinew::sinew::sim::{LevelId, PawnDefId};

use crate::games::{GAMES, Game};
use crate::lineup::Lineup;
use crate::{Options, roster};

/// The ticks from the end of a match until its result is shown.
const RESULT_DELAY: u32 = 75;
/// The metres between heroes who stand to be chosen.
pub(crate) const HERO_SPACING: f32 = 1.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Title,
    ChoosingHero,
    Playing,
    Result,
}

#[derive(Resource)]
pub(crate) struct Session {
    /// The shipped game that is played, unless it is the user's own pack.
    pub game: Option<&'static Game>,
    pub level: Option<String>,
    pub stage: Stage,
    /// Whether the world is new, and has not been given its pawns.
    is_empty: bool,
    /// Whether bots are still to take the empty seats.
    wants_bots: bool,
    hero: Option<String>,
}

/// The id of a name from the command line, or a message.
fn look_up<I: Id>(names: &Names, name: &str) -> Result<I, (String, u8)> {
    names.find(name).ok_or_else(|| {
        let help = did_you_mean(name, names.all(I::KIND))
            .map_or(String::new(), |help| format!("; {help}"));
        (format!("error: the pack has no {} `{name}`{help}\n", I::KIND), 2)
    })
}

/// The types of pawn that a player can choose among, in the order of their keys.
pub(crate) fn heroes(sinew: &Sinew) -> Vec<(PawnDefId, &LookDef)> {
    let looks = sinew.presentation().pawn_looks.iter();
    let mut heroes: Vec<_> = looks
        .filter(|(_, look)| look.chosen_with.is_some())
        .map(|(id, look)| (*id, look))
        .collect();

    let rules = sinew.content().input();
    heroes.sort_by_key(|(_, look)| {
        rules.bindings().position(|(_, def)| Some(def.action) == look.chosen_with)
    });
    heroes
}

impl Session {
    /// The session that the options ask for. The error has a message and the exit status.
    pub(crate) fn first(options: &Options, pack: &Pack) -> Result<Self, (String, u8)> {
        let names = pack.content.names();
        let game = options.first_game();
        let level = match &options.level {
            Some(name) => Some(look_up::<LevelId>(names, name)?),
            None => names.find(game.level).or(pack.content.net().level),
        };

        if let Some(hero) = &options.hero {
            look_up::<PawnDefId>(names, hero)?;
        }
        if let Some(camera) = &options.camera {
            look_up::<CameraId>(&pack.presentation.names, camera)?;
        }
        if options.replay.is_none() && Lineup::of(&pack.content, level).is_none() {
            let message =
                "error: name the pawn to play as, with `player` under the pack's `[net]`\n";
            return Err((message.into(), 1));
        }

        let opens_on_menu = options.has_title_menu() && options.game.is_none();
        Ok(Self {
            game: options.has_title_menu().then_some(game),
            level: level.map(|level| names.of(level).into()),
            stage: if opens_on_menu { Stage::Title } else { Stage::ChoosingHero },
            is_empty: true,
            wants_bots: false,
            hero: options.hero.clone(),
        })
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.stage == Stage::Playing
    }

    /// Loads one of the shipped games.
    pub(crate) fn start(&mut self, game: &'static Game, sinew: &mut Sinew) {
        sinew.change_pack(game.pack, Some(game.level));
        self.game = Some(game);
        self.level = Some(game.level.into());
        self.stage = Stage::ChoosingHero;
        self.is_empty = true;
        self.hero = None;
    }

    pub(crate) fn go_to_title(&mut self, sinew: &mut Sinew) {
        self.start(&GAMES[0], sinew);
        self.stage = Stage::Title;
    }

    /// Plays the same level from its start.
    pub(crate) fn restart(&mut self, sinew: &mut Sinew) {
        sinew.restart(self.level.as_deref());
        self.stage = Stage::Playing;
        self.is_empty = true;
    }

    pub(crate) fn choose_hero(&mut self, hero: String, sinew: &mut Sinew) {
        self.hero = Some(hero);
        self.restart(sinew);
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Lineup>()
        .add_systems(Update, (fill_seats, populate, follow_result).chain());
}

/// Gives a new world its pawns.
fn populate(
    mut session: ResMut<Session>,
    mut lineup: ResMut<Lineup>,
    sinew: Res<Sinew>,
    options: Res<Options>,
    mut commands: Commands,
) {
    if !session.is_empty || !sinew.is_ready() {
        return;
    }
    session.is_empty = false;

    *lineup = Lineup::of(sinew.content(), sinew.simulation().world().level()).unwrap_or_default();
    let heroes = heroes(&sinew);
    let can_choose = options.is_offline() && options.replay.is_none() && heroes.len() > 1;
    if session.stage == Stage::ChoosingHero && (session.hero.is_some() || !can_choose) {
        session.stage = Stage::Playing;
    }
    if let Some(hero) = &session.hero {
        lineup.hero.clone_from(hero);
    }

    match session.stage {
        Stage::ChoosingHero => {
            let (team, _) = lineup.start(1, "");
            for (index, (hero, _)) in heroes.iter().enumerate() {
                let aside = (index as f32 - (heroes.len() - 1) as f32 / 2.0) * HERO_SPACING;
                let place = hero_stand(&lineup)
                    * Transform::from_xyz(aside, 0.0, 0.0)
                        .looking_to(Vec3::new(0.6, 0.0, 1.0), Vec3::Y);
                commands
                    .spawn((Pawn::new(sinew.names().of(*hero).to_owned()).in_team(team), place));
            }
        }
        Stage::Playing if !options.is_guest() && options.replay.is_none() => {
            roster::populate(&lineup, options.players, &mut commands);
            session.wants_bots = options.is_offline() && !options.no_bots;
        }
        Stage::Title => session.wants_bots = true,
        _ => {}
    }
}

/// The middle of the row in which heroes stand to be chosen. It is ahead of the first start, and seen from there.
pub(crate) fn hero_stand(lineup: &Lineup) -> Transform {
    lineup.start(1, "").1 * Transform::from_xyz(0.0, 0.0, -5.5)
}

/// Has bots take the seats that are left, once the players have theirs.
fn fill_seats(
    waiting: Query<(), (With<Pawn>, Without<Simulated>)>,
    mut session: ResMut<Session>,
    mut sinew: ResMut<Sinew>,
) {
    if session.wants_bots && waiting.is_empty() && sinew.is_ready() && !session.is_empty {
        session.wants_bots = false;
        let bots = sinew.content().net().bots.clone();
        if bots.seats > 0 {
            sinew
                .simulation_mut()
                .host(HostCommand::FillSeats { seats: bots.seats, types: bots.types });
        }
    }
}

/// Shows the result a moment after a match has ended, and takes it away when a server starts the next.
fn follow_result(mut session: ResMut<Session>, mut sinew: ResMut<Sinew>, options: Res<Options>) {
    let world = sinew.simulation().world();
    let is_over =
        world.result().is_some_and(|result| world.tick().0 >= result.tick.0 + RESULT_DELAY);

    match (session.stage, is_over) {
        (Stage::Playing, true) if !sinew.is_paused() => {
            session.stage = Stage::Result;
            sinew.set_paused(options.is_offline() && options.replay.is_none());
        }
        (Stage::Result, false) => session.stage = Stage::Playing,
        (Stage::Title, true) => session.go_to_title(&mut sinew),
        _ => {}
    }
}
