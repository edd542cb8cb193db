use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sinew_anim::{Filter, Index, Query};
use sinew_core::Rng;

/// Rows that wander as a clip's do, some on a coarse grid so that there are ties, far from the origin.
fn rows(rng: &mut Rng, width: usize, count: usize) -> Vec<f32> {
    let coarse = rng.chance(0.3);
    let offset = if rng.chance(0.2) { 1000.0 } else { 0.0 };
    let mut row = vec![offset; width];
    let paces: Vec<_> = (0..width).map(|_| rng.between(-0.3, 1.0).max(0.0)).collect();
    let wander = |_| {
        for (value, pace) in row.iter_mut().zip(&paces) {
            *value += rng.between(-1.0, 1.0) * pace - 0.02 * (*value - offset)
        }
        row.iter().map(|value| if coarse { value.round() } else { *value }).collect::<Vec<_>>()
    };

    (0..count).flat_map(wander).collect()
}

proptest! {
    #![proptest_config(Config { cases: 120, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_search_gives_what_a_plain_scan_does(seed: u64, width in 1..70usize, count in prop_oneof![0..40usize, 200..300usize, 4000..5000usize]) {
        let mut rng = Rng::new(seed);
        let (rows, tags): (_, Vec<_>) = (rows(&mut rng, width, count + 20), (0..count).map(|row| (row as u64 / 50) % 8).collect());
        let index = Index::new(width, &rows[..width * count], &tags).unwrap();
        let own_rows = rows.chunks(width).step_by(count / 10 + 1);
        let queries = rows[width * count..].chunks(width).chain(own_rows).map(|features| {
            let mut query = Query::new(features);
            if rng.chance(0.5) {
                let first = rng.below(count as u32) as usize;
                (query.filter, query.except) = (Filter::new(rng.below(4).into(), (rng.below(2) * 4).into()), first..first + 30);
                query.under = if rng.chance(0.5) { rng.between(0.0, 2.0 * width as f32) } else { f32::INFINITY };
            }
            query
        });
        let queries: Vec<_> = queries.collect();
        let scan = |query: &Query<'_>| {
            let passes = |row: &usize| tags[*row] & query.filter.with == query.filter.with && tags[*row] & query.filter.without == 0;
            let costs = (0..count).filter(passes).filter(|row| !query.except.contains(row)).map(|row| (row, index.cost(row, query.features)));
            costs.filter(|own| own.1 < query.under).reduce(|best, own| if own.1 < best.1 { own } else { best })
        };
        let expected: Vec<_> = queries.iter().map(scan).collect();
        for (index, threads) in [(&index, 1), (&index.clone().portable(), 3)] {
            let found: Vec<_> = index.nearest_each(&queries, threads).iter().map(|own| own.map(|own| (own.row, own.cost))).collect();
            prop_assert_eq!(&found, &expected);
        }
        for (query, (row, cost)) in queries.iter().zip(expected).filter_map(|(query, found)| Some((query, found?))) {
            let exact: f64 = rows[row * width..].iter().zip(query.features).map(|(a, b)| f64::from(a - b) * f64::from(a - b)).sum();
            prop_assert!((exact - f64::from(cost)).abs() <= 1e-5 * exact);
        }
    }
}

#[test]
fn what_is_not_finite_or_has_another_width_is_refused() {
    assert!(
        Index::new(2, &[0.0, f32::NAN], &[0]).is_err()
            && Index::new(2, &[0.0], &[0]).is_err()
            && Index::new(0, &[], &[]).is_err()
    );

    let index = Index::new(2, &[1.0; 40], &[0; 20]).unwrap();
    assert_eq!(
        [&[f32::NAN, 0.0][..], &[0.0], &[0.0, 0.0]]
            .map(|own| index.nearest(&Query::new(own)).map(|own| own.row)),
        [None, None, Some(0)]
    );
}
