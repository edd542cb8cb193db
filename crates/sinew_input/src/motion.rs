//! Motion commands as a pack defines them, and the stick directions that they are made of.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::{Time, Vec2};

/// The most steps in a motion.
pub(crate) const MAX_STEPS: usize = 32;

/// A stick direction as its digit on a number pad: 5 is neutral, 2 down, 8 up and 6 forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Direction(u8);

/// Which way on the screen is forward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Facing {
    /// The stick's right is forward.
    #[default]
    Right,
    /// The stick's left is forward.
    Left,
}

impl Direction {
    /// The direction of a stick, with its right as forward. Each axis counts once it passes the
    /// dead zone, so diagonals win.
    pub fn of_stick(stick: Vec2, dead_zone: f32) -> Self {
        let side = |axis: f32| 1 + u8::from(axis > dead_zone) - u8::from(axis < -dead_zone);
        Self(1 + side(stick.x) + 3 * side(stick.y))
    }

    /// The direction's digit.
    pub fn digit(self) -> u8 {
        self.0
    }

    /// The direction's column and row on the number pad, each from 0 to 2.
    fn grid(self) -> (u8, u8) {
        let index = self.0.clamp(1, 9) - 1;
        (index % 3, index / 3)
    }

    pub(crate) fn seen_from(self, facing: Facing) -> Self {
        let (column, row) = self.grid();
        if facing == Facing::Left { Self(3 - column + 3 * row) } else { self }
    }

    /// Whether holding this charges `other`: down-back charges both down and back.
    pub(crate) fn charges(self, other: Self) -> bool {
        let (held_column, held_row) = self.grid();
        let (column, row) = other.grid();
        let column_fits = column == 1 || column == held_column;
        let row_fits = row == 1 || row == held_row;

        self == other || (other.0 != 5 && column_fits && row_fits)
    }
}

/// Digits, with a charged one in brackets: `236`, `[4]6`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Notation(pub(crate) Vec<(Direction, bool)>);

sinew_core::schema_as_text!(
    Notation,
    "Number-pad digits, with a charged one in brackets: \"236\", \"[4]6\"."
);

impl TryFrom<String> for Notation {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut steps = Vec::new();
        let mut rest = text.as_bytes();
        while !rest.is_empty() {
            let (digit, charged, after) = match rest {
                [b'[', digit @ b'1'..=b'9', b']', after @ ..] => (digit, true, after),
                [digit @ b'1'..=b'9', after @ ..] => (digit, false, after),
                _ => {
                    return Err(format!(
                        "`{text}` is not a motion\nuse number-pad digits, as in \"236\" or \"[4]6\""
                    ));
                }
            };

            steps.push((Direction(digit - b'0'), charged));
            rest = after;
        }

        if !(2..=MAX_STEPS).contains(&steps.len()) {
            return Err(format!("a motion has from 2 to {} steps", MAX_STEPS));
        }
        Ok(Self(steps))
    }
}

/// A motion command, as `[motions.NAME]` defines it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MotionDef {
    /// The ways to make the motion. Other directions may come between the steps.
    pub(crate) inputs: Vec<Notation>,
    /// How old a step may be. By default, `motion_window` under `[input]`.
    pub window: Option<Time>,
    /// How long a charge is held. By default, `motion_charge` under `[input]`.
    pub charge: Option<Time>,
    /// Whether any one of the steps must have been held for the charge time.
    pub held_step: bool,
    /// Whether no other direction may come between the steps or after them.
    pub strict: bool,
    /// When several commands match, the highest wins, and then the longest.
    pub priority: i32,
    /// Whether releasing the button counts, as well as pressing it.
    pub negative_edge: bool,
}

impl MotionDef {
    pub(crate) fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }
}
