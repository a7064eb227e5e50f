// Runs one of the WebAssembly programs: node node.mjs PROGRAM.wasm
import { openSync, readFileSync, readSync, writeSync } from "node:fs";
import process from "node:process";

/** @type {number | undefined} */
let input;

/** @type {(start: number, length: number) => Uint8Array} */
const bytes = (start, length) => new Uint8Array(memory.buffer, start, length);

/** @type {Record<string, (first: number, second: number) => number>} */
const host = {
  write: (start, length) => writeSync(1, bytes(start, length)),
  read: (start, length) => {
    input ??= openSync("input", "r");
    return readSync(input, bytes(start, length));
  },
  exit: (status) => process.exit(status),
};

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2] ?? ""), { host });
const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
/** @type {() => never} */ (instance.exports.main)();
