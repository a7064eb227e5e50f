// A running scene, and what a visitor can do to it. It knows nothing of the page.

import { BitfallError } from "../js/bitfall.js";
import { Timeline } from "./timeline.js";

/** @import {Anchor, Kind, Scene, SceneOptions, Vec2, World} from "../js/bitfall.js" */
/** @import {Notes} from "./timeline.js" */

/** @typedef {Record<"wood" | "rubber" | "stone" | "rope" | "cloth" | "spark", number>} Materials */
/** A body that is dragged, and the spring that does it. @typedef {{body: number, joint: number}} Grip */
/** What the walker is told. @typedef {{x: number, jumps: boolean, drops: boolean}} Pad */

/** The timeline keeps 40 copies of a world, so it must be small. @type {SceneOptions} */
export const OPTIONS = {
  spare: { bodies: 500, walkers: 1, joints: 300, polygons: 24, particles: 6000, materials: 6 },
  ticks: 3600,
  paintable: true,
  maxBytes: 12 << 20,
};

/** A spring is stretched by this many pixels at most, or it would crush what is in the way. */
const MOST_STRETCH = 24;
const [LINK_LENGTH, MOST_LINKS] = [8, 40];

/** Whether a body is still there. @param {World} world @param {number | undefined} id @returns {id is number} */
function isAlive(world, id) {
  const bodies = world.bodyColumns();
  return id !== undefined && bodies.id.subarray(0, bodies.count).includes(id);
}

/** @param {World} world @param {Vec2} position @param {Materials} materials */
export function spawnWalker(world, position, { cloth }) {
  const id = world.spawnBody({ size: { x: 6, y: 11 }, position, material: cloth, stepHeight: 3 });
  world.setWalk(id, { speed: 1.4, maxSlope: 1.5 });
  return id;
}

/** @param {World} world @param {"crate" | "ball" | "wedge"} what @param {Vec2} position @param {number} radius @param {Materials} materials */
export function spawnThing(world, what, position, radius, { wood, rubber, stone }) {
  const corners = [-1, 0.3, 1].map((x, at) => ({
    x: 1.3 * x * radius,
    y: at === 1 ? -1.6 * radius : 0,
  }));
  const shape = {
    crate: () => ({ size: { x: 2 * radius, y: 2 * radius }, material: wood }),
    ball: () => ({ radius, material: rubber }),
    wedge: () => ({ polygon: world.addPolygon(corners), material: stone }),
  }[what]();
  return world.spawnBody({ ...shape, position, rotates: true, mass: 0.5 + radius ** 2 / 40 });
}

export class Sandbox {
  /** The joints of the grips that were pulled since the last tick. @type {Set<number>} */
  #pulled = new Set();
  /** @type {Pad} */
  #pad = { x: 0, jumps: false, drops: false };

  /** @param {Scene} scene @param {(world: World, materials: Materials) => number} [furnish] Gives the walker. */
  constructor(scene, furnish) {
    const { world } = scene;
    const { width, height } = world.info();
    this.scene = scene;
    this.world = world;
    this.size = { x: width, y: height };
    /** @type {Materials} */
    this.materials = {
      wood: world.addMaterial({ bounce: 0.1, grip: 0.6, density: 0.5 }),
      rubber: world.addMaterial({ bounce: 0.6, grip: 0.9, density: 0.3 }),
      stone: world.addMaterial({ bounce: 0.05, grip: 0.8, density: 2.5 }),
      rope: world.addMaterial({ bounce: 0, mass: 0.6, grip: 0.9, density: 0.8 }),
      cloth: world.addMaterial({ mass: 2, density: 0.9 }),
      spark: world.addMaterial({ bounce: 0.4, life: 30, fade: 50 }),
    };
    this.timeline = new Timeline(scene, {
      walker: furnish?.(world, this.materials),
      tilt: 0,
      grips: [],
    });
  }

  /** The walker's id, while there is one. */
  get walker() {
    const { walker } = this.timeline.notes;
    return isAlive(this.world, walker) ? walker : undefined;
  }

  /** A stroke of the brush. @param {Vec2} from @param {Vec2} to @param {number} radius @param {Kind} kind */
  paint(from, to, radius, kind) {
    this.timeline.act((world) => world.fillWith({ center: from, to, radius }, kind));
  }

  /** @param {"crate" | "ball" | "wedge"} what @param {Vec2} position @param {number} radius */
  drop(what, position, radius) {
    this.timeline.act((world) => spawnThing(world, what, position, radius, this.materials));
  }

  /**
   * A rope. An end holds on to a body or a solid that it is at. If neither is, the first is nailed
   * to the air.
   * @param {Vec2} from @param {Vec2} to
   */
  hang(from, to) {
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    if (length < LINK_LENGTH)
      throw new BitfallError("refused", "drag from one end of the rope to the other");
    const [first, last] = [from, to].map((center) => {
      const [body] = this.world.bodiesIn({ center, radius: 1 });
      /** @type {Anchor} */
      const anchor = body !== undefined ? "body" : this.world.isSolid(center) ? "world" : "free";
      return { anchor, body };
    });
    const isLoose = first.anchor === "free" && last.anchor !== "world";
    const chain = {
      from: first.anchor === "world" ? this.#surface(from, to) : from,
      to: last.anchor === "world" ? this.#surface(to, from) : to,
      start: isLoose ? /** @type {const} */ ("world") : first.anchor,
      startBody: first.body,
      end: last.anchor,
      endBody: last.body,
      links: Math.min(Math.round(length / LINK_LENGTH), MOST_LINKS),
      material: this.materials.rope,
    };
    this.timeline.act((world) => world.addChain(chain));
  }

