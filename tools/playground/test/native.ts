// The native program, which the web package must agree with.

import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Report {
  hash: string;
  states: { burning: number };
}

/** The report of `emberfield run`. The variable EMBERFIELD can name a program that is already built. */
export function runNatively(...args: string[]): Report {
  const built = process.env.EMBERFIELD;
  const [program, first] = built ? [built, []] : ["cargo", ["run", "--quiet", "--bin=emberfield", "--"]];
  const cwd = join(import.meta.dirname, "../../..");
  return JSON.parse(execFileSync(program, [...first, "run", ...args, "--json"], { cwd, encoding: "utf8" })) as Report;
}

/** The same, for a scene that is given as its TOML. */
export function runTextNatively(scene: string, ...args: string[]): Report {
  using folder = mkdtempDisposableSync(join(tmpdir(), "emberfield-"));
  const file = join(folder.path, "scene.toml");
  writeFileSync(file, scene);
  return runNatively(file, ...args);
}
