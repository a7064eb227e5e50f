// The world and its recordings.

import { BLOCKS } from "./abi-kernel.js";
import { constants, core } from "./kernel.js";
import { Handle, Span } from "./library.js";

/** @import * as T from "./values.js" */

const [MATERIAL, BODY] = [core.call("default_material"), core.call("default_body")];

/** @param {T.Input<T.Force>} force */
const fullForce = (force) => ({ ...core.call("default_force", force.kind), ...force });
/** @param {T.Input<T.Body>} body */
const fullBody = (body) => ({ ...BODY, shape: body.radius ? "disc" : "box", ...body });
/** @param {T.Input<T.Region>} region */
const kinded = (region) => ({ kind: region.size ? "rect" : "disc", ...region });

/** A simulation. Lengths are in pixels, times in ticks and angles in radians. */
export class World extends Handle {
  /** @param {T.Input<T.Setup> & {width: number, height: number}} given */
  constructor(given) {
    const defaults = core.call("default_setup", given.width, given.height, 0);
    const setup = { ...defaults, ...given, limits: { ...defaults.limits, ...given.limits } };
    if (given.mask) setup.terrain = given.terrain ?? "writable";
    if (setup.terrain === "readOnly") throw new RangeError("read-only terrain is for C and Rust");
    super(core, core.call("world_bytes", setup), ({ address, length }) =>
      core.call("world_init", address, length, setup),
    );
  }

  /** A new world from a saved state. @param {Uint8Array} bytes */
  static restore(bytes) {
    const world = new World(core.call("inspect", bytes));
    world.restore(bytes);
    return world;
  }

