//! A game's own `sinew` command, with a spreading fire written in Rust. From the repository:
//!
//! ```text
//! cargo run --example fire -- run crates/sinew/examples/fire/pack --sync-test
//! ```

mod fire;

fn main() -> std::process::ExitCode {
    let mut extensions = sinew::sim::Extensions::default();
    fire::add_to(&mut extensions);
    sinew::cli::main(&extensions)
}
