use sinew_core::graph::dependency_order;
use sinew_core::{Key, PawnId, Rng, StateHash, Tick, TickRate, Time, TimeScale, Vec2, Vec3, math};

#[test]
fn random_numbers_are_splitmix64() {
    // The reference implementation's first outputs for this seed.
    let mut rng = Rng::new(1_234_567);
    assert_eq!(
        [rng.next_u64(), rng.next_u64()],
        [6_457_827_717_110_365_317, 3_203_168_211_198_807_973]
    );
}

#[test]
fn draws_are_even_across_keys() {
    let mut faces = [0u32; 6];
    for tick in 0..60_000 {
        faces[Key::seed(1).at(PawnId(3), Tick(tick)).rng().below(6) as usize] += 1;
    }

    // One standard deviation is 91.
    assert!(faces.iter().all(|count| count.abs_diff(10_000) < 400), "{faces:?}");
}

#[test]
fn the_hash_is_xxh64_of_the_snapshot_bytes() {
    assert_eq!(StateHash::of(&()).0, 0xEF46_DB37_51D8_E999);

    let state: Vec<u32> = (0..1000).collect();
    assert_eq!(
        StateHash::of(&state).0,
        xxhash_rust::xxh64::xxh64(&postcard::to_stdvec(&state).unwrap(), 0)
    );
}

#[test]
fn seconds_become_whole_ticks_at_usual_rates() {
    for (hertz, ticks) in [(30, 15), (60, 30), (64, 32), (120, 60), (128, 64), (144, 72)] {
        assert_eq!(TickRate::try_from(hertz).unwrap().ticks(Time::from_seconds(0.5)), ticks);
    }
    assert!(TickRate::try_from(61).unwrap_err().ends_with("is 60"));
    assert!(TickRate::try_from(0).is_err());
}

#[test]
fn a_scaled_clock_carries_its_remainder() {
    let mut scale = TimeScale::default();
    let mut clock = Time::ZERO;
    for _ in 0..1024 {
        clock += scale.advance(Time::from_frames(1), 1.0 / 1024.0);
    }
    assert_eq!(clock, Time::from_frames(1));
}

#[test]
fn yaw_turns_left_from_minus_z() {
    assert_eq!(math::direction(0.0, 0.0), Vec3::NEG_Z);
    assert_eq!(math::direction(90.0, 0.0), Vec3::NEG_X);
    assert_eq!(math::stick_to_world(Vec2::X, 90.0), Vec3::NEG_Z);
    assert!(
        (math::rotation(30.0, 20.0) * Vec3::NEG_Z).abs_diff_eq(math::direction(30.0, 20.0), 1e-6)
    );
    assert!(math::angle_of(Vec2::new(1.0, -1e-30)) < 360.0);
}

#[test]
fn dependencies_come_first_and_a_cycle_is_returned() {
    assert_eq!(dependency_order(&[vec![2], vec![], vec![1]]), Ok(vec![1, 2, 0]));
    assert_eq!(dependency_order(&[vec![1], vec![2], vec![1]]), Err(vec![1, 2]));
}

#[test]
fn rounding_has_the_bits_of_the_standard_librarys() {
    let halves = (0..2000).map(|halves| halves as f32 / 2.0);
    let large = [4_194_303.5, 8_388_607.5, 8_388_608.0, 1e30, f32::INFINITY];
    for near in halves.chain(large) {
        for value in [near.next_down(), near, near.next_up()].into_iter().flat_map(|x| [x, -x]) {
            assert_eq!(math::round(value).to_bits(), value.round().to_bits(), "{value}");
        }
    }
    assert!(math::round(f32::NAN).is_nan());
}
