// The arena example over loopback: two pages, a crowd of bots, and clients that misbehave.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { startBot } from "../../core/ffi/arena/bot.js";
import { fingers, PHONE, passes, reads, serve, shoot, until, visit } from "./browser.js";

/** @import {Page} from "playwright-core" */

const { WebSocket } = createRequire(new URL("../../core/ffi/arena/", import.meta.url))("ws");
const BOTS = 24;
const address = await serve("core/ffi/arena/server.js", "--port", "0", "--bots", "0");
const url = address.replace("http", "ws");
// They hold their fire, so that no player is sent back to the start.
const bots = Array.from({ length: BOTS }, (_, bot) => startBot(url, `bot ${bot}`, false));
after(() => {
  for (const { socket } of bots) socket.terminate();
});

/** @param {Page} page @param {string} name */
async function join(page, name) {
  await page.locator("#name").fill(name);
  await page.locator("#name").press("Enter");
  await reads(page, "position", ",");
}

/** @param {Page} page @param {number} count */
const playersAre = (page, count) => reads(page, "players", new RegExp(`^${count}$`));
/** @param {Page} page */
const place = async (page) => Number.parseFloat(await page.locator("#position").innerText());

/** The x at which a bot sees the ship of this name, if it does. @param {string} name */
function seenAt(name) {
  for (const { client } of bots) {
    const { id = [], x = [], count = 0 } = client.view(performance.now())?.bodies ?? {};
    const row = id.slice(0, count).findIndex((body) => client.name(body) === name);
    if (row >= 0) return x[row];
  }
}

/** @param {() => unknown} holds */
async function eventually(holds) {
  for (const endMs = Date.now() + 30_000; !holds(); await new Promise((go) => setTimeout(go, 50))) {
    assert.ok(Date.now() < endMs, `never: ${holds}`);
  }
}

/** Gives the code with which a client that does this is dropped. @param {(socket: any) => void} misbehave */
async function dropped(misbehave) {
  const socket = new WebSocket(`${url}?name=rogue`);
  await once(socket, "open");
  misbehave(socket);
  return (await once(socket, "close"))[0];
}

test("two pages play among bots, while bad clients are dropped", { timeout: 180_000 }, () =>
  visit(address, async (desk) => {
    const name = "<img src=x><b>é</b>";
    await join(desk, "Al");
    await visit(
      address,
      async (phone) => {
        await join(phone, name);
        await Promise.all([desk, phone].map((page) => playersAre(page, BOTS + 2)));
        await reads(desk, "notes li", `${name} joined`);
        assert.equal(await desk.locator("#notes img, #notes b").count(), 0);
        await eventually(() => seenAt(name) && seenAt("Al"));

        const acknowledgement = Uint8Array.of(0xb6, ...Array(8).fill(0));
        const flood = (/** @type {any} */ socket) => {
          for (let sent = 0; sent < 5000; sent += 1) socket.send(acknowledgement);
        };
        assert.equal(await dropped((socket) => socket.send(Uint8Array.of(0xb6, 1, 2))), 1007);
        assert.equal(await dropped((socket) => socket.send("hello")), 1007);
        assert.equal(await dropped((socket) => socket.send(new Uint8Array(100_000))), 1009);
        assert.equal(await dropped(flood), 1008);
        await playersAre(desk, BOTS + 2);

        // Each makes for the other side of the clearing, and the bots see it get there.
        const [from, sign] = await place(desk).then((x) => [x, x < 600 ? 1 : -1]);
        await desk.keyboard.down(sign > 0 ? "d" : "ArrowLeft");
        await passes(desk, sign, from + 40 * sign);
        await eventually(() => sign * ((seenAt("Al") ?? from) - from) > 30);
        await desk.keyboard.up(sign > 0 ? "d" : "ArrowLeft");
        await desk.mouse.move(530 - 200 * sign, 300);
        await desk.mouse.down();
        await until(
          desk,
          (most) => Number(document.querySelector("#seen")?.textContent) > most,
          BOTS / 2,
        );
        await desk.waitForTimeout(600);
        await shoot(desk, "arena");
        await desk.mouse.up();

        // A second finger comes and goes before the first has moved.
        const [touch, start] = [await fingers(phone), await place(phone)];
        const way = start < 600 ? 1 : -1;
        await touch("touchStart", [0, 200, 600]);
        await touch("touchStart", [0, 200, 600], [1, 200, 200]);
        await touch("touchEnd", [1, 200, 200]);
        await touch("touchMove", [0, 200 + 80 * way, 600]);
        await passes(phone, way, start + 50 * way);
        await shoot(phone, "arena-phone");
      },
      PHONE,
    );
    await reads(desk, "notes li", `${name} left`);
    await playersAre(desk, BOTS + 1);
    await eventually(() => seenAt(name) === undefined);
    assert.ok(bots.every(({ socket }) => socket.readyState === WebSocket.OPEN));
  }),
);
