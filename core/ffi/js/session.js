// The server's side of an online game.

import { CONSTANTS, STRUCTS } from "./abi.js";
import { Feed } from "./feed.js";
import { Handle } from "./handle.js";
import { core, scratch } from "./kernel.js";
import { checkFields, merged, roomOf } from "./library.js";
import { withFittingName } from "./names.js";

/** @import * as T from "./values.js" */
/** @import {World} from "./world.js" */

/** A world's bodies with their labels, worked out once a tick for all of its sessions. */
export class Roster extends Handle {
  #world;

  /** @param {World} world */
  constructor(world) {
    super();
    core.init(this, "roster", core.call("roster_bytes", world), world);
    this.#world = world;
  }

  /** The world that it lists. */
  get world() {
    return this.#world;
  }

  /**
   * Changes the given parts of a body's label, which lasts until the body is removed. A long name
   * is cut. `data` is up to 8 bytes of yours. A hidden body is sent only to the client that steers it.
   * @param {number} id @param {{name?: string, data?: Iterable<number>, hidden?: boolean}} changes
   */
  setLabel(id, changes) {
    checkFields(changes, { name: 0, data: 0, hidden: 0 }, "a label");
    const label = merged(core.call("roster_label", this, id), changes);
    core.call("roster_set_label", this, this.#world, withFittingName(label));
  }

  /** Takes in what has changed since a frame of this tick was sent. A new tick needs no call. */
  update() {
    core.call("roster_update", this, this.#world);
  }
}

/** One player: takes a `Client`'s inputs, and tells it of what is near. */
export class Session extends Feed {
  #roster;
  #budget;

  /**
   * Give it the room of the `Client`. `budget` is the most bytes in a frame, and `inputDelay` the
   * ticks for which the first input waits: by default 1,200 and 4.
   * @param {Roster} roster @param {T.Input<T.Room>} [room]
   * @param {T.Input<T.ConnectionSettings> & {budget?: number, inputDelay?: number}} [settings]
   */
  constructor(roster, room, settings = {}) {
    if (!(roster instanceof Roster)) throw new TypeError("a session takes a Roster");
    const { budget = CONSTANTS.DEFAULT_BUDGET, inputDelay, ...rest } = settings;
    if (!(Number.isInteger(budget) && budget >= 0 && budget <= 2 ** 24)) {
      throw new RangeError(`budget must be a whole number up to 2^24, not ${budget}`);
    }
    // The client's own body travels in full, so it needs no exact motion.
    const sizes = [roomOf(merged({ exact: 0 }, room)), roster.world];
    super(roster.world, rest, (owner) =>
      core.init(owner, "session", core.call("session_bytes", ...sizes), ...sizes),
    );
    if (inputDelay !== undefined) core.call("session_set_delay", this, inputDelay);
    this.#roster = roster;
    this.#budget = budget;
  }

  /**
   * Sends only what is within `radius` of a `body` or a `center`, nearest first. By default, and
   * with no radius, everything is sent.
   * @param {T.Input<T.Interest>} interest
   */
  setInterest(interest) {
    core.call("session_set_interest", this, interest);
  }

  /**
   * Takes a client's message. One that comes late or twice is no error, so a client that causes one
   * is at fault.
   * @param {Uint8Array | ArrayBuffer} bytes
   */
  accept(bytes) {
    core.call("session_accept", this, bytes);
  }

  /** The controls of this tick. Call it once before each step. @returns {T.Controls} */
  take() {
    return core.call("session_take", this);
  }

  /** The next frame. `timeMs` is any steady clock. @param {number} timeMs @returns {T.Bytes} */
  send(timeMs) {
    if (!Number.isFinite(timeMs))
      throw new TypeError(`timeMs must be a finite number, not ${timeMs}`);
    const sent = scratch(STRUCTS.sent.size + this.#budget);
    const bytes = sent + STRUCTS.sent.size;
    const status = core.wasm.bf_session_send(
      core.addressOf(this, "session"),
      core.addressOf(this.#roster.world, "world"),
      core.addressOf(this.#roster, "roster"),
      timeMs >>> 0,
      bytes,
      this.#budget,
      sent,
    );
    core.check(status);
    return core.octets.slice(bytes, bytes + core.view.getUint32(sent, true));
  }
}
