//! A pawn type's movement features, and what their modes mean to tags and to combat.

use sinew_core::StateHash;
use sinew_core::data::{Loader, Value};
use sinew_core::{Id, Names, Severity, Table, Tag, did_you_mean};
use sinew_movement::features::{Cover, Mount, ZeroG};
use sinew_movement::{Features, Mode, MoveMode, MovementExtensions, Mover, Stance};

use crate::content::pawn::{PawnDef, PawnDefId};

sinew_core::define_id!(
    /// Names a movement mode, such as `swimming`, whatever its number is for a pawn.
    MovementId, "$id:movement mode", ""
);
sinew_core::define_id!(
    /// Names a reason that a movement feature gives.
    MoveReasonId, "$id:movement reason", ""
);

/// The id of a name that Rust code gave. Unlike `Names::find`, it allocates nothing.
pub(crate) fn id_of<I: Id>(names: &Names, name: &str) -> Option<I> {
    names.all(I::KIND).position(|other| other == name).map(I::from_index)
}

/// What `movement_tags` can ask about.
#[derive(Clone, Copy, PartialEq)]
enum TagCondition {
    Mode(MoveMode),
    Stance(Stance),
    Sprinting,
}

/// What a movement mode means in a fight.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CombatMode {
    Floating,
    Riding,
    InCover,
    Peeking,
    ChangingCover,
}

/// The features' modes that change a pawn's posture or cover.
const COMBAT_MODES: [(Mode, CombatMode); 5] = [
    (ZeroG::FLOATING, CombatMode::Floating),
    (Mount::RIDING, CombatMode::Riding),
    (Cover::IN_COVER, CombatMode::InCover),
    (Cover::PEEKING, CombatMode::Peeking),
    (Cover::CHANGING_COVER, CombatMode::ChangingCover),
];

/// The movement features of one pawn type, with every mode name resolved to its number.
#[derive(Clone)]
pub(crate) struct PawnMovement {
    pub features: Features,
    /// A hash of the features' settings, as they are written.
    pub settings: StateHash,
    tags: Vec<(TagCondition, Tag)>,
    combat_modes: Vec<(MoveMode, CombatMode)>,
}

impl PawnMovement {
    /// Gives ids to the modes and refusal reasons of every registered feature.
    pub(crate) fn declare(loader: &mut Loader<'_>, extensions: &MovementExtensions) {
        for (kind, names) in
            [(MovementId::KIND, extensions.modes()), (MoveReasonId::KIND, extensions.reasons())]
        {
            let first_uses =
                names.iter().enumerate().filter(|(at, name)| !names[..*at].contains(name));
            loader.names.declare(kind, first_uses.map(|(_, name)| (*name).to_owned()).collect());
        }
    }

    /// Builds the features of each pawn type.
    pub(crate) fn link(
        loader: &mut Loader<'_>,
        pawns: &Table<PawnDefId, PawnDef>,
        extensions: &MovementExtensions,
    ) -> Table<PawnDefId, Self> {
        let errors = loader.problems.errors();
        let lists = extensions.link(loader, pawns, |pawn| {
            (&pawn.features, pawn.first_mode.unwrap_or(Features::FIRST_MODE))
        });
        let linked_cleanly = loader.problems.errors() == errors;

        lists.map(|id, features| {
            let mut own = Self::new(features.clone());
            let node = loader.node(id);
            own.settings = node.get("features").map(Value::fingerprint).unwrap_or_default();
            if linked_cleanly && loader.is_sound(id) {
                own.read_tags(loader, &pawns[id], node.at("movement_tags"));
            }
            own
        })
    }

    fn new(features: Features) -> Self {
        let mut combat_modes = Vec::new();
        for (number, name) in features.modes() {
            if let Some(&(_, meaning)) = COMBAT_MODES.iter().find(|(mode, _)| mode.name() == name) {
                combat_modes.push((number, meaning));
            }
        }
        Self { features, settings: StateHash::default(), tags: Vec::new(), combat_modes }
    }

    /// What one of this pawn type's modes means in a fight, if anything.
    pub(crate) fn combat_mode(&self, mode: MoveMode) -> Option<CombatMode> {
        self.combat_modes.iter().find(|(number, _)| *number == mode).map(|&(_, meaning)| meaning)
    }

    /// Resolves the keys of `movement_tags`, and reports those that are no mode or stance of this pawn type.
    fn read_tags(&mut self, loader: &mut Loader<'_>, def: &PawnDef, node: &Value) {
        let stances = [
            (TagCondition::Sprinting, "sprinting"),
            (TagCondition::Stance(Stance::Crouching), "crouching"),
            (TagCondition::Stance(Stance::Prone), "prone"),
        ];

        let known: Vec<_> = self
            .features
            .modes()
            .map(|(mode, name)| (TagCondition::Mode(mode), name))
            .chain(stances)
            .collect();

        for (name, &tag) in &def.movement_tags {
            let count = self.tags.len();
            for &(condition, known_name) in &known {
                if known_name.eq_ignore_ascii_case(name) {
                    self.tags.push((condition, tag));
                }
            }

            if self.tags.len() == count {
                let span = node
                    .entries()
                    .iter()
                    .find(|entry| entry.key == *name)
                    .map_or(node.span, |entry| entry.span);

                let help = did_you_mean(name, known.iter().map(|known| known.1));
                loader.problems.report(
                    Severity::Error,
                    span,
                    format!("this pawn has no mode or stance `{name}`"),
                    help,
                );
            }
        }
    }

    /// The tags that a mover's mode and stance give.
    pub(crate) fn tags(&self, mover: &Mover) -> impl Iterator<Item = Tag> {
        let holding = [
            Some(TagCondition::Mode(mover.mode)),
            Some(TagCondition::Stance(mover.stance())),
            mover.is_sprinting().then_some(TagCondition::Sprinting),
        ];

        let given =
            self.tags.iter().filter(move |(condition, _)| holding.contains(&Some(*condition)));
        given.map(|&(_, tag)| tag)
    }
}
