//! Two apps in one match, over loopback.

use std::net::SocketAddr;

use bevy::prelude::*;
use bevy_sinew::prelude::*;
use bevy_sinew::sinew::net::{ClientStatus, DisconnectReason, ServerEvent};
use bevy_sinew::sinew::prelude::{ControllerId, HostCommand};

use crate::rig::{Game, near, plugin_for};

struct Pair {
    host: Game,
    guest: Game,
    address: SocketAddr,
    /// The guest's frames in each of the host's.
    frames: f32,
    owed: f32,
}

impl Pair {
    /// The host plays too, and the guest is in no level until it joins.
    fn new(lag: &str) -> Self {
        let mut host = Game::new(plugin_for("starter").with_level("Yard"));
        host.spawn((Pawn::new("Hero"), Player(1), Transform::from_xyz(-10.0, 0.0, -2.0)));

        let address =
            host.sinew().host_match("127.0.0.1:0".parse().unwrap(), Access::Open).unwrap();
        let mut guest = Game::new(plugin_for("starter"));
        guest.sinew().join_match(&Token::anonymous(address), Player(1)).unwrap();
        guest.sinew().set_lag(lag.parse().unwrap());
        Self { host, guest, address, frames: 1.0, owed: 0.0 }
    }

    fn joined(lag: &str) -> Self {
        let mut pair = Self::new(lag);
        pair.run(240);
        pair
    }

    fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.host.ticks(1);
            self.owed += self.frames;
            while self.owed >= 1.0 {
                self.owed -= 1.0;
                self.guest.frame(1.0 / self.frames);
            }
        }

        self
    }

    fn corrections(&mut self) -> u64 {
        self.guest.sinew().client().unwrap().stats().corrections
    }
}

/// The pawns that a local player has, or the others.
fn pawns(game: &mut Game, played: bool) -> Vec<Entity> {
    let mut all = game.world_mut().query_filtered::<(Entity, Has<Player>), With<Pawn>>();
    all.iter(game.world()).filter(|pawn| pawn.1 == played).map(|pawn| pawn.0).collect()
}

#[test]
fn a_guest_walks_and_dashes_at_once_with_no_correction_at_any_frame_rate() {
    for frames in [0.4, 1.0, 2.4] {
        let mut pair = Pair::new("rtt=150,jitter=20,loss=5");
        pair.frames = frames;
        let cues = pair.guest.watch(|cue: &CueEvent| (cue.name == "Cue.Dash").then_some(cue.phase));
        pair.run(300);

        let own = pawns(&mut pair.guest, true)[0];
        let before = pair.corrections();
        near(pair.guest.at(own), [-14.0, 0.0, -2.0]);

        // Sooner than the 9 ticks of a round trip.
        pair.guest.tap(KeyCode::ShiftLeft);
        pair.run(6);
        assert_eq!(pair.guest.get::<Attributes>(own).get("Stamina"), Some(70.0), "{frames}");
        pair.run(120);
        near(pair.guest.at(own), [-14.0, 0.0, -6.0]);

        let there = pawns(&mut pair.host, false)[0];
        near(pair.host.at(there), [-14.0, 0.0, -6.0]);
        assert_eq!((pair.corrections(), cues()), (before, vec![CuePhase::Play]), "{frames}");
    }
}

/// The starter's second start is at (16, 0, −18), and faces +Z.
#[test]
fn a_guest_starts_facing_the_way_that_its_start_does() {
    let mut pair = Pair::joined("rtt=40");
    let _first = std::mem::replace(&mut pair.guest, Game::new(plugin_for("starter")));
    pair.guest.sinew().join_match(&Token::anonymous(pair.address), Player(1)).unwrap();
    pair.run(240).guest.tap(KeyCode::ShiftLeft);

    let own = pawns(&mut pair.run(60).guest, true)[0];
    near(pair.guest.at(own), [16.0, 0.0, -14.0]);
}

#[test]
fn a_guest_gets_the_level_and_sees_the_host_move_evenly() {
    let mut pair = Pair::new("rtt=80,jitter=10");
    let changes = pair.guest.watch(|_: &PackChanged| Some(()));
    pair.frames = 2.0;
    pair.run(400);

    let props = |game: &mut Game| game.world_mut().query::<&Prop>().iter(game.world()).count();
    assert_eq!((changes().len(), props(&mut pair.guest)), (1, props(&mut pair.host)));

    let other = pawns(&mut pair.guest, false)[0];
    pair.host.key(KeyCode::KeyW, true);
    pair.run(50);
    for _ in 0..20 {
        let before = pair.guest.at(other);
        let step = pair.run(1).guest.at(other).distance(before);
        assert!((step - 0.1).abs() < 0.02, "6 m/s is 0.1 m a tick, not {step}");
    }
}

#[test]
fn a_correction_is_told_and_smoothed() {
    let mut pair = Pair::joined("rtt=100");
    let told = pair
        .guest
        .watch(|event: &MatchEvent| matches!(event, MatchEvent::Corrected(_)).then_some(()));
    let own = pawns(&mut pair.guest, true)[0];
    let there = pawns(&mut pair.host, false)[0];
    pair.host.order(there, |pawn| _ = pawn.impulse(Vec3::X * 5.0));

    for _ in 0..90 {
        let before = pair.guest.at(own);
        assert!(pair.run(1).guest.at(own).distance(before) < 0.15);
    }

    assert!(told().len() == 1 && pair.guest.at(own).x > -13.9);
    near(pair.guest.at(own), pair.host.at(there).into());
}

