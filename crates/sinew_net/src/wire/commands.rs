//! Commands on the wire: each as its difference from the one before.

use arrayvec::ArrayVec;
use sinew_core::data::check_state;
use sinew_core::{Id, Time, Vec3};
use sinew_input::{ActionId, ActionSample, Aim, Command, Firing, Payload};
use sinew_sim::{Content, Pawn};

use super::{Malformed, Read, Reader, Writer};

/// One tick's command, as a client sends it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Input {
    pub command: Command,
    /// The low bits of the tick on which the pawn was last turned, as the client knew it.
    pub turn: u16,
}

/// An action's value, in steps of 1/1,024.
fn value_steps(sample: &ActionSample) -> [i32; 3] {
    (sample.value() * 1024.0).to_array().map(|steps| steps as i32)
}

fn buttons(command: &Command) -> impl Iterator<Item = (ActionId, bool)> {
    command.actions().iter().map(|sample| (sample.action(), sample.is_triggered()))
}

impl Input {
    /// A command for `pawn`, within the limits that the server holds it to.
    pub(crate) fn new(content: &Content, command: Command, pawn: Option<&Pawn>) -> Self {
        Self { command, turn: pawn.map_or(0, |pawn| pawn.turned_at().0 as u16) }.limited(content)
    }

    fn limited(mut self, content: &Content) -> Self {
        let aim = self.command.aim;
        let limit = content.input().settings().pitch_limit.abs();
        if aim.pitch().abs() > limit {
            self.command.aim = Aim::new(aim.yaw(), aim.pitch().clamp(-limit, limit));
        }
        self.command.view_delay = self.command.view_delay.min(Time::from_millis(60_000));
        self
    }

    /// The command that `pawn` obeys. A command that was made before its player knew of a turn does not undo that.
    pub(crate) fn for_pawn(&self, pawn: Option<&Pawn>) -> Command {
        let mut command = self.command.clone();
        if let Some(pawn) = pawn.filter(|pawn| pawn.turned_at().0 as u16 != self.turn) {
            command.aim = pawn.aim();
        }
        command
    }

    /// What the input holds down, without what is to happen once.
    pub(crate) fn held(&self) -> Self {
        let mut command = Command::looking(self.command.aim);
        command.view_delay = self.command.view_delay;
        command.features.bits = self.command.features.bits;
        for sample in self.command.actions().iter() {
            Self::put(&mut command, sample);
        }
        Self { command, turn: self.turn }
    }

    /// Puts one action in a command as it was sampled.
    pub(crate) fn put(command: &mut Command, sample: &ActionSample) {
        let firing = if sample.is_triggered() { Firing::Triggered } else { Firing::Ongoing };
        command.set(sample.action(), firing, sample.value());
    }

    /// Whether the input presses, lets go of or sends anything that `before` did not.
    pub(crate) fn acts_after(&self, before: &Self) -> bool {
        !buttons(&self.command).eq(buttons(&before.command))
            || !self.command.payloads().is_empty()
            || self.command.features != before.command.features
    }

    /// Writes the input as its difference from `before`. With `merge`, an equal one takes one bit.
    pub(crate) fn write(&self, before: &Self, merge: bool, out: &mut Writer) {
        let new = &self.command;
        let old = &before.command;
        if out.flag(merge && self == before) {
            return;
        }
        for (new, old) in new.aim.steps().into_iter().zip(old.aim.steps()) {
            out.change(new.wrapping_sub(old).into(), 7);
        }

        out.change(new.view_delay.units() as i32 - old.view_delay.units() as i32, 9);
        let rare = (self.turn, &new.features, new.payloads());
        if out.flag(rare != (before.turn, &old.features, &[][..])) {
            out.sparse(&postcard::to_stdvec(&rare).expect("a command is plain data"));
        }

        if out.flag(!buttons(new).eq(buttons(old))) {
            out.number(new.actions().len() as u32, 1);
            for (action, triggered) in buttons(new) {
                out.number(action.index() as u32, 4);
                out.flag(triggered);
            }
        }

        for sample in new.actions() {
            let now = value_steps(sample);
            let was = Self::expected(old, sample.action());
            if out.flag(now != was) {
                for (now, was) in now.into_iter().zip(was) {
                    out.change(now - was, 7);
                }
            }
        }
    }

    /// An action's value in the command before; or else that of a button.
    fn expected(before: &Command, action: ActionId) -> [i32; 3] {
        before
            .actions()
            .iter()
            .find(|sample| sample.action() == action)
            .map_or([1024, 0, 0], value_steps)
    }

    /// Reads what [`Input::write`] wrote. An action that the content lacks is [`Malformed`].
    pub(crate) fn read(before: &Self, content: &Content, read: &mut Reader<'_>) -> Read<Self> {
        if read.flag()? {
            return Ok(before.clone());
        }

        let old = &before.command;
        let [yaw, pitch] = old.aim.steps();
        let turns = [read.change(7)? as i16, read.change(7)? as i16];
        let mut command = Command::looking(Aim::from_steps([
            yaw.wrapping_add(turns[0]),
            pitch.wrapping_add(turns[1]),
        ]));
        let delay = old.view_delay.units().checked_add_signed(read.change(9)?.into());
        command.view_delay = Time::from_units(delay.ok_or(Malformed)?);

        let mut turn = before.turn;
        command.features = old.features.clone();
        if read.flag()? {
            let payloads: Vec<(ActionId, Payload)>;
            (turn, command.features, payloads) =
                postcard::from_bytes(&read.sparse()?).map_err(|_| Malformed)?;
            check_state(&payloads, content.names()).map_err(|_| Malformed)?;
            if !payloads.into_iter().all(|(action, payload)| command.attach(action, payload)) {
                return Err(Malformed);
            }
        }

        let mut named: ArrayVec<_, { Command::MAX_ACTIONS }> = buttons(old).collect();
        if read.flag()? {
            named.clear();
            for _ in 0..read.number(1)? {
                let index = read.number(4)? as usize;
                if index >= content.input().actions().len() || named.len() == Command::MAX_ACTIONS {
                    return Err(Malformed);
                }
                named.push((ActionId::from_index(index), read.flag()?));
            }
        }

        for (action, triggered) in named {
            let mut steps = Self::expected(old, action);
            if read.flag()? {
                for steps in &mut steps {
                    *steps = steps.saturating_add(read.change(7)?);
                }
            }

            let firing = if triggered { Firing::Triggered } else { Firing::Ongoing };
            command.set(action, firing, Vec3::from_array(steps.map(|steps| steps as f32)) / 1024.0);
        }

        Ok(Self { command, turn }.limited(content))
    }
}
