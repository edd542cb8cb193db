//! Weapons in hands and in sockets, reactions, deaths, and less detail. Each is tried on the figure and on the mannequin.

use sinew::anim::{Side, Transform};
use sinew::combat::WeaponId;
use sinew::core::math;
use sinew::prelude::*;
use sinew::stage::{Attached, Attachment, ClipSet, Detail};

use crate::animated::{Play, bodies, pack};

const FLOOR: [f32; 3] = [-10.0, 0.0, 10.0];

fn armoury(text: &str) -> Pack {
    pack("armoury", text, &[]).unwrap()
}

impl Play {
    fn attachments(&self) -> Vec<Attachment> {
        let mut all = Vec::new();
        self.animator.attachments(&self.sim, &mut all);
        all
    }

    fn in_hand(&self) -> Option<(WeaponId, Transform)> {
        self.attachments().into_iter().find_map(|attachment| match attachment.what {
            Attached::Weapon(weapon) if attachment.socket.is_none() => {
                Some((weapon, attachment.place))
            }
            _ => None,
        })
    }

    fn draw(&mut self, name: &str) -> &mut Self {
        let weapon = self.sim.content().names().find(name);
        while self.pawn().loadout().in_hand().map(|held| held.weapon) != weapon {
            self.tap(Control::F);
        }
        self.run(50)
    }

    /// The metres from the further hand to its place on the weapon.
    fn grip_error(&self) -> f32 {
        let (weapon, place) = self.in_hand().unwrap();
        let content = self.sim.content();
        let library = self.animator.director.library();
        let class = content.weapons()[weapon].class.name();
        let grip = &library.grips()[library.grip_for(content.names().of(weapon), class).unwrap()];

        let mut sockets = ["right_hand", "left_hand"];
        if grip.left_handed {
            sockets.reverse();
        }
        let hands = [Some(grip.hand), grip.off_hand].into_iter().zip(sockets);
        let error = |(hand, socket): (Option<sinew::anim::Placement>, &str)| {
            Some(
                place
                    .point(hand?.at * self.animator.size())
                    .distance(self.animator.socket(socket)?.translation),
            )
        };
        hands.filter_map(error).fold(0.0, f32::max)
    }

    fn muzzle_way(&self) -> Vec3 {
        self.animator.muzzle().unwrap().rotation * Vec3::NEG_Z
    }

    fn head(&self) -> Vec3 {
        self.place(*self.animator.skeleton().rig().unwrap().neck.last().unwrap())
    }

    fn kill(&mut self) -> &mut Self {
        let attribute = self.sim.content().names().find("Health").unwrap();
        self.sim.host(HostCommand::SetAttribute { pawn: self.pawn().id(), attribute, value: 0.0 });
        self.run(170)
    }
}

#[test]
fn hands_stay_within_2_cm_of_their_grips_on_every_class_of_weapon() {
    let pack = armoury("");
    let weapons: Vec<_> = pack.content.weapons().iter().collect();
    assert_eq!(weapons.len(), 14);

    for clips in bodies(&pack) {
        for &(id, def) in &weapons {
            let name = pack.content.names().of(id);
            let mut play = Play::with_clips(&pack, FLOOR, clips.clone());
            play.draw(name);

            // It runs in a circle, looks up and down, and for a while crouches, aims down the sights and fires.
            for tick in 0..240u8 {
                let (sin, cos) = math::sin_cos(f32::from(tick) * 4.0);
                play.steer(Vec2::new(sin, cos)).turn(2.0 * sin, 4.5 * cos);
                match tick {
                    60 => _ = play.press(Control::V),
                    120 => _ = play.press(Control::C),
                    180 if def.magazine > 1 => _ = play.press(Control::MouseLeft),
                    _ => {}
                }

                let error = play.run(1).grip_error();
                assert!(error < 0.02, "{name}, tick {tick}: {error}");
            }
        }
    }
}

#[test]
fn the_muzzle_points_along_the_aim_standing_crouching_lying_and_riding() {
    let pack = armoury("");
    for clips in bodies(&pack) {
        for key in [Control::H, Control::C, Control::Z, Control::Digit1] {
            let mut play = Play::with_clips(&pack, FLOOR, clips.clone());
            play.press(key).run(40);

            for (yaw, pitch) in [(0.0, 0.0), (30.0, 50.0), (-50.0, -90.0)] {
                play.turn(yaw, pitch).run(60);
                let aim = play.pawn().aim();
                let way = math::direction(aim.yaw(), aim.pitch());
                assert!(
                    play.muzzle_way().distance(way) < 0.01 && play.grip_error() < 0.02,
                    "{key:?} {yaw}"
                );
            }
        }
    }
}

