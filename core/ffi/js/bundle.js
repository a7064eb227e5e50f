// Puts the package's scripts, wasm, licences and readme in place.

import { copyFileSync } from "node:fs";
import { build } from "esbuild";

const options = {
  bundle: true,
  format: "esm",
  minify: true,
  // The names of `Library`, `Heap` and `Span`, which never leave the script that made them.
  mangleProps:
    /^(address|addressOf|allocate|attach|block|busy|check|checkIdle|heap|own|release|start|wasm|octets)$/,
  sourcemap: true,
  outdir: "dist",
};

// A client is one script. The whole imports it, so that both throw one class of error.
for (const [client, whole] of [
  ["./client.js", "./bitfall.js"],
  ["./client-init.js", "./init.js"],
]) {
  /** @type {import("esbuild").Plugin} */
  const shared = {
    name: "client",
    setup: ({ onResolve }) =>
      onResolve({ filter: /\/(client|client-init|error)\.js$/ }, () => ({
        path: client,
        external: true,
      })),
  };
  await build({ ...options, entryPoints: [client] });
  await build({ ...options, entryPoints: [whole], plugins: [shared] });
}

for (const name of ["client.wasm", "kernel.wasm"]) copyFileSync(name, `dist/${name}`);
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(`../../../${name}`, name);
copyFileSync("../../../docs/javascript.md", "README.md");
