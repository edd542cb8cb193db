//! Ability steps that make, spend, move, use and equip items.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{
    AbilityExtensions, CustomStep, Flow, Magnitude, Recipient, StepContext, StepFailure,
};
use sinew_core::Key;
use sinew_core::data::Shorthand;
use smallvec::SmallVec;

use super::item_choice::{Chosen, ItemChoice};
use super::numbers::{self, COUNT, check_whole};
use super::place::Place;
use super::{StepResult, command_each, give, own_pawn, pawn_or_holder};
use crate::{HostCommand, ItemId, LootTableId, WorldStep};

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<GiveItem>("give")
        .add_step::<DrawLoot>("loot")
        .add_step::<TakeItem>("take")
        .add_step::<DropItem>("drop")
        .add_step::<UseItem>("use_item")
        .add_step::<Equip>("equip")
        .add_step::<Unequip>("unequip");
}

/// Makes new items for pawns or objects, later in the tick. Those that do not fit are dropped.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("item"))]
struct GiveItem {
    /// The item to make.
    #[serde(alias = "$value")]
    item: ItemId,
    /// How many each holder gets; 1 by default.
    count: Option<Magnitude>,
    /// Who gets them; the ability's own holder by default.
    #[serde(default)]
    to: Recipient,
}

impl CustomStep for GiveItem {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| {
            let count = numbers::count(step, self.count.as_ref())?;

            command_each(step, self.to, |step, holder| {
                let seed = Some(step.key().child(holder.0.into()));
                Ok(HostCommand::GiveItem {
                    pawn: pawn_or_holder(step, holder),
                    item: self.item,
                    count,
                    seed,
                })
            })
        })
    }

    fn check(&self) -> Result<(), String> {
        check_whole("count", self.count.as_ref(), COUNT)
    }
}

/// Draws from a loot table. The items lie on the ground, or with `to`, each holder gets a draw of their own.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("table"))]
struct DrawLoot {
    /// The `[loot_tables.NAME]` definition.
    #[serde(alias = "$value")]
    table: LootTableId,
    /// Where the items lie; by default, where the ability's holder is.
    at: Option<Place>,
    /// Who gets the items, in place of the ground.
    to: Option<Recipient>,
}

impl DrawLoot {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let Some(whom) = self.to else {
            let at = self.at.as_ref().unwrap_or(&Place::Own).locate(step)?.point;
            return self.draw(step, step.key(), |item, count, seed| HostCommand::SpawnItem {
                item,
                count,
                at,
                seed,
            });
        };

        for index in 0.. {
            let Some(holder) = step.recipient(whom, index) else { break };
            let pawn = pawn_or_holder(step, holder);
            self.draw(step, step.key().child(index as u64), |item, count, seed| {
                HostCommand::GiveItem { pawn, item, count, seed }
            })?;
        }
        Ok(Flow::Done)
    }

    /// Makes one draw, and gives the world the command that `make` has for each item, its count and its seed.
    fn draw(
        &self,
        step: &mut StepContext<'_, '_>,
        key: Key,
        make: impl Fn(ItemId, Option<u16>, Option<Key>) -> HostCommand,
    ) -> StepResult {
        let content = step.content()?;
        let mut drawn = SmallVec::<[_; 16]>::new();
        content.loot_tables()[self.table]
            .draw(content, key, &mut |item, count, seed| drawn.push((item, count, seed)));

        for (item, count, seed) in drawn {
            step.commands()?.host(make(item, Some(count), Some(seed)));
        }
        Ok(Flow::Done)
    }
}

impl CustomStep for DrawLoot {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }

    fn check(&self) -> Result<(), String> {
        if self.at.is_some() && self.to.is_some() {
            return Err("`loot` takes `at` or `to`, not both".into());
        }
        self.at.iter().try_for_each(Place::check)
    }
}

/// Destroys items. The holder's own go at once, and if it has too few, it loses none and the ability is cancelled.
/// Other holders lose as many as they have, later in the tick.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("item"))]
struct TakeItem {
    /// The item to destroy.
    #[serde(alias = "$value")]
    item: ItemId,
    /// How many; 1 by default.
    count: Option<Magnitude>,
    /// Who loses them; the ability's own holder by default.
    #[serde(default)]
    from: Recipient,
}

impl TakeItem {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let item = self.item;
        let count = numbers::count(step, self.count.as_ref())?;

