//! `sinew bench anim`.

use std::sync::Arc;

use sinew_anim::{BuildSettings, Database, Drive, Flat, Mask, Matcher, Pose};
use sinew_core::{Diagnostic, Vec3};

use super::{Arguments, Figure, time};
use crate::cli::anim::course::{self, FRAME, FollowMeter};
use crate::cli::existing;

pub(super) fn clips(arguments: &Arguments) -> Result<Arc<Database>, Diagnostic> {
    let Some(folder) = &arguments.clips else { return Ok(Database::built_in()) };
    let built = BuildSettings::default().build(existing(folder)?, |_, _| {});
    built.map(|built| built.database.into()).map_err(|problems| problems[0].clone())
}

/// Rolling ground: its height and its normal.
fn hills(place: Vec3) -> Option<(f32, Vec3)> {
    let [(x, along_x), (z, along_z)] = [place.x, place.z].map(|at| {
        let off = (at * 0.125).rem_euclid(1.0) * 2.0 - 1.0;
        (off * (1.0 - off.abs()), 0.25 * (1.0 - 2.0 * off.abs()))
    });
    Some((x + z, Vec3::new(-along_x, 1.0, -along_z).normalize()))
}

/// The seconds of a frame of so many characters, each at its own point of the course, and its searches in a second.
fn crowd(database: &Arc<Database>, count: usize) -> (f64, f64) {
    let wishes: Vec<_> = course::wishes().collect();
    let skeleton = database.skeleton();
    let mask =
        Mask::under(skeleton, skeleton.rig().ok().and_then(|rig| rig.spine.first().copied()));
    let member = |number: usize| {
        (Matcher::new(database.clone(), Default::default(), number as u64), course::pawn(database))
    };
    let mut members: Vec<(Matcher, Drive)> = (0..count).map(member).collect();
    let mut layer = Pose::default();
    let mut places = Vec::new();
    let mut frame = 0;
    let mut searches = 0;

    let mut step = || {
        frame += 1;
        for (number, (matcher, pawn)) in members.iter_mut().enumerate() {
            pawn.wish = wishes[(frame + number * 37) % wishes.len()];
            pawn.advance(FRAME);
            pawn.position.y = hills(pawn.position).map_or(0.0, |(height, _)| height);
            matcher.animate(pawn, FRAME);

            let over = &database.clips()[number % database.clips().len()];
            over.sample((frame as f32 * FRAME) % over.seconds(), &mut layer);
            matcher.pose_mut().blend(&layer, 0.5, Some(&mask));
            matcher.plant(&hills, FRAME);
            skeleton.places(matcher.pose(), &mut places);
            searches += usize::from(matcher.choice().is_some());
            std::hint::black_box(&places);
        }
    };

    for _ in 0..60 {
        step();
    }

    let seconds = time(if count > 1000 { 6 } else { 60 }, step);
    (seconds, searches as f64 / count as f64 / (frame as f64 * f64::from(FRAME)))
}

fn follow(database: &Arc<Database>, lock_feet: bool) -> FollowMeter {
    let mut matcher = Matcher::new(database.clone(), Default::default(), 0);
    let mut pawn = course::pawn(database);
    let mut meter = FollowMeter::default();
    matcher.settings.lock_feet = lock_feet;
    for wish in course::wishes() {
        pawn.wish = wish;
        pawn.advance(FRAME);
        matcher.update(&pawn, &Flat, FRAME);
        meter.note(&matcher, &pawn);
    }

    meter
}

pub(super) fn run(database: &Arc<Database>) -> Vec<Figure> {
    let (seconds, searches) = crowd(database, 1000);
    let (more, _) = crowd(database, 10_000);
    let [locked, free] = [true, false].map(|lock_feet| follow(database, lock_feet));

    vec![
        ("anim.poses".into(), database.poses() as f64, "poses"),
        ("anim.1000_characters".into(), seconds * 1e3, "ms"),
        ("anim.searches".into(), searches, "a second, each"),
        ("anim.10000_characters".into(), more * 1e3, "ms"),
        ("anim.foot_slide".into(), f64::from(locked.slide()) * 100.0, "cm/s"),
        ("anim.foot_slide.unlocked".into(), f64::from(free.slide()) * 100.0, "cm/s"),
        ("anim.hips_from_pawn".into(), f64::from(locked.stray) * 100.0, "cm"),
    ]
}
