//! The built-in tests. Each is a number, and passes if that is above 0.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityId, Magnitude, Target};
use sinew_core::data::Shorthand;
use sinew_movement::Stance;

use super::check_length;
use crate::{BotTarget, BotTest, BotTestId, BotView, Content, Extensions, ItemId};

pub(super) fn add_built_in(extensions: &mut Extensions) {
    extensions
        .add_bot_test::<Formula>("test")
        .add_bot_test::<Exists>("exists")
        .add_bot_test::<Distance>("distance")
        .add_bot_test::<Near>("near")
        .add_bot_test::<Sees>("sees")
        .add_bot_test::<HiddenFrom>("hidden_from")
        .add_bot_test::<Suspicion>("suspicion")
        .add_bot_test::<Ready>("ready")
        .add_bot_test::<Count>("count")
        .add_bot_test::<Rounds>("rounds_below")
        .add_bot_test::<Not>("not")
        .add_bot_test::<Any>("any");
}

/// The value of a formula of attributes and tags, in which `target` is the subject.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Formula(Magnitude);

impl BotTest for Formula {
    fn value(&self, bot: &BotView<'_>, subject: Target) -> f32 {
        bot.evaluate(&self.0, subject)
    }

    fn check(&self, content: &Content) -> Result<(), String> {
        if content.abilities().reads_only_holders(&self.0) {
            Ok(())
        } else {
            Err("a bot's formula reads only attributes, tags and `random`; `distance`, `sees` and `count` are tests of their own".into())
        }
    }
}

/// 1 if the target is there.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Exists(BotTarget);

impl BotTest for Exists {
    fn value(&self, bot: &BotView<'_>, _: Target) -> f32 {
        self.0.find(bot).is_some().into()
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        self.0.check()
    }
}

/// The metres from the subject to the target, or 0 if that is not there.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Distance(BotTarget);

impl BotTest for Distance {
    fn value(&self, bot: &BotView<'_>, subject: Target) -> f32 {
        self.0.find(bot).map_or(0.0, |target| target.point.distance(subject.point))
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        self.0.check()
    }
}

/// 1 if a target is there, and the subject is within a range of distances from it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("within"))]
struct Near {
    /// The most metres.
    #[serde(alias = "$value")]
    within: f32,
    /// The least metres; 0 by default.
    #[serde(default)]
    beyond: f32,
    /// The target; the enemy by default.
    #[serde(default)]
    to: BotTarget,
}

impl BotTest for Near {
    fn value(&self, bot: &BotView<'_>, subject: Target) -> f32 {
        let is_in_range = |target: Target| {
            (self.beyond..=self.within).contains(&target.point.distance(subject.point))
        };
        self.to.find(bot).is_some_and(is_in_range).into()
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        check_length("within", self.within)?;
        if self.beyond > self.within {
            Err("`beyond` must not be more than `within`".into())
        } else {
            self.to.check()
        }
    }
}

/// Whether the bot would see a target from the subject's place, in a stance. It is `None` if the target is not there.
fn sees_from(
    bot: &BotView<'_>,
    subject: Target,
    stance: Stance,
    target: &BotTarget,
) -> Option<bool> {
    let def = bot.pawn.movement(bot.content);
    let eyes = subject.point + bot.pawn.mover().up() * (def.height_in(stance) - def.radius);

    Some(bot.is_in_sight(eyes, target.find(bot)?))
}

/// 1 if a bot that stood at the subject would have a line of sight to the target.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Sees(BotTarget);

impl BotTest for Sees {
    fn value(&self, bot: &BotView<'_>, subject: Target) -> f32 {
        (sees_from(bot, subject, Stance::Standing, &self.0) == Some(true)).into()
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        self.0.check()
    }
}

/// 1 if the target is there, and a bot that crouched at the subject would be hidden from it.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct HiddenFrom(BotTarget);

impl BotTest for HiddenFrom {
    fn value(&self, bot: &BotView<'_>, subject: Target) -> f32 {
        (sees_from(bot, subject, Stance::Crouching, &self.0) == Some(false)).into()
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        self.0.check()
    }
}

/// 1 if the bot has a contact, and its suspicion is at least this, from 0 to 1.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Suspicion(f32);

impl BotTest for Suspicion {
    fn value(&self, bot: &BotView<'_>, _: Target) -> f32 {
        bot.state.contact.is_some_and(|contact| contact.suspicion >= self.0).into()
    }

    fn check(&self, _: &Content) -> Result<(), String> {
        if (0.0..=1.0).contains(&self.0) { Ok(()) } else { Err("suspicion is from 0 to 1".into()) }
    }
}

/// 1 if the bot has this ability, is not running it, and has all its charges.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Ready(AbilityId);

impl BotTest for Ready {
    fn value(&self, bot: &BotView<'_>, _: Target) -> f32 {
        let actor = bot.pawn.actor();
        (actor.level_of(self.0).is_some()
            && actor.elapsed(self.0).is_none()
            && actor.cooldown(self.0).is_none())
        .into()
    }
}

/// How many of this item the bot has.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Count(ItemId);

impl BotTest for Count {
    fn value(&self, bot: &BotView<'_>, _: Target) -> f32 {
        bot.pawn.inventory().count(self.0) as f32
    }
}

/// 1 if the weapon in hand is not being reloaded, and has less than this share of its magazine.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Rounds(f32);

impl BotTest for Rounds {
    fn value(&self, bot: &BotView<'_>, _: Target) -> f32 {
        let loadout = bot.pawn.loadout();
        let held = loadout.in_hand().filter(|_| !loadout.is_reloading());

        held.is_some_and(|held| {
            f32::from(held.loaded) < self.0 * f32::from(bot.content.weapons()[held.weapon].magazine)
        })
        .into()
    }
}

/// 1 if this test does not pass.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Not(BotTestId);

impl BotTest for Not {
    fn value(&self, bot: &BotView<'_>, subject: Target) -> f32 {
        (!bot.passes(&[self.0], subject)).into()
    }
}

/// 1 if one of these tests passes.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Any(Vec<BotTestId>);

impl BotTest for Any {
    fn value(&self, bot: &BotView<'_>, subject: Target) -> f32 {
        self.0.iter().any(|&test| bot.passes(&[test], subject)).into()
    }
}
