//! Who is in a level, and where they start.

use bevy::prelude::*;
use bevy_sinew::ToBevy;
use bevy_sinew::sinew::sim::{Content, LevelId, PawnDefId};

/// Who plays, and where.
#[derive(Resource, Default)]
pub(crate) struct Lineup {
    pub hero: String,
    /// Each player's team and place, in turn. The yards have none, and choose by the cell.
    pub starts: Vec<(u8, Transform)>,
    /// Each other pawn's type, team and place.
    pub extras: Vec<(String, u8, Transform)>,
}

impl Lineup {
    /// The player whose start is given to one from another machine.
    pub(crate) const GUEST: u32 = 2;
    /// The player whose start is given to a pawn that has none.
    pub(crate) const BOT: u32 = 3;

    /// The line-up of one of the shipped yards, or else what `[net]` says. There is none if that names no `player`.
    pub(crate) fn of(content: &Content, level: Option<LevelId>) -> Option<Self> {
        let names = content.names();
        let net = content.net();
        let has_pawn = |name: &str| names.find::<PawnDefId>(name).is_some();
        let suits = |yard: &Self| {
            has_pawn(&yard.hero) && yard.extras.iter().all(|extra| has_pawn(&extra.0))
        };
        if let Some(yard) = level.and_then(|level| Self::of_yard(names.of(level))).filter(suits) {
            return Some(yard);
        }

        let placed = |at: bevy_sinew::sinew::core::Vec3, yaw: f32| {
            Transform::from_translation(at.to_bevy())
                .with_rotation(Quat::from_rotation_y(yaw.to_radians()))
        };

        let extras =
            net.extras.iter().filter(|_| net.level.is_none() || net.level == level).map(|spawn| {
                (names.of(spawn.pawn_type).into(), spawn.team, placed(spawn.at, spawn.yaw))
            });

        let starts = content.starts(level);

        Some(Self {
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

    fn of_yard(level: &str) -> Option<Self> {
        let (hero, extras): (_, &[(&str, u8, [f32; 3])]) = match level {
            "Course" => (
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
            "Embassy" => (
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
            "Crossroads" => (
                "Traveller",
                &[
                    ("Target", 0, [0.0, 0.0, -6.0]),
                    ("Target", 0, [-3.0, 0.0, -10.0]),
                    ("Target", 0, [7.0, 0.0, -16.0]),
                    ("Bystander", 2, [-5.0, 0.0, -2.0]),
                ],
            ),
            _ => return None,
        };

        let extras = extras.iter().map(|&(pawn_type, team, at)| {
            (
                pawn_type.into(),
                team,
                Transform::from_translation(at.into()).looking_to(Vec3::Z, Vec3::Y),
            )
        });

        Some(Self { hero: String::from(hero), starts: Vec::new(), extras: extras.collect() })
    }
}
