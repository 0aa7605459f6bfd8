//! The warmth of burning bodies, for hosts that ask how warm it feels at many places.

use super::grid::{Grid, Sender};
use super::reach::Sphere;
use crate::units::{self, Point};
use crate::{State, World};

impl World {
    /// How far the surface of the nearest burning body is from `point`, or `range`, the setting, if that is less.
    pub(crate) fn nearest_burning_body(&self, point: Point, range: i64) -> f64 {
        let fires = self.body_pass.fires.get_or_init(|| {
            let burning = self.now.bodies.iter().filter(|body| body.states.has(State::Burning));
            let sphere = |body: super::Glance| Sphere { centre: body.position, radius: body.radius };
            let senders: Vec<_> =
                burning.map(|body| Sender { index: 0, sphere: sphere(body), signals: 0, range }).collect();
            let mut fires = Grid::default();
            // Sized as if the widest were also asked about, so that none is in more than eight buckets.
            fires.fill(senders.iter().copied(), senders.iter().map(|sender| sender.sphere.radius).max().unwrap_or(0));
            fires
        });
        let near = fires.near(Sphere { centre: point, radius: 0 }).map(|sender| sender.sphere);
        near.map(|fire| (units::distance(point, fire.centre) - fire.radius as f64).max(0.0))
            .fold(range as f64, f64::min)
    }
}
