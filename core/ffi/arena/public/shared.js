// What the server and its clients must agree on.

import { World } from "bitfall";

export const SIDE = 1200;
export const RATE_HZ = 60;
/** How far a player is told of things. */
export const SIGHT = 280;
export const ROOM = { frames: 16, bodies: 160, particles: 0 };
/** The buttons. */
export const [FIRE, DASH] = [1, 2];
/** The materials. */
export const [HULL, SHOT] = [0, 1];
export const FULL_HEALTH = 3;

/** A world with nothing in it. A client gets the terrain and its ship from frames. */
export function level() {
  const limits = { bodies: 1024, events: 4096, effects: 1 };
  const world = new World({ width: SIDE, height: SIDE, terrain: "blank", limits });
  const force = world.addForce({ kind: "air", density: 0.06 });
  world.addMaterial({ bounce: 0.4, friction: 0.05 });
  // A client cannot foresee a hit, so a shot is light and only nudges a ship. Air would stop it at once.
  world.addMaterial({ mass: 0.125 });
  world.addEffect({ kind: "forceMaterial", force, material: HULL });
  return world;
}

/** What controls do to a ship. Both ends run it, so it is predicted. @type {import("bitfall").Rules} */
export function move(world, ship, { vector, pressed }) {
  world.steer(ship, vector);
  if (pressed & DASH) world.setVelocity(ship, { x: 6 * vector.x, y: 6 * vector.y });
}
