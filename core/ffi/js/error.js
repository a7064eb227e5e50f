/** @import {ErrorCode} from "./values.js" */

/** A refusal by the core. Later versions may add codes. */
export class BitfallError extends Error {
  name = "BitfallError";

  /** @param {ErrorCode} code @param {string} message */
  constructor(code, message) {
    super(message);
    /** @readonly */ this.code = code;
  }
}
