//! Finds the packs that the command embeds.

use std::path::Path;

fn main() {
    let root = std::env::var("CARGO_MANIFEST_DIR").unwrap_or_default();

    for pack in ["starter", "skirmish", "delve", "duel"] {
        // Each name is a link that `cargo package` follows. Where Git makes no links, it is a plain file.
        let folder =
            if Path::new(pack).is_dir() { pack.into() } else { format!("../../packs/{pack}") };
        println!("cargo::rerun-if-changed={folder}");
        println!("cargo::rustc-env=SINEW_{}={root}/{folder}", pack.to_uppercase());
    }
}
