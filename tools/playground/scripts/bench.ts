// Times the WebAssembly tick on a built-in scene, with the options of `emberfield bench`.

import { parseArgs } from "node:util";

import { World } from "./load.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    warmup: { type: "string", default: "10" },
    ticks: { type: "string", default: "50" },
    set: { type: "string", multiple: true },
  },
});
const scene = positionals[0] ?? "dense-heat";
const [warmup, ticks] = [Number(values.warmup), Number(values.ticks)];
if (!Number.isInteger(warmup) || !Number.isInteger(ticks) || warmup < 0 || ticks < 1) {
  throw new Error("--warmup must be a whole number from 0, and --ticks one from 1");
}

function timeTicks(): { times: number[]; hash: string } {
  using world = World.builtin(scene, values.set);
  const times = Array.from({ length: warmup + ticks }, () => {
    const start = performance.now();
    world.step();
    return performance.now() - start;
  });
  return { times: times.slice(warmup).sort((a, b) => a - b), hash: world.hash() };
}

// The first run gives the engine time to replace its quick code with optimised code.
timeTicks();
const { times, hash } = timeTicks();
const at = (share: number): string => (times[Math.ceil(share * ticks) - 1] ?? NaN).toFixed(3);
const mean = (times.reduce((sum, time) => sum + time) / ticks).toFixed(3);
console.log(`${scene}: ${ticks} ticks after ${warmup}, WebAssembly on Node.js ${process.versions.node}`);
console.log(`tick ms: mean ${mean}  p50 ${at(0.5)}  p99 ${at(0.99)}  max ${at(1)}  hash ${hash}`);
