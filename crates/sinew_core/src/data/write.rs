//! The serde serializer into [`Value`], which writes ids as their names.

use serde::de::value::Error;
use serde::ser::{self, Error as _, Serialize};

use super::{Data, Value};
use crate::Names;

/// Converts `state` to a tree in which ids and tags are names, and extension state has its fields.
///
/// # Errors
/// If it holds an id that `names` does not know, or a number that is not finite. That makes this a
/// check on state that came from outside.
pub fn to_value<T: Serialize + ?Sized>(state: &T, names: &Names) -> Result<Value, String> {
    state.serialize(Writer(names)).map_err(|error| error.to_string())
}

/// One readable line for an event, a refusal or any other value with ids in it.
pub fn describe<T: Serialize + ?Sized>(state: &T, names: &Names) -> String {
    fn words(value: &Value) -> String {
        match (value.as_variant(), &value.data) {
            (Some((name, fields)), Data::Table(_)) if matches!(fields.data, Data::Table(_)) => {
                let given =
                    fields.entries().iter().filter(|field| !matches!(field.value.data, Data::Null));
                let fields: Vec<_> =
                    given.map(|field| format!("{}: {}", field.key, words(&field.value))).collect();
                format!("{name} ({})", fields.join(", "))
            }
            _ => value.to_string(),
        }
    }
    to_value(state, names).map_or_else(|problem| problem, |value| words(&value))
}

#[derive(Clone, Copy)]
struct Writer<'n>(&'n Names);

macro_rules! whole_numbers {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, number: $type) -> Result<Value, Error> {
            Ok(Data::Int(number.into()).into())
        }
    )*};
}

impl<'n> ser::Serializer for Writer<'n> {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Parts<'n>;
    type SerializeTuple = Parts<'n>;
    type SerializeTupleStruct = Parts<'n>;
    type SerializeTupleVariant = Parts<'n>;
    type SerializeMap = Parts<'n>;
    type SerializeStruct = Parts<'n>;
    type SerializeStructVariant = Parts<'n>;

    whole_numbers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    whole_numbers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    fn serialize_bool(self, value: bool) -> Result<Value, Error> {
        Ok(Data::Bool(value).into())
    }

    fn serialize_f32(self, number: f32) -> Result<Value, Error> {
        // 0.1 rather than 0.10000000149, where that reads back to the same bits.
        let short = number.to_string().parse::<f64>().ok().filter(|short| *short as f32 == number);
        self.serialize_f64(short.unwrap_or(number.into()))
    }

    fn serialize_f64(self, number: f64) -> Result<Value, Error> {
        number
            .is_finite()
            .then(|| Data::Float(number).into())
            .ok_or_else(|| Error::custom("a number is not finite"))
    }

    fn serialize_char(self, character: char) -> Result<Value, Error> {
        self.collect_str(&character)
    }

    fn serialize_str(self, text: &str) -> Result<Value, Error> {
        Ok(Data::Text(text.to_owned()).into())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value, Error> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<Value, Error> {
        Ok(Value::default())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Error> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<Value, Error> {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &str) -> Result<Value, Error> {
        self.serialize_none()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<Value, Error> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &str,
        inner: &T,
    ) -> Result<Value, Error> {
        let inner = inner.serialize(self)?;
        match (name.split_once(':'), &inner.data) {
            (Some(("$id", kind)), Data::Int(raw)) => match self.0.name(kind, *raw as u32) {
                Some(name) => self.serialize_str(name),
                // Only a scenario gives pawns names.
                None if kind == "pawn" => Ok(inner),
                None => Err(Error::custom(format!("this content has no {kind} with the id {raw}"))),
            },
            (Some(("$state", _)), Data::List(bytes)) => {
                let bytes: Vec<_> =
                    bytes.iter().filter_map(Value::as_number).map(|byte| byte as u8).collect();
                super::state::decode_named(&bytes, self.0)
                    .ok_or_else(|| Error::custom("an extension's state is not valid"))
            }
            _ => Ok(inner),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        inner: &T,
    ) -> Result<Value, Error> {
        Ok(Value::table([(variant.to_owned(), inner.serialize(self)?)]))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'n>, Error> {
        Ok(Parts { writer: self, variant: None, keys: None, values: Vec::new() })
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'n>, Error> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts<'n>, Error> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts<'n>, Error> {
        Ok(Parts { variant: Some(variant), ..self.serialize_seq(None)? })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'n>, Error> {
        Ok(Parts { keys: Some(Vec::new()), ..self.serialize_seq(None)? })
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts<'n>, Error> {
        self.serialize_map(None)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts<'n>, Error> {
        Ok(Parts { variant: Some(variant), ..self.serialize_map(None)? })
    }
}

/// A list being gathered, or a table if it has keys.
struct Parts<'n> {
    writer: Writer<'n>,
    variant: Option<&'static str>,
    keys: Option<Vec<String>>,
    values: Vec<Value>,
}

impl Parts<'_> {
    fn push<T: Serialize + ?Sized>(&mut self, key: Option<&str>, value: &T) -> Result<(), Error> {
        if let Some((keys, key)) = self.keys.as_mut().zip(key) {
            keys.push(key.to_owned());
        }
        self.values.push(value.serialize(self.writer)?);
        Ok(())
    }

    fn finish(self) -> Result<Value, Error> {
        let value = match self.keys {
            Some(keys) => Value::table(keys.into_iter().zip(self.values)),
            None => Data::List(self.values).into(),
        };

        Ok(match self.variant {
            Some(variant) => Value::table([(variant.to_owned(), value)]),
            None => value,
        })
    }
}

macro_rules! parts {
    ($($trait:ident::$method:ident($($key:ident)?)),*) => {$(
        impl ser::$trait for Parts<'_> {
            type Ok = Value;
            type Error = Error;
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Error> {
                self.push(None$(.or(Some($key)))?, value)
            }
            fn end(self) -> Result<Value, Error> {
                self.finish()
            }
        }
    )*};
}

parts!(
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(key),
    SerializeStructVariant::serialize_field(key)
);

impl ser::SerializeMap for Parts<'_> {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        let key = key.serialize(self.writer)?.to_string();
        self.keys.get_or_insert_default().push(key);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.push(None, value)
    }

    fn end(self) -> Result<Value, Error> {
        self.finish()
    }
}
