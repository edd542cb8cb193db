use std::sync::Arc;

use sinew_anim::{
    ActionClipId, Actions, AnimationLibrary, Approach, ClipLedge, Facts, Pace, TraversalMatch,
    TraversalWeights, Warp,
};
use sinew_core::Vec3;

use crate::rig::{built_in, figure, places, sample};

#[test]
fn a_hit_has_the_direction_of_its_angle_and_the_tier_of_its_damage() {
    let repertoire = AnimationLibrary::from_toml("").unwrap();
    let react = |damage: f32, angle: f32| {
        repertoire
            .choose(
                "hit",
                &Facts::new(&[("cell", "Frontier")], &[("damage", damage), ("angle", angle)]),
            )
            .unwrap()
    };

    assert_eq!(react(90.0, 180.0), "hitreact.frontier.finisher.back");
    for (angle, direction) in [
        (-110.1, "back"),
        (-110.0, "left"),
        (-35.1, "left"),
        (-35.0, "front"),
        (35.0, "front"),
        (35.1, "right"),
        (110.0, "right"),
        (110.1, "back"),
    ] {
        assert_eq!(react(0.0, angle), format!("hitreact.frontier.light.{direction}"));
    }

    for (damage, tier) in [
        (29.9, "light"),
        (30.0, "heavy"),
        (59.9, "heavy"),
        (60.0, "knockdown"),
        (89.9, "knockdown"),
    ] {
        assert_eq!(react(damage, 0.0), format!("hitreact.frontier.{tier}.front"));
    }

    let answer = |result: &str| repertoire.answer(result).map(|id| repertoire.names().of(id));
    assert_eq!(
        [react(5.0, 50.0), react(95.0, 50.0), "dance".into()].map(|own| answer(&own)),
        [Some("flinch.right"), Some("hit.right"), None]
    );
    assert_eq!(repertoire.choose("hit", &Facts::default()), None);
}

#[test]
fn wrong_definitions_are_refused_with_their_lines() {
    for (text, message) in [
        ("choosers.a.rows = [{ choose = '{a}' }]", "in a circle"),
        ("choosers.a.rows = [{ choose = '{cell' }]", "between `{` and `}`"),
        ("choosers.a.rows = [{ when.x.abve = 1, choose = 'b' }]", "unknown key `abve`"),
        ("action_clips.a.clip = 'swng'", "no database has a clip `swng`"),
        ("action_clips.a = { clip = 'swing', notifies = [{ name = 'x', at = 9 }] }", "not played"),
        ("action_clips.a = { clip = 'x', sections = [{ from = 2, to = 1 }] }", "must rise"),
        ("databases.a.matching.blend = 0", "blend"),
        ("databases.a.build.schema.weights.feet = -1", "a weight"),
        ("databases.a.cells = ['Moon']", "Moon"),
    ] {
        let problems = AnimationLibrary::from_toml(&format!("\n{text}")).unwrap_err();
        assert!(
            problems[0].line == 2 && problems[0].message.contains(message),
            "{text}: {problems}"
        );
    }
}

struct Player(Arc<AnimationLibrary>, ActionClipId, Actions, Vec<String>);

impl Player {
    fn new() -> Self {
        let repertoire = AnimationLibrary::from_toml(
            "[action_clips.Bow]
            clip = 'Archery'
            sections = [{ from = 0, to = 0.5 }, { from = 1, to = 1.25, repeat = true }, { from = 2, to = 2.5 }]
            notifies = [{ name = 'nock', at = 0 }, { name = 'creak', at = 1.125 }, { name = 'twang', at = 2.0625 }]",
        );

        let repertoire = repertoire.unwrap();
        Self(
            repertoire.clone(),
            repertoire.names().find("Bow").unwrap(),
            Actions::default(),
            Vec::new(),
        )
    }

    /// A frame of an eighth of a second, and then the section, the time and the weight.
    fn frame(&mut self, elapsed: Option<f32>) -> Option<(usize, f32, f32)> {
        if elapsed.is_some() {
            self.2.hold(self.1, elapsed);
        }
        self.2.update(self.0.action_clips(), 0.125, |_, notify| self.3.push(notify.name.clone()));
        self.2.playing().first().map(|own| (own.section, own.time, own.weight))
    }
}

