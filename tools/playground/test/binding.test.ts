// The package gives the native program's results, refuses bad input without changing anything, and meshes only
// what has changed.

import assert from "node:assert/strict";
import { test } from "node:test";

import { type Command, Mesher, type Triple, World } from "../scripts/load.ts";
import { runNatively } from "./native.ts";

const BYTES_PER_FACE = 4 * 8;

function run(world: World, ticks: number): World {
  for (let tick = 0; tick < ticks; tick++) world.step();
  return world;
}

function fill(world: World, from: Triple, to: Triple, material: string): void {
  world.apply({ do: "fill", from, to, material });
}

/** The opaque and translucent faces of each chunk that needs meshing, by its origin. */
function remesh(mesher: Mesher, world: World): Record<string, number[]> {
  const faces: Record<string, number[]> = {};
  mesher.mark(world.takeChangedChunks());
  for (let mesh = mesher.next(world); mesh; mesh = mesher.next(world)) {
    faces[mesh.origin.join()] = [mesh.opaque.length / BYTES_PER_FACE, mesh.translucent.length / BYTES_PER_FACE];
  }
  return faces;
}

await test("every built-in scene has the native hash", () => {
  for (const { name } of World.scenes()) {
    const overrides = name.startsWith("dense") ? ["size=40,40,40"] : [];
    const native = runNatively(name, "--ticks=150", ...overrides.map((override) => `--set=${override}`));
    assert.equal(run(World.builtin(name, overrides), 150).hash(), native.hash, name);
  }
});

