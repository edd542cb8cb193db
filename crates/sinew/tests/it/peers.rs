//! Rollback between peers, on the duel pack.

use std::sync::Arc;
use std::time::Duration;

use sinew::content::toml_files_under;
use sinew::core::{Rng, StateHash};
use sinew::input::{Aim, Payload};
use sinew::net::p2p::{
    CompactCommand, PeerNetwork, Session, SessionOptions, SimulatedPeer, starting_world,
};
use sinew::net::{ClientStatus, DisconnectReason};
use sinew::prelude::*;
use sinew::scenario::{RunOptions, Scenario};

use crate::pack_folder;

const BAD_LINK: &str = "rtt=150,jitter=20,loss=5,duplicate=2,reorder=2";

fn duel() -> Pack {
    Pack::load(pack_folder("duel")).unwrap()
}

fn start(content: &Arc<Content>, level: &str, players: usize, seed: u64) -> Simulation {
    Simulation::new(
        content.clone(),
        starting_world(content, content.names().find(level), seed, players).unwrap(),
    )
}

fn network(content: &Arc<Content>, level: &str, players: usize, spectators: usize) -> PeerNetwork {
    let mut options = SessionOptions::new(content, players, 0);
    options.spectators = spectators;
    PeerNetwork::new(&start(content, level, players, 0), &options, BAD_LINK.parse().unwrap(), 3)
        .unwrap()
}

fn with(content: &Content, action: &str, value: Vec3) -> Command {
    Command::default().with(content.names().find(action).unwrap(), value)
}

/// A command that is drawn afresh every five ticks, from the peer and the tick alone.
fn mashing(number: usize, peer: &SimulatedPeer) -> Command {
    let content = peer.simulation.content();
    let tick = peer.session.command_tick().map_or(0, |tick| tick.0);
    let mut rng = Rng::new(u64::from(tick / 5) * 16 + number as u64);

    let stick = Vec3::new(rng.below(3) as f32 - 1.0, -(rng.below(2) as f32), 0.0);
    let command = with(content, "IA_Stick", stick);
    match ["IA_Punch", "IA_Kick", "IA_Guard", "IA_Throw", "IA_Jump"].get(rng.below(12) as usize) {
        Some(button) => command.with(content.names().find(button).unwrap(), Vec3::X),
        None => command,
    }
}

/// How often a peer has played a cue, and how often it has withdrawn it.
fn cues(peer: &SimulatedPeer, name: &str) -> [usize; 2] {
    let is_named = |tag| peer.simulation.content().names().tags().name(tag) == name;
    let played = peer
        .cues
        .iter()
        .filter(|action| matches!(action, CueAction::Play(_, cue) if is_named(cue.tag)));
    let withdrawn = peer
        .cues
        .iter()
        .filter(|action| matches!(action, CueAction::Withdraw(_, cue) if is_named(cue.tag)));
    [played.count(), withdrawn.count()]
}

#[test]
fn each_scenario_of_the_duel_ends_between_peers_as_it_does_alone() {
    let pack = duel();
    let mut options = RunOptions::default();
    options.p2p = Some(BAD_LINK.parse().unwrap());
    options.record = true;

    for file in toml_files_under(&pack_folder("duel/scenarios")).unwrap() {
        let scenario = Scenario::load(&file, &pack).unwrap();
        let outcome = scenario.run(&options);
        assert!(outcome.is_ok() && outcome.p2p.as_ref().unwrap().rollbacks > 0, "{outcome}");
        assert_eq!(outcome.hash, scenario.run(&RunOptions::default()).hash, "{outcome}");
    }
}

/// The fighter on the right taps back and forth, so that the other peer rolls back all through its own motion.
#[test]
fn a_motion_that_is_entered_across_rollbacks_comes_out_once_for_everyone() {
    let content = duel().content;
    let fireball = content.names().find("Fireball").unwrap();
    let mut network = network(&content, "Dojo", 2, 1);
    let mut rollbacks = Vec::new();

    for _ in 0..240 {
        network.tick(|number, peer| {
            let tick = peer.session.command_tick().map_or(0, |tick| tick.0);
            if number == 0 && [100, 110].contains(&tick) {
                rollbacks.push(peer.session.stats().rollbacks);
            }

            match (number, tick) {
                (0, 100..103) => with(&content, "IA_Stick", Vec3::NEG_Y),
                (0, 103..106) => with(&content, "IA_Stick", Vec3::new(1.0, -1.0, 0.0)),
                (0, 106..109) => with(&content, "IA_Stick", Vec3::X),
                (0, 109..112) => with(&content, "IA_Punch", Vec3::X),
                (1, ..125) => {
                    with(&content, "IA_Stick", Vec3::X * if tick % 4 < 2 { 1.0 } else { -1.0 })
                }
                _ => Command::default(),
            }
        });
    }

    assert!(rollbacks[1] > rollbacks[0] + 1, "{rollbacks:?}");
    for peer in &network.peers {
        let activations = peer.events.iter().filter_map(Event::ability).filter(
            |(_, event)| matches!(event, AbilityEvent::Activated { ability, .. } if *ability == fireball),
        );
        assert_eq!(
            (activations.count(), cues(peer, "Cue.Fireball"), cues(peer, "Cue.Hurt")),
            (1, [1, 0], [1, 0])
        );
    }
}

