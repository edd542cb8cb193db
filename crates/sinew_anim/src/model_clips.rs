//! Using the clips that come with a character, by their usual names.

use crate::chooser::fits;
use crate::{ActionClip, BlendSample, BlendSpaceDef, Clip, Database};

/// Each built-in clip that a character's own can take the place of, with patterns of its usual names, best first.
const ACTIONS: [(&str, &[&str]); 12] = [
    ("die", &["death*", "dying*", "die"]),
    ("fall", &["jump*loop", "fall*"]),
    ("swim", &["swim*fwd*", "swim*forward*", "swimming", "swim"]),
    ("tread", &["swim*idle*", "tread*"]),
    ("flinch", &["hit*chest*", "hit*body*", "hit*react*"]),
    ("head snap", &["hit*head*"]),
    ("roll", &["roll", "dodge*roll"]),
    ("jab", &["*jab*"]),
    ("cross", &["punch*cross*", "*cross*punch*"]),
    ("kick", &["kick*"]),
    ("cast", &["spell*shoot*", "cast*"]),
    ("reach", &["interact*", "pick*up*"]),
];

/// The usual names of each clip of a standing gait, and of a crouching one. The idle is first.
const STANDING: [&[&str]; 8] = [
    &["idle_loop", "idle", "idle*"],
    &["walk_loop", "walk", "walking", "walk*fwd*", "walk*forward*"],
    &["jog", "jogging", "jog*fwd*", "jog*forward*"],
    &["run_loop", "run", "running", "run*fwd*", "run*forward*"],
    &["sprint*"],
    &["*strafe*left*", "left*strafe*"],
    &["*strafe*right*", "right*strafe*"],
    &["walk*back*", "run*back*"],
];
const CROUCHING: [&[&str]; 2] =
    [&["crouch*idle*"], &["crouch*fwd*", "crouch*forward*", "crouch*walk*"]];

fn find<'a>(database: &'a Database, patterns: &[&str]) -> Option<&'a Clip> {
    let originals = database.clips().iter().filter(|clip| !clip.name.ends_with(Clip::MIRRORED));
    patterns.iter().find_map(|pattern| originals.clone().find(|clip| fits(pattern, &clip.name)))
}

/// A blend space for each stance of which the database has an idle and a clip that moves.
pub(crate) fn blend_spaces(database: &Database) -> Vec<BlendSpaceDef> {
    let stances = [(&STANDING[..], &["walk", "run"][..]), (&CROUCHING[..], &["crouch"][..])];

    let space = |(names, modes): (&[&[&str]], &[&str])| {
        let idle = find(database, names[0])?;
        let gaits = names[1..].iter().filter_map(|patterns| find(database, patterns));
        let gaits: Vec<_> = gaits.filter(|clip| clip.velocity().length() > 0.3).collect();
        let sample =
            |clip: &Clip, speed| BlendSample { clip: clip.name.clone(), speed, heading: None };

        (!gaits.is_empty()).then(|| BlendSpaceDef {
            samples: [sample(idle, Some(0.0))]
                .into_iter()
                .chain(gaits.iter().map(|clip| sample(clip, None)))
                .collect(),
            modes: modes.iter().map(|&mode| mode.into()).collect(),
            ..BlendSpaceDef::default()
        })
    };
    stances.into_iter().filter_map(space).collect()
}

/// An action that plays `built_in`, changed to play the database's own clip if it has one.
pub(crate) fn recast(
    action: &ActionClip,
    built_in: &Clip,
    database: &Database,
) -> Option<ActionClip> {
    let (_, patterns) = ACTIONS.iter().find(|(name, _)| *name == built_in.name)?;
    let own = find(database, patterns)?;
    let longer = own.seconds() / built_in.seconds();

    let mut action = ActionClip { clip: own.name.clone(), is_built_in: false, ..action.clone() };
    for section in &mut action.sections {
        section.from *= longer;
        section.to *= longer;
    }
    for notify in &mut action.notifies {
        notify.at *= longer;
    }
    action.strike = action.strike.map(|times| times.map(|time| time * longer));

    // An ability's timing is gameplay, so its clip must take as long as before.
    if action.ability.is_some() {
        action.pace *= longer;
    }
    Some(action)
}
