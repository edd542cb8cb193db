//! The built-in functions of formulas, which read the world.

use sinew_ability::{AbilityExtensions, FormulaFunction, Recipient, StepContext};
use sinew_combat::WeaponId;
use sinew_core::{CellId, Id, Names, Tag};

use super::place::{Place, Recall, latest_death};
use super::targets::sees;
use crate::{ItemId, WorldStep};

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_function::<FlagValue>("flag")
        .add_function::<Distance>("distance")
        .add_function::<Sees>("sees")
        .add_function::<Count>("count")
        .add_function::<TeamOf>("team_of")
        .add_function::<KilledWith>("killed_with");
}

/// The holders that a formula can name.
const HOLDERS: [(&str, Recipient); 7] = [
    ("self", Recipient::Own),
    ("target", Recipient::Targets),
    ("instigator", Recipient::Instigator),
    ("owner", Recipient::Owner),
    ("player", Recipient::Player),
    ("team", Recipient::Team),
    ("match", Recipient::Match),
];

fn unknown(names: &Names, kind: &str, name: &str) -> String {
    let help = names.suggest(kind, name).map(|help| format!("; {help}"));
    format!("unknown {kind} `{name}`{}", help.unwrap_or_default())
}

fn named<I: Id>(names: &Names, name: &str) -> Result<I, String> {
    names.find(name).ok_or_else(|| unknown(names, I::KIND, name))
}

fn holder_named(name: &str) -> Option<Recipient> {
    HOLDERS.iter().find(|holder| holder.0 == name).map(|holder| holder.1)
}

/// Reads a place: a holder, or the name of a memory, which may follow its holder and a dot.
fn place_named(names: &Names, name: &str) -> Result<Place, String> {
    let of_other = || {
        let (holder, name) = name.split_once('.')?;
        Some(Recall { name: names.tag(name)?, of: holder_named(holder)? })
    };

    Ok(match name {
        "self" => Place::Own,
        "target" => Place::Target,
        "instigator" => Place::Instigator,
        "owner" => Place::Owner,
        "killer" => Place::Killer,
        _ => {
            let own = names.tag(name).map(|name| Recall { name, of: Recipient::Own });
            let flaw = || {
                format!(
                    "`{name}` is no place; write self, target, instigator, owner, killer, or the tag of a memory"
                )
            };
            Place::Memory(own.or_else(of_other).ok_or_else(flaw)?)
        }
    })
}

/// `flag(CELL, TAG)`: the value of a narrative flag, or 0 if it is not set.
struct FlagValue(CellId, Tag);

impl FormulaFunction for FlagValue {
    fn parse(arguments: &[&str], names: &Names) -> Result<Self, String> {
        let &[cell, flag] = arguments else { return Err("`flag` takes a cell and a tag".into()) };
        Ok(Self(named(names, cell)?, names.tag(flag).ok_or_else(|| unknown(names, "tag", flag))?))
    }

    fn evaluate(&self, step: &StepContext<'_, '_>) -> f32 {
        let flag = step.view().ok().and_then(|view| view.flags().get(self.0, self.1));
        flag.and_then(|flag| flag.value).unwrap_or(0) as f32
    }
}

/// `distance(PLACE)` or `distance(PLACE, PLACE)`: the metres between two places, or NaN if one is not there.
struct Distance(Place, Place);

impl FormulaFunction for Distance {
    fn parse(arguments: &[&str], names: &Names) -> Result<Self, String> {
        match *arguments {
            [to] => Ok(Self(Place::Own, place_named(names, to)?)),
            [from, to] => Ok(Self(place_named(names, from)?, place_named(names, to)?)),
            _ => Err("`distance` takes one place or two".into()),
        }
    }

    fn evaluate(&self, step: &StepContext<'_, '_>) -> f32 {
        self.0
            .find(step)
            .zip(self.1.find(step))
            .map_or(f32::NAN, |(from, to)| from.point.distance(to.point))
    }
}

/// `sees(PLACE)`: 1 if the place is there, and nothing hides it from the holder.
struct Sees(Place);

impl FormulaFunction for Sees {
    fn parse(arguments: &[&str], names: &Names) -> Result<Self, String> {
        let &[place] = arguments else { return Err("`sees` takes one place".into()) };
        place_named(names, place).map(Self)
    }

    fn evaluate(&self, step: &StepContext<'_, '_>) -> f32 {
        self.0.find(step).is_some_and(|place| sees(step, place) == Ok(true)).into()
    }
}

/// `count(ITEM)`: how many of an item the holder has.
struct Count(ItemId);

impl FormulaFunction for Count {
    fn parse(arguments: &[&str], names: &Names) -> Result<Self, String> {
        let &[item] = arguments else { return Err("`count` takes one item".into()) };
        named(names, item).map(Self)
    }

    fn evaluate(&self, step: &StepContext<'_, '_>) -> f32 {
        step.inventory().map_or(0, |inventory| inventory.count(self.0)) as f32
    }
}

/// `team_of(HOLDER)`: the number of a holder's team, or −1 if it has none.
struct TeamOf(Recipient);

impl FormulaFunction for TeamOf {
    fn parse(arguments: &[&str], _: &Names) -> Result<Self, String> {
        let holder = if let &[name] = arguments { holder_named(name) } else { None };
        holder
            .map(Self)
            .ok_or("`team_of` takes one of self, target, instigator, owner and player".into())
    }

    fn evaluate(&self, step: &StepContext<'_, '_>) -> f32 {
        step.recipient(self.0, 0)
            .and_then(|holder| step.view().ok()?.team_of(holder))
            .map_or(-1.0, f32::from)
    }
}

/// `killed_with(WEAPON)`: 1 if the match's latest kill was made with a weapon.
struct KilledWith(WeaponId);

impl FormulaFunction for KilledWith {
    fn parse(arguments: &[&str], names: &Names) -> Result<Self, String> {
        let &[weapon] = arguments else { return Err("`killed_with` takes one weapon".into()) };
        named(names, weapon).map(Self)
    }

    fn evaluate(&self, step: &StepContext<'_, '_>) -> f32 {
        (latest_death(step).weapon == Some(self.0)).into()
    }
}
