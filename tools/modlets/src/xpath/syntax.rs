//! The XPath grammar: text to an expression tree.

use super::functions::Function;
use crate::tokens::{Parsed, Tokens};

pub enum Expression<'a> {
    Text(&'a str),
    Number(f64),
    /// Operators of one precedence, kept flat so that a list of a thousand `or`s does not recurse.
    Chain(Box<Self>, Vec<(Operator, Self)>),
    Call(Function, Vec<Self>),
    Document,
    Context,
    Filter(Box<Self>, Vec<Self>),
    Path(Box<Self>, Vec<Step<'a>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Union,
}

pub struct Step<'a> {
    pub axis: Axis,
    pub test: Test<'a>,
    pub predicates: Vec<Expression<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Ancestor,
    AncestorOrSelf,
    Attribute,
    Child,
    Descendant,
    DescendantOrSelf,
    FollowingSibling,
    Itself,
    Parent,
    PrecedingSibling,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Test<'a> {
    AnyNode,
    AnyName,
    Name(&'a str),
}

/// Loosest first. A sign binds between the last two.
const PRECEDENCE: [&[(&str, Operator)]; 7] = {
    use Operator::*;
    [
        &[("or", Or)],
        &[("and", And)],
        &[("=", Equal), ("!=", NotEqual)],
        &[("<=", LessOrEqual), ("<", Less), (">=", GreaterOrEqual), (">", Greater)],
        &[("+", Add), ("-", Subtract)],
        &[("*", Multiply), ("div", Divide), ("mod", Modulo)],
        &[("|", Union)],
    ]
};

pub fn parse(text: &str) -> Parsed<Expression<'_>> {
    Tokens::whole(text, expression)
}

fn expression<'a>(tokens: &mut Tokens<'a>) -> Parsed<Expression<'a>> {
    tokens.nested(|tokens| chain(tokens, 0))
}

fn chain<'a>(tokens: &mut Tokens<'a>, level: usize) -> Parsed<Expression<'a>> {
    let Some(operators) = PRECEDENCE.get(level) else { return path(tokens) };
    if level == PRECEDENCE.len() - 1 && tokens.eat("-") {
        let operand = tokens.nested(|tokens| chain(tokens, level))?;
        let minus_one = Expression::Number(-1.0).into();
        return Ok(Expression::Chain(minus_one, vec![(Operator::Multiply, operand)]));
    }
    let first = chain(tokens, level + 1)?;
    let mut rest = Vec::new();
    while let Some(operator) = tokens.one_of(operators) {
        rest.push((operator, chain(tokens, level + 1)?));
    }
    Ok(if rest.is_empty() { first } else { Expression::Chain(first.into(), rest) })
}

fn path<'a>(tokens: &mut Tokens<'a>) -> Parsed<Expression<'a>> {
    let mut steps = Vec::new();
    let start = if let Some(primary) = primary(tokens)? {
        let predicates = predicates(tokens)?;
        if predicates.is_empty() { primary } else { Expression::Filter(primary.into(), predicates) }
    } else if { *tokens }.eat("/") {
        Expression::Document
    } else {
        steps.push(step(tokens)?);
        Expression::Context
    };
    while let Some(at_any_depth) = tokens.one_of(&[("//", true), ("/", false)]) {
        let mut next = step(tokens)?;
        if at_any_depth {
            // `//a[p]` is `descendant::a[p]`, one pass, unless `p` counts among siblings.
            if next.axis == Axis::Child && !next.predicates.iter().any(Expression::is_positional) {
                next.axis = Axis::Descendant;
            } else {
                steps.push(Step::along(Axis::DescendantOrSelf));
            }
        }
        steps.push(next);
    }
    Ok(if steps.is_empty() { start } else { Expression::Path(start.into(), steps) })
}

