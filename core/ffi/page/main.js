// The playground: its controls, and the loop.

import { BitfallError, Scene } from "../js/bitfall.js";
import { Input } from "./input.js";
import { Picture } from "./picture.js";
import { OPTIONS, Sandbox } from "./sandbox.js";
import { TOOLS } from "./tools.js";
import { furnish, WELCOME } from "./welcome.js";

/** @import {Press} from "./tools.js" */
/** Something that can be opened. @typedef {{name: string, about: string, start: () => Promise<Sandbox>}} Source */

/** A slow machine shows the world in slow motion, and does not try to catch up. */
const MOST_TICKS_A_PICTURE = 4;
const [MOST_FILE_BYTES, MESSAGE_MS] = [16 << 20, 8000];
const TOOL_KEYS = [...[..."1234567890"].map((digit) => `Digit${digit}`), "Minus", "Equal"];

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);
/** @param {string} id @param {unknown} value */
function show(id, value) {
  if (element(id).textContent !== `${value}`) element(id).textContent = `${value}`;
}

/** @type {Source[]} */
const sources = [
  { ...WELCOME, start: async () => new Sandbox(await Scene.load(WELCOME.text, OPTIONS), furnish) },
  ...(await Scene.builtIns()).map(({ name, about }) => ({
    name,
    about,
    start: async () => new Sandbox(await Scene.builtIn(name, OPTIONS)),
  })),
];
const canvas = element("world");
let [source, sandbox] = [sources[0], await sources[0].start()];
let picture = new Picture(canvas, sandbox);
let [tool, paused, owedMs, lastMs, opened, messageTimer] = [TOOLS[0], false, 0, 0, 0, 0];
/** The time of the latest ticks. @type {number[]} */
let costsMs = [];
const input = new Input(canvas, element("pad").children, { use, finish }, shortcut);

/** Names and causes come from files, so a message is only ever text. @param {string} text */
function say(text, isBad = false) {
  show("message", text);
  element("message").className = isBad ? "bad" : "";
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => show("message", ""), MESSAGE_MS);
}

/** Shows what the world refuses. @param {() => void} work */
function attempt(work) {
  try {
    work();
  } catch (error) {
    if (!(error instanceof BitfallError)) throw error;
    say(error.message, true);
  }
}

/** If it fails, the world is as it was. @param {Source} next */
async function open(next) {
  const turn = ++opened;
  try {
    const started = await next.start();
    if (turn !== opened) return started.free();
    sandbox.free();
    [source, sandbox, picture, costsMs] = [next, started, new Picture(canvas, started), []];
    if (!sources.includes(next)) sources.push(next);
    say(sandbox.scene.warnings.join(" "));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    say(`Cannot open ${message.startsWith(next.name) ? "" : `${next.name}: `}${message}`, true);
  }
  showSource();
}

function showSource() {
  const options = sources.map((it) => new Option(it.name, it.name, false, it === source));
  element("scene").replaceChildren(...options);
  show("about", `${source.name}: ${source.about}.`);
  input.size = sandbox.size;
  input.presses.clear();
}

/** A level, or a scene with the images that it names. @param {File[]} files */
function openFiles(files) {
  const main = files.find(({ name }) => /\.toml$/i.test(name)) ?? files[0];
  if (!main) return;
  const start = async () => {
    if (files.some(({ size }) => size > MOST_FILE_BYTES))
      throw new Error("it is larger than 16 MiB");
    const named = files.map(async (file) => [file.name, await file.arrayBuffer()]);
    const contents = Object.fromEntries(await Promise.all(named));
    return new Sandbox(
      await Scene.load(contents[main.name], { ...OPTIONS, name: main.name, files: contents }),
    );
  };
  open({ name: main.name, about: "your own file", start });
}

function download() {
  const [link, { world, timeline }] = [document.createElement("a"), sandbox];
  link.href = URL.createObjectURL(new Blob([timeline.recording()]));
  link.download = "playground.bfr";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  say(
    `"bitfall replay ${link.download}" plays ${world.tick} ticks, and ends at digest ${world.digest()}.`,
  );
}

/** @param {Press} press */
function use(press) {
  attempt(() => tool.use?.(sandbox, press, element("size").valueAsNumber));
  [press.last, press.age] = [press.at, press.age + 1];
}

/** @param {Press} press */
function finish(press) {
  attempt(() => tool.finish?.(sandbox, press));
}

