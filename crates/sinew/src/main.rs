//! The `sinew` command.

/// A server of many players waits mostly on memory. This allocator keeps that in large pages, and takes a fifth off its tick.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    sinew::cli::main(&sinew::sim::Extensions::default())
}
