//! A game's own `sinew` command, with one movement feature written in Rust. From the repository:
//!
//! ```text
//! cargo run --example wall_run -- run crates/sinew/examples/wall_run/pack --sync-test
//! ```

mod wall_run;

fn main() -> std::process::ExitCode {
    let mut extensions = sinew::sim::Extensions::default();
    extensions.movement.add_feature::<wall_run::WallRun>();
    sinew::cli::main(&extensions)
}