  /** @param {string} name @param {unknown[]} given */
  #call(name, ...given) {
    return core.call(`world_${name}`, this.address, ...given);
  }

  /** Advances by one tick.  @returns {T.Dropped} */
  step() {
    return this.#call("step");
  }

  /** Its size, tick and counts.  @returns {T.Info} */
  info() {
    return this.#call("info");
  }

  /** A hash of all that decides its future, as 16 hex digits.  @returns {string} */
  digest() {
    return this.#call("digest").toString(16).padStart(16, "0");
  }

  /** Its saved state.  @returns {Uint8Array} */
  save() {
    return this.#call("save", this.#call("saved_length"))[0];
  }

  /** Replaces it by a saved world that fits its limits. @param {Uint8Array} bytes */
  restore(bytes) {
    this.#call("restore", bytes);
  }

  /** Adds a force, and returns its index. @param {T.Input<T.Force>} force @returns {number} */
  addForce(force) {
    return this.#call("add_force", fullForce(force));
  }

  /** Replaces a force. @param {number} index @param {T.Input<T.Force>} force */
  setForce(index, force) {
    this.#call("set_force", index, fullForce(force));
  }

  /** Removes a force. @param {number} index */
  removeForce(index) {
    this.#call("remove_force", index);
  }

  /**
   * Adds a material, and returns its id.
   * @param {T.Input<T.Material>} material @returns {number}
   */
  addMaterial(material = {}) {
    return this.#call("add_material", { ...MATERIAL, ...material });
  }

  /** Replaces a material. @param {number} id @param {T.Input<T.Material>} material */
  setMaterial(id, material) {
    this.#call("set_material", id, { ...MATERIAL, ...material });
  }

  /** Starts or replaces an emitter. @param {number} slot @param {T.Input<T.Emitter>} emitter */
  setEmitter(slot, emitter) {
    this.#call("set_emitter", slot, emitter);
  }

  /** Stops an emitter. @param {number} slot */
  stopEmitter(slot) {
    this.#call("stop_emitter", slot);
  }

  /** Adds a particle. @param {T.Input<T.Particle>} particle */
  spawn(particle) {
    this.#call("spawn", particle);
  }

  /**
   * Adds particles, and returns how many were dropped.
   * @param {T.Input<T.Spray>} spray @param {number} count @returns {number}
   */
  spray(spray, count) {
    return this.#call("spray", spray, count);
  }

  /** Returns how many sparks were dropped. @param {T.Input<T.Burst>} burst @returns {number} */
  burst(burst) {
    return this.#call("burst", burst);
  }

  /**
   * Returns how many pieces were dropped.
   * @param {T.Input<T.Explosion>} explosion @returns {number}
   */
  explode(explosion) {
    return this.#call("explode", explosion);
  }

  /** Removes and counts particles. @param {T.Input<T.Region>} region @returns {number} */
  clearParticles(region) {
    return this.#call("clear_particles", kinded(region));
  }

  /** Frees pixels. @param {T.Input<T.Region>} region */
  carve(region) {
    this.#call("carve", kinded(region));
  }

  /** Makes pixels solid. @param {T.Input<T.Region>} region */
  fill(region) {
    this.#call("fill", kinded(region));
  }

  /**
   * Adds a segment, and returns its index.
   * @param {T.Input<T.Segment>} segment @returns {number}
   */
  addSegment(segment) {
    return this.#call("add_segment", segment);
  }

  /** Removes all segments. */
  clearSegments() {
    this.#call("clear_segments");
  }

  /**
   * Adds a body, and returns its id. One with a radius is a disc.
   * @param {T.Input<T.Body>} body @returns {number}
   */
  spawnBody(body) {
    return this.#call("spawn_body", fullBody(body));
  }

  /**
   * Adds a body of this mask's shape.
   * @param {T.Input<T.Body>} body @param {T.Mask} mask @returns {number}
   */
  spawnSprite(body, mask) {
    return this.#call("spawn_sprite", fullBody(body), mask);
  }

  /** Removes a body. @param {number} id */
  despawnBody(id) {
    this.#call("despawn_body", id);
  }

  /** Changes the given fields of a body. @param {number} id @param {T.Input<T.Body>} changes */
  setBody(id, changes) {
    this.#call("set_body", id, { ...this.body(id), ...changes });
  }

  /** Replaces a sprite's mask. @param {number} id @param {T.Mask} mask */
  setSprite(id, mask) {
    this.#call("set_sprite", id, mask);
  }

  /** Tells a body where to go. @param {number} id @param {T.Vec2} vector */
  steer(id, vector) {
    this.#call("steer", id, vector);
  }

  /** Sets a body's velocity. @param {number} id @param {T.Vec2} velocity */
  setVelocity(id, velocity) {
    this.#call("set_velocity", id, velocity);
  }

  /** Pushes a body. @param {number} id @param {T.Vec2} impulse */
  impulse(id, impulse) {
    this.#call("impulse", id, impulse);
  }

  /** Moves a body without a sweep. @param {number} id @param {T.Vec2} position */
  teleport(id, position) {
    this.#call("teleport", id, position);
  }

  /**
   * Turns a body into particles, and returns how many were dropped.
   * @param {number} id @param {T.Input<T.Debris>} debris @returns {number}
   */
  shatter(id, debris) {
    return this.#call("shatter", id, debris);
  }

  /** One body. @param {number} id @returns {T.Body} */
  body(id) {
    return this.#call("body", id);
  }

  /** Its bodies, by index.  @returns {T.Body[]} */
  bodies() {
    return this.#call("bodies", 0, this.info().bodies)[0];
  }

  /** Its particles.  @returns {T.Particle[]} */
  particles() {
    return this.#call("particles", 0, this.info().particles)[0];
  }

  /** What happened in the last step.  @returns {T.Event[]} */
  events() {
    return this.#call("events", 0, this.info().events)[0];
  }

  /** A copy of its terrain.  @returns {T.Mask} */
  terrain() {
    return this.#call("terrain");
  }

  /** A copy of a sprite's mask. @param {number} id @returns {T.Mask} */
  sprite(id) {
    return this.#call("sprite", id);
  }

  /** Whether a point is in a solid pixel or polygon. @param {T.Vec2} point @returns {boolean} */
  isSolid(point) {
    return this.#call("is_solid", point);
  }

  /** Every particle's x and y in turn, exactly. It is far quicker than `particles`. */
  positions() {
    const count = this.info().particles;
    const span = core.allocate(count * 2 * Int32Array.BYTES_PER_ELEMENT);
    this.#call("positions", 0, new Span(span.address, count));
    const positions = new Float64Array(
      new Int32Array(core.bytes(span).buffer, span.address, count * 2),
    );
    core.release(span);
    return positions.map((raw) => raw / constants.scalarOne);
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
}

/** Plays a recording on a world of its own, and checks the digests in it. */
export class Replay extends Handle {
  /** @param {Uint8Array} recording */
  constructor(recording) {
    const [world, size] = [new World(core.call("inspect", recording)), BLOCKS.player_bytes];
    super(core, size + recording.length, ({ address }) => {
      const copy = new Span(address + size, recording.length);
      core.bytes(copy).set(recording);
      core.call("world_start_replay", world.address, copy, address, size);
    });
    /** @readonly */ this.world = world;
  }

  /** Plays one tick. Returns false at the end. @returns {boolean} */
  advance() {
    return core.call("world_replay", this.world.address, this.address);
  }
}
