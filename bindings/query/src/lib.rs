//! What the bindings share. A [`Query`] is to reading a world what a [`Command`](emberfield::Command) is
//! to changing it, and an [`EventRecord`] is an event that any language can read from an array.
//!
//! ```
//! # use emberfield::{Rules, World};
//! # use emberfield_query::Query;
//! let world = World::new(Rules::elements(), [8, 8, 8])?;
//! let answer = Query::parse(r#"{ "ask": "explain", "subject": [1, 1, 1] }"#)?.answer(&world)?;
//! assert_eq!(answer["reason"], "not_flammable");
//! # Ok::<(), emberfield::Error>(())
//! ```

#![forbid(unsafe_code)]

mod names;
mod query;
mod record;

pub use names::{quantity, ruleset};
pub use query::{Query, SubjectRef};
pub use record::{Double3, EventRecord, EventType, Int3, SubjectType};
