//! Evaluates an expression on a tree, within a budget of steps. Every node-set that leaves a step
//! is in document order and free of repeats.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::Hit;
use super::syntax::{Axis, Expression, Operator, Step, Test};
use super::value::Value;
use crate::limits;
use crate::tokens::Parsed;
use crate::tree::{DOCUMENT, Id, ROOT, Tree};

/// The node that an expression is about, and its place among the candidates.
#[derive(Clone, Copy)]
pub struct Focus {
    pub hit: Hit,
    pub position: usize,
    pub size: usize,
}

pub struct Evaluator<'a> {
    tree: &'a Tree,
    spent: Cell<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, spent: Cell::new(0) }
    }

    fn spend(&self, steps: usize) -> Parsed<()> {
        self.spent.set(self.spent.get() + steps);
        limits::check(self.spent.get(), limits::XPATH_STEPS, "steps to evaluate").map_err(|cause| cause.to_string())
    }

    pub fn evaluate(&self, expression: &Expression<'a>, focus: Focus) -> Parsed<Value<'a>> {
        self.spend(1)?;
        Ok(match expression {
            Expression::Text(text) => Value::Text((*text).into()),
            Expression::Number(number) => Value::Number(*number),
            Expression::Document => Value::Nodes(vec![DOCUMENT.into()]),
            Expression::Context => Value::Nodes(vec![focus.hit]),
            Expression::Call(function, arguments) => {
                let values = arguments.iter().map(|argument| self.evaluate(argument, focus));
                function.call(values.collect::<Parsed<_>>()?, focus, self.tree)?
            }
            Expression::Chain(first, rest) => {
                let mut value = self.evaluate(first, focus)?;
                for (operator, right) in rest {
                    value = self.operate(value, *operator, || self.evaluate(right, focus))?;
                }
                value
            }
            Expression::Filter(source, predicates) => {
                Value::Nodes(self.filter(self.evaluate(source, focus)?.nodes()?, predicates)?)
            }
            Expression::Path(start, steps) => {
                let mut nodes = self.evaluate(start, focus)?.nodes()?;
                for step in steps {
                    nodes = self.step(&nodes, step)?;
                }
                Value::Nodes(nodes)
            }
        })
    }

    fn operate(
        &self,
        left: Value<'a>,
        operator: Operator,
        right: impl FnOnce() -> Parsed<Value<'a>>,
    ) -> Parsed<Value<'a>> {
        let number = |value: Value<'a>| value.number(self.tree);
        Ok(match operator {
            Operator::Or => Value::Bool(left.truth() || right()?.truth()),
            Operator::And => Value::Bool(left.truth() && right()?.truth()),
            Operator::Add => Value::Number(number(left) + number(right()?)),
            Operator::Subtract => Value::Number(number(left) - number(right()?)),
            Operator::Multiply => Value::Number(number(left) * number(right()?)),
            Operator::Divide => Value::Number(number(left) / number(right()?)),
            Operator::Modulo => Value::Number(number(left) % number(right()?)),
            Operator::Union => Value::Nodes(self.ordered([left.nodes()?, right()?.nodes()?].concat())?),
            comparison => Value::Bool(self.compare(&left, comparison, &right()?)?),
        })
    }

    /// A node-set passes a comparison if any of its nodes does.
    fn compare(&self, left: &Value<'a>, operator: Operator, right: &Value<'a>) -> Parsed<bool> {
        use Value::{Bool, Nodes, Number};
        let any = |nodes: &[Hit], passes: &dyn Fn(&Value<'a>) -> Parsed<bool>| {
            self.spend(nodes.len())?;
            let mut results = nodes.iter().map(|n| passes(&Value::Text(n.text(self.tree).into())));
            results.find(|result| *result != Ok(false)).unwrap_or(Ok(false))
        };
        let numbers = || left.number(self.tree).partial_cmp(&right.number(self.tree));
        let equal = || match (left, right) {
            (Bool(_), _) | (_, Bool(_)) => left.truth() == right.truth(),
            (Number(_), _) | (_, Number(_)) => numbers().is_some_and(|order| order.is_eq()),
            _ => left.text(self.tree) == right.text(self.tree),
        };
        match (left, right) {
            (Nodes(_), Bool(_)) | (Bool(_), Nodes(_)) => {
                self.compare(&Bool(left.truth()), operator, &Bool(right.truth()))
            }
            (Nodes(nodes), _) => any(nodes, &|node| self.compare(node, operator, right)),
            (_, Nodes(nodes)) => any(nodes, &|node| self.compare(left, operator, node)),
            _ => Ok(match operator {
                Operator::Equal => equal(),
                Operator::NotEqual => !equal(),
                Operator::Less => numbers().is_some_and(|order| order.is_lt()),
                Operator::LessOrEqual => numbers().is_some_and(|order| order.is_le()),
                Operator::Greater => numbers().is_some_and(|order| order.is_gt()),
                _ => numbers().is_some_and(|order| order.is_ge()),
            }),
        }
    }

    fn step(&self, from: &[Hit], step: &Step<'a>) -> Parsed<Vec<Hit>> {
        let select = |hit| self.filter(self.candidates(hit, step)?, &step.predicates);
        let backwards = matches!(step.axis, Axis::Ancestor | Axis::AncestorOrSelf | Axis::PrecedingSibling);
        if let [only] = *from {
            let mut nodes = select(only)?;
            if backwards {
                nodes.reverse();
            }
            return Ok(nodes);
        }
        let mut nodes = FxHashSet::default();
        for &hit in from {
            nodes.extend(select(hit)?);
        }
        self.ordered(nodes.into_iter().collect())
    }

    fn ordered(&self, mut nodes: Vec<Hit>) -> Parsed<Vec<Hit>> {
        self.spend(nodes.len() * nodes.len().max(1).ilog2() as usize)?;
        nodes.sort_by_cached_key(|hit| (self.tree.order(hit.element), hit.attribute));
        nodes.dedup();
        Ok(nodes)
    }

    /// The nodes on the step's axis that pass its node test, nearest first.
    fn candidates(&self, from: Hit, step: &Step<'a>) -> Parsed<Vec<Hit>> {
        let mut nodes = match step.required_name() {
            // From the top of the tree, the index is shorter than any scan.
            Some(name) if from == ROOT.into() && step.axis == Axis::Child => {
                self.named(name, |id| self.tree.parent(id) == Some(ROOT))?
            }
            Some(name) if from == DOCUMENT.into() && step.axis == Axis::Descendant => {
                self.named(name, |id| self.tree.lineage(id).last() == Some(DOCUMENT))?
            }
            _ => self.axis(from, step.axis),
        };
        self.spend(nodes.len() + 1)?;
        let principal =
            |hit: &Hit| *hit != DOCUMENT.into() && hit.attribute.is_some() == (step.axis == Axis::Attribute);
        nodes.retain(|hit| match step.test {
            Test::AnyNode => true,
            Test::AnyName => principal(hit),
            Test::Name(name) => principal(hit) && hit.name(self.tree) == name,
        });
        Ok(nodes)
    }

    fn named(&self, name: &str, on_axis: impl Fn(Id) -> bool) -> Parsed<Vec<Hit>> {
        let ids = self.tree.ever_named(name).iter().copied().chain([ROOT]);
        self.ordered(ids.filter(|&id| on_axis(id)).map(Hit::from).collect())
    }

    fn axis(&self, from: Hit, axis: Axis) -> Vec<Hit> {
        fn hits(ids: impl Iterator<Item = Id>) -> Vec<Hit> {
            ids.map(Hit::from).collect()
        }
        let (tree, element) = (self.tree, from.element);
        let ancestors = || tree.lineage(element).skip(usize::from(from.attribute.is_none()));
        let siblings = || tree.parent(element).map_or(&[][..], |id| tree.children(id)).iter();
        match axis {
            Axis::Itself => vec![from],
            Axis::Parent => hits(ancestors().take(1)),
            Axis::Ancestor => hits(ancestors()),
            Axis::AncestorOrSelf => [vec![from], hits(ancestors())].concat(),
            Axis::DescendantOrSelf if from.attribute.is_some() => vec![from],
            _ if from.attribute.is_some() => vec![],
            Axis::Attribute => {
                (0..tree[element].attributes.len()).map(|index| Hit { element, attribute: Some(index) }).collect()
            }
            Axis::Child => hits(tree.children(element).iter().copied()),
            Axis::Descendant => hits(tree.subtree(element).skip(1)),
            Axis::DescendantOrSelf => hits(tree.subtree(element)),
            Axis::FollowingSibling => hits(siblings().skip(tree.rank(element) + 1).copied()),
            Axis::PrecedingSibling => hits(siblings().take(tree.rank(element)).rev().copied()),
        }
    }

    fn filter(&self, mut nodes: Vec<Hit>, predicates: &[Expression<'a>]) -> Parsed<Vec<Hit>> {
        for predicate in predicates {
            let size = nodes.len();
            for (hit, position) in std::mem::take(&mut nodes).into_iter().zip(1..) {
                let passes = match self.evaluate(predicate, Focus { hit, position, size })? {
                    Value::Number(number) => number == position as f64,
                    value => value.truth(),
                };
                nodes.extend(passes.then_some(hit));
            }
        }
        Ok(nodes)
    }
}
