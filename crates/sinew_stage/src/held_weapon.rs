//! From a pawn's weapon and its action clips to what its hands do.

use sinew_anim::{ClipLayer, GripId, Handling, WeaponMotion};
use sinew_combat::WeaponId;
use sinew_core::math;
use sinew_sim::{Content, Pawn};

use crate::MontagePlayer;
use crate::weapon_timing::swing_phase;

/// The seconds that a weapon takes to come up to the eye.
const SIGHTING: f32 = 0.15;

/// What lasts from frame to frame of the weapon in a pawn's hand.
#[derive(Default)]
pub(crate) struct HeldWeapon {
    /// The latest weapon that was looked up, and its grip.
    grip: Option<(WeaponId, Option<GripId>)>,
    sighted: f32,
}

/// The grip of a weapon.
pub(crate) fn grip_of(
    montages: &MontagePlayer,
    content: &Content,
    weapon: WeaponId,
) -> Option<GripId> {
    let class = content.weapons().get(weapon)?.class;
    montages.library().grip_for(content.names().of(weapon), class.name())
}

impl HeldWeapon {
    /// The weapon that is shown in the pawn's hand, and what is done with it. The aim and the chest are left for the caller.
    pub(crate) fn handling(
        &mut self,
        montages: &MontagePlayer,
        content: &Content,
        pawn: &Pawn,
        seconds: f32,
    ) -> Option<(WeaponId, Handling)> {
        let in_hand = pawn.loadout().in_hand().map(|held| held.weapon);
        let is_out = montages.has_weapon_out() || pawn.actor().is_dead();
        let weapon = montages.swung_weapon().or(in_hand.filter(|_| is_out))?;

        if self.grip.is_none_or(|(known, _)| known != weapon) {
            self.grip = Some((weapon, grip_of(montages, content, weapon)));
        }
        let mut handling = Handling::new(self.grip?.1?);

        let step = if pawn.loadout().aiming { seconds } else { -seconds };
        self.sighted = math::between(self.sighted + step / SIGHTING, 0.0, 1.0);
        handling.sighted = self.sighted;

        let def = content.weapons().get(weapon)?;
        weigh_actions(montages, def.arc, &mut handling);
        if def.is_melee() {
            handling.carried += std::mem::take(&mut handling.raised);
            handling.pointed = 0.0;
        }
        Some((weapon, handling))
    }
}

/// Sets each motion from its action, and takes from them what other clips have of the arms.
fn weigh_actions(montages: &MontagePlayer, arc: f32, handling: &mut Handling) {
    let mut free = 1.0;

    for playing in montages.actions().playing() {
        let def = &montages.library().action_clips()[playing.action];
        let share = playing.time / def.sections.last().map_or(1.0, |section| section.to).max(1e-3);
        let weight = playing.weight.min(1.0);

        match (def.weapon_motion, def.layer) {
            (Some(WeaponMotion::Aim), _) => handling.raised += weight,
            (Some(WeaponMotion::Carry), _) => handling.carried += weight,
            (Some(WeaponMotion::Recoil), _) if montages.weapon_timing.is_shot_from_hand => {
                handling.since_shot = Some(playing.time);
            }
            (Some(WeaponMotion::Reload), _) => handling.reload = Some((share, weight)),
            (Some(WeaponMotion::Draw), _) => handling.draw = Some(share),
            (Some(WeaponMotion::Swing), _) => {
                handling.swing = Some((swing_phase(def, playing.time), arc, weight));
            }
            (Some(_), _) | (None, ClipLayer::Additive) => {}
            (None, _) if montages.is_hold_clip(playing.action) => handling.pointed += weight,
            (None, _) if montages.is_mode_clip(playing.action) => {}
            (None, ClipLayer::LeftArm) => handling.off_hand *= 1.0 - weight,
            (None, _) => free *= 1.0 - weight,
        }
    }

    // Two holds that cross-fade add up to one.
    let held = (handling.raised + handling.carried + handling.pointed).max(1.0);
    for weight in [&mut handling.raised, &mut handling.carried, &mut handling.pointed] {
        *weight *= free / held;
    }
    if let Some((_, weight)) = &mut handling.reload {
        *weight *= free;
    }
}
