// Calls into one wasm file. Values are copied in and out, so no caller ever holds a view of its
// memory, which may grow.

import { ENUMS, FUNCTIONS, STRUCTS } from "./abi.js";

/** A refusal by the core. Its `code` is the C name in camel case, such as `"truncated"`. */
export class BitfallError extends Error {
  name = "BitfallError";

  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Bytes of wasm memory that outlast a call. */
export class Span {
  /** @param {number} address @param {number} length */
  constructor(address, length) {
    this.address = address;
    this.length = length;
  }
}

const PAGE = 1 << 16;
/** @type {Record<string, number>} */
const NARROW = { char: 1, uint8_t: 1, uint16_t: 2 };
const sizeOf = (/** @type {string} */ type) =>
  STRUCTS[type]?.size ?? NARROW[type] ?? (type === "uint64_t" ? 8 : 4);
const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

/** @param {URL} url */
export async function load(url) {
  let bytes;
  if (url.protocol === "file:") {
    const { process } = /** @type {any} */ (globalThis);
    bytes = await process.getBuiltinModule("node:fs/promises").readFile(url);
  } else {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
    bytes = await response.arrayBuffer();
  }
  return new Library(await WebAssembly.instantiate(await WebAssembly.compile(bytes)));
}

export class Library {
  /** @type {any} */
  #wasm;
  #view;
  /** Unused memory, by address. @type {Span[]} */
  #gaps = [];
  /** What the current call has taken. @type {Span[]} */
  #borrowed = [];
  #ones = { scalar: 1, share: 1 };

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.#wasm = instance.exports;
    this.#view = new DataView(this.#wasm.memory.buffer);
    const { scalarOne, shareOne } = this.call("get_constants");
    this.#ones = { scalar: scalarOne, share: shareOne };
  }

