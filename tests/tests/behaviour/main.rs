//! What a user of the kernel can rely on, checked through its public API: a module for each subject.

mod bodies;
mod builtin_rules;
mod bulk;
mod cost;
mod definitions;
mod documents;
mod electricity;
mod eruption;
mod events;
mod explain;
mod explosions;
mod faults;
mod fire;
mod heat;
mod hooks;
mod limits;
mod manual;
mod reach;
mod selectors;
mod stage;
mod timed_fire;
mod water;
mod weather;
mod wind;
