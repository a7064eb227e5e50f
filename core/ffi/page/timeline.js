// A scene's past: any recent tick is a snapshot and what was done since.

import { Recorder, Snapshot } from "../js/bitfall.js";

/** @import {Scene, World} from "../js/bitfall.js" */
/** @import {Grip} from "./sandbox.js" */

/**
 * What the page knows of a world, which goes back in time with it. Copies share its list.
 * @typedef {{walker?: number, tilt: number, grips: readonly Grip[]}} Notes
 */
/** A change to the world, which may be made again. @typedef {(world: World, notes: Notes) => void} Action */

/** A snapshot is taken every so many ticks, and this many are kept. */
const [SPACING, KEPT] = [30, 40];

export class Timeline {
  #scene;
  #recorder;
  /** Oldest first, each from before its tick's actions. @type {{tick: number, snapshot: Snapshot, notes: Notes}[]} */
  #marks = [];
  /** By the tick that they came before. @type {Map<number, Action[]>} */
  #actions = new Map();
  /** The latest tick that can be gone to. */
  last = 0;

  /** @param {Scene} scene @param {Notes} notes */
  constructor(scene, notes) {
    this.#scene = scene;
    this.notes = notes;
    this.#recorder = new Recorder(scene.world);
    this.#mark();
  }

  /** The earliest tick that can be gone to. */
  get first() {
    return this.#marks[0].tick;
  }

  /** All from tick 0 to the present, for `bitfall replay`. */
  recording() {
    return this.#recorder.bytes();
  }

  /** Changes the world. If the present is in the past, what came after it is lost. @param {Action} action */
  act(action) {
    const { world } = this.#scene;
    action(world, this.notes);
    this.#forgetFuture();
    const list = this.#actions.get(world.tick) ?? [];
    list.push(action);
    this.#actions.set(world.tick, list);
  }

  step() {
    this.#forgetFuture();
    this.#scene.step();
    this.last = this.#scene.world.tick;
    if (this.last % SPACING === 0) this.#mark();
  }

  /** Goes to the nearest tick that it can. @param {number} wanted */
  seek(wanted) {
    const [{ world }, tick] = [this.#scene, Math.min(Math.max(wanted, this.first), this.last)];
    const mark = this.#marks[Math.floor((tick - this.first) / SPACING)];
    mark.snapshot.restore();
    this.notes = { ...mark.notes };
    for (;;) {
      for (const action of this.#actions.get(world.tick) ?? []) action(world, this.notes);
      if (world.tick >= tick) break;
      this.#scene.step();
    }
  }

  #mark() {
    const { world } = this.#scene;
    const oldest = this.#marks.length === KEPT ? this.#marks.shift() : undefined;
    for (let tick = 0; oldest && tick < SPACING; tick += 1)
      this.#actions.delete(oldest.tick + tick);
    oldest?.snapshot.take();
    const snapshot = oldest?.snapshot ?? new Snapshot(world);
    this.#marks.push({ tick: world.tick, snapshot, notes: { ...this.notes } });
  }

  #forgetFuture() {
    for (const { tick } = this.#scene.world; this.last > tick; this.last -= 1) {
      this.#actions.delete(this.last);
      if (this.last % SPACING === 0) this.#marks.pop()?.snapshot.free();
    }
  }

  free() {
    for (const { snapshot } of this.#marks) snapshot.free();
  }
}
