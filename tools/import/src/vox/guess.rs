//! Guesses what each colour is made of, from its render type, its hue and how it lies.
//!
//! Hue alone cannot tell a lake from a blue wall, and wrong water would put out the fire around
//! it. So water, grass and sand must also lie flat: seen from above far more than from the side.

use crate::color::to_hsv;
use crate::{Color, Model, Source};

pub(super) fn assign_materials(model: &mut Model) {
    let flat = lies_flat(model);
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
fn lies_flat(model: &Model) -> Vec<bool> {
    let (width, depth) = (model.size[0] as usize, model.size[2] as usize);
    let mut tops = vec![0_u64; model.palette.len()];
    let mut sides = tops.clone();
    let count_open = |faces: &mut [u64], cells: &[u16], neighbours: &[u16]| {
        for (&cell, &neighbour) in cells.iter().zip(neighbours) {
            if cell != 0 && neighbour == 0 {
                faces[usize::from(cell)] += 1;
            }
        }
    };
    let mut count_sides = |cells: &[u16], step: usize| {
        count_open(&mut sides, cells, &cells[step..]);
        count_open(&mut sides, &cells[step..], cells);
    };

    let mut layers = model.cells.chunks(width * depth).peekable();
    while let Some(layer) = layers.next() {
        count_sides(layer, width);
        layer.chunks(width).for_each(|row| count_sides(row, 1));
        match layers.peek() {
            Some(above) => count_open(&mut tops, layer, above),
            None => layer.iter().for_each(|&cell| tops[usize::from(cell)] += 1),
        }
    }
    tops.iter().zip(sides).map(|(&tops, sides)| tops > 3 * sides).collect()
}
