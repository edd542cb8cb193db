//! The parts of a world that leave the server, and the world that a client makes of them.
//!
//! This is how `sinew_net` reaches into a pawn. It changes with that crate, and is not for games.

mod forecast;
mod others;
mod owner;
mod picture;

pub use forecast::Forecast;
pub use others::{Likeness, Telling, tell_others, tell_owner};
pub use owner::Share;
pub use picture::{Picture, Pose};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sinew_core::data::check_state;

use crate::Content;
pub use crate::riding::Ride;

/// Adds a value's bytes to `bytes`.
fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("state is plain data");
}

/// Reads a value whose ids `content` has, and whose numbers are finite.
fn read<T: Serialize + DeserializeOwned>(content: &Content, bytes: &[u8]) -> Result<T, String> {
    let value = postcard::from_bytes(bytes).map_err(|error| error.to_string())?;
    check_state(&value, content.names()).map(|()| value)
}

impl crate::Pawn {
    /// When the game or an ability last set its aim.
    #[doc(hidden)]
    pub fn turned_at(&self) -> sinew_core::Tick {
        self.turned_at
    }
}
