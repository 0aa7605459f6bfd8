//! Results go to standard output; progress and warnings go to standard error.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

pub fn print(text: impl Display) -> Result<()> {
    stdout().write_all(format!("{text}\n").as_bytes()).context("cannot write to standard output")
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)?)
}

/// Tells the user, if standard error is still there to be told.
pub fn note(text: impl Display) {
    writeln!(stderr(), "{text}").ok();
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
}

/// A bar of so many ticks, or a count if that is not known. It shows only on a terminal, and only until dropped.
pub fn progress(what: impl Into<String>, ticks: Option<u64>) -> ProgressBar {
    let (bar, template) = match ticks {
        Some(ticks) => (ProgressBar::new(ticks), "{msg} {bar:32.red} tick {human_pos} of {human_len}, {eta} left"),
        None => (ProgressBar::no_length(), "{msg} {spinner:.red} tick {human_pos}, until at rest"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    bar.with_style(style).with_message(what.into()).with_finish(ProgressFinish::AndClear)
}

/// Rows as aligned columns.
pub fn table<R: IntoIterator<Item: Display>>(rows: impl IntoIterator<Item = R>) -> String {
    let rows: Vec<Vec<String>> =
        rows.into_iter().map(|row| row.into_iter().map(|cell| cell.to_string()).collect()).collect();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).map(|width| width.min(80)).collect();
    let line = |row: &Vec<String>| {
        let cells: String = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        cells.trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Items between commas, or `none`.
pub fn list(items: impl IntoIterator<Item: Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}
