//! The renderer's contracts, checked through its public API on worlds that a function describes.

mod animation;
mod chart;
mod pictures;
mod world;
