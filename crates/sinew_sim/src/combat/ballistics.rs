//! What rays, projectiles, blasts and swings hit, among pawns as the attacker sees them.

use sinew_combat::{Passage, Projectile, Swing, WeaponId, Zone};
use sinew_core::collision::{Capsule, Collision};
use sinew_core::{Key, PawnId, Time, Vec3, math};

use super::Strike;
use crate::defs::ScaleBy;
use crate::past::Seen;
use crate::pawn_host::Turn;
use crate::scene::Scene;
use crate::targeting::ray_to_capsule;
use crate::{Content, Event, Pawn, StepOutput, Surroundings, WorldEvent};

/// How much of a ray is looked up in the grid at once, in metres.
const STRETCH: f32 = 4.0;
/// A projectile with no fuse is dropped after this long.
const LONGEST_FLIGHT: Time = Time::from_millis(30_000);

/// A pawn that attacks.
pub(super) struct Gunner<'a> {
    pub content: &'a Content,
    around: &'a Surroundings,
    scene: Scene<'a>,
    pub id: PawnId,
    pub eyes: Vec3,
    body: Capsule,
    power: f32,
    /// The chance of a critical hit, and what it multiplies by.
    critical: (f32, f32),
}

impl<'a> Gunner<'a> {
    pub(super) fn new(pawn: &Pawn, Turn { content, around, .. }: Turn<'a>) -> Self {
        let def = &content.armoury.def;
        let body = pawn.capsule(content);
        let value = |attribute: Option<_>| pawn.actor.value(attribute?);
        let power = ScaleBy::read(def.power, &pawn.actor);
        let critical =
            (value(def.crit_chance).unwrap_or(0.0), value(def.crit_multiplier).unwrap_or(1.5));

        Self {
            content,
            around,
            scene: around.scene(content),
            id: pawn.id(),
            eyes: body.axis()[1],
            body,
            power,
            critical,
        }
    }

