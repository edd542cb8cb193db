//! What rays, blasts and swings hit, among pawns as the attacker sees them and among objects.

pub(crate) mod attacker;
mod blast;
pub(crate) mod landing;
pub(crate) mod late_hits;

use sinew_ability::Actor;
use sinew_combat::{FireRefusal, Loadout, PenetrationTrace, Projectile, Swing, WeaponId, scatter};
use sinew_core::collision::Capsule;
use sinew_core::{Key, Time, Vec3, math};

use crate::commands::queue::WorldCommand;
use crate::tick::context::TickContext;
use crate::world::collision::WorldCollision;
use crate::{Attacker, Channel, Filter, Hit, StepOutput, WorldEvent};

/// A ray that ends this many metres short of a solid, or less, has reached it.
const REACHED: f32 = 1e-3;

/// One attacker's shots and swings on one tick.
pub(crate) struct Attack<'a> {
    pub context: TickContext<'a>,
    attacker: &'a Attacker,
    /// The level, and the objects that stop this attacker's shots.
    collision: WorldCollision<'a>,
    /// Where shots start.
    pub eyes: Vec3,
}

/// What a pawn's own weapon needs to fire projectiles.
pub(crate) struct Shooter<'a> {
    pub actor: &'a Actor,
    /// The unit vector against the pawn's gravity.
    pub up: Vec3,
    /// The velocity of the ground under the pawn, which a projectile that bounces sets off with.
    pub ground_velocity: Vec3,
    /// The pawn's projectiles in flight.
    pub projectiles: &'a mut Vec<Projectile>,
}

impl<'a> Attack<'a> {
    pub(crate) fn new(context: TickContext<'a>, attacker: &'a Attacker, eyes: Vec3) -> Self {
        let filter = Filter::new(Channel::Shots).of_team(attacker.team).ignoring(attacker.source);
        Self { context, attacker, collision: context.view.filtered(context.content, filter), eyes }
    }

    /// Fires a weapon's pellets along `aim`, each off by up to `spread` degrees, as rays or as projectiles.
    pub(crate) fn fire(
        &self,
        weapon: WeaponId,
        aim: Vec3,
        spread: f32,
        key: Key,
        mut shooter: Option<&mut Shooter<'_>>,
        out: &mut StepOutput,
    ) {
        let def = &self.context.content.weapons()[weapon];

        for key in (0..def.pellets.into()).map(|pellet| key.child(pellet)) {
            let way = scatter(aim, spread, &mut key.rng());
            let is_full = shooter
                .as_ref()
                .is_some_and(|shooter| shooter.projectiles.len() >= Loadout::MAX_PROJECTILES);

            let event = if def.speed == 0.0 {
                let to = self.cast_shot(weapon, way, key, out);
                WorldEvent::Fired { weapon, from: self.eyes, to }
            } else if is_full {
                WorldEvent::WeaponRefused { reason: FireRefusal::Capacity }
            } else {
                let mut velocity = way * def.speed;
                if let Some(shooter) = shooter.as_ref().filter(|_| def.fuse.is_some()) {
                    velocity += shooter.ground_velocity;
                }
                self.launch(
                    Projectile::new(weapon, key, self.eyes, velocity),
                    shooter.as_deref_mut(),
                    out,
                );
                WorldEvent::Fired { weapon, from: self.eyes, to: self.eyes + way }
            };
            out.emit(self.attacker.source, event);
        }
    }

    /// Hands a projectile to the world, which moves it from this tick on.
    fn launch(
        &self,
        projectile: Projectile,
        shooter: Option<&mut Shooter<'_>>,
        out: &mut StepOutput,
    ) {
        let mut attacker = self.attacker.clone();
        let mut up = Vec3::Y;
        if let Some(shooter) = shooter {
            attacker = attacker.remembering(self.context.content, shooter.actor);
            up = shooter.up;
            shooter.projectiles.push(projectile);
        }

        let view_delay = self.context.view_delay;
        out.commands.queue.push(WorldCommand::Launch { attacker, projectile, up, view_delay });
    }

