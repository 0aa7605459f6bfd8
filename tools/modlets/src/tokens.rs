//! A cursor over expression text, shared by the parsers of XPaths and of conditions.

use crate::limits;

/// A parsed value, or a sentence on what is wrong.
pub type Parsed<T> = Result<T, String>;

#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Tokens<'a> {
    /// Runs `parse`, which must use all of `text`.
    pub fn whole<T>(text: &'a str, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let mut tokens = Self { rest: text.trim_start(), depth: 0 };
        let value = parse(&mut tokens)?;
        if tokens.rest.is_empty() { Ok(value) } else { Err(tokens.expected("the end")) }
    }

    /// Runs `parse` one level deeper, which keeps recursion within the stack.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        limits::check(self.depth, limits::EXPRESSION_DEPTH, "levels of nesting").map_err(|cause| cause.to_string())?;
        let value = parse(self);
        self.depth -= 1;
        value
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        token
    }

    fn run_of(&self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.rest.split(|c| !belongs(c)).next().unwrap_or_default()
    }

    /// Takes `token` if it is next. A word must be the whole of the next name.
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest.starts_with(token) && { *self }.name().is_none_or(|name| name.len() == token.len());
        if found {
            self.take(token.len());
        }
        found
    }

    /// Takes the first token of `table` that is next, and gives its meaning.
    pub fn one_of<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(token, _)| self.eat(token)).map(|&(_, meaning)| meaning)
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expected(&self, what: &str) -> String {
        match self.rest.chars().take(24).collect::<String>().as_str() {
            "" => format!("expected {what} at the end"),
            next => format!("expected {what} at `{next}`"),
        }
    }

    pub fn name(&mut self) -> Option<&'a str> {
        let name = self.run_of(|c| c.is_alphanumeric() || "_-.".contains(c));
        name.starts_with(|c: char| c.is_alphabetic() || c == '_').then(|| self.take(name.len()))
    }

    pub fn number(&mut self) -> Option<f64> {
        let digits = self.run_of(|c| c.is_ascii_digit() || c == '.');
        let number = digits.parse().ok()?;
        self.take(digits.len());
        Some(number)
    }

    pub fn literal(&mut self) -> Option<&'a str> {
        let quote = self.rest.chars().next().filter(|c| ['\'', '"'].contains(c))?;
        let length = self.rest[1..].find(quote)?;
        Some(&self.take(length + 2)[1..=length])
    }

    /// Parses a call's arguments, from after its opening bracket.
    pub fn arguments<T>(&mut self, parse: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut arguments = Vec::new();
        if self.eat(")") {
            return Ok(arguments);
        }
        loop {
            arguments.push(parse(self)?);
            if !self.eat(",") {
                return self.expect(")").map(|()| arguments);
            }
        }
    }
}
