use std::path::Path;
use std::sync::Arc;

use sinew_ability::{AbilityEvent, CueAction};
use sinew_content::Pack;
use sinew_core::{Id, PawnId, Tick, Time, Vec3};
use sinew_input::{Command, Control, DeviceEvent, DeviceId};
use sinew_net::{Client, ClientId, LinkConditions, Network, Peer, Server, ServerOptions};
use sinew_sim::{
    Content, ControllerId, Event, EventKind, HostCommand, LocalPlayer, Pawn, Simulation, Spawn,
    World, WorldEvent,
};

pub(crate) const BAD: &str = "rtt=150,jitter=20,loss=5";
pub(crate) const LOCAL: ControllerId = ControllerId(1);

pub(crate) fn link(text: &str) -> LinkConditions {
    text.parse().unwrap()
}

/// The arena pack, with these definitions over it.
pub(crate) fn arena(text: &str) -> Arc<Content> {
    let folder = tempfile::tempdir().unwrap();
    let base = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../packs/arena");
    let manifest = format!("pack = {{ version = 1, extends = [{base:?}] }}\n{text}");
    std::fs::write(folder.path().join("pack.toml"), manifest).unwrap();
    Pack::load(folder.path()).unwrap_or_else(|problems| panic!("{problems}")).content
}

pub(crate) fn world(content: &Arc<Content>) -> Simulation {
    Simulation::new(content.clone(), World::new(content, content.net().level, 5))
}

pub(crate) struct Match {
    pub content: Arc<Content>,
    pub net: Network,
    /// One for each peer.
    pub hands: Vec<LocalPlayer>,
    /// The server's events.
    pub events: Vec<(Tick, Event)>,
}

impl Match {
    /// With no one in it. Those who join are given pawns.
    pub(crate) fn empty(content: Arc<Content>, conditions: &str) -> Self {
        let server = Server::new(content.clone(), ServerOptions::of(&content));
        let net = Network::new(server, world(&content), link(conditions), 11);
        Self { content, net, hands: Vec::new(), events: Vec::new() }
    }

    /// A player at each place (x, z, yaw), each in a team of its own, with their clocks settled. Peer `n` has pawn `n`.
    pub(crate) fn of(text: &str, conditions: &str, places: &[[f32; 3]]) -> Self {
        let mut own = Self::empty(arena(text), conditions);
        for (&[x, z, yaw], number) in places.iter().zip(0..) {
            let mut spawn =
                Spawn::new(own.id("Fighter"), Vec3::new(x, 0.0, z)).in_team(number as u8);
            spawn.yaw = yaw;
            own.net.simulation.spawn(spawn.possessed_by(ControllerId(50 + number)));
            own.net.server.reserve(ClientId(number.into()), ControllerId(50 + number));
        }

        own.run(1);
        for _ in places.iter() {
            _ = own.join();
        }

        own.run(300);
        own
    }

    pub(crate) fn join(&mut self) -> usize {
        self.join_as(ClientId(self.hands.len() as u64), Client::new(self.content.clone(), LOCAL))
    }

    pub(crate) fn join_as(&mut self, id: ClientId, client: Client) -> usize {
        self.hands.push(LocalPlayer::new(client.content(), LOCAL));
        self.net.join_as(id, client)
    }

    pub(crate) fn id<I: Id>(&self, name: &str) -> I {
        self.content.names().find(name).unwrap()
    }

    pub(crate) fn press(&mut self, peer: usize, control: Control) {
        self.hands[peer].feed(DeviceId(0), DeviceEvent::Press(control));
    }

    pub(crate) fn release(&mut self, peer: usize, control: Control) {
        self.hands[peer].feed(DeviceId(0), DeviceEvent::Release(control));
    }

    pub(crate) fn tap(&mut self, peer: usize, control: Control) {
        self.press(peer, control);
        self.release(peer, control);
    }

    pub(crate) fn host(&mut self, command: HostCommand) {
        self.net.simulation.host(command);
    }

    pub(crate) fn apply(&mut self, pawn: u32, effect: &str) {
        self.host(HostCommand::apply_effect(PawnId(pawn), self.id(effect)));
    }

    pub(crate) fn run(&mut self, ticks: u32) {
        self.run_with(ticks, |_, _, _| {});
    }

    /// `edit` sees each command that a peer is about to predict.
    pub(crate) fn run_with(
        &mut self,
        ticks: u32,
        mut edit: impl FnMut(usize, &Peer, &mut Command),
    ) {
        for _ in 0..ticks {
            let command = |place: usize, peer: &Peer| {
                let mut command =
                    self.hands[place].command(peer.client.content(), peer.simulation.world());
                edit(place, peer, &mut command);
                command
            };

            self.net.tick_with(command, |simulation| {
                let tick = simulation.world().tick();
                self.events.extend(simulation.step().iter().map(|&event| (tick, event)));
            });
        }
    }

    /// A pawn on the server.
    pub(crate) fn truth(&self, pawn: u32) -> &Pawn {
        self.net.simulation.world().pawn(PawnId(pawn)).unwrap()
    }

    /// A pawn on a client.
    pub(crate) fn shown(&self, peer: usize, pawn: u32) -> Option<&Pawn> {
        self.net.peers[peer].simulation.world().pawn(PawnId(pawn))
    }

    pub(crate) fn corrections(&self, peer: usize) -> u64 {
        self.net.peers[peer].client.stats().corrections
    }

    pub(crate) fn view_delay(&self, peer: usize) -> Time {
        self.net.peers[peer].client.stats().view_delay
    }

    /// The ticks on which a pawn started an ability.
    pub(crate) fn activations(&self, events: &[(Tick, Event)], pawn: u32, name: &str) -> Vec<u32> {
        let own = |event: &Event| {
            matches!(event.ability(), Some((who, AbilityEvent::Activated { ability, .. }))
                if who.0 == pawn && ability == self.id(name))
        };
        events.iter().filter(|(_, event)| own(event)).map(|(tick, _)| tick.0).collect()
    }

    /// What a peer was told to do about a cue, a letter each: `P`lay, `W`ithdraw, `S`tart, `E`nd.
    pub(crate) fn cues(&self, peer: usize, name: &str) -> String {
        let letters = self.net.peers[peer].cues.iter().map(|action| match *action {
            CueAction::Play(_, cue) => ('P', cue),
            CueAction::Withdraw(_, cue) => ('W', cue),
            CueAction::Start(_, cue) => ('S', cue),
            CueAction::Stop(_, cue) => ('E', cue),
            _ => unreachable!(),
        });

        letters
            .filter(|(_, cue)| Some(cue.tag) == self.content.names().tag(name))
            .map(|own| own.0)
            .collect()
    }
}

/// A pawn's world events.
pub(crate) fn of_pawn(events: &[(Tick, Event)], pawn: u32) -> impl Iterator<Item = WorldEvent> {
    events.iter().filter_map(move |(_, event)| match event.kind {
        EventKind::World(what) if event.pawn == Some(PawnId(pawn)) => Some(what),
        _ => None,
    })
}

/// Where a pawn's shots started and ended.
pub(crate) fn shots(events: &[(Tick, Event)], pawn: u32) -> Vec<[Vec3; 2]> {
    let line =
        |what| if let WorldEvent::Fired { from, to, .. } = what { Some([from, to]) } else { None };
    of_pawn(events, pawn).filter_map(line).collect()
}
