//! Locomotion from a few clips, aim offsets and additive layers.

use sinew::anim::{Side, wrap};
use sinew::core::math;
use sinew::prelude::*;
use sinew::stage::ClipSet;

use crate::animated::{Play, bodies, mannequin, pack};

/// An idle, a forward walk and a forward run are all that there is.
const FEW_CLIPS: &str =
    "blend_spaces.Few.samples = ['stand idle', 'stand 1.5 m/s at 0', 'stand 4.6 m/s at 0']";
const FLOOR: [f32; 3] = [0.0, 0.0, 10.0];

/// How far the balls of the feet move while they are planted, and for how long they are.
#[derive(Default)]
struct Slide {
    metres: f32,
    planted_frames: u32,
    frames: u32,
    /// The furthest that a foot has moved from the body in one frame.
    largest_step: f32,
}

impl Slide {
    fn watch(&mut self, play: &mut Play, ticks: u32) {
        let legs = play.animator.skeleton().rig().unwrap().legs;
        let feet = |play: &Play| {
            Side::BOTH
                .map(|side| (play.place(legs[side as usize].sole()), play.animator.is_locked(side)))
        };

        for _ in 0..ticks {
            let before = feet(play);
            for ((from, was_planted), (to, is_planted)) in before.into_iter().zip(feet(play.run(1)))
            {
                self.frames += 1;
                self.largest_step = self
                    .largest_step
                    .max((to - from - play.pawn().mover().velocity / 60.0).length());
                if was_planted && is_planted {
                    self.metres += (to - from).with_y(0.0).length();
                    self.planted_frames += 1;
                }
            }
        }
    }

    fn speed(&self) -> f32 {
        self.metres * 60.0 / self.planted_frames as f32
    }

    fn planted_share(&self) -> f32 {
        self.planted_frames as f32 / self.frames as f32
    }
}

fn body_yaw(play: &Play) -> f32 {
    math::yaw_of(play.animator.root().rotation * Vec3::NEG_Z)
}

/// The armoury's pawn as it is matched, with a few clips, and as the mannequin with its own.
fn plays() -> Vec<(&'static str, Play)> {
    let few = pack("armoury", FEW_CLIPS, &[]).unwrap();
    let matched = pack("armoury", "", &[]).unwrap();
    let others = ["matched", "mannequin"].into_iter().zip(bodies(&matched));
    let others = others.map(|(name, clips)| (name, Play::with_clips(&matched, FLOOR, clips)));
    others.chain([("few clips", Play::new(&few, FLOOR, None))]).collect()
}

#[test]
fn planted_feet_slide_under_2_cm_a_second_in_every_direction_with_a_weapon_up() {
    for (name, mut play) in plays() {
        assert_eq!(play.animator.is_matching(), name == "matched");

        for push in [0.4, 1.0] {
            // Each way is gone out and back, with a stop between.
            let mut slide = Slide::default();
            for heading in [0.0, 180.0, 45.0, 225.0, 90.0, 270.0, 135.0, 315.0] {
                let (sin, cos) = math::sin_cos(heading);
                slide.watch(play.steer(Vec2::new(sin, cos) * push), 70);
                slide.watch(play.steer(Vec2::ZERO), 40);
            }

            assert!(slide.speed() < 0.02, "{name} at {push}: {} m/s", slide.speed());

            // The mannequin's jog has each foot down for only a seventh of the time.
            assert!(slide.planted_share() > 0.2, "{name} at {push}: {}", slide.planted_share());
            assert!(slide.largest_step < 0.2, "{name} at {push}: {} m", slide.largest_step);
        }
    }
}

#[test]
fn one_forward_clip_strides_to_the_side_while_the_chest_faces_the_aim() {
    let pack = pack("armoury", &format!("{FEW_CLIPS}\ngrips.carbine.twist = 0"), &[]).unwrap();
    let mut play = Play::new(&pack, FLOOR, None);
    play.steer(Vec2::X * 0.5).run(40);

    let mut widest = Vec3::ZERO;
    for _ in 0..60 {
        play.run(1);
        widest = widest.max((play.joint("RightToe") - play.joint("LeftToe")).abs());
        let shoulders = (play.joint("RightArm") - play.joint("LeftArm")).normalize();
        assert!(shoulders.x > math::sin_cos(20.0).1, "{shoulders}");
    }
    assert!(widest.x > 0.5 && widest.z < 0.3, "{widest}");
}

