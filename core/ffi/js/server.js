// The server's side of a link: writing frames, and taking steers.

import { CONSTANTS as CLIENT } from "./abi.js";
import { CONSTANTS } from "./abi-kernel.js";
import { Feed } from "./feed.js";
import { Handle } from "./handle.js";
import { core, defaults } from "./kernel.js";
import { checkFields, merged, roomOf } from "./library.js";
import { withFittingName } from "./names.js";

/** @import * as T from "./values.js" */
/** @import {World} from "./world.js" */

/** @param {T.Input<T.Frame>} frame */
function filled(frame) {
  const whole = merged(defaults("frame"), frame);
  whole.precision = merged(defaults("frame").precision, frame.precision);
  // An event with no tick is of the frame's.
  if (Array.isArray(whole.events)) {
    whole.events = whole.events.map((/** @type {object} */ it) => merged({ tick: whole.tick }, it));
  }
  return whole;
}

/** @param {[T.Bytes, T.Sent]} results */
const withBytes = ([bytes, sent]) => ({ ...sent, bytes: bytes.slice(0, sent.length) });

/** Numbers one client's frames, and writes each as a delta where it can. */
export class Sender extends Handle {
  /** @param {T.Input<T.Room>} [room] */
  constructor(room) {
    super();
    core.init(this, "sender", core.call("room_bytes", roomOf(room)), roomOf(room));
  }

  /**
   * Writes as much of the next frame as fits the budget, which is in bytes. Long names are cut.
   * @param {T.Input<T.Frame>} frame @param {{budget?: number}} [options]
   * @returns {T.Sent & {bytes: T.Bytes}}
   */
  send(frame, options = {}) {
    const { budget = CLIENT.DEFAULT_BUDGET } = options;
    checkFields(options, { budget }, "options");
    const whole = filled(frame);
    if (Array.isArray(whole.bodies)) whole.bodies = whole.bodies.map(withFittingName);
    return withBytes(core.call("sender_send", this, whole, budget));
  }

  /** Notes that the client has this frame. @param {number} number */
  acknowledge(number) {
    core.call("sender_acknowledge", this, number);
  }
}

/**
 * All of a frame, with no baseline and no budget.
 * @param {T.Input<T.Frame>} frame @returns {T.Bytes}
 */
export function encodeFrame(frame) {
  const whole = filled(frame);
  const lists = ["bodies", "particles", "events", "exact", "tiles"];
  const room = { frames: 1, ...Object.fromEntries(lists.map((key) => [key, whole[key]?.length])) };
  const sender = new Sender(room);
  try {
    // The sender's block holds every item unpacked, so it is larger than the frame.
    const sent = withBytes(
      core.call("sender_encode", sender, whole, core.call("room_bytes", room)),
    );
    if (Object.values(sent.leftOut).some(Boolean)) throw new RangeError("the frame is too large");
    return sent.bytes;
  } finally {
    sender.free();
  }
}

/** Lets through only those of a client's steers that are news. */
export class Inbox extends Handle {
  constructor() {
    super();
    core.init(this, "inbox", CONSTANTS.INBOX_BYTES);
  }

  /**
   * Reads a steer, and refuses it unless it is later than the last.
   * @param {Uint8Array | ArrayBuffer} bytes @returns {T.Steer}
   */
  accept(bytes) {
    return core.call("inbox_accept", this, bytes);
  }
}

/** Tells one client of a world, and takes that client's steers. */
export class Connection extends Feed {
  #world;

  /**
   * Give it the room of the client's `Playback`.
   * @param {World} world @param {T.Input<T.Room>} [room]
   * @param {T.Input<T.ConnectionSettings>} [settings]
   */
  constructor(world, room, settings) {
    const { width, height } = core.call("world_terrain", world);
    const sizes = [roomOf(room), width, height];
    const forKinds = (settings?.frameVersion ?? 1) > 1 ? 2 * Math.ceil(width / 8) * height : 0;
    super(world, settings, (owner) =>
      core.init(owner, "connection", core.call("connection_bytes", ...sizes) + forKinds, ...sizes),
    );
    this.#world = world;
  }

  /**
   * Writes the next frame, within a budget of bytes. Labels name bodies, or hide them. A long name
   * is cut, and a label with no body is passed over.
   * @param {number} timeMs @param {{labels?: T.Input<T.Label>[], budget?: number}} [options]
   * @returns {T.Sent & {bytes: T.Bytes}}
   */
  send(timeMs, options = {}) {
    const { labels = [], budget = CLIENT.DEFAULT_BUDGET } = options;
    checkFields(options, { labels, budget }, "options");
    if (!Array.isArray(labels)) throw new TypeError("labels must be an array");
    const used = labels.filter((label) => !label || label.body != null).map(withFittingName);
    return withBytes(core.call("connection_send", this, this.#world, timeMs, used, budget));
  }

  /** Applies a steer to the client's body. @param {Uint8Array | ArrayBuffer} bytes @returns {T.Steer} */
  receive(bytes) {
    return core.call("connection_receive", this, this.#world, bytes);
  }

  /**
   * As `receive`, but leaves the steer for you to apply.
   * @param {Uint8Array | ArrayBuffer} bytes @returns {T.Steer}
   */
  accept(bytes) {
    return core.call("connection_accept", this, bytes);
  }
}