await test("typed arrays do what the commands do, and refuse what does not fit", () => {
  const [typed, spelt] = [World.builtin("yard"), World.builtin("yard")];
  const [body = NaN] = typed.query({ ask: "bodies" });
  typed.setCells(Int32Array.of(1, 2, 3, 4, 2, 0), Uint16Array.of(1, 1));
  typed.moveBodies(Float64Array.of(body), Float64Array.of(2.5, 3, 4));
  spelt.apply({
    do: "set_cells",
    cells: [
      [1, 2, 3],
      [4, 2, 0],
    ],
    material: 1,
  });
  spelt.apply({ do: "move", body, to: [2.5, 3, 4] });
  const crowd = typed.spawnAll({ material: "oil", radius: 0.25 }, Float64Array.of(1, 2, 3, 4, 2, 1));
  const spawn = (x: number, z: number): unknown =>
    spelt.apply({ do: "spawn", material: "oil", radius: 0.25, at: [x, 2, z] });
  assert.deepEqual([...crowd], [spawn(1, 3), spawn(4, 1)]);
  assert.equal(typed.hash(), spelt.hash());

  const region = typed.unload([0, 0, 0], [4, 2, 3]);
  assert.notEqual(typed.hash(), spelt.hash());
  typed.reload(region);
  assert.throws(() => typed.setCells(Int32Array.of(1, 2), Uint16Array.of(1)), /expected 3 coordinates/);
  assert.throws(() => typed.moveBodies(Float64Array.of(-1), new Float64Array(3)), /-1 is not a body's id/);
  assert.equal(typed.hash(), spelt.hash());
});

await test("a snapshot and a save both lead to the same future", () => {
  const world = run(World.builtin("windy-plain"), 20);
  const [snapshot, save, past] = [world.snapshot(), world.save(), world.hash()];
  const future = run(world, 30).hash();
  assert.notEqual(future, past);
  world.restore(snapshot);
  assert.deepEqual([world.tick, world.hash()], [20, past]);
  assert.equal(run(world, 30).hash(), future);
  assert.equal(run(World.fromFile("plain.save", save), 30).hash(), future);
});

await test("a refusal names its cause and changes nothing", () => {
  const world = new World("size = [8, 8, 8]");
  const before = world.hash();
  assert.throws(() => fill(world, [0, 0, 0], [1, 1, 1], "wod"), /wod.*wood/);
  assert.throws(() => fill(world, [0, 0, 0], [8, 1, 1], "wood"), /outside/);
  assert.throws(() => fill(world, [0, 0, 0], [NaN, 1, 1], "wood"), /null/);
  assert.throws(() => world.apply(undefined as unknown as Command), /JSON/);
  assert.throws(() => world.define('[[rule]]\nid = "fire_spreads"\nrnage = 1'), /line 3.*rnage/s);
  assert.throws(() => world.readMaterials([0, 0, 0], [1, 1, 1], new Uint16Array(7)), /8 cells/);
  assert.throws(() => world.restore(World.eruption().snapshot()), /eruption/);
  assert.throws(() => World.fromFile("château.VOX", new Uint8Array(3)), /château\.VOX/);
  assert.throws(() => new World("size = [4096, 512, 4096]\n[[fill]]\nmix = { wood = 1, air = 1 }"), /memory_budget/);
  assert.throws(() => new Mesher().mark(new Int32Array(4)), /three numbers/);
  assert.equal(world.hash(), before);
});

await test("arrays run along x, then z, then y", () => {
  const world = new World("size = [2, 2, 3]");
  const { wood = NaN } = world.query({ ask: "materials" });
  const [from, to, index]: [Triple, Triple, number] = [[0, 0, 0], [1, 1, 2], (1 * 3 + 2) * 2];
  world.writeMaterials(from, to, new Uint16Array(12).with(index, wood));
  assert.equal(world.apply({ do: "ignite", at: [0, 1, 2] }), 1);
  const [materials, states, heat] = [new Uint16Array(12), new Uint8Array(12), new Float32Array(12)];
  world.readMaterials(from, to, materials);
  world.readStates(from, to, states);
  world.readQuantity("heat", from, to, heat);
  const found = [
    materials.indexOf(wood),
    states.findIndex((bits) => bits % 2 === 1),
    heat.findIndex((degrees) => degrees > 280),
  ];
  assert.deepEqual(found, [index, index, index]);
});

await test("a mesh has the faces that can be seen", () => {
  const world = new World("size = [8, 8, 8]");
  fill(world, [1, 1, 1], [2, 3, 4], "stone");
  fill(world, [1, 4, 1], [2, 4, 4], "water");
  // The stone shows whole through the water, which has a top and four sides.
  assert.deepEqual(remesh(new Mesher(), world), { "0,0,0": [2 * (2 * 3 + 3 * 4 + 4 * 2), 2 * 4 + 2 * (2 + 4)] });
});

await test("only changed chunks are remeshed, and those whose faces they uncover", () => {
  const [world, mesher] = [new World("size = [96, 1, 1]"), new Mesher()];
  fill(world, [0, 0, 0], [95, 0, 0], "stone");
  remesh(mesher, run(world, 1));
  assert.deepEqual(remesh(mesher, run(world, 1)), {});
  const whole = world.snapshot();

  fill(world, [40, 0, 0], [40, 0, 0], "air");
  assert.deepEqual(remesh(mesher, world), { "32,0,0": [4 * 31 + 2, 0] });
  fill(world, [32, 0, 0], [32, 0, 0], "air");
  assert.deepEqual(remesh(mesher, world), { "32,0,0": [4 * 30 + 3, 0], "0,0,0": [4 * 32 + 2, 0] });
  world.restore(whole);
  assert.deepEqual(remesh(mesher, world), { "32,0,0": [4 * 32, 0], "0,0,0": [4 * 32 + 1, 0] });
});

await test("a ray stops at the first visible cell, or at the floor", () => {
  const world = new World("size = [8, 8, 8]");
  fill(world, [3, 2, 3], [4, 2, 3], "wood");
  assert.deepEqual(world.raycast([20, 2.5, 3.5], [-1, 0, 0]), { cell: [4, 2, 3], before: [5, 2, 3] });
  assert.deepEqual(world.raycast([-6.5, 13, 3.5], [1, -1, 0]), { cell: [3, 2, 3], before: [3, 3, 3] });
  assert.deepEqual(world.raycast([0.5, 20, 0.5], [0, -1, 0]), { cell: [0, 0, 0], before: [0, 0, 0] });
  assert.equal(world.raycast([0.5, 20, 0.5], [0, 1, 0]), undefined);
  assert.equal(world.raycast([0.5, 4, 0.5], [0, 0, 0]), undefined);
});

await test("a rewound eruption takes its run back too", () => {
  const world = run(World.eruption(), 1);
  const [start, before] = [world.snapshot(), world.run];
  world.walk(0, -1);
  for (let tick = 0; tick < 2000 && world.run?.phase === "running"; tick++) world.step();
  assert.equal(world.run?.phase, "lost:lava");
  world.restore(start);
  assert.deepEqual({ ...world.run, events: [] }, { ...before, events: [] });
});
