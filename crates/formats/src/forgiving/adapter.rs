//! A serde deserializer that sits between a parser and our derived types, and tidies what passes.

use std::cell::Cell;
use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor};

use super::Keys;
use super::markers::{LIST_OR_RECORD, VERBATIM};
use super::scalar::{Converted, Scalar};
use super::words;
use crate::limits;

/// What holds for a whole document.
pub(super) struct Document {
    pub keys: Keys,
    /// Whether words may go without quotes, as in RON.
    pub bare_words: bool,
    pub items: Cell<usize>,
    pub item_limit: usize,
}

/// Where in the document a value is.
#[derive(Clone, Copy)]
struct Context<'a> {
    document: &'a Document,
    /// The key under which it stands.
    key: &'static str,
}

/// Wraps a deserializer, and every seed and visitor through which more input is reached.
pub(super) struct Forgiving<'a, T> {
    inner: T,
    context: Context<'a>,
}

impl<'a, D> Forgiving<'a, D> {
    pub fn new(inner: D, document: &'a Document) -> Self {
        Context { document, key: "the file" }.wrap(inner)
    }
}

impl<'a> Context<'a> {
    fn wrap<T>(self, inner: T) -> Forgiving<'a, T> {
        Forgiving { inner, context: self }
    }

    fn count_item<E: de::Error>(self, in_this_list: &mut usize) -> Result<(), E> {
        *in_this_list += 1;
        self.document.items.update(|items| items + 1);
        if *in_this_list > limits::LIST_ITEMS || self.document.items.get() > self.document.item_limit {
            let key = self.key;
            let list = limits::LIST_ITEMS;
            let all = self.document.item_limit;
            return Err(E::custom(format!(
                "`{key}` is too long: the limit is {list} items a list, {all} a file"
            )));
        }
        Ok(())
    }
}

impl<'de, D: Deserializer<'de>> Forgiving<'_, D> {
    fn scalar<T>(self, convert: impl FnOnce(Scalar) -> Result<T, String>) -> Result<T, D::Error> {
        Converted { key: self.context.key, convert }.read(self.inner, self.context.document)
    }

    fn container<V: Visitor<'de>>(self, shape: Shape, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_any(Container { visitor, shape, context: self.context })
    }
}

