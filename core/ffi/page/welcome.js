// The scene that the page opens with.

import { spawnThing, spawnWalker } from "./sandbox.js";

/** @import {Kind, World} from "../js/bitfall.js" */
/** @import {Materials} from "./sandbox.js" */

export const WELCOME = {
  name: "sandbox",
  about: "sand, water, crates, ropes and a walker to try the tools on",
  text: `size = [400, 232]\nforce = [{ type = "gravity", strength = 0.15 }]`,
};

/** @param {World} world @param {Materials} materials @returns {number} The walker. */
export function furnish(world, materials) {
  /** @type {(kind: Kind, x: number, y: number, width: number, height: number) => void} */
  const block = (kind, x, y, width, height) =>
    world.fillWith({ origin: { x, y }, size: { x: width, y: height } }, kind);
  /** @type {(kind: Kind, radius: number, ...points: number[][]) => void} */
  const stroke = (kind, radius, ...points) => {
    for (let at = 1; at < points.length; at += 1) {
      const [center, to] = [points[at - 1], points[at]].map(([x, y]) => ({ x, y }));
      world.fillWith({ center, to, radius }, kind);
    }
  };

  // A hill, a pond and a plain, on bedrock.
  for (let x = 0; x < 400; x += 1) {
    const bump = (/** @type {number} */ at, /** @type {number} */ half) =>
      Math.abs(x - at) < half ? (1 + Math.cos((Math.PI * (x - at)) / half)) / 2 : 0;
    const top = 184 - 16 * bump(0, 60) - 10 * bump(122, 34) + 34 * Math.min(1, 1.5 * bump(212, 72));
    if (top > 189) block("water", x, 189, 1, 40);
    block("solid", x, top, 1, 60);
    block("rock", x, 224 + 2 * Math.sin(x / 9), 1, 12);
  }

  // A hopper of sand, and a tank that spills into the pond.
  for (let y = 22; y < 70; y += 1) block("sand", 66 - (72 - y) * 0.9, y, (72 - y) * 1.8, 1);
  for (const side of [-1, 1])
    stroke("rock", 2, [66 + 52 * side, 16], [66 + 3.5 * side, 72], [66 + 3.5 * side, 76]);
  block("water", 160, 26, 62, 36);
  stroke("solid", 2, [158, 20], [158, 62], [214, 64]);
  stroke("solid", 2, [220, 64], [224, 62], [224, 20]);
  stroke("solid", 2, [228, 104], [192, 116]);

  /** @type {(what: "crate" | "ball" | "wedge", x: number, y: number, radius: number) => number} */
  const thing = (what, x, y, radius) => spawnThing(world, what, { x, y }, radius, materials);
  for (let row = 0; row < 5; row += 1) {
    for (let at = 0; at < 5 - row; at += 1)
      thing("crate", 328 + 12 * at + 6 * row, 178.5 - 11 * row, 5.5);
  }
  thing("wedge", 352, 126, 5);
  for (const x of [180, 226]) thing("crate", x, 170, 5.5);

  // Balls roll down a ramp and across a bridge, under which one swings.
  stroke("solid", 2, [396, 40], [330, 58]);
  for (const [at, radius] of [6, 4, 5].entries()) thing("ball", 384 - 18 * at, 24, radius);
  stroke("rock", 3, [322, 78], [334, 78]);
  stroke("rock", 3, [246, 92], [250, 92]);
  const material = materials.rope;
  const [from, to] = [
    { x: 318, y: 77 },
    { x: 254, y: 90 },
  ];
  world.addChain({ from, to, end: "world", links: 9, sag: 3, material });
  const [nail, knot] = [
    { x: 284, y: 108 },
    { x: 252, y: 134 },
  ];
  const endBody = thing("ball", 246.5, 138.5, 7);
  world.addChain({ from: nail, to: knot, endBody, links: 5, material });
  return spawnWalker(world, { x: 124, y: 166 }, materials);
}