  /** The first place outside the solid, on a line from within it. @param {Vec2} from @param {Vec2} to */
  #surface(from, to) {
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const along = (/** @type {number} */ way) => ({
      x: from.x + ((to.x - from.x) * way) / length,
      y: from.y + ((to.y - from.y) * way) / length,
    });
    for (let way = 0; way < length / 2; way += 1) {
      if (!this.world.isSolid(along(way))) return along(way + 1);
    }
    throw new BitfallError("refused", "a rope cannot lie in the ground");
  }

  /** @param {Vec2} position */
  placeWalker(position) {
    this.timeline.act((world, notes) => {
      if (isAlive(world, notes.walker)) world.teleport(notes.walker, position);
      else notes.walker = spawnWalker(world, position, this.materials);
    });
  }

  /** @param {Vec2} center @param {number} radius */
  blast(center, radius) {
    const debris = { material: this.materials.spark, speed: 3 };
    this.timeline.act((world) => {
      world.explode({ center, radius: 2 * radius, reach: 8 * radius, push: 9, debris });
      world.burst({ center, count: 25 * radius, ...debris });
    });
  }

  /** Takes hold of the body at a point, or else of one near it. @param {Vec2} center @returns {Grip | undefined} */
  grab(center) {
    const near = (/** @type {number} */ radius) =>
      this.world.bodiesIn({ center, radius }).find((id) => !this.world.body(id).kinematic);
    const [under, body] = [near(0.5), near(0.5) ?? near(6)];
    if (body === undefined) return undefined;
    const at = under === undefined ? this.world.body(body).position : center;
    const spring = { period: 12, damping: 0.7 };
    this.timeline.act((world, notes) => {
      const joint = world.addJoint({ kind: "distance", a: body, at, length: 0, spring });
      notes.grips = [...notes.grips, { body, joint }];
    });
    return this.timeline.notes.grips.at(-1);
  }

  /** Whether a grip is in the present, and its body too. @param {Grip | undefined} grip @returns {grip is Grip} */
  holds(grip) {
    const isIt = (/** @type {Grip} */ it) => it.joint === grip?.joint && it.body === grip.body;
    return this.timeline.notes.grips.some(isIt) && isAlive(this.world, grip?.body);
  }

  /** Draws a grip towards a point. One that is not pulled for a tick lets go. @param {Grip} grip @param {Vec2} to */
  pull({ joint }, to) {
    const { x, y } = this.world.joint(joint).from;
    const share = Math.min(1, MOST_STRETCH / Math.hypot(to.x - x, to.y - y));
    const target = { x: x + share * (to.x - x), y: y + share * (to.y - y) };
    this.timeline.act((world) => world.setTarget(joint, target));
    this.#pulled.add(joint);
  }

  #letGo() {
    const loose = this.timeline.notes.grips.filter(({ joint }) => !this.#pulled.has(joint));
    this.#pulled.clear();
    for (const { body, joint } of loose) {
      this.timeline.act((world, notes) => {
        if (isAlive(world, body)) world.removeJoint(joint);
        notes.grips = notes.grips.filter((it) => it.joint !== joint);
      });
    }
  }

  /** Turns gravity to this many degrees from the scene's own. @param {number} degrees */
  tilt(degrees) {
    const forces = this.world.forces();
    const index = forces.findIndex(({ kind }) => kind === "gravity");
    if (index < 0) throw new BitfallError("refused", "this scene has no gravity to tilt");
    const { acceleration, terminal } = forces[index];
    const turn = ((this.timeline.notes.tilt - degrees) * Math.PI) / 180;
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    // Rounding must not leave it a hair off the upright.
    const part = (/** @type {number} */ value) => (Math.abs(value) < 5e-4 ? 0 : value);
    const { x, y } = acceleration;
    const turned = { x: part(cos * x - sin * y), y: part(sin * x + cos * y) };
    this.timeline.act((world, notes) => {
      world.setForce(index, { kind: "gravity", acceleration: turned, terminal });
      notes.tilt = degrees;
    });
  }

  /** One tick. If there is no walker, the first order to it brings one. @param {Pad} pad */
  step(pad) {
    const before = this.#pad;
    this.#pad = pad;
    this.#letGo();
    if (this.walker === undefined && (pad.x !== 0 || pad.jumps)) {
      this.placeWalker({ x: this.size.x / 2, y: Math.min(12, this.size.y / 2) });
    }
    const id = this.walker;
    if (id !== undefined) {
      const gravity = this.world.forces().find(({ kind }) => kind === "gravity");
      const { x = 0, y = 0 } = gravity?.acceleration ?? {};
      // It jumps 36 px under any gravity.
      const speed = Math.sqrt(72 * Math.hypot(x, y));
      const steers = this.world.body(id).steer.x !== pad.x;
      this.timeline.act((world) => {
        if (steers) world.steer(id, { x: pad.x, y: 0 });
        if (pad.jumps && !before.jumps) world.jump(id, speed);
        if (before.jumps && !pad.jumps) world.cutJump(id);
        if (pad.drops && !before.drops) world.dropThrough(id);
      });
    }
    this.timeline.step();
  }

  free() {
    this.timeline.free();
    this.world.free();
  }
}
