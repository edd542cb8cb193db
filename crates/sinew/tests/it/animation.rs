//! Pawns with whole bodies.

use std::sync::Arc;

use sinew::anim::{Database, Schema, Side};
use sinew::net::{Client, Network, Server, ServerOptions};
use sinew::prelude::*;
use sinew::stage::MontagePlayer;

use crate::animated::{PLAYER, Play, pack};
use crate::pack_folder;

#[test]
fn a_vault_puts_the_hands_on_the_edge_and_no_joint_jumps() {
    // A wall 1.3 m high, whose near face is at z = −3.
    let level = "net.level = 'Wall'\nlevels.Wall.boxes = [{ at = [0, -0.5, 0], size = [40, 1, 40] }, { at = [0, 0.65, -3.3], size = [6, 1.3, 0.6] }]";
    let mut play = Play::new(&pack("course", level, &[]).unwrap(), [0.0, 0.0, -2.3], None);
    let mut nearest = f32::MAX;
    let mut before = play.joint("Hips");

    play.press(Control::W).press(Control::Space);
    for _ in 0..90 {
        nearest =
            nearest.min(play.run(1).joint("RightHand").distance(Vec3::new(0.22, 1.34, -3.04)));

        let hips = play.joint("Hips");
        assert!(
            hips.distance(std::mem::replace(&mut before, hips)) < 0.25
                && (hips.y > 1.3 || !(-3.6..-3.0).contains(&hips.z)),
            "{hips}"
        );
    }

    assert!(nearest < 0.03 && play.pawn().position().z < -4.0, "{nearest}");
}

#[test]
fn feet_stay_on_a_turntable_and_on_a_lift() {
    let course = Pack::load(pack_folder("course")).unwrap();
    for at in [[34.0, 0.2, -5.0], [28.0, 0.2, -28.0]] {
        let mut play = Play::new(&course, at, None);
        let from_pawn = |play: &Play| {
            sinew::core::math::rotation(-play.pawn().aim().yaw(), 0.0)
                * (play.joint("LeftToe") - play.pawn().position())
        };

        let first = from_pawn(&play);
        for _ in 0..90 {
            assert!(
                from_pawn(play.run(1)).distance(first) < 0.02
                    && play.animator.matcher().is_locked(Side::Left),
                "{at:?}"
            );
        }

        assert!(play.pawn().position().distance(at.into()) > 1.0);
    }
}

#[test]
fn a_database_is_chosen_by_cell_and_mode_and_its_poses_by_tag() {
    let file = |names: [&str; 2]| {
        let mut clips = names.map(|name| Database::built_in().clip(name).unwrap().clone());
        clips[1].tags.push("hasty".into());
        Database::new(Database::built_in().skeleton().clone(), clips.into(), Schema::default())
            .unwrap()
            .to_bytes()
    };

    let files = [
        ("a.animdb", file(["stand idle", "stand 0.7 m/s at 0"])),
        ("b.animdb", file(["stand 6 m/s at 0", "stand 9 m/s at 0"])),
    ];

    let text = "databases.Any = { file = 'a.animdb', tagged.hasty = 'State.Stunned' }
        databases.Running = { file = 'b.animdb', cells = ['Free'], modes = ['run'] }
        databases.Elsewhere = { cells = ['Side'] }";
    let mut play = Play::new(&pack("course", text, &files).unwrap(), [56.0, 0.0, 0.0], None);
    let playing = |play: &mut Play| play.animator.matcher().playing().0.name.clone();
    assert_eq!(playing(&mut play), "stand idle");
    assert_eq!(playing(play.press(Control::W).run(60)), "stand 6 m/s at 0");

    play.sim.host(HostCommand::apply_effect(
        PawnId(0),
        play.sim.content().names().find("Stun").unwrap(),
    ));

    assert_eq!(
        (playing(play.run(40)), play.animator.warning()),
        ("stand 0.7 m/s at 0".into(), None)
    );

    // Neither file has a crouch.
    assert!(
        play.run(30).press(Control::C).run(30).animator.warning().unwrap().contains("`crouch`")
    );
}

#[test]
fn animation_is_in_no_hash_and_its_mistakes_are_told() {
    let hash = |text: &str| pack("course", text, &[]).unwrap().content.hash();
    assert_eq!(
        hash(
            "action_clips.X = { ability = 'Dash', clip = 'swing' }\ndatabases.X = {}\nchoosers.X.rows = []"
        ),
        hash("")
    );

    assert!(
        pack("course", "databases.X.file = 'x.animdb'", &[]).unwrap().warnings[0]
            .message
            .contains("there is no `x.animdb`")
    );

    for (text, message) in [
        ("action_clips.X = { ability = 'Dsh', clip = 'swing' }", "unknown ability `Dsh`"),
        ("databases.X.modes = ['runing']", "`runing`"),
        ("databases.X.file = 'junk'", "not an animation database"),
    ] {
        let problems = pack("course", text, &[("junk", b"junk".into())]).err().unwrap();
        assert!(problems[0].line == 2 && problems[0].message.contains(message), "{problems}");
    }
}

