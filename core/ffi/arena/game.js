// The game on the server: ships, shots and rocks. It knows of no socket.

import { BitfallError, Roster, Session } from "bitfall";
import {
  FIRE,
  FULL_HEALTH,
  HULL,
  level,
  move,
  RATE_HZ,
  ROOM,
  SHOT,
  SIDE,
  SIGHT,
} from "./public/shared.js";

/** @import {Bytes, Vec2} from "bitfall" */

/**
 * @typedef {object} Player
 * @property {Session} session
 * @property {number} ship
 * @property {number} health
 * @property {number} score
 * @property {number} loadedAt The tick from which it can fire again.
 * @property {(frame: Bytes) => void} send
 */

/** With three shots each in the air, they fit the level's bodies. */
export const MOST_PLAYERS = 200;
const [RELOAD_TICKS, SHOT_TICKS, SHOT_SPEED] = [15, 45, 6];
const TICKS_A_FRAME = 3;
const MIDDLE = { x: SIDE / 2, y: SIDE / 2 };

export class Game {
  world = level();
  #roster = new Roster(this.world);
  /** By ship. @type {Map<number, Player>} */
  players = new Map();
  /** @type {Map<number, {owner: Player, until: number}>} */
  #shots = new Map();

  constructor() {
    // A sunflower's spiral of rocks, around a clearing.
    for (let rock = 6; rock < 150; rock += 1) {
      const [far, turn, radius] = [66 * Math.sqrt(rock), 2.4 * rock, 12 + ((rock * 7) % 17)];
      for (const lump of [0, 1, 2]) {
        const x = MIDDLE.x + far * Math.cos(turn) + 0.6 * radius * Math.cos(rock + 2 * lump);
        const y = MIDDLE.y + far * Math.sin(turn) + 0.6 * radius * Math.sin(rock + 2 * lump);
        this.world.fill({ center: { x, y }, radius: radius - 3 * lump });
      }
    }
  }

  /** Somewhere in the clearing. */
  #start() {
    const [far, turn] = [100 * Math.sqrt(Math.random()), 7 * Math.random()];
    return { x: MIDDLE.x + far * Math.cos(turn), y: MIDDLE.y + far * Math.sin(turn) };
  }

  /** @param {string} name @param {Player["send"]} send */
  join(name, send) {
    const body = { radius: 7, material: HULL, thrust: 0.16, turnRate: 0.2 };
    const ship = this.world.spawnBody({ ...body, position: this.#start() });
    const session = new Session(this.#roster, ROOM);
    session.setBody(ship);
    session.setInterest({ body: ship, radius: SIGHT });
    this.#roster.setLabel(ship, { name, data: [FULL_HEALTH, 0] });
    const player = { session, ship, health: FULL_HEALTH, score: 0, loadedAt: 0, send };
    this.players.set(ship, player);
    return player;
  }

  /** @param {Player} player */
  leave(player) {
    this.players.delete(player.ship);
    this.world.despawnBody(player.ship);
    player.session.free();
    // Or those who join, fire and leave could fill the world.
    for (const [shot, { owner }] of this.#shots) if (owner === player) this.#remove(shot);
  }

  step() {
    const { world } = this;
    for (const player of this.players.values()) {
      const controls = player.session.take();
      move(world, player.ship, controls, false);
      if ((controls.buttons | controls.pressed) & FIRE) this.#fire(player, controls.aim);
    }
    world.step();
    this.#land();
    if (world.tick % TICKS_A_FRAME !== 0) return;
    const timeMs = (world.tick * 1000) / RATE_HZ;
    for (const { session, send } of this.players.values()) send(session.send(timeMs));
  }

  /** @param {Player} owner @param {Vec2} aim A direction, of any length. */
  #fire(owner, aim) {
    const [{ world }, length] = [this, Math.hypot(aim.x, aim.y)];
    if (world.tick < owner.loadedAt || length === 0) return;
    const [x, y, from] = [aim.x / length, aim.y / length, world.body(owner.ship).position];
    const position = { x: from.x + 14 * x, y: from.y + 14 * y };
    if (Math.min(position.x, position.y) < 0 || Math.max(position.x, position.y) >= SIDE) return;
    const velocity = { x: SHOT_SPEED * x, y: SHOT_SPEED * y };
    const shot = world.spawnBody({ radius: 1.5, material: SHOT, position, velocity });
    this.#shots.set(shot, { owner, until: world.tick + SHOT_TICKS });
    owner.loadedAt = world.tick + RELOAD_TICKS;
  }

  /** Ends the shots that have hit something, or flown far enough. */
  #land() {
    for (const { kind, body, surface } of this.world.events()) {
      if (kind !== "contact") continue;
      const second = surface.kind === "body" ? surface.id : -1;
      this.#hit(body, second);
      this.#hit(second, body);
    }
    for (const [shot, { until }] of this.#shots) if (this.world.tick >= until) this.#remove(shot);
  }

  /** @param {number} shot */
  #remove(shot) {
    this.#shots.delete(shot);
    this.world.despawnBody(shot);
  }

  /** @param {number} shot @param {number} target */
  #hit(shot, target) {
    const [owner, victim] = [this.#shots.get(shot)?.owner, this.players.get(target)];
    if (!owner) return;
    const center = this.world.body(shot).position;
    this.#remove(shot);
    this.world.explode({ center, radius: 9 });
    this.#flash(center);
    if (!victim || victim === owner) return;
    victim.health -= 1;
    if (victim.health === 0) {
      [victim.health, owner.score] = [FULL_HEALTH, Math.min(owner.score + 1, 255)];
      this.world.teleport(victim.ship, this.#start());
      this.world.setVelocity(victim.ship, { x: 0, y: 0 });
    }
    for (const { ship, health, score } of [victim, owner]) {
      if (this.players.has(ship)) this.#roster.setLabel(ship, { data: [health, score] });
    }
  }

  /** Tells those in sight of a hit. @param {Vec2} center */
  #flash(center) {
    for (const ship of this.world.bodiesIn({ center, radius: SIGHT })) {
      try {
        this.players.get(ship)?.session.announce({ kind: 0, position: center });
      } catch (error) {
        // The queue of a client that acknowledges nothing fills up.
        if (!(error instanceof BitfallError && error.code === "noRoom")) throw error;
      }
    }
  }
}
