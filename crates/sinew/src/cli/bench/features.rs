//! The idle features of the movement benchmarks. `benches/peers` compiles this file too.

use sinew_movement::Features;
use sinew_movement::features::{Climbing, Cover, Swimming, Traversal, ZeroG};

pub(crate) fn five_features() -> Result<Features, String> {
    Features::default()
        .with(Traversal::default())?
        .with(Swimming::default())?
        .with(Climbing::default())?
        .with(Cover::default())?
        .with(ZeroG::default())
}