/// The guard goes up a tick before the kick lands, which the attacker's peer cannot know in time.
#[test]
fn a_hit_that_was_really_blocked_is_withdrawn() {
    let content = duel().content;
    let mut network = network(&content, "Dojo", 2, 1);
    for _ in 0..260 {
        network.tick(|number, peer| {
            match (number, peer.session.command_tick().map_or(0, |tick| tick.0)) {
                (0, ..80) => with(&content, "IA_Stick", Vec3::X),
                (0, 100) => with(&content, "IA_Kick", Vec3::X),
                (1, 108..) => with(&content, "IA_Guard", Vec3::X),
                _ => Command::default(),
            }
        });
    }

    let seen =
        |number: usize| ["Cue.Hurt", "Cue.Block"].map(|name| cues(&network.peers[number], name));
    assert_eq!(seen(0), [[1, 1], [1, 0]]);
    assert_eq!(seen(2), [[0, 0], [1, 0]]);
}

#[test]
fn four_players_and_a_spectator_agree_through_rematches_and_the_replay_has_their_hashes() {
    let pack = duel();
    let mut network = network(&pack.content, "Ring", 4, 1);
    let mut recorder = Recorder::new(&pack, network.peers[0].session.confirmed_world()).unwrap();
    let mut hashes: Vec<Vec<StateHash>> = vec![Vec::new(); 5];

    // The match is ended early, so that the next one starts within the test.
    for peer in &mut network.peers {
        for (tick, pawn) in
            [100, 320].into_iter().flat_map(|tick| [0, 1, 2].map(|pawn| (Tick(tick), PawnId(pawn))))
        {
            let attribute = pack.content.names().find("Health").unwrap();
            peer.session.schedule(tick, HostCommand::SetAttribute { pawn, attribute, value: 0.0 });
        }
    }

    for _ in 0..1500 {
        network.tick_with(|number, peer| {
            let command = mashing(number, peer);
            peer.session.step(&mut peer.simulation, command);
            for tick in peer.session.newly_confirmed() {
                hashes[number].push(tick.world.hash());
                if number == 0 {
                    recorder.record_tick(&tick.inputs, &tick.world);
                }
            }
        });
    }

    for (peer, own) in network.peers.iter().zip(&hashes) {
        assert_eq!(
            (peer.session.status(), &own[..1300]),
            (&ClientStatus::Joined, &hashes[0][..1300])
        );
        assert!(peer.session.stats().compared_ticks > 1200);
    }
    let restarts = network.peers[4]
        .events
        .iter()
        .filter(|event| matches!(event.kind, EventKind::World(WorldEvent::MatchRestarted)));
    assert_eq!(restarts.count(), 1);

    let confirmed = network.peers[0].session.confirmed_world();
    assert_eq!(&recorder.finish(confirmed).play(&pack.content, |_| {}).unwrap().world, confirmed);
}

#[test]
fn a_desync_names_its_tick_and_its_field_on_both_sides() {
    let content = duel().content;
    let mut network = network(&content, "Dojo", 2, 0);
    let attribute = content.names().find("Health").unwrap();
    network.peers[1]
        .session
        .schedule(Tick(77), HostCommand::SetAttribute { pawn: PawnId(0), attribute, value: 55.0 });

    for _ in 0..400 {
        network.tick(|_, _| Command::default());
    }

    let said = |number: usize| match network.peers[number].session.status() {
        ClientStatus::Ended(reason) => reason.to_string(),
        status => format!("{status:?}"),
    };
    let field = "the worlds differ after tick 77: `pawns[0].actor.attributes[Health].base`";
    assert_eq!(said(0), format!("{field} is 100 here, and 55 for player 2"));
    assert_eq!(said(1), format!("{field} is 55 here, and 100 for player 1"));
}

#[test]
fn the_match_goes_on_without_a_spectator_and_ends_without_a_player() {
    let content = duel().content;
    let mut network = network(&content, "Dojo", 3, 1);
    let run = |network: &mut PeerNetwork, ticks| (0..ticks).for_each(|_| network.tick(mashing));

    run(&mut network, 100);
    network.peers[3].session.leave();
    run(&mut network, 400);
    assert!(
        network.peers[..3].iter().all(|peer| peer.session.confirmed_world().tick() > Tick(400))
    );

    network.peers[2].session.leave();
    run(&mut network, 30);
    assert!(
        network
            .peers
            .iter()
            .all(|peer| *peer.session.status() == ClientStatus::Ended(DisconnectReason::Left))
    );
}

