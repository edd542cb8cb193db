//! The state of an extension, held as bytes inside the world.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::error::{Cause, Error};
use super::{Loader, Value, to_value};
use crate::Names;

/// What a step, a system or a holder may keep between ticks: any data, up to 16 MiB when serialised.
///
/// `#[derive(Clone, Default, Serialize, Deserialize)]` is all that it takes. The state is then
/// in snapshots, hashes and saves, and the sync test names its fields.
pub trait RollbackState: Clone + Default + Serialize + DeserializeOwned + 'static {}

impl<T: Clone + Default + Serialize + DeserializeOwned + 'static> RollbackState for T {}

/// What a movement feature may keep between ticks: a [`RollbackState`] that is `Copy`.
///
/// `#[derive(Clone, Copy, Default, Serialize, Deserialize)]` is all that it takes. The state is then
/// in snapshots, hashes and saves, and the sync test names its fields.
pub trait PlainState: Copy + Default + Serialize + DeserializeOwned + 'static {}

impl<T: Copy + Default + Serialize + DeserializeOwned + 'static> PlainState for T {}

/// Which extension's state some [`StateBytes`] hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub struct StateKind(u16);

/// The most bytes of one state.
const MAX_BYTES: usize = 16 << 20;

/// Small states are held with no allocation.
type Bytes = SmallVec<[u8; 64]>;

/// A [`RollbackState`] in its snapshot form, after its kind. Empty means the default state.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "$state:")]
#[doc(hidden)]
pub struct StateBytes(Bytes);

impl Clone for StateBytes {
    #[inline]
    fn clone(&self) -> Self {
        Self(Bytes::from_slice(&self.0))
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.0.clear();
        if !source.0.is_empty() {
            self.0.extend_from_slice(&source.0);
        }
    }
}

impl StateBytes {
    /// Encodes `state`. Returns `None` if it is over the limit, or its `Serialize` fails.
    pub fn new<S: RollbackState>(kind: StateKind, state: &S) -> Option<Self> {
        let bytes = postcard::to_extend(&(kind.0, state), Bytes::new()).ok()?;
        (bytes.len() <= MAX_BYTES).then_some(Self(bytes))
    }

    /// Becomes a state of `kind` that postcard has encoded already, and keeps its memory. Returns false, and changes
    /// nothing, if the state is over the limit.
    pub fn assign(&mut self, kind: StateKind, encoded: &[u8]) -> bool {
        let mut buffer = [0; 3];
        let Ok(prefix) = postcard::to_slice(&kind.0, &mut buffer) else { return false };
        if prefix.len() + encoded.len() > MAX_BYTES {
            return false;
        }

        self.0.clear();
        self.0.extend_from_slice(prefix);
        self.0.extend_from_slice(encoded);
        true
    }

    /// The extension that the state belongs to, or `None` if it is empty.
    #[inline]
    pub fn kind(&self) -> Option<StateKind> {
        match self.0.first() {
            // postcard writes a number below 128 as that one byte.
            Some(&small @ ..128) => Some(StateKind(small.into())),
            _ => postcard::from_bytes(&self.0).ok().map(StateKind),
        }
    }

    /// Decodes the state, or gives the default if there is none.
    pub fn get<S: RollbackState>(&self) -> S {
        decode(&self.0).unwrap_or_default()
    }
}

fn decode<S: RollbackState>(bytes: &[u8]) -> Option<S> {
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
    pub fn declare_state<S: RollbackState>(&mut self, name: &str) -> StateKind {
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

    /// The names that kinds of state have been declared with.
    #[doc(hidden)]
    pub fn state_names(&self) -> impl Iterator<Item = &str> {
        self.states.iter().map(|codec| codec.name.as_str())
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
pub(super) fn encode_named<'a>(loader: &mut Loader<'a>, value: &'a Value) -> Result<Bytes, Error> {
    let Some((name, fields)) = value.as_variant() else { return Ok(Bytes::new()) };
    let index = loader.names.states.iter().position(|codec| codec.name == name);
    let index = index.ok_or_else(|| Cause::UnknownName { kind: "extension", name: name.into() })?;
    let from_value = loader.names.states[index].from_value;
    Ok(from_value(loader, fields, StateKind(index as u16)).ok_or(Cause::Reported)?.0)
}
