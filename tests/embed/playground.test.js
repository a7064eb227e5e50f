// The playground, by mouse, keys and fingers. BITFALL is the command, which replays its recording.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fingers, PHONE, passes, reads, serve, shoot, until, visit } from "./browser.js";

/** @import {BrowserContextOptions, Page} from "playwright-core" */

const address = await serve("core/ffi/page/serve.mjs", "0");

/** @param {string} name @param {(page: Page) => Promise<void>} run @param {BrowserContextOptions} [options] */
function pageTest(name, run, options = { viewport: { width: 1280, height: 800 } }) {
  test(name, () => visit(address, (page) => reaches(page, 1).then(() => run(page)), options));
}

/** What an element shows in the next picture. @param {Page} page @param {string} id */
const shown = (page, id) =>
  page.evaluate(
    (id) =>
      new Promise(requestAnimationFrame).then(() => document.getElementById(id)?.textContent ?? ""),
    id,
  );
/** @param {Page} page @param {number} tick */
const reaches = (page, tick) =>
  until(page, (tick) => Number(document.querySelector("#tick")?.textContent) >= tick, tick);
/** @param {Page} page @param {number} ticks */
const plays = async (page, ticks) => reaches(page, Number(await shown(page, "tick")) + ticks);
/** @param {Page} page @param {string} name */
const pick = (page, name) => page.locator("#tools label", { hasText: name }).click();

/** A pixel of the opening scene on the screen. @param {Page} page @param {number} x @param {number} y */
async function at(page, x, y) {
  const box = await page.locator("#world").boundingBox();
  assert.ok(box);
  return [box.x + (x * box.width) / 400, box.y + (y * box.height) / 232];
}

/** @param {Page} page @param {number[]} from @param {number[]} to */
async function press(page, from, to = from) {
  await page.mouse.move(...(await at(page, ...from)));
  await page.mouse.down();
  await page.mouse.move(...(await at(page, ...to)), { steps: 4 });
}

/** @param {Page} page @param {string} tool @param {number[]} from @param {number[]} [to] */
async function use(page, tool, from, to) {
  await pick(page, tool);
  await press(page, from, to);
  await page.mouse.up();
}

/** Downloads the recording, and gives its path. @param {Page} page */
async function download(page) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.locator("#download").click(),
  ]);
  return file.path();
}

/** The kinds at some points and the bodies, at the end of the page's recording. @param {Page} page @param {number[][]} points */
async function played(page, points = []) {
  const { Player } = await import("../../core/ffi/js/bitfall.js");
  const player = new Player(readFileSync(await download(page)));
  while (player.advance());
  return {
    kinds: points.map(([x, y]) => player.world.kindAt({ x, y })),
    bodies: player.world.bodies(),
    joints: player.world.joints(),
  };
}

/** @param {Page} page @param {string} name @param {Uint8Array} bytes */
async function dropFile(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.locator("#world").dispatchEvent("drop", { dataTransfer });
}

pageTest("every tool works, and the recording replays to the digest shown", async (page) => {
  await reaches(page, 90);
  await shoot(page, "playground");
  await page.locator("#pause").click();
  const brushes = ["Solid", "Rock", "Sand", "Water"];
  for (const [row, name] of brushes.entries())
    await use(page, name, [240, 10 + 16 * row], [270, 10 + 16 * row]);
  await use(page, "Erase", [270, 10]);
  const before = Number(await shown(page, "bodies"));
  await use(page, "Crate", [130, 110]);
  await use(page, "Ball", [110, 110]);
  await use(page, "Wedge", [150, 130]);
  await use(page, "Rope", [180, 63], [156, 95]);
  const { kinds, bodies, joints } = await played(page, [
    ...brushes.map((_, row) => [255, 10 + 16 * row]),
    [270, 10],
  ]);
  assert.deepEqual(kinds, ["solid", "rock", "sand", "water", "free"]);
  assert.deepEqual(
    bodies.slice(before).map(({ shape }) => shape),
    ["box", "disc", "polygon", ...Array(5).fill("box")],
  );
  assert.ok(bodies.slice(before).every(({ rotates }) => rotates));

  await pick(page, "Drag");
  await press(page, [135, 115], [135, 60]);
  await page.keyboard.press("p");
  await plays(page, 60);
  await page.keyboard.press("p");
  await shoot(page, "playground-drag");
  await page.mouse.up();
  const dragged = await played(page);
  const [{ x, y }, { angle }] = [dragged.joints.at(-1).from, dragged.bodies[before]];
  assert.ok(Math.hypot(x - 135, y - 60) < 3, `its corner was dragged to ${x}, ${y}`);
  assert.ok(angle !== 0 && dragged.joints.length === joints.length + 1);

  // A grip that is met again in the past lets go too.
  for (const key of [",", "."]) await page.keyboard.press(key);
  await page.keyboard.press(".");
  assert.equal((await played(page)).joints.length, joints.length);

  await use(page, "Blast", [330, 186]);
  assert.deepEqual((await played(page, [[330, 192]])).kinds, ["free"]);
  await page.keyboard.press("p");
  await plays(page, 8);
  await page.keyboard.press("p");
  await shoot(page, "playground-blast");
  await page.locator("#tilt").fill("90");
  await page.locator("#pause").click();
  await passes(page, 1, 150);
  await page.keyboard.press("p");
  await shoot(page, "playground-tilt");

  // It is the recording of the present, even if that is in the past.
  await page.keyboard.press(",");
  const report = `${execFileSync(process.env.BITFALL ?? "bitfall", ["replay", await download(page)])}`;
  assert.ok(report.includes(`ticks ${await shown(page, "tick")}\n`), report);
  assert.ok(report.includes(`digest ${await shown(page, "digest")}\n`), report);
  assert.match(await shown(page, "cost"), /^\d+\.\d\d ms$/);
});

