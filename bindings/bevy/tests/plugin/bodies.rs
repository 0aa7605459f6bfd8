//! An entity and its body are born, move and end together, and the body's news reaches the entity.

use bevy_emberfield::emberfield::{BodyDef, EventKind, State};
use bevy_emberfield::{Body, BodyStates, Refused, SimulationEvent};
use bevy_transform::components::Transform;

use super::*;

fn spawn(app: &mut App, material: &str, x: f32) -> Entity {
    app.world_mut().spawn((Body::new(material, 0.5), Transform::from_xyz(x, 2.0, 4.0))).id()
}

fn set_x(app: &mut App, entity: Entity, x: f32) {
    app.world_mut().get_mut::<Transform>(entity).unwrap().translation.x = x;
}

fn position(app: &mut App, entity: Entity) -> Option<[f64; 3]> {
    let simulation = simulation(app);
    Some(simulation.position(simulation.body_of(entity)?).unwrap())
}

#[test]
fn a_body_follows_its_entity_and_that_entitys_parent() {
    let mut app = app(empty());
    let entity = spawn(&mut app, "wood", 1.0);
    app.update();
    assert_eq!(position(&mut app, entity), Some([1.0, 2.0, 4.0]));
    set_x(&mut app, entity, 3.0);
    app.update();
    assert_eq!(position(&mut app, entity), Some([3.0, 2.0, 4.0]));
    let cart = app.world_mut().spawn(Transform::IDENTITY).add_child(entity).id();
    app.update();
    set_x(&mut app, cart, 10.0);
    app.update();
    assert_eq!(position(&mut app, entity), Some([13.0, 2.0, 4.0]));
}

#[test]
fn a_body_ends_with_its_entity_or_component_even_between_fixed_steps() {
    let mut app = app(empty());
    let [despawned, stripped, replaced] = [1.0, 5.0, 9.0].map(|x| spawn(&mut app, "wood", x));
    app.update();
    app.world_mut().despawn(despawned);
    app.world_mut().entity_mut(stripped).remove::<Body>();
    app.world_mut().entity_mut(replaced).insert(Body::new("stone", 0.5));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(0));
    (0..4).for_each(|_| app.update());
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1)).update();
    let simulation = simulation(&mut app);
    let body = simulation.body_of(replaced).unwrap();
    assert_eq!(simulation.bodies().collect::<Vec<_>>(), [body]);
    assert_eq!(simulation.body(body).unwrap().material, simulation.material("stone").unwrap());
}

#[test]
fn an_entity_hears_that_it_burns_and_loses_its_body_when_that_is_consumed() {
    let mut app = app(empty());
    let entity = spawn(&mut app, "leaves", 4.0);
    app.update();
    let body = simulation(&mut app).body_of(entity).unwrap();
    simulation(&mut app).ignite(body).unwrap();
    let caught = EventKind::State { subject: body.into(), state: State::Burning, on: true };
    let messages = run::<SimulationEvent>(&mut app, 1);
    assert!(messages.iter().any(|message| message.event.kind == caught && message.entity == Some(entity)));
    assert!(app.world().get::<BodyStates>(entity).unwrap().0.has(State::Burning));

    let messages = run::<SimulationEvent>(&mut app, 6 * 20); // leaves have 5 s of fuel
    let burnt = messages.iter().find(|message| matches!(message.event.kind, EventKind::Burnt { .. }));
    assert_eq!(burnt.unwrap().entity, Some(entity));
    assert!(!app.world().entity(entity).contains::<Body>());
    assert_eq!(simulation(&mut app).entity_of(body), None);
}

#[test]
fn wind_moves_a_drifting_entity() {
    let mut world = empty();
    let gust = r#"wind = [{ id = "gust", from = [0, 2, 4], to = [30, 2, 4], force = 4, width = 6, height = 6 }]"#;
    world.define(gust).unwrap();
    let mut app = app(world);
    let leaf = Body(BodyDef { drift: Some(true), on_ground: Some(false), ..Body::new("leaves", 0.2).0 });
    let parent = app.world_mut().spawn(Transform::from_xyz(2.0, 3.0, 4.0)).id();
    let entity = app.world_mut().spawn((leaf, ChildOf(parent))).id();
    (0..20).for_each(|_| app.update());
    let moved = app.world().get::<Transform>(entity).unwrap().translation;
    assert!(moved.distance([4.0 * 1.05, 0.0, 0.0].into()) < 0.05, "{moved}");
}

#[test]
fn a_refused_body_is_reported_once_and_holds_no_other_back() {
    let mut app = app(empty());
    let [misspelt, lost, sound] = ["wod", "wood", "wood"].map(|material| spawn(&mut app, material, 1.0));
    let refused = |app: &mut App| run::<Refused>(app, 3).iter().map(|refusal| refusal.entity).collect::<Vec<_>>();
    assert_eq!(refused(&mut app), [Some(misspelt)]);
    set_x(&mut app, lost, f32::NAN);
    set_x(&mut app, sound, 7.0);
    assert_eq!(refused(&mut app), [Some(lost)]);
    assert_eq!([lost, sound].map(|entity| position(&mut app, entity).unwrap()[0]), [1.0, 7.0]);
}

#[test]
fn a_new_simulation_gives_every_entity_a_new_body() {
    let mut app = app(empty());
    let entity = spawn(&mut app, "wood", 1.0);
    app.update();
    let mut level = empty();
    level.spawn(&BodyDef::new("stone", [9.0; 3], 0.5)).unwrap();
    app.insert_resource(Simulation::new(level)).update();
    assert_eq!((position(&mut app, entity), simulation(&mut app).bodies().count()), (Some([1.0, 2.0, 4.0]), 2));
}

#[test]
fn a_body_that_a_rollback_forgets_is_not_mistaken_for_a_new_one() {
    let mut app = app(empty());
    let before = simulation(&mut app).snapshot();
    let forgotten = spawn(&mut app, "wood", 1.0);
    app.update();
    simulation(&mut app).restore(&before);
    let new = spawn(&mut app, "wood", 5.0);
    app.update();
    assert!(!app.world().entity(forgotten).contains::<Body>());
    assert_eq!(position(&mut app, new), Some([5.0, 2.0, 4.0]));
}
