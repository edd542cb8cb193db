//! Finding a Rust that can build for the web.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{TARGET, run};

/// The Rust that is taken from conda-forge.
const CONDA_RUST: &str = "1.96";

/// A `cargo` whose Rust has the WebAssembly target: the user's own, to which rustup may add it, or else one that
/// micromamba installs in `folder`.
pub(crate) fn cargo(folder: &Path) -> Result<Command> {
    let installed = folder.join("rust");
    let has_installed = installed.join("bin/cargo").exists();
    if has_target()
        || (!has_installed && run(Command::new("rustup").args(["target", "add", TARGET])).is_ok())
    {
        return Ok(Command::new(env!("CARGO")));
    }

    if !has_installed {
        let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")];
        let mut micromamba = Command::new("micromamba");
        micromamba
            .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
            .arg(&installed)
            .args(packages);
        run(&mut micromamba).with_context(|| format!("your Rust lacks the target {TARGET}, and neither rustup nor micromamba could get it"))?;
    }

    // conda-forge's Rust expects a linker of its own for this machine, which only an activated environment has.
    let mut cargo = Command::new(installed.join("bin/cargo"));
    cargo.env("RUSTC", installed.join("bin/rustc"));
    cargo.env(
        format!("CARGO_TARGET_{}_UNKNOWN_LINUX_GNU_LINKER", std::env::consts::ARCH.to_uppercase()),
        "cc",
    );
    Ok(cargo)
}

fn has_target() -> bool {
    let output =
        Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output();
    output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}
