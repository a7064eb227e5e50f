// The tools, and what holding one on the world does.

/** @import {Kind, Vec2} from "../js/bitfall.js" */
/** @import {Grip, Sandbox} from "./sandbox.js" */

/**
 * A press of a pointer, or of Enter.
 * @typedef {object} Press
 * @property {Vec2} start Where it began.
 * @property {Vec2} at Where it is.
 * @property {Vec2} last Where it was when its tool was last used.
 * @property {number} age How often that has been.
 * @property {Grip} [grip] What it drags.
 */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} swatch A CSS background.
 * @property {boolean} [round]
 * @property {number} [reach] Of its outline, in sizes. By default 1.
 * @property {(sandbox: Sandbox, press: Press, size: number) => void} [use] At once, and before each tick.
 * @property {(sandbox: Sandbox, press: Press) => void} [finish] As it ends. Until then, a line shows its way.
 */

/** Sand and water keep coming, and the rest needs a move. @param {string} name @param {Kind} kind @param {string} swatch @returns {Tool} */
const brush = (name, kind, swatch) => ({
  name,
  swatch,
  use(sandbox, { at, last, age }, size) {
    if (age === 0 || at !== last || kind === "sand" || kind === "water")
      sandbox.paint(last, at, size, kind);
  },
});

/** @param {"crate" | "ball" | "wedge"} what @returns {Tool["use"]} */
const dropper =
  (what) =>
  (sandbox, { at, age }, size) => {
    if (age % 20 === 0) sandbox.drop(what, at, size);
  };

/** @type {Tool[]} */
export const TOOLS = [
  brush("Sand", "sand", "#e6c27a"),
  brush("Water", "water", "#3b8be0"),
  brush("Solid", "solid", "#55648f"),
  brush("Rock", "rock", "#8b8fa0"),
  brush("Erase", "free", "repeating-linear-gradient(45deg, #97a3ba 0 1px, #0000 1px 4px)"),
  {
    name: "Blast",
    swatch: "radial-gradient(#fff3c4 15%, #ffb040 40%, #e8552b 70%)",
    round: true,
    reach: 2,
    use(sandbox, { at, age }, size) {
      if (age % 20 === 0) sandbox.blast(at, size);
    },
  },
  { name: "Crate", swatch: "#d39450", use: dropper("crate") },
  { name: "Ball", swatch: "#ff6b81", round: true, use: dropper("ball") },
  {
    name: "Wedge",
    swatch: "conic-gradient(from 153deg at 50% 0, #9fb4d9 54deg, #0000 0)",
    use: dropper("wedge"),
  },
  {
    name: "Rope",
    swatch: "linear-gradient(135deg, #0000 42%, #e3cfa4 0 58%, #0000 0)",
    reach: 0,
    finish: (sandbox, { start, at }) => sandbox.hang(start, at),
  },
  {
    name: "Drag",
    swatch: "radial-gradient(#fff 25%, #0000 30% 50%, #fff 55%)",
    round: true,
    reach: 0,
    use(sandbox, press) {
      if (!sandbox.holds(press.grip)) press.grip = sandbox.grab(press.at);
      if (press.grip) sandbox.pull(press.grip, press.at);
    },
  },
  {
    name: "Walker",
    swatch: "#8cf08c",
    reach: 0,
    use(sandbox, { at, age }) {
      if (age === 0) sandbox.placeWalker(at);
    },
  },
];
