// The page with a lossy link, with real key and pointer events.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fingers, PHONE, passes, reads, serve, shoot, until, visit } from "./browser.js";

const address = `${await serve("core/ffi/page/serve.mjs", "0")}page/link/index.html`;

/** A test on a fresh page that is playing. */
function pageTest(name, run, options) {
  const work = (page) => reads(page, "state", "playing").then(() => run(page));
  test(name, () => visit(address, work, options));
}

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

pageTest(
  "a second finger does not end the first one's steering",
  async (page) => {
    const [touch, [x, y]] = [await fingers(page), await onScreen(page, 150, 200)];
    await touch("touchStart", [0, x, y]);
    await touch("touchStart", [0, x, y], [1, x, y - 150]);
    await touch("touchEnd", [1, x, y - 150]);
    await touch("touchMove", [0, x + 70, y - 20]);
    await passes(page, 1, 230);
  },
  PHONE,
);
