// What can be asked of a world.

import { CONSTANTS } from "./abi.js";
import { kinded } from "./given.js";
import { Handle } from "./handle.js";
import { readJoint } from "./joints.js";
import { core } from "./kernel.js";
import { Span } from "./memory.js";

/** @import * as T from "./values.js" */

const MOST_FORCES = 8;

/** The methods of a `World` that only read it. */
export class Queries extends Handle {
  /** @param {string} name @param {unknown[]} given */
  #call(name, ...given) {
    return core.call(`world_${name}`, this, ...given);
  }

  /** Its size, tick and counts. @returns {T.Info} */
  info() {
    return this.#call("info");
  }

  /** A polygon's corners, about its centre of mass. @param {number} id @returns {T.Vec2[]} */
  polygon(id) {
    const [points, count] = this.#call("polygon", id, 8);
    return points.slice(0, count);
  }

  /** One joint. @param {number} id @returns {T.Joint} */
  joint(id) {
    return readJoint(this.#call("joint", id));
  }

  /** All joints. @returns {T.Joint[]} */
  joints() {
    const [all, page] = [/** @type {T.Joint[]} */ ([]), 32];
    for (let first = 0; all.length === first; first += page) {
      const [joints, count] = this.#call("joints", first, page);
      all.push(...joints.slice(0, count).map(readJoint));
    }
    return all;
  }

  /** How a body walks, and what it stands on. @param {number} id @returns {T.Walker} */
  walker(id) {
    return this.#call("walker", id);
  }

  /** One body. @param {number} id @returns {T.Body} */
  body(id) {
    return this.#call("body", id);
  }

  /** Its bodies, by index. @returns {T.Body[]} */
  bodies() {
    return this.#call("bodies", 0, this.info().bodies)[0];
  }

  /** Its particles. @returns {T.Particle[]} */
  particles() {
    return this.#call("particles", 0, this.info().particles)[0];
  }

  /** Its segments, by index. @returns {T.Segment[]} */
  segments() {
    return this.#call("segments", 0, this.info().segments)[0];
  }

  /** Its forces, by index. A function is of the kind `"user"`. @returns {T.Force[]} */
  forces() {
    const [forces, count] = this.#call("forces", 0, MOST_FORCES);
    return forces.slice(0, count);
  }

  /** What happened in the last step. @returns {T.Event[]} */
  events() {
    return this.#call("events", 0, this.info().events)[0];
  }

  /** A copy of its terrain. @returns {T.Mask & {bytes: T.Bytes}} */
  terrain() {
    return this.#call("terrain");
  }

  /**
   * A byte for each pixel, row by row: 0 free, 1 solid, 2 rock, 3 sand and 4 water.
   * @returns {T.Bytes}
   */
  kinds() {
    const { width, height } = this.info();
    return this.#call("kinds", width * height);
  }

  /** What the pixel at a point is. @param {T.Vec2} point @returns {T.Kind} */
  kindAt(point) {
    return this.#call("kind_at", point);
  }

  /** How many pixels are of a kind. @param {T.Kind} kind @returns {number} */
  countKind(kind) {
    return this.#call("count_kind", kind);
  }

  /** Whether any sand or water may still move. @returns {boolean} */
  isFlowing() {
    return this.#call("is_flowing");
  }

  /** A copy of a sprite's mask. @param {number} id @returns {T.Mask & {bytes: T.Bytes}} */
  sprite(id) {
    return this.#call("sprite", id);
  }

  /** Whether a point is in a solid pixel or polygon. @param {T.Vec2} point @returns {boolean} */
  isSolid(point) {
    return this.#call("is_solid", point);
  }

  /**
   * Every particle's x and y in turn, exactly. It is far quicker than `particles`.
   * @returns {Float64Array}
   */
  positions() {
    const count = this.info().particles;
    const span = core.allocate(count * 2 * Int32Array.BYTES_PER_ELEMENT);
    this.#call("positions", 0, new Span(span.address, count));
    const positions = new Float64Array(new Int32Array(core.view.buffer, span.address, count * 2));
    core.release(span);
    for (let at = 0; at < positions.length; at += 1) positions[at] /= CONSTANTS.ONE;
    return positions;
  }

  /** The ids of the bodies that overlap a region. @param {T.Input<T.Region>} region @returns {number[]} */
  bodiesIn(region, layers = 0xffff) {
    const [ids, count] = this.#call("bodies_in", kinded(region), layers, this.info().bodies);
    return ids.slice(0, count);
  }

  /** The first solid on a line. @param {T.Vec2} from @param {T.Vec2} to @returns {T.RayHit | undefined} */
  castRay(from, to, layers = 0xffff) {
    const hit = this.#call("cast_ray", from, to, layers);
    return hit.surface.kind === "none" ? undefined : hit;
  }

  /**
   * The first solid that a box or a disc meets on a line.
   * @param {{size: T.Vec2} | {radius: number}} shape @param {T.Vec2} from @param {T.Vec2} to
   * @returns {T.ShapeHit | undefined}
   */
  castShape(shape, from, to, layers = 0xffff) {
    const [name, size] = "size" in shape ? ["cast_box", shape.size] : ["cast_disc", shape.radius];
    const hit = this.#call(name, size, from, to, layers);
    return hit.surface.kind === "none" ? undefined : hit;
  }
}