#[test]
fn sections_follow_the_abilitys_time_and_a_rollback_repeats_no_notify() {
    let mut bow = Player::new();
    let seen =
        [0.25, 0.6875, 0.375, 0.6875, 0.9375].map(|elapsed| bow.frame(Some(elapsed)).unwrap());
    assert_eq!(
        seen,
        [(0, 0.25, 1.0), (1, 1.1875, 1.0), (0, 0.375, 1.0), (1, 1.1875, 1.0), (1, 1.1875, 1.0)]
    );

    bow.2.finish(bow.1);
    assert_eq!(bow.frame(None), Some((2, 2.125, 1.0)));
    assert_eq!([(); 5].map(|()| bow.frame(None)).last(), Some(&None));
    assert_eq!(bow.3, ["nock", "creak", "creak", "twang"]);
}

#[test]
fn an_ability_that_a_rollback_takes_away_fades_and_tells_no_more() {
    let mut bow = Player::new();
    bow.frame(Some(0.5625));
    assert!(bow.frame(None).unwrap().2 < 0.2 && bow.frame(None).is_none() && bow.3 == ["nock"]);
}

#[test]
fn a_traversal_is_scored_by_alignment_speed_and_window() {
    let rounded = |own: TraversalMatch| {
        ((own.score * 1000.0).round(), own.accepted, (own.blend * 1000.0).round())
    };

    assert_eq!(
        [[1.0; 3], [0.0; 3], [9.0, 0.59, -1.0]]
            .map(|[a, b, c]| rounded(TraversalMatch::of(a, b, c))),
        [(1000.0, true, 60.0), (0.0, false, 180.0), (677.0, false, 99.0)]
    );
    assert_eq!([Pace::Run, Pace::Walk, Pace::Crouch].map(Pace::speed), [4.8, 1.5, 0.9]);

    // 0.5 × cos 60° + 0.3 × (1 − 1.2 ÷ 4.8) + 0.2 × (1 − 0.5).
    let mut clip = TraversalWeights::default();
    clip.speed = 3.6;
    assert_eq!(rounded(clip.score(&Approach::new(Pace::Run, 60.0, 2.0))), (575.0, false, 111.0));

    let repertoire = AnimationLibrary::from_toml("action_clips.Slow = { clip = 'vault', answers = ['mode.vaulting'], ledge = { ahead = 1, height = 1, hands = [0, 1] }, approach.speed = 1.5 }").unwrap();
    let best = |pace, heading| {
        repertoire
            .cross("mode.vaulting", &Approach::new(pace, heading, 1.0))
            .map(|own| repertoire.names().of(own.0))
    };

    assert_eq!(
        [best(Pace::Run, 0.0), best(Pace::Walk, 0.0), best(Pace::Run, 80.0)],
        [Some("mode.vaulting"), Some("Slow"), None]
    );
}

#[test]
fn a_warped_vault_starts_at_the_pawn_meets_the_real_edge_and_ends_at_the_end() {
    let skeleton = figure();
    let clip = built_in("vault");
    let edge = Vec3::new(0.0, 1.4, -1.1);
    let end = Vec3::new(0.0, 1.45, -2.5);
    let warp = Warp::new(&clip, &skeleton, ClipLedge::new(0.7, 1.0, [0.2, 0.36]), edge, end);
    assert_eq!(warp.root(&clip, 0.0).translation, Vec3::ZERO);

    for time in [0.2, 0.3, 0.36] {
        // The real edge is 0.4 m higher and 0.4 m further than the clip's.
        assert!(
            (warp.root(&clip, time).translation - clip.root(time).at)
                .distance(Vec3::new(0.0, 0.4, -0.4))
                < 1e-5
                && warp.grip(time) == 1.0
        );
    }

    let last = warp.root(&clip, 0.6);
    let toe = skeleton.find("LeftToe").unwrap();
    assert!(
        (last.translation.z + 2.5).abs() < 1e-4
            && (places(&skeleton, &sample(&clip, 0.6), last)[toe].y - 1.47).abs() < 1e-3
    );
}
