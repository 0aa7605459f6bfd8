//! What each block is made of, how it resists a blast and how it looks. The data is `blocks.txt`.

use std::sync::LazyLock;

use wildmatch::WildMatch;

use crate::{Color, Entry, Source};

#[derive(Clone, Copy)]
pub(crate) struct Traits {
    material: &'static str,
    resistance: f32,
    pub color: Color,
}

impl Traits {
    pub const UNKNOWN: Self = Self { material: "stone", resistance: 6.0, color: [125; 3] };

    pub fn entry(self, state: String) -> Entry {
        Entry {
            source: Source::Block(state),
            resistance: Some(self.resistance),
            ..Entry::from_material(self.material, self.color)
        }
    }
}

/// The traits of a name such as `minecraft:oak_log`, if the table has a material for it.
pub(crate) fn look_up(name: &str) -> Option<Traits> {
    let name = name.strip_prefix("minecraft:")?;
    Some(Traits {
        material: first(name, |row| row.material)?,
        resistance: first(name, |row| row.resistance).unwrap_or(Traits::UNKNOWN.resistance),
        color: first(name, |row| row.color).unwrap_or(Traits::UNKNOWN.color),
    })
}

/// A column's value in the first row that has one and matches `name`.
fn first<T>(name: &str, column: impl Fn(&Row) -> Option<T>) -> Option<T> {
    static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
        let lines = include_str!("blocks.txt").lines();
        let rows = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
        rows.map(|line| Row::parse(line).expect("blocks.txt is well formed")).collect()
    });
    ROWS.iter().find_map(|row| column(row).filter(|_| row.patterns.iter().any(|p| p.matches(name))))
}

struct Row {
    material: Option<&'static str>,
    resistance: Option<f32>,
    color: Option<Color>,
    patterns: Vec<WildMatch>,
}

impl Row {
    fn parse(line: &'static str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let mut column = || words.next().filter(|&word| word != "-");
        let material = column();
        let resistance = column().map(str::parse).transpose().ok()?;
        let color = column().map(|hex| u32::from_str_radix(hex, 16)).transpose().ok()?;
        let color = color.map(u32::to_be_bytes).map(|[_, r, g, b]| [r, g, b]);
        Some(Self { material, resistance, color, patterns: words.map(WildMatch::new).collect() })
    }
}
