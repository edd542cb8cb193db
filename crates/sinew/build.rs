//! Finds the starter pack, which the command embeds.

use std::path::Path;

fn main() {
    // `starter` is a link that `cargo package` follows. Where Git makes no links, it is a plain file.
    let folder = if Path::new("starter").is_dir() { "starter" } else { "../../packs/starter" };
    println!("cargo::rerun-if-changed={folder}");
    println!(
        "cargo::rustc-env=SINEW_STARTER={}/{folder}",
        std::env::var("CARGO_MANIFEST_DIR").unwrap_or_default()
    );
}
