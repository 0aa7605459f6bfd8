//! A bar chart of benchmark results, as SVG.

use std::io::Write;

use crate::Error;

const COLORS: [&str; 6] = ["#ff9d2e", "#56b4e9", "#3fc596", "#cc79a7", "#f0e442", "#a0a6b4"];
const MARGIN: usize = 20;
const BAR: usize = 18;
const LONGEST_BAR: usize = 460;
/// A generous width for a character of the chart's font.
const GLYPH: usize = 8;

/// One value for each category of a [`Chart`].
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Its name in the key.
    pub label: String,
    /// The values, in the order of the categories.
    pub values: Vec<f64>,
}

/// Horizontal bars that start at zero: a group for each category, and in it a bar for each series.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    /// The heading.
    pub title: String,
    /// What the values measure, such as "cells per second".
    pub unit: String,
    /// The name of each group.
    pub categories: Vec<String>,
    /// The bars.
    pub series: Vec<Series>,
}

impl Chart {
    /// Writes the chart as an SVG document, and flushes the writer. Nothing is written if a series is invalid.
    pub fn write_svg(&self, mut out: impl Write) -> Result<(), Error> {
        let is_valid = |series: &Series| {
            series.values.len() == self.categories.len() && series.values.iter().all(|v| v.is_finite() && *v >= 0.0)
        };
        if let Some(series) = self.series.iter().find(|series| !is_valid(series)) {
            return Err(Error::Series(series.label.clone()));
        }
        let greatest = self.series.iter().flat_map(|series| &series.values).fold(f64::MIN_POSITIVE, |a, &b| a.max(b));
        let span = |text: &String| text.chars().count() * GLYPH;
        let left = MARGIN + self.categories.iter().map(span).max().unwrap_or(0) + 10;
        let labels = self.series.iter().map(|series| span(&series.label) + BAR);
        let heading = labels.chain([span(&self.title) * 4 / 3, span(&self.unit)]).max().unwrap_or(0);
        let width = (left + LONGEST_BAR + 60).max(MARGIN + heading) + MARGIN;
        let top = 76 + self.series.len() * BAR;
        let group = self.series.len() * BAR + 12;
        let height = top + self.categories.len() * group + 10;

        let (title, unit) = (escape(&self.title), escape(&self.unit));
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="13" fill="#cdd2dc">
<title>{title}</title>
<rect width="100%" height="100%" rx="8" fill="#161922"/>
<text x="{MARGIN}" y="32" font-size="17" font-weight="bold">{title}</text>
<text x="{MARGIN}" y="52" fill="#949bab">{unit}</text>"##
        )?;
        for (row, category) in self.categories.iter().enumerate() {
            let (x, y) = (left - 10, top + row * group + self.series.len() * BAR / 2 + 4);
            writeln!(out, r#"<text x="{x}" y="{y}" text-anchor="end">{}</text>"#, escape(category))?;
        }
        for (number, (series, color)) in self.series.iter().zip(COLORS.iter().cycle()).enumerate() {
            write_bar(&mut out, [MARGIN, 64 + number * BAR], 12.0, color, &series.label)?;
            for (row, &value) in series.values.iter().enumerate() {
                let length = value / greatest * LONGEST_BAR as f64;
                write_bar(&mut out, [left, top + row * group + number * BAR], length, color, &abbreviate(value))?;
            }
        }
        writeln!(out, "</svg>")?;
        Ok(out.flush()?)
    }
}

fn write_bar(out: &mut impl Write, [x, y]: [usize; 2], length: f64, color: &str, label: &str) -> std::io::Result<()> {
    writeln!(out, r#"<rect x="{x}" y="{y}" width="{length:.1}" height="{}" rx="2" fill="{color}"/>"#, BAR - 3)?;
    writeln!(out, r#"<text x="{:.1}" y="{}">{}</text>"#, x as f64 + length + 6.0, y + 12, escape(label))
}

/// Three significant digits, with a metric prefix.
fn abbreviate(value: f64) -> String {
    let prefixes = [(1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k")];
    let (unit, prefix) = prefixes.into_iter().find(|&(unit, _)| value >= unit).unwrap_or((1.0, ""));
    let scaled = value / unit;
    let decimals = if scaled > 0.0 { (2.0 - scaled.log10().floor()).clamp(0.0, 6.0) as usize } else { 0 };
    format!("{scaled:.decimals$}{prefix}")
}

/// Makes text safe between tags. XML has no way to write most control characters, so they become spaces.
fn escape(text: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_forbidden, " ")
}
