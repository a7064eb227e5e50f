// What connections and sessions have in common.

import { Handle } from "./handle.js";
import { core, defaults } from "./kernel.js";
import { merged } from "./library.js";

/** @import * as T from "./values.js" */
/** @import {World} from "./world.js" */

/** Tells one client of a world. */
export class Feed extends Handle {
  #world;

  /**
   * @param {World} world @param {T.Input<T.ConnectionSettings> | undefined} settings
   * @param {(owner: object) => void} make Gives it its block.
   */
  constructor(world, settings, make) {
    super();
    this.#world = world;
    make(this);
    const usual = defaults("connection_settings");
    const precision = merged(usual.precision, settings?.precision);
    this.#call("configure", { ...merged(usual, settings), precision });
  }

  /** @param {string} name @param {unknown[]} given */
  #call(name, ...given) {
    return core.call(`connection_${name}`, this, ...given);
  }

  /** Chooses the one body that the client steers. @param {number} id */
  setBody(id) {
    this.#call("set_body", id);
  }

  /** Says, before the first frame, that the client has this terrain. @param {T.Mask} terrain */
  assumeTerrain(terrain) {
    this.#call("assume_terrain", terrain);
  }

  /** How many tiles wait to be sent or acknowledged. @returns {number} */
  pendingTiles() {
    return this.#call("pending_tiles");
  }

  /** Queues an event, by default of the world's tick. @param {T.Input<T.FrameEvent>} event */
  announce(event) {
    this.#call("announce", merged({ tick: this.#world.tick }, event));
  }

  /** Announces the sparks of a burst, before it is set off. @param {T.Input<T.Burst>} burst */
  announceBurst(burst) {
    this.#call("announce_burst", this.#world, burst);
  }

  /** Announces the debris of an explosion, before it is set off. @param {T.Input<T.Explosion>} explosion */
  announceExplosion(explosion) {
    this.#call("announce_explosion", this.#world, explosion);
  }

  /**
   * Announces the debris of a body, before it is shattered.
   * @param {number} id @param {T.Input<T.Debris>} debris
   */
  announceShatter(id, debris) {
    this.#call("announce_shatter", this.#world, id, debris);
  }
}
