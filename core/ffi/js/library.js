// Calls into one wasm file. Values are copied in and out, so no caller ever holds a view of its
// memory, which may grow.

import { CONSTANTS, ENUMS, FUNCTIONS, STRUCTS } from "./abi.js";
import { BitfallError } from "./error.js";
import { Heap, Span } from "./memory.js";

const [MESSAGE_BYTES, STACK_BYTES] = [200, 1 << 15];
/** @type {Record<string, number>} */
const NARROW = { char: 1, uint8_t: 1, uint16_t: 2 };
const sizeOf = (/** @type {string} */ type) =>
  STRUCTS[type]?.size ?? NARROW[type] ?? (type === "uint64_t" ? 8 : 4);
const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

/** @param {unknown} text @param {string} key */
function utf8(text, key) {
  if (typeof text === "string") return encoder.encode(text);
  throw new TypeError(`${key} must be a string`);
}

/** @param {any} value @param {string} key */
function wide(value, key) {
  const whole = typeof value === "bigint" || Number.isInteger(value);
  if (whole && value >= 0 && value < 2 ** 64) return BigInt(value);
  throw new RangeError(`${key} must be a whole number below 2^64, not ${value}`);
}

/** @param {any} source @returns {Promise<WebAssembly.Module>} */
export async function compile(source) {
  let bytes = source;
  const { process } = /** @type {any} */ (globalThis);
  if (typeof source === "string" || source instanceof URL) {
    const isUrl = /^\w\w+:/.test(`${source}`);
    const files = process?.getBuiltinModule?.("node:fs/promises");
    if (files && (!isUrl || /^file:/.test(`${source}`))) {
      bytes = await files.readFile(isUrl ? new URL(source) : source);
    } else {
      const response = await fetch(source);
      // Development servers answer for a missing file with their front page.
      if (!response.ok || response.headers.get("content-type")?.includes("html")) {
        throw new Error(`no wasm at ${source} (status ${response.status}): give init() its URL`);
      }
      bytes = await response.arrayBuffer();
    }
  }
  return bytes instanceof WebAssembly.Module ? bytes : WebAssembly.compile(bytes);
}

/**
 * The defaults, with those of the given fields that are not undefined.
 * @param {object} defaults @param {object} [given] @returns {any}
 */
export function merged(defaults, given = {}) {
  if (typeof given !== "object" || !given) throw new TypeError(`${given} is not an object`);
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(entries) };
}

/** The given room for frames, in full. @param {object} [given] */
export const roomOf = (given) =>
  merged({ frames: 9, bodies: 64, particles: 256, events: 16, exact: 1, tiles: 128 }, given);

/**
 * Refuses a field that is not known, so that a later version can give it a meaning.
 * @param {any} object @param {object} known @param {string} owner
 */
export function checkFields(object, known, owner) {
  if (typeof object !== "object" || !object) throw new TypeError(`${owner} must be an object`);
  for (const key of Object.keys(object)) {
    if (!Object.hasOwn(known, key)) throw new TypeError(`${owner} has no field "${key}"`);
  }
}

export class Library extends Heap {
  /** @type {any} */
  #exports;
  #imports;
  /** @type {Promise<void> | undefined} */
  #started;
  /** Each function that has been called, with its signature in parts. @type {Record<string, any[]>} */
  #plans = {};
  /** Calls take what is small from a stack, which runs from here down to `#floor`. */
  #top = 0;
  #floor = 0;
  /** What the calls under way have taken besides. @type {Span[]} */
  #borrowed = [];

  /** @param {any} [imports] */
  constructor(imports) {
    super();
    this.#imports = imports;
  }

