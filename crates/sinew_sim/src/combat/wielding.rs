//! A pawn's weapons for one tick.

use sinew_combat::{Act, Arms, Jam, Posture, Projectile, Shelter, StanceDef, WeaponId, scatter};
use sinew_core::{Key, Time, Vec2, Vec3, math};
use sinew_movement::features::Cover;
use sinew_movement::{MoveMode, Stance};

use super::ballistics::Gunner;
use crate::pawn_host::Turn;
use crate::{Content, Event, Pawn, StepOutput, WorldEvent};

impl Pawn {
    /// Its weapons and projectiles.
    pub fn arms(&self) -> &Arms {
        &self.arms
    }

    /// How it stands in a fight, and how it uses cover.
    pub fn posture(&self, content: &Content) -> (Posture, Shelter) {
        let features = self.features(content);
        let low = self.mover.stance() != Stance::Standing;
        let plain = match self.mover.stance() {
            Stance::Crouching => Posture::Crouching,
            Stance::Prone => Posture::Prone,
            _ => Posture::Standing,
        };

        let MoveMode::Custom(_) = self.mover.mode else { return (plain, Shelter::Open) };
        let lean = || features.state::<Cover>(&self.mover).map_or(0, |cover| cover.lean);
        match features.mode_name(self.mover.mode) {
            "floating" => (Posture::ZeroG, Shelter::Open),
            "riding" => (Posture::Horseback, Shelter::Open),
            "in_cover" => (plain, if low { Shelter::Low } else { Shelter::High }),
            "peeking" => (
                plain,
                [Shelter::PeekLeft, Shelter::PeekOver, Shelter::PeekRight]
                    [(lean().signum() + 1) as usize],
            ),
            "changing_cover" => (plain, Shelter::Moving),
            _ => (plain, Shelter::Open),
        }
    }

