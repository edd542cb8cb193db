//! What a bot goes to, looks at, or measures to.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{Target, Teams};
use sinew_core::data::Shorthand;
use sinew_core::{Tag, TagQuery, Vec3, math};

use crate::{BotTestId, BotView, Memory, Object, ObjectDefId, ObjectKind, PawnView, PropId};

/// A place, a pawn or an object, as a behaviour names it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BotTarget {
    /// The enemy that the bot sees.
    #[default]
    Enemy,
    /// Where the bot last saw or heard an enemy, for as long as it is suspicious.
    Contact,
    /// The bot itself.
    #[serde(rename = "self")]
    Own,
    /// Where the bot began.
    Home,
    /// The holder that made the bot.
    Owner,
    /// What the behaviour's latest `pick` has chosen.
    Picked,
    /// A point in the world.
    Point(#[schemars(with = "[f32; 3]")] Vec3),
    /// What the step `remember` has kept on the bot.
    Memory(Tag),
    /// A prop, while it is on.
    Prop(PropId),
    /// The nearest object that is on and passes a filter.
    Object(ObjectFilter),
    /// The nearest other pawn that passes a filter, whether the bot can see it or not.
    Pawn(PawnFilter),
}

/// The objects that a bot chooses among.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = Shorthand("type"))]
pub struct ObjectFilter {
    /// Only objects of this type count.
    #[serde(rename = "type", alias = "$value")]
    object_type: Option<ObjectDefId>,
    /// The teams whose objects count; any by default.
    team: Teams,
    /// Only objects whose tags pass this query count.
    tags: Option<TagQuery>,
    /// Only objects within this many metres of the bot count.
    within: Option<f32>,
    /// Whether the bot must meet the conditions of the object's `interaction`.
    usable: bool,
    /// Tests that must all pass, with the object as their subject.
    when: Vec<BotTestId>,
}

/// The pawns that a bot chooses among.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(transform = Shorthand("team"))]
pub struct PawnFilter {
    /// The teams whose pawns count; any by default. A civilian is no one's enemy.
    #[serde(alias = "$value")]
    team: Teams,
    /// Only pawns whose tags pass this query count.
    tags: Option<TagQuery>,
    /// Only pawns within this many metres of the bot count.
    within: Option<f32>,
    /// Whether the dead count, in place of the living.
    dead: bool,
    /// Whether only pawns that a player possesses count.
    human: bool,
    /// Tests that must all pass, with the pawn as their subject.
    when: Vec<BotTestId>,
}

impl BotTarget {
    /// Where the target is now, if it is there.
    pub fn find(&self, bot: &BotView<'_>) -> Option<Target> {
        let place = |point| Target::new(None, point);
        let holder = |id| bot.locate(Target::new(Some(id), Vec3::ZERO));

        match self {
            Self::Enemy => holder(bot.state.enemy?),
            Self::Contact => Some(place(bot.state.contact?.at)),
            Self::Own => Some(bot.as_target()),
            Self::Home => Some(place(bot.pawn.home())),
            Self::Owner => holder(bot.pawn.owner()?),
            Self::Picked => bot.locate(bot.picked?),
            Self::Point(point) => Some(place(*point)),
            Self::Memory(name) => {
                bot.locate(bot.view.state::<Memory>(bot.content, bot.pawn.id()).get(*name)?)
            }
            Self::Prop(prop) => holder(
                bot.view
                    .object(crate::Holder::prop(*prop).id())
                    .filter(|object| object.is_on())?
                    .id(),
            ),
            Self::Object(filter) => {
                let objects = bot.view.objects().filter(|object| filter.takes(bot, object));
                let targets = objects
                    .map(|object| Target::new(Some(object.id()), object.position(bot.content)));
                nearest(bot, targets, filter.within, &filter.when)
            }
            Self::Pawn(filter) => {
                let pawns = bot.view.pawns().iter().filter(|other| filter.takes(bot, other));
                let targets =
                    pawns.map(|other| Target::new(Some(other.id()), other.capsule().feet));
                nearest(bot, targets, filter.within, &filter.when)
            }
        }
    }

    /// Whether [`BotTarget::find`] looks at every object or every pawn.
    pub(crate) fn takes_search(&self) -> bool {
        matches!(self, Self::Object(_) | Self::Pawn(_))
    }

    /// Checks what the types alone do not refuse.
    ///
    /// # Errors
    /// What is wrong, in a designer's words.
    pub fn check(&self) -> Result<(), String> {
        match *self {
            Self::Point(point) if !math::in_world(point) => {
                Err("the place must be in the world".into())
            }
            Self::Object(ObjectFilter { within: Some(within), .. })
            | Self::Pawn(PawnFilter { within: Some(within), .. })
                if within < 0.0 =>
            {
                Err("`within` must not be below 0".into())
            }
            _ => Ok(()),
        }
    }
}

impl ObjectFilter {
    fn takes(&self, bot: &BotView<'_>, object: &Object) -> bool {
        let is_ally = object.team() == Some(bot.pawn.team());

        object.is_on()
            && self.object_type.is_none_or(|wanted| object.kind() == ObjectKind::Typed(wanted))
            && (self.team == Teams::Any || is_ally == (self.team == Teams::Allies))
            && self.tags.as_ref().is_none_or(|query| query.matches(object.tags(bot.content)))
            && (!self.usable || bot.pawn.as_interactor(bot.content).allowed(object).is_some())
    }
}

impl PawnFilter {
    fn takes(&self, bot: &BotView<'_>, other: &PawnView) -> bool {
        let is_of_team = match self.team {
            Teams::Allies => other.team() == bot.pawn.team(),
            Teams::Enemies => other.team() != bot.pawn.team() && !other.is_civilian(),
            _ => true,
        };

        is_of_team
            && other.id() != bot.pawn.id()
            && other.is_dead() == self.dead
            && (!self.human || (other.player().is_some() && !other.is_bot()))
            && self.tags.as_ref().is_none_or(|query| query.matches(other.tags().iter()))
    }
}

/// The nearest target within range that passes the tests. They are run only on one that would be the nearest so far.
fn nearest(
    bot: &BotView<'_>,
    targets: impl Iterator<Item = Target>,
    within: Option<f32>,
    tests: &[BotTestId],
) -> Option<Target> {
    let mut best = None;
    let mut least = within.unwrap_or(f32::MAX);

    for target in targets {
        let distance = target.point.distance(bot.pawn.position());
        if distance < least && bot.passes(tests, target) {
            least = distance;
            best = Some(target);
        }
    }
    best
}
