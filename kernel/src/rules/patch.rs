//! Definitions and the patches that change them, each pair declared once.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer, UnitDeserializer};
use serde::{Deserialize, Serialize, de};

/// Declares a definition with its defaults, and a patch in which every field is optional.
///
/// With `by id`, both also have an `id`, and the patch has `extends` and `remove`.
macro_rules! patchable {
    ($(#[$doc:meta])* $name:ident, $patch:ident by id { $($fields:tt)* }) => {
        patchable!(@declare $(#[$doc])* $name, $patch
            [/// Its name.
            id: String]
            [/// A known id is patched, and a new one added.
            id: String,
            /// Starts from a copy of the one with this id.
            #[serde(skip_serializing_if = "Option::is_none")]
            extends: Option<String>,
            /// Drops it.
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            remove: bool]
            { $($fields)* });

        impl $crate::rules::patch::Named for $name {
            type Patch = $patch;

            fn id(&self) -> &str {
                &self.id
            }

            fn header(patch: &$patch) -> (&str, Option<&str>, bool) {
                (&patch.id, patch.extends.as_deref(), patch.remove)
            }

            fn patched(mut self, patch: &$patch) -> Self {
                self.id.clone_from(&patch.id);
                self.patch(patch);
                self
            }
        }
    };
    ($(#[$doc:meta])* $name:ident, $patch:ident { $($fields:tt)* }) => {
        patchable!(@declare $(#[$doc])* $name, $patch [] [] { $($fields)* });
    };
    (@declare $(#[$doc:meta])* $name:ident, $patch:ident
        [$($(#[$own_doc:meta])* $own:ident: $own_type:ty),*]
        [$($(#[$head_doc:meta])* $head:ident: $head_type:ty),*]
        { $($(#[$field_doc:meta])* $field:ident: $type:ty = $default:expr $(=> $merge:ident)?,)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[$own_doc])* pub $own: $own_type,)*
            $($(#[$field_doc])* pub $field: $type,)*
        }

        #[doc = concat!("Changes to [`", stringify!($name), "`]. What is `None` stays as it was.")]
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $patch {
            $($(#[$head_doc])* pub $head: $head_type,)*
            $($(#[$field_doc])*
                #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "crate::rules::patch::given")]
                pub $field: Option<$type>,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($own: Default::default(),)* $($field: $default,)* }
            }
        }

        impl $name {
            pub(crate) fn patch(&mut self, patch: &$patch) {
                $(if let Some(value) = patch.$field.clone() {
                    patchable!(@set self.$field, value $(, $merge)?);
                })*
            }
        }
    };
    (@set $field:expr, $value:ident) => { $field = $value };
    (@set $field:expr, $value:ident, $merge:ident) => { $field.$merge($value) };
}

pub(crate) use patchable;

/// Reads a field of a patch. JSON's `null` empties what can be empty, and leaves anything else as it was.
pub(crate) fn given<'a, D: de::Deserializer<'a>, T: Deserialize<'a>>(reader: D) -> Result<Option<T>, D::Error> {
    Ok(Option::deserialize(reader)?.or_else(|| T::deserialize(UnitDeserializer::<D::Error>::new()).ok()))
}

/// A definition that is patched by its id.
pub(crate) trait Named: Clone + Default {
    type Patch;

    fn id(&self) -> &str;
    /// The patch's `id`, `extends` and `remove`.
    fn header(patch: &Self::Patch) -> (&str, Option<&str>, bool);
    fn patched(self, patch: &Self::Patch) -> Self;
}

/// A list, which a document may give as its one entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct List<T>(pub Vec<T>);

impl<T> List<T> {
    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, U: Into<T>, const N: usize> From<[U; N]> for List<T> {
    fn from(entries: [U; N]) -> Self {
        Self(entries.into_iter().map(Into::into).collect())
    }
}

impl<'a, T: Deserialize<'a>> Deserialize<'a> for List<T> {
    // An untagged enum would do this too, but would replace the entry's error with a vague one.
    fn deserialize<D: de::Deserializer<'a>>(reader: D) -> Result<Self, D::Error> {
        struct OneOrMany<T>(PhantomData<T>);

        impl<'a, T: Deserialize<'a>> de::Visitor<'a> for OneOrMany<T> {
            type Value = Vec<T>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("one entry or a list")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Vec<T>, E> {
                Ok(vec![T::deserialize(StrDeserializer::new(name))?])
            }

            fn visit_map<A: de::MapAccess<'a>>(self, table: A) -> Result<Vec<T>, A::Error> {
                Ok(vec![T::deserialize(MapAccessDeserializer::new(table))?])
            }

            fn visit_seq<A: de::SeqAccess<'a>>(self, list: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }
        }

        reader.deserialize_any(OneOrMany(PhantomData)).map(Self)
    }
}
