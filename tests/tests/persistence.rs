//! Saves, snapshots, regions, deltas and replays hold all that shapes the future, and bytes that are
//! refused leave a world as it was.

use std::assert_matches;

use emberfield::spec::Channel;
use emberfield::{
    BodyDef, Cause, CellBox, ChunkPos, Command, Delta, Error, MaterialId, Mirror, Replay, Result, Rules, State, States,
    Threads, World, WorldDef,
};

const YARD: CellBox = CellBox { from: [-8, -2, -8], to: [7, 2, 7] };

fn unbounded(rules: Rules) -> Result<World> {
    World::with(rules, WorldDef { seed: 3, threads: Threads::Count(1), ..WorldDef::default() })
}

fn run(world: &mut World, command: &str) -> Result<()> {
    world.apply(Command::parse(command)?).map(drop)
}

fn step(world: &mut World, ticks: u64) {
    (0..ticks).for_each(|_| world.step());
}

/// Where eight chunks meet: burning grass, snow that melts, a live wire, a body, a fuse and a pending command.
fn yard() -> Result<World> {
    let mut world = unbounded(Rules::elements().with(r#"settings = { cell_events = ["state", "material"] }"#)?)?;
    world.load(YARD.from, YARD.to)?;
    world.fill([-8, -1, -8], [7, -1, 7], world.material("grass")?)?;
    world.fill([-1, 0, -1], [0, 0, 0], world.material("snow")?)?;
    world.fill([-7, 1, 5], [7, 1, 5], world.material("metal")?)?;
    world.set_cells(&[([-8, 1, 5], world.material("battery")?), ([6, 0, -6], world.material("tnt")?)], false)?;
    world.spawn(&BodyDef::new("wood", [-2.5, 0.5, -2.5], 0.5).named("crate"))?;
    run(&mut world, r#"{ "do": "ignite", "at": [-1, -1, -1], "range": 2 }"#)?;
    run(&mut world, r#"{ "do": "light", "at": [6, 0, -6], "fuse": 70 }"#)?;
    world.schedule(90, Command::parse(r#"{ "do": "weather", "preset": "rain" }"#)?)?;
    Ok(world)
}

#[test]
fn saving_and_loading_at_every_tick_gives_the_unbroken_run() -> Result<()> {
    let (mut unbroken, mut broken) = (yard()?, yard()?);
    let (mut seen, mut melted) = (States::NONE, false);
    for tick in 0..120 {
        let save = broken.save()?;
        assert!(save == unbroken.save()?, "equal worlds gave different bytes at tick {tick}");
        broken = World::from_save(&save)?;
        broken.step();
        unbroken.step();
        assert_eq!((broken.hash(), broken.events()), (unbroken.hash(), unbroken.events()), "at tick {tick}");
        seen = YARD.cells().fold(seen, |seen, at| seen | broken.cell(at).states);
        melted |= broken.material_at([0, 0, 0]) == broken.material("water")?;
    }
    assert!(
        seen.has(State::Burning) && seen.has(State::Electrified) && melted && broken.blast_counters().exploded == 1
    );
    Ok(())
}

#[test]
fn a_snapshot_can_be_restored_again_and_again_and_into_another_world() -> Result<()> {
    let mut world = yard()?;
    step(&mut world, 20);
    let snapshot = world.snapshot();
    step(&mut world, 80);
    let expected = world.hash();
    for world in [&mut world, &mut World::new(Rules::fire_manager(), [40, 3, 3])?] {
        for _ in 0..2 {
            world.restore(&snapshot);
            step(world, 80);
            assert_eq!(world.hash(), expected);
        }
    }
    Ok(())
}

#[test]
fn a_world_loaded_as_boxes_in_any_order_equals_it_loaded_whole() -> Result<()> {
    let (mut whole, mut pieces) = (unbounded(Rules::elements())?, unbounded(Rules::elements())?);
    let lookup = ["air", "wood", "water", "lava", "ice", "battery"].map(|name| whole.material(name).expect("built in"));
    let blocks = |cells: CellBox| -> Vec<u16> {
        cells.cells().map(|[x, y, z]| (x * x + 3 * y + x * z).rem_euclid(6) as u16).collect()
    };
    let all = CellBox::new([-16; 3], [31; 3]);
    whole.write_blocks(all.from, all.to, &blocks(all), &lookup)?;
    let corners: Vec<_> = CellBox::around([0; 3], 1).cells().map(|corner| corner.map(|part| 16 * part)).collect();
    // 10 and 27 have no common factor, so this visits every box.
    for from in (0..27).map(|number| corners[(10 * number + 4) % 27]) {
        let cells = CellBox::new(from, from.map(|low| low + 15));
        pieces.write_blocks(cells.from, cells.to, &blocks(cells), &lookup)?;
    }
    assert!(pieces.save()? == whole.save()?);
    step(&mut whole, 5);
    step(&mut pieces, 5);
    assert_eq!(pieces.hash(), whole.hash());
    Ok(())
}

#[test]
fn an_unloaded_box_is_frozen_with_its_fire_smoke_and_fuses() -> Result<()> {
    let rules = Rules::fire_manager().with("fire_checks = { smoke_time = 1 }")?;
    let mut world = unbounded(rules.clone())?;
    world.fill([-2, 0, 0], [2, 0, 0], world.material("wood")?)?;
    world.fill([3, 0, 0], [3, 0, 0], world.material("tnt")?)?;
    world.ignite([-2, 0, 0])?;
    world.ignite([1, 0, 0])?;
    world.extinguish([1, 0, 0])?;
    run(&mut world, r#"{ "do": "light", "at": [3, 0, 0], "fuse": 40 }"#)?;
    step(&mut world, 5);
    let bytes = world.unload([-9; 3], [9; 3])?;
    step(&mut world, 100);
    assert_eq!((world.chunks().len(), world.blast_counters().exploded), (0, 0));

    world.reload(&bytes)?;
    assert!(world.cell([-2, 0, 0]).states.has(State::Burning));
    step(&mut world, 14);
    assert!(world.cell([1, 0, 0]).states.has(State::Smoking), "it had 15 of its 20 ticks left");
    step(&mut world, 1);
    assert!(!world.cell([1, 0, 0]).states.has(State::Smoking));
    step(&mut world, 19);
    assert_eq!(world.blast_counters().exploded, 0, "the fuse had 35 ticks left");
    step(&mut world, 1);
    assert_eq!(world.blast_counters().exploded, 1);
    Ok(())
}

#[test]
fn a_region_names_its_materials() -> Result<()> {
    let with = |materials| unbounded(Rules::elements().with(materials)?);
    let mut first = with(r#"material = [{ id = "oak" }]"#)?;
    first.fill([0; 3], [1; 3], first.material("oak")?)?;
    let bytes = first.unload([0; 3], [1; 3])?;
    let mut second = with(r#"material = [{ id = "elm" }, { id = "oak" }]"#)?;
    second.reload(&bytes)?;
    assert_eq!(second.material_name(second.material_at([1; 3])), "oak");
    assert_matches!(with("")?.reload(&bytes), Err(Error::Unknown { name, .. }) if name == "oak");
    Ok(())
}

#[test]
fn void_beside_a_new_cell_has_no_heat_though_the_rest_of_its_chunk_does() -> Result<()> {
    let mut world = unbounded(Rules::elements().with("settings = { altitude_cooling = 0 }")?)?;
    run(&mut world, r#"{ "do": "fill", "from": [0, 0, 0], "to": [31, 3, 31], "material": "stone", "heat": 500 }"#)?;
    world.set_cells(&[([5, 9, 5], world.material("wood")?)], false)?;
    assert_eq!(world.raw_cell([6, 9, 5]), [0; 8]);
    let mut heat = [f32::NAN; 4];
    world.read_quantity(Channel::Heat, [5, 9, 5], [6, 10, 5], &mut heat)?;
    assert_eq!(heat, [18.0, 0.0, 0.0, 0.0]);
    assert_eq!(World::from_save(&world.save()?)?.hash(), world.hash());
    Ok(())
}

#[test]
fn a_chunk_whose_last_cell_is_set_to_void_is_gone() -> Result<()> {
    let mut world = unbounded(Rules::elements())?;
    let empty = world.save()?;
    world.set_cells(&[([1; 3], world.material("wood")?), ([1; 3], MaterialId::VOID)], false)?;
    assert!(world.chunks().is_empty() && world.save()? == empty);
    Ok(())
}

#[test]
fn a_truncated_flipped_or_newer_save_is_refused_and_changes_nothing() -> Result<()> {
    let save = yard()?.save()?;
    let mut world = yard()?;
    step(&mut world, 10);
    let before = world.save()?;
    let mut refusal = |bytes: &[u8]| match world.load_save(bytes) {
        Err(Error::Unreadable(cause)) => cause,
        other => panic!("{other:?}"),
    };
    for length in 0..save.len() {
        assert!(refusal(&save[..length]).contains("truncated"), "cut to {length} bytes");
    }
    for place in 0..save.len() {
        let mut flipped = save.clone();
        flipped[place] ^= 1 << (place % 8);
        let cause = refusal(&flipped);
        assert!(
            place < 100 || ["checksum", "truncated"].iter().any(|word| cause.contains(word)),
            "byte {place}: {cause}"
        );
    }
    assert!(refusal(&[&save[..8], &2_u32.to_le_bytes(), &save[12..]].concat()).contains("version 2, which is newer"));
    assert!(refusal(&[&save[..], &[0]].concat()).contains("does not end"));
    assert!(refusal(&Delta::default().to_bytes()).contains("not an Emberfield save"));
    assert!(world.save()? == before);
    Ok(())
}

#[test]
fn deltas_gathered_over_ticks_and_cut_to_a_box_keep_a_newcomer_up_to_date() -> Result<()> {
    let (mut world, view) = (yard()?, CellBox::new([-4, -2, -8], [7, 0, 3]));
    world.track_deltas(true);
    step(&mut world, 10);
    let (mut mirror, mut causes) = (Mirror::default(), Vec::new());
    mirror.apply(&world.keyframe(view.from, view.to));
    for _ in 0..20 {
        let mut gathered = Delta::default();
        for _ in 0..7 {
            world.step();
            gathered.merge(&world.delta().within(view.from, view.to));
        }
        assert!(gathered.changes().all(|change| mirror.cell(change.at).0 == change.was));
        causes.extend(gathered.changes().filter_map(|change| change.cause));
        mirror.apply(&Delta::from_bytes(&gathered.to_bytes())?);
        for at in YARD.cells() {
            let cell = world.cell(at);
            let expected = view.contains(at).then_some((cell.material, cell.states & States::VISIBLE));
            assert_eq!(mirror.cell(at), expected.unwrap_or((MaterialId::VOID, States::NONE)), "at {at:?}");
        }
    }
    assert!(causes.contains(&Cause::Burnt) && causes.contains(&Cause::Blast) && !causes.contains(&Cause::Host));
    Ok(())
}

#[test]
fn heat_alone_is_no_change() -> Result<()> {
    let mut world = World::new(Rules::elements(), [40, 2, 2])?;
    world.track_deltas(true);
    world.fill([33, 0, 0], [33, 0, 0], world.material("stone")?)?;
    world.step();
    assert!(world.changed_chunks().contains(&ChunkPos([1, 0, 0])));
    assert_eq!(world.delta().changes().map(|change| change.cause).collect::<Vec<_>>(), [Some(Cause::Host)]);
    run(&mut world, r#"{ "do": "apply", "at": [33, 0, 0], "range": 3, "add": { "heat": 900 } }"#)?;
    for _ in 0..20 {
        world.step();
        assert!(world.swept_cells() > 0 && world.changed_chunks().is_empty() && world.delta().is_empty());
    }
    Ok(())
}

#[test]
fn a_replay_has_the_answers_of_hooks() -> Result<()> {
    let mut world = yard()?;
    world.on_enter(|_| false);
    world.start_recording(1)?;
    world.ignite(world.body_named("crate")?)?;
    step(&mut world, 30);
    let replay = Replay::from_bytes(&world.stop_recording().expect("it was recording").to_bytes())?;
    let mut again = unbounded(Rules::elements())?;
    assert_eq!(replay.play(&mut again, |_| {})?, None);
    assert_eq!(again.hash(), world.hash());
    assert!(!again.has(again.body_named("crate")?, State::Burning)?, "the hook kept it from burning");
    Ok(())
}

#[test]
fn a_version_1_save_still_loads_and_runs() -> Result<()> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/version-1.save");
    let mut world = World::from_save(&std::fs::read(path).expect("the fixture is there"))?;
    assert_eq!((world.tick(), world.seed()), (10, 5));
    assert_eq!(world.position(world.body_named("crate")?)?, [20.5, 0.5, 3.5]);
    let oak = world.cell([32, 0, 1]);
    assert_eq!((world.material_name(oak.material), oak.fuel, oak.states.has(State::Burning)), ("oak", 1.5, true));
    step(&mut world, 30);
    assert_eq!([[32, 0, 1], [15, 3, 5]].map(|at| world.material_name(world.material_at(at))), ["ash", "glass"]);
    assert_eq!(world.blast_counters().exploded, 1);
    Ok(())
}
