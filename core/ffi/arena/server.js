// Serves the page and the game: node server.js [--port 8080] [--host 127.0.0.1] [--bots 6]

import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { parseArgs } from "node:util";
import { BitfallError } from "bitfall";
import { WebSocketServer } from "ws";
import { startBot } from "./bot.js";
import { Game, MOST_PLAYERS } from "./game.js";
import { RATE_HZ } from "./public/shared.js";

/** @import {WebSocket} from "ws" */

/** No message of inputs is longer. */
const MOST_BYTES = 256;
/** A client sends a message a tick. It may send twice that, and this many at once after a stall. */
const BURST = 600;
/** A client is dropped with this much that it has not read, or after this long a silence. */
const [MOST_UNREAD, SILENCE_MS] = [1 << 18, 120_000];
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

const { values: options } = parseArgs({
  options: {
    port: { type: "string", default: "8080" },
    host: { type: "string", default: "127.0.0.1" },
    bots: { type: "string", default: "6" },
  },
});

/** Only these are served. @type {Map<string, {type: string, body: Buffer}>} */
const files = new Map();
for (const [prefix, folder] of Object.entries({
  "/": new URL("public/", import.meta.url),
  "/bitfall/": new URL(".", import.meta.resolve("bitfall")),
})) {
  for (const name of readdirSync(folder).filter((name) => extname(name) in TYPES)) {
    const file = { type: TYPES[extname(name)], body: readFileSync(new URL(name, folder)) };
    files.set(prefix + name.replace("index.html", ""), file);
  }
}

const http = createServer(({ url = "" }, response) => {
  const file = files.get(url.split("?")[0]);
  if (file) response.writeHead(200, { "content-type": file.type }).end(file.body);
  else response.writeHead(404).end("not found");
});
const sockets = new WebSocketServer({ server: http, maxPayload: MOST_BYTES });
const game = new Game();

/** Tells everyone who came or went. @param {string} note */
function tell(note) {
  const text = JSON.stringify({ players: game.players.size, note });
  for (const socket of sockets.clients) socket.send(text);
}

/** @param {WebSocket} socket @param {string} name */
function admit(socket, name) {
  let [allowance, lastMs, playing] = [BURST, performance.now(), true];
  /** Ends its game at once, whether or not it answers. @param {number} code @param {string} why */
  const drop = (code, why) => {
    if (!playing) return;
    playing = false;
    game.leave(player);
    socket.close(code, why);
    socket.pause();
    setTimeout(() => socket.terminate(), 1000);
    tell(`${name} left`);
  };
  const player = game.join(name, (frame) => {
    if (socket.bufferedAmount > MOST_UNREAD) drop(1008, "too slow");
    else if (performance.now() - lastMs > SILENCE_MS) drop(1008, "silent");
    else socket.send(frame);
  });
  const count = () => {
    const nowMs = performance.now();
    allowance = Math.min(BURST, allowance + ((nowMs - lastMs) * 2 * RATE_HZ) / 1000) - 1;
    lastMs = nowMs;
    if (allowance < 0) drop(1008, "too many messages");
  };
  socket.on("ping", count).on("pong", count);
  socket.on("message", (bytes) => {
    count();
    try {
      if (playing) player.session.accept(/** @type {Buffer} */ (bytes));
    } catch (error) {
      if (!(error instanceof BitfallError)) throw error;
      drop(1007, error.message);
    }
  });
  // An oversize message is an error.
  socket.on("error", () => drop(1002, "")).on("close", () => drop(1000, ""));
  tell(`${name} joined`);
}

sockets.on("connection", (socket, { url = "" }) => {
  const name = new URLSearchParams(url.split("?")[1]).get("name")?.trim() || "someone";
  if (game.players.size < MOST_PLAYERS) admit(socket, [...name].slice(0, 31).join(""));
  else socket.on("error", () => {}).close(1013, "the arena is full");
});
sockets.on("error", ({ message }) => {
  console.error(`cannot serve (${message}); give another --port`);
  process.exit(2);
});

let dueMs = performance.now();
setInterval(() => {
  // After a long stall it goes on from now.
  const nowMs = performance.now();
  for (dueMs = Math.max(dueMs, nowMs - 500); dueMs <= nowMs; dueMs += 1000 / RATE_HZ) game.step();
}, 4);

http.listen(Number(options.port), options.host, () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (http.address());
  const place = `${options.host.includes(":") ? `[${options.host}]` : options.host}:${port}/`;
  console.log(`http://${place}`);
  for (let bot = 1; bot <= Number(options.bots); bot += 1) startBot(`ws://${place}`, `bot ${bot}`);
});