    /// Fires one ray, and returns where it ends.
    fn cast_shot(&self, weapon: WeaponId, way: Vec3, key: Key, out: &mut StepOutput) -> Vec3 {
        let TickContext { content, view, .. } = self.context;
        let def = &content.weapons()[weapon];
        let pawn = view.first_pawn(self.eyes, way, def.range, self.collision.filter);
        let reach = pawn.map_or(def.range, |(_, distance)| distance);

        let mut trace = PenetrationTrace::onward(
            &self.collision,
            self.eyes,
            way,
            reach,
            def.penetration,
            content.combat(),
            if def.can_penetrate() { 0 } else { PenetrationTrace::MAX_LAYERS },
        );
        trace.length = math::at_most(trace.length, reach);
        let end = self.eyes + way * trace.length;
        if def.blast > 0.0 {
            // The blast starts just short of the wall, so that the wall does not hide everyone from it.
            let front = self.eyes + way * trace.stopped_at.unwrap_or(trace.length);
            self.explode(weapon, front - way * 0.05, key, out);
            return front;
        }

        if self.collision.has_objects() {
            self.in_order_of_target(out, |out| {
                self.collision.objects_on_ray(
                    self.eyes,
                    way,
                    trace.length + REACHED,
                    |object, hit| {
                        let damage =
                            def.damage_at(hit.distance) * trace.share_at(hit.distance - REACHED);
                        if object.takes_hits() {
                            let point = Some(self.eyes + way * hit.distance);
                            out.commands.hit(
                                self.attacker,
                                Hit { point, ..Hit::new(object.id, weapon, damage, way, key) },
                            );
                        }
                    },
                );
            });
        }

        if let Some((seen, distance)) = pawn.filter(|&(_, distance)| distance <= trace.length) {
            let damage = def.damage_at(distance) * trace.share_at(distance);
            let hit =
                Hit { zone: seen.zone_at(end), ..Hit::new(seen.view.id, weapon, damage, way, key) };
            out.commands.hit(self.attacker, hit);
        }
        end
    }

    /// Sorts the hits that `add_hits` adds, since grids and trees have no fixed order.
    fn in_order_of_target(&self, out: &mut StepOutput, add_hits: impl FnOnce(&mut StepOutput)) {
        let first = out.commands.queue.len();
        add_hits(out);
        out.commands.queue[first..].sort_unstable_by_key(|command| match command {
            WorldCommand::Hit { hit, .. } => Some(hit.target),
            _ => None,
        });
    }

    /// Moves a swing on for one tick, and hits each pawn and object that it passes, once. The attacker has the capsule
    /// `own`, and faces `front`. Returns true when the swing is over.
    pub(crate) fn advance_swing(
        &self,
        swing: &mut Swing,
        own: &Capsule,
        front: Vec3,
        dt: Time,
        key: Key,
        out: &mut StepOutput,
    ) -> bool {
        let def = &self.context.content.weapons()[swing.weapon];
        let middle = own.centre();
        let Some(angles) = swing.advance(def, dt) else { return swing.is_over(def) };

        self.in_order_of_target(out, |out| {
            let mut try_to_hit = |id, body: Capsule, object| {
                if Swing::reaches(def, angles, own, front, &body)
                    && self.collision.is_clear(self.eyes, body.nearest_on_axis(self.eyes), object)
                    && swing.strike(id)
                {
                    let direction = (body.centre() - middle).normalize_or(front);
                    let point = object.map(|_| body.feet);
                    out.commands.hit(
                        self.attacker,
                        Hit { point, ..Hit::new(id, swing.weapon, def.damage, direction, key) },
                    );
                }
            };

            self.context.view.seen_within([middle - def.range, middle + def.range], |seen| {
                if seen.view.id != self.attacker.source {
                    try_to_hit(seen.view.id, seen.capsule(), None);
                }
            });

            // An object counts as its nearest point.
            self.collision.objects_near(
                &Capsule::upright(middle, 0.0, 0.0),
                def.range,
                |object, contact| {
                    if object.takes_hits() {
                        try_to_hit(
                            object.id,
                            Capsule::upright(contact.point, 0.0, 0.0),
                            Some(object),
                        );
                    }
                },
            );
        });

        swing.is_over(def)
    }
}