#[test]
fn a_standing_body_twists_for_a_small_turn_and_steps_round_for_a_large_one() {
    let mut play = Play::new(&pack("armoury", FEW_CLIPS, &[]).unwrap(), FLOOR, None);
    assert!(body_yaw(play.turn(45.0, 0.0).run(60)).abs() < 0.1);

    let mut slide = Slide::default();
    slide.watch(play.turn(90.0, 0.0), 120);
    assert!(wrap(body_yaw(&play) - 135.0).abs() < 1.5 && slide.speed() < 0.02);
    // 135° at 220° a second is three steps of 0.2 s, out of 4 s of both feet.
    assert!((0.7..0.9).contains(&slide.planted_share()), "{}", slide.planted_share());
}

#[test]
fn a_body_leans_into_a_start_and_back_from_a_stop() {
    let ahead = |lean: f32| {
        let text = format!("{FEW_CLIPS}\nblend_spaces.Few.warping.lean = {lean}");
        let mut play = Play::new(&pack("armoury", &text, &[]).unwrap(), FLOOR, None);
        let trunk = |play: &mut Play| play.joint("Hips").z - play.joint("Neck").z;
        [
            trunk(play.steer(Vec2::Y).run(12)),
            trunk(play.run(80)),
            trunk(play.steer(Vec2::ZERO).run(10)),
        ]
    };

    let [start, steady, stop] = (Vec3::from(ahead(1.0)) - Vec3::from(ahead(0.0))).to_array();
    assert!(start > 0.05 && steady.abs() < 0.005 && stop < -0.05, "{start} {steady} {stop}");
}

#[test]
fn a_blend_space_gives_way_to_matching_and_back_with_no_jump() {
    let text = format!("{FEW_CLIPS}\nblend_spaces.Few.modes = ['walk', 'run']");
    let mut play = Play::new(&pack("armoury", &text, &[]).unwrap(), FLOOR, None);
    play.steer(Vec2::Y * 0.4);

    for event in [DeviceEvent::Press(Control::C), DeviceEvent::Release(Control::C)] {
        play.feed(event);
        for _ in 0..40 {
            let before = play.joint("Head");
            assert!(play.run(1).joint("Head").distance(before) < 0.08);
        }
        assert_eq!(play.animator.is_matching(), event == DeviceEvent::Press(Control::C));
    }
}

#[test]
fn an_additive_layer_plays_for_as_long_as_the_pawn_has_its_tag() {
    // The clip `cover` is 7 cm lower than `rest` at the hips.
    let text = "action_clips.Wounded = { when = 'State.Blocking', clip = 'cover', layer = 'additive', base = 'rest' }";
    let pack = pack("armoury", text, &[]).unwrap();
    let mut play = Play::new(&pack, FLOOR, None);
    let standing = play.run(60).joint("Hips").y;
    let pawn = play.pawn().id();
    let tag = pack.content.names().tags().find("State.Blocking").unwrap();

    play.sim.host(HostCommand::AddTag { pawn, tag });
    assert!((standing - play.run(100).joint("Hips").y - 0.07).abs() < 0.01);
    play.sim.host(HostCommand::RemoveTag { pawn, tag });
    assert!((standing - play.run(30).joint("Hips").y).abs() < 0.01);
}

#[test]
#[ignore = "needs SINEW_TEST_DATA"]
fn the_mannequin_aims_a_pistol_with_its_own_three_poses() {
    let clips = mannequin().expect("SINEW_TEST_DATA is set");
    let text = "databases.Own.file = 'own.animdb'
        net = { level = 'Gallery', player = 'Gunner' }
        pawns.Gunner = { family = 'Armourer', weapons = ['Pistol'] }
        [action_clips.'hold.pistol']
        clip = 'Pistol_Aim_Neutral'
        layer = 'upper_body'
        aim = [{ clip = 'Pistol_Aim_Up', pitch = 90 }, { clip = 'Pistol_Aim_Down', pitch = -90 }]";
    let pack = pack("armoury", text, &[("own.animdb", clips.to_bytes())]).unwrap();
    let mut play =
        Play::with_clips(&pack, FLOOR, ClipSet::new(&pack.repertoire, None, None, None).unwrap());

    let mut heights = Vec::new();
    for turn in [-60.0, 60.0, 60.0] {
        let muzzle = play.turn(0.0, turn).run(40).animator.muzzle().unwrap();
        let aim = math::direction(0.0, play.pawn().aim().pitch());
        assert!((muzzle.rotation * Vec3::NEG_Z).distance(aim) < 0.01);
        heights.push(play.animator.socket("right_hand").unwrap().translation.y);
    }
    assert!(heights[0] + 0.2 < heights[1] && heights[1] + 0.2 < heights[2], "{heights:?}");
}