#[test]
fn a_peer_waits_through_an_outage_and_gives_up_after_the_time_out() {
    let content = duel().content;
    let mut network = network(&content, "Dojo", 2, 0);
    let mut run = |loss: f32, ticks| {
        for peer in &mut network.peers {
            peer.inbound.conditions.loss = loss;
        }
        (0..ticks).for_each(|_| network.tick(mashing));
        (network.peers[0].simulation.world().tick().0, network.peers[0].session.status().clone())
    };

    let (before, _) = run(0.0, 100);
    let (during, _) = run(100.0, 60);
    let (after, status) = run(0.0, 200);
    assert!(
        during <= before + 20 && after > during + 100 && status == ClientStatus::Joined,
        "{before} {during} {after}"
    );

    let much_later = network.now() + Duration::from_secs(11);
    network.peers[0].session.update(much_later);
    assert_eq!(*network.peers[0].session.status(), ClientStatus::Ended(DisconnectReason::TimedOut));
}

/// Why the first of two peers refuses the second.
fn refusal(first: &Simulation, second: &Simulation) -> String {
    let session = |simulation: &Simulation, own| {
        Session::new(simulation, SessionOptions::new(simulation.content(), 2, own)).unwrap()
    };
    let mut own = session(first, 0);
    let mut other = session(second, 1);

    for now in (0..3).map(Duration::from_secs) {
        while let Some((_, packet)) = own.poll_packet(now) {
            other.receive(now, 0, &packet);
        }
        other.update(now);

        while let Some((_, packet)) = other.poll_packet(now) {
            own.receive(now, 1, &packet);
        }
        own.update(now);
    }

    let ClientStatus::Ended(reason) = own.status() else { panic!("it was not refused") };
    reason.to_string()
}

#[test]
fn peers_that_run_another_pack_or_seed_are_told_so() {
    let content = duel().content;
    let edited = crate::pack_with(
        "duel",
        "attributes.MaxHealth = 120\nnet.player = 'Fighter'",
        &Extensions::default(),
    )
    .unwrap()
    .content;
    let own = start(&content, "Dojo", 2, 0);

    assert!(refusal(&own, &start(&content, "Dojo", 2, 1)).contains("another level, seed or world"));
    let other_pack = refusal(&own, &start(&edited, "Dojo", 2, 0));
    assert!(
        other_pack.contains("beside the other peer's") && other_pack.contains("attribute"),
        "{other_pack}"
    );
}

/// Real packets with a few bytes changed get past the first checks, as random ones do not.
#[test]
fn no_damaged_packet_panics_a_peer() {
    let content = duel().content;
    for seed in 0..40 {
        let mut rng = Rng::new(seed);
        let mut network = network(&content, "Dojo", 2, 1);

        for _ in 0..120 {
            let later = network.now() + Duration::from_secs(1);
            let target = &mut network.peers[rng.below(3) as usize];
            while let Some((from, packet)) = target.inbound.receive(later) {
                let mut damaged = packet.clone();
                for _ in 0..=rng.below(3) {
                    damaged[rng.below(packet.len() as u32) as usize] =
                        [0, 1, 2, 127, 128, 255, rng.below(256) as u8][rng.below(7) as usize];
                }
                for packet in [damaged, packet] {
                    target.session.receive(later, from, &packet);
                }
            }
            network.tick(mashing);
        }

        assert!(network.peers.iter().all(|peer| peer.simulation.world().tick() <= Tick(480)));
    }
}

#[test]
fn a_compact_command_keeps_all_of_a_command_and_a_guess_repeats_no_payload() {
    let actions: String =
        (0..24).map(|number| format!("actions.A{number}.kind = '3d'\n")).collect();
    let content = Pack::from_toml(&actions).unwrap().content;
    let action = |number: u32| -> ActionId { content.names().find(&format!("A{number}")).unwrap() };
    let through = |command: &Command| CompactCommand::new(&content, command.clone(), None);
    let looking = Command::looking(Aim::new(123.0, -45.0));

    let buttons =
        (0..24).fold(looking.clone(), |command, number| command.with(action(number), Vec3::X));
    assert_eq!(through(&buttons).command(&content, None), Some(buttons));

    let stick = Vec3::new(-0.7, 0.7, 0.0);
    let held = (0..14).fold(looking.clone(), |command, number| {
        command.with(action(number), if number < 2 { stick } else { Vec3::X })
    });
    let mut sent = held.clone();
    sent.attach(
        action(3),
        Payload::Selection(Vec2::splat(-900.0).into(), Vec2::splat(900.0).into()),
    );
    assert_eq!(through(&sent).command(&content, None), Some(sent.clone()));
    assert_eq!(through(&sent).held(), through(&held));

    let too_much =
        (0..24).fold(looking, |command, number| command.with(action(number), Vec3::splat(-31.0)));
    let kept = through(&too_much).command(&content, None).unwrap();
    assert!(kept.actions().len() > 2 && too_much.actions().starts_with(kept.actions()));
    assert_eq!(CompactCommand::default().command(&content, None), None);
}

#[test]
fn a_scenario_of_a_pack_with_many_definitions_runs_between_peers() {
    let pack = Pack::load(pack_folder("seven-worlds")).unwrap();
    let mut options = RunOptions::default();
    options.p2p = Some(BAD_LINK.parse().unwrap());

    let outcome = Scenario::load(pack_folder("seven-worlds/scenarios/combo.toml"), &pack)
        .unwrap()
        .run(&options);
    assert!(outcome.is_ok() && outcome.p2p.is_some(), "{outcome}");
}
