//! Warning of holders whose ability sets grant more than they can hold.

use sinew_ability::AbilitySetId;
use sinew_core::data::{Loader, Value};
use sinew_core::{CellId, Severity};

use crate::{Content, Holder};

impl Content {
    /// Warns of each type of pawn, object or other holder that would be refused some of its own abilities.
    pub(super) fn check_ability_capacity(&self, loader: &mut Loader<'_>) {
        // A pawn can enter any cell, so it needs room for its own abilities and for those of the fullest.
        let size_of = |sets: &[AbilitySetId]| self.abilities.granted_by(sets.iter().copied());
        let fullest = self.cells.iter().max_by_key(|(_, cell)| size_of(&cell.ability_sets));
        loader.check_all(&self.pawns, |loader, _, pawn, node| {
            let cells = [None, pawn.cell, fullest.map(|(cell, _)| cell)];
            for cell in cells {
                if !self.require_room(loader, &pawn.ability_sets, cell, node) {
                    break;
                }
            }
        });

        loader.check_all(self.props(), |loader, _, prop, node| {
            self.require_room(loader, &prop.ability_sets, None, node);
        });
        loader.check_all(self.objects(), |loader, _, object, node| {
            self.require_room(loader, &object.ability_sets, None, node);
        });
        loader.check_all(self.teams(), |loader, _, team, node| {
            self.require_room(loader, &team.holder.ability_sets, None, node);
        });

        for (section, holder) in
            [("match", Holder::Match), ("player", Holder::Player(Default::default()))]
        {
            if let Some(def) = self.holders.def(holder) {
                self.require_room(loader, &def.ability_sets, None, loader.root().at(section));
            }
        }
    }

    /// Warns unless a holder with these sets has room for them and for those of `cell`. Returns whether it has.
    fn require_room(
        &self,
        loader: &mut Loader<'_>,
        sets: &[AbilitySetId],
        cell: Option<CellId>,
        node: &Value,
    ) -> bool {
        let of_cell = cell.into_iter().flat_map(|cell| &self.cells[cell].ability_sets);
        let count = self.abilities.granted_by(sets.iter().chain(of_cell).copied());
        let capacity = usize::from(self.abilities.capacities().granted);
        if count <= capacity {
            return true;
        }

        let place =
            cell.map_or(String::new(), |cell| format!(" in the cell `{}`", self.names().of(cell)));
        let message = format!(
            "this is granted {count} abilities{place}, and its capacity is {capacity}, so the last are refused"
        );
        let help = format!("set `granted = {count}` or more under `[capacities]`");
        loader.problems.report(
            Severity::Warning,
            node.at("ability_sets").span,
            message,
            Some(help),
        );
        false
    }
}
