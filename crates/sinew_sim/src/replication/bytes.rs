//! State as the bytes that a snapshot holds.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sinew_core::data::check_state;

use crate::content::Content;

/// Adds a value's bytes to `bytes`.
pub(super) fn append_bytes(value: &impl Serialize, bytes: &mut Vec<u8>) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("state is plain data");
}

/// Reads a value whose ids `content` has, and whose numbers are finite.
pub(super) fn read_checked<T: Serialize + DeserializeOwned>(
    content: &Content,
    bytes: &[u8],
) -> Result<T, String> {
    let value = postcard::from_bytes(bytes).map_err(|error| error.to_string())?;
    check_state(&value, content.names())?;
    Ok(value)
}