#[test]
fn a_shot_throws_the_weapon_back_and_up_by_its_grip_and_it_settles() {
    let pack = armoury("grips.revolver = { recoil = [0.1, 20] }");
    let mut play = Play::new(&pack, FLOOR, None);
    let before = play.draw("Revolver").in_hand().unwrap().1.translation;

    // The peak comes after 35 ms, which is nearly two frames.
    play.tap(Control::MouseLeft);
    let back = play.in_hand().unwrap().1.translation.z - before.z;
    assert!((0.085..0.105).contains(&back), "{back}");
    assert!((math::sin_cos(17.0).0..math::sin_cos(20.5).0).contains(&play.muzzle_way().y));
    assert!(play.run(40).muzzle_way().y.abs() < 0.005);
}

#[test]
fn a_swing_sweeps_its_weapons_arc_in_its_weapons_time() {
    let pack = armoury("");
    for clips in bodies(&pack) {
        // Each has its arc, and the ticks of its windup and of its sweep.
        for (name, arc, windup, active) in
            [("Sword", 140.0, 15.0, 9.0), ("Hammer", 100.0, 27.0, 7.2)]
        {
            let mut play = Play::with_clips(&pack, FLOOR, clips.clone());
            play.draw(name).press(Control::MouseLeft);

            let mut checked = 0;
            for _ in 0..40 {
                let age = play
                    .run(1)
                    .pawn()
                    .loadout()
                    .swing
                    .as_ref()
                    .map_or(0.0, |swing| swing.age.seconds() * 60.0);
                if age >= windup {
                    let due = arc * ((age - windup) / active - 0.5);
                    assert!(
                        play.muzzle_way().distance(math::direction(due, 0.0)) < 0.02,
                        "{name} at {age}"
                    );
                    checked += 1;
                }
            }
            assert!(checked >= 7, "{checked}");
        }
    }
}

#[test]
fn a_reload_fetches_from_the_pouch_and_takes_as_long_as_its_weapon_does() {
    let pack = armoury("");
    // The pouch is reached 42% of the way through 1.5 s and 3 s.
    for (name, ticks) in [("Carbine", 90), ("MachineGun", 180)] {
        let mut play = Play::new(&pack, FLOOR, None);
        play.draw(name).tap(Control::MouseLeft).run(20).tap(Control::R).run(ticks * 42 / 100 - 2);

        let [hand, pouch] =
            ["left_hand", "left_hip"].map(|name| play.animator.socket(name).unwrap().translation);
        assert!(hand.distance(pouch) < 0.06, "{name}: {hand} {pouch}");
        assert!(play.run(ticks * 58 / 100 + 2).grip_error() < 0.02);
    }
}

#[test]
fn weapons_are_stowed_on_the_back_and_the_hips_and_an_item_is_in_its_slots_socket() {
    let pack = armoury(
        "tags.declare = ['Slot.Hat']\nitems.Cap.slot = 'Slot.Hat'\nsockets.hat = { joint = 'head', offset.at = [0, 0.2, 0], slots = ['Slot.Hat'] }
         net = { level = 'Gallery', player = 'Scout' }
         pawns.Scout = { family = 'Armourer', weapons = ['Rifle', 'Pistol', 'Sword'], inventory = { capacity = 1, slots = ['Slot.Hat'], items = ['Cap'] } }",
    );
    let names = pack.repertoire.names();
    let shown = |play: &Play| {
        let words = |attachment: &Attachment| {
            let name = match attachment.what {
                Attached::Weapon(weapon) => names.of(weapon),
                Attached::Item(item) => names.of(item),
                _ => unreachable!(),
            };
            format!("{name} {}", attachment.socket.map_or("held", |socket| names.of(socket)))
        };
        play.attachments().iter().map(words).collect::<Vec<_>>().join(", ")
    };

    let mut play = Play::new(&pack, FLOOR, None);
    assert_eq!(shown(&play), "Rifle held, Cap hat, Pistol right_hip, Sword left_hip");
    assert!((play.attachments()[1].place.translation.y - play.head().y - 0.2).abs() < 0.01);

    // The pistol stays on its hip until the hand has come to it.
    assert_eq!(
        shown(play.tap(Control::F)),
        "Cap hat, Rifle back, Pistol right_hip, Sword left_hip"
    );
    assert_eq!(shown(play.run(20)), "Pistol held, Cap hat, Rifle back, Sword left_hip");

    let swimming = Play::new(&pack, [0.0, -1.5, -28.0], None);
    assert_eq!(shown(&swimming), "Cap hat, Rifle back, Pistol right_hip, Sword left_hip");
}

