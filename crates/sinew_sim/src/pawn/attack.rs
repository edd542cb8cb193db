//! What rays, projectiles, blasts and swings hit, among pawns as the attacker sees them.

use sinew_combat::{
    FireRefusal, Loadout, PenetrationTrace, Projectile, Swing, WeaponId, Zone, scatter,
};
use sinew_core::collision::{Capsule, Collision};
use sinew_core::{Key, PawnId, Time, Vec3, math};

use crate::content::Content;
use crate::content::scale_by::ScaleBy;
use crate::pawn::Pawn;
use crate::pawn::targeting::ray_to_capsule;
use crate::replication::rewind::SeenPawn;
use crate::tick::context::TickContext;
use crate::tick::output::{PendingHit, StepOutput};
use crate::world::collision::WorldCollision;
use crate::world::event::WorldEvent;
use crate::world::view::WorldView;

/// The length of ray that is looked up in the crowd's grid at once, in metres.
const RAY_SEGMENT: f32 = 4.0;
/// A projectile with no fuse is dropped after this long.
const LONGEST_FLIGHT: Time = Time::from_millis(30_000);
/// The multiplier of a critical hit, for an attacker with no `crit_multiplier` attribute.
const DEFAULT_CRITICAL_MULTIPLIER: f32 = 1.5;

/// What a pawn's attacks need to know of it on one tick.
pub(super) struct Attacker<'a> {
    content: &'a Content,
    view: &'a WorldView,
    collision: WorldCollision<'a>,
    id: PawnId,
    /// Where shots start.
    pub eyes: Vec3,
    body: Capsule,
    /// The multiplier of all its damage.
    power: f32,
    /// From 0 to 1.
    critical_chance: f32,
    critical_multiplier: f32,
}

/// Where and how hard an attack met a pawn.
struct Impact {
    target: PawnId,
    zone: Zone,
    /// The weapon's damage at that distance, before the attacker's power and the zone.
    damage: f32,
    /// The unit vector that the attack travels along.
    direction: Vec3,
}

impl<'a> Attacker<'a> {
    pub(super) fn new(pawn: &Pawn, context: TickContext<'a>) -> Self {
        let TickContext { content, view, .. } = context;
        let combat = &content.weapon_table.def;
        let body = pawn.capsule(content);
        let value = |attribute: Option<_>| pawn.actor.value(attribute?);

        Self {
            content,
            view,
            collision: view.world_collision(content),
            id: pawn.id(),
            eyes: body.axis()[1],
            body,
            power: ScaleBy::read(combat.power, &pawn.actor),
            critical_chance: value(combat.crit_chance).unwrap_or(0.0),
            critical_multiplier: value(combat.crit_multiplier)
                .unwrap_or(DEFAULT_CRITICAL_MULTIPLIER),
        }
    }

    /// Fires a weapon's pellets along `aim`, each off by up to `spread` degrees, as rays or as projectiles.
    pub(super) fn fire(
        &self,
        weapon: WeaponId,
        aim: Vec3,
        spread: f32,
        key: Key,
        flying: &mut Vec<Projectile>,
        out: &mut StepOutput,
    ) {
        let def = &self.content.weapon_table.weapons[weapon];
        for key in (0..def.pellets.into()).map(|pellet| key.child(pellet)) {
            let way = scatter(aim, spread, &mut key.rng());
            let event = if def.speed == 0.0 {
                let to = self.cast_shot(weapon, way, key, out);
                WorldEvent::Fired { weapon, from: self.eyes, to }
            } else if flying.len() < Loadout::MAX_PROJECTILES {
                flying.push(Projectile::new(weapon, key, self.eyes, way * def.speed));
                WorldEvent::Fired { weapon, from: self.eyes, to: self.eyes + way }
            } else {
                WorldEvent::WeaponRefused { reason: FireRefusal::Capacity }
            };

            out.emit(self.id, event);
        }
    }

    /// Rolls for a critical hit, and leaves the hit for `systems::hits` to land.
    fn add_hit(&self, weapon: WeaponId, impact: Impact, key: Key, out: &mut StepOutput) {
        let Impact { target, zone, damage, direction } = impact;
        let target_salt = u64::from(target.0);

        // The roll has a stream of its own, apart from the hit's key below.
        let critical = key.child(target_salt << 8).rng().chance(self.critical_chance);
        let critical_scale = if critical { self.critical_multiplier } else { 1.0 };
        let damage = damage * self.power * self.content.combat().zone_scale(zone) * critical_scale;

        out.pending_hits.push(PendingHit {
            source: self.id,
            target,
            weapon,
            damage,
            zone,
            critical,
            direction,
            key: key.child(target_salt),
        });
    }

