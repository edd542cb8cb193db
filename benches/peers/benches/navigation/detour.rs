//! Builds `detour.cpp` against the system's Recast, and talks to it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use sinew_core::Vec3;

/// The running program.
pub struct Detour {
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Detour {
    pub fn start() -> Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/navigation/detour.cpp");
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("detour");

        let mut compiler = Command::new("c++");
        compiler
            .args(["-std=c++17", "-O2", "-I/usr/include/recastnavigation"])
            .arg(source)
            .arg("-o")
            .arg(&program);
        let status = compiler.args(["-lRecast", "-lDetour", "-lDetourCrowd"]).status();
        assert!(
            status.is_ok_and(|status| status.success()),
            "this needs Debian's g++ and librecast-dev"
        );

        #[expect(clippy::zombie_processes, reason = "it ends when its input does")]
        let child =
            Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { requests: child.stdin.unwrap(), answers: BufReader::new(child.stdout.unwrap()) }
    }

    /// Sends a request, and returns the numbers of its answer.
    pub fn ask(&mut self, request: &str) -> Vec<f64> {
        writeln!(self.requests, "{request}").unwrap();

        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        answer.split_whitespace().map(|number| number.parse().unwrap()).collect()
    }
}

/// A list as a request gives it: its length, and then the coordinates of each item's points.
pub fn listed<const N: usize>(items: &[[Vec3; N]]) -> String {
    let points =
        items.iter().flatten().map(|point| format!(" {} {} {}", point.x, point.y, point.z));
    format!("{}{}", items.len(), points.collect::<String>())
}
