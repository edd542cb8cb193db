//! Rebuilds the crate when the files that it embeds change.

fn main() {
    for folder in ["fixtures", "seeds", "../../packs", "../sinew/examples"] {
        println!("cargo::rerun-if-changed={folder}");
    }

    // `cargo package --workspace` builds even this crate alone, and it is then empty.
    println!("cargo::rustc-check-cfg=cfg(packaged)");
    if !std::path::Path::new("../../packs").is_dir() {
        println!("cargo::rustc-cfg=packaged");
    }
}