#[test]
fn each_of_the_twelve_reactions_moves_the_body_its_own_way() {
    const REACTIONS: [&str; 12] = [
        "twitch",
        "flinch",
        "stagger",
        "heavy_stagger",
        "knockdown",
        "spin_fall",
        "head_snap",
        "buckle",
        "brace",
        "wall_slam",
        "ko",
        "ko_bleed",
    ];

    let pack = armoury("net = { level = 'Gallery', player = 'Athlete' }");
    let clips = ClipSet::new(&pack.repertoire, None, None, None).unwrap();
    // Where the crown, the hips and the hands are on each of 60 frames.
    let path = |reaction: Option<&str>| {
        let mut play = Play::with_clips(&pack, FLOOR, clips.clone());
        if let Some(reaction) = reaction {
            let action = pack.repertoire.answer(&format!("reaction.{reaction}")).unwrap();
            play.animator.director.actions_mut().start(action);
        }

        let frame = |_| {
            let crown = play.run(1).animator.socket("head").unwrap().translation;
            [crown, play.joint("Hips"), play.joint("LeftHand"), play.joint("RightHand")]
        };
        (0..60).flat_map(frame).collect::<Vec<_>>()
    };

    let paths: Vec<_> =
        REACTIONS.map(Some).into_iter().chain([None]).map(|name| (name, path(name))).collect();
    for (index, (name, own)) in paths.iter().enumerate() {
        for (other_name, other) in &paths[..index] {
            let apart = own.iter().zip(other).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
            assert!(apart > 0.06, "{name:?} and {other_name:?}: {apart}");
        }
    }
}

#[test]
fn a_pawn_that_steers_gets_up_from_a_knockdown_at_once() {
    let pack = armoury("");
    let mut play = Play::new(&pack, FLOOR, None);
    play.animator
        .director
        .actions_mut()
        .start(pack.repertoire.answer("reaction.knockdown").unwrap());
    assert!(play.run(30).head().y < 0.4);
    assert!(play.press(Control::W).run(20).head().y > 1.3);
}

#[test]
fn a_dead_body_lies_along_a_slope_whichever_way_it_faced() {
    // The ramp rises by 3 m in 7 toward −X, and is 1.5 m high at x = 9.
    let pack = armoury("");
    let ramp = |point: Vec3| 1.5 + (9.0 - point.x) * 3.0 / 7.0;

    for clips in bodies(&pack) {
        for yaw in [0.0, 90.0, -90.0] {
            let mut play = Play::with_clips(&pack, [9.0, 1.7, -8.0], clips.clone());
            play.turn(yaw, 0.0).run(90).kill();

            let rig = play.animator.skeleton().rig().unwrap();
            for joint in [rig.hips, *rig.neck.last().unwrap(), rig.legs[0].end, rig.legs[1].end] {
                let above = play.place(joint).y - ramp(play.place(joint));
                assert!(
                    (-0.03..0.25).contains(&above),
                    "facing {yaw}, joint {joint} is {above} m up"
                );
            }
        }
    }
}

#[test]
fn a_dead_body_falls_clear_of_a_wall_behind_it() {
    // The block's near face is at z = −6, and the pawn has its back to it.
    let pack = armoury("");
    for clips in bodies(&pack) {
        let mut play = Play::with_clips(&pack, [-12.0, 0.0, -5.6], clips);
        let head = play.turn(180.0, 0.0).run(90).kill().head();
        assert!(head.y < 0.3 && head.z > -5.9, "{head}");
    }
}

#[test]
fn a_distant_pawn_is_posed_15_times_a_second_and_an_unseen_one_never() {
    let pack = armoury("");
    let mut play = Play::new(&pack, [0.0, 0.0, 15.0], None);
    play.press(Control::W);

    for (detail, due) in
        [(Detail::Distant, 15..=16), (Detail::Unseen, 0..=0), (Detail::Full, 60..=60)]
    {
        play.detail = detail;
        let mut poses = 0;
        for _ in 0..60 {
            poses += u32::from(play.run(1).animator.is_fresh());
            assert!(play.animator.root().translation.distance(play.pawn().position()) < 1e-3);
        }
        assert!(due.contains(&poses), "{detail:?}: {poses}");
    }
    assert!(
        play.grip_error() < 0.02 && (0..60).any(|_| play.run(1).animator.is_locked(Side::Left))
    );
}

#[test]
fn mistakes_in_grips_sockets_and_layers_are_told() {
    for (text, message) in [
        ("grips.X.weapons = ['Rifel']", "unknown weapon `Rifel`"),
        ("grips.X.stow = ['bak']", "unknown socket `bak`"),
        ("grips.X.ready.at = [0, 99, 0]", "within 10 m"),
        ("grips.X.recoil = [nan, 0]", "finite"),
        ("sockets.X.offset.yaw = 3", "needs a `joint`"),
        ("action_clips.X = { clip = 'jab', base = 'rest' }", "only an `additive` action"),
        ("action_clips.X = { clip = 'jab', strike = [0.3, 0.1] }", "`strike` must rise"),
        (
            "action_clips.X = { clip = 'jab', aim = [{ clip = 'jb', pitch = 9 }] }",
            "no database has a clip `jb`",
        ),
        ("action_clips.X = { clip = 'jab', aim = [{ clip = 'jab' }] }", "its own way"),
        ("blend_spaces.X.samples = ['stand idle']", "one that moves"),
        ("blend_spaces.X.samples = ['stand idle', 'Wlak']", "no database has a clip `Wlak`"),
    ] {
        let problems = pack("armoury", text, &[]).err().unwrap();
        assert!(problems[0].line == 2 && problems[0].message.contains(message), "{problems}");
    }
}