    /// The nearest other pawn along a ray, with its distance in metres.
    fn first_pawn(&self, origin: Vec3, way: Vec3, range: f32) -> Option<(SeenPawn<'a>, f32)> {
        let segment = if self.view.sees_crowd() { RAY_SEGMENT } else { range };
        let mut nearest: Option<(SeenPawn<'a>, f32)> = None;
        let mut searched = 0.0;

        while searched < nearest.map_or(range, |(_, distance)| distance) {
            let start = origin + way * searched;
            let end = origin + way * math::at_most(searched + segment, range);

            self.view.seen_within([start.min(end), start.max(end)], |seen| {
                let id = seen.view.id;
                let body = seen.capsule();
                let from_line = (body.centre() - origin).reject_from_normalized(way).length();
                if from_line > body.height + 1.0 || id == self.id {
                    return;
                }

                let Some(distance) = ray_to_capsule(origin, way, &seen.target()) else { return };
                let is_nearest = match nearest {
                    Some((other, least)) => (distance, id) < (least, other.view.id),
                    None => distance <= range,
                };
                if is_nearest {
                    nearest = Some((seen, distance));
                }
            });
            searched += segment;
        }
        nearest
    }

    /// Fires one ray, and returns where it ends.
    fn cast_shot(&self, weapon: WeaponId, way: Vec3, key: Key, out: &mut StepOutput) -> Vec3 {
        let def = &self.content.weapons()[weapon];
        let pawn = self.first_pawn(self.eyes, way, def.range);
        let reach = pawn.map_or(def.range, |(_, distance)| distance);
        let trace = PenetrationTrace::of(
            &self.collision,
            self.eyes,
            way,
            reach,
            def.penetration,
            self.content.combat(),
        );
        let end = self.eyes + way * trace.length;

        if def.blast > 0.0 {
            // The blast starts just short of the wall, so that the wall does not hide everyone from it.
            self.explode(weapon, end - way * 0.05, key, out);
        } else if let Some((seen, distance)) = pawn
            && distance <= trace.length
        {
            let damage = def.damage_at(distance) * trace.share_at(distance);
            let impact =
                Impact { target: seen.view.id, zone: seen.zone_at(end), damage, direction: way };
            self.add_hit(weapon, impact, key, out);
        }
        end
    }

    /// Moves a projectile for one tick. Returns false once it is spent.
    pub(super) fn move_projectile(
        &self,
        projectile: &mut Projectile,
        dt: Time,
        out: &mut StepOutput,
    ) -> bool {
        let weapon = projectile.weapon;
        let def = &self.content.weapons()[weapon];
        let (way, length) =
            projectile.accelerate(self.body.up * -def.gravity, dt).normalize_and_length();

        // A projectile with a fuse passes through pawns.
        let wall = self.collision.cast_ray(projectile.position, way, length);
        let free = wall.map_or(length, |wall| wall.distance);
        let pawn =
            if def.fuse.is_none() { self.first_pawn(projectile.position, way, free) } else { None };
        let distance = pawn.map_or(free, |(_, distance)| distance);
        projectile.position += way * distance;
        projectile.travelled += distance;

        let spent = match def.fuse {
            Some(fuse) => {
                if let Some(wall) = wall {
                    projectile.bounce(wall.normal);
                }
                projectile.age >= fuse
            }
            None => {
                pawn.is_some()
                    || wall.is_some()
                    || projectile.travelled >= def.range
                    || projectile.age >= LONGEST_FLIGHT
            }
        };

        let at = projectile.position;
        if spent && def.blast > 0.0 {
            self.explode(weapon, at - way * 0.01, projectile.key, out);
        } else if let Some((seen, _)) = pawn {
            let damage = def.damage_at(projectile.travelled);
            let impact =
                Impact { target: seen.view.id, zone: seen.zone_at(at), damage, direction: way };
            self.add_hit(weapon, impact, projectile.key, out);
        } else if spent && wall.is_some() {
            out.emit(self.id, WorldEvent::Impact { weapon, at });
        }

        !spent && math::in_world(at)
    }

    fn has_line_of_sight(&self, from: Vec3, to: Vec3) -> bool {
        let (way, distance) = (to - from).normalize_and_length();
        self.collision.cast_ray(from, way, distance).is_none()
    }

    /// Calls `found` with each pawn near a point, and sorts the hits that it adds, since the grid has no fixed order.
    fn for_each_near(
        &self,
        at: Vec3,
        reach: f32,
        out: &mut StepOutput,
        mut found: impl FnMut(SeenPawn<'a>, &mut StepOutput),
    ) {
        let first = out.pending_hits.len();
        self.view.seen_within([at - reach, at + reach], |seen| found(seen, out));
        out.pending_hits[first..].sort_unstable_by_key(|hit| hit.target);
    }

    /// Hits each pawn within the weapon's blast radius whose top or bottom can be seen from `at`.
    fn explode(&self, weapon: WeaponId, at: Vec3, key: Key, out: &mut StepOutput) {
        let def = &self.content.weapon_table.weapons[weapon];
        out.emit(self.id, WorldEvent::Impact { weapon, at });

        self.for_each_near(at, def.blast, out, |seen, out| {
            let body = seen.capsule();
            let gap = body.nearest_on_axis(at).distance(at) - body.radius;
            if gap < def.blast && body.axis().into_iter().any(|end| self.has_line_of_sight(at, end))
            {
                let direction = (body.centre() - at).normalize_or(body.up);
                let impact = Impact {
                    target: seen.view.id,
                    zone: Zone::Body,
                    damage: def.blast_at(gap),
                    direction,
                };
                self.add_hit(weapon, impact, key, out);
            }
        });
    }

    /// Moves a swing on for one tick, and hits each pawn that it passes, once. Returns true when it is over.
    pub(super) fn advance_swing(
        &self,
        swing: &mut Swing,
        front: Vec3,
        dt: Time,
        key: Key,
        out: &mut StepOutput,
    ) -> bool {
        let def = &self.content.weapon_table.weapons[swing.weapon];
        let middle = self.body.centre();
        if let Some(angles) = swing.advance(def, dt) {
            self.for_each_near(middle, def.range, out, |seen, out| {
                let id = seen.view.id;
                let body = seen.capsule();
                if id != self.id
                    && Swing::reaches(def, angles, &self.body, front, &body)
                    && self.has_line_of_sight(self.eyes, body.nearest_on_axis(self.eyes))
                    && swing.strike(id)
                {
                    let direction = (body.centre() - middle).normalize_or(front);
                    let impact =
                        Impact { target: id, zone: Zone::Body, damage: def.damage, direction };
                    self.add_hit(swing.weapon, impact, key, out);
                }
            });
        }

        swing.is_over(def)
    }
}
