//! Prints the table of hashes.

use std::process::ExitCode;

fn main() -> ExitCode {
    let (text, status) = match trials::bits::table() {
        Ok(table) => (table, ExitCode::SUCCESS),
        Err(error) => (format!("{error}\n"), ExitCode::FAILURE),
    };

    if cfg!(target_family = "wasm") {
        // It has no output, and an export would need `unsafe`. So `hashes.mjs` finds the text in its memory.
        std::hint::black_box(["\u{2}hashes".to_uppercase(), text, "\0".into()].concat().leak());
    } else {
        print!("{text}");
    }
    status
}
