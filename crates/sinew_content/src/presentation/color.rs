//! Colours, as a pack writes them.

use serde::Deserialize;

/// A colour in sRGB, written as `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Rgb(pub [u8; 3]);

sinew_core::schema_as_text!(Rgb, "A colour, written as `#rrggbb`.");

impl TryFrom<String> for Rgb {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bytes = text.strip_prefix('#').and_then(|digits| hex::FromHex::from_hex(digits).ok());
        bytes
            .map(Self)
            .ok_or_else(|| "a colour is `#` and six hexadecimal digits, as in \"#ff8000\"".into())
    }
}
