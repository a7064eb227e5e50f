// The server's side of a link: writing frames, and taking steers.

import { BLOCKS } from "./abi-kernel.js";
import { constants, core } from "./kernel.js";
import { Handle, ROOM } from "./library.js";

/** @import * as T from "./values.js" */
/** @import {World} from "./world.js" */

/** @type {T.Frame} */
const EMPTY_FRAME = core.call("default_frame");

/** @param {T.Input<T.Frame>} frame */
const filled = (frame) => ({
  ...EMPTY_FRAME,
  ...frame,
  precision: { ...EMPTY_FRAME.precision, ...frame.precision },
});

/** Numbers one client's frames, and writes each as a delta where it can. */
export class Sender extends Handle {
  /** @param {T.Input<T.Room>} [given] */
  constructor(given = {}) {
    const room = { ...ROOM, ...given };
    super(core, core.call("room_bytes", room), ({ address, length }) =>
      core.call("sender_init", address, length, room),
    );
  }

  /**
   * Writes as much of the next frame as fits the budget.
   * @param {T.Input<T.Frame>} frame @returns {T.Sent & {bytes: Uint8Array}}
   */
  send(frame, budget = constants.defaultBudget) {
    const [bytes, sent] = core.call("sender_send", this.address, filled(frame), budget);
    return { ...sent, bytes: bytes.slice(0, sent.length) };
  }

  /** Notes that the client has this frame. @param {number} number */
  acknowledge(number) {
    core.call("sender_acknowledge", this.address, number);
  }
}

/** All of a frame, with no baseline and no budget. @param {T.Input<T.Frame>} frame @returns {Uint8Array} */
export function encodeFrame(frame) {
  const whole = filled(frame);
  const lists = /** @type {const} */ (["bodies", "particles", "events", "exact", "tiles"]);
  const room = Object.fromEntries(lists.map((list) => [list, whole[list]?.length ?? 0]));
  const sender = new Sender({ ...room, frames: 1 });
  try {
    // The sender's block holds every item unpacked, so it is larger than the frame.
    const budget = core.call("room_bytes", { ...room, frames: 1 });
    const [bytes, sent] = core.call("sender_encode", sender.address, whole, budget);
    if (Object.values(sent.leftOut).some(Boolean)) throw new RangeError("the frame is too large");
    return bytes.slice(0, sent.length);
  } finally {
    sender.free();
  }
}

/** Lets through only those of a client's steers that are news. */
export class Inbox extends Handle {
  constructor() {
    super(core, BLOCKS.inbox_bytes, (block) =>
      core.call("inbox_init", block.address, block.length),
    );
  }

  /** @param {Uint8Array | ArrayBuffer} bytes @returns {T.Steer} */
  accept(bytes) {
    return core.call("inbox_accept", this.address, bytes);
  }
}

/** Tells one client of a world, and takes that client's steers. */
export class Connection extends Handle {
  #world;

  /** Give it the room of the client's `Playback`. @param {World} world @param {T.Input<T.Room>} [given] */
  constructor(world, given = {}) {
    const [room, { width, height }] = [{ ...ROOM, ...given }, world.terrain()];
    super(core, core.call("connection_bytes", room, width, height), ({ address, length }) =>
      core.call("connection_init", address, length, room, width, height),
    );
    this.#world = world;
  }

  /** @param {string} name @param {unknown[]} given */
  #call(name, ...given) {
    return core.call(`connection_${name}`, this.address, this.#world.address, ...given);
  }

  /** Chooses the one body that the client steers. @param {number} id */
  setBody(id) {
    core.call("connection_set_body", this.address, id);
  }

  /**
   * Writes the next frame. `names` are those of bodies, by id.
   * @param {number} timeMs @param {Map<number, string>} [names] @returns {T.Sent & {bytes: Uint8Array}}
   */
  send(timeMs, names = new Map(), budget = constants.defaultBudget) {
    const labels = [...names].map(([body, name]) => ({ body, name }));
    const [bytes, sent] = this.#call("send", timeMs, labels, budget);
    return { ...sent, bytes: bytes.slice(0, sent.length) };
  }

  /** Applies a steer to the client's body. @param {Uint8Array | ArrayBuffer} bytes @returns {T.Steer} */
  receive(bytes) {
    return this.#call("receive", bytes);
  }

  /** Queues an event for the client. @param {T.Input<T.FrameEvent>} event */
  announce(event) {
    core.call("connection_announce", this.address, event);
  }

  /** Announces the sparks of a burst, before it is set off. @param {T.Input<T.Burst>} burst */
  announceBurst(burst) {
    this.#call("announce_burst", burst);
  }

  /** Announces the debris of an explosion, before it is set off. @param {T.Input<T.Explosion>} explosion */
  announceExplosion(explosion) {
    this.#call("announce_explosion", explosion);
  }
}
