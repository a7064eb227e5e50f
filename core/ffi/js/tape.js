// The bytes of recordings under way, as lists that grow at the end and share their beginnings.

import { FUNCTIONS } from "./abi.js";
import { core, host } from "./kernel.js";

/** @typedef {{bytes: Uint8Array<ArrayBuffer>, before?: Piece}} Piece */
/** @typedef {{number: number, last?: Piece}} Tape */

const WORLD = "handle world world";
FUNCTIONS.world_record = ["status", WORLD, "value uint32_t number", "value uint32_t digestEvery"];
FUNCTIONS.world_record_end = ["status", WORLD];

/** The tape of each world that is being recorded. @type {WeakMap<object, Tape>} */
export const tapes = new WeakMap();
/** The same by number. @type {Map<number, WeakRef<Tape>>} */
const numbered = new Map();
/** @type {FinalizationRegistry<number>} */
const collector = new FinalizationRegistry((number) => numbered.delete(number));
/** @type {Uint8Array[]} */
const pending = [];
let lastNumber = 0;

/** @param {Uint8Array[]} pieces */
function joined(pieces) {
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

host.write = (/** @type {number} */ address, /** @type {number} */ length) =>
  pending.push(core.bytes(address >>> 0, length).slice());

host.written = (/** @type {number} */ number) => {
  const [tape, pieces] = [numbered.get(number)?.deref(), pending.splice(0)];
  if (tape && pieces.length > 0) tape.last = { bytes: joined(pieces), before: tape.last };
};

/** @param {object} world @param {number} digestEvery */
export function startTape(world, digestEvery) {
  const tape = { number: ++lastNumber };
  numbered.set(tape.number, new WeakRef(tape));
  collector.register(tape, tape.number);
  core.call("world_record", world, tape.number, digestEvery);
  tapes.set(world, tape);
  return tape;
}

/** All of a world's tape, with an end. @param {object} world */
export function readTape(world) {
  core.call("world_record_end", world);
  const pieces = [joined(pending.splice(0))];
  for (let piece = tapes.get(world)?.last; piece; piece = piece.before) pieces.push(piece.bytes);
  return joined(pieces.reverse());
}

/** @param {object} world */
export function stopTape(world) {
  core.call("world_record", world, 0, 0);
  tapes.delete(world);
}
