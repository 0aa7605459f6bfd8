//! How long ticks took, in memory that does not grow with their number.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

/// Times are kept to this many binary digits, which is within 0.1%.
const DIGITS: u32 = 11;

#[derive(Default)]
pub struct TickTimes {
    /// How many ticks took each number of nanoseconds.
    counts: BTreeMap<u64, u64>,
    pub ticks: u64,
    pub total: Duration,
}

#[derive(Clone, Copy, Serialize)]
pub struct Milliseconds {
    pub mean: f64,
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

impl TickTimes {
    pub fn add(&mut self, time: Duration) {
        let nanoseconds = time.as_nanos() as u64;
        let step = 1 << nanoseconds.bit_width().saturating_sub(DIGITS);
        *self.counts.entry(nanoseconds.next_multiple_of(step)).or_default() += 1;
        self.ticks += 1;
        self.total += time;
    }

    pub fn milliseconds(&self) -> Milliseconds {
        let mean = self.total.as_nanos() as f64 / self.ticks.max(1) as f64 / 1e6;
        Milliseconds { mean, p50: self.percentile(50), p99: self.percentile(99), max: self.percentile(100) }
    }

    /// By nearest rank.
    fn percentile(&self, percent: u64) -> f64 {
        let (rank, mut seen) = ((self.ticks * percent).div_ceil(100), 0);
        let reached = self.counts.iter().find(|&(_, count)| {
            seen += count;
            seen >= rank
        });
        reached.map_or(0.0, |(&nanoseconds, _)| nanoseconds as f64 / 1e6)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let mut times = TickTimes::default();
        (1..=200).rev().for_each(|milliseconds| times.add(Duration::from_millis(milliseconds)));
        let Milliseconds { mean, p50, p99, max } = times.milliseconds();
        for (found, expected) in [(mean, 100.5), (p50, 100.0), (p99, 198.0), (max, 200.0)] {
            assert!((found / expected - 1.0).abs() < 0.001, "{found} for {expected}");
        }
    }
}
