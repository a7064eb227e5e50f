// Puts the package's scripts, wasm, licences and readme in place.

import { copyFileSync, readFileSync } from "node:fs";
import { build } from "esbuild";

const options = {
  bundle: true,
  minify: true,
  // The names of `Library`, `Heap` and `Span`, which never leave the script that made them.
  mangleProps:
    /^(address|addressOf|allocate|attach|block|busy|check|checkIdle|heap|launch|lodge|release|wasm|octets)$/,
  sourcemap: true,
  outdir: "dist",
};

for (const [, name] of readFileSync("api.txt", "utf8").matchAll(/^ +(?:\w+ )?(\w+)[?:(]/gm)) {
  if (options.mangleProps.test(name)) throw new Error(`${name} is public, and would be renamed`);
}

const MODULE = { format: "esm", outExtension: { ".js": ".js" } };
const COMMON = {
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.url": "scriptUrl" },
  banner: { js: '"use strict";const scriptUrl=require("node:url").pathToFileURL(__filename);' },
};

// A client is one script. The whole imports it, so that both throw one class of error.
for (const [client, whole, form] of [
  ["./client", "./bitfall", MODULE],
  ["./client-init", "./init", MODULE],
  ["./client-init", "./init", COMMON],
]) {
  /** @type {import("esbuild").Plugin} */
  const shared = {
    name: "client",
    setup: ({ onResolve }) =>
      onResolve({ filter: /\/(client|client-init|error)\.js$/ }, () => ({
        path: client + form.outExtension[".js"],
        external: true,
      })),
  };
  await build({ ...options, ...form, entryPoints: [client] });
  await build({ ...options, ...form, entryPoints: [whole], plugins: [shared] });
}

for (const name of ["client.wasm", "kernel.wasm", "scene.wasm"]) copyFileSync(name, `dist/${name}`);
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(`../../../${name}`, name);
copyFileSync("../../../docs/javascript.md", "README.md");
