//! Keeping entities and their bodies in step. An entity has at most one body, and a body one entity.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::components::{GlobalTransform, Transform};
use bevy_transform::helper::TransformHelper;
use emberfield::command::MaterialRef;
use emberfield::{BodyDef, BodyId, States};
use rustc_hash::FxHashMap;

use crate::{Refused, Simulation};

/// Gives an entity a body, which is wherever its [`Transform`] and its ancestors put it; the
/// definition's `at` is not read. A unit is a metre.
///
/// Removing the component, or despawning the entity, removes the body, and inserting it again makes a
/// fresh one. If the world refuses the body, or loses it as when it burns away, the entity loses the component.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(immutable, on_discard = despawn)]
#[require(Transform, BodyStates)]
pub struct Body(pub BodyDef);

impl Body {
    /// A sphere of a material.
    pub fn new(material: impl Into<MaterialRef>, radius: f64) -> Self {
        Self(BodyDef::new(material, [0.0; 3], radius))
    }
}

/// The states of an entity's body. It is written only when they change, so `Changed` can filter on it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BodyStates(pub States);

/// Which body is which entity's.
#[derive(Default)]
pub(crate) struct Links {
    by_entity: EntityHashMap<Link>,
    by_body: FxHashMap<BodyId, Entity>,
}

struct Link {
    body: BodyId,
    /// Where the entity was when its body was last put there.
    position: [f64; 3],
}

impl Links {
    pub fn body_of(&self, entity: Entity) -> Option<BodyId> {
        self.by_entity.get(&entity).map(|link| link.body)
    }

    pub fn entity_of(&self, body: BodyId) -> Option<Entity> {
        self.by_body.get(&body).copied()
    }

    fn insert(&mut self, entity: Entity, link: Link) {
        // After a rollback the world gives out again the ids of bodies that it has forgotten.
        if let Some(former) = self.by_body.insert(link.body, entity) {
            self.by_entity.remove(&former);
        }
        self.by_entity.insert(entity, link);
    }

    fn remove(&mut self, entity: Entity) -> Option<BodyId> {
        let body = self.by_entity.remove(&entity)?.body;
        self.by_body.remove(&body);
        Some(body)
    }
}

fn position_of(transform: GlobalTransform) -> [f64; 3] {
    transform.translation().to_array().map(f64::from)
}

/// Where an entity is now. Its `GlobalTransform` would say where it was on the last frame.
fn locate(transforms: &TransformHelper, entity: Entity) -> emberfield::Result<[f64; 3]> {
    let transform = transforms.compute_global_transform(entity);
    transform.map(position_of).map_err(|error| emberfield::Error::Invalid(error.to_string()))
}

/// A hook, since `RemovedComponents` forgets what is removed on frames that have no fixed step.
fn despawn(mut ecs: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut simulation) = ecs.get_resource_mut::<Simulation>()
        && let Some(body) = simulation.links.remove(entity)
    {
        // It is refused only if the world has lost the body already, or is past use.
        simulation.despawn(body).ok();
    }
}

pub(crate) fn spawn(
    mut simulation: ResMut<Simulation>,
    bodies: Query<(Entity, Ref<Body>)>,
    transforms: TransformHelper,
    mut refusals: MessageWriter<Refused>,
) {
    let Simulation { world, links, is_new, .. } = &mut *simulation;
    for (entity, body) in &bodies {
        if !(*is_new || body.is_changed()) || links.body_of(entity).is_some() {
            continue;
        }
        let link = locate(&transforms, entity).and_then(|position| {
            Ok(Link { body: world.spawn(&BodyDef { at: Some(position), ..body.0.clone() })?, position })
        });
        match link {
            Ok(link) => links.insert(entity, link),
            Err(error) => _ = refusals.write(Refused::logged(Some(entity), error)),
        }
    }
}

/// Compares positions, since a child moves with its ancestors while its own `Transform` stays the same.
pub(crate) fn follow(
    mut simulation: ResMut<Simulation>,
    entities: Query<(Entity, &Transform, Has<ChildOf>), With<Body>>,
    transforms: TransformHelper,
    mut refusals: MessageWriter<Refused>,
) {
    let Simulation { world, links, .. } = &mut *simulation;
    let (mut bodies, mut positions) = (Vec::new(), Vec::new());
    for (entity, &transform, is_child) in &entities {
        let Some(link) = links.by_entity.get_mut(&entity) else { continue };
        match if is_child { locate(&transforms, entity) } else { Ok(position_of(transform.into())) } {
            Ok(position) if position.map(f64::to_bits) == link.position.map(f64::to_bits) => {}
            Ok(position) => {
                link.position = position;
                bodies.push(link.body);
                positions.push(position);
            }
            Err(error) => _ = refusals.write(Refused::logged(Some(entity), error)),
        }
    }
    // One bad position refuses the whole batch, and must not hold the others back.
    if !bodies.is_empty() && world.move_bodies(&bodies, &positions).is_err() {
        for (body, position) in bodies.into_iter().zip(positions) {
            if let Err(error) = world.move_bodies(&[body], &[position]) {
                refusals.write(Refused::logged(links.entity_of(body), error));
            }
        }
    }
}

/// Brings back what the world did to the bodies: their states, their drift and their end.
pub(crate) fn read_back(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    mut entities: Query<(Entity, &Body, &mut BodyStates, Option<&ChildOf>)>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
) -> Result {
    let Simulation { world, links, .. } = &mut *simulation;
    for (entity, Body(def), mut states, child_of) in &mut entities {
        let link = links.by_entity.get_mut(&entity).and_then(|link| Some((world.states(link.body).ok()?, link)));
        let Some((now, link)) = link else {
            commands.entity(entity).try_remove::<(Body, BodyStates)>();
            continue;
        };
        states.set_if_neq(BodyStates(now));
        if def.drift != Some(true) {
            continue;
        }
        let parent = child_of.map(|child_of| transforms.p0().compute_global_transform(child_of.parent()));
        let Ok(parent) = parent.unwrap_or(Ok(GlobalTransform::IDENTITY)) else { continue };
        let position = world.position(link.body)?.map(|part| part as f32);
        if position.map(f64::from) != link.position {
            transforms.p1().get_mut(entity)?.translation = parent.affine().inverse().transform_point3(position.into());
            link.position = locate(&transforms.p0(), entity)?;
        }
    }
    Ok(())
}
