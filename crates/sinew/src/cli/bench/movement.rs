//! `sinew bench movement`.

use sinew_collision::Geometry;
use sinew_movement::{Features, MoveInput, Mover, MoverDef};

use super::features::five_features;
use super::town::{Walker, town};
use super::{Figure, TICK, mean, time};

/// The microseconds of one pawn's move.
fn measure(level: &Geometry, count: u32, features: &Features) -> f64 {
    let def = MoverDef::default();
    let mut pawns: Vec<_> = Walker::scatter(count.into(), level)
        .into_iter()
        .map(|walker| (Mover::at(walker.start), walker))
        .collect();

    let mut tick = || {
        for (mover, walker) in &mut pawns {
            features.step(
                mover,
                &def,
                &MoveInput::toward(walker.heading(mover.position)),
                level,
                TICK,
            );
        }
    };

    // They fall to the ground.
    mean(70, &mut tick);
    time(60_000 / count, tick) * 1e6 / f64::from(count)
}

pub(super) fn run() -> Vec<Figure> {
    let none = Features::default();
    let five = five_features().expect("the defaults are valid");
    let mut figures = Vec::new();

    for (name, terrain) in [("floor", false), ("terrain", true)] {
        let level = Geometry::new(&town(terrain));
        for (count, features, more) in
            [(1000, &none, ""), (10_000, &none, ""), (1000, &five, ".features")]
        {
            figures.push((
                format!("movement.{name}.{count}_pawns{more}"),
                measure(&level, count, features),
                "us/move",
            ));
        }
    }

    figures
}
