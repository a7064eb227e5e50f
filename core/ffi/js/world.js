// The world.

import { FUNCTIONS } from "./abi.js";
import { Columns } from "./columns.js";
import { BitfallError } from "./error.js";
import { addUserForce, stepWith } from "./forces.js";
import { fullBody, fullForce, fullMaterial, kinded } from "./given.js";
import { fullJoint, fullMotor } from "./joints.js";
import { core, defaults, hex } from "./kernel.js";
import { merged } from "./library.js";
import { Queries } from "./queries.js";
import { bytesFor, inspect, refusal } from "./room.js";
import { tapes } from "./tape.js";

/** @import * as T from "./values.js" */

/**
 * A force of your own: the change of velocity of a particle or a body in this tick. It may be asked
 * in any order and more than once. The subject is one object, which each call fills anew.
 * @callback UserForce
 * @param {{position: T.Vec2, velocity: T.Vec2, mass: number, material: number, tick: number}} subject
 * @returns {T.Input<T.Vec2> | undefined}
 */

/**
 * A world's bodies, by index: the first `count` numbers of each array. `shape` is 0 for a box, 1 for
 * a disc, 2 for a sprite and 3 for a polygon. `user` is the four bytes as a little-endian number. The
 * angle turns the shape only if `rotates` is 1.
 * @typedef {{count: number} & Record<"x" | "y" | "vx" | "vy" | "angle" | "width" | "height", Float64Array>
 *   & Record<"id" | "shape" | "material" | "flags" | "user" | "resting" | "rotates" | "polygon", Uint32Array>} BodyColumns
 */
/**
 * A world's particles: the first `count` numbers of each array.
 * @typedef {{count: number} & Record<"x" | "y" | "vx" | "vy" | "alpha", Float64Array>
 *   & Record<"material" | "tag", Uint32Array>} ParticleColumns
 */
/**
 * A joint as it is given. `at` stands for both of its points, which are otherwise the centres of its
 * bodies. A number as the `length` holds just that distance.
 * @typedef {Omit<T.Input<T.Joint>, "length"> &
 *   {a: number, at?: T.Vec2, length?: number | T.Range | null}} JointInput
 */

FUNCTIONS.world_tick = ["status", "handle world world", "out uint32_t tick"];

