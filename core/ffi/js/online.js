// The client's side of an online game.

import { FUNCTIONS } from "./abi.js";
import { CONSTANTS } from "./abi-kernel.js";
import { Columns } from "./columns.js";
import { BitfallError } from "./error.js";
import { Handle } from "./handle.js";
import { core, scratch } from "./kernel.js";
import { checkFields, roomOf } from "./library.js";
import { disown } from "./memory.js";

/** @import * as T from "./values.js" */
/** @import {World} from "./world.js" */

/**
 * What the server does with a player's controls before each step. If `replayed`, make no sound.
 * @callback Rules
 * @param {World} world @param {number} body @param {T.Controls} controls @param {boolean} replayed
 * @returns {void}
 */

/**
 * What to draw. Each list is the first `count` numbers of its arrays.
 * @typedef {object} ClientView
 * @property {number} timeMs The instant shown, on the server's clock.
 * @property {boolean} stalled Whether it stands at the newest frame, waiting for another.
 * @property {number} delayMs The delay that playback is steering for.
 * @property {number} own The row of the player's body, which is predicted and not delayed, or -1.
 * @property {{count: number} & Record<"x" | "y" | "angle", Float64Array> &
 *   Record<"id" | "flags" | "user", Uint32Array>} bodies Their ids are those of the server's world.
 * @property {{count: number, tag: Uint32Array} & Record<"x" | "y" | "alpha", Float64Array>} particles
 * @property {T.FrameEvent[]} events Those that have fallen due since the last view.
 */

const [VIEWER, WORLD] = ["handle viewer viewer", "handle world world"];
const BLOCK = ["value size_t block", "value size_t size"];
Object.assign(FUNCTIONS, {
  viewer_init: [
    "status",
    ...BLOCK,
    "value room room",
    "value playback_settings settings",
    "out size_t viewer",
  ],
  viewer_receive: [
    "status",
    VIEWER,
    WORLD,
    "list uint8_t bytes",
    "value uint32_t nowMs",
    "out uint32_t ack",
    "out bool paints",
  ],
  viewer_events: ["status", VIEWER, "fill frame_event events"],
  viewer_body: ["status", VIEWER, "value uint32_t id", "out frame_body body"],
});

const HEAD_BYTES = 32;

/** @type {Rules} */
const steers = (world, body, { vector }) => world.steer(body, vector);

/** The result of a call, or nothing if it is refused with this code. @param {string} code @param {() => any} call */
function unless(code, call) {
  try {
    return call();
  } catch (error) {
    if (error instanceof BitfallError && error.code === code) return undefined;
    throw error;
  }
}

/** Plays back a `Session`'s frames, sends it inputs, and shows the player's own body at once. */
export class Client extends Handle {
  #world;
  #rules;
  #predictor = {};
  #looks = {};
  #ack = 0;
  #terrainRevision = 0;
  /** Buttons that were held in an update with no tick. */
  #tapped = 0;
  #bodies;
  #particles;
  /** @type {ClientView} */
  #view;
  /** By index. @type {Map<number, {id: number, revision: number, look?: T.Look & {mask?: T.Mask}}>} */
  #known = new Map();
  /** @type {{revision: number, list: T.Segment[]}} */
  #segments = { revision: 0, list: [] };

