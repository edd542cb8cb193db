//! A pawn's weapons: what it carries, how it stands, and what they do in one tick.

use sinew_combat::{CoverExposure, Posture, StanceDef, WeaponEvent, WeaponId};
use sinew_core::{CellId, Key, Time, Vec2, Vec3, math};
use sinew_movement::Stance;
use sinew_movement::features::Cover;

use crate::Attacker;
use crate::attack::{Attack, Shooter};
use crate::content::Content;
use crate::content::pawn_movement::CombatMode;
use crate::content::weapon_table::WeaponTable;
use crate::pawn::Pawn;
use crate::tick::context::TickContext;
use crate::tick::output::StepOutput;
use crate::world::event::WorldEvent;

impl Pawn {
    /// How the pawn stands in a fight, and how it uses cover.
    pub fn posture(&self, content: &Content) -> (Posture, CoverExposure) {
        let by_stance = match self.mover.stance() {
            Stance::Crouching => Posture::Crouching,
            Stance::Prone => Posture::Prone,
            _ => Posture::Standing,
        };

        match content.pawn_movement[self.pawn_type].combat_mode(self.mover.mode) {
            None => (by_stance, CoverExposure::Open),
            Some(CombatMode::Floating) => (Posture::ZeroG, CoverExposure::Open),
            Some(CombatMode::Riding) => (Posture::Horseback, CoverExposure::Open),
            Some(CombatMode::InCover) if by_stance == Posture::Standing => {
                (by_stance, CoverExposure::High)
            }
            Some(CombatMode::InCover) => (by_stance, CoverExposure::Low),
            Some(CombatMode::Peeking) => (by_stance, self.peek_exposure(content)),
            Some(CombatMode::ChangingCover) => (by_stance, CoverExposure::Moving),
        }
    }

    fn peek_exposure(&self, content: &Content) -> CoverExposure {
        match self.feature_state::<Cover>(content).map_or(0, |cover| cover.lean) {
            ..0 => CoverExposure::PeekLeft,
            0 => CoverExposure::PeekOver,
            1.. => CoverExposure::PeekRight,
        }
    }

