//! A mover and its features, for people to read.

use std::fmt;

use sinew_core::Names;
use sinew_core::data::describe;

use crate::{Features, MoveMode, Mover};

/// One heading of a [`MoveSnapshot`], and its lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnapshotSection {
    /// `mover`, or a feature's name.
    pub name: &'static str,
    /// Labels and values.
    pub lines: Vec<(String, String)>,
}

impl SnapshotSection {
    /// Adds a line.
    pub fn add(&mut self, label: &str, value: impl fmt::Display) {
        self.lines.push((label.into(), value.to_string()));
    }
}

/// A mover's mode and features, for an inspector or a log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveSnapshot {
    /// The mode.
    pub mode: MoveMode,
    /// The mode's name.
    pub mode_name: &'static str,
    /// The mover's section, and then each feature's, in order.
    pub sections: Vec<SnapshotSection>,
}

impl fmt::Display for MoveSnapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mode {
            MoveMode::Custom(number) => writeln!(f, "{} (mode {number})", self.mode_name)?,
            _ => writeln!(f, "{}", self.mode_name)?,
        }

        for section in &self.sections {
            writeln!(f, "{}", section.name)?;
            for (label, value) in &section.lines {
                writeln!(f, "  {label}: {value}")?;
            }
        }
        Ok(())
    }
}

impl Features {
    /// Describes a mover that has these features.
    pub fn snapshot(&self, mover: &Mover, names: &Names) -> MoveSnapshot {
        let mut own = SnapshotSection { name: "mover", lines: Vec::new() };
        own.add("position", format_args!("{:.2}", mover.position));
        own.add("velocity", format_args!("{:.2}", mover.velocity));
        own.add("stance", describe(&mover.stance, names));

        if let Some(ground) = mover.ground {
            own.add(
                "ground",
                format_args!(
                    "{:.2} {}",
                    ground.normal,
                    ground.surface.map_or("", |surface| names.of(surface))
                ),
            );
        }

        if let Some(force) = mover.ruling_force() {
            own.add("force", format_args!("{:.2} at priority {}", force.velocity, force.priority));
        }

        let features = self.entries.iter().map(|entry| {
            let mut section = SnapshotSection { name: entry.allocation.name, lines: Vec::new() };
            if let Some(slot) = self.slot(entry, mover) {
                entry.feature.describe(&slot.state, names, &mut section);
            }
            section
        });

        MoveSnapshot {
            mode: mover.mode,
            mode_name: self.mode_name(mover.mode),
            sections: [own].into_iter().chain(features).collect(),
        }
    }
}