#[test]
fn an_alien_is_animated_in_scifi_alone() {
    let seven = Pack::load(pack_folder("seven-worlds")).unwrap();
    let mut play = Play::new(&seven, [0.0, 0.0, 2.0], Some("Alien"));
    assert!(
        play.animator.warning().is_some()
            && play.animator.pose() == play.animator.skeleton().rest()
    );

    play.sim
        .host(HostCommand::Mount { pawn: PawnId(0), cell: seven.content.names().find("SciFi") });
    assert!(
        play.run(30).animator.warning().is_none()
            && play.animator.pose() != play.animator.skeleton().rest()
    );

    assert!(
        pack("seven-worlds", "bodies.Alien = { build = 'alien', cells = ['Urban'] }", &[]).is_err()
    );
}

#[test]
fn another_player_sees_an_abilitys_clip_and_is_told_of_no_other_ability() {
    let course = Pack::load(pack_folder("course")).unwrap();
    let content: &Arc<Content> = &course.content;
    let mut sim = Simulation::new(content.clone(), World::new(content, content.net().level, 0));
    let other = sim.spawn(Spawn::new(content.net().player.unwrap(), Vec3::new(56.0, 0.0, 0.0)));
    let mut net = Network::new(
        Server::new(content.clone(), ServerOptions::of(content)),
        sim,
        "rtt=150,jitter=20,loss=5".parse().unwrap(),
        1,
    );

    net.join(Client::new(content.clone(), PLAYER));
    let mut montages = MontagePlayer::new(course.repertoire.clone(), other);
    let mut notifies = Vec::new();
    let mut seen = Vec::new();

    for tick in 0..420 {
        for ability in ["Lunge", "Fly"].into_iter().filter(|_| tick == 300) {
            net.simulation.host(HostCommand::Activate {
                pawn: other,
                ability: content.names().find(ability).unwrap(),
                source_tags: Vec::new(),
            });
        }

        net.tick(|_, _| Command::default());
        let peer = &mut net.peers[0];
        for (_, event) in peer.events.drain(..) {
            montages.handle_event(&peer.simulation, &event);
        }

        montages.update(&peer.simulation, 1.0 / 60.0, 1.0);
        notifies.extend_from_slice(montages.notifies());
        seen.extend(
            peer.simulation
                .world()
                .pawn(other)
                .into_iter()
                .flat_map(|pawn| pawn.actor().running())
                .map(|own| content.names().of(own)),
        );
    }

    seen.dedup();
    assert_eq!((notifies, seen), (vec!["Whoosh".to_owned()], vec!["Lunge"]));
}

#[test]
fn a_body_that_is_put_somewhere_faces_as_its_pawn_does() {
    let mut play = Play::new(&Pack::load(pack_folder("course")).unwrap(), [56.0, 0.0, 0.0], None);
    play.sim.host(HostCommand::Teleport {
        pawn: PawnId(0),
        to: Vec3::new(56.0, 0.0, 0.5),
        yaw: Some(140.0),
    });
    assert!((play.run(20).animator.matcher().root().yaw - 140.0).abs() < 1.0);
}

/// A block of this height, whose near face is at z = −3, with a ladder on its left and cover on its right.
fn block(height: f32) -> Pack {
    let middle = height / 2.0;
    let text = format!(
        "net.level = 'Block'
        cover_graphs.Face.anchors = [{{ name = 'A', position = [3, 0, -3], normal = [0, 0, 1], width = 3, height = {height} }}]
        [levels.Block]
        cover = 'Face'
        boxes = [{{ at = [0, -0.5, 0], size = [40, 1, 40] }}, {{ at = [0, {middle}, -6], size = [12, {height}, 6] }}]
        volumes = [{{ is = 'ladder', at = [-3, {middle}, -2.8], size = [1, {height}, 0.4] }}]"
    );

    pack("course", &text, &[]).unwrap()
}

#[test]
fn hands_take_a_ladders_rungs_and_the_top_is_mantled() {
    let mut play = Play::new(&block(5.0), [-3.0, 0.0, -2.0], None);
    play.press(Control::W).run(50);

    let rungs = (0..40).map(|_| play.run(1).joint("LeftHand").y / 0.3);
    assert!(rungs.filter(|rung| (rung - rung.round()).abs() < 0.02).count() > 20);
    assert!((0..200).any(|_| play.run(1).animator.director.chosen() == ["mode.mantling"]));
    assert!((play.run(90).joint("Hips").y - 5.85).abs() < 0.15);
}

#[test]
fn a_hand_rests_on_cover() {
    let mut play = Play::new(&block(2.5), [3.0, 0.0, -2.0], None);
    play.press(Control::Q).run(90);
    let gaps = ["LeftHand", "RightHand"].map(|hand| play.joint(hand).z + 3.0);
    assert!(gaps.iter().any(|gap| (gap - 0.08).abs() < 0.02), "{gaps:?}");
}
