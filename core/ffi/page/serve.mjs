// Serves static files on localhost: node serve.mjs [PORT] [FOLDER]
// By default they are the pages and the module.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TYPES = {
  css: "text/css",
  html: "text/html",
  js: "text/javascript",
  wasm: "application/wasm",
};
const [port = "8080", folder = fileURLToPath(new URL("..", import.meta.url))] =
  process.argv.slice(2);

const server = createServer(async ({ url }, response) => {
  if (url === "/") return response.writeHead(302, { location: "/page/index.html" }).end();
  const [, path, ending] = url.match(/^((?:\/[\w-]+)+\.(css|html|js|wasm))(?:\?|$)/) ?? [];
  const body = path && (await readFile(join(folder, path)).catch(() => null));
  if (!body) return response.writeHead(404).end("not found");
  response.writeHead(200, { "content-type": TYPES[ending], "cache-control": "no-cache" }).end(body);
});
server.on("error", ({ message }) => {
  console.error(`cannot serve (${message}); give another port as the argument`);
  process.exit(2);
});
server.listen(Number(port), "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${server.address().port}/`);
});
