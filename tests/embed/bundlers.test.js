// The packed package, as users build with it. PROJECT is a folder that has installed it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import * as vite5 from "vite5";
import * as vite7 from "vite7";
import { reads, serve, visit } from "./browser.js";

const root = process.env.PROJECT ?? "";
const esbuild = createRequire(new URL("../../core/ffi/js/", import.meta.url))("esbuild");
/** @type {(name: string, text: string) => void} */
const write = (name, text) => writeFileSync(join(root, name), text);
/** @type {(script: string) => string} */
const html = (script) => `<!doctype html><link rel="icon" href="data:,"><p id="said"></p>${script}`;

/** It uses all three wasm files, once `started` has settled. @param {string} started */
const program = (started, say = "document.getElementById('said').append") => `
  ${started}.then(() => Scene.load("size = [8, 8]")).then((scene) => {
    scene.step();
    ${say}(\`tick \${scene.world.tick}, steer \${steerFromKeys(["KeyD"]).x}\`);
  });`;
const SAID = "tick 1, steer 1";
const IMPORT = `import { init, Scene, steerFromKeys } from "bitfall/init";`;
/** @type {(suffix: string) => string} */
const withFiles = (suffix) =>
  IMPORT +
  ["client", "kernel", "scene"]
    .map((name) => `import ${name} from "bitfall/${name}.wasm${suffix}";`)
    .join("") +
  program("init({ client, kernel, scene })");

for (const [version, vite] of Object.entries({ 5: vite5, 7: vite7 })) {
  const config = { root, logLevel: "error", cacheDir: join(root, `node_modules/.vite${version}`) };
  const place = { host: "127.0.0.1", port: 0 };
  /** @param {any} server */
  const check = (server) =>
    visit(server.resolvedUrls.local[0], (page) => reads(page, "said", SAID)).finally(() =>
      server.close(),
    );

  test(`Vite ${version} builds it, and finds the wasm by itself`, async () => {
    write("index.html", html(`<script type="module">${IMPORT}${program("init()")}</script>`));
    await vite.build(config);
    await check(await vite.preview({ ...config, preview: place }));
  });

  test(`Vite ${version}'s development server runs it, given the URLs`, async () => {
    write("index.html", html(`<script type="module">${withFiles("?url")}</script>`));
    await check(await (await vite.createServer({ ...config, server: place })).listen());
  });
}

const address = await serve("core/ffi/page/serve.mjs", "0", root);

test("esbuild makes one classic script of it, given the bytes", async () => {
  const stdin = { contents: withFiles(""), resolveDir: root };
  const options = {
    bundle: true,
    format: "iife",
    loader: { ".wasm": "binary" },
    logLevel: "error",
  };
  await esbuild.build({ ...options, stdin, outfile: join(root, "bundle.js") });
  write("bundle.html", html(`<script src="bundle.js"></script>`));
  await visit(`${address}bundle.html`, (page) => reads(page, "said", SAID));
});

test("with no bundler it starts itself", async () => {
  const plain = `import { Scene, steerFromKeys } from "./node_modules/bitfall/dist/bitfall.js";`;
  write(
    "plain.html",
    html(`<script type="module">${plain}${program("Promise.resolve()")}</script>`),
  );
  await visit(`${address}plain.html`, (page) => reads(page, "said", SAID));
});

test("tsx runs it as CommonJS", () => {
  write("common.cts", IMPORT + program("init()", "console.log"));
  const said = execFileSync("tests/embed/node_modules/.bin/tsx", [join(root, "common.cts")]);
  assert.equal(`${said}`.trim(), SAID);
});