    pub(crate) fn stance<'c>(&self, content: &'c Content) -> &'c StanceDef {
        content.armoury.def.rules.stance(self.posture(content).0, self.actor.cell())
    }

    /// What its stance and its aiming multiply its speed by.
    pub(crate) fn pace(&self, content: &Content) -> f32 {
        self.stance(content).speed
            * if self.arms.aiming { content.armoury.def.rules.aim_speed } else { 1.0 }
    }

    pub(crate) fn may_hold(&self, content: &Content, weapon: WeaponId) -> bool {
        content.armoury.weapons[weapon].suits(self.actor.cell())
    }

    /// The weapons of its cell, and then those of its sort.
    fn issued<'c>(&self, content: &'c Content) -> impl Iterator<Item = WeaponId> + use<'c> {
        let of_cell = self.actor.cell().into_iter().flat_map(|cell| &content.cells[cell].weapons);
        of_cell.chain(&content.pawns[self.pawn_type].weapons).copied()
    }

    /// Takes up those that it lacks.
    pub(crate) fn stock(&mut self, content: &Content) {
        for weapon in self.issued(content) {
            _ = self.arms.give(weapon, &content.armoury.weapons);
        }
        if !self.arms.carried().is_empty() {
            self.arms.projectiles.make_room(4);
        }
    }

    /// Draws the first that it may hold in its cell.
    pub(crate) fn arm(&mut self, content: &Content) {
        self.stock(content);
        let first = self.issued(content).find(|&weapon| self.may_hold(content, weapon));
        self.arms.draw(first, &content.armoury.weapons);
    }

    pub(crate) fn take_weapon(&mut self, content: &Content, weapon: WeaponId) {
        self.arms.give(weapon, &content.armoury.weapons);
        if self.may_hold(content, weapon)
            && self.arms.carried().iter().any(|own| own.weapon == weapon)
        {
            self.arms.draw(Some(weapon), &content.armoury.weapons);
        }
    }

    pub(crate) fn wield(&mut self, turn: Turn<'_>, key: Key, out: &mut StepOutput) {
        let content = turn.content;
        let id = self.id();
        if self.arms.is_idle() || self.dt == Time::ZERO {
            return;
        } else if self.actor.is_dead() {
            self.arms.interrupt();
        }

        let armoury = &content.armoury;
        let stance = self.stance(content);
        let gunner = Gunner::new(self, turn);
        let speed = self.mover.velocity.length();
        let aiming = self.arms.aiming;
        let aim = self.aim;
        let frame = self.mover.frame();
        let direction =
            |recoil: Vec2| frame * math::direction(aim.yaw() - recoil.x, aim.pitch() + recoil.y);
        let mut flying = std::mem::take(&mut self.arms.projectiles);
        let mut shots = 0;

        self.arms.tick(
            &armoury.weapons,
            &armoury.patterns,
            &armoury.def.rules,
            stance.recoil,
            self.dt,
            &mut |act| {
                let event = match act {
                    Act::Shot(weapon, recoil, more) => {
                        let accuracy =
                            armoury.def.rules.accuracy(stance, speed, recoil.length(), aiming);
                        shots += 1;

                        return gunner.fire(
                            weapon,
                            direction(recoil),
                            armoury.weapons[weapon].spread / accuracy + more,
                            key.child(shots),
                            &mut flying,
                            out,
                        );
                    }
                    Act::Use(weapon, toward) => {
                        let aim = toward
                            .and_then(|point| (point - gunner.eyes).try_normalize())
                            .unwrap_or(direction(Vec2::ZERO));

                        shots += 1;
                        return gunner.fire(
                            weapon,
                            aim,
                            armoury.weapons[weapon].spread,
                            key.child(shots),
                            &mut flying,
                            out,
                        );
                    }
                    Act::Swung(weapon) => WorldEvent::Swung { weapon },
                    Act::Reloaded(weapon) => WorldEvent::Reloaded { weapon },
                    Act::Drawn(weapon) => WorldEvent::Drawn { weapon },
                    Act::Jammed(reason) => WorldEvent::WeaponRefused { reason },
                    _ => return,
                };

                out.events.push(Event::world(id, event));
            },
        );

        flying.retain_mut(|projectile| gunner.fly(projectile, self.dt, out));
        self.arms.projectiles = flying;
        let front = frame * math::direction(aim.yaw(), 0.0);
        self.arms.swing.take_if(|swing| gunner.sweep(swing, front, self.dt, key, out));
    }
}

impl Pawn {
    /// Moves its projectiles for a tick, for the eye alone.
    pub(crate) fn fly_shown(&mut self, turn: Turn<'_>, out: &mut StepOutput) {
        if !self.arms.projectiles.is_empty() {
            let gunner = Gunner::new(self, turn);
            let dt = turn.content.tick_rate().tick_length();
            self.arms.projectiles.retain_mut(|projectile| gunner.fly(projectile, dt, out));
        }
    }
}

impl Gunner<'_> {
    fn fire(
        &self,
        weapon: WeaponId,
        aim: Vec3,
        spread: f32,
        key: Key,
        flying: &mut Vec<Projectile>,
        out: &mut StepOutput,
    ) {
        let def = &self.content.armoury.weapons[weapon];
        for key in (0..def.pellets.into()).map(|pellet| key.child(pellet)) {
            let way = scatter(aim, spread, &mut key.rng());
            let event = if def.speed == 0.0 {
                WorldEvent::Fired { weapon, from: self.eyes, to: self.shoot(weapon, way, key, out) }
            } else if flying.len() < Arms::MAX_PROJECTILES {
                flying.push(Projectile::new(weapon, key, self.eyes, way * def.speed));
                WorldEvent::Fired { weapon, from: self.eyes, to: self.eyes + way }
            } else {
                WorldEvent::WeaponRefused { reason: Jam::Capacity }
            };

            out.events.push(Event::world(self.id, event));
        }
    }
}