    fn stance<'c>(&self, content: &'c Content) -> &'c StanceDef {
        let (posture, _) = self.posture(content);
        content.combat().stance(posture, self.actor.cell())
    }

    /// What the pawn's stance and its aiming multiply its speed by.
    pub(super) fn combat_speed_scale(&self, content: &Content) -> f32 {
        let aim_scale = if self.loadout.aiming { content.combat().aim_speed } else { 1.0 };
        self.stance(content).speed * aim_scale
    }

    /// Whether the pawn's cell allows a weapon.
    pub(crate) fn may_hold(&self, content: &Content, weapon: WeaponId) -> bool {
        content.weapon_table.weapons[weapon].suits(self.actor.cell())
    }

    /// The weapons of a cell, and then those of the pawn's type.
    pub(crate) fn issued_weapons<'c>(
        &self,
        content: &'c Content,
        cell: Option<CellId>,
    ) -> impl Iterator<Item = WeaponId> + use<'c> {
        let of_cell = cell.into_iter().flat_map(|cell| &content.cells[cell].weapons);
        of_cell.chain(&content.pawns[self.pawn_type].weapons).copied()
    }

    /// Adds the weapons of a cell and of its type that the pawn lacks.
    pub(super) fn take_issued_weapons(&mut self, content: &Content, cell: Option<CellId>) {
        for weapon in self.issued_weapons(content, cell) {
            self.loadout.give(weapon, content.weapons());
        }
        if content.weapon_table.has_projectiles && !self.loadout.carried().is_empty() {
            self.loadout.projectiles.make_room(4);
        }
    }

    /// Draws the first issued weapon that the pawn may hold in a cell.
    pub(super) fn draw_first_weapon(&mut self, content: &Content, cell: Option<CellId>) {
        self.take_issued_weapons(content, cell);
        let first = self
            .issued_weapons(content, cell)
            .find(|&weapon| content.weapons()[weapon].suits(cell));
        self.loadout.draw(first, &content.weapon_table.weapons);
    }

    /// Gives the pawn a weapon, and draws it if there was room and its cell allows it.
    pub(crate) fn take_weapon(&mut self, content: &Content, weapon: WeaponId) {
        self.loadout.give(weapon, &content.weapon_table.weapons);
        if self.may_hold(content, weapon)
            && self.loadout.carried().iter().any(|own| own.weapon == weapon)
        {
            self.loadout.draw(Some(weapon), &content.weapon_table.weapons);
        }
    }

    /// Runs the weapons for one tick: shots and reloads, and then a swing.
    pub(super) fn update_weapons(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        out: &mut StepOutput,
    ) {
        if self.loadout.is_idle() || self.dt == Time::ZERO {
            return;
        }
        if self.actor.is_dead() {
            self.loadout.interrupt();
        }

        let body = self.capsule(context.content);
        let attacker = Attacker::new(context.content, &self.actor, self.allegiance());
        let attack = Attack::new(context, &attacker, body.axis()[1]);

        self.fit_ammunition(context.content);
        let rounds = self.rounds_in_hand(context.content);
        self.tick_loadout(context.content, &attack, key, out);
        if let Some((_, before)) = rounds {
            self.spend_ammunition(context.content, before, out);
        }

        let front = self.front();
        if let Some(swing) = &mut self.loadout.swing {
            let is_over = attack.advance_swing(swing, &body, front, self.dt, key, out);
            if is_over {
                self.loadout.swing = None;
            }
        }
    }

    /// Advances the weapon in hand, fires the shots that fall in this tick, and reports the rest.
    fn tick_loadout(
        &mut self,
        content: &Content,
        attack: &Attack<'_>,
        key: Key,
        out: &mut StepOutput,
    ) {
        let WeaponTable { weapons, patterns, def, .. } = &*content.weapon_table;
        let id = self.id();
        let stance = self.stance(content);
        let speed = self.mover.velocity.length();
        let aiming = self.loadout.aiming;

        let aim = self.aim;
        let frame = self.mover.frame();
        let with_recoil =
            |recoil: Vec2| frame * math::direction(aim.yaw() - recoil.x, aim.pitch() + recoil.y);

        // The loadout is borrowed while it ticks, so its projectiles are taken out for shots to add to.
        let mut projectiles = std::mem::take(&mut self.loadout.projectiles);
        let mut shooter = Shooter {
            actor: &self.actor,
            up: self.mover.up(),
            ground_velocity: attack.context.view.ground_velocity(content, &self.mover),
            projectiles: &mut projectiles,
        };
        let mut shots = 0;
        let mut on_event = |event| match event {
            WeaponEvent::Shot(weapon, recoil, added_spread) => {
                let accuracy = def.rules.accuracy(stance, speed, recoil.length(), aiming);
                let spread = weapons[weapon].spread / accuracy + added_spread;
                shots += 1;
                attack.fire(
                    weapon,
                    with_recoil(recoil),
                    spread,
                    key.child(shots),
                    Some(&mut shooter),
                    out,
                );
            }
            WeaponEvent::Use(weapon, toward) => {
                let to_point = toward.and_then(|point: Vec3| (point - attack.eyes).try_normalize());
                let way = to_point.unwrap_or(with_recoil(Vec2::ZERO));
                let spread = weapons[weapon].spread;
                shots += 1;
                attack.fire(weapon, way, spread, key.child(shots), Some(&mut shooter), out);
            }
            WeaponEvent::Swung(weapon) => out.emit(id, WorldEvent::Swung { weapon }),
            WeaponEvent::Reloaded(weapon) => out.emit(id, WorldEvent::Reloaded { weapon }),
            WeaponEvent::Drawn(weapon) => out.emit(id, WorldEvent::Drawn { weapon }),
            WeaponEvent::Jammed(reason) => out.emit(id, WorldEvent::WeaponRefused { reason }),
            _ => {}
        };

        self.loadout.tick(weapons, patterns, &def.rules, stance.recoil, self.dt, &mut on_event);
        self.loadout.projectiles = projectiles;
    }
}
