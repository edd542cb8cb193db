//! Rebuilds the command when the pack that it embeds changes.

fn main() {
    println!("cargo::rerun-if-changed=../../packs/starter");
}
