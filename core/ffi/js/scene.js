// Scene files and levels, read by a wasm file that is fetched only when one is.

import { FUNCTIONS } from "./abi.js";
import { BitfallError } from "./error.js";
import { core, sources } from "./kernel.js";
import { checkFields, compile } from "./library.js";
import { World } from "./world.js";

/** @import * as T from "./values.js" */

/**
 * What a run changes about a scene.
 * @typedef {object} SceneOptions
 * @property {number | bigint} [seed] In place of the scene's.
 * @property {number} [ticks] How long a run to leave room for particles for.
 * @property {number} [rateHz] Ticks a second. Speeds, forces and times are scaled to it.
 * @property {T.Input<T.Limits>} [spare] Room for things of your own, on top of the scene's need.
 * @property {boolean} [paintable] Whether its terrain is to take every kind, even if it has none.
 * @property {number} [maxBytes] It is refused if its world takes more.
 */

/**
 * A scene's colours, such as "#ffb040". Each material and each tag from 1 has those that its
 * particles go through as they fade, or none.
 * @typedef {Record<"background" | "terrain" | "rim" | "rock" | "sand" | "water", string> &
 *   {materials: string[][], tags: string[][]}} Style
 */

FUNCTIONS.world_apply = ["status", "handle world world", "list uint8_t bytes"];

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** An instance of the reader, with a memory of its own that goes when it does. @returns {Promise<any>} */
async function reader() {
  compiled ??= compile(sources.scene ?? new URL("./scene.wasm", import.meta.url)).catch((error) => {
    compiled = undefined;
    throw error;
  });
  return (await WebAssembly.instantiate(await compiled)).exports;
}

/** @param {any} wasm @param {string} name @param {unknown[]} given @returns {Uint8Array} */
function call(wasm, name, ...given) {
  let succeeded;
  try {
    for (const value of given) {
      const raw = value instanceof ArrayBuffer ? new Uint8Array(value) : value;
      const bytes = typeof raw === "string" ? encoder.encode(raw) : raw;
      if (!(bytes instanceof Uint8Array)) throw new TypeError(`${value} is neither text nor bytes`);
      const address = wasm.argument(bytes.length) >>> 0;
      new Uint8Array(wasm.memory.buffer).set(bytes, address);
    }
    succeeded = wasm[name]();
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    throw new BitfallError(
      "noRoom",
      `the reader of scenes stopped, as it does with no memory left (${error})`,
    );
  }
  const result = new Uint8Array(
    wasm.memory.buffer,
    wasm.result() >>> 0,
    wasm.result_length(),
  ).slice();
  if (!succeeded) throw new BitfallError("invalid", decoder.decode(result));
  return result;
}

/** A scene that is running: its world, and the events that are still to come. */
export class Scene {
  #wasm;

  /** @private @param {any} wasm @param {World} world */
  constructor(wasm, world) {
    const [line, ...warnings] = decoder.decode(call(wasm, "about")).split("\n");
    const about = JSON.parse(line);
    this.#wasm = wasm;
    /** Its world, which is yours to change. @readonly */
    this.world = world;
    /** How long it is meant to run. @readonly @type {number} */
    this.ticks = about.ticks;
    /** Its ticks a second. @readonly @type {number} */
    this.rateHz = about.rateHz;
    /** Its colours. @readonly @type {Style} */
    this.style = about.style;
    /** What may not be as its author meant. @readonly */
    this.warnings = warnings.filter(Boolean);
  }

  /** The built-in scenes. @returns {Promise<{name: string, about: string}[]>} */
  static async builtIns() {
    const lines = decoder.decode(call(await reader(), "built_ins")).split("\n");
    return lines.map((line) => line.split("\t")).map(([name, about]) => ({ name, about }));
  }

  /** Starts a built-in scene. @param {string} name @param {SceneOptions} [options] */
  static builtIn(name, options = {}) {
    return Scene.#start(options, [name]);
  }

  /**
   * Starts a scene file, or rains particles on a PNG level. `name` is for messages, and `files` has
   * the images that the scene names.
   * @param {string | Uint8Array | ArrayBuffer} file Its contents.
   * @param {SceneOptions & {name?: string, files?: Record<string, Uint8Array | ArrayBuffer>}} [options]
   */
  static load(file, { name = "scene", files = {}, ...options } = {}) {
    return Scene.#start(options, [name, file, ...Object.entries(files).flat()]);
  }

  /** @param {SceneOptions} options @param {unknown[]} given @returns {Promise<Scene>} */
  static async #start(options, given) {
    const { seed, ticks, rateHz, spare = {}, paintable, maxBytes } = options;
    checkFields(options, { seed, ticks, rateHz, spare, paintable, maxBytes }, "options");
    const numbers = Object.entries({
      ...spare,
      seed,
      ticks,
      rateHz,
      paintable: paintable || undefined,
    });
    const lines = numbers.filter(([, value]) => value !== undefined).map((pair) => pair.join(" "));
    const wasm = await reader();
    return new Scene(
      wasm,
      World.restore(call(wasm, "start", lines.join("\n"), ...given), { maxBytes }),
    );
  }

  /**
   * Carries out the events that are due, and steps the world. After a `Snapshot` has taken that back,
   * they happen again. One that the world has no room for is left out.
   * @returns {T.Dropped}
   */
  step() {
    if (this.#wasm.is_due(this.world.tick)) {
      const list = call(this.#wasm, "commands", this.world.save());
      for (let at = 0; at < list.length; ) {
        const end = at + 2 + list[at] + 256 * list[at + 1];
        core.call("world_apply", this.world, list.subarray(at + 2, end));
        at = end;
      }
    }
    return this.world.step();
  }

  /** The id of a body by its name or number, once it is spawned. @param {string | number} name @returns {number | undefined} */
  body(name) {
    this.#wasm.is_due(this.world.tick);
    const bytes = call(this.#wasm, "body", `${name}`);
    return bytes.length > 0 ? new DataView(bytes.buffer).getUint32(0, true) : undefined;
  }
}