  /** Loads the wasm, once. After a failure it can be tried again. @param {unknown} source */
  launch(source) {
    this.#started ??= compile(source)
      .then(async (module) => {
        this.#exports = (await WebAssembly.instantiate(module, this.#imports)).exports;
        this.attach(this.#exports.memory);
        this.busy = "";
        this.#floor = this.allocate(STACK_BYTES).address;
        this.#top = this.#floor + STACK_BYTES;
      })
      .catch((error) => {
        this.#started = undefined;
        throw error;
      });
    return this.#started;
  }

  /** Its functions, to call with no conversion. */
  get wasm() {
    this.checkIdle();
    return this.#exports;
  }

  /**
   * Makes a `bf_KIND` for an owner, in a block of `bytes`.
   * @param {object} owner @param {string} kind @param {number} bytes @param {unknown[]} given
   */
  init(owner, kind, bytes, ...given) {
    this.lodge(owner, bytes, (block) => this.call(`${kind}_init`, block.address, bytes, ...given));
  }

  /**
   * Calls `bf_NAME`. An owner stands for its handle, a list for a pointer and a length, and a
   * capacity for a list to be filled. Returns the result, or an array of several.
   * @param {string} name @param {any[]} given @returns {any}
   */
  call(name, ...given) {
    const { wasm } = this;
    this.#plans[name] ??= [wasm[`bf_${name}`], ...FUNCTIONS[name].map((text) => text.split(" "))];
    const [run, [returned], ...parameters] = this.#plans[name];
    /** @type {[number[], [string, number, number?][]]} */
    const [raw, results] = [[], []];
    // A getter of the caller's may make a call of its own.
    const [top, mark] = [this.#top, this.#borrowed.length];
    const out = (/** @type {string} */ type) => {
      const address = this.#borrow(sizeOf(type));
      results.push([type, address]);
      raw.push(address);
    };
    try {
      if (returned in STRUCTS) out(returned);
      for (const [mode, type, key] of parameters) {
        const value = mode === "out" ? out(type) : given.shift();
        if (value instanceof Span) raw.push(value.address, value.length);
        else if (mode === "handle") raw.push(this.addressOf(value, type));
        else if (mode === "list") raw.push(...this.#list(type, value, key));
        else if (mode === "fill") {
          const address = this.#borrow(sizeOf(type) * this.#raw("size_t", value, "capacity"));
          results.push([type, address, value]);
          raw.push(address, value);
        } else if (mode === "value") {
          raw.push(
            type in STRUCTS ? this.#list(type, [value], key)[0] : this.#raw(type, value, key),
          );
        }
      }
      const status = run(...raw);
      if (returned === "status") this.check(status);
      const values = results.map(([type, address, length]) =>
        length === undefined ? this.#read(type, address) : this.#readList(type, address, length),
      );
      return values.length > 1 ? values : values[0];
    } finally {
      this.#top = top;
      while (this.#borrowed.length > mark) this.release(/** @type {Span} */ (this.#borrowed.pop()));
    }
  }

  /** Throws the failure of the last call, if its status tells of one. @param {number} status */
  check(status) {
    if (status === 0) return;
    const text = this.allocate(MESSAGE_BYTES);
    this.wasm.bf_last_error(0, text.address, MESSAGE_BYTES);
    this.release(text);
    throw new BitfallError(/** @type {any} */ (ENUMS.status[status]), this.#text(text.address));
  }

  /** @param {number} address */
  #text(address) {
    const bytes = this.bytes(address);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** @param {number} bytes */
  #borrow(bytes) {
    const below = this.#top - Math.ceil(bytes / 8) * 8;
    if (below >= this.#floor) {
      this.octets.fill(0, below, this.#top);
      this.#top = below;
      return below;
    }
    const span = this.allocate(bytes);
    this.#borrowed.push(span);
    return span.address;
  }

  /** A value as the integer that C takes. @param {string} type @param {any} value @param {string} key */
  #raw(type, value, key) {
    if (type === "bool") {
      if (typeof value === "boolean") return +value;
      throw new TypeError(`${key} must be true or false, not ${value}`);
    }
    if (type in ENUMS) {
      if (ENUMS[type].includes(value)) return ENUMS[type].indexOf(value);
      throw new RangeError(`${key} must be one of ${ENUMS[type].join(", ")}, not ${value}`);
    }
    if (!Number.isFinite(value))
      throw new TypeError(`${key} must be a finite number, not ${value}`);
    if (type === "scalar" || type === "share") return this.wasm[`bf_${type}_from_double`](value);
    if (type === "angle") return this.wasm.bf_angle_from_radians(value);
    // Clocks wrap, and `performance.now()` has a fraction.
    if (/^(now|time)Ms$/.test(key)) return value >>> 0;
    if (Number.isInteger(value) && value >= 0 && value < 256 ** sizeOf(type)) return value;
    throw new RangeError(
      `${key} must be a whole number below ${256 ** sizeOf(type)}, not ${value}`,
    );
  }

  /** @param {string} type @param {any} list @param {string} key */
  #list(type, list, key) {
    let items = list instanceof ArrayBuffer ? new Uint8Array(list) : list;
    if (type === "char") items = utf8(list, key);
    const asBytes = items instanceof Uint8Array && sizeOf(type) === 1;
    if (!asBytes && !Array.isArray(items)) {
      throw new TypeError(`${key} must be ${sizeOf(type) === 1 ? "a Uint8Array" : "an array"}`);
    }
    const address = this.#borrow(sizeOf(type) * items.length);
    if (asBytes) this.octets.set(items, address);
    else this.#writeAll(type, address, items, key);
    return [address, items.length];
  }

  /** @param {string} type @param {number} address @param {any[]} items @param {string} key */
  #writeAll(type, address, items, key) {
    for (const [index, item] of items.entries()) {
      this.#write(type, address + index * sizeOf(type), item, key);
    }
  }

  /** @param {string} type @param {number} address @param {any} value @param {string} key */
  #write(type, address, value, key) {
    if (type === "uint64_t") this.view.setBigUint64(address, wide(value, key), true);
    else if (type in STRUCTS) this.#writeStruct(type, address, value, key);
    else if (sizeOf(type) === 1) this.view.setUint8(address, this.#raw(type, value, key));
    else if (sizeOf(type) === 2) this.view.setUint16(address, this.#raw(type, value, key), true);
    else this.view.setUint32(address, this.#raw(type, value, key), true);
  }

  /** @param {string} name @param {number} start @param {any} object @param {string} owner */
  #writeStruct(name, start, object, owner) {
    const { fields } = STRUCTS[name];
    checkFields(object, fields, owner);
    for (const key in fields) {
      const [type, offset, length, flag] = fields[key];
      const value = object[key];
      if (value === undefined || (value === null && flag !== undefined)) continue;
      if (flag !== undefined) this.#write("bool", start + flag, true, key);
      if (length === 0) this.#write(type, start + offset, value, key);
      else if (length < 0)
        this.#writeAll("size_t", start + offset, this.#list(type, value, key), key);
      else {
        const text = type === "char";
        const [items, most] = text ? [[...utf8(value, key)], length - 1] : [[...value], length];
        if (items.length > most) throw new RangeError(`${key} is longer than ${most} bytes`);
        if (text && items.includes(0)) throw new RangeError(`${key} holds a null character`);
        this.#writeAll(type, start + offset, items, key);
      }
    }
  }

  /** @param {string} type @param {number} address @param {number} length */
  #readList(type, address, length) {
    if (type === "uint8_t") return this.octets.slice(address, address + length);
    return Array.from({ length }, (_, index) => this.#read(type, address + index * sizeOf(type)));
  }

  /** @param {string} type @param {number} address @returns {any} */
  #read(type, address) {
    if (type in STRUCTS) return this.#readStruct(type, address);
    if (type === "uint64_t") return this.view.getBigUint64(address, true);
    if (type === "uint16_t") return this.view.getUint16(address, true);
    const raw = this.view.getUint32(address, true);
    if (type === "scalar") return (raw | 0) / CONSTANTS.ONE;
    if (type === "share") return raw / CONSTANTS.SHARE_ONE;
    if (type === "angle") return this.wasm.bf_angle_to_radians(raw);
    if (type === "bool") return raw !== 0;
    return type in ENUMS ? ENUMS[type][raw] : raw;
  }

  /** @param {string} name @param {number} start */
  #readStruct(name, start) {
    /** @type {Record<string, unknown>} */
    const object = {};
    const word = (/** @type {number} */ offset) => this.view.getUint32(start + offset, true);
    const { fields } = STRUCTS[name];
    for (const key in fields) {
      const [type, offset, length, flag] = fields[key];
      if (flag !== undefined && word(flag) === 0) continue;
      if (length === 0) object[key] = this.#read(type, start + offset);
      else if (length < 0) object[key] = this.#readList(type, word(offset), word(offset + 4));
      else if (type === "char") object[key] = this.#text(start + offset);
      else object[key] = [...this.#readList(type, start + offset, length)];
    }
    return object;
  }
}
