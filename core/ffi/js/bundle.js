// Puts the package's scripts, wasm, licences and readme in place.

import { copyFileSync } from "node:fs";
import { build } from "esbuild";

const options = {
  bundle: true,
  format: "esm",
  minify: true,
  // The names of `Heap` and `Span`, which never leave the script that made them.
  mangleProps: /^(address|addressOf|allocate|block|heap|own|release)$/,
  sourcemap: true,
  outdir: "dist",
};

// The client is one script. The whole imports it, so that both throw one class of error.
/** @type {import("esbuild").Plugin} */
const client = {
  name: "client",
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/(client|error)\.js$/ }, () => ({ path: "./client.js", external: true })),
};
await build({ ...options, entryPoints: ["client.js"] });
await build({ ...options, entryPoints: ["bitfall.js"], plugins: [client] });

for (const name of ["client.wasm", "kernel.wasm"]) copyFileSync(name, `dist/${name}`);
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(`../../../${name}`, name);
copyFileSync("../../../docs/javascript.md", "README.md");
