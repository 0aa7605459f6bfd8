//! The strip under a picture: the tick, a key to the states, and the scale of a heat map.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::color::{self, Light};
use crate::{Options, Picture, Rgb, States, heat};

const LINE: usize = 24;
const SCALE_HEIGHT: usize = 40;
const MARGIN: usize = 14;
const GLYPH: usize = get_raster_width(FontWeight::Regular, RasterHeight::Size16);

pub const KEY: [(States, &str, Rgb); 7] = [
    (States::BURNING, "flames", color::FLAME),
    (States::HOT, "embers", color::EMBER),
    (States::SMOKING, "smoke", color::SMOKE),
    (States::WET, "wet", color::WET),
    (States::FROZEN, "frost", color::FROST),
    (States::ELECTRIFIED, "sparks", color::SPARK),
    (States::POISONED, "poison", color::POISON),
];

/// The rows that [`append`] adds.
pub fn height(options: Options) -> usize {
    usize::from(options.caption) * LINE + usize::from(options.view.is_heat()) * SCALE_HEIGHT
}

pub fn append(picture: &mut Picture, options: Options, title: &str, shown: States) {
    let top = picture.height();
    picture.pixels.resize((top + height(options)) * picture.width, color::BACKGROUND);
    if options.view.is_heat() {
        draw_scale(picture, top);
    }
    if options.caption {
        let y = picture.height() - LINE;
        write(picture, [MARGIN, y], title);
        let title_end = MARGIN + (title.len() + 1) * GLYPH;
        let mut right = picture.width;
        for (_, name, color) in KEY.into_iter().rev().filter(|&(state, ..)| shown.contains(state)) {
            let Some(x) = right.checked_sub(name.len() * GLYPH + 2 * MARGIN).filter(|&x| x >= title_end) else {
                break;
            };
            fill(picture, [x, y + 3], [10, 10], color);
            write(picture, [x + MARGIN, y], name);
            right = x;
        }
    }
}

fn draw_scale(picture: &mut Picture, top: usize) {
    let length = (picture.width - 4 * MARGIN).min(560);
    let left = (picture.width - length) / 2;
    for x in 0..=length {
        fill(picture, [left + x, top], [1, 12], color::encode(heat::scale_color(x as f32 / length as f32)));
    }
    let last = heat::SCALE.len() - 1;
    let every = (7 * GLYPH * last).div_ceil(length).next_power_of_two();
    for (mark, (degrees, _)) in heat::SCALE.into_iter().enumerate().step_by(every) {
        let x = left + length * mark / last;
        let label = if mark == last { format!("{degrees}°C") } else { degrees.to_string() };
        fill(picture, [x, top + 12], [1, 4], color::TEXT);
        write(picture, [x - label.chars().count() * GLYPH / 2, top + 18], &label);
    }
}

fn fill(picture: &mut Picture, [x, y]: [usize; 2], [width, height]: [usize; 2], color: Rgb) {
    picture.pixels.chunks_mut(picture.width).skip(y).take(height).for_each(|row| row[x..x + width].fill(color));
}

fn write(picture: &mut Picture, [x, y]: [usize; 2], text: &str) {
    let (paper, ink): (Light, Light) = (color::linear(color::BACKGROUND), color::linear(color::TEXT));
    let glyphs = text.chars().filter_map(|letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16));
    for (column, glyph) in glyphs.enumerate() {
        for (row, coverage) in picture.pixels.chunks_mut(picture.width).skip(y).zip(glyph.rows()) {
            for (pixel, &coverage) in row.iter_mut().skip(x + column * GLYPH).zip(coverage) {
                *pixel = color::encode(paper.lerp(ink, (f32::from(coverage) / 255.0).powf(1.5)));
            }
        }
    }
}
