//! The state of an extension, held as a few bytes inside the world.

use arrayvec::ArrayVec;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::error::{Cause, Error};
use super::{Loader, Value, to_value};
use crate::Names;

/// What an extension may keep between ticks: up to 40 bytes of `Copy` data.
///
/// `#[derive(Clone, Copy, Default, Serialize, Deserialize)]` is all that it takes. The state is then
/// in snapshots, hashes and saves, and the sync test names its fields.
pub trait PlainState: Copy + Default + Serialize + DeserializeOwned + 'static {}

impl<T: Copy + Default + Serialize + DeserializeOwned + 'static> PlainState for T {}

/// Which extension's state some [`StateBytes`] hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct StateKind(u16);

/// A [`PlainState`] in its snapshot form, after its kind. Empty means the default state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "$state:")]
#[doc(hidden)]
pub struct StateBytes(ArrayVec<u8, 64>);

impl StateBytes {
    /// Encodes `state`. Returns `None` if a hand-written `Serialize` made it too large.
    pub fn new<S: PlainState>(kind: StateKind, state: &S) -> Option<Self> {
        // A variable-length integer is at most half as long again as its type.
        const { assert!(size_of::<S>() <= 40, "an extension's state is at most 40 bytes") };
        let mut buffer = [0; 64];
        let bytes = postcard::to_slice(&(kind.0, state), &mut buffer).ok()?;
        Some(Self(bytes.iter().copied().collect()))
    }

    /// The extension that the state belongs to, or `None` if it is empty.
    pub fn kind(&self) -> Option<StateKind> {
        postcard::from_bytes(&self.0).ok().map(StateKind)
    }

    /// Decodes the state, or gives the default if there is none.
    pub fn get<S: PlainState>(&self) -> S {
        decode(&self.0).unwrap_or_default()
    }
}

fn decode<S: PlainState>(bytes: &[u8]) -> Option<S> {
    postcard::from_bytes::<(u16, S)>(bytes).ok().map(|(_, state)| state)
}

/// Turns one extension's state to named values and back.
#[derive(Clone, Debug)]
pub(crate) struct StateCodec {
    name: String,
    to_value: fn(&[u8], &Names) -> Option<Value>,
    from_value: for<'a> fn(&mut Loader<'a>, &'a Value, StateKind) -> Option<StateBytes>,
}

impl Names {
    /// Registers `S` as the state of the extension called `name`.
    #[doc(hidden)]
    pub fn declare_state<S: PlainState>(&mut self, name: &str) -> StateKind {
        let known = self.states.iter().position(|codec| codec.name == name);
        let index = known.unwrap_or_else(|| {
            self.states.push(StateCodec {
                name: name.to_owned(),
                to_value: |bytes, names| to_value(&decode::<S>(bytes)?, names).ok(),
                from_value: |loader, value, kind| StateBytes::new(kind, &loader.read::<S>(value)?),
            });
            self.states.len() - 1
        });

        StateKind(index as u16)
    }
}

/// Converts state bytes to `{ extension = { its fields } }`, or to null for no state.
pub(super) fn decode_named(bytes: &[u8], names: &Names) -> Option<Value> {
    if bytes.is_empty() {
        return Some(Value::default());
    }
    let codec = names.states.get(usize::from(postcard::from_bytes::<u16>(bytes).ok()?))?;
    Some(Value::table([(codec.name.clone(), (codec.to_value)(bytes, names)?)]))
}

/// The reverse of [`decode_named`].
pub(super) fn encode_named<'a>(
    loader: &mut Loader<'a>,
    value: &'a Value,
) -> Result<ArrayVec<u8, 64>, Error> {
    let Some((name, fields)) = value.as_variant() else { return Ok(ArrayVec::new()) };
    let index = loader.names.states.iter().position(|codec| codec.name == name);
    let index = index.ok_or_else(|| Cause::UnknownName { kind: "extension", name: name.into() })?;
    let from_value = loader.names.states[index].from_value;
    Ok(from_value(loader, fields, StateKind(index as u16)).ok_or(Cause::Reported)?.0)
}