fn primary<'a>(tokens: &mut Tokens<'a>) -> Parsed<Option<Expression<'a>>> {
    if let Some(text) = tokens.literal() {
        return Ok(Some(Expression::Text(text)));
    }
    if let Some(number) = tokens.number() {
        return Ok(Some(Expression::Number(number)));
    }
    if tokens.eat("(") {
        let inner = expression(tokens)?;
        return tokens.expect(")").map(|()| Some(inner));
    }
    let mut ahead = *tokens;
    match ahead.name() {
        Some(name) if name != "node" && ahead.eat("(") => {
            *tokens = ahead;
            let arguments = tokens.arguments(expression)?;
            Ok(Some(Expression::Call(Function::named(name, arguments.len())?, arguments)))
        }
        _ => Ok(None),
    }
}

fn step<'a>(tokens: &mut Tokens<'a>) -> Parsed<Step<'a>> {
    if let Some(axis) = tokens.one_of(&[("..", Axis::Parent), (".", Axis::Itself)]) {
        return Ok(Step::along(axis));
    }
    let axis = axis(tokens)?;
    let test = match tokens.name() {
        Some("node") if tokens.eat("(") => tokens.expect(")").map(|()| Test::AnyNode)?,
        Some(name) if tokens.eat("(") => return Err(format!("`{name}()` is not supported")),
        Some(name) => Test::Name(name),
        None if tokens.eat("*") => Test::AnyName,
        None => return Err(tokens.expected("a name")),
    };
    Ok(Step { axis, test, predicates: predicates(tokens)? })
}

fn axis(tokens: &mut Tokens) -> Parsed<Axis> {
    let mut ahead = *tokens;
    let Some(name) = ahead.name().filter(|_| ahead.eat("::")) else {
        return Ok(if tokens.eat("@") { Axis::Attribute } else { Axis::Child });
    };
    *tokens = ahead;
    Ok(match name {
        "ancestor" => Axis::Ancestor,
        "ancestor-or-self" => Axis::AncestorOrSelf,
        "attribute" => Axis::Attribute,
        "child" => Axis::Child,
        "descendant" => Axis::Descendant,
        "descendant-or-self" => Axis::DescendantOrSelf,
        "following-sibling" => Axis::FollowingSibling,
        "parent" => Axis::Parent,
        "preceding-sibling" => Axis::PrecedingSibling,
        "self" => Axis::Itself,
        _ => return Err(format!("the axis `{name}` is not supported")),
    })
}

fn predicates<'a>(tokens: &mut Tokens<'a>) -> Parsed<Vec<Expression<'a>>> {
    let mut predicates = Vec::new();
    while tokens.eat("[") {
        predicates.push(expression(tokens)?);
        tokens.expect("]")?;
    }
    Ok(predicates)
}

impl<'a> Step<'a> {
    fn along(axis: Axis) -> Self {
        Self { axis, test: Test::AnyNode, predicates: Vec::new() }
    }

    /// The `x` of a first predicate `[@name='x']`.
    pub fn required_name(&self) -> Option<&'a str> {
        if let Expression::Chain(left, rest) = self.predicates.first()?
            && let [(Operator::Equal, Expression::Text(name))] = rest[..]
            && let Expression::Path(start, steps) = &**left
            && let (Expression::Context, [step]) = (&**start, &steps[..])
            && (step.axis, step.test) == (Axis::Attribute, Test::Name("name"))
        {
            return Some(name);
        }
        None
    }
}

impl Expression<'_> {
    /// Whether, as a predicate, this may depend on a node's position.
    fn is_positional(&self) -> bool {
        use Operator::*;
        let numeric = match self {
            Self::Number(_) => true,
            Self::Call(function, _) => function.is_numeric(),
            Self::Chain(_, rest) => {
                matches!(rest[0].0, Add | Subtract | Multiply | Divide | Modulo)
            }
            _ => false,
        };
        numeric || self.reads_position()
    }

    fn reads_position(&self) -> bool {
        match self {
            Self::Call(Function::Position | Function::Last, _) => true,
            Self::Call(_, arguments) => arguments.iter().any(Self::reads_position),
            Self::Chain(first, rest) => first.reads_position() || rest.iter().any(|(_, next)| next.reads_position()),
            _ => false,
        }
    }
}
