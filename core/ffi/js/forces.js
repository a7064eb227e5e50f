// Forces that are functions, which the wasm calls in the middle of a step.

import { CONSTANTS, FUNCTIONS } from "./abi.js";
import { core, host } from "./kernel.js";

/** @import {Dropped} from "./values.js" */
/** @import {UserForce} from "./world.js" */

const WORLD = "handle world world";
FUNCTIONS.world_add_user_force = ["status", WORLD, "value uint32_t slot", "out uint32_t index"];
FUNCTIONS.world_user_slots = ["status", WORLD, "out uint32_t slots"];

const BUSY = "a force may not use a world or a link, since it is called in the middle of a step";
const { ONE } = CONSTANTS;
const subject = {
  position: { x: 0, y: 0 },
  velocity: { x: 0, y: 0 },
  mass: 0,
  material: 0,
  tick: 0,
};

/**
 * The step under way.
 * @type {{forces: UserForce[], toRaw: (value: number) => number, failures: unknown[]}}
 */
let step;

host.accelerate = (/** @type {number[]} */ ...[slot, from, to]) => {
  const { view } = core;
  subject.position.x = view.getInt32(from, true) / ONE;
  subject.position.y = view.getInt32(from + 4, true) / ONE;
  subject.velocity.x = view.getInt32(from + 8, true) / ONE;
  subject.velocity.y = view.getInt32(from + 12, true) / ONE;
  subject.mass = view.getInt32(from + 16, true) / ONE;
  subject.material = view.getInt32(from + 20, true);
  subject.tick = view.getUint32(from + 24, true);
  // To throw through the wasm would leave half a step.
  try {
    const { x = 0, y = 0 } = step.forces[slot](subject) ?? {};
    if (!Number.isFinite(x) || !Number.isFinite(y)) {
      throw new TypeError(`a force must give finite numbers, not ${x} and ${y}`);
    }
    view.setInt32(to, step.toRaw(x), true);
    view.setInt32(to + 4, step.toRaw(y), true);
  } catch (error) {
    if (step.failures.length === 0) step.failures.push(error);
  }
};

/**
 * Steps a world that has these functions. The first error that one throws is thrown afterwards.
 * @param {object} world @param {UserForce[]} forces @returns {Dropped}
 */
export function stepWith(world, forces) {
  const { wasm } = core;
  const address = core.addressOf(world, "world");
  const result = core.allocate(16);
  step = { forces, toRaw: wasm.bf_scalar_from_double, failures: [] };
  core.busy = BUSY;
  const status = wasm.bf_world_step_with(address, forces.length, result.address);
  core.busy = "";
  const [particles, events, contacts] = new Uint32Array(core.view.buffer, result.address, 3);
  core.release(result);
  core.check(status);
  if (step.failures.length > 0) throw step.failures[0];
  return { particles, events, contacts };
}

/**
 * Lists a function among a world's forces, in the lowest slot that the world has no use for.
 * @param {object} world @param {UserForce[]} forces @param {UserForce} force @returns {number}
 */
export function addUserForce(world, forces, force) {
  const used = core.call("world_user_slots", world);
  const slot = forces.includes(force) ? forces.indexOf(force) : 31 - Math.clz32(~used & (used + 1));
  const index = core.call("world_add_user_force", world, slot);
  forces[slot] = force;
  return index;
}
