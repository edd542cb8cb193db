//! Ability steps that work a pawn's weapons.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext};
use sinew_combat::{Arms, Jam, Pull, WeaponId};

use super::Armoury;
use crate::defs::ScaleBy;
use crate::steps::Requests;
use crate::{Surroundings, WorldEvent};

pub(crate) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<Fire>("fire")
        .add_step::<Reload>("reload")
        .add_step::<Aim>("aim")
        .add_step::<Draw>("draw")
        .add_step::<Strike>("strike");
}

/// Changes the arms, with the pack's weapons at hand.
fn with_arms<T>(
    step: &mut StepContext<'_, '_>,
    change: impl FnOnce(&mut Arms, &Armoury) -> T,
) -> Option<T> {
    let armoury = step.part::<std::sync::Arc<Armoury>>()?.clone();
    step.part_mut::<Arms>().map(|arms| change(arms, &armoury))
}

/// Holds the trigger of the weapon in hand until the ability's input is let go.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Fire {
    /// Multiplies the rate of fire; 1 by default.
    rate: Option<f32>,
    /// Degrees of spread that are added.
    #[serde(default)]
    spread: f32,
    /// Whether it fires on while held, whatever the weapon's mode.
    #[serde(default)]
    auto: bool,
}

impl CustomStep for Fire {
    type State = bool;

    fn update(&self, started: &mut bool, step: &mut StepContext<'_, '_>) -> Flow {
        let fresh = !std::mem::replace(started, true);
        let id = step.actor().id();
        if !fresh && !step.is_held() {
            return Flow::Done;
        } else if step
            .part::<Surroundings>()
            .and_then(|around| around.view_of(id))
            .is_some_and(|own| own.cover.is_hidden())
        {
            for requests in step.part_mut::<Requests>() {
                requests.event = Some(WorldEvent::WeaponRefused { reason: Jam::InCover })
            }
            return Flow::Cancel;
        }

        let haste = step
            .part::<std::sync::Arc<Armoury>>()
            .map_or(1.0, |armoury| ScaleBy::read(armoury.def.rate, step.actor()));
        let mut pull = Pull::default();
        pull.rate = self.rate.unwrap_or(1.0) * haste;
        pull.spread = self.spread;
        pull.auto = self.auto;
        for arms in step.part_mut::<Arms>() {
            arms.pull(pull, fresh);
        }

        Flow::Continue
    }

    fn check(&self) -> Result<(), String> {
        let sound = (0.01..=100.0).contains(&self.rate.unwrap_or(1.0))
            && (0.0..=90.0).contains(&self.spread);
        sound
            .then_some(())
            .ok_or_else(|| "`rate` is from 0.01 to 100, and `spread` from 0 to 90".into())
    }
}

/// Reloads the weapon in hand, and waits until that is over. It cancels the ability if there is nothing to load.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reload {}

impl CustomStep for Reload {
    type State = bool;

    fn update(&self, started: &mut bool, step: &mut StepContext<'_, '_>) -> Flow {
        let fresh = !std::mem::replace(started, true);
        match with_arms(step, |arms, armoury| {
            if fresh { arms.reload(&armoury.weapons) } else { arms.is_reloading() }
        }) {
            Some(true) => Flow::Continue,
            _ if fresh => Flow::Cancel,
            _ => Flow::Done,
        }
    }

    fn clean_up(&self, _: &bool, step: &mut StepContext<'_, '_>) {
        step.part_mut::<Arms>().map(Arms::stop_reloading);
    }
}

/// Aims until the ability's input is let go.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Aim {}

impl CustomStep for Aim {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        for arms in step.part_mut::<Arms>() {
            arms.aiming = true;
        }
        if step.is_held() { Flow::Continue } else { Flow::Done }
    }

    fn clean_up(&self, (): &(), step: &mut StepContext<'_, '_>) {
        for arms in step.part_mut::<Arms>() {
            arms.aiming = false;
        }
    }
}

/// Draws a weapon that the pawn carries; with none named, the next that it may hold in its cell.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = sinew_core::data::Shorthand("weapon"))]
struct Draw {
    #[serde(alias = "$value")]
    weapon: Option<WeaponId>,
}

impl CustomStep for Draw {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let cell = step.actor().cell();
        let drawn = with_arms(step, |arms, armoury| {
            let all = arms.carried().iter().map(|carried| carried.weapon);
            let held = arms.in_hand().map(|carried| carried.weapon);
            let usable = |weapon: &WeaponId| {
                armoury.weapons[*weapon].suits(cell)
                    && self.weapon.is_none_or(|named| named == *weapon)
            };

            let next = all
                .clone()
                .skip_while(|weapon| Some(*weapon) != held)
                .skip(1)
                .chain(all)
                .find(usable);

            next.inspect(|_| arms.draw(next, &armoury.weapons))
        });

        if drawn.flatten().is_some() { Flow::Done } else { Flow::Cancel }
    }
}

/// Uses a weapon once, though the pawn does not carry it: a grenade, a spell, a punch. It waits for a swing to end.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = sinew_core::data::Shorthand("weapon"))]
struct Strike {
    #[serde(alias = "$value")]
    weapon: WeaponId,
    /// Once at the head of each target of the latest `find`, up to eight, and not along the aim.
    #[serde(default)]
    at_targets: bool,
}

impl CustomStep for Strike {
    /// Whether it has started a swing.
    type State = bool;

    fn update(&self, swinging: &mut bool, step: &mut StepContext<'_, '_>) -> Flow {
        if !*swinging {
            let head = |step: &StepContext<'_, '_>, pawn| {
                step.part::<Surroundings>()?
                    .capsule_of(pawn)
                    .map(|body| body.feet + body.up * (body.height * 0.92))
            };

            for index in 0..if self.at_targets { 8 } else { 1 } {
                let toward = step.target(index).filter(|_| self.at_targets).map(|target| {
                    target.pawn.and_then(|pawn| head(step, pawn)).unwrap_or(target.point)
                });

                if toward.is_some() || !self.at_targets {
                    *swinging = with_arms(step, |arms, armoury| {
                        arms.use_once(self.weapon, toward)
                            && armoury.weapons[self.weapon].is_melee()
                    }) == Some(true);
                }
            }
        }

        if *swinging && step.part_mut::<Arms>().is_some_and(|arms| arms.is_striking()) {
            Flow::Continue
        } else {
            Flow::Done
        }
    }

    fn clean_up(&self, swinging: &bool, step: &mut StepContext<'_, '_>) {
        if let Some(arms) = step.part_mut::<Arms>().filter(|_| *swinging) {
            arms.swing.take_if(|swing| swing.weapon == self.weapon);
        }
    }
}
