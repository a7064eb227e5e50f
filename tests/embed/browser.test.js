// The page in Chromium, with real key and pointer events. Screenshots go to target/embed.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const stdio = ["ignore", "pipe", "inherit"];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const server = spawn(process.execPath, ["core/ffi/page/serve.mjs", "0"], { stdio });
const address = String(await once(server.stdout, "data")).trim();
after(() => {
  server.kill();
  return browser.close();
});

/** Waits until a function is true in the page. */
const until = (page, holds, given) => page.waitForFunction(holds, given, { polling: 50 });
const reads = (page, id, text) => page.locator(`#${id}`, { hasText: text }).waitFor();
const shoot = (page, name) => page.screenshot({ path: `target/embed/${name}.png` });

/** A test on a fresh page that is playing, and in which nothing throws. */
function pageTest(name, run) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1060, height: 760 } });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("response", (reply) => reply.status() < 400 || errors.push(reply.url()));
    try {
      await page.goto(address);
      await reads(page, "state", "playing");
      await run(page);
    } finally {
      await page.close();
      assert.deepEqual(errors, []);
    }
  });
}

/** Waits until the player is shown past `x`, on the side of `sign`. */
const passes = (page, sign, x) =>
  until(
    page,
    ([sign, x]) =>
      sign * (Number.parseFloat(document.querySelector("#position").textContent) - x) > 0,
    [sign, x],
  );

/** The arena's pixel (x, y) on the screen. */
async function onScreen(page, x, y) {
  const box = await page.locator("#arena").boundingBox();
  return [box.x + (x * box.width) / 360, box.y + (y * box.height) / 360];
}

/** Waits until a point deep in the ground is drawn as soil, or as sky. */
const groundIs = (page, solid) =>
  until(
    page,
    (solid) => {
      const [red, , blue] = document
        .querySelector("#arena")
        .getContext("2d")
        .getImageData(200, 620, 1, 1).data;
      return red > blue === solid;
    },
    solid,
  );

pageTest("one recording gives Rust's digest", async (page) => {
  for (const line of readFileSync("tests/golden/digests.txt", "utf8").trim().split("\n")) {
    const [name, expected] = line.split(/ +/);
    const digest = await page.evaluate(
      async (bytes) => {
        const { Player } = await import("/js/bitfall.js");
        const player = new Player(Uint8Array.from(bytes));
        while (player.advance());
        return player.world.digest();
      },
      [...readFileSync(`tests/golden/${name}.bfr`)],
    );
    console.log(`chromium   ${digest} ${name}`);
    assert.equal(digest, expected);
  }
});

pageTest("arrows, WASD and a drag steer the mote", async (page) => {
  for (const [keys, sign, x] of [
    [["ArrowRight", "ArrowUp"], 1, 195],
    [["a", "w"], -1, 170],
  ]) {
    for (const key of keys) await page.keyboard.down(key);
    await passes(page, sign, x);
    for (const key of keys) await page.keyboard.up(key);
  }
  await page.mouse.move(...(await onScreen(page, 150, 200)));
  await page.mouse.down();
  await page.mouse.move(...(await onScreen(page, 220, 180)), { steps: 4 });
  await passes(page, 1, 200);
  await shoot(page, "drag");
});

pageTest("a hole made while the link is down is seen once it is back", async (page) => {
  await groundIs(page, true);
  await page.locator("#loss").press("End");
  await reads(page, "loss-shown", "100%");
  await reads(page, "behind", /\d{4} ms/);
  await page.mouse.click(...(await onScreen(page, 100, 310)));
  await reads(page, "behind", /[2-9]\d{3} ms/);
  await groundIs(page, true);
  await page.locator("#loss").press("Home");
  await groundIs(page, false);
  await page.mouse.click(...(await onScreen(page, 250, 270)));
  await page.waitForTimeout(350);
  await shoot(page, "holes");
});

pageTest("latency puts the view further behind", async (page) => {
  await page.locator("#latency").press("End");
  await reads(page, "latency-shown", "500 ms");
  await reads(page, "behind", /^[5-9]\d\d ms/);
});

pageTest("a name is shown as text", async (page) => {
  const name = "<b>bold</b> & <i>é</i>";
  await page.locator("#name").fill(name);
  await reads(page, "names span", name);
  assert.equal(await page.locator("#names b").count(), 0);
  await page.setViewportSize({ width: 390, height: 800 });
  await shoot(page, "phone");
});