  /** Zeroed memory. @param {number} bytes */
  allocate(bytes) {
    const length = Math.ceil((bytes || 1) / 8) * 8;
    let gap = this.#gaps.find((gap) => gap.length >= length);
    if (!gap) {
      const pages = Math.ceil(length / PAGE);
      this.release(new Span(this.#wasm.memory.grow(pages) * PAGE, pages * PAGE));
      this.#view = new DataView(this.#wasm.memory.buffer);
      gap = this.#gaps[this.#gaps.length - 1];
    }
    const span = new Span(gap.address, length);
    gap.address += length;
    gap.length -= length;
    this.bytes(span).fill(0);
    return span;
  }

  /** @param {Span} span */
  release({ address, length }) {
    const sorted = [...this.#gaps, new Span(address, length)].sort((a, b) => a.address - b.address);
    this.#gaps = [];
    for (const gap of sorted) {
      const last = this.#gaps.at(-1);
      if (last && last.address + last.length === gap.address) last.length += gap.length;
      else if (gap.length > 0) this.#gaps.push(gap);
    }
  }

  /** A view that lasts until the next allocation. @param {Span} span */
  bytes({ address, length }) {
    return new Uint8Array(this.#view.buffer, address, length);
  }

  /**
   * Calls `bf_NAME`. A list stands for a pointer and a length, and a capacity for a list to be
   * filled. Returns the result, or an array of several.
   * @param {string} name @param {any[]} given @returns {any}
   */
  call(name, ...given) {
    const [returned, ...parameters] = FUNCTIONS[name];
    /** @type {[number[], (() => unknown)[]]} */
    const [raw, results] = [[], []];
    const out = (/** @type {string} */ type) => {
      const address = this.#borrow(sizeOf(type));
      results.push(() => this.#read(type, address));
      raw.push(address);
    };
    try {
      if (returned in STRUCTS) out(returned);
      for (const parameter of parameters) {
        const [mode, type, key] = parameter.split(" ");
        const value = mode === "out" ? out(type) : given.shift();
        if (value instanceof Span) raw.push(value.address, value.length);
        else if (mode === "list") raw.push(...this.#list(type, value, key));
        else if (mode === "fill") {
          const address = this.#borrow(sizeOf(type) * this.#raw("size_t", value, "capacity"));
          results.push(() => this.#readList(type, address, value));
          raw.push(address, value);
        } else if (mode === "value") {
          raw.push(
            type in STRUCTS ? this.#list(type, [value], key)[0] : this.#raw(type, value, key),
          );
        }
      }
      const status = this.#wasm[`bf_${name}`](...raw);
      if (returned === "status" && status !== 0) throw this.#error(status, parameters[0], raw[0]);
      const values = results.map((result) => result());
      return values.length > 1 ? values : values[0];
    } finally {
      for (const span of this.#borrowed.splice(0)) this.release(span);
    }
  }

  /** @param {number} status @param {string} first @param {number} handle */
  #error(status, first, handle) {
    let text = this.#wasm.bf_status_text(status);
    if (first.startsWith("value size_t") && !first.endsWith("block")) {
      text = this.#borrow(200);
      this.#wasm.bf_last_error(handle, text, 200);
    }
    return new BitfallError(ENUMS.status[status], this.#text(text >>> 0));
  }

  /** @param {number} address */
  #text(address) {
    const bytes = new Uint8Array(this.#view.buffer, address);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** @param {number} bytes */
  #borrow(bytes) {
    const span = this.allocate(bytes);
    this.#borrowed.push(span);
    return span.address;
  }

  /** A value as the integer that C takes. @param {string} type @param {any} value @param {string} key */
  #raw(type, value, key) {
    if (type === "bool") return value ? 1 : 0;
    if (type in ENUMS) {
      if (ENUMS[type].includes(value)) return ENUMS[type].indexOf(value);
      throw new RangeError(`${key} must be one of ${ENUMS[type].join(", ")}, not ${value}`);
    }
    if (!Number.isFinite(value))
      throw new TypeError(`${key} must be a finite number, not ${value}`);
    if (type === "scalar" || type === "share") return this.#wasm[`bf_${type}_from_double`](value);
    if (type === "angle") return this.#wasm.bf_angle_from_radians(value);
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
    if (type === "char") items = encoder.encode(list);
    const asBytes = items instanceof Uint8Array && sizeOf(type) === 1;
    if (!asBytes && !Array.isArray(items)) {
      throw new TypeError(`${key} must be ${sizeOf(type) === 1 ? "a Uint8Array" : "an array"}`);
    }
    const address = this.#borrow(sizeOf(type) * items.length);
    if (asBytes) this.bytes(new Span(address, items.length)).set(items);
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
    if (type === "uint64_t") this.#view.setBigUint64(address, BigInt(value), true);
    else if (type in STRUCTS) this.#writeStruct(type, address, value, key);
    else if (sizeOf(type) === 1) this.#view.setUint8(address, this.#raw(type, value, key));
    else if (sizeOf(type) === 2) this.#view.setUint16(address, this.#raw(type, value, key), true);
    else this.#view.setUint32(address, this.#raw(type, value, key), true);
  }

  /** @param {string} name @param {number} start @param {any} object @param {string} owner */
  #writeStruct(name, start, object, owner) {
    if (typeof object !== "object" || !object) throw new TypeError(`${owner} must be an object`);
    const { fields } = STRUCTS[name];
    for (const [key, value] of Object.entries(object)) {
      if (!Object.hasOwn(fields, key)) throw new TypeError(`${owner} has no field "${key}"`);
      if (value === undefined) continue;
      const [type, offset, length, flag] = fields[key];
      if (flag !== undefined) this.#write("bool", start + flag, true, key);
      if (length === 0) this.#write(type, start + offset, value, key);
      else if (length < 0)
        this.#writeAll("size_t", start + offset, this.#list(type, value, key), key);
      else {
        const text = type === "char";
        const [items, most] = text
          ? [[...encoder.encode(value)], length - 1]
          : [[...value], length];
        if (items.length > most) throw new RangeError(`${key} is longer than ${most} bytes`);
        if (text && items.includes(0)) throw new RangeError(`${key} holds a null character`);
        this.#writeAll(type, start + offset, items, key);
      }
    }
  }

  /** @param {string} type @param {number} address @param {number} length */
  #readList(type, address, length) {
    if (type === "uint8_t") return this.bytes(new Span(address, length)).slice();
    return Array.from({ length }, (_, index) => this.#read(type, address + index * sizeOf(type)));
  }

  /** @param {string} type @param {number} address @returns {any} */
  #read(type, address) {
    if (type in STRUCTS) return this.#readStruct(type, address);
    if (type === "uint64_t") return this.#view.getBigUint64(address, true);
    if (type === "uint16_t") return this.#view.getUint16(address, true);
    const raw = this.#view.getUint32(address, true);
    if (type === "scalar") return (raw | 0) / this.#ones.scalar;
    if (type === "share") return raw / this.#ones.share;
    if (type === "angle") return this.#wasm.bf_angle_to_radians(raw);
    if (type === "bool") return raw !== 0;
    return type in ENUMS ? ENUMS[type][raw] : raw;
  }

  /** @param {string} name @param {number} start */
  #readStruct(name, start) {
    /** @type {Record<string, unknown>} */
    const object = {};
    const word = (/** @type {number} */ offset) => this.#view.getUint32(start + offset, true);
    for (const [key, [type, offset, length, flag]] of Object.entries(STRUCTS[name].fields)) {
      if (flag !== undefined && word(flag) === 0) continue;
      if (length === 0) object[key] = this.#read(type, start + offset);
      else if (length < 0) object[key] = this.#readList(type, word(offset), word(offset + 4));
      else if (type === "char") object[key] = this.#text(start + offset);
      else object[key] = [...this.#readList(type, start + offset, length)];
    }
    return object;
  }
}

/** @type {FinalizationRegistry<() => void>} */
const collector = new FinalizationRegistry((release) => release());

/** The owner of a block of wasm memory. */
export class Handle {
  #library;
  #block;
  #live = true;

  /** @param {Library} library @param {number} bytes @param {(block: Span) => unknown} init */
  constructor(library, bytes, init) {
    const block = library.allocate(bytes);
    const release = library.release.bind(library, block);
    try {
      init(block);
    } catch (error) {
      release();
      throw error;
    }
    this.#library = library;
    this.#block = block;
    collector.register(this, release, this);
  }

  /** Where its block starts, for calls into its library. */
  get address() {
    if (this.#live) return this.#block.address;
    throw new BitfallError("staleHandle", `this ${this.constructor.name} was freed`);
  }

  /** Gives its memory back now, and not when it is collected. */
  free() {
    if (this.#live) this.#library.release(this.#block);
    this.#live = false;
    collector.unregister(this);
  }
}

/** The room for frames where none is asked for. */
export const ROOM = { frames: 9, bodies: 64, particles: 256, events: 16, exact: 1, tiles: 128 };
