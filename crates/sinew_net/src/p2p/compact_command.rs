//! A command as a small value of one size, which is what GGRS sends.

use serde::{Deserialize, Serialize};
use sinew_core::data::check_state;
use sinew_core::{Time, Vec3};
use sinew_input::{ActionId, Command, Firing, Payload};
use sinew_sim::{Content, Pawn};

use crate::wire::{Input, Reader, Writer, decode, encode};

/// A [`Command`] in 64 bytes, most of which are 0. It suits GGRS's `Config::Input`, in a game that runs its own session too.
///
/// The default stands for no command. GGRS sends only the bytes that change, so a command that is held costs almost nothing.
///
/// ```
/// use sinew_core::Vec3;
/// use sinew_input::Command;
/// use sinew_net::p2p::CompactCommand;
///
/// let content = sinew_content::Pack::from_toml("actions.Punch = {}")?.content;
/// let punch = Command::default().with(content.names().find("Punch").unwrap(), Vec3::X);
/// let compact = CompactCommand::new(&content, punch.clone(), None);
/// assert_eq!(compact.command(&content, None), Some(punch));
/// # Ok::<(), sinew_core::Diagnostics>(())
/// ```
// The first byte is the length of what is held. That comes next, and then the payloads. serde has no longer arrays than these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompactCommand([[u8; 32]; 2]);

impl CompactCommand {
    /// Packs the command of a player who has `pawn`. It has no view delay, since peers see no one late.
    ///
    /// There is room for 24 buttons, or two sticks with a payload and 12 buttons. Past that, the last actions are left out.
    pub fn new(content: &Content, command: Command, pawn: Option<&Pawn>) -> Self {
        let mut payloads = command.payloads().to_vec();
        let mut held = Input::new(content, command, pawn).held();
        held.command.view_delay = Time::ZERO;

        loop {
            if let Some(compact) = Self::packed(&held, &payloads) {
                return compact;
            }

            match held.command.actions().last().map(|sample| sample.action()) {
                Some(action) => _ = held.command.set(action, Firing::None, Vec3::ZERO),
                None => _ = payloads.pop(),
            }
        }
    }

    fn packed(held: &Input, payloads: &[(ActionId, Payload)]) -> Option<Self> {
        let mut writer = Writer::with_capacity(size_of::<Self>());
        held.write(&Input::default(), false, &mut writer);
        let held = writer.finish();
        let bytes = encode(&[&[u8::try_from(held.len()).ok()?], &held[..]].concat(), &payloads);

        let mut compact = Self::default();
        compact.0.as_flattened_mut().get_mut(..bytes.len())?.copy_from_slice(&bytes);
        Some(compact)
    }

    /// The command that `pawn` obeys. The default has none, and nor have bytes that are no command of this content.
    pub fn command(&self, content: &Content, pawn: Option<&Pawn>) -> Option<Command> {
        self.unpack(content).map(|input| input.for_pawn(pawn))
    }

    pub(super) fn unpack(&self, content: &Content) -> Option<Input> {
        let (&length, rest) = self.0.as_flattened().split_first()?;
        let (held, payloads) = rest.split_at_checked(length.into()).filter(|_| length > 0)?;

        let mut input = Input::read(&Input::default(), content, &mut Reader::new(held)).ok()?;
        let payloads: Vec<(ActionId, Payload)> = decode(payloads).ok()?;
        if !payloads.is_empty() {
            check_state(&payloads, content.names()).ok()?;
        }

        for (action, payload) in payloads {
            input.command.attach(action, payload);
        }
        Some(input)
    }

    /// What the command holds down, without the payloads that are sent once. It is the best guess at the next command.
    #[must_use]
    pub fn held(mut self) -> Self {
        let bytes = self.0.as_flattened_mut();
        let payloads_at = 1 + usize::from(bytes[0]);
        bytes.get_mut(payloads_at..).unwrap_or_default().fill(0);
        self
    }
}
