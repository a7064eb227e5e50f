// Tables that the wasm writes, as typed arrays that are kept from one reading to the next.

import { core, scratch } from "./kernel.js";

/** Columns of floats and then of words, as `src/module/columns.rs` lays them out. */
export class Columns {
  #floats;
  #words;
  #bytes = new Uint8Array();
  /** How many rows it has room for. */
  rows = 0;
  /** The count, and an array for each column. @type {any} */
  table = { count: 0 };

  /** @param {string} floats Names, with spaces between. @param {string} words */
  constructor(floats, words, rows = 0) {
    this.#floats = floats.split(" ");
    this.#words = words.split(" ");
    this.#resize(rows);
  }

  /** @param {number} rows */
  #resize(rows) {
    this.rows = rows + (rows % 2);
    const buffer = new ArrayBuffer(this.rows * (8 * this.#floats.length + 4 * this.#words.length));
    let at = 0;
    for (const name of [...this.#floats, ...this.#words]) {
      const Kind = this.#floats.includes(name) ? Float64Array : Uint32Array;
      this.table[name] = new Kind(buffer, at, this.rows);
      at += this.table[name].byteLength;
    }
    this.#bytes = new Uint8Array(buffer);
  }

  /** What the wasm needs to write them in, which is a multiple of 8. */
  get byteLength() {
    return this.#bytes.length;
  }

  /** Copies what the wasm has written. @param {number} address @param {number} count */
  take(address, count) {
    if (count > 0) this.#bytes.set(core.bytes(address, this.#bytes.length));
    this.table.count = count;
    return this.table;
  }

  /**
   * Has a function of the wasm write them, with as much room as it turns out to need.
   * @param {Function} write @param {number} handle @returns {any}
   */
  read(write, handle) {
    const address = scratch(8 + this.byteLength);
    core.check(write(handle, address + 8, this.rows, address));
    const count = core.view.getUint32(address, true);
    if (count <= this.rows) return this.take(address + 8, count);
    this.#resize(Math.ceil(count * 1.25));
    return this.read(write, handle);
  }
}
