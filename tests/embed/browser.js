// What the tests in Chromium share. Screenshots go to target/embed.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after } from "node:test";
import { chromium } from "playwright-core";

/** @import {BrowserContextOptions, Page} from "playwright-core" */

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
/** @type {import("node:child_process").ChildProcess[]} */
const servers = [];
after(() => {
  for (const server of servers) server.kill();
  return browser.close();
});

/** Runs a script until the tests end, and gives the address that it prints. @param {string[]} command */
export async function serve(...command) {
  const server = spawn(process.execPath, command, { stdio: ["ignore", "pipe", "inherit"] });
  servers.push(server);
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  assert.match(`${line}`, /^http:/);
  return `${line}`.trim();
}

/**
 * Works on a fresh page, in which nothing may throw or be missing.
 * @param {string} address @param {(page: Page) => Promise<unknown>} work
 * @param {BrowserContextOptions} [options]
 */
export async function visit(address, work, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1060, height: 760 }, ...options });
  /** @type {string[]} */
  const errors = [];
  // Closing it ends whatever waits for it.
  page.on("pageerror", (error) => errors.push(error.message) && page.close());
  page.on("response", (reply) => reply.status() < 400 || errors.push(reply.url()));
  try {
    await page.goto(address);
    await work(page);
  } finally {
    await page.close();
    assert.deepEqual(errors, []);
  }
}

/** Waits until a function is true in the page. @param {Page} page @param {(given: any) => unknown} holds @param {unknown} [given] */
export const until = (page, holds, given) => page.waitForFunction(holds, given, { polling: 50 });

/** Waits until an element shows a text. @param {Page} page @param {string} id @param {string | RegExp} text */
export const reads = (page, id, text) =>
  page.locator(`#${id}`, { hasText: text }).first().waitFor();

/** @param {Page} page @param {string} name */
export const shoot = (page, name) => page.screenshot({ path: `target/embed/${name}.png` });

/** Waits until the first number in `#position` is past `x`, on the side of `sign`. @param {Page} page @param {number} sign @param {number} x */
export const passes = (page, sign, x) =>
  until(
    page,
    ([sign, x]) =>
      sign * (Number.parseFloat(document.querySelector("#position")?.textContent ?? "") - x) > 0,
    [sign, x],
  );

/** Gives a function that puts down, moves and lifts real fingers, each `[id, x, y]`. @param {Page} page */
export async function fingers(page) {
  const session = await page.context().newCDPSession(page);
  /** @param {"touchStart" | "touchMove" | "touchEnd"} type @param {number[][]} points */
  return (type, ...points) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map(([id, x, y]) => ({ id, x, y })),
    });
}

export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
