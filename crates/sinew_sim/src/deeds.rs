//! What pawns ask of the world and of other pawns' bodies, and what props do to those who enter them.

use serde::Serialize;
use sinew_ability::{EffectSpec, GameplayEvent};
use sinew_core::{PawnId, Quat, Vec3, math};

use crate::pawn_host::Turn;
use crate::tick::Ticking;
use crate::{Event, HostCommand, Order, PropId, Role, Spawn, TriggerDef, WorldEvent};

/// With this many pawns, abilities add no more, so those that spawn each other cannot fill the memory.
const CROWDED: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Deed {
    Order {
        unit: PawnId,
        order: Order,
        replace: bool,
    },
    Spawn(Spawn),
    SetProp {
        prop: PropId,
        on: bool,
    },
    /// Gives a pawn this velocity.
    Push {
        pawn: PawnId,
        velocity: Vec3,
    },
}

impl Ticking<'_> {
    /// Carries out this tick's deeds in pawn order. Those that they cause wait in line, up to a limit.
    pub(crate) fn do_deeds(&mut self) {
        let key = self.world.seed.at(PawnId(u32::MAX - 1), self.world.tick);
        let limit = self.out.requests.deeds.len() * 4 + 64;
        for index in 0..limit {
            let Some(&deed) = self.out.requests.deeds.get(index) else { break };
            match deed {
                Deed::Spawn(_)
                    if self.world.pawns.len() >= CROWDED || self.role == Role::Prediction => {}
                Deed::Spawn(spawn) => {
                    _ = self.obey(
                        &HostCommand::Spawn { pawn: PawnId(self.world.next_pawn), spawn },
                        key.child(index as u64),
                    )
                }
                Deed::SetProp { prop, on } => {
                    _ = self.obey(&HostCommand::SetProp { prop, on }, key)
                }
                Deed::Push { pawn, velocity } => self
                    .pawn(pawn)
                    .into_iter()
                    .for_each(|pawn| pawn.mover.impulse(velocity - pawn.mover.velocity)),
                Deed::Order { unit, order, replace } => {
                    let Some(pawn) = self.pawn(unit) else { continue };
                    if replace {
                        pawn.mind.orders.clear();
                    }
                    if pawn.mind.orders.try_push(order).is_ok() {
                        self.out.events.push(Event::world(unit, WorldEvent::Ordered { order }));
                    }
                }
            }
        }

        self.out.requests.deeds.clear();
    }

    /// Gives pawns what is in the props that they have entered, and brings back pickups.
    pub(crate) fn spring_triggers(&mut self) {
        let content = self.content;
        let dt = self.content.tick_rate().tick_length();
        for index in 0..self.world.props.len() {
            let state = self.world.props[index];
            let def = &content.props()[state.prop];
            let key = self.world.seed.at(PawnId(u32::MAX - 2), self.world.tick).child(index as u64);
            let Some(trigger) = &def.trigger else { continue };

            if !state.on {
                self.world.props[index].back_in = state.back_in.map(|left| left - dt);
                if state.back_in.is_some_and(|left| left <= dt) {
                    self.obey(&HostCommand::SetProp { prop: state.prop, on: true }, key);
                }
                continue;
            }

            let pose = content.scenery.pose(state.prop, state.clock);
            let unturn =
                if pose.yaw == 0.0 { Quat::IDENTITY } else { math::rotation(-pose.yaw, 0.0) };
            let inside = |point: Vec3| {
                def.shapes.volumes.iter().any(|volume| {
                    volume.contains(unturn * (point - pose.shift - pose.pivot) + pose.pivot)
                })
            };

            for at in 0..self.world.pawns.len() {
                let pawn = &self.world.pawns[at];
                if pawn.actor.is_dead() || !inside(pawn.capsule(content).centre()) {
                    continue;
                }

                let was_inside = !trigger.pickup
                    && self
                        .around
                        .view_of(pawn.id())
                        .is_some_and(|view| inside(view.capsule.centre()));

                if !was_inside
                    && trigger
                        .when
                        .as_ref()
                        .is_none_or(|query| query.matches(pawn.actor.tags().iter()))
                {
                    self.spring(trigger, state.prop, at, key.child(at as u64));
                    if trigger.pickup {
                        self.world.props[index].back_in = trigger.respawn;
                        self.obey(&HostCommand::SetProp { prop: state.prop, on: false }, key);
                        break;
                    }
                }
            }
        }
    }

    fn spring(&mut self, trigger: &TriggerDef, prop: PropId, at: usize, key: sinew_core::Key) {
        let turn = Turn::new(self.content, self.around, self.role);
        let pawn = &mut self.world.pawns[at];
        self.out.events.push(Event::world(pawn.id(), WorldEvent::Entered { prop }));
        if trigger.restock {
            pawn.arms.restock(&self.content.armoury.weapons);
        }

        trigger.weapon.inspect(|&weapon| pawn.take_weapon(self.content, weapon));
        pawn.act(turn, key, self.out, |acting, _| {
            for (&effect, index) in trigger.effects.iter().zip(0..) {
                _ = acting.apply(EffectSpec::new(effect, key.child(index)))
            }
            for event in trigger.event {
                acting.send(GameplayEvent::new(event, None, 0.0));
            }
        });
    }
}
