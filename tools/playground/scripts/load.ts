// The web package, ready to use in Node.js, which cannot fetch a file.

import { readFileSync } from "node:fs";

import { initSync } from "../pkg/emberfield.js";

initSync({ module: readFileSync(new URL("../pkg/emberfield_bg.wasm", import.meta.url)) });

export * from "../pkg/emberfield.js";
