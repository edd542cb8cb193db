//! The packs that the sandbox can play, and who is in each.

use bevy::prelude::*;

/// A sort of pawn, its team and its place. The players are team 1.
pub(crate) type Extra = (&'static str, u8, [f32; 3]);

#[derive(Clone, Copy, PartialEq, Resource, clap::ValueEnum)]
pub(crate) enum Game {
    /// An obstacle course, for movement
    Course,
    /// Tactical, Stealth, Tactics, ARPG, RTS and Arcade
    SixGenres,
    /// Urban, Period, Frontier, Hunter, SciFi, Steampunk and MindPalace
    SevenWorlds,
}

pub(crate) struct Cast {
    pub pack: &'static str,
    pub level: &'static str,
    pub hero: &'static str,
    pub extras: &'static [Extra],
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

    pub(crate) fn cast(self) -> Cast {
        let (pack, level, hero, extras): (_, _, _, &[Extra]) = match self {
            Self::Course => (
                "course",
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
                "six-genres",
                "Embassy",
                "Operative",
                &[
                    ("Target", 0, [2.0, 0.0, -13.0]),
                    ("Target", 0, [-2.5, 0.0, -11.0]),
                    ("Target", 0, [18.0, 0.0, 7.0]),
                    ("Trooper", 0, [0.0, 0.0, -21.0]),
                    ("Sentry", 0, [15.0, 0.0, -9.0]),
                    ("Brute", 0, [-16.0, 0.0, -8.0]),
                    ("Trooper", 1, [-4.0, 0.0, 4.0]),
                    ("Trooper", 1, [-6.0, 0.0, 5.0]),
                ],
            ),
            Self::SevenWorlds => (
                "seven-worlds",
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
        Cast { pack, level, hero, extras }
    }
}
