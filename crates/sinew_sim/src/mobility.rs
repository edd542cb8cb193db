//! A sort of pawn's features, and the names that modes and refusals go by.

use sinew_core::data::{Loader, Value};
use sinew_core::{Id, Names, Severity, Table, Tag, did_you_mean};
use sinew_movement::{Features, MoveMode, MovementExtensions, Mover, Stance};

use crate::{PawnDef, PawnDefId};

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
enum Doing {
    Mode(MoveMode),
    Stance(Stance),
    Sprinting,
}

#[derive(Clone)]
pub(crate) struct Mobility {
    pub features: Features,
    tags: Vec<(Doing, Tag)>,
}

impl Mobility {
    pub(crate) fn declare(loader: &mut Loader<'_>, extensions: &MovementExtensions) {
        for (kind, names) in
            [(MovementId::KIND, extensions.modes()), (MoveReasonId::KIND, extensions.reasons())]
        {
            let first_uses =
                names.iter().enumerate().filter(|(at, name)| !names[..*at].contains(name));
            loader.names.declare(kind, first_uses.map(|(_, name)| (*name).to_owned()).collect());
        }
    }

    pub(crate) fn link(
        loader: &mut Loader<'_>,
        pawns: &Table<PawnDefId, PawnDef>,
        extensions: &MovementExtensions,
    ) -> Table<PawnDefId, Self> {
        let errors = loader.problems.errors();
        let lists = extensions.link(loader, pawns, |pawn| {
            (&pawn.features, pawn.first_mode.unwrap_or(Features::FIRST_MODE))
        });
        let whole = loader.problems.errors() == errors;

        lists.map(|id, features| {
            let mut own = Self { features: features.clone(), tags: Vec::new() };
            let node = loader.node(id);
            if whole && loader.is_sound(id) {
                own.read_tags(loader, &pawns[id], node.at("movement_tags"));
            }
            own
        })
    }

    fn read_tags(&mut self, loader: &mut Loader<'_>, def: &PawnDef, node: &Value) {
        let stances = [
            (Doing::Sprinting, "sprinting"),
            (Doing::Stance(Stance::Crouching), "crouching"),
            (Doing::Stance(Stance::Prone), "prone"),
        ];

        let known: Vec<_> = self
            .features
            .modes()
            .map(|(mode, name)| (Doing::Mode(mode), name))
            .chain(stances)
            .collect();

        for (name, &tag) in &def.movement_tags {
            let count = self.tags.len();
            self.tags.extend(
                known
                    .iter()
                    .filter(|known| known.1.eq_ignore_ascii_case(name))
                    .map(|known| (known.0, tag)),
            );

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
        let doing = [
            Some(Doing::Mode(mover.mode)),
            Some(Doing::Stance(mover.stance())),
            mover.is_sprinting().then_some(Doing::Sprinting),
        ];

        self.tags.iter().filter(move |entry| doing.contains(&Some(entry.0))).map(|entry| entry.1)
    }
}