macro_rules! whole_numbers {
    ($($deserialize:ident $visit:ident $number:ty,)*) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            let key = self.context.key;
            // The type's own refusal is its remedy.
            self.scalar(|scalar| {
                let number = scalar.whole(key)?;
                let visit = |number| visitor.$visit::<de::value::Error>(number).map_err(|remedy| remedy.to_string());
                let misfit = if number < 0 && <$number>::MIN == 0 { "it cannot be negative" } else { "it is far too large" };
                (<$number>::try_from(number).map_err(|_| misfit.to_owned()).and_then(visit))
                    .map_err(|remedy| format!("{key} {number} is out of range: {remedy}"))
            })
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Forgiving<'_, D> {
    type Error = D::Error;

    whole_numbers! {
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64,
    }

    // Whatever asks for no shape in particular gets a scalar, as text.
    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct tuple_struct identifier
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_string(self.scalar(|scalar| Ok(scalar.text()))?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let key = self.context.key;
        visitor.visit_bool(self.scalar(|scalar| scalar.flag(key))?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let key = self.context.key;
        visitor.visit_f64(self.scalar(|scalar| scalar.number(key))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        let what = format!("a choice for `{}`", self.context.key);
        let word = self.scalar(|scalar| words::choose(&scalar.text(), choices, &what))?;
        visitor.visit_enum(StrDeserializer::new(word))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_option(self.context.wrap(visitor))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        if name == VERBATIM {
            visitor.visit_newtype_struct(self.inner)
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.container(Shape::List, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, D::Error> {
        self.container(Shape::List, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.container(Shape::Map, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.container(
            if name == LIST_OR_RECORD { Shape::ListOrRecord(keys) } else { Shape::Record(keys) },
            visitor,
        )
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_ignored_any(visitor)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Forgiving<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(self.context.wrap(input))
    }
}

/// The visitor of an option.
impl<'de, V: Visitor<'de>> Visitor<'de> for Forgiving<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_none<E: de::Error>(self) -> Result<V::Value, E> {
        self.inner.visit_none()
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<V::Value, D::Error> {
        self.inner.visit_some(self.context.wrap(input))
    }
}

#[derive(Clone, Copy)]
enum Shape {
    List,
    Map,
    Record(&'static [&'static str]),
    ListOrRecord(&'static [&'static str]),
}

struct Container<'a, V> {
    visitor: V,
    shape: Shape,
    context: Context<'a>,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Container<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shape {
            Shape::List => write!(f, "a list in [ ] for `{}`", self.context.key),
            _ => write!(f, "keys with values for `{}`", self.context.key),
        }
    }

    /// `null` and `()` hold nothing.
    fn visit_unit<E: de::Error>(self) -> Result<V::Value, E> {
        if self.context.document.bare_words && matches!(self.shape, Shape::List) {
            // RON reports an unquoted word in this way too, and it must not be lost.
            return Err(E::invalid_type(de::Unexpected::Other("a word"), &self));
        }
        match self.shape {
            Shape::List => self.visitor.visit_seq(de::value::SeqDeserializer::new(std::iter::empty::<()>())),
            _ if self.context.document.bare_words => {
                Err(E::invalid_type(de::Unexpected::Other("no key"), &self))
            }
            _ => self.visitor.visit_map(de::value::MapDeserializer::new(std::iter::empty::<((), ())>())),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<V::Value, A::Error> {
        if matches!(self.shape, Shape::Map | Shape::Record(_)) {
            // The game's server writes an empty record as an empty list.
            if self.context.document.keys == Keys::IgnoreUnknown
                && items.next_element::<de::IgnoredAny>()?.is_none()
            {
                return self.visit_unit();
            }
            return Err(A::Error::invalid_type(de::Unexpected::Seq, &self));
        }
        self.visitor.visit_seq(Items { items, shape: self.shape, context: self.context, count: 0 })
    }

    fn visit_map<A: MapAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        if matches!(self.shape, Shape::List) {
            return Err(A::Error::invalid_type(de::Unexpected::Map, &self));
        }
        self.visitor.visit_map(Items { items, shape: self.shape, context: self.context, count: 0 })
    }
}

struct Items<'a, A> {
    items: A,
    shape: Shape,
    context: Context<'a>,
    count: usize,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Items<'_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        let item = self.items.next_element_seed(self.context.wrap(seed))?;
        item.map(|item| self.context.count_item(&mut self.count).map(|()| item)).transpose()
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Items<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        let (Shape::Record(keys) | Shape::ListOrRecord(keys)) = self.shape else {
            self.context.count_item(&mut self.count)?;
            return self.items.next_key_seed(self.context.wrap(seed));
        };
        let Some(key) =
            self.items.next_key_seed(Key { shape: self.shape, keys, others: self.context.document.keys })?
        else {
            return Ok(None);
        };
        self.context.key = key;
        seed.deserialize(StrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.items.next_value_seed(self.context.wrap(seed))
    }
}

/// Reads a key as the struct spells it. One to ignore becomes empty, which no struct has.
struct Key {
    shape: Shape,
    keys: &'static [&'static str],
    others: Keys,
}

impl<'de> DeserializeSeed<'de> for Key {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<&'static str, D::Error> {
        input.deserialize_any(self)
    }
}

impl Visitor<'_> for Key {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, typed: &str) -> Result<&'static str, E> {
        match self.others {
            Keys::Strict => words::choose(typed, self.keys, "a key here").map_err(E::custom),
            // Elsewhere synonyms would only cost time.
            Keys::IgnoreUnknown if matches!(self.shape, Shape::ListOrRecord(_)) => {
                Ok(words::pick(typed, self.keys).unwrap_or_default())
            }
            Keys::IgnoreUnknown => {
                Ok(self.keys.iter().copied().find(|key| key.eq_ignore_ascii_case(typed)).unwrap_or_default())
            }
        }
    }
}
