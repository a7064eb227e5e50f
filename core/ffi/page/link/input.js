// Keys and the pointer, as a steering vector and blasts.

import { steerFromDrag, steerFromKeys } from "../../js/client.js";

/** @typedef {{x: number, y: number}} Point */

/** The length of a drag at full strength, in the arena's pixels. */
const REACH = 60;
/** A press that strays less than this is a click. */
const CLICK = 4;

export class Input {
  /** @type {Set<string>} */
  #keys = new Set();
  /** @type {{pointer: number, from: Point, to: Point, strayed: boolean} | undefined} */
  drag;

  /** @param {HTMLElement} arena @param {number} side @param {(place?: Point) => void} blast */
  constructor(arena, side, blast) {
    const place = (/** @type {PointerEvent} */ { offsetX, offsetY }) => ({
      x: (offsetX * side) / arena.clientWidth,
      y: (offsetY * side) / arena.clientHeight,
    });
    arena.onpointerdown = (event) => {
      if (event.button !== 0) return;
      // A second finger blows a hole, and the first steers on.
      if (this.drag) return blast(place(event));
      arena.setPointerCapture(event.pointerId);
      this.drag = {
        pointer: event.pointerId,
        from: place(event),
        to: place(event),
        strayed: false,
      };
    };
    arena.onpointermove = (event) => {
      if (event.pointerId !== this.drag?.pointer) return;
      const [{ from }, to] = [this.drag, place(event)];
      this.drag.to = to;
      this.drag.strayed ||= Math.hypot(to.x - from.x, to.y - from.y) > CLICK;
    };
    arena.onpointerup = ({ pointerId }) => {
      if (pointerId === this.drag?.pointer && !this.drag.strayed) blast(this.drag.from);
    };
    arena.onlostpointercapture = ({ pointerId }) => {
      if (pointerId === this.drag?.pointer) this.drag = undefined;
    };
    // A slider gives the keys back once it is let go.
    addEventListener("pointerup", ({ target }) => {
      if (target instanceof HTMLInputElement && target.type !== "text")
        setTimeout(() => arena.focus());
    });
    addEventListener("keydown", (event) => {
      if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
      if (/^(Arrow|Space)/.test(event.code)) event.preventDefault();
      if (event.code === "Space" && !event.repeat) blast();
      this.#keys.add(event.code);
    });
    addEventListener("keyup", (event) => this.#keys.delete(event.code));
    addEventListener("blur", () => this.#keys.clear());
  }

  vector() {
    if (!this.drag?.strayed) return steerFromKeys(this.#keys);
    const { from, to } = this.drag;
    return steerFromDrag({ x: to.x - from.x, y: to.y - from.y }, REACH);
  }
}
