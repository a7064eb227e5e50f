// How much memory a world takes, and what a refusal of it says.

import { BitfallError } from "./error.js";
import { core } from "./kernel.js";
import { checkFields } from "./library.js";

/** @param {object} setup A full one. @returns {number} */
export const bytesFor = (setup) =>
  core.call("world_bytes", setup) + core.call("world_scratch_bytes", setup);

/** Names the key that takes the most. @param {any} setup @param {string} why */
export function refusal(setup, why) {
  const { limits } = setup;
  const bytes = bytesFor(setup);
  let [part, most] = ["the terrain", bytes - bytesFor({ ...setup, terrain: "none" })];
  for (const [key, count] of Object.entries(limits)) {
    const share =
      bytes -
      bytesFor({ ...setup, limits: { ...limits, [key]: typeof count === "boolean" ? false : 0 } });
    if (share > most) [part, most] = [`limits.${key} = ${count}`, share];
  }
  const need = `the world needs ${bytes} bytes of memory, which ${why}`;
  return new BitfallError("noRoom", `${need}; the largest part is for ${part}`);
}

/**
 * The set-up of a state or a recording, unless its world takes more than `maxBytes`.
 * @param {Uint8Array | ArrayBuffer} file @param {{maxBytes?: number}} options
 */
export function inspect(file, options) {
  checkFields(options, { maxBytes: 0 }, "options");
  const { maxBytes = Infinity } = options;
  if (typeof maxBytes !== "number" || !(maxBytes >= 0)) {
    throw new RangeError(`maxBytes must be a number from 0 up, not ${maxBytes}`);
  }
  const setup = core.call("inspect", file);
  if (bytesFor(setup) > maxBytes) throw refusal(setup, `is over maxBytes = ${maxBytes}`);
  return setup;
}
