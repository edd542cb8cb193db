//! `sinew` with no arguments: the starter pack's tour, told from its events.

use serde_json::json;
use sinew_scenario::{LogEntry, RunOptions, Scenario, write_report};
use sinew_sim::Extensions;

use super::{Answer, Reply, starter};

const SCENARIO: &str = "scenarios/tour.toml";
const REPORT: &str = "sinew-report.html";

pub(super) fn play(extensions: &Extensions) -> Answer {
    let loaded = starter::load(extensions).and_then(|pack| {
        Ok((Scenario::from_toml(SCENARIO, starter::text(SCENARIO), &pack)?, pack))
    });
    let (scenario, pack) = match loaded {
        Ok(loaded) => loaded,
        Err(problems) => return Ok(Reply::failed(problems, json!({}))),
    };

    let mut options = RunOptions::sync_test();
    options.trace = true;
    let outcomes = [scenario.run(&options)];
    let outcome = &outcomes[0];
    let hertz = pack.content.tick_rate().hertz();

    let mut text =
        String::from("A tour of the starter pack, played from raw key, mouse and pad events:\n\n");
    for entries in outcome.log.chunk_by(|a, b| a.tick == b.tick) {
        let clauses: Vec<_> = entries.iter().filter_map(tell).collect();
        if !clauses.is_empty() {
            text += &format!(
                "  {:.2} s  {}\n",
                entries[0].tick as f32 / hertz as f32,
                clauses.join("; ")
            );
        }
    }

    text += &format!("\n{outcome}\n");
    if outcome.is_ok() {
        text += "Every tick was rolled back and simulated again, to the same bits.\n";
    }

    // The temporary folder serves when the current one cannot be written.
    let places =
        [std::path::absolute(REPORT).unwrap_or_default(), std::env::temp_dir().join(REPORT)];
    let report = write_report(&places[0], &outcomes)
        .map(|()| &places[0])
        .or_else(|_| write_report(&places[1], &outcomes).map(|()| &places[1]))?;
    text += &format!("\nReport: {}\nMake it yours: sinew new my-game\n", report.display());

    let json = json!({ "scenarios": [super::run::summary(outcome)], "report": report.display().to_string() });
    Ok(Reply { ok: outcome.is_ok(), ..Reply::new(text, json) })
}

fn tell(entry: &LogEntry) -> Option<String> {
    let who = &entry.pawn.as_ref()?.1;
    let field = |key| entry.field(key);
    let number = |key| entry.fields.get(key)?.as_number();

    Some(match entry.kind.as_str() {
        "spawned" => format!("{who} spawns"),
        "mounted" if entry.tick > 0 => format!("{who} enters the cell {}", field("cell")?),
        "jumped" => format!("{who} jumps"),
        "activated" => format!("{who} uses {}", field("ability")?),
        "refused" => format!("{who} is refused {} ({})", field("ability")?, field("reason")?),
        "attribute_changed" if number("new")? < number("old")? => {
            format!(
                "{who}'s {} goes from {} to {}",
                field("attribute")?,
                field("old")?,
                field("new")?
            )
        }
        "cue" if field("source")? != *who => format!("{} plays", field("tag")?),
        "died" => format!("{who} dies"),
        _ => return None,
    })
}
