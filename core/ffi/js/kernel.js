// The wasm that a client can do without: the world, and writing frames.

import { ENUMS, FUNCTIONS, STRUCTS } from "./abi.js";
import * as more from "./abi-kernel.js";
import { load } from "./library.js";

Object.assign(ENUMS, more.ENUMS);
Object.assign(STRUCTS, more.STRUCTS);
Object.assign(FUNCTIONS, more.FUNCTIONS);

export const core = await load(new URL("./kernel.wasm", import.meta.url));

/** A digest as text. @param {bigint} digest */
export const hex = (digest) => digest.toString(16).padStart(16, "0");