function step() {
  for (const press of input.presses.values()) use(press);
  const startMs = performance.now();
  attempt(() => sandbox.step(input.pad()));
  costsMs = [...costsMs.slice(-59), performance.now() - startMs];
}

/** @param {boolean} pauses */
function pause(pauses) {
  paused = pauses;
  show("pause", paused ? "Play" : "Pause");
}

/** Pauses at a tick. The one after the latest is played anew. @param {number} tick */
function goTo(tick) {
  pause(true);
  if (tick > sandbox.timeline.last) step();
  else sandbox.timeline.seek(tick);
  showFacts();
}

/** @param {string} code */
function shortcut(code) {
  if (code === "KeyP") pause(!paused);
  if (code === "Comma" || code === "Period") goTo(sandbox.world.tick + (code === "Comma" ? -1 : 1));
  element("tools").elements[TOOL_KEYS.indexOf(code)]?.click();
}

function showFacts() {
  const { world, timeline, walker } = sandbox;
  const { tick, bodies, particles } = world.info();
  const place = walker === undefined ? undefined : world.body(walker).position;
  const costMs = costsMs.reduce((sum, it) => sum + it, 0) / costsMs.length;
  show("tick", tick);
  show("digest", world.digest());
  show("cost", costsMs.length > 0 ? `${costMs.toFixed(2)} ms` : "none yet");
  show("bodies", bodies);
  show("particles", particles);
  show("position", place ? `${place.x.toFixed(0)}, ${place.y.toFixed(0)}` : "none");
  show("size-shown", `${element("size").value} px`);
  show("tilt-shown", `${timeline.notes.tilt}°`);
  element("tilt").value = timeline.notes.tilt;
  Object.assign(element("time"), { min: timeline.first, max: timeline.last, value: tick });
}

/** @param {number} nowMs */
function animate(nowMs) {
  const tickMs = 1000 / sandbox.scene.rateHz;
  owedMs = paused ? 0 : Math.min(owedMs + nowMs - lastMs, MOST_TICKS_A_PICTURE * tickMs);
  lastMs = nowMs;
  input.glide();
  for (; owedMs >= tickMs; owedMs -= tickMs) step();
  const presses = [...input.presses.values()];
  for (const press of presses) if (paused && press.at !== press.last) use(press);
  const radius = Math.max((tool.reach ?? 1) * element("size").valueAsNumber, 1.5);
  const lines = presses.flatMap(({ start, at, grip }) => {
    if (sandbox.holds(grip)) return [[sandbox.world.joint(grip.joint).from, at]];
    return tool.finish ? [[start, at]] : [];
  });
  showFacts();
  picture.draw({ at: input.cursor, radius, lines }, element("digest").textContent);
  requestAnimationFrame(animate);
}

for (const choice of TOOLS) {
  const [label, radio, text] = ["label", "input", "span"].map((tag) => document.createElement(tag));
  Object.assign(radio, { type: "radio", name: "tool", checked: choice === tool });
  radio.onchange = () => {
    tool = choice;
  };
  text.textContent = choice.name;
  text.style.cssText = `--swatch: ${choice.swatch}; --round: ${choice.round ? "50%" : "3px"}`;
  label.append(radio, text);
  element("tools").append(label);
}
element("pause").onclick = () => pause(!paused);
element("back").onclick = () => goTo(sandbox.world.tick - 1);
element("step").onclick = () => goTo(sandbox.world.tick + 1);
element("time").onpointerdown = () => pause(true);
element("time").oninput = () => goTo(element("time").valueAsNumber);
element("tilt").oninput = () => attempt(() => sandbox.tilt(element("tilt").valueAsNumber));
element("scene").onchange = () => open(sources[element("scene").selectedIndex]);
element("restart").onclick = () => open(source);
element("download").onclick = download;
element("open").onclick = () => element("file").click();
element("file").onchange = () => {
  openFiles([...element("file").files]);
  element("file").value = "";
};
// After a click on a control, the keys go back to the world.
addEventListener("click", ({ target, detail }) => {
  if (detail > 0 && target instanceof Element && target.closest("button, #tools, [type=range]")) {
    setTimeout(() => canvas.focus({ preventScroll: true }));
  }
});
for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(name, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") openFiles([...(event.dataTransfer?.files ?? [])]);
  });
}
showSource();
requestAnimationFrame(animate);
