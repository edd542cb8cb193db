//! Checking state that came from a socket, without building a tree of it.

use serde::de::value::Error;
use serde::ser::{self, Error as _, Serialize};

use super::to_value;
use crate::Names;

/// Checks what [`to_value`] does, and allocates only for the state of extensions.
///
/// # Errors
/// If `state` holds an id that `names` does not know, or a number that is not finite.
#[doc(hidden)]
pub fn check_state<T: Serialize + ?Sized>(state: &T, names: &Names) -> Result<(), String> {
    state.serialize(Checker { names, kind: None }).map_err(|error| error.to_string())
}

#[derive(Clone, Copy)]
struct Checker<'n> {
    names: &'n Names,
    /// The kind of id that the next number is.
    kind: Option<&'static str>,
}

type Checked = Result<(), Error>;

macro_rules! accept {
    ($($method:ident($($type:ty),*) -> $out:ty),* $(,)?) => {$(
        fn $method(self, $(_: $type),*) -> Result<$out, Error> {
            Ok(self.into())
        }
    )*};
}

impl From<Checker<'_>> for () {
    fn from(_: Checker<'_>) {}
}

impl ser::Serializer for Checker<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    accept! {
        serialize_bool(bool) -> (), serialize_char(char) -> (), serialize_u8(u8) -> (),
        serialize_i8(i8) -> (), serialize_i16(i16) -> (), serialize_i32(i32) -> (),
        serialize_i64(i64) -> (), serialize_u64(u64) -> (), serialize_str(&str) -> (),
        serialize_bytes(&[u8]) -> (), serialize_none() -> (), serialize_unit() -> (),
        serialize_unit_struct(&str) -> (), serialize_unit_variant(&str, u32, &str) -> (),
        serialize_seq(Option<usize>) -> Self, serialize_tuple(usize) -> Self,
        serialize_map(Option<usize>) -> Self, serialize_struct(&str, usize) -> Self,
        serialize_tuple_struct(&str, usize) -> Self,
        serialize_tuple_variant(&str, u32, &str, usize) -> Self,
        serialize_struct_variant(&str, u32, &str, usize) -> Self,
    }

    fn serialize_u16(self, number: u16) -> Checked {
        self.serialize_u32(number.into())
    }

    fn serialize_u32(self, raw: u32) -> Checked {
        match self.kind.filter(|&kind| kind != "pawn" && self.names.name(kind, raw).is_none()) {
            Some(kind) => {
                Err(Error::custom(format!("this content has no {kind} with the id {raw}")))
            }
            None => Ok(()),
        }
    }

    fn serialize_f32(self, number: f32) -> Checked {
        self.serialize_f64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Checked {
        number.is_finite().then_some(()).ok_or_else(|| Error::custom("a number is not finite"))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Checked {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        inner: &T,
    ) -> Checked {
        if name == "$state:" {
            return to_value(&Newtype(name, inner), self.names).map(drop).map_err(Error::custom);
        }
        inner.serialize(Self { kind: name.strip_prefix("$id:"), ..self })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        _: &str,
        inner: &T,
    ) -> Checked {
        inner.serialize(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

struct Newtype<'a, T: ?Sized>(&'static str, &'a T);

impl<T: Serialize + ?Sized> Serialize for Newtype<'_, T> {
    fn serialize<S: ser::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(self.0, self.1)
    }
}

macro_rules! check_parts {
    ($($trait:ident { $($method:ident($($key:ty)?)),* })*) => {$(
        impl ser::$trait for Checker<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? part: &T) -> Checked {
                part.serialize(*self)
            })*

            fn end(self) -> Checked {
                Ok(())
            }
        }
    )*};
}

check_parts! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(&'static str) }
    SerializeStructVariant { serialize_field(&'static str) }
}
