use std::sync::Arc;

use sinew_core::{TagTree, Time, Vec2};
use sinew_input::{Direction, Facing, InputBuffer, InputRules, MotionHistory, Press};

use crate::rig::TICK;

struct Stick {
    rules: Arc<InputRules>,
    history: MotionHistory,
    frame: u32,
}

impl Stick {
    fn new(pack: &str) -> Self {
        Self {
            rules: InputRules::from_toml(pack).unwrap(),
            history: MotionHistory::default(),
            frame: 0,
        }
    }

    /// One number-pad digit for each frame.
    fn play(mut self, digits: &str) -> Self {
        for index in digits.bytes().map(|digit| digit - b'1') {
            self.frame += 1;
            let stick = Vec2::new(f32::from(index % 3) - 1.0, f32::from(index / 3) - 1.0);
            self.history.record(
                Direction::of_stick(stick, 0.35),
                Time::from_frames(self.frame),
                TICK,
            );
        }

        self
    }

    fn made_facing(&self, motion: &str, facing: Facing) -> bool {
        self.history.matches(
            &self.rules,
            self.rules.names().find(motion).unwrap(),
            Time::from_frames(self.frame),
            facing,
        )
    }

    fn made(&self, motion: &str) -> bool {
        self.made_facing(motion, Facing::Right)
    }

    fn best(&self) -> Option<&str> {
        self.history
            .ranked(&self.rules, Time::from_frames(self.frame), Facing::Right, |_| true)
            .first()
            .map(|&id| self.rules.names().of(id))
    }
}

fn play(digits: &str) -> Stick {
    Stick::new("").play(digits)
}

#[test]
fn a_stick_is_one_of_nine_directions() {
    let digit = |x, y| Direction::of_stick(Vec2::new(x, y), 0.35).digit();
    assert_eq!(
        [digit(0.8, -0.8), digit(0.3, 0.3), digit(0.1, 0.0), digit(-0.9, 0.2), digit(0.4, 0.9)],
        [3, 5, 5, 4, 9]
    );
}

#[test]
fn a_quarter_circle_is_also_a_partial_circle_until_it_ages() {
    let stick = play("22233336");
    assert!(stick.made("quarter_circle_forward") && stick.made("partial_circle"));
    let stick = stick.play(&"6".repeat(32));
    assert!(!stick.made("quarter_circle_forward") && !stick.made("partial_circle"));
}

#[test]
fn the_window_ends_16_frames_after_a_step_and_a_command_can_have_its_own() {
    let late = |frames| format!("23{}6", "5".repeat(frames));
    assert!(
        play(&late(14)).made("quarter_circle_forward")
            && !play(&late(15)).made("quarter_circle_forward")
    );

    assert!(
        Stick::new("motions.slow = { inputs = ['236'], window = 1 }").play(&late(50)).made("slow")
    );
}

#[test]
fn every_built_in_command_wins_when_it_is_made() {
    let cases = [
        ("236", "quarter_circle_forward"),
        ("214", "quarter_circle_back"),
        ("41236", "half_circle_forward"),
        ("63214", "half_circle_back"),
        ("623", "dragon_punch"),
        ("421", "reverse_dragon_punch"),
        ("698", "partial_circle"),
        ("63214789", "full_circle"),
        ("44444444446", "charge_back_forward"),
        ("22222222228", "charge_down_up"),
        ("222222222236", "motion_charge_forward"),
        ("222222222214", "motion_charge_back"),
        ("2369", "tiger_knee"),
        ("236236", "double_quarter_circle_forward"),
        ("214214", "double_quarter_circle_back"),
        ("632146", "half_circle_back_forward"),
        ("1632143", "pretzel"),
        ("4444444444646", "charge_back_forward_twice"),
        ("1111111111319", "charge_delta"),
        ("656", "dash_forward"),
        ("454", "dash_back"),
        ("252", "double_down"),
        ("28", "super_jump"),
        ("45414", "korean_backdash"),
        ("6523", "wave_dash"),
        ("6321478963214789", "double_full_circle"),
    ];

    assert_eq!(cases.len(), play("").rules.motions().len());
    for (digits, motion) in cases {
        assert_eq!(play(digits).best(), Some(motion));
    }
    assert!(play("12369874").made("full_circle"));
}

#[test]
fn a_charge_must_be_unbroken() {
    let short = || Stick::new("input.motion_charge = '6 frames'");
    assert!(
        short().play("4444446").made("charge_back_forward")
            && !short().play("444446").made("charge_back_forward")
    );

    assert!(!play("455555555546").made("charge_back_forward"));
    assert!(play("44444111116").made("charge_back_forward"), "down-back charges back");
}

#[test]
fn one_held_direction_is_never_a_sequence() {
    for digit in ["1", "2", "3", "4", "5", "6", "7", "8", "9"] {
        assert_eq!(play(&digit.repeat(60)).best(), None);
    }
}

#[test]
fn noise_is_allowed_unless_a_command_is_strict() {
    assert!(play("25386").made("quarter_circle_forward") && !play("6526").made("dash_forward"));
}

#[test]
fn a_dragon_punch_outranks_the_quarter_circle_inside_it() {
    assert!(play("6236").made("quarter_circle_forward"));
    assert_eq!(play("6236").best(), Some("dragon_punch"));
}

#[test]
fn a_change_of_sides_keeps_a_down_charge_and_mirrors_a_back_charge() {
    assert!(play("22222222228").made_facing("charge_down_up", Facing::Left));
    assert!(!play("44444444446").made_facing("charge_back_forward", Facing::Left));
    assert!(play("4444466666666664").made_facing("charge_back_forward", Facing::Left));
}

#[test]
fn a_press_waits_for_its_time_and_is_used_once() {
    let tag = TagTree::new(["A"]).unwrap().find("A").unwrap();
    for (ready_at, expected) in [(3, 1), (4, 0)] {
        let mut buffer = InputBuffer::default();
        let mut used = 0;
        buffer.push(Press::new(tag, Time::ZERO, Time::from_frames(3)), Time::ZERO);
        for frame in 0..10 {
            buffer.offer(Time::from_frames(frame), TICK, |_, _| {
                used += u32::from(frame >= ready_at);
                frame >= ready_at
            });
        }

        assert_eq!(used, expected);
    }
}

#[test]
fn a_plink_gives_the_first_button_another_try() {
    let tree = TagTree::new(["Heavy", "Light"]).unwrap();
    for (second_at, expected) in [(1, vec!["Heavy", "Light"]), (2, vec!["Light"])] {
        let mut buffer = InputBuffer::default();
        let mut offered = Vec::new();
        buffer.push(Press::new(tree.find("Heavy").unwrap(), Time::ZERO, Time::ZERO), TICK);
        buffer.offer(Time::ZERO, TICK, |_, _| false);
        buffer.push(
            Press::new(tree.find("Light").unwrap(), Time::from_frames(second_at), Time::ZERO),
            TICK,
        );

        buffer.offer(Time::from_frames(second_at), TICK, |press, _| {
            offered.push(tree.name(press.tag));
            true
        });
        assert_eq!(offered, expected);
    }
}
