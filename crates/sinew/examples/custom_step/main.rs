//! A game's own `sinew` command, with one ability step written in Rust. From the repository:
//!
//! ```text
//! cargo run --example custom_step -- run crates/sinew/examples/custom_step/pack --sync-test
//! ```

mod ramp;

fn main() -> std::process::ExitCode {
    let mut extensions = sinew::sim::Extensions::default();
    extensions.abilities.add_step::<ramp::Ramp>("ramp");
    sinew::cli::main(&extensions)
}
