//! Ability steps that work a pawn's weapons.

use super::numbers::{may_be_in, optional};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{
    AbilityExtensions, CustomStep, Flow, Magnitude, StepContext, StepFailure, Target,
};
use sinew_combat::{FireRefusal, Loadout, TriggerInput, WeaponId};
use sinew_core::Vec3;
use std::ops::RangeInclusive;

use super::StepResult;
use crate::WorldStep;

/// The most targets that one `strike` aims at.
const MAX_STRIKE_TARGETS: usize = 8;
/// The height of a pawn's head, as a fraction of its capsule's.
const HEAD_HEIGHT: f32 = 0.92;

/// The range of a multiplier of the rate of fire.
const RATE: RangeInclusive<f32> = 0.01..=100.0;
/// The range of added spread, in degrees.
const SPREAD: RangeInclusive<f32> = 0.0..=90.0;

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<Fire>("fire")
        .add_step::<Reload>("reload")
        .add_step::<Aim>("aim")
        .add_step::<Draw>("draw")
        .add_step::<Strike>("strike");
}

fn loadout<'s>(step: &'s mut StepContext<'_, '_>) -> Result<&'s mut Loadout, StepFailure> {
    step.part_mut().ok_or(StepFailure::NotAPawn)
}

/// Holds the trigger of the weapon in hand until the ability's input is let go.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Fire {
    /// A multiplier of the rate of fire; 1 by default.
    rate: Option<Magnitude>,
    /// The degrees that are added to the weapon's spread.
    #[serde(default)]
    spread: Magnitude,
    /// Whether the weapon fires on while the input is held, whatever its own mode.
    #[serde(default)]
    auto: bool,
}

impl Fire {
    /// Holds the trigger for this tick.
    fn pull(&self, step: &mut StepContext<'_, '_>, is_first_tick: bool) -> StepResult {
        let id = step.actor().id();
        if step.view()?.pawn(id).is_some_and(|own| own.cover().is_hidden()) {
            step.commands()?.refuse_shot(id, FireRefusal::InCover);
            return Err(StepFailure::InCover);
        }

        let mut trigger = TriggerInput::default();
        trigger.rate = optional(step, self.rate.as_ref(), RATE)?.unwrap_or(1.0)
            * step.content()?.fire_rate_scale(step.actor());
        trigger.spread = step.number(&self.spread, SPREAD)?;
        trigger.auto = self.auto;

        loadout(step)?.pull(trigger, is_first_tick);
        Ok(Flow::Continue)
    }
}

impl CustomStep for Fire {
    /// Whether the step has run before.
    type State = bool;

    fn update(&self, started: &mut bool, step: &mut StepContext<'_, '_>) -> Flow {
        let is_first_tick = !*started;
        *started = true;
        if !is_first_tick && !step.is_held() {
            return Flow::Done;
        }

        step.attempt(|step| self.pull(step, is_first_tick))
    }

    fn check(&self) -> Result<(), String> {
        let sound = self.rate.as_ref().is_none_or(|rate| may_be_in(rate, RATE))
            && may_be_in(&self.spread, SPREAD);
        if !sound {
            return Err("`rate` is from 0.01 to 100, and `spread` from 0 to 90".into());
        }
        Ok(())
    }
}

/// Reloads the weapon in hand, and waits until that is over. It cancels the ability if there is nothing to load.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reload {}

impl CustomStep for Reload {
    /// Whether the step has run before.
    type State = bool;

    fn update(&self, started: &mut bool, step: &mut StepContext<'_, '_>) -> Flow {
        if !*started {
            *started = true;
            return step.attempt(|step| {
                let began = step.with_loadout(|loadout, weapons| loadout.reload(weapons))?;
                began.then_some(Flow::Continue).ok_or(StepFailure::NothingToLoad)
            });
        }

        let is_reloading = step.part_mut::<Loadout>().is_some_and(|loadout| loadout.is_reloading());
        if is_reloading { Flow::Continue } else { Flow::Done }
    }

    fn clean_up(&self, _: &bool, step: &mut StepContext<'_, '_>) {
        if let Some(loadout) = step.part_mut::<Loadout>() {
            loadout.stop_reloading();
        }
    }
}

/// Aims until the ability's input is let go.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Aim {}

