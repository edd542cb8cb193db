//! Rebuilds the crate when the files that it embeds change.

fn main() {
    for folder in ["fixtures", "seeds", "../../packs", "../sinew/examples"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
