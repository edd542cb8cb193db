//! The games and missions that come with the sandbox.

/// Where the menu lists a game.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Group {
    Games,
    Genres,
    Worlds,
    Yards,
}

impl Group {
    pub(crate) const ALL: [Self; 4] = [Self::Games, Self::Genres, Self::Worlds, Self::Yards];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Games => "GAMES",
            Self::Genres => "SIX GENRES",
            Self::Worlds => "SEVEN WORLDS",
            Self::Yards => "YARDS",
        }
    }
}

/// A level of a shipped pack.
#[derive(PartialEq)]
pub(crate) struct Game {
    pub group: Group,
    /// The game's name on the command line.
    pub name: &'static str,
    pub title: &'static str,
    /// The pack's folder, under `packs`.
    pub pack: &'static str,
    pub level: &'static str,
    pub summary: &'static str,
}

const fn game(
    group: Group,
    [name, title, pack, level]: [&'static str; 4],
    summary: &'static str,
) -> Game {
    Game { group, name, title, pack, level, summary }
}

#[rustfmt::skip]
pub(crate) static GAMES: [Game; 25] = {
    use Group::*;
    [
        game(Games, ["skirmish", "Skirmish", "skirmish", "Capture"], "A hero shooter, four against four. Hold the point to take two rounds."),
        game(Games, ["flags", "Skirmish: flags", "skirmish", "Flags"], "The hero shooter. Bring the other team's flag home."),
        game(Games, ["deathmatch", "Skirmish: kills", "skirmish", "Deathmatch"], "The hero shooter. Each kill scores."),
        game(Games, ["delve", "Delve", "delve", "Crypt"], "A co-op action RPG. Clear the hall, take its key, and kill the lich."),
        game(Games, ["duel", "Duel", "duel", "Ring"], "A fighting game for two. Add player 2 from the pause menu."),
        game(Genres, ["tactical", "Tactical", "genre-missions", "Consulate"], "Breach a consulate, and clear it of gunmen."),
        game(Genres, ["stealth", "Stealth", "genre-missions", "Warehouse"], "Steal a ledger from a guarded warehouse by night."),
        game(Genres, ["tactics", "Tactics", "genre-missions", "Subway"], "Plan a squad's moves through a station, and then let it go."),
        game(Genres, ["arpg", "Action RPG", "genre-missions", "Colosseum"], "Parry, dodge and cut your way to the champion."),
        game(Genres, ["rts", "Strategy", "genre-missions", "Valley"], "Train an army, and take the fort across the river."),
        game(Genres, ["arcade", "Arcade", "genre-missions", "Rooftop"], "Run, jump and shoot across the roofs."),
        game(Worlds, ["urban", "Urban", "world-missions", "Docks"], "Fight for a briefcase, and drive it out of the docks."),
        game(Worlds, ["period", "Period", "world-missions", "Speakeasy"], "Win a confession, and outlive those who object."),
        game(Worlds, ["frontier", "Frontier", "world-missions", "Gulch"], "Ride into town, and bring down a gang of outlaws."),
        game(Worlds, ["hunter", "Hunter", "world-missions", "Marsh"], "Hunt a beast with sword, oil and signs."),
        game(Worlds, ["scifi", "Sci-fi", "world-missions", "Derelict"], "Drift across a broken ship, and shut its reactor down."),
        game(Worlds, ["steampunk", "Steampunk", "world-missions", "Clockworks"], "Use three gadgets to reach a boiler before it bursts."),
        game(Worlds, ["mind-palace", "Mind palace", "world-missions", "Study"], "Gather the clues before your doubts catch you, and accuse."),
        game(Yards, ["course", "Obstacle course", "course", "Course"], "Every way of moving: vaults, ladders, water, lifts and mounts."),
        game(Yards, ["six-genres", "Six genres", "six-genres", "Embassy"], "One pawn and six control schemes, chosen from the pause menu."),
        game(Yards, ["seven-worlds", "Seven worlds", "seven-worlds", "Crossroads"], "One pawn and seven settings, chosen from the pause menu."),
        game(Yards, ["armoury", "Armoury", "armoury", "Gallery"], "A weapon of each class, and targets that show each reaction."),
        game(Yards, ["outpost", "Outpost", "outpost", "Outpost"], "Walls, mines and turrets to build."),
        game(Yards, ["range", "Range", "range", "Range"], "Walls to shoot through, a fast lift, and doors that crush."),
        game(Yards, ["crates", "Crates", "crates", "Stair"], "Rigid bodies to push and to shoot."),
    ]
};

impl Game {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        GAMES.iter().find(|game| game.name == name)
    }

    /// The mission after this one, if it is a mission and not the last.
    pub(crate) fn next_mission(&self) -> Option<&'static Self> {
        let mut missions =
            GAMES.iter().filter(|game| matches!(game.group, Group::Genres | Group::Worlds));
        missions.find(|game| *game == self).and(missions.next())
    }

    /// The folder of the game's pack.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn folder(&self) -> std::path::PathBuf {
        [env!("CARGO_MANIFEST_DIR"), "../../packs", self.pack].iter().collect()
    }
}
