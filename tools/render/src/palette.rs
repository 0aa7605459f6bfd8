//! The one palette of an animation. It is chosen at the first frame, so it must foresee the fire.

use color_quant::NeuQuant;
use glam::IVec3;
use rayon::prelude::*;

use crate::color::{self, Light, encode, linear};
use crate::noise::Seed;
use crate::{Finish, Look, Picture, Rgb, View, caption, heat};

/// The index that leaves a pixel as it was.
pub const TRANSPARENT: u8 = 255;
const TRAINING_SAMPLES: u32 = 60_000;
/// The bits of each channel that choose an entry.
const BITS: usize = 6;

pub struct Palette {
    pub colors: Vec<Rgb>,
    nearest: Vec<u8>,
}

impl Palette {
    pub fn new(first: &Picture, looks: &[Look], view: View) -> Self {
        let mut colors = vec![color::BACKGROUND, color::TEXT];
        colors.extend(caption::KEY.map(|(.., color)| color));
        let scene: Vec<_> = first.pixels.iter().copied().filter(|&pixel| pixel != color::BACKGROUND).collect();
        let materials: Vec<_> = looks.iter().filter(|look| look.finish != Finish::Air).map(|look| look.color).collect();
        let training: Vec<u8> = (0..TRAINING_SAMPLES)
            .flat_map(|number| {
                let [red, green, blue] = encode(foresee(Seed::at(IVec3::ZERO).fork(number), &scene, &materials, view));
                [red, green, blue, u8::MAX]
            })
            .collect();
        let learned = NeuQuant::new(1, usize::from(TRANSPARENT) - colors.len(), &training).color_map_rgb();
        colors.extend(learned.as_chunks::<3>().0);

        let nearest_to = |key: usize| {
            let color = [2, 1, 0].map(|channel| ((key >> (BITS * channel)) << (8 - BITS)) as u8 | 1 << (7 - BITS));
            (0..TRANSPARENT).min_by_key(|&index| distance(colors[usize::from(index)], color)).unwrap_or(0)
        };
        let mut nearest: Vec<_> = (0..1 << (3 * BITS)).into_par_iter().map(nearest_to).collect();
        nearest[key(color::BACKGROUND)] = 0;
        Self { colors, nearest }
    }

    pub fn index(&self, color: Rgb) -> u8 {
        self.nearest[key(color)]
    }
}

fn key(color: Rgb) -> usize {
    color.into_iter().fold(0, |key, channel| key << BITS | usize::from(channel) >> (8 - BITS))
}

/// The squared distance between two colours.
pub fn distance(a: Rgb, b: Rgb) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

/// A colour that some frame is likely to hold.
fn foresee(seed: Seed, scene: &[Rgb], materials: &[Rgb], view: View) -> Light {
    let pick = |colors: &[Rgb]| {
        linear(*colors.get((seed.unit(0) * colors.len() as f32) as usize).unwrap_or(&color::BACKGROUND))
    };
    let (amount, smoke) = (seed.unit(1), linear(color::SMOKE));
    match (seed.unit(2) * 100.0) as u32 {
        0..32 => pick(scene),
        _ if view.is_heat() => heat::scale_color(amount),
        32..44 => pick(scene).lerp(Light::new(0.5, 0.2, 0.03) * (0.2 + seed.unit(3)), amount),
        44..52 => pick(scene).lerp(smoke * 0.6, amount) + color::fire(0.15 * seed.unit(3).powi(2)),
        52..58 => pick(materials) * (0.15 + 0.8 * amount),
        58..74 => color::fire(amount).lerp(smoke * 0.5, 0.6 * seed.unit(3).powi(3)),
        74..86 => linear(color::BACKGROUND).lerp(smoke, amount.powi(3)) + color::fire(0.08 * seed.unit(3).powi(3)),
        86..92 => smoke * amount * amount * 0.5 + color::fire(0.2 * seed.unit(3)),
        _ => pick(&[color::WET, color::FROST, color::SPARK, color::POISON]) * (0.15 + 0.85 * amount),
    }
}
