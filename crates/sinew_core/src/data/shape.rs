//! Listing an enum's variants and their fields, so that patterns over it can be checked.

use serde::de::value::{Error, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};

type Keys = &'static [&'static str];

/// Each variant of the enum `T` by its serde name, with the names of its fields if it has any.
#[doc(hidden)]
pub fn variants_of<T: DeserializeOwned>() -> Vec<(&'static str, Keys)> {
    let probe = |variant| {
        let mut found: Keys = &[];
        let _ = T::deserialize(Probe { variant, found: &mut found });
        found
    };

    probe(None).iter().map(|name| (*name, probe(Some(name)))).collect()
}

/// A deserializer that records the names that a derived `Deserialize` asks for, and then fails.
struct Probe<'f> {
    variant: Option<&'static str>,
    found: &'f mut Keys,
}

impl Probe<'_> {
    fn note<T>(self, names: Keys) -> Result<T, Error> {
        *self.found = names;
        Err(Error::custom(""))
    }
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        self.note(&[])
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: Keys,
        _: V,
    ) -> Result<V::Value, Error> {
        self.note(fields)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: Keys,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.variant.is_some() { visitor.visit_enum(self) } else { self.note(variants) }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map identifier ignored_any
    }
}

impl<'de> de::EnumAccess<'de> for Probe<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<(S::Value, Self), Error> {
        let name = self.variant.take().unwrap_or_default();
        Ok((seed.deserialize(StrDeserializer::<Error>::new(name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.note(&[])
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, _: V) -> Result<V::Value, Error> {
        self.note(&[])
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Keys, _: V) -> Result<V::Value, Error> {
        self.note(fields)
    }
}
