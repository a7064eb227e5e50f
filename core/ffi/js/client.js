// Decoding, interpolation, playback and steering, with no physics.

import { BitfallError, Handle, load, ROOM, Span } from "./library.js";

/** @import * as T from "./values.js" */

const core = await load(new URL("./client.wasm", import.meta.url));
/** @type {T.Constants} */
const constants = core.call("get_constants");

export { BitfallError };
/** The last sequence number of a steer, at which the count stays. */
export const SEQ_MAX = constants.seqMax;
/** The length of a steer. */
export const STEER_MAX_BYTES = constants.steerMaxBytes;
/** The longest name, in bytes of UTF-8. */
export const NAME_MAX_BYTES = constants.nameMaxBytes;
/** The usual size limit of a frame. */
export const DEFAULT_BUDGET = constants.defaultBudget;
/** A dead zone that suits a finger or a mouse, as a share of the reach. */
export const DEAD_ZONE = constants.deadZone;

/** A receiver or playback. */
class Shelf extends Handle {
  /** @param {string} kind @param {T.Input<T.Room>} given */
  constructor(kind, given) {
    const room = { ...ROOM, ...given };
    super(core, core.call("room_bytes", room), ({ address, length }) =>
      core.call(`${kind}_init`, address, length, room),
    );
  }
}

/** Decodes whole frames and deltas, in any order. */
export class Receiver extends Shelf {
  /** @param {T.Input<T.Room>} [room] */
  constructor(room = {}) {
    super("receiver", room);
  }

  /** @param {Uint8Array | ArrayBuffer} bytes @returns {T.Received} */
  receive(bytes) {
    return core.call("receiver_receive", this.address, bytes);
  }
}

/** Smooth motion from frames that come late, twice, out of order or never. */
export class Playback extends Shelf {
  #started = false;
  /** The number to acknowledge: that of the newest frame received, or 0. */
  ack = 0;

  /** @param {T.Input<T.Room>} [room] @param {T.Input<T.PlaybackSettings>} [settings] */
  constructor(room = {}, settings = {}) {
    super("playback", room);
    const defaults = core.call("default_playback_settings");
    core.call("playback_configure", this.address, { ...defaults, ...settings });
  }

  /**
   * Keeps a frame. Of its lists, the result has only the tiles.
   * @param {Uint8Array | ArrayBuffer} bytes @param {number} nowMs @returns {T.Received}
   */
  receive(bytes, nowMs) {
    const received = core.call("playback_receive", this.address, bytes, nowMs);
    this.ack = received.ack;
    this.#started = true;
    return received;
  }

  /**
   * Keeps a frame that came in a format of your own, and that you numbered.
   * @param {T.Input<T.Frame>} frame @param {number} nowMs @returns {T.Arrival}
   */
  insert(frame, nowMs) {
    const arrival = core.call("playback_insert", this.address, frame, nowMs);
    this.#started = true;
    return arrival;
  }

  /**
   * What to draw, or nothing before the first frame.
   * @param {number} nowMs @returns {(T.Frame & Omit<T.View, "frame">) | undefined}
   */
  view(nowMs) {
    if (!this.#started) return undefined;
    const { frame, ...rest } = core.call("playback_view", this.address, nowMs);
    return { ...frame, ...rest };
  }
}

/** A whole frame as plain numbers. Deltas need a `Receiver`. @param {Uint8Array | ArrayBuffer} bytes */
export function decodeFrame(bytes) {
  const receiver = new Receiver(core.call("measure_frame", bytes));
  try {
    return receiver.receive(bytes).frame;
  } finally {
    receiver.free();
  }
}

/**
 * The bodies at a fraction of the way between two frames, which is clamped to 0..1.
 * @param {T.Input<T.Frame>} older @param {T.Input<T.Frame>} newer @param {number} fraction
 * @param {T.Curve} [curve] @returns {T.FrameBody[]}
 */
export function interpolate(older, newer, fraction, curve = "linear") {
  return core.call("interpolate", older, newer, fraction, curve, newer.bodies?.length ?? 0);
}

/**
 * The bodies at a time on the frames' own clock.
 * @param {T.Input<T.Frame>} older @param {T.Input<T.Frame>} newer @param {number} timeMs
 * @param {T.Curve} [curve] @returns {T.FrameBody[]}
 */
export function interpolateAt(older, newer, timeMs, curve = "linear") {
  return core.call("interpolate_at", older, newer, timeMs, curve, newer.bodies?.length ?? 0);
}

/** A client's copy of the server's terrain. */
export class TileMap extends Handle {
  #length;

  /** @param {number} width @param {number} height */
  constructor(width, height) {
    const length = Math.ceil(width / 8) * height;
    super(core, length, (block) => core.call("apply_tiles", block, width, height, []));
    this.#length = length;
    /** @readonly */ this.width = width;
    /** @readonly */ this.height = height;
  }

  /** @param {T.Tile[]} tiles */
  apply(tiles) {
    core.call("apply_tiles", new Span(this.address, this.#length), this.width, this.height, tiles);
  }

  /** A copy of its pixels. @returns {T.Mask} */
  mask() {
    const bytes = core.bytes(new Span(this.address, this.#length)).slice();
    return { bytes, width: this.width, height: this.height };
  }
}

/** The sparks that an event tells of, if any. @param {T.FrameEvent} event @returns {T.Sparks | undefined} */
export function sparksOf(event) {
  try {
    return core.call("sparks_from_event", event);
  } catch (error) {
    if (error instanceof BitfallError && error.code === "unknownFormat") return undefined;
    throw error;
  }
}

/**
 * The steering vector of a drag, which has length 1 from `reach` on.
 * @param {T.Vec2} offset @param {number} reach @returns {T.Vec2}
 */
export function steerFromDrag(offset, reach, deadZone = DEAD_ZONE) {
  return core.call("steer_from_drag", offset, reach, deadZone);
}

/**
 * The steering vector of the held keys' `KeyboardEvent.code`s: arrows and WASD.
 * @param {Iterable<string>} codes @returns {T.Vec2}
 */
export function steerFromKeys(codes) {
  const keys = [...codes].reduce((keys, code) => keys | core.call("key_from_code", code), 0);
  return core.call("steer_from_keys", keys);
}

/** @param {T.Input<T.Steer>} steer @returns {Uint8Array} */
export function encodeSteer(steer) {
  return core.call("steer_encode", steer, STEER_MAX_BYTES);
}

/** @param {Uint8Array | ArrayBuffer} bytes @returns {T.Steer} */
export function parseSteer(bytes) {
  return core.call("steer_parse", bytes);
}

/** Numbers a client's steers. */
export class Outbox {
  #last = 0;

  /** The next steer. @param {T.Vec2} vector @param {number} ack @returns {T.Steer} */
  next(vector, ack, buttons = 0) {
    const steer = core.call("steer_next", this.#last, vector, ack);
    this.#last = steer.sequence;
    return { ...steer, buttons };
  }
}