/** A simulation. Lengths are in pixels, times in ticks and angles in radians. */
export class World extends Queries {
  /**
   * The functions that `addForce` was given, by slot. No state holds them, so give them to a world
   * that was made by `World.restore`.
   * @type {UserForce[]}
   */
  userForces = [];
  #bodies = new Columns(
    "x y vx vy angle width height",
    "id shape material flags user resting rotates polygon",
  );
  #particles = new Columns("x y vx vy alpha", "material tag");

  /** @param {T.Input<T.Setup> & {width: number, height: number}} setup */
  constructor(setup) {
    super();
    const usual = core.call("default_setup", setup.width, setup.height, 0);
    if (setup.mask) usual.terrain = "writable";
    if (setup.eachEdge) usual.edges = "each";
    const full = { ...merged(usual, setup), limits: merged(usual.limits, setup.limits) };
    if (full.terrain === "readOnly") throw new RangeError("read-only terrain is for C and Rust");
    try {
      core.init(this, "world", bytesFor(full), full);
    } catch (error) {
      const isMemory = error instanceof BitfallError && error.code === "noRoom";
      throw isMemory ? refusal(full, "the engine refused") : error;
    }
  }

  /**
   * A new world from a saved state or a baked scene. It is refused if it takes over `maxBytes`.
   * @param {Uint8Array | ArrayBuffer} bytes @param {{maxBytes?: number}} [options]
   */
  static restore(bytes, options = {}) {
    const world = new World(inspect(bytes, options));
    world.restore(bytes);
    return world;
  }

  /** @param {string} name @param {unknown[]} given */
  #call(name, ...given) {
    return core.call(`world_${name}`, this, ...given);
  }

  /** Advances by one tick. @returns {T.Dropped} */
  step() {
    return this.userForces.length > 0 ? stepWith(this, this.userForces) : this.#call("step");
  }

  /** How many steps it has taken. It wraps. @returns {number} */
  get tick() {
    return this.#call("tick");
  }

  /** A hash of all that decides its future, as 16 hex digits. @returns {string} */
  digest() {
    return hex(this.#call("digest"));
  }

  /** Its saved state. @returns {T.Bytes} */
  save() {
    return this.#call("save", this.#call("saved_length"))[0];
  }

  /** Replaces it by a saved world that fits its room. @param {Uint8Array | ArrayBuffer} bytes */
  restore(bytes) {
    if (tapes.has(this)) throw new BitfallError("refused", "a recording cannot hold a restore");
    this.#call("restore", bytes);
  }

  /**
   * Adds a force, and returns its index.
   * @param {(T.Input<T.Force> & {kind: T.ForceKind}) | UserForce} force @returns {number}
   */
  addForce(force) {
    if (typeof force === "function") return addUserForce(this, this.userForces, force);
    return this.#call("add_force", fullForce(force));
  }

  /** Replaces a force. @param {number} index @param {T.Input<T.Force> & {kind: T.ForceKind}} force */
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
    return this.#call("add_material", fullMaterial(material));
  }

  /** Replaces a material. @param {number} id @param {T.Input<T.Material>} material */
  setMaterial(id, material) {
    this.#call("set_material", id, fullMaterial(material));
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

  /**
   * As `spray`, with a velocity from the cone added to that of each particle.
   * @param {T.Input<T.Spray>} spray @param {T.Input<T.Cone>} cone @param {number} count
   * @returns {number}
   */
  fan(spray, cone, count) {
    return this.#call("fan", spray, cone, count);
  }

  /**
   * Changes the given fields of the particle at an index of `particles`.
   * @param {number} index @param {T.Input<T.Particle>} changes
   */
  setParticle(index, changes) {
    const [[old = {}]] = this.#call("particles", index, 1);
    this.#call("set_particle", index, merged(old, changes));
  }

  /** Removes a particle. The last takes its place. @param {number} index */
  removeParticle(index) {
    this.#call("remove_particle", index);
  }

  /** Adds an effect, within `limits.effects`. @param {T.Input<T.Effect> & {kind: T.EffectKind}} effect */
  addEffect(effect) {
    this.#call("add_effect", effect);
  }

  /** Removes the first effect that equals this. @param {T.Input<T.Effect> & {kind: T.EffectKind}} effect */
  removeEffect(effect) {
    this.#call("remove_effect", effect);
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

  /** Frees pixels, but for rock. @param {T.Input<T.Region>} region */
  carve(region) {
    this.#call("carve", kinded(region));
  }

  /** Makes pixels solid. @param {T.Input<T.Region>} region */
  fill(region) {
    this.#call("fill", kinded(region));
  }

  /**
   * Makes pixels of a kind under a mask whose top left pixel is `at`. "free" carves them.
   * @param {T.Mask} mask @param {T.Vec2} at @param {T.Kind} [kind]
   */
  stamp(mask, at, kind = "solid") {
    this.#call("stamp", mask, at, kind);
  }

  /** Turns the events for contacts off, or on again. @param {boolean} on */
  reportContacts(on) {
    this.#call("report_contacts", on);
  }

  /**
   * Makes pixels of a kind, whatever they were. Rock, sand and water need `terrain: "kinds"`.
   * @param {T.Input<T.Region>} region @param {T.Kind} kind
   */
  fillWith(region, kind) {
    this.#call("fill_with", kinded(region), kind);
  }

  /**
   * Adds a segment, and returns its index.
   * @param {T.Input<T.Segment>} segment @returns {number}
   */
  addSegment(segment) {
    return this.#call("add_segment", segment);
  }

  /**
   * Adds a true circle as a segment, and returns its index.
   * @param {T.Vec2} center @param {number} radius @returns {number}
   */
  addCircle(center, radius) {
    return this.addSegment({
      from: center,
      to: { x: center.x + radius, y: center.y },
      round: true,
    });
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
    return this.#call("spawn_body", fullBody(defaults("body"), body));
  }

  /**
   * Adds a body of this mask's shape.
   * @param {T.Input<T.Body>} body @param {T.Mask} mask @returns {number}
   */
  spawnSprite(body, mask) {
    return this.#call("spawn_sprite", fullBody(defaults("body"), body), mask);
  }

  /** Removes a body. @param {number} id */
  despawnBody(id) {
    this.#call("despawn_body", id);
  }

  /** Changes the given fields of a body. @param {number} id @param {T.Input<T.Body>} changes */
  setBody(id, changes) {
    this.#call("set_body", id, fullBody(this.body(id), changes));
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

  /**
   * Adds a convex polygon for any number of bodies, and returns what to give as their `polygon`. A
   * body's position is its centre of mass.
   * @param {T.Vec2[]} points @returns {number}
   */
  addPolygon(points) {
    return this.#call("add_polygon", points)[0];
  }

  /** Sets a body's spin. @param {number} id @param {number} spin */
  setSpin(id, spin) {
    this.#call("set_spin", id, spin);
  }

  /** Sets the torque on a body, until it is changed. @param {number} id @param {number} torque */
  setTorque(id, torque) {
    this.#call("set_torque", id, torque);
  }

  /** Pushes a body at a point. @param {number} id @param {T.Vec2} impulse @param {T.Vec2} point */
  impulseAt(id, impulse, point) {
    this.#call("impulse_at", id, impulse, point);
  }

  /**
   * Joins two bodies, or with no `b` a body and the world, and returns the joint's id.
   * @param {JointInput} joint @returns {number}
   */
  addJoint(joint) {
    return this.#call(
      "add_joint",
      fullJoint(joint, (id) => this.body(id).position),
    );
  }

  /** Removes a joint. @param {number} id */
  removeJoint(id) {
    this.#call("remove_joint", id);
  }

  /** Gives a hinge a motor, or none. @param {number} id @param {T.Input<T.Motor> | null} motor */
  setMotor(id, motor) {
    this.#call("set_motor", id, fullMotor(motor));
  }

  /** Moves the point at which a joint holds on to the world. @param {number} id @param {T.Vec2} target */
  setTarget(id, target) {
    this.#call("set_target", id, target);
  }

  /** Adds a rope or a bridge, and returns its last link. @param {T.Input<T.Chain>} chain @returns {number} */
  addChain(chain) {
    const ends = {
      start: chain.startBody === undefined ? undefined : "body",
      end: chain.endBody === undefined ? undefined : "body",
    };
    return this.#call("add_chain", merged(merged(defaults("chain"), ends), chain));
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

  /**
   * Makes a box or a disc walk. Fields that are left out get their defaults.
   * @param {number} id @param {T.Input<T.Walk> & {speed: number}} walk
   */
  setWalk(id, walk) {
    this.#call("set_walk", id, merged(core.call("default_walk", walk.speed), walk));
  }

  /** Makes a walker an ordinary body again. @param {number} id */
  clearWalk(id) {
    this.#call("clear_walk", id);
  }

  /** Makes a walker jump in the next step, if it can then. @param {number} id @param {number} speed */
  jump(id, speed) {
    this.#call("jump", id, speed);
  }

  /** Cuts a walker's jump short. @param {number} id */
  cutJump(id) {
    this.#call("cut_jump", id);
  }

  /** Makes a walker fall through what it stands on, if that is one-way. @param {number} id */
  dropThrough(id) {
    this.#call("drop_through", id);
  }

  /** Its bodies, with no object for each. The next call refills the result. @returns {BodyColumns} */
  bodyColumns() {
    return this.#bodies.read(core.wasm.bf_world_body_columns, core.addressOf(this, "world"));
  }

  /** The same for its particles. @returns {ParticleColumns} */
  particleColumns() {
    return this.#particles.read(core.wasm.bf_world_particle_columns, core.addressOf(this, "world"));
  }
}