        if self.from == Recipient::Own {
            step.spend_items(item, count.unwrap_or(1))?;
            return Ok(Flow::Done);
        }
        command_each(step, self.from, |step, holder| {
            Ok(HostCommand::TakeItem { pawn: pawn_or_holder(step, holder), item, count })
        })
    }
}

impl CustomStep for TakeItem {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }

    fn check(&self) -> Result<(), String> {
        check_whole("count", self.count.as_ref(), COUNT)
    }
}

/// Puts some of the holder's items on the ground, or hands them to another holder, later in the tick.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Shorthand("item"))]
struct DropItem {
    /// The stacks to take from, the newest first.
    #[serde(alias = "$value")]
    item: ItemChoice,
    /// The most items that go; all that are chosen by default.
    count: Option<Magnitude>,
    /// Who gets the items, in place of the ground. What they have no room for stays.
    to: Option<Recipient>,
}

impl DropItem {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let pawn = step.actor().id();
        let receiver =
            self.to.map(|whom| step.recipient(whom, 0).ok_or(StepFailure::NoTarget)).transpose()?;
        let receiver = receiver.map(|holder| pawn_or_holder(step, holder));
        let mut left = numbers::count(step, self.count.as_ref())?.map_or(u32::MAX, u32::from);

        for Chosen { item, key, count, .. } in self.item.stacks(step)?.into_iter().rev() {
            let count = u32::from(count).min(left);
            if count == 0 {
                break;
            }
            left -= count;

            let count = Some(count as u16);
            let stack = Some(key);
            step.commands()?.host(match receiver {
                Some(to) => HostCommand::MoveItem { pawn, to, item, count, stack },
                None => HostCommand::DropItem { pawn, item, count, stack },
            });
        }
        Ok(Flow::Done)
    }
}

impl CustomStep for DropItem {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }

    fn check(&self) -> Result<(), String> {
        check_whole("count", self.count.as_ref(), COUNT)
    }
}

/// Uses one of the holder's items, later in the tick. It cancels the ability if there is none that can be used.
#[derive(Deserialize, JsonSchema)]
struct UseItem(ItemChoice);

impl UseItem {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let stacks = self.0.stacks(step)?;
        let items = step.content()?.items();

        let usable = stacks.iter().rfind(|stack| items[stack.item].is_usable());
        let &Chosen { item, key, .. } = usable.ok_or(why_none(&stacks))?;
        give(step, HostCommand::UseItem { pawn: step.actor().id(), item, stack: Some(key) })
    }
}

/// Why a step can do nothing with the stacks that it has chosen.
fn why_none(stacks: &[Chosen]) -> StepFailure {
    if stacks.is_empty() { StepFailure::NoItem } else { StepFailure::WrongItem }
}

impl CustomStep for UseItem {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }
}

/// Equips one of the pawn's items, later in the tick. Of several, it is the next after the one that is equipped.
#[derive(Deserialize, JsonSchema)]
struct Equip(ItemChoice);

impl Equip {
    fn run(&self, step: &mut StepContext<'_, '_>) -> StepResult {
        let pawn = own_pawn(step)?;
        let stacks = self.0.stacks(step)?;
        let items = step.content()?.items();

        let mut wearable = stacks.iter().filter(|stack| items[stack.item].slot.is_some());
        let after_equipped = wearable.clone().skip_while(|stack| !stack.is_equipped);
        let next = after_equipped.chain(wearable.clone()).find(|stack| !stack.is_equipped);

        let &Chosen { item, key, .. } = next.or(wearable.next()).ok_or(why_none(&stacks))?;
        give(step, HostCommand::Equip { pawn, item, stack: Some(key) })
    }
}

impl CustomStep for Equip {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| self.run(step))
    }
}

/// Takes the chosen items out of their slots, later in the tick.
#[derive(Deserialize, JsonSchema)]
struct Unequip(ItemChoice);

impl CustomStep for Unequip {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        step.attempt(|step| {
            let pawn = own_pawn(step)?;
            for Chosen { item, key, .. } in
                self.0.stacks(step)?.into_iter().filter(|stack| stack.is_equipped)
            {
                step.commands()?.host(HostCommand::Unequip { pawn, item, stack: Some(key) });
            }
            Ok(Flow::Done)
        })
    }
}
