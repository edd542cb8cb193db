//! Code that makes a bot's command.

use sinew_input::Command;

use crate::{BotState, Content, Pawn, WorldCommands, WorldView};

/// Makes the commands of bots, which are the pawns that have a `brain` and no controller.
/// [`Extensions::add_brain`](crate::Extensions::add_brain) adds one.
///
/// It is asked at the start of each bot's own step, so it may run on any thread. The rules of a
/// [`System`](crate::System) hold for it.
pub trait Brain: Send + Sync + 'static {
    /// The bot's command for this tick, or `None` to leave the bot to the next brain.
    fn command(&self, bot: &mut BotContext<'_>) -> Option<Command>;
}

/// What a [`Brain`] can see and do.
#[non_exhaustive]
pub struct BotContext<'a> {
    /// The pack's definitions.
    pub content: &'a Content,
    /// The rest of the world.
    pub view: &'a WorldView,
    /// The bot. Its [`Pawn::bot_state`] is blank, since that is lent as `state`.
    pub pawn: &'a Pawn,
    /// The bot's orders, and what it remembers.
    pub state: &'a mut BotState,
    /// Changes to make once every pawn has stepped, such as to a state of the game's own.
    pub commands: &'a mut WorldCommands,
}
