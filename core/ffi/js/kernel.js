// The wasm that a client can do without: the world, and writing frames.

import { ENUMS, FUNCTIONS, STRUCTS } from "./abi.js";
import * as more from "./abi-kernel.js";
import { Library } from "./library.js";

Object.assign(ENUMS, more.ENUMS);
Object.assign(STRUCTS, more.STRUCTS);
Object.assign(FUNCTIONS, more.FUNCTIONS);

/** What the wasm calls back, by the names in `src/module`. @type {Record<string, Function>} */
export const host = {};

/** Where the wasm is that is fetched only when it is needed. @type {{scene?: unknown}} */
export const sources = {};

/** Nothing may call it while a script is being imported, since `init` comes later. */
export const core = new Library({ host });

/** @type {Record<string, any>} */
const known = {};

/** What `bf_default_KIND` gives. Do not change it. @param {string} kind */
export function defaults(kind) {
  known[kind] ??= core.call(`default_${kind}`);
  return known[kind];
}

/** @type {import("./memory.js").Span | undefined} */
let spare;

/** The address of memory that any call may use, until the next one asks. @param {number} bytes */
export function scratch(bytes) {
  if (!spare || spare.length < bytes) {
    const larger = core.allocate(bytes * 1.5);
    if (spare) core.release(spare);
    spare = larger;
  }
  return spare.address;
}

/** A digest as text. @param {bigint} digest */
export const hex = (digest) => digest.toString(16).padStart(16, "0");
