//! A pawn type, as the baker needs it.

use sinew_core::CellId;
use sinew_input::Handler;
use sinew_nav::{Agent, Baker};

use crate::{Content, PawnDefId};

/// The agent of a pawn type in a cell. It can jump and crouch if an action is bound to that.
pub(super) fn of(content: &Content, pawn_type: PawnDefId, cell: Option<CellId>) -> Agent {
    let def = &content.pawns[pawn_type];
    let cell = cell.map(|cell| &content.cells[cell]);

    let configs =
        def.input_configs.iter().chain(cell.into_iter().flat_map(|cell| &cell.input_configs));
    let bindings = configs.flat_map(|&config| &content.input.configs()[config].native);
    let has_action = |handler| bindings.clone().any(|binding| binding.handler == handler);

    let mut agent =
        Agent::new(cell.and_then(|cell| cell.movement.as_ref()).unwrap_or(&def.movement).clone());
    agent.features = content.features(pawn_type).clone();
    agent.settings = content.pawn_movement[pawn_type].settings;
    agent.tags.extend(def.tags.iter().copied().chain(cell.and_then(|cell| cell.tag)));
    agent.can_jump = has_action(Handler::Jump);
    agent.can_crouch = has_action(Handler::Crouch);
    agent.max_drop = content.navigation().max_drop;
    agent.tick = content.tick_rate().tick_length();
    agent
}

/// A baker that knows the pack's surfaces.
pub(super) fn baker(content: &Content, agent: Agent) -> Baker {
    Baker::new(agent).with_surfaces(content.surfaces().clone())
}