#[test]
fn messages_go_both_ways_and_a_kick_says_why() {
    let mut pair = Pair::joined("rtt=50,loss=20");
    let note = |event: &MatchEvent| match event {
        MatchEvent::FromClient(_, text) | MatchEvent::FromServer(text) => {
            String::from_utf8(text.clone()).ok()
        }
        MatchEvent::Ended(reason) => Some(reason.to_string()),
        _ => None,
    };

    let heard = pair.host.watch(note);
    let answered = pair.guest.watch(note);
    let client = pair.host.sinew().server().unwrap().members().next().unwrap().0;
    assert!(
        pair.guest.sinew().send_to_server(b"ready")
            && pair.host.sinew().send_to_client(client, b"go")
    );

    pair.run(120).guest.sinew().set_lag(default());
    pair.host.sinew().kick(client);
    pair.run(10);
    assert_eq!(
        (heard(), answered()),
        (vec!["ready".into()], vec!["go".into(), DisconnectReason::Kicked.to_string()])
    );
    assert!(pawns(&mut pair.host, false).is_empty());
}

#[test]
fn joining_replaces_a_world_and_leaving_empties_it() {
    let mut pair = Pair::joined("rtt=0");
    let left = pair.host.watch(|event: &MatchEvent| match event {
        MatchEvent::Server(ServerEvent::Left { reason, .. }) => Some(reason.clone()),
        _ => None,
    });

    pair.guest.sinew().leave_match();
    let alone = pair.guest.spawn((Pawn::new("Dummy"), Transform::from_xyz(3.0, 0.0, 3.0)));
    pair.run(10);
    assert_eq!(
        (left(), pawns(&mut pair.guest, false)),
        (vec![DisconnectReason::Left], vec![alone])
    );
    assert!(pawns(&mut pair.guest, true).is_empty());

    pair.guest.sinew().watch_match(&Token::anonymous(pair.address)).unwrap();
    let seen = pawns(&mut pair.run(120).guest, false);
    assert!(seen.len() == 1 && seen[0] != alone && pawns(&mut pair.guest, true).is_empty());
    near(pair.guest.at(seen[0]), [-10.0, 0.0, -2.0]);

    pair.host.sinew().leave_match();
    assert_eq!(
        pair.run(5).guest.sinew().client().unwrap().status(),
        &ClientStatus::Ended(DisconnectReason::ShutDown)
    );
}

#[test]
fn the_player_follows_the_pawn_that_the_server_gives_them() {
    let mut pair = Pair::joined("rtt=50");
    let spare = pair.host.spawn((Pawn::new("Hero"), Transform::from_xyz(-14.0, 0.0, -8.0)));
    pair.run(30).host.order(spare, |spare| {
        spare
            .host(|pawn, _| Ok(HostCommand::Possess { pawn, controller: Some(ControllerId(100)) }));
    });

    let own = pawns(&mut pair.run(60).guest, true);
    assert_eq!((own.len(), pawns(&mut pair.guest, false).len()), (1, 2));
    near(pair.guest.at(own[0]), [-14.0, 0.0, -8.0]);
}

#[test]
fn a_match_neither_pauses_nor_rewinds_and_its_host_can_record_it() {
    let mut pair = Pair::joined("rtt=100");
    assert!(pair.guest.sinew().start_recording().is_err());
    pair.host.sinew().keep_history(1.0);
    pair.host.sinew().set_paused(true);
    pair.host.sinew().start_recording().unwrap();

    let tick = pair.host.tick();
    pair.guest.key(KeyCode::KeyW, true).button(MouseButton::Left, true);
    pair.run(130);
    assert_eq!((pair.host.sinew().rewind(5), pair.host.tick()), (0, tick + 130));

    let mut sinew = pair.host.sinew();
    let replay = sinew.stop_recording().unwrap();
    let mut last = None;
    replay.play(sinew.content(), |played| last = Some(played.world().hash())).unwrap();
    assert!(last == Some(sinew.simulation().world().hash()) && sinew.play(&replay).is_err());
}

#[test]
fn other_colliders_are_other_content() {
    let mut pair = Pair::new("rtt=0");
    pair.guest.spawn(Collider::Cuboid(Vec3::ONE));

    let status = pair.run(60).guest.sinew().client().unwrap().status().clone();
    assert!(
        matches!(&status, ClientStatus::Ended(why) if why.to_string().contains("colliders")),
        "{status:?}"
    );
}

#[test]
fn a_second_local_player_joins_on_the_same_connection_and_is_predicted() {
    let mut pair = Pair::joined("rtt=150,jitter=20,loss=5");
    let cues = pair.guest.watch(|cue: &CueEvent| (cue.name == "Cue.Dash").then_some(cue.phase));
    assert!(pair.guest.sinew().add_player(Player(2)));
    pair.run(240);

    let played = pawns(&mut pair.guest, true);
    let second =
        *played.iter().find(|&&pawn| *pair.guest.get::<Player>(pawn) == Player(2)).unwrap();
    assert_eq!((played.len(), pawns(&mut pair.guest, false).len()), (2, 1));

    pair.guest.world_mut().resource_mut::<Players>().assign(Players::KEYBOARD, 2);
    pair.guest.tap(KeyCode::ShiftLeft);
    pair.run(6);
    assert_eq!(pair.guest.get::<Attributes>(second).get("Stamina"), Some(70.0));
    pair.run(120);
    near(pair.guest.at(second), [16.0, 0.0, -14.0]);
    assert_eq!(cues(), [CuePhase::Play]);

    pair.guest.sinew().remove_player(Player(2));
    pair.run(120);
    assert_eq!((pawns(&mut pair.guest, true).len(), pawns(&mut pair.host, false).len()), (1, 1));
}
