//! The keyboard and mouse-button bindings of `packs/six-genres`, through Sinew, bevy_enhanced_input
//! and leafwing-input-manager. It fails if they disagree on any action of any frame.
#![allow(clippy::disallowed_types, reason = "a benchmark reads the clock")]

mod bevy_peers;
mod sinew;
mod sinew_plugin;
mod workload;

use std::time::Instant;

use workload::{Reading, Workload};

/// One input library, with some players who all share a keyboard.
trait Library {
    /// Makes this context the only one in force. It is not timed.
    fn enter(&mut self, work: &Workload, context: usize);
    /// Takes one key going down or up, and runs one frame.
    fn frame(&mut self, key: sinew_input::Control, down: bool);
    /// What the last player's action reads.
    fn read(&mut self, action: usize) -> Reading;
}

/// The mean microseconds of a frame, and every reading.
fn measure(library: &mut dyn Library, work: &Workload) -> (f64, Vec<Reading>) {
    let mut seconds = 0.0;
    let mut frames = 0;
    let mut readings = Vec::new();

    for (context, stream) in work.streams.iter().enumerate() {
        library.enter(work, context);
        for &(key, down) in stream {
            let start = Instant::now();
            library.frame(key, down);
            seconds += start.elapsed().as_secs_f64();
            frames += 1;
            readings.extend((0..work.axes.len()).map(|action| library.read(action)));
        }
    }

    (seconds / f64::from(frames) * 1e6, readings)
}

fn main() {
    let work = Workload::six_genres();
    println!(
        "{} actions, {} contexts; µs a frame, median of 5, plugins less an empty Bevy update",
        work.axes.len(),
        work.contexts.len()
    );

    for players in [1, 1000] {
        let mut libraries: [Box<dyn Library>; 5] = [
            Box::new(sinew::Sinew::new(&work, players)),
            Box::new(bevy_peers::Enhanced::new(players)),
            Box::new(bevy_peers::Leafwing::new(players)),
            Box::new(sinew_plugin::Plugin::new(&work, players)),
            Box::new(bevy_peers::Empty::new()),
        ];

        let mut times = [const { Vec::new() }; 5];
        for _ in 0..5 {
            let runs = libraries.each_mut().map(|library| measure(&mut **library, &work));
            assert!(runs[0].1.iter().any(|reading| *reading != [0, 0]), "no action fired");
            assert!(runs[0].1 == runs[1].1, "bevy_enhanced_input disagrees");
            assert!(runs[0].1 == runs[2].1, "leafwing-input-manager disagrees");
            assert!(runs[0].1 == runs[3].1, "bevy_sinew disagrees");
            for (times, run) in times.iter_mut().zip(runs) {
                times.push(run.0);
            }
        }

        let [bare, enhanced, leafwing, ours, empty] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[2]
        });

        let ours = ours - empty;
        let enhanced = enhanced - empty;
        let leafwing = leafwing - empty;
        let ratio = enhanced.min(leafwing) / ours;
        println!(
            "{players:>5} players: bevy_sinew {ours:.1}, sinew_input alone {bare:.2}, bevy_enhanced_input {enhanced:.1}, leafwing {leafwing:.1}, empty {empty:.1}; {ratio:.1} times the faster peer"
        );
    }
}
