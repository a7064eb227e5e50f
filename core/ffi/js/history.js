// A world's past: snapshots to go back to, and recordings to write and play.

import { CONSTANTS } from "./abi-kernel.js";
import { BitfallError } from "./error.js";
import { Handle } from "./handle.js";
import { core, hex } from "./kernel.js";
import { checkFields } from "./library.js";
import { Span } from "./memory.js";
import { inspect } from "./room.js";
import { readTape, startTape, stopTape, tapes } from "./tape.js";
import { World } from "./world.js";

/** @import * as T from "./values.js" */

/** One moment of one world. Taking and restoring copy only what is alive or has changed. */
export class Snapshot extends Handle {
  #world;
  /** The world's recording, and how far that had come. */
  #tape;
  #last;

  /** It starts as a copy of the world as it is. @param {World} world */
  constructor(world) {
    super();
    core.init(this, "snapshot", core.call("snapshot_bytes", world), world);
    this.#world = world;
    this.#tape = tapes.get(world);
    this.#last = this.#tape?.last;
  }

  /** Becomes a copy of its world. */
  take() {
    core.call("snapshot_take", this, this.#world);
    this.#tape = tapes.get(this.#world);
    this.#last = this.#tape?.last;
  }

  /** Makes its world what it was, its last step's events included. A recording goes back with it. */
  restore() {
    const tape = tapes.get(this.#world);
    if (tape && tape !== this.#tape) {
      throw new BitfallError("refused", "the snapshot is from before the recording began");
    }
    core.call("snapshot_restore", this, this.#world);
    if (tape) tape.last = this.#last;
    else if (this.#tape) stopTape(this.#world);
  }

  /** The digest of the world as it was. @returns {string} */
  digest() {
    return hex(core.call("snapshot_digest", this));
  }

  /** The saved state of the world as it was. @returns {T.Bytes} */
  save() {
    return core.call("snapshot_save", this, core.call("snapshot_saved_length", this))[0];
  }
}

/** Writes down every change and step of a world, from now on, for `Player` or `bitfall replay`. */
export class Recorder {
  #world;
  #tape;

  /**
   * A digest is noted after every `digestEvery` steps: by default 60.
   * @param {World} world @param {{digestEvery?: number}} [options]
   */
  constructor(world, options = {}) {
    const { digestEvery = 60 } = options;
    checkFields(options, { digestEvery }, "options");
    if (tapes.has(world)) throw new BitfallError("refused", "the world is being recorded already");
    this.#tape = startTape(world, digestEvery);
    this.#world = world;
  }

  /** The recording up to now. It goes on. @returns {T.Bytes} */
  bytes() {
    if (tapes.get(this.#world) === this.#tape) return readTape(this.#world);
    throw new BitfallError("staleHandle", "the recording has finished");
  }

  /** Ends the recording, and gives it. @returns {T.Bytes} */
  finish() {
    const bytes = this.bytes();
    stopTape(this.#world);
    return bytes;
  }
}

/** Plays a recording on a world of its own, and checks the digests in it. */
export class Player extends Handle {
  #world;

  /**
   * It is refused if its world takes over `maxBytes`.
   * @param {Uint8Array | ArrayBuffer} recording @param {{maxBytes?: number}} [options]
   */
  constructor(recording, options = {}) {
    super();
    this.#world = new World(inspect(recording, options));
    const [size, bytes] = [CONSTANTS.PLAYER_BYTES, new Uint8Array(recording)];
    core.lodge(this, size + bytes.length, ({ address }) => {
      core.bytes(address + size).set(bytes);
      core.call("player_start", this.#world, new Span(address + size, bytes.length), address, size);
    });
  }

  /** The world that it plays on, which outlasts it. */
  get world() {
    return this.#world;
  }

  /** Plays one tick. Returns false at the end. @returns {boolean} */
  advance() {
    if (tapes.has(this.#world)) throw new BitfallError("refused", "its world is being recorded");
    return core.call("player_advance", this, this.#world);
  }
}
