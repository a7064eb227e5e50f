// Pointers and keys, as presses on the world and orders to the walker.

import { steerFromKeys } from "../js/bitfall.js";

/** @import {Vec2} from "../js/bitfall.js" */
/** @import {Press} from "./tools.js" */

/** Stands for Enter among the pointers. */
const ENTER = -1;
/** @type {Record<string, number[]>} */
const NUDGES = { KeyI: [0, -1], KeyJ: [-1, 0], KeyK: [0, 1], KeyL: [1, 0] };

export class Input {
  /** By pointer, so that each finger is a tool of its own. @type {Map<number, Press>} */
  presses = new Map();
  /** Where the tool is shown. @type {Vec2 | undefined} */
  cursor;
  /** The world's. */
  size = { x: 1, y: 1 };
  /** The keys that are held, and those that went down since the last tick. @type {Set<string>[]} */
  #keys = [new Set(), new Set()];

  /**
   * @param {HTMLElement} canvas @param {Iterable<HTMLElement>} buttons Each stands for its `data-key`.
   * @param {Record<"use" | "finish", (press: Press) => void>} tool Is told of a press as it starts and ends.
   * @param {(code: string) => void} shortcut
   */
  constructor(canvas, buttons, { use, finish }, shortcut) {
    const [held, tapped] = this.#keys;
    /** @type {(id: number, at: Vec2) => void} */
    const start = (id, at) => {
      const press = { start: at, at, last: at, age: 0 };
      this.presses.set(id, press);
      use(press);
    };
    const end = (/** @type {number} */ id) => {
      const press = this.presses.get(id);
      if (press && press.at !== press.last) use(press);
      if (press) finish(press);
      this.presses.delete(id);
    };
    const place = (/** @type {PointerEvent} */ { offsetX, offsetY }) =>
      this.#inside(
        (offsetX * this.size.x) / canvas.clientWidth,
        (offsetY * this.size.y) / canvas.clientHeight,
      );

    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      start(event.pointerId, place(event));
    };
    canvas.onpointermove = (event) => this.#move(event.pointerId, place(event));
    canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => end(pointerId);
    canvas.onpointerleave = () => {
      this.cursor = undefined;
    };
    for (const button of buttons) {
      const code = button.dataset.key ?? "";
      button.onpointerdown = () => held.add(code) && tapped.add(code);
      button.onpointerup = button.onpointerleave = () => held.delete(code);
      button.oncontextmenu = () => false;
    }

    addEventListener("keydown", (event) => {
      const { code, target, repeat } = event;
      if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLSelectElement)
        return;
      // A control that has the focus keeps the keys that work it.
      if (/^(Arrow|Space|Enter)/.test(code)) {
        if (target !== canvas && target !== document.body) return;
        event.preventDefault();
      }
      if (code === "Enter" && !repeat) start(ENTER, this.#nudged(0, 0));
      if (code in NUDGES && !repeat)
        this.#move(ENTER, this.#nudged(NUDGES[code][0], NUDGES[code][1]));
      held.add(code);
      tapped.add(code);
      shortcut(code);
    });
    addEventListener("keyup", ({ code }) => {
      held.delete(code);
      if (code === "Enter") end(ENTER);
    });
    addEventListener("blur", () => {
      held.clear();
      this.presses.clear();
    });
  }

  /** @param {number} x @param {number} y */
  #inside(x, y) {
    return {
      x: Math.min(Math.max(x, 0), this.size.x - 0.5),
      y: Math.min(Math.max(y, 0), this.size.y - 0.5),
    };
  }

  /** @param {number} right @param {number} down */
  #nudged(right, down) {
    const [{ x, y }, step] = [
      this.cursor ?? { x: this.size.x / 2, y: this.size.y / 2 },
      this.size.x / 200,
    ];
    return this.#inside(x + step * right, y + step * down);
  }

  /** @param {number} id @param {Vec2} at */
  #move(id, at) {
    const press = this.presses.get(id);
    if (press) press.at = at;
    this.cursor = at;
  }

  /** Moves the cursor by the keys that are held. Call it for each picture. */
  glide() {
    for (const [code, [right, down]] of Object.entries(NUDGES)) {
      if (this.#keys[0].has(code)) this.#move(ENTER, this.#nudged(right, down));
    }
  }

  /** What the walker is told in this tick. */
  pad() {
    const codes = this.#keys.flatMap((set) => [...set]);
    const { x, y } = steerFromKeys(codes);
    this.#keys[1].clear();
    return { x: Math.sign(x), jumps: y < 0 || codes.includes("Space"), drops: y > 0 };
  }
}
