// Decoding, interpolation, playback and steering, with no physics. `init` starts it.

import { CONSTANTS } from "./abi.js";
import { BitfallError } from "./error.js";
import { Handle } from "./handle.js";
import { Library, merged, roomOf } from "./library.js";
import { Span } from "./memory.js";

/** @import * as T from "./values.js" */

const core = new Library();

/**
 * A wasm file: its URL, its path on a server, its bytes, or a compiled `WebAssembly.Module`.
 * @typedef {string | URL | ArrayBuffer | Uint8Array | object} Source
 */

/**
 * Loads `client.wasm`, by default from beside this script. Await it before any other use. Once it
 * has succeeded, it does nothing.
 * @param {Source} [source] @returns {Promise<void>}
 */
export function init(source = new URL("./client.wasm", import.meta.url)) {
  return core.launch(source);
}

export * from "./values.js";
export { BitfallError };
/** The last sequence number of a steer, at which the count stays. */
export const SEQ_MAX = CONSTANTS.SEQ_MAX;
/** The length of a steer. */
export const STEER_MAX_BYTES = CONSTANTS.STEER_MAX_BYTES;
/** The longest name, in bytes of UTF-8. */
export const NAME_MAX_BYTES = CONSTANTS.NAME_MAX_BYTES;
/** The usual size limit of a frame. */
export const DEFAULT_BUDGET = CONSTANTS.DEFAULT_BUDGET;
/** The newest version of frames that it reads: a `Connection`'s `frameVersion`. @type {number} */
export const FRAME_VERSION = CONSTANTS.FRAME_VERSION;
/** A dead zone that suits a finger or a mouse, as a share of the reach. */
export const DEAD_ZONE = CONSTANTS.DEAD_ZONE / CONSTANTS.SHARE_ONE;

/** Decodes whole frames and deltas, in any order. */
export class Receiver extends Handle {
  /** @param {T.Input<T.Room>} [room] */
  constructor(room) {
    super();
    core.init(this, "receiver", core.call("room_bytes", roomOf(room)), roomOf(room));
  }

  /**
   * Checks, keeps and decodes a frame.
   * @param {Uint8Array | ArrayBuffer} bytes @returns {T.Received & {frame: T.Frame}}
   */
  receive(bytes) {
    const [received, frame] = core.call("receiver_receive", this, bytes);
    return { ...received, frame };
  }
}

/** Smooth motion from frames that come late, twice, out of order or never. */
export class Playback extends Handle {
  #started = false;
  #ack = 0;

  /** @param {T.Input<T.Room>} [room] @param {T.Input<T.PlaybackSettings>} [settings] */
  constructor(room, settings) {
    super();
    core.init(this, "playback", core.call("room_bytes", roomOf(room)), roomOf(room));
    core.call("playback_configure", this, merged(core.call("default_playback_settings"), settings));
  }

  /** The number to acknowledge: that of the newest frame received, or 0. */
  get ack() {
    return this.#ack;
  }

  /**
   * Checks and keeps a frame.
   * @param {Uint8Array | ArrayBuffer} bytes @param {number} nowMs @returns {T.Received}
   */
  receive(bytes, nowMs) {
    return this.#note(core.call("playback_receive", this, bytes, nowMs));
  }

  /**
   * Keeps a frame that came in a format of your own, and that you numbered.
   * @param {T.Input<T.Frame>} frame @param {number} nowMs @returns {T.Received}
   */
  insert(frame, nowMs) {
    return this.#note(core.call("playback_insert", this, frame, nowMs));
  }

  /** @param {T.Received} received */
  #note(received) {
    this.#ack = received.ack;
    this.#started = true;
    return received;
  }

  /**
   * What to draw, or nothing before the first frame.
   * @param {number} nowMs @returns {T.View | undefined}
   */
  view(nowMs) {
    return this.#started ? core.call("playback_view", this, nowMs) : undefined;
  }
}

/**
 * A whole frame as plain numbers. Deltas need a `Receiver`.
 * @param {Uint8Array | ArrayBuffer} bytes @returns {T.Frame}
 */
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
  #width;
  #height;

  /**
   * It starts with nothing solid, or from the bytes of a mask.
   * @param {number} width @param {number} height @param {Uint8Array} [bytes]
   */
  constructor(width, height, bytes) {
    super();
    this.#width = width;
    this.#height = height;
    const length = Math.ceil(width / 8) * height;
    if (bytes && bytes.length !== length) throw new RangeError(`the mask must be ${length} bytes`);
    core.lodge(this, length, ({ address }) => {
      this.apply([]);
      if (bytes) core.bytes(address).set(bytes);
    });
  }

  /** In pixels. */
  get width() {
    return this.#width;
  }

  /** In pixels. */
  get height() {
    return this.#height;
  }

  #bytes() {
    return core.bytes(core.addressOf(this, "map"), Math.ceil(this.#width / 8) * this.#height);
  }

  /** Puts in the tiles of a frame that was received. @param {T.Tile[]} tiles */
  apply(tiles) {
    const { byteOffset, length } = this.#bytes();
    core.call("apply_tiles", new Span(byteOffset, length), this.#width, this.#height, tiles);
  }

  /** Whether a pixel is solid. None outside the map is. @param {number} x @param {number} y */
  isSolid(x, y) {
    const byte = this.#bytes()[Math.floor(y) * Math.ceil(this.#width / 8) + (x >> 3)];
    return x >= 0 && x < this.#width && (byte & (128 >> (x & 7))) !== 0;
  }

  /** A copy of its pixels. @returns {T.Mask & {bytes: T.Bytes}} */
  mask() {
    return { bytes: this.#bytes().slice(), width: this.#width, height: this.#height };
  }
}

/**
 * The sparks that an event tells of, if any.
 * @param {T.Input<T.FrameEvent>} event @returns {T.Sparks | undefined}
 */
export function sparksFromEvent(event) {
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

/** A steer as its bytes. @param {T.Input<T.Steer>} steer @returns {T.Bytes} */
export function encodeSteer(steer) {
  return core.call("steer_encode", steer, STEER_MAX_BYTES);
}

/** Reads a steer, and clamps its vector. @param {Uint8Array | ArrayBuffer} bytes @returns {T.Steer} */
export function parseSteer(bytes) {
  return core.call("steer_parse", bytes);
}

/** Numbers a client's steers. */
export class Outbox {
  #last = 0;

  /** The next steer. `buttons` is a byte of yours. @param {T.Vec2} vector @param {number} ack @returns {T.Steer} */
  next(vector, ack, buttons = 0) {
    const steer = core.call("steer_next", this.#last, vector, ack);
    this.#last = steer.sequence;
    return { ...steer, buttons };
  }
}
