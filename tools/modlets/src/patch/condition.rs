//! Chooses the branch of a `conditional`. A condition that needs a running game cannot be
//! answered here, and then no branch is taken.

use std::cmp::Ordering;

use crate::diagnostics::Warnings;
use crate::folders::Installation;
use crate::tokens::{Parsed, Tokens};
use crate::tree::{Id, Tree};
use crate::xpath;

/// The first branch of `source[id]` that holds. `xpath()` conditions look at `data`.
pub fn branch(source: &Tree, id: Id, game: &Installation, data: &Tree, warnings: &mut Warnings) -> Option<Id> {
    let facts = Facts { game, data };
    for &branch in source.children(id) {
        let element = &source[branch];
        let holds = match (element.tag.to_ascii_lowercase().as_str(), element.value("cond")) {
            ("else", _) => Ok(true),
            ("if" | "elseif", Some(text)) => Tokens::whole(text, |t| facts.any(t)?.truth()),
            _ => Err("expected `if` with a `cond`, or `else`".into()),
        };
        match holds {
            Ok(true) => return Some(branch),
            Ok(false) => {}
            Err(why) => {
                warnings.add(&element.origin, format!("`conditional` skipped: {why}"));
                break;
            }
        }
    }
    None
}

#[derive(PartialEq, PartialOrd)]
enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Version([u32; 4]),
}

impl Value {
    fn truth(self) -> Parsed<bool> {
        match self {
            Self::Bool(truth) => Ok(truth),
            Self::Null => Ok(false),
            _ => Err("expected true or false".into()),
        }
    }

    fn version(parts: impl Iterator<Item = u32>) -> Self {
        let mut parts = parts.fuse();
        Self::Version(std::array::from_fn(|_| parts.next().unwrap_or(0)))
    }
}

type Comparison = fn(Ordering) -> bool;

const COMPARISONS: [(&str, Comparison); 8] = [
    ("==", Ordering::is_eq),
    ("=", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<>", Ordering::is_ne),
    ("<=", Ordering::is_le),
    ("<", Ordering::is_lt),
    (">=", Ordering::is_ge),
    (">", Ordering::is_gt),
];

struct Facts<'a> {
    game: &'a Installation,
    data: &'a Tree,
}

impl Facts<'_> {
    fn any(&self, tokens: &mut Tokens) -> Parsed<Value> {
        let mut value = self.all(tokens)?;
        while tokens.eat("or") || tokens.eat("||") {
            value = Value::Bool(value.truth()? | self.all(tokens)?.truth()?);
        }
        Ok(value)
    }

    fn all(&self, tokens: &mut Tokens) -> Parsed<Value> {
        let mut value = self.comparison(tokens)?;
        while tokens.eat("and") || tokens.eat("&&") {
            value = Value::Bool(value.truth()? & self.comparison(tokens)?.truth()?);
        }
        Ok(value)
    }

    fn comparison(&self, tokens: &mut Tokens) -> Parsed<Value> {
        let left = self.operand(tokens)?;
        let Some(passes) = tokens.one_of(&COMPARISONS) else { return Ok(left) };
        Ok(Value::Bool(left.partial_cmp(&self.operand(tokens)?).is_some_and(passes)))
    }

    fn operand(&self, tokens: &mut Tokens) -> Parsed<Value> {
        if tokens.eat("!") || tokens.eat("not") {
            return Ok(Value::Bool(!tokens.nested(|t| self.operand(t))?.truth()?));
        }
        if tokens.eat("(") {
            let value = tokens.nested(|t| self.any(t))?;
            return tokens.expect(")").map(|()| value);
        }
        if let Some(text) = tokens.literal() {
            return Ok(Value::Text(text.into()));
        }
        if let Some(number) = tokens.number() {
            return Ok(Value::Number(number));
        }
        match tokens.name().ok_or_else(|| tokens.expected("a value"))? {
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            "null" => Ok(Value::Null),
            name => {
                tokens.expect("(")?;
                self.call(name, &tokens.nested(|t| t.arguments(|t| self.any(t)))?)
            }
        }
    }

    fn call(&self, function: &str, arguments: &[Value]) -> Parsed<Value> {
        let modlet = |name: &str| self.game.modlets.iter().find(|modlet| modlet.name == name);
        Ok(match (function, arguments) {
            ("mod_loaded", [Value::Text(name)]) => Value::Bool(modlet(name).is_some()),
            ("mod_version", [Value::Text(name)]) => {
                let version = modlet(name).map_or("", |modlet| &modlet.version);
                Value::version(version.split('.').map_while(|part| part.trim().parse().ok()))
            }
            ("version", _) => Value::version(arguments.iter().map_while(|part| match part {
                Value::Number(number) => Some(*number as u32),
                _ => None,
            })),
            ("xpath", [Value::Text(path)]) => match xpath::select(self.data, path)?[..] {
                [] => Value::Null,
                _ => Value::Bool(true),
            },
            _ => return Err(format!("this call of `{function}()` is not supported")),
        })
    }
}
