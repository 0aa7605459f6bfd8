//! Guesses what each colour is made of, from its render type, its hue and how it lies.
//!
//! Hue alone cannot tell a lake from a blue wall, and wrong water would put out the fire around
//! it. So water, grass and sand must also lie flat: seen from above far more than from the side.

use crate::color::to_hsv;
use crate::shares::{SHARE, cost_of};
use crate::{Color, Model, Scheduler, Source};

/// A colour lies flat if it has more than this many open top faces for each open side face.
const TOPS_FOR_A_SIDE: i64 = 3;

pub(super) fn assign_materials(model: &mut Model, scheduler: &Scheduler) {
    let flat = lies_flat(model, scheduler);
    for (entry, flat) in model.palette.iter_mut().zip(flat) {
        if let Source::Vox { surface, .. } = &entry.source {
            let render_type = surface.get("_type").map_or("_diffuse", String::as_str);
            entry.material = guess(render_type, entry.color, flat).into();
        }
    }
}

fn guess(render_type: &str, color: Color, flat: bool) -> &'static str {
    let [hue, saturation, value] = to_hsv(color);
    let grey = saturation < 15 || value < 12;
    let blue = !grey && (170..255).contains(&hue);
    match render_type {
        "_metal" => "metal",
        "_glass" | "_blend" | "_media" if blue && flat => "water",
        "_emit" if flat && saturation >= 70 && !(45..350).contains(&hue) => "lava",
        // A lamp or a lit window must not set its own house alight.
        "_glass" | "_blend" | "_media" | "_emit" => "glass",
        // White that stands up is usually paint: fences, siding, window frames.
        _ if grey && value >= 85 && !flat => "wood",
        _ if grey => "stone",
        _ => match hue {
            66..170 if flat => "grass",
            66..170 => "leaves",
            170..255 if flat && saturation >= 35 => "water",
            170..255 if saturation < 45 && value >= 75 => "glass",
            // Slate, and the blue or violet that artists shade rock with.
            170..290 if saturation < 35 => "stone",
            35..66 if flat && saturation < 55 && value >= 75 => "sand",
            10..66 if saturation < 22 && value < 75 => "stone",
            10..66 => "wood",
            _ if value < 70 => "wood",
            _ => "cloth",
        },
    }
}

/// For each entry, whether its open top faces far outnumber its open side faces. The model's sides
/// do not count as open: a lake may run off the edge.
fn lies_flat(model: &Model, scheduler: &Scheduler) -> Vec<bool> {
    let [width, _, depth] = model.size.map(|side| side as usize);
    let length = SHARE.next_multiple_of(width * depth);
    let parts = scheduler.map(model.cells.len().div_ceil(length), cost_of(model.cells.len()), |part| {
        let cells = &model.cells[part * length..];
        let mut scores = vec![0; model.palette.len()];
        for (layer, start) in cells.chunks(width * depth).zip((0..length).step_by(width * depth)) {
            match cells.get(start + layer.len()..).filter(|above| !above.is_empty()) {
                Some(above) => score_open(&mut scores, layer, above, 1),
                None => layer.iter().for_each(|&cell| scores[usize::from(cell)] += 1),
            }
            for (cells, step) in layer.chunks(width).map(|row| (row, 1)).chain([(layer, width)]) {
                score_open(&mut scores, cells, &cells[step..], -TOPS_FOR_A_SIDE);
                score_open(&mut scores, &cells[step..], cells, -TOPS_FOR_A_SIDE);
            }
        }
        scores
    });
    (0..model.palette.len()).map(|entry| parts.iter().map(|scores| scores[entry]).sum::<i64>() > 0).collect()
}

/// Adds `points` to the score of the entry of each of `cells` whose neighbour is air.
fn score_open(scores: &mut [i64], cells: &[u16], neighbours: &[u16], points: i64) {
    let is_open = |&(&cell, &neighbour): &(&u16, &u16)| (cell != 0) & (neighbour == 0);
    for (cells, neighbours) in cells.chunks(64).zip(neighbours.chunks(64)) {
        // Most stretches have none, and a loop with no branch can be vectorised.
        if cells.iter().zip(neighbours).fold(false, |any, pair| any | is_open(&pair)) {
            cells.iter().zip(neighbours).filter(is_open).for_each(|(&cell, _)| scores[usize::from(cell)] += points);
        }
    }
}
