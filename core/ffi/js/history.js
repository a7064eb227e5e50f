// A world's past: snapshots to go back to, and recordings to play.

import { CONSTANTS } from "./abi-kernel.js";
import { Handle } from "./handle.js";
import { core, hex } from "./kernel.js";
import { Span } from "./memory.js";
import { inspect } from "./room.js";
import { World } from "./world.js";

/** One moment of one world. Taking and restoring copy only what is alive or has changed. */
export class Snapshot extends Handle {
  #world;

  /** It starts as a copy of the world as it is. @param {World} world */
  constructor(world) {
    super();
    core.init(this, "snapshot", core.call("snapshot_bytes", world), world);
    this.#world = world;
  }

  /** Becomes a copy of its world. */
  take() {
    core.call("snapshot_take", this, this.#world);
  }

  /** Makes its world what it was, its last step's events included. */
  restore() {
    core.call("snapshot_restore", this, this.#world);
  }

  /** The digest of the world as it was. @returns {string} */
  digest() {
    return hex(core.call("snapshot_digest", this));
  }

  /** The saved state of the world as it was. @returns {Uint8Array} */
  save() {
    return core.call("snapshot_save", this, core.call("snapshot_saved_length", this))[0];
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
    core.own(this, size + bytes.length, ({ address }) => {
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
    return core.call("player_advance", this, this.#world);
  }
}
