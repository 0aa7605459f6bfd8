//! XPath's core functions, and `ends-with`, which mods also use.

use super::evaluate::Focus;
use super::value::Value;
use crate::tokens::Parsed;
use crate::tree::Tree;

#[derive(Clone, Copy)]
pub enum Function {
    Boolean,
    Concat,
    Contains,
    Count,
    EndsWith,
    False,
    Last,
    Name,
    NormalizeSpace,
    Not,
    Number,
    Position,
    StartsWith,
    String,
    StringLength,
    Substring,
    SubstringAfter,
    SubstringBefore,
    Translate,
    True,
}

impl Function {
    pub fn named(name: &str, arguments: usize) -> Parsed<Self> {
        let (function, takes) = match name {
            "boolean" => (Self::Boolean, 1..=1),
            "concat" => (Self::Concat, 2..=usize::MAX),
            "contains" => (Self::Contains, 2..=2),
            "count" => (Self::Count, 1..=1),
            "ends-with" => (Self::EndsWith, 2..=2),
            "false" => (Self::False, 0..=0),
            "last" => (Self::Last, 0..=0),
            "name" | "local-name" => (Self::Name, 0..=1),
            "normalize-space" => (Self::NormalizeSpace, 0..=1),
            "not" => (Self::Not, 1..=1),
            "number" => (Self::Number, 0..=1),
            "position" => (Self::Position, 0..=0),
            "starts-with" => (Self::StartsWith, 2..=2),
            "string" => (Self::String, 0..=1),
            "string-length" => (Self::StringLength, 0..=1),
            "substring" => (Self::Substring, 2..=3),
            "substring-after" => (Self::SubstringAfter, 2..=2),
            "substring-before" => (Self::SubstringBefore, 2..=2),
            "translate" => (Self::Translate, 3..=3),
            "true" => (Self::True, 0..=0),
            _ => return Err(format!("`{name}()` is not supported")),
        };
        if !takes.contains(&arguments) {
            return Err(format!("wrong number of arguments to `{name}()`"));
        }
        Ok(function)
    }

    pub fn is_numeric(self) -> bool {
        use Function::*;
        matches!(self, Count | Last | Number | Position | StringLength)
    }

    pub fn call<'a>(self, mut arguments: Vec<Value<'a>>, focus: Focus, tree: &'a Tree) -> Parsed<Value<'a>> {
        if arguments.is_empty() {
            arguments.push(Value::Nodes(vec![focus.hit]));
        }
        let text = |index: usize| arguments[index].text(tree);
        let owned = |text: String| Value::Text(text.into());
        Ok(match self {
            Self::Boolean => Value::Bool(arguments[0].truth()),
            Self::Not => Value::Bool(!arguments[0].truth()),
            Self::True => Value::Bool(true),
            Self::False => Value::Bool(false),
            Self::Contains => Value::Bool(text(0).contains(&*text(1))),
            Self::StartsWith => Value::Bool(text(0).starts_with(&*text(1))),
            Self::EndsWith => Value::Bool(text(0).ends_with(&*text(1))),
            Self::Count => Value::Number(arguments.remove(0).nodes()?.len() as f64),
            Self::Last => Value::Number(focus.size as f64),
            Self::Position => Value::Number(focus.position as f64),
            Self::Number => Value::Number(arguments[0].number(tree)),
            Self::StringLength => Value::Number(text(0).chars().count() as f64),
            Self::String => Value::Text(text(0)),
            Self::Concat => owned((0..arguments.len()).map(text).collect()),
            Self::Name => {
                let nodes = arguments.remove(0).nodes()?;
                Value::Text(nodes.first().map_or("", |hit| hit.name(tree)).into())
            }
            Self::NormalizeSpace => owned(text(0).split_ascii_whitespace().collect::<Vec<_>>().join(" ")),
            Self::SubstringBefore => owned(text(0).split_once(&*text(1)).unwrap_or_default().0.into()),
            Self::SubstringAfter => owned(text(0).split_once(&*text(1)).unwrap_or_default().1.into()),
            Self::Substring => {
                let rounded = |value: &Value<'a>| (value.number(tree) + 0.5).floor();
                let start = rounded(&arguments[1]);
                let end = arguments.get(2).map_or(f64::INFINITY, |length| start + rounded(length));
                let kept = |(c, place)| (start..end).contains(&f64::from(place)).then_some(c);
                owned(text(0).chars().zip(1u32..).filter_map(kept).collect())
            }
            Self::Translate => {
                let (from, to) = (text(1), text(2));
                let translate = |c| from.chars().position(|f| f == c).map_or(Some(c), |at| to.chars().nth(at));
                owned(text(0).chars().filter_map(translate).collect())
            }
        })
    }
}
