use sinew_core::{Time, Vec2};
use sinew_input::{CursorDef, PlanCursor, wheel_spoke};

const SECOND: Time = Time::from_millis(1000);

#[test]
fn one_cursor_gives_one_waypoint_and_one_cone() {
    let mut cursor = PlanCursor::new(CursorDef::default());
    cursor.steer(Vec2::X * 5.0, SECOND);
    cursor.drop_waypoint();
    cursor.begin_cone();
    cursor.steer(Vec2::Y / 2.0, SECOND);
    cursor.update_cone(400.0);

    let cone = cursor.commit_cone().unwrap();
    assert_eq!(cursor.commit_cone(), None);
    assert_eq!((cursor.waypoints(), cursor.cones().len()), (&[Vec2::X * 12.0][..], 1));
    assert_eq!(
        (cone.origin, cone.direction, cone.range, cone.half_angle),
        (Vec2::X * 12.0, Vec2::Y, 6.0, 179.0)
    );

    cursor.begin_cone();
    cursor.update_cone(0.0);
    assert_eq!(cursor.cone().unwrap().half_angle, 1.0);
}

#[test]
fn the_cursor_stays_in_bounds_and_selects_any_way_round() {
    let mut cursor = PlanCursor::new(CursorDef::default());
    cursor.begin_selection();
    for _ in 0..10 {
        cursor.steer(Vec2::new(-1.0, 1.0), SECOND);
    }

    let area = cursor.commit_selection().unwrap();
    assert_eq!((area.min, area.max), (Vec2::new(-50.0, 0.0), Vec2::new(0.0, 50.0)));
    assert!(area.touches(Vec2::new(0.25, 1.0), 0.3) && !area.touches(Vec2::new(0.5, 1.0), 0.3));
}

#[test]
fn straight_up_is_spoke_2_of_8() {
    let spoke = |x, y| wheel_spoke(Vec2::new(x, y), 8, 0.35);
    assert_eq!(
        [spoke(0.0, 1.0), spoke(1.0, 0.0), spoke(-1.0, 0.0), spoke(0.0, -1.0), spoke(1.0, -1e-9)],
        [2, 0, 4, 6, 7].map(Some)
    );
    assert_eq!([spoke(0.2, 0.2), spoke(f32::NAN, 1.0)], [None, None]);
}
