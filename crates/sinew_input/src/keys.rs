//! What one binding listens to.

use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::Control;

/// A control, with up to three buttons that must be down before it: `"W"`, `"Ctrl+S"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Keys {
    control: Control,
    /// The held buttons, sorted so that `Ctrl+Shift+S` equals `Shift+Ctrl+S`.
    held: [Option<Control>; 3],
}

impl Keys {
    /// The control that gives the value.
    pub fn control(self) -> Control {
        self.control
    }

    /// The buttons that must be down first.
    pub fn held(self) -> impl Iterator<Item = Control> {
        self.held.into_iter().flatten()
    }

    /// These keys with one more button to hold, or `None` if there are three already.
    pub fn holding(mut self, button: Control) -> Option<Self> {
        if !self.held.contains(&Some(button)) {
            *self.held.iter_mut().find(|slot| slot.is_none())? = Some(button);
            self.held.sort();
        }
        Some(self)
    }

    /// Whether one press would answer to both: the same held buttons, and a signal in common.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.held == other.held
            && self.control.signals().iter().any(|signal| other.control.signals().contains(signal))
    }
}

impl From<Control> for Keys {
    fn from(control: Control) -> Self {
        Self { control, held: [None; 3] }
    }
}

impl fmt::Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for button in self.held() {
            write!(f, "{button}+")?;
        }
        self.control.fmt(f)
    }
}

impl FromStr for Keys {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.rsplit('+');
        let control: Control = parts.next().unwrap_or_default().parse()?;
        parts.try_fold(Self::from(control), |keys, part| match part.parse::<Control>()? {
            button if button.axes() > 0 => {
                Err(format!("`{button}` is an axis, and only a button can come before `+`"))
            }
            button => {
                keys.holding(button).ok_or_else(|| "at most three buttons can be held".into())
            }
        })
    }
}

impl TryFrom<String> for Keys {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Keys> for String {
    fn from(keys: Keys) -> Self {
        keys.to_string()
    }
}

impl JsonSchema for Keys {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Keys".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "description": "A control, after any held buttons: \"Ctrl+S\".", "allOf": [generator.subschema_for::<Control>()] })
    }
}