pageTest("keys alone walk, paint, pause and step, and time goes back and forth", async (page) => {
  const now = async () => [await shown(page, "tick"), await shown(page, "digest")];
  await page.keyboard.press("p");
  const early = await now();
  await page.keyboard.press(".");
  assert.equal(Number(await shown(page, "tick")), Number(early[0]) + 1);
  await page.keyboard.press("p");
  await page.keyboard.down("ArrowLeft");
  await passes(page, -1, 105);
  await page.keyboard.up("ArrowLeft");
  await plays(page, 20);
  await page.keyboard.down("ArrowUp");
  await until(
    page,
    () => Number(document.querySelector("#position")?.textContent?.split(",")[1]) < 160,
  );
  await page.keyboard.up("ArrowUp");
  for (const key of ["p", "4", "l", "Enter"]) await page.keyboard.press(key);
  const late = await now();
  assert.deepEqual((await played(page, [[202, 121]])).kinds, ["rock"]);

  for (const moment of [early, late, early]) {
    await page.locator("#time").fill(moment[0]);
    assert.deepEqual(await now(), moment);
  }
  // To change the past ends what came after it.
  await use(page, "Ball", [110, 110]);
  assert.equal(await page.locator("#time").getAttribute("max"), early[0]);
});

pageTest("every built-in scene opens and runs", async (page) => {
  const names = await page.locator("#scene option").allTextContents();
  assert.ok(["crates", "dam", "wrecker"].every((name) => names.includes(name)));
  for (const name of names.slice(1)) {
    await page.locator("#scene").selectOption(name);
    await reads(page, "about", `${name}:`);
    await plays(page, 45);
    assert.equal(await shown(page, "message"), "");
    await shoot(page, `playground-${name}`);
  }
});

pageTest("a PNG becomes the level, and a bad file changes nothing", async (page) => {
  const png = readFileSync("std-shim/scenes/debris.png");
  await page.keyboard.press("p");
  const digest = await shown(page, "digest");
  for (const [name, bytes, cause] of [
    ["<b>cut</b>.png", png.subarray(0, 99), /^Cannot open <b>cut<\/b>\.png: \w/],
    [
      "photo.jpg",
      Uint8Array.of(0xff, 0xd8, 0xff, 0xe0, 0, 0),
      /photo\.jpg: .*(JPEG|not text|UTF-8)/,
    ],
    ["vast.toml", Buffer.from("size = [16000, 16000]"), /vast\.toml: .*memory/],
  ]) {
    await dropFile(page, name, bytes);
    await reads(page, "message", cause);
    assert.equal(await shown(page, "digest"), digest);
    assert.equal(await page.locator("#message b").count(), 0);
  }
  await shoot(page, "playground-bad-file");
  await dropFile(page, "cave.png", png);
  await reads(page, "about", "cave.png");
  await page.keyboard.press("p");
  await plays(page, 60);
  assert.ok(Number(await shown(page, "particles")) > 100);
  await shoot(page, "playground-png");
});

pageTest(
  "on a phone one finger walks while another paints",
  async (page) => {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await page.locator("#tools label", { hasText: "Rock" }).tap();
    const [touch, box] = [await fingers(page), await page.getByLabel("Walk left").boundingBox()];
    assert.ok(box);
    const walks = [0, box.x + 20, box.y + 20];
    await touch("touchStart", walks);
    await touch("touchStart", walks, [1, ...(await at(page, 250, 30))]);
    await touch("touchMove", walks, [1, ...(await at(page, 250, 90))]);
    await touch("touchEnd", [1, ...(await at(page, 250, 90))]);
    await passes(page, -1, 95);
    await touch("touchEnd");
    await shoot(page, "playground-phone");
    assert.deepEqual((await played(page, [[250, 60]])).kinds, ["rock"]);
  },
  PHONE,
);
