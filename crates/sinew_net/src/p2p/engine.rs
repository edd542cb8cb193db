//! GGRS's session of a player or of a spectator, behind one set of calls and with no socket.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ggrs::{
    GgrsError, GgrsRequest, InputPredictor, Message, NonBlockingSocket, P2PSession, PlayerType,
    SessionBuilder, SessionState, SpectatorSession,
};

use super::message_check::{self, Limits};
use super::{CompactCommand, MAX_INPUT_DELAY, MAX_ROLLBACK, SessionOptions};
use crate::DisconnectReason;
use crate::wire::decode;

/// GGRS never drops a peer for silence. The session does, by the clock that it is given.
const NEVER: Duration = Duration::from_secs(1 << 30);
/// The frames that GGRS holds for a spectator.
const SPECTATOR_BUFFER: u32 = 60;
/// A spectator who has this many frames in hand hurries, and one who has fewer lingers.
const SPECTATOR_MARGIN: usize = 6;
/// The most frames that wait for a spectator who does not step.
const MAX_WATCHED_FRAMES: usize = 1 << 16;

pub(super) struct Config;

impl ggrs::Config for Config {
    type Input = CompactCommand;
    type InputPredictor = Self;
    /// The worlds are kept in a [`History`](super::history::History), which reuses their memory.
    type State = ();
    /// A peer's number.
    type Address = usize;
}

impl InputPredictor<CompactCommand> for Config {
    fn predict(previous: CompactCommand) -> CompactCommand {
        previous.held()
    }
}

#[derive(Default)]
struct Queues {
    incoming: Vec<(usize, Message)>,
    outgoing: VecDeque<(usize, Message)>,
}

/// Stands in for GGRS's socket.
#[derive(Clone, Default)]
struct Mailbox(Arc<Mutex<Queues>>);

