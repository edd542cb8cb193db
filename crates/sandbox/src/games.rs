//! The packs that the sandbox can play, and who is in each.

use bevy::prelude::*;
use bevy_sinew::ToBevy;
use bevy_sinew::sinew::sim::{Content, LevelId, PawnDefId};

#[derive(Clone, Copy, PartialEq, Resource, clap::ValueEnum)]
pub(crate) enum Game {
    /// An obstacle course, for movement
    Course,
    /// Tactical, Stealth, Tactics, ARPG, RTS and Arcade
    SixGenres,
    /// Urban, Period, Frontier, Hunter, SciFi, Steampunk and MindPalace
    SevenWorlds,
    /// A fighting game for two
    Duel,
}

/// Who plays, and where.
#[derive(Resource)]
pub(crate) struct Lineup {
    pub level: Option<String>,
    pub hero: String,
    /// Each player's team and place, in turn. The shipped games have none, and choose by the cell.
    pub starts: Vec<(u8, Transform)>,
    /// Each other pawn's type, team and place.
    pub extras: Vec<(String, u8, Transform)>,
}

impl Lineup {
    /// The line-up of `game`, if the content has its level and its hero, and otherwise what `[net]` says.
    pub(crate) fn of(game: Game, content: &Content) -> Option<Self> {
        let names = content.names();
        let net = content.net();
        let suits = |lineup: &Self| {
            let level = lineup.level.as_ref().and_then(|level| names.find::<LevelId>(level));
            level.is_some() && names.find::<PawnDefId>(&lineup.hero).is_some()
        };
        if let Some(shipped) = game.lineup().filter(suits) {
            return Some(shipped);
        }

        let placed = |at: bevy_sinew::sinew::core::Vec3, yaw: f32| {
            Transform::from_translation(at.to_bevy())
                .with_rotation(Quat::from_rotation_y(yaw.to_radians()))
        };

        let extras = net.extras.iter().map(|spawn| {
            (names.of(spawn.pawn_type).into(), spawn.team, placed(spawn.at, spawn.yaw))
        });

        let starts = content.starts(net.level);

        Some(Self {
            level: net.level.map(|level| names.of(level).into()),
            hero: names.of(net.player?).into(),
            starts: starts
                .iter()
                .filter(|start| start.tag.is_none())
                .map(|start| (start.team, placed(start.at, start.yaw)))
                .collect(),
            extras: extras.collect(),
        })
    }

    /// A player's team, and where they start in a cell. The side-on ones have a lane of their own.
    pub(crate) fn start(&self, player: u32, cell: &str) -> (u8, Transform) {
        let aside = 1.5 * (player - 1) as f32;
        match self.starts.iter().cycle().nth(player as usize - 1) {
            Some(start) => *start,
            None if ["Side", "Arcade"].contains(&cell) => {
                (1, Transform::from_xyz(9.0 - aside, 0.0, 7.0).looking_to(Vec3::X, Vec3::Y))
            }
            None => (1, Transform::from_xyz(aside, 0.0, 2.0)),
        }
    }
}

impl Game {
    /// The value that fills an attribute's bar, if it has a bar.
    pub(crate) fn bar(self, attribute: &str, most: Option<f32>) -> Option<f32> {
        match (self, attribute) {
            (Self::SixGenres, "Ore") => Some(150.0),
            (Self::SixGenres, "Potions") => Some(3.0),
            (Self::SevenWorlds, "Health" | "Stamina" | "Mana" | "Toxicity") => most,
            (Self::SevenWorlds, _) => None,
            _ => most,
        }
    }

    /// The folder of the game's pack.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn folder(self) -> std::path::PathBuf {
        let name = clap::ValueEnum::to_possible_value(&self).unwrap_or_else(|| "".into());
        [env!("CARGO_MANIFEST_DIR"), "../../packs", name.get_name()].iter().collect()
    }

    /// The game's own line-up, if it does not take that of its `[net]`.
    fn lineup(self) -> Option<Lineup> {
        let (level, hero, extras): (_, _, &[(&str, u8, [f32; 3])]) = match self {
            Self::Duel => return None,
            Self::Course => (
                "Course",
                "Athlete",
                &[
                    ("Dummy", 0, [-3.5, 0.0, -5.0]),
                    ("Dummy", 0, [4.0, 0.0, -11.0]),
                    ("Dummy", 0, [-2.0, 1.7, -56.0]),
                    ("Dummy", 0, [0.5, 1.7, -58.0]),
                    ("Dummy", 0, [33.5, 0.2, -5.0]),
                    ("Dummy", 0, [16.0, 2.6, -23.0]),
                ],
            ),
            Self::SixGenres => (
                "Embassy",
                "Operative",
                &[
                    ("Target", 0, [2.0, 0.0, -13.0]),
                    ("Target", 0, [-2.5, 0.0, -11.0]),
                    ("Target", 0, [18.0, 0.0, 7.0]),
                    ("Trooper", 0, [0.0, 0.0, -21.0]),
                    ("Sentry", 0, [15.0, 0.0, -9.0]),
                    ("Guard", 0, [22.0, 0.0, -14.0]),
                    ("Brute", 0, [-16.0, 0.0, -8.0]),
                    ("Trooper", 1, [-4.0, 0.0, 4.0]),
                    ("Trooper", 1, [-6.0, 0.0, 5.0]),
                ],
            ),
            Self::SevenWorlds => (
                "Crossroads",
                "Traveller",
                &[
                    ("Target", 0, [0.0, 0.0, -6.0]),
                    ("Target", 0, [-3.0, 0.0, -10.0]),
                    ("Target", 0, [7.0, 0.0, -16.0]),
                    ("Bystander", 2, [-5.0, 0.0, -2.0]),
                ],
            ),
        };

        let extras = extras.iter().map(|&(pawn_type, team, at)| {
            (
                pawn_type.into(),
                team,
                Transform::from_translation(at.into()).looking_to(Vec3::Z, Vec3::Y),
            )
        });

        Some(Lineup {
            level: Some(String::from(level)),
            hero: String::from(hero),
            starts: Vec::new(),
            extras: extras.collect(),
        })
    }
}
