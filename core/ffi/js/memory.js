// A wasm file's memory: who has which bytes. The core has no allocator.

import { BitfallError } from "./error.js";

const PAGE = 1 << 16;

/** Bytes of wasm memory. */
export class Span {
  /** @param {number} address @param {number} length */
  constructor(address, length) {
    this.address = address;
    this.length = length;
  }
}

/** @type {WeakMap<object, {heap: Heap, block: Span}>} */
const blocks = new WeakMap();
/** @type {FinalizationRegistry<{heap: Heap, block: Span}>} */
const collector = new FinalizationRegistry(({ heap, block }) => heap.release(block));

/** Releases an owner's block, if it still has one. @param {object} owner */
export function disown(owner) {
  const held = blocks.get(owner);
  held?.heap.checkIdle();
  held?.heap.release(held.block);
  blocks.delete(owner);
  collector.unregister(owner);
}

export class Heap {
  /** @type {any} */
  #memory;
  /** Unused memory, by address. @type {Span[]} */
  #gaps = [];
  /** All of the memory, until the next allocation. @type {Uint8Array<ArrayBuffer>} */
  octets = new Uint8Array();
  /** The same. */
  view = new DataView(this.octets.buffer);

  /** Why it may not be used now, or nothing. */
  busy = "await init() first";

  checkIdle() {
    if (this.busy) throw new BitfallError("refused", this.busy);
  }

  /** @param {WebAssembly.Memory} memory */
  attach(memory) {
    this.#memory = memory;
    this.octets = new Uint8Array(memory.buffer);
    this.view = new DataView(memory.buffer);
  }

  /** Zeroed memory. @param {number} bytes */
  allocate(bytes) {
    this.checkIdle();
    const length = Math.ceil((bytes || 1) / 8) * 8;
    let gap = this.#gaps.find((gap) => gap.length >= length);
    if (!gap) {
      const pages = Math.ceil(length / PAGE);
      try {
        this.release(new Span(this.#memory.grow(pages) * PAGE, pages * PAGE));
      } catch {
        throw new BitfallError("noRoom", `no memory for ${bytes} bytes`);
      }
      this.attach(this.#memory);
      gap = this.#gaps[this.#gaps.length - 1];
    }
    const span = new Span(gap.address, length);
    gap.address += length;
    gap.length -= length;
    this.bytes(span.address, length).fill(0);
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

  /** A view that lasts until the next allocation. @param {number} address @param {number} [length] */
  bytes(address, length) {
    return new Uint8Array(this.view.buffer, address, length);
  }

  /**
   * Gives an owner a block, until it is disowned or collected.
   * @param {object} owner @param {number} bytes @param {(block: Span) => unknown} init
   */
  lodge(owner, bytes, init) {
    const held = { heap: this, block: this.allocate(bytes) };
    blocks.set(owner, held);
    collector.register(owner, held, owner);
    try {
      init(held.block);
    } catch (error) {
      disown(owner);
      throw error;
    }
  }

  /** Where an owner's block starts. @param {object} owner @param {string} kind */
  addressOf(owner, kind) {
    const held = blocks.get(owner);
    if (held?.heap === this) return held.block.address;
    throw new BitfallError("staleHandle", `the ${kind} was freed, or is not one`);
  }
}
