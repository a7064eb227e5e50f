// The game's rules: a world, one player and two rivals.

import { Connection, NAME_MAX_BYTES, World } from "../../js/bitfall.js";

export const SIDE = 360;
export const ROOM = { frames: 26, bodies: 16, particles: 0 };

/** @param {World} world */
function landscape(world) {
  for (let x = 0; x < SIDE; x += 1) {
    const top = 268 + 20 * Math.sin(x / 41) + 8 * Math.sin(x / 13);
    world.fill({ origin: { x, y: top }, size: { x: 1, y: SIDE } });
  }
  for (const [x, y] of [
    [70, 150],
    [280, 110],
  ]) {
    for (const side of [-1, 0, 1]) {
      world.fill({ center: { x: x + side * 18, y: y + (side ? 0 : 5) }, radius: side ? 12 : 18 });
    }
  }
}

export class Server {
  world = new World({ width: SIDE, height: SIDE, terrain: "blank", limits: { bodies: 16 } });
  connection = new Connection(this.world, ROOM);

  #tick = 0;

  constructor() {
    const { world } = this;
    landscape(world);
    world.addForce({ kind: "air", density: 0.05 });
    world.addForce({ kind: "gravity", acceleration: { x: 0, y: 0.04 } });
    const material = world.addMaterial({ bounce: 0.4, friction: 0.05 });
    const mote = { radius: 6, material, thrust: 0.18, turnRate: 0.2 };
    const spawn = (/** @type {number} */ x) => world.spawnBody({ ...mote, position: { x, y: 60 } });
    this.player = spawn(180);
    this.rivals = [spawn(60), spawn(300)];
    this.labels = [
      { body: this.player, name: "" },
      { body: this.rivals[0], name: "Pip" },
      { body: this.rivals[1], name: "Zoë" },
    ];
    this.connection.setBody(this.player);
  }

  /** Names the player, with as many characters as fit. @param {string} name */
  rename(name) {
    const room = new Uint8Array(NAME_MAX_BYTES);
    this.labels[0].name = name.slice(0, new TextEncoder().encodeInto(name, room).read);
  }

  /** @param {{x: number, y: number}} center */
  blast(center) {
    const explosion = { center, radius: 18, reach: 60, push: 4, debris: { speed: 3 } };
    try {
      this.connection.announceExplosion(explosion);
    } catch (error) {
      // After a long silence the queue of events is full. The hole still gets through.
      if (/** @type {{code?: string}} */ (error).code !== "noRoom") throw error;
    }
    this.world.explode(explosion);
  }

  step() {
    this.#tick += 1;
    for (const [index, id] of this.rivals.entries()) {
      const [turn, { x, y }] = [this.#tick / 50 + index * 3, this.world.body(id).position];
      const goal = { x: 70 + 210 * index + 40 * Math.cos(turn), y: 45 + 20 * Math.sin(turn) };
      this.world.steer(id, { x: (goal.x - x) / 40, y: (goal.y - y) / 40 });
    }
    this.world.step();
  }
}