    fn strike(
        &self,
        weapon: WeaponId,
        (Seen { view, .. }, zone): (Seen<'_>, Zone),
        damage: f32,
        direction: Vec3,
        key: Key,
        out: &mut StepOutput,
    ) {
        let critical = key.child(u64::from(view.id.0) << 8).rng().chance(self.critical.0);
        let damage = damage
            * self.power
            * self.content.armoury.def.rules.zone_scale(zone)
            * if critical { self.critical.1 } else { 1.0 };

        out.strikes.push(Strike {
            source: self.id,
            target: view.id,
            weapon,
            damage,
            zone,
            critical,
            direction,
            key: key.child(view.id.0.into()),
        });
    }

    /// The nearest other pawn along a ray, and how far it is.
    fn first_pawn(&self, origin: Vec3, way: Vec3, range: f32) -> Option<(Seen<'a>, f32)> {
        let mut nearest: Option<(Seen<'a>, f32)> = None;
        let mut gone = 0.0;
        let stretch = if self.around.sees_crowd() { STRETCH } else { range };

        while gone < nearest.map_or(range, |nearest| nearest.1) {
            let [a, b] = [gone, math::at_most(gone + stretch, range)]
                .map(|distance| origin + way * distance);
            self.around.seen_within([a.min(b), a.max(b)], |seen| {
                let id = seen.view.id;
                let body = seen.capsule();
                let close = (body.centre() - origin).reject_from_normalized(way).length()
                    <= body.height + 1.0;

                if close
                    && id != self.id
                    && let Some(distance) = ray_to_capsule(origin, way, &seen.target())
                    && nearest.map_or(distance <= range, |(other, least)| {
                        (distance, id) < (least, other.view.id)
                    })
                {
                    nearest = Some((seen, distance));
                }
            });

            gone += stretch;
        }

        nearest
    }

    /// Fires one ray, and returns where it ends.
    pub(super) fn shoot(
        &self,
        weapon: WeaponId,
        way: Vec3,
        key: Key,
        out: &mut StepOutput,
    ) -> Vec3 {
        let def = &self.content.armoury.weapons[weapon];
        let rules = &self.content.armoury.def.rules;
        let pawn = self.first_pawn(self.eyes, way, def.range);
        let passage = Passage::of(
            &self.scene,
            self.eyes,
            way,
            pawn.map_or(def.range, |pawn| pawn.1),
            def.penetration,
            rules,
        );

        let end = self.eyes + way * passage.length;
        match pawn.filter(|pawn| pawn.1 <= passage.length) {
            _ if def.blast > 0.0 => self.explode(weapon, end - way * 0.05, key, out),
            Some((seen, distance)) => self.strike(
                weapon,
                (seen, seen.zone_at(end)),
                def.damage_at(distance) * passage.share_at(distance),
                way,
                key,
                out,
            ),
            None => {}
        }

        end
    }

    /// Moves a projectile for one tick. False once it is spent.
    pub(super) fn fly(&self, projectile: &mut Projectile, dt: Time, out: &mut StepOutput) -> bool {
        let weapon = projectile.weapon;
        let def = &self.content.armoury.weapons[projectile.weapon];
        let (way, length) =
            projectile.accelerate(self.body.up * -def.gravity, dt).normalize_and_length();
        let wall = self.scene.cast_ray(projectile.position, way, length);
        let free = wall.map_or(length, |wall| wall.distance);
        let pawn = self.first_pawn(projectile.position, way, free).filter(|_| def.fuse.is_none());
        let distance = pawn.map_or(free, |pawn| pawn.1);
        projectile.position = projectile.position + way * distance;
        projectile.travelled = projectile.travelled + distance;

        let spent = match def.fuse {
            Some(fuse) => {
                wall.inspect(|wall| projectile.bounce(wall.normal));
                projectile.age >= fuse
            }
            None => {
                pawn.is_some()
                    || wall.is_some()
                    || projectile.travelled >= def.range
                    || projectile.age >= LONGEST_FLIGHT
            }
        };

        match pawn {
            _ if spent && def.blast > 0.0 => {
                self.explode(weapon, projectile.position - way * 0.01, projectile.key, out)
            }
            Some((seen, _)) => self.strike(
                weapon,
                (seen, seen.zone_at(projectile.position)),
                def.damage_at(projectile.travelled),
                way,
                projectile.key,
                out,
            ),
            None if wall.is_some() && spent => out.events.push(Event::world(
                self.id,
                WorldEvent::Impact { weapon, at: projectile.position },
            )),
            None => {}
        }

        !spent && math::in_world(projectile.position)
    }

    fn sees(&self, from: Vec3, to: Vec3) -> bool {
        let (way, distance) = (to - from).normalize_and_length();
        self.scene.cast_ray(from, way, distance).is_none()
    }

    /// Calls `found` with each pawn near a point, and puts the strikes that it makes in order of target.
    fn near(
        &self,
        at: Vec3,
        reach: f32,
        out: &mut StepOutput,
        mut found: impl FnMut(Seen<'a>, &mut StepOutput),
    ) {
        let first = out.strikes.len();
        self.around.seen_within([at - reach, at + reach], |seen| found(seen, out));
        out.strikes[first..].sort_unstable_by_key(|strike| strike.target);
    }

    fn explode(&self, weapon: WeaponId, at: Vec3, key: Key, out: &mut StepOutput) {
        let def = &self.content.armoury.weapons[weapon];
        out.events.push(Event::world(self.id, WorldEvent::Impact { weapon, at }));
        self.near(at, def.blast, out, |seen, out| {
            let body = seen.capsule();
            let gap = body.nearest_on_axis(at).distance(at) - body.radius;
            if gap < def.blast && body.axis().into_iter().any(|part| self.sees(at, part)) {
                self.strike(
                    weapon,
                    (seen, Zone::Body),
                    def.blast_at(gap),
                    (body.centre() - at).normalize_or(body.up),
                    key,
                    out,
                );
            }
        });
    }

    /// Moves a swing on for one tick. True once it is over.
    pub(super) fn sweep(
        &self,
        swing: &mut Swing,
        front: Vec3,
        dt: Time,
        key: Key,
        out: &mut StepOutput,
    ) -> bool {
        let def = &self.content.armoury.weapons[swing.weapon];
        let middle = self.body.centre();
        if let Some(angles) = swing.advance(def, dt) {
            self.near(middle, def.range, out, |seen, out| {
                let id = seen.view.id;
                let body = seen.capsule();
                if id != self.id
                    && Swing::reaches(def, angles, &self.body, front, &body)
                    && self.sees(self.eyes, body.nearest_on_axis(self.eyes))
                    && swing.strike(id)
                {
                    self.strike(
                        swing.weapon,
                        (seen, Zone::Body),
                        def.damage,
                        (body.centre() - middle).normalize_or(front),
                        key,
                        out,
                    );
                }
            });
        }

        swing.is_over(def)
    }
}
