//! The units that a heading, a row of units or a cell may name.

/// What a column measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Measure {
    Length,
    Time,
    Angle,
    Speed,
    Acceleration,
    RateOfFire,
    /// A number of rounds, of points of damage, or the like.
    Amount,
}

use Measure::*;

/// The columns that hold one number, by what they measure.
const COLUMNS: [(Measure, &[&str]); 7] = [
    (Length, &["range", "falloff", "blast", "noise"]),
    (Time, &["reload", "draw", "fuse", "windup", "active"]),
    (Angle, &["spread", "fov", "arc"]),
    (Speed, &["speed"]),
    (Acceleration, &["gravity"]),
    (RateOfFire, &["rpm"]),
    (
        Amount,
        &[
            "damage",
            "far_damage",
            "penetration",
            "burst",
            "pellets",
            "magazine",
            "reserve",
            "kick",
            "stack",
            "weight",
        ],
    ),
];

/// Each unit's measure, its size in Sinew's own unit, and its names in lower case with no spaces.
const UNITS: [(Measure, f64, &[&str]); 21] = [
    (Length, 1.0, &["m", "metre", "metres", "meter", "meters"]),
    (Length, 0.01, &["cm", "uu", "centimetres", "centimeters"]),
    (Length, 0.001, &["mm"]),
    (Length, 1000.0, &["km"]),
    (Length, 0.3048, &["ft", "foot", "feet"]),
    (Length, 0.9144, &["yd", "yard", "yards"]),
    (Time, 1.0, &["s", "sec", "secs", "second", "seconds"]),
    (Time, 0.001, &["ms", "msec", "milliseconds"]),
    (Time, 1.0 / 60.0, &["f", "frame", "frames"]),
    (Angle, 1.0, &["°", "º", "deg", "degree", "degrees"]),
    (Angle, 180.0 / std::f64::consts::PI, &["rad", "radians"]),
    (Angle, 0.18 / std::f64::consts::PI, &["mrad"]),
    (Angle, 1.0 / 60.0, &["moa"]),
    (Speed, 1.0, &["m/s", "mps"]),
    (Speed, 0.01, &["cm/s", "uu/s"]),
    (Speed, 1.0 / 3.6, &["km/h", "kph"]),
    (Speed, 0.3048, &["ft/s", "fps"]),
    (Acceleration, 1.0, &["m/s²", "m/s2", "m/s^2"]),
    (RateOfFire, 1.0, &["rpm", "/min", "rounds/min", "shots/min", "1/min"]),
    (RateOfFire, 60.0, &["rps", "hz", "/s", "rounds/s", "shots/s", "1/s"]),
    (
        Amount,
        1.0,
        &[
            "hp", "dmg", "points", "pts", "rounds", "rds", "shots", "pellets", "x", "×", "#",
            "count",
        ],
    ),
];

/// The unit with this name, as its measure and its size.
fn find(name: &str) -> Option<(Measure, f64)> {
    let name = name.trim_matches(['(', ')', '[', ']', '（', '）', '.', ' ']).to_lowercase();
    let name = name.strip_prefix("in ").unwrap_or(&name).replace(' ', "");
    UNITS
        .iter()
        .find(|(.., names)| names.contains(&name.as_str()))
        .map(|&(measure, size, _)| (measure, size))
}

/// Whether a cell is the name of a unit.
pub(super) fn is_unit(name: &str) -> bool {
    find(name).is_some() || name.trim_matches(['(', ')', '[', ']']) == "%"
}

impl Measure {
    /// What the column with this key measures, if it holds one number.
    pub(super) fn of_column(key: &str) -> Option<Self> {
        COLUMNS.iter().find(|(_, keys)| keys.contains(&key)).map(|(measure, _)| *measure)
    }

    /// The size of the unit that follows a number in a cell.
    pub(super) fn size_in_cell(self, unit: &str) -> Result<f64, String> {
        find(unit)
            .filter(|(measure, _)| *measure == self)
            .map(|(_, size)| size)
            .ok_or_else(|| self.refusal(unit))
    }

    /// The size of the unit that a heading or a row of units gives a whole column. Words that are no unit, as in
    /// "Range (most)", give none. An amount may be of anything.
    pub(super) fn size_in_heading(self, unit: &str) -> Result<Option<f64>, String> {
        match find(unit).filter(|_| self != Amount) {
            Some((measure, size)) if measure == self => Ok(Some(size)),
            Some(_) => Err(self.refusal(unit)),
            None => Ok(None),
        }
    }

    fn refusal(self, unit: &str) -> String {
        let own = match self {
            Length => ", in metres",
            Time => ", in seconds",
            Angle => ", in degrees",
            Speed => ", in m/s",
            Acceleration => ", in m/s²",
            RateOfFire => ", in shots a minute",
            Amount => "",
        };
        format!("`{unit:.40}` is no unit of this column; write the number alone{own}")
    }
}
