//! Action clips that keep time with a weapon: a swing, a draw and a reload.

use sinew_anim::{ActionClip, ActionClipId, Actions, AnimationLibrary, SwingPhase};
use sinew_combat::{WeaponDef, WeaponId};
use sinew_sim::{Content, Pawn};

/// An action that began with something that a weapon did.
#[derive(Clone, Copy)]
pub(crate) struct WeaponAction {
    pub action: ActionClipId,
    pub weapon: WeaponId,
    /// The seconds since it began, or `None` once the weapon is done and the action plays on alone.
    age: Option<f32>,
}

impl WeaponAction {
    pub(crate) fn new(action: ActionClipId, weapon: WeaponId) -> Self {
        Self { action, weapon, age: Some(0.0) }
    }
}

/// The latest swing and draw of one pawn.
#[derive(Clone, Default)]
pub(crate) struct WeaponTiming {
    pub swing: Option<WeaponAction>,
    pub draw: Option<WeaponAction>,
    /// The weapon that was in hand on the frame before, once there has been one.
    pub in_hand: Option<Option<WeaponId>>,
    /// Whether the latest shot was of the weapon in hand.
    pub is_shot_from_hand: bool,
}

impl WeaponTiming {
    /// Sets the times of the actions. `behind` is the seconds by which the picture is older than the pawn.
    pub(crate) fn update(
        &mut self,
        (library, content): (&AnimationLibrary, &Content),
        pawn: &Pawn,
        actions: &mut Actions,
        seconds: f32,
        behind: f32,
    ) {
        let defs = |timed: &WeaponAction| {
            Some((&library.action_clips()[timed.action], content.weapons().get(timed.weapon)?))
        };

        if let Some(swing) = &mut self.swing
            && let Some(counted) = swing.age
            && let Some((def, weapon)) = defs(swing)
            && let Some(strike) = def.strike
        {
            // Another player's copy does not say how far its swing has got, so that is counted on.
            let known = pawn.loadout().swing.as_ref().map(|swing| swing.age.seconds() - behind);
            let age = known.unwrap_or(counted + seconds).max(0.0);
            let is_over = age > (weapon.windup + weapon.active).seconds();

            swing.age = (!is_over).then_some(age);
            actions.hold(swing.action, Some(swing_time(strike, weapon, age) / def.pace));
            if is_over {
                actions.finish(swing.action);
            }
        }

        if let Some(draw) = &mut self.draw
            && let Some(age) = draw.age.map(|age| age + seconds)
            && let Some((def, weapon)) = defs(draw).filter(|(def, _)| def.fit)
        {
            let share = age / weapon.draw.seconds().max(1e-3);
            draw.age = (share < 1.0).then_some(age);
            actions.hold(draw.action, Some(share.min(1.0) * def.seconds()));
        }
    }
}

/// The time in a clip that strikes between two times, for a swing that is `age` seconds old.
fn swing_time([from, to]: [f32; 2], weapon: &WeaponDef, age: f32) -> f32 {
    let windup = weapon.windup.seconds();
    let active = weapon.active.seconds();

    if age < windup {
        from * age / windup
    } else {
        from + (to - from) * ((age - windup) / active).min(1.0) + (age - windup - active).max(0.0)
    }
}

/// How far a swing has got, at a time of its action's clip.
pub(crate) fn swing_phase(def: &ActionClip, time: f32) -> SwingPhase {
    let end = def.sections.last().map_or(0.0, |section| section.to);
    let [from, to] = def.strike.unwrap_or([end / 4.0, end / 2.0]);

    if time < from {
        SwingPhase::Windup(time / from)
    } else if time <= to {
        SwingPhase::Active((time - from) / (to - from).max(1e-3))
    } else {
        SwingPhase::Recovery((time - to) / (end - to).max(1e-3))
    }
}

/// The elapsed time of a reload's action, once the reload is `age` seconds old. It goes round once for each round that is loaded singly.
pub(crate) fn reload_time(def: &ActionClip, weapon: &WeaponDef, age: f32) -> f32 {
    let share = age / weapon.reload.seconds();
    def.seconds() * if weapon.reload_each { share.fract() } else { share.min(1.0) }
}
