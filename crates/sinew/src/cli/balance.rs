//! `sinew balance`: each weapon's time to kill, by range.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;
use sinew_combat::{WeaponDef, Zone, time_to_kill};
use sinew_content::Pack;
use sinew_core::{Diagnostic, file};
use sinew_sim::Extensions;

use super::{Answer, Reply, existing};
use crate::cli::plots::Row;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The pack's folder
    pack: PathBuf,
    /// The target's health
    #[arg(long, default_value_t = 100.0)]
    health: f32,
    /// The target's armour
    #[arg(long, default_value_t = 0.0)]
    armor: f32,
    /// Aim at the head, not the body
    #[arg(long)]
    head: bool,
    /// The distances, in metres
    #[arg(long, value_delimiter = ',', default_value = "1,5,10,20,40,80,160")]
    ranges: Vec<f32>,
    /// Also write the table as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write an HTML page, with a plot for each family of weapons
    #[arg(long, value_name = "FILE")]
    plots: Option<PathBuf>,
}

fn check(call: &Arguments) -> Result<(), Diagnostic> {
    let flaw = if !(0.01..=1e6).contains(&call.health) {
        "--health is from 0.01 to 1,000,000"
    } else if !(0.0..=1e6).contains(&call.armor) {
        "--armor is from 0 to 1,000,000"
    } else if call.ranges.len() > 32
        || !call.ranges.iter().all(|range| (0.0..=2000.0).contains(range))
    {
        "--ranges takes up to 32 distances, from 0 to 2,000"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error("", flaw))
}

pub(super) fn balance(call: &Arguments, extensions: &Extensions) -> Answer {
    check(call)?;
    let (content, warnings) = match Pack::load_with(existing(&call.pack)?, extensions) {
        Ok(pack) => (pack.content, pack.warnings),
        Err(problems) => {
            return Ok(Reply::failed(problems, json!({ "ranges": call.ranges, "weapons": [] })));
        }
    };

    let names = content.names();
    let zone = if call.head { Zone::Head } else { Zone::Body };
    let kill = |weapon: &WeaponDef, range| {
        time_to_kill(weapon, range, zone, [call.health, call.armor], content.combat())
    };
    let mut rows: Vec<_> = content
        .weapons()
        .iter()
        .map(|(id, weapon)| Row {
            name: names.of(id),
            family: names.of(weapon.family.unwrap_or(id)),
            cell: weapon.cell.map_or("", |cell| names.of(cell)),
            seconds: call
                .ranges
                .iter()
                .map(|&range| kill(weapon, range).map(|kill| kill.time.seconds()))
                .collect(),
        })
        .collect();

    rows.sort_by_key(|row| (row.cell, row.family, row.name));

    let caption = format!(
        "Seconds to kill a target with {} health and {} armour, if every shot hits its {}.",
        call.health,
        call.armor,
        if call.head { "head" } else { "body" }
    );

    if let Some(path) = &call.csv {
        file::write_atomically(path, &csv(&rows, &call.ranges))?;
    }

    if let Some(path) = &call.plots {
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for row in rows.iter() {
            families.entry((row.cell, row.family)).or_default().push(row);
        }

        file::write_atomically(
            path,
            super::plots::page(&caption, families.values(), &call.ranges).as_bytes(),
        )?;
    }

    let text = if rows.is_empty() {
        "This pack has no weapons.\n".into()
    } else {
        format!("{caption}\n\n{}", table(&rows, &call.ranges))
    };

    let weapons: Vec<_> = rows
        .iter()
        .map(|row| json!({ "name": row.name, "cell": row.cell, "seconds": row.seconds }))
        .collect();
    Ok(Reply::new(text, json!({ "ranges": call.ranges, "weapons": weapons })).with(warnings))
}

/// The headings and then each row, with `none` where a weapon cannot kill.
fn cells(rows: &[Row<'_>], ranges: &[f32], none: &str) -> Vec<Vec<String>> {
    let headings = ["weapon".into(), "cell".into()]
        .into_iter()
        .chain(ranges.iter().map(|range| format!("{range} m")))
        .collect();

    let line = |row: &Row<'_>| {
        let times = row
            .seconds
            .iter()
            .map(|seconds| seconds.map_or(none.into(), |seconds| format!("{seconds:.2}")));
        [row.name.into(), row.cell.into()].into_iter().chain(times).collect()
    };

    std::iter::once(headings).chain(rows.iter().map(line)).collect()
}

fn table(rows: &[Row<'_>], ranges: &[f32]) -> String {
    let lines = cells(rows, ranges, "-");
    let [name, cell] = [0, 1]
        .map(|column| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0));

    let text = |line: &Vec<String>| {
        format!(
            "{:<name$}  {:<cell$}{}\n",
            line[0],
            line[1],
            line[2..].iter().map(|time| format!("{time:>8}")).collect::<String>()
        )
    };

    lines.iter().map(text).collect()
}

fn csv(rows: &[Row<'_>], ranges: &[f32]) -> Vec<u8> {
    let quoted = |cell: &String| {
        // A spreadsheet would take these for the start of a formula.
        let mark = if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
        if cell.contains([',', '"', '\n', '\r']) {
            format!("\"{mark}{}\"", cell.replace('"', "\"\""))
        } else {
            format!("{mark}{cell}")
        }
    };

    let line = |cells: &Vec<String>| cells.iter().map(quoted).collect::<Vec<_>>().join(",") + "\n";
    cells(rows, ranges, "").iter().map(line).collect::<String>().into_bytes()
}
