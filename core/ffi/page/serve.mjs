// Serves the page and the module on localhost: node serve.mjs [PORT]

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";

const TYPES = { html: "text/html", js: "text/javascript", wasm: "application/wasm" };

const server = createServer(async ({ url }, response) => {
  if (url === "/") return response.writeHead(302, { location: "/page/index.html" }).end();
  const [, path, ending] = url.match(/^(\/(?:page|js)\/[\w-]+\.(html|js|wasm))(?:\?|$)/) ?? [];
  const body = path && (await readFile(new URL(`..${path}`, import.meta.url)).catch(() => null));
  if (!body) return response.writeHead(404).end("not found");
  response.writeHead(200, { "content-type": TYPES[ending], "cache-control": "no-cache" }).end(body);
});
server.on("error", ({ message }) => {
  console.error(`cannot serve (${message}); give another port as the argument`);
  process.exit(2);
});
server.listen(Number(process.argv[2] ?? 8080), "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${server.address().port}/`);
});
