//! Display colours, and how far apart two of them look.

/// Red, green and blue in sRGB.
pub type Color = [u8; 3];

/// A squared distance, with each channel weighted by the eye's sensitivity to it.
pub(crate) fn distance(a: Color, b: Color) -> u32 {
    let squared = |channel: usize| u32::from(a[channel].abs_diff(b[channel])).pow(2);
    3 * squared(0) + 4 * squared(1) + 2 * squared(2)
}

/// Hue in degrees, then saturation and value in percent.
pub(crate) fn to_hsv(color: Color) -> [i32; 3] {
    let [r, g, b] = color.map(i32::from);
    let max = r.max(g).max(b);
    let chroma = max - r.min(g).min(b);
    let hue = match chroma {
        0 => 0,
        _ if max == r => 60 * (g - b) / chroma,
        _ if max == g => 120 + 60 * (b - r) / chroma,
        _ => 240 + 60 * (r - g) / chroma,
    };
    [hue.rem_euclid(360), 100 * chroma / max.max(1), 100 * max / 255]
}