impl CustomStep for Aim {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        match loadout(step) {
            Ok(loadout) => loadout.aiming = true,
            Err(cause) => return step.fail(cause),
        }
        if step.is_held() { Flow::Continue } else { Flow::Done }
    }

    fn clean_up(&self, (): &(), step: &mut StepContext<'_, '_>) {
        if let Some(loadout) = step.part_mut::<Loadout>() {
            loadout.aiming = false;
        }
    }
}

/// Draws a weapon that the pawn carries; with none named, the next that it may hold in its cell.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = sinew_core::data::Shorthand("weapon"))]
struct Draw {
    /// The weapon to draw.
    #[serde(alias = "$value")]
    weapon: Option<WeaponId>,
}

impl CustomStep for Draw {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let cell = step.actor().cell();
        let drawn = step.with_loadout(|loadout, weapons| {
            let all = loadout.carried().iter().map(|carried| carried.weapon);
            let held = loadout.in_hand().map(|carried| carried.weapon);
            let usable = |weapon: &WeaponId| {
                weapons[*weapon].suits(cell) && self.weapon.is_none_or(|named| named == *weapon)
            };

            let after_held = all.clone().skip_while(|weapon| Some(*weapon) != held).skip(1);
            let next = after_held.chain(all).find(usable);
            if next.is_some() {
                loadout.draw(next, weapons);
            }
            next.is_some()
        });
        step.attempt(|_| {
            drawn.and_then(|drawn| drawn.then_some(Flow::Done).ok_or(StepFailure::NoWeapon))
        })
    }
}

/// Uses a weapon once, though the pawn does not carry it: a grenade, a spell, a punch. It waits for a swing to end.
/// An object fires the weapon from the middle of its shapes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = sinew_core::data::Shorthand("weapon"))]
struct Strike {
    /// The weapon to use.
    #[serde(alias = "$value")]
    weapon: WeaponId,
    /// Whether the weapon is used once at the head of each target of the latest `find`, up to eight, and not along the aim.
    #[serde(default)]
    at_targets: bool,
}

impl Strike {
    /// Uses the weapon at each target, or along the aim. Returns whether that began a swing.
    fn begin(&self, step: &mut StepContext<'_, '_>) -> Result<bool, StepFailure> {
        if !self.at_targets {
            return self.use_weapon(step, None, 0);
        }

        let mut swinging = false;
        for index in 0..MAX_STRIKE_TARGETS {
            let Some(target) = step.target(index) else { break };
            let point = head_of(step, target).unwrap_or(target.point);
            swinging = self.use_weapon(step, Some(point), index)?;
        }
        Ok(swinging)
    }

    /// Makes the step's `index`th use of the weapon: toward a point, or with none along the aim. Returns whether that
    /// began a swing.
    fn use_weapon(
        &self,
        step: &mut StepContext<'_, '_>,
        toward: Option<Vec3>,
        index: usize,
    ) -> Result<bool, StepFailure> {
        let is_melee = step.content()?.weapons()[self.weapon].is_melee();
        if is_melee || loadout(step).is_ok() {
            return Ok(loadout(step)?.use_once(self.weapon, toward) && is_melee);
        }

        let own = step.viewpoint()?;
        let direction =
            toward.and_then(|point| (point - own.eyes()).try_normalize()).unwrap_or(own.look());
        let attacker = step.attacker()?;
        let key = step.key().child(index as u64);
        step.commands()?.fire(&attacker, self.weapon, own.eyes(), direction, key);
        Ok(false)
    }
}

/// Where a target's head is, if it is a pawn that the attacker sees.
fn head_of(step: &StepContext<'_, '_>, target: Target) -> Option<Vec3> {
    let body = step.view().ok()?.capsule_of(target.pawn?)?;
    Some(body.feet + body.up * (body.height * HEAD_HEIGHT))
}

impl CustomStep for Strike {
    /// Whether the step has started a swing.
    type State = bool;

    fn update(&self, swinging: &mut bool, step: &mut StepContext<'_, '_>) -> Flow {
        if !*swinging {
            match self.begin(step) {
                Ok(began_swing) => *swinging = began_swing,
                Err(cause) => return step.fail(cause),
            }
        }

        if *swinging && loadout(step).is_ok_and(|loadout| loadout.is_striking()) {
            Flow::Continue
        } else {
            Flow::Done
        }
    }

    fn clean_up(&self, swinging: &bool, step: &mut StepContext<'_, '_>) {
        if *swinging && let Some(loadout) = step.part_mut::<Loadout>() {
            loadout.swing.take_if(|swing| swing.weapon == self.weapon);
        }
    }
}
