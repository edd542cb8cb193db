//! Mounting a pawn in a cell, and fitting it to content that has changed.

use sinew_ability::{AbilityContext, AbilityId, Activation, ActorMut, CellSwap, NoWorld, Outbox};
use sinew_core::{CellId, Key};
use sinew_input::ModeId;

use crate::content::Content;
use crate::content::pawn::PawnDefId;
use crate::pawn::Pawn;
use crate::tick::context::TickContext;
use crate::tick::output::StepOutput;
use crate::world::event::WorldEvent;

impl Pawn {
    /// Swaps input configs, attributes and abilities. The player's contexts follow from the cell and mode.
    pub(crate) fn mount(
        &mut self,
        context: TickContext<'_>,
        key: Key,
        cell: Option<CellId>,
        out: &mut StepOutput,
    ) {
        let arrives = cell != self.actor.cell();
        if arrives {
            out.emit(self.id(), WorldEvent::Mounted { cell });
            self.set_mode(cell.and_then(|cell| context.content.cells[cell].mode), out);
            self.auto_run = false;
        }

        self.swap_configs(context.content, cell);
        // Weapons come before abilities, so that a passive one can use them at once.
        if arrives || self.loadout.carried().is_empty() {
            self.draw_first_weapon(context.content, cell);
        }

        let pawn_type = self.pawn_type;
        self.change_actor_once(context, key, out, |actor, _| {
            mount_actor(actor, context.content, pawn_type, cell)
        });
    }

    /// Sets the pawn's mode within its cell, and reports a change.
    pub(crate) fn set_mode(&mut self, mode: Option<ModeId>, out: &mut StepOutput) {
        if self.mode != mode {
            self.mode = mode;
            out.emit(self.id(), WorldEvent::ModeChanged { mode });
        }
    }

    /// Takes the input configs of the pawn's type and of `cell`, in place of those of its last cell.
    fn swap_configs(&mut self, content: &Content, cell: Option<CellId>) {
        let handle = Key::named("mounted");
        self.configs.remove(handle);

        let of_cell = cell.iter().flat_map(|&cell| &content.cells[cell].input_configs);
        for &config in content.pawns[self.pawn_type].input_configs.iter().chain(of_cell) {
            self.configs.add_as(config, handle);
        }
    }

    /// Fits a pawn that was saved under other content to this content. Returns the abilities that had to be stopped.
    pub(crate) fn adapt(&mut self, content: &Content, key: Key) -> Vec<AbilityId> {
        self.actor.set_capacities(content.capacities_of(self.pawn_type));
        let stopped = self.actor.adapt(&content.abilities);
        let cell = self.actor.cell();
        let pawn_type = self.pawn_type;
        // A force whose step has been stopped would never end.
        let orphans: Vec<_> =
            self.mover.forces().filter(|(force, _)| !self.actor.has_step(*force)).collect();
        for (force, _) in orphans {
            self.mover.release(force, 0.0);
        }

        self.swap_configs(content, cell);
        let held = self.loadout.in_hand().map(|held| held.weapon);
        self.take_issued_weapons(content, cell);
        self.loadout.aiming &= stopped.is_empty();
        self.inventory.fit_slots(content, &content.pawns[pawn_type].inventory.slots);
        if held.is_none_or(|held| !self.may_hold(content, held)) {
            self.draw_first_weapon(content, cell);
        }

        self.dt = content.tick_rate().tick_length();
        let mut host = NoWorld;
        let mut outbox = Outbox::default();
        let ability_context =
            AbilityContext::new(&content.abilities, &mut host, &mut outbox, key, self.dt);
        self.actor.act(ability_context, |actor| {
            mount_actor(actor, content, pawn_type, cell);

            // Passive abilities start again. One that is refused now stays stopped.
            for &ability in &stopped {
                if content.abilities.abilities()[ability].activation == Activation::Spawn {
                    let _ = actor.activate(ability, &[]);
                }
            }
        });
        stopped
    }
}

/// Gives an actor the attributes and abilities of its pawn type and of `cell`.
fn mount_actor(
    actor: &mut ActorMut<'_>,
    content: &Content,
    pawn_type: PawnDefId,
    cell: Option<CellId>,
) {
    let own = &content.pawns[pawn_type];
    let def = cell.map(|cell| &content.cells[cell]);
    actor.mount(CellSwap {
        cell,
        attributes: [&own.attribute_sets, def.map_or(&[], |def| &def.attribute_sets)],
        abilities: [&own.ability_sets, def.map_or(&[], |def| &def.ability_sets)],
    });
}