impl Mailbox {
    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl NonBlockingSocket<usize> for Mailbox {
    fn send_to(&mut self, message: &Message, peer: &usize) {
        self.queues().outgoing.push_back((*peer, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        std::mem::take(&mut self.queues().incoming)
    }
}

enum Role {
    Player(Box<P2PSession<Config>>),
    /// A spectator's session, and the frames that it has given and the game has not run.
    Spectator(Box<SpectatorSession<Config>>, VecDeque<GgrsRequest<Config>>),
}

pub(super) struct Engine {
    role: Role,
    mailbox: Mailbox,
    own: usize,
    players: usize,
}

impl Engine {
    pub(super) fn new(options: &SessionOptions, hertz: u32) -> Result<Self, GgrsError> {
        let mailbox = Mailbox::default();
        let own = options.own;
        let players = options.players();
        let mut builder = SessionBuilder::<Config>::new()
            .with_num_players(players)?
            .with_fps(hertz as usize)?
            .with_disconnect_timeout(NEVER)
            .with_disconnect_notify_delay(NEVER);

        let role = if own < players {
            builder = builder.add_player(PlayerType::Local, own)?;
            for peer in options.neighbours() {
                let kind = if peer < players {
                    PlayerType::Remote(peer)
                } else {
                    PlayerType::Spectator(peer)
                };
                builder = builder.add_player(kind, peer)?;
            }

            let builder = builder
                .with_input_delay(options.input_delay as usize)
                .with_max_prediction_window(options.max_rollback as usize);
            Role::Player(Box::new(builder.start_p2p_session(mailbox.clone())?))
        } else {
            // The window says how many old frames are kept to decode new ones against.
            let builder = builder.with_max_prediction_window(2 * SPECTATOR_BUFFER as usize);
            Role::Spectator(
                Box::new(builder.start_spectator_session(0, mailbox.clone())),
                VecDeque::new(),
            )
        };

        Ok(Self { role, mailbox, own, players })
    }

    /// Takes one of GGRS's messages from a peer. One that is not safe to read is dropped, as if it had been lost.
    pub(super) fn receive(&mut self, peer: usize, bytes: &[u8]) {
        let limits = match &self.role {
            Role::Player(session) => Limits {
                players: usize::from(peer < self.players),
                last_frame: session.current_frame() + (MAX_ROLLBACK + 2 * MAX_INPUT_DELAY) as i32,
            },
            Role::Spectator(session, _) => Limits {
                players: self.players,
                last_frame: session.current_frame() + SPECTATOR_BUFFER as i32,
            },
        };

        if let Some(message) = decode(bytes).ok().filter(|_| message_check::is_safe(bytes, &limits))
        {
            self.mailbox.queues().incoming.push((peer, message));
            self.poll();
        }
    }

    /// Lets GGRS read what has come, and send what is due.
    pub(super) fn poll(&mut self) {
        match &mut self.role {
            Role::Player(session) => {
                session.poll_remote_clients();
                session.events().for_each(drop);
            }
            Role::Spectator(session, frames) => {
                while let Ok(requests) = session.advance_frame() {
                    frames.extend(requests);
                }
                session.events().for_each(drop);
            }
        }
    }

    /// The next message to send, and whom to.
    pub(super) fn poll_message(&mut self) -> Option<(usize, Message)> {
        self.mailbox.queues().outgoing.pop_front()
    }

    pub(super) fn is_synchronized(&self) -> bool {
        let state = match &self.role {
            Role::Player(session) => session.current_state(),
            Role::Spectator(session, _) => session.current_state(),
        };
        state == SessionState::Running
    }

    /// Why a spectator cannot go on, if they cannot.
    pub(super) fn failure(&self) -> Option<DisconnectReason> {
        let is_far_behind =
            matches!(&self.role, Role::Spectator(_, frames) if frames.len() > MAX_WATCHED_FRAMES);
        is_far_behind
            .then(|| DisconnectReason::Transport("the spectator has fallen too far behind".into()))
    }

    /// How many frames can run before another peer's commands are needed.
    pub(super) fn room(&self) -> u32 {
        match &self.role {
            Role::Player(session) => {
                let ahead = (session.current_frame() - session.confirmed_frame()).max(0);
                (session.max_prediction() as u32).saturating_sub(ahead as u32)
            }
            Role::Spectator(_, frames) => frames.len() as u32,
        }
    }

    /// How fast this peer should run, so that it keeps level with the others. 1 is the tick rate.
    pub(super) fn pace(&self) -> f64 {
        match &self.role {
            Role::Player(session) => 1.0 - 0.02 * f64::from(session.frames_ahead().clamp(0, 10)),
            Role::Spectator(_, frames) => {
                (1.0 + 0.02 * (frames.len() as f64 - SPECTATOR_MARGIN as f64)).min(4.0)
            }
        }
    }

    /// Gives GGRS this peer's command, and returns what is to be simulated for the next frame.
    pub(super) fn advance(
        &mut self,
        command: CompactCommand,
    ) -> Result<Vec<GgrsRequest<Config>>, GgrsError> {
        match &mut self.role {
            Role::Player(session) => {
                session.add_local_input(self.own, command)?;
                session.advance_frame()
            }
            Role::Spectator(_, frames) => Ok(frames.pop_front().into_iter().collect()),
        }
    }

    /// How many frames have every player's real command.
    pub(super) fn confirmed_frames(&self) -> u32 {
        match &self.role {
            Role::Player(session) => (session.confirmed_frame() + 1) as u32,
            Role::Spectator(..) => u32::MAX,
        }
    }

    /// Stops sending frames to a spectator.
    pub(super) fn drop_spectator(&mut self, peer: usize) {
        if let Role::Player(session) = &mut self.role {
            let _ = session.disconnect_player(peer);
        }
    }

    /// The longest round trip to another player, or a spectator's to peer 0.
    pub(super) fn round_trip(&self) -> Duration {
        let longest = match &self.role {
            Role::Player(session) => {
                let stats = (0..self.players).filter_map(|peer| session.network_stats(peer).ok());
                stats.map(|stats| stats.ping).max()
            }
            Role::Spectator(session, _) => session.network_stats().ok().map(|stats| stats.ping),
        };
        Duration::from_millis(longest.unwrap_or(0) as u64)
    }
}
