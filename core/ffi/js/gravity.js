// For the playground, which tilts any scene. No part of the API.

import { FUNCTIONS } from "./abi.js";
import { core } from "./kernel.js";

/** @import {Vec2} from "./values.js" */

FUNCTIONS.world_gravity = [
  "status",
  "handle world world",
  "out uint32_t index",
  "out vec2 acceleration",
  "out scalar terminal",
];

/**
 * A world's first gravity, and the index at which `setForce` changes that.
 * @param {object} world @returns {{index: number, acceleration: Vec2, terminal: number} | undefined}
 */
export function gravityOf(world) {
  const [index, acceleration, terminal] = core.call("world_gravity", world);
  return index < 2 ** 31 ? { index, acceleration, terminal } : undefined;
}
