//! The capacities of pawn types, and warning of holders whose ability sets grant more than they can hold.

use sinew_ability::{AbilitySetId, Capacities};
use sinew_core::data::{Loader, Value};
use sinew_core::{CellId, Severity};

use crate::{Content, Holder, PawnDefId};

impl Content {
    /// The capacities of a pawn type, if it has any of its own.
    pub(crate) fn capacities_of(&self, pawn_type: PawnDefId) -> Option<Capacities> {
        let own = self.pawns.get(pawn_type)?.capacities?;

        let mut all = self.abilities.capacities();
        all.effects = own.effects.unwrap_or(all.effects);
        all.granted = own.granted.unwrap_or(all.granted);
        all.running = own.running.unwrap_or(all.running);
        all.targets = own.targets.unwrap_or(all.targets);
        Some(all)
    }

    /// Warns of each type of pawn, object or other holder that would be refused some of its own abilities.
    pub(super) fn check_ability_capacity(&self, loader: &mut Loader<'_>) {
        // A pawn can enter any cell, so it needs room for its own abilities and for those of the fullest.
        let size_of = |sets: &[AbilitySetId]| self.abilities.granted_by(sets.iter().copied());
        let fullest = self.cells.iter().max_by_key(|(_, cell)| size_of(&cell.ability_sets));
        loader.check_all(&self.pawns, |loader, _, pawn, node| {
            let cells = [None, pawn.cell, fullest.map(|(cell, _)| cell)];
            let own = pawn.capacities.and_then(|own| own.granted);
            for cell in cells {
                if !self.require_room_in(loader, &pawn.ability_sets, cell, own, node) {
                    break;
                }
            }
        });

        loader.check_all(self.props(), |loader, _, prop, node| {
            self.require_room(loader, &prop.ability_sets, node);
        });
        loader.check_all(self.objects(), |loader, _, object, node| {
            self.require_room(loader, &object.ability_sets, node);
        });
        loader.check_all(self.teams(), |loader, _, team, node| {
            self.require_room(loader, &team.holder.ability_sets, node);
        });

        for (section, holder) in
            [("match", Holder::Match), ("player", Holder::Player(Default::default()))]
        {
            if let Some(def) = self.holders.def(holder) {
                self.require_room(loader, &def.ability_sets, loader.root().at(section));
            }
        }
    }

    /// Warns unless a holder that is no pawn has room for these sets.
    fn require_room(&self, loader: &mut Loader<'_>, sets: &[AbilitySetId], node: &Value) {
        self.require_room_in(loader, sets, None, None, node);
    }

    /// Warns unless a holder with these sets has room for them and for those of `cell`. Returns whether it has.
    /// `own_capacity` takes the place of the pack's.
    fn require_room_in(
        &self,
        loader: &mut Loader<'_>,
        sets: &[AbilitySetId],
        cell: Option<CellId>,
        own_capacity: Option<u16>,
        node: &Value,
    ) -> bool {
        let of_cell = cell.into_iter().flat_map(|cell| &self.cells[cell].ability_sets);
        let count = self.abilities.granted_by(sets.iter().chain(of_cell).copied());
        let capacity = usize::from(own_capacity.unwrap_or(self.abilities.capacities().granted));
        if count <= capacity {
            return true;
        }

        let place =
            cell.map_or(String::new(), |cell| format!(" in the cell `{}`", self.names().of(cell)));
        let message = format!(
            "this is granted {count} abilities{place}, and its capacity is {capacity}, so the last are refused"
        );
        let table =
            if own_capacity.is_some() { "in its `capacities`" } else { "under `[capacities]`" };
        let help = format!("set `granted = {count}` or more {table}");
        loader.problems.report(
            Severity::Warning,
            node.at("ability_sets").span,
            message,
            Some(help),
        );
        false
    }
}