  /**
   * The world is the client's own, with the server's set-up, forces, materials, polygons and segments,
   * and no bodies. It gets the player's body and the terrain from frames. By default the rules only steer,
   * and the server steps 60 times a second.
   * @param {World} world @param {T.Input<T.Room>} [room] How much its frames can hold, as the session's.
   * @param {{rules?: Rules, rateHz?: number, minDelayMs?: number, maxDelayMs?: number}} [options]
   */
  constructor(world, room, options = {}) {
    super();
    const { rules = steers, rateHz = 60, minDelayMs = 0, maxDelayMs = 450 } = options;
    checkFields(options, { rules, rateHz, minDelayMs, maxDelayMs }, "options");
    if (typeof rules !== "function") throw new TypeError("rules must be a function");
    const full = roomOf(room);
    core.init(this, "viewer", core.call("room_bytes", full), full, { minDelayMs, maxDelayMs });
    core.init(this.#predictor, "predictor", CONSTANTS.PREDICTOR_BYTES, rateHz);
    core.init(this.#looks, "looks", core.call("looks_bytes", world));
    this.#world = world;
    this.#rules = rules;
    this.#bodies = new Columns("x y angle", "id flags user", full.bodies);
    this.#particles = new Columns("x y alpha", "tag", full.particles);
    const [bodies, particles] = [this.#bodies.table, this.#particles.table];
    this.#view = { timeMs: 0, stalled: true, delayMs: 0, own: -1, bodies, particles, events: [] };
  }

  /** Its own world, whose terrain is the server's. */
  get world() {
    return this.#world;
  }

  /** A number that changes when that terrain may have. */
  get terrainRevision() {
    return this.#terrainRevision;
  }

  /** How often a frame has moved the prediction. @returns {number} */
  get corrections() {
    return core.call("predictor_read", this.#predictor).corrections;
  }

  /** The ticks from an input to the frame that shows it: the link's round trip, and the wait at the server. @returns {number} */
  get roundTrip() {
    return core.call("predictor_read", this.#predictor).roundTrip;
  }

  /**
   * Takes a frame. One that is too late to be read is passed over.
   * @param {Uint8Array | ArrayBuffer} bytes @param {number} nowMs
   */
  receive(bytes, nowMs) {
    const taken = unless("missingBaseline", () =>
      core.call("viewer_receive", this, this.#world, bytes, nowMs),
    );
    if (!taken) return;
    this.#ack = taken[0];
    if (taken[1]) this.#terrainRevision += 1;
    core.call("looks_receive", this.#looks, bytes);
    core.call("predictor_receive", this.#predictor, this.#world, bytes);
  }

  /**
   * Plays the ticks that are due with these controls. Call it for each picture, before `view`, and
   * send the message that it gives if any tick was due.
   * @param {number} nowMs @param {T.Input<T.Controls>} [controls] @returns {T.Bytes | undefined}
   */
  update(nowMs, controls = {}) {
    const [predictor, world] = [this.#predictor, this.#world];
    const due = core.call("predictor_due", predictor, nowMs);
    const held = controls.buttons ?? 0;
    for (let tick = 0; tick < due; tick += 1) {
      core.call("predictor_push", predictor, { ...controls, buttons: held | this.#tapped });
      this.#tapped = 0;
    }
    if (due === 0) this.#tapped |= held;
    for (;;) {
      const turn = core.call("predictor_next_turn", predictor, world);
      if (!turn.due) break;
      this.#rules(world, turn.body, turn.controls, turn.replayed);
      world.step();
    }
    if (due === 0) return undefined;
    const [bytes, length] = core.call(
      "predictor_message",
      predictor,
      this.#ack,
      CONSTANTS.INPUT_MAX_BYTES,
    );
    return bytes.slice(0, length);
  }

  /**
   * What to draw, or nothing before the first frame. The next call refills the result.
   * @param {number} nowMs @returns {ClientView | undefined}
   */
  view(nowMs) {
    if (!Number.isFinite(nowMs)) throw new TypeError(`nowMs must be a finite number, not ${nowMs}`);
    const viewer = core.addressOf(this, "client");
    if (this.#ack === 0) return undefined;
    const [view, bodies, particles] = [this.#view, this.#bodies, this.#particles];
    const head = scratch(HEAD_BYTES + bodies.byteLength + particles.byteLength);
    const [first, second] = [head + HEAD_BYTES, head + HEAD_BYTES + bodies.byteLength];
    const predictor = core.addressOf(this.#predictor, "client");
    const world = core.addressOf(this.#world, "world");
    const write = core.wasm.bf_viewer_view;
    core.check(
      write(
        viewer,
        predictor,
        world,
        nowMs >>> 0,
        first,
        bodies.rows,
        second,
        particles.rows,
        head,
      ),
    );
    const words = core.view;
    view.timeMs = words.getUint32(head, true);
    view.stalled = words.getUint32(head + 4, true) !== 0;
    view.delayMs = words.getUint32(head + 8, true);
    bodies.take(first, words.getUint32(head + 12, true));
    particles.take(second, words.getUint32(head + 16, true));
    view.own = words.getInt32(head + 24, true);
    const events = words.getUint32(head + 20, true);
    view.events = events > 0 ? core.call("viewer_events", this, events) : [];
    return view;
  }

  /** A body's name. It may hold any character, so show it as text. @param {number} id @returns {string} */
  name(id) {
    return core.call("viewer_body", this, id).name;
  }

  /**
   * How a body looks, once that has come. It is the same object until the look changes, so it can
   * key a cache. A sprite has a `mask`, as damaged as it now is.
   * @param {number} id @returns {(T.Look & {mask?: T.Mask}) | undefined}
   */
  look(id) {
    const at = scratch(4);
    core.check(core.wasm.bf_looks_revision(core.addressOf(this.#looks, "client"), id, at));
    const [revision, known] = [core.view.getUint32(at, true), this.#known.get(id & 0xffff)];
    // While the next is on its way, the last one serves.
    const last = known?.id === id ? known.look : undefined;
    if (known?.id === id && known.revision === revision) return last;
    const look = unless("unknownId", () => this.#readLook(id)) ?? last;
    this.#known.set(id & 0xffff, { id, revision, look });
    return look;
  }

  /** @param {number} id */
  #readLook(id) {
    const look = core.call("looks_body", this.#looks, id);
    look.corners.length = look.cornerCount;
    if (look.outline !== "sprite") return look;
    const { x: width, y: height } = look.size;
    const bytes = core.call("looks_sprite", this.#looks, id, Math.ceil(width / 8) * height);
    return { ...look, mask: { bytes, width, height } };
  }

  /** The server's segments. It is the same array until they change. @returns {T.Segment[]} */
  segments() {
    const revision = core.call("looks_segments_revision", this.#looks);
    if (revision !== this.#segments.revision)
      this.#segments = { revision, list: this.#all("looks_segments") };
    return this.#segments.list;
  }

  /**
   * The joints between the bodies in view, which they name by the low 16 bits of their ids. They are
   * not delayed, so pass over one whose body the view lacks.
   * @returns {T.JointLook[]}
   */
  joints() {
    return this.#all("looks_joints");
  }

  /** @param {string} name */
  #all(name) {
    return core.call(name, this.#looks, core.call(name, this.#looks, 0)[1])[0];
  }

  /** Gives its memory back now, but for its world's. */
  free() {
    for (const part of [this, this.#predictor, this.#looks]) disown(part);
  }
}
