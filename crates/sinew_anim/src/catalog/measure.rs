//! A clip's coverage and quality. docs/animation-tools.md gives the method.

use std::collections::BTreeMap;

use crate::foot_contacts::{in_world, velocities};
use crate::transform::level;
use crate::{Clip, Database, Query};

/// A pose is near another that costs less than this fraction of what two poses cost on average.
const NEAR: f32 = 0.1;
/// The metres a second of sliding at which a foot that is down scores 0.
const SLIDE: f32 = 1.0;
/// The metres of sinking at which a foot that is down scores 0.
const SINK: f32 = 0.25;
/// A joint jerks if its velocity changes by this many metres a second, each second.
const JERK: f32 = 250.0;

/// The name of the take that a clip was made from.
fn take_of(clip: &Clip) -> &str {
    let name = clip.name.split(Clip::PACED).next().unwrap_or_default();
    name.strip_suffix(Clip::MIRRORED).unwrap_or(name)
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.fold((0.0, 0), |(sum, count), value| (sum + f64::from(value), count + 1));
    (sum / f64::from(count.max(1))) as f32
}

/// How free a clip is of sliding feet, sunken feet and jerks, from 0 to 1.
fn quality(clip: &Clip, database: &Database) -> f32 {
    let world = in_world(clip, database.skeleton());
    let rig = database.rig();
    let speeds = rig.legs.map(|limb| velocities(clip, &world, limb.sole()));

    let down = || {
        (0..world.len())
            .flat_map(|frame| [(frame, 0), (frame, 1)])
            .filter(|(frame, foot)| clip.contacts[*frame][*foot])
    };

    let slide =
        mean(down().map(|(frame, foot)| (level(speeds[foot][frame]).length() / SLIDE).min(1.0)));
    let sink = mean(down().map(|(frame, foot)| {
        (-world[frame][rig.legs[foot].sole()].translation.y / SINK).clamp(0.0, 1.0)
    }));

    let jerks = world.windows(3).map(|frames| {
        let bend = |joint: usize| {
            frames[0][joint].translation + frames[2][joint].translation
                - frames[1][joint].translation * 2.0
        };

        f32::from(
            (rig.hips..frames[0].len())
                .any(|joint| bend(joint).length() * clip.rate * clip.rate > JERK),
        )
    });

    (1.0 - slide) * (1.0 - sink) * (1.0 - mean(jerks))
}

/// Each take's first clip, with its coverage and its quality.
pub(super) fn all(database: &Database) -> impl Iterator<Item = (&Clip, f32, f32)> {
    let index = database.index();
    let mut takes = BTreeMap::<_, Vec<_>>::new();
    for (number, clip) in database.clips().iter().enumerate().filter(|(_, clip)| clip.matched) {
        takes.entry(take_of(clip)).or_default().push(number);
    }

    let width = database.schema().width();
    let middle: Vec<_> =
        (0..width).map(|at| mean((0..index.len()).map(|row| index.row(row)[at]))).collect();
    let near = NEAR * 2.0 * mean((0..index.len()).map(|row| index.cost(row, &middle)));

    // With each take's rows together, one range rules them all out.
    let order: Vec<_> = takes.values().flatten().flat_map(|clip| database.rows(*clip)).collect();
    let rows: Vec<_> = order.iter().flat_map(|row| index.row(*row)).copied().collect();
    let others =
        crate::Index::new(width, &rows, &vec![0; order.len()]).expect("the rows are an index's");

    let mut start = 0;

    takes.into_values().map(move |clips| {
        let except =
            start..start + clips.iter().map(|clip| database.rows(*clip).len()).sum::<usize>();
        start = except.end;

        let crosses = |row| {
            others
                .nearest(&Query {
                    except: except.clone(),
                    under: near,
                    ..Query::new(index.row(row))
                })
                .is_some()
        };

        let clip = &database.clips()[clips[0]];
        (
            clip,
            mean(database.rows(clips[0]).map(|row| f32::from(crosses(row)))),
            quality(clip, database),
        )
    })
}
