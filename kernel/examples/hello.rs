//! Burns a wooden floor to ash.

use emberfield::{Result, Rules, World};

fn main() -> Result<()> {
    let mut world = World::new(Rules::elements(), [32, 8, 32])?;
    world.fill([0, 0, 0], [31, 0, 31], world.material("wood")?)?;
    world.ignite([16, 0, 16])?;
    while !world.is_at_rest() {
        world.step();
    }
    println!("The fire was out after {} ticks.", world.tick());
    assert_eq!(world.material_name(world.material_at([0, 0, 0])), "ash");
    Ok(())
}

#[test]
fn the_floor_burns_to_its_corner() -> Result<()> {
    main()
}
