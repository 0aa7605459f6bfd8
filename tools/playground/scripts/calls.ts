// The program in bindings/c/bench/rust.rs, in WebAssembly. A call that the package lacks takes NaN seconds.

import { readFileSync } from "node:fs";

import { type Command, type Triple, World } from "./load.ts";

const SPAWNED = 1000;

let world = new World("size = [1, 1, 1]");
let snapshot = world.snapshot();
let bytes: Uint8Array = new Uint8Array();
let materials = new Uint16Array();
let hash = "0";

function replaceWorld(save: Uint8Array): void {
  world.free();
  world = World.fromFile("world.save", save);
}

function prepare(call: string, text: string): (() => unknown) | undefined {
  const [width, height, depth] = world.size ?? [1, 1, 1];
  const volume = width * height * depth;
  const [from, to]: [Triple, Triple] = [
    [0, 0, 0],
    [width - 1, height - 1, depth - 1],
  ];
  switch (call) {
    case "open":
      return () => replaceWorld(readFileSync(text));
    case "apply":
      return () => world.apply(JSON.parse(text) as Command);
    case "query":
      return () => world.query(JSON.parse(text) as { ask: "census" });
    case "step":
      return () => world.step();
    case "hash":
      return () => (hash = world.hash());
    case "events":
      return () => world.query({ ask: "events" });
    case "snapshot":
      return () => (snapshot.free(), (snapshot = world.snapshot()));
    case "restore":
      return () => world.restore(snapshot);
    case "save":
      return () => (bytes = world.save());
    case "load":
      return () => replaceWorld(bytes);
    case "materials":
      materials = new Uint16Array(volume).fill(1);
      return () => world.readMaterials(from, to, materials);
    case "states": {
      const states = new Uint8Array(volume).fill(1);
      return () => world.readStates(from, to, states);
    }
    case "heat": {
      const heat = new Float32Array(volume).fill(1);
      return () => world.readQuantity("heat", from, to, heat);
    }
    case "write":
      return () => world.writeMaterials(from, to, materials);
    case "edit": {
      const ids = new Uint16Array(Math.floor(volume / 1000)).fill(1);
      const cells = Array.from(ids, (_, at) => [(at * 7919) % width, (at * 31) % height, (at * 104_729) % depth]);
      const at = Int32Array.from(cells.flat());
      return () => world.setCells(at, ids);
    }
    case "spawn":
      return () => world.spawnAll({ material: 1 }, new Float64Array(3 * SPAWNED).fill(1));
    case "move": {
      const bodies = Float64Array.from(world.query({ ask: "bodies" }));
      const places = Float64Array.from(Array.from(bodies, (_, at) => [at % width, 1, Math.floor(at / width)]).flat());
      return () => world.moveBodies(bodies, places);
    }
    case "unload":
      return () => (bytes = world.unload(from, to));
    case "reload":
      return () => world.reload(bytes);
    default:
      return undefined;
  }
}

const answers = readFileSync(0, "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => {
    const [call = "", ...words] = line.split(" ");
    const work = prepare(call, words.join(" "));
    const start = performance.now();
    work?.();
    return `${work ? (performance.now() - start) / 1000 : NaN} ${hash}`;
  });
console.log(answers.join("\n"));
