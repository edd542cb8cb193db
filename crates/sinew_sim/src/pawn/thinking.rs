//! Asking a bot's brains for its command, and reporting what has changed in its state.

use sinew_core::{PawnId, Time};
use sinew_input::Command;
use sinew_nav::{PathSearch, Progress};

use super::Pawn;
use crate::{BehaviorId, BotContext, BotState, Content, Order, StepOutput, WorldEvent, WorldView};

/// The parts of a bot's state whose changes are events.
struct ReportedState {
    enemy: Option<PawnId>,
    has_contact: bool,
    behavior: Option<BehaviorId>,
    order: Option<Order>,
    is_cut_off: bool,
}

impl ReportedState {
    fn of(state: &BotState) -> Self {
        Self {
            enemy: state.enemy,
            has_contact: state.contact.is_some(),
            behavior: state.activity.map(|activity| activity.behavior),
            order: state.orders.first().copied(),
            is_cut_off: matches!(state.journey, Some((_, Progress::Unreachable))),
        }
    }
}

impl Pawn {
    /// The command that the pawn's brain gives for this tick; `None` if it has no brain, or is dead.
    ///
    /// A pawn with no controller does this itself. A program can also call it on a copy, to play as a client would. The
    /// copy is in no world, so it finds its own paths.
    #[doc(hidden)]
    pub fn think(&mut self, content: &Content, view: &WorldView) -> Option<Command> {
        let command = self.ask_brains(content, view, &mut StepOutput::default());

        if let Some(mesh) =
            self.bot_state.navigator.request().and_then(|_| view.nav_mesh(content, self))
        {
            self.bot_state.navigator.serve(&mut PathSearch::default(), &mesh, u32::MAX);
        }
        command
    }

    /// Whether the pawn makes its own commands: it has a brain, and no player possesses it.
    pub fn is_bot(&self, content: &Content) -> bool {
        self.controller.is_none() && content.pawns[self.pawn_type].brain.is_some()
    }

    /// Asks each brain in turn, until one gives a command.
    pub(super) fn ask_brains(
        &mut self,
        content: &Content,
        view: &WorldView,
        out: &mut StepOutput,
    ) -> Option<Command> {
        if self.actor.is_dead() {
            return None;
        }

        let commands = &mut out.commands;
        commands.tick = view.tick;
        commands.view_delay = Time::ZERO;

        let mut state = std::mem::take(&mut self.bot_state);
        let before = ReportedState::of(&state);
        let mut bot = BotContext { content, view, pawn: self, state: &mut state, commands };
        let command = content.extensions.brains.iter().find_map(|brain| brain.command(&mut bot));

        self.bot_state = state;
        self.report_changes(&before, out);
        command
    }

    fn report_changes(&self, before: &ReportedState, out: &mut StepOutput) {
        let now = ReportedState::of(&self.bot_state);
        let mut emit = |event| out.emit(self.id(), event);

        match (now.enemy, self.bot_state.contact) {
            (Some(target), _) if before.enemy.is_none() => emit(WorldEvent::Noticed { target }),
            (None, Some(contact)) if !before.has_contact => {
                emit(WorldEvent::Suspected { at: contact.at })
            }
            (None, None) if before.has_contact && before.enemy.is_none() => {
                emit(WorldEvent::GaveUp)
            }
            _ => {}
        }

        if let Some(behavior) = now.behavior.filter(|_| now.behavior != before.behavior) {
            emit(WorldEvent::Decided { behavior });
        }

        let had_place =
            matches!(before.order, Some(Order::Go(_) | Order::Attack(_) | Order::GoTo(_)));
        if had_place && now.order != before.order && !before.is_cut_off {
            emit(WorldEvent::Arrived);
        }
        if let Some((goal, _)) =
            self.bot_state.journey.filter(|_| now.is_cut_off && !before.is_cut_off)
        {
            emit(WorldEvent::Unreachable { goal });
        }
    }
}
