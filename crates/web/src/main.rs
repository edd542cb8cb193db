//! `cargo web`: builds the sandbox for a browser, and serves it.

mod toolchain;

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const PAGE_FILES: [&str; 2] = ["index.html", "page.js"];

/// Builds the sandbox for a browser, as a folder that any web server can serve. Then serves that with `sinew serve`.
#[derive(Parser)]
#[command(name = "cargo web")]
struct Options {
    /// The pack to play; packs/course by default
    pack: Option<PathBuf>,
    /// The folder to write; target/web by default
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Only build
    #[arg(long)]
    no_serve: bool,
    /// Where to take browsers: a port of this machine's loopback, or an address such as 0.0.0.0:8080
    #[arg(long, default_value = "8080", value_name = "ADDRESS")]
    web: String,
    /// Put this module, which is built already, in the page in place of the sandbox. It writes no bundle, and does not serve
    #[arg(long, value_name = "FILE.wasm", requires = "out")]
    module: Option<PathBuf>,
    /// More options for `sinew serve`
    #[arg(last = true)]
    serve: Vec<OsString>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
    let target = std::path::absolute(
        std::env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), PathBuf::from),
    )?;
    let out = options.out.unwrap_or(target.join("web"));
    if let Some(module) = &options.module {
        return write_page(module, &out);
    }

    // The bundle comes first, so that a fault in the pack is told before the long build.
    let pack = options.pack.unwrap_or(root.join("packs/course"));
    run(sinew(&root).arg("bundle").arg(&pack).arg("--output").arg(out.join("pack.sinew")))?;

    let build = target.join("web-build");
    let mut cargo = toolchain::cargo(&build)?;
    cargo.args([
        "build",
        "--package",
        "sandbox",
        "--features",
        "pads",
        "--profile",
        "web",
        "--target",
        TARGET,
    ]);
    run(cargo.arg("--target-dir").arg(&build).current_dir(&root))?;
    write_page(&build.join(TARGET).join("web/sandbox.wasm"), &out)?;

    if options.no_serve {
        return Ok(());
    }
    run(sinew(&root)
        .arg("serve")
        .arg(&pack)
        .args(["--web", &options.web, "--page"])
        .arg(&out)
        .args(&options.serve))
}

/// The `sinew` command of the workspace at `root`.
fn sinew(root: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .args(["run", "--quiet", "--package", "sinew", "--manifest-path"])
        .arg(root.join("Cargo.toml"))
        .arg("--");
    command
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed, with {status}");
    Ok(())
}

/// Writes the page, the module with its bindings, and a compressed copy of the module.
fn write_page(module: &Path, out: &Path) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("game").web(true)?;
    bindgen.typescript(false).remove_name_section(true).generate(out)?;

    let bound = out.join("game_bg.wasm");
    let mut encoder =
        GzEncoder::new(File::create(out.join("game_bg.wasm.gz"))?, Compression::default());
    let size = std::io::copy(&mut File::open(&bound)?, &mut encoder)?;
    let compressed_size = encoder.finish()?.metadata()?.len();

    // A compressed download does not say how long it will be, and the progress bar needs that.
    for name in PAGE_FILES {
        let text =
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("page").join(name))?;
        fs::write(out.join(name), text.replace("MODULE_BYTES", &size.to_string()))?;
    }

    let megabytes = |bytes: u64| bytes as f64 / 1e6;
    println!(
        "Wrote {}. The module is {:.1} MB, and {:.1} MB as it is downloaded.",
        out.display(),
        megabytes(size),
        megabytes(compressed_size)
    );
    Ok(())
}
