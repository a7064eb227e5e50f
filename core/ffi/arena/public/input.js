// Keys, the mouse and fingers, as controls.

import { steerFromDrag, steerFromKeys } from "bitfall";
import { DASH, FIRE } from "./shared.js";

/** The length of a drag at full strength, in CSS pixels. */
const REACH = 60;

export class Input {
  /** @type {Set<string>} */
  #keys = new Set();
  /** The finger that steers. @type {{id: number, from: PointerEvent, to: PointerEvent} | undefined} */
  #stick;
  /** The pointers that fire. @type {Set<number>} */
  #triggers = new Set();
  #aim = { x: 1, y: 0 };
  /** Buttons that went down since the last reading, which may be up again. */
  #tapped = 0;

  /** @param {HTMLElement} arena */
  constructor(arena) {
    arena.onpointerdown = (event) => {
      if (event.pointerType === "touch" && !this.#stick) {
        this.#stick = { id: event.pointerId, from: event, to: event };
      } else {
        this.#triggers.add(event.pointerId);
        this.#tapped |= FIRE;
      }
      arena.setPointerCapture(event.pointerId);
      arena.onpointermove?.(event);
    };
    arena.onpointermove = (event) => {
      if (event.pointerId === this.#stick?.id) this.#stick.to = event;
      else this.#aim = { x: event.clientX - innerWidth / 2, y: event.clientY - innerHeight / 2 };
    };
    arena.onpointerup = arena.onpointercancel = ({ pointerId }) => {
      if (pointerId === this.#stick?.id) this.#stick = undefined;
      this.#triggers.delete(pointerId);
    };
    addEventListener("keydown", ({ code, target }) => {
      if (target instanceof HTMLInputElement) return;
      this.#keys.add(code);
      if (code === "Space") this.#tapped |= DASH;
    });
    addEventListener("keyup", ({ code }) => this.#keys.delete(code));
    addEventListener("blur", () => this.#keys.clear());
  }

  controls() {
    const { from, to } = this.#stick ?? {};
    const drag = from && to && { x: to.clientX - from.clientX, y: to.clientY - from.clientY };
    const vector = drag ? steerFromDrag(drag, REACH) : steerFromKeys(this.#keys);
    const buttons =
      this.#tapped | (this.#triggers.size > 0 ? FIRE : 0) | (this.#keys.has("Space") ? DASH : 0);
    this.#tapped = 0;
    return { vector, aim: this.#aim, buttons };
  }
}
