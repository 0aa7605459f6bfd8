// Builds the web package into pkg/.

import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const playground = join(import.meta.dirname, "..");
const pkg = join(playground, "pkg");
// Its own directory, so that neither build waits for the other or evicts its work.
const targetDir = join(playground, "../../target/web");

function cargo(args: string[], env = process.env): void {
  execFileSync("cargo", args, { cwd: playground, env, stdio: "inherit" });
}

const withSimd = { ...process.env, RUSTFLAGS: `${process.env.RUSTFLAGS ?? ""} -Ctarget-feature=+simd128` };
cargo(["build", "--package=emberfield-web", "--release", `--target=${TARGET}`, `--target-dir=${targetDir}`], withSimd);

rmSync(pkg, { recursive: true, force: true });
// The generator runs once, for a second: optimising it would take far longer.
const generator = ["--package=emberfield-web-bindgen", `--target-dir=${targetDir}`, "--config=profile.dev.opt-level=0"];
cargo(["run", ...generator, "--", join(targetDir, TARGET, "release/emberfield_web.wasm"), pkg]);

const manifest = { name: "emberfield", type: "module", main: "emberfield.js", types: "emberfield.d.ts" };
writeFileSync(join(pkg, "package.json"), JSON.stringify(manifest, null, 2));
