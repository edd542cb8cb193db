//! Starting a pawn again, with what its type keeps.

use sinew_core::{PawnId, Vec3, math};

use crate::commands::{equipment, items, players, spawning};
use crate::tick::runner::TickRunner;
use crate::{Keeps, Pawn, Spawn, WorldEvent, salts};

/// How a pawn starts again. By default it is exactly where it began, turned as it was.
#[derive(Clone, Copy, Default)]
pub(super) struct Respawn {
    pub at: Option<Vec3>,
    pub yaw: Option<f32>,
    /// Whether the pawn is moved to the nearest place where it fits.
    pub finds_room: bool,
    /// Whether the pawn loses what its type `keeps`, as it does between matches.
    pub keeps_nothing: bool,
}

impl Respawn {
    /// A respawn at the nearest free place to where the pawn began.
    pub(super) fn near_home() -> Self {
        Self { finds_room: true, ..Self::default() }
    }

    /// Starts a pawn again. It keeps its id, team, squad, player, owner and projectiles, and unless its type changes,
    /// its cell. Returns `None` if it is not in the world, or a number cannot be used.
    pub(super) fn apply(self, tick: &mut TickRunner<'_>, id: PawnId) -> Option<()> {
        let is_sound = self.at.is_none_or(math::in_world) && self.yaw.is_none_or(f32::is_finite);
        let index = tick.world.index_of(id).filter(|_| is_sound)?;
        let key = tick.key(id, salts::RESPAWN);

        let pawn = &tick.world.pawns[index];
        let spawn = self.spawn_of(pawn);
        let keeps =
            Some(&tick.content.pawns[spawn.pawn_type].keeps).filter(|_| !self.keeps_nothing);
        let keeps_items = keeps.is_some_and(|keeps| keeps.items);

        // The old pawn is copied only if something is taken from it, so that a plain respawn allocates nothing.
        let inherited =
            keeps.filter(|keeps| needs_old_pawn(keeps)).map(|keeps| (keeps, pawn.clone()));

        spawning::retire(tick, index, key);
        players::settle(tick, id);
        replace(tick, index, &spawn, keeps_items);

        tick.emit(id, WorldEvent::Respawned);
        if self.finds_room {
            spawning::move_to_free_place(tick, id);
        }
        spawning::introduce(tick, index, key.child(0));
        spawning::start(tick, id, spawn.cell, key.child(0))?;

        if keeps_items {
            equipment::settle(tick, id);
        } else {
            items::give_starting_items(tick, id, key.child(salts::ITEMS));
        }

        if let Some((keeps, old)) = inherited {
            inherit(tick, keeps, &old);
        }
        Some(())
    }

    fn spawn_of(self, pawn: &Pawn) -> Spawn {
        let pawn_type = pawn.next_type.unwrap_or(pawn.pawn_type);

        Spawn {
            pawn_type,
            at: self.at.unwrap_or(pawn.home),
            yaw: self.yaw.unwrap_or(pawn.aim.yaw()),
            team: pawn.team,
            controller: pawn.controller,
            cell: pawn.actor.cell().filter(|_| pawn_type == pawn.pawn_type && !self.keeps_nothing),
            squad: pawn.squad,
        }
    }
}

fn needs_old_pawn(keeps: &Keeps) -> bool {
    !keeps.attributes.is_empty() || keeps.effects.is_some() || keeps.cooldowns || keeps.weapons
}

/// Makes the pawn at `index` a new one, in the same memory.
fn replace(tick: &mut TickRunner<'_>, index: usize, spawn: &Spawn, keeps_items: bool) {
    let content = tick.content;
    let pawn = &mut tick.world.pawns[index];

    let mut new = Pawn::new(content, pawn.id(), spawn, tick.world.tick);
    new.home = pawn.home;
    new.player = pawn.player;
    new.owner = pawn.owner;

    let projectiles = std::mem::take(&mut pawn.loadout.projectiles);
    let inventory = std::mem::take(&mut pawn.inventory);
    pawn.clone_from(&new);
    pawn.loadout.projectiles = projectiles;

    if keeps_items {
        pawn.inventory = inventory;
        pawn.inventory.granted.clear();
        pawn.inventory.fit_slots(content, &content.pawns[spawn.pawn_type].inventory.slots);
    }
}

/// Gives a pawn what it keeps of its last life. Effects come before attributes, since they may raise a maximum.
fn inherit(tick: &mut TickRunner<'_>, keeps: &Keeps, old: &Pawn) -> Option<()> {
    let content = tick.content;
    let id = old.id();

    tick.change_actor(id, tick.key(id, salts::INHERITANCE), |actor| {
        if let Some(query) = &keeps.effects {
            actor.inherit_effects(&old.actor, query);
        }
        if keeps.cooldowns {
            actor.inherit_cooldowns(&old.actor);
        }
        actor.inherit_attributes(&old.actor, &keeps.attributes);
    });
    tick.show_pawn(id);

    let pawn = tick.pawn_mut(id).filter(|pawn| keeps.weapons && pawn.pawn_type == old.pawn_type)?;
    for carried in old.loadout.carried() {
        let is_equipment =
            old.inventory.granted.iter().any(|granted| granted.weapon == Some(carried.weapon));
        if !is_equipment {
            pawn.loadout.give(carried.weapon, content.weapons());
        }
        pawn.loadout.set_rounds(carried.weapon, carried.loaded, carried.reserve);
    }
    Some(())
}
