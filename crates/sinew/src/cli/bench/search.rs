//! `sinew bench search`.

use std::hint::black_box;
use std::sync::Arc;

use sinew_anim::{Database, Flat, Matcher, Query};
use sinew_core::{Diagnostic, file};

use super::boxes::Boxes;
use super::{Arguments, Figure, ROUNDS, mean, median};
use crate::cli::anim::course::{self, FRAME};

/// The clips again at paces from 0.8 to 1.25, until there are enough poses.
fn enlarged(database: &Database, poses: usize) -> Result<Database, String> {
    let copies = poses.div_ceil(database.poses()) + 1;
    let paces = (0..copies)
        .map(|copy| sinew_core::math::pow(1.25, 2.0 * copy as f32 / (copies - 1) as f32 - 1.0));
    let clips = paces.flat_map(|pace| {
        database.clips().iter().filter(|clip| clip.matched).map(move |clip| clip.at_speed(pace))
    });
    let mut total = 0;
    let clips = clips.take_while(|clip| {
        let is_needed = total < poses;
        total += clip.frames();
        is_needed
    });
    Database::new(database.skeleton().clone(), clips.collect(), database.schema().clone())
}

/// What a character asks as it plays the course.
fn queries(database: &Arc<Database>) -> Vec<Vec<f32>> {
    let mut matcher = Matcher::new(database.clone(), Default::default(), 0);
    let mut pawn = course::pawn(database);
    let asked = course::wishes().filter_map(|wish| {
        pawn.wish = wish;
        pawn.advance(FRAME);
        matcher.update(&pawn, &Flat, FRAME);
        matcher.choice().map(|_| matcher.query().to_vec())
    });

    asked.collect()
}

pub(super) fn run(clips: Arc<Database>, arguments: &Arguments) -> Result<Vec<Figure>, Diagnostic> {
    let poses = arguments.poses as usize;
    let database = if clips.poses() >= poses {
        clips
    } else {
        Arc::new(enlarged(&clips, poses).map_err(|why| Diagnostic::error("--poses", why))?)
    };

    let index = database.index();
    let features = queries(&database);

    // No filter and no cost to beat, which the general peers have no way to take.
    let queries: Vec<_> = features.iter().map(|query| Query::new(query)).collect();
    let peer = Boxes::new(index);
    let portable = index.clone().portable();
    let answers: Vec<_> = index
        .nearest_each(&queries, 1)
        .iter()
        .map(|found| found.map_or(0, |nearest| nearest.row))
        .collect();

    let same =
        features.iter().zip(&answers).filter(|(query, row)| peer.nearest(query) == **row).count();

    let each = |search: &dyn Fn()| mean(1, search) / queries.len() as f64 * 1e6;
    let rounds = [(); ROUNDS].map(|()| {
        [
            each(&|| {
                black_box(index.nearest_each(&queries, 1));
            }),
            each(&|| {
                for query in &features {
                    black_box(peer.nearest(query));
                }
            }),
            each(&|| {
                black_box(portable.nearest_each(&queries, 1));
            }),
            each(&|| {
                black_box(index.nearest_each(&queries, 2));
            }),
        ]
    });

    let [ours, theirs, plain, shared] =
        [0, 1, 2, 3].map(|search| median(rounds.map(|round| round[search])));

    if let Some(folder) = &arguments.dump {
        let rows =
            (0..index.len()).flat_map(|row| index.row(row)).flat_map(|value| value.to_le_bytes());
        file::write_atomically(&folder.join("rows.f32"), &rows.collect::<Vec<_>>())?;
        file::write_atomically(
            &folder.join("queries.f32"),
            &features.iter().flatten().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
        )?;

        file::write_atomically(
            &folder.join("answers.u32"),
            &answers.iter().flat_map(|row| (*row as u32).to_le_bytes()).collect::<Vec<_>>(),
        )?;
    }

    Ok(vec![
        ("search.poses".into(), index.len() as f64, "poses"),
        ("search.features".into(), database.schema().width() as f64, "features"),
        ("search.queries".into(), queries.len() as f64, "queries"),
        ("search.time".into(), ours, "µs"),
        ("search.time.portable".into(), plain, "µs"),
        ("search.time.2_threads".into(), shared, "µs"),
        ("search.runs_of_16_and_64".into(), theirs, "µs"),
        ("search.faster_than_runs".into(), theirs / ours, "times"),
        ("search.same_answers".into(), same as f64, "queries"),
    ])
}
