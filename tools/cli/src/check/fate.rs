//! What fire does to a material: whether it burns and why, for how long, and what is left.

use emberfield::Rules;
use emberfield::rules::Material;
use serde::Serialize;

use crate::console::list;

/// The most outcomes of a draw that a row names.
const MOST_NAMED: usize = 3;

#[derive(Serialize)]
pub struct Fate {
    flammable: bool,
    why: String,
    /// With `None`, it does not burn or never burns out.
    burn_seconds: Option<f64>,
    burn_checks: Option<u32>,
}

impl Fate {
    pub fn of(material: &Material, rules: &Rules, timed: bool) -> Self {
        if timed {
            let (reason, settings) = (rules.flammability(material), &rules.fire_checks);
            let damage = material.fire_damage.unwrap_or(settings.fire_damage);
            let checks = (reason.burns() && damage > 0).then(|| material.max_damage.div_ceil(damage).max(1));
            let burn_seconds = checks.map(|checks| f64::from(checks) * settings.check_interval);
            return Self { flammable: reason.burns(), why: reason.to_string(), burn_seconds, burn_checks: checks };
        }
        let flammable = rules.burns(material);
        let why = match (flammable, material.flammable) {
            (true, _) => format!("lights at {} degrees", material.ignition),
            (false, true) => "has no fuel".to_owned(),
            (false, false) => "not flammable".to_owned(),
        };
        Self { flammable, why, burn_seconds: flammable.then_some(material.fuel), burn_checks: None }
    }

    pub fn row(self, material: &Material) -> [String; 5] {
        if !self.flammable {
            return [material.id.clone(), "no".to_owned(), self.why, String::new(), String::new()];
        }
        let lasts = match (self.burn_seconds, self.burn_checks) {
            (Some(seconds), Some(checks)) => format!("{seconds} s (check {checks})"),
            (Some(seconds), None) => format!("{seconds} s"),
            (None, _) => "for ever".to_owned(),
        };
        [material.id.clone(), "yes".to_owned(), self.why, lasts, remains(material)]
    }
}

fn remains(material: &Material) -> String {
    let draws = &material.burns_into_one_of;
    let left = match draws.len() {
        0 => material.burns_into.clone().unwrap_or_else(|| "air".to_owned()),
        1..=MOST_NAMED => format!("one of {}", list(draws.keys())),
        count => format!("one of {} and {} more", list(draws.keys().take(MOST_NAMED)), count - MOST_NAMED),
    };
    match material.bursts.map(|burst| burst.power).or(material.explosive.map(|blast| blast.power)) {
        Some(power) => format!("{left}, and explodes with power {power}"),
        None => left,
    }
}
