// Runs in an empty project that has installed the package.

import { BitfallError, World } from "bitfall";
import * as client from "bitfall/client";

/** @type {import("bitfall").Input<import("bitfall/client").Vec2>} */
const size = { x: 0 };
try {
  new World({ width: size.x ?? 1, height: 8 });
  throw new Error("a world of no width was made");
} catch (error) {
  if (!(error instanceof BitfallError && error instanceof client.BitfallError)) throw error;
  console.log(error.code, error.message);
}
