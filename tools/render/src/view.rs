//! What to show and how large, and the spelling of views on a command line.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use crate::{Bounds, Error};

/// An axis of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Left to right, seen from above.
    X,
    /// Up.
    Y,
    /// Top to bottom, seen from above.
    Z,
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["x", "y", "z"][*self as usize])
    }
}

/// A layer one cell thick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plane {
    /// The axis across the layer.
    pub axis: Axis,
    /// Its coordinate on that axis, or `None` for the middle of the world.
    pub at: Option<i32>,
}

impl Plane {
    /// The part of `bounds` in this plane.
    pub(crate) fn cut(self, mut bounds: Bounds) -> Result<Bounds, Error> {
        let axis = self.axis as usize;
        let (min, max) = (bounds.min[axis], bounds.max[axis]);
        let at = self.at.unwrap_or(min.midpoint(max));
        if !(min..=max).contains(&at) {
            return Err(Error::SliceOutside { axis: self.axis, at, min, max });
        }
        (bounds.min[axis], bounds.max[axis]) = (at, at);
        Ok(bounds)
    }

    fn parse(text: &str) -> Option<Self> {
        let (axis, at) = match text.split_once('=') {
            Some((axis, at)) => (axis, Some(at.trim().parse().ok()?)),
            None => (text, None),
        };
        let axis = [Axis::X, Axis::Y, Axis::Z].into_iter().find(|known| known.to_string() == axis.trim())?;
        Some(Self { axis, at })
    }
}

/// A kind of picture. Parses from `isometric`, `above`, `slice`, `slice:x`, `slice:y=3`, `heat` or `heat:z=12`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// From the corner where x, y and z are highest.
    #[default]
    Isometric,
    /// Straight down.
    Above,
    /// One layer, face on.
    Slice(Plane),
    /// Temperatures, with a scale: of one layer, or from above, of the cell of each column farthest from 20 degrees.
    Heat(Option<Plane>),
}

impl View {
    pub(crate) fn plane(self) -> Option<Plane> {
        match self {
            Self::Isometric | Self::Above => None,
            Self::Slice(plane) => Some(plane),
            Self::Heat(plane) => plane,
        }
    }

    /// The axis that the view looks along, if it is not oblique.
    pub(crate) fn axis(self) -> Option<Axis> {
        (self != Self::Isometric).then(|| self.plane().map_or(Axis::Y, |plane| plane.axis))
    }

    pub(crate) fn is_heat(self) -> bool {
        matches!(self, Self::Heat(_))
    }
}

impl FromStr for View {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = || Error::UnknownView(text.to_owned());
        let lower = text.to_ascii_lowercase();
        let (name, plane) = match lower.split_once(':') {
            Some((name, plane)) => (name, Some(Plane::parse(plane).ok_or_else(unknown)?)),
            None => (lower.as_str(), None),
        };
        match (name.trim(), plane) {
            ("isometric", None) => Ok(Self::Isometric),
            ("above", None) => Ok(Self::Above),
            ("slice", plane) => Ok(Self::Slice(plane.unwrap_or(Plane { axis: Axis::Z, at: None }))),
            ("heat", plane) => Ok(Self::Heat(plane)),
            _ => Err(unknown()),
        }
    }
}

/// What to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The kind of picture.
    pub view: View,
    /// The greatest width and height, in pixels. The world is scaled to fit, and the picture trimmed to it.
    pub size: [u32; 2],
    /// Whether to add a strip with the tick and a key to the states in the world. A heat map always has its scale.
    pub caption: bool,
}

impl Options {
    /// The widths and heights that `size` may have.
    pub const SIDES: RangeInclusive<u32> = 160..=8192;

    /// The defaults for a still picture.
    pub fn still(view: View) -> Self {
        Self { view, size: [1280, 960], caption: true }
    }

    /// The defaults for an animation, which is smaller.
    pub fn animation(view: View) -> Self {
        Self { size: [640, 480], ..Self::still(view) }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::still(View::default())
    }
}
