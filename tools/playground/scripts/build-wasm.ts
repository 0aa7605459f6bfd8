// Builds the web package into pkg/. PROFILE=dev builds it sooner, and BINDGEN names a generator that is already built.

import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const profile = process.env.PROFILE ?? "release";
const playground = join(import.meta.dirname, "..");
const pkg = join(playground, "pkg");
// Its own directory, so that neither build waits for the other or evicts its work.
const targetDir = join(playground, "../../target/web");

function cargo(args: string[], env = process.env): void {
  execFileSync("cargo", args, { cwd: playground, env, stdio: "inherit" });
}

const withSimd = { ...process.env, RUSTFLAGS: `${process.env.RUSTFLAGS ?? ""} -Ctarget-feature=+simd128` };
const build = ["--package=emberfield-web", `--profile=${profile}`, `--target=${TARGET}`, `--target-dir=${targetDir}`];
cargo(["build", ...build], withSimd);

rmSync(pkg, { recursive: true, force: true });
const paths = [join(targetDir, TARGET, profile === "dev" ? "debug" : profile, "emberfield_web.wasm"), pkg];
if (process.env.BINDGEN) {
  execFileSync(process.env.BINDGEN, paths, { stdio: "inherit" });
} else {
  // The generator runs once, for a second: optimising it would take far longer.
  const quickly = [`--target-dir=${targetDir}`, "--config=profile.dev.opt-level=0"];
  cargo(["run", "--package=emberfield-web-bindgen", ...quickly, "--", ...paths]);
}

const manifest = { name: "emberfield", type: "module", main: "emberfield.js", types: "emberfield.d.ts" };
writeFileSync(join(pkg, "package.json"), JSON.stringify(manifest, null, 2));
