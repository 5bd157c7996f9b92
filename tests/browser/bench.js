// Runs `taishi bench` on a site's WebAssembly, and prints its count of nodes.
//
//   node bench.js SITE

import { readFileSync } from "node:fs";
import { join } from "node:path";

const read = (name) => readFileSync(join(process.argv[2], "engine", name));
// Node would not take the file for a module, as the site has no package.json to say so.
const bindings = await import(`data:text/javascript;base64,${read("bindings.js").toString("base64")}`);
bindings.initSync({ module: read("bindings_bg.wasm") });
console.log(`${bindings.bench_nodes()} nodes`);
