// Names, which come from players and so may be anything.

import { CONSTANTS } from "./abi.js";

const [encoder, room] = [new TextEncoder(), new Uint8Array(CONSTANTS.NAME_MAX_BYTES)];

/**
 * A thing whose name is cut to the whole characters that fit, and before any null character.
 * @template {{name?: string}} T @param {T} thing @returns {T}
 */
export function withFittingName(thing) {
  if (typeof thing?.name !== "string") return thing;
  const name = thing.name.slice(0, encoder.encodeInto(thing.name, room).read).split("\0", 1)[0];
  return name === thing.name ? thing : { ...thing, name };
}
